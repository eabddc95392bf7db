"""Add rules: copies a pack, or another GM's own rules, into a game."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from gmtools import english
from gmtools.actions.open_book import Book, OpenBook, folder_at_home
from gmtools.cells import AddSheet, Edit, Host
from gmtools.core.own_state import Of
from gmtools.mechanics.own_rules.sheets import Stats
from gmtools.names import closest
from gmtools.problems import Findings, InputError, Problem, quote
from gmtools.workbook import help_sheet, rule_packs
from gmtools.workbook.gamebook import GameBook
from gmtools.workbook.memory_book import after_edits, merged
from gmtools.workbook.rule_copies import RuleCopy, desk_sheets, missing_sheets
from gmtools.workbook.rule_packs import Pack, RuleSet
from gmtools.workbook.sheets.panels import PacksSheet
from gmtools.workbook.table import Tables


@dataclass(frozen=True)
class AddedRules:
    """`clashes` are the GM's rows that were kept. `packs` are all that come with gmtools."""

    summary: str
    sources: tuple[str, ...]
    clashes: tuple[Problem, ...]
    warnings: tuple[Problem, ...]
    added_sheets: tuple[str, ...]
    packs: tuple[Pack, ...]
    backup: Path | None = None


def add_rules(book: Book, *sources: Book, dry_run: bool = False) -> AddedRules:
    """Copy rules from each source: the name of a pack, or another game's workbook.

    Nothing of the game's is overwritten. With no source, only the sheets for rules are added.
    Raises InputError, with nothing written, if the game's rules would then have a fault.
    """
    opened = OpenBook(book, to_change=not dry_run)
    return _add(opened, [_rules_in(source) for source in sources], dry_run)


def add_chosen(host: Host) -> AddedRules:
    """The same for each row with a yes on Rule Packs. A file is looked for beside the workbook."""
    opened, findings, sets = OpenBook(host), Findings(), dict[str, RuleSet]()
    for row in Tables(host, findings)[PacksSheet].complete_rows():
        if row[PacksSheet.add]:
            with findings.gathering(row.where(PacksSheet.pack)):
                name = row[PacksSheet.pack]
                sets[name] = _rules_in(name, opened.folder or folder_at_home())
    findings.stop_on_problems()
    return _add(opened, list(sets.values()), chosen=list(sets))


def add_stats(host: Host, stats: Sequence[tuple[Of, str]]) -> AddedRules:
    """Make stats of columns that the GM keeps beside their nations or territories."""
    rules = RuleSet("your columns", {sheet: [] for sheet in rule_packs.RULE_COLUMNS})
    rules.rows[Stats] = [{Stats.stat.name: label, Stats.of.name: of.value} for of, label in stats]
    return _add(OpenBook(host), [rules])


def _rules_in(source: Book, folder: Path = Path()) -> RuleSet:
    if isinstance(source, str) and (pack := rule_packs.pack_named(source)):
        return rule_packs.from_pack(pack)
    if isinstance(source, str) and not Path(source).suffix:
        names = [pack.name for pack in rule_packs.packs()]
        near = closest(source, names, whole=True)
        choices = english.join([*names, "the file name of another game's workbook"], "or")
        advice = f"Did you mean {near}?" if near else f"Use {choices}."
        raise InputError(f"No rule pack {quote(source)}. {advice}")
    source = folder / source if isinstance(source, str) else source
    name = source.name if isinstance(source, Path) else "the other workbook"
    try:
        return rule_packs.from_workbook(OpenBook(source).host, name)
    except InputError as error:
        places = (", ".join(filter(None, (name, p.where))) for p in error.problems)
        messages = (problem.message for problem in error.problems)
        raise InputError(map(Problem, places, messages)) from None


def _add(
    opened: OpenBook, sets: Sequence[RuleSet], dry_run: bool = False, chosen: Sequence[str] = ()
) -> AddedRules:
    host, copies = opened.host, list[RuleCopy]()
    edits = missing_sheets(host)
    sheets = [edit.sheet for edit in edits if isinstance(edit, AddSheet)]
    for rules in sets:
        copies.append(RuleCopy(after_edits(host, edits), rules))
        edits = merged(edits + copies[-1].edits)
    if sets:
        edits = merged(edits + _checked(after_edits(host, edits), copies))
    results = {name: copy.summary for name, copy in zip(chosen, copies, strict=False)}
    edits = merged(edits + desk_sheets(after_edits(host, edits), results))
    with suppress(InputError):  # A game that cannot be read can still be given its sheets.
        game = GameBook(after_edits(host, edits), with_orders=False, lenient=True)
        edits = merged(edits + help_sheet.refresh(game, add=True))
    if dry_run:
        opened.stop_on_obstacles(edits)
    told = [f"Added the sheets {english.join(sheets)}."] if sheets else []
    told += (copy.summary for copy in copies)
    return AddedRules(
        summary=" ".join(told) or "The game has its sheets for rules.",
        sources=tuple(rules.name for rules in sets),
        clashes=tuple(clash for copy in copies for clash in copy.clashes),
        added_sheets=tuple(edit.sheet for edit in edits if isinstance(edit, AddSheet)),
        packs=tuple(rule_packs.packs()),
        backup=opened.commit(edits, "adding rules") if edits and not dry_run else None,
        warnings=(*opened.warnings(), *(note for copy in copies for note in copy.notes)),
    )


def _checked(host: Host, copies: Sequence[RuleCopy]) -> list[Edit]:
    """Gives each new stat its column. A fault in a row that is not written is told by its name."""
    try:
        book = GameBook(host, with_orders=False)
    except InputError as error:
        origins = {cell: name for copy in copies for cell, name in copy.origins.items()}
        faults = [Problem(origins.get(p.where, p.where), p.message) for p in error.problems]
        raise InputError(faults) from None
    book.own_rules.write()
    return book.tables.edits()
