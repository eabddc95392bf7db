"""A sheet that is taken has to hold one table, of a size that gmtools can play."""

from collections.abc import Iterator
from itertools import count

from gmtools import limits
from gmtools.cells import address
from gmtools.problems import Problem
from gmtools.workbook import headers
from gmtools.workbook.adopting import usual
from gmtools.workbook.adopting.matching import Match
from gmtools.workbook.naming import spelling
from gmtools.workbook.schema import Role, Sheet
from gmtools.workbook.sheets import TABLES
from gmtools.workbook.sheets.world import Nations, Territories

_LIMITS: dict[type[Sheet], int] = {Nations: limits.NATIONS, Territories: limits.TERRITORIES}


def excess(found: Match) -> list[Problem]:
    limit = _LIMITS.get(found.sheet)
    if limit is None or len(found.values(found.keys[0])) <= limit:
        return []
    what = found.sheet.title.lower()
    return [Problem(found.title, f"there are more {what} than the limit of {limit:,}.")]


def _is_header(texts: set[str]) -> bool:
    for sheet in (sheet for sheet in TABLES if sheet.title in usual.RECOGNISED):
        named = [c for c in sheet.columns if texts.intersection(usual.headers(sheet, c))]
        if len(named) > 1 and any(column.role is Role.KEY for column in named):
            return True
    return False


def _after_gaps(found: Match) -> Iterator[int]:
    """The rows that follow an empty one, or a title that does."""
    filled = found.grid.filled
    return (row for row in found.rows if row - 1 not in filled or row - 2 not in filled)


def tables_below(found: Match) -> list[Problem]:
    """Their rows would be read as more of this one's."""
    for row in _after_gaps(found):
        texts = headers.texts_in(found.grid, row)
        is_below = found.positions[found.keys[0]] in texts and len(texts) > 1
        if is_below and _is_header(set(map(spelling, texts.values()))):
            message = (
                f"another table seems to start here, below the {found.sheet.title}. gmtools reads"
                " one table a sheet: cut and paste this one to a sheet of its own."
            )
            return [Problem(address(found.title, row, min(texts)), message)]
    return []


def tables_beside(found: Match) -> list[Problem]:
    """Past an empty column. They do no harm, but are not read."""
    gap = next(p for p in count(max(found.positions.values())) if p not in found.texts)
    beyond = {position: text for position, text in found.texts.items() if position > gap}
    if len(beyond) < 2 or not _is_header(set(map(spelling, beyond.values()))):
        return []
    message = "this table is not read, since gmtools reads one a sheet. Give it a sheet of its own."
    return [Problem(address(found.title, found.row, min(beyond)), message)]
