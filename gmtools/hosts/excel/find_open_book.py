"""Finds a file among the workbooks that Excel has open, without ever starting Excel."""

from pathlib import Path

import xlwings as xw

from gmtools.hosts.excel.book import ExcelBook
from gmtools.hosts.excel.import_xlwings import drop_exit_handlers
from gmtools.problems import InputError, damaged_cache


def open_in_excel(path: Path) -> ExcelBook | None:
    """The workbook of that path if Excel has it open, and otherwise None."""
    drop_exit_handlers()
    try:
        for app in xw.apps:
            for book in app.books:
                host = ExcelBook(book) if book.name.casefold() == path.name.casefold() else None
                if host and (saved := host.saved_file()) and saved.samefile(path):
                    host.recalculate()
                    return host
    except Exception as error:  # Mostly, there is no Excel on this system or it does not answer.
        if advice := damaged_cache(error):
            raise InputError([advice]) from None
    return None
