"""Puts `the` before the names that want it: the Soviet Union, the East China Sea."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

_COMMON_NOUNS = (
    "Union|Republics?|Federation|Confederation|Confederacy|Kingdom|Empire|States|Commonwealth"
    "|Emirates|Sultanate|Caliphate|Principality|Duchy|Dominion|Provinces"
    "|League|Bloc|Pact|Alliance|Coalition|Entente|Movement|Fleet|Squadron|Flotilla|Navy|Guard|Patrol"
    "|Islands|Isles|Antilles|Lakes|Plains|Prairies|Mountains|Territor(?:y|ies)|Peninsula|Caucasus"
    "|South|Southwest|Northwest|Sea|Ocean|Gulf|Straits?|Channel|Passage|Basin|Banks|Bight|Seaboard"
    "|Approaches|Atlantic|Pacific|Mediterranean"
)
_WANTS_THE = re.compile(
    rf"(?:[\w'\u2019-]+ )+(?:{_COMMON_NOUNS})"
    rf"|(?:[\w'\u2019-]+ )*(?:{_COMMON_NOUNS}|Bay|Cape) of .+"
    "|Netherlands|Philippines|Bahamas|Maldives|Azores|Urals|Carolinas|Maritimes|Midwest|Rhineland"
    "|Mid-Atlantic|Belgian Congo|French Congo|USSR|USA|US|UK|UAR|PRC|GDR"
)
_HAS_ITS_OWN = re.compile(r"(?i)(?:the|his|her) |(?!People)\w+['\u2019]s ")
_WORD = re.compile(r'"[^"]*"|\w+|\S')
"""What is quoted is a player's own words, and is passed over."""
_DETERMINED = re.compile(r"(?:\b(?:[Tt]he|[Aa]n?|[Ii]ts|[Yy]our|\d+|[A-Z]\w*)|['\u2019]s) $")
_OPENERS = ("After ", "Only ", "What ", "In ")
_ANOTHER_CAPITAL = re.compile(r" [A-Z]")


def wants_the(name: str) -> bool:
    """Whether English puts `the` before this name, as in `the Soviet Union`."""
    return bool(_WANTS_THE.fullmatch(name)) and not _HAS_ITS_OWN.match(name)


class GameNames:
    """Finds a game's names in a sentence. Of two that start together, the longer is meant."""

    def __init__(self, names: Iterable[str]) -> None:
        self._names = set(filter(None, map(str.strip, names)))
        lengths = defaultdict(set)
        for name in self._names:
            lengths[re.split(r"\W", name)[0] or name[0]].add(len(name))
        self._lengths = {word: sorted(found, reverse=True) for word, found in lengths.items()}

    def including(self, more: Iterable[str]) -> "GameNames":
        """These names and some more."""
        new = set(more) - self._names
        return GameNames(self._names | new) if any(map(wants_the, new)) else self

    def within(self, text: str) -> Iterator[tuple[int, str]]:
        """Each name and where it starts."""
        end = 0
        for word in _WORD.finditer(text):
            if word.start() >= end and (name := self._at(text, word)):
                end = word.start() + len(name)
                yield word.start(), name

    def _at(self, text: str, word: re.Match[str]) -> str:
        start = word.start()
        spans = (text[start : start + length] for length in self._lengths.get(word[0], ()))
        whole = (s for s in spans if not text[start + len(s) : start + len(s) + 1].isalnum())
        return next((span for span in whole if span in self._names), "")

    def with_the(self, text: str, *, opens: bool = True) -> str:
        """The text with `the` before each name that wants it. If it `opens`, `The` may start it."""
        parts, done = [], 0
        for start, name in self.within(text):
            if wants_the(name) and _stands_alone(text, start, start + len(name)):
                is_first = text.endswith((". ", "? ", "! "), 0, start) if start else opens
                parts += [text[done:start], "The " if is_first else "the "]
                done = start
        return "".join(parts) + text[done:]


def _stands_alone(text: str, start: int, end: int) -> bool:
    """Not after an article or the like, nor as a part of some longer name."""
    before = text[max(0, start - 40) : start]
    is_bound = _DETERMINED.search(before) and not before.endswith(_OPENERS)
    return not (is_bound or before[-1:] not in ("", " ", "(") or _ANOTHER_CAPITAL.match(text, end))
