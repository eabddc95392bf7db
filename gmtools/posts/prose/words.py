"""The words of english.toml, ready to be looked up."""

import re
import tomllib
from collections.abc import Iterator, Sequence
from importlib.resources import files
from typing import Generic, TypeVar

from gmtools.core import senses

T = TypeVar("T")

_ENGLISH = tomllib.loads((files(__package__) / "english.toml").read_text("utf-8"))


class Role:
    """The parts that a word can play. Each is one bit, since a word may play several."""

    FILLER, LINK, DETERMINER, BE, PAST, JOINT, EACH = (1 << n for n in range(7))
    WE, OFFICE, YOU, THEY, ANOTHER, GM, NOW = (1 << n for n in range(7, 14))
    NEGATION, REVERSAL, CONDITION, HEDGE, OTHER_TIME, REPORT = (1 << n for n in range(14, 20))
    SECRECY, DECISION, REASON, AMENDS, POINTS_BACK, POINTS_ON = (1 << n for n in range(20, 26))
    LEDGER, STAYS, ASKS, FAREWELL, COURTESY = (1 << n for n in range(26, 31))
    # A word has these from its sentence or its spelling. One that is NAMED is part of a thing.
    QUOTED, PAST_FORM, NAMED, UNKNOWN = (1 << n for n in range(31, 35))


DOUBTS = Role.NEGATION | Role.REVERSAL | Role.CONDITION | Role.HEDGE | Role.OTHER_TIME | Role.REPORT
SMALL = Role.FILLER | Role.LINK | Role.DETERMINER | Role.BE | Role.WE


def listed(table: str) -> dict[str, list[str]]:
    """The phrases under each key of a table."""
    return {
        key.replace("-", " "): [re.sub(r"(?<=\w)-(?=\w)", " ", each) for each in text.split()]
        for key, text in _ENGLISH[table].items()
    }


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.replace("|", " ").split())


_PASTS, PEOPLES = (dict(pair.split(":") for pair in each) for each in listed("irregular").values())


def forms(word: str) -> list[str]:
    """Of a verb or a noun. Some are no English, which does no harm."""
    if word.endswith("e"):
        endings = [word + "s", word + "d", word[:-1] + "ing", word + "ing"]
    elif word.endswith("y") and word[-2:-1] not in "aeiou":
        endings = [word[:-1] + "ies", word[:-1] + "ied", word + "ing", word + "s"]
    else:
        plural = word + ("es" if word.endswith(("s", "h", "o", "x")) else "s")
        endings = [plural, *(s + e for s in (word, word + word[-1]) for e in ("ed", "ing"))]
    return [word, *endings, *(past for past, verb in _PASTS.items() if verb == word)]


def is_past(word: str) -> bool:
    return word in _PASTS or (word[-2:] == "ed" and len(word) > 4 and word[-3] != "e")


class Phrases(Generic[T]):
    """Phrases of folded words, each with what it stands for."""

    def __init__(self) -> None:
        self.known: dict[str, list[T]] = {}
        self.lengths: dict[str, dict[str, int]] = {}
        """For each first word and second word, the most words that a phrase has."""

    def add(self, phrase: str, value: T) -> None:
        first, *others = phrase.split() or [""]
        lengths, second = self.lengths.setdefault(first, {}), "".join(others[:1])
        lengths[second] = max(lengths.get(second, 0), len(others) + 1)
        if value not in self.known.setdefault(phrase, []):
            self.known[phrase].append(value)

    def add_forms(self, phrase: str, value: T) -> None:
        """As "lays down" and "trade deals" are."""
        words = phrase.split()
        for at in {0, len(words) - 1}:
            for form in forms(words[at]) if words[at].isalpha() else [words[at]]:
                self.add(" ".join([*words[:at], form, *words[at + 1 :]]), value)

    def at(self, words: Sequence[str], start: int) -> tuple[int, list[T]]:
        """The end of the longest phrase that starts there, and its values. Or else no values."""
        lengths = self.lengths.get(words[start])
        if lengths and start + 1 < len(words) and words[start + 1] in lengths:
            for end in range(min(start + lengths[words[start + 1]], len(words)), start + 1, -1):
                if values := self.known.get(" ".join(words[start:end])):
                    return end, values
        return start + 1, self.known.get(words[start], [])

    def found_in(self, words: Sequence[str]) -> Iterator[tuple[int, int, list[T]]]:
        """The longest phrase at each word that starts one: its start, its end and its values."""
        starts = (at for at, word in enumerate(words) if word in self.lengths)
        return (found for at in starts if (found := (at, *self.at(words, at)))[2])


def _role_table() -> Phrases[int]:
    table = Phrases[int]()
    for role, entries in listed("roles").items():
        for entry in entries:
            phrase = entry.replace("/", " / ").strip(" ~")
            (table.add_forms if entry[-1] == "~" else table.add)(phrase, getattr(Role, role))
    return table


ROLES = _role_table()
_VERBS = word_set(
    f"{senses.TO_BUILD}|{senses.TO_ATTACK}|{senses.TO_GIVE}|nuke|declare|ally|adopt|upgrade"
)


def opens_with_verb(text: str) -> bool:
    """Whether its first word is the verb of a usual order, in any game."""
    return text.partition(" ")[0].casefold() in _VERBS
