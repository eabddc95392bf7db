"""Workbooks in openpyxl, as a GM's script holds them."""

import io

import openpyxl

from tests.support import strict

_LOOK = ("font", "fill", "border", "alignment", "protection", "number_format")


def saved(workbook):
    workbook.save(data := io.BytesIO())
    return data.getvalue()


def described(workbook):
    """All that gmtools may change or add, in a form that can be compared between Workbooks."""
    found = {"sheets": workbook.sheetnames, "names": dict(workbook.defined_names)}
    looks = {}

    def look(styled):
        if styled.style_id not in looks:
            looks[styled.style_id] = hash(repr([getattr(styled, part) for part in _LOOK]))
        return looks[styled.style_id]

    for sheet in workbook.worksheets:
        for place, cell in sheet._cells.items():
            value = vars(cell.value) if hasattr(cell.value, "ref") else cell.value
            link, note = cell.hyperlink, cell.comment
            if value is not None or cell.has_style:
                extras = link and (link.location, link.target), note and note.text
                kind = value is not None and cell.data_type
                found[sheet.title, *place] = value, kind, look(cell), *extras
        rows, columns = sheet.row_dimensions.items(), sheet.column_dimensions.values()
        parts = {
            "heights": {row: (size.ht, size.hidden) for row, size in rows if size.ht},
            "columns": {(c.min, c.max): (c.width, c.hidden, look(c)) for c in columns},
            "tables": [
                (t.name, t.ref, t.autoFilter, t.column_names) for t in sheet.tables.values()
            ],
            "dropdowns": list(sheet.data_validations.dataValidation),
            "formats": [
                (str(block.sqref), rule.formula, rule.dxf)
                for block in sheet.conditional_formatting
                for rule in block.rules
            ],
            "merged": sorted(map(str, sheet.merged_cells.ranges)),
            "filter": sheet.auto_filter.ref,
            "tab": (sheet.sheet_state, sheet.sheet_properties, sheet.views, sheet.protection),
            "charts and pictures": (len(sheet._charts), len(sheet._images)),
        }
        found |= {(sheet.title, name): part for name, part in parts.items()}
    return found


def assert_alike(workbook, path):
    """Both as it stands and once it is saved, the Workbook is what the file has become."""
    expected, data = described(openpyxl.load_workbook(path)), saved(workbook)
    assert not strict.faults(data)
    for found in map(described, (workbook, openpyxl.load_workbook(io.BytesIO(data)))):
        keys = (key for key in found | expected if found.get(key) != expected.get(key))
        unlike = {key: (found.get(key), expected.get(key)) for key in keys}
        assert not unlike, unlike
