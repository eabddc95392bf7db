"""The hidden Archive of resolved stages."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

import msgspec

from gmtools import mechanics
from gmtools.core.events import EVENT_TYPES, GM_ONLY, Event, News, Topic
from gmtools.core.orders import Stage
from gmtools.core.records import StageRecord
from gmtools.workbook.packing import Record, Records
from gmtools.workbook.sheets.logs import Archive
from gmtools.workbook.table import Table


def _with_kinds(record: StageRecord) -> object:
    return replace(record, events=()), [(type(event).__name__, event) for event in record.events]


def append(table: Table, records: Sequence[StageRecord]) -> None:
    sheet = Records(table)
    for record in records:
        sheet.append(record.turn, record.stage.value, _with_kinds(record))


def encode(record: StageRecord) -> str:
    """A stage's record as JSON, with the type of each event."""
    return msgspec.json.encode(_with_kinds(record), order="sorted").decode()


def decode(text: str | bytes) -> StageRecord:
    """The reverse of `encode`."""
    record, events = msgspec.json.decode(
        text, type=tuple[StageRecord, list[tuple[str, msgspec.Raw]]]
    )
    if not all(kind in EVENT_TYPES for kind, _ in events):
        mechanics.import_all()
    # A type of news that has since been dropped still has its story.
    typed = (msgspec.json.decode(raw, type=EVENT_TYPES.get(kind, News)) for kind, raw in events)
    if record.open_orders is None:
        typed = (_of_format_1(event, record) for event in typed)
    return replace(record, events=tuple(typed))


def _of_format_1(event: Event, record: StageRecord) -> Event:
    """Only its story says which nations it names, or that it is a skipped order (TN-06)."""
    if not isinstance(event, News) or event.audience is not None:
        return event
    is_plan = event.topic is Topic.REFUSAL or event.story.startswith('The GM rules "skip')
    named = tuple(nation for nation in record.memo.accounts if nation in event.story)
    return replace(event, audience=GM_ONLY if is_plan else None, names=event.names + named)


def _unpack(stored: Record) -> StageRecord:
    with stored.unpacking() as text:
        return decode(text)


def latest(table: Table) -> StageRecord | None:
    """The record of the stage that was resolved last, if any was."""
    last = Records(table).last
    return _unpack(last) if last else None


def last_stage(table: Table) -> tuple[int, Stage] | None:
    """The turn and the stage that were resolved last."""
    row = next(table.backwards(), None) if table.readable else None
    is_sound = row is not None and row[Archive.stage] in list(Stage)
    return (row[Archive.turn], Stage(row[Archive.stage])) if row and is_sound else None


def begun(table: Table, turn: int) -> list[StageRecord]:
    """The stages of a turn that is half done, in their order."""
    last = last_stage(table)
    if last is None or last != (turn, last[1]) or last[1] is Stage.EXPANSION:
        return []
    return list(map(_unpack, islice(Records(table), last[1].number + 1)))[::-1]


def joined(records: Sequence[StageRecord]) -> StageRecord:
    """The last stage's record, with the events of all."""
    events = tuple(event for record in records for event in record.events)
    orders = tuple(order for record in records for order in record.open_orders or ())
    return replace(
        records[-1],
        events=events,
        open_orders=None if any(record.open_orders is None for record in records) else orders,
        first_defcon=records[0].first_defcon,
    )


def unfinished(table: Table, turn: int) -> StageRecord | None:
    """The stage that was resolved last, if it left this turn half done."""
    last = Records(table).last
    return _unpack(last) if last and last.turn == turn and last.stage != Stage.EXPANSION else None


def finished_turns(table: Table) -> Iterator[tuple[int, "FinishedTurn"]]:
    """Newest first. Where the GM had a turn played again, only its last playing counts."""
    seen: set[int] = set()
    stages: list[Record] = []
    for stored in Records(table):
        if stored.stage == Stage.EXPANSION:
            stages = [stored]
        elif stages:
            stages.insert(0, stored)
        if len(stages) == len(Stage):
            if (turn := stored.turn) not in seen:
                seen.add(turn)
                yield turn, FinishedTurn(stages)
            stages = []


class FinishedTurn:
    """The rows of one turn, unpacked only on demand, and only once."""

    def __init__(self, stages: list[Record]) -> None:
        self._stages = stages
        self._record: StageRecord | None = None

    def unpack(self) -> StageRecord:
        """The last stage's record, with the events of the whole turn."""
        self._record = self._record or joined([_unpack(stored) for stored in self._stages])
        return self._record
