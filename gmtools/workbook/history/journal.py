"""The hidden Journal sheet: an entry for each resolve, and after them what has been undone.

Entries are stored by field name: a new field needs a default.
"""

from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from typing import Any, TypeVar

import msgspec

from gmtools.cells import Plain
from gmtools.model.stages import Stage
from gmtools.workbook import packing
from gmtools.workbook.history.prints import digest, stored, text_of
from gmtools.workbook.schema import Column, Role
from gmtools.workbook.sheets.logs import Journal as Sheet
from gmtools.workbook.sheets.military import Forces, StandingOrders
from gmtools.workbook.sheets.world import PendingSheet
from gmtools.workbook.state.binding import Tables
from gmtools.workbook.table import Row, Table

T = TypeVar("T")
Stories = dict[str, list[str]]
"""What the public was told of each stage that has been undone, under keys such as `7 battles`."""
State = dict[str, list[list[str]]]
"""Each sheet's column names, and then its rows."""

_UNDONE = "undone"
_PLACES = (Forces.location, StandingOrders.place, PendingSheet.subject, PendingSheet.other)


@dataclass(frozen=True)
class RowChange:
    """`names` are the cells that tell the row from others. `cells` holds (old, new) by column."""

    number: int
    names: dict[str, str]
    cells: dict[str, tuple[Plain, Plain]]
    added: bool = False


@dataclass(frozen=True)
class Entry:
    """`logged` holds a digest of each row that a log was given."""

    turn: int
    stages: tuple[Stage, ...]
    changed: dict[str, list[RowChange]] = field(default_factory=dict)
    logged: dict[str, list[int]] = field(default_factory=dict)
    state: State = field(default_factory=dict)


def naming_columns(table: Table) -> list[Column[Any]]:
    """The same order may stand in many turns, and the same unit in many places."""
    return [c for c in table.columns if c.role is Role.KEY or c.name == "Turn" or c in _PLACES]


def changes_to(table: Table) -> list[RowChange]:
    rows, found = {row.number: row for row in table.rows}, []
    for number, cells in sorted(table.changes.items()):
        if number == table.header_row:
            continue
        row = rows.get(number)
        before = {c: row.current(c) if row else None for c in (*naming_columns(table), *cells)}
        found.append(
            RowChange(
                number,
                {c.name: text_of(cells.get(c, before[c])) for c in naming_columns(table)},
                {c.name: (stored(before[c]), stored(new)) for c, new in cells.items()},
                added=row is None,
            )
        )
    return found


def entry_for(tables: Tables, turn: int, stages: tuple[Stage, ...], state: State) -> Entry:
    """Of all that is about to be written to the tables."""
    entry = Entry(turn, stages, state=state)
    for table in (table for table in tables if table.changes and table.sheet is not Sheet):
        if table.is_log:
            rows = (cells for number, cells in table.changes.items() if number > table.header_row)
            digests = [digest(map(cells.get, table.columns)) for cells in rows]
            entry.logged[table.sheet.title] = digests
        else:
            entry.changed[table.sheet.title] = changes_to(table)
    return entry


def _decode(rows: list[Row], kind: type[T]) -> T:
    with packing.unpacking(rows) as text:
        return msgspec.json.decode(text, type=kind)


class Journal:
    def __init__(self, tables: Tables) -> None:
        self._table = tables.open(Sheet, whole=False)
        tail = list(islice(packing.newest_first(self._table), 2))
        self._undone_rows = tail.pop(0) if tail and tail[0][0][Sheet.stage] == _UNDONE else []
        self._last_rows = tail[0] if tail else []
        self.undone: Stories = _decode(self._undone_rows, Stories) if self._undone_rows else {}
        """Changes to this are stored by `push` and `pop`."""

    @cached_property
    def last(self) -> Entry | None:
        return _decode(self._last_rows, Entry) if self._last_rows else None

    def push(self, entry: Entry) -> None:
        self._table.clear(self._undone_rows)
        packing.append(self._table, entry.turn, entry.stages[-1].value, entry)
        self._store_undone(entry.turn)

    def pop(self, turn: int) -> None:
        self._table.clear([*self._last_rows, *self._undone_rows])
        self._store_undone(turn)

    def _store_undone(self, turn: int) -> None:
        if self.undone:
            packing.append(self._table, turn, _UNDONE, self.undone)
