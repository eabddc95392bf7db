"""A table of the GM's as if it ran down a sheet of its own, with every column that gmtools needs.

The view hides what else is on the sheet, turns a table that runs across, and joins on the annex: a
sheet of gmtools' that holds, by name, the columns which the GM's table lacks.
"""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from typing import Any

from gmtools import english
from gmtools.cells import (
    LAST_ROW,
    Edit,
    Grid,
    GrowTable,
    Host,
    Plain,
    SetCell,
    Value,
    address,
    column_letters,
)
from gmtools.core.columns import Column, Role, Sheet
from gmtools.names import fold
from gmtools.problems import Findings, InputError, Problem, quote
from gmtools.workbook.sheet_names import Labels, among, apart, spelling
from gmtools.workbook.sheets.panels import MappingSheet
from gmtools.workbook.table_layout import ANNEX, ENDS_AT, HEADERS, NO_HEADER, TableLayout
from gmtools.workbook.table_search import Head, TurnedGrid, find_end, find_head, texts_of, words_in

_JOINED = 2 * LAST_ROW
"""Added to the number of an annex's column, it gives that column's number in the view."""
Writes = Mapping[int, Mapping[int, Plain]]


class Annex:
    def __init__(self, title: str, grid: Grid, key: Column[Any]) -> None:
        """Raises InputError if no row has the header of the column of names."""
        self.title, self.grid = title, grid
        heads = (
            (row, place)
            for row in sorted(grid.filled)
            for place, text in texts_of(grid.filled[row]).items()
            if spelling(text) == spelling(key.name)
        )
        self.header_row, self.key = next(heads, (0, 0))
        if not self.header_row:
            message = f"no {key.name} column. Put its header back."
            raise InputError([Problem(address(title, 1, 1), message)])
        self.rows: dict[str, int] = {}
        """By the folded name."""
        self.doubles: list[int] = []
        for row in sorted(row for row in grid.filled if row > self.header_row):
            if (name := self.name_in(row)) and self.rows.setdefault(fold(name), row) != row:
                self.doubles.append(row)
        self.last_row = max(grid.filled)

    def name_in(self, row: int) -> str:
        return _name(self.grid.filled[row].get(self.key))

    def cells(self, row: int) -> dict[int, Value]:
        """By their columns in the view."""
        return {_JOINED + p: cell for p, cell in self.grid.filled[row].items() if p != self.key}


def _name(cell: Value) -> str:
    return str(cell).strip() if isinstance(cell, str | int | float) else ""


class TableView:
    """A grid in which rows keep their numbers. `grid` is turned already if the table runs across.

    The table ends above the row `end`, and `key` is its column of names. The rows that are passed
    over count as `totals_rows`.
    """

    def __init__(
        self, title: str, grid: Grid, layout: TableLayout, head: Head, key: int, end: int
    ) -> None:
        self.title, self.layout, self.head, self.key, self.end = title, layout, head, key, end
        self.sheet_grid = grid
        self.annex: Annex | None = None
        self._joined: dict[int, int] = {}
        """Each row's own in the annex."""
        rows = ((n, head.cells(grid, n)) for n in sorted(grid.filled) if head.row < n < end)
        self.filled: dict[int, dict[int, Value]] = {head.row: dict(head.texts)}
        self.filled |= {number: cells for number, cells in rows if cells}
        labels = set(map(spelling, layout.passed_over))
        passed = [n for n in self.filled if self._is_passed_over(n, labels)] if labels else []
        self.totals_rows = grid.totals_rows.union(passed)

    def _is_passed_over(self, row: int, labels: Collection[str]) -> bool:
        """A province may have the name of the section that it is in, but has more than a name."""
        texts = texts_of(self.filled[row])
        first = next(iter(texts), 0)
        if row == self.head.row or spelling(texts.pop(first, "")) not in labels:
            return False
        typed = words_in(self, row).keys() - {first}
        return not typed or self.key not in (first, *typed)

    def names(self) -> Iterator[tuple[int, str]]:
        for row, cells in self.filled.items():
            name = _name(cells.get(self.key))
            if name and row not in self.totals_rows and name != self.head.texts.get(self.key):
                yield row, name

    def join(self, annex: Annex) -> None:
        self.annex = annex
        self._joined = {n: at for n, name in self.names() if (at := annex.rows.get(fold(name)))}
        self._joined[self.head.row] = annex.header_row
        for row, at in self._joined.items():
            self.filled[row] |= annex.cells(at)

    def _source(self, row: int, column: int) -> tuple[Grid, int, int]:
        if self.annex and column > _JOINED:
            at = self._joined.get(row, self.annex.last_row + 1)
            return self.annex.grid, at, column - _JOINED
        return self.sheet_grid, row, column

    def value(self, row: int, column: int) -> Value:
        grid, row, column = self._source(row, column)
        return grid.value(row, column)

    def is_percent(self, row: int, column: int) -> bool:
        grid, row, column = self._source(row, column)
        return grid.is_percent(row, column)

    def is_formula(self, row: int, column: int) -> bool:
        grid, row, column = self._source(row, column)
        return grid.is_formula(row, column)

    def cell(self, row: int, column: int) -> tuple[str, int, int]:
        """The sheet, row and column where a cell of the view really is."""
        grid, row, column = self._source(row, column)
        if self.annex and grid is self.annex.grid:
            return self.annex.title, row, column
        return (self.title, column, row) if self.layout.across else (self.title, row, column)

    def address(self, row: int, column: int) -> str:
        is_upper = row == self.head.row and self.layout.two_rows and column in self.head.texts
        is_upper = is_upper and column not in self.sheet_grid.filled.get(row, ())
        return address(*self.cell(row - is_upper, column))

    def line(self, row: int) -> str:
        """What the GM would call one of the view's rows."""
        return f"column {column_letters(row)}" if self.layout.across else f"row {row}"

    def is_theirs(self, column: int) -> bool:
        return column < _JOINED

    @property
    def last_column(self) -> int:
        """New columns follow it."""
        if self.annex:
            return _JOINED + max(max(cells) for cells in self.annex.grid.filled.values())
        return self.head.span.stop - 1

    def takes_format_from_above(self, row: int) -> bool:
        """Whether a program would give a new row the look of the last."""
        return not self.layout.across and row not in self.sheet_grid.filled

    def edits(self, writes: Writes, headers: Mapping[int, str], last_new_row: int) -> list[Edit]:
        """`headers` are those of new columns. Raises InputError if the table has no room."""
        theirs = {place: text for place, text in headers.items() if self.is_theirs(place)}
        self._check_room(theirs, last_new_row)
        edits: list[Edit] = []
        if (theirs or last_new_row) and not self.layout.across:
            edits.append(GrowTable(self.title, self.head.row, self.key, last_new_row, theirs))
        if self.annex:
            edits += self._name_in_annex(self.annex, writes)
            ours = {p - _JOINED: text for p, text in headers.items() if p not in theirs}
            annex, last = self.annex, max(self._joined.values())
            if ours or last > annex.last_row:
                edits.insert(0, GrowTable(annex.title, annex.header_row, annex.key, last, ours))
        return edits + [
            SetCell(*self.cell(row, column), value)
            for row, cells in writes.items()
            for column, value in cells.items()
            if row in self._joined or self.is_theirs(column)
        ]

    def _name_in_annex(self, annex: Annex, writes: Writes) -> Iterator[SetCell]:
        """A row there follows its name, and is begun when there is first something for it."""
        free = max(annex.last_row, *self._joined.values()) + 1
        for row, cells in writes.items():
            name = cells.get(self.key, _name(self.filled.get(row, {}).get(self.key)))
            if row not in self._joined and (name and any(p > _JOINED for p in cells)):
                if not (at := annex.rows.get(fold(str(name)))):
                    at, free = free, free + 1
                self._joined[row] = at
            at = self._joined.get(row, annex.header_row)
            if at != annex.header_row and (self.key in cells or at > annex.last_row):
                yield SetCell(annex.title, at, annex.key, name)

    def _check_room(self, headers: Mapping[int, str], last_new_row: int) -> None:
        rows, columns = ("column", "row") if self.layout.across else ("row", "column")
        if last_new_row >= self.end:
            needed = english.count(last_new_row - self.end + 2, f"empty {rows}")
            message = (
                f"gmtools has to lengthen the table that ends here. Insert {needed} before this"
                f" {rows}."
            )
            first = min(self.head.cells(self.sheet_grid, self.end))
            raise InputError([Problem(self.address(self.end, first), message)])
        wanted = {place + more for place in headers for more in (0, 1)}
        for row in range(self.head.row, max(*self.filled, last_new_row) + 1) if wanted else ():
            if in_the_way := wanted.intersection(self.sheet_grid.filled.get(row, ())):
                needed = english.count(max(wanted) - min(in_the_way) + 1, f"empty {columns}")
                message = (
                    f"gmtools has to add {english.join(headers.values())} to the table beside this"
                    f" cell. Insert {needed} between the two."
                )
                raise InputError([Problem(self.address(row, min(in_the_way)), message)])


def open_view(
    host: Host, title: str, sheet: type[Sheet], layout: TableLayout, labels: Labels
) -> tuple[TableView, dict[str, Grid]]:
    """The view, and the sheets that it shows. Raises InputError if the table is not found."""
    grids = {title: host.read(title)}
    grid = TurnedGrid(grids[title]) if layout.across else grids[title]
    key = next(column for column in sheet.columns if column.role is Role.KEY)
    label = spelling(labels.get(key, key.name))
    known = {label, *map(spelling, layout.headers)}
    known |= {spelling(text) for column, text in labels.items() if text != apart(column.name)}
    if (head := find_head(grid, layout.two_rows, known)) is None:
        listed = english.join(layout.headers[:4] or [key.name])
        raise _lost(title, f"no table with the headers {listed}", sheet, HEADERS)
    if label == spelling(NO_HEADER) and (place := head.names_column(grid)):
        head = replace(head, texts={**head.texts, place: NO_HEADER})
    if (end := find_end(grid, head, layout.ends_at)) is None:
        what = f"the table of {sheet.title} ended at {quote(layout.ends_at[0])}, which is gone"
        raise _lost(title, what, sheet, ENDS_AT)
    places = {spelling(text): place for place, text in reversed(list(head.texts.items()))}
    spellings = (label, *map(spelling, (key.name, *key.aliases)))
    place = next((places[each] for each in spellings if each in places), head.span.start)
    view = TableView(title, grid, layout, head, place, end)
    if layout.annex:
        if (found := among(host.sheet_names(), [layout.annex])) is None:
            raise _lost(layout.annex, "the workbook has no such sheet", sheet, ANNEX)
        grids[found] = host.read(found)
        view.join(Annex(found, grids[found], key))
    return view, grids


def _lost(where: str, what: str, sheet: type[Sheet], entry: str) -> InputError:
    advice = f"Put it back, or correct {quote(entry)} for {sheet.title} on {MappingSheet.title}."
    return InputError([Problem(where, f"{what}. {advice}")])


def check_annex(view: TableView, typed: Collection[int], findings: Findings) -> bool:
    """Whether each row of the annex is surely read with the right row of the table.

    `typed` are the columns that are more than shown. A name that only the annex has may be the old
    one of a name that only the table has.
    """
    annex, before = view.annex, len(findings.problems)
    if annex is None:
        return True
    names = {fold(name): name for _, name in view.names()}
    new = [name for key, name in names.items() if key not in annex.rows]
    for row in annex.doubles:
        message = f"{annex.name_in(row)} is also in an earlier row. Keep one of the two."
        findings.problem(address(annex.title, row, annex.key), message)
    for key, row in annex.rows.items():
        if key in names or not any(place in typed for place in annex.cells(row)):
            continue
        where, gone = address(annex.title, row, annex.key), annex.name_in(row)
        if new:
            perhaps = f" to {new[0]}" * (len(new) == 1)
            advice = f"If you renamed it{perhaps}, rename it here too. If not, clear this row."
            findings.problem(where, f"{gone} is not on {view.title}. {advice}")
        else:
            advice = "Add it there, or clear this row."
            findings.warn(where, f"{gone} is not on {view.title}, so it is not read. {advice}")
    return len(findings.problems) == before
