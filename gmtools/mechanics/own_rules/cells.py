"""OR-16: compiles the cells of a rule's row, and reports each fault at its cell."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from decimal import Decimal
from functools import partial
from typing import Any

from gmtools.core.columns import Column
from gmtools.core.record_sheets import Cells
from gmtools.formulas import syntax, values
from gmtools.formulas.compiler import Code
from gmtools.formulas.values import Fault, OverLimit
from gmtools.mechanics.own_rules.compiled import Formula, explain
from gmtools.mechanics.own_rules.context import Context
from gmtools.mechanics.own_rules.dictionary import Dictionary
from gmtools.mechanics.own_rules.formulas import Scope
from gmtools.mechanics.own_rules.functions import GameCompiler

Piece = tuple[str, int]
"""Some of a cell's text, and where it starts."""


def pieces(text: str, marks: str, start: int = 0) -> list[Piece]:
    """The text cut at each match of `marks` that stands in no quotes, brackets or parentheses."""
    cuts = [match.span() for match in re.finditer(marks, syntax.masked(text, True), re.IGNORECASE)]
    spans = zip((0, *(end for _, end in cuts)), (*(at for at, _ in cuts), len(text)), strict=True)
    return [trimmed(text[at:end], start + at) for at, end in spans]


def trimmed(text: str, start: int) -> Piece:
    return text.strip(), start + len(text) - len(text.lstrip())


class CellCompiler:
    """For one cell, which may hold several formulas."""

    def __init__(self, row: Cells, column: Column[str], dictionary: Dictionary) -> None:
        self.row, self.column, self.dictionary = row, column, dictionary
        self.text, self.where = syntax.with_plain_quotes(row[column]), row.where(column)
        self.formulas: list[Formula] = []

    @contextmanager
    def reporting(self) -> Iterator[None]:
        """A fault in this block is a problem of the cell.

        Its place is counted in the whole cell.
        """
        try:
            yield
        except Fault as fault:
            self.row.problem(self.column, explain(fault, self.text))
        except RecursionError:
            self.row.problem(self.column, "this is nested too deeply. Give a part of it a stat.")

    @contextmanager
    def compiler(self, piece: Piece, scope: Scope) -> Iterator[GameCompiler]:
        compiler = GameCompiler(piece[0], scope, self.dictionary)
        try:
            yield compiler
        except Fault as fault:
            fault.at = (fault.at or 0) + piece[1]
            raise
        for doubt in compiler.doubts:
            self.row.warn(self.column, explain(doubt, *piece))

    def made(self, compiler: GameCompiler, code: Code[Context], start: int) -> Formula:
        formula = Formula(
            self.where,
            compiler.source,
            code.run,
            code.kind,
            compiler.size,
            start,
            frozenset(compiler.names),
            frozenset(compiler.variables),
            compiler.hidden,
            compiler.rolls,
        )
        self.formulas.append(formula)
        return formula

    def formula(self, piece: Piece, scope: Scope) -> Formula:
        with self.compiler(piece, scope) as compiler:
            return self.made(compiler, compiler.whole_formula(), piece[1])

    def fixed(self, value: Any) -> Formula:
        return Formula(self.where, self.text, lambda context: value)


class RowCompiler:
    """For one row. A cell that is blank, or has a fault, gives None."""

    def __init__(self, row: Cells, dictionary: Dictionary) -> None:
        self.row, self.dictionary = row, dictionary
        self.cells: list[CellCompiler] = []

    def cell(self, column: Column[str]) -> CellCompiler:
        self.cells.append(CellCompiler(self.row, column, self.dictionary))
        return self.cells[-1]

    @property
    def formulas(self) -> list[Formula]:
        return [formula for cell in self.cells for formula in cell.formulas]

    def formula(self, column: Column[str], scope: Scope, dice: bool = False) -> Formula | None:
        if self.row[column]:
            with (cell := self.cell(column)).reporting():
                scope = replace(scope, no_dice="" if dice else column.name)
                return cell.formula((cell.text, 0), scope)
        return None

    def turns(self, column: Column[str], scope: Scope) -> Formula | None:
        """A number of turns, which may be followed by that word."""
        if self.row[column]:
            with (cell := self.cell(column)).reporting():
                count = re.sub(r"(?i)(?<=\s)turns?$", "", cell.text).strip()
                return cell.formula((count, 0), scope)
        return None

    def value(
        self, column: Column[str], scope: Scope, dice: bool = False, words: bool = False
    ) -> Formula | None:
        """The same, but plain words need no quotation marks.

        With `words`, not even after a digit.
        """
        text = self.row[column]
        is_plain = (
            text and not re.search(r"""[]["(=]""", text) and text.upper() not in ("TRUE", "FALSE")
        )
        if is_plain and (words or (text[0].isalpha() and not re.match("(?i)d[0-9]", text))):
            return self.cell(column).fixed(values.from_cell(text))
        return self.formula(column, scope, dice)

    def chance(self, column: Column[str], scope: Scope) -> Formula | None:
        """OR-03: in percent, so that 30 and 30% are the same, and 0.3 is in doubt."""
        cell = self.cell(column)
        text = cell.text.removeprefix("=").strip()
        lone = values.numeral(re.sub(r"^([0-9]+),([0-9]{1,2} ?%?)$", r"\1.\2", text))
        with cell.reporting():
            if lone is not None and text.endswith("%"):
                return cell.fixed(lone * 100)
            if lone is not None and 0 < lone < 1:
                meant = f"{values.text(lone * 100)}% or {values.text(lone)}%"
                raise Fault(f"a Chance of {text} could mean {meant}. Write one of the two")
            odds = re.fullmatch(r"([0-9]{1,9}) *(?:/|in|out of) *([0-9]{1,9})", text, re.IGNORECASE)
            if odds and int(odds[1]) < int(odds[2]) and (odds[1] != "100" or "/" not in text):
                meant = f"100 * {odds[1]} / {odds[2]}"
                raise Fault(f"a Chance is in percent. For {odds[1]} in {odds[2]}, write {meant}")
            if "%" in (plain := syntax.masked(cell.text)):
                message = (
                    "Chance is in percent already, so a % here could mean two things. Write 30"
                )
                raise Fault(
                    f"{message} for 30%, and [Stability] / 10 for a tenth", plain.index("%")
                )
            formula = self.formula(column, scope, dice=True)
            return formula and replace(formula, run=partial(_as_a_chance, formula))
        return None


def _as_a_chance(formula: Formula, context: Context) -> values.Value:
    """True would count as 1, and so as 1%."""
    if isinstance(value := formula.run(context), bool):
        raise Fault("this is a yes or a no, but a Chance is in percent. Write, say, IF(…, 100, 0)")
    return value


def turns_in(context: Context, formula: Formula | None) -> int:
    """A number of turns, rounded down. A blank is none."""
    turns = context.number(formula) if formula else Decimal(0)
    if formula and turns > 10_000:
        with context.blaming(formula):
            raise OverLimit(f"{values.shown(turns)} turns are over the limit of 10,000")
    return max(0, int(values.rounded(turns)))
