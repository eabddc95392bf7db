"""The hidden Archive sheet: each resolved stage, from which its update is written."""

from collections.abc import Iterator
from dataclasses import replace

import msgspec

from gmtools.model.events import EVENT_TYPES
from gmtools.model.records import StageRecord
from gmtools.model.stages import Stage
from gmtools.workbook import packing
from gmtools.workbook.sheets.logs import Archive
from gmtools.workbook.table import Row, Table

_EVENT_TYPES = {kind.__name__: kind for kind in EVENT_TYPES}


def append_record(table: Table, record: StageRecord) -> None:
    events = [(type(event).__name__, event) for event in record.events]
    packing.append(table, record.turn, record.stage.value, (replace(record, events=()), events))


def _unpack(rows: list[Row]) -> StageRecord:
    with packing.unpacking(rows) as text:
        record, events = msgspec.json.decode(
            text, type=tuple[StageRecord, list[tuple[str, msgspec.Raw]]]
        )
        typed = (msgspec.json.decode(raw, type=_EVENT_TYPES[kind]) for kind, raw in events)
        return replace(record, events=tuple(typed))


def latest(table: Table) -> Iterator[StageRecord]:
    """Newest first."""
    return map(_unpack, packing.newest_first(table))


def unfinished(table: Table, turn: int) -> StageRecord | None:
    """The stage that was resolved last, if it left this turn half done."""
    rows = next(packing.newest_first(table), None)
    if rows and rows[0][Archive.turn] == turn and rows[0][Archive.stage] != Stage.EXPANSION:
        return _unpack(rows)
    return None


def finished_turns(table: Table) -> Iterator[tuple[int, "FinishedTurn"]]:
    """Newest first. Where the GM had a turn played again, only its last playing counts."""
    seen: set[int] = set()
    stages: list[list[Row]] = []
    for rows in packing.newest_first(table):
        if rows[0][Archive.stage] == Stage.EXPANSION:
            stages = [rows]
        elif stages:
            stages.insert(0, rows)
        if len(stages) == len(Stage):
            if (turn := rows[0][Archive.turn]) not in seen:
                seen.add(turn)
                yield turn, FinishedTurn(stages)
            stages = []


class FinishedTurn:
    """The rows of one turn, unpacked only on demand."""

    def __init__(self, stages: list[list[Row]]) -> None:
        self._stages = stages

    def unpack(self) -> StageRecord:
        """The last stage's record, with the events of the whole turn."""
        records = [_unpack(rows) for rows in self._stages]
        return replace(records[-1], events=tuple(e for record in records for e in record.events))
