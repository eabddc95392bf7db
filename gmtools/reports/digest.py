"""Condenses many like stories into the few sentences that a GM would write."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

from gmtools import english
from gmtools.core.combat import UnitsBuilt
from gmtools.core.events import News, Topic
from gmtools.core.publishing import POSITIONS
from gmtools.mechanics.own_rules.news import RuleNews
from gmtools.names import alphabetical
from gmtools.reports.view import TurnView

MANY, SEVERAL = 5, 4
"""More than `MANY` names are counted, not listed. `SEVERAL` nations with one deed share a line."""
_BUILDS = "builds"
_IN_THE_SINGULAR = {
    "build forces": "builds forces",
    "move forces": "moves forces",
    "invest at home": "invests at home",
    "see to their own affairs": "sees to its own affairs",
}


def is_redeployment(news: News) -> bool:
    """Whether this is news of forces that move or change their orders, and not of fighting."""
    return news.topic is Topic.WAR and news.reveals == POSITIONS


def routine(news: News, view: TurnView) -> str:
    """AP-03: the verb that sums up a deed of the autopilot's, if that is no news by itself."""
    if news.nation not in view.on_autopilot or news.headline():
        return ""
    if isinstance(news, UnitsBuilt):
        return "build forces"
    if is_redeployment(news) or news.topic is Topic.FLEETS:
        return "move forces"
    if isinstance(news, RuleNews):
        others = {view.owners.get(name, name) for name in news.names} - {news.nation}
        is_its_own = news.topic is Topic.ACTION and not (news.lands or others)
        return "see to their own affairs" * is_its_own
    return "invest at home" * (news.topic is Topic.INDUSTRY)


def routine_line(events: Iterable[News], view: TurnView) -> list[str]:
    """One sentence for all those deeds, if there are any."""
    doers: dict[str, set[str]] = defaultdict(set)
    for news in events:
        doers[routine(news, view)].add(news.nation)
    counts = [
        f"{len(nations):,} {verb}" if len(nations) > 1 else f"1 {_IN_THE_SINGULAR[verb]}"
        for verb, nations in sorted(doers.items())
        if verb
    ]
    return [f"Of the countries with no player, {english.join(counts)}."] if counts else []


def nation_list(names: Iterable[str], minors: Collection[str] = ()) -> str:
    """A list of nations: the players' by name, and the rest by number if they are many."""
    everyone = alphabetical(names)
    played = [name for name in everyone if name not in minors]
    rest = len(everyone) - len(played)
    if rest <= MANY:
        return english.join(everyone)
    return english.join([*played, english.count(rest, "other country" if played else "country")])


class _Deed(NamedTuple):
    """A clause about a nation. `build` is set if it builds one kind of unit, in no one place."""

    verb: str
    rest: str
    build: UnitsBuilt | None = None

    def __str__(self) -> str:
        return f"{self.verb} {self.rest}".lstrip()


def _builds(builds: Sequence[UnitsBuilt]) -> _Deed:
    """Place by place, after those that need none. Two orders for the same unit are one build."""
    by_place: dict[str, dict[tuple[str, str], UnitsBuilt]] = defaultdict(dict)
    for build in builds:
        # A country of one territory often shares its name.
        kinds = by_place[" at home" if build.place == f" in {build.nation}" else build.place]
        earlier = kinds.get(build.nouns)
        kinds[build.nouns] = (
            replace(build, number=build.number + earlier.number) if earlier else build
        )
    clauses = [english.join(b.units for b in by_place[p].values()) + p for p in sorted(by_place)]
    only, *others = (build for kinds in by_place.values() for build in kinds.values())
    return _Deed(_BUILDS, english.join_clauses(clauses), None if others or only.place else only)


def _deeds(events: Sequence[News]) -> list[_Deed]:
    """All of a nation's builds as one deed, and each of the others once."""
    builds = [news for news in events if isinstance(news, UnitsBuilt)]
    others = Counter(news.clause() for news in events if not isinstance(news, UnitsBuilt))
    deeds = [_Deed(verb, rest + f" ({n} times)" * (n > 1)) for (verb, rest), n in others.items()]
    return [_builds(builds), *deeds] if builds else deeds


def by_nation(events: Sequence[News], minors: Collection[str]) -> list[str]:
    """One sentence for all that a nation did, and one for many nations that did the same."""
    own: dict[str, list[News]] = defaultdict(list)
    others: list[News] = []
    for news in events:
        is_a_deed = news.audience is None and (isinstance(news, UnitsBuilt) or any(news.clause()))
        (own[news.nation] if is_a_deed else others).append(news)
    deeds = {nation: _deeds(own[nation]) for nation in alphabetical(own)}
    alike: dict[object, dict[str, _Deed]] = defaultdict(dict)
    for nation, done in deeds.items():
        for deed in done:
            alike[deed.build.nouns if deed.build else deed][nation] = deed
    shared = [group for group in alike.values() if len(group) >= SEVERAL]
    for group in shared:
        for nation, deed in group.items():
            deeds[nation].remove(deed)
    lines = [f"{nation} {_all_of(done)}" for nation, done in deeds.items() if done]
    lines += [_together(group, minors) for group in shared]
    return [*map(english.sentence, lines), *merged(others, minors)]


def _all_of(deeds: Sequence[_Deed]) -> str:
    first, *rest = deeds
    if rest and first.verb == _BUILDS:
        return f"{first}. It also {english.join_clauses(list(map(str, rest)))}"
    kinds: dict[str, list[str]] = defaultdict(list)
    for deed in deeds:
        same = kinds[deed.verb or deed.rest]
        same.append(deed.rest if same else str(deed))
    return english.join_clauses([english.join_clauses(same) for same in kinds.values()])


def _together(deeds: Mapping[str, _Deed], minors: Collection[str]) -> str:
    """The same deed by all, or builds that differ only in number, the largest first."""
    if len(set(map(str, deeds.values()))) == 1:
        return f"Each of {nation_list(deeds, minors)} {next(iter(deeds.values()))}"
    numbers = {nation: deed.build.number for nation, deed in deeds.items() if deed.build}
    ranked = sorted(numbers, key=lambda nation: -numbers[nation])
    clauses: list[str] = []
    for number, same in groupby(ranked, numbers.__getitem__):
        first, *others = same
        deed = f"build {deeds[first].rest}" if others else deeds[first]
        words = f"{number:,}" if clauses else deed
        clauses.append(f"{nation_list([first, *others], minors)} {words}{' each' * bool(others)}")
    return english.join_clauses(clauses)


def merged(events: Sequence[News], minors: Collection[str]) -> list[str]:
    """The stories in their order, with one in place of many public ones that are alike."""
    likenesses = [news.told_together([], "") if news.audience is None else "" for news in events]
    alike: dict[str, list[News]] = defaultdict(list)
    for news, likeness in zip(events, likenesses, strict=True):
        alike[likeness] += [news] if likeness else []
    sizes = {likeness: len({news.story for news in group}) for likeness, group in alike.items()}
    lines = []
    for news, likeness in zip(events, likenesses, strict=True):
        if sizes[likeness] < news.merged_from:
            lines.append(news.story)
        elif news is (group := alike[likeness])[0]:
            lines.append(news.told_together(group, nation_list({n.nation for n in group}, minors)))
    return lines
