"""xlwings' own Windows engine, imported over a stand-in for pywin32 that calls the model."""

import ctypes
import importlib
import sys
from datetime import UTC, datetime
from functools import cache
from types import MethodType, SimpleNamespace
from unittest.mock import MagicMock, patch

from tests.support.excel.model import WINDOW, Refusal, is_object

_RANGE_IID = "{00020846-0000-0000-C000-000000000046}"
_ANSWERS = {"yes": 6, "no": 7}
_WITH_ARGUMENTS = {"Item", "Cells"}
_PROPERTIES = {"Address", "ListObjects", "Hyperlinks"}
"""The model may have these as methods, since they can take an argument."""
running = SimpleNamespace(model=None)


class ComError(Exception):
    hresult = -2147352567

    def __init__(self, message):
        self.excepinfo = (0, "Microsoft Excel", message, None, 0, -2146827284)
        super().__init__(self.hresult, "Exception occurred.", self.excepinfo, None)


def is_method(target, name):
    """Whether pywin32 gives a member as something to call, and not as its value."""
    if name in _WITH_ARGUMENTS or (name, type(target).__name__) == ("Range", "Worksheet"):
        return True
    member = target.vba_member(name)
    return member is not None and member.kind == "method" and name not in _PROPERTIES


class Dispatch:
    """An object of the model, as pywin32 gives one of Excel's. Each use counts as one COM call."""

    def __init__(self, model, target):
        vars(self).update(_model=model, _target=target)

    @property
    def _oleobj_(self):
        iid = _RANGE_IID if type(self._target).__name__ == "Range" else ""
        info = SimpleNamespace(GetTypeAttr=lambda: SimpleNamespace(iid=iid))
        return SimpleNamespace(GetTypeInfo=lambda: info)

    def _invoke(self, name, *arguments, **named):
        self._model.calls[name] += 1
        given, options = map(_bare, arguments), {key: _bare(v) for key, v in named.items()}
        try:
            return self._wrap(self._model.get(self._target, name, list(given), options))
        except Refusal as refusal:
            raise ComError(str(refusal)) from None

    def _wrap(self, found):
        return Dispatch(self._model, found) if is_object(found) else found

    def __getattr__(self, name):
        if self._target.vba_member(name) is None and name != "Hwnd":
            raise ComError(f"Unknown name: {name}")
        if is_method(self._target, name):
            return MethodType(lambda self, *a, **named: self._invoke(name, *a, **named), self)
        return self._invoke(name)

    def __setattr__(self, name, value):
        self._model.calls[f"set {name}"] += 1
        try:
            self._model.put(self._target, name, _bare(value))
        except Refusal as refusal:
            raise ComError(str(refusal)) from None

    def __call__(self, *arguments):
        return self._invoke("Item", *arguments)

    def __iter__(self):
        """One call for the enumerator, one for each item, and one to find the end."""
        self._model.calls["_NewEnum"] += 1
        for item in self._target.vba_items():
            self._model.calls["Next"] += 1
            yield self._wrap(item)
        self._model.calls["Next"] += 1


def _bare(value):
    value = vars(value).get("_inner", value) if hasattr(value, "__dict__") else value
    return value._target if isinstance(value, Dispatch) else value


def _pywin32():
    names = ("pywintypes", "pythoncom", "win32api", "win32con", "win32event", "win32gui")
    names += ("win32process", "win32timezone", "win32com", "win32com.client", "win32com.server")
    names += tuple(f"win32com.server.{name}" for name in ("dispatcher", "policy", "util"))
    fakes = {name: MagicMock(name=name) for name in names}
    types, com, client = fakes["pywintypes"], fakes["pythoncom"], fakes["win32com.client"]
    types.com_error = types.error = com.ole_error = com.com_error = ComError
    types.TimeType, types.IID, com.__file__ = datetime, str, "pythoncom.dll"
    client.CDispatch = client.DispatchBaseClass = Dispatch
    client.Dispatch = lambda found: found
    fakes["win32com"].client = client
    fakes["win32timezone"].TimeZoneInfo.utc = lambda: UTC
    fakes["win32gui"].FindWindowEx = lambda parent, *_: parent
    fakes["win32process"].GetWindowThreadProcessId = lambda window: (1, 1)
    fakes["win32api"].MessageBox = lambda _, text, *__: _ANSWERS[running.model.ask(text)]
    return fakes


def _libraries():
    """Windows has one window, which is Excel's."""
    windll, pythoncom = MagicMock(), MagicMock()
    windll.user32.GetTopWindow = lambda _: WINDOW
    windll.user32.GetWindow = lambda *_: 0
    pythoncom.PyCom_PyObjectFromIUnknown = lambda *_: Dispatch(
        running.model, running.model.application
    )
    return {"windll": windll, "oledll": MagicMock(), "PyDLL": lambda path: pythoncom}


@cache
def engine():
    """The module `xlwings._xlwindows`. The code behind worksheet functions is loaded with it."""
    importlib.import_module("xlwings")  # It must not find the stand-ins.

    fakes = _pywin32()
    sys.modules.update(fakes)
    try:
        with patch.multiple(ctypes, create=True, **_libraries()):
            module = importlib.import_module("xlwings._xlwindows")
            importlib.import_module("xlwings.com_server")
    finally:
        for name in fakes:
            del sys.modules[name]
    return module
