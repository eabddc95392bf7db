"""The stories of a GM's own rules, in sections. A GM's words are never rearranged."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace

from gmtools import english
from gmtools.core.events import Handover, Means, News, Topic
from gmtools.mechanics.own_rules.news import INVESTMENT, RuleNews
from gmtools.names import alphabetical, fold
from gmtools.reports.digest import MANY, nation_list, routine
from gmtools.reports.view import TurnView

_TITLES = {
    Topic.ACTION: "What the nations did",
    Topic.PROJECT: "Projects",
    Topic.VOTE: "Votes",
    Topic.EVENT: "Events",
}
_GAP = "\0"
_MOST_PLACES = 20


@dataclass(frozen=True)
class OwnSection:
    """`rest` are the lines on countries with no player, where a rule has many of those."""

    topic: str
    title: str
    lines: list[str]
    rest: list[str]
    rolls: list[str]


def sections(view: TurnView) -> list[OwnSection]:
    """Those with anything to tell. Land that changes hands is told by `land_changes`."""
    found = []
    elsewhere = {news.story for news in view.of_kind(News) if news.topic not in _TITLES}
    for topic, title in _TITLES.items():
        events = [news for news in view.news(topic) if not routine(news, view)]
        told = [n for n in events if n.story not in elsewhere and not _moves_land(n)]
        lines, rest = [], []
        for of_one_rule in _by_rule(told):
            merged = list(_merged(of_one_rule, view.minors))
            minor = [line for line, nations in merged if nations and view.minors >= nations]
            minor = minor if len(minor) > MANY else []
            lines += [line for line, _ in merged if line not in minor]
            rest += minor
        rolls = dict.fromkeys(n.roll for n in events if isinstance(n, RuleNews) and n.roll)
        if lines or rest or rolls:
            lines, rest = view.told(lines), view.told(rest)
            found.append(OwnSection(topic.name.lower(), title, lines, rest, alphabetical(rolls)))
    return found


def _moves_land(news: News) -> bool:
    return isinstance(news, RuleNews) and news.topic is Topic.ACTION and bool(news.lands)


def told_handovers(view: TurnView) -> set[Handover]:
    """Those of which a public story has said enough, since it names the land and both owners."""
    stories = defaultdict(list)
    for news in (news for news in view.of_kind(RuleNews) if news.audience is None):
        for land in news.lands:
            stories[land].append(news.story)
    return {
        change
        for change in view.of_kind(Handover)
        if change.means is Means.OWN_RULE and change.new_owner
        for story in stories[change.territory]
        if all(name in story for name in (change.territory, change.old_owner, change.new_owner))
    }


def land_changes(view: TurnView) -> list[str]:
    """The actions that take land, and then each change of owner that no story has told."""
    claims = [news for news in view.news(Topic.ACTION) if _moves_land(news)]
    lines = [line for same in _by_rule(claims) for line, _ in _merged(same, view.minors)]
    told, alike = told_handovers(view), defaultdict(list)
    for change in view.of_kind(Handover):
        if change.means is Means.OWN_RULE and change not in told:
            alike[change.old_owner, change.new_owner].append(change)
    for (old, new), (first, *others) in alike.items():
        lands = english.join(alphabetical(change.territory for change in (first, *others)))
        fate = f"pass from {old} to {new}" if old else f"join {new}"
        fate = fate if new else f"leave {old}, and turn neutral"
        lines.append(english.sentence(f"{lands} {fate}") if others else first.story)
    return lines


def _by_rule(events: Sequence[News]) -> list[list[News]]:
    """The public stories of each rule, the rarest first, and then those that are not public."""
    groups: dict[tuple[bool, str], list[News]] = defaultdict(list)
    for news in events:
        project = news.target if isinstance(news, RuleNews) and news.rule == INVESTMENT else ""
        groups[news.audience is not None, project or news.rule].append(news)
    ranked = sorted(groups, key=lambda key: (key[0], len(groups[key]), fold(key[1])))
    return [groups[key] for key in ranked]


def _subject(news: News) -> str:
    return (news.place if isinstance(news, RuleNews) else "") or news.nation


def _with_a_gap(story: str, name: str) -> str:
    return re.sub(rf"(?<!\w){re.escape(name)}(?!\w)", _GAP, story) if name else story


def _with_targets_joined(events: Sequence[News]) -> Iterator[News]:
    """`Andes claims Peru and Chile`, where a nation's stories differ only in their last name."""
    alike: dict[tuple[str, str], list[News]] = defaultdict(list)
    for news in events:
        target = news.target if isinstance(news, RuleNews) and news.topic is Topic.ACTION else ""
        start = news.story.removesuffix(f" {target}.") if target else news.story
        alike[_subject(news), news.story if target in start else start].append(news)
    for (_, start), same in alike.items():
        stories = Counter(news.story for news in same)
        if len(stories) > 1:
            ends = {story[len(start) + 1 : -1]: n for story, n in stories.items()}
            names = (end + f" ({ends[end]} times)" * (ends[end] > 1) for end in alphabetical(ends))
            yield replace(same[0], story=f"{start} {english.join(names)}.")
        else:
            times = f" ({len(same)} times.)" * (len(same) > 1)
            yield replace(same[0], story=same[0].story + times) if times else same[0]


def _merged(events: Sequence[News], minors: Collection[str]) -> Iterator[tuple[str, set[str]]]:
    """One rule's stories, with one line for those that differ only in their subject.

    With each line come the nations that it is about.
    """
    if events[0].topic is Topic.PROJECT and events[0].audience is None:
        yield from ((news.story, set()) for news in _with_targets_joined(events))
        return
    alike: dict[str, list[News]] = defaultdict(list)
    in_order = sorted(events, key=lambda news: (news.nation in minors, fold(_subject(news))))
    for news in _with_targets_joined(in_order):
        alike[_with_a_gap(news.story, _subject(news))].append(news)
    for likeness, same in alike.items():
        # After "Cuba rallies against Peru", the same could go for either of the two.
        is_unclear = (
            same[0].topic is not Topic.ACTION and not _is_plain(same[0]) and _names_another(same[0])
        )
        if (len(same) > 2 and not is_unclear) or _GAP not in likeness:
            yield _together(likeness, same, minors), {news.nation for news in same}
        else:
            yield from ((news.story, {news.nation}) for news in same)


def _is_plain(news: News) -> bool:
    return isinstance(news, RuleNews) and news.is_plain


def _names_another(news: News) -> bool:
    return any(name != _subject(news) for name in news.names)


def _together(likeness: str, same: Sequence[News], minors: Collection[str]) -> str:
    first = same[0]

    def listed(events: Sequence[News]) -> str:
        names = [_subject(news) for news in events]
        if _subject(first) == first.nation:
            return nation_list(names, minors)
        return english.join(english.shortened(alphabetical(names), _MOST_PLACES))

    if _GAP not in likeness:
        return likeness
    if not _is_plain(first) or likeness.count(_GAP) > 1:
        others, is_a_deed = listed(same[1:]), first.topic is Topic.ACTION
        words = f"The same goes for {others}"
        if is_a_deed:
            words = f"{others} do the same"
        return f"{first.story} {english.sentence(words)}"
    each = "Each" if likeness.startswith(_GAP) else "each"
    return likeness.replace(_GAP, f"{each} of {listed(same)}")
