"""What a spreadsheet is to the rest of gmtools: cells to read, and edits to apply.

Rows and columns count from 1.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple, Protocol, runtime_checkable

from gmtools.problems import Problem

LAST_ROW, LAST_COLUMN = 1_048_576, 16_384


@dataclass(frozen=True, slots=True)
class Faulty:
    """A cell with no usable value, such as `#N/A`. `why` completes "this cell …"."""

    why: str


Place = tuple[int, int]
"""A row and a column."""
Plain = str | int | float | bool | None
Value = Plain | Faulty


def error_value(code: str) -> Faulty:
    """What a cell with an error such as #N/A reads as."""
    return Faulty(f"holds the error {code}")


class Grid(Protocol):
    """Some rows of one sheet."""

    @property
    def filled(self) -> Mapping[int, Mapping[int, Value]]:
        """The cells that hold a value or a formula, by row and column, as last calculated."""

    @property
    def totals_rows(self) -> frozenset[int]:
        """Rows that an Excel table uses for its totals."""

    def value(self, row: int, column: int) -> Value:
        """The cell's current value, which for a formula may have to be worked out.

        Cells that are merged down a column all have the value of the top one.
        """

    def is_percent(self, row: int, column: int) -> bool:
        """Whether a number there shows a hundred times larger, with a percent sign."""

    def is_formula(self, row: int, column: int) -> bool: ...


class SetCell(NamedTuple):
    sheet: str
    row: int
    column: int
    value: Plain


class GrowTable(NamedTuple):
    """Stretch the Excel table that has a header at this cell, if there is one, over new cells."""

    sheet: str
    header_row: int
    header_column: int
    last_row: int
    new_headers: Mapping[int, str]


class ColumnLook(NamedTuple):
    """How a column of a new sheet is laid out, in a program that has no file to copy it from."""

    is_text: bool
    """Text format keeps what is typed from being calculated."""
    wraps: bool
    colour: str
    """Of its header, such as `#1F3A5F`."""
    note: str
    choices: tuple[str, ...]
    names: str
    """The named range that fills its dropdown, in place of `choices`."""


class AddSheet(NamedTuple):
    """A new last sheet. `widths` maps each header of row 1 to its column's width.

    With no headers the sheet is bare, and has no table.
    """

    sheet: str
    widths: Mapping[str, int]
    hidden: bool
    looks: tuple[ColumnLook, ...] = ()


class SetLink(NamedTuple):
    """Link a cell that says `text` to a place such as `'Orders'!C14`, a file, or nowhere."""

    sheet: str
    row: int
    column: int
    text: str
    target: str | Path | None


class OfferChoices(NamedTuple):
    """Give cells of a column a dropdown whose list depends on their row, unless the GM's is there.

    A row's key is its cells in the columns `keys`, joined by |, cut to `KEY_LENGTH`, and with no ~.
    On the sheet `lists`, column A has the key, B the length of its list, and C the list downwards.
    The first list is for a row whose key is not there. A dropdown of the `usual` words is ours.
    """

    sheet: str
    header_row: int
    column: int
    rows: tuple[int, ...]
    keys: tuple[int, ...]
    lists: str
    usual: tuple[str, ...]


KEY_LENGTH = 200
"""Excel looks up no text of over 255 characters."""

Edit = SetCell | GrowTable | AddSheet | SetLink | OfferChoices


@runtime_checkable
class Host(Protocol):
    """A workbook, wherever it lives: in a file, or open in a program."""

    warnings: list[Problem]

    def saved_file(self) -> Path | None:
        """Where a program that has the workbook open last saved it, if on this computer."""

    def sheet_names(self) -> list[str]: ...

    def read(self, sheet: str, first_row: int = 1, last_row: int = LAST_ROW) -> Grid: ...

    def last_row(self, sheet: str) -> int:
        """A row below which the sheet is surely empty."""

    def obstacles(self, edits: Sequence[Edit]) -> list[Problem]:
        """Whatever of the GM's stands in the way: formulas, merged cells, totals rows."""

    def apply(self, edits: Sequence[Edit]) -> None:
        """Make all the edits, or none."""


class OldRows(NamedTuple):
    """The rows right below the header that have an `outcome`, and a `turn` that is `before` one.

    The last of them is not counted, nor any whose turn comes again further down.
    """

    header_row: int
    turn: int
    outcome: int
    before: int


@runtime_checkable
class Skims(Protocol):
    """A host that can pass over old rows in much less time than it would take to read them."""

    def read_without(self, sheet: str, old: OldRows) -> Grid:
        """The rows that it has left out count as `totals_rows`."""


class ScrollPosition(NamedTuple):
    """A sheet that is scrolled to the row `top`, with a cell selected, or `rows` cells down."""

    sheet: str
    top: int = 1
    row: int = 1
    column: int = 1
    rows: int = 1

    @property
    def selected(self) -> "Area":
        return Area(self.row, self.column, self.row + self.rows - 1, self.column)


@runtime_checkable
class OnScreen(Protocol):
    """A host in a program, which the GM is looking at."""

    def snapshot(self) -> tuple[str, bytes]:
        """A copy with the unsaved changes, and a name: the workbook's own if it is all of it."""

    def cursor(self) -> tuple[str, int] | None:
        """The sheet and the first row of what is selected."""

    def show(self, views: Sequence[ScrollPosition]) -> None:
        """The last stays in view. A hidden sheet is passed over."""

    def tell(self, doing: str) -> None:
        """Show on the status bar what is being done."""

    def copy_text(self, text: str) -> None:
        """Put it on the clipboard as plain text, and as nothing else."""


@cache
def column_letters(column: int) -> str:
    letters = ""
    while column:
        column, digit = divmod(column - 1, 26)
        letters = chr(ord("A") + digit) + letters
    return letters


@cache
def column_number(letters: str) -> int:
    """The reverse of `column_letters`. Raises ValueError for what is no column's name."""
    if not re.fullmatch(r"\$?[A-Za-z]{1,3}\$?", letters):
        raise ValueError(f"not a column: {letters!r}")
    digits = (ord(letter) - ord("A") + 1 for letter in reversed(letters.strip("$").upper()))
    return sum(digit * 26**place for place, digit in enumerate(digits))


def reference(row: int, column: int) -> str:
    """A cell's name, such as C14."""
    return f"{column_letters(column)}{row}"


def address(sheet: str, row: int, column: int) -> str:
    """A cell's name with its sheet, such as Orders!C14."""
    return f"{sheet}!{reference(row, column)}"


_LINE, _PADDING, _MOST_LINES = 12.75, 2.25, 31
"""In points, for text of ten points. Excel's tallest row takes no more lines."""


def lines_of(text: str, width: float) -> int:
    """About how many lines a text wraps to, in a column as wide as so many digits."""
    return sum(int(len(line) / max(1.1 * width, 1)) + 1 for line in text.split("\n"))


def row_height(lines: int) -> float:
    """In points, for so many lines of wrapped text."""
    return _LINE * min(lines, _MOST_LINES) + _PADDING


def is_fitted_height(height: float) -> bool:
    """Whether it is one that `row_height` gives for wrapped text."""
    return height > row_height(1) and (height - _PADDING) % _LINE == 0


def position(cell: str) -> Place:
    """The row and column of a reference such as `C14`. Raises ValueError for anything else."""
    letters = cell.rstrip("0123456789")
    return int(cell[len(letters) :]), column_number(letters)


class Area(NamedTuple):
    top: int
    left: int
    bottom: int
    right: int

    @classmethod
    def parse(cls, text: str) -> "Area":
        first, _, last = text.partition(":")
        return cls(*position(first), *position(last or first))

    @classmethod
    def around(cls, *places: Place) -> "Area":
        """The smallest that holds all these cells."""
        rows, columns = zip(*places, strict=True)
        return cls(min(rows), min(columns), max(rows), max(columns))

    def __str__(self) -> str:
        return f"{reference(self.top, self.left)}:{reference(self.bottom, self.right)}"

    def holds(self, row: int, column: int) -> bool:
        return self.top <= row <= self.bottom and self.left <= column <= self.right

    def overlaps(self, other: "Area") -> bool:
        rows = self.top <= other.bottom and other.top <= self.bottom
        return rows and self.left <= other.right and other.left <= self.right

    def grown(self, growth: GrowTable) -> "Area":
        """This table's area with the new rows, and those new columns that adjoin it."""
        right = self.right
        while right + 1 in growth.new_headers:
            right += 1
        return self._replace(bottom=max(self.bottom, growth.last_row), right=right)
