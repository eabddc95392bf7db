"""Some rows of a live sheet as a grid, from one block of values and one of formulas."""

from collections.abc import Iterator
from decimal import Decimal
from functools import cache

from gmtools.cells import Area, Faulty, Value, error_value
from gmtools.hosts import formats
from gmtools.hosts.excel.sheet import ERROR, ErrorCode, LiveSheet, halves, is_formula, shaped


def plain(content: object) -> Value:
    if isinstance(content, ErrorCode):
        return error_value(content.code) if content.code else Faulty("holds an error")
    if isinstance(content, float | Decimal):
        return formats.number(float(content))
    if content is None or isinstance(content, str | int):
        return content
    return formats.DATE


class LiveGrid:
    def __init__(self, sheet: LiveSheet, area: Area) -> None:
        self._sheet, self._area = sheet, area
        self.filled: dict[int, dict[int, Value]] = {}
        self._unsettled: set[tuple[int, int]] = set()
        """Formulas whose result the block does not tell."""
        self._first_asked: dict[int, int] = {}
        self._shown = cache(self._shown_in)
        self._merges = cache(lambda column: sheet.merges(self._down(column)))
        self._format = cache(lambda area: sheet.cells(area).number_format)
        for row, column, value in self._read() if area.top <= area.bottom else ():
            self.filled.setdefault(row, {})[column] = value

    def _read(self) -> Iterator[tuple[int, int, Value]]:
        rows = zip(*self._sheet.contents(self._area), strict=True)
        for row, cells in enumerate(rows, self._area.top):
            for column, (value, formula) in enumerate(zip(*cells, strict=True), 1):
                if value is not None:
                    yield row, column, plain(value)
                elif is_formula(formula, value):
                    self._unsettled.add((row, column))
                    yield row, column, ""

    @property
    def totals_rows(self) -> frozenset[int]:
        return frozenset(table.area.bottom for table in self._sheet.tables if table.has_totals)

    def value(self, row: int, column: int) -> Value:
        if (row, column) in self._unsettled:
            return self._result(row, column)
        value = self.filled.get(row, {}).get(column)
        if value is None and (top := self._top_of_merge(row, column)) != row:
            return self.value(top, column)
        return value

    def _down(self, column: int) -> Area:
        return self._area._replace(left=column, right=column)

    def _result(self, row: int, column: int) -> Value:
        """On a Mac only what a cell shows tells an error from an empty text."""
        shown = self._shown(column)[row - self._area.top] if self._sheet.bridge.is_mac else ""
        return error_value(shown) if ERROR.fullmatch(shown) else None

    def _shown_in(self, column: int) -> list[str]:
        area = self._down(column)
        return [str(row[0]) for row in shaped(self._sheet.cells(area).api.string_value.get(), area)]

    def _top_of_merge(self, row: int, column: int) -> int:
        return next((merge.top for merge in self._merges(column) if merge.holds(row, column)), row)

    def is_percent(self, row: int, column: int) -> bool:
        """Found by halving, so that one question settles a stretch that has a single format."""
        top = self._first_asked.setdefault(column, row)  # It spares asking about the header.
        area = Area(top if top <= row else 1, column, max(self._area.bottom, row), column)
        while (code := self._format(area)) is None and area.top < area.bottom:
            area = next(half for half in halves(area) if half.holds(row, column))
        return formats.shows_percent(code or "")
