"""Matching names as people type them: any letter case, spacing, accents or apostrophes."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from rapidfuzz import fuzz, process
from rapidfuzz.distance import OSA

from gmtools import english
from gmtools.problems import Unreadable, quote

_INVISIBLE = re.compile("[\ufeff\u200b\u2060\u00ad\u200e\u200f]")
_TOKEN = re.compile(
    r"(?:(?<![\w-])[-−](?=\d))?\d+(?:,\d{3}(?!\d))*(?:\.\d+)?"
    r"|[-=]+>"
    r"|[^\W\d_](?:[^\W\d_]|[\u0300-\u036f]|['’‘ʼ`´.](?=[^\W\d_]))*"
    r"|[^\s.'’ʼ`´\"“”‘_–—-]"
)
_INSIDE_WORD = re.compile("['’‘ʼ`´.]")
_LATIN_ACCENTS = re.compile("(?<=[a-z])[\u0300-\u036f]+")
_PLAIN_LETTERS = str.maketrans(
    {
        "ł": "l",
        "ø": "o",
        "đ": "d",
        "ð": "d",
        "ħ": "h",
        "\u0131": "i",
        "æ": "ae",
        "œ": "oe",
        "þ": "th",
    }
)
"""Letters that Unicode does not take apart into a plain one and an accent."""
_SAME_WORD = {"&": "and", "→": "->", "=>": "->", "-->": "->", "×": "x"}
_IN_MANY_NAMES = {"the", "and", "new", "sea", "fleet", "north", "south", "east", "west"}
_MOST_HINTS, _ALIKE = 4, 72
SHORTEST_CORRECTED = 6
"""A shorter name is never corrected: one letter turns Iran into Iraq."""


class Token(NamedTuple):
    word: str
    start: int
    end: int


def tidy(text: str) -> str:
    """`text` without invisible characters, and with each run of spaces as one plain space."""
    plain = text if text.isascii() else unicodedata.normalize("NFC", _INVISIBLE.sub("", text))
    return " ".join(plain.split())


def tokens(text: str) -> list[Token]:
    """The words, numbers and signs of tidy text, each folded for comparison."""
    return [Token(_fold_word(m.group()), m.start(), m.end()) for m in _TOKEN.finditer(text)]


@lru_cache(maxsize=1 << 16)
def _fold_word(word: str) -> str:
    if word[0].isalpha():
        word = _INSIDE_WORD.sub("", word)
    word = _LATIN_ACCENTS.sub("", unicodedata.normalize("NFKD", word).casefold())
    return _SAME_WORD.get(word, word.translate(_PLAIN_LETTERS))


@lru_cache(maxsize=1 << 16)
def fold(text: str) -> str:
    """The key under which two spellings of one name are equal."""
    clean = tidy(text)
    return " ".join(token.word for token in tokens(clean)) or clean


@lru_cache(maxsize=1 << 16)
def squeeze(text: str) -> str:
    """The key for a sheet, column or setting, where spaces and signs do not matter either."""
    return "".join(filter(str.isalnum, fold(text)))


@lru_cache(maxsize=1 << 16)
def _place_in_the_alphabet(name: str) -> tuple[str, str]:
    return fold(name), name


def alphabetical(names: Iterable[str]) -> list[str]:
    return sorted(names, key=_place_in_the_alphabet)


def closest(text: str, choices: Iterable[str], cutoff: int = 70, whole: bool = False) -> str | None:
    """The choice that `text` most likely meant. With `whole`, a part of one is not near."""
    listed = alphabetical(choices)
    best = process.extractOne(text, listed, scorer=fuzz.ratio, processor=fold, score_cutoff=cutoff)
    if best or whole:
        return best[0] if best else None
    return next((choice for choice in listed if _is_part(fold(text), fold(choice))), None)


def suggestion(text: str, choices: Iterable[str], otherwise: str, shape: str = "{}") -> str:
    """`Did you mean Gold?` if a choice is near, in the given `shape`; or else other advice."""
    near = closest(text, choices, whole=True)
    return f"Did you mean {shape.format(near)}?" if near else otherwise


def _is_part(typed: str, key: str) -> bool:
    """As "Korea" or "Kore" is of "North Korea", or "Peru" of "northern Peru".

    Letters that only happen to lie in a name, as most of "Armies" do in "Prairies", are no part.
    """
    if len(typed) < 3 or typed in _IN_MANY_NAMES:
        return False
    start = f" {typed}" if len(typed) > 3 else f" {typed} "
    return start in f" {key} " or (len(key) > 2 and f" {key} " in f" {typed} ")


def one_edit_from(key: str, keys: Iterable[str]) -> list[str]:
    """The long keys that one slip of the finger turns into `key`."""
    near = process.extract(key, list(keys), scorer=OSA.distance, score_cutoff=1, limit=None)
    return [k for k, _, _ in near if sum(map(str.isalpha, k)) >= SHORTEST_CORRECTED]


def _labels(key: str) -> list[str]:
    """The numbers and lone letters in a name."""
    return [word for word in key.split() if re.fullmatch(r"\d+|[ivx]+|.", word)]


def _telling_words(key: str) -> str:
    return " ".join(word for word in key.split() if word not in _IN_MANY_NAMES)


def _is_respaced(key: str, letters: str) -> bool:
    """As "cote divoire" is in "Cote d Ivoire"."""
    return letters.isalpha() and squeeze(key) == letters


class NameIndex:
    """The things of one kind, such as the territories, by name and alias."""

    def __init__(self, noun: str, named: Iterable[tuple[str, Iterable[str]]], advice: str) -> None:
        self.noun = noun
        self._advice = advice
        self._names: dict[str, str] = {}
        self._aliases: dict[str, set[str]] = {}
        for name, aliases in named:
            self._names[fold(name)] = name
            for alias in (name, *aliases):
                key = fold(alias)
                for spelling in (key, key.removeprefix("the ")):
                    self._aliases.setdefault(spelling, set()).add(name)
        self.most_words = max((key.count(" ") + 2 for key in self._aliases), default=1)
        self.first_words = {"the", *(key.partition(" ")[0] for key in self._aliases)}
        """The folded words that its names and aliases can start with."""

    def add_alias(self, alias: str, name: str) -> None:
        """For one of its own names. Words that already name something keep their meaning."""
        if not self.named(alias):
            key = fold(alias)
            for spelling in (key, key.removeprefix("the ")):
                self._aliases[spelling] = {name}
                self.first_words.add(spelling.partition(" ")[0])
            self.most_words = max(self.most_words, key.count(" ") + 2)

    def matches(self, key: str) -> list[str]:
        """All that a folded name could mean. A name outranks another's alias."""
        for spelling in (key, key.removeprefix("the ")):
            if spelling in self._names:
                return [self._names[spelling]]
            if spelling in self._aliases:
                return alphabetical(self._aliases[spelling])
        return []

    def named(self, text: str) -> list[str]:
        return self.matches(fold(text))

    def spellings(self) -> Iterable[tuple[str, str]]:
        """Each folded name or alias, with a name that it stands for."""
        return ((key, name) for key in self._aliases for name in self.matches(key))

    def has_word(self, word: str) -> bool:
        """Whether any of the names holds this folded word."""
        return any(word in key.split() for key in self._aliases)

    def sole(self, text: str) -> str:
        """The one name that `text` means. Empty if it means none, or could mean several."""
        found = self.named(text)
        return found[0] if len(found) == 1 else ""

    def find(self, text: str) -> str:
        found = self.named(text)
        if len(found) > 1:
            raise Unreadable(f"{quote(text)} could be {english.join(found, 'or')}. Write which.")
        if not found:
            raise Unreadable(self.complaint(text))
        return found[0]

    def corrected(self, text: str) -> str | None:
        """The one long name that is a single edit away from `text`, or the sea it is short for."""
        if seas := self.named(f"{text} sea") + self.named(f"{text} ocean"):
            return seas[0] if len(seas) == 1 else None
        keys = one_edit_from(fold(text).removeprefix("the "), self._aliases)
        # "2nd Fleet" is no slip for "3rd Fleet", nor "Fleet B" for "Fleet A".
        labels, letters = _labels(fold(text)), squeeze(text)
        slips = (key for key in keys if _labels(key) == labels or _is_respaced(key, letters))
        names = {name for key in slips for name in self.matches(key)}
        return names.pop() if len(names) == 1 else None

    def near(self, text: str) -> list[str]:
        """The few names that unknown words are a slip for, or a part of."""
        key, keys = fold(text).removeprefix("the "), sorted(self._aliases)
        slips = process.extract(key, keys, scorer=OSA.distance, score_cutoff=1)
        near = [slip for slip, *_ in slips if len(key) > 2 and key not in _IN_MANY_NAMES]
        near = near or [spelling for spelling in keys if _is_part(key, spelling)]
        if not near:  # Any two fleets, or seas, have most of their letters in common.
            alike = process.extract(key, keys, scorer=fuzz.ratio, score_cutoff=_ALIKE)
            own = _telling_words(key)
            near = [k for k, *_ in alike if fuzz.ratio(own, _telling_words(k)) >= _ALIKE][:1]
        names = alphabetical({self.matches(spelling)[0] for spelling in near})
        return names if len(names) <= _MOST_HINTS else []

    def complaint(self, text: str, with_hint: bool = True) -> str:
        names = self.near(text) if with_hint else []
        advice = f"Did you mean {english.join(names, 'or')}?" if names else self._advice
        return f"no {self.noun} {quote(text)}. {advice}"
