"""Holds the rolls that an update's stories quote against those that its appendix lists."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from gmtools.core.dice import RECORDED_ROLLS
from gmtools.names import squeeze
from gmtools.reports.dice.lines import POST_LABEL, Die, RollLine

Fault = tuple[int, str]
"""The turn, and what is wrong in it."""
Pair = tuple[int, int]

_DIE = r"([0-9]{1,9})(?:[-+][0-9]+(?:=-?[0-9]+)?)?"
_OPENING = re.compile(r"Attacker: morale|intercepts with|Strike 1,|Hour 1[:,]")
_QUOTES = {
    "opposed": (
        re.compile(rf"Attacker: morale roll {_DIE} gives .{{1,400}}?Defender: morale roll {_DIE}"),
        re.compile(rf"Round [0-9]+: {_DIE} against {_DIE}(?=, (?:a def|an att|a tie))"),
        re.compile(rf"Strike [0-9]+, on (?:(?!Strike).){{1,300}}?: {_DIE} against {_DIE}"),
    ),
    "sea": (
        re.compile(
            rf"(?:hits|sinks|outrolls|ties with) [^,.:]{{1,80}}, {_DIE} to {_DIE}"
            r"(?=, leaving it|, but |: the first|\.)"
        ),
    ),
}
_KINDS = {"battle": "opposed", "air": "opposed", "sweep": "opposed", "sea": "sea"}
_BIDS = {
    "offer": re.compile(r"offers \S+ IP to (.{1,200}?) Rolled ([0-9]{1,9}) on d100"),
    "liberation": re.compile(
        r"Invaded, (.{1,200}?) looks to (.{1,200}?) for protection\. Rolled ([0-9]{1,9}) on d100"
    ),
}
_LONE_ROLLS = re.compile(
    r"; d(100) rolls ([0-9]{1,9}), and|(?:Armies|Air wings): d([0-9]{1,4}) rolls ([0-9]{1,9})"
)


class _Quote(NamedTuple):
    place: int
    words: str
    pair: Pair


@dataclass
class _Stream:
    first: RollLine
    dice: list[Die] = field(default_factory=list)

    @property
    def title(self) -> str:
        return f"{self.first.tag} ({self.first.label})"


def faults(texts: Sequence[str], lines: Sequence[RollLine]) -> Iterator[Fault]:
    """`texts` are bare, and `lines` are every line of every turn that they tell of."""
    streams: defaultdict[str, list[_Stream]] = defaultdict(list)
    for line in lines:
        kind = line.label.partition(" ")[0]
        of_kind = streams[_KINDS.get(kind, kind)]
        of_kind += [_Stream(line)] if line.first == 1 or not of_kind else []
        of_kind[-1].dice += line.dice
    for kind in _BIDS:
        yield from _bid_faults(kind, texts, streams[kind])
    if lines and all(len(s.dice) < RECORDED_ROLLS for kind in streams.values() for s in kind):
        yield from _lone_faults(texts, lines)
    for kind in _QUOTES:
        if lines and all(len(stream.dice) < RECORDED_ROLLS for stream in streams[kind]):
            yield from _battle_faults(kind, texts, streams[kind], lines[-1].turn)


def _lone_faults(texts: Sequence[str], lines: Sequence[RollLine]) -> Iterator[Fault]:
    """The die for part of a unit in ratio combat, or for a blast, must be among those listed."""
    listed = {die for line in lines for die in line.dice}
    for match in (match for text in texts for match in _LONE_ROLLS.finditer(text)):
        sides, roll = map(int, filter(None, match.groups()))
        if (sides, roll) not in listed:
            yield lines[-1].turn, f'A story says "d{sides} rolls {roll}", which was not rolled.'


def _letters(names: str) -> str:
    """A story puts `the` before some names."""
    return squeeze(re.sub(r"(?i)\bthe ", "", names))


def _bids_told(kind: str, texts: Sequence[str]) -> Iterator[tuple[str, int]]:
    """Each roll, after words that end with the nation and the territory."""
    for text in texts:
        for match in _BIDS[kind].finditer(text):
            land, *nation, roll = match.groups()
            before = nation[0] if nation else text[max(0, match.start() - 200) : match.start()]
            yield _letters(f"{before} {land}"), int(roll)


def _bid_faults(kind: str, texts: Sequence[str], streams: Sequence[_Stream]) -> Iterator[Fault]:
    """A briefing also quotes secret rolls, so a listed roll must be missing from the story too."""
    told = set(_bids_told(kind, texts))
    named: defaultdict[str, list[_Stream]] = defaultdict(list)
    for stream in (stream for stream in streams if stream.dice):
        named[_letters(re.sub(r"^\w+ | reroll [0-9]+$", "", stream.first.label))].append(stream)
    for names, tries in named.items():
        quoted = {roll for words, roll in told if words.endswith(names)}
        strays = quoted - {stream.dice[0][1] for stream in tries}
        for stream in tries:
            if strays and (due := stream.dice[0][1]) not in quoted:
                message = f"the story says that it rolled {min(strays)}, but it rolled {due}."
                yield stream.first.turn, f"{stream.title}: {message}"


def _battles_told(kind: str, texts: Sequence[str]) -> Iterator[list[_Quote]]:
    """The pairs of rolls of each battle, or of as much of it as one post holds."""
    for post in (post for text in texts for post in POST_LABEL.split(text)):
        starts = (0, *(match.start() for match in _OPENING.finditer(post)), len(post))
        for start, end in pairwise(starts):
            found = (m for quote in _QUOTES[kind] for m in quote.finditer(post, start, end))
            yield sorted(_Quote(m.start(), m[0], _pair(kind, int(m[1]), int(m[2]))) for m in found)


def _pair(kind: str, one: int, other: int) -> Pair:
    """At sea the higher total is told first, whichever side rolled it."""
    return (other, one) if kind == "sea" and other > one else (one, other)


def _battle_faults(
    kind: str, texts: Sequence[str], streams: Sequence[_Stream], last_turn: int
) -> Iterator[Fault]:
    pairs = [[_pair(kind, a, b) for (_, a), (_, b) in pairwise(s.dice)] for s in streams]
    holding: defaultdict[Pair, list[list[Pair]]] = defaultdict(list)
    for rolled in pairs:
        for pair in set(rolled):
            holding[pair].append(rolled)
    for quotes in filter(None, _battles_told(kind, texts)):
        told = [quote.pair for quote in quotes]
        if any(len(_places(told, rolled)) == len(told) for rolled in holding[told[0]]):
            continue
        near = [
            (len(stream.dice), number, odd)
            for number, stream in enumerate(streams)
            if len(told) > 1 and (odd := _odd_one(told, pairs[number])) is not None
        ]
        if near:
            stream, words = streams[min(near)[1]], quotes[min(near)[2]].words
            yield (
                stream.first.turn,
                f'{stream.title}: its story says "{words}", which was not rolled.',
            )
        else:
            yield last_turn, f'The story with "{quotes[0].words}" quotes rolls that are not listed.'


def _places(told: Sequence[Pair], rolled: Sequence[Pair]) -> list[int]:
    """The earliest place of each pair in turn, as far as they are found. A story may skip some."""
    places: list[int] = []
    for pair in told:
        try:
            places.append(rolled.index(pair, places[-1] + 2 if places else 0))
        except ValueError:
            break
    return places


def _odd_one(told: Sequence[Pair], rolled: Sequence[Pair]) -> int | None:
    """The one pair without which all the others are found in order, with room left for it."""
    ends = [0, *(place + 2 for place in _places(told, rolled))]
    tails = [0, *(place + 2 for place in _places(told[::-1], rolled[::-1]))]
    for odd, end in enumerate(ends):
        after = len(told) - odd - 1
        if after < len(tails) and end + tails[after] < len(rolled):
            return odd
    return None
