"""Try: what a formula gives for each nation or territory, as the game now stands."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, NamedTuple

from gmtools import english
from gmtools.actions.odds import open_desk_sheet
from gmtools.actions.open_book import Book, OpenBook
from gmtools.cells import Host, Plain
from gmtools.core.columns import Column
from gmtools.core.dice import Dice
from gmtools.core.own_state import Of
from gmtools.core.turn_context import Turn
from gmtools.formulas import syntax, values
from gmtools.formulas.values import Fault, Scalar, Value
from gmtools.mechanics.own_rules import stats
from gmtools.mechanics.own_rules.compiled import Formula, explain, key_of
from gmtools.mechanics.own_rules.context import Context
from gmtools.mechanics.own_rules.dictionary import OwnList
from gmtools.mechanics.own_rules.formulas import Scope, Variable
from gmtools.mechanics.own_rules.functions import GameCompiler
from gmtools.mechanics.own_rules.sheets import Events
from gmtools.mechanics.own_rules.step import RuleStep, average
from gmtools.mechanics.players import new_nations
from gmtools.problems import Findings, InputError, Problem, Unreadable
from gmtools.workbook import help_sheet
from gmtools.workbook.gamebook import GameBook
from gmtools.workbook.help_sheet import HelpLine
from gmtools.workbook.panels import Line, Panel
from gmtools.workbook.sheets.panels import TryAnswers, TrySheet

_DICE = "Each die gives its average here, and tells nothing of the game's own dice."
_TO_GIVE = {
    "Target": "a Target",
    "Chosen": "a row of the list as its Target",
    **dict.fromkeys(("Amount]", "Number]", "Base]"), "a number as its Target"),
}


class Answer(NamedTuple):
    """`fault` says why there is no value for this subject, if there is none."""

    subject: str
    value: Plain
    working: str
    fault: str = ""

    @property
    def shown(self) -> str:
        text = self.value if isinstance(self.value, str) else values.from_cell(self.value)
        return "no value" if self.fault else values.shown(text) or "blank"


@dataclass(frozen=True)
class Tried:
    """`warnings` include the game's own problems. With no formula there is only `names`."""

    summary: str
    answers: tuple[Answer, ...] = ()
    warnings: tuple[Problem, ...] = ()
    names: tuple[HelpLine, ...] = ()


def try_formula(book: Book, formula: str = "", *, of: str = "", target: str = "") -> Tried:
    """Work a formula out, and change nothing. Raises InputError if it has a fault.

    `of` is Nations, Territories, World, or the name of one nation or territory. `target` is
    what an order would name, such as `Peru, 5, Radar`: a nation or a territory for `[Target]`, a
    number for `[Amount]`, `[Number]` and `[Base]`, and a row of a list for `[Chosen]`. With no
    formula, gives what one can use.
    """
    opened = OpenBook(book)
    game = _started(opened.host)
    warnings = (*opened.warnings(), *game.findings.problems)
    if not formula.strip():
        names = tuple(help_sheet.for_rules(game))
        return Tried("What this game's orders and rules can use.", (), warnings, names)
    summary, answers = _try(game, formula, of, target)
    return Tried(summary + _doubt(game), answers, warnings)


def _started(host: Host) -> GameBook:
    """A fault in another rule stops nothing. As in a turn, new nations have the land that
    they claim, and blank stats have their Start.
    """
    book = GameBook(host, with_orders=False, lenient=True)
    new_nations.settle_claims(_step(book).turn)
    for stat in book.game.own.rulebook.stats:
        with book.findings.gathering():
            stats.start(_step(book), [stat])
    return book


def _step(book: GameBook) -> RuleStep:
    return RuleStep(Turn(book.game, (), Dice(average), book.memo))


def _doubt(book: GameBook) -> str:
    found = len(book.findings.problems)
    return f" The game has {english.count(found, 'problem')}, which may bear on this." * bool(found)


def _named(book: GameBook, words: str) -> tuple[Of, str]:
    """A name that both have is the nation's."""
    indexes = book.own_rules.dictionary.indexes
    of = next((of for of, index in indexes.items() if index.named(words)), Of.NATION)
    try:
        return of, indexes[of].find(words)
    except Unreadable as error:
        raise InputError(english.sentence(str(error))) from None


def _subjects(book: GameBook, words: str) -> tuple[Of, Sequence[str]]:
    with suppress(Unreadable):
        of = Events.subjects.kind.read(words).of if words.strip() else Of.NATION
        return of, _step(book).subjects(of)
    of, name = _named(book, words)
    return of, [name]


def _given(book: GameBook, words: str) -> Iterator[tuple[Variable, Scalar]]:
    """What stands under Target. Commas part it, unless it is all one name."""
    dictionary = book.own_rules.dictionary
    if (number := values.numeral(words.removesuffix("%"))) is not None:
        yield from ((Variable(label), number) for label in ("Amount", "Number", "Base"))
        return
    slots = (s for action in book.game.own.rulebook.actions.values() for s in action.slots.values())
    lists = [*(s.kind for s in slots if isinstance(s.kind, OwnList)), *dictionary.cells.lists()]
    table = next((each for each in lists if each.index.named(words)), None)
    is_named = any(index.named(words) for index in dictionary.indexes.values())
    if table:
        yield Variable("Chosen", table), table.index.named(words)[0]
    if not (table or is_named) and (parts := re.split(r";|,(?![0-9]{3}\b)", words))[1:]:
        yield from (each for part in parts for each in _given(book, part.strip()))
    elif is_named or (words and not table):
        kind, name = _named(book, words)
        yield Variable("Target", kind), name


def _compiled(book: GameBook, text: str, scope: Scope) -> Formula:
    compiler = GameCompiler(syntax.with_plain_quotes(text), scope, book.own_rules.dictionary)
    try:
        code = compiler.whole_formula()
    except Fault as fault:
        lacks = (x for key, x in _TO_GIVE.items() if fault.message.startswith(f"no name [{key}"))
        advice = "".join(f" To try it, give {what}." for what in lacks)
        raise InputError(explain(fault, compiler.source) + advice) from None
    except RecursionError:
        raise InputError("This is nested too deeply. Give a part of it a stat.") from None
    book.findings.problems += (Problem("", explain(d, compiler.source)) for d in compiler.doubts)
    return Formula("", compiler.source, code.run, size=compiler.size, rolls=compiler.rolls)


def _try(book: GameBook, text: str, whose: str, target: str) -> tuple[str, tuple[Answer, ...]]:
    of, subjects = _subjects(book, whose)
    given = dict(_given(book, target.strip()))
    scope = Scope(of).having(*given)
    formula, step, answers = _compiled(book, text.strip(), scope), _step(book), []
    whole = " ".join(formula.text.split())
    for subject in subjects:
        variables: dict[str, Value] = {key_of(each.label): x for each, x in given.items()}
        context = Context(step, subject, variables=variables, identity=("try", subject))
        try:
            value = values.to_cell(context.value(formula))
            working = context.in_words(formula).removeprefix(f"{whole}, where ")
            answers.append(Answer(subject or Of.WORLD.value, value, working))
        except InputError as error:
            fault = str(error).removeprefix(f"for {subject}, ")
            answers.append(Answer(subject or Of.WORLD.value, None, "", fault))
    whom = "the world" if of is Of.WORLD else english.some(len(answers), of.lower())
    faults = sum(bool(answer.fault) for answer in answers)
    told = [f"Tried for {whom}, as turn {book.game.turn} stands."]
    told += [f"It has no value for {faults:,}."] * bool(faults) + [_DICE] * _has_dice(book, formula)
    return " ".join(told), tuple(answers)


def _has_dice(book: GameBook, formula: Formula) -> bool:
    """A blank stat may have rolled for its Start."""
    starts = (stat.name.start for stat in book.game.own.rulebook.stats)
    return formula.rolls or any(start.rolls for start in starts if start)


def fill_try(host: Host) -> tuple[str, list[Problem]]:
    """Answer each formula on the Try sheet. One with a fault does not stop the others."""
    book, findings = _started(host), Findings()
    table = open_desk_sheet(host, TrySheet, findings)
    rows, lines = [row for row in table.rows if row[TrySheet.formula]], list[Line]()
    for row in rows:
        given = row[TrySheet.formula], row[TrySheet.subjects], row[TrySheet.target]
        try:
            lines += _as_lines(row.where(TrySheet.formula), *_try(book, *given))
        except InputError as error:
            row.problem(TrySheet.formula, str(error))
            lines += _as_lines(row.where(TrySheet.formula), str(error), ())
    panel = Panel.find(host, TryAnswers)
    if panel is None or panel.room(len(lines)) < len(lines):
        advice = "the answers have no room here. Clear their columns, or rename this sheet."
        raise InputError([Problem(table.title, advice)])
    if edits := panel.show(lines):
        OpenBook(host).commit(edits, "trying a formula")
    if not rows:
        advice = "type a Formula there, such as [Territories] * 2. Help lists the names."
        return "There is no formula to try yet.", [*findings.problems, Problem(table.title, advice)]
    headline = f"Tried {english.count(len(rows), 'formula')}.{_doubt(book)}"
    doubts = [Problem("", str(problem)) for problem in book.findings.problems]
    return headline, [*findings.problems, *doubts] or [
        Problem(table.title, "The answers are here.")
    ]


def _as_lines(cell: str, summary: str, answers: Sequence[Answer]) -> Iterator[Line]:
    columns: Sequence[Column[Any]] = TryAnswers.columns[1:]
    yield {TrySheet.subject: f"Formula in {cell.rpartition('!')[2]}", TrySheet.working: summary}
    for answer in answers:
        cells = answer.subject, answer.shown, answer.fault or answer.working
        yield {column: text for column, text in zip(columns, cells, strict=True) if text}
