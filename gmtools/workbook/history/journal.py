"""The hidden Journal sheet: the game as it began, an entry for each resolve, and then the notes.

Records are stored by field name: a new field needs a default.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice

import msgspec

from gmtools.cells import Plain
from gmtools.core.cell_kinds import text_of
from gmtools.core.dice import Playing
from gmtools.core.orders import Stage
from gmtools.core.records import GmResult
from gmtools.workbook.headers import Remembered
from gmtools.workbook.history.lists import ListSheet
from gmtools.workbook.history.states import HandEdit, Line, State, digest, naming_columns, stored
from gmtools.workbook.packing import Record, Records
from gmtools.workbook.sheets.logs import JournalSheet as Sheet
from gmtools.workbook.table import Table, Tables

_START, _NOTES = "start", "notes"


@dataclass(frozen=True)
class RowChange:
    """`names` are the cells that tell the row from others. `cells` holds (old, new) by column."""

    number: int
    names: dict[str, str]
    cells: dict[str, tuple[Plain, Plain]]
    added: bool = False


@dataclass(frozen=True)
class JournalEntry:
    """One resolve, and the `state` that it left. The game as it began is an entry of no stages."""

    turn: int
    stages: tuple[Stage, ...]
    changed: dict[str, list[RowChange]] = field(default_factory=dict)
    logged: dict[str, list[int]] = field(default_factory=dict)
    """A digest of each row that a log was given."""
    state: State = field(default_factory=dict)
    orders: list[tuple[str, int]] | None = None
    """The turn's rows on Orders, each as its nation and a digest of the rest."""
    later_orders: tuple[int, ...] = ()
    """A digest of each row that was already on Orders for a later turn."""
    lists: dict[str, ListSheet] = field(default_factory=dict)
    """The GM's own sheets that rules read, by title."""


@dataclass
class UndoneResolve:
    """A resolve that has been undone, and is yet to be played again."""

    turn: int
    stages: tuple[Stage, ...]
    used: list[HandEdit] | None = None
    """What the GM had typed before it. None if that is not on record."""
    set_aside: list[HandEdit] = field(default_factory=list)
    """What the GM had typed after it, which comes back when it is played again."""
    told: str = ""
    """If it ended the turn, the whole turn's record, as the Archive holds one."""
    next_secret: str = ""
    """The Dice Secret that it changed to, if it did."""
    sequence: list[int] = field(default_factory=list)
    """A digest of each order that it gave a Priority, by that number, which Undo has cleared."""
    list_marks: dict[str, int] = field(default_factory=dict)
    """The mark of each of the GM's own sheets, as it was read."""
    old_lists: dict[str, ListSheet] = field(default_factory=dict)
    """Those that it is to read again as they were, each with the mark that it had at the undo."""


@dataclass(frozen=True)
class Question:
    """An edit that gmtools cannot take back or put back. It is open while the row is `as_asked`."""

    turn: int
    stage: Stage
    edit: HandEdit
    as_asked: Line | None
    text: str
    is_after_replay: bool


@dataclass(frozen=True)
class RolledAhead:
    """TN-06: a result that the GM was shown before the resolve, and the Dice Phrase that it had."""

    result: GmResult
    phrase: str


@dataclass(frozen=True)
class Errata:
    """What the public is to be told of the playing `now`, if it was told one that it `was`."""

    was: list[str]
    now: str
    sections: list[tuple[int, list[str]]]


@dataclass
class Notes:
    """What the workbook remembers besides its resolves."""

    file: str = ""
    """The name of its file when the game was last named, without the ending."""
    sheets: dict[str, Remembered] = field(default_factory=dict)
    undone: list[UndoneResolve] = field(default_factory=list)
    """The last of them is the next to be played."""
    questions: list[Question] = field(default_factory=list)
    playings: dict[str, list[Playing]] = field(default_factory=dict)
    """By turn, the dice that players may have seen before it was undone."""
    secret_marks: dict[str, int] = field(default_factory=dict)
    """By turn, a digest of the orders that were marked secret when it was played."""
    rolled_ahead: dict[str, dict[str, RolledAhead]] = field(default_factory=dict)
    """By turn, and then as in the turn's memo. Undo leaves these, since the GM has seen them."""
    changes_told: dict[str, list[str]] = field(default_factory=dict)
    """By turn, its changes to the rules that were published with the turn before. These too."""
    messages_sent: dict[str, list[int]] = field(default_factory=dict)
    """By turn, a digest of each row of Messages that its briefings took. Undo leaves these too."""
    errata: dict[str, Errata] = field(default_factory=dict)
    """By turn, its latest errata, in no forum's markup."""


def changes_to(table: Table) -> list[RowChange]:
    """The cells that are about to be written to a table, row by row, with their old values."""
    rows, found = {row.number: row for row in table.rows}, []
    for number, cells in sorted(table.changes.items()):
        if number == table.header_row:
            continue
        row = rows.get(number)
        before = {c: row.current(c) if row else None for c in (*naming_columns(table), *cells)}
        found.append(
            RowChange(
                number,
                {c.name: text_of(cells.get(c, before[c])) for c in naming_columns(table)},
                {c.name: (stored(before[c]), stored(new)) for c, new in cells.items()},
                added=row is None,
            )
        )
    return found


def record_changes(entry: JournalEntry, tables: Tables) -> None:
    """Note in the entry all that is about to be written to the tables."""
    for table in (table for table in tables if table.changes and table.sheet is not Sheet):
        if table.is_log:
            rows = (cells for number, cells in table.changes.items() if number > table.header_row)
            digests = [digest(map(cells.get, table.columns)) for cells in rows]
            entry.logged[table.sheet.title] = digests
        else:
            entry.changed[table.sheet.title] = changes_to(table)


class Journal:
    """Changes to `notes`, and what is pushed and popped, become edits in `store`."""

    def __init__(self, tables: Tables) -> None:
        self._table = tables.open(Sheet, whole=False)
        self._records = Records(self._table)
        tail = list(islice(self._records, 2))
        is_an_entry = not tail or tail[0].stage in (_START, *Stage)
        self.stored_notes = None if is_an_entry else tail.pop(0)
        self.has_notes, self.notes, self._as_read = False, Notes(), b""
        if self.stored_notes and self.stored_notes.stage == _NOTES:
            self.has_notes, self.notes = True, self.stored_notes.decode(Notes)
            self._as_read = msgspec.json.encode(self.notes)
        self._last = tail[0] if tail else None
        self._popped: Record | None = None
        self._pushed: list[JournalEntry] = []

    @property
    def has_entries(self) -> bool:
        return self._last is not None

    @property
    def has_resolves(self) -> bool:
        return self._last is not None and self._last.stage != _START

    @cached_property
    def last(self) -> JournalEntry | None:
        return self._last.decode(JournalEntry) if self._last else None

    def entries(self) -> Iterator[JournalEntry]:
        """Newest first."""
        records = islice(self._records, bool(self.stored_notes), None)
        return (record.decode(JournalEntry) for record in records)

    def push(self, entry: JournalEntry) -> None:
        self._pushed.append(entry)

    def push_start(self, start: JournalEntry) -> None:
        self._pushed.insert(0, start)

    def pop(self) -> None:
        self._popped = self._last

    def store(self) -> None:
        notes = msgspec.json.encode(self.notes)
        if not self._popped and not self._pushed and notes == self._as_read:
            return
        gone = filter(None, (self._popped, self.stored_notes))
        self._table.clear(row for record in gone for row in record.rows)
        for entry in self._pushed:
            stage = entry.stages[-1].value if entry.stages else _START
            self._records.append(entry.turn, stage, entry)
        self._records.append(0, _NOTES, self.notes)
        self._popped, self._pushed, self._as_read = None, [], notes
