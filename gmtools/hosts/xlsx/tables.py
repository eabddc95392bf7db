"""Excel tables: finding them, and stretching one over new rows and columns."""

import re
from dataclasses import dataclass

from lxml import etree

from gmtools.cells import Area, GrowTable, address
from gmtools.hosts import cell_rules
from gmtools.hosts.xlsx import xml
from gmtools.hosts.xlsx.package import Package
from gmtools.hosts.xlsx.write_cells import SheetPatch
from gmtools.problems import Problem

_BOUNDED = re.compile(r"[A-Z]+\d+(:[A-Z]+\d+)?")


@dataclass
class TablePart:
    part: str
    root: xml.Element

    @property
    def area(self) -> Area:
        return Area.parse(self.root.get("ref", "A1"))

    @property
    def has_totals(self) -> bool:
        return self.root.get("totalsRowCount", "0") != "0"


def tables_on(package: Package, sheet_part: str) -> list[TablePart]:
    """The Excel tables of a worksheet part."""
    return [TablePart(part, package.parse(part)) for part in package.linked(sheet_part, "table")]


def grow(package: Package, sheet_part: str, patch: SheetPatch, growth: GrowTable) -> list[Problem]:
    """Stretch a table, with its formats and dropdowns, over new rows and columns."""
    patch.header_row = growth.header_row
    for column, header in growth.new_headers.items():
        patch.widen(column, max(len(header) + 5, 14))
        patch.copy_style(growth.header_row, growth.header_column, column)
    tables = tables_on(package, sheet_part)
    table = next((t for t in tables if t.area.holds(growth.header_row, growth.header_column)), None)
    if table is None:
        _stretch_filter(patch.window.root, growth)
        return []
    old, new = table.area, table.area.grown(growth)
    if table.has_totals and growth.last_row >= old.bottom:
        return [Problem(address(growth.sheet, old.bottom, old.left), cell_rules.TOTALS)]
    for other in tables:
        if other is not table and other.area.overlaps(new):
            return [Problem(address(growth.sheet, *other.area[:2]), cell_rules.CROWDED)]
    for block in (*patch.window.merged(), *patch.window.arrays()):
        if block[:2] != block[2:] and block.overlaps(new) and not block.overlaps(old):
            return [Problem(address(growth.sheet, *block[:2]), cell_rules.UNFIT_FOR_A_TABLE)]
    table.root.set("ref", str(new))
    had_no_rows = table.root.attrib.pop("insertRow", None)
    for filters in table.root.iterfind(xml.tag("autoFilter")):
        filters.set("ref", str(new._replace(bottom=new.bottom - table.has_totals)))
    _add_columns(table, [growth.new_headers[c] for c in range(old.right + 1, new.right + 1)])
    _fill_calculated_columns(table, patch, range(old.bottom + (not had_no_rows), new.bottom + 1))
    _stretch_formats(patch.window.root, old, new)
    package.write(table.part, table.root)
    return []


def taken_in(table: TablePart, grown: TablePart) -> list[Area]:
    """The rows and the columns that a table has gained."""
    old, new = table.area, grown.area
    had_no_rows = "insertRow" in table.root.attrib
    areas = (new._replace(top=old.bottom + (not had_no_rows)), new._replace(left=old.right + 1))
    return [area for area in areas if area.top <= area.bottom and area.left <= area.right]


def _stretch_filter(sheet: xml.Element, growth: GrowTable) -> None:
    """A sort by a plain range's filter would leave behind any column that is outside it."""
    for filters in sheet.iterfind(xml.tag("autoFilter")):
        ref = filters.get("ref", "")
        if _BOUNDED.fullmatch(ref) and (area := Area.parse(ref)).top == growth.header_row:
            filters.set("ref", str(area.grown(growth)))


def _add_columns(table: TablePart, names: list[str]) -> None:
    for columns in table.root.iterfind(xml.tag("tableColumns")):
        for name in names:
            number = max(int(column.get("id", 0)) for column in columns) + 1
            etree.SubElement(columns, xml.tag("tableColumn"), id=str(number), name=name)
        columns.set("count", str(len(columns)))


def _fill_calculated_columns(table: TablePart, patch: SheetPatch, rows: range) -> None:
    """A table keeps such a formula as it stands in its first row."""
    area = table.area
    for column, declared in enumerate(table.root.iter(xml.tag("tableColumn")), area.left):
        formula = declared.find(xml.tag("calculatedColumnFormula"))
        if formula is not None and formula.text:
            from gmtools.hosts.xlsx.formulas import syntax  # Most workbooks have no formula.

            array = formula.get("array") in xml.TRUE
            for row in rows:
                moved = syntax.moved(formula.text, row - area.top - 1, 0)
                patch.fill_formula(row, column, moved, array)


def _stretch_formats(sheet: xml.Element, old: Area, new: Area) -> None:
    """Dropdowns and conditional formats that ended with the table's last row follow it down."""

    def stretch(ref: str) -> str:
        if not _BOUNDED.fullmatch(ref):
            return ref
        area = Area.parse(ref)
        covers = area.top <= old.top + 1 and area.bottom == old.bottom
        inside = old.left <= area.left and area.right <= old.right
        return str(area._replace(bottom=new.bottom)) if covers and inside else ref

    if new.bottom > old.bottom:
        for element in sheet.iter(xml.tag("dataValidation"), xml.tag("conditionalFormatting")):
            element.set("sqref", " ".join(map(stretch, element.get("sqref", "").split())))
        for element in sheet.iter("{http://schemas.microsoft.com/office/excel/2006/main}sqref"):
            if not list(element.iterancestors("{*}sparkline")):
                element.text = " ".join(map(stretch, (element.text or "").split()))
