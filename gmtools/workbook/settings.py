"""Reads the two sheets of named values, Settings and Rules."""

from collections.abc import Iterable
from typing import Any, TypeVar

from gmtools.model.game import Switches
from gmtools.model.rule_values import RULE_VALUES, Rules, rules_from
from gmtools.model.rule_values.declaring import RuleValue
from gmtools.names import closest, squeeze
from gmtools.problems import quote
from gmtools.workbook.kinds import Flag, Kind, Whole
from gmtools.workbook.schema import Column
from gmtools.workbook.sheets import rules as declared
from gmtools.workbook.sheets.rules import RuleSheet, Setting, Settings
from gmtools.workbook.table import Row, Table

T = TypeVar("T")


def rows_by_name(table: Table, column: Column[str], names: Iterable[str]) -> dict[str, Row]:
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
    for row in strangers:
        if near := closest(row[column], set(known.values()) - set(rows), 80, whole=True):
            row.problem(column, f"no such name as {quote(row[column])}. Did you mean {near}?")
        else:
            row.warn(column, f"gmtools does not use {quote(row[column])}, and leaves it alone.")
    return rows


class SettingValues:
    def __init__(self, table: Table) -> None:
        self.table = table
        self._rows = rows_by_name(table, Settings.setting, (s.name for s in declared.SETTINGS))
        self._values: dict[Setting[Any], Any] = {
            setting: row.read_as(Settings.value, setting.kind)
            for setting in declared.SETTINGS
            if (row := self._rows.get(setting.name))
        }

    def __getitem__(self, setting: Setting[T]) -> T:
        value: T = self._values.get(setting, setting.kind.blank)
        return value

    def where(self, setting: Setting[Any]) -> str:
        row = self._rows.get(setting.name)
        return row.where(Settings.value) if row else self.table.title

    def put(self, setting: Setting[T], value: T) -> None:
        row = self._rows.get(setting.name)
        if row is None:
            number = self.table.append(
                {Settings.setting: setting.name, Settings.meaning: setting.meaning}
            )
            self.table.set_cell(number, Settings.value, setting.kind.write(value))
        elif value != self[setting]:
            self.table.set_cell(row.number, Settings.value, setting.kind.write(value))

    def switches(self) -> Switches:
        return Switches(
            defcon=self[declared.USE_DEFCON],
            expansion=self[declared.USE_EXPANSION],
            satisfaction=self[declared.USE_SATISFACTION],
            automatic_defcon=self[declared.AUTOMATIC_DEFCON],
            power_draw=self[declared.POWER_DRAW],
        )


def kind_of(value: RuleValue) -> Kind[Any]:
    if isinstance(value.default, bool):
        return Flag(value.default, spelt_out=True)
    return Whole(value.default, value.low, value.high, value.percent)


def read_rules(table: Table) -> Rules:
    rows = rows_by_name(table, RuleSheet.name, (value.name for value in RULE_VALUES))
    return rules_from(
        {
            value.name: rows[value.name].read_as(RuleSheet.value, kind_of(value))
            for value in RULE_VALUES
            if value.name in rows
        }
    )
