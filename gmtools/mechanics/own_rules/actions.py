"""OR-08: a GM's action as its row gives it, and the command of an order to carry it out."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property, partial
from typing import Any

from gmtools import english, limits
from gmtools.core.columns import Column
from gmtools.core.grammar import IP, REST, Form, form
from gmtools.core.orders import Command, Stage
from gmtools.core.own_state import Of
from gmtools.core.record_sheets import Cells
from gmtools.formulas import values
from gmtools.formulas.values import Fault
from gmtools.mechanics.own_rules import effects, slips, stories, wordings
from gmtools.mechanics.own_rules.cells import RowCompiler, pieces, trimmed
from gmtools.mechanics.own_rules.changes import Op
from gmtools.mechanics.own_rules.compiled import Compiled, Formula, Name
from gmtools.mechanics.own_rules.context import TARGET
from gmtools.mechanics.own_rules.dictionary import Dictionary
from gmtools.mechanics.own_rules.formulas import Reference, Scope, Variable
from gmtools.mechanics.own_rules.sheets import Actions, Secrecy
from gmtools.mechanics.own_rules.stories import Template
from gmtools.mechanics.own_rules.trials import Block, Effects
from gmtools.mechanics.own_rules.wordings import AMOUNT, CHOSEN, Wording
from gmtools.names import fold, suggestion
from gmtools.problems import Unreadable


@dataclass(frozen=True, eq=False)
class Action(Compiled):
    name: str
    wordings: tuple[Wording, ...]
    slots: Mapping[str, Variable]
    is_agreed: bool
    stage: Stage
    secrecy: Secrecy
    success: Effects
    failure: Effects
    counterpart: str
    """The name of the action that agrees to it: its own, unless its row has an Answer."""
    is_an_answer: bool = False
    needs: Formula | None = None
    costs: tuple[tuple[Name, Formula], ...] = ()
    limit: Formula | None = None
    takes: Formula | None = None
    chance: Formula | None = None
    story: Template | None = None
    failure_story: Template | None = None
    refusal: Template | None = None
    is_a_headline: bool = False
    appeal: Formula | None = None
    questions: tuple[str, ...] = ()
    rolls: bool = False

    def wording_for(self, given: Mapping[str, str]) -> Wording:
        """The first that has just these slots."""
        fitting = (w for w in self.wordings if {blank.key for blank in w.blanks} == given.keys())
        return next(fitting, self.wordings[0])

    @cached_property
    def usual_wording(self) -> str:
        """The first, with its slots in braces."""
        return self.wordings[0].say({})

    @property
    def reaches_the_sea(self) -> bool:
        """Whether a sea zone will do for a territory, which its Needs must ask about."""
        return bool(self.needs and any(name.label == "Is Sea" for name in self.needs.names))

    def may_name_itself(self, key: str) -> bool:
        blanks = (blank for wording in self.wordings for blank in wording.blanks)
        is_open = any(blank.key == key and blank.may_be_oneself for blank in blanks)
        return is_open and not (self.is_agreed and key == TARGET)

    @cached_property
    def wants_a_whole_amount(self) -> bool:
        """Whether its amount becomes something that has no fractions, such as armies."""
        changes = self.success.changes
        return any(c.target.name.places == 0 and slips.is_just(c.formula, AMOUNT) for c in changes)

    @cached_property
    def only_adds_to(self) -> Reference | None:
        """The comma list that gains the chosen row, if nothing else comes of the action."""
        if self.success.size == len(self.success.changes) == 1:
            op, target, _, formula = self.success.changes[0]
            return target if op is Op.ADD and slips.is_just(formula, CHOSEN) else None
        return None

    def say(self, given: Mapping[str, str]) -> str:
        return self.wording_for(given).say(given)


class Act(Command):
    """`given` is what stood in each slot but the amount's.

    With `last`, as much as the rest buys.
    """

    action: Action
    given: tuple[tuple[str, str], ...] = ()
    amount: Decimal | None = None
    times: int = 1
    last: bool = False

    @property
    def stage(self) -> Stage:
        return self.action.stage

    @property
    def rolls_dice(self) -> bool:
        return self.action.rolls

    @property
    def can_be_secret(self) -> bool:
        return self.action.secrecy is not Secrecy.NEVER

    @property
    def is_always_secret(self) -> bool:
        return self.action.secrecy is Secrecy.YES

    @property
    def secret_by_default(self) -> bool:
        return self.is_always_secret

    @property
    def is_once_only(self) -> bool:
        return self.action.is_agreed or self.action.only_adds_to is not None

    @property
    def rest(self) -> bool:
        return self.last

    @property
    def questions(self) -> tuple[str, ...]:
        return self.action.questions

    @property
    def target(self) -> str:
        return dict(self.given).get(TARGET, "")

    @property
    def shared_words(self) -> str:
        """Those that more names may follow, as in "claim Peru, Chile and Cuba".

        There are none after a number, which might be for each or for all.
        """
        wording = self.action.wording_for(given := dict(self.given))
        end = wording.plain()[-1]
        if (
            isinstance(end, str)
            or not end.variable.kind
            or self.amount
            or self.last
            or self.times > 1
        ):
            return ""
        return wording.say(given | {end.key: ""})

    def __str__(self) -> str:
        return self._words

    @cached_property
    def _words(self) -> str:
        amount = {AMOUNT: values.shown(self.amount)} if AMOUNT in self.action.slots else {}
        amount = amount if self.amount or self.last else {}
        words = " ".join(self.action.say(dict(self.given) | amount).split())
        return (
            f"rest on {words}" if self.last else words + f" {self.times} times" * (self.times > 1)
        )


def _wordings(cells: RowCompiler, column: Column[str]) -> tuple[list[Wording], dict[str, Variable]]:
    cell, found, slots = cells.cell(column), list[Wording](), dict[str, Variable]()
    with cell.reporting():
        for match in re.finditer(r"[^\r\n;]+", cell.text):
            if match[0].strip():
                found.append(wordings.read(*trimmed(match[0], match.start()), cells.dictionary))
        for blank in (blank for wording in found for blank in wording.blanks):
            if slots.setdefault(blank.key, blank.variable).kind is not blank.variable.kind:
                label = blank.variable.label
                raise Fault(
                    f"these wordings make [{label}] two kinds of thing. Give each an action"
                )
    name = wordings.as_words(cells.row[Actions.action])
    return found or [Wording(tuple(name.split()))], slots


def paid_in(row: Cells, column: Column[str], label: str, dictionary: Dictionary) -> Name | None:
    """The stat of a nation that a cost is paid in. A blank is the game's money."""
    label = label.strip().strip("[]").strip()
    name = dictionary.find(Of.NATION, label) if label else dictionary.money
    if label.casefold() in ("₪", "shekel", "shekels") and not name:
        name = dictionary.money
    if name and not name.why_read_only():
        dictionary.written.add(name)
        return name
    if name:
        problem = f"nothing can be paid in {name.label}. {name.why_read_only()}."
    elif not label:
        problem = "this game has no money. Name a stat here, or under Money on Settings."
    else:
        advice = suggestion(label, dictionary.labels(Of.NATION), "Add it on Stats.")
        problem = f"no stat {label}. {advice}"
    row.problem(column, problem)
    return None


def _costs(cells: RowCompiler, scope: Scope) -> Iterator[tuple[Name, Formula]]:
    row, cell = cells.row, cells.cell(Actions.cost)
    amounts = [piece for piece in pieces(cell.text, r"[\r\n]+") if piece[0]]
    labels = row[Actions.paid_in].replace(",", "\n").splitlines()
    labels = [""] * (len(amounts) == 1 and not labels) or labels
    if len(amounts) != len(labels):
        counts = (
            f"Cost has {english.some(len(amounts), 'line')} and Paid In {len(labels) or 'none'}"
        )
        row.problem(
            Actions.paid_in, f"{counts}. Give each cost a line in both; Money is the game's."
        )
        return
    for piece, label in zip(amounts, labels, strict=True):
        with cell.reporting():
            unit = re.fullmatch(r"([0-9.]+) +\[?([^\W\d][\w ]*)\]?", piece[0])
            if unit and cells.dictionary.find(Of.NATION, unit[2]):
                raise Fault(f"write {unit[1]} here, and {unit[2]} under Paid In", piece[1])
            formula = cell.formula(piece, replace(scope, no_dice=Actions.cost.name))
            if name := paid_in(row, Actions.paid_in, label, cells.dictionary):
                slips.check_scale(formula, name, f"[{name.label}]", cells.dictionary)
                yield name, formula


def _limit(cells: RowCompiler, scope: Scope) -> Formula | None:
    if re.fullmatch(r"(?i)(once|twice|[0-9]+ (times?|per|an?))\b[\w ]*", cells.row[Actions.limit]):
        since = f'SINCE("{cells.row[Actions.action]}")'
        cells.row.problem(
            Actions.limit,
            f"write a number of times for one turn, such as 1. For once in a game, put"
            f" {since} > 1000 under Needs, or for once in three turns {since} >= 3.",
        )
        return None
    return cells.formula(Actions.limit, scope)


def read(row: Cells, dictionary: Dictionary) -> list[Action]:
    """The row's action, and then the one that answers it, if it has an Answer."""
    action = _read(cells := RowCompiler(row, dictionary))
    if not row[Actions.answer]:
        _doubt(row, action)
        return [action]
    ways, slots = _wordings(cells, Actions.answer)
    if slots != action.slots:
        row.problem(Actions.answer, "an Answer needs the same slots as the Wording.")
        return [action]
    nothing = Effects(Block(action.success.scope), action.success.scope)
    name, given = f"Answer to {action.name}", (True, action.stage, action.secrecy, nothing, nothing)
    answer = Action(name, tuple(ways), slots, *given, counterpart=action.name, is_an_answer=True)
    return [replace(action, counterpart=answer.name), answer]


def _doubt(row: Cells, action: Action) -> None:
    """An agreed action is done once for each side, so that equal moves between them cancel out."""
    moves = [c for c in action.success.changes if c.goal and c.goal.name is c.target.name]
    if action.is_agreed and any(not move.formula.names for move in moves):
        row.warn(
            Actions.success,
            "an Agreed action is done once for each of the two, so what it moves between them"
            " comes back. For a sale or a loan, put the other side's wording under Answer.",
        )


def _read(cells: RowCompiler) -> Action:
    row, questions = cells.row, list[str]()
    ways, slots = _wordings(cells, Actions.wording)
    is_agreed = row[Actions.agreed] or bool(row[Actions.answer])
    scope = Scope(Of.NATION, slots, questions=questions)
    is_public = row[Actions.secret] is not Secrecy.YES
    if is_agreed and (TARGET not in slots or slots[TARGET].kind is not Of.NATION):
        row.problem(
            Actions.agreed,
            "an agreed action needs {nation} in its Wording, before any {territory}.",
        )
    needs, costs = cells.formula(Actions.requirement, scope), tuple(_costs(cells, scope))
    limit, takes = _limit(cells, scope), cells.turns(Actions.takes, scope)
    chance = cells.chance(Actions.chance, scope)
    success, failure = (effects.read(cells, c, scope) for c in (Actions.success, Actions.failure))
    return Action(
        name=row[Actions.action],
        wordings=tuple(ways),
        slots=slots,
        is_agreed=is_agreed,
        stage=row[Actions.stage].stage,
        needs=needs,
        costs=costs,
        limit=limit,
        takes=takes,
        chance=chance,
        success=success,
        failure=failure,
        secrecy=row[Actions.secret],
        story=stories.story(cells, Actions.story, success.scope, is_public),
        failure_story=stories.story(cells, Actions.failure_story, failure.scope, is_public),
        refusal=stories.story(cells, Actions.refusal, scope, public=False),
        is_a_headline=row[Actions.headline],
        appeal=cells.formula(Actions.appeal, replace(scope, questions=None)),
        questions=tuple(questions),
        rolls=bool(chance) or any(formula.rolls for formula in cells.formulas),
        counterpart=row[Actions.action],
    )


def _command(action: Action, last: bool, times: int = 1, **found: Any) -> Act | None:
    if times > limits.REPEATS:
        raise Unreadable(f"an action can be ordered at most {limits.REPEATS} times in one order.")
    amount = found.pop(AMOUNT, None)
    given = {key: values.text(value) for key, value in found.items()}
    return (
        Act(action, tuple(sorted(given.items())), amount, times, last)
        if all(given.values())
        else None
    )


def forms(action: Action, money: str) -> Iterator[Form]:
    """Its wordings, for the reader."""
    unit = "|".join(filter(None, [IP, *(wordings.as_words(n.label) for n, _ in action.costs)]))
    paid_in = {fold(name.label) for name, _ in action.costs}
    ways = [way for each in action.wordings for way in each.patterns(unit, paid_in, fold(money))]
    if action.costs and action.slots.keys() <= {AMOUNT}:
        ways.append((f"{REST} {wordings.as_words(action.name)}", True))
    for source, last in dict.fromkeys(ways):
        yield replace(form(source, partial(_command, action, last)), is_own=True)
