"""All that a template can name. docs/templates.md lists these, and none may go."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from typing import Any

from gmtools import english
from gmtools.core.events import Battle, Bid, Entry, Handover, Means, News, Topic
from gmtools.core.publishing import Article, Format, Section
from gmtools.mechanics.diplomacy.wars import WarDeclared
from gmtools.reports.dice.appendix import Appendix
from gmtools.reports.sections import briefing, digest, fighting, headlines, standings
from gmtools.reports.view import View


@dataclass(frozen=True)
class Edition:
    """One text: what its reader may know, and how it is to be shown."""

    view: View
    format: Format
    show_rolls: bool
    dice: Appendix | None


@dataclass(frozen=True)
class ArticleView:
    """`note` tells the GM who else may read it."""

    headline: str
    text: str
    private: bool
    note: str


def _article(article: Article, view: View) -> ArticleView:
    private, note = article.audience is not None, ""
    if private and view.reader.gm:
        note = f"Known only to {english.join(['you', *(article.audience or ())])}."
    return ArticleView(article.headline, article.text, private, note)


def _articles(view: View) -> dict[str, list[ArticleView]]:
    return {
        section.name.lower(): [_article(a, view) for a in view.articles if a.section is section]
        for section in Section
    }


def _handovers(view: View, means: Means) -> list[str]:
    return [change.story for change in view.of_kind(Handover) if change.means is means]


def _merged(view: View, *topics: Topic) -> list[str]:
    return [line for topic in topics for line in digest.merged(view.news(topic), view.minors)]


def _is_in_defence(news: News) -> bool:
    """Such a declaration is told after the one that it answers."""
    return isinstance(news, WarDeclared) and bool(news.defended)


def _news(view: View) -> dict[str, list[News]]:
    """A template gets only the fields that all news has, so no new type of event can leak."""
    return {t.name.lower(): [news.without_facts() for news in view.news(t)] for t in Topic}


def _summary(view: View) -> dict[str, list[str]]:
    war = view.news(Topic.WAR)
    moves = [*filter(digest.is_redeployment, war), *view.news(Topic.FLEETS)]
    talks = sorted(view.news(Topic.DIPLOMACY), key=_is_in_defence)
    sections = {
        "war": digest.merged([n for n in war if not digest.is_redeployment(n)], view.minors),
        "movements": digest.by_nation(moves, view.minors),
        "expansion": fighting.expansion(view),
        "diplomacy": digest.merged(talks, view.minors) + _handovers(view, Means.CESSION),
        "economy": digest.by_nation(view.news(Topic.INDUSTRY), view.minors),
        "covert": _merged(view, Topic.COVERT),
        "unrest": _merged(view, Topic.UNREST) + _handovers(view, Means.SECESSION),
        "nations": _merged(view, Topic.NATIONS),
        "victory": _merged(view, Topic.VICTORY, Topic.DEFCON),
        "rulings": _merged(view, Topic.RULING, Topic.REFUSAL, Topic.ADVICE),
    }
    return {name: view.told(lines) for name, lines in sections.items()}


def _fronts(view: View) -> list[dict[str, Any]]:
    with_the = view.names.with_the
    return [
        {
            "name": with_the(front.name),
            "battles": [replace(battle, story=with_the(battle.story)) for battle in front.battles],
        }
        for front in fighting.fronts(view)
    ]


def _relations(view: View) -> list[tuple[str, str]]:
    pairs = standings.relations(view)
    return [(label, view.names.with_the(words, opens=False)) for label, words in pairs]


def _played(view: View) -> standings.Table:
    return standings.table(view, [n for n in view.nations if n.name not in view.minors])


def _own_briefing(view: View) -> briefing.Briefing | None:
    return briefing.briefings(view)[0] if view.reader.nation else None


_OF_THE_VIEW: dict[str, Callable[[View], Any]] = {
    "game": lambda view: view.title,
    "turn": lambda view: view.turn,
    "reader": lambda view: "the GM" if view.reader.gm else view.reader.nation,
    "currency": lambda view: view.currency,
    "defcon": lambda view: view.defcon,
    "defcon_mood": standings.defcon_mood,
    "headlines": lambda view: view.told(headlines.headlines(view)),
    "articles": _articles,
    "summary": _summary,
    "fronts": _fronts,
    "standings": _played,
    "full_standings": lambda view: standings.table(view, view.nations),
    "fleet_table": standings.fleets,
    "minors": lambda view: sorted(view.minors),
    "relations": _relations,
    "progress": lambda view: view.told(standings.progress(view)),
    "nations": lambda view: view.nations,
    "fleets": lambda view: view.fleets,
    "owners": lambda view: dict(sorted(view.owners.items())),
    "wars": lambda view: view.wars,
    "alliances": lambda view: view.alliances,
    "trade": lambda view: view.trade,
    "bloc_leaders": lambda view: view.bloc_leaders,
    "battles": lambda view: view.of_kind(Battle),
    "bids": lambda view: view.of_kind(Bid),
    "handovers": lambda view: view.of_kind(Handover),
    "news": _news,
    "accounts": lambda view: view.of_kind(Entry),
    "briefing": _own_briefing,
    "briefings": briefing.briefings,
    "secrets": lambda view: view.told(briefing.secrets(view)),
    "mentions": lambda view: view.told(briefing.mentions(view)),
}
_OF_THE_EDITION: dict[str, Callable[[Edition], Any]] = {
    "format": lambda edition: edition.format.value,
    "show_rolls": lambda edition: edition.show_rolls,
    "expansion_working": lambda edition: fighting.expansion_working(
        edition.view, edition.show_rolls
    ),
    "dice": lambda edition: edition.dice,
}
NAMES = (*_OF_THE_VIEW, *_OF_THE_EDITION)


def variables(edition: Edition, wanted: Collection[str] = NAMES) -> dict[str, Any]:
    """The values that a template is given. Only those `wanted` are worked out, to save time."""
    found = {name: make(edition.view) for name, make in _OF_THE_VIEW.items() if name in wanted}
    return found | {name: make(edition) for name, make in _OF_THE_EDITION.items() if name in wanted}
