"""TN-06: reads the GM's own orders in their plain wording, and joins the parts of one."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from gmtools.core.game import Game
from gmtools.core.military import Domain
from gmtools.core.orders import Command
from gmtools.core.systems import System
from gmtools.core.units import Arm
from gmtools.core.wordings import AT, Form, form, incomplete
from gmtools.mechanics.decrees import orders as c
from gmtools.mechanics.decrees.orders import Figure
from gmtools.names import fold
from gmtools.posts.orders.reader import OrderReader
from gmtools.posts.orders.vocabulary import Vocabulary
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


Deeds = tuple[c.Decree, ...]


def as_one(parts: Deeds, reason: str) -> c.Decree:
    """A taking and a grant of the same thing are a move, however they were worded."""
    if len(parts) > 1 and any(isinstance(part, c.Rename) for part in parts):
        raise Unreadable("a renaming is done as the turn ends. Give it a row of its own.")
    waiting, deeds = [replace(part, reason=reason) for part in parts], []
    while waiting:
        deed = waiting.pop(0)
        for other in waiting:
            if move := _move(deed, other) or _move(other, deed):
                waiting.remove(other)
                deed = move
                break
        deeds.append(deed)
    return deeds[0] if len(deeds) == 1 else c.Several("", tuple(deeds), reason=reason)


def _move(taken: c.Decree, given: c.Decree) -> c.Decree | None:
    if isinstance(taken, c.HandOver) and isinstance(given, c.HandOver):
        is_move = taken.holder and not taken.nation and taken.territory == given.territory
        return replace(given, holder=taken.holder) if is_move else None
    if not (isinstance(taken, c.Grant) and isinstance(given, c.Grant)):
        return None
    if not taken.taking or given.taking or _thing(taken) != _thing(given):
        return None
    if not (taken.nation and given.nation):
        raise Unreadable(
            "a move is from one nation to one other. Give the taking and the grant a row each."
        )
    return c.Reassign(taken.nation, taken, given, reason=taken.reason)


def _thing(grant: c.Grant) -> tuple[type, str]:
    return type(grant), grant.so_many(grant.quantity)


def with_shared_place(head: Deeds, tail: Deeds, game: Game) -> Deeds:
    """`2 infantry and 1 armored in Bahia` are all there, as they are in a player's build."""
    first = head[-1]
    like = (d for d in tail if isinstance(d, c.Grant) and d.where and d.nation == first.nation)
    placed = next(like, None)
    if not isinstance(first, c.Grant) or first.where or not placed or placed.taking != first.taking:
        return head + tail
    if isinstance(first, c.GrantForces) and isinstance(placed, c.GrantForces):
        suits = first.unit.domain is Domain.SEA or not game.territories[placed.place].is_sea
        first = replace(first, place=placed.place) if suits else first
    if isinstance(first, c.GrantUnits) and isinstance(placed, c.GrantUnits):
        are_ships = first.unit.arm is Arm.SHIP is placed.unit.arm
        first = replace(first, fleet=placed.fleet, zone=placed.zone) if are_ships else first
    return *head[:-1], first, *tail
