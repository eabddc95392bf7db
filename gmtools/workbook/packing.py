"""How the hidden sheets keep a record: as JSON, deflated, in base64, over a few rows."""

import base64
import zlib
from collections.abc import Iterator
from contextlib import contextmanager

import msgspec

from gmtools import limits
from gmtools.problems import InputError, Problem
from gmtools.workbook.row import Row
from gmtools.workbook.sheets.logs import Packed
from gmtools.workbook.table import Table

_PART_LENGTH = 8_000
_MARK = "z"
"""Starts each part, so that no program takes it for a number or a formula."""


def append(table: Table, turn: int, stage: str, record: object) -> None:
    packed = zlib.compress(msgspec.json.encode(record, order="sorted"))
    text = base64.b64encode(packed).decode("ascii")
    for part, start in enumerate(range(0, len(text), _PART_LENGTH), 1):
        data = _MARK + text[start : start + _PART_LENGTH]
        table.append({Packed.turn: turn, Packed.stage: stage, Packed.part: part, Packed.data: data})


@contextmanager
def unpacking(rows: list[Row]) -> Iterator[bytes]:
    """Gives the JSON. A failure to decode it in this block is reported as damage."""
    try:
        packed = base64.b64decode("".join(row[Packed.data][1:] for row in rows))
        yield zlib.decompressobj().decompress(packed, limits.UNPACKED_BYTES // 4)
    except (ValueError, KeyError, zlib.error, msgspec.DecodeError):
        message = "this record of a past turn is damaged. Copy this hidden sheet from a backup."
        raise InputError([Problem(rows[0].where(Packed.data), message)]) from None


def newest_first(table: Table) -> Iterator[list[Row]]:
    """The rows of each record."""
    parts: list[Row] = []
    for row in table.backwards():
        parts.insert(0, row)
        if row[Packed.part] <= 1:
            yield parts
            parts = []
