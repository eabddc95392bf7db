"""pyOpenVBA's in-memory model of Excel, answering with the values that COM would give.

It is not Excel. It types strings, keeps Text cells, filters rows, resizes tables and runs VBA as
Excel is known to. This module needs only pyOpenVBA, so that any bridge can serve it.
"""

from collections import Counter, defaultdict
from datetime import datetime
from pathlib import Path
from tempfile import gettempdir
from uuid import uuid4

from pyopenvba import ExcelFile
from pyopenvba.apps.excel import ExcelApplication, Range, Workbook
from pyopenvba.apps.excel._tables import ListObject
from pyopenvba.exceptions import VBARuntimeError
from pyopenvba.interpreter._objects import MemberSpec, VBAObject, member
from pyopenvba.interpreter._values import (
    EMPTY,
    MISSING,
    NOTHING,
    NULL,
    VBAArray,
    VBADate,
    VBAErrorValue,
    error,
)

ERROR_BASE = -2146828288
"""COM gives a cell's error as this plus its number in VBA, such as 2042 for #N/A."""
LONGEST_IN_AN_ARRAY = 8_203
LONGEST_AS_A_FORMULA = 8_221
"""As reported in https://github.com/xlwings/xlwings/issues/887."""
WINDOW = 4242
Refusal = VBARuntimeError


def is_object(value):
    return hasattr(value, "vba_get")


def from_vba(value, in_a_cell=False):
    if isinstance(value, VBAArray):
        if len(value.bounds) == 1:
            return tuple(map(from_vba, value.items))
        rows, columns = (range(low, high + 1) for low, high in value.bounds)
        return tuple(tuple(from_vba(value.get([r, c]), True) for c in columns) for r in rows)
    if value is EMPTY or value is NULL or value is NOTHING:
        return None
    if isinstance(value, VBADate):
        return value.to_datetime()
    if isinstance(value, VBAErrorValue):
        return ERROR_BASE + value.number
    if in_a_cell and isinstance(value, int) and not isinstance(value, bool):
        return float(value)
    return value


def to_vba(value):
    if isinstance(value, list | tuple):
        if not isinstance(value[0], list | tuple):
            return VBAArray([(0, len(value) - 1)], items=[to_vba(item) for item in value])
        items = [to_vba(row[column]) for column in range(len(value[0])) for row in value]
        return VBAArray([(1, len(value)), (1, len(value[0]))], items=items)
    if isinstance(value, datetime):
        return VBADate.from_datetime(value.replace(tzinfo=None))
    return EMPTY if value is None else value


def _watched_write(cells, value, write=Range._write, **options):
    """Every value passes here, whether a bridge or a macro sets it."""
    items = value.items if isinstance(value, VBAArray) else ()
    if any(isinstance(item, str) and len(item) > LONGEST_IN_AN_ARRAY for item in items):
        raise error(1004)
    if model := getattr(cells.sheet.book, "model", None):
        try:
            model.before_write(cells)
        except OSError as failure:
            raise error(1004, str(failure)) from None
        model.writes.append((cells.sheet.name, cells.vba_get("Address").replace("$", "")))
    write(cells, value, **options)


def _save_copy_as(book, path):
    kept = book.path, book.name, book.saved
    book.model.excel.save(path)
    book.path, book.name, book.saved = kept


class _IdleFilter(VBAObject):
    """The model filters plain ranges only. A table's filter is there to be asked about."""

    @member(name="FilterMode")
    def is_on(self):
        return False


ListObject._vba_members["autofilter"] = MemberSpec(
    "AutoFilter", "property", lambda _: _IdleFilter()
)
Range._write = _watched_write
Workbook._vba_members["savecopyas"] = MemberSpec(
    "SaveCopyAs", "method", _save_copy_as, parameters=("Filename",)
)


def block(cells, name):
    """The model leaves out what lies beyond the used range, which Excel gives as blanks."""
    found, area = from_vba(cells.vba_get(name), in_a_cell=True), cells.first
    rows = found if isinstance(found, tuple) else ((found,),)
    blank = "" if name == "Formula" else None
    rows += ((),) * (area.rows - len(rows))
    return tuple(row + (blank,) * (area.columns - len(row)) for row in rows)


class Model:
    """One workbook, open in an Excel of its own. `get` and `put` reach any member of any object."""

    def __init__(self, path):
        self.excel = ExcelApplication.open(path, with_vba=False)
        self.application, self.workbook = self.excel.application, self.excel.workbook
        self.workbook.model = self
        self.fullname, self.window = str(path), WINDOW
        self.before_write = lambda cells: None
        """It may raise OSError, for a write that Excel refuses."""
        self.writes, self.statuses, self.rows_read = [], [], defaultdict(set)
        self.calls = Counter()
        """A bridge counts here each call that would cross between processes."""
        self.answer, self.questions = "no", []
        self.macros = {}
        if Path(path).suffix == ".xlsm":
            with ExcelFile(path) as book:
                self.macros = dict(book.vba_modules()) if book.has_vba_project() else {}
        self._loaded = {}

    def get(self, target, name, arguments=(), named=None):
        if isinstance(target, Range) and name in ("Value", "Formula"):
            return self._read(target, name)
        if name == "Hwnd":
            return self.window
        if name == "FullName":
            return self.fullname
        if name == "Run":
            return self._run(*arguments)
        given = [MISSING if value is None else to_vba(value) for value in arguments]
        options = {key: to_vba(v) for key, v in (named or {}).items() if v is not None}
        return from_vba(target.vba_get(name, given, options))

    def put(self, target, name, value):
        if name == "StatusBar":
            self.statuses.append(value)
        target.vba_set(name, to_vba(value))

    def _read(self, cells, name):
        self.rows_read[cells.sheet.name].update(range(cells.first.top, cells.first.bottom + 1))
        found = block(cells, name)
        if name == "Formula" and any(len(f) > LONGEST_AS_A_FORMULA for row in found for f in row):
            raise error(1004)
        return found[0][0] if cells.single else found

    def _run(self, macro, *arguments):
        """Only the module that is named is loaded. The model has no environment variables."""
        book, _, name = macro.rpartition("!")
        module = name.partition(".")[0]
        quoted = "'{}'".format(self.workbook.name.replace("'", "''"))
        if book not in ("", quoted) or f" {name.partition('.')[2]}(" not in self.macros.get(
            module, ""
        ):
            raise error(1004, f"Cannot run the macro {macro}.")
        self.load(module)
        return from_vba(self.excel.interpreter.run(name, [to_vba(a) for a in arguments]))

    def load(self, module):
        if module not in self._loaded:
            code = self.macros[module].replace('Environ("HOME")', f'"{gettempdir()}"')
            self._loaded[module] = self.excel.add_module(code, name=module)
        return self._loaded[module]

    def ask(self, question):
        self.questions.append(question)
        return self.answer

    def vba(self, statements):
        """Do in the open workbook what a GM might have done."""
        name = f"Step{uuid4().hex[:8]}"
        self.excel.add_module(f"Sub {name}()\n{statements}\nEnd Sub", name=f"Module{name}")
        self.excel.run(name)
