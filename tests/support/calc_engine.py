"""An xlwings engine over a live Calc document, so that our xlwings code meets a real program."""

import xlwings as xw
from xlwings import base_classes

from gmtools.cells import Area
from tests.support.excel import windows


class Range(base_classes.Range):
    api = sheet = row = column = shape = None

    def __init__(self, sheet, area):
        self.api, self.sheet, self.row, self.column = area, sheet, area.top, area.left
        self.shape = (area.bottom - area.top + 1, area.right - area.left + 1)

    def __len__(self):
        return self.shape[0] * self.shape[1]

    def _ask(self, what, *arguments):
        return getattr(self.sheet.book.office, what)(self.sheet.name, self.api, *arguments)

    def _block(self, what):
        block = self._ask(what)
        return block[0][0] if len(self) == 1 else block

    raw_value = property(
        lambda self: self._block("values"),
        lambda self, value: self._ask(
            "set_values", value if isinstance(value, list) else [[value]]
        ),
    )
    address = property(lambda self: str(self.api))
    formula = property(lambda self: self._block("formulas"))
    number_format = property(lambda self: self._ask("number_format"))
    merge_cells = property(lambda self: self._ask("merged"))
    column_width = property(None, lambda self, width: self._ask("set_width", width))


class Table:
    show_totals, api = False, None

    def __init__(self, sheet, name, area):
        self.parent, self.name, self.range = sheet, name, Range(sheet, Area(*area))

    def resize(self, range):
        self.parent.book.office.set_table(self.name, self.parent.name, range.api)


class Tables(list):
    def __init__(self, sheet):
        super().__init__(Table(sheet, *t) for t in sheet.book.office.tables(sheet.name).items())
        self.parent = sheet

    def add(self, source, **_):
        table = Table(self.parent, f"{self.parent.name.replace(' ', '')}Table", source.api)
        table.resize(source)
        return table


class Sheet(base_classes.Sheet):
    api = book = name = None
    tables = property(Tables)

    def __init__(self, book, name):
        self.book, self.name = book, name

    def range(self, first, last=None):
        return Range(self, Area.parse(first))

    @property
    def used_range(self):
        return Range(self, Area(*self.book.office.used(self.name)))

    def _run(self, statement):
        self.book.office.run(f"sheet = document.Sheets.getByName({self.name!r})\n{statement}")

    def activate(self):
        self._run("document.CurrentController.setActiveSheet(sheet)")

    def delete(self):
        self._run("document.Sheets.removeByName(sheet.Name)")

    visible = property(None, lambda self, shown: self._run(f"sheet.IsVisible = {shown}"))


class Sheets(base_classes.Sheets):
    def __init__(self, book):
        self.book, self._names = book, book.office.run("result = document.Sheets.ElementNames")

    def __call__(self, key):
        return Sheet(self.book, key if isinstance(key, str) else self._names[key - 1])

    def __iter__(self):
        return map(self, self._names)

    def __len__(self):
        return len(self._names)

    @property
    def active(self):
        return self(self.book.office.run("result = document.CurrentController.ActiveSheet.Name"))

    def add(self, before=None, after=None, name=None):
        self.book.office.run(f"document.Sheets.insertNewByName({name!r}, {len(self)})")
        return self(name)


class App(base_classes.App):
    engine = None
    pid, screen_updating, display_alerts, enable_events = 2, True, True, True

    def __init__(self, office):
        self._office, self.engine = office, windows.engine().engine

    @property
    def calculation(self):
        automatic = self._office.run("result = document.isAutomaticCalculationEnabled()")
        return "automatic" if automatic else "manual"

    @calculation.setter
    def calculation(self, mode):
        self._office.run(f"document.enableAutomaticCalculation({mode == 'automatic'})")

    def calculate(self):
        self._office.run("document.calculate()")

    def activate(self, steal_focus=False):
        pass


class CalcThroughXlwings(base_classes.Book):
    """Makes the document that `office` has open the one whose buttons are pressed."""

    api = app = name = fullname = None
    sheets = property(Sheets)

    def __init__(self, office, path):
        self.office, self.app, self.name, self.fullname = office, App(office), path.name, str(path)
        xw.engines.active = xw.Engine(impl=self.app.engine)
        xw.Book(impl=self).set_mock_caller()

    def activate(self):
        pass
