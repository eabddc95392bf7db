"""CW-33, CW-35: which attacks and airstrikes are lawful, and the forces that go with each."""

from typing import cast

from gmtools.model.commands.war import Airstrike, Attack, Hostility
from gmtools.model.fleets import Fleet
from gmtools.model.game import Territory
from gmtools.model.orders import Order
from gmtools.model.units import Arm
from gmtools.rules.dice_combat.air import bases
from gmtools.rules.hostilities import Campaign, Contingent, Front, Raid, check_land_target
from gmtools.rules.state import Refused, Turn, forbid


def plan(turn: Turn, beaten: set[Fleet]) -> Campaign:
    """Forces are committed before any strike lands, so that no loss makes an order unlawful."""
    campaign = Campaign(turn, beaten)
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


def _plan_attack(campaign: Campaign, order: Order[Attack], land: Territory) -> None:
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
    front = campaign.fronts.setdefault(land.name, Front(land, neighbours))
    contingent = front.contingents.setdefault(nation, Contingent(nation, by_sea))
    contingent.armies += armies
    contingent.wings += wings
    contingent.orders.append(order)


def _support(campaign: Campaign, order: Order[Attack], land: Territory) -> int:
    """An attack with all its air wings goes ahead even if none can fly."""
    wanted = order.command.wings
    try:
        return 0 if wanted == 0 else _take_off(campaign, order, land, wanted)
    except Refused:
        if wanted is not None:
            raise
        return 0


def _plan_airstrike(campaign: Campaign, order: Order[Airstrike], place: Territory) -> None:
    if not place.is_sea:
        check_land_target(campaign.turn, order, place)
    elif not bases.enemies_in(campaign.turn.game, order, place):
        raise Refused("CW-35", f"No enemy of {order.nation} has a fleet in {place.name}")
    campaign.raids.append(Raid(order, _take_off(campaign, order, place, order.command.wings)))


def _take_off(
    campaign: Campaign, order: Order[Hostility], place: Territory, wanted: int | None
) -> int:
    wings = campaign.commit(order, Arm.AIR_WING, wanted)
    able = bases.able_to_reach(campaign, order.nation, place, wings)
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
    bases.use_decks(campaign, order.nation, place, wings)
    campaign.wings_out[order.nation] += wings
    return wings
