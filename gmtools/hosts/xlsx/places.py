"""Cells and ranges, with the sheet that they are on."""

from typing import NamedTuple

from gmtools.cells import LAST_ROW, Area

LAST_COLUMN = 16_384
WHOLE_SHEET = Area(1, 1, LAST_ROW, LAST_COLUMN)


class Cell(NamedTuple):
    sheet: str
    row: int
    column: int


class Range(NamedTuple):
    sheet: str
    area: Area

    @property
    def shape(self) -> tuple[int, int]:
        return self.area.bottom - self.area.top + 1, self.area.right - self.area.left + 1
