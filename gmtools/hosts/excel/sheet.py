"""One live sheet. Each call to Excel crosses processes, so it asks in blocks and asks once."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import xlwings as xw

from gmtools.cells import Area
from gmtools.hosts.excel.bridge import Bridge

Block = list[list[Any]]
ERROR = re.compile(r"#[A-Z/0_]+[!?]?")
_SURELY_SHORT = 4_000
"""Excel gives no formulas around a text of over 8,221 characters, and counts an emoji twice."""
_WINDOWS_ERRORS = {0: "#NULL!", 7: "#DIV/0!", 15: "#VALUE!", 23: "#REF!", 29: "#NAME?"}
_WINDOWS_ERRORS |= {36: "#NUM!", 42: "#N/A"}
_FIRST_WINDOWS_ERROR = -2146826288


@dataclass(frozen=True)
class ErrorCode:
    """The error in a cell. `code` is empty for a newer one, such as #SPILL!."""

    code: str


class LiveTable(NamedTuple):
    table: "xw.main.Table"
    area: Area
    has_totals: bool


def area_of(cells: xw.Range) -> Area:
    try:
        return Area.parse(cells.address)
    except ValueError:  # Whole rows or columns, such as $A:$K.
        (rows, columns), top, left = cells.shape, cells.row, cells.column
        return Area(top, left, top + rows - 1, left + columns - 1)


def halves(area: Area, by_column: bool = False) -> tuple[Area, Area]:
    """The upper and the lower, or else the left and the right."""
    if area.right > area.left and (by_column or area.top == area.bottom):
        middle = (area.left + area.right) // 2
        return area._replace(right=middle), area._replace(left=middle + 1)
    middle = (area.top + area.bottom) // 2
    return area._replace(bottom=middle), area._replace(top=middle + 1)


def shaped(found: Any, area: Area) -> Block:
    """Excel gives one cell bare, and on a Mac one row or column as a flat list."""
    if not isinstance(found, list | tuple):
        return [[found]]
    if isinstance(found[0], list | tuple):
        return [list(row) for row in found]
    return [list(found)] if area.top == area.bottom else [[cell] for cell in found]


def is_formula(formula: object, value: object) -> bool:
    """Text that merely starts with = is its own "formula"."""
    return isinstance(formula, str) and formula.startswith("=") and formula != value


def _value(raw: object) -> object:
    """Windows gives every number as a float, and an error as an integer. A Mac gives an error as
    the keyword "missing value", or as nothing."""
    if type(raw) is int and 0 <= raw - _FIRST_WINDOWS_ERROR < 100:
        return ErrorCode(_WINDOWS_ERRORS.get(raw - _FIRST_WINDOWS_ERROR, ""))
    return None if raw == "" or hasattr(raw, "AS_name") else raw


def _with_typed_error(value: object, formula: object) -> object:
    is_error = value is None and isinstance(formula, str) and ERROR.fullmatch(formula)
    return ErrorCode(str(formula)) if is_error else value


class LiveSheet:
    """Its tables and merged cells are as they were when first asked for."""

    def __init__(self, bridge: Bridge, sheet: xw.Sheet, name: str) -> None:
        self.bridge, self.sheet, self.name = bridge, sheet, name
        self._ranges: dict[Area, xw.Range] = {}

    def cells(self, area: Area) -> xw.Range:
        if area not in self._ranges:
            self._ranges[area] = self.sheet.range(str(area))
        return self._ranges[area]

    def cell(self, row: int, column: int) -> xw.Range:
        return self.cells(Area(row, column, row, column))

    @cached_property
    def used(self) -> Area:
        return area_of(self.sheet.used_range)._replace(top=1, left=1)

    @cached_property
    def tables(self) -> list[LiveTable]:
        return [LiveTable(t, area_of(t.range), bool(t.show_totals)) for t in self.sheet.tables]

    def values(self, area: Area) -> Block:
        """Empty cells are None, and on a Mac so are errors."""
        return [list(map(_value, row)) for row in shaped(self.cells(area).raw_value, area)]

    def formulas(self, area: Area) -> Block:
        """A constant is its own formula, as text."""
        cells = self.cells(area)
        try:
            return shaped(cells.formula, area)
        except Exception:  # It has a very long text in it, such as a pasted post.
            is_one = area[:2] == area[2:]
            if is_one or self.bridge.has_formula(cells) is False:
                values = self.values(area)
                if not any(
                    isinstance(v, str) and len(v) > _SURELY_SHORT for r in values for v in r
                ):
                    raise
                return [["" if value is None else str(value) for value in row] for row in values]
        first, second = map(self.formulas, halves(area, by_column=True))
        if area.right > area.left:
            return [left + right for left, right in zip(first, second, strict=True)]
        return first + second

    def contents(self, area: Area) -> tuple[Block, Block]:
        """The values, with typed errors on either system, and the formulas."""
        values, formulas = self.values(area), self.formulas(area)
        rows = zip(values, formulas, strict=True)
        return [list(map(_with_typed_error, *row)) for row in rows], formulas

    def merges(self, area: Area) -> list[Area]:
        return [merge for merge in self._all_merges if merge.overlaps(area)]

    @cached_property
    def _all_merges(self) -> list[Area]:
        """Found by halving, so that a sheet with none takes one question."""
        found: list[Area] = []
        waiting = [self.used]
        while waiting:
            area = waiting.pop()
            if any(merge.holds(*area[:2]) and merge.holds(*area[2:]) for merge in found):
                continue
            merged = self.cells(area).merge_cells  # Neither true nor false if only some are.
            if merged is False:
                continue
            if merged is True or area[:2] == area[2:]:
                merge = area_of(self.cell(*area[:2]).merge_area)
                found += [] if merge in found else [merge]
                if merge.holds(*area[2:]):
                    continue
            waiting += halves(area)
        return found
