"""All that uses openpyxl: a script's Workbook as a host."""

import io
import warnings
from contextlib import ExitStack
from copy import copy, deepcopy
from functools import partial
from typing import Any, NamedTuple
from zipfile import ZipFile

from lxml import etree
from openpyxl import Workbook, load_workbook
from openpyxl.cell import Cell
from openpyxl.workbook.properties import CalcProperties

from gmtools.cells import (
    Place,
    is_fitted_height,
    position,
    row_height,
)
from gmtools.hosts import files
from gmtools.hosts.cell_rules import CHOICES_NAME
from gmtools.hosts.xlsx import xml
from gmtools.hosts.xlsx.book import Models, XlsxBook
from gmtools.hosts.xlsx.formulas.saved import SNAPSHOT
from gmtools.hosts.xlsx.package import Package
from gmtools.hosts.xlsx.structure import Structure
from gmtools.problems import InputError


def snapshot(workbook: Workbook) -> bytes:
    """Leaves the Workbook as it was."""
    if workbook.read_only:
        return _source(workbook)
    if workbook.write_only:
        raise InputError("A write_only Workbook cannot be read. Use openpyxl.load_workbook.")
    if workbook.data_only:
        raise InputError(
            "This Workbook was loaded with data_only=True, so its formulas are lost, and their"
            " values may be missing or out of date. Load it without data_only."
        )
    data = io.BytesIO()
    with files.scratch_work(), ExitStack() as undo:
        _prepare(workbook, undo)
        try:
            workbook.save(data)
        except (ValueError, TypeError, LookupError, AttributeError) as error:
            raise InputError(f"openpyxl cannot write this Workbook as it is: {error}") from None
    return data.getvalue()


def assign(undo: ExitStack, owner: object, **values: object) -> None:
    """Set attributes, which get their old values back when `undo` closes."""
    for name, value in values.items():
        undo.callback(setattr, owner, name, getattr(owner, name))
        setattr(owner, name, value)


def _source(workbook: Any) -> bytes:
    """A read-only Workbook keeps its file open, and reads from it as it goes."""
    file = workbook._archive.fp
    if file is None or file.closed:
        raise InputError("This read_only Workbook has been closed. Load it again.")
    file.seek(0)
    return bytes(file.read())


def _prepare(workbook: Any, undo: ExitStack) -> None:
    """Put out of reach all that saving would change or use up.

    A picture can be saved only once, and a new table's columns are fixed by its first save.
    """
    # This mark also keeps the old numbers in an array formula's other cells from being trusted.
    old = workbook.calculation or CalcProperties()
    calculation = CalcProperties(
        int(SNAPSHOT), iterate=old.iterate, fullPrecision=old.fullPrecision
    )
    assign(undo, workbook, calculation=calculation, vba_archive=None)
    assign(undo, workbook, properties=copy(workbook.properties), views=deepcopy(workbook.views))
    for sheet in workbook.chartsheets:
        assign(undo, sheet, _charts=[])
    for sheet in workbook.worksheets:
        assign(undo, sheet, _charts=[], _images=[], _pivots=[], legacy_drawing=None)
        assign(undo, sheet, row_dimensions=_row_sizes(sheet))
        for table in sheet.tables.values():
            assign(undo, table, tableColumns=list(table.tableColumns), autoFilter=table.autoFilter)


def _row_sizes(sheet: Any) -> dict[int, dict[str, str]]:
    """openpyxl writes every height as one that the GM chose, which gmtools would never refit."""
    sizes = {row: dict(size) for row, size in sheet.row_dimensions.items()}
    for size in sizes.values():
        if (height := float(size.get("ht", 0))) == row_height(1) or is_fitted_height(height):
            del size["customHeight"]
    return sizes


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
        if CHOICES_NAME in later.defined_names.keys() & workbook.defined_names.keys():
            formula = later.defined_names[CHOICES_NAME].attr_text
            assign(undo, workbook.defined_names[CHOICES_NAME], attr_text=formula)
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
        rules, models = sheet.data_validations.dataValidation, model.data_validations.dataValidation
        in_use = [rule for rule in rules if rule.sqref]
        for rule, new in zip(in_use, models, strict=False):
            self._set(rule, sqref=new.sqref, formula1=new.formula1)
        if added := models[len(in_use) :]:
            self._set(sheet.data_validations, dataValidation=[*rules, *added])
        if list(sheet.conditional_formatting) != list(model.conditional_formatting):
            self._set(sheet, conditional_formatting=model.conditional_formatting)


class OpenpyxlBook(XlsxBook):
    """A snapshot of a Workbook, which is read and edited by the same code as a file's bytes.

    The Workbook itself changes only on `write_back`, and no file does. Its sheets, cells and tables
    stay the same objects, since a script may be holding them.
    """

    def __init__(self, workbook: object, models: Models) -> None:
        if not isinstance(workbook, Workbook):
            kind = type(workbook).__name__
            raise InputError(f"A book must be a path or an openpyxl Workbook, not {kind}.")
        self._workbook = workbook
        super().__init__(snapshot(workbook), models)

    def check_writable(self) -> None:
        if self._workbook.read_only:
            raise InputError("This Workbook cannot be changed. Load it without read_only.")

    def write_back(self, before: bytes, after: bytes) -> None:
        """Change the Workbook, which is like `before`, to be like `after`."""
        self.check_writable()
        if after != before:
            mirror(self._workbook, before, after)
