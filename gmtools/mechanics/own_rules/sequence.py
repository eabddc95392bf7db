"""The steps of a turn in which the GM's own rules work. turn/sequence.py puts them in order."""

from collections.abc import Iterator
from dataclasses import replace

from gmtools.core import accounts
from gmtools.core.game import Game, Progress
from gmtools.core.orders import Stage
from gmtools.core.own_state import WORLD, Of
from gmtools.core.records import Snapshot
from gmtools.core.turn_context import Turn
from gmtools.formulas import values
from gmtools.mechanics.own_rules import (
    action_orders,
    delays,
    effects,
    events,
    happenings,
    projects,
    stats,
    telling,
    votes,
)
from gmtools.mechanics.own_rules.changes import Change, Op
from gmtools.mechanics.own_rules.compiled import Formula
from gmtools.mechanics.own_rules.context import Context
from gmtools.mechanics.own_rules.happenings import Happening, Occasion
from gmtools.mechanics.own_rules.rulebook import Rulebook
from gmtools.mechanics.own_rules.step import RuleStep


def _steps(
    turn: Turn, after_spending: bool = False, comes_due: Stage | None = None
) -> Iterator[tuple[RuleStep, Rulebook]]:
    """Yields a step, and then settles it. A game that no workbook was read for has none."""
    if book := turn.game.own.rulebook:
        step = turn.game.own.step = RuleStep(turn, after_spending, comes_due)
        yield step, book
        step.settle()


def begin_stage(turn: Turn) -> None:
    """Blank stats get their Start. As a turn begins, the values that PAST asks for are kept."""
    turn.game.own.land = None
    for step, book in _steps(turn):
        stats.start(step, book.stats)
        for name in book.dictionary.remembered if turn.stage is Stage.ECONOMY else ():
            turn.memo.own.opening[name.key] = stats.stored(stats.true_values(step, name))


def change_stats(turn: Turn) -> None:
    """OR-07: with income."""
    for step, book in _steps(turn):
        stats.change_all(step, book.stats)


def bring_due(turn: Turn) -> None:
    """OR-06: the effects whose time has come, but for orders, which have their own steps."""
    game = turn.game
    for step, book in _steps(turn):
        for number, row in enumerate(delays.waiting(game)):
            if row.op is Op.ORDER or (row.due, row.stage.number) > (game.turn, turn.stage.number):
                continue
            row.progress = Progress.LAPSED if _is_void(game, book, row) else Progress.DONE
            if row.progress is Progress.DONE and row.op is Op.WIN:
                telling.win(turn, row.subject, row.cause)
            elif row.progress is Progress.DONE:
                _make(step, book, row, f"{row.rule} {number}")


def _is_void(game: Game, book: Rulebook, row: delays.Due) -> bool:
    """If it is for or from a nation that is out, or takes back land that a third has since won."""
    is_of_land = row.name.startswith(Of.TERRITORY)
    if is_of_land and row.takes_back and book.dictionary.by_key(row.name).kind is Of.NATION:
        holders = book.dictionary.indexes[Of.NATION].named(row.to_subject) or [""]
        return game.territories[row.subject].owner not in holders
    parties = row.subject * (not is_of_land), row.author * (not row.takes_back)
    return any(name in game.nations and not game.nations[name].in_play for name in parties)


def _make(step: RuleStep, book: Rulebook, row: delays.Due, trial: str) -> None:
    context, blamed = Context(step, row.subject, row.cause), Formula(row.where or "Effects Due")
    context.draft = step.drafts[row.author] if row.author else context.draft
    with context.blaming(blamed):
        name, value = book.dictionary.by_key(row.name), values.from_cell(row.value)
        working = "it is taken back" if row.takes_back else "it comes due"
        change = Change(
            name, row.subject, row.op, value, row.cause, blamed, working, row.lasts, trial=trial
        )
        change.takes_back = row.takes_back
        if row.to_name or row.op is Op.MOVE:
            other = book.dictionary.by_key(row.to_name), row.to_subject
            change.to, change.source = (other, None) if row.op is Op.MOVE else (None, other)
        effects.put_in_form(change, book.dictionary)
        (step.move if change.to else step.make)(context, change)


def act(turn: Turn, spend: action_orders.Spend = None) -> None:
    """OR-09: this stage's actions. In the economy stage they come among the built-in purchases."""
    if turn.game.own.rulebook:
        action_orders.play(turn, spend)
    elif spend:
        spend(turn)


def complete_projects(turn: Turn) -> None:
    for step, _ in _steps(turn, after_spending=True):
        projects.complete(step)


def count_votes(turn: Turn) -> None:
    for step, _ in _steps(turn):
        votes.count_all(step)


def react(turn: Turn, after_spending: bool = True, closing: bool = False) -> None:
    """OR-10: try the events that hang on what has happened since this was last called.

    What they do sets off no further event. With `closing`, those of each turn are tried too.
    """
    occasions = happenings.among(turn.events[turn.heeded :])
    scratch, turn.heeded = happenings.tally(turn.memo.own, occasions), len(turn.events)
    scratch.battles_are_over = turn.stage is not Stage.ECONOMY
    is_after_battles = turn.stage is Stage.BATTLES
    for step, book in _steps(turn, after_spending, Stage.EXPANSION if is_after_battles else None):
        events.try_all(
            step, book.events, [*occasions, *[Occasion(Happening.EACH_TURN, "")] * closing]
        )
        for name in (
            stat.name for stat in book.stats if closing and (stat.name.low or stat.name.high)
        ):
            for subject in () if name.equals or name.of is Of.PAIR else step.subjects(name.of):
                if subject not in name.formula_cells:
                    step.touch(name, subject)
    pass_over(turn)


def pass_over(turn: Turn) -> None:
    """OR-10: count what has happened since `react`, but try no event on it."""
    happenings.tally(turn.memo.own, happenings.among(turn.events[turn.heeded :]))
    turn.heeded = len(turn.events)


def end_stage(turn: Turn) -> None:
    if turn.stage is not Stage.ECONOMY:
        accounts.close(turn)
    for step, book in _steps(turn):
        stats.show_equals(step, book.stats)


def with_stats(turn: Turn, world: Snapshot) -> Snapshot:
    """The world as a turn ends, with the GM's stats and the game's date."""
    if not (book := turn.game.own.rulebook):
        return world
    step = RuleStep(turn)
    date = (
        values.text(Context(step, WORLD, as_published=True).value(book.date)) if book.date else ""
    )
    return replace(world, stats=tuple(stats.figures(step, book.published)), date=date)
