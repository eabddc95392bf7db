"""Joins the parts of an order of the GM's into the one command that they make."""

from dataclasses import replace

from gmtools.model.catalogue import Domain
from gmtools.model.commands import decrees as c
from gmtools.model.game import Game
from gmtools.model.units import Arm
from gmtools.problems import Unreadable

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
