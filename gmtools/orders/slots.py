"""The values that stand in an order: numbers, and the names of this game."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from gmtools import english, limits
from gmtools.model.game import Game
from gmtools.names import NameIndex
from gmtools.orders.grammar import Phrase, Slot
from gmtools.problems import quote

_ONES = "one two three four five six seven eight nine"
_TEENS = "ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_NUMBER_WORDS = {
    **{word: n for n, word in enumerate(f"{_ONES} {_TEENS}".split(), 1)},
    **{word: n * 10 for n, word in enumerate(_TENS.split(), 2)},
    **{
        f"{tens} {ones}": t * 10 + o
        for t, tens in enumerate(_TENS.split(), 2)
        for o, ones in enumerate(_ONES.split(), 1)
    },
    **{"a": 1, "an": 1, "another": 1, "a single": 1, "a pair of": 2, "a dozen": 12},
}
_NUMERAL = re.compile(r"[-−]?\d[\d,.]*")
_NEVER_IN_A_MISSPELLING = {",", ";", ":"}


@dataclass(frozen=True)
class Doubt:
    """Words that stand where a value should. `mend` gives a safe correction, if there is one."""

    words: int
    complaint: Callable[[], str]
    mend: Callable[[], object | None] = lambda: None


def number(phrase: Phrase, at: int) -> Iterator[tuple[int, object]]:
    word = phrase.word(at)
    if _NUMERAL.fullmatch(word):
        digits = word.replace(",", "")
        if digits.isdecimal() and len(digits) < 10 and 0 < int(digits) <= limits.COUNT:
            yield at + 1, int(digits)
        elif phrase.lenient:
            advice = f"Use a whole number from 1 to {limits.COUNT:,}."
            yield at + 1, Doubt(0, lambda: f"{quote(word)} cannot be a count. {advice}")
    for end in range(at + 1, min(at + 3, len(phrase.tokens)) + 1):
        if (key := phrase.key(at, end)) in _NUMBER_WORDS:
            yield end, _NUMBER_WORDS[key]


def ahead(phrase: Phrase, at: int) -> Iterator[tuple[int, object]]:
    """Takes no words, and captures those that follow, folded."""
    yield at, phrase.key(at, len(phrase.tokens))


def name_slot(
    index: NameIndex,
    value_of: Callable[[str], object] = str,
    complain: Callable[[str], str] | None = None,
) -> Slot:
    complaint = complain or index.complaint

    def doubt(text: str, words: int) -> Doubt:
        def mend() -> object | None:
            name = index.corrected(text)
            return value_of(name) if name else None

        return Doubt(words, lambda: complaint(text), mend)

    def slot(phrase: Phrase, at: int) -> Iterator[tuple[int, object]]:
        doubtful = phrase.lenient
        for end in range(at + 1, min(at + index.most_words + 1, len(phrase.tokens)) + 1):
            doubtful = doubtful and phrase.word(end - 1) not in _NEVER_IN_A_MISSPELLING
            if names := index.matches(phrase.key(at, end)):
                yield from ((end, value_of(name)) for name in names)
            elif doubtful:
                yield end, doubt(phrase.original(at, end), end - at)

    return slot


class Vocabulary:
    """The names of one game."""

    def __init__(self, game: Game) -> None:
        self._game = game
        self.nations = NameIndex(
            "nation",
            ((n.name, n.aliases) for n in game.nations.values()),
            "Use a name from the Nations sheet.",
        )
        self.territories = NameIndex(
            "territory",
            ((t.name, t.aliases) for t in game.territories.values()),
            "Use a name from the Territories sheet.",
        )
        self.units = NameIndex(
            "unit",
            ((u.name, u.spellings()) for u in game.unit_types.values()),
            "Use a name from the Unit Types sheet.",
        )

    def slots(self) -> dict[str, Slot]:
        return {
            "number": number,
            "ahead": ahead,
            "nation": name_slot(self.nations, complain=self._no_nation),
            "territory": name_slot(self.territories, complain=self._no_territory),
            "unit": name_slot(self.units, self._game.unit_types.__getitem__, self._no_unit),
        }

    def _no_nation(self, text: str) -> str:
        for name in self.territories.named(text):
            owner = self._game.territories[name].owner
            advice = f"Did you mean its owner, {owner}?" if owner else "No nation holds it."
            return f"{name} is a territory, and this order needs a nation. {advice}"
        return self.nations.complaint(text)

    def _no_territory(self, text: str) -> str:
        for name in self.nations.named(text):
            held = [territory.name for territory in self._game.holdings()[name]][:5]
            advice = f" Did you mean {english.join(held, 'or')}?" if held else ""
            return f"{name} is a nation, and this order needs a territory.{advice}"
        return self.territories.complaint(text)

    def _no_unit(self, text: str) -> str:
        known = english.join(u.noun_plural for u in self._game.unit_types.values())
        return f"no unit {quote(text)}. This game has {known or 'no Unit Types'}."
