"""What the GM decides about the update, and writes for it."""

from dataclasses import dataclass
from enum import StrEnum

from gmtools.model.events import EVERYONE, Audience


class Format(StrEnum):
    BBCODE = "bbcode"
    PHPBB = "phpbb"
    MARKDOWN = "markdown"
    DISCORD = "discord"
    REDDIT = "reddit"
    WIKI = "wiki"
    HTML = "html"
    TEXT = "text"


FORMAT_ALIASES = {
    "xenforo": Format.BBCODE,
    "md": Format.MARKDOWN,
    "mediawiki": Format.WIKI,
    "plain": Format.TEXT,
    "plain text": Format.TEXT,
    "txt": Format.TEXT,
}
SHORTEST_POST = 500
"""The lowest limit at which a post still has room for its tags and some text."""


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
