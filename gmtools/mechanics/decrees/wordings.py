"""TN-06: the plain wordings of the GM's own orders, and how the parts of one are joined."""

from dataclasses import replace
from functools import partial
from typing import Any

from gmtools.core.game import Game
from gmtools.core.grammar import AT, Form, form, incomplete
from gmtools.core.military import Domain
from gmtools.core.order_kinds import OrderKind
from gmtools.core.units import Arm
from gmtools.mechanics.decrees import orders as c
from gmtools.mechanics.decrees.orders import Figure
from gmtools.problems import Unreadable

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
ALL_NATIONS = (
    *("everyone", "everybody", "all", "all nations", "all players", "all countries"),
    *(f"{word} {noun}" for word in ("every", "each") for noun in ("nation", "player", "country")),
)
_PLACE = f"[{AT} {{place:territory}}]"
Deeds = tuple[c.Decree, ...]


def _grants(what: str, make: Any, where: str = "") -> list[Form]:
    give, take = "(grant|give|award|add)", "(take [away]|remove|deduct)"
    whom, make = f"({{nation}}|{'|'.join(ALL_NATIONS)})", partial(make, nation="")
    return [
        form(f"{give} ({whom} {what} {where} | {what} {where} to {whom} {where}) [each]", make),
        form(
            f"({take} {what} {where} from {whom} {where} | fine {whom} {what} {where}) [each]",
            partial(make, taking=True),
        ),
    ]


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


DECREE = OrderKind(
    c.Decree,
    wordings=(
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
    ),
    examples={
        "GM: grant 3 to Brazil because its post was lost": (
            "Money, for this turn. With GM in the Nation cell, the GM: can go. The reason is "
            "optional."
        ),
        "GM: take 10 satisfaction from Brazil": (
            "Grant or take forces, upgrades, income, tiers, shipyard levels or satisfaction."
        ),
        "GM: move 3 from Brazil to Chile": (
            "Or forces, upgrades or stats. An order of several parts is done whole or not at all."
        ),
        "GM: hand Peru to Brazil": "Or: make Peru neutral.",
        "GM: rename Brazil to Empire of Brazil": (
            "On every sheet, as the turn ends. The old name stays as an alias."
        ),
        "GM: replace the player of Brazil with Ana": (
            "The new player has no strikes and no absences."
        ),
    },
)
GRANT_FORCES = OrderKind(c.GrantForces, _grants(f"{_N} {{unit:rated}}", c.GrantForces, _PLACE))
GRANT_UNITS = OrderKind(
    c.GrantUnits,
    wordings=(
        *_grants(f"{_N} {{unit}}", c.GrantUnits, f"[{_IN} {{fleet}} | {AT} {{zone:territory}}]"),
        *_grants("{upgrade}", c.GrantUpgrade),
        *_grants(
            f"{_N} shipyard [level|levels]", partial(c.GrantFigure, figure=Figure.SHIPYARD), _PLACE
        ),
    ),
)
