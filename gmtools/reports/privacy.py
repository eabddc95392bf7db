"""The stats that the GM keeps private, and the news that would give them away."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from gmtools import english
from gmtools.core.events import Event, News, Topic
from gmtools.core.publishing import (
    FLEETS,
    FORCES,
    INCOME,
    NUKES,
    POSITIONS,
    SATISFACTION,
    SHIPS,
    spellings,
    stats_in,
)
from gmtools.core.records import Snapshot
from gmtools.names import closest, squeeze
from gmtools.problems import Unreadable, quote

TREASURY = "Treasury"
_ON_THE_MAP = ("Territory", "Territories", "Class")


@dataclass(frozen=True)
class Privacy:
    """The stats that the GM keeps private. `forces` are headings of the standings."""

    income: bool = False
    satisfaction: bool = False
    fleets: bool = False
    forces: frozenset[str] = frozenset()
    treasury: bool = True

    @classmethod
    def of(cls, typed: Iterable[str], headings: Iterable[str], show_treasury: bool) -> "Privacy":
        """Read the Private Stats setting. Raises Unreadable for a word that is no stat."""
        kinds = list(headings)
        stats = {_stat(word, kinds) for word in stats_in(typed)}
        forces = frozenset(kinds) if FORCES in stats else frozenset(kinds) & stats
        at_sea = FLEETS in stats or SHIPS in forces
        treasury = TREASURY in stats or INCOME in stats or not show_treasury
        return cls(INCOME in stats, SATISFACTION in stats, at_sea, forces, treasury)

    def for_map(self, snapshot: Snapshot) -> Snapshot:
        """The world without what the map may not show."""
        return replace(snapshot, fleets=()) if self.fleets else snapshot

    def hides(self, stat: str) -> bool:
        on_land = bool(self.forces - {SHIPS, NUKES})
        whole = {INCOME: self.income, SATISFACTION: self.satisfaction, POSITIONS: on_land}
        return self.fleets if stat in (FLEETS, SHIPS) else whole.get(stat, stat in self.forces)

    def restrict(self, event: Event) -> Event:
        """The event as it may be told: with no private figure, or else to its nation alone."""
        if not isinstance(event, News):
            return event
        if event.discreetly and self.hides(event.reveals):
            return event.told_discreetly()
        if event.audience is None and self._is_telling(event):
            return replace(event, audience=(event.nation,) if event.nation else ())
        return event

    def _is_telling(self, news: News) -> bool:
        """A ruling that does not say what it reveals quotes an order, which could be anything."""
        if news.topic is Topic.RULING and news.nation and not news.reveals:
            return self.fleets or bool(self.forces) or self.income
        return self.hides(news.reveals) or (news.topic is Topic.FLEETS and self.fleets)


def _stat(word: str, kinds: list[str]) -> str:
    choices = [INCOME, SATISFACTION, FLEETS, FORCES, *kinds]
    for stat in (*choices, TREASURY, "none"):
        if squeeze(stat) in spellings(word):
            return stat
    if squeeze(word) in map(squeeze, _ON_THE_MAP):
        raise Unreadable(f"{quote(word)} cannot be private, since the map shows it. Take it out.")
    near = closest(word, choices)
    advice = f"Did you mean {near}?" if near else f"Use {english.join(choices, 'or')}."
    raise Unreadable(f"{quote(word)} is not one of this game's stats. {advice}")
