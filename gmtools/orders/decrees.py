"""TN-06: reads the GM's own orders, such as `grant 3 IP to Andes because of the lost post`."""

import re
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any, cast

from gmtools.model.commands import decrees as c
from gmtools.model.commands.decrees import Figure
from gmtools.model.systems import System
from gmtools.names import NameIndex, tidy
from gmtools.orders.forms.words import AT, Form, form
from gmtools.orders.reader import OrderReader
from gmtools.orders.vocabulary import Vocabulary
from gmtools.problems import Unreadable, quote

_MARK = re.compile(r"\s*(?:gm|mod|game master)\s*:", re.IGNORECASE)
_REASON = re.compile(r"[,;]? (?:because|reason ?:)|: | [-–—] | \(", re.IGNORECASE)
_LOOSE_REASON = re.compile(r",? (?=(?:for|since|as|after|due to) )", re.IGNORECASE)
_LONGEST_NAME = 6
"""In words, on each side of a sign."""
_RENAME = re.compile(r"rename (.+)", re.IGNORECASE)
_NEW_PLAYER = re.compile(r"(?:replace|change) (?:the )?player (?:of|for|in) (.+)", re.IGNORECASE)
_ADVICE = (
    "Write, say, grant 3 IP to Andes, take 2 armies from Andes, hand Peru to Andes, rename Andes to"
    " Inca, or replace the player of Andes with Ana. A reason goes after the word because."
)

_N = "{count:number} [x]"
_IN = f"({AT}|for|of)"
_FIGURES = {
    Figure.SATISFACTION: "{count:number} [%|points [of]] satisfaction",
    Figure.INCOME: "{count:number} [₪|shekels] [of] income",
    Figure.MISSILE_TIER: "{count:number} missile (tier|tiers)",
    Figure.NUCLEAR_TIER: "{count:number} nuclear (tier|tiers)",
    Figure.COVERT_SKILL: "{count:number} [(level|levels) of] covert skill",
}


def _grants(what: str, make: Any, where: str = "") -> list[Form]:
    give, take = "(grant|give|award|add)", "(take [away]|remove|deduct)"
    return [
        form(f"{give} ({{nation}} {what} {where} | {what} {where} to {{nation}} {where})", make),
        form(
            f"({take} {what} {where} from {{nation}} {where} | fine {{nation}} {what})",
            partial(make, taking=True),
        ),
    ]


def _forms(names: Vocabulary) -> list[Form]:
    place = f"[{AT} {{place:territory}}]"
    forms = [
        *_grants("{amount:money}", c.GrantMoney),
        *(
            f
            for n, words in _FIGURES.items()
            for f in _grants(words, partial(c.GrantFigure, figure=n))
        ),
        form("(hand [over]|give|grant|cede|transfer) {territory} [over] to {nation}", c.HandOver),
        form("(give|grant|hand) {nation} {territory}", c.HandOver),
        form("make {territory} neutral", partial(c.HandOver, "")),
        form(
            "take {territory} from {owner:nation}",
            lambda territory, owner: c.HandOver("", territory),
        ),
    ]
    if names.switches.has(System.RATIO):
        return forms + _grants(f"{_N} {{unit:rated}}", c.GrantForces, place)
    shipyard = partial(c.GrantFigure, figure=Figure.SHIPYARD)
    return [
        *forms,
        *_grants(f"{_N} {{unit}}", c.GrantUnits, f"[{_IN} {{fleet}} | {AT} {{zone:territory}}]"),
        *_grants("{upgrade}", c.GrantUpgrade),
        *_grants(f"{_N} shipyard [level|levels]", shipyard, place),
    ]


def without_mark(text: str) -> str | None:
    """An order that starts `GM:`, without that."""
    mark = _MARK.match(text)
    return text[mark.end() :] if mark else None


class DecreeReader:
    def __init__(self, names: Vocabulary) -> None:
        self._nations, self._reader = names.nations, OrderReader(names, forms=_forms(names))
        self._places = names.nations, names.territories

    def read(self, text: str) -> tuple[c.Decree, ...]:
        """The longest beginning that is an order is taken for it, and the rest for its reason."""
        text = tidy(text)
        mark = next((m for m in _REASON.finditer(text) if not self._in_a_name(text, m)), None)
        order, reason = (text[: mark.start()], text[mark.end() :]) if mark else (text, "")
        if named := self._naming(order):
            return _with_reason((named,), reason)
        try:
            return _with_reason(self._granting(order), reason)
        except Unreadable:
            for mark in reversed(list(_LOOSE_REASON.finditer(order))):
                with suppress(Unreadable):
                    return _with_reason(self._granting(text[: mark.start()]), text[mark.end() :])
            raise

    def _in_a_name(self, text: str, mark: re.Match[str]) -> bool:
        """As the bracket of `Korea (North)` is, if that is a known name or is in quotes."""
        before, after = text[: mark.start()], text[mark.start() :]
        starts = [word.start() for word in re.finditer(r"\S+", before)][-_LONGEST_NAME:]
        ends = [word.end() for word in re.finditer(r"\w+\)?", after)][:_LONGEST_NAME]
        spans = (before[start:] + after[:end] for start in starts for end in ends)
        is_quoted = len(re.findall('["“”]', before)) % 2 == 1
        return is_quoted or any(index.named(span) for span in spans for index in self._places)

    def _granting(self, text: str) -> tuple[c.Decree, ...]:
        try:
            return cast(tuple[c.Decree, ...], self._reader.read(text))
        except Unreadable as error:
            if "is not an order" in str(error):
                raise Unreadable(f"{quote(text)} is not an order of the GM's. {_ADVICE}") from None
            raise

    def _naming(self, text: str) -> c.Decree | None:
        if match := _RENAME.fullmatch(text):
            return c.Rename(*_nation_and_name(match[1], "to|as|->|→", self._nations))
        if match := _NEW_PLAYER.fullmatch(text):
            return c.ReplacePlayer(*_nation_and_name(match[1], "with|by|to", self._nations))
        return None


def _nation_and_name(text: str, joints: str, nations: NameIndex) -> tuple[str, str]:
    splits = [(text[: m.start()], text[m.end() :]) for m in re.finditer(f"(?i) ({joints}) ", text)]
    if not splits:
        raise Unreadable(f"this gives no new name. {_ADVICE}")
    nation, name = next((s for s in reversed(splits) if nations.named(s[0])), splits[0])
    if not (name := name.strip('"“” ')):
        raise Unreadable(f"this gives no new name. {_ADVICE}")
    return nations.find(nation), name


def _with_reason(decrees: tuple[c.Decree, ...], reason: str) -> tuple[c.Decree, ...]:
    words = reason.strip(" .").removeprefix("of ")
    words = words[:-1] if words.endswith(")") and "(" not in words else words
    return tuple(replace(d, reason=words) if isinstance(d, c.Decree) else d for d in decrees)
