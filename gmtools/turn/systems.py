"""Lists the mechanics, and picks a game's own, so that no rule need ask which are in play."""

import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cache
from itertools import takewhile
from typing import Any

from gmtools import english
from gmtools.core.combat import CombatSystem
from gmtools.core.game import Game
from gmtools.core.order_kinds import OrderKind
from gmtools.core.orders import Command
from gmtools.core.record_sheets import ColumnGroup
from gmtools.core.systems import Switches, System
from gmtools.core.turn_context import Turn
from gmtools.mechanics import (
    blocs,
    conditions,
    covert,
    decrees,
    defcon,
    dice_combat,
    diplomacy,
    expansion,
    industry,
    nations,
    own_rules,
    players,
    ratio_combat,
    satisfaction,
    treasury,
)
from gmtools.mechanics.industry import income_and_shipyards
from gmtools.mechanics.own_rules.stats import open_books
from gmtools.mechanics.treasury import income
from gmtools.names import fold
from gmtools.problems import Unreadable, quote

MECHANICS = (
    expansion,
    diplomacy,
    nations,
    players,
    treasury,
    satisfaction,
    blocs,
    covert,
    industry,
    decrees,
    dice_combat,
    ratio_combat,
    defcon,
    own_rules,
    conditions,
)
"""Each may list `ORDERS` and `COLUMNS`. A combat system's orders are in its `sequence.COMBAT`."""
_COMBATS = (System.DICE, System.RATIO)


def combat(switches: Switches) -> CombatSystem:
    """Each is large, so only the one in play is loaded."""
    if switches.has(System.RATIO):
        from gmtools.mechanics.ratio_combat.sequence import COMBAT
    else:
        from gmtools.mechanics.dice_combat.sequence import COMBAT
    return COMBAT


@cache
def order_kinds(switches: Switches) -> tuple[OrderKind[Any], ...]:
    """The kinds of order that a game reads.

    The combat systems share their verbs, so the one that is off is left out. Any other system's
    orders are read even when it is off, so that they can be refused with the reason.
    """
    kinds: list[OrderKind[Any]] = [
        kind for mechanic in MECHANICS for kind in getattr(mechanic, "ORDERS", ())
    ]
    system = System.RATIO if switches.has(System.RATIO) else System.DICE
    kinds += (replace(kind, needs=system) for kind in combat(switches).orders)
    return tuple(k for k in kinds if k.system not in _COMBATS or switches.has(k.system))


def kinds_in_play(game: Game) -> list[OrderKind[Any]]:
    """The kinds of order that are of use in a game: first those of every game."""
    switches = game.switches
    has_money = bool(game.own.money) or not switches.has(System.OWN_MONEY)
    kinds = [
        kind
        for kind in order_kinds(switches)
        if kind.command not in game.own.orders_off
        and (has_money or not (kind.price if kind.needs_money is None else kind.needs_money))
    ]
    in_play = filter(switches.has, (None, *System))
    return [kind for system in in_play for kind in kinds if kind.system is system]


def kind_of(switches: Switches, command: Command) -> OrderKind[Any]:
    """The record for a command's class, or else for the nearest class that it derives from."""
    kinds = _kinds_by_class(switches)
    return kinds.get(type(command)) or next(kinds[b] for b in type(command).__mro__ if b in kinds)


@cache
def _kinds_by_class(switches: Switches) -> dict[type, OrderKind[Any]]:
    return {kind.command: kind for kind in order_kinds(switches)}


def order_name(kind: OrderKind[Any]) -> str:
    """OR-18: what Orders Off calls a kind of order. It is the first words of its first example."""
    words = next(iter(kind.examples), "").split()
    name = " ".join(takewhile(lambda word: word.isalpha() and word.islower(), words))
    return re.sub(r"( (on|with|to|at|in|from|the|an?|yes|\w+ proposal of))+$", "", name)


def commands_named(switches: Switches, names: Iterable[str]) -> frozenset[type]:
    """The commands whose name is one of these, or begins with one. Raises Unreadable."""
    found: set[type] = set()
    for name in names:
        kinds = [k for k in order_kinds(switches) if order_name(k) and not k.command.from_the_gm]
        ways = {f"{fold(name)} ", f"{fold(name).removesuffix('s')} "}
        named = [k for k in kinds if any(f"{order_name(k)} ".startswith(way) for way in ways)]
        if not named:
            known = sorted({order_name(kind) for kind in kinds if switches.has(kind.system)})
            raise Unreadable(f"no order {quote(name)}. Use {english.join(known, 'or')}.")
        found.update(kind.command for kind in named)
    return frozenset(found)


def column_groups() -> list[type[ColumnGroup[Any]]]:
    """The columns that the mechanics add to Nations and Territories."""
    return [group for mechanic in MECHANICS for group in getattr(mechanic, "COLUMNS", ())]


def income_rule(game: Game) -> Callable[[Turn], None]:
    """The function that pays this game's income, in shekels or in IP.

    A GM's own comes with its stat.
    """
    if game.switches.has(System.OWN_MONEY):
        return open_books
    return (
        income.pay_income if game.switches.has(System.TREASURY) else income_and_shipyards.pay_income
    )
