"""One table of the GM's, looked at as one of gmtools' own."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from gmtools import english
from gmtools.cells import Grid
from gmtools.names import fold, tidy
from gmtools.problems import Problem, quote
from gmtools.workbook import headers
from gmtools.workbook.adopting import usual
from gmtools.workbook.adopting.wishes import Wishes
from gmtools.workbook.kinds import Typed, as_text
from gmtools.workbook.layout import Layout
from gmtools.workbook.naming import NONE, apart, key, spelling
from gmtools.workbook.row import is_blank
from gmtools.workbook.schema import Column, Role, Sheet

_TOTALS = ("total", "totals", "grandtotal")
_REMARK = re.compile(r"\s*[(\[].*")


@dataclass(frozen=True)
class Taken:
    """A table of the GM's that serves as one of the game's. `columns` has their headers by ours."""

    ours: str
    yours: str
    header_row: int
    rows: int
    columns: Mapping[str, str]


@dataclass
class Match:
    sheet: type[Sheet]
    title: str
    grid: Grid
    row: int
    positions: dict[Column[Any], int] = field(default_factory=dict)

    @cached_property
    def texts(self) -> dict[int, str]:
        """The header row."""
        return {p: tidy(text) for p, text in headers.texts_in(self.grid, self.row).items()}

    @cached_property
    def rows(self) -> list[int]:
        """Those below the header, but for totals and the header again."""
        position = self.positions[self.keys[0]]
        no_data = (*_TOTALS, spelling(self.texts[position]))
        return [
            number
            for number, cells in sorted(self.grid.filled.items())
            if number > self.row
            and number not in self.grid.totals_rows
            and spelling(str(cells.get(position, ""))) not in no_data
        ]

    def cells(self, position: int | None) -> dict[int, Typed]:
        """A column's values, by row."""
        found = ((number, self.grid.filled[number].get(position or 0)) for number in self.rows)
        return {n: v for n, v in found if isinstance(v, str | int | float) and not is_blank(v)}

    def values(self, column: Column[Any]) -> dict[int, str]:
        found = self.cells(self.positions.get(column))
        return {number: tidy(as_text(value)) for number, value in found.items()}

    @property
    def keys(self) -> list[Column[Any]]:
        return [column for column in self.sheet.columns if column.role is Role.KEY]

    @property
    def has_keys(self) -> bool:
        return bool(self.keys) and all(column in self.positions for column in self.keys)

    @property
    def repeats_itself(self) -> bool:
        """Whether it has many rows for one name, where the game has one."""
        names = list(self.values(self.keys[0]).values())
        return self.sheet.one_row_a_name and 4 * len(set(map(fold, names))) < 3 * len(names)

    def label(self, column: Column[Any]) -> str:
        """The column's header: the GM's, or else one of ours that none of theirs answers to."""
        if column in self.positions:
            return self.texts[self.positions[column]]
        free = (t for p, t in self.texts.items() if p not in self.positions.values())
        ours = set(map(spelling, (column.name, *column.aliases)))
        clash = spelling(column.name) in map(spelling, self.texts.values())
        return apart(column.name) if clash or ours & set(map(spelling, free)) else column.name

    def taken(self, layout: Layout) -> Taken:
        columns = {c.name: self.label(c) for c in layout.columns(self.sheet) if c in self.positions}
        rows = len(self.values(self.keys[0]))
        return Taken(self.sheet.title, self.title, self.row, rows, columns)


def match(sheet: type[Sheet], title: str, grid: Grid, wishes: Wishes) -> Match | None:
    """Finds the header row, and which column is which. None if no row is anything like it."""
    wished = {c: w for c in sheet.columns if (w := wishes.get(key(sheet.title, c.name)))}
    spellings = {column: [spelling(wish)] for column, wish in wished.items() if wish != NONE}
    remarked = _with_remarks(grid)
    for column in sorted(sheet.columns, key=lambda column: column.role is not Role.KEY):
        if column not in wished and column.role is not Role.SHOWN:
            names = [spelling(apart(column.name)), *usual.headers(sheet, column)]
            spellings[column] = [s for name in names for s in (name, *remarked.get(name, ()))]
    header = headers.best_row(grid, spellings)
    return Match(sheet, title, grid, header.row, header.positions) if header else None


def _with_remarks(grid: Grid) -> dict[str, list[str]]:
    """Headers such as `Morale (0-100)`, under what they would be without the brackets."""
    found: dict[str, list[str]] = {}
    for row in (row for row in grid.filled if row <= headers.SEARCHED_ROWS):
        for text in headers.texts_in(grid, row).values():
            if _REMARK.search(text):
                found.setdefault(spelling(_REMARK.sub("", text)), []).append(spelling(text))
    return found


def unmet(found: Match, wishes: Wishes) -> list[Problem]:
    """The columns that the GM named and that are not there."""
    listed = english.join(list(found.texts.values())[:20])
    return [
        Problem(found.title, f"no column {quote(wish)} to take for {column.name}. It has {listed}.")
        for column in found.sheet.columns
        if (wish := wishes.get(key(found.sheet.title, column.name), NONE)) != NONE
        and column not in found.positions
    ]
