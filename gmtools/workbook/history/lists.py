"""TN-20: the GM's own sheets that rules read, as each resolve read them.

Undo never writes to such a sheet. A turn is played again with the cells that the Journal kept.
"""

import zlib
from dataclasses import dataclass

import msgspec

from gmtools import limits
from gmtools.cells import Faulty, Grid, Host, Plain
from gmtools.workbook.history.states import stored
from gmtools.workbook.memory_book import MemoryGrid, Rows


@dataclass(frozen=True)
class ListSheet:
    """`cells` are by row and column. `mark` changes with what is typed, and not with a result."""

    cells: list[tuple[int, int, Plain]]
    mark: int

    @classmethod
    def of(cls, grid: Grid) -> "ListSheet":
        cells = [
            (row, column, stored(value))
            for row in sorted(grid.filled)
            for column, saved in sorted(grid.filled[row].items())
            if not isinstance(saved, Faulty)
            and not isinstance(value := grid.value(row, column), Faulty)
        ]
        typed = [cell for cell in cells if not grid.is_formula(*cell[:2])]
        return cls(cells, zlib.crc32(msgspec.json.encode(typed)))

    def grid(self) -> Grid:
        rows: Rows = {}
        for row, column, value in self.cells:
            rows.setdefault(row, {})[column] = value
        return MemoryGrid(rows)


def read(host: Host, title: str) -> Grid:
    """As far as rules read it. A sheet that is gone is empty."""
    is_there = title in host.sheet_names()
    return host.read(title, 1, limits.ROWS_IN_A_LIST) if is_there else MemoryGrid({})


def mark_of(host: Host, title: str) -> int:
    return ListSheet.of(read(host, title)).mark
