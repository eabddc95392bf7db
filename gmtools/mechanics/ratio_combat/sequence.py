"""TN-01: the sequence of combat by ratio, and what can be judged only once every order is known."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain
from typing import cast

from gmtools.core import canals
from gmtools.core.combat import CombatSystem
from gmtools.core.events import Battle
from gmtools.core.game import Game, Nation
from gmtools.core.military import Trait
from gmtools.core.order_kinds import OrderKind, Step, each_other_nation
from gmtools.core.orders import Command, Order
from gmtools.core.senses import TO_ATTACK, TO_BOMB, TO_MOVE, TO_THREATEN, Sense
from gmtools.core.turn_context import Refused, Turn, of_kind
from gmtools.mechanics.diplomacy.wars import DrawnIntoWar
from gmtools.mechanics.ratio_combat import (
    counter_advances,
    defence,
    head_on,
    invasions,
    like_orders,
    missile_strikes,
    missiles,
    nuclear_strikes,
    operations,
    purchases,
    raids,
    sea_encounters,
    standing_orders,
    stranded_forces,
)
from gmtools.mechanics.ratio_combat.battle import air, land
from gmtools.mechanics.ratio_combat.battle.forces import AFLOAT, BattleRole
from gmtools.mechanics.ratio_combat.battle_context import BattleContext, JointForce
from gmtools.mechanics.ratio_combat.defence import whole_garrison
from gmtools.mechanics.ratio_combat.missiles import FIRING, UPGRADE_TIER, Fire
from gmtools.mechanics.ratio_combat.moves import carry_out, plan_move
from gmtools.mechanics.ratio_combat.operations import OperationPlan
from gmtools.mechanics.ratio_combat.orders import (
    MOVES,
    NUCLEAR_STRIKES,
    OPERATIONS,
    Details,
    Group,
    MissionKind,
    Operation,
    Redeploy,
    StrategicStrike,
)
from gmtools.mechanics.ratio_combat.unit_selection import Muster, UnitSelection


def _vet(campaign: BattleContext) -> None:
    """Units whose order is refused are free to defend."""
    like_orders.join(campaign)
    for plan, refusal in chain(_with_no_enemy_fleet(campaign), _impossible_operations(campaign)):
        campaign.turn.refuse(plan.order, refusal)
        campaign.withdraw(plan)
    defence.assign_cover(campaign)
    like_orders.task_fighters(campaign)


def _with_no_enemy_fleet(campaign: BattleContext) -> Iterator[tuple[OperationPlan, Refused]]:
    """RC-20: an operation at sea needs enemy ships that are there, or on their way."""
    game, plans = campaign.turn.game, campaign.open_plans()
    for plan in (plan for plan in plans if plan.target.is_sea):
        coming = (other.nation for other in plans if other.zone == plan.zone and other.of(*AFLOAT))
        there = defence.at_sea(game, [plan.zone], [plan.nation], plan.order.ruling.allow)
        if not there and not any(game.diplomacy.at_war(plan.nation, other) for other in coming):
            yield plan, Refused("RC-20", f"No enemy of {plan.nation} has ships in {plan.zone}")


def _check_operation(turn: Turn, order: Order[Operation]) -> None:
    """Whether it would be lawful if no other were ordered, and it found an enemy fleet."""
    campaign = BattleContext(turn, Muster(turn.game))
    campaign.plans.append(operations.plan(turn, campaign.muster, order))
    like_orders.join(campaign)
    for _, refusal in _impossible_operations(campaign):
        raise refusal


def _impossible_operations(campaign: BattleContext) -> Iterator[tuple[OperationPlan, Refused]]:
    """All are judged before any is refused, which would free its units to defend."""
    yield from like_orders.harmless_raids(campaign)
    if any(plan.of(BattleRole.DROP) for plan in campaign.open_plans()):
        defence.assign_cover(campaign)
    forces = chain.from_iterable(invasions.by_target(campaign).values())
    yield from [each for force in forces for each in _impossible(campaign, force)]


def _impossible(campaign: BattleContext, force: JointForce) -> list[tuple[OperationPlan, Refused]]:
    """RC-08, RC-27. A drop that is part of a wider attack may try its luck."""
    game, name = campaign.turn.game, force.plans[0].target.name
    marches = any(body.role is BattleRole.LINE for body in force.bodies)
    if marches or force.ruling.allow or force.ruling.forced:
        return []
    attacker, defender = invasions.sides(campaign, game.territories[name], force)
    if attacker.of(BattleRole.DROP) and not attacker.of(BattleRole.BEACH):
        escorted = attacker.of(BattleRole.ESCORT)
        fight = campaign.forecast(attacker, defender, name)
        if not land.may_drop(fight, air.contest(fight)):
            escort = "its escort would not win it" if escorted else "it has no escort"
            reason = f"A drop needs at least partial air superiority over {name}, and {escort}"
            refusal = Refused("RC-08", reason, private=True)
            return [(plan, refusal) for plan in force.plans]
    guns = any(body.has(Trait.SHORE_DEFENCE) for body in defender.bodies)
    defended = guns or defender.of(BattleRole.LINE)
    if defended and game.military.with_trait(Trait.MARINE) and not land.able_to_assault(attacker):
        reason = f"only marines can assault the defended coast of {name}"
        refusal = Refused("RC-27", f"These troops come by sea, and {reason}", private=True)
        return [(plan, refusal) for plan in force.plans]
    return []


def _fight(turn: Turn, orders: Sequence[Order[Command]]) -> None:
    campaign = BattleContext(turn, Muster(turn.game))
    claiming = (order for order in orders if not isinstance(order.command, Fire))
    plans = like_orders.commit(turn, claiming, partial(_plan, campaign))
    campaign.plans = [plan for plan in plans if isinstance(plan, OperationPlan)]
    salvos = [plan for plan in plans if isinstance(plan, nuclear_strikes.Salvo)]
    moves = [plan for plan in plans if isinstance(plan.order.command, Redeploy)]
    for move in moves:
        carry_out(turn, move)
    for move in moves:
        campaign.muster.release(move.bodies)
    _vet(campaign)
    sea_encounters.put_to_sea(campaign)
    sea_encounters.fight(campaign)
    _nuclear_strikes(campaign, salvos, of_kind(orders, Fire))
    raids.fly(campaign)
    head_on.fight(campaign)
    counter_advances.fight(campaign, invasions.fight(campaign))
    stranded_forces.keep_afloat(turn, campaign.troubled)
    campaign.call_up_reserves()
    if any(isinstance(event, DrawnIntoWar) for event in turn.events):
        stranded_forces.leave_enemy_land(turn)


def _plan(campaign: BattleContext, order: Order[Command]) -> UnitSelection:
    """Set an order's units aside, from where they stood as the stage began."""
    if isinstance(order.command, Operation):
        plan = operations.plan(campaign.turn, campaign.muster, cast(Order[Operation], order))
        like_orders.check_raid(campaign.turn, plan)
        return plan
    if isinstance(order.command, Redeploy):
        return plan_move(campaign.muster, cast(Order[Redeploy], order))
    return nuclear_strikes.plan(campaign.muster, cast(Order[StrategicStrike], order))


def _nuclear_strikes(
    campaign: BattleContext, salvos: list[nuclear_strikes.Salvo], missiles: list[Order[Fire]]
) -> None:
    """All of a turn's warheads are in the air before any lands."""
    for body in (body for salvo in salvos for body in salvo.bodies):
        campaign.turn.game.military.take(body.nation, body.unit.name, body.place, body.count)
        campaign.muster.release([body])
    nuclear_strikes.land(campaign.turn, salvos)
    raids.nuke_troops(campaign)
    missile_strikes.fire(campaign.turn, missiles, campaign.fallen)
    campaign.muster.recount()
    battles = (event for event in campaign.turn.events if isinstance(event, Battle))
    hit = (battle for battle in battles if battle.place in campaign.turn.game.territories)
    campaign.troubled |= {
        (n, b.place) for b in hit if b.defender.losses != "none" for n in b.defender.nations
    }


def _follow_diplomacy(turn: Turn) -> None:
    stranded_forces.change_hands(turn)
    stranded_forces.leave_enemy_land(turn)


def stand_down(turn: Turn) -> None:
    stranded_forces.change_hands(turn)
    for stack in turn.game.military.stacks.rows:
        stack.new = 0


def _attacks(game: Game, nation: Nation) -> Iterator[Operation]:
    """With everything, on the land beside its forces."""
    near = {n for s in game.military.of(nation.name) for n in game.territories[s.location].borders}
    for name in sorted(name for name in near if not game.territories[name].is_sea):
        yield Operation(name, MissionKind.ATTACK, Details((Group(None),)))


def _moves(game: Game, nation: Nation) -> Iterator[Redeploy]:
    """Each stack, to each place beside it."""
    for stack in game.military.of(nation.name):
        group = Group(game.military.catalogue[stack.unit], stack.count, origin=stack.location)
        for name in sorted(game.territories[stack.location].borders):
            yield Redeploy(name, Details((group,)))


_AIR_WORDS = "escort|air cover|tanker"
_TACTIC_WORDS = (
    "escort|air cover|cover|strike|drop|bombardment|blitzkrieg|blitz|flank|flanking|pincer"
    "|broad front|dispersed|surprise|by sea|by air|amphibious"
)
MOVE = OrderKind(
    Redeploy,
    senses=(
        Sense("move {forces}[ from {origin}] to {goal}", TO_MOVE, bare=True),
        Sense("move {forces} from {origin} to {place}", TO_MOVE),
        Sense("move {forces} from {site} to {goal}", TO_MOVE, bare=True),
        Sense("move {forces}[ from {origin}] to {place}", "reinforce|station|garrison|deploy"),
        Sense("airlift {forces}[ from {origin}] to {place}", "airlift"),
    ),
    wordings=MOVES,
    examples={
        "move 4 infantry from Poland to Bohemia": (
            "To friendly land. If it does not border, idle transports carry them by sea or air."
        ),
        "move 2 NF to North Sea": (
            "Puts aircraft on a carrier, or troops on transports. They then sail with it."
        ),
        "move all ships from North Sea to Baltic Sea": (
            "Units that move do not attack in the same turn, but they do defend."
        ),
    },
    choices=_moves,
    check=lambda turn, order: plan_move(Muster(turn.game), order),
    step=Step.BATTLES,
    carry_out=_fight,
)
OPERATION = OrderKind(
    Operation,
    senses=(
        Sense(
            "attack {target}[ from {origin}] with {forces}",
            TO_ATTACK,
            hints=TO_THREATEN,
            keeps=_TACTIC_WORDS,
        ),
        Sense("attack {goal} from {site} with {forces}", TO_ATTACK, keeps=_TACTIC_WORDS),
        Sense(
            "land at {target}[ from {origin}] with {forces}",
            "land|landing|ashore|storm the beaches|hit the beaches",
            hints="amphibious",
        ),
        Sense("airstrike {target}[ from {origin}] with {aircraft}", TO_BOMB, keeps=_AIR_WORDS),
        Sense(
            "bomb the industry of {target}[ from {origin}] with {aircraft}",
            TO_BOMB,
            "industry|factory",
            keeps=_AIR_WORDS,
        ),
        Sense("sweep {target}[ from {origin}] with {aircraft}", "sweep"),
    ),
    wordings=OPERATIONS,
    examples={
        "attack Bavaria from Bohemia with 6 armor, 10 infantry": (
            "An invasion. Also: with everything."
        ),
        "attack Bavaria from Bohemia with 6 armor, escort 4 MF, strike 3 attack planes, drop "
        "1 paratroop, blitzkrieg": (
            "One order is a whole operation. Other tactics: flanking, broad front, dispersed."
        ),
        "land 3 marines and 2 armor at Albania from Sicily, bombard with 2 CGA": (
            "A landing. Idle landing ships are found unless the order names some."
        ),
        "drop 2 paratroops on Bavaria, escort 4 MF": (
            "Takes 5 transports a division and air superiority."
        ),
        "attack North Sea with 1 carrier, 4 destroyers, 2 submarines": (
            "A battle at sea. Carriers fly their own planes. Add: ships first, ambush, trap them."
        ),
        "airstrike Bavaria with 4 attack planes, escort 2 MF, 1 tanker": (
            "Hits troops, or ships in a sea zone. Also: airstrike the aircraft in Bavaria."
        ),
        "sweep Bavaria with 4 MF": "Fights only the aircraft that guard the place.",
        "bomb the industry of Bavaria with 10 heavy bombers": "Strategic bombing.",
        "nuke the troops in Bavaria with 1 fission warhead": (
            "A tactical strike. A warhead can also go in an attack's list of units."
        ),
    },
    choices=_attacks,
    check=_check_operation,
    step=Step.BATTLES,
    carry_out=_fight,
)
STRATEGIC_STRIKE = OrderKind(
    StrategicStrike,
    wordings=NUCLEAR_STRIKES,
    examples={
        "nuke Poland with 3 fusion warheads for most damage": (
            "A strategic strike. Also: for least damage, or name the territories."
        )
    },
    choices=each_other_nation(lambda other: StrategicStrike(1, nation=other)),
    check=lambda turn, order: nuclear_strikes.plan(Muster(turn.game), order),
    step=Step.BATTLES,
    carry_out=_fight,
)
FIRE = OrderKind(
    Fire,
    senses=(Sense("fire {units} at {target}[ from {origin}]", "fire|launch|shoot|lob"),),
    wordings=FIRING,
    examples={
        "fire 100 SSM at Peru": (
            "In a game with missiles. Add: with Warhead X. SAMs fire by themselves."
        )
    },
    choices=missiles.choices,
    check=missiles.check_launch,
    step=Step.BATTLES,
    carry_out=_fight,
)
COMBAT = CombatSystem(
    orders=(
        purchases.RECRUIT,
        MOVE,
        OPERATION,
        STRATEGIC_STRIKE,
        standing_orders.STANDING_ORDER,
        standing_orders.SPECIAL_MISSION,
        UPGRADE_TIER,
        FIRE,
        canals.PASSAGE,
    ),
    follow_diplomacy=_follow_diplomacy,
    follow_land=stranded_forces.change_hands,
    desert=purchases.desert,
    stand_down=stand_down,
    strength=purchases.strength,
    fleets=purchases.fleets,
    garrison=whole_garrison,
    speed=lambda game: game.rules.ratio.naval.speed,
)
