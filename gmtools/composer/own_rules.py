"""Guides to the GM's own actions, votes and projects."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import product
from math import prod
from typing import Any

from gmtools.composer.amounts import most_of
from gmtools.composer.choices import Choice, Guide, Odds, Planner, Use
from gmtools.core.money import exact
from gmtools.core.order_kinds import OrderKind
from gmtools.core.orders import Order
from gmtools.core.own_state import Of
from gmtools.core.turn_context import Refused
from gmtools.formulas import values
from gmtools.mechanics.own_rules import costs
from gmtools.mechanics.own_rules.action_step import ActionStep
from gmtools.mechanics.own_rules.actions import Act, Action
from gmtools.mechanics.own_rules.dictionary import OwnList
from gmtools.mechanics.own_rules.votes import Vote
from gmtools.mechanics.own_rules.wordings import AMOUNT, TEXT

_WORDS = "Your words"
_MOST_COMBINATIONS = 600


def _fillings(planner: Planner, step: ActionStep, action: Action) -> Iterator[Act]:
    """With several slots, only land that is the nation's or beside it is tried."""
    keys = sorted(blank.key for blank in action.wordings[0].blanks if blank.key != AMOUNT)
    near = sorted(planner.beside | {land.name for land in planner.land})

    def names(key: str) -> Sequence[str]:
        kind = action.slots[key].kind
        if isinstance(kind, OwnList):
            return list(kind.rows)
        if kind is None:
            return [_WORDS] if key == TEXT else []
        return near if kind is Of.TERRITORY and len(keys) > 1 else step.subjects(kind)

    lists = list(map(names, keys))
    if len(lists) < 2 or prod(map(len, lists)) <= _MOST_COMBINATIONS:
        amount = values.ONE if AMOUNT in action.slots else None
        for chosen in product(*lists):
            yield Act(action, tuple(zip(keys, chosen, strict=True)), amount)


def _terms(planner: Planner, step: ActionStep, act: Act) -> tuple[tuple[Use, ...], str, str]:
    """What it uses up, its chance and a note, each only as far as the nation may know."""
    order, action, dial = Order(planner.name, act), act.action, 0 if act.amount else None
    context, uses, notes = step.context(order), [], []
    for cost in costs.of(order, context):
        if not cost.is_told:
            notes.append("It has a cost that you cannot know.")
        elif not cost.name.is_money:
            has = exact(costs.spare(context, cost))
            uses.append(Use(cost.name.label, has, exact(cost.amount), dial))
            notes.append(f"It costs {cost.in_words(step.turn)}{' for each' * bool(act.amount)}.")
    if action.limit:
        limit = exact(values.rounded(context.number(action.limit)))
        if context.is_known_to(planner.name):
            uses.append(Use(f"{action.name} in one turn", limit, dial=dial))
    chance = ""
    if action.chance and not act.amount:
        percent = min(max(values.rounded(context.number(action.chance)), values.ZERO), Decimal(100))
        chance = f"{values.shown(percent)}% to succeed" * context.is_known_to(planner.name)
    return tuple(uses), chance, " ".join(dict.fromkeys(notes))


def _actions(planner: Planner, kind: OrderKind[Any]) -> Iterator[Choice]:
    """One that puts a question to the GM is left to the player's own words."""
    book, step = planner.game.own.rulebook, ActionStep(planner.known.turn)

    def has_its_needs(act: Act) -> bool:
        """A quick first test, since one step remembers such things as distances."""
        try:
            step.check_needs(order := Order(planner.name, act), step.context(order))
        except Refused:
            return False
        return True

    def apart(act: Act) -> Hashable:
        return _terms(planner, step, act), act.amount and most_of(planner, act, "amount")

    for action in (a for a in (book.actions.values() if book else ()) if not a.questions):
        acts = filter(has_its_needs, _fillings(planner, step, action))
        for choice in planner.lawful(acts, apart=apart):
            uses, chance, note = _terms(planner, step, choice.command)
            odds = Odds("", [], [(0, chance)]) if chance else None
            typed = dict(choice.command.given).get(TEXT, "")
            yield replace(choice, title=action.name, uses=uses, odds=odds, note=note, typed=typed)


def _votes(planner: Planner, kind: OrderKind[Any]) -> Iterator[Choice]:
    for choice in planner.simplest(kind):
        yield replace(choice, sides={f"your vote on {choice.command.motion}": ""})


GUIDES: dict[type, Guide] = {Act: _actions, Vote: _votes}
