"""TN-06: what the GM has typed since the last resolve is logged, and stands."""

from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import Any

from gmtools import english
from gmtools.cells import Plain
from gmtools.model.events import GM_ONLY, News, Topic
from gmtools.problems import quote
from gmtools.workbook.history.journal import State
from gmtools.workbook.history.prints import digest, text_of
from gmtools.workbook.schema import Column, Role
from gmtools.workbook.sheets import GAME_SHEETS, RULE_SHEETS
from gmtools.workbook.sheets.inbox import Inbox
from gmtools.workbook.sheets.publishing import NewsSheet
from gmtools.workbook.sheets.rules import DICE_PHRASE, DICE_SECRET, Settings
from gmtools.workbook.sheets.world import Nations, Orders
from gmtools.workbook.state.binding import Tables
from gmtools.workbook.table import Table

Line = dict[str, str]
_WATCHED = [
    sheet for sheet in (*GAME_SHEETS, *RULE_SHEETS) if sheet not in (Orders, Inbox, NewsSheet)
]
_LONGEST_KEPT = 60
_DIGEST = "\0"
"""Starts what is kept of a long or a secret cell."""
_MOST_TOLD = 100


def _watched(tables: Tables) -> list[Table]:
    found = (tables[sheet] for sheet in _WATCHED if tables.layout.columns(sheet))
    return [table for table in found if not table.is_log]


def _kept(value: Plain, column: Column[Any]) -> str:
    if isinstance(value, str) and len(value) > _LONGEST_KEPT and column.role is not Role.KEY:
        return f"{_DIGEST}{digest([value]):x}"
    return text_of(value)


def _rows_of(table: Table) -> list[list[str]]:
    columns = [column for column in table.columns if column.role is not Role.SHOWN]
    rows = table.as_written().values()
    kept = [[_kept(cells.get(column), column) for column in columns] for cells in rows]
    if table.sheet is Settings:
        kept = [row for row in kept if row[0] not in (DICE_PHRASE.name, DICE_SECRET.name)]
    return [[column.name for column in columns], *kept]


def state_as_written(tables: Tables) -> State:
    return {table.sheet.title: _rows_of(table) for table in _watched(tables)}


def noticed(tables: Tables, before: State) -> list[News]:
    """Call this before anything is written. Only the GM is told: a cell may hold a secret."""
    found = []
    for table in _watched(tables):
        if table.sheet.title not in before:
            continue
        edits = _edits(table, before[table.sheet.title], _rows_of(table))
        stories = list(islice(edits, _MOST_TOLD))
        if more := sum(1 for _ in edits):
            stories.append(("", f"makes {english.count(more, 'more change')}"))
        found += [
            News(
                topic=Topic.RULING,
                rule="TN-06",
                story=f"By hand, on {table.title}, the GM {story}.",
                nation=nation,
                audience=GM_ONLY,
            )
            for nation, story in stories
        ]
    return found


def _differing(old: list[list[str]], new: list[list[str]]) -> tuple[list[Line], list[Line]]:
    """The rows that are only in the old, and only in the new, by the columns that both have."""
    shared = [name for name in new[0] if name in old[0]]

    def counted(rows: list[list[str]]) -> Counter[tuple[str, ...]]:
        places = [rows[0].index(name) for name in shared]
        return Counter(tuple(row[place] for place in places) for row in rows[1:])

    def lines(rows: Counter[tuple[str, ...]]) -> list[Line]:
        return [dict(zip(shared, row, strict=True)) for row in sorted(rows.elements())]

    was, now = counted(old), counted(new)
    return lines(was - now), lines(now - was)


def _edits(table: Table, old: list[list[str]], new: list[list[str]]) -> Iterator[tuple[str, str]]:
    """Each with the nation that it concerns, if any."""
    if old == new:
        return
    keys = [column.name for column in table.columns if column.role is Role.KEY]

    def name_of(line: Line) -> str:
        return ", ".join(line.get(key, "") for key in keys)

    removed, added = _differing(old, new)
    gone: dict[str, list[Line]] = {}
    for line in removed:
        gone.setdefault(name_of(line), []).append(line)
    for line in added:
        name, nation = name_of(line), line.get(Nations.nation.name, "")
        if not gone.get(name):
            yield nation, f"adds {name}"
            continue
        was = gone[name].pop(0)
        for column in (column for column in line if line[column] != was[column]):
            yield nation, f"changes {column} of {name}{_from_to(was[column], line[column])}"
    for name, lines in gone.items():
        yield from ((line.get(Nations.nation.name, ""), f"removes {name}") for line in lines)


def _from_to(old: str, new: str) -> str:
    ends = (("from", old), ("to", new))
    return "".join(f" {word} {in_words(text)}" for word, text in ends if text[:1] != _DIGEST)


def in_words(text: str) -> str:
    is_number = text.removeprefix("-").replace(".", "", 1).isdecimal()
    return text if is_number else quote(text) if text else "blank"
