"""Reads a live sheet in one block of values and one of formulas: each call crosses processes."""

import re
from decimal import Decimal
from typing import Any

import xlwings as xw

from gmtools.cells import Area, Faulty, Value, error_value

_ERROR = re.compile(r"#[A-Z/0_]+[!?]?")


def span(sheet: xw.Sheet, area: Area) -> xw.Range:
    return sheet.range(area[:2], area[2:])


def area_of(cells: xw.Range) -> Area:
    (rows, columns), top, left = cells.shape, cells.row, cells.column
    return Area(top, left, top + rows - 1, left + columns - 1)


def values_in(sheet: xw.Sheet, area: Area) -> list[list[Value]]:
    """Empty cells are None. So are errors, which only a read of the one cell tells apart."""
    block = span(sheet, area).options(ndim=2, empty=None).value
    return [[_plain(value) for value in row] for row in block]


def formulas_in(sheet: xw.Sheet, area: Area) -> list[list[Any]]:
    """Excel gives one cell's formula bare, and on a Mac one row's or column's as a flat list."""
    block: Any = span(sheet, area).formula
    if not isinstance(block, list | tuple):
        return [[block]]
    if isinstance(block[0], list | tuple):
        return [list(row) for row in block]
    return [list(block)] if area.top == area.bottom else [[cell] for cell in block]


def is_formula(formula: object, value: Value) -> bool:
    """Text that merely starts with = is its own "formula"."""
    return isinstance(formula, str) and formula.startswith("=") and formula != value


def _plain(value: object) -> Value:
    if isinstance(value, float | Decimal):
        number = float(value)
        return int(number) if number.is_integer() and abs(number) < 1e15 else number
    if value is None or isinstance(value, str | int):
        return value
    return Faulty("holds a date")


class LiveGrid:
    def __init__(self, sheet: xw.Sheet, area: Area) -> None:
        self._sheet = sheet
        self.filled: dict[int, dict[int, Value]] = {}
        self._doubtful: set[tuple[int, int]] = set()
        self.totals_rows = frozenset(area_of(t.range).bottom for t in sheet.tables if t.show_totals)
        if area.top > area.bottom:
            return
        block = zip(values_in(sheet, area), formulas_in(sheet, area), strict=True)
        for row, (values, formulas) in enumerate(block, area.top):
            for column, (value, formula) in enumerate(
                zip(values, formulas, strict=True), area.left
            ):
                if value is None and is_formula(formula, value):
                    self._doubtful.add((row, column))
                    value = ""
                elif value is None and isinstance(formula, str) and _ERROR.fullmatch(formula):
                    value = error_value(formula)
                if value is not None:
                    self.filled.setdefault(row, {})[column] = value

    def value(self, row: int, column: int) -> Value:
        if (row, column) in self._doubtful:
            shown = self._sheet.range((row, column)).options(err_to_str=True).value
            return error_value(shown) if shown else None
        return self.filled.get(row, {}).get(column)

    def is_percent(self, row: int, column: int) -> bool:
        number_format = self._sheet.range((row, column)).number_format or ""
        return "%" in re.sub(r'"[^"]*"|\\.', "", number_format)
