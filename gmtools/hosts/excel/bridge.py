"""What xlwings leaves to each system: COM on Windows, and Apple events on a Mac."""

import os
import subprocess
from importlib import import_module
from typing import Any

import xlwings as xw

from gmtools.resources import CELLS_MODULE


class Bridge:
    """One workbook's Excel. Each system raises errors of its own, so callers catch any."""

    def __init__(self, book: xw.Book) -> None:
        self.book, self.app, self.name = book, book.app, book.name
        self.is_mac = type(book.impl).__module__ == "xlwings._xlmac"
        self._has_macros = True

    def macro(self, name: str, *arguments: str) -> Any:
        """Run a function of macros/GMToolsCells.bas. None if the workbook cannot run them."""
        if self._has_macros:
            book = self.name.replace("'", "''")
            try:
                return self.app.impl.run(f"'{book}'!{CELLS_MODULE}.{name}", arguments)
            except Exception:
                self._has_macros = False
        return None

    def has_formula(self, cells: xw.Range) -> object:
        """True or False if the cells are all alike in that."""
        return cells.api.has_formula.get() if self.is_mac else cells.api.HasFormula

    def clear_links(self, cells: xw.Range) -> None:
        (cells.api.clear_hyperlinks if self.is_mac else cells.api.ClearHyperlinks)()

    def go_to(self, cells: xw.Range, scroll: bool) -> None:
        if self.is_mac:
            self.app.api.goto(reference=cells.api, scroll=scroll)
        else:
            self.app.api.Goto(cells.api, scroll)

    def copy_text(self, text: str) -> None:
        if self.is_mac:
            utf8 = {**os.environ, "LC_ALL": "en_US.UTF-8"}  # Excel starts Python with no locale.
            subprocess.run(["pbcopy"], input=text.encode("utf-8"), env=utf8, check=True)
            return
        clipboard = import_module("win32clipboard")
        clipboard.OpenClipboard()
        try:
            clipboard.EmptyClipboard()
            clipboard.SetClipboardText(text.replace("\n", "\r\n"), clipboard.CF_UNICODETEXT)
        finally:
            clipboard.CloseClipboard()
