"""RC-03 to RC-09: invasions. All are fought before any land changes hands or anyone retreats."""

from itertools import zip_longest

from gmtools.model.catalogue import Trait
from gmtools.model.game import Territory
from gmtools.rules.ratio import aftermath, defence, raids, sequels, telling
from gmtools.rules.ratio.battle import figures
from gmtools.rules.ratio.battle.forces import TROOPS, Party, Role
from gmtools.rules.ratio.battle.land import Field, invade
from gmtools.rules.ratio.battle.table import Band
from gmtools.rules.ratio.campaign import Campaign, Force
from gmtools.rules.ratio.planning import Plan
from gmtools.rules.ratio.sequels import Front
from gmtools.rules.ratio.telling import Report

_VERBS = {Role.LINE: "attacks", Role.BEACH: "lands in", Role.DROP: "drops into"}
_ENDS = {
    Band.STALEMATE: "is fought to a stalemate",
    Band.REPULSED: "is repulsed",
    Band.ROUTED: "is routed",
    Band.COUNTER: "is destroyed",
}


def sides(campaign: Campaign, land: Territory, force: Force) -> tuple[Party, Party, list[str]]:
    """The attacker, the defender, and the defender's nations."""
    nations = defence.on_land(campaign.turn.game, land, force.nations)
    bodies = defence.of_territory(campaign, land, nations)
    nations = defence.taking_part(land, nations, bodies)
    bodies += defence.nukes(campaign, nations, land.name)
    ours = [body for body in force.bodies if body.role is not Role.FLEET]
    attacker = campaign.party(force.nations, ours, land.name, force.plans)
    return attacker, campaign.party(nations, bodies, land.name), nations


def by_target(campaign: Campaign) -> dict[str, list[Force]]:
    plans: dict[str, list[Plan]] = {}
    for plan in campaign.open_plans():
        if plan.invades:
            plans.setdefault(plan.target.name, []).append(plan)
    return {name: campaign.forces(plans[name]) for name in sorted(plans)}


def fight(campaign: Campaign) -> None:
    """Rivals for one territory go in one after another, in a drawn order (CW-34)."""
    queues = []
    for name, forces in by_target(campaign).items():
        by_leader = {force.nations[0]: force for force in forces}
        orders = {leader: force.orders for leader, force in by_leader.items()}
        drawn = campaign.turn.dice.drawn_order(by_leader, name, orders=orders.__getitem__)
        queues.append([by_leader[leader] for leader in drawn])
    owners = {name: land.owner for name, land in campaign.turn.game.territories.items()}
    for wave in zip_longest(*queues):
        forces = [force for force in wave if force and _may_go_on(campaign, force, owners)]
        fronts = [_battle(campaign, force) for force in forces]
        first = len(campaign.turn.events)
        for step in (sequels.advance, sequels.retreat, sequels.follow_through):
            for front in fronts:
                step(campaign, front)
        # A battle is told with its sequels, but logged before the events that they cause.
        later = campaign.turn.events[first:]
        del campaign.turn.events[first:]
        for front in fronts:
            _tell(campaign, front)
        campaign.turn.events += later
        aftermath.change_hands(campaign.turn)
        campaign.muster.recount()


def _may_go_on(campaign: Campaign, force: Force, owners: dict[str, str]) -> bool:
    land, nation = force.plans[0].target, force.nations[0]
    at_war = campaign.turn.game.diplomacy.at_war(nation, land.owner)
    if land.owner != owners[land.name] and not at_war:
        story = f"{land.owner} took {land.name} first, and {nation} is not at war with it (CW-34)"
    elif not any(plan.of(*TROOPS) for plan in force.plans):
        story = "None of its troops were left to go in"
    else:
        return True
    campaign.settle(force.plans, False, story)
    return False


def _battle(campaign: Campaign, force: Force) -> Front:
    game, land = campaign.turn.game, force.plans[0].target
    attacker, defender, nations = sides(campaign, land, force)
    fight = campaign.begin(force, "land", land.name)
    field = Field(
        hemmed_in=raids.hemmed_in(game, land),
        has_marines=bool(game.military.with_trait(Trait.MARINE)),
        way_out=bool(land.owner and aftermath.way_out(game, land.owner, land)),
        flak=raids.flak(campaign, land, force.nations[0]),
    )
    origins = sorted({body.place for body in attacker.of(Role.LINE)})
    invasion = invade(fight, attacker, defender, field)
    campaign.book(attacker, defender)
    campaign.turn.memo.tension.invasions += not land.owner
    return Front(land, land.owner, force, fight, attacker, defender, nations, invasion, origins)


def _story(front: Front) -> str:
    verdict, band = front.invasion.verdict, front.invasion.band
    roles = {body.role for body in front.attacker.bodies}
    verb = next((verb for role, verb in _VERBS.items() if role in roles), "attacks")
    if verdict is None:
        end = "loses every division before the assault"
    elif band.won and not front.defender.forces():
        end = "takes it unopposed"
    else:
        end = _ENDS.get(band, "takes it")
        if verdict.attack and verdict.defence:
            end += f" at {figures.ratio(verdict.attack, verdict.defence)}"
    whose = f", held by {front.owner}," if front.owner not in ("", front.land.name) else ""
    opening = f"{front.attacker.name} {verb} {front.land.name}{whose} and {end}"
    return ". ".join(dict.fromkeys((opening, *front.sequel)))


def _tell(campaign: Campaign, front: Front) -> None:
    band, force = front.invasion.band, front.force
    report = Report("RC-03", "Land", front.land.name, _story(front), telling.victor_of(band))
    both = {front.attacker: force.nations, front.defender: front.defenders}
    story = telling.tell(campaign.turn, front.fight, report, both)
    for plan in force.plans:
        if not {*plan.bodies}.isdisjoint(front.invasion.grounded):
            plan.shortfalls.append("the drop was refused, for want of air superiority (RC-08)")
    campaign.settle(force.plans, band.won, story)
