"""The hidden Archive sheet: each resolved stage as JSON, deflated, in base64, over a few cells."""

import base64
import zlib
from collections.abc import Iterator
from dataclasses import replace

import msgspec

from gmtools import limits
from gmtools.model.events import EVENT_TYPES
from gmtools.model.records import StageRecord
from gmtools.model.stages import Stage
from gmtools.problems import InputError, Problem
from gmtools.workbook.sheets.logs import Archive
from gmtools.workbook.table import Row, Table

_PART_LENGTH = 8_000
_MARK = "z"
"""Starts each part, so that no program takes it for a number or a formula."""
_EVENT_TYPES = {kind.__name__: kind for kind in EVENT_TYPES}


def append_record(table: Table, record: StageRecord) -> None:
    events = [(type(event).__name__, event) for event in record.events]
    packed = zlib.compress(
        msgspec.json.encode((replace(record, events=()), events), order="sorted")
    )
    text = base64.b64encode(packed).decode("ascii")
    for part, start in enumerate(range(0, len(text), _PART_LENGTH), 1):
        table.append(
            {
                Archive.turn: record.turn,
                Archive.stage: record.stage.value,
                Archive.part: part,
                Archive.data: _MARK + text[start : start + _PART_LENGTH],
            }
        )


def _unpack(rows: list[Row]) -> StageRecord:
    try:
        packed = base64.b64decode("".join(row[Archive.data][1:] for row in rows))
        text = zlib.decompressobj().decompress(packed, limits.UNPACKED_BYTES // 4)
        record, events = msgspec.json.decode(
            text, type=tuple[StageRecord, list[tuple[str, msgspec.Raw]]]
        )
        typed = (msgspec.json.decode(raw, type=_EVENT_TYPES[kind]) for kind, raw in events)
        return replace(record, events=tuple(typed))
    except (ValueError, KeyError, zlib.error, msgspec.DecodeError):
        message = "this record of a past turn is damaged. Copy this hidden sheet from a backup."
        raise InputError([Problem(rows[0].where(Archive.data), message)]) from None


def _newest_first(table: Table) -> Iterator[list[Row]]:
    parts: list[Row] = []
    for row in table.backwards():
        parts.insert(0, row)
        if row[Archive.part] <= 1:
            yield parts
            parts = []


def unfinished(table: Table, turn: int) -> StageRecord | None:
    """The stage that was resolved last, if it left this turn half done."""
    rows = next(_newest_first(table), None)
    if rows and rows[0][Archive.turn] == turn and rows[0][Archive.stage] != Stage.EXPANSION:
        return _unpack(rows)
    return None


def finished_turns(table: Table) -> Iterator[tuple[int, "FinishedTurn"]]:
    """Newest first. Where the GM had a turn played again, only its last playing counts."""
    seen: set[int] = set()
    stages: list[list[Row]] = []
    for rows in _newest_first(table):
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
