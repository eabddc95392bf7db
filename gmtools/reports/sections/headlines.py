"""Chooses the few things that mattered most, from what the public knows."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from gmtools import english
from gmtools.core.events import Battle, Handover, Means, News, Topic, Victor
from gmtools.names import alphabetical
from gmtools.reports.sections.digest import MANY
from gmtools.reports.sections.fighting import LAND, NUCLEAR, is_between_nations
from gmtools.reports.view import PUBLIC, View

MOST = 5
MOST_OF_A_KIND = 2
_NEWSWORTHY = (
    (Topic.VICTORY, r".+", 100),
    (Topic.NATIONS, r".+ is eliminated", 88),
    (Topic.NATIONS, r".+ is (?:disbanded|dissolved)", 60),
    (Topic.NATIONS, r"The regime in .+ falls(?= \(|:|\.$)", 80),
    (Topic.DIPLOMACY, r".+? declares war on .+ in defence of .+?(?=, which ends|\.$)", 67),
    (Topic.DIPLOMACY, r".+? declares war on .+?(?=, which ends|\.$)", 72),
    (Topic.DIPLOMACY, r".+ make peace", 64),
    (Topic.COVERT, r"The leader of .+ is assassinated", 78),
    (Topic.COVERT, r".+ catches agents of .+(?= who were sent)", 58),
    (Topic.COVERT, r"Rebels rise .+(?=, at a strength)", 45),
    (Topic.COVERT, r"Explosions wreck .+|.+ in an explosion", 30),
    (Topic.DIPLOMACY, r".+ (?:founds|leaves) .+", 56),
    (Topic.DIPLOMACY, r".+ joins .+", 44),
    (Topic.DIPLOMACY, r".+ form an alliance", 40),
    (Topic.UNREST, r".+ to desertion", 36),
    (Topic.DIPLOMACY, r".+ open trade", 12),
)
"""The part of a story that makes a headline, and its weight."""
_ARRIVALS = (
    ("is founded in ", "{} enters the game", "{} enter the game", 46),
    ("is drawn as a Superpower", "{} is drawn as a Superpower", "{} are drawn as Superpowers", 50),
    ("is now a Superpower.", "{} becomes a Superpower", "{} become Superpowers", 34),
)
"""Words of a story, and the headline for one nation and for several."""
_UNREST = re.compile(r", which brings (.+)\.")


class Headline(NamedTuple):
    weight: int
    text: str
    nations: tuple[str, ...] = ()


def headlines(view: View) -> list[str]:
    """Between two of one weight, that of the greater nations goes first."""
    view = view if view.reader == PUBLIC else view.as_seen_by(PUBLIC)
    rank = {nation.name: place for place, nation in enumerate(view.nations)}

    def importance(headline: Headline) -> tuple[int, int, str]:
        greatest = min((rank.get(name, 0) for name in headline.nations), default=len(rank))
        return -headline.weight, greatest, headline.text

    sources = (_from_news, _arrivals, _defcon, _nukes, _battles, _land)
    found = {headline for source in sources for headline in source(view)}
    chosen: list[Headline] = []
    for headline in sorted(found, key=importance):
        alike = sum(other.weight == headline.weight for other in chosen)
        if alike < MOST_OF_A_KIND or headline.weight >= 80:
            chosen.append(headline)
    return list(dict.fromkeys(english.sentence(headline.text) for headline in chosen))[:MOST]


def _from_news(view: View) -> Iterator[Headline]:
    for news in view.of_kind(News):
        for topic, pattern, weight in _NEWSWORTHY:
            if news.topic is topic and (found := re.match(pattern, news.story)):
                yield Headline(weight, found[0], (news.nation,))
                break
        if news.rule == "MG-11" and (unrest := _UNREST.search(news.story)):
            weight = {"chaos": 62, "mass protests": 48}.get(unrest[1], 28)
            yield Headline(weight, f"{unrest[1].capitalize()} in {news.nation}", (news.nation,))


def _arrivals(view: View) -> Iterator[Headline]:
    for words, one, several, weight in _ARRIVALS:
        names = alphabetical({n.nation for n in view.news(Topic.NATIONS) if words in n.story})
        who = english.join(names) if len(names) < MANY else english.count(len(names), "nation")
        if names:
            yield Headline(weight, (one if len(names) == 1 else several).format(who))


def _defcon(view: View) -> Iterator[Headline]:
    now, before = view.defcon, view.defcon_before
    if now and before and now != before:
        way = "The world slides to" if now < before else "Tension eases to"
        yield Headline(85, f"{way} DEFCON {now}")


def _nukes(view: View) -> Iterator[Headline]:
    targets: dict[tuple[str, ...], set[str]] = defaultdict(set)
    for battle in view.of_kind(Battle):
        if battle.theatre == NUCLEAR and battle.victor is Victor.ATTACKER:
            targets[battle.attacker.nations].add(battle.place)
    for nations, places in targets.items():
        text = f"Nuclear weapons of {english.join(nations)} fall on {_few(places)}"
        yield Headline(95, text, nations)


def _battles(view: View) -> Iterator[Headline]:
    """The chief one in each place, where no border moved and no nuke fell."""
    battles = list(filter(is_between_nations, view.of_kind(Battle)))
    told = {change.territory for change in view.of_kind(Handover)}
    told |= {battle.place for battle in battles if battle.theatre == NUCLEAR}
    by_place = defaultdict(list)
    for battle in (battle for battle in battles if battle.place not in told):
        nations = battle.attacker.nations + battle.defender.nations
        by_place[battle.place].append(Headline(*_gist(battle), nations))
    yield from map(max, by_place.values())


def _gist(battle: Battle) -> tuple[int, str]:
    attacker, defender = (
        english.join(battle.attacker.nations),
        english.join(battle.defender.nations),
    )
    place = battle.place
    if battle.theatre == "Sea" and battle.victor is not Victor.DRAW:
        won, lost = (attacker, defender)[:: 1 if battle.victor is Victor.ATTACKER else -1]
        return 52, f"The navy of {won} defeats that of {lost} in {place}"
    if battle.theatre == "Sea":
        return 41, f"The navies of {attacker} and {defender} clash in {place}"
    if battle.theatre != LAND:
        return 38, f"{place} comes under attack from {attacker}"
    if battle.victor is Victor.DEFENDER:
        verb = "holds" if len(battle.defender.nations) == 1 else "hold"
        return 55, f"{defender} {verb} {'out' if place == defender else place} against {attacker}"
    if battle.victor is Victor.DRAW:
        return 54, f"The attack of {attacker} on {place} ends in stalemate"
    return 54, f"The forces of {attacker} win a battle in {place}"


def _land(view: View) -> Iterator[Headline]:
    conquests: dict[tuple[str, str], set[str]] = defaultdict(set)
    gains: Counter[str] = Counter()
    for change in view.of_kind(Handover):
        if change.means is Means.CONQUEST:
            conquests[change.new_owner, change.old_owner].add(change.territory)
        elif change.means is Means.SECESSION:
            words = f"{change.territory} secedes from {change.old_owner}"
            yield Headline(66, words, (change.old_owner,))
        elif change.old_owner and change.new_owner:
            yield Headline(42, change.story, (change.old_owner,))
        elif change.new_owner and change.means not in (Means.CLAIM, Means.DRAW):
            gains[change.new_owner] += 1
    stories = " ".join(news.story for news in view.news(Topic.NATIONS))
    for (winner, loser), lands in conquests.items():
        capital = next((land for land in lands if f"Having lost {land}, {loser} " in stories), "")
        if capital:
            yield Headline(76, f"{winner} takes {capital}, the capital of {loser}", (winner, loser))
        else:
            source = "" if lands == {loser} else f" from {loser}"
            yield Headline(68, f"{winner} takes {_few(lands)}{source}", (winner, loser))
    leaders = [name for name, number in gains.items() if number == max(gains.values())]
    if len(leaders) == 1:
        land = english.count(gains[leaders[0]], "neutral territory")
        yield Headline(25, f"{leaders[0]} gains {land}")
    elif leaders:
        yield Headline(25, f"{gains.total():,} neutral territories lose their independence")


def _few(places: set[str]) -> str:
    if len(places) >= MANY:
        return english.count(len(places), "territory")
    return english.join(alphabetical(places))
