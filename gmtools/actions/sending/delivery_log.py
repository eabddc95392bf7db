"""What has been sent to whom: the Deliveries sheet, and a file that is written around each post.

A workbook cannot be saved between two posts: Calc takes its edits only at the end, and the GM may
close Excel without saving. So each step goes to the file first, and the sheet catches up with it.
"""

import hashlib
import os
from collections import defaultdict
from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from enum import StrEnum
from pathlib import Path
from typing import Any

import msgspec

from gmtools.actions.open_book import folder_at_home
from gmtools.core.columns import Column, Values
from gmtools.core.publishing import Paper
from gmtools.hosts import files
from gmtools.problems import InputError
from gmtools.workbook.game_tables import GameTables
from gmtools.workbook.sheets.discord import Answer, Deliveries
from gmtools.workbook.sheets.rules import DICE_SECRET
from gmtools.workbook.table import Row


class Status(StrEnum):
    SENT = "sent"
    FAILED = "failed"
    UNSURE = "unsure"


def text_mark(posts: Iterable[str]) -> str:
    """A digest of some posts, without the spaces that Discord may trim."""
    text = "\0".join("".join(post.split()) for post in posts)
    return hashlib.sha256(text.encode("utf-8", "replace")).hexdigest()[:12]


@dataclass(frozen=True)
class Delivery:
    """One try at sending a text. `number` counts the tries of the whole game.

    `recipient` is the id of the player, or of the channel for a public text. The first `sent`
    posts have arrived, and `mark` is theirs. `playing` tells this resolve of the turn from others.
    `channel` is empty for direct messages. One that `corrects` an earlier text starts by saying so.
    """

    number: int
    turn: int
    paper: Paper
    nation: str
    player: str
    recipient: str
    channel: str
    place: str
    total: int
    playing: str
    nonce: str
    time: datetime
    corrects: bool
    sent: int = 0
    mark: str = text_mark(())
    note: str = ""
    doubt: "Doubt | None" = None

    @property
    def status(self) -> Status:
        if self.doubt:
            return Status.UNSURE
        return Status.SENT if self.sent == self.total else Status.FAILED

    def settled(self, has_arrived: bool) -> "Delivery":
        """Once it is known what became of the post that was in doubt."""
        if not (self.doubt and has_arrived):
            return replace(self, doubt=None)
        return replace(self, sent=self.sent + 1, mark=self.doubt.mark_with_it, doubt=None, note="")


@dataclass(frozen=True)
class Doubt:
    """A post that has left and has had no reply. If it arrived, it is in `channel`.

    It follows the message `after`, unless that is empty since a webhook cannot know it.
    """

    channel: str
    after: str
    mark: str
    mark_with_it: str


class DeliveryLog:
    """Raises InputError if the sheet cannot be read, since anything might then go twice."""

    def __init__(self, tables: GameTables, workbook: Path | None) -> None:
        self._table = tables.apart(Deliveries)
        folder = workbook.resolve().parent / files.BACKUP_FOLDER if workbook else folder_at_home()
        game = text_mark([tables.settings[DICE_SECRET]])[:8]  # A new game may take the old name.
        self._file = folder / f"{workbook.stem if workbook else 'game'} {game}.deliveries"
        self._rows: dict[int, Row] = {}
        self._tries = {each.number: each for each in self._in_file()}
        for row in self._table.backwards() if self._table.readable else ():
            if row.is_filled(Deliveries.record):
                self._read(row)
        self._table.findings.stop_on_problems()
        self.next_number = max(self._tries, default=0) + 1
        self._earlier: defaultdict[str, list[Delivery]] = defaultdict(list)
        """By recipient, the tries before this Send, the newest first."""
        for number in sorted(self._tries, reverse=True):
            self._earlier[self._tries[number].recipient].append(self._tries[number])

    def _in_file(self) -> list[Delivery]:
        """A crash may have cut its last line short. The step that it records was not yet taken."""
        found = []
        with suppress(FileNotFoundError, NotADirectoryError):
            for line in self._file.read_bytes().splitlines():
                with suppress(msgspec.DecodeError):
                    found.append(msgspec.json.decode(line, type=Delivery))
        return found

    def _read(self, row: Row) -> None:
        try:
            found = msgspec.json.decode(row[Deliveries.record], type=Delivery)
        except msgspec.DecodeError:
            message = "this record is damaged. Put it back from a backup, or clear the row."
            row.problem(Deliveries.record, message)
            return
        if row[Deliveries.answer] in (Answer.ARRIVED, Answer.MISSING):
            found = found.settled(row[Deliveries.answer] is Answer.ARRIVED)
        self._rows[found.number] = row
        self._tries[found.number] = replace(found, player=row[Deliveries.player])

    @property
    def latest_turn(self) -> int:
        """The latest of which an update or a briefing has gone, or else 0."""
        tries = self._tries.values()
        return max((each.turn for each in tries if each.playing and each.sent), default=0)

    def tries(
        self, turn: int, paper: Paper, recipient: str, nation: str, nations: Collection[str]
    ) -> list[Delivery]:
        """At one text, newest first. A name that is none of `nations` was since renamed."""
        tries = (e for e in self._earlier[recipient] if (e.turn, e.paper) == (turn, paper))
        return [e for e in tries if e.nation == nation or e.nation not in nations]

    def last_to(self, user: str) -> Delivery | None:
        return next(iter(self._earlier[user]), None)

    def readers_of(self, channel: str) -> dict[str, str]:
        """Each who has been sent something private there: their name, by their id."""
        tries = self._tries.values()
        return {
            e.recipient: e.player or e.place for e in tries if e.nation and e.channel == channel
        }

    def last_told(self, turn: int, channel: str) -> Delivery | None:
        """The update or the errata of that turn that last arrived whole."""
        tries = (each for each in self._earlier[channel] if each.turn == turn and each.playing)
        return next((each for each in tries if each.status is Status.SENT), None)

    def is_asked_again(self, delivery: Delivery) -> bool:
        row = self._rows.get(delivery.number)
        return row is not None and row[Deliveries.answer] is Answer.AGAIN

    def where(self, delivery: Delivery, column: Column[Any] = Deliveries.answer) -> str:
        """Its cell, or else the sheet that is yet to get its row."""
        row = self._rows.get(delivery.number)
        return row.where(column) if row else self._table.title

    def note(self, delivery: Delivery) -> None:
        """It is on the disk when this returns."""
        self.next_number = max(self.next_number, delivery.number + 1)
        try:
            self._file.parent.mkdir(parents=True, exist_ok=True)
            with self._file.open("ab") as file:
                file.write(b"\n" + msgspec.json.encode(delivery))
                file.flush()
                os.fsync(file.fileno())
        except OSError as error:
            raise InputError(
                f"{self._file} cannot be written ({files.reason(error)}), and gmtools sends"
                " nothing that it cannot record."
            ) from None

    def catch_up(self) -> None:
        """Give the sheet the rows that it lacks. The edits are left with its table."""
        for number in sorted(self._tries.keys() - self._rows.keys()):
            self._table.append(_cells(self._tries[number]))


def _cells(delivery: Delivery) -> Values:
    return {
        Deliveries.turn: delivery.turn,
        Deliveries.paper: delivery.paper.value,
        Deliveries.nation: delivery.nation,
        Deliveries.player: delivery.player,
        Deliveries.place: delivery.place,
        Deliveries.posts: f"{delivery.sent} of {delivery.total}",
        Deliveries.status: delivery.status.value,
        Deliveries.time: f"{delivery.time:%Y-%m-%d %H:%M}",
        Deliveries.note: delivery.note,
        Deliveries.record: msgspec.json.encode(delivery).decode(),
    }
