"""Makes in a Workbook the changes that were made to its snapshot.

Its sheets, cells and tables stay the same objects, since a script may be holding them.
"""

from contextlib import ExitStack
from copy import copy
from functools import partial
from typing import Any

from openpyxl import Workbook
from openpyxl.cell import Cell

from gmtools.hosts.openpyxl.difference import Changes, difference
from gmtools.hosts.openpyxl.snapshot import assign

_PARTS_OF_A_STYLE = ("font", "fill", "border", "alignment", "protection", "number_format")
_PARTS_OF_A_SHEET = (
    *("sheet_state", "sheet_properties", "sheet_format", "views", "protection"),
    *("data_validations", "page_setup", "page_margins", "print_options"),
)


def mirror(workbook: Workbook, before: bytes, after: bytes) -> None:
    """All of them or none, even if it is interrupted."""
    later, changes = difference(before, after)
    with ExitStack() as undo:
        changer = _Changer(workbook, undo)
        for model in later.worksheets:
            if model.title not in workbook:
                changer.add_sheet(model)
            sheet = workbook[model.title]
            changer.update_cells(sheet, model, changes[model.title])
            changer.update_sizes(sheet, model)
            changer.update_ranges(sheet, model)
        for name in later.defined_names.keys() - workbook.defined_names.keys():
            undo.callback(workbook.defined_names.pop, name, None)
            workbook.defined_names[name] = later.defined_names[name]
        if workbook.calculation:
            assign(undo, workbook.calculation, fullCalcOnLoad=True)
        undo.pop_all()


class _Changer:
    """Notes on `undo` how to take back each change. A `model` is a thing as it should become."""

    def __init__(self, workbook: Workbook, undo: ExitStack) -> None:
        self._workbook, self._undo, self._set = workbook, undo, partial(assign, undo)
        self._styles: dict[int, object] = {}

    def add_sheet(self, model: Any) -> None:
        """With all that the updates leave out."""
        sheet = self._workbook.create_sheet(model.title)
        self._undo.callback(self._workbook.remove, sheet)
        for part in _PARTS_OF_A_SHEET:
            setattr(sheet, part, getattr(model, part))
        for area in model.merged_cells.ranges:
            sheet.merge_cells(area.coord)
        for cell in (cell for row in model for cell in row if cell.comment):
            sheet[cell.coordinate].comment = cell.comment
        for table in model.tables.values():
            for column in table.tableColumns:  # These are numbers in the other Workbook's list.
                column.dataDxfId = column.headerRowDxfId = None
            sheet.add_table(table)

    def update_cells(self, sheet: Any, model: Any, changes: Changes) -> None:
        for place in changes.cells:
            cell, new = sheet.cell(*place), model.cell(*place)
            if isinstance(cell, Cell):  # The inside of a merge holds nothing.
                # Setting `value` would cut long text, and make a formula of any that starts with =.
                self._set(cell, _value=new.value, data_type=new.data_type)
        for place in changes.styles:
            self._restyle(sheet.cell(*place), model.cell(*place))
        for place in changes.links:
            self._set(sheet.cell(*place), hyperlink=model.cell(*place).hyperlink)

    def _restyle(self, styled: Any, model: Any) -> None:
        """Each Workbook numbers its styles in its own way, and to look one up is slow."""
        if model.style_id not in self._styles:
            probe: Any = Cell(styled.parent, 1, 1)
            for part in _PARTS_OF_A_STYLE:
                setattr(probe, part, copy(getattr(model, part)))
            self._styles[model.style_id] = probe._style
        self._set(styled, _style=copy(self._styles[model.style_id]))

    def update_sizes(self, sheet: Any, model: Any) -> None:
        for sizes, models, parts in (
            (sheet.row_dimensions, model.row_dimensions, ("ht", "hidden")),
            (sheet.column_dimensions, model.column_dimensions, ("min", "max", "width", "hidden")),
        ):
            for key, new in models.items():
                self._set(sizes[key], **{part: getattr(new, part) for part in parts})
                if new.has_style and not sizes[key].has_style:
                    self._restyle(sizes[key], new)

    def update_ranges(self, sheet: Any, model: Any) -> None:
        """A table that grows takes its filter, dropdowns and conditional formats along."""
        self._set(sheet.auto_filter, ref=model.auto_filter.ref)
        for table, new in zip(sheet.tables.values(), model.tables.values(), strict=True):
            if (table.ref, table.insertRow or None) != (new.ref, new.insertRow or None):
                self._set(table, ref=new.ref, insertRow=new.insertRow, autoFilter=new.autoFilter)
                self._set(table, tableColumns=new.tableColumns)
        in_use = (rule for rule in sheet.data_validations.dataValidation if rule.sqref)
        for rule, new in zip(in_use, model.data_validations.dataValidation, strict=True):
            self._set(rule, sqref=new.sqref)
        if list(sheet.conditional_formatting) != list(model.conditional_formatting):
            self._set(sheet, conditional_formatting=model.conditional_formatting)
