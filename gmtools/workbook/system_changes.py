"""Changing the rule systems in mid-game: what cannot work, and what has to be added."""

from collections.abc import Collection
from typing import Any

from gmtools import english, resources
from gmtools.core.columns import Setting, Sheet
from gmtools.core.military import Domain, RatedUnit, Rating
from gmtools.core.systems import System
from gmtools.mechanics.dice_combat import UnitTypes, Upgrades
from gmtools.mechanics.ratio_combat import Catalogue
from gmtools.names import squeeze
from gmtools.workbook.memory_book import MemoryGrid
from gmtools.workbook.new_book.content import Record, read_csv
from gmtools.workbook.settings import RuleValues, SettingValues
from gmtools.workbook.sheets import GAME_SHEETS, RULE_SHEETS
from gmtools.workbook.sheets import rules as declared
from gmtools.workbook.sheets.rules import RuleSheet
from gmtools.workbook.table import Row, Table, Tables

_STOCK = {System.DICE: "units-1960", System.RATIO: "units-ratio"}
_CHANGES: dict[tuple[System, System], tuple[Setting[Any], str]] = {
    (System.IP, System.TREASURY): (
        declared.ECONOMY,
        "land no longer yields anything, so give each nation an Income on Nations. Prices on Unit"
        " Types and Rules are now read as shekels.",
    ),
    (System.TREASURY, System.IP): (
        declared.ECONOMY,
        "treasuries are set aside, and land now yields IP. Prices on Unit Types and Rules are now"
        " read as IP, so you may want to lower them.",
    ),
    (System.DICE, System.RATIO): (
        declared.COMBAT,
        "armies, air wings, nukes and fleets are set aside. Only what is on Forces now fights.",
    ),
    (System.RATIO, System.DICE): (
        declared.COMBAT,
        "Forces is set aside. Only the armies on Nations and the ships on Fleets now fight.",
    ),
}


def prepare(tables: Tables, settings: SettingValues) -> None:
    """Before any rows are read: refuse a mix that cannot work, and stock a new one."""
    layout = tables.layout
    if layout.switches.has(System.COVERT) and not layout.switches.has(System.RATIO):
        message = "covert action needs covert teams and garrisons, which only Ratio combat has."
        tables.findings.problem(settings.where(declared.USE_COVERT), f"{message} Set this to no.")
    _check_dice_units(tables[UnitTypes])
    for (old, new), (setting, advice) in _CHANGES.items():
        if old in layout.laid_out and layout.is_new(new):
            tables.findings.warn(settings.where(setting), advice)
    _add_stock_units(tables)


def lay_out(tables: Tables, settings: SettingValues, rules: RuleValues) -> None:
    """Give a system that was just switched on its sheets, columns and rows on Rules.

    A workbook also gets the rows for numbers that are newer than it is.
    """
    layout = tables.layout
    if any(map(layout.is_new, System)):
        for sheet in (*GAME_SHEETS, *RULE_SHEETS):
            tables[sheet].lay_out()
        systems = layout.laid_out | layout.switches.systems
        settings.put(declared.LAID_OUT, tuple(s.value for s in System if s in systems))
    if tables[RuleSheet].exists or any(map(layout.is_new, System)):
        rules.add_missing_rows()


def _kinds(table: Table) -> set[str]:
    kind = table.sheet.columns[1]
    return {squeeze(str(row.saved(kind))) for row in table.rows}


def _check_dice_units(table: Table) -> None:
    """One refusal for a ratio game's catalogue, in place of a complaint about each row."""
    wanted = (UnitTypes.hp, UnitTypes.damage, UnitTypes.shipyard)
    missing = [column.name for column in wanted if column not in table.positions]
    if missing and not _kinds(table).isdisjoint(map(squeeze, Domain)):
        message = (
            f"dice combat needs its own units, and this sheet has no {english.join(missing, 'or')}"
            " column. Rename the sheet, and gmtools adds the stock one; or set Combat to Ratio."
        )
        table.findings.problem(table.address(table.header_row, 1), message)
        table.findings.stop_on_problems()


def check_ratings(table: Table, units: Collection[RatedUnit]) -> None:
    """A sheet with Attack and Defence needs no other rating, and the other way round."""
    if not (table.columns and table.exists and table.readable):
        return
    has_values = any(unit.attack or unit.defence for unit in units)
    wanted = (Catalogue.attack.name, Catalogue.defence.name) if has_values else tuple(Rating)
    missing = [name for name in wanted if all(name != c.name for c in table.positions)]
    where = table.address(table.header_row, 1)
    if missing:
        message = (
            f"ratio combat needs ratings, and this sheet has no {english.join(missing, 'or')}"
            " column. Add the columns; or rename this sheet, and gmtools adds the stock one; or"
            " set Combat to Dice."
        )
        table.findings.problem(where, message)
    elif units and not has_values and not any(unit.ratings for unit in units):
        message = "ratio combat needs ratings. Fill in Ground, AAW, ASuW and ASW."
        table.findings.problem(where, message)


def _add_stock_units(tables: Tables) -> None:
    is_new, catalogue = tables.layout.is_new, tables[Catalogue]
    if is_new(System.DICE) and not tables[UnitTypes].exists:
        _add_rows(tables[UnitTypes], _stock(System.DICE, UnitTypes))
        if not tables[Upgrades].exists:
            _add_rows(tables[Upgrades], _stock(System.DICE, Upgrades))
    if is_new(System.RATIO) and not catalogue.exists:
        _add_rows(catalogue, _stock(System.RATIO, Catalogue))
    elif is_new(System.COVERT) and catalogue.rows and "covert" not in _kinds(catalogue):
        units = _stock(System.RATIO, Catalogue)
        _add_rows(catalogue, [u for u in units if u[Catalogue.domain.name] == Domain.COVERT])


def _stock(system: System, sheet: type[Sheet]) -> list[Record]:
    return read_csv(resources.TEMPLATES / _STOCK[system] / f"{sheet.title}.csv", sheet.title)


def _add_rows(table: Table, records: list[Record]) -> None:
    """They are read like the GM's own rows now, and written with the turn's other edits."""
    for record in records:
        cells = {column: record[column.name] for column in table.columns if column.name in record}
        number = table.append_cells(cells)
        grid = MemoryGrid({number: {table.positions[c]: cell for c, cell in cells.items()}})
        table.rows.append(Row(table, grid, number))
