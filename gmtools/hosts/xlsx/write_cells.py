"""Sets cells, row heights and links in a worksheet part, and stretches its tables."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from contextlib import suppress

from lxml import etree

from gmtools.cells import (
    AddSheet,
    Area,
    Edit,
    GrowTable,
    Place,
    Plain,
    SetCell,
    SetLink,
    address,
    is_fitted_height,
    lines_of,
    reference,
    row_height,
)
from gmtools.hosts import cell_rules
from gmtools.hosts.xlsx import xml
from gmtools.hosts.xlsx.read_cells import FORMULA, INLINE, VALUE, Shared, tick_in
from gmtools.hosts.xlsx.row_window import CELL, ROW, Window, cells_of
from gmtools.hosts.xlsx.structure import Structure, TablePart
from gmtools.problems import Problem

_ORDER = ("sheetPr", "dimension", "sheetViews", "sheetFormatPr", "cols")
_KEEP_SPACE = "{http://www.w3.org/XML/1998/namespace}space"
_EXTENSION = "new-rows"
_USUAL_WIDTH = 9.0


class SheetPatch:
    """A worksheet, opened from `first_row` down."""

    def __init__(self, data: bytes, first_row: int) -> None:
        self.window = Window(data, first_row)
        self._rows = dict(self.window.rows())
        self.header_row = 0
        """A header's style is not handed down."""
        self._numbers = sorted(self._rows)
        self._cells: dict[int, dict[int, xml.Element]] = {}
        self._addressed: set[int] = set()
        """Rows whose cells all say where they are, so that one can go between them."""
        self._column_styles = self.window.column_styles()
        self._had_cells = {number for number, row in self._rows.items() if len(row)}
        self._formatted = {n for n, r in self._rows.items() if r.get("customFormat") in xml.TRUE}
        for number, row in self._rows.items():
            row.set("r", str(number))
        self._widths: dict[int, float] = {}
        self._extension, self._corners = b"", list[Place]()

    @property
    def last_row(self) -> int:
        return self._numbers[-1] if self._numbers else 0

    def extend(self, rows: bytes, *corners: Place) -> None:
        """Have these rows, as XML, follow the last. No cell may be set afterwards."""
        self.window.body.append(etree.PI(_EXTENSION))
        self._extension, self._corners = rows, list(corners)

    def width(self, column: int) -> float:
        if column not in self._widths:
            columns = self.window.root.iterfind(f"{xml.tag('cols')}/*")
            spans = (c for c in columns if int(c.get("min", 0)) <= column <= int(c.get("max", 0)))
            widths = (float(span.get("width", _USUAL_WIDTH)) for span in spans)
            self._widths[column] = next(widths, _USUAL_WIDTH)
        return self._widths[column]

    def column_style(self, column: int) -> str | None:
        for first, last, style in self._column_styles:
            if first <= column <= last:
                return style
        return None

    def cells_in(self, row: int) -> dict[int, xml.Element]:
        if row not in self._cells:
            self._cells[row] = dict(cells_of(self._rows[row])) if row in self._rows else {}
        return self._cells[row]

    def obstacles(self, edits: Sequence[SetCell]) -> list[Problem]:
        merged, arrays = self.window.merged(), self.window.arrays
        found = []
        for sheet, row, column, _ in edits:
            cell = self.cells_in(row).get(column) if row in self._had_cells else None
            if cell is not None and any(tick_in(f) is None for f in cell.iterchildren(FORMULA)):
                message = cell_rules.FORMULA
            elif arrays and any(area.holds(row, column) for area in arrays):
                message = cell_rules.SPILL
            elif merged and any(cell_rules.merge_is_in_the_way(a, row, column) for a in merged):
                message = cell_rules.MERGED
            else:
                continue
            found.append(Problem(address(sheet, row, column), message))
        return found

    def _row(self, number: int) -> xml.Element:
        if number not in self._rows:
            row = self._rows[number] = etree.SubElement(self.window.body, ROW, r=str(number))
            at = bisect_left(self._numbers, number)
            if at < len(self._numbers):
                self._rows[self._numbers[at]].addprevious(row)
            self._numbers.insert(at, number)
        return self._rows[number]

    def _cell(self, row: int, column: int) -> xml.Element:
        cells = self.cells_in(row)
        if column in cells:
            return cells[column]
        element = self._row(row)
        if row not in self._addressed:
            self._addressed.add(row)
            element.attrib.pop("spans", None)
            for position, other in cells.items():
                other.set("r", reference(row, position))
        cell = etree.SubElement(element, CELL)
        cell.set("r", reference(row, column))
        if (last := max(cells, default=0)) > column:
            cells[min(position for position in cells if position > column)].addprevious(cell)
        elif last and row in self._had_cells:  # Something other than a cell may end the row.
            cells[last].addnext(cell)
        if style := self._style_for(row, column):
            cell.set("s", style)
        cells[column] = cell
        return cell

    def _style_for(self, row: int, column: int) -> str | None:
        """As Excel would format a new cell: by its row, its column, or in a new row the last."""
        if row in self._formatted:
            return self._rows[row].get("s")
        if style := self.column_style(column):
            return style
        above = self.cells_in(row - 1).get(column)
        is_new_row = row not in self._had_cells and row - 1 != self.header_row
        return above.get("s") if above is not None and is_new_row else None

    def copy_style(self, row: int, source: int, target: int) -> None:
        model = self.cells_in(row).get(source)
        if model is not None and (style := model.get("s")):
            self._cell(row, target).set("s", style)

    def widen(self, column: int, width: int) -> None:
        """Give a width to a column that has no format of its own."""
        columns = xml.child(self.window.root, "cols", _ORDER)
        spans = [(xml.number(c, "min"), xml.number(c, "max")) for c in columns]
        if not any(first <= column <= last for first, last in spans):
            span = {"min": str(column), "max": str(column), "width": str(width), "customWidth": "1"}
            at = sum(first < column for first, _ in spans)
            columns.insert(at, etree.SubElement(columns, xml.tag("col"), span))

    def set_value(self, row: int, column: int, value: Plain) -> None:
        if (cell := self.cells_in(row).get(column)) is None:
            cell = self._cell(row, column)
        else:
            del cell[:]
            for attribute in ("t", "cm", "vm"):
                cell.attrib.pop(attribute, None)
        if isinstance(value, str):
            cell.set("t", "inlineStr")
            text = etree.SubElement(etree.SubElement(cell, INLINE), xml.TEXT)
            text.text = xml.escape(value)
            if value != value.strip() or "\n" in value:
                text.set(_KEEP_SPACE, "preserve")
        elif isinstance(value, bool):
            cell.set("t", "b")
            etree.SubElement(cell, VALUE).text = str(int(value))
        elif value is not None:
            etree.SubElement(cell, VALUE).text = repr(value)

    def fill_formula(self, row: int, column: int, formula: str, array: bool) -> None:
        """Give an empty cell a formula, which Excel calculates on opening."""
        if not len(cell := self._cell(row, column)):
            cell.attrib.pop("t", None)
            kind = {"t": "array", "ref": reference(row, column)} if array else {}
            etree.SubElement(cell, FORMULA, kind).text = formula

    def to_bytes(self) -> bytes:
        dimension = self.window.root.find(xml.tag("dimension"))
        touched = [(row, column) for row, cells in self._cells.items() for column in cells]
        touched += self._corners
        if dimension is not None and touched:
            with suppress(ValueError):  # Some programs write a dimension such as 1:20.
                old = Area.parse(dimension.get("ref", "A1"))
                dimension.set("ref", str(Area.around(*touched, old[:2], old[2:])))
        mark = etree.tostring(etree.PI(_EXTENSION))
        return self.window.to_bytes(mark, self._extension)


def fit_rows(patch: SheetPatch, edits: Sequence[SetCell], shared: Shared) -> None:
    """A height that the GM has set stays, and one that a program has set is only ever raised.

    Calc does not work heights out on opening a file, and Excel only for a row that states none.
    """
    window, cells_in, width = patch.window, patch.cells_in, patch.width

    def text(cell: xml.Element) -> str:
        if cell.get("t") == "s" and (index := cell.findtext(VALUE)):
            return shared.string(index)
        return "".join([piece.text or "" for piece in cell.iter(xml.TEXT)])

    touched = {edit.row for edit in edits}
    long = {
        row
        for _, row, column, value in edits
        if isinstance(value, str) and (len(value) > width(column) or "\n" in value)
    }
    rows = [
        (number, row)
        for number, row in window.rows()
        if (number in long or (number in touched and is_fitted_height(float(row.get("ht", 0)))))
        and row.get("customHeight") not in xml.TRUE
    ]
    wrapping = shared.wrapping_styles if rows else set()
    for number, row in rows:
        wrapped = (
            found for found in cells_in(number).items() if found[1].get("s", "0") in wrapping
        )
        lines = max((lines_of(text(cell), width(column)) for column, cell in wrapped), default=1)
        old, new = float(row.get("ht", 0)), row_height(lines)
        if is_fitted_height(old) or (lines > 1 and new > old):
            row.set("ht", f"{new:g}")


BEFORE_LINKS = (
    *("sheetData", "sheetCalcPr", "sheetProtection", "protectedRanges", "scenarios", "autoFilter"),
    *("sortState", "dataConsolidate", "customSheetViews", "mergeCells", "phoneticPr"),
    *("conditionalFormatting", "dataValidations"),
)


def set_links(sheet: xml.Element, edits: Sequence[Edit]) -> None:
    """Only a program makes links to files, so here those are left out."""
    targets = {reference(e.row, e.column): e.target for e in edits if isinstance(e, SetLink)}
    if not targets:
        return
    links = sheet.find(xml.tag("hyperlinks"))
    if links is None:
        links = etree.SubElement(sheet, xml.tag("hyperlinks"))
        [*sheet.iterchildren(*map(xml.tag, BEFORE_LINKS))][-1].addnext(links)
    links[:] = [link for link in links if link.get("ref") not in targets]
    for ref, target in targets.items():
        if isinstance(target, str):
            etree.SubElement(links, xml.tag("hyperlink"), ref=ref, location=target)
    if not len(links):
        sheet.remove(links)


_BOUNDED = re.compile(r"[A-Z]+\d+(:[A-Z]+\d+)?")


def grow(book: Structure, patch: SheetPatch, growth: GrowTable) -> list[Problem]:
    """Stretch a table, with its formats and dropdowns, over new rows and columns."""
    patch.header_row = growth.header_row
    for column, header in growth.new_headers.items():
        patch.widen(column, max(len(header) + 5, 14))
        patch.copy_style(growth.header_row, growth.header_column, column)
    tables = book.tables(growth.sheet)
    table = next((t for t in tables if t.area.holds(growth.header_row, growth.header_column)), None)
    if table is None:
        _stretch_filter(patch.window.root, growth)
        return []
    old, new = table.area, table.area.grown(growth)
    blocks = (*patch.window.merged(), *patch.window.arrays)
    unfit = (block for block in blocks if block[:2] != block[2:] and not block.overlaps(old))
    areas = (other.area for other in tables)
    for problem in cell_rules.table_obstacles(growth, old, table.has_totals, areas, unfit):
        return [problem]
    table.root.set("ref", str(new))
    had_no_rows = table.root.attrib.pop("insertRow", None)
    for filters in table.root.iterfind(xml.tag("autoFilter")):
        filters.set("ref", str(new._replace(bottom=new.bottom - table.has_totals)))
    _add_columns(table, [growth.new_headers[c] for c in range(old.right + 1, new.right + 1)])
    _fill_calculated_columns(table, patch, range(old.bottom + (not had_no_rows), new.bottom + 1))
    _stretch_formats(patch.window.root, old, new)
    book.package.write(table.part, table.root)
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


_NEW_SHEET = f"""<worksheet xmlns="{xml.MAIN}" xmlns:r="{xml.RELATIONSHIPS}"><dimension ref="A1"/>\
<sheetViews><sheetView workbookViewId="0"><pane ySplit="1" topLeftCell="A2" activePane="bottomLeft"\
 state="frozen"/></sheetView></sheetViews><sheetData></sheetData></worksheet>""".encode()


def _new_table(headers: list[str]) -> xml.Element:
    area = str(Area(1, 1, 2, len(headers)))
    table = xml.parse(f'<table xmlns="{xml.MAIN}" ref="{area}"/>'.encode())
    etree.SubElement(table, xml.tag("autoFilter"), ref=area)
    columns = etree.SubElement(table, xml.tag("tableColumns"), count=str(len(headers)))
    for column, header in enumerate(headers, 1):
        etree.SubElement(columns, xml.tag("tableColumn"), id=str(column), name=header)
    etree.SubElement(table, xml.tag("tableStyleInfo"), name="TableStyleMedium2", showRowStripes="1")
    return table


def add_plain_sheet(book: Structure, new: AddSheet) -> None:
    """A plain table, for when there is no model to copy."""
    patch = SheetPatch(_NEW_SHEET, 1)
    root = patch.window.root
    for column, (header, width) in enumerate(new.widths.items(), 1):
        patch.widen(column, width)
        patch.set_value(1, column, header)
    part = book.list_sheet(new.sheet, root, new.hidden)
    if new.widths:
        _add_table(book, root, part, list(new.widths))
    else:
        root.remove(xml.child(root, "sheetViews", _ORDER))
    book.package.write(part, patch.to_bytes())


def _add_table(book: Structure, root: xml.Element, part: str, headers: list[str]) -> None:
    table = _new_table(headers)
    book.enrol_table(table, "gmtools")
    _, table_link = book.package.add(part, "table", table)
    table_parts = etree.SubElement(root, xml.tag("tableParts"), count="1")
    etree.SubElement(table_parts, xml.tag("tablePart"), {xml.RELATIONSHIP_ID: table_link})
