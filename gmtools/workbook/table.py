"""A sheet's table: its rows as typed values, and the edits that change and extend it."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from typing import Any, TypeVar

from gmtools.cells import (
    LAST_ROW,
    Edit,
    Grid,
    GrowTable,
    Host,
    Plain,
    SetCell,
    Value,
)
from gmtools.core.cell_kinds import ANY, Prose, is_nothing
from gmtools.core.columns import Column, Layout, Role, Sheet
from gmtools.names import fold, tidy
from gmtools.problems import Findings, Problem
from gmtools.workbook.added_sheet import new_sheet
from gmtools.workbook.headers import SEARCHED_ROWS, Remembered, SheetHeader, Workbook, texts_in
from gmtools.workbook.rows import Row, is_a_heading, is_a_remark, is_blank
from gmtools.workbook.sheet_names import Naming
from gmtools.workbook.sheets.world import Nations

__all__ = ["Row", "Table", "Tables"]
T = TypeVar("T")
_TAIL_ROWS, _MOST_ROWS_AT_ONCE = 4, 10_000


class Table(SheetHeader):
    """With `whole` off only the header and the last rows are read, which is all a log needs."""

    def __init__(self, book: Workbook, sheet: type[Sheet], findings: Findings, whole: bool) -> None:
        super().__init__(book, sheet, findings, LAST_ROW if whole else SEARCHED_ROWS)
        self.rows: list[Row] = []
        self.unknown_nations: list[tuple[Row, Column[Any], str, Problem]] = []
        self.changes: dict[int, dict[Column[Any], Plain]] = {}
        """What is to be written, by row."""
        self._new_headers: dict[int, str] = {}
        self._last_row, self._last_column = self.header_row, len(self.columns)
        if grid := self.grid:
            ends = (max(cells) for n, cells in grid.filled.items() if n >= self.header_row)
            self._last_column = self.view.last_column if self.view else max(ends)
            used = self._used_rows(grid) if whole else list(islice(self.backwards(), 1))
            self.rows = self._data_rows(grid, used) if whole else []
            self._last_row = used[-1].number if used else self.header_row
        self.first_free_row = self._last_row + 1

    @property
    def is_log(self) -> bool:
        """Whether gmtools fills in all of it."""
        return all(column.role is Role.SHOWN for column in self.columns)

    def _used_rows(self, grid: Grid) -> list[Row]:
        ours = set(self.positions.values())
        return [
            Row(self, grid, number)
            for number in sorted(grid.filled)
            if number > self.header_row
            and number not in grid.totals_rows
            and any(p in ours and not is_blank(value) for p, value in grid.filled[number].items())
        ]

    def _data_rows(self, grid: Grid, used: list[Row]) -> list[Row]:
        """Not totals, a note, a section's title, the header again, or only what is shown there."""
        ours, header = set(self.positions.values()), grid.filled[self.header_row]
        typed = {p for column, p in self.positions.items() if column.role is not Role.SHOWN}
        keys = {p for column, p in self.positions.items() if column.role is Role.KEY}
        player = self.positions.get(Nations.player)
        has_sections = self.sheet.one_row_a_name and not self.sheet.holds_prose

        def has_no_name(cells: Mapping[int, Value]) -> bool:
            return bool(keys) and all(is_blank(cells.get(place)) for place in keys)

        def is_data(number: int, cells: Mapping[int, Value]) -> bool:
            first = cells[place := min(ours.intersection(cells))]
            if isinstance(first, str) and not self.sheet.holds_prose:
                is_a_name = place == player and not has_no_name(cells)  # Such as Max.
                if is_a_remark(first) and not is_a_name:
                    return False
                if place in keys and first == header[place]:
                    return False
                if has_sections and len(cells) == 1 and is_a_heading(first):
                    return False
            # A formula that is filled down past the last name, or a total with no label, is none.
            return any(
                p in typed
                and v != header[p]
                and not is_blank(v)
                and not (is_nothing(v) and not self.sheet.holds_prose and p not in prose)
                and not (grid.is_formula(number, p) and has_no_name(cells))
                for p, v in cells.items()
            )

        prose = {p for column, p in self.positions.items() if isinstance(column.kind, Prose)}
        return [row for row in used if is_data(row.number, grid.filled[row.number])]

    def backwards(self) -> Iterator[Row]:
        """The rows from the last one up, read only as far as they are wanted."""
        if self.view:
            yield from reversed(self._used_rows(self.view))
            return
        bottom, size = self._book.host.last_row(self.title) if self.exists else 0, _TAIL_ROWS
        while bottom > self.header_row:
            top = max(bottom - size, 0) + 1
            yield from reversed(self._used_rows(self._book.host.read(self.title, top, bottom)))
            bottom, size = top - 1, min(size * 4, _MOST_ROWS_AT_ONCE)

    def complete_rows(self) -> Iterator[Row]:
        """The rows whose identifying cells are filled. The others are reported."""
        keys = [c for c in self.sheet.columns if c.role is Role.KEY and not c.may_be_blank]
        for row in self.rows:
            before = len(self.findings.problems)
            blank = [column for column in keys if row[column] in ("", None)]
            if not blank:
                yield row
            elif len(self.findings.problems) == before:
                message = f"this row has no {blank[0].name}. Fill it in, or clear the row."
                row.problem(blank[0], message)

    def lay_out(self) -> None:
        """Add the sheet, or the columns, that a system which was just switched on needs."""
        for column in self.columns:
            if not self.exists and self._book.layout.is_new(self.sheet.needs):
                self.set_cell(self.header_row, column, column.name)
            elif self._book.layout.is_new(column.needs):
                self.position(column)

    def position(self, column: Column[Any]) -> int:
        """Where a column is. One that the sheet lacks is added."""
        if column not in self.positions:
            label = self._labels.get(column, column.name)
            self.skip_column()
            self.positions[column] = self._last_column
            self._new_headers[self._last_column] = label
            self.changes.setdefault(self.header_row, {})[column] = label
        return self.positions[column]

    def skip_column(self) -> None:
        """Count one more column as taken, also for any table that shares these rows."""
        edge = self.address(self.header_row, self.view.last_column) if self.view else self.title
        self._last_column = self._book.naming.new_column(edge, self._last_column)

    def own_headers(self) -> dict[str, int]:
        """Where each of the GM's own columns is, by its header.

        Of two that are alike, the first.
        """
        ours = {self.positions.get(column) for column in self.declared}
        texts = texts_in(self.grid, self.header_row) if self.grid else {}
        return {
            tidy(text): place
            for place, text in reversed(texts.items())
            if place not in ours and tidy(text)
        }

    def place_of(self, label: str) -> int | None:
        """Where the column of this name is, whether it is the GM's or ours."""
        places = {c.name: place for c, place in self.positions.items()} | self.own_headers()
        return next((place for text, place in places.items() if _key(text) == _key(label)), None)

    def own_column(self, label: str) -> Column[Any]:
        """Take a column of the GM's among those that are written, and undone.

        It is added if missing.
        """
        column = next((c for c in self.columns if _key(c.name) == _key(label)), None)
        if column is None:
            self.columns += (column := Column(label, ANY, "One of your own stats."),)
            if place := self.place_of(label):
                self.positions[column] = place
        self.position(column)
        return column

    def set_cell(self, row: int, column: Column[Any], value: Any) -> None:
        """Nothing is written for a system that is off."""
        if column in self.positions or (column in self.columns and self.position(column)):
            self.changes.setdefault(row, {})[column] = value

    def write(self, row: int, column: Column[T], value: T) -> None:
        """A cell that shows a percentage holds a hundredth of it. New rows look like the last."""
        cell, position = (
            column.kind.write(value),
            column.kind.percent and self.positions.get(column),
        )
        if position and isinstance(cell, int | float) and self.grid:
            is_alike = not self.view or self.view.takes_format_from_above(row)
            like = min(row, self.first_free_row - 1) if is_alike else row
            cell = cell / 100 if self.grid.is_percent(like, position) else cell
        if cell is not None or row < self.first_free_row:
            self.set_cell(row, column, cell)

    def clear(self, rows: Iterable[Row]) -> None:
        """Empty our cells of these rows. If they were the last, new rows take their place."""
        for row in sorted(rows, key=lambda row: -row.number):
            for column in list(self.positions):
                if row.saved(column) is not None:
                    self.set_cell(row.number, column, None)
            if row.number == self._last_row:
                self._last_row -= 1

    def free_row(self, wanted: int) -> int:
        """The number of that row if it is an empty one among the others, or else of a new row."""
        is_inside = self.header_row < wanted < self._last_row
        return wanted if is_inside and self.is_empty(wanted) else self.append({})

    def is_empty(self, row: int) -> bool:
        """Whether none of our cells of that row is filled, or is about to be."""
        if self.grid and row in self.grid.totals_rows:
            return False
        cells = self.grid.filled.get(row, {}) if self.grid else {}
        return row not in self.changes and set(self.positions.values()).isdisjoint(cells)

    def append(self, values: Mapping[Column[Any], Any]) -> int:
        """Add a row below the last, and give its number."""
        self._last_row += 1
        while self.view and self._last_row in self.view.totals_rows:
            self._last_row += 1
        if self._last_row > LAST_ROW:
            self.findings.problem(self.title, "the sheet is full. Move its old rows elsewhere.")
        for column, value in values.items():
            self.write(self._last_row, column, value)
        return self._last_row

    def append_cells(self, cells: Mapping[Column[Any], Plain]) -> int:
        """The same for cells that are as the sheet is to hold them."""
        number = self.append({})
        for column, cell in cells.items():
            self.set_cell(number, column, cell)
        return number

    def store(self, row: Row | None, values: Mapping[Column[Any], Any]) -> None:
        """Bring a row up to date, or append it if it is not there yet."""
        if row is None:
            self.append(values)
        else:
            for column, value in values.items():
                row.put(column, value)

    def as_written(self) -> dict[int, dict[Column[Any], Plain]]:
        """Every row's cells, once the changes are made."""
        rows = {row.number: {c: row.current(c) for c in self.columns} for row in self.rows}
        for number, cells in self.changes.items():
            if number != self.header_row:
                rows.setdefault(number, {}).update(cells)
        return rows

    def edits(self) -> list[Edit]:
        edits: list[Edit] = []
        if not self.changes:
            return edits
        if self.view:
            writes = {
                row: {self.positions[column]: value for column, value in cells.items()}
                for row, cells in self.changes.items()
            }
            last_new_row = self._last_row * (self._last_row >= self.first_free_row)
            return self.view.edits(writes, self._new_headers, last_new_row)
        if not self.exists:
            edits.append(new_sheet(self.title, self.columns, self.sheet.is_hidden))
        if self._new_headers or self._last_row >= self.first_free_row:
            anchor = min(self.positions.values())
            edits.append(
                GrowTable(self.title, self.header_row, anchor, self._last_row, self._new_headers)
            )
        return edits + [
            SetCell(self.title, row, self.positions[column], value)
            for row, cells in self.changes.items()
            for column, value in cells.items()
        ]


def _key(header: str) -> str:
    return fold(header).replace(" ", "")


class Tables:
    """The tables of one workbook, each read once."""

    def __init__(self, host: Host, findings: Findings) -> None:
        self.host, self.findings = host, findings
        self.naming = Naming(host)
        self.layout = Layout()
        """Set from Settings, which is read first and is the same in every game."""
        self._tables: dict[type[Sheet], Table] = {}

    def __getitem__(self, sheet: type[Sheet]) -> Table:
        return self.open(sheet, whole=True)

    def open(self, sheet: type[Sheet], whole: bool, findings: Findings | None = None) -> Table:
        if sheet not in self._tables:
            self._tables[sheet] = Table(self, sheet, findings or self.findings, whole)
        return self._tables[sheet]

    def apart(self, sheet: type[Sheet]) -> Table:
        """With findings of its own, for a sheet whose faults must not stop a turn."""
        return self.open(sheet, whole=True, findings=Findings())

    def glance(self, sheet: type[Sheet]) -> Table:
        """For a look at its header and its last rows. It reports nothing, and is not written."""
        return Table(self, sheet, Findings(), whole=False)

    def read(self, sheet: type[Sheet], title: str, last: int) -> Grid:
        """A table's sheet, as far as the row `last`."""
        return self.host.read(title, 1, last)

    def remembered(self, sheet: type[Sheet]) -> Remembered | None:
        """The sheet's headers when gmtools last wrote to the workbook, if that is known."""
        return None

    def last_values(self, sheet: type[Sheet], column: Column[Any]) -> list[str] | None:
        """What a column held after the last resolve, if that is known."""
        return None

    def depends_on(self, sheet: type[Sheet], column: Column[Any]) -> bool:
        """Whether gmtools reads the column, so that it cannot do without it."""
        return True

    def __iter__(self) -> Iterator[Table]:
        return iter(self._tables.values())

    def edits(self) -> list[Edit]:
        return [edit for table in self for edit in table.edits()]
