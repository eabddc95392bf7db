"""Adopt: makes a game of the workbook that a GM already keeps."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NoReturn

from gmtools import english
from gmtools.actions.add_rules import add_stats
from gmtools.actions.check_and_resolve import check
from gmtools.actions.open_book import Book, OpenBook, PathLike
from gmtools.cells import Host
from gmtools.core.columns import Role
from gmtools.hosts import files
from gmtools.hosts.xlsx import macros
from gmtools.hosts.xlsx.book import XlsxBook
from gmtools.mechanics.industry import IP
from gmtools.names import fold
from gmtools.problems import Findings, InputError, Problem, quote
from gmtools.workbook import help_sheet, own_figures, panels
from gmtools.workbook.adoption import reviews, stray_rows
from gmtools.workbook.adoption.game_so_far import Land
from gmtools.workbook.adoption.matches import CORE, GUESTS, Matches, Taken
from gmtools.workbook.adoption.missing_columns import Completion
from gmtools.workbook.adoption.plan import AdoptionPlan, Planner, unused
from gmtools.workbook.adoption.recogniser import DoubtfulColumn, doubts
from gmtools.workbook.adoption.usual_names import Wishes, read_wishes
from gmtools.workbook.gamebook import GameBook
from gmtools.workbook.new_book.book import make_workbook, one_sheet
from gmtools.workbook.sheet_names import NONE, Naming, among, key, spelling
from gmtools.workbook.sheets import ALL_SHEETS
from gmtools.workbook.sheets.panels import START, MappingSheet
from gmtools.workbook.sheets.world import Nations, Territories
from gmtools.workbook.table import Tables
from gmtools.workbook.table_layout import ANNEX


def examine(host: Host) -> tuple[tuple[Problem, ...], tuple[Problem, ...]]:
    """The problems of a game, or else its warnings."""
    try:
        return (), check(host).warnings
    except InputError as error:
        return error.problems, ()


class AdoptedCopy:
    """The added sheets come from a new workbook of the same game, and so look like one."""

    def __init__(self, data: bytes, planner: Planner, plan: AdoptionPlan, buttons: bool) -> None:
        self.host, self.plan, self._planner = XlsxBook(data), plan, planner
        with files.scratch_work():
            self._buttons, self._donor = buttons, make_workbook(plan.content, buttons=buttons)
        self.added: list[str] = []
        self._add_sheets()
        self._write_mapping()
        self._add_annexes()
        completion = Completion(self.host, plan, planner.is_game)
        self.host.apply(completion.edits())
        self.columns, self.notes = completion.columns, [*self._old_start(), *completion.notes]

    def _add_annexes(self) -> None:
        naming, layout = Naming(self.host), self.plan.content.layout()
        for sheet, found in self.plan.matches.items():
            title, labels = self.plan.names[sheet.title, ANNEX], naming.labels(sheet)
            if title and not among(self.host.sheet_names(), [title]):
                lacking = (c for c in layout.columns(sheet) if c not in found.positions)
                columns = [replace(c, name=labels.get(c, c.name)) for c in lacking]
                names = {fold(name): name for name in found.values(found.keys[0]).values()}
                first = replace(found.keys[0], help=f"Its name, as on {found.title}.")
                donor = one_sheet(
                    sheet, [first, *columns], [{first.name: n} for n in names.values()]
                )
                self.host.take_sheets(
                    donor, [sheet.title], {sheet.title: title}, self.plan.lookups()
                )
                self.added.append(title)

    def _tables(self) -> Tables:
        """For what is written before the game's start is on record."""
        tables = Tables(self.host, Findings())
        tables.layout = self.plan.content.layout()
        return tables

    def take_the_game_so_far(self, keep_figures: bool) -> None:
        """Land, capitals and incomes, as the GM has them."""
        matches, layout = self.plan.matches, self.plan.content.layout()
        for found in matches.values():
            self.notes += stray_rows.told(found) if found.sheet not in GUESTS else []
            self.notes += reviews.not_in_play(found, layout)
            self.notes += reviews.unwritable(self.host, found, layout)
        if self._planner.is_game or matches.keys().isdisjoint(CORE):
            return
        land = Land(tables := self._tables(), matches)
        self.host.apply(tables.edits())
        self.notes += land.notes
        if not (book := self.read()):
            return
        self.notes += own_figures.others(book.tables, book.game, book.names.nations)
        # Land that a nation is yet to be given would add to a Bonus that stood for all its income.
        held, incomes = (
            book.game.holdings(),
            own_figures.incomes(book.tables, book.game, book.names.nations),
        )
        kept = [difference for difference in incomes if held[difference.nation]]
        table = (tables := self._tables())[IP]
        if keep_figures and kept and table.where_kept(IP.bonus) in self.added:
            rows = {book.names.nations.sole(row[IP.nation]): row for row in table.rows}
            for each in kept:
                cells = {IP.nation: each.nation} if each.nation not in rows else {}
                table.store(rows.get(each.nation), cells | {IP.bonus: each.theirs - each.ours})
            self.host.apply(tables.edits())
            self.notes += own_figures.told(
                kept,
                f"Yours is kept: the difference is each nation's Bonus on"
                f" {table.where_kept(IP.bonus)}. To go by the rules instead, clear that.",
            )

    def read(self) -> GameBook | None:
        """The game, unless something stops its reading, which the GM is then told first."""
        try:
            return GameBook(self.host, with_orders=False)
        except InputError:
            return None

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
        found = (naming.find(sheet) for sheet in ALL_SHEETS if sheet.title == ours)
        return self.plan.names.get((ours, "")) or next(found, None) or naming.title(ours)

    def _write_mapping(self) -> None:
        title = MappingSheet.title
        if self.plan.names and not among(self.host.sheet_names(), [title]):
            self.host.take_sheets(one_sheet(MappingSheet, MappingSheet.columns), [title], {}, None)
            self.added.append(title)
        self.host.apply(self.plan.mapping_edits(self.host))

    def _old_start(self) -> list[Problem]:
        if not self._planner.is_game or (START, "") not in self.plan.names:
            return []
        message = f"the buttons are on {self._title(START)}, which takes this sheet's place."
        return [Problem(self._planner.naming.title(START), message)]

    def problems(self) -> list[Problem]:
        with (findings := Findings()).gathering():
            GameBook(self.host)
        return findings.problems

    def finish(self) -> None:
        """Add the macros, and fill in what gmtools shows on the added sheets."""
        if self._buttons:
            self.notes += self.host.take_macros(self._donor)
        if not self.added:
            return
        edits, problems = [], self.problems()
        if not problems:
            edits = help_sheet.refresh(game := GameBook(self.host)) + game.edits()
        headline = "Mend these before the first turn." if problems else "Ready for orders."
        edits += panels.show_report(self.host, headline, problems) or []
        self.host.apply([edit for edit in edits if edit.sheet in self.added])


@dataclass(frozen=True)
class Adoption:
    """`to_mend` is what stands between the adopted workbook and its first turn.

    `saved` is None for a dry run, for an openpyxl Workbook, and where there was nothing to do.
    """

    taken: tuple[Taken, ...]
    added_sheets: tuple[str, ...]
    added_columns: Mapping[str, list[str]]
    added_buttons: bool
    changed: bool
    warnings: tuple[Problem, ...]
    to_mend: tuple[Problem, ...]
    saved: Path | None = None
    backup: Path | None = None
    is_new_game: bool = False
    """Whether the workbook had no nations, so that a game is only now started in it."""


def adopt(
    book: Book,
    *,
    preset: str | None = None,
    output: PathLike | None = None,
    mapping: Mapping[str, str] | None = None,
    stats: Sequence[str] = (),
    keep_figures: bool = True,
    dry_run: bool = False,
) -> Adoption:
    """Recognise the GM's sheets and columns, add what is missing, and leave all else as it is.

    `mapping` corrects the guesses, such as `{"Nations": "Sheet1", "Nations.Capital": "none"}`.
    `stats` are the headers of the GM's own columns that are to be stats. With `keep_figures`, an
    income of the GM's stands where the rules would give another.
    """
    wishes, opened = read_wishes(mapping or {}), OpenBook(book)
    path, data, target = opened.path, opened.data, _target(opened, output, dry_run)
    original = XlsxBook(data)
    planner = Planner(original, original.tab_names(), target.stem if target else "", preset)
    buttons, notes = _needs_buttons(data, target) if target else (False, [])
    if planner.is_game and preset:
        notes.append(Problem("", "This is a game already, so its own Settings stand."))
    graft = _best_graft(data, planner, wishes, buttons, notes)
    hints, matches = planner.hints(graft.plan), graft.plan.matches
    if is_new_game := not planner.is_game and _lacks_nations(matches):
        is_meant = (preset or not matches.keys().isdisjoint(CORE)) and not hints
        if not is_meant and wishes.get(key(Nations.title)) != NONE:
            _stop_without_a_game(hints)
        notes.append(Problem("", "No nations of yours were taken, so the game is a new one."))
    graft.take_the_game_so_far(keep_figures)
    graft.finish()
    graft.notes += _make_stats(graft.host, [stats] if isinstance(stats, str) else stats)
    to_mend, advice = examine(graft.host)
    if graft.plan.matches and (game := graft.read()):
        graft.notes += reviews.offers(game, graft.plan.matches)
    changed = graft.host.data != data
    is_copy = target and path and target.resolve() != path.resolve()
    saves = not dry_run and (changed or is_copy)
    taken = (found.taken(graft.plan.content.layout()) for found in graft.plan.matches.values())
    return Adoption(
        taken=tuple(table for table in taken if table.columns),
        added_sheets=tuple(graft.added),
        added_columns=graft.columns,
        added_buttons=buttons,
        changed=changed,
        warnings=tuple(dict.fromkeys((*notes, *hints, *graft.plan.notes, *graft.notes, *advice))),
        to_mend=to_mend,
        is_new_game=is_new_game,
        saved=target if saves else None,
        backup=opened.save(graft.host.data, "adopting", target) if saves else None,
    )


def _lacks_nations(matches: Matches) -> bool:
    named = ((Nations, Nations.nation), (Territories, Territories.owner))
    return not any(sheet in matches and matches[sheet].values(column) for sheet, column in named)


def _stop_without_a_game(hints: Sequence[Problem]) -> NoReturn:
    advice = (
        "No nations were found, so there is no game to adopt. gmtools looks for a table with a"
        ' header such as Nation or Country. Name yours: --map "Nations=SHEET" --map'
        ' "Nations.Nation=HEADER". To start a new game in this workbook instead: --map'
        ' "Nations=none".'
    )
    raise InputError([Problem("", advice), *hints])


def _make_stats(host: Host, headers: Sequence[str]) -> list[Problem]:
    """Raises InputError for a header that is none of the GM's own."""
    columns = reviews.own_columns(GameBook(host, with_orders=False)) if headers else []
    wanted = {spelling(header): header for header in headers}
    chosen = [column for column in columns if spelling(column.header) in wanted]
    for unknown in wanted.keys() - {spelling(column.header) for column in chosen}:
        listed = english.join([column.header for column in columns[:20]] or ["none"])
        raise InputError(
            f"No column {quote(wanted[unknown])} to make a stat of. You have {listed}."
        )
    return list(add_stats(host, [(c.of, c.header) for c in chosen]).warnings) if chosen else []


def _target(opened: OpenBook, output: PathLike | None, dry_run: bool) -> Path | None:
    """The file to write, which may be an .xlsm where the book is an .xlsx. A Workbook has none."""
    if opened.is_live:
        raise InputError("A workbook that is open in a program cannot be adopted. Give its path.")
    if opened.path is None:
        return None if dry_run else opened.target(output)
    path, target = opened.path, Path(output or opened.path)
    files.check_name(target)
    if (path.suffix.casefold(), target.suffix.casefold()) == (".xlsm", ".xlsx"):
        raise InputError("An .xlsx cannot keep the workbook's macros. End the output in .xlsm.")
    if not dry_run:
        files.check_writable(target)
    return target


def _needs_buttons(data: bytes, target: Path) -> tuple[bool, list[Problem]]:
    try:
        return target.suffix.casefold() == ".xlsm" and not macros.has_ours(data), []
    except macros.Locked as error:
        advice = "Lift that in Excel's VBA editor and adopt it again, or use the terminal."
        return False, [Problem("", f"No buttons were added, since {error}. {advice}")]


def _best_graft(
    data: bytes, planner: Planner, wishes: Wishes, buttons: bool, notes: list[Problem]
) -> AdoptedCopy:
    """Try the likeliest mapping, and again without whatever a reading of it puts in doubt."""
    refuted: set[tuple[str, str]] = set()
    while True:
        graft = AdoptedCopy(data, planner, planner.plan(wishes, refuted), buttons)
        found = doubts(graft.plan.matches, graft.problems(), wishes)
        if not found:
            return graft
        for doubt in found:
            ours = doubt.match.sheet.title
            if doubt.column.role is Role.KEY:
                refuted.add((ours, doubt.match.address(doubt.match.row, doubt.match.view.key)))
            else:
                wishes = {**wishes, key(ours, doubt.column.name): NONE}
            notes.append(_explain(doubt))


def _explain(doubt: DoubtfulColumn) -> Problem:
    found, column = doubt.match, doubt.column
    ours, theirs, what = found.sheet.title, found.title, "table on"
    if column.role is not Role.KEY:
        ours, theirs, what = f"{ours}.{column.name}", found.label(column), "column"
    cause = doubt.example.message.partition(". ")[0].removesuffix(".")
    return Problem(
        doubt.example.where,
        f"your {what} {quote(theirs)} is left alone, since it does not read as {ours}"
        f' ({cause}). To use it anyway: --map "{ours}={theirs}".',
    )
