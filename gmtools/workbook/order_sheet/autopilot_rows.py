"""AP-03: the autopilot's rows on Orders.

Its plan is made afresh whenever a turn is about to begin. A row that is already on the sheet, and
that the plan still has, stands for that order, with whatever the GM has ruled on it.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from gmtools.cells import Value
from gmtools.core.columns import Column
from gmtools.core.orders import Command, Order, Status
from gmtools.core.turn_context import grouped
from gmtools.posts.reposts import fingerprint
from gmtools.workbook.memory_book import MemoryGrid
from gmtools.workbook.sheets.world import Orders
from gmtools.workbook.table import Row, Table

COLUMNS: tuple[Column[Any], ...] = (
    Orders.turn,
    Orders.nation,
    Orders.order,
    Orders.reason,
    Orders.source,
)
_DROPPED = ", dropped"


def _mark(turn: object, nation: str, order: str) -> str:
    return f"autopilot, turn {turn} #{fingerprint(nation + order)}"


def is_the_autopilots(row: Row) -> bool:
    """A row whose Turn, Nation or Order the GM has changed is the GM's own from then on."""
    source = row.saved(Orders.source)
    if not (isinstance(source, str) and source.startswith("autopilot")):
        return False
    naming = (row.text(column) for column in (Orders.turn, Orders.nation, Orders.order))
    return source.removesuffix(_DROPPED) == _mark(*naming)


class AutopilotRows:
    """`live` are its rows that count in this turn. `new` are those of them that are not written."""

    def __init__(self, table: Table, turn: int) -> None:
        self._table, self._turn = table, turn
        self._marked = [r for r in table.rows if is_the_autopilots(r) and r[Orders.turn] == turn]
        self.live = [row for row in self._marked if not row[Orders.source].endswith(_DROPPED)]
        self.new: list[Row] = []
        self._dropped: list[Row] = []

    def follow(self, plan: Sequence[Order[Command]]) -> None:
        """Before the first stage: make `live` the rows of these orders, in their sequence."""
        there = grouped(self._marked, lambda row: row[Orders.source].removesuffix(_DROPPED))
        numbers, self.live = self._free_rows(), []
        for order in plan:
            naming = self._turn, order.nation, order.wording
            if rows := there.get(mark := _mark(*naming)):
                self.live.append(rows.pop(0))
            else:
                cells: tuple[Value, ...] = (*naming, order.reason, mark)
                placed = dict(zip(map(self._table.position, COLUMNS), cells, strict=True))
                number = next(numbers)
                self.new.append(row := Row(self._table, MemoryGrid({number: placed}), number))
                self.live.append(row)
        self._dropped = [row for rows in there.values() for row in rows]

    def _free_rows(self) -> Iterator[int]:
        """Below this turn's other rows, in the gap that an undo has left if there is one."""
        table = self._table
        earlier = (row for row in table.rows if (row[Orders.turn] or 0) <= self._turn)
        number = max((row.number for row in earlier), default=table.header_row)
        while number := number + 1:
            if number >= table.first_free_row or table.is_empty(number):
                yield number

    def write(self, is_played: bool = True) -> None:
        for row in self.new:
            self._table.free_row(row.number)
            for column in COLUMNS:
                self._table.set_cell(row.number, column, row.saved(column))
        for row in self._dropped if is_played else ():
            row.put(Orders.source, row[Orders.source].removesuffix(_DROPPED) + _DROPPED)
            row.put(Orders.status, Status.SKIPPED.value)
            row.put(Orders.result, "The autopilot no longer gives this order.")


def untouched(rows: Iterable[Row]) -> list[Row]:
    """Those of its rows in which the GM has typed nothing."""
    typed: tuple[Column[Any], ...] = (Orders.ruling, Orders.secret, Orders.quote)
    return [row for row in rows if is_the_autopilots(row) and not any(map(row.is_filled, typed))]
