"""The stats that the GM keeps private, and the news that would give them away."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace

from gmtools import english
from gmtools.model.events import Event, News, Topic
from gmtools.model.records import Snapshot
from gmtools.names import closest, squeeze
from gmtools.problems import Unreadable, quote

INCOME, SATISFACTION, FLEETS, FORCES, SHIPS = "Income", "Satisfaction", "Fleets", "Forces", "Ships"
_NEVER_PUBLIC = ("Treasury", "none")
_ON_THE_MAP = ("Territory", "Territories", "Class")
_BUILT = {
    **{"CW-11": {"Armies", "Air Wings"}, "CW-13": {SHIPS}, "CW-85": {"Nukes"}},
    **{"MG-30": {"Ground"}, "MG-31": {SHIPS}, "MG-32": {"Aircraft"}, "MG-34": set()},
    **{"MG-42": {"Missiles"}, "MG-43": {"Nukes"}},
}
"""The headings that a build adds to, by its rule."""
_MARGIN = re.compile(r", \d+ IP a turn ahead of any rival\.$")
_ODDS_OF_A_FALL = re.compile(r" \(rolled [^()]*\)")


@dataclass(frozen=True)
class Privacy:
    """`forces` are headings of the standings."""

    income: bool = False
    satisfaction: bool = False
    fleets: bool = False
    forces: frozenset[str] = frozenset()

    @classmethod
    def of(cls, typed: Iterable[str], headings: Iterable[str]) -> "Privacy":
        """Raises Unreadable for a word that is no stat, since a slip would publish a secret."""
        kinds = list(headings)
        words = (word for text in typed for word in re.split(r"(?i) and |&|/", text))
        stats = {_stat(word.strip(), kinds) for word in words if word.strip()}
        forces = frozenset(kinds) if FORCES in stats else frozenset(kinds) & stats
        at_sea = FLEETS in stats or SHIPS in forces
        return cls(INCOME in stats, SATISFACTION in stats, at_sea, forces)

    def for_map(self, snapshot: Snapshot) -> Snapshot:
        return replace(snapshot, fleets=()) if self.fleets else snapshot

    def restrict(self, event: Event) -> Event:
        """Public news that states a private figure, or adds to one, is for its nation alone."""
        if not isinstance(event, News):
            return event
        if self.satisfaction and event.rule == "MG-13":
            event = replace(event, story=_ODDS_OF_A_FALL.sub("", event.story))
        if self.income and event.rule == "CW-92":
            event = replace(event, story=_MARGIN.sub(".", event.story))
        if event.audience is None and self._is_telling(event):
            return replace(event, audience=(event.nation,) if event.nation else ())
        return event

    def _is_telling(self, news: News) -> bool:
        if news.topic in (Topic.REFUSAL, Topic.RULING):
            return self.fleets or bool(self.forces) or self.income
        if is_redeployment(news):
            return bool(self.forces - {SHIPS, "Nukes"})
        if news.topic is Topic.FLEETS or news.rule == "CW-43":
            return self.fleets
        if news.topic is Topic.INDUSTRY and news.story.startswith(f"{news.nation} builds "):
            hidden = self.forces | ({SHIPS} if self.fleets else set())
            return bool(hidden & _BUILT.get(news.rule, hidden))
        return {"MG-03": self.income, "MG-11": self.satisfaction}.get(news.rule, False)


def is_redeployment(news: News) -> bool:
    """News of war that is no fighting."""
    verbs = ("moves ", "orders its forces ", "cancels its standing order")
    deeds = tuple(f"{news.nation} {verb}" for verb in verbs)
    return news.topic is Topic.WAR and news.story.startswith(deeds)


def _stat(word: str, kinds: list[str]) -> str:
    choices = [INCOME, SATISFACTION, FLEETS, FORCES, *kinds]
    spellings = {squeeze(word), squeeze(english.plural(word))}
    for stat in (*choices, *_NEVER_PUBLIC):
        if squeeze(stat) in spellings:
            return stat
    if squeeze(word) in map(squeeze, _ON_THE_MAP):
        raise Unreadable(f"{quote(word)} cannot be private, since the map shows it. Take it out.")
    near = closest(word, choices)
    advice = f"Did you mean {near}?" if near else f"Use {english.join(choices, 'or')}."
    raise Unreadable(f"{quote(word)} is not one of this game's stats. {advice}")
