"""Finds a file among the workbooks that Excel has open, without ever starting Excel."""

from contextlib import suppress
from pathlib import Path

import xlwings as xw

from gmtools.hosts.excel.book import ExcelBook


def open_in_excel(path: Path) -> ExcelBook | None:
    with suppress(Exception):  # No Excel on this system, or one that does not answer.
        for app in xw.apps:
            for book in app.books:
                host = ExcelBook(book) if book.name.casefold() == path.name.casefold() else None
                if host and (saved := host.saved_file()) and saved.samefile(path):
                    host.recalculate()
                    return host
    return None
