"""Condenses many like stories into the few sentences that a GM would write."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import groupby

from gmtools import english
from gmtools.core.events import News, Topic
from gmtools.core.publishing import POSITIONS
from gmtools.names import alphabetical

MANY, SEVERAL = 5, 4
"""So many nations with one story share a sentence; fewer, where they spend or change class."""
_BUILDS, _FOUNDED = "builds ", "is founded "
_SAID_ONCE = ("moves ", "orders its forces ")
_PLAIN_BUILD = re.compile(r"builds ([\d,]+ (?:(?! (?:and|at|in) )[\w ])+)")
_NEW_YARD = re.compile(r"The larger shipyard at (.+) opens\.")
_NEW_CLASS = re.compile(r"(grows|shrinks) to .*, and is now a (.*)\.")


def is_redeployment(news: News) -> bool:
    """News of war that is no fighting."""
    return news.topic is Topic.WAR and news.reveals == POSITIONS


def roll_call(names: Iterable[str], minors: Collection[str] = ()) -> str:
    """Every player's nation by name, and the rest by number if they are many."""
    everyone = alphabetical(names)
    played = [name for name in everyone if name not in minors]
    rest = len(everyone) - len(played)
    if rest <= MANY:
        return english.join(everyone)
    return english.join([*played, english.count(rest, "other country" if played else "country")])


def listed(clauses: Sequence[str]) -> str:
    """Like `english.join`, with more marks if the clauses have commas or an `and` of their own."""
    if len(clauses) < 2 or not any(", " in clause or " and " in clause for clause in clauses):
        return english.join(clauses)
    mark = ";" if len(clauses) > 2 else ","
    return f"{'; '.join(clauses[:-1])}{mark} and {clauses[-1]}"


def _predicate(news: News) -> str:
    """What a public story says of the nation that it starts with."""
    subject = f"{news.nation} "
    if news.audience is None and news.nation and news.story.startswith(subject):
        return news.story.removeprefix(subject)
    return ""


def _at_home(deed: str, nation: str) -> str:
    """A country of one territory often shares its name."""
    bare = deed.removesuffix(f" in {nation}")
    return f"{bare} at home" if bare != deed and deed.startswith(_BUILDS) else deed


def _builds(things: Sequence[str]) -> str:
    """Place by place, after those that need none."""
    by_place: dict[str, list[str]] = defaultdict(list)
    for thing in things:
        units = re.split(" (?:at|in) ", thing)[0]
        by_place[thing.removeprefix(units)].append(units)
    return listed([english.join(_summed(by_place[place])) + place for place in sorted(by_place)])


def _summed(units: Sequence[str]) -> list[str]:
    """Two orders for the same unit are one build."""
    kinds: dict[str, list[str]] = defaultdict(list)
    for words in units:
        kinds[_plural(words)].append(words)
    return [
        same[0] if len(same) == 1 else f"{sum(map(_number, same)):,} {plural}"
        for plural, same in kinds.items()
    ]


def _plural(units: str) -> str:
    number, _, noun = units.partition(" ")
    return english.plural(noun) if number == "1" else noun


def _number(units: str) -> int:
    return int(re.sub(r"\D", "", units.partition(" ")[0]) or 1)


def by_nation(events: Sequence[News], minors: Collection[str]) -> list[str]:
    """One sentence for all that a nation did, and one for many nations that did the same."""
    deeds: dict[str, list[str]] = defaultdict(list)
    others = []
    for news in events:
        if predicate := _predicate(news):
            deeds[news.nation].append(_at_home(predicate.removesuffix("."), news.nation))
        else:
            others.append(news.story)
    alike: dict[str, dict[str, str]] = defaultdict(dict)
    for nation in alphabetical(deeds):
        deeds[nation] = _tallied(deeds[nation])
        for deed in deeds[nation]:
            plain = _PLAIN_BUILD.fullmatch(deed)
            alike[_plural(plain[1]) if plain else deed][nation] = deed
    shared = [group for group in alike.values() if len(group) >= SEVERAL]
    for group in shared:
        for nation, deed in group.items():
            deeds[nation].remove(deed)
    lines = [
        f"{nation} {_all_of(deeds[nation])}" for nation in alphabetical(deeds) if deeds[nation]
    ]
    lines += [_together(group, minors) for group in shared]
    return [*map(english.sentence, lines), *_yards_together(others)]


def _yards_together(stories: Sequence[str]) -> list[str]:
    places = [found[1] for story in stories if (found := _NEW_YARD.fullmatch(story))]
    if len(places) < 2:
        return list(stories)
    rest = [story for story in stories if not _NEW_YARD.fullmatch(story)]
    return [*rest, f"Larger shipyards open at {english.join(alphabetical(places))}."]


def _tallied(deeds: Sequence[str]) -> list[str]:
    """All its builds as one deed, and each of the others once."""
    built = [deed.removeprefix(_BUILDS) for deed in deeds if deed.startswith(_BUILDS)]
    rest = Counter(deed for deed in deeds if not deed.startswith(_BUILDS))
    clauses = [deed if n == 1 else f"{deed} ({n} times)" for deed, n in rest.items()]
    return [_BUILDS + _builds(built), *clauses] if built else clauses


def _all_of(deeds: Sequence[str]) -> str:
    first, *rest = deeds
    if rest and first.startswith(_BUILDS):
        return f"{first}. It also {listed(rest)}"
    kinds: dict[str, list[str]] = defaultdict(list)
    for deed in deeds:
        verb = next((verb for verb in _SAID_ONCE if deed.startswith(verb)), "")
        same = kinds[verb or deed]
        same.append(deed.removeprefix(verb) if same else deed)
    return listed([listed(same) for same in kinds.values()])


def _together(deeds: Mapping[str, str], minors: Collection[str]) -> str:
    """The same deed by all, or builds that differ only in number, the largest first."""
    if len(set(deeds.values())) == 1:
        return f"Each of {roll_call(deeds, minors)} {next(iter(deeds.values()))}"
    numbers = {nation: _number(deed.removeprefix(_BUILDS)) for nation, deed in deeds.items()}
    ranked = sorted(numbers, key=lambda nation: -numbers[nation])
    clauses: list[str] = []
    for number, same in groupby(ranked, numbers.__getitem__):
        first, *others = same
        deed = deeds[first].replace(_BUILDS, "build ", 1) if others else deeds[first]
        words = f"{number:,}" if clauses else deed
        clauses.append(f"{roll_call([first, *others], minors)} {words}{' each' * bool(others)}")
    return listed(clauses)


def merged(events: Sequence[News], minors: Collection[str]) -> list[str]:
    """The stories in their order, with one in place of many that differ only in the nation."""
    alike: dict[tuple[str, str], list[News]] = defaultdict(list)
    for news in events:
        alike[_pattern(news)].append(news)
    lines = []
    for news in events:
        before, after = _pattern(news)
        group = alike[before, after]
        names = {other.nation for other in group}
        if len(names) < (SEVERAL if news.rule == "CW-03" else MANY):
            lines.append(news.story)
        elif news is group[0] and after == _FOUNDED:
            homes = (f"{n.nation} {_predicate(n).removeprefix(_FOUNDED)[:-1]}" for n in group)
            lines.append(f"{len(names):,} nations are founded: {listed(list(homes))}.")
        elif news is group[0]:
            lines.append(
                f"{before}{'each' if before else 'Each'} of {roll_call(names, minors)}{after}"
            )
    return lines


def _pattern(news: News) -> tuple[str, str]:
    """The words before and after the nation's name."""
    if _predicate(news).startswith(_FOUNDED):
        return "", _FOUNDED
    if change := _NEW_CLASS.fullmatch(_predicate(news)):
        way = "rises" if change[1] == "grows" else "falls"
        return "", f" {way} to the rank of {change[2]}."
    if news.audience is not None or not news.nation or news.story.count(news.nation) != 1:
        return news.story, news.nation
    before, _, after = news.story.partition(news.nation)
    return before, after
