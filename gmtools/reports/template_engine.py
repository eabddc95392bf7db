"""Runs a template in a sandbox. docs/reference/templates.md lists its variables; none may go."""

import re
import time
import traceback
from collections.abc import Callable, Collection, Iterable, Sized
from dataclasses import dataclass, replace
from functools import lru_cache
from operator import attrgetter
from types import CodeType
from typing import Any, NamedTuple

import jinja2
from jinja2 import nodes
from jinja2.exceptions import SecurityError
from jinja2.runtime import Context
from jinja2.sandbox import SandboxedEnvironment

from gmtools import english
from gmtools.core.events import Battle, Bid, Entry, Event, Handover, Means, News, Topic
from gmtools.core.publishing import Format, RuleChanged, Section
from gmtools.mechanics.diplomacy.wars import WarDeclared
from gmtools.names import closest
from gmtools.problems import InputError, Problem
from gmtools.reports import (
    battles,
    briefing,
    digest,
    headlines,
    own_news,
    players_words,
    standings,
    stat_tables,
)
from gmtools.reports.catch_up import CatchUp
from gmtools.reports.dice_appendix import Appendix
from gmtools.reports.markup import Markup, Safe
from gmtools.reports.outlook import Outlook
from gmtools.reports.view import NationView, TurnView, known_only_to


class Edition(NamedTuple):
    """One text: what its reader may know, and how it is to be shown."""

    view: TurnView
    format: Format
    show_rolls: bool
    dice: Appendix | None
    catch_up: CatchUp | None = None
    outlook: Outlook | None = None
    is_opening: bool = False


@dataclass(frozen=True)
class ArticleView:
    """`note` tells the GM who else may read it."""

    headline: str
    text: str
    private: bool
    note: str


def _articles(view: TurnView) -> dict[str, list[ArticleView]]:
    found: dict[str, list[ArticleView]] = {section.name.lower(): [] for section in Section}
    for article in view.articles:
        private = article.audience is not None
        note = known_only_to(article.audience) if view.reader.gm else ""
        shown = ArticleView(article.headline, article.text, private, note)
        found[article.section.name.lower()].append(shown)
    if calls := view.told(briefing.calls_to_arms(view)):
        found["headlines"].insert(0, ArticleView("An ally is attacked", "\n".join(calls), True, ""))
    return found


def _add_as_articles(
    view: TurnView, articles: dict[str, list[ArticleView]], wanted: Collection[str]
) -> None:
    """So a template that uses neither `quotes` nor `messages` still prints them."""
    for quote in () if "quotes" in wanted else players_words.quotes(view):
        text = "\n".join(f"“{line}”" for line in quote.lines)
        articles["diplomacy"].append(
            ArticleView(f"{quote.nation}, in its own words", text, False, "")
        )
    for each in () if "messages" in wanted or view.reader.gm else players_words.messages(view):
        headline = f"You asked: “{each.question}”" if each.question else "From the GM"
        articles["opening"].append(ArticleView(headline, each.answer, True, ""))


def _handovers(view: TurnView, means: Means) -> list[str]:
    return [change.story for change in view.of_kind(Handover) if change.means is means]


def _merged(view: TurnView, *topics: Topic) -> list[str]:
    return [line for topic in topics for line in digest.merged(view.news(topic), view.minors)]


def _is_in_defence(news: News) -> bool:
    """Such a declaration is told after the one that it answers."""
    return isinstance(news, WarDeclared) and bool(news.defended)


def _news(view: TurnView) -> dict[str, list[News]]:
    """A template gets only the fields that all news has, so no new type of event can leak."""
    return {t.name.lower(): [news.without_facts() for news in view.news(t)] for t in Topic}


def _summary(view: TurnView) -> dict[str, list[str]]:
    war = view.news(Topic.WAR)
    moves = [*filter(digest.is_redeployment, war), *view.news(Topic.FLEETS)]
    moves, builds = (
        [news for news in deeds if not digest.routine(news, view)]
        for deeds in (moves, view.news(Topic.INDUSTRY))
    )
    routine = digest.routine_line(view.of_kind(News), view)
    talks = sorted(view.news(Topic.DIPLOMACY), key=_is_in_defence)
    rulings = [news for news in view.news(Topic.RULING) if not isinstance(news, RuleChanged)]
    sections = {
        "war": digest.merged([n for n in war if not digest.is_redeployment(n)], view.minors),
        "movements": digest.by_nation(moves, view.minors),
        "expansion": battles.expansion(view),
        "diplomacy": digest.merged(talks, view.minors) + _handovers(view, Means.CESSION),
        "economy": digest.by_nation(builds, view.minors) + routine,
        "covert": _merged(view, Topic.COVERT),
        "unrest": _merged(view, Topic.UNREST) + _handovers(view, Means.SECESSION),
        "nations": _merged(view, Topic.NATIONS),
        "victory": _merged(view, Topic.VICTORY, Topic.DEFCON),
        "rulings": digest.merged(rulings, view.minors) + _merged(view, Topic.REFUSAL, Topic.ADVICE),
    }
    return {name: view.told(lines) for name, lines in sections.items()}


def _routine(view: TurnView) -> list[str]:
    deeds = [news for news in view.of_kind(News) if digest.routine(news, view)]
    return view.told(digest.by_nation(deeds, ()))


def _fronts(view: TurnView) -> list[dict[str, Any]]:
    with_the = view.names.with_the
    return [
        {
            "name": with_the(front.name),
            "battles": [replace(battle, story=with_the(battle.story)) for battle in front.battles],
        }
        for front in battles.fronts(view)
    ]


def _relations(view: TurnView) -> list[tuple[str, str]]:
    pairs = standings.relations(view)
    bonds = [(label, view.names.with_the(words, opens=False)) for label, words in pairs]
    return [*bonds, *stat_tables.in_brief(view)]


def _played(view: TurnView) -> list[NationView]:
    return [nation for nation in view.nations if nation.name not in view.minors]


_AS_IN_THE_VIEW = (
    "turn date currency defcon nations stats fleets wars alliances trade bloc_leaders accords"
)
_OF_THE_VIEW: dict[str, Callable[[TurnView], Any]] = {
    **{name: attrgetter(name) for name in _AS_IN_THE_VIEW.split()},
    "game": lambda view: view.title,
    "reader": lambda view: "the GM" if view.reader.gm else view.reader.nation,
    "ending": lambda view: (
        view.ending and replace(view.ending, story=view.names.with_the(view.ending.story))
    ),
    "deadline": lambda view: view.deadline,
    "defcon_mood": standings.defcon_mood,
    "headlines": lambda view: view.told(headlines.headlines(view)),
    "articles": _articles,
    "quotes": players_words.quotes,
    "messages": players_words.messages,
    "summary": _summary,
    "routine": _routine,
    "rule_changes": lambda view: _stories(view.of_kind(RuleChanged)),
    "fronts": _fronts,
    "standings": lambda view: stat_tables.whole(view, _played(view)),
    "full_standings": lambda view: stat_tables.whole(view, view.nations),
    "stat_lists": lambda view: stat_tables.lists(view, _played(view)),
    "territory_table": stat_tables.of_territories,
    "pair_table": stat_tables.of_pairs,
    "own_news": own_news.sections,
    "fleet_table": standings.fleets,
    "minors": lambda view: sorted(view.minors),
    "relations": _relations,
    "progress": lambda view: view.told(standings.progress(view)),
    "owners": lambda view: dict(sorted(view.owners.items())),
    "battles": lambda view: view.of_kind(Battle),
    "bids": lambda view: view.of_kind(Bid),
    "handovers": lambda view: view.of_kind(Handover),
    "news": _news,
    "accounts": lambda view: view.of_kind(Entry),
    "briefing": lambda view: briefing.briefings(view)[0] if view.reader.nation else None,
    "briefings": briefing.briefings,
    "secrets": lambda view: view.told(briefing.secrets(view)),
    "mentions": lambda view: view.told(briefing.mentions(view)),
}
NAMES = (
    *_OF_THE_VIEW,
    "format",
    "show_rolls",
    "dice",
    "catch_up",
    "outlook",
    "is_opening",
    "expansion_working",
    "standings_parts",
)
_FOLDED = {"action": "economy", "project": "economy", "vote": "diplomacy", "event": "unrest"}
"""Where in `summary` a template that does not use `own_news` finds those stories."""


def variables(edition: Edition, wanted: Collection[str] = NAMES) -> dict[str, Any]:
    """The values that a template is given. Only those `wanted` are worked out, to save time."""
    view, format, show_rolls, dice, catch_up, outlook, is_opening = edition
    found = {name: make(view) for name, make in _OF_THE_VIEW.items() if name in wanted}
    if "summary" in wanted and "own_news" not in wanted:
        for section in own_news.sections(view):
            found["summary"][_FOLDED[section.topic]] += section.lines + section.rest
    if "summary" in wanted and "rule_changes" not in wanted:
        found["summary"]["rulings"] += _stories(view.of_kind(RuleChanged))
    if "articles" in wanted:
        _add_as_articles(view, found["articles"], wanted)
    if "standings_parts" in wanted:
        is_a_page = format is Format.HTML
        found["standings_parts"] = stat_tables.in_parts(view, _played(view), is_a_page)
    if "expansion_working" in wanted:
        found["expansion_working"] = battles.expansion_working(view, show_rolls)
    return found | {
        "format": format.value,
        "show_rolls": show_rolls,
        "dice": dice,
        "catch_up": catch_up,
        "is_opening": is_opening,
        "outlook": outlook and outlook.told(view.names.with_the),
    }


FUNCTIONS = (
    *("text", "title", "heading", "subheading", "bold", "italic"),
    *("prose", "quotation", "bullets", "table", "details", "code"),
)
SECONDS = 60
LONGEST = 50_000_000
_LARGEST_POWER = 64


def _stories(events: Iterable[Event]) -> list[str]:
    return [event.story for event in events]


FILTERS = {"stories": _stories, "listed": english.join, "counted": english.count}


class _Sandbox(SandboxedEnvironment):
    """It also stops a template that runs away."""

    intercepted_binops = frozenset({"*", "**"})
    deadline = 0.0

    def concat(self, parts: Iterable[str]) -> Safe:
        """What a macro or a set block gives is markup already."""
        return Safe("".join(parts))

    def call(self, context: Context, function: Any, /, *args: Any, **kwargs: Any) -> Any:
        self.check_time()
        return super().call(context, function, *args, **kwargs)

    def call_binop(self, context: Context, operator: str, left: Any, right: Any) -> Any:
        sizes = [len(x) if isinstance(x, Sized) else abs(x) for x in (left, right)]
        repeats = isinstance(left, Sized) or isinstance(right, Sized)
        too_high = operator == "**" and (sizes[1] > _LARGEST_POWER or sizes[0] > LONGEST)
        if too_high or (repeats and sizes[0] * sizes[1] > LONGEST):
            raise SecurityError("the result is too large")
        return super().call_binop(context, operator, left, right)

    def check_time(self) -> None:
        if time.monotonic() > self.deadline:
            raise SecurityError(f"the template was stopped after {SECONDS} seconds")


def _sandbox_for(markup: Markup) -> _Sandbox:
    """Since it asks for the context, `finalize` runs only in rendering, and never in compiling."""
    sandbox = _Sandbox(
        undefined=jinja2.StrictUndefined,
        finalize=jinja2.pass_context(lambda context, value: markup.text(value)),
        trim_blocks=True,
        lstrip_blocks=True,
        optimized=False,
    )
    sandbox.filters.update(FILTERS)
    sandbox.globals.update({word: getattr(markup, word) for word in FUNCTIONS})
    return sandbox


@lru_cache(maxsize=16)
def _code_of(source: str) -> tuple[nodes.Template, CodeType]:
    """It serves for every markup, and is kept, since compiling is slow."""
    sandbox = _sandbox_for(Markup())
    tree = sandbox.parse(source)
    return tree, sandbox.compile(tree)


class Template:
    """A compiled template. `name` is the file that a mistake is reported in."""

    def __init__(self, source: str, name: str, markup: Markup) -> None:
        if not source.strip():
            raise InputError([Problem(name, "the template is empty.")])
        self._name = name
        source = re.sub(r"(?m)([%#]\})[ \t]+(?=\r?$)", r"\1", source)  # Or each would leave a line.
        sandbox = self._sandbox = _sandbox_for(markup)
        try:
            tree, code = _code_of(source)
            self._template = jinja2.Template.from_code(sandbox, code, sandbox.make_globals(None))
        except jinja2.TemplateSyntaxError as error:
            raise self._mistake(error.lineno, str(error.message)) from None
        except (RecursionError, SyntaxError):
            raise self._mistake(None, "the template is nested too deeply") from None
        for other in tree.find_all((nodes.Include, nodes.Import, nodes.FromImport, nodes.Extends)):
            raise self._mistake(other.lineno, "a template cannot read other files")
        self._wanted = {node.name for node in tree.find_all(nodes.Name)}
        self._fields = {node.attr for node in tree.find_all(nodes.Getattr)}
        self._fields |= {str(node.value) for node in tree.find_all(nodes.Const)}

    def render(
        self, edition: Edition, more: Callable[[Collection[str]], dict[str, Any]] | None = None
    ) -> str:
        """`more` gives further variables. It is told the fields that the template may ask for."""
        given, parts, size = variables(edition, self._wanted), [], 0
        given |= more(self._fields) if more else {}
        self._sandbox.deadline = time.monotonic() + SECONDS
        try:
            for part in self._template.generate(given):
                parts.append(part)
                self._sandbox.check_time()
                if (size := size + len(part)) > LONGEST:
                    raise SecurityError("the text is too long")
        except Exception as error:  # A template can raise anything, such as ZeroDivisionError.
            frames = traceback.extract_tb(error.__traceback__)
            lines = [frame.lineno for frame in frames if frame.filename == "<template>"]
            raise self._mistake(lines[-1] if lines else None, _explained(error)) from None
        return re.sub(r"\n{3,}", "\n\n", "".join(parts)).strip() + "\n"

    def _mistake(self, line: int | None, message: str) -> InputError:
        where = f"{self._name}, line {line}" if line else self._name
        return InputError([Problem(where, english.sentence(message))])


@lru_cache(maxsize=64)
def compiled(source: str, name: str, markup: Markup) -> Template:
    """The template of this source, kept for next time, since compiling is slow."""
    return Template(source, name, markup)


def _explained(error: Exception) -> str:
    message = re.sub(r"gmtools(\.\w+)*\.(\w+) object", r"\2", str(error) or type(error).__name__)
    unknown = re.fullmatch(r"'(\w+)' is undefined", message)
    if unknown and (near := closest(unknown[1], (*NAMES, *FUNCTIONS))):
        return f"{message}. Did you mean {near}?"
    return message
