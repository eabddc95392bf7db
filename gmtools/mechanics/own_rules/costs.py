"""OR-09, OR-13: what an action or a project costs, and how that is paid."""

from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

from gmtools.core.events import Flow
from gmtools.core.money import exact
from gmtools.core.orders import Command, Order
from gmtools.core.own_state import SeenBy
from gmtools.core.turn_context import Turn, forbid
from gmtools.formulas import values
from gmtools.formulas.values import ZERO
from gmtools.mechanics.own_rules.actions import Act
from gmtools.mechanics.own_rules.changes import Change, Op, to_places
from gmtools.mechanics.own_rules.compiled import Formula, Name
from gmtools.mechanics.own_rules.context import Context
from gmtools.mechanics.own_rules.step import RuleStep


class Cost(NamedTuple):
    """`is_told` says that the nation may know the amount."""

    name: Name
    amount: Decimal
    formula: Formula
    working: str = ""
    is_told: bool = True

    def in_words(self, turn: Turn) -> str:
        if not self.is_told:
            return f"some {self.name.label}" if self.name.seen_by is not SeenBy.GM else "its cost"
        if self.name.is_money:
            return str(turn.game.money(exact(self.amount)))
        return f"{values.shown(self.amount)} {self.name.label}"


def of(order: Order[Act], context: Context) -> list[Cost]:
    """What it comes to in each stat. No cost is below 0, and part of an IP is a whole one."""
    found: dict[Name, Cost] = {}
    for name, formula in order.command.action.costs:
        amount = rounded_up(context.number(formula), name)
        is_told = name.seen_by is not SeenBy.GM and context.is_known_to(order.nation)
        amount += found[name].amount if name in found else 0
        found[name] = Cost(name, amount, formula, context.in_words(formula), is_told)
    return [cost for cost in found.values() if cost.amount]


def rounded_up(amount: Decimal, name: Name) -> Decimal:
    return -to_places(-max(values.rounded(amount), ZERO), name)


def spare(context: Context, cost: Cost) -> Decimal:
    """What the nation has of a stat, above its Min or else above 0."""
    name, nation = cost.name, context.subject
    with context.blaming(cost.formula):
        least = context.limits(name, nation)[0] if name.low else ZERO
        return values.number(context.read(name, nation)) - (least or ZERO)


def check(order: Order[Command], context: Context, costs: Sequence[Cost], rule: str) -> None:
    for cost in costs:
        if values.rounded(has := spare(context, cost)) < cost.amount:
            turn, reason = context.view.turn, f"{order.nation} cannot pay for it"
            if cost.is_told:
                left = cost._replace(amount=max(has, ZERO)).in_words(turn)
                reason = f"It takes {cost.in_words(turn)}, and {order.nation} has {left} to spend"
            forbid(order, rule, reason, private=True)


def _spending(context: Context, cost: Cost, amount: Decimal, working: str) -> Change:
    cell = cost.name, context.subject
    return Change(*cell, Op.ADD, amount, context.cause, cost.formula, working, flow=Flow.SPENT)


def pay(step: RuleStep, context: Context, cost: Cost) -> Cost:
    """With the ruling `allow`, a nation that has too little pays what it has."""
    cost = cost._replace(amount=max(ZERO, min(cost.amount, spare(context, cost))))
    with context.blaming(cost.formula):
        step.make(context, _spending(context, cost, -cost.amount, cost.working))
    return cost


def give_back(step: RuleStep, context: Context, cost: Cost) -> None:
    change = _spending(context, cost, cost.amount, "its cost comes back")
    step.make(context, change, at_the_end=True)
