"""Tells a column that only shares a name with ours from one with a slip in it.

A trial reading of the adopted workbook does so: a Capital that lists cities, where the game wants
territories, has a problem in nearly every cell.
"""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from gmtools.cells import address
from gmtools.problems import Problem
from gmtools.workbook.adopting import usual
from gmtools.workbook.adopting.matching import Match
from gmtools.workbook.adopting.recognising import CORE, Matches
from gmtools.workbook.adopting.wishes import Wishes
from gmtools.workbook.naming import key, spelling
from gmtools.workbook.schema import Column, Lookup, Role
from gmtools.workbook.sheets.world import Nations, Territories


class Doubt(NamedTuple):
    """Where the column identifies the rows, the doubt is of the whole sheet."""

    match: Match
    column: Column[Any]
    example: Problem


def doubts(matches: Matches, problems: Sequence[Problem], wishes: Wishes) -> list[Doubt]:
    """The wrong sheet for the nations or the map makes all else look wrong, so that comes alone."""
    by_cell, found = {problem.where: problem for problem in problems}, []
    for table in matches.values():
        columns = list(_in(table, by_cell, wishes, Territories in matches))
        found += [doubt for doubt in columns if doubt.column.role is Role.KEY][:1] or columns
    return [d for d in found if d.match.sheet in CORE and d.column.role is Role.KEY] or found


def _in(
    found: Match, problems: dict[str, Problem], wishes: Wishes, own_map: bool
) -> Iterator[Doubt]:
    for column, position in found.positions.items():
        cells = [address(found.title, row, position) for row in found.cells(position)]
        faults = [problems[cell] for cell in cells if cell in problems]
        on_our_map = column.lookup is Lookup.TERRITORIES and not own_map
        is_usual = usual.is_usual(found.sheet, column) and not on_our_map
        slips = len(cells) // 2 if is_usual or column.role is Role.KEY else 0
        if len(faults) > slips and not _is_beyond_doubt(found, column, wishes):
            yield Doubt(found, column, faults[0])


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
