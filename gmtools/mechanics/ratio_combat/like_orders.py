"""TN-14: what counts is what was sent, and not how it was split into orders."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import suppress

from gmtools.core.military import Rating, Trait
from gmtools.core.orders import Command, Order
from gmtools.core.turn_context import Refused, Turn, grouped
from gmtools.mechanics.ratio_combat.battle.forces import AFLOAT, FLYING, TROOPS, BattleRole, Body
from gmtools.mechanics.ratio_combat.battle_context import BattleContext, JointForce
from gmtools.mechanics.ratio_combat.nuclear_strikes import CITY_KILLERS
from gmtools.mechanics.ratio_combat.operations import OperationPlan
from gmtools.mechanics.ratio_combat.orders import MissionKind, Operation, Task
from gmtools.mechanics.ratio_combat.unit_selection import UnitSelection

_RAIDS = (MissionKind.STRIKE, MissionKind.BOMBING)
_HARMLESS = "RC-42", "It has no aircraft that can strike the surface: order a sweep"


def commit(
    turn: Turn, orders: Iterable[Order[Command]], plan: Callable[[Order[Command]], UnitSelection]
) -> list[UnitSelection]:
    """TN-02: plan each order in its nation's sequence, as one with the like orders before it.

    So they share their transports. If the sum is refused, the order is judged by itself.
    """
    plans: dict[Hashable, UnitSelection] = {}
    for order in orders:
        if earlier := plans.get(key := order.likeness):
            with suppress(Refused), earlier.given_up():
                plans[key] = plan(earlier.order + order)
                continue
        with turn.judging(order):
            plans[order.key if earlier else key] = plan(order)
    return list(plans.values())


def _forces(campaign: BattleContext) -> Iterator[JointForce]:
    """The operations that were ordered with one verb at one target, with allies joined."""
    commands = ((plan, plan.order.command) for plan in campaign.open_plans())
    for alike in grouped(commands, lambda p: (p[1].territory, p[1].mission, p[1].aim)).values():
        yield from campaign.forces(plan for plan, _ in alike)


def join(campaign: BattleContext) -> None:
    """Give each force the mission that it would have as one order, and its way in by sea."""
    for force in _forces(campaign):
        mission = _mission(force.bodies, force.plans[0].mission)
        zone = next((plan.zone for plan in force.plans if plan.zone), "")
        for plan in force.plans:
            plan.mission, plan.zone = mission, plan.zone or zone


def _mission(bodies: list[Body], ordered: MissionKind) -> MissionKind:
    """An attack that has no troops is a strike, a sweep or a nuclear strike, by what it has."""
    roles = {body.role for body in bodies}
    if ordered in _RAIDS and roles.isdisjoint(FLYING):
        return MissionKind.NUKE
    if ordered is not MissionKind.ATTACK or not roles.isdisjoint((*TROOPS, *AFLOAT)):
        return ordered
    if roles.isdisjoint(FLYING):
        return MissionKind.NUKE
    return MissionKind.STRIKE if _can_strike(bodies) else MissionKind.SWEEP


def _can_strike(bodies: list[Body]) -> bool:
    return any(b.role is BattleRole.STRIKE or b.unit.traits & CITY_KILLERS for b in bodies)


def _fighter_bombers(force: JointForce) -> list[Body]:
    """The fighters that could strike, of those whose orders name no escort."""
    plans = (
        plan
        for plan in force.plans
        if all(group.task is not Task.ESCORT for group in plan.details.groups)
    )
    fighters = (b for plan in plans for b in plan.of(BattleRole.ESCORT) if b.has(Trait.FIGHTER))
    return [body for body in fighters if body.unit.rating(Rating.ASUW, attacking=True)]


def _raids_with_no_strike(campaign: BattleContext) -> list[JointForce]:
    raids = (force for force in _forces(campaign) if force.plans[0].mission in _RAIDS)
    return [force for force in raids if not _can_strike(force.bodies)]


def harmless_raids(campaign: BattleContext) -> Iterator[tuple[OperationPlan, Refused]]:
    """RC-42: those with nothing that could strike."""
    for force in (f for f in _raids_with_no_strike(campaign) if not _fighter_bombers(f)):
        yield from ((plan, Refused(*_HARMLESS)) for plan in force.plans)


def check_raid(turn: Turn, plan: OperationPlan) -> None:
    """Refuse a harmless raid at once, which frees its aircraft, unless other orders may join it."""
    if (
        plan.mission not in _RAIDS
        or _can_strike(plan.bodies)
        or _fighter_bombers(JointForce([plan]))
    ):
        return
    others = (o for o in turn.orders_of(plan.nation, Operation) if o.key != plan.order.key)
    if (plan.target.name, plan.mission) not in (
        (o.command.territory, o.command.mission) for o in others
    ):
        plan.muster.release(plan.bodies)
        raise Refused(*_HARMLESS)


def task_fighters(campaign: BattleContext) -> None:
    """RC-42: fighters escort. A raid with nothing else strikes with them in an empty sky."""
    for force in _raids_with_no_strike(campaign):
        cover = campaign.cover.get(force.plans[0].target.name, ())
        if any(body.nation not in force.nations for body in cover):
            for plan in force.plans:
                plan.mission = MissionKind.SWEEP
                plan.shortfalls.append("its fighters had to fight for the air, so none struck")
        else:
            for body in _fighter_bombers(force):
                body.role = BattleRole.STRIKE
