"""A process that stands in for Excel on Windows: python -m tests.installed.stand_in BOOK STEP...

It opens the workbook in the model of Excel, shows the windows by which xlwings finds Excel, and
runs each step, which is VBA, with all of the workbook's own macros loaded. It saves the workbook
after each as step-N.xlsm, and writes what happened to steps.json.

VBA's own Environ, GetAttr, Open and Kill know only the ANSI code page. The model has none of them,
so a macro that uses one fails here.
"""

import ctypes
import json
import re
import subprocess
import sys
import time
from pathlib import Path

import pythoncom
import win32api
import win32clipboard
import win32con
import win32event
import win32gui
import win32process
from pyopenvba.interpreter import _values
from pyopenvba.interpreter._objects import MemberSpec, VBAObject, method
from pyopenvba.interpreter._values import MISSING, VBAInt, to_text

from tests.installed import com
from tests.support.excel.model import Model

_WM_GETOBJECT, _NATIVE_OBJECT = 0x003D, 0xFFFFFFF0
_IDISPATCH = ctypes.create_string_buffer(bytes(memoryview(pythoncom.IID_IDispatch)), 16)
_PYWIN32 = ctypes.PyDLL(pythoncom.__file__)
_DECLARED = """
Function XLPyDLLActivateAuto(Result, ByVal Config As String, ByVal mode As Long) As Long
    Set Result = CreateObject("Libraries").Activate(Config, mode)
End Function
Function LoadLibrary(ByVal name As String) As Long
    LoadLibrary = CreateObject("Libraries").Load(name)
End Function
"""
"""The model cannot call what a Declare names."""


def _with_truth_values(text, as_number=_values.text_to_number):
    """xlwings compares the text "False" with True, which VBA allows and the model does not."""
    return as_number({"True": "-1", "False": "0"}.get(text, text))


def _as_ansi(text):
    """As VBA hands a String to a library."""
    return text.encode("mbcs", "replace")


class Shell(VBAObject):
    """WScript.Shell. Wine's own takes no COM calls while it waits, and ends its texts wrongly."""

    def __init__(self):
        self.commands, self.popups = [], []

    @method
    def ExpandEnvironmentStrings(self, Src=MISSING):
        return win32api.ExpandEnvironmentStrings(to_text(Src))

    @method
    def Popup(self, Text=MISSING, SecondsToWait=MISSING, Title=MISSING, Type=MISSING):
        self.popups.append(to_text(Text))

    @method
    def Run(self, Command=MISSING, WindowStyle=MISSING, WaitOnReturn=MISSING):
        self.commands.append(Command)
        return VBAInt(self.wait_for(Command), "Long")

    @staticmethod
    def wait_for(command):
        options = (None, None, False, subprocess.CREATE_NO_WINDOW, None, None)
        process, *_ = win32process.CreateProcess(
            None, command, *options, win32process.STARTUPINFO()
        )
        while win32event.MsgWaitForMultipleObjects([process], False, 50, win32event.QS_ALLINPUT):
            pythoncom.PumpWaitingMessages()
        return win32process.GetExitCodeProcess(process)


class Libraries(VBAObject):
    """xlwings' real DLL, which starts the Python that answers worksheet functions."""

    def __init__(self, model, declared):
        self._model, self._declared = model, declared

    @method
    def Load(self, Name=MISSING):
        return VBAInt(bool(ctypes.windll.kernel32.LoadLibraryA(_as_ansi(Name))), "Long")

    @method
    def Activate(self, Config=MISSING, Mode=MISSING):
        library = ctypes.WinDLL(self._declared["xlpydllactivateauto"].library, winmode=0)
        variant = (ctypes.c_void_p * 3)()
        failed = library.XLPyDLLActivateAuto(variant, _as_ansi(Config), int(Mode))
        assert not failed, ctypes.wstring_at(variant[1])
        convert = _PYWIN32.PyCom_PyObjectFromIUnknown
        convert.restype = ctypes.py_object
        return com.Foreign(self._model, convert(ctypes.c_void_p(variant[1]), _IDISPATCH, False))


def show_windows(model):
    """xlwings asks the innermost for its object. Gives the outermost."""
    window = com.served(model, model.application.vba_get("ActiveWindow"))
    pointer = ctypes.c_void_p()
    _PYWIN32.PyCom_InterfaceFromPyObject(
        ctypes.py_object(window), _IDISPATCH, ctypes.byref(pointer), False
    )
    result_of = ctypes.windll.oleacc.LresultFromObject
    result_of.restype = ctypes.c_ssize_t

    def answer(handle, message, flags, wanted):
        if wanted & 0xFFFFFFFF == _NATIVE_OBJECT:
            return result_of(_IDISPATCH, ctypes.c_size_t(flags), pointer)
        return 0

    handles = [0]
    for name in ("XLMAIN", "XLDESK", "EXCEL7"):
        kind = win32gui.WNDCLASS()
        kind.lpszClassName, kind.lpfnWndProc = name, {_WM_GETOBJECT: answer}
        win32gui.RegisterClass(kind)
        style = win32con.WS_CHILD if handles[-1] else win32con.WS_OVERLAPPED
        handles.append(win32gui.CreateWindow(name, "", style, 0, 0, 9, 9, handles[-1], 0, 0, None))
    return handles[1]


def load_macros(model, shell):
    """Not the class module, which only a Mac uses."""
    declared, _values.text_to_number = {}, _with_truth_values
    for name, code in model.macros.items():
        if "Attribute VB_Base" not in code:
            # The model cannot read a comment after a directive.
            model.macros[name] = re.sub(r"(?m)^(\s*#[^'\n]*)'.*", r"\1", code)
            declares = model.load(name).parsed.declares
            declared |= {declare.name.lower(): declare for declare in declares}
            declares.clear()
    model.excel.add_module(_DECLARED, name="Declared")
    own = {"WScript.Shell": shell, "Libraries": Libraries(model, declared)}

    def create(name):
        found = own.get(name)
        return found or com.Foreign(model, pythoncom.new(name))

    model.excel.interpreter.host.create = create


def pasted():
    win32clipboard.OpenClipboard()
    try:
        has_text = win32clipboard.IsClipboardFormatAvailable(win32con.CF_UNICODETEXT)
        return win32clipboard.GetClipboardData(win32con.CF_UNICODETEXT) if has_text else None
    finally:
        win32clipboard.CloseClipboard()


def main(book, *steps):
    model, shell, told = Model(book := Path(book)), Shell(), []
    model.window = show_windows(model)
    lacking = {"Hwnd": VBAInt(model.window, "Long"), "Path": r"C:\Office", "Caller": ""}
    for name, value in lacking.items():
        member = MemberSpec(name, "property", getter=lambda _, value=value: value)
        type(model.application)._vba_members[name.lower()] = member
    load_macros(model, shell)
    for number, step in enumerate(steps):
        start = time.perf_counter()
        model.vba(step)
        lists = {"commands": shell.commands, "popups": shell.popups, "faults": com.faults}
        lists |= {"printed": model.excel.console, "dialogs": model.excel.dialogs}
        seen = {name: found[:] for name, found in lists.items()} | {"clipboard": pasted()}
        told.append(seen | {"calls": model.calls.total(), "seconds": time.perf_counter() - start})
        for found in (*lists.values(), model.calls):
            found.clear()
        model.get(model.workbook, "SaveCopyAs", [str(book.with_name(f"step-{number}.xlsm"))])
    book.with_name("steps.json").write_text(json.dumps(told), encoding="utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
