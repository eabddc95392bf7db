"""Gives rows the height that their wrapped text needs.

Calc does not work that out on opening a file, and Excel only for a row that states no height.
"""

from collections.abc import Sequence
from functools import cache

from gmtools.cells import SetCell, is_fitted_height, lines_of, row_height
from gmtools.hosts.xlsx import xml
from gmtools.hosts.xlsx.package import Package
from gmtools.hosts.xlsx.reading import VALUE, Shared
from gmtools.hosts.xlsx.window import Window, cells_of

_USUAL_WIDTH = 9.0


def _wrapping_styles(package: Package) -> set[str]:
    book = package.linked("", "officeDocument")[0]
    return {
        str(index)
        for part in package.linked(book, "styles")
        for index, style in enumerate(package.parse(part).iterfind(f"{xml.tag('cellXfs')}/*"))
        if any(align.get("wrapText") in xml.TRUE for align in style.iter(xml.tag("alignment")))
    }


def fit_rows(window: Window, edits: Sequence[SetCell], package: Package, shared: Shared) -> None:
    """A height that the GM has set stays, and one that a program has set is only ever raised."""
    columns = list(window.root.iterfind(f"{xml.tag('cols')}/*"))

    @cache
    def width(column: int) -> float:
        spans = (c for c in columns if int(c.get("min", 0)) <= column <= int(c.get("max", 0)))
        return next((float(span.get("width", _USUAL_WIDTH)) for span in spans), _USUAL_WIDTH)

    def text(cell: xml.Element) -> str:
        if cell.get("t") == "s" and (index := cell.findtext(VALUE)):
            return shared.string(index)
        return "".join(piece.text or "" for piece in cell.iter(xml.TEXT))

    touched = {edit.row for edit in edits}
    long = {
        row
        for _, row, column, value in edits
        if isinstance(value, str) and (len(value) > width(column) or "\n" in value)
    }
    rows = [
        row
        for number, row in window.rows()
        if (number in long or (number in touched and is_fitted_height(float(row.get("ht", 0)))))
        and row.get("customHeight") not in xml.TRUE
    ]
    wrapping = _wrapping_styles(package) if rows else set()
    for row in rows:
        wrapped = (found for found in cells_of(row) if found[1].get("s", "0") in wrapping)
        lines = max((lines_of(text(cell), width(column)) for column, cell in wrapped), default=1)
        old, new = float(row.get("ht", 0)), row_height(lines)
        if is_fitted_height(old) or (lines > 1 and new > old):
            row.set("ht", f"{new:g}")
