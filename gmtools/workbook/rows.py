"""One row of a table, whose cells are read as typed values, and what is no row of data."""

import re
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar

from gmtools.cells import Faulty, Grid, Plain, Value
from gmtools.core.cell_kinds import NUMERIC, Choice, Kind, text_of
from gmtools.core.columns import Column, Lookup, Role
from gmtools.names import NameIndex, fold, tidy
from gmtools.problems import Unreadable

if TYPE_CHECKING:
    from gmtools.workbook.table import Table

T = TypeVar("T")
_NO_DATA = re.compile(
    r"(?is)\W*(?:(?:grand|sub|world)\W?)?(?:totals?|sums?|average|avg|mean|median|max|min|count|Σ)\W*"
    r"|\W*(?:notes?|nb|todo|reminders?|comments?|waiting list)\W*(?::.*)?"
)
_PROSE = re.compile(r"(\S+ ){3,}\S+|.*[:!?].*|.*\w{4}\.|\W+( .*)?|\(.*\)")
_HEADING = re.compile(
    r"(?is)([-=*#~_<—–]).*[-=*#~_>—–]|.+:|(?:(?:the|great|major|minor|middle|regional|super|small"
    r"|other|neutral|player|npc|active|inactive)\W*)*(?:powers|nations|countries|players|npcs"
    r"|majors|minors|neutrals|territories|provinces)"
)


def is_a_remark(text: str) -> bool:
    """Whether a row that starts with this is a total or a note, and no data."""
    return bool(_NO_DATA.fullmatch(text.strip()))


def is_a_heading(text: str) -> bool:
    """Whether a row with only this in it is surely the title of a section."""
    return bool(_HEADING.fullmatch(text.strip()))


def is_a_sentence(text: str) -> bool:
    """Whether it reads more like a note than a name."""
    return bool(_PROSE.fullmatch(text))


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
        read: dict[Column[T], T] = self._read
        if column not in read:
            read[column] = self.read_as(column, column.kind)
        return read[column]

    def read_as(self, column: Column[Any], kind: Kind[T]) -> T:
        position = self.table.positions.get(column)
        if not position or (value := self._grid.value(self.number, position)) is None:
            return kind.blank
        if isinstance(value, Faulty):
            self.problem(column, f"this cell {value.why}. Mend it, or type a plain value.")
        elif isinstance(value, str) and self._says_nothing(column, kind, value):
            return kind.nothing
        elif not is_blank(value):
            if (
                kind.percent
                and not isinstance(value, str | bool)
                and self._grid.is_percent(self.number, position)
            ):
                value = kind.from_percent(round(float(value) * 100, 9))
            try:
                return kind.read(value)
            except Unreadable as error:
                self.problem(column, str(error))
        return kind.blank

    def _says_nothing(self, column: Column[Any], kind: Kind[Any], value: Value) -> bool:
        """Not where a blank would pass for a real choice, or for a setting's stock figure."""
        return (
            kind.says_nothing(value)
            and not self.table.sheet.holds_prose
            and not (column.role is Role.KEY and isinstance(kind, Choice))
            and (kind is column.kind or not isinstance(kind, (*NUMERIC, Choice)))
        )

    def saved(self, column: Column[Any]) -> Value:
        """The cell as it stands, unread."""
        return self._grid.filled[self.number].get(self.table.positions.get(column, 0))

    def is_filled(self, column: Column[Any]) -> bool:
        """Whether anything is typed there, even what cannot be read."""
        saved = self.saved(column)
        return not is_blank(saved) and not self._says_nothing(column, column.kind, saved)

    def is_formula(self, column: Column[Any]) -> bool:
        return self._grid.is_formula(self.number, self.table.positions.get(column, 0))

    def current(self, column: Column[Any]) -> Plain:
        """The cell unread, with a formula worked out and an error as a blank."""
        if self._stand_in and self._stand_in[0] is column:
            return self._stand_in[1]
        position = self.table.positions.get(column)
        value = self._grid.value(self.number, position) if position else None
        return None if isinstance(value, Faulty) else value

    def text(self, column: Column[Any]) -> str:
        """The same as tidy text."""
        return text_of(self.current(column))

    def other_cells(self) -> list[tuple[str, str]]:
        """The address and the header of each filled cell that is in none of our columns."""
        table, filled = self.table, self._grid.filled
        headers = filled.get(table.header_row, {})
        return [
            (table.address(self.number, position), tidy(str(headers.get(position, ""))))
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

    def each(self, column: Column[tuple[str, ...]], read: Callable[[str], T]) -> tuple[T, ...]:
        """A list's entries. One for which `read` raises Unreadable is reported, and left out."""
        found = []
        for entry in self[column]:
            try:
                found.append(read(entry))
            except Unreadable as error:
                self.problem(column, str(error))
        return tuple(found)

    def understand(self, column: Column[T], meaning: T) -> T:
        """Note what a cell stands for, so that writing that same value leaves it alone."""
        self._read[column] = meaning
        return meaning

    def stand_in(self, column: Column[str], text: str) -> None:
        """Read the row, for all purposes, as if the cell said this."""
        self._stand_in = column, self.understand(column, text)

    def where(self, column: Column[Any]) -> str:
        return self.table.address(self.number, self.table.positions.get(column, 1))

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
