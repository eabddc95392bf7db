"""A nation or a territory that the GM has renamed in its own row, and perhaps nowhere else.

Both names then serve. Dice and accounts go by name, so a turn that is half done, or is being played
again, keeps the name that it had (TN-03). The next new turn takes up the new one.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from gmtools.names import fold, tidy
from gmtools.workbook.history import states
from gmtools.workbook.history.journal import Undone
from gmtools.workbook.history.states import Line, OldNames, State
from gmtools.workbook.row import Row
from gmtools.workbook.schema import Column, Sheet
from gmtools.workbook.sheets.world import Nations, Territories
from gmtools.workbook.state.binding import Tables

_MARKS: dict[type[Sheet], tuple[int, tuple[Column[Any], ...]]] = {
    Nations: (2, (Nations.player, Nations.colour, Nations.capital)),
    Territories: (1, (Territories.borders,)),
}
"""A row is the same thing under another name if so many of these cells are filled and as before,
or if one is and so is the whole row."""
_ALIASES = {Nations: Nations.aliases, Territories: Territories.aliases}
_KEYS = {sheet.title: sheet.columns[0].name for sheet in _MARKS}
_MOST_AT_ONCE = 100


@dataclass(frozen=True)
class HandRename:
    row: Row
    old: str
    new: str


def find(tables: Tables, state: State) -> list[HandRename]:
    """Those since that state, where there is no doubt which row was which."""
    return [rename for sheet in _MARKS for rename in _on_sheet(tables, sheet, state)]


def _on_sheet(tables: Tables, sheet: type[Sheet], state: State) -> Iterator[HandRename]:
    key = sheet.columns[0]
    old = {tidy(line[key.name]): line for line in states.lines_in(state, sheet.title)}
    new = {tidy(states.kept(row.current(key))): row for row in tables[sheet].rows}
    gone, fresh = ([n for n in a if n and n not in b] for a, b in ((old, new), (new, old)))
    if len(gone) * len(fresh) > _MOST_AT_ONCE**2:
        return
    pairs = [(was, now) for was in gone for now in fresh if _is_the_same(old[was], new[now])]
    for was, now in pairs:
        if sum(was == one or now == other for one, other in pairs) == 1:
            yield HandRename(new[now], was, now)


def _is_the_same(was: Line, row: Row) -> bool:
    sheet, now = row.table.sheet, states.line_of(row)
    old, new = (line[sheet.columns[0].name] for line in (was, now))
    if fold(old) in map(fold, (new, *row[_ALIASES[sheet]])):
        return True
    enough, marks = _MARKS[sheet]
    same = {
        c
        for c in now
        if c in was and (states.same(was[c], now[c]) or (was[c], now[c]) == (old, new))
    }
    kept = sum(bool(was.get(mark.name)) and mark.name in same for mark in marks)
    return kept >= (1 if same == now.keys() & was.keys() else enough)


def old_names(renames: list[HandRename]) -> OldNames:
    return {rename.new: rename.old for rename in renames}


def read_under_old_names(
    renames: list[HandRename], undone: Undone | None = None
) -> list[HandRename]:
    """Or under those that an `undone` resolve was played with. Gives the renames that it knew."""
    used = {
        (edit.sheet, tidy(edit.was[key])): tidy(edit.now[key])
        for edit in (undone and undone.used) or ()
        if edit.was and edit.now and (key := _KEYS.get(edit.sheet))
    }
    known = []
    for rename in renames:
        row, sheet = rename.row, rename.row.table.sheet
        name = used.get((sheet.title, rename.old), rename.old)
        if name == rename.new:
            known.append(rename)
        else:
            row.stand_in(sheet.columns[0], name)
            others = [other for other in (rename.old, rename.new) if fold(other) != fold(name)]
            row.understand(_ALIASES[sheet], _with(row[_ALIASES[sheet]], others))
    return known


def take_up(rename: HandRename) -> None:
    """Read the old name as an alias, and write it as one."""
    row, column = rename.row, _ALIASES[rename.row.table.sheet]
    if fold(rename.old) != fold(rename.new):
        aliases = _with(row[column], [rename.old])
        row.put(column, tuple(" ".join(column.kind.read(a)) for a in aliases))  # Without commas.
        row.understand(column, aliases)


def _with(aliases: tuple[str, ...], more: list[str]) -> tuple[str, ...]:
    known = set(map(fold, aliases))
    return (*aliases, *(name for name in more if fold(name) not in known))
