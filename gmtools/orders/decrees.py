"""TN-06: reads the GM's own orders in their plain wording, such as `grant 3 IP to Andes`."""

import re
from collections.abc import Callable
from functools import partial
from typing import Any

from gmtools.model.commands import Command
from gmtools.model.commands import decrees as c
from gmtools.model.commands.decrees import Figure
from gmtools.model.systems import System
from gmtools.names import fold
from gmtools.orders.forms.words import AT, Form, form, incomplete
from gmtools.orders.reader import OrderReader
from gmtools.orders.vocabulary import Vocabulary
from gmtools.problems import Unreadable, quote

_MARK = re.compile(r"\s*(?:gm|mod|game master)\s*:", re.IGNORECASE)
_RENAME = re.compile(r"rename (.+)", re.IGNORECASE)
_NEW_PLAYER = re.compile(r"(?:replace|change) (?:the )?player (?:of|for|in) (.+)", re.IGNORECASE)
_ADVICE = (
    "Write, say, grant 3 IP to Andes, take 2 armies from Andes, move 2 armies from Andes to Plata,"
    " hand Peru to Andes, rename Andes to Inca, or replace the player of Andes with Ana. A reason"
    " goes after the word because."
)
_NAME_THE_SHIPS = "name the ships, as in move 2 frigates and 1 cruiser from {fleet} to Plata."

_N = "{count:number} [x]"
_IN = f"({AT}|for|of)"
_FIGURES = {
    Figure.SATISFACTION: "{count:number} [%|points [of]] satisfaction",
    Figure.INCOME: "{count:number} [₪|shekels] [of] income",
    Figure.MISSILE_TIER: "{count:number} missile (tier|tiers)",
    Figure.NUCLEAR_TIER: "{count:number} nuclear (tier|tiers)",
    Figure.COVERT_SKILL: "{count:number} [(level|levels) of] covert skill",
}


_EVERYONE = (
    *("everyone", "everybody", "all", "all nations", "all players", "all countries"),
    *(f"{word} {noun}" for word in ("every", "each") for noun in ("nation", "player", "country")),
)


class NoDecree(Unreadable):
    """The words are like no order at all, so there is nothing more exact to say."""

    def __init__(self, text: str) -> None:
        super().__init__(f"{quote(text)} is not an order of the GM's. {_ADVICE}")


def _grants(what: str, make: Any, where: str = "") -> list[Form]:
    give, take = "(grant|give|award|add)", "(take [away]|remove|deduct)"
    whom, make = f"({{nation}}|{'|'.join(_EVERYONE)})", partial(make, nation="")
    return [
        form(f"{give} ({whom} {what} {where} | {what} {where} to {whom} {where}) [each]", make),
        form(
            f"({take} {what} {where} from {whom} {where} | fine {whom} {what} {where}) [each]",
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
        form("take {territory} from {holder:nation}", partial(c.HandOver, "")),
        incomplete("take [the] {fleet} from {nation}", _NAME_THE_SHIPS),
        incomplete(
            "take (all|half|some|every|everything) {rest}", "this needs a number. Write how many."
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
    """`check_name` raises Unreadable for words that are more than a new name."""

    def __init__(self, names: Vocabulary, check_name: Callable[[str], None]) -> None:
        self._nations, self._reader = names.nations, OrderReader(names, forms=_forms(names))
        self._check_name = check_name

    def read(self, text: str) -> tuple[Command, ...]:
        if match := _RENAME.fullmatch(text):
            return (c.Rename(*self._nation_and_name(match[1], "to|as|->|→")),)
        if match := _NEW_PLAYER.fullmatch(text):
            nation, player = self._nation_and_name(match[1], "with|by|to")
            if self._nations.named(player):
                raise Unreadable(f"{quote(player)} is a nation, and no player. {_ADVICE}")
            return (c.ReplacePlayer(nation, player),)
        try:
            return self._reader.read(text)
        except Unreadable as error:
            if "is not an order" in str(error):
                raise NoDecree(text) from None
            raise

    def names_a_nation(self, words: str) -> bool:
        nations = self._nations
        return fold(words) in _EVERYONE or bool(nations.named(words) or nations.corrected(words))

    def _nation_and_name(self, text: str, joints: str) -> tuple[str, str]:
        marks = re.finditer(f"(?i) ({joints}) ", text)
        splits = [(text[: mark.start()], text[mark.end() :]) for mark in marks] or [(text, "")]
        nation, name = next((s for s in reversed(splits) if self._nations.named(s[0])), splits[0])
        if not name.strip('"“” '):
            raise Unreadable(f"this gives no new name. {_ADVICE}")
        nation, name = (
            self._nations.find(nation),
            name.rstrip(".") if name.count(".") == 1 else name,
        )
        if not re.fullmatch('["“][^"“”]*["”]', name):
            self._check_name(name)
        return nation, name.strip('"“” ')
