"""CW-33, CW-35: the sequence of combat by the dice, and which attacks and airstrikes are lawful."""

from typing import cast

from gmtools import english
from gmtools.core import canals
from gmtools.core.combat import CombatSystem
from gmtools.core.game import Game, Nation, Territory
from gmtools.core.orders import Order
from gmtools.core.records import FleetFigures
from gmtools.core.turn_context import Refused, Turn, forbid
from gmtools.core.units import STOCKS, Arm, Fleet, describe
from gmtools.mechanics.dice_combat import (
    air_raids,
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
    Raid,
)
from gmtools.mechanics.dice_combat.fleets import book_repair, carry_out, end_of_turn, pay, repair
from gmtools.mechanics.dice_combat.orders import Adopt, Airstrike, Attack, Build, Move, Repair
from gmtools.mechanics.diplomacy.hostilities import Hostility, check_land_target
from gmtools.mechanics.industry import income_and_shipyards
from gmtools.mechanics.industry.income_and_shipyards import UpgradeShipyard


def plan(turn: Turn, beaten: set[Fleet]) -> CommittedForces:
    """Forces are committed before any strike lands, so that no loss makes an order unlawful."""
    campaign = CommittedForces(turn, beaten)
    kinds: tuple[type[Hostility], ...] = (Attack, Airstrike)
    for order in turn.open_orders(*kinds):
        place = turn.game.territories[order.command.territory]
        with turn.judging(order):
            if place.owner == order.nation:
                raise Refused("CW-33", f"{order.nation} already holds {place.name}")
            if isinstance(order.command, Attack):
                _plan_attack(campaign, cast(Order[Attack], order), place)
            else:
                _plan_airstrike(campaign, cast(Order[Airstrike], order), place)
    return campaign


def _plan_attack(campaign: CommittedForces, order: Order[Attack], land: Territory) -> None:
    turn, nation = campaign.turn, order.nation
    if land.is_sea:
        raise Refused("CW-33", f"{land.name} is a sea zone, which armies cannot take")
    neighbours = turn.game.neighbours(land)
    by_sea = nation not in neighbours and not order.ruling.allow
    if by_sea and not campaign.can_land(nation, land):
        beaten = any(f.nation == nation and f.zone in land.borders for f in campaign.beaten)
        fleet = (
            "whose fleet there lost a battle this turn" if beaten else "which has no fleet offshore"
        )
        coast = f", {fleet}" if turn.game.coasts(land) else ""
        raise Refused("CW-33", f"{land.name} does not border {nation}{coast}")
    check_land_target(turn, order, land)
    armies = campaign.commit(order, Arm.ARMY, order.command.armies)
    wings = _support(campaign, order, land)
    front = campaign.fronts.setdefault(land.name, AttackedTerritory(land, neighbours))
    contingent = front.contingents.setdefault(nation, Contingent(nation, by_sea))
    contingent.armies += armies
    contingent.wings += wings
    contingent.orders.append(order)


def _support(campaign: CommittedForces, order: Order[Attack], land: Territory) -> int:
    """An attack with all its air wings goes ahead even if none can fly."""
    wanted = order.command.wings
    try:
        return 0 if wanted == 0 else _take_off(campaign, order, land, wanted)
    except Refused:
        if wanted is not None:
            raise
        return 0


def _plan_airstrike(campaign: CommittedForces, order: Order[Airstrike], place: Territory) -> None:
    if not place.is_sea:
        check_land_target(campaign.turn, order, place)
    elif not air_raids.enemies_in(campaign.turn.game, order, place):
        raise Refused("CW-35", f"No enemy of {order.nation} has a fleet in {place.name}")
    campaign.raids.append(Raid(order, _take_off(campaign, order, place, order.command.wings)))


def _take_off(
    campaign: CommittedForces, order: Order[Hostility], place: Territory, wanted: int | None
) -> int:
    wings = campaign.commit(order, Arm.AIR_WING, wanted)
    able = air_raids.able_to_reach(campaign, order.nation, place, wings)
    if not able or (wanted and able < wings):
        reach = campaign.turn.game.rules.air.reach
        reason = (
            f"{order.nation} has no airbase within {reach} territories or zones of {place.name}"
        )
        forbid(
            order,
            "CW-35",
            f"{reason}, and carriers for only {able}" if able else reason,
            private=bool(able),
        )
    elif not order.ruling.allow:
        wings = able
    air_raids.use_decks(campaign, order.nation, place, wings)
    campaign.wings_out[order.nation] += wings
    return wings


def deliver(turn: Turn) -> None:
    income_and_shipyards.deliver_shipyards(turn)
    purchases.deliver(turn)


def maintain(turn: Turn) -> None:
    canals.deliver_tolls(turn)
    pay(turn)


def fight(turn: Turn) -> None:
    carry_out(turn)
    moved = fleet_moves.sail(turn)
    repair(turn, moved)
    beaten = sea_encounters.fight(turn)
    committed = plan(turn, beaten)
    nukes.fire(committed)
    air_raids.fly(committed)
    invasions.fight(committed)


def desert(game: Game, nation: Nation, percent: int) -> tuple[str, str]:
    gone = nation.forces[Arm.ARMY] * percent // 100
    known = (nation.forces - nation.hidden)[Arm.ARMY] * percent // 100
    nation.forces[Arm.ARMY] -= gone
    nation.hidden[Arm.ARMY] -= gone - known
    seen, secret = (english.count(n, "army") if n else "" for n in (known, gone - known))
    return seen, secret


def strength(game: Game, nation: Nation) -> dict[str, tuple[int, int]]:
    known = nation.forces - nation.hidden
    ships = [ship for fleet in game.afloat(nation.name) for ship in fleet.ships]
    counts = {english.plural(arm): (nation.forces[arm], known[arm]) for arm in STOCKS}
    return {**counts, "Ships": (len(ships), sum(not ship.hidden for ship in ships))}


def fleets(game: Game) -> list[FleetFigures]:
    return [
        FleetFigures(
            name=fleet.name,
            nation=fleet.nation,
            zone=fleet.zone,
            ships=describe(ship.unit for ship in fleet.ships),
            known_ships=describe(ship.unit for ship in fleet.ships if not ship.hidden),
        )
        for fleet in game.afloat()
    ]


COMBAT = CombatSystem(
    deliver=deliver,
    maintain=maintain,
    regulate=canals.regulate,
    sellers={
        Build: purchases.build,
        UpgradeShipyard: income_and_shipyards.upgrade_shipyard,
        Adopt: purchases.adopt,
        Repair: book_repair,
        Move: fleet_moves.set_toll_aside,
    },
    fight=fight,
    desert=desert,
    stand_down=end_of_turn,
    strength=strength,
    fleets=fleets,
)
