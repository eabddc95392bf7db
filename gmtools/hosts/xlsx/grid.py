"""A worksheet part as a grid, in which a formula's value is looked for only when it is wanted."""

from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

from gmtools.cells import Area, Value
from gmtools.hosts import cell_rules
from gmtools.hosts.xlsx import row_window, xml
from gmtools.hosts.xlsx.read_cells import NOT_KNOWN, Shared, SheetCells
from gmtools.problems import InputError

_WIDEST_RUN, _TALLEST_RUN = 100, 50_000


@dataclass(eq=False)
class _RowWithFormulas(Mapping[int, Value]):
    """Plain cells come first, so that a search for any filled cell seldom gets to a formula."""

    row: int
    plain: Mapping[int, Value]
    formulas: Collection[int]
    current: Callable[[int, int], Value]

    def __getitem__(self, column: int) -> Value:
        return self.current(self.row, column) if column in self.formulas else self.plain[column]

    def __contains__(self, column: object) -> bool:
        return column in self.plain or column in self.formulas

    def __iter__(self) -> Iterator[int]:
        return chain(self.plain, self.formulas)

    def __len__(self) -> int:
        return len(self.plain) + len(self.formulas)


class FileGrid:
    """`current` gives a formula's value by row and column, and `refusal` says why it has none.

    In `filled` such a formula is a faulty cell, since the caller may have no use for it. To ask for
    its `value` raises the refusal, so that it can never pass for a blank.
    """

    def __init__(
        self,
        data: bytes,
        rows: tuple[int, int],
        shared: Shared,
        totals_rows: frozenset[int],
        current: Callable[[int, int], Value],
        refusal: Callable[[int, int], InputError],
    ) -> None:
        self.totals_rows, self._shared = totals_rows, shared
        self._current, self._refusal = current, refusal
        frame = row_window.Window(data, 1, 0)
        self._merged, self._column_styles = frame.merged(), frame.column_styles()
        self._percents: set[tuple[int, int]] = set()
        self._cells = cells = SheetCells(shared, shared.date_styles)
        for number, row in row_window.rows_in(data, *rows):
            if cells.load(number, row) and shared.percent_styles:
                self._note_percents(number, row)
        for area in cells.arrays:
            self._note_array(area._replace(bottom=min(area.bottom, rows[1])))
        self.filled: dict[int, Mapping[int, Value]] = dict(cells.saved)
        for number, columns in cells.formulas.items():
            plain = {c: v for c, v in cells.saved.get(number, {}).items() if c not in columns}
            self.filled[number] = _RowWithFormulas(number, plain, columns, self._of_formula)

    def _note_array(self, area: Area) -> None:
        """A file need not hold the cells that an array fills, and it may be a whole sheet."""
        saved, formulas = self._cells.saved, self._cells.formulas
        bottom = min(area.bottom, max(area.top + _TALLEST_RUN, next(reversed(saved), 0)))
        near = range(area.left, min(area.right, area.left + _WIDEST_RUN) + 1)
        for row in range(area.top, bottom + 1):
            held = (column for column in saved.get(row, ()) if area.holds(row, column))
            formulas.setdefault(row, {}).update(dict.fromkeys((*near, *held)))

    def _note_percents(self, number: int, row: xml.Element) -> None:
        """Of blank cells too, since what is written there will show that way."""
        percent = self._shared.percent_styles
        styles = {
            column: style
            for first, last, style in self._column_styles
            if style in percent
            for column in range(first, min(last, first + _WIDEST_RUN) + 1)
        }
        styles |= {column: cell.get("s", "0") for column, cell in row_window.cells_of(row)}
        self._percents.update((number, c) for c, style in styles.items() if style in percent)

    def _of_formula(self, row: int, column: int) -> Value:
        value = self._current(row, column)
        is_number = isinstance(value, int | float) and not isinstance(value, bool)
        return cell_rules.DATE if is_number and (row, column) in self._cells.dated else value

    @cached_property
    def _merged_down(self) -> dict[int, list[Area]]:
        found: dict[int, list[Area]] = {}
        for area in self._merged:
            found.setdefault(area.left, []).append(area)
        return found

    def value(self, row: int, column: int) -> Value:
        for area in self._merged_down.get(column, ()):
            if area.top < row <= area.bottom:
                row = area.top
        value = self.filled.get(row, {}).get(column)
        if value is NOT_KNOWN:
            raise self._refusal(row, column)
        return value

    def is_percent(self, row: int, column: int) -> bool:
        return (row, column) in self._percents
