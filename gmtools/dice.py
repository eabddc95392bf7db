"""TN-03: keyed dice. Every event has a stream of its own, the same on every machine.

The derivation is fixed for good, since published keys must go on giving the published rolls.
"""

import hashlib
import hmac
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import cycle, groupby
from typing import Protocol, TypeVar

from gmtools.names import alphabetical

T = TypeVar("T")
DRAW_DIE = 100
RECORDED_ROLLS = 3_000
"""A stream remembers this many rolls for the log. The rest follow from its key."""


class Roller(Protocol):
    """All that a battle needs of dice."""

    def roll(self, sides: int) -> int: ...


class Source(Protocol):
    """Where the streams of one turn get their numbers."""

    def __call__(self, label: str, secret: bool, index: int, sides: int, /) -> int: ...


def turn_key(game_secret: str, turn: int, *, secret: bool = False) -> str:
    """One turn's key, which tells nothing of another turn's, nor of the key for secret events."""
    message = f"{'secret' if secret else 'public'} turn {turn}"
    return hmac.digest(game_secret.encode("utf-8"), message.encode("utf-8"), "sha256").hex()


def commitment_to(key: str) -> str:
    """What is published a turn ahead: it tells nothing of the key, and fits no other."""
    return hashlib.sha256(key.encode("ascii")).hexdigest()


def phrased(label: str, phrase: str) -> str:
    """A stream's name with the turn's public phrase mixed in."""
    return f"{phrase}|{label}" if phrase else label


def keyed_roll(key: str, label: str, index: int, sides: int) -> int:
    """Roll number `index`, counted from 1, of the stream called `label`."""
    digest = hmac.digest(key.encode("ascii"), f"{label}#{index}".encode(), "sha256")
    return int.from_bytes(digest, "big") % sides + 1


@dataclass(slots=True)
class Tally:
    """One nation's dice of one size in one stream, for the luck table.

    `total` adds up the pips. For a chance, which `needs` so much or less, it counts the successes.
    """

    nation: str
    sides: int
    needs: int | None
    count: int = 0
    total: int = 0


@dataclass(slots=True)
class Stream:
    """The dice of one event. `rolls` holds (sides, result) pairs."""

    label: str
    secret: bool
    source: Source
    count: int = 0
    rolls: list[tuple[int, int]] = field(default_factory=list)
    tallies: dict[tuple[str, int, int | None], Tally] = field(default_factory=dict)

    def roll(self, sides: int) -> int:
        self.count += 1
        result = self.source(self.label, self.secret, self.count, sides)
        if self.count <= RECORDED_ROLLS:
            self.rolls.append((sides, result))
        return result

    def credit(self, nation: str, sides: int, result: int, *, needs: int | None = None) -> None:
        """Count a roll towards a nation's luck. A neutral has no name, and no luck."""
        if nation:
            key = nation, sides, needs
            tally = self.tallies.get(key) or self.tallies.setdefault(key, Tally(*key))
            tally.count += 1
            tally.total += result if needs is None else result <= needs

    def rolled_by(self, *nations: str, needs: int | None = None) -> Roller:
        """These dice, credited to the nations in turn. High is lucky, unless a roll `needs` low."""
        return _Hands(self, cycle(nations), needs)


@dataclass(slots=True)
class _Hands:
    stream: Stream
    nations: Iterator[str]
    needs: int | None

    def roll(self, sides: int) -> int:
        result = self.stream.roll(sides)
        self.stream.credit(next(self.nations), sides, result, needs=self.needs)
        return result


class Dice:
    """The streams of one stage of a turn."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._streams: dict[tuple[str, bool], Stream] = {}

    def stream(self, *identity: str, secret: bool = False, rerolls: int = 0) -> Stream:
        label = " ".join(identity) + (f" reroll {rerolls}" if rerolls else "")
        return self._streams.setdefault((label, secret), Stream(label, secret, self._source))

    def drawn_order(self, names: Iterable[str], *identity: str, secret: bool = False) -> list[str]:
        """Each name rolls on its own stream, so a newcomer does not reshuffle the others."""
        return draw(names, lambda name: self.stream("draw", *identity, name, secret=secret))

    def used(self) -> list[Stream]:
        return [stream for stream in self._streams.values() if stream.count]


def keyed_source(game_secret: str, turn: int) -> Source:
    keys = {secret: turn_key(game_secret, turn, secret=secret) for secret in (False, True)}
    return lambda label, secret, index, sides: keyed_roll(keys[secret], label, index, sides)


def with_phrase(source: Source, phrase: str) -> Source:
    return lambda label, secret, index, sides: source(phrased(label, phrase), secret, index, sides)


def one_in(odds: int, dice: Roller) -> bool:
    """A 1 on a die with so many sides. Odds of 0 are never, and roll nothing."""
    return odds > 0 and dice.roll(odds) == 1


def shuffled(items: Iterable[T], dice: Roller) -> list[T]:
    """Each die picks the next from those left, a 1 picking the first. The last needs no die."""
    left, picked = list(items), []
    for remaining in range(len(left), 1, -1):
        picked.append(left.pop(dice.roll(remaining) - 1))
    return picked + left


def draw(names: Iterable[str], die_of: Callable[[str], Roller]) -> list[str]:
    """Highest d100 first; those who tie roll again among themselves."""
    entrants = alphabetical(names)
    if len(entrants) < 2:
        return entrants
    rolls = {name: die_of(name).roll(DRAW_DIE) for name in entrants}
    ranked = sorted(entrants, key=rolls.__getitem__, reverse=True)
    return [name for _, tied in groupby(ranked, rolls.__getitem__) for name in draw(tied, die_of)]
