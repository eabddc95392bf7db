"""The rows of Nations as sign-ups change them, and the log that tells the GM's cells from ours."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from gmtools.cells import Edit, address
from gmtools.core.cell_kinds import NAMES
from gmtools.core.columns import Column
from gmtools.core.game import Standing
from gmtools.mechanics.dice_combat import DiceOnNations
from gmtools.names import fold, tidy
from gmtools.workbook import renames
from gmtools.workbook.gamebook import GameBook
from gmtools.workbook.sheets.logs import SignUpLog
from gmtools.workbook.sheets.panels import NewsSheet
from gmtools.workbook.sheets.world import Nations
from gmtools.workbook.table import Row

NAME, PLAYER, COLOUR = Nations.nation.name, Nations.player.name, Nations.colour.name
CLAIMS, HOME_AREA = Nations.claims.name, Nations.home_area.name
UPGRADES, CAPITAL = DiceOnNations.upgrades.name, Nations.capital.name
HISTORY = "its history"
"""In place of a column's name, for the nation's row on News."""
_LONGEST_KEPT = 100
_COLUMNS = {column.name: column for column in Nations.columns}


@dataclass
class LogRecord:
    """What the log keeps of a post. `row` is the `mark` of the first post about the same row."""

    mark: str
    turn: int
    row: str = ""
    wrote: dict[str, str] = field(default_factory=dict)
    question: str = ""


@dataclass(eq=False)
class NationRow:
    """`wrote` is what sign-ups have put in its cells, and `changed` what this reading puts there.

    A cell that differs from what sign-ups put there is the GM's.
    """

    number: int
    standing: Standing
    row: Row | None = None
    mark: str = ""
    turn: int = 0
    wrote: dict[str, str] = field(default_factory=dict)
    changed: dict[str, str] = field(default_factory=dict)
    news: Row | None = None

    def before(self, label: str) -> str:
        if label == HISTORY:
            return self.news[NewsSheet.text] if self.news else ""
        if self.row is None:
            return ""
        table = self.row.table
        if label in _COLUMNS:
            return self.row.text(_COLUMNS[label]) if self.row.is_filled(_COLUMNS[label]) else ""
        place = table.place_of(label)
        value = table.grid.filled[self.number].get(place) if table.grid and place else None
        return "" if value is None else str(value)

    def __getitem__(self, label: str) -> str:
        return self.changed[label] if label in self.changed else self.before(label)

    def listed(self, label: str) -> list[str]:
        return list(NAMES.read(self[label]))

    @property
    def in_play(self) -> bool:
        return self.standing in (Standing.NEW, Standing.ACTIVE)

    def is_played_by(self, player: str) -> bool:
        """Under the name that they posted with, or as the GM has since spelt it."""
        names = (self[PLAYER], self.wrote.get(PLAYER, "")) if self[PLAYER] else ()
        return bool(player) and self.in_play and fold(player) in map(fold, names)

    def offer(self, label: str, text: str) -> bool:
        """Put this in a cell. False if the cell is the GM's, and this is a new wish."""
        ours = self.wrote.get(label, "")
        if fold(text) == fold(self[label]) or _short(text) == ours:
            return True
        if _short(self[label]) != ours:
            return False
        self.changed[label], self.wrote[label] = text, _short(text)
        return True


def digest(text: str) -> str:
    return hashlib.sha256(tidy(text).encode("utf-8", "replace")).hexdigest()[:12]


def _short(text: str) -> str:
    """What the log keeps of a cell."""
    return tidy(text) if len(text) <= _LONGEST_KEPT else digest(text)


class NationRows:
    """Nothing is written to the book's tables until `edits` is called."""

    def __init__(self, book: GameBook) -> None:
        self._book, self._table, self._log = book, book.tables[Nations], book.tables[SignUpLog]
        self.turn = book.game.turn
        self.rows = [NationRow(row.number, row[Nations.standing], row) for row in self._table.rows]
        records = list(self._read_log())
        self.records = {record.mark: record for record in records}
        latest = {record.row: record for record in records}
        self._recall([record for record in latest.values() if record.wrote])
        self._names = book.names.nations
        self._index: defaultdict[str, dict[NationRow, None]] = defaultdict(dict)
        for row in self.rows:
            self.index(row)

    def _read_log(self) -> Iterator[LogRecord]:
        """In the order of their numbers, however the GM has sorted the sheet."""
        found = []
        for row in self._log.backwards():
            try:
                number, facts = json.loads(row.text(SignUpLog.record))
                record = LogRecord(**facts)
                "".join((record.mark, record.row, record.question, *record.wrote.values()))
                found.append((int(number), record))
            except (ValueError, TypeError, AttributeError):
                continue  # As if the row were deleted: its cells on Nations count as the GM's.
        self._last = max((number for number, _ in found), default=0)
        return (record for _, record in sorted(found, key=lambda pair: pair[0]))

    def _recall(self, records: list[LogRecord]) -> None:
        """The GM may since have changed a row's name or its player, though hardly both."""
        for labels in ((NAME, PLAYER), (PLAYER,), (NAME,)):
            free = {tuple(fold(r[label]) for label in labels): r for r in self.rows if not r.mark}
            for record in reversed(list(records)):
                key = tuple(fold(record.wrote.get(label, "")) for label in labels)
                if any(key) and (row := free.pop(key, None)):
                    row.mark, row.turn, row.wrote = record.row, record.turn, dict(record.wrote)
                    records.remove(record)
        due = (r for r in self._book.tables.apart(NewsSheet).rows if self._is_due(r))
        news = {_short(row[NewsSheet.text]): row for row in due}
        titled = {fold(row[NewsSheet.headline]): row for row in news.values()}
        for row in filter(self.is_open, self.rows):
            row.news = news.get(row.wrote.get(HISTORY, "\0")) or titled.get(fold(row[NAME]))

    def _is_due(self, news: Row) -> bool:
        return (news[NewsSheet.turn] or self.turn) >= self.turn

    def is_open(self, row: NationRow) -> bool:
        """Whether no turn has yet been played with it, or with its player."""
        return row.standing is Standing.NEW or (row.turn == self.turn and bool(row[PLAYER]))

    def index(self, row: NationRow) -> None:
        """Call this when its name or its player may have changed."""
        for text in (row[NAME], row[PLAYER], row.wrote.get(PLAYER, "")):
            self._index[fold(text)][row] = None

    def played_by(self, player: str) -> NationRow | None:
        """Of several, the last."""
        rows = (row for row in self._index[fold(player)] if player and row.is_played_by(player))
        return max(rows, key=lambda row: row.number, default=None) if player else None

    def named(self, name: str) -> NationRow | None:
        """By its name or an alias."""
        keys = filter(None, (fold(name), f"the {fold(name)}", fold(self._names.sole(name))))
        return next((r for key in keys for r in self._index[key] if fold(r[NAME]) == key), None)

    def add(self) -> NationRow:
        self.rows.append(NationRow(self._table.append({}), Standing.NEW))
        return self.rows[-1]

    def has_column(self, label: str) -> bool:
        return _COLUMNS[label] in self._table.columns

    def where(self, row: NationRow, label: str) -> str:
        if label == HISTORY:
            return row.news.where(NewsSheet.text) if row.news else NewsSheet.title
        column = _COLUMNS.get(label)
        place = self._table.positions.get(column) if column else self._table.place_of(label)
        return self._table.address(row.number, place or 1)

    def log(self, record: LogRecord, cells: dict[Column[Any], Any]) -> int:
        """Gives the number of the log's new row."""
        self._last += 1
        facts = {name: value for name, value in vars(record).items() if value}
        packed = json.dumps([self._last, facts])
        return self._log.append({SignUpLog.turn: self.turn, **cells, SignUpLog.record: packed})

    def where_logged(self, number: int) -> str:
        return address(self._log.title, number, self._log.position(SignUpLog.post))

    def edits(self) -> list[Edit]:
        names = dict[str, str]()
        for row in self.rows:
            cells = {
                label: text for label, text in row.changed.items() if text != row.before(label)
            }
            if row.row and NAME in cells:
                names[row.before(NAME)] = cells[NAME]
            if HISTORY in cells or (row.news and NAME in cells):
                self._write_history(row)
            for label, text in cells.items():
                if label in _COLUMNS:
                    self._table.set_cell(row.number, _COLUMNS[label], text or None)
                elif label != HISTORY:
                    self._table.set_cell(row.number, self._table.own_column(label), text or None)
        if names:
            renames.rename_in_cells(self._book.tables, self._book.names.nations, names)
        return self._book.tables.edits()

    def _write_history(self, row: NationRow) -> None:
        table, text = self._book.tables.apart(NewsSheet), row[HISTORY]
        words = {NewsSheet.headline: row[NAME] if text else "", NewsSheet.text: text}
        if row.news and fold(row.news[NewsSheet.headline]) != fold(row.before(NAME)):
            del words[NewsSheet.headline]  # The GM has given it another.
        table.store(row.news, words if row.news else {NewsSheet.turn: self.turn, **words})
