"""Which headings a line of a post stands under, and what holds for it there."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from gmtools.posts.headings import Heading, HeadingTopic
from gmtools.posts.markup_lines import PostLine


@dataclass
class _Section:
    heading: Heading
    line: PostLine
    filled: bool = False
    spaced: bool = False
    """Whether an empty line parts the heading from its first line."""
    listed: bool = False
    inner_style: str | None = None
    overrun: bool = False
    """Whether an empty line or a heading has come that may have been meant to end it."""

    def holds(self, line: PostLine) -> bool:
        """Whether a new heading is one within this section."""
        mine, other = self.line.style, line.style
        if self.line.title or line.title or not self.filled or line.indent > self.line.indent:
            return True
        if mine.startswith("#") and mine[1:].isdigit():
            return not other.startswith("#") or other > mine
        return other == self.inner_style != mine

    def may_hold(self, heading: Heading, line: PostLine) -> bool:
        """A secret is not given away on the strength of a lesser or an unusual heading."""
        other = line.style
        unlike = other != self.line.style and other[:1] != "#" and not (other and heading.plain)
        is_inner = unlike or other == self.inner_style
        return bool(self.heading.secret) and heading.secret is None and is_inner


class Context(NamedTuple):
    """`heading` lends its verb. `folded` is for a spoiler that does not say if it is secret."""

    topic: HeadingTopic = HeadingTopic.ANY
    heading: str = ""
    secret: bool = False
    doubt: str = ""
    addressee: str = ""
    veil: str = ""
    secret_may_have_ended: bool = False
    folded: bool = False
    preamble: bool = False
    """Whether the heading of the orders is still to come."""
    amid_talk: bool = False

    def under(self, heading: Heading) -> "Context":
        """A title that is not understood puts no doubt on a known heading under it."""
        is_orders, says_nothing = heading.topic is HeadingTopic.ORDERS, heading.secret is None
        keeps = heading.topic is HeadingTopic.ANY or self.topic is HeadingTopic.ANOTHER_TURN
        keeps |= self.topic is HeadingTopic.STOCK and not (is_orders or heading.doubt)
        is_a_title = self.doubt.startswith("it stands under") and not self.heading.endswith(":")
        is_a_title &= self.topic is HeadingTopic.UNKNOWN or "orders" in heading.text.lower()
        return self._replace(
            topic=self.topic if keeps else heading.topic,
            heading=heading.text if says_nothing or not keeps else self.heading,
            secret=self.secret if heading.secret is None else heading.secret,
            doubt=heading.doubt if is_a_title and not keeps else self.doubt or heading.doubt,
            addressee=heading.addressee or ("" if is_orders else self.addressee),
            veil=self.veil if says_nothing or (heading.veil and self.secret) else heading.veil,
            secret_may_have_ended=self.secret_may_have_ended and says_nothing,
            folded=self.folded and says_nothing,
        )

    @property
    def may_list_forces(self) -> bool:
        """Whether "2 armies" could be something other than a build here."""
        early = self.preamble and self.topic in (HeadingTopic.ANY, HeadingTopic.FORCES)
        return early or self.topic is HeadingTopic.OTHER


class Sections:
    _DEEPEST = 20

    def __init__(self) -> None:
        self._open: list[_Section] = []

    def arrive(self, line: PostLine) -> None:
        """Close what a rule, or the end of a spoiler or of a nested list, has closed."""
        depth = max(line.depth - line.title, 0)
        self._open = [section for section in self._open if section.line.depth <= depth]
        while self._open and self._is_closed_by(self._open[-1], line):
            self._open.pop()

    @staticmethod
    def _is_closed_by(section: _Section, line: PostLine) -> bool:
        is_out = bool(line.text) and line.indent <= section.line.indent
        ends = line.rule or (section.inner_style == "nested" and is_out)
        return ends and section.filled and not section.line.title

    def open(self, heading: Heading, line: PostLine) -> None:
        if heading.ends:
            self._open = [section for section in self._open if section.line.title]
            return
        if heading.topic is HeadingTopic.ORDERS and heading.plain and not line.bullet:
            self.end_letter()
        while self._open and not self._open[-1].holds(line):
            if self._open[-1].may_hold(heading, line):
                self._open[-1].overrun = True
                break
            self._open.pop()
        if self._open and not self._open[-1].filled:
            self._open[-1].filled, self._open[-1].inner_style = True, line.style
        del self._open[self._DEEPEST :]
        self._open.append(_Section(heading, line))

    def are_secret(self) -> bool:
        return any(section.heading.secret for section in self._open)

    def are_in_doubt(self) -> bool:
        return any(s.heading.doubt or s.heading.topic is HeadingTopic.STORY for s in self._open)

    def may_end(self, *topics: HeadingTopic) -> bool:
        """Roleplay under a heading gives way to orders without one. In a spoiler it does not."""
        return any(
            s.filled and s.heading.topic in topics and not s.line.title for s in self._open[-1:]
        )

    def end(self) -> None:
        self._open.pop()

    def end_letter(self) -> None:
        self._open = [section for section in self._open if not section.heading.addressee]

    def hear_prose(self) -> None:
        """A heading that is not understood, and has prose under it, is only a title."""
        last = self._open[-1] if self._open else None
        if last and last.heading.topic is HeadingTopic.UNKNOWN and last.line.style:
            last.heading = replace(last.heading, topic=HeadingTopic.ANY, doubt="")

    def context(self, line: PostLine) -> Context:
        """What holds for a line that is no heading."""
        if self._open:
            self._fill(self._open[-1], line)
        context = Context()
        for section in self._open:
            context = context.under(section.heading)
            if section.overrun and section.heading.secret:
                context = context._replace(secret_may_have_ended=True)
            if section.overrun and context.topic is HeadingTopic.ANOTHER_TURN:
                context = context._replace(topic=HeadingTopic.OTHER)
            if section.line.title and not section.line.text and not context.secret:
                context = context._replace(folded=True)
        return context

    @staticmethod
    def _fill(section: _Section, line: PostLine) -> None:
        if not section.filled:
            section.filled, section.spaced, section.listed = True, line.gap, line.bullet
            if line.indent > section.line.indent and section.line.bullet:
                section.inner_style = "nested"
        elif not section.line.title:
            is_open = section.heading.topic is HeadingTopic.ANOTHER_TURN
            section.overrun |= line.gap and (is_open or not section.spaced)
            section.overrun |= is_open and section.listed and not line.bullet
