"""The values that stand in an order: numbers and names."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from decimal import Decimal

from gmtools import english, limits
from gmtools.core.grammar import Phrase, Slot
from gmtools.core.money import IP, SHEKEL, Sum, exact
from gmtools.names import NameIndex, fold
from gmtools.problems import quote

_ONES = "one two three four five six seven eight nine"
_TEENS = "ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
NUMBER_WORDS = {
    **{word: n for n, word in enumerate(f"{_ONES} {_TEENS}".split(), 1)},
    **{word: n * 10 for n, word in enumerate(_TENS.split(), 2)},
    **{
        f"{tens} {ones}": t * 10 + o
        for t, tens in enumerate(_TENS.split(), 2)
        for o, ones in enumerate(_ONES.split(), 1)
    },
    **{"a": 1, "an": 1, "another": 1, "a single": 1, "a pair of": 2, "a dozen": 12},
    **{"a couple of": 2, "half a dozen": 6, "a hundred": 100},
    **{f"{ones} hundred": n * 100 for n, ones in enumerate(_ONES.split(), 1)},
}
_NUMBER_STARTS = {words.split()[0] for words in NUMBER_WORDS}
_NUMERAL = re.compile(r"[-−]?\d[\d,.]*")
_NEVER_IN_A_MISSPELLING = {",", ";", ":"}
_JOINING_WORDS = "at in on for from to with and then ip if unless not ->"
_NEVER_IN_A_NEW_NAME = _NEVER_IN_A_MISSPELLING | set(_JOINING_WORDS.split())


@dataclass(frozen=True)
class Doubt:
    """Words that stand where a value should. `mend` gives a safe correction, if there is one."""

    words: int
    complaint: Callable[[], str]
    mend: Callable[[], object | None] = lambda: None


def number(phrase: Phrase, at: int) -> Iterator[tuple[int, object]]:
    """The slot for a count, in digits or in words."""
    word = phrase.word(at)
    if _NUMERAL.fullmatch(word):
        digits = word.replace(",", "")
        if digits.isdecimal() and len(digits) < 10 and 0 < int(digits) <= limits.COUNT:
            yield at + 1, int(digits)
        elif phrase.lenient:
            advice = f"Use a whole number from 1 to {limits.COUNT:,}."
            yield at + 1, Doubt(0, lambda: f"{quote(word)} cannot be a count. {advice}")
    for end in range(at + 1, min(at + 3, len(phrase.words)) + 1) if word in _NUMBER_STARTS else ():
        if (key := phrase.key(at, end)) in NUMBER_WORDS:
            yield end, NUMBER_WORDS[key]
            if phrase.key(end, end + 3) == f"( {NUMBER_WORDS[key]} )":
                yield end + 3, NUMBER_WORDS[key]


def ahead(phrase: Phrase, at: int) -> Iterator[tuple[int, object]]:
    """Takes no words, and captures those that follow, folded."""
    yield at, phrase.key(at, len(phrase.tokens))


def name_slot(
    index: NameIndex,
    value_of: Callable[[str], object] = str,
    complain: Callable[[str], str] | None = None,
) -> Slot:
    """A slot for a name from an index. In a lenient phrase, unknown words give a Doubt."""
    complaint = complain or index.complaint

    def doubt(text: str, words: int) -> Doubt:
        def mend() -> object | None:
            name = index.corrected(text)
            return value_of(name) if name else None

        return Doubt(words, lambda: complaint(text), mend)

    def slot(phrase: Phrase, at: int) -> Iterator[tuple[int, object]]:
        doubtful = phrase.lenient
        if not (doubtful or phrase.word(at) in index.first_words):
            return
        for end in range(at + 1, min(at + index.most_words + 1, len(phrase.tokens)) + 1):
            doubtful = doubtful and phrase.word(end - 1) not in _NEVER_IN_A_MISSPELLING
            if names := index.matches(phrase.key(at, end)):
                yield from ((end, value_of(name)) for name in names)
            elif doubtful:
                yield end, doubt(phrase.original(at, end), end - at)

    return slot


def fleet_name(fleets: NameIndex, other_things: Iterable[NameIndex]) -> Slot:
    """A fleet that exists, or a few words that could name a new one."""

    def slot(phrase: Phrase, at: int) -> Iterator[tuple[int, object]]:
        start = at + (phrase.word(at) in ("the", "our", "my"))
        start += phrase.word(start) == "new" and not fleets.matches(
            phrase.key(start, len(phrase.tokens))
        )
        plausible = phrase.word(at) != "a"
        for end in range(start + 1, min(start + max(fleets.most_words, 5), len(phrase.tokens)) + 1):
            key = phrase.key(start, end)
            plausible = plausible and phrase.word(end - 1) not in _NEVER_IN_A_NEW_NAME
            if known := fleets.matches(key):
                yield from ((end, name) for name in known)
            elif plausible and key != "fleet" and not any(i.matches(key) for i in other_things):
                text = phrase.original(start, end)
                yield end, fleets.corrected(text) or text

    return slot


def rest(phrase: Phrase, at: int) -> Iterator[tuple[int, object]]:
    """All the remaining words, as typed, if they could be one name."""
    words = {token.word for token in phrase.tokens[at:]}
    if words and words.isdisjoint({",", ";", "and", "then", "if", "called", "named"}):
        name = phrase.text[phrase.tokens[at].start :]
        yield len(phrase.tokens), (name.strip("()") if name[0] == "(" else name).strip('"“”')


def _no_sum(word: str, currency: str) -> Doubt:
    least = "a whole number from 1" if currency == IP else "a number from 0.01"
    return Doubt(0, lambda: f"{quote(word)} cannot be a sum. Use {least} to {limits.COUNT:,}.")


def money(currency: str) -> Slot:
    """An amount in the game's currency, which may be left unnamed. IP has no decimals."""
    known = {IP: ("ips", "industry point", "industry points"), SHEKEL: ("shekel", "shekels")}
    names = (fold(currency), *known.get(currency, [fold(english.plural(currency))]))

    def slot(phrase: Phrase, at: int) -> Iterator[tuple[int, object]]:
        start = at + (phrase.word(at) == SHEKEL == currency)
        found = list(number(phrase, start))
        if currency != IP and re.fullmatch(r"[\d,]{1,9}\.\d\d?", word := phrase.word(start)):
            found = (
                [(start + 1, amount)]
                if (amount := exact(Decimal(word.replace(",", ""))))
                else found
            )
        for end, value in found:
            sum_ = (
                Sum(value, currency)
                if isinstance(value, int | Decimal)
                else _no_sum(phrase.word(start), currency)
            )
            yield from (
                (end + n, sum_)
                for n in range(4)
                if not n or (phrase.word(end + n - 1) and phrase.key(end, end + n) in names)
            )

    return slot
