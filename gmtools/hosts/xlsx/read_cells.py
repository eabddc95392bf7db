"""The values in a worksheet part, and the shared strings, which are parsed a block at a time."""

import re
from collections.abc import Collection, Mapping
from functools import cached_property
from itertools import islice

from gmtools.cells import LAST_ROW, Area, Faulty, Value, error_value, reference
from gmtools.hosts import cell_rules
from gmtools.hosts.xlsx import xml
from gmtools.hosts.xlsx.package import Package, reading
from gmtools.hosts.xlsx.row_window import cells_of, rows_in

_ITEM = re.compile(rb"<(?:[\w.-]+:)?si[\s/>]")
_BLOCK = 1_000


class Strings(dict[str, str]):
    """By number, as a cell gives it."""

    def __init__(self, data: bytes) -> None:
        self._data = data = xml.plain(data)
        items = islice(_ITEM.finditer(data), 0, None, _BLOCK)
        can_be_cut = b"extLst>" not in data
        self._cuts = [*(item.start() for item in items), data.rfind(b"</")] if can_be_cut else []

    def __missing__(self, index: str) -> str:
        number = int(index)
        if str(number) not in self:
            self._load(number // _BLOCK)
        if str(number) not in self:
            raise IndexError(number)
        return self[str(number)]

    def _load(self, block: int) -> None:
        data, cuts, first = self._data, self._cuts, 0
        if len(cuts) > 2:
            data = data[: cuts[0]] + data[cuts[block] : cuts[block + 1]] + data[cuts[-1] :]
            first = block * _BLOCK
        for number, item in enumerate(xml.parse(data).iterfind(xml.tag("si")), first):
            self[str(number)] = xml.string_in(item)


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

    def __init__(self, package: Package, book_part: str) -> None:
        self._package, self._book_part = package, book_part

    @cached_property
    def _strings(self) -> Strings:
        parts = self._package.linked(self._book_part, "sharedStrings")
        return Strings(self._package.read(parts[0]) if parts else b"<sst/>")

    def string(self, index: str) -> str:
        return self._strings[index]

    @cached_property
    def _formats(self) -> dict[str, str]:
        """Each style's number format."""
        for part in self._package.linked(self._book_part, "styles"):
            styles = self._package.parse(part)
            codes = _BUILT_IN_FORMATS | {
                code.get("numFmtId", ""): code.get("formatCode", "")
                for code in styles.iterfind(f"{xml.tag('numFmts')}/*")
            }
            found = enumerate(styles.iterfind(f"{xml.tag('cellXfs')}/*"))
            return {str(index): codes.get(style.get("numFmtId", ""), "") for index, style in found}
        return {}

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
        for child in cell:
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
        if is_dated := cell.get("s", "0") in self._date_styles:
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


class SavedValues:
    """Gives a whole sheet's saved values by row and column, with a date as its number."""

    def __init__(self, package: Package, book_part: str, sheets: Mapping[str, str]) -> None:
        self._package, self._sheets, self._shared = package, sheets, Shared(package, book_part)
        self._read: dict[str, SheetCells] = {}

    def __call__(self, sheet: str) -> Mapping[int, Mapping[int, Value]]:
        if sheet not in self._read:
            cells = SheetCells(self._shared)
            with reading(sheet):
                data = xml.plain(self._package.read(self._sheets[sheet]))
                for number, row in rows_in(data, 1, LAST_ROW):
                    cells.load(number, row)
            self._read[sheet] = cells
        return self._read[sheet].saved
