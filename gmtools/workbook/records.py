"""Reads each sheet of records into the game, and writes back what the rules have changed."""

from collections.abc import Iterator
from dataclasses import replace
from operator import attrgetter
from typing import Any

from gmtools.core.cell_kinds import NAMES
from gmtools.core.columns import Column
from gmtools.core.game import Game
from gmtools.core.record_sheets import BoundColumns, Indexes, RecordSheet, Snapshot
from gmtools.names import fold
from gmtools.workbook.table import Row, Table


class Records:
    """One sheet's rows, each with its record in the game.

    A sheet that gives things their names is read at once, so that other cells can refer to them.
    All else waits for `link`.
    """

    def __init__(self, table: Table, sheet: type[RecordSheet[Any]], game: Game) -> None:
        self._table, self._sheet, self._game = table, sheet, game
        self._key, self._kept = sheet.columns[0], attrgetter(sheet.kept_in)(game)
        self.rows: dict[Any, Row] = {}
        """By the record's name, or else by its place in the list."""
        self._added: dict[Any, int] = {}
        if sheet.one_row_a_name and not self._key.refers_to:
            self._read_names()

    def _read_names(self) -> None:
        table, key, limit = self._table, self._key, self._sheet.most_rows
        if limit and len(table.rows) > limit:
            message = f"{len(table.rows):,} rows are over the limit of {limit:,}."
            table.findings.problem(table.title, message)
            table.findings.stop_on_problems()
        firsts: dict[str, Row] = {}
        for row in table.complete_rows():
            if (first := firsts.setdefault(fold(row[key]), row)) is row:
                self.rows[row[key]] = row
            else:
                advice = "Rename or clear one of the two."
                row.problem(key, f"{row[key]} is also in {table.line(first.number)}. {advice}")
        for name, row in self.rows.items():
            self._kept[name] = self._sheet.read(row, name=name)

    def link(self, names: Indexes) -> None:
        """Read the cells that refer to other rows, and have the sheet complete its records."""
        sheet, kept = self._sheet, self._kept
        if not sheet.one_row_a_name:
            found = ((row, sheet.read(row)) for row in self._table.complete_rows())
            rows = [(row, self._linked(row, record, names)) for row, record in found if record]
            self.rows = {place: row for place, (row, _) in enumerate(rows)}
        else:
            if self._key.refers_to:
                self._read_figures(names)
            else:
                kept |= {n: self._linked(row, kept[n], names) for n, row in self.rows.items()}
            rows = [(row, kept[name]) for name, row in self.rows.items()]
        for group in sheet.groups:
            for row, record in rows:
                _fill(record, group, row, names)
        for columns in (sheet, *sheet.groups):
            columns.complete(rows, self._game, names)
        for _, record in rows if not sheet.one_row_a_name else ():
            kept.append(record)

    def _linked(self, row: Row, record: Any, names: Indexes) -> Any:
        fields = self._sheet.fields.items()
        return replace(record, **{f: _value(row, c, names) for c, f in fields if c.refers_to})

    def _read_figures(self, names: Indexes) -> None:
        """A row for each of something that another sheet has named."""
        for row in self._table.complete_rows():
            if not (name := _value(row, self._key, names)):
                continue
            if (first := self.rows.setdefault(name, row)) is not row:
                message = f"{name} is also in {row.table.line(first.number)}. Keep one of the two."
                row.problem(self._key, message)
            elif name in self._kept:
                _fill(self._kept[name], self._sheet, row, names)
            else:
                self._kept[name] = self._sheet.read(row)

    def _records(self) -> Iterator[tuple[Any, Any]]:
        if not self._sheet.one_row_a_name:
            return enumerate(self._kept)
        return iter(
            sorted(self._kept.items()) if self._sheet.sorts_new_rows else self._kept.items()
        )

    def write(self, now: Snapshot) -> None:
        """Only the cells that differ are touched. A new record with no cells gets no row."""
        sheet, table = self._sheet, self._table
        for key, record in self._records() if table.columns and not sheet.read_only else ():
            row = self.rows.get(key)
            cells = sheet.cells(record, row, now)
            for group in sheet.groups:
                cells |= group.cells(record, row, now)
            if cells and sheet.one_row_a_name:
                cells[self._key] = key
            shown = {c: cells[c] for c in table.columns if c in cells}
            if row:
                table.store(row, shown)
            elif cells:
                self._added[key] = table.append(shown)

    def number_of(self, key: Any) -> int:
        """The row of a record, even of one that `write` has only just given a row."""
        return self.rows[key].number if key in self.rows else self._added[key]


def _fill(record: Any, columns: type[BoundColumns[Any]], row: Row, names: Indexes) -> None:
    holder = getattr(record, columns.within) if columns.within else record
    for column, field in columns.fields.items():
        setattr(holder, field, _value(row, column, names))


def _value(row: Row, column: Column[Any], names: Indexes) -> Any:
    """What a cell holds, with each name in it spelt as its own row spells it."""
    if not column.refers_to:
        return row[column]
    index = names[column.refers_to]
    if column.kind is NAMES:
        return row.names(column, index)
    if column.means_none and column.means_none(row[column]) and not index.named(row[column]):
        row.understand(column, "")
    return row.name(column, index)
