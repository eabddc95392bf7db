"""A sentence as its words, the things that it names, and the cues that say what to do with them."""

import re
from dataclasses import dataclass
from functools import cached_property, reduce
from operator import or_
from typing import NamedTuple

from gmtools.names import Token, tokens
from gmtools.posts.prose.words import ROLES, Role, is_past

SUMS = ("sum", "number", "rest")
"""The kinds of thing that can be money."""
_DASH = re.compile(r"(?<=\s)[-–—]+(?=\s)|—|…|\.{2,}")
_QUOTED = re.compile(r'["“«](\S+ ){2}[^"”»]*["”»]')
_REQUEST = re.compile(r"(can|could|may) (i|we) (also |please )*(get|have)\b|(can|could) you\b")
_KEPT_FROM = re.compile(
    r"\b(not|(do|does|did|wo|ca|must|should)n?t|never|nobody|no ?one|without anyone)\b"
    r"(?! care| mind).{0,30}\b"
    r"(tell(?! (me|us))|publish\w*|announce\w*|reveal\w*|mention\w*|know\w*|find(ing)? out|update"
    r"|(see|seeing|notice|learn of|hear of|show|share) (this|it|that|these|them))\b"
    r"|between us\W*($|[,:;])"
)


class Meaning(NamedTuple):
    """One that is not `sure` is a guess, such as Peru for "Peur"."""

    kind: str
    name: str
    sure: bool = True


@dataclass(slots=True, eq=False)
class Thing:
    """`link` is the preposition before it. A unit's `count` is a figure, "all" or nothing."""

    start: int
    end: int
    meanings: list[Meaning]
    count: str = ""
    link: str = ""
    singular: bool = False
    listed: bool = False
    """Whether its count comes after a colon, as in a table of what a nation has."""

    def names(self, *kinds: str) -> list[Meaning]:
        return [meaning for meaning in self.meanings if meaning.kind in kinds]

    def is_of(self, nation: str) -> bool:
        """Whether it names that nation, or stands for it as a capital does."""
        return any(meaning.name == nation for meaning in self.names("nation", "capital"))

    @property
    def kind(self) -> str:
        return self.meanings[0].kind

    @property
    def name(self) -> str:
        return self.meanings[0].name

    @property
    def is_amount(self) -> bool:
        return bool(self.count) or self.kind in (*SUMS, "times", "level", "figure")


class Cue(NamedTuple):
    """A word or a phrase from some order's senses. `plain` holds its plain forms."""

    start: int
    end: int
    plain: frozenset[str]


class Sentence:
    """Each of its `words` has its `roles`. A Lexicon gives it its `things` and its `cues`."""

    def __init__(self, text: str) -> None:
        self.text, self.tokens = text, tokens(text)
        if dashes := [Token("-", *dash.span()) for dash in _DASH.finditer(text)]:
            self.tokens = sorted([*self.tokens, *dashes], key=lambda token: token.start)
        # Without its apostrophe, "we're" would be in the past. A telegram has STOP for a stop.
        words = ["we" if w == "were" and end - start > 4 else w for w, start, end in self.tokens]
        if text.isupper():
            words[1:] = [";" if word == "stop" else word for word in words[1:]]
        if text.count(" / ") > 1:
            words = [";" if word == "/" else word for word in words]
        self.words, self.key = words, " ".join(words)
        self.roles, end = [Role.UNKNOWN * word.isalpha() for word in words], 0
        for start, stop, found in ROLES.found_in(words):
            if start >= end:
                self.roles[start : (end := stop)] = [sum(found)] * (stop - start)
        self.roles = [
            r | Role.PAST_FORM * is_past(w) for r, w in zip(self.roles, words, strict=True)
        ]
        for quoted in _QUOTED.finditer(text):
            for at, token in enumerate(self.tokens):
                self.roles[at] |= Role.QUOTED * (quoted.start() < token.start < quoted.end())
        self.request = _REQUEST.search(self.key)
        """What makes its question mark only polite, as in "Could I have 2 armies?"."""
        if self.request:
            start, length = (
                self.key.count(" ", 0, self.request.start()),
                len(self.request[0].split()),
            )
            self.roles[start : start + length] = [Role.FILLER | Role.WE] * length
        if self.word(0) == "should":
            self.roles[0] = Role.CONDITION
        self.things: list[Thing] = []
        self.cues: list[Cue] = []
        self._spans: dict[tuple[int, ...], Span] = {}

    def __getitem__(self, run: slice) -> "Span":
        start, end, _ = key = run.indices(len(self.words))
        if key not in self._spans:
            self._spans[key] = Span(self, start, end)
        return self._spans[key]

    def word(self, at: int) -> str:
        return self.words[at] if 0 <= at < len(self.words) else ""

    def has(self, at: int, role: int) -> bool:
        return 0 <= at < len(self.words) and bool(self.roles[at] & role)

    def first_without(self, role: int, start: int = 0) -> int:
        """Where the first word stands that plays none of these parts."""
        while start < len(self.roles) and self.roles[start] & role:
            start += 1
        return start

    def original(self, start: int, end: int) -> str:
        return self.text[self.tokens[start].start : self.tokens[end - 1].end]

    def is_capital(self, at: int) -> bool:
        return self.text[self.tokens[at].start].isupper()

    @cached_property
    def all_roles(self) -> int:
        return reduce(or_, self.roles, 0)

    @cached_property
    def hints_at_secrecy(self) -> bool:
        """By a word such as "quietly", or a plea such as "do not tell anyone"."""
        may_plead = self.all_roles & Role.NEGATION or " us" in self.key or "one " in self.key
        return bool(self.all_roles & Role.SECRECY or (may_plead and _KEPT_FROM.search(self.key)))


class Span:
    """A run of a sentence's words, such as `sentence[2:5]`. `plain` has its cues' plain forms."""

    __slots__ = (
        "cues",
        "end",
        "kinds",
        "plain",
        "roles",
        "said",
        "start",
        "things",
        "unknown",
        "words",
    )

    def __init__(self, said: Sentence, start: int, end: int) -> None:
        self.said, self.start, self.end, self.words = said, start, end, said.words[start:end]
        self.things = [thing for thing in said.things if start <= thing.start < end]
        self.kinds = frozenset(
            [meaning.kind for thing in self.things for meaning in thing.meanings]
        )
        self.cues = [cue for cue in said.cues if start <= cue.start < end]
        self.plain = frozenset[str]().union(*[cue.plain for cue in self.cues])
        self.roles = reduce(or_, said.roles[start:end], 0)
        self.unknown = len([role for role in said.roles[start:end] if role & Role.UNKNOWN])

    @property
    def text(self) -> str:
        return self.said.original(self.start, self.end)

    @property
    def parts(self) -> list["Span"]:
        """Between its commas, its "and"s and the like."""
        roles = self.said.roles
        ends = [*(at for at in range(self.start, self.end) if roles[at] & Role.JOINT), self.end]
        starts = [self.start, *(end + 1 for end in ends)]
        return [self.said[a:b] for a, b in zip(starts, ends, strict=False) if a < b]

    def has(self, *kinds: str) -> bool:
        return not self.kinds.isdisjoint(kinds)
