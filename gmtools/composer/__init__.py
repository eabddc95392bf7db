"""What a player's page offers for the next turn: wordings, amounts, prices, limits and odds.

Every kind of order is offered by its own record, with a dial for each of its numbers. A guide
adds what one order alone cannot show, such as the armies that two attacks would share. The page
only adds up what is written here, and knows no rule.
"""

from collections.abc import Hashable, Iterator
from typing import Any

from gmtools.composer import amounts, own_rules, politics, spending
from gmtools.composer.choices import (
    NAME,
    Choice,
    Guide,
    Planner,
    Section,
    subject_of,
    title_of,
    with_subject,
)
from gmtools.core.order_kinds import OrderKind
from gmtools.core.orders import Command, Stage
from gmtools.core.own_state import Of
from gmtools.core.systems import System
from gmtools.mechanics.covert.missions import CovertMission
from gmtools.mechanics.diplomacy.gifts import Give as Give
from gmtools.mechanics.diplomacy.wars import Hostility
from gmtools.mechanics.own_rules.actions import Act
from gmtools.turn import systems
from gmtools.turn.options import NationOptions

_LIKELIEST = ("combat", "expansion", "treasury", "dice_combat", "ratio_combat", "diplomacy")


def offered(known: NationOptions, answers: dict[Hashable, Any]) -> dict[str, object]:
    """As data for JSON. `answers` keeps the odds that several nations may ask for."""
    planner, game = Planner(known, answers), known.game
    lists: dict[tuple[str, ...], int] = {(): 0}
    written = [
        _written(planner, choice) | {"names": lists.setdefault(tuple(choice.names), len(lists))}
        for choice in _choices(planner)
    ]
    return {
        "game": game.title,
        "nation": planner.name,
        "turn": game.turn,
        "funds": known.funds,
        "money": str(game.money(0)).replace("0", amounts.NUMBER, 1),
        "sections": list(Section),
        "names": list(lists),
        "choices": written,
        "closed": [(*about, reason) for about, reason in planner.closed.items()],
    }


def _choices(planner: Planner) -> Iterator[Choice]:
    switches = planner.game.switches
    guides: dict[type, Guide] = spending.GUIDES | politics.GUIDES | own_rules.GUIDES
    if switches.has(System.RATIO):
        from gmtools.composer.ratio import GUIDES
    else:
        from gmtools.composer.dice import GUIDES
    guides |= GUIDES
    for kind in sorted(systems.order_kinds(switches), key=_rank):
        is_off = kind.command in planner.game.own.orders_off or kind.command.from_the_gm
        if switches.has(kind.system) and not is_off:
            yield from guides.get(kind.command, Planner.simplest)(planner, kind)


def _mechanic(kind: OrderKind[Any]) -> str:
    return kind.command.__module__.split(".")[2]


def _rank(kind: OrderKind[Any]) -> int:
    """The orders that players give most come first."""
    if issubclass(kind.command, Hostility | Act):
        return 0
    return _LIKELIEST.index(name) + 1 if (name := _mechanic(kind)) in _LIKELIEST else 99


def _section(kind: OrderKind[Any], command: Command) -> Section:
    mechanic = _mechanic(kind)
    if mechanic == "own_rules":
        return Section.OWN
    if kind.price and command.stage is not Stage.BATTLES:
        return Section.SPENDING
    if mechanic in ("diplomacy", "blocs", "nations", "treasury"):
        return Section.DIPLOMACY
    return (
        Section.FORCES
        if command.stage is Stage.BATTLES or mechanic == "industry"
        else Section.OTHER
    )


def _is_about_a_nation(command: Command, field: str) -> bool:
    if isinstance(command, Act):
        return command.action.slots[field].kind is Of.NATION
    return field in ("other", "nation") or isinstance(command, CovertMission)


def _written(planner: Planner, choice: Choice) -> dict[str, object]:
    """What is empty is left out."""
    command, kind = choice.command, planner.kind(choice.command)
    shown = with_subject(command, NAME) if choice.names else command
    words, dials = amounts.dials(planner, choice, shown)
    price = amounts.price(planner, choice, dials)
    may_hide = command.can_be_secret and not choice.is_open
    secrecy = "always" if command.secret_by_default else "optional" * may_hide
    written = {
        "section": _section(kind, command),
        "title": choice.title or title_of(kind),
        "label": choice.label,
        "words": words,
        "ofNations": choice.names and _is_about_a_nation(command, subject_of(command)[0]),
        "places": choice.places,
        "dials": [dial._asdict() for dial in dials],
        "supportFrom": choice.support_from,
        "price": any(price) and price._asdict(),
        "takesTheRest": command.rest,
        "uses": [use._asdict() for use in choice.uses],
        "sides": choice.sides,
        "needs": list(map(str, choice.needs)),
        "ways": choice.ways,
        "odds": choice.odds and choice.odds._asdict(),
        "secrecy": secrecy,
        "repeats": kind.price is not None and not command.is_once_only,
        "typed": choice.typed,
        "note": choice.note,
        "bars": choice.bars,
        "goesFirst": choice.goes_first,
    }
    return {name: value for name, value in written.items() if value}
