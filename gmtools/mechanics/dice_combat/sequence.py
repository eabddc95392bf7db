"""CW-33, CW-35: the sequence of combat by the dice, and which attacks and airstrikes are lawful."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import cast

from gmtools import english
from gmtools.core import canals
from gmtools.core.combat import CombatSystem
from gmtools.core.game import Game, Nation, Territory
from gmtools.core.order_kinds import OrderKind, Step, each_territory
from gmtools.core.orders import Order
from gmtools.core.records import FleetFigures
from gmtools.core.senses import TO_ATTACK, TO_BOMB, TO_THREATEN, Sense
from gmtools.core.turn_context import Refused, Turn, of_kind
from gmtools.core.units import STOCKS, Arm, describe
from gmtools.mechanics.dice_combat import (
    air_raids,
    defenders,
    fleet_moves,
    invasions,
    nukes,
    purchases,
    sea_encounters,
)
from gmtools.mechanics.dice_combat.committed_forces import (
    AttackedTerritory,
    CommittedForces,
    Contingent,
    whole_garrison,
)
from gmtools.mechanics.dice_combat.fleets import TRANSFER, pay_upkeep, return_to_service
from gmtools.mechanics.dice_combat.orders import (
    AIRSTRIKES,
    ATTACKS,
    DEFENCES,
    NUCLEAR_STRIKES,
    Airstrike,
    Attack,
    Defend,
    Nuke,
)
from gmtools.mechanics.diplomacy.wars import Hostility, check_land_target


def _commit(
    campaign: CommittedForces, order: Order[Hostility | Defend], in_battle: bool = True
) -> None:
    """Where the enemy's fleets are is known only `in_battle`, once they have moved."""
    command, game = order.command, campaign.turn.game
    place = game.territories[command.territory]
    if isinstance(command, Defend):
        return defenders.post(campaign, cast(Order[Defend], order))
    order = cast(Order[Hostility], order)
    if place.owner == order.nation:
        raise Refused("CW-33", f"{order.nation} already holds {place.name}")
    if not isinstance(command, Airstrike):
        return _plan_attack(campaign, cast(Order[Attack], order), place)
    if not place.is_sea:
        check_land_target(campaign.turn, order, place)
    elif in_battle and not air_raids.enemies_in(game, order, place):
        raise Refused("CW-35", f"The wings of {order.nation} find no enemy fleet in {place.name}")
    return campaign.raids.append((order, campaign.take_off(order, place, command.wings)))


def _check_alone(turn: Turn, order: Order[Hostility | Defend]) -> None:
    """Whether the order would be lawful if the nation sent its forces nowhere else."""
    _commit(CommittedForces(turn, set()), order, in_battle=False)


def _plan_attack(campaign: CommittedForces, order: Order[Attack], land: Territory) -> None:
    turn, nation, wanted = campaign.turn, order.nation, order.command.wings
    if land.is_sea:
        raise Refused("CW-33", f"{land.name} is a sea zone, which armies cannot take")
    neighbours, by_sea = turn.game.neighbours(land), campaign.check_reach(order, land)
    if turn.game.diplomacy.allied(nation, land.owner) and not order.ruling.allow:
        reason = f"{land.owner} holds {land.name}, and {nation} is its ally, not at war with it"
        raise Refused(
            "CW-33", f"{reason}. To help, order {Defend(land.name, order.command.armies)}"
        )
    check_land_target(turn, order, land)
    armies = campaign.commit(order, Arm.ARMY, order.command.armies)
    try:
        wings = 0 if wanted == 0 else campaign.take_off(order, land, wanted)
    except Refused:
        if wanted is not None:
            raise
        wings = 0  # An attack with all its air wings goes ahead even if none can fly.
    front = campaign.fronts.setdefault(land.name, AttackedTerritory(land, neighbours))
    contingent = front.contingents.setdefault(nation, Contingent(nation, by_sea))
    contingent.armies += armies
    contingent.wings += wings
    contingent.orders.append(order)


def maintain(turn: Turn) -> None:
    canals.deliver_tolls(turn)
    pay_upkeep(turn)


def _fight(turn: Turn, orders: Sequence[Order[Hostility | Defend]]) -> None:
    """Forces are committed before any strike lands, so that no loss makes an order unlawful."""
    committed = CommittedForces(turn, beaten=sea_encounters.fight(turn))
    for order in (order for order in orders if not isinstance(order.command, Nuke)):
        with turn.judging(order):
            _commit(committed, order)
    nukes.fire(committed, of_kind(orders, Nuke))
    air_raids.fly(committed)
    invasions.fight(committed)


def desert(game: Game, nation: Nation, percent: int) -> tuple[str, str]:
    gone = nation.forces[Arm.ARMY] * percent // 100
    known = (nation.forces - nation.hidden)[Arm.ARMY] * percent // 100
    nation.forces[Arm.ARMY] -= gone
    nation.hidden[Arm.ARMY] -= gone - known
    return english.if_any(known, "army"), english.if_any(gone - known, "army")


def strength(game: Game, nation: Nation) -> dict[str, tuple[int, int]]:
    known = nation.forces - nation.hidden
    ships = [ship for fleet in game.afloat(nation.name) for ship in fleet.ships]
    counts = {english.plural(arm): (nation.forces[arm], known[arm]) for arm in STOCKS}
    return {**counts, "Ships": (len(ships), sum(not ship.hidden for ship in ships))}


def fleets(game: Game) -> Iterator[FleetFigures]:
    for fleet in game.afloat():
        ships = describe(ship.unit for ship in fleet.ships)
        known = describe(ship.unit for ship in fleet.ships if not ship.hidden)
        yield FleetFigures(fleet.name, fleet.nation, fleet.zone, ships, known)


ATTACK = OrderKind(
    Attack,
    senses=(
        Sense(
            "attack {target}[{_origin}] with {forces}[{_fleet}]",
            f"{TO_ATTACK}|move|land",
            bare=True,
            hints=TO_THREATEN,
        ),
    ),
    wordings=ATTACKS,
    examples={
        "attack Peru with 3 armies": "Or: with all armies. Armies that do not attack defend.",
        "attack Peru with 3 armies and 1 air wing": (
            "The wings strike first, or as helicopters go in with the armies."
        ),
    },
    choices=each_territory(partial(Attack, armies=1), own=False),
    check=_check_alone,
    step=Step.BATTLES,
    carry_out=_fight,
)
DEFEND = OrderKind(
    Defend,
    senses=(Sense("defend {land} with {forces}", "defend|reinforce|garrison|guard|protect|hold"),),
    wordings=DEFENCES,
    examples={"defend Peru with 2 armies": "Your own land or an ally's, for this turn."},
    choices=lambda game, nation: (
        Defend(name, 1)
        for name, land in sorted(game.territories.items())
        if land.owner == nation.name or game.diplomacy.allied(nation.name, land.owner)
    ),
    check=_check_alone,
    step=Step.BATTLES,
    carry_out=_fight,
)
AIRSTRIKE = OrderKind(
    Airstrike,
    senses=(
        Sense("airstrike {target}[{_origin}] with {forces}", f"{TO_BOMB}|hit|launch|send|fly"),
        Sense("sweep {target}[{_origin}] with {forces}", "sweep|fighter sweep"),
    ),
    wordings=AIRSTRIKES,
    examples={
        "airstrike Peru with 2 air wings": "On armies in a territory or on ships in a sea zone.",
        "sweep Peru with 2 air wings": "Only fights the air wings that defend it.",
    },
    choices=each_territory(partial(Airstrike, wings=1), own=False),
    check=_check_alone,
    step=Step.BATTLES,
    carry_out=_fight,
)
NUKE = OrderKind(
    Nuke,
    senses=(
        Sense("nuke {target}[ with {units}]", "nuke|nuclear strike|glass"),
        Sense("nuke {target} with {units}", "drop|launch|fire|use|detonate"),
    ),
    wordings=NUCLEAR_STRIKES,
    examples={"nuke Peru": "Or: nuke Peru with 2 nukes."},
    choices=each_territory(Nuke, own=False),
    check=nukes.check_strike,
    step=Step.BATTLES,
    carry_out=_fight,
)
COMBAT = CombatSystem(
    orders=(
        purchases.BUILD,
        purchases.ADOPT,
        ATTACK,
        DEFEND,
        AIRSTRIKE,
        NUKE,
        TRANSFER,
        fleet_moves.MOVE,
        fleet_moves.HOLD,
        fleet_moves.REPAIR,
        canals.PASSAGE,
        canals.TOLLS,
    ),
    deliver=purchases.deliver,
    maintain=maintain,
    desert=desert,
    stand_down=return_to_service,
    strength=strength,
    fleets=fleets,
    garrison=whole_garrison,
    speed=lambda game: game.rules.fleets.speed,
)
