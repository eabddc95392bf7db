"""TN-02, TN-09: each nation's purchases, in its own sequence, with "the rest" last."""

from typing import cast

from gmtools.core.combat import Sellers
from gmtools.core.orders import Command, Order, Purchase, Stage
from gmtools.core.turn_context import Turn
from gmtools.mechanics.dice_combat import fleet_moves
from gmtools.mechanics.dice_combat.orders import Move
from gmtools.mechanics.expansion import offers
from gmtools.mechanics.expansion.offers import Offer
from gmtools.mechanics.ratio_combat.missiles.orders import UpgradeTier, take_effect, upgrade
from gmtools.mechanics.satisfaction import propaganda_and_influence
from gmtools.mechanics.satisfaction.propaganda_and_influence import Influence, Propaganda
from gmtools.mechanics.treasury import income
from gmtools.mechanics.treasury.income import UpgradeEconomy
from gmtools.names import fold
from gmtools.turn import admission

_SELLERS: Sellers = {
    Offer: offers.pledge,
    UpgradeEconomy: income.upgrade_economy,
    Propaganda: propaganda_and_influence.propaganda,
    Influence: propaganda_and_influence.buy_influence,
    UpgradeTier: upgrade,
}


def spend(turn: Turn, combat_sellers: Sellers) -> None:
    sellers = {**_SELLERS, **combat_sellers}

    def priority(order: Order[Command]) -> tuple[str, bool]:
        # The toll for a fleet that is yet to be built has to wait for the building.
        move = cast(Order[Move], order) if isinstance(order.command, Move) else None
        unbuilt = move is not None and not fleet_moves.starting_zone(turn, move)
        return fold(order.nation), unbuilt

    orders = sorted(turn.open_orders(*sellers), key=priority)
    for rest in (False, True):
        for order in orders:
            is_rest = isinstance(order.command, Purchase) and order.command.rest
            if is_rest is rest and not order.ruling.skip:
                _sell(turn, order, sellers)
        propaganda_and_influence.share_out_influence(turn)
    take_effect(turn)


def _sell(turn: Turn, order: Order[Command], sellers: Sellers) -> None:
    """A nation may have left the game since its orders were admitted, by ceding all its land."""
    if not (refusal := admission.bar(turn, order)):
        with turn.judging(order):
            sellers[type(order.command)](turn, order)
    elif order.command.stage is Stage.ECONOMY:
        turn.refuse(order, refusal)
