"""The wordings of orders: a small pattern language, and the phrases that many wordings share.

Names can hold any word ("Trinidad and Tobago"), so nothing is split on keywords: each slot
tries each run of words, and the caller sees whether more than one reading fits.

    (a|b c)        either            [a|b]      optional
    {key:slot}     a value           {slot}     the same, stored under the slot's name
    {_key:slot}    a value that must be there, and changes nothing
"""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Set
from dataclasses import dataclass
from functools import cached_property

from gmtools.core.orders import Command
from gmtools.names import Token, fold
from gmtools.problems import Unreadable

IP = "(ip|ips|industry points|industry point|industrial points|₪|shekels|shekel|{_:own_money})"
"""A word for money, which may be the name that a GM has given it."""
TO = "(to|->)"
AT = "(at|in|on)"
THE = "[the|our|my]"
WITH = "(with|using|w [/])"
OTHER = "{other:nation}"
REST = (
    f"([spend|put|use|dump|invest] [all|any] {THE}"
    " (rest|remainder|remaining|leftover|everything else)"
    f" [[of] {THE} {IP}] (on|into|in|for|to|:|->)"
    f" | [spend|put] (all {THE} {IP}|everything|it all) (on|into) | (spend|put) all on)"
)
BUILD = (
    "(build|buy|raise|recruit|train|construct|produce|purchase|muster|commission|make|lay down|+)"
    " [:]"
)
SPEND = "(spend|put|invest) {budget:money} (on|in|into)"


Captures = Mapping[str, object]


@dataclass
class Phrase:
    """The order being read. When `lenient`, a name's slot also takes words it does not know."""

    text: str
    tokens: list[Token]
    slots: Mapping[str, "Slot"]
    lenient: bool = False

    def __post_init__(self) -> None:
        self.words = [token.word for token in self.tokens]
        self._values: dict[tuple[str, int], list[tuple[int, object]]] = {}

    def word(self, at: int) -> str:
        return self.words[at] if at < len(self.words) else ""

    def key(self, start: int, end: int) -> str:
        return " ".join(self.words[start:end])

    def original(self, start: int, end: int) -> str:
        return self.text[self.tokens[start].start : self.tokens[end - 1].end]

    def values(self, slot: str, at: int) -> list[tuple[int, object]]:
        """What a slot can take from there. Many wordings ask the same."""
        if (slot, at) not in self._values:
            self._values[slot, at] = list(self.slots[slot](self, at))
        return self._values[slot, at]


Slot = Callable[[Phrase, int], Iterable[tuple[int, object]]]
"""Given where to start, yields each (end, value) that could stand there."""


@dataclass(frozen=True)
class _Capture:
    key: str
    slot: str


@dataclass(frozen=True)
class _Either:
    branches: tuple["_Sequence", ...]


_Sequence = tuple[str | _Capture | _Either, ...]


class _Rest:
    """What is left of a pattern, at some point in it."""

    def __init__(self, steps: _Sequence) -> None:
        self._steps = steps

    @cached_property
    def ways(self) -> dict[str, list[tuple[str | _Capture | None, "_Rest"]]]:
        """The steps that can take each word, with what is left after them. None ends the pattern.

        Any other word has the ways that are under the empty one.
        """
        ways = [(step, _Rest(rest)) for step, rest in _openings(self._steps)]
        words = {step for step, _ in ways if isinstance(step, str)} | {""}
        return {w: [x for x in ways if x[0] == w or not isinstance(x[0], str)] for w in words}

    def match(self, phrase: Phrase, at: int, found: Captures) -> Iterator[tuple[int, Captures]]:
        ways = self.ways
        for step, rest in ways.get(phrase.word(at)) or ways[""]:
            if step is None:
                yield at, found
            elif isinstance(step, str):
                yield from rest.match(phrase, at + 1, found)
            else:
                for end, value in phrase.values(step.slot, at):
                    yield from rest.match(phrase, end, {**found, step.key: value})


class Pattern:
    """Compiled on first use, since a game uses only those of its own systems."""

    def __init__(self, source: str) -> None:
        self._source = source

    @cached_property
    def _steps(self) -> _Sequence:
        pieces = re.findall(r"\{[\w:]+\}|[()\[\]|]|[^\s()\[\]|{]+", self._source)
        return (_compile(iter(pieces), None),)

    @cached_property
    def _whole(self) -> _Rest:
        return _Rest(self._steps)

    @cached_property
    def _needs(self) -> list[frozenset[str]]:
        return _needs(self._steps)

    def may_fit(self, words: Set[str]) -> bool:
        """A quick test that most patterns fail: whether a phrase has the words that it must."""
        for needed in self._needs:  # noqa: SIM110 (it is asked for every pattern and order)
            if words.isdisjoint(needed):
                return False
        return True

    @cached_property
    def first_words(self) -> set[str]:
        """An empty one stands for a slot."""
        return {step if isinstance(step, str) else "" for step, _ in _openings(self._steps)}

    def prefixes(self, phrase: Phrase, start: int) -> Iterator[tuple[int, Captures]]:
        return self._whole.match(phrase, start, {})

    def readings(self, phrase: Phrase) -> Iterator[Captures]:
        return (found for end, found in self.prefixes(phrase, 0) if end == len(phrase.tokens))


def _compile(pieces: Iterator[str], closer: str | None) -> _Either:
    branches: list[list[str | _Capture | _Either]] = [[]]
    for piece in pieces:
        if piece == closer:
            break
        if piece == "|":
            branches.append([])
        elif piece == "(":
            branches[-1].append(_compile(pieces, ")"))
        elif piece == "[":
            branches[-1].append(_Either((*_compile(pieces, "]").branches, ())))
        elif piece.startswith("{"):
            key, _, slot = piece[1:-1].partition(":")
            branches[-1].append(_Capture(key, slot or key))
        else:
            branches[-1].extend(fold(piece).split())
    return _Either(tuple(map(tuple, branches)))


def _needs(steps: _Sequence) -> list[frozenset[str]]:
    """Sets of words, such that whatever fits holds one word of each."""
    needs: list[frozenset[str]] = []
    for step in steps:
        if isinstance(step, str):
            needs.append(frozenset([step]))
        elif isinstance(step, _Either):
            branches = [_needs(branch) for branch in step.branches]
            if len(branches) == 1:
                needs += branches[0]
            elif all(branches):
                needs.append(frozenset().union(*(branch[0] for branch in branches)))
    return needs


def _openings(steps: _Sequence) -> Iterator[tuple[str | _Capture | None, _Sequence]]:
    """Each step that can come first, with those after it."""
    if not steps:
        yield None, ()
    elif isinstance(steps[0], _Either):
        for branch in steps[0].branches:
            yield from _openings(branch + steps[1:])
    else:
        yield steps[0], steps[1:]


@dataclass(frozen=True, eq=False)
class Form:
    """`make` is called with the pattern's captures, and gives None if they do not go together.

    A `bare` form has no verb. One that `is_own` is the GM's, and hides any other that fits too.
    """

    pattern: Pattern
    make: Callable[..., Command | None]
    bare: bool = False
    is_own: bool = False


def form(source: str, make: Callable[..., Command | None], bare: bool = False) -> Form:
    """A wording: a pattern, and the function that makes a command of what it captures."""

    def command(**found: object) -> Command | None:
        return make(**{key: value for key, value in found.items() if key[0] != "_"})

    return Form(Pattern(source), command, bare)


def incomplete(source: str, advice: str) -> Form:
    """A wording that leaves something out. `advice` may name its captures, in braces."""

    def complain(**found: object) -> Command:
        raise Unreadable(advice.format(**found))

    return form(source, complain)
