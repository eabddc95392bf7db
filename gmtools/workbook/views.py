"""Where to scroll a sheet to, so that the GM sees what matters now."""

from gmtools.cells import Host, View
from gmtools.problems import Findings
from gmtools.workbook.settings import SettingValues
from gmtools.workbook.sheets.rules import TURN, Settings
from gmtools.workbook.sheets.world import Orders
from gmtools.workbook.state.binding import Tables

_ROWS_ABOVE = 2
"""So that a turn with no orders yet does not look like an empty sheet."""


def orders_of_this_turn(host: Host) -> View:
    """At the first of them, or else where the first will go."""
    tables = Tables(host, Findings())
    turn, orders = SettingValues(tables[Settings])[TURN], tables[Orders]
    current = (row.number for row in orders.rows if row[Orders.turn] in (None, turn))
    row = next(current, orders.first_free_row)
    return View(orders.title, max(row - _ROWS_ABOVE, 1), row, orders.positions[Orders.nation])
