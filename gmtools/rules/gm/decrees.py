"""TN-06: the GM's own orders, each done whole or not at all.

An order's parts fall in different steps: land first, money after income, and all else between.
So those steps are rehearsed on a copy of the game, and an order that would break off in the
middle is refused before any of it is done.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from copy import deepcopy
from dataclasses import dataclass, replace
from enum import IntEnum

from gmtools import english
from gmtools.model.commands import decrees as c
from gmtools.model.orders import Order, Status
from gmtools.rules import territory
from gmtools.rules.gm import deeds, earlier
from gmtools.rules.state import Refused, Turn

PayIncome = Callable[[Turn], None] | None
"""None in the stages after the economy."""


class _Step(IntEnum):
    LAND = 0
    OTHER = 1
    MONEY = 2


@dataclass(frozen=True)
class _Failure:
    """`spoils` is true if some of the order may have been done by then."""

    order: Order[c.Decree]
    refusal: Refused
    step: _Step
    spoils: bool


def enact(turn: Turn, pay_income: PayIncome) -> None:
    """As a stage begins, so that land handed over pays its new owner that same turn."""
    earlier.recognise(turn)
    orders = [order for order in turn.open_orders(c.Decree) if not turn.fails_by_ruling(order)]
    doomed = _foresee(turn, orders, pay_income)
    for failure in doomed.values():
        _refuse(turn, failure)
    for failure in _play(turn, [o for o in orders if o.key not in doomed], pay_income):
        _refuse(turn, failure)


def _foresee(
    turn: Turn, orders: Sequence[Order[c.Decree]], pay_income: PayIncome
) -> dict[str, _Failure]:
    """The orders that would break off in the middle, by key."""
    doomed: dict[str, _Failure] = {}
    while True:
        left = [order for order in orders if order.key not in doomed]
        if not any(_has_several_parts(order.command) for order in left):
            return doomed
        copy = replace(turn, game=deepcopy(turn.game), memo=deepcopy(turn.memo), events=[])
        failure = next((f for f in _play(copy, left, pay_income) if f.spoils), None)
        if failure is None:
            return doomed
        # One that failed in an earlier step may have lacked only what this one had taken.
        doomed = {key: other for key, other in doomed.items() if other.step >= failure.step}
        doomed[failure.order.key] = failure


def _play(
    turn: Turn, orders: Sequence[Order[c.Decree]], pay_income: PayIncome
) -> Iterator[_Failure]:
    results: dict[str, list[deeds.Done]] = defaultdict(list)
    live = {order.key: order for order in orders}
    for step in _Step:
        if step is _Step.MONEY and pay_income:
            pay_income(turn)
        for order in list(live.values()):
            done, strict = results[order.key], _has_several_parts(order.command)
            try:
                for deed in _deeds_in(turn, order.command, step):
                    if step is _Step.MONEY and not pay_income:
                        raise Refused("TN-01", "Money is settled, since the economy stage is over")
                    for part in deeds.carry_out(turn, deed, order.secret, strict):
                        done.append(part)
            except Refused as refusal:
                del live[order.key]
                yield _Failure(order, refusal, step, spoils=bool(done))
            else:
                if step is _last_step(order.command):
                    _settle(turn, live.pop(order.key), done)
        if step is _Step.LAND and any(results.values()):
            territory.review_nations(turn)


def _deeds_in(turn: Turn, decree: c.Decree, step: _Step) -> Iterator[c.Decree]:
    for deed in decree.deeds if isinstance(decree, c.Several) else (decree,):
        if _step_of(deed.parts[0]) is step:
            yield from deeds.for_each_nation(turn.game, deed)


def _step_of(part: c.Decree) -> _Step:
    if isinstance(part, c.HandOver):
        return _Step.LAND
    return _Step.MONEY if isinstance(part, c.GrantMoney) else _Step.OTHER


def _last_step(decree: c.Decree) -> _Step:
    return max(map(_step_of, decree.parts))


def _has_several_parts(decree: c.Decree) -> bool:
    return len(decree.parts) > 1 or (isinstance(decree, c.Grant) and not decree.nation)


def _settle(turn: Turn, order: Order[c.Decree], done: Sequence[deeds.Done]) -> None:
    status = Status.DONE if all(part.whole for part in done) else Status.PARTIAL
    result = " ".join(english.sentence(part.result) for part in done)
    turn.settle(order, status, result or "No nation is in play")


def _refuse(turn: Turn, failure: _Failure) -> None:
    refusal = failure.refusal
    if _has_several_parts(failure.order.command):
        refusal = Refused(refusal.rule, f"None of it is done. {refusal.reason}")
    turn.refuse(failure.order, refusal)
