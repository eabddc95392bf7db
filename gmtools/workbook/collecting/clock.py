"""The times on Settings. A fault in one stops no turn, since only collecting depends on them."""

from datetime import UTC, datetime, timedelta, tzinfo

from gmtools import times
from gmtools.core.columns import Setting
from gmtools.problems import Problem, Unreadable
from gmtools.workbook.game_tables import GameTables
from gmtools.workbook.settings import SettingValues
from gmtools.workbook.sheets.collected import Collected
from gmtools.workbook.sheets.rules import COLLECT_FROM, DEADLINE, TIME_ZONE


class Clock:
    def __init__(self, settings: SettingValues) -> None:
        self._settings = settings
        self.problems: list[Problem] = []
        self._zone: tzinfo | None = None
        try:
            self._zone = times.read_zone(name) if (name := settings[TIME_ZONE]) else None
        except Unreadable as error:
            self.problems.append(Problem(settings.where(TIME_ZONE), str(error)))
        self.deadline, self.collect_from = self._read(DEADLINE), self._read(COLLECT_FROM)
        self.zone = self._zone or (self.deadline and self.deadline.tzinfo) or UTC

    def _read(self, setting: Setting[str]) -> datetime | None:
        text, is_zone_wrong = self._settings[setting], self._settings[TIME_ZONE] and not self._zone
        if text and not is_zone_wrong:
            try:
                return times.read_time(text, self._zone, day_ends=setting is DEADLINE)
            except Unreadable as error:
                self.problems.append(Problem(self._settings.where(setting), str(error)))
        return None

    def is_late(self, time: datetime | None) -> bool:
        """The deadline's own minute is in time, since a forum shows no seconds."""
        return bool(time and self.deadline and time >= self.deadline + timedelta(minutes=1))

    def as_cell(self, time: datetime | None) -> str:
        return time.astimezone(self.zone).isoformat(" ", "seconds") if time else ""

    def in_words(self, time: datetime | None) -> str:
        return times.in_words(time.astimezone(self.zone)) if time else "an unknown time"


def next_deadline(tables: GameTables, turn: int, warnings: list[Problem]) -> str:
    """The Deadline for the update of this turn, unless it is plainly still that turn's own."""
    clock, where = Clock(tables.settings), tables.settings.where(DEADLINE)
    if not clock.deadline:
        left_out = clock.problems[: bool(tables.settings[DEADLINE])]
        warnings += (
            Problem(p.where, f"{p.message} The update shows no deadline.") for p in left_out
        )
        return ""
    rows = (row for row in tables.apart(Collected).rows if row[Collected.turn] == turn)
    if any(row[Collected.deadline] == clock.as_cell(clock.deadline) for row in rows):
        message = f"this was turn {turn}'s deadline, so the update leaves it out. Give the next."
        warnings.append(Problem(where, message))
        return ""
    if clock.is_late(times.now()):
        warnings.append(Problem(where, "the update shows this deadline, which has passed."))
    return times.in_words(clock.deadline)
