"""Refuses a sheet that is far over its limit, before the whole of it is read."""

from collections.abc import Iterator
from itertools import islice

from gmtools import limits
from gmtools.problems import InputError, Problem
from gmtools.workbook.row import Row
from gmtools.workbook.schema import Sheet
from gmtools.workbook.sheets.world import Nations, Orders, Territories
from gmtools.workbook.state.binding import Tables
from gmtools.workbook.table import Table

_LIMITS: dict[type[Sheet], tuple[int, str]] = {
    Nations: (limits.NATIONS, "nations"),
    Territories: (limits.TERRITORIES, "territories"),
    Orders: (limits.ORDERS_IN_A_TURN, "orders in a turn"),
}
_SLACK = 1_000
"""Rows that may be no data, such as totals. Nearer the limit, the exact count decides."""


def refuse_oversized(tables: Tables, turn: int) -> None:
    host, problems = tables.host, []
    for sheet, (limit, what) in _LIMITS.items():
        title = tables.naming.find(sheet)
        if title and host.last_row(title) > limit + _SLACK:
            table = tables.glance(sheet)
            rows = _orders_for(table, turn) if sheet is Orders else table.backwards()
            if table.readable and next(islice(rows, limit + _SLACK, None), None):
                problems.append(
                    Problem(title, f"there are more {what} than the limit of {limit:,}.")
                )
    if problems:
        raise InputError(problems)


def _orders_for(table: Table, turn: int) -> Iterator[Row]:
    """From the last row up, until it is clear that the turns of the past have begun."""
    others = 0
    for row in table.backwards():
        if row[Orders.turn] not in (None, turn):
            others += 1
        elif row.saved(Orders.order):
            yield row
        if others > _SLACK:
            return
