"""Whether an operation can be carried out, and the units that go on it."""

from dataclasses import dataclass, field, replace

from gmtools.core.military import NUKES, Domain, RatedUnit, Rating, Trait
from gmtools.core.orders import Order
from gmtools.core.turn_context import Refused, Turn, forbid
from gmtools.mechanics.blocs.permissions import may_station
from gmtools.mechanics.diplomacy.wars import check_land_target
from gmtools.mechanics.ratio_combat import cargo, nuclear_strikes, transport
from gmtools.mechanics.ratio_combat.battle.forces import AFLOAT, FLYING, TROOPS, BattleRole, Body
from gmtools.mechanics.ratio_combat.orders import Group, MissionKind, Operation, Tactic, Task
from gmtools.mechanics.ratio_combat.unit_selection import Muster, UnitSelection, Want


@dataclass(eq=False)
class OperationPlan(UnitSelection):
    """One order's operation. `zone` is where it may have to fight at sea."""

    order: Order[Operation]
    mission: MissionKind = MissionKind.ATTACK
    zone: str = ""
    home: str = ""
    """Where its ships sailed from."""
    stories: list[str] = field(default_factory=list)
    """Of the battles that it fought on its way."""

    @property
    def invades(self) -> bool:
        return self.mission is MissionKind.ATTACK and not self.target.is_sea


def plan(turn: Turn, muster: Muster, order: Order[Operation]) -> OperationPlan:
    """Check an operation, and set aside the units that go on it."""
    command = order.command
    target = turn.game.territories[command.territory]
    if target.owner == order.nation:
        raise Refused("CW-33", f"{order.nation} already holds {target.name}")
    if not target.is_sea:
        check_land_target(turn, order, target)
    draft = OperationPlan(muster, order, target, command.details, mission=command.mission)
    _check_groups(draft, command.mission)
    with draft.tentatively():
        draft.zone = target.name if target.is_sea else ""
        if draft.invades:
            transport.muster(draft)
        if landing := draft.of(BattleRole.BEACH):
            draft.zone = transport.approach(draft, landing)
        if command.mission is MissionKind.ATTACK:
            _fleet(draft, draft.zone, landing)
        transport.take_off(draft, command.mission)
        _carrier_planes(draft)
        nuclear_strikes.arm(draft)
        _check_sent(draft)
        _check_tactics(draft)
    return draft


def _check_groups(draft: UnitSelection, mission: MissionKind) -> None:
    target = draft.target
    for group in draft.details.groups:
        unit, domain = group.unit, group.kind
        if unit and (
            domain in (Domain.BUILDING, Domain.COVERT)
            or (domain is Domain.MUNITION and NUKES.isdisjoint(unit.traits))
        ):
            rule = "MG-44" if domain is Domain.MUNITION else "MG-35"
            reason = f"No {unit.noun} can go with an attack: it needs an order of its own"
            raise Refused(rule, reason)
        if domain is Domain.GROUND and target.is_sea:
            raise Refused("MG-35", f"{target.name} is a sea zone, which troops cannot take")
        if domain in (Domain.GROUND, Domain.SEA) and mission is not MissionKind.ATTACK:
            raise Refused("RC-41", "Only aircraft go on this mission: write attack to send others")
    if mission is MissionKind.BOMBING and (target.is_sea or not target.owner):
        raise Refused("RC-44", f"{target.name} has no owner whose industry could be bombed")


def _is_warship(unit: RatedUnit) -> bool:
    return Trait.TRANSPORT not in unit.traits


def _fleet(draft: UnitSelection, zone: str, landing: list[Body]) -> None:
    wants, seas = draft.wants(Domain.SEA, _is_warship if zone else None), draft.seas
    if wants and not zone:
        raise Refused("RC-28", "Ships fight only other navies, and bombard only in a landing")
    for want in wants:
        bombards = want.group.task is Task.BOMBARD
        if bombards and not landing:
            raise Refused("RC-28", "Ships bombard only in a landing")
        if bombards and not want.unit.rating(Rating.BOMBARDMENT, attacking=True):
            raise Refused("RC-28", f"The {want.unit.noun} has no Bombardment rating")
        calls = () if _is_warship(want.unit) else (body.place for body in landing)
        draft.take(
            replace(want, origins=seas if landing and want.optional else want.origins or seas),
            BattleRole.BOMBARD if bombards else BattleRole.FLEET,
            transport.can_sail(draft, zone, calls),
        )
    if landing:
        _embark(draft, landing, zone)


def _embark(draft: UnitSelection, landing: list[Body], zone: str) -> None:
    """An order that did not ask for a landing is told why it is one."""
    try:
        transport.sealift(draft, landing, zone)
    except Refused as refusal:
        apart = transport.overland(draft, draft.game.territories[landing[0].place])
        if not apart or Tactic.BY_SEA in draft.details.tactics:
            raise
        reason = f"{apart.reason}, so this is a landing. {refusal.reason}"
        raise Refused(refusal.rule, reason, private=True) from None


def _carrier_planes(draft: UnitSelection) -> None:
    """RC-40: if the order names no aircraft, its carriers fly those that they have."""
    if draft.of(*FLYING):
        return
    carriers = [body for body in draft.of(*AFLOAT) if body.has(Trait.CARRIER)]
    for zone in sorted({b.place for b in carriers if draft.game.territories[b.place].is_sea}):
        idle = draft.muster.idle(draft.nation, zone, Domain.AIR)
        staying = cargo.left_over(idle, cargo.tally(b for b in carriers if b.place == zone))
        for unit, count in idle.items():
            role = BattleRole.ESCORT if Trait.FIGHTER in unit.traits else BattleRole.STRIKE
            if transport.is_combatant(unit) and count > staying[unit]:
                draft.take(Want(unit, Group(unit, count - staying[unit]), (zone,)), role)


def _check_sent(draft: UnitSelection) -> None:
    if not draft.of(*TROOPS, *AFLOAT, *FLYING, BattleRole.NUKE):
        reason = f"{draft.nation} has nothing free that can reach {draft.target.name}"
        raise Refused("MG-35", reason, private=True)


def _check_tactics(draft: OperationPlan) -> None:
    tactics, game, target = draft.details.tactics, draft.game, draft.target
    if {Tactic.BLITZKRIEG, Tactic.BROAD_FRONT} <= tactics:
        raise Refused("RC-10", "An attack cannot be both a blitzkrieg and on a broad front")
    if Tactic.BOMBS in tactics and draft.of(BattleRole.NUKE) and not draft.of(BattleRole.STRIKE):
        raise Refused("RC-30", "Nuclear bombs need strike aircraft to carry them")
    if Tactic.FLANKING in tactics and draft.invades:
        ours = [n for n in target.borders if may_station(game, draft.nation, game.territories[n])]
        if len(ours) < 2:
            needs = f"Flanking needs a second territory that borders {target.name}"
            has = f"only {ours[0]}" if ours else "none"
            forbid(draft.order, "RC-12", f"{needs}, and {draft.nation} has {has}")
