"""A copy of a workbook's cells as plain data, which can be pickled for another process."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from gmtools.cells import LAST_ROW, Faulty, Grid, Host, Place, Value
from gmtools.workbook.headers import SEARCHED_ROWS
from gmtools.workbook.memory_book import MemoryBook, Rows
from gmtools.workbook.sheets import LOG_SHEETS


@dataclass(frozen=True)
class _CopiedGrid:
    """`others` are the values that `filled` does not show, such as those of merged cells."""

    filled: Rows
    others: Mapping[Place, Value]
    formulas: frozenset[Place]
    percents: frozenset[Place]
    totals_rows: frozenset[int]

    def value(self, row: int, column: int) -> Value:
        return self.others.get((row, column), self.filled.get(row, {}).get(column))

    def is_percent(self, row: int, column: int) -> bool:
        return (row, column) in self.percents

    def is_formula(self, row: int, column: int) -> bool:
        return (row, column) in self.formulas


def _copied(grid: Grid) -> _CopiedGrid:
    filled = {number: dict(cells) for number, cells in grid.filled.items()}
    columns = {column for cells in filled.values() for column in cells}
    places = [(row, column) for row in filled for column in columns]
    others = {
        (row, column): value
        for row, column in places
        if not isinstance(saved := filled[row].get(column), Faulty)
        and (value := grid.value(row, column)) != saved
    }
    formulas = frozenset(place for place in places if grid.is_formula(*place))
    percents = frozenset(place for place in places if grid.is_percent(*place))
    return _CopiedGrid(filled, others, formulas, percents, grid.totals_rows)


class _CopiedBook(MemoryBook):
    """It is only read. A formula keeps the value that it had."""

    def __init__(self, grids: Mapping[str, _CopiedGrid]) -> None:
        super().__init__({title: grid.filled for title, grid in grids.items()})
        self._grids = grids

    def read(self, sheet: str, first_row: int = 1, last_row: int = LAST_ROW) -> Grid:
        rows = self.sheets[sheet].items()
        filled = {number: cells for number, cells in rows if first_row <= number <= last_row}
        return replace(self._grids[sheet], filled=filled)


def copy_of(host: Host, as_read: Mapping[str, Grid] | None = None) -> MemoryBook:
    """It can be played on, and has only the top of each log. `as_read` replace their sheets."""
    logs, grids = {log.title for log in LOG_SHEETS}, dict(as_read or {})
    for title in (title for title in host.sheet_names() if title not in grids):
        grids[title] = host.read(title, 1, SEARCHED_ROWS if title in logs else LAST_ROW)
    return MemoryBook(
        {}, _CopiedBook({title: _copied(grids[title]) for title in host.sheet_names()})
    )
