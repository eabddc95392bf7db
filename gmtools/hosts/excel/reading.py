"""Reads a live sheet in one block of values and one of formulas: each call crosses processes."""

import re
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

import xlwings as xw

from gmtools.cells import Area, Faulty, Value, error_value
from gmtools.hosts import formats

_ERROR = re.compile(r"#[A-Z/0_]+[!?]?")
_WINDOWS_ERRORS = range(-2146826288, -2146826188)
"""xlwings knows the seven old errors, and passes on one such as #SPILL! as an integer."""


@dataclass(frozen=True)
class ErrorCode:
    """An error that was typed or pasted in, and so has no formula behind it."""

    code: str


def span(sheet: xw.Sheet, area: Area) -> xw.Range:
    return sheet.range(area[:2], area[2:])


def area_of(cells: xw.Range) -> Area:
    (rows, columns), top, left = cells.shape, cells.row, cells.column
    return Area(top, left, top + rows - 1, left + columns - 1)


def values_in(sheet: xw.Sheet, area: Area) -> list[list[Any]]:
    """Empty cells are None. So are errors, which only a read of the one cell tells apart."""
    return list(span(sheet, area).options(ndim=2, empty=None).value)


def formulas_in(sheet: xw.Sheet, area: Area) -> list[list[Any]]:
    """Excel gives one cell's formula bare, and on a Mac one row's or column's as a flat list."""
    block: Any = span(sheet, area).formula
    if not isinstance(block, list | tuple):
        return [[block]]
    if isinstance(block[0], list | tuple):
        return [list(row) for row in block]
    return [list(block)] if area.top == area.bottom else [[cell] for cell in block]


def is_formula(formula: object, value: object) -> bool:
    """Text that merely starts with = is its own "formula"."""
    return isinstance(formula, str) and formula.startswith("=") and formula != value


def _content(value: object, formula: object) -> object:
    if value is None and isinstance(formula, str) and _ERROR.fullmatch(formula):
        return ErrorCode(formula)
    return value


def contents_in(sheet: xw.Sheet, area: Area) -> list[list[object]]:
    """Cells that hold no formula, in a form that can be written back."""
    values = values_in(sheet, area)
    if not any(None in row for row in values):
        return values
    rows = zip(values, formulas_in(sheet, area), strict=True)
    return [list(map(_content, *row)) for row in rows]


def _plain(content: object) -> Value:
    if isinstance(content, ErrorCode):
        return error_value(content.code)
    if isinstance(content, float | Decimal):
        return formats.number(float(content))
    if isinstance(content, int) and content in _WINDOWS_ERRORS:
        return Faulty("holds an error")
    if content is None or isinstance(content, str | int):
        return content
    return formats.DATE


class LiveGrid:
    def __init__(self, sheet: xw.Sheet, area: Area) -> None:
        self._sheet, self._area = sheet, area
        self.filled: dict[int, dict[int, Value]] = {}
        self._doubtful: set[tuple[int, int]] = set()
        self._unmerged_from: dict[int, int] = {}
        self.totals_rows = frozenset(area_of(t.range).bottom for t in sheet.tables if t.show_totals)
        if area.top > area.bottom:
            return
        block = zip(values_in(sheet, area), formulas_in(sheet, area), strict=True)
        for row, cells in enumerate(block, area.top):
            for column, (value, formula) in enumerate(zip(*cells, strict=True), area.left):
                if value is None and is_formula(formula, value):
                    self._doubtful.add((row, column))
                    value = ""
                if (value := _plain(_content(value, formula))) is not None:
                    self.filled.setdefault(row, {})[column] = value

    def value(self, row: int, column: int) -> Value:
        if (row, column) in self._doubtful:
            shown = self._sheet.range((row, column)).options(err_to_str=True).value
            return error_value(shown) if shown else None
        value = self.filled.get(row, {}).get(column)
        if value is None and (top := self._top_of_merge(row, column)) != row:
            return self.value(top, column)
        return value

    def _top_of_merge(self, row: int, column: int) -> int:
        """One question settles a whole column that has no merged cell."""
        if row >= self._unmerged_from.get(column, row + 1):
            return row
        if span(self._sheet, Area(row, column, self._area.bottom, column)).merge_cells is False:
            self._unmerged_from[column] = row
            return row
        return area_of(self._sheet.range((row, column)).merge_area).top

    def is_percent(self, row: int, column: int) -> bool:
        return formats.shows_percent(self._sheet.range((row, column)).number_format or "")
