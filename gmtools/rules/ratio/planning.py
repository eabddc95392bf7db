"""Whether an operation can be carried out, and the units that go on it."""

from dataclasses import dataclass, replace

from gmtools import english
from gmtools.model.catalogue import NUKES, Domain, RatedUnit, Rating, Trait
from gmtools.model.commands.ratio import Mission, Operation, Tactic, Task
from gmtools.model.game import Territory
from gmtools.model.orders import Order
from gmtools.rules.hostilities import check_land_target
from gmtools.rules.ratio import arsenal, flights, holds, shipping, troops
from gmtools.rules.ratio.battle.forces import AFLOAT, FLYING, TROOPS, Body, Role
from gmtools.rules.ratio.drafting import Check, Draft
from gmtools.rules.ratio.muster import Muster
from gmtools.rules.society.permissions import may_station
from gmtools.rules.state import Refused, Turn, forbid


@dataclass(eq=False)
class Plan:
    """One order's operation. `zone` is where it may have to fight at sea."""

    order: Order[Operation]
    mission: Mission
    target: Territory
    zone: str
    bodies: list[Body]
    shortfalls: list[str]
    home: str = ""
    """Where its ships sailed from."""

    def of(self, *roles: Role) -> list[Body]:
        return [body for body in self.bodies if body.count and body.role in roles]

    @property
    def invades(self) -> bool:
        return self.mission is Mission.ATTACK and not self.target.is_sea


def plan(turn: Turn, muster: Muster, order: Order[Operation]) -> Plan:
    command = order.command
    target = turn.game.territories[command.territory]
    if target.owner == order.nation:
        raise Refused("CW-33", f"{order.nation} already holds {target.name}")
    if not target.is_sea:
        check_land_target(turn, order, target)
    draft = Draft(muster, order, target, command.details)
    _check_groups(draft, command.mission)
    with draft.tentatively():
        zone = target.name if target.is_sea else ""
        if command.mission is Mission.ATTACK:
            zone = _land_forces(draft) if not target.is_sea else zone
            _fleet(draft, zone)
        flights.take_off(draft, command.mission, everything=command.mission is not Mission.NUKE)
        _carrier_planes(draft)
        arsenal.arm(draft)
        mission = _mission(draft, command.mission)
        _check_tactics(draft, mission)
    return Plan(order, mission, target, zone, draft.bodies, draft.shortfalls)


def _check_groups(draft: Draft, mission: Mission) -> None:
    target = draft.target
    for group in draft.details.groups:
        unit = group.unit
        domain = unit.domain if unit else group.domain
        if unit and (
            domain in (Domain.BUILDING, Domain.COVERT)
            or (domain is Domain.MUNITION and NUKES.isdisjoint(unit.traits))
        ):
            rule = "MG-44" if domain is Domain.MUNITION else "MG-35"
            reason = f"No {unit.noun} can go with an attack: it needs an order of its own"
            raise Refused(rule, reason)
        if domain is Domain.GROUND and target.is_sea:
            raise Refused("MG-35", f"{target.name} is a sea zone, which troops cannot take")
        if domain in (Domain.GROUND, Domain.SEA) and mission is not Mission.ATTACK:
            raise Refused("RC-41", "Only aircraft go on this mission: write attack to send others")
    if mission is Mission.BOMBING and (target.is_sea or not target.owner):
        raise Refused("RC-44", f"{target.name} has no owner whose industry could be bombed")


def _land_forces(draft: Draft) -> str:
    """Gives the zone of the landing, if there is one."""
    troops.muster(draft)
    landing = draft.of(Role.BEACH)
    return shipping.approach(draft, landing) if landing else ""


def _is_warship(unit: RatedUnit) -> bool:
    return Trait.TRANSPORT not in unit.traits


def _fleet(draft: Draft, zone: str) -> None:
    wants, landing = draft.wants(Domain.SEA, _is_warship if zone else None), draft.of(Role.BEACH)
    if not zone:
        if wants:
            raise Refused("RC-28", "Ships fight only other navies, and bombard only in a landing")
        return
    seas = tuple(name for name in draft.details.origins if draft.game.territories[name].is_sea)
    for want in wants:
        bombards = want.group.task is Task.BOMBARD
        if bombards and not landing:
            raise Refused("RC-28", "Ships bombard only in a landing")
        if bombards and not want.unit.rating(Rating.BOMBARDMENT, attacking=True):
            raise Refused("RC-28", f"The {want.unit.noun} has no Bombardment rating")
        calls = () if _is_warship(want.unit) else (body.place for body in landing)
        draft.take(
            replace(want, origins=seas if landing and want.optional else want.origins or seas),
            Role.BOMBARD if bombards else Role.FLEET,
            shipping.can_sail(draft, zone, calls),
        )
    if landing:
        _embark(draft, landing, zone)


def _embark(draft: Draft, landing: list[Body], zone: str) -> None:
    """An order that did not ask for a landing is told why it is one."""
    try:
        shipping.sealift(draft, landing, zone)
    except Refused as refusal:
        apart = troops.overland(draft)(draft.game.territories[landing[0].place])
        if not apart or Tactic.BY_SEA in draft.details.tactics:
            raise
        reason = f"{apart.reason}, so this is a landing. {refusal.reason}"
        raise Refused(refusal.rule, reason, private=True) from None


def _carrier_planes(draft: Draft) -> None:
    """RC-40: if the order names no aircraft, its carriers fly those that they have."""
    if draft.of(*FLYING):
        return
    carriers = [body for body in draft.of(*AFLOAT) if body.has(Trait.CARRIER)]
    for zone in sorted({b.place for b in carriers if draft.game.territories[b.place].is_sea}):
        idle = draft.muster.idle(draft.nation, zone, Domain.AIR)
        staying = holds.left_over(idle, holds.tally(b for b in carriers if b.place == zone))
        for unit, count in idle.items():
            role = Role.ESCORT if Trait.FIGHTER in unit.traits else Role.STRIKE
            if flights.is_combatant(unit):
                draft.some(unit, count - staying[unit], role, _only(zone))


def _only(zone: str) -> Check:
    return lambda place: None if place.name == zone else Refused("RC-40", "they are elsewhere")


def _mission(draft: Draft, ordered: Mission) -> Mission:
    """An attack that has no troops is a strike, a sweep or a nuclear strike, by what it has."""
    if not draft.of(*TROOPS, *AFLOAT, *FLYING, Role.NUKE):
        reason = f"{draft.nation} has nothing free that can reach {draft.target.name}"
        raise Refused("MG-35", reason, private=True)
    if ordered in (Mission.STRIKE, Mission.BOMBING) and not draft.of(Role.STRIKE):
        if draft.of(*FLYING):
            raise Refused("RC-42", "It has no aircraft that can strike the surface: order a sweep")
        return Mission.NUKE
    if ordered is not Mission.ATTACK or draft.of(*TROOPS, *AFLOAT):
        return ordered
    if draft.of(Role.STRIKE):
        return Mission.STRIKE
    return Mission.SWEEP if draft.of(Role.ESCORT) else Mission.NUKE


def _check_tactics(draft: Draft, mission: Mission) -> None:
    tactics, game, target = draft.details.tactics, draft.game, draft.target
    if {Tactic.BLITZKRIEG, Tactic.BROAD_FRONT} <= tactics:
        raise Refused("RC-10", "An attack cannot be both a blitzkrieg and on a broad front")
    if Tactic.BOMBS in tactics and draft.of(Role.NUKE) and not draft.of(Role.STRIKE):
        raise Refused("RC-30", "Nuclear bombs need strike aircraft to carry them")
    if Tactic.FLANKING in tactics and mission is Mission.ATTACK and not target.is_sea:
        ours = sorted(
            n for n in target.borders if may_station(game, draft.nation, game.territories[n])
        )
        if len(ours) < 2:
            forbid(
                draft.order,
                "RC-12",
                f"Flanking needs a second territory that borders {target.name}, and"
                f" {draft.nation} has {'only ' + english.join(ours) if ours else 'none'}",
            )
