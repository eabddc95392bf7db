"""The first step in reading any workbook: is it a game, and what did it have when last seen?"""

from functools import cached_property
from typing import Any

from gmtools.cells import LAST_ROW, Edit, Grid, Host, OldRows, Skims
from gmtools.core.columns import Column, Layout, Role, Sheet
from gmtools.problems import Findings, InputError, Problem
from gmtools.workbook import migrations
from gmtools.workbook.headers import Remembered
from gmtools.workbook.history import states
from gmtools.workbook.history.journal import Journal, JournalEntry
from gmtools.workbook.history.states import State
from gmtools.workbook.settings import SettingValues, switches_in
from gmtools.workbook.sheets import TABLES
from gmtools.workbook.sheets import rules as declared
from gmtools.workbook.sheets.logs import Archive
from gmtools.workbook.sheets.panels import Inbox
from gmtools.workbook.sheets.rules import Settings
from gmtools.workbook.sheets.world import Nations, Orders, Territories
from gmtools.workbook.table import Table, Tables

_RECENT_TURNS = 2


class GameTables(Tables):
    """The tables of a game, read against what its Journal remembers, and brought up to this format.

    Whatever is written to them also brings that memory up to date. With `recent`, Orders may lack
    the rows that were carried out before `first_turn`, so that a long game stays quick.
    """

    is_new = False
    """Set on a workbook that has just been made, so that its start is remembered."""

    first_turn = 0

    def __init__(self, host: Host, recent: bool = False) -> None:
        super().__init__(host, Findings())
        if not any(map(self.naming.find, (Settings, Nations, Territories))):
            raise InputError(
                "This workbook is not a game: it has no Settings, Nations or Territories sheet."
                " Make it one with gmtools adopt, or start one with gmtools new."
            )
        settings = self.settings = SettingValues(self[Settings])
        if (version := settings[declared.VERSION]) > declared.FORMAT_VERSION:
            message = f"format {version} comes from a newer gmtools. Install that, or a later one."
            raise InputError([Problem(settings.where(declared.VERSION), message)])
        self.layout = settings.layout()
        self.journal = Journal(self)
        if not self.journal.has_notes:
            migrations.from_format_1(self, settings, self.journal)
        self.naming.known = {
            t for t, seen in self.journal.notes.sheets.items() if not seen.is_apart
        }
        if recent and (last := self.journal.last):
            self.first_turn = min(settings[declared.TURN], last.turn + 1) - _RECENT_TURNS

    def read(self, sheet: type[Sheet], title: str, last: int) -> Grid:
        """If Orders lacks a column, all of it is read, to see where there is room for one."""
        is_long = sheet is Orders and last == LAST_ROW and self.first_turn > 1
        if is_long and isinstance(self.host, Skims):
            head = self.glance(Orders)
            if head.grid and head.positions.keys() >= set(head.columns):
                columns = head.positions[Orders.turn], head.positions[Orders.status]
                old = OldRows(head.header_row, *columns, before=self.first_turn)
                return self.host.read_without(title, old)
        return super().read(sheet, title, last)

    def open(self, sheet: type[Sheet], whole: bool, findings: Findings | None = None) -> Table:
        """With the columns of the GM's that its rules have written to, so that Undo
        reaches them.
        """
        is_first = sheet in (Nations, Territories) and sheet not in self._tables
        table = super().open(sheet, whole, findings)
        last = self.journal.last if is_first and hasattr(self, "journal") else None
        for label in last.state.get(sheet.title, [[]])[0] if last else ():
            if table.place_of(label) and all(label != column.name for column in table.declared):
                table.own_column(label)
        return table

    @cached_property
    def last_state(self) -> State:
        """The game as the last resolve left it, or else as it began."""
        last = self.journal.last
        return last.state if last else migrations.start_of_format_1(self, self.settings)

    def lay_out_as(self, state: State) -> None:
        """Read the sheets of the systems that were on then, whichever are on now."""
        self.layout = Layout(switches_in(states.settings_in(state)), self.layout.laid_out)

    def remembered(self, sheet: type[Sheet]) -> Remembered | None:
        return self.journal.notes.sheets.get(sheet.title) if hasattr(self, "journal") else None

    def last_values(self, sheet: type[Sheet], column: Column[Any]) -> list[str] | None:
        last = self.journal.last
        if last is None or column.name not in last.state.get(sheet.title, [[]])[0]:
            return None
        return [line[column.name] for line in states.lines_in(last.state, sheet.title)]

    def depends_on(self, sheet: type[Sheet], column: Column[Any]) -> bool:
        is_a_record = sheet is Archive or (sheet is Orders and self.journal.has_resolves)
        return column.role is not Role.SHOWN or column is Inbox.read or is_a_record

    def edits(self, for_the_notes: bool = False) -> list[Edit]:
        """`for_the_notes` stores the Journal's notes even if nothing else has changed."""
        if for_the_notes or self.is_new or any(table.changes for table in self):
            self._remember()
        return super().edits()

    def _remember(self) -> None:
        journal, tables = self.journal, list(self)
        if not journal.has_entries:
            journal.push_start(
                JournalEntry(self.settings[declared.TURN], (), state=self.last_state)
            )
        if not journal.has_notes:
            opened = {table.sheet for table in tables}
            tables += [self.glance(s) for s in TABLES if s not in opened and self.layout.columns(s)]
            self.settings.put(declared.VERSION, declared.FORMAT_VERSION)
        for table in tables:
            is_there = table.columns and (table.exists or table.changes)
            if is_there and (table.sheet is Archive or not table.is_log):
                journal.notes.sheets.update(table.to_remember())
        journal.store()
