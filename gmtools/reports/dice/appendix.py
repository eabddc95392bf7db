"""The dice appendix of an update. TN-10: it is the same for every reader, and has no secret."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count
from typing import NamedTuple

from gmtools.core.events import DiceKey, Event, Rolls
from gmtools.core.records import StageRecord
from gmtools.reports.dice.lines import Commitment, KeyLine, RollLine
from gmtools.reports.dice.luck import LUCK_COLUMNS, LUCK_NOTE, luck_rows

ROLLS_IN_A_LINE = 60
"""No line then has to be split between posts."""


@dataclass(frozen=True)
class Appendix:
    """All plain text. `gmtools verify` reads `lines` and `commitment`; `notes` are for people."""

    lines: list[str]
    commitment: str
    notes: list[str]
    luck_columns: tuple[str, ...]
    luck: list[list[str]]
    luck_note: str


def appendix(record: StageRecord) -> Appendix | None:
    """The public dice of a finished turn, or None if its record holds no key."""
    keys = [event for event in record.events if isinstance(event, DiceKey)]
    if not keys:
        return None
    public = [event for event in record.events if event.seen_by(None)]
    columns, luck = _without_blank_columns(luck_rows(public))
    return Appendix(
        lines=list(_lines(record.turn, _by_key(public, keys[-1]))),
        commitment=str(Commitment(record.turn + 1, keys[-1].next_commitment)),
        notes=list(_notes([event for event in public if isinstance(event, Rolls)])),
        luck_columns=columns,
        luck=luck,
        luck_note=LUCK_NOTE,
    )


def _without_blank_columns(rows: list[list[str]]) -> tuple[tuple[str, ...], list[list[str]]]:
    kept = [n for n in range(len(LUCK_COLUMNS)) if any(row[n] for row in rows)]
    return tuple(LUCK_COLUMNS[n] for n in kept), [[row[n] for n in kept] for row in rows]


class _Key(NamedTuple):
    key: str
    phrase: str
    fresh: int = 0


def _by_key(events: Sequence[Event], last: DiceKey) -> dict[_Key, list[Rolls]]:
    """The turn's own key is always there, and before any fresh one.

    It has one phrase, unless the GM changed that between stages.
    """
    groups: dict[_Key, list[Rolls]] = {}
    stage: list[Rolls] = []
    for event in events:
        if isinstance(event, Rolls):
            stage.append(event)
        elif isinstance(event, DiceKey):
            for rolls in stage:
                key = event.fresh_keys.get(str(rolls.fresh), event.key)
                groups.setdefault(_Key(key, event.phrase, rolls.fresh), []).append(rolls)
            stage = []
    if all(used.fresh for used in groups):
        groups[_Key(last.key, last.phrase)] = []
    return dict(sorted(groups.items(), key=lambda group: group[0].fresh))


def _lines(turn: int, groups: dict[_Key, list[Rolls]]) -> Iterator[str]:
    numbers = count(1)
    sections = {
        used: [line for stream in streams for line in _cut(turn, stream, numbers)]
        for used, streams in groups.items()
    }
    total = sum(map(len, sections.values()))
    for used, lines in sections.items():
        span = (lines[0].number, lines[-1].number, total) if lines else (1, 0, 0)
        heading = KeyLine(turn, *span, used.key, used.phrase, fresh=used.fresh)
        yield str(replace(heading, checksum=heading.checksum_with(lines)))
        yield from map(str, lines)


def _cut(turn: int, stream: Rolls, numbers: Iterator[int]) -> Iterator[RollLine]:
    for start in range(0, len(stream.dice), ROLLS_IN_A_LINE):
        dice = stream.dice[start : start + ROLLS_IN_A_LINE]
        yield RollLine(turn, next(numbers), stream.label, start + 1, start + len(dice), dice)


def _notes(streams: Sequence[Rolls]) -> Iterator[str]:
    yield "To check the dice, save this update and the one before, and give both to gmtools verify."
    if any(stream.fresh for stream in streams):
        yield (
            "This turn was resolved again. What was new or changed rolled on a fresh key, since"
            " the first may have been seen."
        )
    for stream in streams:
        if stream.unrecorded:
            yield (
                f'"{stream.label}" rolled {stream.unrecorded:,} more than are listed.'
                " They follow from the same key."
            )
