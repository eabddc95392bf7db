"""How the hidden sheets keep a record in cells: as compressed JSON, over as many rows as it needs.

A turn's record is much like that of the turn before, so it is compressed against that one, and says
how many rows up it stands. Every tenth turn starts afresh, so that no record is slow to unpack.
"""

import base64
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count, islice
from typing import TypeVar

import msgspec

from gmtools import limits
from gmtools.problems import InputError, Problem
from gmtools.workbook.sheets.logs import Packed
from gmtools.workbook.table import Row, Table

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

T = TypeVar("T")
_PART_LENGTH, _TURNS_IN_A_RUN = 8_000, 10
_OPTIONS: dict[int, int] = {
    zstd.CompressionParameter.compression_level: 9,
    zstd.CompressionParameter.checksum_flag: 1,
}
_MARK, _MARK_OF_ZLIB = "y", "z"
"""One starts each part, so that no program takes it for a number or a formula."""
_LARGEST = limits.UNPACKED_BYTES // 4
_MOST_REMEMBERED = 40
_MOST_SEARCHED = 5
"""So many records from the end, the same stage of the turn before is looked for."""


class Record:
    """The `rows` of one record, with the `turn` and the `stage` that they show."""

    def __init__(self, rows: list[Row], sheet: "Records") -> None:
        self.rows, self._sheet = rows, sheet
        self.turn: int = rows[0][Packed.turn]
        self.stage: str = rows[0][Packed.stage]

    @contextmanager
    def unpacking(self) -> Iterator[bytes]:
        """Gives the JSON. A failure to decode it in this block is reported as damage."""
        try:
            yield self._sheet.json_of(self)
        except (ValueError, KeyError, zlib.error, zstd.ZstdError, msgspec.DecodeError):
            message = "this record of a past turn is damaged. Copy this hidden sheet from a backup."
            raise InputError([Problem(self.rows[0].where(Packed.data), message)]) from None

    def decode(self, kind: type[T]) -> T:
        with self.unpacking() as text:
            return msgspec.json.decode(text, type=kind)

    def leads_to(self, turn: int) -> bool:
        """Whether a record of that turn may be compressed against this one."""
        return self.turn < turn and self.turn // _TURNS_IN_A_RUN == turn // _TURNS_IN_A_RUN


class Records:
    """Those of one sheet, newest first. Its rows are read only as far as they are wanted."""

    def __init__(self, table: Table) -> None:
        self._table = table
        self._unread = table.backwards() if table.readable else iter(())
        self._found: list[Record] = []
        self._by_row: dict[int, Record] = {}
        self._json: dict[Record, bytes] = {}

    def __iter__(self) -> Iterator[Record]:
        for at in count():
            if at == len(self._found) and not self._read_one_more():
                return
            yield self._found[at]

    @property
    def last(self) -> Record | None:
        return next(iter(self), None)

    def _read_one_more(self) -> bool:
        rows: list[Row] = []
        for row in self._unread:
            rows.insert(0, row)
            if row[Packed.part] <= 1:
                self._by_row[row.number] = Record(rows, self)
                self._found.append(self._by_row[row.number])
                return True
        return False

    def json_of(self, record: Record) -> bytes:
        if record not in self._json:
            text = self._unpacked(record)
            if len(self._json) >= _MOST_REMEMBERED:
                del self._json[next(iter(self._json))]
            self._json[record] = text
        return self._json[record]

    def _unpacked(self, record: Record) -> bytes:
        parts = [row[Packed.data] for row in record.rows]
        rows_up, _, text = "".join(part[1:] for part in parts).rpartition(":")
        packed, base = base64.b64decode(text), None
        if parts[0].startswith(_MARK_OF_ZLIB):  # As format 1 wrote it.
            return zlib.decompressobj().decompress(packed, _LARGEST)
        if rows_up:
            number = record.rows[0].number - int(rows_up)
            while self._found[-1].rows[0].number > number and self._read_one_more():
                pass
            base = self._by_row[number]
        if base and not base.leads_to(record.turn):
            raise ValueError(rows_up)
        model = _dictionary(self.json_of(base)) if base else None
        return zstd.ZstdDecompressor(model).decompress(packed, _LARGEST)

    def append(self, turn: int, stage: str, record: object) -> None:
        """Add a record to the sheet. It is not among these until the sheet is read again."""
        table, model, opening = self._table, None, ""
        first_row = table.append({})
        alike = (r for r in islice(self, _MOST_SEARCHED * bool(turn)) if r.stage == stage)
        base = next((r for r in alike if r.rows[0].number not in table.changes), None)
        if base and base.leads_to(turn):
            with suppress(InputError), base.unpacking() as text:
                model, opening = _dictionary(text), f"{first_row - base.rows[0].number}:"
        text = msgspec.json.encode(record, order="sorted")
        packed = zstd.compress(text, options=_OPTIONS, zstd_dict=model)
        data = opening + base64.b64encode(packed).decode("ascii")
        for part, start in enumerate(range(0, len(data), _PART_LENGTH), 1):
            row = first_row if part == 1 else table.append({})
            cells = turn, stage, part, _MARK + data[start : start + _PART_LENGTH]
            for column, cell in zip(Packed.columns, cells, strict=True):
                table.write(row, column, cell)


def _dictionary(text: bytes) -> zstd.ZstdDict:
    return zstd.ZstdDict(text, is_raw=True)
