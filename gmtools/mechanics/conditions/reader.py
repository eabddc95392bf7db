"""TN-16: reads the words that follow `if` as a condition, with the names of one game."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal
from functools import cached_property
from typing import Any

from gmtools import english
from gmtools.core.game import Game
from gmtools.core.grammar import Phrase, Slot
from gmtools.core.orders import Command, Note
from gmtools.core.slots import name_slot, number
from gmtools.formulas import values
from gmtools.mechanics.conditions import wordings
from gmtools.mechanics.conditions.conditions import (
    ANYONE,
    DEFCON,
    US,
    Condition,
    Result,
    Several,
    own_stats,
)
from gmtools.mechanics.conditions.wordings import Parties
from gmtools.names import NameIndex, fold, tokens
from gmtools.problems import Unreadable

_MOST_WORDS = 60


def _amount(phrase: Phrase, at: int) -> Iterator[tuple[int, object]]:
    word = "0" if phrase.word(at) == "zero" else phrase.word(at).replace("−", "-")
    if (amount := values.numeral(word)) is None or len(word) > 15:
        yield from ((end, Decimal(str(count))) for end, count in number(phrase, at))
    elif phrase.word(at + 1) == "%":
        yield at + 2, amount / 100
    else:
        yield at + 1, amount


def _spellings(label: str, is_money: bool) -> list[str]:
    singular = label[:-3] + "y" if label.endswith("ies") else label.removesuffix("s")
    money = ["money", "funds", "treasury", "cash"] if is_money else []
    return [singular, english.plural(label), *money, *["shekels", "₪"] * (label == "Money")]


class ConditionReader:
    def __init__(
        self,
        game: Game,
        nations: NameIndex,
        territories: NameIndex,
        read_order: Callable[[str], Sequence[Command]],
    ) -> None:
        self._game, self._nations, self._territories = game, nations, territories
        self._read_order = read_order

    @cached_property
    def _slots(self) -> dict[str, Slot]:
        game, book = self._game, self._game.own.rulebook
        stats = ((label, _spellings(label, n.is_money)) for label, n in own_stats(game).items())
        actions = ((action.name, ()) for action in (book.actions.values() if book else ()))
        nation, territory = name_slot(self._nations), name_slot(self._territories)

        def land(phrase: Phrase, at: int) -> Iterator[tuple[int, object]]:
            """Not a nation's namesake, whose player could be accepting anything."""
            return (each for each in territory(phrase, at) if each[1] not in game.nations)

        return {
            "parties": self._parties,
            "territory": territory,
            "land": land,
            "name": lambda phrase, at: (*territory(phrase, at), *nation(phrase, at)),
            "stat": name_slot(NameIndex("stat", stats, "")),
            "defcon": wordings.meaning_of({DEFCON: "[the] defcon"} if game.switches.defcon else {}),
            "noun": name_slot(NameIndex("order", (*wordings.NOUNS.items(), *actions), "")),
            "order": self._order,
            "amount": _amount,
            **wordings.SLOTS,
        }

    def _parties(self, phrase: Phrase, at: int) -> Iterator[tuple[int, Parties]]:
        """One, or several with `or` between. In capitals, `US` is a nation if one has that name."""
        at += phrase.word(at) == "either"
        named, pronouns = (
            list(name_slot(self._nations)(phrase, at)),
            list(wordings.PRONOUN(phrase, at)),
        )
        if named and pronouns:
            is_a_name = phrase.original(at, at + 1).isupper() and not phrase.text.isupper()
            named, pronouns = (named, []) if is_a_name else ([], pronouns)
        for end, name in (*named, *pronouns):
            yield end, (str(name),)
            if phrase.word(end) == "or":
                yield from ((to, (str(name), *more)) for to, more in self._parties(phrase, end + 1))

    def _order(self, phrase: Phrase, at: int) -> Iterator[tuple[int, Command]]:
        for end in range(at + 1, len(phrase.tokens)):
            if any(any(wordings.SLOTS[slot](phrase, end)) for slot in ("verdict", "not")):
                with suppress(Unreadable):
                    first, *more = self._read_order(phrase.original(at, end))
                    if not more and not isinstance(first, Note):
                        yield end, first

    def read(self, words: str) -> Condition | None:
        """None if the words are no condition that gmtools can judge, or could be two."""
        found = tokens(words)
        if not 0 < len(found) <= _MOST_WORDS:
            return None
        known = self._whole(words)
        if not known and (mended := self._with_names_mended(words)) != words:
            known = self._whole(mended)
        # A standing order is kept in its standard words, which must be read again.
        return known if known and len(tokens(str(known))) <= _MOST_WORDS else None

    def _whole(self, words: str) -> Condition | None:
        return self._one(words) or self._several(words, "or") or self._several(words, "and")

    def _with_names_mended(self, words: str) -> str:
        """As in any order, a long name may have one slip in it."""
        indexes = self._nations, self._territories
        for token in (token for token in reversed(tokens(words)) if words[token.start].isupper()):
            word = words[token.start : token.end]
            if word.isalpha() and not any(index.has_word(token.word) for index in indexes):
                names = {name for index in indexes if (name := index.corrected(word))}
                if len(names) == 1:
                    words = words[: token.start] + names.pop() + words[token.end :]
        return words

    def _one(self, words: str) -> Condition | None:
        phrase = Phrase(words, tokens(words), self._slots)
        present = {token.word for token in phrase.tokens}
        for pattern, make in wordings.FORMS:
            readings = pattern.readings(phrase) if pattern.may_fit(present) else ()
            made = {make(**{k: x for k, x in each.items() if k != "_"}) for each in readings}
            if made - {None}:
                return made.pop() if len(made) == 1 else None
        results: Iterator[Any] = wordings.OF_AN_ORDER.readings(phrase)
        return next((wordings.result(**each) for each in results), None)

    def _several(self, words: str, joint: str) -> Condition | None:
        """The second may leave out its subject: `Brazil declares war on us or attacks us`."""
        for token in (token for token in tokens(words) if token.word == joint):
            left, right = words[: token.start].rstrip(", "), words[token.end :].strip()
            if not (first := self._one(left)):
                continue
            right = right[3:] if fold(right).startswith("if ") else right
            subject = {US: "we", ANYONE: "anyone"}.get(who := getattr(first, "who", ""), who)
            second = self._one(right) or self._one(f"{subject} {right}")
            if second := second or self._several(right, joint):
                return _together(first, second, any_will_do=joint == "or")
        return None


def _together(*conditions: Condition, any_will_do: bool) -> Condition | None:
    """None if `and` is mixed with `or`, which could be meant in two ways."""
    parts: list[Condition] = []
    for each in conditions:
        if isinstance(each, Several) and each.any_will_do is not any_will_do:
            return None
        parts += each.parts if isinstance(each, Several) else [each]
    return Several(tuple(parts), any_will_do)


def about(condition: Condition, order: Command | None) -> Condition:
    """In `attack Peru; if that fails, ...`, the word `that` is this order."""
    is_open = isinstance(condition, Result) and not (condition.order or condition.noun)
    return (
        replace(condition, order=order) if isinstance(condition, Result) and is_open else condition
    )
