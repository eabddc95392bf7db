"""The luck table: how each nation's public dice fell, against how they fall on average."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from gmtools.core.dice import Tally
from gmtools.core.events import Bid, Event, Rolls
from gmtools.names import alphabetical

LUCK_COLUMNS = ("Nation", "Dice", "Average", "Expected", "Chances", "Won", "Expected wins", "Luck")
LUCK_NOTE = (
    "Dice are combat rolls, where high is good. Chances are offers, searches and the like."
    " Luck is in standard deviations: with fair dice, about 19 in 20 lie between -2 and +2."
)


@dataclass
class _Luck:
    """`deviations` adds up how far each roll fell from its mean, in standard deviations."""

    dice: int = 0
    pips: int = 0
    expected_pips: float = 0
    chances: int = 0
    wins: int = 0
    expected_wins: float = 0
    deviations: float = 0

    def add(self, tally: Tally) -> None:
        if tally.needs is not None:
            self.add_chances(tally.needs / tally.sides, tally.count, tally.total)
        elif tally.sides > 1:
            expected = tally.count * (tally.sides + 1) / 2
            self.dice += tally.count
            self.pips += tally.total
            self.expected_pips += expected
            self.deviations += (tally.total - expected) / math.sqrt((tally.sides**2 - 1) / 12)

    def add_chances(self, odds: float, count: int, wins: int) -> None:
        if 0 < odds < 1:
            self.chances += count
            self.wins += wins
            self.expected_wins += count * odds
            self.deviations += (wins - count * odds) / math.sqrt(odds * (1 - odds))

    def cells(self) -> list[str]:
        pips = (self.pips, self.expected_pips)
        averages = [f"{total / self.dice:.1f}" if self.dice else "" for total in pips]
        wins = [str(self.wins), f"{self.expected_wins:.1f}"] if self.chances else ["", ""]
        luck = self.deviations / math.sqrt(self.dice + self.chances)
        return [str(self.dice), *averages, str(self.chances), *wins, f"{luck:+z.1f}"]


def luck_rows(events: Iterable[Event], renamed: Mapping[str, str] | None = None) -> list[list[str]]:
    """A row for each nation that rolled in the open. A forced result is no roll."""
    nations: defaultdict[str, _Luck] = defaultdict(_Luck)

    def luck_of(nation: str) -> _Luck:
        return nations[(renamed or {}).get(nation, nation)]

    for event in (event for event in events if event.seen_by(None)):
        if isinstance(event, Bid) and event.roll is not None:
            luck_of(event.nation).add_chances(event.chance / 100, 1, event.roll <= event.chance)
        for tally in event.tallies if isinstance(event, Rolls) else ():
            luck_of(tally.nation).add(tally)
    rolled = (name for name, luck in nations.items() if luck.dice or luck.chances)
    return [[name, *nations[name].cells()] for name in alphabetical(rolled)]


def as_text(rows: Sequence[Mapping[str, str]]) -> str:
    """The table in columns of plain text."""
    if not rows:
        return "No nation has rolled any public dice."
    table = [LUCK_COLUMNS, *(tuple(row.values()) for row in rows)]
    first, *widths = (max(map(len, column)) for column in zip(*table, strict=True))
    lines = ("  ".join([name.ljust(first), *map(str.rjust, rest, widths)]) for name, *rest in table)
    return "\n".join([*lines, "", LUCK_NOTE])
