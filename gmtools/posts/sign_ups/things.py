"""Finds the things that a sentence names: land, nations, upgrades and colours."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from gmtools import colours
from gmtools.names import NameIndex, Token, tokens
from gmtools.posts.orders.vocabulary import Vocabulary
from gmtools.problems import Unreadable

_CODE = re.compile(
    r"#(?:[0-9a-f]{6}|(?=\d*[a-f])[0-9a-f]{3})\b|\brgb ?\(?\d{1,3}[, ]+\d{1,3}[, ]+\d{1,3}\)?",
    re.IGNORECASE,
)
_ALSO_WORDS = {"us", "car", "roc", "rif"}
"""Short names that count only in capital letters."""
_LONGEST = 7
LONGEST_SEARCHED = 1_000
"""In characters. A longer sentence is not searched for things."""
DASH = "-"


@dataclass
class Piece:
    """A thing, a word or a sign. `word` is folded. Egypt may be both `land` and a `nation`."""

    word: str
    typed: str
    start: int
    end: int
    land: str = ""
    nation: str = ""
    upgrade: str = ""
    colour: str = ""

    @property
    def thing(self) -> str:
        return self.land or self.nation or self.upgrade or self.colour

    @property
    def is_sign(self) -> bool:
        return not (self.thing or self.word[:1].isalnum())

    @property
    def is_capitalised(self) -> bool:
        """Or in a script that has no capitals."""
        return self.typed[0].isalpha() and not self.typed[0].islower()


class Things:
    def __init__(self, names: Vocabulary) -> None:
        self.names, lands = names, names.game.territories.values()
        self.has_free_land = not lands or any(not (t.is_sea or t.owner) for t in lands)
        """If not, as in 1954, a player can only take over a country."""
        indexes = names.territories, names.nations, names.upgrades
        self._first_words = {word for index in indexes for word in index.first_words}

    def names_land(self, text: str) -> bool:
        return any(piece.land for piece in self.pieces(text[:LONGEST_SEARCHED]))

    def pieces(self, text: str, colours_first: bool = False) -> list[Piece]:
        """With `colours_first`, peru is the shade of brown."""
        found, at = list[Piece](), 0
        for code in _CODE.finditer(text):
            found += self._between(text, at, code.start(), colours_first)
            found.append(Piece("#", code[0], *code.span(), colour=_as_hex(code[0])))
            at = code.end()
        return [*found, *self._between(text, at, len(text), colours_first)]

    def _between(self, text: str, start: int, end: int, colours_first: bool) -> Iterator[Piece]:
        found = [Token(t.word, t.start + start, t.end + start) for t in tokens(text[start:end])]
        for run in _between_dashes(text, found, start):
            at = 0
            if not run:
                yield Piece(DASH, DASH, start, start)
            while at < len(run):
                piece, length = self._longest(text, run[at : at + _LONGEST], colours_first)
                yield piece
                at += length

    def _longest(self, text: str, run: list[Token], colours_first: bool) -> tuple[Piece, int]:
        words, first = [token.word for token in run], run[0]
        may_be_a_colour = colours.is_colour_word(first.word)
        may_be_a_name = first.word in self._first_words and first.word != "the"
        for length in range(len(run) if may_be_a_name or may_be_a_colour else 0, 0, -1):
            key, end = " ".join(words[:length]), run[length - 1].end
            piece = Piece(key, text[first.start : end], first.start, end)
            if not colours_first and (key not in _ALSO_WORDS or piece.typed.isupper()):
                piece.land = _sole(self.names.territories, key)
                piece.nation = _sole(self.names.nations, key)
                piece.upgrade = _sole(self.names.upgrades, key)
            is_words = may_be_a_colour and not piece.thing and all(map(str.isalpha, words[:length]))
            if is_words and colours.named(words[:length]):
                piece.colour = piece.typed
            if piece.thing:
                return piece, length
        return Piece(first.word, text[first.start : first.end], first.start, first.end), 1


def _between_dashes(text: str, found: list[Token], start: int) -> Iterator[list[Token]]:
    """Runs of words, with an empty one for each dash. A hyphen inside a word is no dash."""
    run: list[Token] = []
    for token in found:
        between = text[start : token.start]
        if between != "-" and any(dash in between for dash in "-–—"):
            yield from ([run, []] if run else [[]])
            run = []
        run.append(token)
        start = token.end
    if run:
        yield run


def _sole(index: NameIndex, key: str) -> str:
    found = index.matches(key)
    return found[0] if len(found) == 1 else ""


def _as_hex(code: str) -> str:
    try:
        return colours.as_hex(colours.read_colour(code))
    except Unreadable:
        return code
