"""AP-04: the GM's own actions, which it wants as much as their Appeal says."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from functools import cached_property
from itertools import chain, islice, product

from gmtools.autopilot.pilot import Pilot
from gmtools.core.game import Awaited, Pending
from gmtools.core.orders import Order
from gmtools.core.own_state import Of
from gmtools.core.turn_context import Refused
from gmtools.formulas import values
from gmtools.mechanics.own_rules import costs, under_way
from gmtools.mechanics.own_rules.action_step import ActionStep
from gmtools.mechanics.own_rules.actions import Act, Action
from gmtools.mechanics.own_rules.compiled import key_of
from gmtools.mechanics.own_rules.context import TARGET
from gmtools.mechanics.own_rules.dictionary import OwnList
from gmtools.mechanics.own_rules.wordings import AMOUNT
from gmtools.problems import InputError

_FOREIGN_PLACES, _MOST_TRIED, _MOST_DOUBLINGS = 40, 400, 20


def _appeal(step: ActionStep, nation: str, act: Act) -> Decimal:
    """A formula with a fault stops the turn, if the action is open to the nation (OR-16)."""
    order, appeal = Order(nation, act), act.action.appeal
    try:
        return step.context(order).number(appeal) if appeal else values.ZERO
    except InputError:
        if _is_open(step, order):
            raise
        return values.ZERO


def _is_open(step: ActionStep, order: Order[Act], share: Decimal = values.ONE) -> bool:
    """Whether the nation can do it, with no more than this share of what it has to pay with."""
    context = step.context(order)
    try:
        step.check_limit(order, context)
        step.check_needs(order, context)
        due = costs.of(order, context)
        return all(cost.amount <= costs.spare(context, cost) * share for cost in due)
    except (Refused, InputError):  # A formula may well fail on a value that is kept from it.
        return False


def answer(pilot: Pilot, row: Pending) -> tuple[Act | None, tuple[bool, str]]:
    """The order that agrees to an action, and whether that has Appeal."""
    for each in under_way.waiting(pilot.game, Awaited.PROPOSAL):
        if each.row is row:
            act = each.order.command
            action = pilot.game.own.rulebook.actions[key_of(act.action.counterpart)]
            given = tuple(sorted((dict(act.given) | {TARGET: row.nation}).items()))
            act = replace(act, action=action, given=given)
            if not action.questions and _appeal(ActionStep(pilot.turn), pilot.name, act) > 0:
                return act, (True, "It has Appeal")
    return None, (False, "We have nothing to gain by it")


class OwnActions:
    """Each is carried out in the pilot's forecast, so Limit and Cost hold over all of them."""

    def __init__(self, pilot: Pilot) -> None:
        self._pilot, self._left = pilot, pilot.rules.actions
        self._step = ActionStep(pilot.turn)

    def _names(self, kind: Of | OwnList) -> Sequence[str]:
        """What may stand in a slot, the nearest first."""
        if isinstance(kind, OwnList):
            return sorted(kind.rows, key=self._pilot.luck)
        return self._nations if kind is Of.NATION else self._places

    @cached_property
    def _nations(self) -> list[str]:
        pilot = self._pilot
        others = sorted(self._step.subjects(Of.NATION), key=pilot.luck)
        return list(dict.fromkeys((*pilot.enemies, *pilot.neighbours, *pilot.allies, *others)))

    @cached_property
    def _places(self) -> list[str]:
        pilot = self._pilot
        own = sorted(pilot.land, key=lambda land: pilot.luck(land.name))
        return [land.name for land in chain(own, islice(pilot.nearest(), _FOREIGN_PLACES))]

    def _ways(self, action: Action) -> Iterator[Act]:
        """It has no words for a slot of text, and no answer to a question for the GM."""
        keys = sorted(blank.key for blank in action.wordings[0].blanks if blank.key != AMOUNT)
        kinds = [action.slots[key].kind for key in keys]
        amount = values.ONE if AMOUNT in action.slots else None
        if action.appeal and None not in kinds and not action.questions:
            for names in islice(product(*map(self._names, kinds)), _MOST_TRIED):
                yield Act(action, tuple(zip(keys, names, strict=True)), amount)

    def _rated(self, action: Action) -> Iterator[tuple[Decimal, Act]]:
        """Appeal is worked out once for all the ways that are alike in the slots that it reads."""
        appeals: dict[tuple[object, ...], Decimal] = {}
        for act in self._ways(action):
            assert action.appeal
            read = tuple(value for key, value in act.given if key in action.appeal.variables)
            if read not in appeals:
                appeals[read] = _appeal(self._step, self._pilot.name, act)
            yield appeals[read], act

    @cached_property
    def _wishes(self) -> list[tuple[Decimal, Act]]:
        """Those with any Appeal, the greatest first."""
        book = self._pilot.game.own.rulebook
        actions = (action for _, action in sorted(book.actions.items() if book else ()))
        rated = chain.from_iterable(map(self._rated, actions))
        return sorted((each for each in rated if each[0] > 0), key=lambda each: -each[0])

    def take(self, least: int = 0) -> None:
        """Order those that have at least this Appeal, and still have some after the others."""
        pilot, step = self._pilot, self._step
        while self._left and self._wishes and self._wishes[0][0] >= least:
            order = pilot.order(act := self._wishes.pop(0)[1], "")
            is_new = not order.repeat and _is_open(step, order)
            if not is_new or (appeal := _appeal(step, pilot.name, act)) <= 0 or pilot.refusal(act):
                continue
            act = self._sized(act, min(values.ONE, appeal * pilot.rules.appeal_share / 100))
            order = pilot.order(act, f"Its Appeal is {values.shown(round(appeal, 2))}")
            pilot.turn.add_orders([order])
            try:
                step.carry_out(order)
            except (Refused, InputError):
                continue
            pilot.orders.append(order)
            self._left -= 1

    def _sized(self, act: Act, share: Decimal) -> Act:
        """With the greatest amount that this share pays for, or else 1."""
        if act.amount is None or not (act.action.costs or act.action.limit):
            return act
        amount = values.ONE
        for size in (2**n for n in reversed(range(_MOST_DOUBLINGS))):
            more = replace(act, amount=amount + size)
            if _is_open(self._step, Order(self._pilot.name, more), share):
                amount += size
        return replace(act, amount=amount)
