"""A workbook that is open in the model of Excel, reached through xlwings' own engines."""

import sys

import xlwings as xw

from gmtools.cells import Area, reference
from tests.support.excel import mac as on_a_mac
from tests.support.excel import windows
from tests.support.excel.model import WINDOW, Model, block


class _AsExcelStartsPython:
    """Stands in for `sys` where xlwings asks which workbook has called it."""

    def __init__(self, platform, name):
        self.platform = platform
        self.argv = ["-c", f"--wb={name}", "--from_xl=1", f"--hwnd={WINDOW}"]

    def __getattr__(self, name):
        return getattr(sys, name)


class LiveBook(Model):
    """It is the one whose buttons are pressed. Looking into it from here counts no calls."""

    def __init__(self, path, mac=False):
        super().__init__(path)
        bridge = on_a_mac if mac else windows
        bridge.running.model = self
        xw.engines.active = xw.Engine(impl=bridge.engine().engine)
        xw.engines.add(xw.engines.active)
        xw.main.sys = _AsExcelStartsPython("darwin" if mac else "win32", path.name)
        if hasattr(xw.Book, "_mock_caller"):
            del xw.Book._mock_caller

    @property
    def app(self):
        """Excel's own interface, as on Windows."""
        return windows.Dispatch(_Uncounted(self), self.application)

    def sheet(self, name):
        return self.app.Worksheets(name)

    def cell(self, sheet, header, row):
        """A cell as VBA names it."""
        column = next(c for c, name in self.cells()[sheet][1].items() if name == header)
        return f'Worksheets("{sheet}").Range("{reference(row, column)}")'

    def cells(self):
        """As `tests.support.books.cells` gives a file's: a formula is its own text."""
        found = {}
        for sheet in self.workbook.vba_get("Worksheets").vba_items():
            used = sheet.vba_get("UsedRange").first
            whole = sheet.vba_get("Range", [str(Area(1, 1, used.bottom + 1, used.right + 1))])
            rows = zip(block(whole, "Value"), block(whole, "Formula"), strict=True)
            filled = {number: _filled(*row) for number, row in enumerate(rows, 1)}
            found[sheet.name] = {number: row for number, row in filled.items() if row}
        return found

    def links(self, sheet):
        """Where each link leads, by what its cell says."""
        found = self.sheet(sheet).Hyperlinks
        return {link.TextToDisplay: link.SubAddress or link.Address for link in found}

    def tables(self):
        return {
            sheet.Name: [table.Range.Address.replace("$", "") for table in tables]
            for sheet in self.app.Worksheets
            if (tables := list(sheet.ListObjects))
        }


class _Uncounted:
    def __init__(self, model):
        self.get, self.put, self.calls = model.get, model.put, model.calls.copy()


def _filled(values, formulas):
    return {
        column: formula if formula.startswith(("=", "#")) else value
        for column, (value, formula) in enumerate(zip(values, formulas, strict=True), 1)
        if formula != ""
    }
