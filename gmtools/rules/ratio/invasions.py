"""RC-03 to RC-09: invasions. All are fought before any land changes hands or anyone retreats."""

from dataclasses import dataclass, field
from itertools import zip_longest

from gmtools import english
from gmtools.model.catalogue import Domain, Trait
from gmtools.model.commands.ratio import Tactic
from gmtools.model.events import Means, Victor
from gmtools.model.game import Territory
from gmtools.model.orders import Call
from gmtools.rules import territory
from gmtools.rules.ratio import aftermath, defence, raids
from gmtools.rules.ratio.battle import figures
from gmtools.rules.ratio.battle.fight import Fight
from gmtools.rules.ratio.battle.forces import TROOPS, Party, Role, named, shares, total
from gmtools.rules.ratio.battle.land import Field, Invasion, invade
from gmtools.rules.ratio.battle.table import Band
from gmtools.rules.ratio.campaign import Campaign, Force, Report
from gmtools.rules.ratio.planning import Plan

_ENDS = {
    Band.STALEMATE: "is fought to a stalemate",
    Band.REPULSED: "is repulsed",
    Band.ROUTED: "is routed",
    Band.COUNTER: "is destroyed",
}


@dataclass
class _Front:
    """One invasion, from its battle to its telling. `sequel` is what followed the battle."""

    land: Territory
    owner: str
    force: Force
    fight: Fight
    attacker: Party
    defender: Party
    defenders: list[str]
    invasion: Invasion
    origins: list[str]
    sequel: list[str] = field(default_factory=list)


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
        queues.append([by_leader[n] for n in campaign.turn.dice.drawn_order(by_leader, name)])
    owners = {name: land.owner for name, land in campaign.turn.game.territories.items()}
    for wave in zip_longest(*queues):
        forces = [force for force in wave if force and _may_go_on(campaign, force, owners)]
        fronts = [_battle(campaign, force) for force in forces]
        first = len(campaign.turn.events)
        for step in (_advance, _retreat, _follow_through):
            for front in fronts:
                step(campaign, front)
        later, campaign.turn.events[first:] = campaign.turn.events[first:], []
        for front in fronts:
            _tell(campaign, front)
        campaign.turn.events += later
        aftermath.change_hands(campaign.turn)
        campaign.muster.recount()


def _may_go_on(campaign: Campaign, force: Force, owners: dict[str, str]) -> bool:
    land, nation = force.plans[0].target, force.nations[0]
    if land.owner != owners[land.name] and not campaign.turn.game.diplomacy.at_war(
        nation, land.owner
    ):
        story = f"{land.owner} took {land.name} first, and {nation} is not at war with it (CW-34)"
    elif not any(plan.of(*TROOPS) for plan in force.plans):
        story = "None of its troops were left to go in"
    else:
        return True
    campaign.settle(force.plans, False, story)
    return False


def _battle(campaign: Campaign, force: Force) -> _Front:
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
    return _Front(land, land.owner, force, fight, attacker, defender, nations, invasion, origins)


def _conquer(campaign: Campaign, land: Territory, nation: str, rule: str) -> None:
    story = f"{nation} takes {land.name}" + (f" from {land.owner}" if land.owner else "")
    means = Means.CONQUEST if land.owner else Means.INVASION
    territory.hand_over(campaign.turn, land, nation, means, rule, story)


def _advance(campaign: Campaign, front: _Front) -> None:
    """The land goes to the nation that has the most troops left."""
    troops = front.attacker.of(*TROOPS)
    if front.invasion.band.won:
        taker = max(front.force.nations, key=lambda n: total(b for b in troops if b.nation == n))
        _conquer(campaign, front.land, taker, "RC-05")
        for body in troops:
            campaign.muster.relocate(body, front.land.name)
        campaign.muster.release(troops)


def _retreat(campaign: Campaign, front: _Front) -> None:
    game, land = campaign.turn.game, front.land
    for nation in front.defenders if front.invasion.band.won else ():
        stacks = game.military.of(nation, Domain.GROUND, land.name)
        idle = campaign.muster.standing(nation, land.name, Domain.GROUND, Role.LINE)
        if not stacks or not (survivors := named(idle)):
            continue
        refuge = "" if front.invasion.clash.cut_off else aftermath.way_out(game, nation, land)
        for body in idle:
            if refuge:
                campaign.muster.relocate(body, refuge)
            else:
                game.military.take(nation, body.unit.name, land.name, body.count)
        if refuge:
            front.sequel.append(f"{nation} falls back to {refuge} with {survivors}")
            continue
        why = (
            "cut off by airborne troops (RC-09)"
            if front.invasion.clash.cut_off
            else "with no retreat"
        )
        front.fight.note(f"{nation} also loses {survivors}, {why}.")
        front.sequel.append(f"The rest of the defenders are lost, {why}")
        for body in front.defender.of(Role.LINE):
            body.count *= body.nation != nation


def _is_empty(campaign: Campaign, land: Territory) -> bool:
    return not campaign.turn.game.military.at(land.name, Domain.GROUND)


def _press_on(campaign: Campaign, party: Party, nation: str, land: Territory, rule: str) -> None:
    """Half of the victors, rounded down, go on into land that no one is left to hold."""
    _conquer(campaign, land, nation, rule)
    troops = [body for body in party.of(*TROOPS) if body.nation == nation]
    for body, count in zip(
        troops, shares(total(troops) // 2, [b.count for b in troops]), strict=True
    ):
        campaign.turn.game.military.move(nation, body.unit.name, (body.place, land.name), count)


def _follow_through(campaign: Campaign, front: _Front) -> None:
    game, land, band = campaign.turn.game, front.land, front.invasion.band
    if band is Band.COUNTER and land.owner and front.defender.of(Role.LINE):
        for origin in (game.territories[name] for name in front.origins):
            if (
                origin.owner in front.force.nations
                and land.name in origin.borders
                and _is_empty(campaign, origin)
            ):
                front.sequel.append(f"{land.owner} counter-advances into {origin.name}")
                _press_on(campaign, front.defender, land.owner, origin, "RC-03")
                return
    if band.won and front.owner:
        _go_deeper(campaign, front)


def _go_deeper(campaign: Campaign, front: _Front) -> None:
    """RC-05, RC-12."""
    game, land, fight = campaign.turn.game, front.land, front.fight
    granted = Call.DEEPER in fight.ruling.calls
    crushing = front.invasion.band is not Band.ADVANCE and front.defender.forces()
    if not (granted or crushing or Tactic.BLITZKRIEG in front.attacker.tactics):
        return
    beyond = [game.territories[name] for name in sorted(land.borders)]
    beyond = [place for place in beyond if place.owner == front.owner]
    empty = next((place for place in beyond if _is_empty(campaign, place)), None)
    if empty and granted:
        front.sequel.append(f"By the GM's ruling the advance goes on into {empty.name}")
        _press_on(campaign, front.attacker, land.owner, empty, "RC-05")
    elif empty:
        fight.propose("RC-05", f'a deeper advance into {empty.name}, if the GM rules "deeper"')
    elif beyond:
        held = english.join(place.name for place in beyond)
        fight.propose("RC-05", f"a deeper advance is earned, but stops at the troops in {held}")


def _tell(campaign: Campaign, front: _Front) -> None:
    invasion, attacker = front.invasion, front.attacker
    roles = {body.role for body in attacker.bodies}
    verb = "attacks" if Role.LINE in roles else "lands in" if Role.BEACH in roles else "drops into"
    verdict, band = invasion.verdict, invasion.band
    odds = (
        f" at {figures.ratio(verdict.attack, verdict.defence)}"
        if verdict and verdict.defence and verdict.attack
        else ""
    )
    end = (
        "takes it"
        if band.won
        else _ENDS[band]
        if verdict
        else "loses every division before the assault"
    )
    end += " unopposed" if band.won and not front.defender.forces() else ""
    whose = f", held by {front.owner}," if front.owner else ""
    told = [f"{attacker.name} {verb} {front.land.name}{whose} and {end}{odds}", *front.sequel]
    victor = Victor.ATTACKER if band.won else Victor.DEFENDER if band.lost else Victor.DRAW
    report = Report("RC-03", "Land", front.land.name, ". ".join(told), victor)
    story = campaign.tell(
        front.fight, report, {attacker: front.force.nations, front.defender: front.defenders}
    )
    for plan in front.force.plans:
        if invasion.grounded and any(
            b.role is Role.SUPPORT and b.unit.domain is Domain.GROUND for b in plan.bodies
        ):
            plan.shortfalls.append("the drop was refused, for want of air superiority (RC-08)")
    campaign.settle(front.force.plans, band.won, story)
