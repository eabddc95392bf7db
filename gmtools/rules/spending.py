"""TN-02, TN-09: each nation's purchases, in its own sequence, with "the rest" last."""

from collections.abc import Callable
from typing import Any, cast

from gmtools.model.commands import Command, Purchase
from gmtools.model.commands.industry import Adopt, Build, Offer, UpgradeShipyard
from gmtools.model.commands.sea import Move, Repair
from gmtools.model.orders import Order
from gmtools.names import fold
from gmtools.rules import admission, building, industry, offers, upgrades
from gmtools.rules.sea import movement, upkeep
from gmtools.rules.state import Turn

SELLERS: dict[type[Command], Callable[[Turn, Order[Any]], None]] = {
    Build: building.build,
    UpgradeShipyard: industry.upgrade_shipyard,
    Adopt: upgrades.adopt,
    Offer: offers.pledge,
    Repair: upkeep.book_repair,
    Move: movement.set_toll_aside,
}


def spend(turn: Turn) -> None:
    def priority(order: Order[Command]) -> tuple[str, int]:
        if isinstance(order.command, Purchase):
            return fold(order.nation), 2 if order.command.rest else 0
        # The toll for a fleet that is yet to be built has to wait for the building.
        return fold(order.nation), 0 if movement.starting_zone(
            turn, cast(Order[Move], order)
        ) else 1

    for order in sorted(turn.open_orders(*SELLERS), key=priority):
        if not order.ruling.skip and not admission.bar(turn, order):
            with turn.judging(order):
                SELLERS[type(order.command)](turn, order)
