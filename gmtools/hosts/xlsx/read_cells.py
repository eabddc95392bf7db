"""The values in a worksheet part, and its grid, which works out a formula only when asked."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import chain, islice

from gmtools.cells import LAST_ROW, Area, Faulty, Value, error_value, reference
from gmtools.hosts import cell_rules
from gmtools.hosts.xlsx import xml
from gmtools.hosts.xlsx.package import reading
from gmtools.hosts.xlsx.row_window import Window, cells_of, rows_in
from gmtools.hosts.xlsx.structure import Structure
from gmtools.problems import InputError

_ITEM = re.compile(rb"<(?:[\w.-]+:)?si[\s/>]")
_BLOCK = 1_000


def _strings_in(data: bytes) -> Callable[[str], str]:
    """Gives a shared string by its number, and parses only the block that holds it."""
    items = islice(_ITEM.finditer(data), 0, None, _BLOCK)
    cuts = [*(item.start() for item in items), data.rfind(b"</")]
    is_cut = len(cuts) > 2 and b"extLst>" not in data

    @cache
    def block(n: int) -> list[str]:
        part = data[: cuts[0]] + data[cuts[n] : cuts[n + 1]] + data[cuts[-1] :] if is_cut else data
        return [xml.string_in(item) for item in xml.parse(part).iterfind(xml.tag("si"))]

    @cache
    def string(index: str) -> str:
        if (number := int(index)) < 0:
            raise IndexError(number)
        return block(number // _BLOCK)[number % _BLOCK] if is_cut else block(0)[number]

    return string


NOT_KNOWN = Faulty("has a formula with no up-to-date value, until Excel or Calc saves the workbook")
FORMULA, VALUE, INLINE = xml.tag("f"), xml.tag("v"), xml.tag("is")
_TICKS = {"TRUE()": True, "FALSE()": False}
_BUILT_IN_FORMATS = {"9": "0%", "10": "0.00%"} | {
    str(number): "d" for number in (*range(14, 23), *range(27, 37), *range(45, 48), *range(50, 59))
}


def tick_in(formula: xml.Element) -> bool | None:
    """Calc saves a typed TRUE or FALSE as a formula."""
    return None if "t" in formula.attrib else _TICKS.get(formula.text or "")


class Shared:
    """What the sheets of a workbook have in common, each read when first needed."""

    def __init__(self, book: Structure) -> None:
        self._book = book

    @cached_property
    def string(self) -> Callable[[str], str]:
        parts = self._book.package.linked(self._book.part, "sharedStrings")
        return _strings_in(xml.plain(self._book.package.read(parts[0])) if parts else b"<sst/>")

    def _in_styles(self, section: str) -> dict[str, xml.Element]:
        """By the number that a cell gives."""
        entries = (
            entry for root in self._styles for entry in root.iterfind(f"{xml.tag(section)}/*")
        )
        return {str(number): entry for number, entry in enumerate(entries)}

    @cached_property
    def _styles(self) -> list[xml.Element]:
        package = self._book.package
        return [package.parse(part) for part in package.linked(self._book.part, "styles")[:1]]

    @cached_property
    def _formats(self) -> dict[str, str]:
        """Each style's number format."""
        own = self._in_styles("numFmts").values()
        codes = _BUILT_IN_FORMATS | {f.get("numFmtId", ""): f.get("formatCode", "") for f in own}
        styles = self._in_styles("cellXfs").items()
        return {number: codes.get(style.get("numFmtId", ""), "") for number, style in styles}

    @cached_property
    def wrapping_styles(self) -> set[str]:
        return {
            number
            for number, style in self._in_styles("cellXfs").items()
            if any(align.get("wrapText") in xml.TRUE for align in style.iter(xml.tag("alignment")))
        }

    @cached_property
    def percent_styles(self) -> set[str]:
        return {style for style, code in self._formats.items() if cell_rules.shows_percent(code)}

    @cached_property
    def date_styles(self) -> set[str]:
        return {style for style, code in self._formats.items() if cell_rules.shows_date(code)}


class SheetCells:
    """Cells as they were saved. A number in one of the `date_styles` is a faulty cell."""

    def __init__(self, shared: Shared, date_styles: Collection[str] = ()) -> None:
        self._shared, self._date_styles = shared, date_styles
        self.saved: dict[int, dict[int, Value]] = {}
        self.formulas: dict[int, dict[int, None]] = {}
        """The columns that have one, by row."""
        self.arrays: list[Area] = []
        self.dated: set[tuple[int, int]] = set()

    def load(self, number: int, row: xml.Element) -> bool:
        """Take in a row, and say whether it has anything."""
        cells: dict[int, Value] = {
            column: value
            for column, cell in cells_of(row)
            if len(cell) and (value := self._saved(number, column, cell)) is not None
        }
        if cells:
            self.saved[number] = cells
        return bool(cells)

    def _saved(self, row: int, column: int, cell: xml.Element) -> Value:
        kind, text, absent = cell.get("t", "n"), None, None
        for child in cell[:]:  # A list is quicker to make than an iterator.
            tag = child.tag
            if tag == VALUE:
                text = child.text or ("" if kind == "str" else None)
            elif tag == INLINE:
                return xml.string_in(child) or None
            elif tag == FORMULA:
                if (tick := tick_in(child)) is not None:
                    return tick
                absent = NOT_KNOWN
                self.formulas.setdefault(row, {})[column] = None
                if child.get("t") in ("array", "dataTable"):
                    self.arrays.append(Area.parse(child.get("ref") or reference(row, column)))
        if is_dated := self._date_styles and cell.get("s", "0") in self._date_styles:
            self.dated.add((row, column))
        if text is None:
            return absent
        if kind == "d" or (kind == "n" and is_dated):
            return cell_rules.DATE  # What Excel makes of 1-2 or 3/4.
        return self._typed(kind, text)

    def _typed(self, kind: str, text: str) -> Value:
        if kind == "s":
            return self._shared.string(text) or None
        if kind == "n":
            return cell_rules.number(float(text))
        if kind == "b":
            return text.strip() in xml.TRUE
        return error_value(text) if kind == "e" else xml.unescape(text)


SavedValues = Callable[[str], Mapping[int, Mapping[int, Value]]]


def saved_values(book: Structure) -> SavedValues:
    """Gives a whole sheet's saved values by row and column, with a date as its number."""
    shared = Shared(book)

    @cache
    def on(sheet: str) -> Mapping[int, Mapping[int, Value]]:
        cells = SheetCells(shared)
        with reading(sheet):
            for number, row in rows_in(book.sheet_bytes(sheet), 1, LAST_ROW):
                cells.load(number, row)
        return cells.saved

    return on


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
        runs: list[tuple[int, int]],
        shared: Shared,
        totals_rows: frozenset[int],
        current: Callable[[int, int], Value],
        refusal: Callable[[int, int], InputError],
    ) -> None:
        self.totals_rows, self._shared = totals_rows, shared
        self._current, self._refusal = current, refusal
        frame = Window(data, 1, 0)
        self._merged, self._column_styles = frame.merged(), frame.column_styles()
        self._percents: set[tuple[int, int]] = set()
        self._cells = cells = SheetCells(shared, shared.date_styles)
        for number, row in chain.from_iterable(rows_in(data, *run) for run in runs):
            if cells.load(number, row) and shared.percent_styles:
                self._note_percents(number, row)
        for area in cells.arrays:
            self._note_array(area._replace(bottom=min(area.bottom, runs[-1][1])))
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
        styles |= {column: cell.get("s", "0") for column, cell in cells_of(row)}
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
        for area in self._merged_down.get(column, ()) if self._merged else ():
            if area.top < row <= area.bottom:
                row = area.top
        value = self.filled.get(row, {}).get(column)
        if value is NOT_KNOWN:
            raise self._refusal(row, column)
        return value

    def is_percent(self, row: int, column: int) -> bool:
        return (row, column) in self._percents

    def is_formula(self, row: int, column: int) -> bool:
        return column in self._cells.formulas.get(row, ())
