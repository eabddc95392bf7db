"""A table of the GM's as one of the game's: which column is which, and how likely that is."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from gmtools import english
from gmtools.cells import Area
from gmtools.core.cell_kinds import Typed, as_text, is_nothing
from gmtools.core.columns import Column, Layout, Role, Sheet
from gmtools.mechanics.industry import IP
from gmtools.mechanics.ratio_combat import Forces
from gmtools.mechanics.satisfaction import Satisfaction
from gmtools.names import fold, squeeze, tidy
from gmtools.problems import Problem, quote
from gmtools.workbook import own_figures
from gmtools.workbook.adoption import usual_names
from gmtools.workbook.adoption.usual_names import Wishes
from gmtools.workbook.rows import is_a_remark, is_blank
from gmtools.workbook.sheet_names import NONE, apart, bare, key, spelling
from gmtools.workbook.sheets.rules import SETTINGS, Settings
from gmtools.workbook.sheets.world import Nations, Territories
from gmtools.workbook.table_layout import TableLayout
from gmtools.workbook.table_view import TableView

Spellings = Mapping[Column[Any], Sequence[str]]
"""What each column may be called, the likeliest first."""


@dataclass(frozen=True)
class Taken:
    """A table of the GM's that serves as one of the game's. `columns` has their headers by ours.

    If it runs `across`, `header_row` is the number of the column that has the headers.
    """

    ours: str
    yours: str
    header_row: int
    rows: int
    columns: Mapping[str, str]
    across: bool = False


@dataclass
class Match:
    sheet: type[Sheet]
    view: TableView
    positions: dict[Column[Any], int]

    @property
    def title(self) -> str:
        return self.view.title

    @property
    def row(self) -> int:
        """That of the header."""
        return self.view.head.row

    @property
    def texts(self) -> Mapping[int, str]:
        return self.view.head.texts

    def address(self, row: int, position: int) -> str:
        return self.view.address(row, position)

    @cached_property
    def rows(self) -> list[int]:
        """Those below the header, but for what is passed over, totals and the header again."""
        view, header = self.view, spelling(self.texts[self.view.key])
        names = ((n, str(cells.get(view.key, ""))) for n, cells in view.filled.items())
        return [
            number
            for number, name in names
            if number not in view.totals_rows and spelling(name) != header and not is_a_remark(name)
        ]

    def overlaps(self, other: "Match") -> bool:
        return self.title == other.title and self._area.overlaps(other._area)

    @cached_property
    def _area(self) -> Area:
        span, last = self.view.head.span, max(self.view.filled)
        corners = (self.view.cell(self.row, span[0]), self.view.cell(last, span[-1]))
        return Area.around(*(corner[1:] for corner in corners))

    def laid_out(self, layout: TableLayout) -> "Match":
        old = self.view
        return replace(
            self, view=TableView(old.title, old.sheet_grid, layout, old.head, old.key, old.end)
        )

    def cells(self, position: int | None) -> dict[int, Typed]:
        """A column's values, by row."""
        found = ((number, self.view.filled[number].get(position or 0)) for number in self.rows)
        return {
            n: v
            for n, v in found
            if isinstance(v, str | int | float) and not is_blank(v) and not is_nothing(v)
        }

    def values(self, column: Column[Any]) -> dict[int, str]:
        found = self.cells(self.positions.get(column))
        return {number: tidy(as_text(value)) for number, value in found.items()}

    @property
    def keys(self) -> list[Column[Any]]:
        return [column for column in self.sheet.columns if column.role is Role.KEY]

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
        return Taken(self.sheet.title, self.title, self.row, rows, columns, self.view.layout.across)


def spellings_of(sheet: type[Sheet], wishes: Wishes) -> Spellings:
    """Those that the GM has named go by that name alone, and come first. The keys come next."""
    wished = {c: w for c in sheet.columns if (w := wishes.get(key(sheet.title, c.name)))}
    spellings = {column: [spelling(wish)] for column, wish in wished.items() if wish != NONE}
    for column in sorted(sheet.columns, key=lambda column: column.role is not Role.KEY):
        if column not in wished and column.role is not Role.SHOWN:
            spellings[column] = [spelling(apart(column.name)), *usual_names.headers(sheet, column)]
    return spellings


def positions_in(texts: Mapping[int, str], spellings: Spellings) -> dict[Column[Any], int]:
    """Each column takes the first of its spellings that is still free among these headers."""
    free, positions = dict(texts), {}
    for column, keys in spellings.items():
        found = (p for k in keys for spell in (spelling, bare) for p in free if spell(free[p]) == k)
        if place := next(found, None):
            positions[column] = place
            del free[place]
    return positions


def unmet(found: Match, wishes: Wishes) -> list[Problem]:
    """The columns that the GM named and that are not there."""
    listed = english.join(list(found.texts.values())[:20])
    return [
        Problem(found.title, f"no column {quote(wish)} to take for {column.name}. It has {listed}.")
        for column in found.sheet.columns
        if (wish := wishes.get(key(found.sheet.title, column.name), NONE)) != NONE
        and column not in found.positions
    ]


CORE = (Nations, Territories)
GUESTS = (Satisfaction, IP)
"""Sheets whose one figure a GM often keeps as a column of their nations."""
FIGURES = {*usual_names.headers(Satisfaction, Satisfaction.satisfaction), *own_figures.INCOMES}
FIGURES.update(usual_names.headers(IP, IP.bonus)[1:])
"""The headers by which those speak for a table of nations."""
Matches = dict[type[Sheet], Match]


def _title_rank(found: Match) -> int:
    """2 for our own title, 1 for a usual one or one that holds ours, such as `Nations 1960`."""
    titles, theirs = usual_names.titles(found.sheet), spelling(found.title)
    if theirs == titles[0]:
        return 2
    return int(theirs in titles or any(title in theirs for title in titles[:2] if len(title) > 4))


def _evidence(found: Match) -> int:
    """How many columns, besides those that identify a row, speak for it."""
    others = [column for column in found.positions if column not in found.keys[:1]]
    if found.sheet is IP:
        return len(others) + any(bare(text) in own_figures.INCOMES for text in found.texts.values())
    if found.sheet not in CORE:
        return len(others)
    figures = sum(bare(text) in FIGURES for text in found.texts.values() if found.sheet is Nations)
    return figures + sum(usual_names.is_telling(found.sheet, column) for column in others)


def is_likely(found: Match) -> bool:
    """Whether it is to be taken, unless a likelier one is."""
    if found.sheet is Settings:
        names = map(squeeze, found.values(Settings.setting).values())
        known = {squeeze(setting.name) for setting in SETTINGS}.intersection(names)
        return Settings.value in found.positions and bool(known)
    if found.sheet in CORE and _title_rank(found):
        return _title_rank(found) == 2 or not found.repeats_itself
    if found.sheet is Forces and Forces.count not in found.positions:  # Provinces have a Type too.
        return False
    if found.view.layout.across and len(found.rows) < 2:  # More likely the facts of one nation.
        return False
    is_vague = spelling(found.label(found.keys[0])) == usual_names.VAGUE and not _title_rank(found)
    is_empty = not found.values(found.keys[0]) and not _title_rank(found)
    return _evidence(found) > is_vague and not is_empty and not found.repeats_itself


def likelihood(found: Match) -> tuple[int, ...]:
    """A key by which the likeliest of several matches for a sheet is the greatest."""
    is_first = found.positions[found.keys[0]] == min(found.positions.values())
    turn, rows = turn_in(found.title) or 0, len(found.values(found.keys[0]))
    is_down = not found.view.layout.across
    return _title_rank(found), _evidence(found), is_first, is_down, turn, rows


def turn_in(text: str) -> int | None:
    """The number in a title such as `Cold War - Turn 6`."""
    found = re.search(r"(?i)(?<![a-z])(?:turn|round)\W{0,3}(?:no\.? ?)?(\d{1,4})(?!\d)", text)
    return int(found[1]) if found else None


def excess(found: Match) -> list[Problem]:
    """A problem if the table has more rows than gmtools can play with."""
    limit = found.sheet.most_rows
    if limit is None or len(found.values(found.keys[0])) <= limit:
        return []
    what = found.sheet.title.lower()
    return [Problem(found.title, f"there are more {what} than the limit of {limit:,}.")]
