"""A workbook as a worksheet function may read it, while Excel calculates.

To ask then for the value of a cell that depends on the function makes a circular reference. So the
sheets are read as formulas, and a formula's value is asked for only when the game needs it.
"""

import re
from collections.abc import Iterator
from functools import cache

import xlwings as xw

from gmtools.cells import Area, Grid, Value, error_value, reference
from gmtools.hosts.excel.book import ExcelBook
from gmtools.hosts.excel.sheet import ERROR, LiveGrid, LiveSheet, plain

_NUMBER = re.compile(r"-?(0|[1-9]\d{0,14})(\.\d+)?(E[+-]\d+)?")


def _constant(formula: str) -> Value:
    if _NUMBER.fullmatch(formula):
        return plain(float(formula))
    if ERROR.fullmatch(formula):
        return error_value(formula)
    return {"TRUE": True, "FALSE": False}.get(formula, formula)


class _Formulas(LiveGrid):
    def __init__(self, sheet: LiveSheet, area: Area, consulted: list[str]) -> None:
        self._consulted, self._ask = consulted, cache(self._value_of)
        super().__init__(sheet, area)

    def _read(self) -> Iterator[tuple[int, int, Value]]:
        for row, cells in enumerate(self._sheet.formulas(self._area), self._area.top):
            filled = {column: str(cell) for column, cell in enumerate(cells, 1) if cell != ""}
            for column, formula in filled.items():
                if not formula.startswith("="):
                    yield row, column, _constant(formula)
                    continue
                self._unsettled.add((row, column))
                is_first = column == min(filled)  # It tells whether the row is in use.
                is_needed = is_first and "ODDS_" not in formula.upper()
                yield row, column, (self._result(row, column) if is_needed else None) or ""

    def _result(self, row: int, column: int) -> Value:
        return self._ask(row, column)

    def _value_of(self, row: int, column: int) -> Value:
        self._consulted.append(reference(row, column))
        return plain(self._sheet.values(Area(row, column, row, column))[0][0])


class CalculatingBook(ExcelBook):
    def __init__(self, book: xw.Book) -> None:
        super().__init__(book)
        self.consulted: dict[str, list[str]] = {}
        """The sheets that were read, each with the formulas whose values were asked for."""

    def _new_grid(self, sheet: str, area: Area) -> Grid:
        return _Formulas(self._sheet(sheet), area, self.consulted.setdefault(sheet, []))
