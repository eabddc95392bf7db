"""Rewrites the displays on Start and Update, around whatever the GM has put near them."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import Any

from gmtools import english
from gmtools.cells import (
    AddSheet,
    Edit,
    Faulty,
    Grid,
    Host,
    ScrollPosition,
    SetCell,
    SetLink,
    address,
)
from gmtools.core.columns import Column, Sheet
from gmtools.core.game import Game
from gmtools.core.orders import Stage
from gmtools.long_lists import LONGEST_IN_FULL, grouped
from gmtools.mechanics.players import conduct
from gmtools.names import alphabetical
from gmtools.posts.orders.vocabulary import Vocabulary
from gmtools.problems import Findings, InputError, Problem
from gmtools.turn.standings import snapshot
from gmtools.workbook import headers, messages
from gmtools.workbook.added_sheet import new_sheet
from gmtools.workbook.memory_book import after_edits
from gmtools.workbook.order_sheet.autopilot_rows import is_the_autopilots
from gmtools.workbook.settings import SettingValues
from gmtools.workbook.sheet_names import Naming, among, apart, key
from gmtools.workbook.sheets.answers import ProblemsSheet
from gmtools.workbook.sheets.panels import (
    MessagesSheet,
    ReportPanel,
    StandingsPanel,
    TurnPanel,
    UpdatePanel,
)
from gmtools.workbook.sheets.rules import TURN, Settings
from gmtools.workbook.sheets.tabs import TABS, TabsPanel, group_of
from gmtools.workbook.sheets.world import Orders
from gmtools.workbook.table import Table, Tables
from gmtools.workbook.table_layout import ANNEX


class Sent(StrEnum):
    SENT = "sent"
    WAITING = "waiting"
    SUSPENDED = "suspended"


def senders(orders: Table, game: Game, blank_turn: int) -> dict[str, Sent]:
    """Each nation that has sent orders or has a player. A row with no Turn is for `blank_turn`."""
    written = {
        row[Orders.nation]
        for row in orders.rows
        if (blank_turn if row[Orders.turn] is None else row[Orders.turn]) == game.turn
        and row.is_filled(Orders.order)
        and not is_the_autopilots(row)
    }
    present = set(map(Vocabulary(game).nations.sole, written)) if written else set()
    played = conduct.played(game)
    states = {}
    for nation in game.nations_in_play():
        if conduct.is_suspended(nation, game.turn):
            states[nation.name] = Sent.SUSPENDED
        elif nation.name in present:
            states[nation.name] = Sent.SENT
        elif nation.name in played:
            states[nation.name] = Sent.WAITING
    return states


_ROWS_ABOVE = 2
"""So that a turn with no orders yet does not look like an empty sheet."""


def orders_of_this_turn(host: Host) -> ScrollPosition:
    """At the first of them, or else where the first will go."""
    tables = Tables(host, Findings())
    turn, orders = SettingValues(tables[Settings])[TURN], tables[Orders]
    current = (row.number for row in orders.rows if row[Orders.turn] in (None, turn))
    row = next(current, orders.first_free_row)
    return ScrollPosition(
        orders.title, max(row - _ROWS_ABOVE, 1), row, orders.positions[Orders.nation]
    )


Line = Mapping[Column[Any], Any]
_REPORT_LINES = 500
_CELL = re.compile(r"![A-Z]+\d+$")


@dataclass(frozen=True, slots=True)
class FileNote(Problem):
    """A line of the report that links to a file. `where` is a few words that fit its column."""

    path: Path


class Panel:
    """A display that was found on its sheet."""

    def __init__(self, title: str, grid: Grid, header: headers.Header, sheet: type[Sheet]) -> None:
        self.title, self._grid, self._header, self._sheet = title, grid, header, sheet

    @classmethod
    def find(cls, host: Host, sheet: type[Sheet]) -> "Panel | None":
        title = Naming(host).find(sheet)
        if title is None:
            return None
        return cls._on(title, host.read(title), sheet)

    def beside(self, sheet: type[Sheet]) -> "Panel | None":
        """Another display on the same sheet."""
        return self._on(self.title, self._grid, sheet)

    @classmethod
    def _on(cls, title: str, grid: Grid, sheet: type[Sheet]) -> "Panel | None":
        header = headers.locate(grid, sheet.columns)
        whole = header and len(header.positions) == len(sheet.columns)
        return cls(title, grid, header, sheet) if header and whole else None

    def texts(self, column: Column[Any]) -> dict[int, str]:
        """All that stands in a column below the header, whoever wrote it, by row."""
        position = self.position(column)
        filled = (row for row, cells in self._grid.filled.items() if position in cells)
        rows = range(self._header.row + 1, max(filled) + 1)
        values = {row: self._grid.value(row, position) for row in rows}
        for row, value in values.items():
            if isinstance(value, Faulty):
                where = address(self.title, row, position)
                raise InputError([Problem(where, f"this cell {value.why}.")])
        return {row: "" if value is None else str(value) for row, value in values.items()}

    def position(self, column: Column[Any]) -> int:
        return self._header.positions[column]

    def row(self, line: int) -> int:
        return self._header.row + line

    def _cell(self, line: int, column: Column[Any]) -> object:
        cells = self._grid.filled.get(self._header.row + line, {})
        return cells.get(self._header.positions[column])

    def set_line(self, line: int, values: Line) -> list[Edit]:
        edits: list[Edit] = []
        for column, position in self._header.positions.items():
            cell = column.kind.write(values[column]) if column in values else None
            if cell != self._cell(line, column):
                edits.append(SetCell(self.title, self._header.row + line, position, cell))
        return edits

    def _owned(self) -> int:
        if self._sheet is UpdatePanel:  # The GM edits the post, and may add or delete lines.
            lines = (row - self._header.row for row in self._grid.filled if row > self._header.row)
            return max(
                (n for n in lines if type(self._cell(n, UpdatePanel.line)) is int), default=0
            )
        owned = 0
        while self._cell(owned + 1, self._sheet.columns[0]) in (owned + 1, str(owned + 1)):
            owned += 1
        return owned

    def room(self, wanted: int) -> int:
        """How many lines fit before they would run into something of the GM's."""
        room = self._owned()
        while room < wanted and all(self._cell(room + 1, c) is None for c in self._sheet.columns):
            room += 1
        return min(room, wanted)

    def show(self, lines: Sequence[Line]) -> list[Edit]:
        shown, counter = self.room(len(lines)), self._sheet.columns[0]
        return [
            edit
            for n in range(1, max(shown, self._owned()) + 1)
            for edit in self.set_line(n, {counter: n, **lines[n - 1]} if n <= shown else {})
        ]


def show_desk(tables: Tables, game: Game, next_stage: Stage, turn_as_read: int) -> list[Edit]:
    """`turn_as_read` is the game's turn before any stage was played on it."""
    host, world, edits = tables.host, snapshot(game), []
    sent = {} if game.is_over else senders(tables[Orders], game, turn_as_read)
    if panel := Panel.find(host, TurnPanel):
        waiting = alphabetical(name for name in sent if sent[name] is Sent.WAITING)
        have_sent = sum(state is Sent.SENT for state in sent.values())
        asked = english.if_any(len(messages.unanswered(tables)), "question")
        questions = asked and f"you ({asked} on {tables.apart(MessagesSheet).title})"
        state: Line = {
            TurnPanel.turn: game.turn,
            TurnPanel.game: game.title,
            TurnPanel.next_step: next_stage.title(),
            TurnPanel.defcon: world.defcon,
            TurnPanel.orders_in: f"{have_sent:,} of {have_sent + len(waiting):,}",
            TurnPanel.waiting: _awaited(waiting, have_sent, questions),
        }
        over: Line = {
            TurnPanel.turn: game.turn - 1,
            TurnPanel.next_step: "Game over",
            TurnPanel.orders_in: "closed",
            TurnPanel.waiting: questions or "no one",
        }
        edits += panel.set_line(1, {**state, **over} if game.is_over else state)
    if panel := panel.beside(StandingsPanel) if panel else Panel.find(host, StandingsPanel):
        lines: list[Line] = [
            {
                StandingsPanel.nation: nation.name,
                StandingsPanel.orders: str(sent.get(nation.name, "")),
                StandingsPanel.power: nation.bloc or (nation.power.value if world.defcon else ""),
                StandingsPanel.territories: nation.territories,
                StandingsPanel.income: nation.income,
                StandingsPanel.forces: ", ".join(
                    f"{what} {n:,}" for what, n in nation.forces.items() if n
                ),
            }
            for nation in world.nations
            if nation.territories or nation.name in sent
        ]
        edits += panel.show(lines)
    if panel := panel and panel.beside(TabsPanel):
        edits += _show_tabs(panel, tables)
    return edits


def _show_tabs(panel: Panel, tables: Tables) -> list[Edit]:
    """A link to each of the game's sheets, with those that are about to be added."""
    naming, groups = tables.naming, dict[str, str]()
    titles = [*tables.host.sheet_names(), *(t.title for t in tables if t.changes and not t.exists)]
    for sheet in TABS:
        names = (apart(sheet.title), naming.title(sheet.title), sheet.title, *sheet.other_titles)
        is_mapped = names[1] != sheet.title
        annex = naming.entries.get(key(sheet.title, ANNEX), "")
        for title in (among(titles, names[is_mapped:]), annex and among(titles, [annex])):
            if title:
                groups.setdefault(title, group_of(sheet).name)
    edits = panel.show([{TabsPanel.sheet: t, TabsPanel.group: g} for t, g in groups.items()])
    column = panel.position(TabsPanel.sheet)
    places = [edit for edit in edits if isinstance(edit, SetCell) and edit.column == column]
    return [*edits, *(_link(titles, place) for place in places)]


def _awaited(names: list[str], have_sent: int, the_gm: str) -> str:
    if not have_sent:
        names = ["everyone" if names else "players: name them on Nations"]
    return english.join(filter(None, (the_gm, *english.shortened(names, 3)))) or "no one"


def has_report(host: Host) -> bool:
    """Whether Start has a place to show what a press did."""
    return Panel.find(host, ReportPanel) is not None


def show_report(host: Host, headline: str, notes: Sequence[Problem]) -> list[Edit] | None:
    """None if Start has no place for a report. A long one is grouped, and is whole on Problems."""
    panel = Panel.find(host, ReportPanel)
    if panel is None:
        return None
    of_the_workbook = [note for note in notes if note.where and not isinstance(note, FileNote)]
    others = [note for note in notes if not note.where or isinstance(note, FileNote)]
    is_long = len(of_the_workbook) > LONGEST_IN_FULL
    short = [*grouped(of_the_workbook), *others[:_REPORT_LINES]] if is_long else notes
    title, edits = _list_in_full(host, notes if is_long else [])
    if title:
        short = [*short, Problem(title, f"All {len(notes):,} lines are on this sheet.")]
    elif len(short := notes) >= _REPORT_LINES:
        rest = Problem("", f"And {len(notes) - _REPORT_LINES + 2:,} more.")
        short = [*notes[: _REPORT_LINES - 2], rest]
    titles = [*host.sheet_names(), title] if title else host.sheet_names()
    return edits + _show_notes(panel, ReportPanel, [Problem("", headline), *short], titles)


def _list_in_full(host: Host, notes: Sequence[Problem]) -> tuple[str, list[Edit]]:
    """The sheet that takes these notes, if any does, and the edits. With none, it is emptied."""
    naming, added = Naming(host), list[Edit]()
    if naming.find(ProblemsSheet) is None:
        if not notes:
            return "", []
        added.append(new_sheet(naming.new_title(ProblemsSheet), ProblemsSheet.columns))
    panel = Panel.find(after_edits(host, added) if added else host, ProblemsSheet)
    if panel is None or panel.room(len(notes)) < len(notes):
        return "", []
    edits = _show_notes(panel, ProblemsSheet, notes, host.sheet_names())
    if not added and host.obstacles(edits):
        return "", []
    return panel.title if notes else "", added + edits


def _show_notes(
    panel: Panel,
    sheet: type[ReportPanel] | type[ProblemsSheet],
    lines: Sequence[Problem],
    titles: Sequence[str],
) -> list[Edit]:
    """Each with a link to what it is about. `titles` are those of the workbook's sheets."""
    edits = panel.show([{sheet.where: n.where, sheet.message: n.message} for n in lines])
    column = panel.position(sheet.where)
    places = [edit for edit in edits if isinstance(edit, SetCell) and edit.column == column]
    linked = (place for place in places if place.row <= panel.row(_REPORT_LINES))
    links = {place.row: _link(titles, place) for place in linked}
    for line, note in enumerate(lines[: panel.room(len(lines))], 1):
        if isinstance(note, FileNote):  # The same words may now lead to another file.
            links[panel.row(line)] = SetLink(
                panel.title, panel.row(line), column, note.where, note.path
            )
    return [*edits, *links.values()]


def _link(titles: Sequence[str], place: SetCell) -> SetLink:
    """A line may be about a cell, a sheet, or neither."""
    where = str(place.value or "")
    sheet, _, cell = where.rpartition("!") if _CELL.search(where) else (where, "", "A1")
    target = None
    if sheet in titles:
        target = "'{}'!{}".format(sheet.replace("'", "''"), cell)
    return SetLink(*place[:3], where, target)


def show_update(host: Host, text: str) -> list[Edit]:
    """The edits that put an update on the Update sheet, a line to a row."""
    lines: list[Line] = [{UpdatePanel.text: line} for line in text.splitlines()]
    naming, added = Naming(host), list[Edit]()
    if naming.find(UpdatePanel) is None:
        widths = {column.name: column.width for column in UpdatePanel.columns}
        added.append(AddSheet(naming.title(UpdatePanel.title), widths, hidden=False))
    panel = Panel.find(after_edits(host, added) if added else host, UpdatePanel)
    if panel is None or panel.room(len(lines)) < len(lines):
        message = "this sheet holds something of yours where the update goes. Rename the sheet."
        raise InputError([Problem(UpdatePanel.title, message)])
    return added + panel.show(lines)
