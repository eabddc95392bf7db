"""Decides which of the GM's tables and columns are which of the game's, and which only seem so.

A trial reading of the adopted workbook does so: a Capital that lists cities, where the game wants
territories, has a problem in nearly every cell.
"""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from typing import Any, NamedTuple

from gmtools import english, limits
from gmtools.cells import Grid, Host
from gmtools.core.columns import Column, Lookup, Role, Sheet
from gmtools.problems import InputError, Problem, quote
from gmtools.workbook.adoption import stray_rows, usual_names
from gmtools.workbook.adoption.find_tables import Side
from gmtools.workbook.adoption.matches import (
    CORE,
    GUESTS,
    Match,
    Matches,
    is_likely,
    likelihood,
    positions_in,
    spellings_of,
)
from gmtools.workbook.adoption.usual_names import Wishes
from gmtools.workbook.sheet_names import NONE, among, bare, key, spelling
from gmtools.workbook.sheets.rules import Settings
from gmtools.workbook.sheets.world import Nations, Territories
from gmtools.workbook.table_search import find_head

_MOST_ROWS = limits.TERRITORIES + 1_000
Refuted = Collection[tuple[str, str]]
"""Our titles, each with a sheet of the GM's, or a header's address, that is something else."""


class Recogniser:
    def __init__(self, host: Host) -> None:
        self._host = host
        self.grid: Callable[[str], Grid] = cache(lambda t: host.read(t, 1, _MOST_ROWS))
        self._side = cache(lambda title, across: Side(title, self.grid(title), across))

    def on(self, title: str, sheet: type[Sheet], wishes: Wishes) -> list[Match]:
        """Each table there that has the columns which identify this sheet's rows."""
        sides = (False, True) if sheet.one_row_a_name else (False,)
        spellings = spellings_of(sheet, wishes)
        return [t for across in sides for t in self._side(title, across).tables(sheet, spellings)]

    def candidates(self, sheet: type[Sheet], wishes: Wishes) -> list[Match]:
        """The same on every sheet."""
        return [t for title in self._host.sheet_names() for t in self.on(title, sheet, wishes)]

    def wished(self, sheet: type[Sheet], wish: str, wishes: Wishes) -> Match:
        """The table on the sheet that the GM named. Raises InputError if there is none."""
        title = among(self._host.sheet_names(), [wish])
        if title is None:
            listed = english.join(self._host.sheet_names()[:30])
            raise InputError(
                f"No sheet {quote(wish)} to take for {sheet.title}. There are {listed}."
            )
        if found := self.on(title, sheet, wishes):
            return max(filter(_is_found_again, found), key=likelihood, default=found[0])
        keys = [column.name for column in sheet.columns if column.role is Role.KEY]
        if not keys:
            raise InputError(
                f"gmtools fills in all of {sheet.title}, so it cannot be a sheet of yours."
            )
        names = (wishes.get(key(sheet.title, name)) for name in keys)
        wanted = english.join(quote(w) if w else name for w, name in zip(names, keys, strict=True))
        flags = " ".join(f'--map "{sheet.title}.{name}=HEADER"' for name in keys)
        raise InputError([Problem(title, f"no {wanted} column. Name yours: {flags}.")])

    def recognise(self, sheets: Iterable[type[Sheet]], wishes: Wishes, refuted: Refuted) -> Matches:
        """No cell is in two tables, but for a figure that is kept beside the nations."""
        matches: Matches = {}
        rivals, guests = list[Match](), []
        for sheet in sheets:
            wish = wishes.get(key(sheet.title))
            if wish is None and sheet.title in usual_names.RECOGNISED:
                rivals += self.candidates(sheet, wishes)
                guests += [sheet] * (sheet in GUESTS)
            elif wish not in (None, NONE):
                matches[sheet] = self.wished(sheet, wish, wishes)
        rivals = [rival for rival in rivals if not _is_refuted(rival, refuted)]
        for rival in sorted(filter(is_likely, rivals), key=_precedence, reverse=True):
            is_free = rival.sheet not in matches and not any(
                _clash(rival, m) for m in matches.values()
            )
            if is_free and _is_found_again(rival):
                matches[rival.sheet] = rival
        for sheet, found in list(matches.items()):
            names = stray_rows.named_elsewhere(sheet, matches)
            matches[sheet] = stray_rows.without_strays(found, names)
        for sheet in guests if Nations in matches else ():
            guest = guest_of(matches[Nations], sheet, wishes)
            if guest and not _is_refuted(guest, refuted):
                matches.setdefault(sheet, guest)
        return dict(sorted(matches.items(), key=lambda item: (*CORE, item[0]).index(item[0])))


def guest_of(home: Match, sheet: type[Sheet], wishes: Wishes) -> Match | None:
    """The table of nations as another sheet, if it has that sheet's figure, such as Morale."""
    free = {place: text for place, text in home.texts.items() if place != home.view.key}
    name, spellings = sheet.columns[0], spellings_of(sheet, wishes)
    found = positions_in(free, {c: keys for c, keys in spellings.items() if c is not name})
    return replace(home, sheet=sheet, positions={name: home.view.key, **found}) if found else None


def _precedence(found: Match) -> tuple[object, ...]:
    """A table with a nation's income and more is the table of nations."""
    return found.sheet not in GUESTS, likelihood(found)


def _clash(one: Match, other: Match) -> bool:
    """Settings gains many rows, so it needs a sheet to itself. Last turn's nations are no IP."""
    needs_all = Settings in (one.sheet, other.sheet) and one.title == other.title
    is_hemmed_in = one.sheet is Settings and bool(one.view.layout.ends_at)
    common = set(map(bare, one.texts.values())).intersection(map(bare, other.texts.values()))
    is_a_copy = one.sheet in GUESTS and other.sheet is Nations and len(common) > 2
    return needs_all or is_hemmed_in or is_a_copy or one.overlaps(other)


def _is_found_again(found: Match) -> bool:
    """Of two tables on a sheet that have the same headers, a turn would read the first."""
    view = found.view
    head = find_head(view.sheet_grid, view.layout.two_rows, set(map(spelling, view.layout.headers)))
    return head is not None and head.row == found.row and view.key in head.span


def _is_refuted(found: Match, refuted: Refuted) -> bool:
    places = (found.title, found.address(found.row, found.view.key))
    return any((found.sheet.title, place) in refuted for place in places)


class DoubtfulColumn(NamedTuple):
    """Where the column identifies the rows, the doubt is of the whole sheet."""

    match: Match
    column: Column[Any]
    example: Problem


def doubts(matches: Matches, problems: Sequence[Problem], wishes: Wishes) -> list[DoubtfulColumn]:
    """The wrong sheet for the nations or the map makes all else look wrong, so that comes alone."""
    by_cell, found = {problem.where: problem for problem in problems}, []
    for table in matches.values():
        columns = list(_in(table, by_cell, wishes, Territories in matches))
        found += [doubt for doubt in columns if doubt.column.role is Role.KEY][:1] or columns
    return [d for d in found if d.match.sheet in CORE and d.column.role is Role.KEY] or found


def _in(
    found: Match, problems: dict[str, Problem], wishes: Wishes, own_map: bool
) -> Iterator[DoubtfulColumn]:
    for column, position in found.positions.items():
        cells = [found.address(row, position) for row in found.cells(position)]
        faults = [problems[cell] for cell in cells if cell in problems]
        on_our_map = column.lookup is Lookup.TERRITORIES and not own_map
        is_usual = usual_names.is_usual(found.sheet, column) and not on_our_map
        slips = len(cells) // 2 if is_usual or column.role is Role.KEY else 0
        if len(faults) > slips and not _is_beyond_doubt(found, column, wishes):
            yield DoubtfulColumn(found, column, faults[0])


def _is_beyond_doubt(found: Match, column: Column[Any], wishes: Wishes) -> bool:
    """What the GM chose, and what the sheet would be worth nothing without."""
    ours = found.sheet.title
    if key(ours, column.name) in wishes:
        return True
    if column.role is Role.KEY:
        has_our_title = spelling(found.title) == spelling(ours)
        return key(ours) in wishes or (found.sheet in CORE and has_our_title)
    is_a_figure = found.sheet is Nations or spelling(found.label(column)) != spelling(column.name)
    return column in (Territories.owner, Territories.borders) or (
        column.role is Role.NEEDED and not is_a_figure
    )
