"""TN-01: the sequence of combat by ratio, and what can be judged only once every order is known."""

from copy import deepcopy
from fractions import Fraction
from typing import cast

from gmtools.core import canals
from gmtools.core.combat import CombatSystem
from gmtools.core.events import Battle, Topic
from gmtools.core.military import Rating, Trait
from gmtools.core.orders import Command, Order
from gmtools.core.turn_context import Refused, Turn
from gmtools.mechanics.ratio_combat import (
    defence,
    invasions,
    nuclear_strikes,
    operations,
    purchases,
    raids,
    sea_encounters,
    standing_orders,
    stranded_forces,
)
from gmtools.mechanics.ratio_combat.battle import air, land
from gmtools.mechanics.ratio_combat.battle.fight import Fight
from gmtools.mechanics.ratio_combat.battle.forces import AFLOAT, TROOPS, BattleRole, Body
from gmtools.mechanics.ratio_combat.battle_context import BattleContext, JointForce
from gmtools.mechanics.ratio_combat.missiles import strikes
from gmtools.mechanics.ratio_combat.moves import carry_out, plan_move
from gmtools.mechanics.ratio_combat.operations import OperationPlan
from gmtools.mechanics.ratio_combat.orders import (
    Operation,
    Recruit,
    Redeploy,
    SetStance,
    SpecialMission,
    StrategicStrike,
)
from gmtools.mechanics.ratio_combat.unit_selection import Muster, UnitSelection


def _refuse(campaign: BattleContext, plan: OperationPlan, refusal: Refused) -> None:
    campaign.turn.refuse(plan.order, refusal)
    campaign.muster.release(plan.bodies)
    plan.bodies = []


def vet(campaign: BattleContext) -> None:
    """Units whose order is refused are free to defend."""
    _find_fleets(campaign)
    defence.assign_cover(campaign)
    refused = [
        (plan, refusal)
        for name, forces in invasions.by_target(campaign).items()
        for force in forces
        for plan, refusal in _impossible(campaign, name, force)
    ]
    for plan, refusal in refused:
        _refuse(campaign, plan, refusal)
    _meet_head_on(campaign)
    defence.assign_cover(campaign)


def _find_fleets(campaign: BattleContext) -> None:
    game, plans = campaign.turn.game, campaign.open_plans()
    for plan in plans:
        nation = plan.order.nation
        coming = any(
            other.zone == plan.zone
            and other.of(*AFLOAT)
            and game.diplomacy.at_war(nation, other.order.nation)
            for other in plans
        )
        there = defence.at_sea(game, [plan.zone], [nation], plan.order.ruling.allow)
        if plan.target.is_sea and not coming and not there:
            _refuse(
                campaign,
                plan,
                Refused("RC-20", f"No enemy of {nation} has ships in {plan.zone}"),
            )


def _impossible(
    campaign: BattleContext, name: str, force: JointForce
) -> list[tuple[OperationPlan, Refused]]:
    """RC-08, RC-27. A drop that is part of a wider attack, and has an escort, may try its luck."""
    game = campaign.turn.game
    attacker, defender, _ = invasions.sides(campaign, game.territories[name], force)
    if force.ruling.allow or force.ruling.forced:
        return []
    if attacker.of(BattleRole.DROP) and not (
        attacker.of(BattleRole.ESCORT) and attacker.of(BattleRole.LINE, BattleRole.BEACH)
    ):
        fight, pair = Fight(game.rules.ratio, None), deepcopy((attacker, defender))
        if not land.may_drop(fight, air.contest(fight, *pair), *pair):
            escort = (
                "its escort would not win it"
                if attacker.of(BattleRole.ESCORT)
                else "it has no escort"
            )
            reason = f"A drop needs at least partial air superiority over {name}, and {escort}"
            refusal = Refused("RC-08", reason, private=True)
            return [(plan, refusal) for plan in force.plans if plan.of(BattleRole.DROP)]
    guns = any(body.has(Trait.SHORE_DEFENCE) for body in defender.bodies)
    assault = [
        b for b in attacker.of(*TROOPS) if b.role is not BattleRole.BEACH or b.has(Trait.MARINE)
    ]
    if (
        (guns or defender.of(BattleRole.LINE))
        and not assault
        and game.military.with_trait(Trait.MARINE)
    ):
        reason = (
            f"These troops come by sea, and only marines can assault the defended coast of {name}"
        )
        return [(plan, Refused("RC-27", reason, private=True)) for plan in force.plans]
    return []


def _points(bodies: list[Body]) -> Fraction:
    points = (b.count * b.unit.rating(Rating.GROUND, attacking=True) * b.quality for b in bodies)
    return sum(points, Fraction(0))


def _meet_head_on(campaign: BattleContext) -> None:
    """MG-35: of two attacks across one border, the weaker is caught at home, and defends."""
    crossing: dict[tuple[str, str], list[tuple[OperationPlan, Body]]] = {}
    for plan in campaign.open_plans():
        for body in plan.of(BattleRole.LINE):
            crossing.setdefault((body.place, plan.target.name), []).append((plan, body))
    for home, away in sorted(crossing):
        if home > away or (away, home) not in crossing:
            continue
        ours, theirs = (
            _points([b for _, b in crossing[way]]) for way in ((home, away), (away, home))
        )
        if ours == theirs:
            sent = {
                a: [p.order for p, _ in crossing[a, b]] for a, b in ((home, away), (away, home))
            }
            slower = campaign.turn.dice.drawn_order(sent, "head-on", orders=sent.__getitem__)[1]
        else:
            slower = home if ours < theirs else away
        for plan, body in crossing[(home, away) if slower == home else (away, home)]:
            _catch(campaign, plan, body)


def _catch(campaign: BattleContext, plan: OperationPlan, body: Body) -> None:
    if body not in plan.bodies:
        return
    plan.bodies.remove(body)
    campaign.muster.release([body])
    nation, place = plan.order.nation, body.place
    why = f"the attack from {plan.target.name} came first, so the troops in {place} defend (MG-35)"
    if why not in plan.shortfalls:
        plan.shortfalls.append(why)
        story = f"{nation} is caught in {place} as it sets out for {plan.target.name}, and defends"
        campaign.turn.tell(Topic.WAR, "MG-35", story, nation)
    if not plan.of(BattleRole.LINE, BattleRole.BEACH):
        campaign.settle([plan], False, "It was forestalled")
        campaign.muster.release(plan.bodies)
        plan.bodies = []


def fight(turn: Turn) -> None:
    stranded_forces.change_hands(turn)
    turn.carry_out(SetStance, standing_orders.give)
    turn.carry_out(SpecialMission, standing_orders.refer)
    campaign = BattleContext(turn, Muster(turn.game))
    moves, salvos = _commit(campaign)
    for move in moves:
        carry_out(turn, move)
    for move in moves:
        campaign.muster.release(move.bodies)
    vet(campaign)
    sea_encounters.put_to_sea(campaign)
    sea_encounters.fight(campaign)
    _nuclear_strikes(campaign, salvos)
    raids.fly(campaign)
    invasions.fight(campaign)
    stranded_forces.keep_afloat(turn, campaign.troubled)
    campaign.call_up_reserves()


def _commit(campaign: BattleContext) -> tuple[list[UnitSelection], list[nuclear_strikes.Salvo]]:
    """TN-02: in each nation's own sequence, and from where its units stood as the stage began."""
    turn, muster, moves, salvos = campaign.turn, campaign.muster, [], []
    kinds: tuple[type[Command], ...] = (Operation, Redeploy, StrategicStrike)
    for order in turn.open_orders(*kinds):
        with turn.judging(order):
            if isinstance(order.command, Operation):
                campaign.plans.append(operations.plan(turn, muster, cast(Order[Operation], order)))
            elif isinstance(order.command, Redeploy):
                moves.append(plan_move(muster, cast(Order[Redeploy], order)))
            else:
                salvos.append(nuclear_strikes.plan(muster, cast(Order[StrategicStrike], order)))
    return moves, salvos


def _nuclear_strikes(campaign: BattleContext, salvos: list[nuclear_strikes.Salvo]) -> None:
    for salvo in salvos:
        nuclear_strikes.launch(campaign.turn.game, salvo)
        campaign.muster.release(salvo.warheads)
    for salvo in salvos:
        nuclear_strikes.land(campaign.turn, salvo)
    raids.nuke_troops(campaign)
    strikes.fire(campaign.turn)
    campaign.muster.recount()
    battles = (event for event in campaign.turn.events if isinstance(event, Battle))
    hit = (battle for battle in battles if battle.place in campaign.turn.game.territories)
    campaign.troubled |= {
        (n, b.place) for b in hit if b.defender.losses != "none" for n in b.defender.nations
    }


def _nothing(turn: Turn) -> None:
    """Units come at once, and cost no upkeep."""


def regulate(turn: Turn) -> None:
    stranded_forces.change_hands(turn)
    stranded_forces.leave_enemy_land(turn)
    canals.regulate(turn)


def stand_down(turn: Turn) -> None:
    stranded_forces.change_hands(turn)
    for stack in turn.game.military.stacks.rows:
        stack.new = 0


COMBAT = CombatSystem(
    deliver=_nothing,
    maintain=_nothing,
    regulate=regulate,
    sellers={Recruit: purchases.build},
    fight=fight,
    desert=purchases.desert,
    stand_down=stand_down,
    strength=purchases.strength,
    fleets=purchases.fleets,
)
