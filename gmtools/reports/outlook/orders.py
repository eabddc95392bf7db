"""Orders that a nation can copy as they stand, with their prices, and why others are closed."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice, repeat, takewhile
from typing import Any, NamedTuple

from gmtools import english
from gmtools.core.order_kinds import OrderKind
from gmtools.core.orders import Command, Purchase, in_currency
from gmtools.core.own_state import Of
from gmtools.core.relations import Bond
from gmtools.core.turn_context import grouped
from gmtools.mechanics.blocs.membership import JoinBloc
from gmtools.mechanics.covert.missions import CovertMission
from gmtools.mechanics.diplomacy.declining import NOUNS, Decline, proposals_to
from gmtools.mechanics.diplomacy.treaties import MakePeace
from gmtools.mechanics.diplomacy.wars import Hostility
from gmtools.mechanics.nations.puppets import DeclareIndependence
from gmtools.mechanics.own_rules.action_orders import ACT
from gmtools.mechanics.treasury.trade import Trade
from gmtools.problems import InputError
from gmtools.reports.outlook.position import few
from gmtools.turn import systems
from gmtools.turn.answers import agreement_to
from gmtools.turn.options import NationOptions, Option, price_of

_FREE_BUT_LISTED = (MakePeace, Trade, JoinBloc, DeclareIndependence, CovertMission)
"""Besides purchases and attacks. The other orders are the same for all, and on the rules page."""
_PLACE_FIELDS = ("territory", "other", "target")
_MOST_PLACES, _MOST_PARTNERS, _MOST_WARES = 6, 24, 40


class Line(NamedTuple):
    """`rest` follows `lead` with no space between."""

    lead: str
    rest: str


def _place_in(command: Command) -> str:
    """The nation or territory that an order is about, if any."""
    return next(filter(None, (getattr(command, field, "") for field in _PLACE_FIELDS)), "")


def _choices(known: NationOptions, kind: OrderKind[Any], near: Sequence[str]) -> list[Command]:
    """Without those about distant land. Neighbours come before other nations."""
    game = known.game
    rank = {name: n for n, name in enumerate(near)}
    neighbours = {game.territories[name].owner for name in near}
    found = []
    for command in known.choices(kind):
        if land := getattr(command, "territory", ""):
            found += [(rank[land], command)] if land in rank else []
        elif not (isinstance(command, Trade) and _trades_with(known, command.other)):
            found.append((_place_in(command) not in neighbours, command))
    return [in_currency(c, game.currency) for _, c in sorted(found, key=lambda pair: pair[0])]


def _trades_with(known: NationOptions, other: str) -> bool:
    return bool(known.game.diplomacy.find(known.nation.name, other, Bond.TRADE))


def _line(known: NationOptions, commands: Sequence[Command], names: Sequence[str]) -> Line:
    """The first in full, and the others by their `names`, with their prices where they differ.

    A price is worth knowing even by one who cannot yet pay it.
    """
    options = [Option(c, price_of(known.turn, known.nation.name, c), None) for c in commands]

    def price(option: Option) -> str:
        words = str(known.game.money(option.price)) if option.price else ""
        return f" ({words})" if words and f" {words} " not in f"{option.command} " else ""

    first, is_alike = options[0], len({option.price for option in options}) == 1
    prices = chain(("" if is_alike else price(option) for option in options), repeat(""))
    others = [name + cost for name, cost in zip(names, prices, strict=False)][1:]
    too_dear = ", which is more than you have" * (is_alike and (first.price or 0) > known.funds)
    likewise = f" Likewise {english.join(others)}." * bool(others)
    return Line(str(first.command), f"{price(first)}{too_dear}.{likewise}")


def _of_places(known: NationOptions, commands: Sequence[Command]) -> Iterator[Line]:
    """Orders that differ only in their place share a line. Only the first few are judged."""
    for alike in grouped(commands, lambda c: str(c).replace(_place_in(c), "\0")).values():
        most = _MOST_PARTNERS if isinstance(alike[0], Trade) else _MOST_PLACES
        if found := list(islice(filter(known.is_lawful, alike), most + 1)):
            names = [_place_in(command) for command in found[:most]]
            yield _line(known, found[:most], names + ["others"] * (len(found) > most))


def _of_wares(known: NationOptions, commands: Sequence[Command]) -> Line:
    """Orders that name no place, each but the first without the words that all begin with."""
    words = [str(command).split() for command in commands]
    shared = takewhile(lambda at: len(set(at)) == 1, zip(*words, strict=False))
    start = min(len(list(shared)), min(map(len, words)) - 1)
    names = english.shortened([" ".join(each[start:]) for each in words], _MOST_WARES)
    return _line(known, commands[: len(names) - (len(names) < len(commands))], names)


def _answers(known: NationOptions) -> Iterator[Line]:
    for row in proposals_to(known.game, known.nation.name):
        if (agreement := agreement_to(row)) and not known.judge(agreement).refusal:
            refusal = Decline(NOUNS[row.kind], row.nation)
            yield Line(str(agreement), f" agrees to its proposal. Or write: {refusal}.")


def ready_made(known: NationOptions, near: Sequence[str]) -> tuple[list[Line], list[str]]:
    """The orders that are open, and why those that name no place are not."""
    lines, closed = list(_answers(known)), list[Option]()
    kinds = systems.kinds_in_play(known.game)
    purchases = [kind for kind in kinds if issubclass(kind.command, Purchase)]
    of_combat = {kind.command for kind in systems.combat(known.game.switches).orders}
    purchases.sort(key=lambda kind: kind.command not in of_combat)
    attacks = [kind for kind in kinds if issubclass(kind.command, Hostility)][:1]
    others = [kind for kind in kinds if issubclass(kind.command, _FREE_BUT_LISTED)]
    answered = {line.lead for line in lines}
    for kind in (*purchases, *attacks, *others):
        commands = [
            c for c in _choices(known, kind, near) if not answered or str(c) not in answered
        ]
        wares = [command for command in commands if not _place_in(command)]
        if listed := list(filter(known.is_lawful, wares)):
            lines.append(_of_wares(known, listed))
        lines += _of_places(known, list(filter(_place_in, commands)))
        closed += (known.judge(c) for c in wares if kind in purchases and c not in listed)
    return lines, list(_reasons(closed))


def _reasons(closed: Sequence[Option]) -> Iterator[str]:
    """Of the limits that a nation may yet overcome, and not of orders that make no sense."""
    limits = ((no.reason, str(command)) for command, _, no in closed if no and no.waivable)
    for reason, pairs in grouped(limits, lambda pair: pair[0]).items():
        yield f"{few([order for _, order in pairs], 4)}: {english.sentence(reason)}"


def targets_of_actions(known: NationOptions, near: Sequence[str]) -> dict[str, str]:
    """For each of the GM's actions that names a nation or land: those nearby that meet its Needs.

    One that reads a hidden stat is left out, since the nation's own view of it would mislead.
    """
    game, found = known.game, dict[str, str]()
    places = {Of.TERRITORY: near, Of.NATION: game.nations}
    acts = (act for act in ACT.choices(game, known.nation) if len(act.given) == 1)
    for action, alike in grouped(acts, lambda act: act.action).items():
        kind = action.slots[alike[0].given[0][0]].kind
        formulas = (action.needs, action.limit, *(formula for _, formula in action.costs))
        is_plain = not any(formula and (formula.hidden or formula.rolls) for formula in formulas)
        if action.needs and is_plain and isinstance(kind, Of) and kind in places:
            tried = (act for act in alike if act.given[0][1] in places[kind])
            nowhere = "none nearby" if kind is Of.TERRITORY else "none"
            with suppress(InputError):  # A forecast that goes wrong stops nothing.
                names = [act.given[0][1] for act in tried if known.is_lawful(act)]
                found[action.usual_wording] = few(names) or nowhere
    return found
