"""TN-10: asks about a secret order that the public list of fleets would give away."""

from collections.abc import Iterable, Mapping

from gmtools.core.orders import Command, Order, Outcome
from gmtools.core.publishing import hides_fleets
from gmtools.problems import quote
from gmtools.workbook.game_tables import GameTables
from gmtools.workbook.schema import Column
from gmtools.workbook.sheets.publishing import PRIVATE_STATS
from gmtools.workbook.sheets.world import Orders


def given_away(
    tables: GameTables, orders: Iterable[Order[Command]], outcomes: Mapping[str, Outcome]
) -> list[Order[Command]]:
    """Which ships an order moves is known only once it has been played."""
    played = (order for order in orders if order.key in outcomes)
    found = [order for order in played if outcomes[order.key].moves_known_ships]
    return [] if not found or hides_fleets(tables.settings[PRIVATE_STATS]) else found


def question(order: Order[Command], in_its_words: bool) -> tuple[Column[str] | Column[bool], str]:
    """The column that marks the order as secret, and what the GM is asked there."""
    unmark = "take the mark of secrecy off this row" if in_its_words else "clear this cell"
    return Orders.order if in_its_words else Orders.secret, (
        f"{quote(order.wording)} is marked secret, but the update lists these ships, and would show"
        f" where they went (TN-10). To carry it out openly, {unmark}. To leave it out, write skip"
        " under Ruling. To keep it secret, add Fleets to Private Stats on Settings."
    )
