"""TN-10: finds the marks in a post that may mean secrecy, though they are not understood.

An order under such a mark is *veiled*: it is entered as secret, and the GM is asked about it.
"""

import re
from collections.abc import Sequence
from dataclasses import replace

from gmtools.posts.headings import Heading, HeadingTopic
from gmtools.posts.items import Item
from gmtools.posts.labels import is_strange
from gmtools.posts.markup_lines import BRACKETED_WORD, PostLine
from gmtools.posts.prose.words import Role
from gmtools.posts.sentences import LineReader
from gmtools.problems import quote

_OF_THE_POST = {"order", "orders", "following", "below", "post", "message", "above", "update"}
_GOES_ON = re.compile(r"(and|&|plus)\s", re.IGNORECASE)
_OF_A_THING = re.compile(
    r"\b(an?|our|the|their|my) secret (?!(one|part|bit|line|stuff|please|ok|too|from)s?\b)\w", re.I
)
"""As in "our secret police", which asks for nothing to be hidden."""
_MOST_WORDS_IN_A_MARK = 8


class Veils:
    """Is shown the lines of a post. `reason` says what veils all that follows, if anything."""

    def __init__(self, reader: LineReader) -> None:
        self.reason = ""
        self._reader = reader
        self._veiled = 0
        """How many of the post's first items a later mark has veiled already."""

    def mind_tags(self, line: PostLine, items: Sequence[Item]) -> None:
        """A tag that is never closed veils what follows, and one never opened what came before."""
        for tag in line.loose_tags:
            if BRACKETED_WORD.fullmatch(tag) and self._is_a_label(tag, line):
                continue
            line.text = line.text.replace(tag, " ").strip()
            self.reason = f"it comes after {quote(tag)}, which is never closed"
            if tag[1] == "/" or tag[0] == "!":
                self.reason = f"its post has {quote(tag)}, which was never opened"
                self._veil_all(items)

    def _is_a_label(self, tag: str, line: PostLine) -> bool:
        """As in "[Economy] build 2 armies" and "build a nuke [secret]"."""
        heading = self._reader.heading(word := tag[1:-1])
        if heading.plain and heading.secret:
            after = line.text.partition(tag)[2]
            return not after or (after[0] == " " and not word.islower())
        return (heading.plain and word.lower() != "ooc") or self._reader.names_something(word)

    def mind_heading(self, heading: Heading, line: PostLine) -> Heading:
        """The heading, with a veil if it is not understood and may be a mark of secrecy."""
        if heading.secret is False or heading.ends:
            self.reason = ""
        known = heading
        if heading.topic is HeadingTopic.UNKNOWN:
            known = replace(heading, topic=HeadingTopic.ANY, doubt="")
        if line.veil:
            return replace(known, secret=True, veil=line.veil, ends=False)
        if heading.secret is not None or heading.addressee or not line.text:
            return heading
        is_label = line.title or line.text.endswith(":") or " " not in line.text
        is_odd = not heading.plain or self._reader.scan(line.text).all_roles & Role.GM
        is_a_box = "spoiler" in line.text.casefold() or (line.title and is_odd)
        if is_a_box or (is_label and is_strange(heading, self._reader.scan(line.text))):
            return replace(known, secret=True, veil=f"it stands under {quote(line.text)}")
        return heading

    def mind_words(self, found: Sequence[Item], items: Sequence[Item], is_last: bool) -> None:
        """A plea such as "keep this quiet". `found` is of one line, and `items` came before it."""
        for hint in (item for item in found if item.pleads and not item.is_order):
            said, reason = self._reader.scan(hint.text), f"its post says {quote(hint.text)}"
            of_the_post = not _OF_THE_POST.isdisjoint(said.words)
            looks_back = said.all_roles & Role.POINTS_BACK or said.all_roles & Role.NEGATION
            is_a_plea = len(said.words) <= _MOST_WORDS_IN_A_MARK or looks_back
            if not (of_the_post or (is_a_plea and not _OF_A_THING.search(hint.text))):
                continue
            if orders := [item for item in found if not item.is_note and item is not hint]:
                for item in orders:
                    item.secret |= len(orders) == 1
                    item.veil(reason)
                if "above" not in said.words:
                    continue
            self.reason = reason
            if not said.all_roles & Role.POINTS_ON and (
                looks_back or of_the_post or "(" in said.text or said.text[0] in "^↑" or is_last
            ):
                self._veil_all(items)

    def mind_sequel(self, found: Sequence[Item], items: Sequence[Item], line: PostLine) -> None:
        """A line that starts "and" may go on with the secret order above it."""
        if items and items[-1].secret and not line.gap and _GOES_ON.match(line.text):
            for item in found:
                item.veil("it goes on from a secret order")

    def _veil_all(self, items: Sequence[Item]) -> None:
        for item in items[self._veiled :]:
            item.veil(self.reason)
        self._veiled = len(items)
