"""OR-08: the Wording of a GM's action, as patterns for the reader and as plain words again."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Set
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from gmtools import english, limits
from gmtools.core.grammar import REST, THE, Phrase, Slot
from gmtools.core.own_state import Of
from gmtools.core.senses import TO_END, TO_RAISE, Sense
from gmtools.core.slots import number
from gmtools.formulas.values import Fault, OverLimit
from gmtools.mechanics.own_rules.compiled import key_of
from gmtools.mechanics.own_rules.dictionary import Dictionary, OwnList
from gmtools.mechanics.own_rules.formulas import Variable
from gmtools.names import fold, suggestion, tokens

AMOUNT, CHOSEN, NUMBER, TEXT = "amount", "chosen", "number", "text"
_ANY_NATION = "anynation"
_PIECE = re.compile(r"\{[^{}]*\}|[()\[\]|{}]|[^\s()\[\]|{}]+")
_BUILT_IN = {
    "amount": ("Amount", None, "amount"),
    "number": ("Number", None, "figure"),
    "text": ("Text", None, "text"),
    "nation": ("Target", Of.NATION, "nation"),
    "territory": ("Target", Of.TERRITORY, "territory"),
    _ANY_NATION: ("Target", Of.NATION, "nation"),
}
"""The variable that each slot becomes, what it names, and the reader's slot for it."""
_SYNONYMS = {"country": "nation", "province": "territory", "region": "territory"}
"""For a game that has no list of that name."""
_ORDINALS = ("", "Second ", "Third ")
_ARTICLES = {"a", "an", "the", "our", "my"}
_PREPOSITIONS = {"in", "into", "on", "to", "for", "of"}
_IN_A_SENSE = {"territory": "land", "figure": "number"}
_TIMES = "[[x] {times:number} (times|x) | x {times:number}]"
_MOST_PIECES = 40
_TO_DO = f"{TO_RAISE}|hold|launch|start|begin|conduct|stage|declare|proclaim|organise|organize"
_PARTING = {
    "sell",
    "export",
    "lend",
    "repay",
    "give",
    "donate",
    "cut",
    "lower",
    "reduce",
    "destroy",
}
"""Verbs for which no usual one will do: to buy grain is not to sell it."""


class Blank(NamedTuple):
    """A slot of a wording. `slot` is the reader's name for what may stand there."""

    variable: Variable
    slot: str
    typed: str

    @property
    def key(self) -> str:
        return key_of(self.variable.label)

    @property
    def may_be_oneself(self) -> bool:
        return key_of(self.typed[1:-1]) == _ANY_NATION

    @property
    def is_a_row(self) -> bool:
        return isinstance(self.variable.kind, OwnList)


@dataclass(frozen=True)
class Wording:
    """Its pieces are words, slots, and the signs of `(either|or)` and `[optional]`."""

    pieces: tuple[str | Blank, ...]

    @cached_property
    def blanks(self) -> list[Blank]:
        return [piece for piece in self.pieces if isinstance(piece, Blank)]

    def plain(self) -> list[str | Blank]:
        """With the first of each choice, and nothing that is optional."""
        kept, skipping = list[str | Blank](), list[bool]()
        for piece in self.pieces:
            if piece in ("(", "["):
                skipping.append(piece == "[")
            elif piece in (")", "]", "|"):
                skipping[-1:] = [True] * (piece == "|")
            elif not any(skipping):
                kept.append(piece)
        return kept

    def say(self, given: Mapping[str, str]) -> str:
        """With each slot filled in, or else in braces as it was typed."""
        words: list[str] = []
        for before, piece in pairwise(["", *self.plain()]):
            is_one = isinstance(before, Blank) and before.key == AMOUNT and words[-1] == "1"
            if isinstance(piece, Blank):
                words.append(given.get(piece.key, piece.typed))
            else:
                words.append(_singular(piece) if is_one else piece)
        return re.sub(r" (?=[,:;!?%])", "", " ".join(words))

    def sense(self) -> Sense | None:
        """Its first word is its verb. If other words name its matter, any usual verb will do."""
        plain = self.plain()
        if not isinstance(plain[0], str) or any(blank.slot == TEXT for blank in self.blanks):
            return None
        first = self.pieces[1 : self.pieces.index(")")] if self.pieces[0] == "(" else plain[:1]
        verbs = " ".join(map(str, first))
        small = {*_ARTICLES, *_PREPOSITIONS, "against", "with", "at", "from"}
        matter = [
            p for p in plain[1:] if isinstance(p, str) and p.isalpha() and fold(p) not in small
        ]
        blanks = {
            **_IN_A_SENSE,
            AMOUNT: "count"
            if matter and plain[-1] == matter[-1] and isinstance(plain[-2], Blank)
            else "sum",
        }
        words = (f"{{{blanks.get(p.slot, p.slot)}}}" if isinstance(p, Blank) else p for p in plain)
        if not matter:
            return Sense(
                " ".join(words), f"{verbs}|place|put|impose|lay|stake|declare|launch", verbs
            )
        ends = fold(plain[0]) in TO_END.split("|")
        usual = TO_END if ends else verbs if fold(plain[0]) in _PARTING else _TO_DO
        return Sense(" ".join(words), f"{verbs}|{usual}", " & ".join(matter), bare=not ends)

    def patterns(self, unit: str, paid_in: Set[str], money: str) -> Iterator[tuple[str, bool]]:
        """Each with whether it spends the rest. `unit` is what may follow an amount.

        `paid_in` are the stats of its costs, and `money` the game's own, all folded.
        """
        keys, plain = {blank.key for blank in self.blanks}, self.plain()
        times = "" if keys & {AMOUNT, NUMBER, TEXT} else _TIMES
        yield f"{_pattern(list(self.pieces), unit)} {times}", False
        sold = ""
        match plain:
            case [str(verb), Blank(slot="amount") as amount, str(thing), *rest]:
                sold = thing if fold(thing) in paid_in - {money} and not rest else ""
                if sold:
                    yield f"{_pattern([verb], '')} all [of] [{THE}] {_pattern([thing], '')}", True
                sums: list[str | Blank] = [
                    amount,
                    *(["[", thing, "]"] if fold(thing) == money else [thing]),
                ]
                match rest:  # Or "lend Chile 5" might be taken for a built-in gift.
                    case ["to", Blank(slot="nation") as nation]:
                        yield _pattern([verb, nation, *sums], unit), False
                        yield _pattern([verb, *sums, *rest], unit), False
        if times and sum(blank.is_a_row for blank in self.blanks) == 1:
            yield _pattern(list(self.pieces), unit, counted=True), False
        plain = [p for p in plain if isinstance(p, str) or p.key != AMOUNT]
        for start in (0, 1, 2)[: 1 if sold else 3] if paid_in else ():
            skipped, rest = plain[:start], plain[start:]
            is_a_link = start < 2 or str(skipped[-1]).lower() in _PREPOSITIONS
            if (
                is_a_link
                and all(isinstance(p, str) for p in skipped)
                and any(isinstance(p, str) for p in rest)
            ):
                yield f"{REST} {_pattern(rest, '')}", True


def _singular(word: str) -> str:
    """Of a regular plural. Words such as `towards` and `across` stay as they are."""
    if re.search(r"(?i)(?:ss|us|is|wards|^as|^gas)$", word):
        return word
    stems = (word[:-3] + "y", word[:-2], word[:-1])
    fitting = [stem for stem in stems if stem and english.plural(stem) == word]
    return next((stem for stem in fitting if not re.search("[^s]s$", stem)), word)


def _pattern(pieces: list[str | Blank], unit: str, counted: bool = False) -> str:
    """Articles are optional, and the word after an amount may be singular or plural.

    If `counted`, a count stands before the row of a list, as in "build 2 factories".
    """
    parts = []
    for before, piece in zip(["", *pieces], pieces, strict=False):
        if isinstance(piece, Blank):
            if piece.is_a_row and not isinstance(before, Blank):
                parts.append("{times:number}" if counted else "[a|an]")
            parts.append(
                f"{{{piece.key}:{piece.slot}}}" + (f" [x|{unit}]" if piece.key == AMOUNT else "")
            )
        elif piece.lower() in _ARTICLES:
            parts.append(f"[a|an|{THE}]")
        elif piece.isalpha() and isinstance(before, Blank) and before.key == AMOUNT:
            parts.append(f"({piece}|{english.plural(piece)}|{_singular(piece)})")
        elif piece in "()[]|" or piece[0].isalnum():
            parts.append(piece)
        elif tokens(piece):
            parts.append(f"[{piece}]")
    return f"({' '.join(parts)})"


def _blank(typed: str, seen: Counter[str], dictionary: Dictionary) -> Blank:
    word = typed[1:-1].strip()
    kind: Of | OwnList | None
    if key_of(word) in _BUILT_IN:
        label, kind, slot = _BUILT_IN[key_of(word)]
    elif kind := dictionary.own_list(word):
        label, slot = "Chosen", f"list{dictionary.cells.lists().index(kind)}"
    elif key_of(word) in _SYNONYMS:
        label, kind, slot = _BUILT_IN[_SYNONYMS[key_of(word)]]
    else:
        built_in = (key.replace(_ANY_NATION, "any nation") for key in _BUILT_IN)
        choices = [*built_in, *(each.name for each in dictionary.cells.lists())]
        advice = (
            "Use {amount}, {number}, {nation}, {territory}, {text}, or the first header of a"
            " list of yours"
        )
        raise Fault(f"no slot {typed}. " + suggestion(word, choices, advice, "{{{}}}"))
    seen[label] += 1
    if seen[label] > len(_ORDINALS) or (label == "Text" and seen[label] > 1):
        raise Fault(f"a wording has too many slots like {typed}")
    return Blank(Variable(_ORDINALS[seen[label] - 1] + label, kind), slot, typed)


def read(line: str, start: int, dictionary: Dictionary) -> Wording:
    """Raises Fault."""
    pieces, seen, opened = list[str | Blank](), Counter[str](), list[str]()
    for match in _PIECE.finditer(line):
        piece, at = match[0], start + match.start()
        try:
            pieces.append(
                _blank(piece, seen, dictionary) if len(piece) > 1 and piece[0] == "{" else piece
            )
        except Fault as fault:
            raise Fault(fault.message, at) from None
        opened += {"(": [")"], "[": ["]"]}.get(piece, [])
        if piece in ("{", "}") or (piece in (")", "]") and opened[-1:] != [piece]):
            raise Fault(f"this {piece} has no partner", at)
        if piece == "|" and not opened:
            raise Fault("give each wording a line of its own, or write (one|other)", at)
        if opened and isinstance(pieces[-1], Blank):
            raise Fault(
                "a slot cannot be left out. Give a wording without it a line of its own", at
            )
        opened[-1:] = [] if piece in (")", "]") else opened[-1:]
    wording = Wording(tuple(pieces))
    if len(pieces) > _MOST_PIECES:
        raise OverLimit(f"a wording is over the limit of {_MOST_PIECES} words and signs", start)
    if opened:
        raise Fault(f"a {opened[-1]} is missing", start + len(line))
    if named := re.search(r"(?i)\[(target|amount|text|chosen|nation|territory)\]", line):
        raise Fault(
            "a wording has its slots in braces, as in embargo {nation}", start + named.start()
        )
    if not any(
        isinstance(p, str) and fold(p) not in _ARTICLES and p[0].isalpha() for p in wording.plain()
    ):
        raise Fault("a wording needs a word of its own, as in embargo {nation}", start)
    return wording


def _amount(phrase: Phrase, at: int) -> Iterator[tuple[int, object]]:
    """A count, or a number with one or two decimals."""
    start = at + (phrase.word(at) in ("₪", "$", "£", "€"))
    digits = phrase.word(start).replace(",", "")
    if re.fullmatch(r"[0-9]{1,12}(\.[0-9]{1,2})?", digits) and 0 < Decimal(digits) <= limits.MONEY:
        yield start + 1, Decimal(digits)
    else:
        yield from (
            (end, Decimal(n) if isinstance(n, int) else n) for end, n in number(phrase, start)
        )


def _figure(phrase: Phrase, at: int) -> Iterator[tuple[int, object]]:
    """A rate or a level, such as 0, -5 or 20%. Unlike an amount, it is taken just as it stands."""
    found = [(end, n) for end, n in _amount(phrase, at) if isinstance(n, Decimal)]
    for end in range(at + 1, min(at + 2, len(phrase.tokens)) + 1):
        words = phrase.original(at, end).replace("−", "-").replace("zero", "0")
        if match := re.fullmatch(r"[-+]?[0-9]{1,12}(\.[0-9]{1,6})?", words):
            found.append((end, Decimal(match[0])))
    for end, figure in dict.fromkeys(found):
        yield end, figure
        if phrase.word(end) in ("%", "percent"):
            yield end + 1, figure


def _text(phrase: Phrase, at: int) -> Iterator[tuple[int, object]]:
    """Any words, up to the semicolon that parts the lines of one cell."""
    for end in range(at + 1, len(phrase.tokens) + 1):
        if phrase.word(end - 1) == ";":
            return
        yield end, phrase.original(at, end).lstrip(":, ").strip('"“” ')


SLOTS: dict[str, Slot] = {"amount": _amount, "figure": _figure, "text": _text}


def as_words(name: str) -> str:
    """A name, as a pattern that holds no sign of the pattern language."""
    return " ".join(re.sub(r"[()\[\]{}|]", " ", name).split())
