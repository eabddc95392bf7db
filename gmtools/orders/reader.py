"""TN-05: reads an order if it can mean only one thing, and otherwise says why not."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache

from gmtools import english
from gmtools.model.commands import Command, Note
from gmtools.model.commands.industry import Build
from gmtools.names import one_edit_from, tidy, tokens
from gmtools.orders.forms import forms_for
from gmtools.orders.forms.words import Form
from gmtools.orders.grammar import Captures, Phrase
from gmtools.orders.slots import Doubt
from gmtools.orders.vocabulary import Vocabulary
from gmtools.problems import Unreadable, quote

_NOTE = re.compile(r"(note|rp|roleplay|ooc)\s*:|(pass|no orders|do nothing)\W*$", re.IGNORECASE)
_PADDING = re.compile(
    r"^(?:[*•·–—]\s*|-(?!\d)\s*|\d+[.)]\s+|(?:please|also|then|(?:we|i)(?: will| shall)?)\s+)+"
    r"|(?:,?\s+please)?[\s.!;,]*$",
    re.IGNORECASE,
)
_SECRET = re.compile(r"\s*(secret\s*:|secretly\b|[(\[]secret[)\]])|\s[(\[]secret[)\]]\s*$", re.I)
_CONDITION = re.compile(r"\b(if|unless|in case)\b", re.IGNORECASE)
_JOINT = re.compile(r"\s*(?:[;,](?!\d{3})|\.\s|\s(?:and|&|then)\s)(?:\s*(?:and|then)\s)*\s*", re.I)
_LONGEST = 1_000
_MOST_PARTS = 30

Commands = tuple[Command, ...]


def without_secrecy(text: str) -> tuple[str, bool]:
    """An order without a mark such as `SECRET:`, and whether it had one."""
    plain, marks = _SECRET.subn(" ", text)
    return plain, bool(marks)


class OrderReader:
    def __init__(self, vocabulary: Vocabulary, new_fleets: Iterable[str] = ()) -> None:
        self._slots = vocabulary.slots(new_fleets)
        self._forms = forms_for(vocabulary.switches)
        self._verbs = sorted({word for form in self._forms for word in form.pattern.first_words()})
        self._exact = cache(self._read_exactly)
        self._one = cache(self._read_one)

    def read(self, text: str) -> Commands:
        """The commands in an Order cell: usually one, but players do run them together."""
        if _NOTE.match(tidy(text)):
            return (Note(),)
        lines = (tidy(line) for line in text.splitlines())
        whole = "; ".join(filter(None, (_PADDING.sub("", line[:_LONGEST]) for line in lines)))
        joints = [(0, 0), *(m.span() for m in _JOINT.finditer(whole)), (len(whole), len(whole))]
        if len(text) > _LONGEST or len(joints) > _MOST_PARTS:
            raise Unreadable("this is too long for one order. Give each order a row of its own.")
        try:
            return self._read_parts(whole, joints)
        except Unreadable:
            if _CONDITION.search(whole):
                raise Unreadable(
                    "this order has a condition, which is yours to judge. Write the plain order"
                    " in its place, or rule skip."
                ) from None
            raise

    def _read_parts(self, text: str, joints: list[tuple[int, int]]) -> Commands:
        """Take the longest run of parts that is an order as it stands, and so on to the end."""
        commands: list[Command] = []
        start = 0
        while start < len(joints) - 1:
            # "2 armies" is a build on its own or in a list of builds, never after an attack.
            bare = not commands or isinstance(commands[-1], Build)
            runs = [
                (end, _PADDING.sub("", text[joints[start][1] : joints[end][0]]))
                for end in range(len(joints) - 1, start, -1)
            ]
            start, command = self._first_order(runs, bare)
            commands.append(command)
        return tuple(commands)

    def _first_order(self, runs: list[tuple[int, str]], bare: bool) -> tuple[int, Command]:
        for end, run in runs:
            try:
                if command := self._exact(run, bare):
                    return end, command
            except Unreadable:
                if end == runs[-1][0] or self._mended(runs[0][1], bare) is None:
                    raise
        for end, run in runs[:-1]:
            if command := self._mended(run, bare):
                return end, command
        return runs[-1][0], self._one(runs[-1][1], bare)

    def _mended(self, text: str, bare: bool) -> Command | None:
        try:
            return self._one(text, bare)
        except Unreadable:
            return None

    def _readings(self, phrase: Phrase, bare: bool) -> Iterator[tuple[Form, Captures]]:
        for form in self._forms:
            if bare or not form.bare:
                yield from ((form, found) for found in form.pattern.readings(phrase))

    def _read_exactly(self, text: str, bare: bool) -> Command | None:
        phrase = Phrase(text, tokens(text), self._slots)
        return _only([form.make(**found) for form, found in self._readings(phrase, bare)])

    def _read_one(self, text: str, bare: bool) -> Command:
        """Read with misspellings mended where that is safe, or raise the likeliest complaint."""
        phrase = _with_verb_mended(
            Phrase(text, tokens(text), self._slots, lenient=True), self._verbs
        )
        mended: list[Command | None] = []
        doubts: list[tuple[int, int, Doubt]] = []
        for form, found in self._readings(phrase, bare):
            unsure = {key: value for key, value in found.items() if isinstance(value, Doubt)}
            fixes = {key: doubt.mend() for key, doubt in unsure.items()}
            stuck = [unsure[key] for key, fix in fixes.items() if fix is None]
            if not stuck:
                mended.append(form.make(**{**found, **fixes}))
            elif phrase.word(0) in self._verbs or len(unsure) < len(found):
                doubts.append((len(stuck), sum(doubt.words for doubt in stuck), stuck[0]))
        if command := _only(mended):
            return command
        if doubts:
            raise Unreadable(min(doubts, key=lambda doubt: doubt[:2])[2].complaint())
        raise Unreadable(
            f"{quote(text)} is not an order that gmtools knows. Reword it like"
            ' "build 2 armies" or "attack Peru with 3 armies", start it with "note:", or rule skip.'
        )


def _with_verb_mended(phrase: Phrase, verbs: list[str]) -> Phrase:
    first = phrase.word(0)
    near = [] if first in verbs or not first else one_edit_from(first, verbs)
    if len(near) != 1:
        return phrase
    return replace(phrase, tokens=[phrase.tokens[0]._replace(word=near[0]), *phrase.tokens[1:]])


def _only(readings: list[Command | None]) -> Command | None:
    distinct = list(dict.fromkeys(filter(None, readings)))
    if len(distinct) > 1:
        choices = english.join(sorted(quote(str(command)) for command in distinct), "or")
        raise Unreadable(f"this could mean {choices}. Write which.")
    return distinct[0] if distinct else None
