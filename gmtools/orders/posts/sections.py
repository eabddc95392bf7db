"""Keeps track of the headings that a line of a post stands under."""

from dataclasses import dataclass, replace

from gmtools.orders.markup.lines import Line
from gmtools.orders.posts.headings import Heading, Topic


@dataclass
class _Section:
    heading: Heading
    line: Line
    filled: bool = False
    spaced: bool = False
    """Whether an empty line parts the heading from its first line."""
    inner_style: str | None = None
    overrun: bool = False
    """Whether an empty line or a heading has come that may have been meant to end it."""

    def holds(self, line: Line) -> bool:
        """Whether a new heading is one within this section."""
        mine, other = self.line.style, line.style
        if self.line.title or line.title or not self.filled or line.indent > self.line.indent:
            return True
        if mine.startswith("#") and mine[1:].isdigit():
            return not other.startswith("#") or other > mine
        return other == self.inner_style != mine

    def may_hold(self, heading: Heading, line: Line) -> bool:
        """A secret is not given away on the strength of a lesser or an unusual heading."""
        mine, other = self.line.style, line.style
        unlike = other != mine and not other.startswith("#") and not (other and heading.known)
        like_its_first = other == self.inner_style
        return bool(self.heading.secret) and heading.secret is None and (unlike or like_its_first)


@dataclass(frozen=True)
class Context:
    """`folded` is for a spoiler whose title does not say whether it is secret."""

    topic: Topic = Topic.ANY
    secret: bool = False
    verb: str = ""
    doubt: str = ""
    veil: str = ""
    secret_may_have_ended: bool = False
    folded: bool = False
    preamble: bool = False
    """Whether the heading of the orders is still to come."""

    def under(self, heading: Heading) -> "Context":
        keeps = heading.topic is Topic.ANY
        return replace(
            self,
            topic=self.topic if keeps else heading.topic,
            secret=self.secret if heading.secret is None else heading.secret,
            verb=self.verb if keeps else heading.verb,
            doubt=self.doubt or heading.doubt,
            veil=self._veil_under(heading),
            secret_may_have_ended=self.secret_may_have_ended and heading.secret is None,
            folded=self.folded and heading.secret is None,
        )

    def _veil_under(self, heading: Heading) -> str:
        """Where secrecy is plain, there is nothing to ask."""
        if heading.secret is None or (heading.veil and self.secret):
            return self.veil
        return heading.veil

    @property
    def may_list_forces(self) -> bool:
        """Whether "2 armies" could be something other than a build here."""
        early = self.preamble and self.topic in (Topic.ANY, Topic.FORCES)
        return early or self.topic is Topic.OTHER


class Sections:
    _DEEPEST = 20

    def __init__(self) -> None:
        self._open: list[_Section] = []

    def arrive(self, line: Line) -> None:
        """Close what a rule, or the end of a spoiler or of a nested list, has closed."""
        depth = max(line.depth - line.title, 0)
        self._open = [section for section in self._open if section.line.depth <= depth]
        while self._open and self._is_closed_by(self._open[-1], line):
            self._open.pop()

    @staticmethod
    def _is_closed_by(section: _Section, line: Line) -> bool:
        if section.line.title or not section.filled:
            return False
        nested = section.line.bullet and section.inner_style == "nested"
        return line.rule or (nested and bool(line.text) and line.indent <= section.line.indent)

    def open(self, heading: Heading, line: Line) -> None:
        if heading.ends:
            self._open = [section for section in self._open if section.line.title]
            return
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
        return any(s.heading.doubt or s.heading.topic is Topic.STORY for s in self._open)

    def end_story(self) -> None:
        """Roleplay under a heading gives way to orders without one. In a spoiler it does not."""
        last = self._open[-1] if self._open else None
        if last and last.filled and last.heading.topic is Topic.STORY and not last.line.title:
            self._open.pop()

    def context(self, line: Line) -> Context:
        """What holds for a line that is no heading."""
        if self._open:
            self._fill(self._open[-1], line)
        context = Context()
        for section in self._open:
            context = context.under(section.heading)
            if section.overrun and section.heading.secret:
                context = replace(context, secret_may_have_ended=True)
            if section.line.title and not section.line.text and not context.secret:
                context = replace(context, folded=True)
        return context

    @staticmethod
    def _fill(section: _Section, line: Line) -> None:
        if not section.filled:
            section.filled, section.spaced = True, line.gap
            if line.indent > section.line.indent and section.line.bullet:
                section.inner_style = "nested"
        elif line.gap and not section.spaced and not section.line.title:
            section.overrun = True
