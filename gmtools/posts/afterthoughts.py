"""Puts an order in doubt for what else its post says, such as a later change of mind."""

import re
from dataclasses import replace

from gmtools.core.orders import Command, Purchase
from gmtools.mechanics.diplomacy.treaties import Diplomatic
from gmtools.posts.items import Item
from gmtools.posts.markup_lines import PostLine
from gmtools.posts.outline import opens_with_quote
from gmtools.posts.prose.sentence import Sentence
from gmtools.posts.prose.talk import SentenceKind, amends, changes, opens_with_a_verb
from gmtools.posts.prose.words import Role, is_past, opens_with_verb
from gmtools.posts.sentences import LineReader

_ADDS = re.compile(r"\b(also|forgot|add|added|adding|too|as well|one more|plus)\b", re.IGNORECASE)
_WITH_FORCES = re.compile(r"(attack|invade|(air)?strike|bomb|sweep|defend|send|move)\b", re.I)
_MAY_JOIN = "it may be meant to join the order before it, and not as a build"
_TAKEN_BACK = "what follows it in the post may change it or take it back"
_ADVICE = {"advice", "terms", "demands", "tips"}
_POINTS_BACK = {"it", "them", "they", "half", "those", "both", "too"}
_OF_ALL = {"all", "everything", "both", "these", "those", "orders", "first", "second", "third"}
_OPPOSED = {
    "declare war on": ("ally with", "make peace with", "non-aggression pact with", "trade with"),
    "leave alliance with": ("ally with",),
    "end trade with": ("trade with",),
}
_LOOKS_BACK, _SHORT = 50, 3


class Afterthoughts:
    """Is shown the items of a post one by one."""

    def __init__(self, reader: LineReader) -> None:
        self.orders: list[Item] = []
        self.struck = False
        """Whether something was struck out, which is then what an edit replaces."""
        self._reader = reader
        self._last: tuple[Item, PostLine] | None = None
        self._doubt = ""
        """What talk in this paragraph says of the orders after it, as "Here is my advice" does."""

    def forget_the_last_line(self) -> None:
        self._last, self._doubt = None, ""

    def hold_all(self, reason: str) -> None:
        while self.orders:
            self.orders.pop().hold(reason)

    def weigh(self, item: Item, line: PostLine) -> Item:
        """The item itself, or a question in place of a note that may change an order."""
        earlier, sentence = self.orders[-_LOOKS_BACK:], self._reader.scan(item.words or item.text)
        said, last = sentence, self._last
        is_a_new_paragraph = line.gap and not (last and last[1] is line)
        if is_a_new_paragraph or (said.all_roles & Role.NOW and "so" not in said.words):
            self._doubt = ""
        looks_back = changes(sentence) or "above" in said.words or not (last and last[0].is_note)
        is_an_answer = (opens_with_quote(line) or line.text[:1] == "@") and not changes(sentence)
        adds_to_it = last and last[0].is_order and last[1] is line and _goes_on(sentence, item)
        if item.entry and item.is_order:
            self._weigh_order(item, sentence, line, earlier)
        elif item.verdict is SentenceKind.DENIAL and not (
            earlier and (changes(sentence) or said.all_roles & Role.AMENDS)
        ):
            for order in (order for order in earlier if self._denies(item, order)):
                order.hold("a later line of the post may take it back")
        elif (
            earlier
            and (
                (looks_back and (amends(sentence) or (item.edited and sentence.things)))
                or adds_to_it
            )
            and not (item.asks_the_gm or item.pleads or is_an_answer)
        ):
            item = self._as_amendment(item, earlier)
        is_advice = (
            said.all_roles & Role.YOU and said.all_roles & (Role.HEDGE | Role.REPORT)
        ) or _ADVICE & {*said.words}
        if (is_advice or said.has(0, Role.CONDITION)) and not (item.is_order or item.asks_the_gm):
            self._doubt = "it may belong to the advice or the condition before it"
        self.orders += [item] if item.is_order else []
        self._last = (item, line)
        return item

    def _likeliest(self, orders: list[Item], change: Item) -> Item:
        """The order that a change is about: the last that names the same thing, or the last."""

        def names(text: str) -> set[str]:
            things = self._reader.scan(text).things
            return {thing.name for thing in things if thing.count or not thing.is_amount}

        named = names(change.text)
        return next((o for o in reversed(orders) if named & names(o.reading)), orders[-1])

    def _as_amendment(self, item: Item, earlier: list[Item]) -> Item:
        words = self._reader.scan(item.text).words
        of_all = not _OF_ALL.isdisjoint(words)
        meant = self._likeliest(earlier, item)
        choices = self._reader.amended(item, meant) + item.choices
        for order in earlier if of_all else [meant]:
            order.hold(_TAKEN_BACK)
        why = "it may change the order before it"
        asked = self._reader.question(item.text, SentenceKind.AMENDMENT, why, choices)
        return replace(asked, secret=item.secret or meant.secret, words=item.words)

    def _denies(self, denial: Item, order: Item) -> bool:
        """Whether it has the order's verb, and names nothing or something of the order's."""
        said, ordered = (
            self._reader.scan(t)[:] for t in (denial.text, f"{order.reading}. {order.text}")
        )
        denied, named = ({thing.name for thing in span.things} for span in (said, ordered))
        verbs = said.plain | {choice.split()[0] for choice in denial.choices[:1]}
        return bool((verbs & ordered.plain or denial.edited) and (denied & named or not denied))

    def _weigh_order(
        self, item: Item, sentence: Sentence, line: PostLine, earlier: list[Item]
    ) -> None:
        said = sentence
        is_settled = self.struck or opens_with_quote(line)
        takes_back = changes(sentence) or (said.has(0, Role.NEGATION) and said.word(1) == ",")
        may_replace = (takes_back or item.edited) and not is_settled
        rivals = [o for o in earlier if may_replace and not o.edited and _are_rivals(o, item)]
        if rivals and takes_back:
            self._likeliest(rivals, item).hold(_TAKEN_BACK)
        if rivals and not _ADDS.search(line.text):
            item.hold("this edit may replace an order above it, or add to it")
        for order in earlier if isinstance(_command(item), Diplomatic) else ():
            if _contradict(order, item) or _contradict(item, order):
                for each in (order, item):
                    each.hold("its post has another order that contradicts it")
        item.hold(self._doubt if opens_with_verb(said.text.removeprefix("Then ")) else "")
        item.hold(self._doubt_of_sequel(item, line, *self._last) if self._last else "")

    def _doubt_of_sequel(self, item: Item, line: PostLine, last: Item, above: PostLine) -> str:
        before, own = self._reader.scan(last.text), self._reader.scan(item.words or item.text)
        is_a_story = last.is_note and (
            before.all_roles & Role.PAST or any(map(is_past, before.words))
        )
        if is_a_story and above is line and len(item.text.split()) < _SHORT and not item.words:
            return "it may be part of the roleplay around it"
        if (
            any(thing.listed for thing in before.things)
            and not (last.is_order or line.gap)
            and ":" in line.text
            and (own.word(1) == ":" or not opens_with_a_verb(own[:]))
        ):
            return "it may be part of a list of what the nation has"
        are_siblings = line.bullet and above.bullet and line.indent <= above.indent
        adjoins = not item.words if above is line else not (line.gap or are_siblings)
        is_a_build = (
            item.is_bare and item.reading.startswith("build") and " at " not in item.reading
        )
        is_new = not (last.entry and last.is_order and item.reading.split()[-1][:3] in last.reading)
        takes_forces = not last.is_note and _WITH_FORCES.match(
            last.reading if last.entry else last.text
        )
        return (
            _MAY_JOIN
            if is_a_build and is_new and adjoins and (takes_forces or last.held == _MAY_JOIN)
            else ""
        )


def _goes_on(said: Sentence, item: Item) -> bool:
    """As "Put half of them in Peru" and "Do it twice" go on from the order before them."""
    points_back = not _POINTS_BACK.isdisjoint(said.words) and not said.all_roles & (
        Role.PAST | Role.NEGATION | Role.REASON
    )
    unknown = sum(bool(role & Role.UNKNOWN) for role in said.roles)
    return points_back and bool(said.things) and unknown <= _SHORT and not item.words


def _command(item: Item) -> Command | None:
    return item.entry.commands[0] if item.entry else None


def _are_rivals(order: Item, edit: Item) -> bool:
    old, new = _command(order), _command(edit)
    return (
        not old
        or type(old) is type(new)
        or (isinstance(old, Purchase) and isinstance(new, Purchase))
    )


def _contradict(one: Item, other: Item) -> bool:
    """As war on a nation and an alliance with it do."""
    first, second = str(_command(one)), str(_command(other))
    opposed = ((verb, ways) for verb, ways in _OPPOSED.items() if first.startswith(verb))
    return any(second == way + first.removeprefix(verb) for verb, ways in opposed for way in ways)
