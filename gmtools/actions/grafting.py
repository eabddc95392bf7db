"""Carries out a plan of adoption on a copy of a workbook's bytes."""

from gmtools.hosts import files
from gmtools.hosts.xlsx.book import XlsxBook
from gmtools.problems import InputError, Problem
from gmtools.workbook import panels
from gmtools.workbook.adopting.completing import Completion
from gmtools.workbook.adopting.plan import Plan, declared, unused
from gmtools.workbook.adopting.planning import Planner
from gmtools.workbook.gamebook import GameBook
from gmtools.workbook.making.book import make_workbook
from gmtools.workbook.making.models import OnlySheets
from gmtools.workbook.naming import among
from gmtools.workbook.sheets.mapping import MappingSheet
from gmtools.workbook.sheets.panels import START


class Graft:
    """The added sheets come from a new workbook of the same game, and so look like one."""

    def __init__(self, data: bytes, planner: Planner, plan: Plan, buttons: bool) -> None:
        self.host, self.plan, self._planner = XlsxBook(data), plan, planner
        with files.scratch_work():
            self._buttons, self._donor = buttons, make_workbook(plan.content, buttons=buttons)
        self.added: list[str] = []
        self._add_sheets()
        self._write_mapping()
        completion = Completion(self.host, plan, planner.is_game)
        self.host.apply(completion.edits())
        self.columns, self.notes = completion.columns, [*self._old_start(), *completion.notes]

    def _add_sheets(self) -> None:
        tabs, ours, plan = self.host.tab_names(), XlsxBook(self._donor).sheet_names(), self.plan
        if not self._planner.is_game:
            plan.name_the_rest(tabs, ours)
        elif self._buttons and among(tabs, [self._title(START)]):
            plan.names[START, ""] = unused(START, tabs)
        titles = {title: self._title(title) for title in ours}
        wanted = [title for title in ours if not among(tabs, [titles[title]])]
        if wanted:
            names = None if self._planner.is_game else plan.lookups()
            self.host.take_sheets(self._donor, wanted, titles, names)
        self.added += [titles[title] for title in wanted]

    def _title(self, ours: str) -> str:
        naming = self._planner.naming
        found = (naming.find(sheet) for sheet in declared() if sheet.title == ours)
        return self.plan.names.get((ours, "")) or next(found, None) or naming.title(ours)

    def _write_mapping(self) -> None:
        title = MappingSheet.title
        if self.plan.names and not among(self.host.sheet_names(), [title]):
            content = OnlySheets(chosen={MappingSheet: MappingSheet.columns})
            self.host.take_sheets(make_workbook(content, buttons=False), [title], {}, None)
            self.added.append(title)
        self.host.apply(self.plan.mapping_edits(self.host))

    def _old_start(self) -> list[Problem]:
        if not self._planner.is_game or (START, "") not in self.plan.names:
            return []
        message = f"the buttons are on {self._title(START)}, which takes this sheet's place."
        return [Problem(self._planner.naming.title(START), message)]

    def problems(self) -> tuple[Problem, ...]:
        try:
            GameBook(self.host)
        except InputError as error:
            return error.problems
        return ()

    def finish(self) -> None:
        """Add the macros, and fill in what gmtools shows on the added sheets."""
        if self._buttons:
            self.notes += self.host.take_macros(self._donor)
        if not self.added:
            return
        edits, problems = [], self.problems()
        if not problems:
            edits = GameBook(self.host).edits()
        headline = "Mend these before the first turn." if problems else "Ready for orders."
        edits += panels.show_report(self.host, headline, problems) or []
        self.host.apply([edit for edit in edits if edit.sheet in self.added])
