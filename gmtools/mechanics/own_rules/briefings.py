"""What a nation's briefing says of the GM's own rules."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace

from gmtools import english
from gmtools.core.adjusted import adjust
from gmtools.core.game import Awaited
from gmtools.core.money import Money, exact
from gmtools.core.orders import Order
from gmtools.core.own_state import Adjustable
from gmtools.core.records import Dossier, OpenAction
from gmtools.core.turn_context import Turn
from gmtools.formulas.values import ONE, ZERO
from gmtools.mechanics.own_rules import costs, projects, under_way, votes
from gmtools.mechanics.own_rules.action_step import ActionStep
from gmtools.mechanics.own_rules.actions import Act, Action
from gmtools.mechanics.own_rules.compiled import Formula, key_of
from gmtools.mechanics.own_rules.context import TARGET, Context
from gmtools.mechanics.own_rules.dictionary import OwnList
from gmtools.mechanics.own_rules.rulebook import Rulebook
from gmtools.mechanics.own_rules.wordings import AMOUNT, CHOSEN
from gmtools.mechanics.players import conduct
from gmtools.problems import InputError

_MOST_ROWS_TRIED, _MOST_ROWS_LISTED = 100, 20


def add_to(turn: Turn, dossiers: dict[str, Dossier]) -> dict[str, Dossier]:
    """What is worked out for next turn is a forecast, so a fault in it stops nothing now."""
    game, book = turn.game, turn.game.own.rulebook
    if not book:
        return dossiers
    (awaited, proposed), changes = _awaited(turn), defaultdict(list)
    for change in turn.memo.own.changes:
        changes[change.nation].append(change)
    played = conduct.played(game)
    game.turn += 1
    for nation in (nation.name for nation in game.nations_in_play()):
        step, dossier = ActionStep(turn), dossiers[nation]
        with suppress(InputError):
            awaited[nation] += votes.reminders(step, nation)
            awaited[nation] += projects.progress(step, nation)
        dossiers[nation] = replace(
            dossier,
            awaited=(*dossier.awaited, *awaited[nation]),
            proposed=(*dossier.proposed, *proposed[nation]),
            changes=tuple(changes[nation]),
            actions=tuple(
                each
                for action in book.actions.values()
                for each in (nation in played and _open_rows(step, nation, action))
                or [_open_action(step, nation, action)]
            ),
            budget=(*_budget(step, book, nation), *dossier.budget),
        )
    game.turn -= 1
    return dossiers


def _awaited(turn: Turn) -> tuple[dict[str, list[str]], dict[str, list[str]]]:
    """What each nation has to wait for or to answer, and what it has proposed."""
    found, proposed = defaultdict(list), defaultdict(list)
    for row, order, _ in under_way.waiting(turn.game, Awaited.ACTION):
        found[row.nation].append(f'The order to "{order.command}" is due on turn {row.due}.')
    for row, order, _ in under_way.waiting(turn.game, Awaited.PROPOSAL):
        given = tuple(sorted((dict(order.command.given) | {TARGET: row.nation}).items()))
        agrees = turn.game.own.rulebook.actions[key_of(order.command.action.counterpart)]
        answer = replace(order.command, action=agrees, given=given)
        if row.due > turn.game.turn:
            found[row.other].append(
                f'To agree with {row.nation}, write "{answer}" by turn {row.due}.'
            )
            proposed[row.nation].append(
                f'Your order to "{order.command}" awaits {row.other} until turn {row.due}.'
            )
    return found, proposed


def _open_rows(step: ActionStep, nation: str, action: Action) -> list[OpenAction]:
    """The action with each row of its list that is open, if it has a list and they are few."""
    if CHOSEN not in action.slots:
        return []
    kinds = (blank.variable.kind for blank in action.wordings[0].blanks if blank.key == CHOSEN)
    if not isinstance(table := next(kinds, None), OwnList) or len(table.rows) > _MOST_ROWS_TRIED:
        return []
    found = [_open_action(step, nation, action, {CHOSEN: row}) for row in table.rows]
    if listed := [each for each in found if each.is_open]:
        return listed if len(listed) <= _MOST_ROWS_LISTED else []
    return [OpenAction(action.name, action.usual_wording, "", is_open=False)]


def _open_action(
    step: ActionStep, nation: str, action: Action, given: Mapping[str, str] | None = None
) -> OpenAction:
    """Its cost and its Needs are worked out if they hang on no slot but those that are given, and
    the nation may know them.
    """
    given, amount = given or {}, ONE if AMOUNT in action.slots else None
    prices, is_open = [formula for _, formula in action.costs], True
    needs = action.needs and not action.questions and _slots(action.needs) <= given.keys()
    if not (given or prices or needs):
        return OpenAction(action.name, action.usual_wording, "", True)
    order, cost = Order(nation, Act(action, tuple(given.items()), amount)), ""
    with suppress(InputError):
        if needs:
            context = step.context(order)
            is_open = context.holds(action.needs) or not context.is_known_to(nation)
        if given and is_open:
            is_open = not step.has_already(order, step.context(order))
    if given and not is_open:
        return OpenAction(action.name, "", "", is_open)
    with suppress(InputError):
        slots = {slot for formula in prices for slot in _slots(formula)} - given.keys()
        cost = "varies" * bool(prices)
        if prices and slots <= {AMOUNT}:
            found = costs.of(order, step.context(order))
            told = [each.in_words(step.turn) for each in found if each.is_told]
            cost = english.join(told) + " for 1" * bool(slots and told)
            if any(formula.hidden for formula in prices) and not _may_know(step, order):
                cost = "not known"
    wording = action.wordings[0].say(given) if given else action.usual_wording
    return OpenAction(action.name, wording, cost, is_open)


def _slots(formula: Formula) -> frozenset[str]:
    return formula.variables - {"each", "outer"}


def _may_know(step: ActionStep, order: Order[Act]) -> bool:
    """Even a cost of nothing would tell of a hidden value."""
    context = step.context(order)
    for _, formula in order.command.action.costs:
        context.number(formula)
        if not context.is_known_to(order.nation):
            return False
    return True


def _budget(step: ActionStep, book: Rulebook, nation: str) -> Iterator[tuple[str, Money]]:
    """OR-18: where a stat is the money.

    Income that hangs on dice or on what is hidden is left out.
    """
    game = step.turn.game
    if not game.own.money:
        return
    yield "In hand", game.own.savings(nation)[0]
    stat = next(stat for stat in book.stats if stat.name.is_money)
    context, base = Context(step, nation), ZERO
    with suppress(InputError):
        if stat.each_turn and not stat.each_turn.rolls and stat.op == "add":
            base = context.number(stat.each_turn)
            if not context.is_known_to(nation):
                return
            yield "Income", exact(base)
        yield from adjust(game, Adjustable.INCOME, nation, base).foretold_to(nation)
