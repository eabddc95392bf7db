"""TN-02, TN-09: each nation's purchases, in its own sequence, with "the rest" last."""

from collections.abc import Callable
from typing import Any

from gmtools.model.commands import Build, Offer, Purchase, UpgradeShipyard
from gmtools.model.orders import Order
from gmtools.names import fold
from gmtools.rules import industry, offers
from gmtools.rules.state import Turn

SELLERS: dict[type[Purchase], Callable[[Turn, Order[Any]], None]] = {
    Build: industry.build,
    UpgradeShipyard: industry.upgrade_shipyard,
    Offer: offers.pledge,
}


def spend(turn: Turn) -> None:
    for order in sorted(turn.open_orders(Purchase), key=lambda o: (fold(o.nation), o.command.rest)):
        with turn.judging(order):
            SELLERS[type(order.command)](turn, order)
