"""Condenses many like stories into the few sentences that a GM would write."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence

from gmtools import english
from gmtools.model.events import News
from gmtools.names import alphabetical

MANY = 5
"""So many nations with the same story share one sentence."""
_BUILDS = "builds "
_NEW_CLASS = re.compile(r"(grows|shrinks) to .*, and is now a (.*)\.")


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
        number, _, noun = words.partition(" ")
        kinds[english.plural(noun) if number == "1" else noun].append(words)
    return [
        same[0] if len(same) == 1 else f"{sum(map(_number, same)):,} {plural}"
        for plural, same in kinds.items()
    ]


def _number(units: str) -> int:
    return int(re.sub(r"\D", "", units.partition(" ")[0]) or 1)


def by_nation(events: Sequence[News], minors: Collection[str]) -> list[str]:
    """One sentence for all that a nation did, and one for many nations that did the same."""
    deeds: dict[str, list[str]] = defaultdict(list)
    others = []
    for news in events:
        if predicate := _predicate(news):
            deeds[news.nation].append(predicate.removesuffix("."))
        else:
            others.append(news.story)
    doers: dict[str, list[str]] = defaultdict(list)
    for nation in alphabetical(deeds):
        built = [d.removeprefix(_BUILDS) for d in deeds[nation] if d.startswith(_BUILDS)]
        rest = Counter(deed for deed in deeds[nation] if not deed.startswith(_BUILDS))
        clauses = [deed if n == 1 else f"{deed} ({n} times)" for deed, n in rest.items()]
        first = [_BUILDS + _builds(built)] if built else []
        doers[". It also ".join(filter(None, (*first, listed(clauses))))].append(nation)
    lines = []
    for deed, nations in doers.items():
        if len(nations) >= MANY and ". It also " not in deed:
            lines.append(f"Each of {roll_call(nations, minors)} {deed}")
        else:
            lines += [f"{nation} {deed}" for nation in nations]
    return [*map(english.sentence, sorted(lines, key=_each_last)), *others]


def _each_last(line: str) -> tuple[bool, str]:
    return line.startswith("Each of "), line.casefold()


def merged(events: Sequence[News], minors: Collection[str]) -> list[str]:
    """The stories in their order, with one in place of many that differ only in the nation."""
    alike: dict[tuple[str, str], list[News]] = defaultdict(list)
    for news in events:
        alike[_pattern(news)].append(news)
    lines = []
    for news in events:
        before, after = _pattern(news)
        group = alike[before, after]
        if len({other.nation for other in group}) < MANY:
            lines.append(news.story)
        elif news is group[0]:
            names = roll_call({other.nation for other in group}, minors)
            lines.append(f"{before}{'each' if before else 'Each'} of {names}{after}")
    return lines


def _pattern(news: News) -> tuple[str, str]:
    """The words before and after the nation's name."""
    if change := _NEW_CLASS.fullmatch(_predicate(news)):
        way = "rises" if change[1] == "grows" else "falls"
        return "", f" {way} to the rank of {change[2]}."
    if news.audience is not None or not news.nation or news.story.count(news.nation) != 1:
        return news.story, news.nation
    before, _, after = news.story.partition(news.nation)
    return before, after
