"""Judges a sentence that is no order as it stands: is it an attempt at one, or only talk?

An order kept as roleplay is lost without a word, while a needless question costs the GM a
moment. So whatever ties a verb of action to a thing in the game is asked about.
"""

import re
from collections.abc import Mapping
from enum import Enum, auto
from functools import lru_cache

from gmtools.names import one_edit_from, tokens
from gmtools.orders import hedges
from gmtools.orders.grammar import Phrase, Slot
from gmtools.orders.posts import lexicon as lex
from gmtools.orders.slots import number


class Verdict(Enum):
    ATTEMPT = auto()
    """Surely meant as an order."""
    DOUBT = auto()
    AMENDMENT = auto()
    """Takes back or qualifies what came before."""
    DENIAL = auto()
    TALK = auto()


_AMENDS = re.compile(
    r"^\W*(?:(?:oh|ok|okay|no|wait|sorry|but|and|please|lol)\W+){0,3}(?:"
    r"(?:scratch|cancel|ignore|disregard|forget|strike|belay|undo|scrap|drop|skip|change|make|swap"
    r"|replace|remove|withdraw|retract)(?:ing|ling)? (?:that|this|it|those|them|all|everything|my"
    r"|the (?:above|last|first|second|previous|attack|build|offer|order|rest))\b"
    r"|(?:never ?mind|nvm|j/?k|(?:just |only )?(?:kidding|joking)|actually|on second thoughts?|oops"
    r"|i meant?|correction|not really|cancell?ed|withdrawn|void|changed my mind|same as|as above"
    r"|ditto|otherwise|unless|except|provided|assuming|only (?:if|when|after|do|in)|in case|or else"
    r"|next turn|not (?:this turn|yet|now))\b"
    r"|(?:if|when|once|as long as|or)\b(?:[^,]*$|.*\b(?:that|this|it|above|them|instead)\W*$)"
    r"|(?:wait\W+no|no\W+wait|not|secret|in secret)\W*$)"
    r"|\b(?:the above|orders? above|(?:that|this|last|previous|first|second) (?:order|attack|line)"
    r"|conditional|instead\W*$|changed my mind|take (?:that|it) back|is off\W*$)"
    r"|\b(?:is|are|be|keep|kept)\b.{0,30}\b(?:secret|hidden|private|classified)\W*$"
    r"|(?<!\S)/s\W*$",
    re.IGNORECASE,
)
_CLAUSE_ENDS = {",", ";", ":", "but", "and", "so", "then", "instead", "rather", "only"}
_THINGS = ("nation", "territory", "unit", "rated", "upgrade", "fleet", "canal", "bloc")
_CONDITION = re.compile(r"\W*(if|unless|in case|should|when|once|otherwise|else)\b", re.IGNORECASE)
_SLOGAN = re.compile(
    r"\W*(glory (be )?to|long live|death to|viva|hail|god save|for the (glory|people)|signed"
    r"|president"
    r"|premier|chairman|king|queen|general|minister|emperor)\b( [^\W\d]+){0,4}\W*$",
    re.IGNORECASE,
)
_THE_REST = re.compile(
    r"\b(everything( else)?|the rest|remainder|all in|leftovers?)\b (\w+ ){0,2}(on|to|into)\b", re.I
)
_SHORT = 5


@lru_cache(maxsize=1 << 14)
def _verb(word: str) -> str:
    """The plain form of a verb of action, unless it is in the past."""
    return next((stem for stem in (word, *hedges.stems(word)) if stem in lex.VERBS), "")


def _was_done(word: str) -> bool:
    stems = (word[:-2], word[:-1]) if word.endswith("ed") else ()
    deeds = lex.STRONG_VERBS | {"declare", "move", "offer", "adopt"}
    return word in ("built", "bought", "sent", "spent") or not deeds.isdisjoint(stems)


@lru_cache(maxsize=1 << 14)
def _is_misspelt_verb(word: str) -> bool:
    if word.endswith(("ed", "er")) or word in lex.NO_IMPERATIVE:
        return False
    return bool(one_edit_from(word, lex.STRONG_VERBS)) or sorted(word) == sorted("build")


def is_condition(text: str) -> bool:
    return bool(_CONDITION.match(text))


def opens_with_verb(text: str) -> bool:
    first = next((token.word for token in tokens(text) if token.word not in lex.LEAD_IN), "")
    return bool(_verb(first)) or first in ("+", "rest")


class Sentence:
    def __init__(self, text: str, slots: Mapping[str, Slot]) -> None:
        self._phrase = phrase = Phrase(text, tokens(text), slots)
        self._text, self._words = text, [token.word for token in phrase.tokens]
        self._things: dict[int, str] = {}
        self.names: set[str] = set()
        for at, word in enumerate(self._words):
            for kind in _THINGS:
                for _, value in slots[kind](phrase, at):
                    self._things[at] = "unit" if kind == "rated" else kind
                    self.names.add(str(getattr(value, "name", value)))
            if word in lex.FORCES or word in lex.MONEY:
                self._things[at] = "unit"
            elif word in lex.ORDER_NOUNS:
                self._things.setdefault(at, "noun")

    def verdict(self, listed: bool, story: bool) -> Verdict:
        """`listed` is for an item in a list, and `story` for what is marked as roleplay."""
        words = self._words
        if not any(word.isalnum() for word in words) or _is_bookkeeping(words):
            return Verdict.TALK
        if not story and len(words) <= 25 and _AMENDS.search(self._text):
            return Verdict.AMENDMENT
        if denied := self._denied():
            rest = [at for at in range(len(words)) if at not in denied]
            conditional = not story and {"if", "unless", "until", "except"} & set(words)
            more = any(at > min(denied) and (at in self._things or _verb(words[at])) for at in rest)
            return Verdict.DOUBT if conditional or more or self._acts(rest) else Verdict.DENIAL
        if self._is_rhetoric():
            return Verdict.TALK
        if self._commands(story):
            return Verdict.ATTEMPT
        if story:
            unsure = self._counts(digits=True) and self._acts(list(range(len(words))))
        else:
            unsure = self._may_be_an_order(listed)
        return Verdict.DOUBT if unsure else Verdict.TALK

    def _denied(self) -> set[int]:
        """The places of the words in each clause such as "not attack Chile"."""
        words, denied = self._words, set[int]()
        for start in (at for at, word in enumerate(words) if word in lex.NEGATIONS):
            at = start + 1
            while at < len(words) and words[at] in lex.AFTER_A_NEGATION:
                at += 1
            is_denied = at < len(words) and (_verb(words[at]) or words[at] in lex.ORDER_NOUNS)
            if is_denied and words[start - 1 : start] != ["why"]:
                end = next((n for n in range(at, len(words)) if words[n] in _CLAUSE_ENDS), None)
                denied.update(range(start, end or len(words)))
        return denied

    def _commands(self, story: bool) -> bool:
        """Whether it opens as an order does."""
        words = self._words
        at = next((n for n, word in enumerate(words) if word not in lex.LEAD_IN), 0)
        first, rest = words[at], range(at + 1, len(words))
        if story and (at or self._text.endswith("!") or self._text[0] in "\"“'‘"):
            return False
        if self._phrase.word(at + 1) in lex.FINITE:
            return False
        if first[-1].isdigit() or first in ("+", "₪"):
            return not story and (self._counts() or len(words) <= _SHORT) and not self._narrates()
        about = any(n in self._things or words[n].isdigit() for n in rest)
        if first in lex.STRONG_VERBS or _is_misspelt_verb(first):
            return True
        return about and first in lex.VERBS

    def _is_rhetoric(self) -> bool:
        """As in "We will build a better tomorrow" and "Glory to Peru"."""
        if _SLOGAN.match(self._text) and not any(map(_verb, self._words)):
            return True
        ours = self._words[0] in lex.LEAD_IN and not any(map(str.isdigit, self._text))
        return ours and not self._things and not lex.LOFTY.isdisjoint(self._words)

    def _proposes(self) -> bool:
        """As in "I want an alliance with Brazil" and "The rest goes to the navy"."""
        named = (at for at, kind in self._things.items() if kind in ("nation", "territory"))
        matter = any(lex.ORDER_NOUNS.intersection(self._words[max(at - 3, 0) : at]) for at in named)
        return (matter or bool(_THE_REST.search(self._text))) and not self._is_in_the_past()

    def _may_be_an_order(self, listed: bool) -> bool:
        words = self._words
        if self._counts(digits=True) or self._acts(list(range(len(words)))) or self._reports():
            return True
        if self._proposes():
            return True
        if self._narrates():
            return self._counts() and not any(map(_is_past, words))
        first, second = words[0], self._phrase.word(1)
        imperative = first in lex.VERBS or (second in lex.DETERMINERS and first.isalpha())
        if (
            imperative
            and first not in lex.NO_IMPERATIVE
            and not first.endswith(("ly", "ing", "s", "ed"))
        ):
            return True
        if listed or self._counts() or "->" in words:
            return True
        fragment = len(words) <= 2 * _SHORT and not self._text.endswith(("!", ".", '"', "”"))
        kinds = set(self._things.values())
        return bool(kinds) and (fragment or (len(words) <= _SHORT and not self._text.endswith("!")))

    def _narrates(self) -> bool:
        return any(word in lex.FINITE or _is_past(word) for word in self._words[1:])

    def _counts(self, digits: bool = False) -> bool:
        """Whether it counts units or money."""
        for at, word in enumerate(self._words):
            if word in ("a", "an", "another") or (digits and not word[-1].isdigit()):
                continue
            if re.fullmatch(r"(19|20)\d\d", word):
                continue
            for end, _ in number(self._phrase, at):
                ordinal = self._phrase.word(end) in ("st", "nd", "rd", "th")
                near = (self._things.get(n) for n in (end, end + 1, at - 1 if digits else end))
                if not ordinal and "unit" in near:
                    return True
        return False

    def _acts(self, places: list[int]) -> bool:
        """Whether a verb of action, not in the past, comes shortly before a thing in the game."""
        words = self._words
        for at in places:
            verb, before = _verb(words[at]), words[at - 1] if at else ""
            noun = before in lex.DETERMINERS and not hedges.is_hedged(self._text)
            if not verb or (noun and (verb not in lex.STRONG_VERBS or self._is_in_the_past())):
                continue
            reach = 8 if verb in lex.STRONG_VERBS else 4
            if words[at].endswith("ing") and self._is_in_the_past():
                continue
            if any(n in self._things for n in range(at + 1, at + 1 + reach)):
                return True
            if verb in lex.STRONG_VERBS and (
                self._things.get(at - 1) or hedges.is_hedged(self._text)
            ):
                return not self._is_in_the_past() or hedges.is_hedged(self._text)
        return False

    def _is_in_the_past(self) -> bool:
        present = {"is", "are", "am", "will", "shall", "be", "im", "has", "have", "hereby"}
        return any(map(_is_past, self._words)) and present.isdisjoint(self._words)

    def _reports(self) -> bool:
        """As in "We invaded Peru" or "War is declared on Brazil"."""
        words = self._words
        ours = {"we", "i", "have", "has", "weve", "ive", "is", "are", "be", "hereby"}
        return any(
            _was_done(word)
            and (at == 0 or not ours.isdisjoint(words[max(at - 2, 0) : at]))
            and any(n in self._things for n in range(at - 4, at + 4))
            for at, word in enumerate(words)
        ) or ({"at", "war"} <= set(words) and "nation" in self._things.values())


def _is_past(word: str) -> bool:
    irregular = word in lex.FINITE - {"is", "are", "has", "have", "will", "shall", "says", "can"}
    return irregular or (word.endswith("ed") and len(word) > 4 and word not in lex.FORCES)


def _is_bookkeeping(words: list[str]) -> bool:
    """As in "Total: 6 IP"."""
    spelt = {word for word in words if word.isalpha()}
    summed = bool(spelt & lex.SUMS) or "/" in words
    return summed and spelt <= lex.SUMS | lex.MONEY | lex.AROUND_SUMS
