"""Takes a Journal entry back, wherever its rows now stand, and keeps what was typed since."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice
from typing import TypeVar

from gmtools import english
from gmtools.workbook.history.hand_edits import in_words
from gmtools.workbook.history.journal import Entry, RowChange, naming_columns
from gmtools.workbook.history.prints import digest, text_of
from gmtools.workbook.schema import Lookup, Sheet
from gmtools.workbook.sheets import TABLES
from gmtools.workbook.sheets.world import Nations, Orders
from gmtools.workbook.state.binding import Tables
from gmtools.workbook.table import Row, Table

T = TypeVar("T")


def reverse(tables: Tables, entry: Entry) -> None:
    """Each cell where the GM's typing and the undoing collide is left alone, with a warning."""
    renamed = _renamed(tables, entry)
    for title, changes in entry.changed.items():
        table = tables[_sheet(tables, title)]
        for change, row in _find_rows(table, _in_new_names(changes, table, renamed)):
            if row:
                _restore(row, change)
            elif not change.added:
                name = ", ".join(filter(None, change.names.values()))
                message = f"the row for {name} is gone or renamed, so it was not put back."
                tables.findings.warn(table.title, message)
    for title, digests in entry.logged.items():
        _clear_log(tables.open(_sheet(tables, title), whole=False), entry.turn, digests)


def _renamed(tables: Tables, entry: Entry) -> dict[str, str]:
    """The nations that the GM has renamed by hand since, by their old names."""
    rows = _find_rows(tables[Nations], entry.changed.get(Nations.title, []))
    now = {text_of(row.current(Nations.nation)) for row in tables[Nations].rows}
    names = (
        (change.names[Nations.nation.name], text_of(row.current(Nations.nation)))
        for change, row in rows
        if row
    )
    return {old: new for old, new in names if new and old not in now}


def _in_new_names(
    changes: list[RowChange], table: Table, renamed: dict[str, str]
) -> list[RowChange]:
    """Only in the columns that have lost the old name: elsewhere it may stand as an alias."""
    for old, new in renamed.items():
        columns = {
            column.name
            for column in table.columns
            if column.lookup is Lookup.NATIONS
            and all(row.current(column) != old for row in table.rows)
        }
        changes = [_with_name(change, columns, old, new) for change in changes]
    return changes


def _with_name(change: RowChange, columns: set[str], old: str, new: str) -> RowChange:
    def put(column: str, value: T) -> T | str:
        return new if column in columns and value == old else value

    return replace(
        change,
        names={column: put(column, name) for column, name in change.names.items()},
        cells={c: (put(c, was), put(c, became)) for c, (was, became) in change.cells.items()},
    )


def _sheet(tables: Tables, title: str) -> type[Sheet]:
    titled = [sheet for sheet in TABLES if sheet.title == title]
    return next((sheet for sheet in titled if tables.layout.columns(sheet)), titled[0])


def _find_rows(table: Table, changes: list[RowChange]) -> Iterator[tuple[RowChange, Row | None]]:
    """By the cells that name a row, and failing that (a mended order, say) by those we wrote."""
    columns = {column.name: column for column in table.columns}
    naming = naming_columns(table)
    by_name: dict[tuple[str, ...], list[Row]] = {}
    for row in table.rows:
        by_name.setdefault(tuple(text_of(row.current(c)) for c in naming), []).append(row)

    def intact(change: RowChange, row: Row) -> int:
        written = ((columns.get(name), new) for name, (_, new) in change.cells.items())
        return sum(text_of(row.current(c)) == text_of(new) for c, new in written if c)

    def take(change: RowChange, rows: list[Row]) -> Row:
        best = max(rows, key=lambda row: (intact(change, row), row.number == change.number))
        rows.remove(best)
        return best

    lost = []
    for change in changes:
        if rows := by_name.get(tuple(change.names.get(column.name, "") for column in naming)):
            yield change, take(change, rows)
        else:
            lost.append(change)
    spare = [row for rows in by_name.values() for row in rows]
    for change in lost:
        alike = [row for row in spare if intact(change, row) >= len(change.cells) - change.added]
        in_place = [row for row in alike if row.number == change.number]
        # One or two cells can be alike by chance, so then only the row's place counts.
        found = in_place or (alike if len(alike) == 1 and len(change.cells) > 2 else [])
        spare = [row for row in spare if row not in found]
        yield change, next(iter(found), None)


def _restore(row: Row, change: RowChange) -> None:
    table, columns = row.table, {column.name: column for column in row.table.columns}
    cells = {columns[name]: values for name, values in change.cells.items() if name in columns}
    typed = [c for c, both in cells.items() if text_of(row.current(c)) not in map(text_of, both)]
    for column in typed:
        old, new = (in_words(text_of(value)) for value in cells[column])
        undoing = "cleared this row" if change.added else f"put back {old}"
        row.warn(
            column,
            f"you changed this from {new} to {in_words(text_of(row.current(column)))}, and that"
            f" stays. Undo would have {undoing}.",
        )
    if change.added and not typed:
        typed = [c for c in columns.values() if c not in cells and text_of(row.current(c))]
        for column in typed:
            row.warn(column, "you typed this in a row that the resolve added, so the row stays.")
    if not (change.added and typed):
        for column in (column for column in cells if column not in typed):
            table.set_cell(row.number, column, cells[column][0])


def _clear_log(table: Table, turn: int, digests: list[int]) -> None:
    """The rows are the last ones, unless the GM has sorted the log."""
    wanted, rows = Counter(digests), table.backwards()
    found: list[Row] = []
    strangers = []
    while len(found) < len(digests) and (row := next(rows, None)):
        if wanted[print_ := digest(map(row.current, table.columns))]:
            wanted[print_] -= 1
            found.append(row)
        elif text_of(row.current(table.columns[0])) == str(turn):
            strangers.append(row)
    table.clear(found)
    for row in islice(strangers, len(digests) - len(found)):
        row.warn(table.columns[0], "you changed this row of the log, so it stays.")


def hold_orders(rows: Iterable[Row], turn: int) -> None:
    """Orders typed with no Turn were meant for `turn`, and must not fall into the one before."""
    typed = [row for row in rows if not text_of(row.current(Orders.turn)) and row[Orders.order]]
    for row in typed:
        row.table.set_cell(row.number, Orders.turn, turn)
    if typed:
        typed[0].warn(
            Orders.turn,
            f"{english.count(len(typed), 'order')} with no Turn, from here down, will wait for"
            f" turn {turn}. For one that belongs to turn {turn - 1}, change its Turn.",
        )
