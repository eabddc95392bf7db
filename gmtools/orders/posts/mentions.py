"""The words of a sentence, with the things of the game that it mentions."""

import re
from collections.abc import Mapping

from gmtools.names import tokens
from gmtools.orders.grammar import Phrase, Slot
from gmtools.orders.posts import cues
from gmtools.orders.posts import lexicon as lex
from gmtools.orders.slots import Doubt, number

PLACE, UNIT, MATTER = "place", "unit", "matter"
_KINDS = {
    **dict.fromkeys(("nation", "territory", "canal", "bloc"), PLACE),
    **dict.fromkeys(("unit", "rated", "upgrade", "fleet"), UNIT),
}
_YEAR = re.compile(r"(19|20)\d\d")


class Mentions:
    """`things` gives the kind of each thing, by the place of its first word."""

    def __init__(self, text: str, slots: Mapping[str, Slot]) -> None:
        self._phrase = phrase = Phrase(text, tokens(text), slots)
        self.text, self.words = text, [token.word for token in phrase.tokens]
        self.things: dict[int, str] = {}
        self.names: set[str] = set()
        for at, word in enumerate(self.words):
            for slot, kind in _KINDS.items():
                for _, value in slots[slot](phrase, at):
                    self.things[at] = kind
                    self.names.add(str(getattr(value, "name", value)))
            if word in lex.FORCES or word in lex.MONEY:
                self.things[at] = UNIT
            elif word in lex.ORDER_NOUNS:
                self.things.setdefault(at, MATTER)
            elif at not in self.things and at and self._is_nearly_a_place(at):
                self.things[at] = PLACE

    def _is_nearly_a_place(self, at: int) -> bool:
        word = self._phrase.original(at, at + 1)
        if len(word) < 5 or not word[0].isupper():
            return False
        alone = Phrase(word, tokens(word), self._phrase.slots, lenient=True)
        guesses = (value for _, value in alone.slots["territory"](alone, 0))
        return any(isinstance(guess, Doubt) and guess.mend() for guess in guesses)

    def word(self, at: int) -> str:
        return self._phrase.word(at) if at >= 0 else ""

    def any_in(self, start: int, end: int, *kinds: str) -> bool:
        """Whether a thing of these kinds, or with none of any, starts in a run of words."""
        found = (self.things[at] for at in range(start, end) if at in self.things)
        return any(not kinds or kind in kinds for kind in found)

    @property
    def narrates(self) -> bool:
        """Whether it has a verb that no order has."""
        return any(word in lex.FINITE or cues.is_past(word) for word in self.words[1:])

    @property
    def is_past(self) -> bool:
        return any(map(cues.is_past, self.words)) and lex.PRESENT.isdisjoint(self.words)

    @property
    def has_figures(self) -> bool:
        return any(word.isdigit() and not _YEAR.fullmatch(word) for word in self.words)

    def counts(self, in_digits: bool = False) -> bool:
        """Whether it counts units or money."""
        for at, word in enumerate(self.words):
            digits = word[-1].isdigit()
            if word in ("a", "an", "another") or _YEAR.fullmatch(word) or in_digits > digits:
                continue
            for end, _ in number(self._phrase, at):
                ordinal = self.word(end) in ("st", "nd", "rd", "th")
                if not ordinal and self.any_in(at - digits, end + 2, UNIT):
                    return True
        return False
