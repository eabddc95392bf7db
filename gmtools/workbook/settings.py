"""Reads the two sheets of named values, Settings and Rules."""

from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from typing import Any, TypeVar

from gmtools.cells import Plain
from gmtools.core.cell_kinds import Exact, Flag, Kind, Whole
from gmtools.core.columns import Column, Layout, Setting
from gmtools.core.rule_values import RULE_VALUES, rules_from, values_in_play
from gmtools.core.rule_values.declaration import RuleValue
from gmtools.core.systems import Switches, System
from gmtools.names import closest, squeeze
from gmtools.problems import quote
from gmtools.workbook.sheets import rules as declared
from gmtools.workbook.sheets.rules import RuleSheet, Settings
from gmtools.workbook.table import Row, Table

T = TypeVar("T")


def _rows_by_name(table: Table, column: Column[str], names: Iterable[str]) -> dict[str, Row]:
    """A near miss of a name that is absent is a problem; any other stranger is the GM's note."""
    known = {squeeze(name): name for name in names}
    rows: dict[str, Row] = {}
    strangers = []
    for row in table.complete_rows():
        name = known.get(squeeze(row[column]))
        if name is None:
            strangers.append(row)
        elif rows.setdefault(name, row) is not row:
            row.problem(column, f"{name} is also in row {rows[name].number}. Keep one of the two.")
    absent = set(known.values()) - set(rows) - {s.name for s in declared.SETTINGS if s.is_late}
    for row in (row for row in strangers if row.saved(Settings.meaning) != declared.A_STAT):
        if near := closest(row[column], absent, 80, whole=True):
            row.problem(column, f"no such name as {quote(row[column])}. Did you mean {near}?")
        else:
            row.warn(column, f"gmtools does not use {quote(row[column])}, and leaves it alone.")
    return rows


class SettingValues:
    def __init__(self, table: Table) -> None:
        self.table = table
        self._rows = _rows_by_name(table, Settings.setting, (s.name for s in declared.SETTINGS))
        self._values: dict[Setting[Any], Any] = {
            setting: row.read_as(Settings.value, setting.kind)
            for setting in declared.SETTINGS
            if (row := self._rows.get(setting.name)) and not setting.is_late
        }
        ours = set(self._rows.values())
        self.strangers = [row for row in table.rows if row not in ours and row[Settings.setting]]
        """The rows that are the GM's own."""

    def claim(self, row: Row | None) -> None:
        """One of the GM's own rows is in use after all, as a stat of the world."""
        warnings = self.table.findings.warnings
        warnings[:] = (w for w in warnings if not row or w.where != row.where(Settings.setting))

    def row_of(self, setting: Setting[Any]) -> Row | None:
        return self._rows.get(setting.name)

    def __getitem__(self, setting: Setting[T]) -> T:
        if setting.is_late and (row := self._rows.get(setting.name)):
            return row.read_as(Settings.value, setting.kind)
        value: T = self._values.get(setting, setting.kind.blank)
        return value

    def has(self, setting: Setting[Any]) -> bool:
        return setting.name in self._rows

    def is_blank(self, setting: Setting[Any]) -> bool:
        row = self._rows.get(setting.name)
        return row is None or not row.is_filled(Settings.value)

    def where(self, setting: Setting[Any]) -> str:
        row = self._rows.get(setting.name)
        return row.where(Settings.value) if row else self.table.title

    def put(self, setting: Setting[T], value: T) -> None:
        row, cell = self._rows.get(setting.name), setting.kind.write(value)
        if row is None:
            self.table.append_cells(setting_row(setting) | {Settings.value: cell})
        elif value != self[setting]:
            self.table.set_cell(row.number, Settings.value, cell)

    def layout(self) -> Layout:
        known = {squeeze(system): system for system in System}
        laid_out = (known.get(squeeze(name)) for name in self[declared.LAID_OUT])
        return Layout(_switches(self.__getitem__), frozenset(filter(None, laid_out)))


def switches_in(typed: Mapping[str, Plain]) -> Switches:
    """The rule systems that are on, given the settings' cells by their squeezed names."""

    def value_of(setting: Setting[Any]) -> Any:
        cell = typed.get(squeeze(setting.name))
        return setting.kind.blank if cell is None or cell == "" else setting.kind.read(cell)

    return _switches(value_of)


def _switches(value_of: Callable[[Setting[Any]], Any]) -> Switches:
    """The rule systems that are on, given a way to look up each setting's value."""
    optional = {
        System.DEFCON: declared.USE_DEFCON,
        System.EXPANSION: declared.USE_EXPANSION,
        System.SATISFACTION: declared.USE_SATISFACTION,
        System.BLOCS: declared.USE_BLOCS,
        System.COVERT: declared.USE_COVERT,
        System.AUTOPILOT: declared.AUTOPILOT,
    }
    chosen = [System(value_of(setting).value) for setting in (declared.ECONOMY, declared.COMBAT)]
    chosen += [system for system, switch in optional.items() if value_of(switch)]
    if System.SATISFACTION in chosen or System.COVERT in chosen:
        chosen.append(System.REBELS)
    return Switches(
        systems=frozenset(chosen),
        automatic_defcon=value_of(declared.AUTOMATIC_DEFCON),
        power_draw=value_of(declared.POWER_DRAW),
    )


def setting_row(setting: Setting[Any]) -> dict[Column[Any], Plain]:
    """A setting's row on Settings, as it is in the stock game."""
    stock = setting.kind.write(setting.kind.blank)
    return {
        Settings.setting: setting.name,
        Settings.value: stock,
        Settings.meaning: setting.meaning,
    }


def rule_kind(value: RuleValue) -> Kind[Any]:
    """How the cell of a value on Rules is read and written."""
    if isinstance(value.default, bool):
        return Flag(value.default, spelt_out=True)
    if isinstance(value.default, Fraction):
        return Exact(value.default, value.low, value.percent)
    return Whole(value.default, value.low, value.high, value.percent)


def rule_row(value: RuleValue) -> dict[Column[Any], Plain]:
    """A value's row on Rules, as it is in the stock game."""
    return {
        RuleSheet.rule: value.rule,
        RuleSheet.name: value.name,
        RuleSheet.value: rule_kind(value).write(value.default),
        RuleSheet.source: value.source,
        RuleSheet.meaning: f"{value.meaning}.",
    }


class RuleValues:
    def __init__(self, table: Table, switches: Switches) -> None:
        self._table, self._in_play = table, values_in_play(switches)
        self._rows = _rows_by_name(table, RuleSheet.name, (value.name for value in RULE_VALUES))
        typed = (value for value in RULE_VALUES if value.name in self._rows)
        self.rules = rules_from(
            {v.name: self._rows[v.name].read_as(RuleSheet.value, rule_kind(v)) for v in typed}
        )

    def add_missing_rows(self) -> None:
        for value in self._in_play:
            if value.name not in self._rows:
                self._table.append_cells(rule_row(value))
