"""The values in a worksheet part."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

from gmtools.cells import Area, Faulty, Value, error_value
from gmtools.hosts.xlsx import xml
from gmtools.hosts.xlsx.package import Package
from gmtools.hosts.xlsx.window import Window, cells_of

NEVER_CALCULATED = Faulty("has a formula that was never calculated")
FORMULA, VALUE, INLINE = xml.tag("f"), xml.tag("v"), xml.tag("is")
_BUILT_IN_PERCENT = {"9", "10"}


class Shared:
    """What the sheets of a workbook have in common, each read when first needed."""

    def __init__(self, package: Package, book_part: str) -> None:
        self._package, self._book_part = package, book_part

    @cached_property
    def _strings(self) -> list[xml.Element]:
        parts = self._package.linked(self._book_part, "sharedStrings")
        return self._package.parse(parts[0]).findall(xml.tag("si")) if parts else []

    def string(self, index: int) -> str:
        return xml.string_in(self._strings[index])

    @cached_property
    def percent_styles(self) -> set[str]:
        found = set()
        for part in self._package.linked(self._book_part, "styles"):
            styles = self._package.parse(part)
            formats = _BUILT_IN_PERCENT | {
                code.get("numFmtId", "")
                for code in styles.iterfind(f"{xml.tag('numFmts')}/*")
                if "%" in re.sub(r'"[^"]*"|\\.', "", code.get("formatCode", ""))
            }
            for index, style in enumerate(styles.iterfind(f"{xml.tag('cellXfs')}/*")):
                if style.get("numFmtId") in formats:
                    found.add(str(index))
        return found


@dataclass
class FileGrid:
    """`current` gives a formula's value now, given its row, its column and its saved value."""

    shared: Shared
    current: Callable[[int, int, Value], Value]
    totals_rows: frozenset[int]
    filled: dict[int, dict[int, Value]] = field(default_factory=dict)
    formulas: set[tuple[int, int]] = field(default_factory=set)
    arrays: list[Area] = field(default_factory=list)
    number_styles: dict[tuple[int, int], str] = field(default_factory=dict)

    def load(self, window: Window, first_row: int, last_row: int) -> None:
        for number, row in window.rows():
            if first_row <= number <= last_row:
                cells: dict[int, Value] = {
                    column: value
                    for column, cell in cells_of(row)
                    if len(cell) and (value := self._saved(number, column, cell)) is not None
                }
                if cells:
                    self.filled[number] = cells

    def _saved(self, row: int, column: int, cell: xml.Element) -> Value:
        kind, text, has_formula = cell.get("t", "n"), None, False
        for child in cell:
            if child.tag == VALUE:
                text = child.text or ("" if kind == "str" else None)
            elif child.tag == INLINE:
                return xml.string_in(child) or None
            elif child.tag == FORMULA:
                has_formula = True
                self.formulas.add((row, column))
                if child.get("t") == "array":
                    self.arrays.append(Area.parse(child.get("ref", "A1")))
        if text is None:
            return NEVER_CALCULATED if has_formula else None
        if kind == "n":
            self.number_styles[row, column] = cell.get("s", "0")
        return self._typed(kind, text)

    def _typed(self, kind: str, text: str) -> Value:
        if kind == "s":
            return self.shared.string(int(text)) or None
        if kind == "n":
            number = float(text)
            return int(number) if number.is_integer() and abs(number) < 1e15 else number
        if kind == "b":
            return text.strip() in ("1", "true")
        return error_value(text) if kind == "e" else xml.unescape(text)

    def value(self, row: int, column: int) -> Value:
        saved = self.filled.get(row, {}).get(column)
        if (row, column) in self.formulas or any(a.holds(row, column) for a in self.arrays):
            return self.current(row, column, saved)
        return saved

    def is_percent(self, row: int, column: int) -> bool:
        return self.number_styles.get((row, column)) in self.shared.percent_styles
