"""Keeps an order of the GM's from being done twice, where an earlier stage did its parts.

Release 0.1 stored an outcome for each part, and a workbook may have been left in mid-turn.
"""

from collections import defaultdict
from dataclasses import replace

from gmtools.model.commands.decrees import Decree, Grant
from gmtools.model.orders import Order, Outcome, Status
from gmtools.rules.state import Refused, Turn

_Outcomes = dict[str, list[Outcome]]


def recognise(turn: Turn) -> None:
    current = {order.key for order in turn.orders}
    unclaimed: _Outcomes = defaultdict(list)
    for key, outcome in turn.memo.outcomes.items():
        if key not in current:
            unclaimed[key.rpartition("|")[0]].append(outcome)
    for order in turn.all_orders(Decree) if unclaimed else ():
        found = [_claim(turn, part, unclaimed) for part in order.command.parts]
        if order.key not in turn.memo.outcomes and any(found):
            _settle(turn, order, [outcome for part in found for outcome in part], all(found))


def _claim(turn: Turn, part: Decree, unclaimed: _Outcomes) -> list[Outcome]:
    for_all = isinstance(part, Grant) and not part.nation
    each = [replace(part, nation=name) for name in turn.game.nations] if for_all else [part]
    stems = (Order(one.nation, one).key.rpartition("|")[0] for one in each)
    return [unclaimed[stem].pop(0) for stem in stems if unclaimed.get(stem)]


def _settle(turn: Turn, order: Order[Decree], outcomes: list[Outcome], whole: bool) -> None:
    statuses = {outcome.status for outcome in outcomes}
    result = " ".join(dict.fromkeys(outcome.result for outcome in outcomes))
    if whole:
        turn.settle(order, statuses.pop() if len(statuses) == 1 else Status.PARTIAL, result)
    elif Status.DONE in statuses:
        reason = f"Some of it was done earlier this turn. {result} Give the rest a row of its own"
        turn.refuse(order, Refused("TN-06", reason))
