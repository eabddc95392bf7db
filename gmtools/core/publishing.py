"""What the GM decides about the update and writes for it, and the stats that can be private."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum

from gmtools import english
from gmtools.core.events import EVERYONE, Audience, News
from gmtools.core.own_state import SeenBy
from gmtools.names import squeeze

NO_STAT = "No stat"
"""What a ruling `reveals` if it gives none away. One that does not say may give away any."""


class Format(StrEnum):
    BBCODE = "bbcode"
    PHPBB = "phpbb"
    NATIONSTATES = "nationstates"
    MARKDOWN = "markdown"
    DISCORD = "discord"
    REDDIT = "reddit"
    WIKI = "wiki"
    HTML = "html"
    TEXT = "text"


FORMAT_ALIASES = {
    "xenforo": Format.BBCODE,
    "ns": Format.NATIONSTATES,
    "md": Format.MARKDOWN,
    "mediawiki": Format.WIKI,
    "plain": Format.TEXT,
    "plain text": Format.TEXT,
    "txt": Format.TEXT,
}
MADE_BY_GMTOOLS = "Made by gmtools from this game's own workbook."
"""By this line the rules page and the blank sign-up form are known again in a thread."""
SHORTEST_POST = 500
"""The lowest limit at which a post still has room for its tags and some text."""


class Paper(StrEnum):
    """The kinds of text that a GM sends to players."""

    RULES = "rules"
    SIGN_UP = "sign-up form"
    UPDATE = "update"
    ERRATA = "errata"
    BRIEFING = "briefing"
    CATCH_UP = "catch-up"
    REMINDER = "reminder"
    RECEIPT = "receipt"


class Section(StrEnum):
    HEADLINES = "Headlines"
    OPENING = "Opening"
    WAR = "War"
    EXPANSION = "Expansion"
    DIPLOMACY = "Diplomacy"
    ECONOMY = "Economy"
    UNREST = "Unrest"
    STANDINGS = "Standings"
    CLOSING = "Closing"


@dataclass(frozen=True)
class Article:
    """A row of the News sheet."""

    section: Section
    headline: str
    text: str
    audience: Audience = EVERYONE


@dataclass(frozen=True)
class Quote:
    """A nation's role-play that the GM has ticked for the update. Each line is a paragraph."""

    nation: str
    lines: tuple[str, ...]


@dataclass(frozen=True)
class PrivateMessage:
    """The GM's words to one nation. They may answer a `question` that it asked in `turn`."""

    nation: str
    question: str
    answer: str
    turn: int


class RuleChanged(News):
    """The GM has changed a rule. `about` are the names by which the GM can hide that."""

    about: tuple[str, ...]

    rule, weight, title = "TN-06", 30, "The rules change"


@dataclass(frozen=True)
class HiddenChanges:
    """The rules whose changes are not announced, by their squeezed names."""

    names: frozenset[str] = frozenset()

    @classmethod
    def of(cls, typed: Sequence[str], others: Iterable[str] = ()) -> "HiddenChanges":
        """From the setting. One name may itself hold a comma, and two may be joined by `and`."""
        runs = ("".join(typed[at : at + n]) for at in range(len(typed)) for n in (1, 2, 3))
        return cls(frozenset(map(squeeze, (*runs, *stats_in(typed), *others))))

    def covers(self, about: Iterable[str]) -> bool:
        names = {word for name in about for word in spellings(name)}
        return not self.names.isdisjoint(names | {"all", "everything", "yes"})


INCOME, SATISFACTION, FLEETS, SHIPS, NUKES = "Income", "Satisfaction", "Fleets", "Ships", "Nukes"
POSITIONS = "Positions"
"""Where forces on land are, and what they are told to do. It is private with any of them."""
FORCES = "Forces"
_WITH_FLEETS = frozenset(map(squeeze, (FLEETS, SHIPS, FORCES)))


def hides_fleets(typed: Iterable[str]) -> bool:
    """Whether these Private Stats keep the fleets out of all that is public."""
    return any(not spellings(word).isdisjoint(_WITH_FLEETS) for word in stats_in(typed))


def stats_in(typed: Iterable[str]) -> list[str]:
    """Each stat of the Private Stats setting, as it was typed."""
    words = (word.strip() for text in typed for word in re.split(r"(?i) and |&|/", text))
    return list(filter(None, words))


def seen_by(stat: str, on_its_row: SeenBy, typed: Collection[str]) -> SeenBy:
    """Who sees a stat of the GM's, given the Private Stats. Its name may have an `and` in it."""
    is_hidden = on_its_row is SeenBy.EVERYONE and is_private(stat, typed)
    return SeenBy.OWNER if is_hidden else on_its_row


def is_private(stat: str, typed: Collection[str]) -> bool:
    """Whether these Private Stats name a stat."""
    return any(squeeze(stat) in spellings(word) for word in (*typed, *stats_in(typed)))


def spellings(word: str) -> set[str]:
    """The singular and the plural of a word, in the form in which names are compared."""
    return {squeeze(word), squeeze(english.plural(word))}
