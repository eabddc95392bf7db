"""The values in a worksheet part."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property

from gmtools.cells import Area, Faulty, Value, error_value
from gmtools.hosts import formats
from gmtools.hosts.xlsx import xml
from gmtools.hosts.xlsx.package import Package
from gmtools.hosts.xlsx.strings import Strings
from gmtools.hosts.xlsx.window import cells_of

NEVER_CALCULATED = Faulty("has a formula that was never calculated")
FORMULA, VALUE, INLINE = xml.tag("f"), xml.tag("v"), xml.tag("is")
_WIDEST_RUN = 100
_BUILT_IN_FORMATS = {"9": "0%", "10": "0.00%"} | {
    str(number): "d" for number in (*range(14, 23), *range(27, 37), *range(45, 48), *range(50, 59))
}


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
        return {style for style, code in self._formats.items() if formats.shows_percent(code)}

    @cached_property
    def date_styles(self) -> set[str]:
        return {style for style, code in self._formats.items() if formats.shows_date(code)}


@dataclass
class FileGrid:
    """`current` gives a formula's value now, given its row, its column and its saved value."""

    shared: Shared
    current: Callable[[int, int, Value], Value]
    totals_rows: frozenset[int]
    filled: dict[int, dict[int, Value]] = field(default_factory=dict)
    formulas: set[tuple[int, int]] = field(default_factory=set)
    arrays: list[Area] = field(default_factory=list)
    merged: list[Area] = field(default_factory=list)
    column_styles: list[tuple[int, int, str]] = field(default_factory=list)
    percents: set[tuple[int, int]] = field(default_factory=set)

    def load(self, rows: Iterable[tuple[int, xml.Element]]) -> None:
        for number, row in rows:
            cells: dict[int, Value] = {
                column: value
                for column, cell in cells_of(row)
                if len(cell) and (value := self._saved(number, column, cell)) is not None
            }
            if cells:
                self.filled[number] = cells
                if self.shared.percent_styles:
                    self._note_percents(number, row)

    def _note_percents(self, number: int, row: xml.Element) -> None:
        """Of blank cells too, since what is written there will show that way."""
        percent = self.shared.percent_styles
        styles = {
            column: style
            for first, last, style in self.column_styles
            if style in percent
            for column in range(first, min(last, first + _WIDEST_RUN) + 1)
        }
        styles |= {column: cell.get("s", "0") for column, cell in cells_of(row)}
        self.percents.update((number, c) for c, style in styles.items() if style in percent)

    def _saved(self, row: int, column: int, cell: xml.Element) -> Value:
        kind, text, has_formula = cell.get("t", "n"), None, False
        for child in cell:
            tag = child.tag
            if tag == VALUE:
                text = child.text or ("" if kind == "str" else None)
            elif tag == INLINE:
                return xml.string_in(child) or None
            elif tag == FORMULA:
                has_formula = True
                self.formulas.add((row, column))
                if child.get("t") == "array":
                    self.arrays.append(Area.parse(child.get("ref", "A1")))
        style = cell.get("s", "0")
        if text is None:
            return NEVER_CALCULATED if has_formula else None
        if kind == "d" or (kind == "n" and style in self.shared.date_styles):
            return formats.DATE  # What Excel makes of 1-2 or 3/4.
        return self._typed(kind, text)

    def _typed(self, kind: str, text: str) -> Value:
        if kind == "s":
            return self.shared.string(text) or None
        if kind == "n":
            return formats.number(float(text))
        if kind == "b":
            return text.strip() in xml.TRUE
        return error_value(text) if kind == "e" else xml.unescape(text)

    @cached_property
    def _merged_down(self) -> dict[int, list[Area]]:
        found: dict[int, list[Area]] = {}
        for area in self.merged:
            found.setdefault(area.left, []).append(area)
        return found

    def value(self, row: int, column: int) -> Value:
        for area in self._merged_down.get(column, ()):
            if area.top < row <= area.bottom:
                row = area.top
        saved = self.filled.get(row, {}).get(column)
        in_array = self.arrays and any(area.holds(row, column) for area in self.arrays)
        if (in_array or (row, column) in self.formulas) and saved is not formats.DATE:
            return self.current(row, column, saved)
        return saved

    def is_percent(self, row: int, column: int) -> bool:
        return (row, column) in self.percents
