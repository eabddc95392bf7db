"""Workbooks with formulas, as different programs leave them, and ways to read them."""

import io
import re

import openpyxl
import pytest
import xlsxwriter

from gmtools.cells import Faulty
from gmtools.hosts.xlsx.book import XlsxBook
from gmtools.problems import InputError
from tests.support import strict

STOPS, ERROR = "(gmtools stops)", "(an error)"
BOOK = "xl/workbook.xml"


def written(fill):
    """By XlsxWriter. `fill` is given the workbook."""
    with xlsxwriter.Workbook(data := io.BytesIO(), {"in_memory": True}) as book:
        book.use_future_functions = True
        fill(book)
    return data.getvalue()


def changed(data, part, pattern, replacement):
    parts = strict.parts(data)
    text, count = re.subn(pattern, replacement, parts[part].decode())
    assert count, pattern
    return strict.packed({**parts, part: text})


def with_calculation(data, settings):
    return changed(data, BOOK, r"<(\w+:|)calcPr[^>]*>", rf"<\1calcPr {settings}/>")


def marked_as_excels(data):
    """The mark that Excel leaves on a workbook which it has calculated and saved."""
    return with_calculation(data, 'calcId="191029"')


def through_calc(libreoffice, folder, *books):
    """Opened and saved as a GM would, so that only formulas with no value are worked out."""
    paths = [folder / f"book {number}.xlsx" for number in range(len(books))]
    for path, data in zip(paths, books, strict=True):
        path.write_bytes(data)
    return [path.read_bytes() for path in libreoffice.convert(paths, folder / "saved")]


def saved_column(data, sheet, column=1):
    """By row, read apart from gmtools."""
    page = openpyxl.load_workbook(io.BytesIO(data), data_only=True)[sheet]
    return {
        row: ERROR if cell.data_type == "e" else "" if cell.value is None else cell.value
        for (row, place), cell in page._cells.items()
        if place == column
    }


def read(host, sheet, row, column=1):
    host = XlsxBook(host) if isinstance(host, bytes) else host
    return value_in(host.read(sheet), sheet, row, column)


def value_in(grid, sheet, row, column=1):
    try:
        value = grid.value(row, column)
    except InputError as error:
        cell = f"{sheet}!{openpyxl.utils.get_column_letter(column)}{row}"
        assert "save it" in {p.where: p.message for p in error.problems}[cell]
        return STOPS
    return ERROR if isinstance(value, Faulty) else value


def agrees(ours, theirs):
    if isinstance(ours, str) or isinstance(theirs, str):
        return ours == theirs
    return float(ours) == pytest.approx(float(theirs), rel=1e-12, abs=1e-300)
