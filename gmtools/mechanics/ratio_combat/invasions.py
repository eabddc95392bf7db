"""RC-03 to RC-09: invasions, and the advances and retreats that follow them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import zip_longest

from gmtools.core import territory
from gmtools.core.events import NeutralInvaded, Victor
from gmtools.core.game import Territory
from gmtools.core.military import Domain, Trait
from gmtools.core.orders import ModeratorCall
from gmtools.core.turn_context import grouped
from gmtools.mechanics.ratio_combat import defence, stranded_forces
from gmtools.mechanics.ratio_combat.battle.fight import Fight, RatioBand
from gmtools.mechanics.ratio_combat.battle.forces import (
    TROOPS,
    BattleRole,
    Party,
    named,
    shares,
    total,
)
from gmtools.mechanics.ratio_combat.battle.land import Invasion, invade
from gmtools.mechanics.ratio_combat.battle_context import BattleContext, JointForce
from gmtools.mechanics.ratio_combat.operations import OperationPlan
from gmtools.mechanics.ratio_combat.orders import Tactic

_VERBS = {BattleRole.LINE: "attacks", BattleRole.BEACH: "lands in", BattleRole.DROP: "drops into"}
_ENDS = {
    RatioBand.STALEMATE: "is fought to a stalemate",
    RatioBand.REPULSED: "is repulsed",
    RatioBand.ROUTED: "is routed",
    RatioBand.COUNTER: "is destroyed",
}


@dataclass
class FoughtInvasion:
    """One invasion, from its battle to its telling. `sequel` is what followed the battle.

    A counter-advance has no `plans`.
    """

    land: Territory
    owner: str
    plans: list[OperationPlan]
    fight: Fight
    invasion: Invasion
    origins: list[str]
    sequel: list[str] = field(default_factory=list)


def advance(campaign: BattleContext, front: FoughtInvasion) -> None:
    """The land goes to the nation that has the most troops left."""
    if troops := front.invasion.holders:
        nations = front.fight.attacker.nations
        taker = max(nations, key=lambda n: total(b for b in troops if b.nation == n))
        territory.conquer(campaign.turn, front.land, taker, "RC-05")
        for body in troops:
            campaign.muster.relocate(body, front.land.name)
        campaign.muster.release(troops)


def retreat(campaign: BattleContext, front: FoughtInvasion) -> None:
    """Beaten defenders fall back to friendly land, or are lost if they have no way out."""
    game, land, cut_off = campaign.turn.game, front.land, front.invasion.clash.cut_off
    for nation in front.fight.defender.nations if front.invasion.holders else ():
        idle = campaign.muster.standing(nation, land.name, Domain.GROUND, BattleRole.LINE)
        if not (survivors := named(idle)):
            continue
        refuge = "" if cut_off else stranded_forces.way_out(game, nation, land)
        for body in idle:
            if refuge:
                campaign.muster.relocate(body, refuge)
            else:
                game.military.take(nation, body.unit.name, land.name, body.count)
        if refuge:
            front.sequel.append(f"{nation} falls back to {refuge} with {survivors}")
            continue
        why = "cut off by airborne troops (RC-09)" if cut_off else "with no retreat"
        front.fight.note(f"{nation} also loses {survivors}, {why}.")
        front.sequel.append(f"The rest of the defenders are lost, {why}")
        front.fight.defender.write_off(idle)


def _press_on(campaign: BattleContext, front: FoughtInvasion, land: Territory) -> None:
    """Half of the victors go on with no further battle: rounded down, but one at least."""
    nation = front.land.owner
    territory.conquer(campaign.turn, land, nation, "RC-05")
    troops = [body for body in front.invasion.holders if body.nation == nation]
    going = shares(max(1, total(troops) // 2), [body.count for body in troops])
    for body, count in zip(troops, going, strict=True):
        campaign.turn.game.military.move(nation, body.unit.name, (body.place, land.name), count)


def _go_deeper(campaign: BattleContext, front: FoughtInvasion) -> None:
    """RC-05, RC-12."""
    game, land, fight = campaign.turn.game, front.land, front.fight
    if not (front.invasion.holders and front.owner and front.plans):
        return
    granted = ModeratorCall.DEEPER in fight.ruling.calls
    crushing = front.invasion.band is not RatioBand.ADVANCE and front.fight.defender.forces()
    if not (granted or crushing or Tactic.BLITZKRIEG in front.fight.attacker.tactics):
        return

    def known_troops(place: Territory) -> int:
        return sum(s.count - s.hidden for s in game.military.at(place.name, Domain.GROUND))

    beyond = (game.territories[name] for name in sorted(land.borders))
    weakest = min((t for t in beyond if t.owner == front.owner), key=known_troops, default=None)
    if weakest and granted:
        front.sequel.append(f"By the GM's ruling the advance goes on into {weakest.name}")
        _press_on(campaign, front, weakest)
    elif weakest:
        fight.propose("RC-05", f'a deeper advance into {weakest.name}, if the GM rules "deeper"')


def sides(campaign: BattleContext, land: Territory, force: JointForce) -> tuple[Party, Party]:
    """The attacker and the defender."""
    ours = [body for body in force.bodies if body.role is not BattleRole.FLEET]
    attacker = campaign.party(force.nations, ours, land.name, force.plans)
    return attacker, defenders(campaign, land, force.nations)


def defenders(campaign: BattleContext, land: Territory, attackers: Sequence[str]) -> Party:
    nations = defence.on_land(campaign.turn.game, land, attackers)
    bodies = defence.of_territory(campaign, land, nations)
    nations = defence.taking_part(land, nations, bodies)
    return campaign.party(nations, bodies + defence.nukes(campaign, nations, land.name), land.name)


def by_target(campaign: BattleContext) -> dict[str, list[JointForce]]:
    """The forces that invade each territory, with allies joined."""
    plans = grouped((p for p in campaign.open_plans() if p.invades), lambda p: p.target.name)
    return {name: campaign.forces(plans[name]) for name in sorted(plans)}


def fight(campaign: BattleContext) -> list[FoughtInvasion]:
    """Rivals for one territory go in one after another, in a drawn order (CW-34)."""
    queues, fought = [], []
    for name, forces in by_target(campaign).items():
        by_leader = {force.nations[0]: force for force in forces}
        orders = {leader: force.orders for leader, force in by_leader.items()}
        drawn = campaign.turn.dice.drawn_order(by_leader, name, orders=orders.__getitem__)
        queues.append([by_leader[leader] for leader in drawn])
    owners = {name: land.owner for name, land in campaign.turn.game.territories.items()}
    for wave in zip_longest(*queues):
        forces = [force for force in wave if force and _may_go_on(campaign, force, owners)]
        fronts = [_battle(campaign, force) for force in forces]
        conclude(campaign, fronts)
        fought += fronts
    return fought


def conclude(campaign: BattleContext, fronts: Sequence[FoughtInvasion]) -> None:
    """Make the advances and retreats of battles that were fought at once, and tell of them."""
    first = len(campaign.turn.events)
    for step in (advance, retreat, _go_deeper):
        for front in fronts:
            step(campaign, front)
    # A battle is told with its sequels, but logged before the events that they cause.
    later = campaign.turn.events[first:]
    del campaign.turn.events[first:]
    for front in fronts:
        _tell(campaign, front)
    campaign.turn.events += later
    stranded_forces.change_hands(campaign.turn)
    campaign.muster.recount()


def _may_go_on(campaign: BattleContext, force: JointForce, owners: dict[str, str]) -> bool:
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


def _battle(campaign: BattleContext, force: JointForce) -> FoughtInvasion:
    land = force.plans[0].target
    fight = campaign.begin(force, "land", land.name, *sides(campaign, land, force))
    if not land.owner:
        story = f"{fight.attacker.name} invades {land.name}."
        campaign.turn.announce(NeutralInvaded(rule="CW-88", story=story))
    return play(campaign, fight, force.plans)


def play(campaign: BattleContext, fight: Fight, plans: list[OperationPlan]) -> FoughtInvasion:
    """Fight an invasion's battle, and take its losses."""
    game = campaign.turn.game
    origins = sorted({body.place for body in fight.attacker.of(BattleRole.LINE)})
    invasion = invade(fight, bool(game.military.with_trait(Trait.MARINE)))
    campaign.book(fight)
    land = game.territories[fight.place]
    return FoughtInvasion(land, land.owner, plans, fight, invasion, origins)


def _story(front: FoughtInvasion) -> str:
    invasion, attacker = front.invasion, front.fight.attacker
    verdict, roles = invasion.verdict, {body.role for body in attacker.bodies}
    verb = next((verb for role, verb in _VERBS.items() if role in roles), "attacks")
    if verdict is None:
        end = "has no troops left that can make the assault"
    elif invasion.holders and not front.fight.defender.forces():
        end = "takes it unopposed"
    else:
        end = "takes it" if invasion.holders else _ENDS.get(invasion.band, "wins")
        if verdict.attack and verdict.defence:
            end += front.fight.at(verdict.attack, verdict.defence)
        if invasion.band.won and not invasion.holders:
            end += ", but has no one left to hold it"
        elif invasion.ashore and not invasion.holders:
            end = f"wins the beach, but inland {end}"
    whose = f", held by {front.owner}," if front.owner not in ("", front.land.name) else ""
    verb = verb if front.plans else "counter-advances into"
    sentences = [f"{attacker.name} {verb} {front.land.name}{whose} and {end}", *front.sequel]
    if aboard := named(b for b in attacker.of(BattleRole.BEACH) if b not in invasion.holders):
        sentences.append(f"{attacker.name} has {aboard} back aboard")
    return ". ".join(dict.fromkeys(sentences))


def _tell(campaign: BattleContext, front: FoughtInvasion) -> None:
    band, taken = front.invasion.band, bool(front.invasion.holders)
    victor = Victor.DRAW if band.won and not taken else band.victor
    story = campaign.tell(front.fight, "RC-03", "Land", _story(front), victor)
    for plan in front.plans:
        if not {*plan.bodies}.isdisjoint(front.invasion.grounded):
            plan.shortfalls.append("the drop was refused, for want of air superiority (RC-08)")
    campaign.settle(front.plans, taken, story)
