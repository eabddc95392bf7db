"""An xlwings engine over pyOpenVBA's in-memory model of Excel, which is not Excel itself.

The model types strings, keeps Text cells, filters rows and resizes tables as Excel is known to.
This module adds what xlwings' Windows and Mac engines do between Excel and our code.
"""

from collections import Counter, defaultdict
from datetime import datetime
from types import SimpleNamespace
from uuid import uuid4

import xlwings as xw
from pyopenvba.apps.excel import ExcelApplication
from pyopenvba.interpreter._values import EMPTY, NOTHING, NULL, VBAArray, VBADate, VBAErrorValue
from xlwings import base_classes

from gmtools.cells import Area, reference

ERRORS = {2000: "#NULL!", 2007: "#DIV/0!", 2015: "#VALUE!", 2023: "#REF!", 2029: "#NAME?"}
ERRORS |= {2036: "#NUM!", 2042: "#N/A"}
WINDOWS_ERROR_BASE = -2146828288
LONGEST_IN_AN_ARRAY = 8_203
LONGEST_AS_A_FORMULA = 8_221
"""As reported in https://github.com/xlwings/xlwings/issues/887."""
CALCULATION = {"automatic": -4105, "manual": -4135}
CALLS = Counter()
"""What has been asked of Excel since the last workbook was opened."""


def _from_vba(value):
    if isinstance(value, VBAArray):
        rows, columns = (range(low, high + 1) for low, high in value.bounds)
        return [[_from_vba(value.get([row, column])) for column in columns] for row in rows]
    if value is EMPTY or value is NULL:
        return None
    if isinstance(value, VBADate):
        return value.to_datetime()
    if isinstance(value, int) and not isinstance(value, bool):
        return float(value)
    return value


def _to_vba(value):
    if isinstance(value, list):
        items = [_to_vba(row[column]) for column in range(len(value[0])) for row in value]
        if any(isinstance(item, str) and len(item) > LONGEST_IN_AN_ARRAY for item in items):
            raise OSError("Application-defined or object-defined error")
        return VBAArray([(1, len(value)), (1, len(value[0]))], items=items)
    if isinstance(value, datetime):
        return VBADate.from_datetime(value)
    return value if isinstance(value, str | bool) else float(value)


def _member(name, convert=lambda value: value, back=lambda value: value):
    def get(self):
        CALLS[name] += 1
        return convert(self.raw.vba_get(name))

    return property(get, lambda self, value: self.raw.vba_set(name, back(value)))


class Com:
    """An object of the model, reached as pywin32 reaches one of Excel's."""

    _METHODS = ("Protect", "Unprotect", "ShowAllData", "Item", "ClearHyperlinks")

    def __init__(self, raw):
        vars(self)["raw"] = raw

    def __getattr__(self, name):
        CALLS[name] += 1
        if name in self._METHODS or (name, type(self.raw).__name__) == ("AutoFilter", "Range"):
            return lambda *values, **named: self._wrap(self.raw.vba_get(name, list(values), named))
        return self._wrap(self.raw.vba_get(name))

    @staticmethod
    def _wrap(found):
        return None if found is NOTHING else Com(found) if hasattr(found, "vba_get") else found

    def __setattr__(self, name, value):
        self.raw.vba_set(name, value)


class Engine:
    name, type = "model", "desktop"

    def __init__(self, app, mac):
        self.apps, self.mac = [app], mac

    @staticmethod
    def prepare_xl_data_element(value, options):
        return "" if value is None else value

    def clean_value_data(self, data, datetime_builder, empty_as, number_builder, err_to_str):
        def clean(value):
            if not isinstance(value, VBAErrorValue):
                return empty_as if value in ("", None) else value
            if value.number not in ERRORS:
                return None if self.mac else WINDOWS_ERROR_BASE + value.number
            assert not (err_to_str and self.mac and len(data) > 1), "xlwings fails here on a Mac"
            return ERRORS[value.number] if err_to_str else None

        return [[clean(value) for value in row] for row in data]


class Range(base_classes.Range):
    api = sheet = row = column = shape = None
    number_format = _member("NumberFormat", _from_vba)
    merge_cells = _member("MergeCells", _from_vba)
    column_width = _member("ColumnWidth")

    def __init__(self, sheet, area):
        self.sheet, self.row, self.column = sheet, area.top, area.left
        self.shape = (area.bottom - area.top + 1, area.right - area.left + 1)
        CALLS["Range"] += 1
        self.raw = sheet.raw.vba_get("Range", [str(area)])
        self.api = Com(self.raw)

    def __call__(self, row, column):
        return self.sheet.range((self.row + row - 1, self.column + column - 1))

    def __len__(self):
        return self.shape[0] * self.shape[1]

    def block(self, name):
        """The model leaves out what lies beyond the used range, which Excel gives as blanks."""
        found = _from_vba(self.raw.vba_get(name))
        rows = found if isinstance(found, list) else [[found]]
        blank, (height, width) = "" if name == "Formula" else None, self.shape
        return [row + [blank] * (width - len(row)) for row in rows + [[]] * (height - len(rows))]

    def _get(self, name):
        CALLS[name] += 1
        self.sheet.book.rows_read[self.sheet.name].update(range(self.row, self.row + self.shape[0]))
        block = self.block(name)[0][0] if len(self) == 1 else self.block(name)
        flat = self.sheet.book.mac and isinstance(block, list) and len(block) == 1
        return block[0] if flat else block

    @property
    def raw_value(self):
        return self._get("Value")

    @raw_value.setter
    def raw_value(self, value):
        CALLS["write"] += 1
        self.sheet.book.before_write(self)
        self.raw.vba_set("Value", _to_vba(value))

    @property
    def formula(self):
        if any(len(cell) > LONGEST_AS_A_FORMULA for row in self.block("Formula") for cell in row):
            raise OSError("Exception occurred")
        return self._get("Formula")

    def add_hyperlink(self, address, text_to_display, screen_tip):
        CALLS["link"] += 1
        named = {"Anchor": self.raw, "Address": address}
        link = self.raw.vba_get("Hyperlinks").vba_get("Add", [], named)
        link.vba_set("TextToDisplay", text_to_display)

    @property
    def merge_area(self):
        return self.sheet.wrap(self.raw.vba_get("MergeArea"))


class Table:
    show_totals = _member("ShowTotals")

    def __init__(self, sheet, api):
        self.parent, self.raw = sheet, api
        self.api = None if sheet.book.mac else Com(api)

    @property
    def range(self):
        return self.parent.wrap(self.raw.vba_get("Range"))

    def resize(self, range):
        self.raw.vba_get("Resize", [range.api.raw])


class Tables:
    def __init__(self, sheet):
        self.parent, self.raw = sheet, sheet.raw.vba_get("ListObjects")

    def __iter__(self):
        return (Table(self.parent, table) for table in self.raw.vba_items())

    def add(self, source, has_headers, **_):
        options = {"Source": source.api.raw, "XlListObjectHasHeaders": 1 if has_headers else 2}
        return Table(self.parent, self.raw.vba_get("Add", [], options))


class Sheet(base_classes.Sheet):
    api = book = None
    name = _member("Name")
    visible = _member("Visible")

    def __init__(self, book, api):
        self.book, self.raw = book, api
        self.api = None if book.mac else Com(api)

    def range(self, first, last=None):
        if isinstance(first, Range):
            first, last = (first.row, first.column), (last.row, last.column)
        return Range(self, Area(*first, *(last or first)))

    def wrap(self, cells):
        return Range(self, Area.parse(cells.vba_get("Address")))

    @property
    def used_range(self):
        return self.wrap(self.raw.vba_get("UsedRange"))

    @property
    def tables(self):
        return Tables(self)

    def activate(self):
        self.raw.vba_get("Activate")

    def delete(self):
        self.raw.vba_get("Delete")


class Sheets(base_classes.Sheets):
    def __init__(self, book):
        self.book, self._api = book, book.model.workbook.vba_get("Worksheets")

    def __call__(self, key):
        return Sheet(self.book, self._api.vba_get("Item", [key]))

    def __iter__(self):
        return (Sheet(self.book, sheet) for sheet in self._api.vba_items())

    def __len__(self):
        return len(self._api.vba_items())

    @property
    def active(self):
        return Sheet(self.book, self.book.model.workbook.vba_get("ActiveSheet"))

    def add(self, before=None, after=None, name=None):
        sheet = Sheet(self.book, self._api.vba_get("Add", [], {"After": after.raw}))
        sheet.name = name
        return sheet


class App(base_classes.App):
    api = engine = books = None
    pid = 1
    screen_updating = _member("ScreenUpdating")
    display_alerts = _member("DisplayAlerts")
    enable_events = _member("EnableEvents")
    calculation = _member(
        "Calculation", {n: m for m, n in CALCULATION.items()}.get, CALCULATION.get
    )

    def __init__(self, model, mac):
        self.raw, self.engine = model.application, Engine(self, mac)
        self.answer, self.questions = "no", []

    def alert(self, prompt, title, buttons, mode, callback):
        self.questions.append(prompt)
        return self.answer

    def calculate(self):
        self.raw.vba_get("Calculate")

    def activate(self, steal_focus=False):
        pass


class LiveBook(base_classes.Book):
    """A workbook that is open, and is the one whose buttons are pressed."""

    api = app = name = fullname = None

    def __init__(self, path, mac=False):
        self.model, self.mac = ExcelApplication.open(path, with_vba=False), mac
        self.rows_read = defaultdict(set)
        CALLS.clear()
        self.name, self.fullname, self.app = path.name, str(path), App(self.model, mac)
        self.api = None if mac else SimpleNamespace(SaveCopyAs=self.model.save)
        self.app.books = [self]
        self.before_write = lambda cells: None
        xw.engines.active = xw.Engine(impl=self.app.engine)
        xw.Book(impl=self).set_mock_caller()

    @property
    def sheets(self):
        return Sheets(self)

    def activate(self):
        pass

    def vba(self, statements):
        """Do in the open workbook what a GM might have done."""
        name = f"Step{uuid4().hex[:8]}"
        self.model.add_module(f"Sub {name}()\n{statements}\nEnd Sub", name=f"Module{name}")
        self.model.run(name)

    def cell(self, sheet, header, row):
        """A cell as VBA names it."""
        column = next(c for c, name in self.cells()[sheet][1].items() if name == header)
        return f'Worksheets("{sheet}").Range("{reference(row, column)}")'

    def cells(self):
        """As `tests.support.books.cells` gives a file's: a formula is its own text."""
        found = {}
        for sheet in self.sheets:
            used = sheet.used_range
            whole = Range(sheet, Area(1, 1, used.row + used.shape[0], used.column + used.shape[1]))
            rows = zip(whole.block("Value"), whole.block("Formula"), strict=True)
            filled = {number: _filled(*row) for number, row in enumerate(rows, 1)}
            found[sheet.name] = {number: row for number, row in filled.items() if row}
        return found

    def links(self, sheet):
        """Where each link leads, by what its cell says."""
        found = map(Com, self.sheets(sheet).raw.vba_get("Hyperlinks").vba_items())
        return {link.TextToDisplay: link.SubAddress or link.Address for link in found}

    def tables(self):
        return {
            sheet.name: [table.range.raw.vba_get("Address").replace("$", "") for table in tables]
            for sheet in self.sheets
            if (tables := list(sheet.tables))
        }


def _filled(values, formulas):
    return {
        column: formula if formula.startswith(("=", "#")) else value
        for column, (value, formula) in enumerate(zip(values, formulas, strict=True), 1)
        if formula != ""
    }
