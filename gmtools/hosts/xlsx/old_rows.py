"""Finds the rows at the top of a long sheet that are done with, from its bytes and with no parser.

A row counts only if it is written as Excel, Calc and gmtools write one. Any other is read.
"""

import re
from collections.abc import Iterator

from gmtools.cells import OldRows, column_letters

_ROW = re.compile(rb'<row r="(\d+)"')
_WHOLE_NUMBER = re.compile(rb'\d+"(?: s="\d+")?(?: t="n")?><v>(\d{1,9})</v>')
_ANY_VALUE = re.compile(rb'\d+"[^>/]*><(?:v|is)>')


def old_rows(data: bytes, wanted: OldRows) -> range:
    """See `OldRows`."""
    old, earliest_left = list[tuple[int, int]](), wanted.before
    is_at_the_top = True
    for number, turn, is_done in _rows(data, wanted):
        is_at_the_top &= is_done and turn is not None and turn < wanted.before
        if turn is not None and is_at_the_top:
            old.append((number, turn))
        elif turn is not None:
            earliest_left = min(earliest_left, turn)
    ends = (number for number, turn in old if turn >= earliest_left)
    return range(wanted.header_row + 1, next(ends, old[-1][0] if old else 0))


def _rows(data: bytes, wanted: OldRows) -> Iterator[tuple[int, int | None, bool]]:
    """The number and turn of each row that has anything, and whether it has an outcome."""
    turn_cell, outcome_cell = (
        f'<c r="{column_letters(column)}'.encode() for column in (wanted.turn, wanted.outcome)
    )
    start = data.find(b"<row ")
    while start >= 0 and (row := _ROW.match(data, start)):
        following = data.find(b"<row ", start + 1)
        end = following if following >= 0 else len(data)
        at = data.find(turn_cell, start, end)
        turn = at >= 0 and _WHOLE_NUMBER.match(data, at + len(turn_cell))
        at = data.find(outcome_cell, start, end)
        is_done = at >= 0 and _ANY_VALUE.match(data, at + len(outcome_cell))
        has_anything = turn or any(data.find(x, start, end) >= 0 for x in (b"<v", b"<is", b"<f"))
        if has_anything and int(row[1]) > wanted.header_row:
            yield int(row[1]), int(turn[1]) if turn else None, bool(is_done)
        start = following
