"""Faults for which Excel is known to refuse or repair a file, found without gmtools' code."""

import io
import posixpath
import re
import zipfile
from urllib.parse import unquote

import openpyxl
from lxml import etree
from openpyxl.utils.cell import coordinate_to_tuple
from openpyxl.utils.escape import unescape
from openpyxl.worksheet.cell_range import CellRange

MAIN = "{http://schemas.openxmlformats.org/spreadsheetml/2006/main}"
ORDER = {
    "workbook": "fileVersion fileSharing workbookPr workbookProtection bookViews sheets"
    " functionGroups externalReferences definedNames calcPr oleSize customWorkbookViews pivotCaches"
    " smartTagPr smartTagTypes webPublishing fileRecoveryPr webPublishObjects extLst",
    "worksheet": "sheetPr dimension sheetViews sheetFormatPr cols sheetData sheetCalcPr"
    " sheetProtection protectedRanges scenarios autoFilter sortState dataConsolidate"
    " customSheetViews mergeCells phoneticPr conditionalFormatting dataValidations hyperlinks"
    " printOptions pageMargins pageSetup headerFooter rowBreaks colBreaks customProperties"
    " cellWatches ignoredErrors smartTags drawing legacyDrawing legacyDrawingHF drawingHF picture"
    " oleObjects controls webPublishItems tableParts extLst",
    "table": "autoFilter sortState tableColumns tableStyleInfo extLst",
}


def parts(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        assert len({name.lower() for name in archive.namelist()}) == len(archive.namelist())
        return {name: archive.read(name) for name in archive.namelist()}


def packed(found):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in found.items():
            archive.writestr(name, data)
    return buffer.getvalue()


def faults(data):
    found = parts(data)
    trees = {n: etree.fromstring(x) for n, x in found.items() if n.endswith((".xml", ".rels"))}
    return {*_package(found, trees), *_parts(trees), *_tables(data)}


def _repeats(what, values):
    values = [value.lower() for value in values]
    return [f"{what} repeats"] if len(set(values)) < len(values) else []


def _package(found, trees):
    typed = [entry.get("PartName") for entry in trees["[Content_Types].xml"].iter("{*}Override")]
    yield from _repeats("a content type", typed)
    for name, root in trees.items():
        if root.tag in (f"{MAIN}worksheet", f"{MAIN}table") and f"/{name}" not in typed:
            yield f"{name} has no content type"
        if name.endswith(".rels"):
            yield from _repeats(f"an id in {name}", [link.get("Id") for link in root])
            base = "/" + posixpath.dirname(posixpath.dirname(name))
            for link in root:
                target = posixpath.normpath(posixpath.join(base, unquote(link.get("Target"))))
                if link.get("TargetMode") != "External" and target[1:] not in found:
                    yield f"{name} points at nothing"
    for kind, attributes in (("table", ("id", "displayName")), ("sheet", ("name", "sheetId"))):
        things = [thing for root in trees.values() for thing in root.iter(MAIN + kind)]
        for attribute in attributes:
            yield from _repeats(f"{kind} {attribute}", [t.get(attribute, "") for t in things])


def _parts(trees):
    styles = sum(len(xfs) for root in trees.values() for xfs in root.iter(f"{MAIN}cellXfs"))
    for name, root in trees.items():
        if order := ORDER.get(root.tag.removeprefix(MAIN), "").split():
            places = [order.index(c.tag[len(MAIN) :]) for c in root.iterchildren(f"{MAIN}*")]
            if places != sorted(places):
                yield f"{name} is out of order"
        ignorable = next((v for k, v in root.attrib.items() if k.endswith("}Ignorable")), "")
        if not set(ignorable.split()) <= set(root.nsmap):
            yield f"{name} has lost a namespace"
        if root.tag == f"{MAIN}worksheet":
            yield from (f"{name}: {fault}" for fault in _sheet(root, styles))


def _sheet(root, styles):
    if any(not len(columns) for columns in root.iter(f"{MAIN}cols")):
        yield "an empty cols"
    last_row = 0
    for row in root.iter(f"{MAIN}row"):
        number, last_column = int(row.get("r", last_row + 1)), 0
        if not last_row < number <= 1_048_576:
            yield f"row {number} is out of place"
        last_row = number
        for cell in row.iterchildren(f"{MAIN}c"):
            at = coordinate_to_tuple(cell.get("r")) if cell.get("r") else (number, last_column + 1)
            if at[0] != number or at[1] <= last_column:
                yield f"cell {at} is out of place"
            last_column = at[1]
            if int(cell.get("s", 0)) >= max(styles, 1) or not _well_formed(cell):
                yield f"cell {at} is malformed"


def _well_formed(cell):
    inside = " ".join(etree.QName(child).localname for child in cell)
    if cell.get("t") == "inlineStr":
        text = unescape("".join(cell.itertext()))
        return inside in ("is", "") and len(text.encode("utf-16-le", "replace")) <= 2 * 32_767
    value = cell.findtext(f"{MAIN}v") or "0"
    fits = cell.get("t", "n") != "n" or re.fullmatch(r"-?[\d.]+([eE][-+]?\d+)?", value)
    return inside in ("", "v", "f", "f v") and fits


def _tables(data):
    for sheet in openpyxl.load_workbook(io.BytesIO(data)).worksheets:
        taken = list(sheet.merged_cells.ranges)
        for table in sheet.tables.values():
            area, names = CellRange(table.ref), [unescape(c.name) for c in table.tableColumns]
            headers = [unescape(str(sheet.cell(*at).value)) for at in area.top]
            if len(names) != len(headers) or (table.headerRowCount and names != headers):
                yield f"{table.name} does not match its headers"
            yield from _repeats(f"a column of {table.name}", names)
            yield from _repeats(f"an id of {table.name}", [str(c.id) for c in table.tableColumns])
            if table.headerRowCount and area.min_row == area.max_row:
                yield f"{table.name} has no row"
            if any(not area.isdisjoint(other) for other in taken):
                yield f"{table.name} overlaps something"
            taken.append(area)
            if table.autoFilter:
                body = area.max_row - (table.totalsRowCount or 0)
                if CellRange(table.autoFilter.ref).bounds != (*area.bounds[:3], body):
                    yield f"the filter of {table.name} does not fit it"
