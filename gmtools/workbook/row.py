"""One row of a table, whose cells are read as typed values."""

from typing import TYPE_CHECKING, Any, TypeVar, cast

from gmtools.cells import Faulty, Grid, Plain, Value, address
from gmtools.names import NameIndex, fold, tidy
from gmtools.problems import Unreadable
from gmtools.workbook.kinds import Kind
from gmtools.workbook.schema import Column, Lookup, Role

if TYPE_CHECKING:
    from gmtools.workbook.table import Table

T = TypeVar("T")


def is_blank(value: Value) -> bool:
    if isinstance(value, str):
        return not (value[:1].isalnum() or tidy(value))  # The first test only saves time.
    return value is None


class Row:
    """A cell is read when first asked for. One that cannot be read is reported, and is blank."""

    __slots__ = ("_grid", "_read", "_stand_in", "number", "table")

    def __init__(self, table: "Table", grid: Grid, number: int) -> None:
        self.table, self._grid, self.number = table, grid, number
        self._read: dict[Column[Any], Any] = {}
        self._stand_in: tuple[Column[str], str] | None = None

    def __getitem__(self, column: Column[T]) -> T:
        if column not in self._read:
            self._read[column] = self.read_as(column, column.kind)
        return cast(T, self._read[column])

    def read_as(self, column: Column[Any], kind: Kind[T]) -> T:
        position = self.table.positions.get(column)
        value = self._grid.value(self.number, position) if position else None
        if isinstance(value, Faulty):
            self.problem(column, f"this cell {value.why}. Mend it, or type a plain value.")
        elif position and value is not None and not is_blank(value):
            is_number = not isinstance(value, str | bool)
            if kind.percent and is_number and self._grid.is_percent(self.number, position):
                value = round(float(value) * 100, 9)
            try:
                return kind.read(value)
            except Unreadable as error:
                self.problem(column, str(error))
        return kind.blank

    def saved(self, column: Column[Any]) -> Value:
        """The cell as it stands, unread."""
        return self._grid.filled[self.number].get(self.table.positions.get(column, 0))

    def current(self, column: Column[Any]) -> Plain:
        """The cell unread, with a formula worked out and an error as a blank."""
        if self._stand_in and self._stand_in[0] is column:
            return self._stand_in[1]
        position = self.table.positions.get(column)
        value = self._grid.value(self.number, position) if position else None
        return None if isinstance(value, Faulty) else value

    def other_cells(self) -> list[tuple[str, str]]:
        """The address and the header of each filled cell that is in none of our columns."""
        table, filled = self.table, self._grid.filled
        headers = filled.get(table.header_row, {})
        return [
            (address(table.title, self.number, position), tidy(str(headers.get(position, ""))))
            for position, value in sorted(filled[self.number].items())
            if position not in table.positions.values() and not is_blank(value)
        ]

    def name(self, column: Column[str], index: NameIndex) -> str:
        """The proper name of what the cell refers to; empty if blank or unknown."""
        try:
            self._read[column] = self[column] and index.find(self[column])
        except Unreadable as error:
            self.problem(column, str(error))
            if column.lookup is Lookup.NATIONS:
                problem = self.table.findings.problems[-1]
                self.table.unknown_nations.append((self, column, self[column], problem))
            self._read[column] = ""
        return self[column]

    def names(self, column: Column[tuple[str, ...]], index: NameIndex) -> tuple[str, ...]:
        """The same for a list, in which one name may itself hold a comma."""
        pieces, found = list(self[column]), []
        while pieces:
            keys = [fold(piece) for piece in pieces[:3]]
            joined = (n for n in (3, 2) if len(keys) >= n and index.matches(" , ".join(keys[:n])))
            taken = next(joined, 1)
            try:
                found.append(index.find(", ".join(pieces[:taken])))
            except Unreadable as error:
                self.problem(column, str(error))
            del pieces[:taken]
        self._read[column] = tuple(dict.fromkeys(found))
        return self[column]

    def understand(self, column: Column[T], meaning: T) -> T:
        """Note what a cell stands for, so that writing that same value leaves it alone."""
        self._read[column] = meaning
        return meaning

    def stand_in(self, column: Column[str], text: str) -> None:
        """Read the row, for all purposes, as if the cell said this."""
        self._stand_in = column, self.understand(column, text)

    def where(self, column: Column[Any]) -> str:
        return address(self.table.title, self.number, self.table.positions.get(column, 1))

    def problem(self, column: Column[Any], message: str) -> None:
        self.table.findings.problem(self.where(column), message)

    def warn(self, column: Column[Any], message: str) -> None:
        self.table.findings.warn(self.where(column), message)

    def put(self, column: Column[T], value: T) -> None:
        """Write a value, unless the cell already says as much."""
        if column.role is Role.SHOWN:
            differs = column.kind.write(value) != self.saved(column)
        else:
            differs = value != self[column]
        if differs:
            self.table.write(self.number, column, value)
