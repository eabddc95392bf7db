"""OR-08, OR-09, OR-14: takes a stage's actions through their step: agreements, arrivals and
clashes.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import product

from gmtools import english
from gmtools.core import accounts
from gmtools.core.events import Topic
from gmtools.core.game import Awaited, Game, Nation, Progress
from gmtools.core.money import Money
from gmtools.core.order_kinds import OrderKind
from gmtools.core.orders import Order, Status
from gmtools.core.own_state import Of
from gmtools.core.turn_context import Refused, Turn
from gmtools.formulas.values import ONE
from gmtools.mechanics.own_rules import costs, projects, telling, under_way
from gmtools.mechanics.own_rules.action_step import ActionStep, Foresight, money_cost, to_do
from gmtools.mechanics.own_rules.actions import Act
from gmtools.mechanics.own_rules.changes import whose
from gmtools.mechanics.own_rules.compiled import Cause, Formula
from gmtools.mechanics.own_rules.context import TARGET
from gmtools.mechanics.own_rules.costs import Cost
from gmtools.mechanics.own_rules.dictionary import OwnList
from gmtools.mechanics.own_rules.step import RuleStep
from gmtools.mechanics.own_rules.wordings import AMOUNT
from gmtools.problems import InputError

Spend = Callable[[Turn], None] | None
"""In the economy stage, what takes each nation's orders in its sequence, the built-in ones too."""


def play(turn: Turn, spend: Spend = None) -> None:
    """An action that loses a draw, or whose partner cannot act, must have no effect at all.

    Which those are shows only as the step goes on, so it is first rehearsed on a copy of the game.
    """
    foresight = Foresight()
    while _may_go_wrong(turn) and _learn(turn, _play(turn.rehearsal(), spend, foresight)):
        pass
    step = _play(turn, spend, foresight)
    projects.share_out(step)
    step.settle()


def _open(turn: Turn) -> list[Order[Act]]:
    orders = (order for order in turn.open_orders(Act) if order.command.stage is turn.stage)
    return sorted(orders, key=lambda order: order.command.rest)


def _arriving(turn: Turn, kind: Awaited) -> list[under_way.UnderWay]:
    found = under_way.waiting(turn.game, kind)
    is_due = (lambda due: due <= turn.game.turn) if kind is Awaited.ACTION else (lambda due: True)
    return [
        each for each in found if each.order.command.stage is turn.stage and is_due(each.row.due)
    ]


def _may_go_wrong(turn: Turn) -> bool:
    orders = [*_open(turn), *(each.order for each in _arriving(turn, Awaited.ACTION))]
    actions = [(order.nation, order.command.action) for order in orders]
    setters = {n for n, action in actions if action.success.may_clash or action.failure.may_clash}
    return len(setters) > 1 or any(action.is_agreed for _, action in actions)


def _play(turn: Turn, spend: Spend, foresight: Foresight) -> ActionStep:
    step = turn.game.own.step = ActionStep(turn, foresight)
    arriving = _arriving(turn, Awaited.ACTION)
    if arriving or _open(turn) or turn.game.own.rulebook.modifiers:
        step.remember(turn.game.own.rulebook.counted_names)
    playing = (each.order for each in arriving if turn.game.nations[each.row.nation].in_play)
    _pair(step, playing)
    for each in arriving:
        _arrive(step, each)
    for earlier in _agree(step):
        with turn.judging(earlier):
            step.carry_out(earlier)
        _tell_of_result(turn, earlier)
    if spend:
        spend(turn)
        accounts.release(turn)
    for order in () if spend else _open(turn):
        with turn.judging(order):
            _act(turn, order)
    return step


def _arrive(step: ActionStep, arriving: under_way.UnderWay) -> None:
    (row, order, paid), game = arriving, step.turn.game
    row.progress = Progress.DONE if game.nations[row.nation].in_play else Progress.LAPSED
    if row.progress is Progress.DONE:
        find, none = game.own.rulebook.dictionary.find, Formula("Pending")
        sums = [Cost(name, n, none) for x, n in paid.items() if (name := find(Of.NATION, x))]
        step.turn.settle(order, *step.finish(order, step.context(order), order.key, sums))
        _tell_of_result(step.turn, order)


def _tell_of_result(turn: Turn, order: Order[Act]) -> None:
    """An order of an earlier turn has no row on Orders to show what came of it."""
    if (outcome := turn.memo.outcomes[order.key]).status is not Status.REFUSED:
        story = f'The earlier order to "{order.command}" takes its course. {outcome.result}'.strip()
        turn.tell(Topic.ACTION, order.command.action.name, story, order.nation, (order.nation,))


def _terms(order: Order[Act], answering: bool = False) -> object:
    act, ends = order.command, (order.nation, order.command.target)
    others = tuple(each for each in act.given if each[0] != TARGET)
    if answering:
        return act.action.counterpart, ends[::-1], others, act.amount
    return act.action.name, ends, others, act.amount


def _pair(step: ActionStep, orders: Iterable[Order[Act]]) -> dict[object, Order[Act]]:
    """Make partners of the orders that agree with each other. Gives the rest, by their terms."""
    unpaired: dict[object, Order[Act]] = {}
    for order in (order for order in orders if order.command.action.is_agreed):
        if other := unpaired.pop(_terms(order, answering=True), None):
            step.partners |= {order.key: other, other.key: order}
        else:
            unpaired.setdefault(_terms(order), order)
    return unpaired


def _agree(step: ActionStep) -> Iterator[Order[Act]]:
    """TN-07: pair this turn's orders with each other, or else with proposals, which are yielded."""
    turn, orders = step.turn, [o for o in _open(step.turn) if o.command.action.is_agreed]
    proposals = {_terms(each.order): each for each in _arriving(turn, Awaited.PROPOSAL)}
    unpaired, given = _pair(step, orders), set(map(_terms, orders))
    for terms, (row, proposal, _) in proposals.items():
        answer = unpaired.get(_terms(proposal, answering=True)) if terms not in given else None
        if answer and row.due >= turn.game.turn and turn.game.nations[row.nation].in_play:
            row.progress = Progress.DONE
            step.partners |= {proposal.key: answer, answer.key: proposal}
            yield proposal
        elif terms in given or row.due <= turn.game.turn:
            row.progress = Progress.LAPSED


def _propose(step: ActionStep, order: Order[Act]) -> None:
    turn, other = step.turn, order.command.target
    step.check_needs(order, step.context(order))
    due = turn.game.turn + turn.game.rules.treaties.patience
    under_way.record(turn.game, Awaited.PROPOSAL, order, due, {})
    audience = order.audience and (*order.audience, other)
    story = english.sentence(f"{order.nation} proposes to {to_do(order.command)}")
    cause = Cause(order.command.action.name, audience)
    telling.announce(turn, telling.news(Topic.ACTION, cause, story, order.nation))
    wait = f"{other} has until turn {due} to agree (TN-07)."
    turn.settle(order, Status.PARTIAL, f"Proposed. {wait}", briefly=("proposed", wait))


def _act(turn: Turn, order: Order[Act]) -> None:
    """An action of a later stage only has its money held back for it, in its place in
    the sequence.
    """
    step = turn.game.own.step
    if order.key in turn.memo.outcomes:
        return  # It was joined to an earlier order.
    if order.command.stage is not turn.stage:
        with suppress(InputError, Refused):  # Its own stage will tell what is wrong.
            step.check_needs(order, step.context(order))
            accounts.hold(turn, order.nation, 0 if order.command.rest else money_cost(step, order))
    elif order.command.action.is_agreed and order.key not in step.partners:
        _propose(step, order)
    else:
        step.carry_out(order)


def _learn(turn: Turn, rehearsed: ActionStep) -> bool:
    """Add to the foresight what has gone wrong in a rehearsal, and say whether anything has."""
    foresight, outcomes = rehearsed.foresight, rehearsed.turn.memo.outcomes
    known = len(foresight.lost) + len(foresight.refused)
    for key, partner in rehearsed.partners.items():
        if outcomes[key].status is Status.REFUSED and key not in foresight.refused:
            reason, _, rule = outcomes[key].result.removesuffix(").").rpartition(" (")
            foresight.refused[key] = Refused(rule, reason, private=True)
            if outcomes[partner.key].status is not Status.REFUSED:
                foresight.refused[partner.key] = Refused(
                    "OR-08", f"{partner.command.target} cannot do its part"
                )
    if len(foresight.refused) + len(foresight.lost) == known:
        foresight.lost |= _losers(turn, rehearsed)
    return len(foresight.lost) + len(foresight.refused) > known


def _losers(turn: Turn, step: ActionStep) -> set[str]:
    """Value by value, in a drawn order, an action wins unless another has won a value
    that it sets.
    """
    winners: dict[object, str] = {}
    lost: set[str] = set()

    def side(trial: str) -> str:
        partner = step.partners.get((order := step.orders[trial]).key)
        return min(order.nation, partner.nation) if partner else order.nation

    for cell in sorted(step.claims, key=lambda cell: (cell[0].key, cell[1])):
        claims = step.claims[cell]
        if len(sides := set(map(side, claims))) < 2:
            continue
        if not sides <= set(drawn := step.foresight.draws.get(cell, [])):
            drawn = step.foresight.draws[cell] = turn.dice.drawn_order(
                sides,
                whose(*cell),
                secret=any(cause.audience is not None for cause in claims.values()),
                orders=lambda n: [step.orders[t] for t in claims if side(t) == n],  # noqa: B023
            )
        for trial in sorted(
            claims.keys() - lost, key=lambda trial: (drawn.index(side(trial)), trial)
        ):
            cells = [each for each, trials in step.claims.items() if trial in trials]
            if any(winners.get(each, side(trial)) != side(trial) for each in cells):
                lost.add(trial)
            else:
                winners |= dict.fromkeys(cells, side(trial))
    lost = _sure_losses(step, lost) or lost
    partners = {p.key for trial in lost if (p := step.partners.get(step.orders[trial].key))}
    return lost | {trial for trial, order in step.orders.items() if order.key in partners}


def _sure_losses(step: ActionStep, lost: set[str]) -> set[str]:
    """Not those to an action that follows a loss of its own nation's, and may now be refused."""
    losers, doubtful = set[str](), set[str]()
    for trial, order in step.orders.items():
        if trial in lost:
            losers.add(order.nation)
        elif order.nation in losers:
            doubtful.add(trial)
    return lost.difference(*(t for t in step.claims.values() if not doubtful.isdisjoint(t)))


def _view(game: Game) -> ActionStep:
    step = RuleStep.of(game)
    return step if isinstance(step, ActionStep) else ActionStep(step.turn)


def _check(turn: Turn, order: Order[Act]) -> None:
    """For a nation's options. In its own step an action is checked together with its amount."""
    if not isinstance(RuleStep.of(turn.game), ActionStep):
        step = ActionStep(turn)
        context = step.context(order)
        step.check_needs(order, context)
        step.check_limit(order, context)
        costs.check(order, context, costs.of(order, context), "OR-09")


def _price(game: Game, nation: Nation, act: Act) -> Money | None:
    if act.rest or nation.name not in game.nations:
        return None if act.rest else 0
    return money_cost(_view(game), Order(nation.name, act))


def _choices(game: Game, nation: Nation) -> Iterator[Act]:
    """With one of an amount, and each nation, territory or row for the first slot of those."""
    step = _view(game)
    for action in game.own.rulebook.actions.values() if game.own.rulebook else ():
        keys = sorted(blank.key for blank in action.wordings[0].blanks if blank.key != AMOUNT)
        kinds = [action.slots[key].kind for key in keys]
        if len(kinds) < 2 and None not in kinds and not action.questions:
            names = (list(k.rows) if isinstance(k, OwnList) else step.subjects(k) for k in kinds)
            for chosen in product(*names):
                yield Act(
                    action,
                    tuple(zip(keys, chosen, strict=True)),
                    ONE if AMOUNT in action.slots else None,
                )


ACT = OrderKind(Act, choices=_choices, check=_check, price=_price, buy=_act)
"""Its wordings are each game's own, and come from the rulebook."""
