"""The game's cells at one moment, and how the rows of two such moments belong together."""

import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from gmtools.cells import Plain
from gmtools.core.cell_kinds import text_of
from gmtools.core.columns import Column, Role
from gmtools.mechanics.conditions import OngoingOrders
from gmtools.mechanics.diplomacy import DiplomacySheet
from gmtools.mechanics.ratio_combat import Forces, StandingOrders
from gmtools.names import squeeze, tidy
from gmtools.workbook.sheets import GAME_SHEETS, RULE_SHEETS
from gmtools.workbook.sheets.panels import Inbox, MessagesSheet, NewsSheet
from gmtools.workbook.sheets.rules import Settings
from gmtools.workbook.sheets.world import Orders, PendingSheet
from gmtools.workbook.table import Row, Table, Tables


def stored(value: Plain) -> Plain:
    """Excel gives every number as a float."""
    return int(value) if isinstance(value, float) and value.is_integer() else value


def digest(values: Iterable[Plain]) -> int:
    """Of the text without its spacing."""
    text = "".join(map(kept, values))
    return zlib.crc32("".join(text.split()).encode("utf-8", "replace"))


State = dict[str, list[list[str]]]
"""Each sheet's column names, and then its rows."""
Line = dict[str, str]
"""One row, by column name."""
OldNames = Mapping[str, str]
"""What the GM has renamed by hand: each old name, by the new one."""

_OF_WORDS = (Orders, Inbox, MessagesSheet, NewsSheet)
WATCHED = [s for s in (*GAME_SHEETS, *RULE_SHEETS) if s not in _OF_WORDS]
"""The sheets that hold the game and its rules."""
UNKNOWN = "\0"
"""Starts a cell of which only a digest, or nothing, is on record."""
_PLACES = (
    Forces.location,
    StandingOrders.place,
    PendingSheet.subject,
    PendingSheet.other,
    DiplomacySheet.territory,
)
_MOST_COMPARED = 200
"""With more rows than this both gone and new, the GM has replaced them, not changed them."""


@dataclass(frozen=True)
class HandEdit:
    """A row before and after the GM changed, added or removed it. `number` is where it stood."""

    sheet: str
    was: Line | None
    now: Line | None
    number: int = 0
    is_formula: bool = False

    def columns(self) -> list[str]:
        """Those that differ, in a row that was neither added nor removed."""
        was, now = self.was or {}, self.now or {}
        return [name for name in now if name in was and not same(was[name], now[name])]


def watched(tables: Tables) -> list[Table]:
    """The tables that hold this game's state and rules."""
    return [tables[sheet] for sheet in WATCHED if tables.layout.columns(sheet)]


def typed_columns(table: Table) -> list[Column[Any]]:
    """The columns that a GM may type in, as against those that are only shown."""
    return [column for column in table.columns if column.role is not Role.SHOWN]


def naming_columns(table: Table) -> list[Column[Any]]:
    """The same order may stand in many turns, and the same unit in many places."""
    others = (*_PLACES, OngoingOrders.since, OngoingOrders.carried)
    return [c for c in table.columns if c.role is Role.KEY or c.name == "Turn" or c in others]


def key_of(table: Table, line: Line, old_names: OldNames) -> tuple[str, ...]:
    """The cells that tell a row from the others, with each renamed thing under its old name."""
    texts = (text_of(line.get(column.name, "")) for column in naming_columns(table))
    return tuple(old_names.get(text, text) for text in texts)


def name_of(table: Table, line: Line) -> str:
    """What the GM would call the row."""
    keys = (column for column in table.columns if column.role is Role.KEY)
    return ", ".join(filter(None, dict.fromkeys(text_of(line.get(c.name, "")) for c in keys)))


def kept(value: Plain) -> str:
    """A cell as the text that a state keeps of it."""
    if isinstance(value, str):
        return value
    return "" if value is None else str(value) if type(value) is int else text_of(value)


def as_cell(text: str) -> Plain:
    """The cell that `kept` was given."""
    if not text.removeprefix("-").replace(".", "", 1).isdecimal() or len(text) > 16:
        return text or None
    number = float(text) if "." in text else int(text)
    return number if text_of(number) == text else text


def same(was: str, now: str) -> bool:
    """Whether a cell is as it was, also where only a digest of it was kept."""
    if was.startswith(UNKNOWN):
        return was == f"{UNKNOWN}{digest([now]):x}"
    return was == now or text_of(was) == text_of(now)


def line_of(row: Row) -> Line:
    """A row of a sheet as a state would keep it."""
    return {column.name: kept(row.current(column)) for column in typed_columns(row.table)}


def lines_in(state: State, title: str) -> list[Line]:
    """The rows of one sheet in a state."""
    names, *rows = state.get(title, [[]])
    return [dict(zip(names, row, strict=True)) for row in rows]


def settings_in(state: State) -> dict[str, str]:
    """The value of each setting that is on record in a state, by its squeezed name."""
    lines = lines_in(state, Settings.title)
    cells = {squeeze(line[Settings.setting.name]): line[Settings.value.name] for line in lines}
    return {name: tidy(text) for name, text in cells.items() if not text.startswith(UNKNOWN)}


def as_state(lines: Iterable[Line], names: list[str]) -> list[list[str]]:
    """Rows as a state holds them: the names of the columns, and then their cells."""
    return [names, *([line[name] for name in names] for line in lines)]


def state_as_written(tables: Tables) -> State:
    """The game's cells as they will be once the pending changes are made."""

    def rows_of(table: Table) -> list[list[str]]:
        columns, rows = typed_columns(table), table.as_written().values()
        return [[c.name for c in columns], *([kept(row.get(c)) for c in columns] for row in rows)]

    return {table.sheet.title: rows_of(table) for table in watched(tables)}


def since(table: Table, state: State, old_names: OldNames) -> list[tuple[HandEdit, Row | None]]:
    """Every row of the state and of the sheet, changed or not, with where it is on the sheet."""
    old, new = lines_in(state, table.sheet.title), [line_of(row) for row in table.rows]
    found = []
    for was, at in paired(table, old, new, old_names):
        row, now = (None, None) if at is None else (table.rows[at], new[at])
        if was and now and old_names:  # A name that was replaced along with its owner's is no edit.
            now = {c: was[c] if old_names.get(v) == was.get(c, 0) else v for c, v in now.items()}
        found.append((HandEdit(table.sheet.title, was, now, row.number if row else 0), row))
    return found


def edits_since(tables: Tables, state: State, old_names: OldNames) -> dict[Table, list[HandEdit]]:
    """What the GM has changed, on each sheet that the state has."""
    return {
        table: [edit for edit, _ in since(table, state, old_names) if is_an_edit(edit)]
        for table in watched(tables)
        if table.sheet.title in state
    }


def is_an_edit(edit: HandEdit) -> bool:
    """Whether the row was in fact added, removed or changed."""
    return edit.was != edit.now and (edit.was is None or edit.now is None or bool(edit.columns()))


def paired(
    table: Table, old: Sequence[Line], new: Sequence[Line], old_names: OldNames
) -> Iterator[tuple[Line | None, int | None]]:
    """Each old line with the place of what it has become, and then the new lines that are left.

    Rows may have been sorted. They pair first if they are equal, then if the same cells name
    them, and last if most of their cells agree.
    """
    if old == new:
        yield from zip(old, range(len(new)), strict=True)
        return
    shared = [name for name in old[0] if name in new[0]] if old and new else []
    pairs: dict[int, int] = {}
    for mark in (
        lambda line: tuple(line[name] for name in shared),
        lambda line: key_of(table, line, old_names),
    ):
        free: dict[tuple[str, ...], list[int]] = {}
        for at in sorted(set(range(len(new))).difference(pairs.values()), reverse=True):
            free.setdefault(mark(new[at]), []).append(at)
        for number, line in enumerate(old):
            if number not in pairs and (places := free.get(mark(line))):
                pairs[number] = places.pop()
    _pair_the_alike(old, new, shared, pairs)
    yield from ((line, pairs.get(number)) for number, line in enumerate(old))
    yield from ((None, at) for at in sorted(set(range(len(new))).difference(pairs.values())))


def _pair_the_alike(
    old: Sequence[Line], new: Sequence[Line], shared: list[str], pairs: dict[int, int]
) -> None:
    gone = [number for number in range(len(old)) if number not in pairs]
    fresh = set(range(len(new))).difference(pairs.values())
    if len(gone) * len(fresh) > _MOST_COMPARED**2:
        return

    def likeness(was: Line, now: Line) -> float:
        filled = [same(was[name], now[name]) for name in shared if was[name] or now[name]]
        return sum(filled) / len(filled) if filled else 0

    scores = ((-likeness(old[n], new[at]), abs(n - at), n, at) for n in gone for at in fresh)
    for score, _, number, at in sorted(scores):
        if score < -0.5 and number not in pairs and at in fresh:
            pairs[number] = at
            fresh.remove(at)
