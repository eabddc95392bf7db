"""Rules to copy into a game: one of gmtools' packs, or another workbook's own."""

import tomllib
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from gmtools import english, limits, resources
from gmtools.cells import Faulty, Host, Plain, address
from gmtools.core.columns import Column, Sheet
from gmtools.core.own_state import WORLD, Of
from gmtools.formulas import values
from gmtools.mechanics.own_rules.compiled import Name
from gmtools.mechanics.own_rules.sheets import Actions, Events, Modifiers, Stats, Votes
from gmtools.names import squeeze
from gmtools.problems import InputError, Problem
from gmtools.workbook.gamebook import GameBook
from gmtools.workbook.gm_cells import SHEETS
from gmtools.workbook.new_book.content import Content, Record
from gmtools.workbook.sheet_names import among
from gmtools.workbook.sheets.panels import PacksSheet
from gmtools.workbook.table import Row

_PACKS = resources.TEMPLATES / "packs"
_OF_ONE_GAME = (
    *(Votes.turn, Votes.target, Votes.proposer),
    *(Votes.yes, Votes.no, Votes.abstain, Votes.result),
)
RULE_COLUMNS: dict[type[Sheet], tuple[Column[Any], ...]] = {
    sheet: tuple(column for column in sheet.columns if column not in _OF_ONE_GAME)
    for sheet in (Stats, Actions, Events, Modifiers, Votes)
}
"""The cells that say what a rule is, and not how a game stands."""
Cells = dict[int, dict[int, Plain]]


class Pack(NamedTuple):
    name: str
    title: str
    about: str


def packs() -> list[Pack]:
    """Those that come with gmtools."""
    found = []
    for path in sorted(_PACKS.glob("*/pack.toml")):
        told = tomllib.loads(path.read_text(encoding="utf-8"))
        found.append(Pack(path.parent.name, told["title"], " ".join(told["about"].split())))
    return found


def listing() -> list[Record]:
    """Their rows on Rule Packs."""
    name, about = PacksSheet.pack.name, PacksSheet.about.name
    return [{name: pack.name, about: f"{pack.title}. {pack.about}"} for pack in packs()]


def pack_named(words: str) -> Pack | None:
    """By its name or its title, in any letter case or spacing."""
    return next((p for p in packs() if squeeze(words) in map(squeeze, p[:2])), None)


@dataclass
class RuleSet:
    """`columns` has the values of each column that the rules name, by subject.

    The world's are rows of Settings. `lists` has the cells of each sheet that the rules read.
    """

    name: str
    rows: dict[type[Sheet], list[Record]] = field(default_factory=dict)
    columns: dict[tuple[Of, str], dict[str, Plain]] = field(default_factory=dict)
    lists: dict[str, Cells] = field(default_factory=dict)
    money: str = ""
    """The stat that is the money of the game that they come from, if one is."""
    notes: list[Problem] = field(default_factory=list)


def from_pack(pack: Pack) -> RuleSet:
    content, rules = Content(), RuleSet(pack.name)
    content.add_folder(_PACKS / pack.name)
    rules.rows = {sheet: content.tables.pop(sheet.title, []) for sheet in RULE_COLUMNS}
    for of, sheet in SHEETS.items():
        for record in content.tables.pop(sheet.title, []):
            subject = str(record.pop(sheet.columns[0].name))
            for label, cell in record.items():
                rules.columns.setdefault((of, label), {})[subject] = cell
    for title, records in content.tables.items():
        headers = list(dict.fromkeys(header for record in records for header in record))
        lines: list[Record] = [{header: header for header in headers}, *records]
        rules.lists[title] = {
            number: {c: line[header] for c, header in enumerate(headers, 1) if header in line}
            for number, line in enumerate(lines, 1)
        }
    return rules


def from_workbook(host: Host, name: str) -> RuleSet:
    """Only its rules have to be sound. Its GM may well have cleared the Dice Secret to share it."""
    book, rules = GameBook(host, with_orders=False, lenient=True), RuleSet(name)
    titles = {book.tables[sheet].title for sheet in RULE_COLUMNS}
    if faults := [p for p in book.findings.problems if p.where.rpartition("!")[0] in titles]:
        raise InputError(faults)
    rulebook, dictionary = book.game.own.rulebook, book.own_rules.dictionary
    for sheet, columns in RULE_COLUMNS.items():
        rows = [row for row in book.tables[sheet].rows if sheet is not Votes or _is_standing(row)]
        rules.rows[sheet] = [
            {column.name: row[column] for column in columns if row.is_filled(column)}
            | {c.name: row.text(c) for c in columns if row.is_filled(c) and c.kind.choices()}
            for row in rows
            if sheet is not Votes or row[Votes.name] in rulebook.proposable
        ]
    if not any(rules.rows.values()):
        raise InputError("This workbook has no rules of its own to copy.")
    for of in (*SHEETS, Of.WORLD):
        own = dictionary.cells.headers(of)
        for each in (n for n in dictionary.names[of].values() if own.get(n.label)):
            if not each.is_stat:
                rules.columns[of, each.label] = dict(_lasting_values(book, each))
            if each.formula_cells:
                message = f"{each.label} has Excel formulas in {name}. Copy those yourself."
                rules.notes.append(Problem("", message))
    for sheet_read in sorted(dictionary.sheets_read):
        if title := among(host.sheet_names(), [sheet_read]):
            rules.lists[title] = _cells_on(host, title, rules)
    rules.money = book.game.own.money
    return rules


def _is_standing(motion: Row) -> bool:
    """Each time that it is proposed, a copy of it is made with a Turn."""
    return not motion.is_filled(Votes.turn) and not motion.is_filled(Votes.result)


def _lasting_values(book: GameBook, name: Name) -> Iterator[tuple[str, Plain]]:
    """What no rule changes on the map or on Settings. All else is how that game stands."""
    if name.of is not Of.NATION and name not in book.own_rules.dictionary.written:
        for subject, value in book.game.own.values[name.key].items():
            if subject == WORLD or subject not in name.formula_cells:
                yield subject, values.to_cell(value)


def _cells_on(host: Host, title: str, rules: RuleSet) -> Cells:
    grid, cells, formulas = host.read(title, 1, limits.ROWS_IN_A_LIST), Cells(), []
    for row, column in ((r, c) for r, filled in grid.filled.items() for c in filled):
        value = grid.value(row, column)
        if value is not None and not isinstance(value, Faulty):
            cells.setdefault(row, {})[column] = value
        if grid.is_formula(row, column):
            formulas.append(address(title, row, column))
    if formulas:
        few = english.join(english.shortened(formulas, 3))
        message = f"The Excel formulas of {rules.name} in {few} come as their values."
        rules.notes.append(Problem("", message))
    return cells
