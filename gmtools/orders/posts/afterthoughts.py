"""Holds back an order when another part of its post may change it, or take it back."""

import re
from collections.abc import Sequence

from gmtools.model.commands import Purchase
from gmtools.orders.markup.lines import Line
from gmtools.orders.posts.cues import ALL_ABOVE, is_condition, opens_with_quote
from gmtools.orders.posts.items import Item
from gmtools.orders.posts.prose import Verdict
from gmtools.orders.posts.sentences import LineReader, is_bare_build

_ADDS = re.compile(r"\b(also|forgot|add|added|adding|too|as well|one more|plus)\b", re.IGNORECASE)
_FOLLOWS = re.compile(r"(then|so|and)\b", re.IGNORECASE)
_WITH_FORCES = re.compile(r"\b(attack|invade|(air)?strike|bomb|sweep|defend|send|move)\b", re.I)
_NO = re.compile(r"(no|nope|nah)(?:\W*$|(?P<more>, ))", re.IGNORECASE)
_MAY_JOIN = "it may be meant to join the order before it, and not as a build"
_LOOKS_BACK = 50


class Afterthoughts:
    """Is shown the items of a post one by one."""

    def __init__(self, reader: LineReader) -> None:
        self.orders: list[Item] = []
        self.struck = False
        """Whether something was struck out, which is then what an edit replaces."""
        self._reader = reader
        self._last: tuple[Item, Line] | None = None

    def forget_the_last_line(self) -> None:
        self._last = None

    def hold_all(self, reason: str) -> None:
        while self.orders:
            self.orders.pop().hold(reason)

    def weigh(self, item: Item, line: Line) -> None:
        earlier = self.orders[-_LOOKS_BACK:]
        if earlier and (item.verdict is Verdict.AMENDMENT or _says_no(item, line)):
            for order in earlier if ALL_ABOVE.search(item.text) else earlier[-1:]:
                order.hold("what follows it in the post may change it or take it back")
        elif item.verdict is Verdict.DENIAL:
            for order in (order for order in earlier if self._denies(item, order)):
                order.hold("a later line of the post may take it back")
        elif item.entry and item.is_order:
            item.hold(self._doubt_of_edit(item, line, earlier) or self._doubt_of_sequel(item, line))
        self.orders += [item] if item.is_order else []
        self._last = (item, line)

    def _denies(self, denial: Item, order: Item) -> bool:
        shared = denial.names & self._reader.mentions(order.text).names
        stems = {order.reading[:4], order.text[:4].casefold()}
        stems |= {"inva", "atta"} if "atta" in stems else {"war"} if "decl" in stems else set()
        same_verb = any(stem in denial.text.casefold() for stem in stems)
        return (same_verb or denial.edited) and bool(shared or not denial.names)

    def _doubt_of_edit(self, item: Item, line: Line, earlier: Sequence[Item]) -> str:
        unclear = item.edited and not self.struck and not _ADDS.search(line.text)
        if unclear and any(not order.edited and _are_rivals(order, item) for order in earlier):
            return "this edit may replace an order above it, or add to it"
        return ""

    def _doubt_of_sequel(self, item: Item, line: Line) -> str:
        if self._last is None:
            return ""
        last, above = self._last
        dangles = is_condition(last.text) and (last.entry is None or last.is_note)
        if dangles and (above is line or _FOLLOWS.match(item.text)):
            return "it may hang on the condition before it"
        siblings = (
            above is not line and line.bullet and above.bullet and line.indent <= above.indent
        )
        adjoins = above is line or not (line.gap or siblings)
        if is_bare_build(item.text, item.entry) and (
            last.held == _MAY_JOIN or (adjoins and _takes_forces(last))
        ):
            return "" if line.gap and above is not line else _MAY_JOIN
        return ""


def _says_no(item: Item, line: Line) -> bool:
    """As in "No. Attack Bolivia", unless that answers a quote."""
    no = _NO.match(item.text)
    return bool(no and not (no["more"] and item.is_note) and not opens_with_quote(line.source))


def _takes_forces(item: Item) -> bool:
    return not item.is_note and bool(_WITH_FORCES.match(item.reading if item.entry else item.text))


def _are_rivals(order: Item, edit: Item) -> bool:
    if order.entry is None or edit.entry is None:
        return True
    old, new = order.entry.commands[0], edit.entry.commands[0]
    return type(old) is type(new) or (isinstance(old, Purchase) and isinstance(new, Purchase))
