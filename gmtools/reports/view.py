"""TN-10: a finished turn as one reader may know it, so that no template can leak."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import TypeVar

from gmtools import english
from gmtools.core.events import (
    Audience,
    Battle,
    Bid,
    Entry,
    Event,
    Flow,
    GmRoll,
    Handover,
    News,
    Topic,
    texts_in,
)
from gmtools.core.game import Standing
from gmtools.core.money import Money
from gmtools.core.own_state import Of, Stored
from gmtools.core.publishing import (
    Article,
    PrivateMessage,
    Quote,
    RuleChanged,
)
from gmtools.core.records import Dossier, NationFigures, Snapshot, StageRecord
from gmtools.core.systems import System
from gmtools.mechanics.diplomacy.promises import AccordNews
from gmtools.mechanics.own_rules.news import TOLD, RuleNews
from gmtools.names import fold
from gmtools.reports import own_stats
from gmtools.reports.definite_article import GameNames
from gmtools.reports.ending import Ending
from gmtools.reports.lookalikes import inert, inert_cell, inert_label, inert_quotes
from gmtools.reports.own_stats import StatView
from gmtools.reports.privacy import Privacy

E = TypeVar("E", bound=Event)
_RULE_IDS = re.compile(r" ?\((?:(?:TN|CW|MG|RC|OR)-\d+(?:, | and | to )?)+\)")


def without_ids(text: str) -> str:
    """The text without the ids of rules, such as `(CW-22)`."""
    return _RULE_IDS.sub("", text)


@dataclass(frozen=True)
class Reader:
    """The public, one nation, or the GM."""

    nation: str | None = None
    gm: bool = False

    def sees(self, audience: Audience) -> bool:
        return self.gm or audience is None or self.nation in audience

    def knows_all_of(self, nation: str) -> bool:
        """Whether the reader may see that nation's secrets."""
        return self.gm or self.nation == nation


PUBLIC, THE_GM = Reader(), Reader(gm=True)


@dataclass(frozen=True)
class NationView:
    """A stat that the reader may not know is None, or is missing from `forces` or `stats`."""

    name: str
    player: str
    colour: str
    capital: str
    power: str
    bloc: str
    territories: int
    income: Money | None
    treasury: Money | None
    satisfaction: int | None
    forces: dict[str, int]
    stats: dict[str, Stored]
    overlord: str = ""


@dataclass(frozen=True)
class FleetView:
    name: str
    nation: str
    zone: str
    ships: str


def stats_seen(world: Snapshot, reader: Reader, private: Privacy) -> list[StatView]:
    """The GM's own stats, as far as the reader may know them."""
    found = (
        own_stats.seen(stat, private.seen_by(stat), world.owners, reader.nation, reader.gm)
        for stat in world.stats
    )
    return list(filter(None, found))


def nation_view(
    figures: NationFigures, reader: Reader, private: Privacy, stats: Sequence[StatView]
) -> NationView:
    """A nation's figures, as far as the reader may know them. `stats` are those that it sees."""
    shown = {f.name: getattr(figures, f.name) for f in fields(NationView) if f.name != "stats"}
    shown["stats"] = own_stats.of_subject(stats, Of.NATION, figures.name)
    if not reader.knows_all_of(figures.name):
        known = figures.known_forces.items()
        shown["income"] = None if private.income else figures.known_income
        shown["treasury"] = None if private.treasury else figures.treasury
        shown["satisfaction"] = None if private.satisfaction else figures.satisfaction
        shown["forces"] = {kind: count for kind, count in known if kind not in private.forces}
    shown["power"] = figures.power.value
    return NationView(**shown)


def _with_inert_titles(battle: Battle) -> Battle:
    """The GM may call a side anything."""

    def marked(text: str) -> str:
        for title in {*battle.attacker.nations, *battle.defender.nations}:
            text = text.replace(title, inert_cell(title))
        return text

    sides = battle.attacker, battle.defender
    ours, theirs = (replace(side, nations=tuple(map(inert_cell, side.nations))) for side in sides)
    story, working = marked(battle.story), tuple(map(marked, battle.working))
    return replace(battle, story=story, working=working, attacker=ours, defender=theirs)


def in_plain_words(event: Event) -> Event:
    """Without the ids of rules, and with no typed words that verify would take for dice."""
    if isinstance(event, Battle):
        working = tuple(map(without_ids, event.working))
        event = replace(event, working=working, proposals=without_ids(event.proposals))
    if isinstance(event, Battle) and event.one_off:
        event = _with_inert_titles(event)
    if isinstance(event, GmRoll):
        return replace(event, story=inert_label(event.story))
    if isinstance(event, RuleNews):
        story, brief, headline = map(inert, (event.story, event.discreetly, event.headline_text))
        roll = inert_label(event.roll)
        return replace(event, story=story, discreetly=brief, headline_text=headline, roll=roll)
    if isinstance(event, RuleChanged):
        event = replace(event, story=inert(event.story))
    if isinstance(event, AccordNews):
        accord = replace(event.accord, name=inert(event.accord.name), text=inert(event.accord.text))
        return replace(event, story=inert(event.story), accord=accord)
    if isinstance(event, News) and event.rule == "TN-18" and event.topic is Topic.DIPLOMACY:
        return replace(event, story=inert(event.story))
    if isinstance(event, News) and event.topic in (Topic.RULING, Topic.REFUSAL):
        event = replace(event, story=inert_quotes(event.story))
    return replace(event, story=without_ids(event.story))


def _closed_once(events: Sequence[Event]) -> Iterator[Event]:
    """Without each closing of a nation's books that `accounts.reopen` took back."""
    closings: dict[str, int] = {}
    undone: set[int] = set()
    for place, entry in ((n, e) for n, e in enumerate(events) if isinstance(e, Entry)):
        closes = entry.flow is Flow.CLOSING or (entry.flow is Flow.LOST and entry.rule == "CW-10")
        if entry.rule == "OR-06" and entry.flow in (Flow.CLOSING, Flow.LOST) and entry.amount < 0:
            undone |= {place, closings.pop(entry.nation, place)}
        elif closes and entry.rule != "OR-06":
            undone |= {closings[entry.nation]} if entry.nation in closings else set()
            closings[entry.nation] = place
    return (event for place, event in enumerate(events) if place not in undone)


class PastTurn:
    """All there is to report of a finished turn, secrets included. Reports read it by a `View`."""

    def __init__(
        self,
        record: StageRecord,
        before: Snapshot | None,
        private: Privacy,
        articles: Sequence[Article] = (),
        first_defcon: int | None = None,
        quotes: Sequence[Quote] = (),
        messages: Sequence[PrivateMessage] = (),
    ) -> None:
        assert record.snapshot, "only a finished turn is reported"
        self.record, self.world, self.before = record, record.snapshot, before
        self.private, self.articles, self.first_defcon = private, articles, first_defcon
        self.quotes, self.messages = quotes, messages
        self.ending: Ending | None = None
        """TN-23: set if this turn is the last."""
        self.deadline = ""
        """When the next turn's orders close, in words."""
        self.figures = {nation.name: nation for nation in self.world.nations}
        kinds = Entry | Battle | Bid | Handover | News
        told = (event for event in _closed_once(record.events) if isinstance(event, kinds))
        self.events = [private.restrict(in_plain_words(event)) for event in told]
        self.public = _for_a_player([e for e in self.events if e.audience is None], None)
        self.confided: dict[str | None, list[Event]] = defaultdict(list)
        for event in self.events:
            for nation in set(event.audience or ()):
                self.confided[nation].append(event)

    @cached_property
    def dossiers(self) -> dict[str, Dossier]:
        """Those of the last turn foretell nothing."""
        stored = self.record.dossiers
        if not self.ending:
            return stored
        return {n: replace(d, budget=(), awaited=(), actions=()) for n, d in stored.items()}

    @cached_property
    def public_by_name(self) -> dict[str, list[Event]]:
        """The public events, under each text that their fields hold."""
        found = defaultdict(list)
        for event in self.public:
            for text in set(texts_in(event)):
                found[text].append(event)
        return found

    @cached_property
    def public_stats(self) -> list[StatView]:
        return stats_seen(self.world, PUBLIC, self.private)

    @cached_property
    def rank(self) -> Callable[[NationFigures], tuple[object, ...]]:
        """By public figures alone: a score, income, land, and then the money or the first stat."""
        scores, wealth = own_stats.ranking(self.public_stats, self.world.currency)

        def key(nation: NationFigures) -> tuple[object, ...]:
            income, name = 0 if self.private.income else nation.known_income or 0, nation.name
            score, money = (-each.get(name, 0) for each in (scores, wealth))
            return score, -income, -nation.territories, money, fold(name)

        return key

    @cached_property
    def names(self) -> GameNames:
        """Only those that everyone knows, or the wording would differ with a secret."""
        world, events = self.world, self.public
        fleets = [] if self.private.fleets else [f.name for f in world.fleets if f.known_ships]
        places = [e.place for e in events if isinstance(e, Battle) and not e.one_off]
        places += [e.territory for e in events if isinstance(e, Bid | Handover)]
        places += [*world.owners, *world.other_places]
        return GameNames([*self.figures, *world.bloc_leaders, *places, *fleets, *_names_in(events)])


def _names_in(events: Iterable[Event]) -> list[str]:
    return [name for event in events if isinstance(event, News) for name in event.names]


def _for_a_player(events: Sequence[Event], nation: str | None) -> list[Event]:
    return sorted((_anonymous(event, nation) for event in events), key=_place_in_the_telling)


def _anonymous(event: Event, nation: str | None) -> Event:
    """Who else was told, and whose doing it was, could each name a culprit."""
    if isinstance(event, News) and event.topic is Topic.COVERT and event.nation != nation:
        event = replace(event, nation="")
    return event if event.audience is None else replace(event, audience=(nation or "",))


def known_only_to(audience: Audience) -> str:
    """Tells the GM who else knows of something. Empty if all do."""
    return "" if audience is None else f"Known only to {english.join(['you', *audience])}."


def _for_the_gm(event: Event) -> Event:
    if event.audience is None or isinstance(event, Entry):
        return event
    return replace(event, story=f"{event.story} ({known_only_to(event.audience)})")


def _place_in_the_telling(event: Event) -> str:
    """The rules take covert acts culprit by culprit, so their order too could name one."""
    if not isinstance(event, News):
        return ""
    is_unexplained = event.topic is Topic.UNREST and event.audience is not None
    is_unsigned = event.topic is Topic.COVERT or (event.topic, event.rule) == (Topic.EVENT, TOLD)
    return event.story if is_unsigned or is_unexplained else ""


class TurnView:
    """A finished turn as one reader may know it."""

    def __init__(self, past: PastTurn, reader: Reader = PUBLIC) -> None:
        self._past, self.reader, self.private = past, reader, past.private
        world = past.world
        self.turn, self.title, self.currency = past.record.turn, world.title, world.currency
        self.defcon, self.defcon_before = world.defcon, past.first_defcon
        self.owners, self.bloc_leaders, self.races = world.owners, world.bloc_leaders, world.races
        self.wars, self.alliances, self.trade = world.wars, world.alliances, world.trade
        self.accords = [accord for accord in world.accords if reader.sees(accord.audience)]
        self.public_events, self.date = past.public, inert(world.date)
        self.ending, self.quotes, self.deadline = past.ending, past.quotes, past.deadline
        self.messages = [each for each in past.messages if reader.knows_all_of(each.nation)]
        self.on_autopilot = frozenset(past.record.memo.on_autopilot)
        self.has_classes = System.DEFCON in world.systems

    @cached_property
    def names(self) -> GameNames:
        """The names that the reader knows, those of its secret fleets included."""
        own = [*(fleet.name for fleet in self.fleets), *_names_in(self.private_events)]
        return self._past.names.including(own)

    def told(self, sentences: Iterable[str]) -> list[str]:
        """The sentences with `the` before the names that want it."""
        return [self.names.with_the(sentence) for sentence in sentences]

    def as_seen_by(self, reader: Reader) -> "TurnView":
        return TurnView(self._past, reader)

    @cached_property
    def events(self) -> list[Event]:
        """All that the reader may know of, the public first."""
        if self.reader.gm:
            return [_for_the_gm(event) for event in self._past.events]
        return self.public_events + self.private_events

    @cached_property
    def private_events(self) -> list[Event]:
        """Those that the reader knows of and the public does not."""
        if self.reader.gm:
            return [event for event in self.events if event.audience is not None]
        return _for_a_player(self._past.confided[self.reader.nation], self.reader.nation)

    def public_events_naming(self, name: str) -> list[Event]:
        return self._past.public_by_name.get(name, [])

    def of_kind(self, kind: type[E]) -> list[E]:
        return [event for event in self.events if isinstance(event, kind)]

    def news(self, *topics: Topic) -> list[News]:
        return [event for event in self.of_kind(News) if event.topic in topics]

    @cached_property
    def nations(self) -> list[NationView]:
        """Those in play. Their order rests on public figures alone, whoever reads."""
        active = (n for n in self._past.world.nations if n.standing is Standing.ACTIVE)
        return [self.nation(nation.name) for nation in sorted(active, key=self._past.rank)]

    def nation(self, name: str) -> NationView:
        return nation_view(self._past.figures[name], self.reader, self.private, self.stats)

    @cached_property
    def stats(self) -> list[StatView]:
        past = self._past
        is_public = self.reader == PUBLIC
        return past.public_stats if is_public else stats_seen(past.world, self.reader, self.private)

    @cached_property
    def stats_before(self) -> list[StatView]:
        """As the turn before left them."""
        before = self._past.before
        return stats_seen(before, self.reader, self.private) if before else []

    @cached_property
    def minors(self) -> frozenset[str]:
        """The countries with no player, where they are so many as to crowd out the players."""
        unplayed = frozenset(nation.name for nation in self.nations if not nation.player)
        return unplayed if 10 < len(unplayed) < len(self.nations) else frozenset()

    @cached_property
    def fleets(self) -> list[FleetView]:
        seen = []
        for fleet in self._past.world.fleets:
            known = "" if self.private.fleets else fleet.known_ships
            if ships := fleet.ships if self.reader.knows_all_of(fleet.nation) else known:
                seen.append(FleetView(fleet.name, fleet.nation, fleet.zone, ships))
        return seen

    @cached_property
    def articles(self) -> list[Article]:
        """The GM's News rows that the reader may see."""
        seen = [article for article in self._past.articles if self.reader.sees(article.audience)]
        own = (self.reader.nation or "",)
        return [a if self.reader.gm or not a.audience else replace(a, audience=own) for a in seen]

    @cached_property
    def dossiers(self) -> dict[str, Dossier]:
        """The facts of the briefings that the reader may see, by nation."""
        dossiers, nation = self._past.dossiers, self.reader.nation
        if self.reader.gm:
            return dossiers
        if not nation:
            return {}
        own, known = dossiers.get(nation, Dossier()), self.private.may_tell_owner
        return {nation: replace(own, changes=tuple(c for c in own.changes if known(c.stat)))}
