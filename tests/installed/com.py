"""Carries the model of Excel's objects over real COM, in both directions. It runs on Windows."""

import traceback

import pythoncom
import win32api
import winerror
from pyopenvba.exceptions import VBARuntimeError
from pyopenvba.interpreter._objects import VBAObject
from pyopenvba.interpreter._values import error
from win32com.server import util
from win32com.server.exception import COMException
from win32com.server.policy import BasicWrapPolicy

from tests.support.excel.model import Refusal, from_vba, is_object, to_vba
from tests.support.excel.windows import is_method

_DISPATCH = pythoncom.TypeIIDs[pythoncom.IID_IDispatch]
_PUT = pythoncom.DISPATCH_PROPERTYPUT | pythoncom.DISPATCH_PROPERTYPUTREF
_EXCELS_ERROR = -2146827284
_names = ["Item"]
"""A member's id is its place here, so the default member, whose id is 0, is Item."""
faults = []
"""Where the stand-in itself failed, which a caller might take for Excel's refusal and pass over."""


def served(model, value):
    """A value of the model as COM carries it."""
    if is_object(value):
        return util.wrap(_Served(model, value), usePolicy=BasicWrapPolicy)
    return [served(model, item) for item in value] if isinstance(value, tuple) else value


def _received(value):
    if isinstance(value, _DISPATCH):
        try:
            return util.unwrap(value).target
        except ValueError:
            raise error(13) from None
    return tuple(map(_received, value)) if isinstance(value, tuple) else value


class _Served:
    """It has no type library, so a caller cannot name its arguments."""

    def __init__(self, model, target):
        self.model, self.target = model, target

    def _getdispid_(self, name, flags):
        if self.target.vba_member(name) is None and name != "Hwnd":
            raise COMException(scode=winerror.DISP_E_UNKNOWNNAME)
        if name not in _names:
            _names.append(name)
        return _names.index(name)

    def _invokeex_(self, member, locale, flags, arguments, named, services):
        model, target = self.model, self.target
        if member == pythoncom.DISPID_NEWENUM:
            return util.NewEnum([served(model, item) for item in target.vba_items()])
        name = _names[member]
        if flags == pythoncom.DISPATCH_PROPERTYGET and is_method(target, name):
            raise COMException(scode=winerror.DISP_E_MEMBERNOTFOUND)
        model.calls[name] += 1
        try:
            if flags & _PUT:
                return model.put(target, name, _received(arguments[0]))
            return served(model, model.get(target, name, _received(arguments)))
        except Refusal as refusal:
            raise COMException(str(refusal), _EXCELS_ERROR, "Microsoft Excel") from None
        except Exception:
            faults.append(traceback.format_exc())
            raise


class Foreign(VBAObject):
    """A real COM object, for a macro to use."""

    def __init__(self, model, dispatch):
        self._model, self._dispatch = model, dispatch

    def vba_get(self, name, args=(), named=None):
        assert not named
        if name == "ShortPath":  # Wine's FileSystemObject lacks it.
            return win32api.GetShortPathName(self.vba_get("Path"))
        given = [served(self._model, from_vba(value)) for value in args]
        flags = pythoncom.DISPATCH_METHOD | pythoncom.DISPATCH_PROPERTYGET
        try:
            found = self._dispatch.Invoke(self._dispatch.GetIDsOfNames(name), 0, flags, 1, *given)
        except pythoncom.com_error as failure:
            raise VBARuntimeError(failure.hresult, str(failure)) from None
        return Foreign(self._model, found) if isinstance(found, _DISPATCH) else to_vba(found)
