"""One sheet's table: its rows as typed values, and the edits that change and extend it."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, TypeVar, cast

from gmtools.cells import (
    LAST_ROW,
    AddSheet,
    Edit,
    Faulty,
    Grid,
    GrowTable,
    Host,
    Plain,
    SetCell,
    Value,
    address,
)
from gmtools.names import NameIndex, closest, fold, squeeze, tidy
from gmtools.problems import Findings, Unreadable, quote
from gmtools.workbook import headers
from gmtools.workbook.kinds import Kind
from gmtools.workbook.layout import Layout
from gmtools.workbook.naming import Naming
from gmtools.workbook.schema import Column, Role, Sheet
from gmtools.workbook.sheets.mapping import MappingSheet

T = TypeVar("T")
_TAIL_ROWS, _MOST_ROWS_AT_ONCE = 40, 10_000


def is_blank(value: Value) -> bool:
    if isinstance(value, str):
        return not (value[:1].isalnum() or tidy(value))  # The first test only saves time.
    return value is None


class Row:
    """A cell is read when first asked for. One that cannot be read is reported, and is blank."""

    __slots__ = ("_grid", "_read", "number", "table")

    def __init__(self, table: "Table", grid: Grid, number: int) -> None:
        self.table, self._grid, self.number = table, grid, number
        self._read: dict[Column[Any], Any] = {}

    def __getitem__(self, column: Column[T]) -> T:
        if column not in self._read:
            self._read[column] = self.read_as(column, column.kind)
        return cast(T, self._read[column])

    def read_as(self, column: Column[Any], kind: Kind[T]) -> T:
        position = self.table.positions.get(column)
        value = self._grid.value(self.number, position) if position else None
        if isinstance(value, Faulty):
            self.problem(column, f"this cell {value.why}. Mend it, or type a plain value.")
        elif position and value is not None and not is_blank(value):
            is_number = not isinstance(value, str | bool)
            if kind.percent and is_number and self._grid.is_percent(self.number, position):
                value = round(float(value) * 100, 9)
            try:
                return kind.read(value)
            except Unreadable as error:
                self.problem(column, str(error))
        return kind.blank

    def saved(self, column: Column[Any]) -> Value:
        """The cell as it stands, unread."""
        return self._grid.filled[self.number].get(self.table.positions.get(column, 0))

    def current(self, column: Column[Any]) -> Plain:
        """The cell unread, with a formula worked out and an error as a blank."""
        position = self.table.positions.get(column)
        value = self._grid.value(self.number, position) if position else None
        return None if isinstance(value, Faulty) else value

    def name(self, column: Column[str], index: NameIndex) -> str:
        """The proper name of what the cell refers to; empty if blank or unknown."""
        try:
            self._read[column] = self[column] and index.find(self[column])
        except Unreadable as error:
            self.problem(column, str(error))
            self._read[column] = ""
        return self[column]

    def names(self, column: Column[tuple[str, ...]], index: NameIndex) -> tuple[str, ...]:
        """The same for a list, in which one name may itself hold a comma."""
        pieces, found = list(self[column]), []
        while pieces:
            keys = [fold(piece) for piece in pieces[:3]]
            joined = (n for n in (3, 2) if len(keys) >= n and index.matches(" , ".join(keys[:n])))
            taken = next(joined, 1)
            try:
                found.append(index.find(", ".join(pieces[:taken])))
            except Unreadable as error:
                self.problem(column, str(error))
            del pieces[:taken]
        self._read[column] = tuple(dict.fromkeys(found))
        return self[column]

    def understand(self, column: Column[T], meaning: T) -> T:
        """Note what a cell stands for, so that writing that same value leaves it alone."""
        self._read[column] = meaning
        return meaning

    def where(self, column: Column[Any]) -> str:
        return address(self.table.title, self.number, self.table.positions.get(column, 1))

    def problem(self, column: Column[Any], message: str) -> None:
        self.table.findings.problem(self.where(column), message)

    def warn(self, column: Column[Any], message: str) -> None:
        self.table.findings.warn(self.where(column), message)

    def put(self, column: Column[T], value: T) -> None:
        """Write a value, unless the cell already says as much."""
        if column.role is Role.SHOWN:
            differs = column.kind.write(value) != self.saved(column)
        else:
            differs = value != self[column]
        if differs:
            self.table.write(self.number, column, value)


class Table:
    """With `whole` off only the header and the last rows are read, which is all a log needs."""

    def __init__(
        self,
        host: Host,
        sheet: type[Sheet],
        findings: Findings,
        layout: Layout,
        naming: Naming,
        whole: bool,
    ) -> None:
        self._naming, self._labels = naming, naming.labels(sheet)
        self.sheet, self.findings, self._host, self._layout = sheet, findings, host, layout
        self.columns = layout.columns(sheet)
        self.rows: list[Row] = []
        self.positions = {column: n for n, column in enumerate(self.columns, 1)}
        self.header_row = 1
        self.changes: dict[int, dict[Column[Any], Plain]] = {}
        """What is to be written, by row."""
        self._grid: Grid | None = None
        self._new_headers: dict[int, str] = {}
        title = naming.find(sheet) if self.columns else None
        self.title, self.exists = title or naming.title(sheet.title), title is not None
        essential = sheet.essential and self.columns and not layout.is_new(sheet.needs)
        self.readable = not essential
        self._last_row, self._last_column = 1, len(self.columns)
        if title:
            self._read(host.read(title, 1, LAST_ROW if whole else headers.SEARCHED_ROWS), whole)
        elif essential:
            self._report_absence()
        self.first_free_row = self._last_row + 1

    @property
    def is_log(self) -> bool:
        """Whether gmtools fills in all of it."""
        return all(column.role is Role.SHOWN for column in self.columns)

    def _report_absence(self) -> None:
        near = closest(self.title, self._host.sheet_names(), 75, whole=True)
        advice = f"If {quote(near)} is it, rename it." if near else "Put it back from a backup."
        if self.title != self.sheet.title:
            advice += f" If you renamed it, type its new name on {MappingSheet.title}."
        self.findings.problem(self.title, f"the workbook has no such sheet. {advice}")

    def _read(self, grid: Grid, whole: bool) -> None:
        header = headers.locate(grid, self.columns, self._labels)
        expected = [column for column in self.columns if not self._layout.is_new(column.needs)]
        self.readable = headers.check(
            grid, self.title, expected, header, self.findings, self._labels
        )
        if header is None or not self.readable:
            return
        self._grid, self.header_row, self.positions = grid, header.row, header.positions
        self._last_column = max(max(cells) for n, cells in grid.filled.items() if n >= header.row)
        if whole:
            used = self._used_rows(grid)
            self.rows, last = self._data_rows(grid, used), used[-1] if used else None
        else:
            last = next(self.backwards(), None)
        self._last_row = last.number if last else header.row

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
        """Not a line of totals, the header again, or only what gmtools once showed there."""
        ours, header = set(self.positions.values()), grid.filled[self.header_row]
        typed = {p for column, p in self.positions.items() if column.role is not Role.SHOWN}

        def is_data(cells: Mapping[int, Value]) -> bool:
            first = cells[min(ours.intersection(cells))]
            if isinstance(first, str) and squeeze(first) in ("total", "totals", "grandtotal"):
                return False
            return any(p in typed and v != header[p] and not is_blank(v) for p, v in cells.items())

        return [row for row in used if is_data(grid.filled[row.number])]

    def backwards(self) -> Iterator[Row]:
        """The rows from the last one up, read only as far as they are wanted."""
        bottom, size = self._host.last_row(self.title) if self.exists else 0, _TAIL_ROWS
        while bottom > self.header_row:
            top = max(bottom - size, 0) + 1
            yield from reversed(self._used_rows(self._host.read(self.title, top, bottom)))
            bottom, size = top - 1, min(size * 8, _MOST_ROWS_AT_ONCE)

    def complete_rows(self) -> Iterator[Row]:
        """The rows whose identifying cells are filled. The others are reported."""
        keys = [column for column in self.sheet.columns if column.role is Role.KEY]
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
            if not self.exists and self._layout.is_new(self.sheet.needs):
                self.set_cell(self.header_row, column, column.name)
            elif self._layout.is_new(column.needs):
                self.position(column)

    def position(self, column: Column[Any]) -> int:
        """Where a column is. One that the sheet lacks is added."""
        if column not in self.positions:
            label = self._labels.get(column, column.name)
            self._last_column = self._naming.new_column(self.title, self._last_column)
            self.positions[column] = self._last_column
            self._new_headers[self._last_column] = label
            self.changes.setdefault(self.header_row, {})[column] = label
        return self.positions[column]

    def set_cell(self, row: int, column: Column[Any], value: Any) -> None:
        """Nothing is written for a system that is off."""
        if column in self.positions or column in self.columns:
            self.position(column)
            self.changes.setdefault(row, {})[column] = value

    def write(self, row: int, column: Column[T], value: T) -> None:
        """A cell that shows a percentage holds a hundredth of it. New rows look like the last."""
        cell, position = column.kind.write(value), self.positions.get(column)
        if column.kind.percent and isinstance(cell, int | float) and self._grid and position:
            like = min(row, self.first_free_row - 1)
            cell = cell / 100 if self._grid.is_percent(like, position) else cell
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

    def append(self, values: Mapping[Column[Any], Any]) -> int:
        """Add a row below the last, and give its number."""
        self._last_row += 1
        if self._last_row > LAST_ROW:
            self.findings.problem(self.title, "the sheet is full. Move its old rows elsewhere.")
        for column, value in values.items():
            self.write(self._last_row, column, value)
        return self._last_row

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
        if not self.exists:
            widths = {column.name: column.width for column in self.columns}
            edits.append(AddSheet(self.title, widths, self.sheet.is_hidden))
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
