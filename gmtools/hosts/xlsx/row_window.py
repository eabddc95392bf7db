"""Parses only some rows of a worksheet part, so that a long log costs no more than a short one."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property

from lxml import etree

from gmtools.cells import LAST_ROW, Area, column_number
from gmtools.hosts.xlsx import xml

_OPENING = re.compile(rb"<((?:[\w.-]+:)?)sheetData\s*>")
_ROW_NUMBER = re.compile(rb"""[^>]*?\sr\s*=\s*["'](\d+)""")
_OTHER_ENCODING = re.compile(rb"""<\?xml[^>]*encoding=["'](?!utf-?8)""", re.IGNORECASE)
_ARRAY = re.compile(rb"""<(?:[\w.-]+:)?f\s[^>]*?["'](?:array|dataTable)["'][^>]*""")
_REF = re.compile(rb"""\sref\s*=\s*["']([^"']+)""")
_ROWS_AT_ONCE = 2_000
_FOLD = b"<?folded-rows ?>"
ROW, CELL = xml.tag("row"), xml.tag("c")


class _Unnumbered(Exception):
    """A row does not say which it is, so the rows can only be counted from the top."""


class _Rows:
    """The bytes between a worksheet's sheetData tags."""

    def __init__(self, data: bytes) -> None:
        opening = _OPENING.search(data)
        if not opening or _OTHER_ENCODING.match(data):
            raise _Unnumbered
        self._data, self._tag = data, b"<" + opening[1] + b"row"
        self.start, self.end = opening.end(), data.rfind(b"</" + opening[1] + b"sheetData")

    def _number(self, at: int) -> int:
        if match := _ROW_NUMBER.match(self._data, at):
            return int(match[1])
        raise _Unnumbered

    def last(self) -> int:
        at = self._data.rfind(self._tag, self.start, self.end)
        return self._number(at) if at >= 0 else 0

    def offset(self, row: int) -> int:
        """Where the first row with this number or a higher one starts, by bisection."""
        low, high = self.start, self.end
        while low < high:
            middle = (low + high) // 2
            at = self._data.find(self._tag, middle, self.end)
            if at < 0 or self._number(at) >= row:
                high = middle
            else:
                low = at + 1
        at = self._data.find(self._tag, low, self.end)
        return at if at >= 0 else self.end


def last_row(data: bytes) -> int:
    """The number of a worksheet part's last row, found without parsing the others if possible."""
    try:
        return _Rows(data).last()
    except _Unnumbered:
        return max((number for number, _ in Window(data).rows()), default=0)


def may_have_formulas(data: bytes) -> bool:
    """A quick look at the bytes, which may say yes wrongly."""
    opening = _OPENING.search(data)
    if not opening:
        return b"\0" in data[:8]  # UTF-16.
    rows_end = data.rfind(b"</" + opening[1] + b"sheetData")
    return data.find(b"<" + opening[1] + b"f", opening.end(), rows_end) >= 0


def rows_in(data: bytes, first_row: int, last_row: int) -> Iterator[tuple[int, xml.Element]]:
    """A slice at a time, since parsed rows take some twenty times the room of their bytes."""
    with suppress(_Unnumbered):
        last_row = min(last_row, _Rows(data).last())
    while first_row <= last_row:
        bottom = min(first_row + _ROWS_AT_ONCE - 1, last_row)
        window = Window(data, first_row, bottom)
        if window.is_whole:
            bottom = last_row
        yield from (row for row in window.rows() if first_row <= row[0] <= bottom)
        first_row = bottom + 1


class Window:
    """A worksheet with at least the rows asked for, and all that surrounds the rows."""

    def __init__(self, data: bytes, first_row: int = 1, last_row: int = LAST_ROW) -> None:
        self._data, self._folded, self.is_whole = data, memoryview(b""), False
        try:
            rows = _Rows(data)
            start, end = rows.offset(first_row), rows.offset(last_row + 1)
            self._folded = memoryview(data)[rows.start : start]
            data = b"".join((data[: rows.start], _FOLD, data[start:end], data[rows.end :]))
        except _Unnumbered:
            self.is_whole = True
        self.root = xml.parse(data)
        body = self.root.find(xml.tag("sheetData"))
        self.body = etree.SubElement(self.root, xml.tag("sheetData")) if body is None else body

    def rows(self) -> Iterator[tuple[int, xml.Element]]:
        number = 0
        for row in self.body.iterchildren(ROW):
            number = int(row.get("r") or number + 1)
            yield number, row

    def column_styles(self) -> list[tuple[int, int, str]]:
        """The first and last column of each run that has a style, and that style."""
        return [
            (xml.number(columns, "min"), xml.number(columns, "max"), style)
            for columns in self.root.iterfind(f"{xml.tag('cols')}/*")
            if (style := columns.get("style", "0")) != "0"
        ]

    def merged(self) -> list[Area]:
        found = self.root.iterfind(f"{xml.tag('mergeCells')}/*")
        return [Area.parse(merge.get("ref", "A1")) for merge in found]

    @cached_property
    def arrays(self) -> list[Area]:
        """What array formulas and data tables fill, also from rows outside the window."""
        data = xml.serialise(self.root) if self.is_whole else self._data
        if b"array" not in data and b"dataTable" not in data:
            return []
        refs = (_REF.search(formula) for formula in _ARRAY.findall(data))
        return [Area.parse(ref[1].decode("ascii")) for ref in refs if ref]

    def to_bytes(self, mark: bytes = b"", rows: bytes = b"") -> bytes:
        """The whole worksheet again, with these rows in place of a mark, if it has that.

        Only for a window that runs to the last row.
        """
        head, _, tail = xml.serialise(self.root).replace(mark, rows, 1).partition(_FOLD)
        return b"".join((head, self._folded, tail))


def cells_of(row: xml.Element) -> Iterator[tuple[int, xml.Element]]:
    """Each cell element of a row, with the number of its column."""
    column = 0
    for cell in row.iterchildren(CELL):
        letters = cell.get("r", "").rstrip("0123456789")
        column = column_number(letters) if letters else column + 1
        yield column, cell
