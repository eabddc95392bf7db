"""xlwings' own Mac engine, imported over a stand-in for appscript that calls the model.

A word must be in Excel's AppleScript dictionary, as xlwings records it. What the word then does is
taken to be what its namesake in VBA does.
"""

import importlib
import struct
import sys
from dataclasses import dataclass
from functools import cache
from types import SimpleNamespace
from unittest.mock import MagicMock

from xlwings import mac_dict

from tests.support.excel.model import ERROR_BASE, Refusal, is_object

_ELEMENTS = {name for name, _ in mac_dict.elements} | {"workbooks", "rows", "columns"}
_PROPERTIES = {name for name, _ in mac_dict.properties}
_COMMANDS = {name: {key for key, _ in keys} for name, _, keys in mac_dict.commands}
_IN_VBA = {
    **{"first_row_index": "Row", "first_column_index": "Column", "entry_index": "Index"},
    **{"range_object": "Range", "total": "ShowTotals", "activate_object": "Activate"},
    **{"get_address": "Address", "run_VB_macro": "Run", "sheets": "Worksheets"},
}
_ERRORS = {2000: "#NULL!", 2007: "#DIV/0!", 2015: "#VALUE!", 2023: "#REF!", 2029: "#NAME?"}
_ERRORS |= {2036: "#NUM!", 2042: "#N/A", 2045: "#SPILL!"}
_ENUMS = {
    "calculation": {-4105: "calculation_automatic", -4135: "calculation_manual"},
    "visible": {-1: "sheet_visible", 0: "sheet_hidden"},
}
running = SimpleNamespace(model=None)


class CommandError(Exception):
    pass


@dataclass(frozen=True)
class Keyword:
    AS_name: str


class _Keywords:
    def __getattr__(self, name):
        return Keyword(name)


k = _Keywords()


def _in_vba(word):
    return _IN_VBA.get(word) or word.title().replace("_", "")


def _is_error(value):
    return type(value) is int and value - ERROR_BASE in _ERRORS


def _cells(found, convert):
    """One row comes as a flat list."""
    if not isinstance(found, tuple):
        return convert(found)
    rows = [[convert(value) for value in row] for row in found]
    return rows[0] if len(rows) == 1 else rows


def _as_value(value):
    return "" if value is None else k.missing_value if _is_error(value) else value


def _as_shown(value):
    return _ERRORS[value - ERROR_BASE] if _is_error(value) else str(_as_value(value))


class Reference:
    """A path to something in Excel, which costs nothing until a command sends it as one event."""

    AS_appdata = MagicMock()
    AS_appdata.target().addressdesc.coerce().data = struct.pack("i", 1)

    def __init__(self, model, find, owner=None, word=""):
        self._model, self._find, self._owner, self._word = model, find, owner, word

    def _child(self, find, word=""):
        return Reference(self._model, find, self, word)

    def _member(self, name, *arguments, **named):
        return self._model.get(self._find(), name, arguments, named)

    def __getattr__(self, word):
        if word in _ELEMENTS | _PROPERTIES | {"before", "after"}:
            return self._child(lambda: self._member(_in_vba(word)), word)
        if word not in _COMMANDS:
            raise AttributeError(f"Unknown property, element or command: {word!r}")

        def send(*arguments, timeout=None, **named):
            assert set(named) <= _COMMANDS[word], f"{word} takes no {set(named)}"
            self._model.calls[f"{word} {self._word}" if word in ("get", "set") else word] += 1
            try:
                if own := getattr(type(self), f"_do_{word}", None):
                    return own(self, *arguments, **named)
                given = [v._find() if isinstance(v, Reference) else v for v in named.values()]
                return self._member(_in_vba(word), *arguments, *given)
            except Refusal as refusal:
                raise CommandError(str(refusal)) from None

        return send

    def __getitem__(self, key):
        name = "Range" if self._word == "cells" else _in_vba(self._word)
        return self._child(lambda: self._owner._member(name, key))

    def __call__(self):
        return self.get()

    def _do_get(self):
        word, owner = self._word, self._owner
        if word == "properties":
            return {k.full_name: owner._member("FullName")}
        if word in ("value", "string_value"):
            return _cells(owner._member("Value"), _as_value if word == "value" else _as_shown)
        if word == "formula":
            return _cells(self._find(), str)
        found = self._find()
        if word in _ENUMS:
            return Keyword(_ENUMS[word][-1 if found is True else int(found)])
        if is_object(found):
            return self._child(lambda: found)
        return k.missing_value if found is None else found

    def _do_set(self, value):
        if isinstance(value, Keyword):
            value = {name: n for n, name in _ENUMS[self._word].items()}[value.AS_name]
        self._model.put(self._owner._find(), _in_vba(self._word), value)

    def _do_exists(self):
        try:
            return self._find() is not None
        except Refusal:
            return False

    def _do_count(self, each):
        return self._model.get(self._member(_in_vba(f"{each.AS_name}s")), "Count")

    def _do_make(self, new, at, with_properties=None):
        model, given = self._model, {key.AS_name: v for key, v in (with_properties or {}).items()}
        if new == k.worksheet:
            parent, options = self._member("Worksheets"), {at._word.title(): at._owner._find()}
        elif new == k.list_object:
            parent = self._member("ListObjects")
            options = {"Source": given["range_object"]._find(), "XlListObjectHasHeaders": 1}
        else:
            parent = self._member("Hyperlinks")
            options = {"Anchor": at._find(), **{_in_vba(key): v for key, v in given.items()}}
        made = model.get(parent, "Add", (), options)
        return self._child(lambda: made)


def _app(name=None, pid=None, **_):
    if name == "System Events":
        return MagicMock()
    model = running.model
    return Reference(model, lambda: model.application)


def _display_alert(title, message, **_):
    return {k.button_returned: running.model.ask(message).title()}


def _lsappinfo(command):
    return b'"pid"=1' if "info" in command else b'ASN:0x0-0x1-"Microsoft_Excel":'


@cache
def engine():
    """The module `xlwings._xlmac`."""
    names = ("aem", "appscript", "appscript.reference", "osax", "psutil")
    fakes = {name: MagicMock(name=name) for name in names}
    appscript, reference = fakes["appscript"], fakes["appscript.reference"]
    appscript.k, appscript.app, appscript.reference = k, _app, reference
    reference.CommandError, reference.Reference = CommandError, Reference
    fakes["osax"].OSAX().display_alert = _display_alert
    fakes["psutil"].process_iter = list
    real = {name: sys.modules[name] for name in fakes if name in sys.modules}
    sys.modules.update(fakes)
    try:
        module = importlib.import_module("xlwings._xlmac")
    finally:
        for name in fakes:
            del sys.modules[name]
        sys.modules.update(real)
    module.subprocess = SimpleNamespace(check_output=_lsappinfo)
    return module
