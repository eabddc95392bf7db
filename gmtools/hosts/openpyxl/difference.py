"""What has changed between a Workbook's snapshot and an edited copy, as openpyxl's own objects."""

import io
import warnings
from typing import NamedTuple
from zipfile import ZipFile

from lxml import etree
from openpyxl import Workbook, load_workbook

from gmtools.cells import position
from gmtools.hosts.xlsx import xml
from gmtools.hosts.xlsx.package import Package
from gmtools.hosts.xlsx.structure import Structure

Place = tuple[int, int]


class Changes(NamedTuple):
    """The cells of one sheet that differ at all, those with a new style, and those relinked."""

    cells: list[Place]
    styles: list[Place]
    links: set[Place]


def difference(before: bytes, after: bytes) -> tuple[Workbook, dict[str, Changes]]:
    """The later workbook, and the changes on each of its worksheets by title.

    It holds only the cells, links and columns that changed, so that it loads quickly.
    """
    old, new, changes = Package(before), Package(after), []
    for part in Structure(new).sheets.values():
        root = new.parse(part)
        changes.append(_keep_changes(old.parse(part) if part in old else _nothing(), root))
        new.write(part, root)
    with ZipFile(data := io.BytesIO(), "w") as archive:
        for part in new.parts():
            if not part.startswith("xl/chartsheets/"):  # A snapshot's have no chart to load.
                archive.writestr(part, new.read(part))
    with warnings.catch_warnings(action="ignore"):
        later = load_workbook(data)
    return later, dict(zip(later.sheetnames, changes, strict=True))


def _keep_changes(old: xml.Element, new: xml.Element) -> Changes:
    old_rows, cells, styles = _by_reference(_section(old, "sheetData")), [], []
    for row in _thinned(_section(old, "sheetData"), _section(new, "sheetData")):
        old_row = old_rows.get(row.get("r", ""), _nothing())
        old_cells = _by_reference(old_row)
        for reference, cell in _by_reference(_thinned(old_row, row)).items():
            cells.append(position(reference))
            if cell.get("s") != old_cells.get(reference, _nothing()).get("s"):
                styles.append(position(reference))
    old_links, links = _section(old, "hyperlinks"), _section(new, "hyperlinks")
    relinked = {link.get("ref", "") for link in old_links} - {link.get("ref", "") for link in links}
    relinked |= {link.get("ref", "") for link in _thinned(old_links, links)}
    _thinned(_section(old, "cols"), _section(new, "cols"))
    return Changes(cells, styles, set(map(position, relinked)))


def _nothing() -> xml.Element:
    return etree.Element("nothing")


def _section(sheet: xml.Element, name: str) -> xml.Element:
    return next(sheet.iterchildren(xml.tag(name)), _nothing())


def _by_reference(parent: xml.Element) -> dict[str, xml.Element]:
    return {child.get("r", ""): child for child in parent}


def _thinned(old: xml.Element, new: xml.Element) -> xml.Element:
    """`new`, from which each child that `old` has too is taken out."""
    known = set(map(etree.tostring, old))
    for child in list(new):
        if etree.tostring(child) in known:
            new.remove(child)
    return new
