"""The times on Settings. A fault in one stops no turn, since only collecting depends on them."""

import re
from contextlib import suppress
from datetime import UTC, datetime, timedelta, tzinfo

from gmtools import times
from gmtools.channels.feeds import FetchedPost
from gmtools.core.columns import Column, Setting
from gmtools.posts.markup import read_lines
from gmtools.problems import Problem, Unreadable
from gmtools.workbook.game_tables import GameTables
from gmtools.workbook.sheets.collected import Collected, Fate
from gmtools.workbook.sheets.rules import COLLECT_FROM, DEADLINE, TIME_ZONE
from gmtools.workbook.table import Row

_CLOSES = re.compile(r"are open\. They close on \w+ (\d\d? \w+ \d{4}),")
_SHORTEST_TURN = timedelta(days=1)


def time_in(row: Row, column: Column[str]) -> datetime | None:
    """Of a row of Collected."""
    try:
        time = datetime.fromisoformat(row.text(column))
    except ValueError:
        return None
    return time if time.tzinfo else None


class Clock:
    """A `weekly` deadline has no date until the update that opens the `turn` has been collected."""

    def __init__(self, tables: GameTables, turn: int) -> None:
        settings = self._settings = tables.settings
        self.problems: list[Problem] = []
        self._zone: tzinfo | None = None
        self.weekly: times.Weekly | None = None
        try:
            self._zone = times.read_zone(name) if (name := settings[TIME_ZONE]) else None
        except Unreadable as error:
            self.problems.append(Problem(settings.where(TIME_ZONE), str(error)))
        self.deadline, self.collect_from = self._read(DEADLINE), self._read(COLLECT_FROM)
        example = self.weekly.example if self.weekly else self.deadline
        self.zone = self._zone or (example and example.tzinfo) or UTC
        rows = tables.apart(Collected).rows if example else []
        judged = [(row, time) for row in rows if (time := time_in(row, Collected.deadline))]
        self.last_turns = {time for row, time in judged if row[Collected.turn] == turn - 1}
        """The deadlines by which the posts of the turn before were judged."""
        for row, time in judged:
            if row[Collected.turn] == turn and row[Collected.status] == Fate.UPDATE:
                self._close_on(time.astimezone(self.zone))

    def _read(self, setting: Setting[str]) -> datetime | None:
        text, is_zone_wrong = self._settings[setting], self._settings[TIME_ZONE] and not self._zone
        if text and not is_zone_wrong:
            try:
                if setting is DEADLINE and (weekly := times.read_weekly(text, self._zone)):
                    self.weekly = weekly
                    return None
                return times.read_time(text, self._zone, day_ends=setting is DEADLINE)
            except Unreadable as error:
                self.problems.append(Problem(self._settings.where(setting), str(error)))
        return None

    def _close_on(self, day: datetime) -> None:
        """Or on the first day after it that the Deadline names, if the GM has changed that."""
        if self.weekly:
            self.deadline = self.weekly.first_from(day.replace(hour=0, minute=0))

    def count_from(self, began: datetime | None) -> None:
        """Date a weekly deadline. It gives the players a day, and is never last turn's again."""
        if self.weekly and began and not self.deadline:
            past = (time + timedelta(minutes=1) for time in self.last_turns)
            self.deadline = self.weekly.first_from(max([began + _SHORTEST_TURN, *past]))

    def follow(self, update: FetchedPost) -> None:
        """The day that the players were told counts, however long the update waited to go out."""
        told = self.weekly and _CLOSES.search(" ".join(x.text for x in read_lines(update.text)))
        with suppress(Unreadable):
            if told:
                self._close_on(times.read_time(told[1], self.zone))
        self.count_from(update.time)

    def is_late(self, time: datetime | None) -> bool:
        """The deadline's own minute is in time, since a forum shows no seconds."""
        return bool(time and self.deadline and time >= self.deadline + timedelta(minutes=1))

    def as_cell(self, time: datetime | None) -> str:
        return time.astimezone(self.zone).isoformat(" ", "seconds") if time else ""

    def in_words(self, time: datetime | None) -> str:
        return times.in_words(time.astimezone(self.zone)) if time else "an unknown time"


def next_deadline(tables: GameTables, turn: int, warnings: list[Problem]) -> str:
    """The Deadline for the update of this turn, unless it is plainly still that turn's own."""
    clock, where = Clock(tables, turn + 1), tables.settings.where(DEADLINE)
    clock.count_from(times.now())
    if not clock.deadline:
        left_out = clock.problems[: bool(tables.settings[DEADLINE])]
        warnings += (
            Problem(p.where, f"{p.message} The update shows no deadline.") for p in left_out
        )
        return ""
    if clock.deadline.astimezone(UTC) in clock.last_turns:
        message = (
            f"this was turn {turn}'s deadline, so the update leaves it out. Give the next, or a"
            " weekly one such as Sunday 20:00."
        )
        warnings.append(Problem(where, message))
        return ""
    if clock.is_late(times.now()):
        warnings.append(Problem(where, "the update shows this deadline, which has passed."))
    return times.in_words(clock.deadline)
