"""Reads a live sheet in one block of values and one of formulas: each call crosses processes."""

import re
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

import xlwings as xw

from gmtools.cells import Area, Faulty, Value, error_value
from gmtools.hosts import formats

_ERROR = re.compile(r"#[A-Z/0_]+[!?]?")
_SURELY_SHORT = 4_000
"""Excel's limit is 8,221, and it counts an emoji twice."""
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


def _halves(area: Area) -> tuple[Area, Area]:
    if area.bottom > area.top:
        middle = (area.top + area.bottom) // 2
        return area._replace(bottom=middle), area._replace(top=middle + 1)
    middle = (area.left + area.right) // 2
    return area._replace(right=middle), area._replace(left=middle + 1)


def formulas_in(sheet: xw.Sheet, area: Area) -> list[list[Any]]:
    """Excel gives none for an area that has a very long text in it, such as a pasted post."""
    try:
        return _formulas(sheet, area)
    except Exception:  # Each system's bridge to Excel has errors of its own.
        if area[:2] == area[2:]:
            ((value,),) = values_in(sheet, area)
            if isinstance(value, str) and len(value) > _SURELY_SHORT:
                return [[value]]
            raise
    first, second = (formulas_in(sheet, half) for half in _halves(area))
    return first + second if area.bottom > area.top else [first[0] + second[0]]


def _formulas(sheet: xw.Sheet, area: Area) -> list[list[Any]]:
    """Excel gives one cell's formula bare, and on a Mac one row's or column's as a flat list."""
    block: Any = span(sheet, area).formula
    if not isinstance(block, list | tuple):
        return [[block]]
    if isinstance(block[0], list | tuple):
        return [list(row) for row in block]
    return [list(block)] if area.top == area.bottom else [[cell] for cell in block]


def merges_in(sheet: xw.Sheet, area: Area) -> list[Area]:
    """Found by halving, so that an area with none takes one question."""
    cells = span(sheet, area)
    if (merged := cells.merge_cells) is False:  # Neither true nor false if only some are.
        return []
    if merged is True or area[:2] == area[2:]:
        merge = area_of(sheet.range(area[:2]).merge_area)
        if merge.holds(*area[2:]):
            return [merge]
    return list(dict.fromkeys(merge for half in _halves(area) for merge in merges_in(sheet, half)))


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
        self._errors: dict[int, list[list[object]]] = {}
        self._merges: dict[int, list[Area]] = {}
        self._formats: dict[int, tuple[int, str | None]] = {}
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
            shown = self._shown(row, column)
            return error_value(shown) if shown else None
        value = self.filled.get(row, {}).get(column)
        if value is None and (top := self._top_of_merge(row, column)) != row:
            return self.value(top, column)
        return value

    def _down(self, column: int) -> Area:
        return self._area._replace(left=column, right=column)

    def _shown(self, row: int, column: int) -> str | None:
        """The error in a formula's cell, if any. On a Mac xlwings can only ask of one at a time."""
        if column not in self._errors:
            self._errors[column] = []
            with suppress(Exception):
                cells = span(self._sheet, self._down(column))
                self._errors[column] = cells.options(ndim=2, err_to_str=True).value
        if block := self._errors[column]:
            shown = block[row - self._area.top][0]
        else:
            shown = self._sheet.range((row, column)).options(err_to_str=True).value
        return str(shown) if shown else None

    def _top_of_merge(self, row: int, column: int) -> int:
        if column not in self._merges:
            self._merges[column] = merges_in(self._sheet, self._down(column))
        return next((merge.top for merge in self._merges[column] if merge.holds(row, column)), row)

    def is_percent(self, row: int, column: int) -> bool:
        """One question settles the rest of a column that has a single format."""
        first, code = self._formats.get(column, (row + 1, None))
        if row < first:
            code = span(self._sheet, self._down(column)._replace(top=row)).number_format
            self._formats[column] = row, code
        return formats.shows_percent(code or self._sheet.range((row, column)).number_format or "")
