"""The bytes of the file that an openpyxl Workbook stands for."""

import io
from contextlib import ExitStack
from copy import copy, deepcopy
from typing import Any

from openpyxl import Workbook
from openpyxl.workbook.properties import CalcProperties

from gmtools.cells import is_fitted_height, row_height
from gmtools.hosts import files
from gmtools.hosts.xlsx.formulas.saved import SNAPSHOT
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
