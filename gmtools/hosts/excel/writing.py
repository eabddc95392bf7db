"""Writes to a live sheet so that what lands is what was meant."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import xlwings as xw

from gmtools.cells import Area, SetCell, Value, address
from gmtools.hosts.excel.reading import span, values_in
from gmtools.problems import InputError, Problem


@dataclass(frozen=True)
class Run:
    """Cells that follow each other down one column."""

    top: int
    column: int
    values: Sequence[Value]

    @property
    def area(self) -> Area:
        return Area(self.top, self.column, self.top + len(self.values) - 1, self.column)

    def part(self, start: int, end: int) -> "Run":
        return Run(self.top + start, self.column, self.values[start:end])


def runs(cells: Sequence[SetCell]) -> Iterator[Run]:
    top, column, values = 0, 0, list[Value]()
    for place, value in sorted({(cell.column, cell.row): cell.value for cell in cells}.items()):
        if place != (column, top + len(values)):
            if values:
                yield Run(top, column, values)
            (column, top), values = place, []
        values.append(value)
    if values:
        yield Run(top, column, values)


def write(sheet: xw.Sheet, run: Run) -> None:
    """A block that crosses filtered rows lands wrong without a word, so each is read back."""
    _write_block(sheet, run)
    if not _misses(sheet, run):
        return
    for offset in range(len(run.values)):
        _write_block(sheet, run.part(offset, offset + 1))
    for offset in _misses(sheet, run):
        where = address(sheet.name, run.top + offset, run.column)
        message = "Excel did not take the value for this cell. Clear its formatting and try again."
        raise InputError([Problem(where, message)])


def _misses(sheet: xw.Sheet, run: Run) -> list[int]:
    def same(wanted: Value, found: Value) -> bool:
        # A Text-format cell turns a number into its digits, and a Mac may turn line ends.
        return wanted == found or str(wanted).splitlines() == str(found).splitlines()

    landed = (row[0] for row in values_in(sheet, run.area))
    return [n for n, pair in enumerate(zip(run.values, landed, strict=True)) if not same(*pair)]


def _write_block(sheet: xw.Sheet, run: Run) -> None:
    """An apostrophe stops Excel reading text as a formula, number or date, except in Text cells."""
    cells, prefix = span(sheet, run.area), "'"
    if any(isinstance(value, str) for value in run.values):
        number_format: str | None = cells.number_format
        if number_format is None and len(run.values) > 1:  # The cells differ.
            half = len(run.values) // 2
            _write_block(sheet, run.part(0, half))
            _write_block(sheet, run.part(half, len(run.values)))
            return
        prefix = "" if number_format == "@" else "'"
    cells.value = [[prefix + value if isinstance(value, str) else value] for value in run.values]
