"""A formula's value now: the saved one if that still holds, else ironcalc's, else LibreOffice's."""

import importlib.util
import math
from collections.abc import Collection
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING

from gmtools.cells import Faulty, Value, address
from gmtools.hosts.xlsx.formulas import saved, syntax
from gmtools.hosts.xlsx.formulas.catalogue import Formula, FormulaCatalogue
from gmtools.hosts.xlsx.formulas.saved import Trust
from gmtools.hosts.xlsx.read_cells import NOT_KNOWN, saved_values
from gmtools.hosts.xlsx.structure import Structure
from gmtools.hosts.xlsx.xml import Cell, Range
from gmtools.problems import InputError, Problem

if TYPE_CHECKING:
    from gmtools.hosts.xlsx.formulas.engine import Engine
    from gmtools.hosts.xlsx.formulas.libreoffice_copy import Recalculation

_CALC_IS_BEHIND = (
    "Calc saved an old value for this formula, so gmtools has worked it out afresh. To see the"
    " same in Calc, choose Data > Calculate > Recalculate Hard."
)


class Formulas:
    """Of one state of a workbook. `is_fresh` says that a program has just worked them all out."""

    def __init__(self, book: Structure, is_fresh: bool, warnings: list[Problem]) -> None:
        self._book, self._warnings = book, warnings
        self._trust = Trust.FRESH if is_fresh else saved.trust_in(book)
        self._saved = saved_values(book)
        self._engines: dict[bool, Engine] = {}
        self._failure = ""
        self._found_outdated = False

    @cached_property
    def _catalogue(self) -> FormulaCatalogue:
        return FormulaCatalogue(self._book)

    @cached_property
    def _by_the_clock(self) -> set[Formula]:
        formulas = () if self._trust is Trust.FRESH else self._catalogue.formulas.values()
        return self._catalogue.with_dependents(f for f in formulas if f.uses(syntax.CLOCK))

    @cached_property
    def _stale(self) -> set[Formula]:
        """Those with no saved value that may be used."""
        formulas = self._catalogue.formulas.values()
        if self._trust not in saved.USABLE:
            return set(formulas)
        stale = self._catalogue.with_dependents(f for f in formulas if not f.has_value)
        return stale if saved.saved_today(self._book) else stale | self._by_the_clock

    @cached_property
    def _doubted(self) -> set[Formula]:
        """Those whose saved value is used only where there is no means to check it."""
        everything = set(self._catalogue.formulas.values())
        return (everything if self._trust is Trust.CHECK else self._by_the_clock) - self._stale

    def value(self, cell: Cell) -> Value:
        """NOT_KNOWN if the saved value is stale, and nothing here can work out another."""
        formula = self._catalogue.filling(cell)
        as_saved = self._saved(cell.sheet).get(cell.row, {}).get(cell.column)
        if formula is None or not (formula in self._stale or formula in self._doubted):
            return as_saved
        value = self._by_ironcalc(formula, with_doubted=True)
        if value is NOT_KNOWN and (found := self._recalculation) and formula in found.worked_out:
            value = found.value(cell)
        if formula in self._stale:
            try_again = value is NOT_KNOWN and self._doubted
            return self._by_ironcalc(formula, with_doubted=False) if try_again else value
        if value is NOT_KNOWN or _same(value, as_saved):
            return as_saved
        if formula not in self._by_the_clock and not self._found_outdated:
            self._found_outdated = True
            self._warnings.append(Problem(address(*cell), _CALC_IS_BEHIND))
        return value

    @cached_property
    def _has_ironcalc(self) -> bool:
        """It has no build for some Pythons, and is then not installed."""
        return importlib.util.find_spec("ironcalc") is not None

    def _by_ironcalc(self, formula: Formula, with_doubted: bool) -> Value:
        if not self._has_ironcalc:
            return NOT_KNOWN
        from gmtools.hosts.xlsx.formulas.engine import Engine, Unproven

        if with_doubted not in self._engines:
            unsettled = self._stale | self._doubted if with_doubted else self._stale
            self._engines[with_doubted] = Engine(self._catalogue, self._saved, unsettled)
        if self._book.calculation.get("fullPrecision") not in ("0", "false"):
            with suppress(Unproven):
                return self._engines[with_doubted].value(formula)
        return NOT_KNOWN

    @cached_property
    def _recalculation(self) -> "Recalculation | None":
        """LibreOffice is started once, for all the formulas."""
        from gmtools.hosts import programs
        from gmtools.hosts.xlsx.formulas import libreoffice_copy

        if program := programs.find_in_libreoffice("soffice"):
            try:
                formulas = (self._catalogue, self._stale, self._doubted)
                return libreoffice_copy.recalculate(
                    program, self._book.package.to_bytes(), *formulas
                )
            except libreoffice_copy.Failure as failure:
                self._failure = f" LibreOffice was tried, and {failure}."
        return None

    def refusal(self, cell: Cell) -> InputError:
        """For a cell whose value is not known. It names the others like it in the column too."""
        step = ""
        if self._trust is Trust.MANUAL:
            step = "set calculation to automatic, "
        elif any(formula.has_value for formula in self._stale - self._by_the_clock):
            step = "recalculate it (in Calc, Data > Calculate > Recalculate Hard), "
        advice = f"Open the workbook in Excel or Calc, {step}save it, and try again."
        if self._trust is Trust.NEVER:
            advice = (
                "An openpyxl Workbook keeps no saved values. Put a plain value here, or save the"
                " file in Excel or Calc and give gmtools its path."
            )
        message = (
            "this formula has no up-to-date saved value, and gmtools cannot be sure of working it"
            f" out.{self._failure} {advice}"
        )
        beside = (c for c in self._catalogue.formulas if c._replace(row=cell.row) == cell)
        cells = sorted({cell, *(c for c in beside if self.value(c) is NOT_KNOWN)})
        return InputError(Problem(address(*c), message) for c in cells)

    def carry_over(self, edited: Structure, changed: Collection[Range]) -> None:
        """Leave no saved value in the edited workbook that these changes have made stale."""
        trust = Trust.OUTDATED if self._found_outdated else self._trust
        catalogue = FormulaCatalogue(edited)
        with_values = {f for f in catalogue.formulas.values() if f.has_value}
        stale = with_values
        if with_values and trust is not Trust.OUTDATED:
            stale = with_values & catalogue.reached_from(changed)
        for _, cell in saved.cells_to_change(edited, stale):
            saved.drop_value(cell)
        if with_values - stale:
            saved.seal(edited, trust)


def _same(value: Value, as_saved: Value) -> bool:
    if isinstance(value, int | float) and isinstance(as_saved, int | float):
        return math.isclose(value, as_saved, rel_tol=1e-13)
    return value == as_saved or (isinstance(value, Faulty) and isinstance(as_saved, Faulty))
