"""The VBA project of an .xlsm: our macros, and the two modules of the installed xlwings."""

import importlib.util
import io
import re
import tempfile
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from gmtools import resources
from gmtools.resources import CELLS_MODULE, XLWINGS_MODULE
from gmtools.workbook.buttons import BUTTONS

_PLAIN_BOOK = b"application/vnd.openxmlformats-officedocument.spreadsheetml.sheet.main+xml"
_MACRO_BOOK = b"application/vnd.ms-excel.sheet.macroEnabled.main+xml"
_VERSION = re.compile(r'Const (MACRO|XLWINGS)_VERSION As String = "([^"]*)"')
_DICTIONARY = "GMToolsDictionary"
_OWN_CONFIG = f'PROJECT_NAME As String = "{resources.PROJECT_NAME}"'
_CHANGES = {
    'VB_Name = "xlwings"': f'VB_Name = "{XLWINGS_MODULE}"',
    'PROJECT_NAME As String = "xlwings"': _OWN_CONFIG,
    "d As Dictionary": f"d As {_DICTIONARY}",
    "New Dictionary": f"New {_DICTIONARY}",
    # For a Mac that lacks the script which this workbook's version of xlwings asks for.
    "To enable RunPython, please run 'xlwings runpython install' in a terminal once and try"
    " again.": "The buttons cannot start Python. In a terminal, run:  gmtools setup  followed by"
    " the path of this file.",
    # uv installs no bytecode, so with -B every press would compile all that it loads.
    'PythonInterpreter & " -B -c': 'PythonInterpreter & " -c',
    'tail = " -B -c': 'tail = " -c',
    # xlwings would import itself before our command, and with that numpy and pandas.
    'import xlwings.utils;xlwings.utils.prepare_sys_path(\\""" & PYTHONPATH & "\\""); " &': '" &',
    # On a Mac that import is in a script that other workbooks share. Python runs only the first
    # -c that it is given, so ours goes before it.
    '"|" + PythonInterpreter': '"|" + PythonInterpreter + " -u -W ignore -c """ + PythonCommand'
    ' + """"',
}
_TO_UNICODE = {
    'Environ("USERPROFILE")': 'WideEnviron("USERPROFILE")',
    'Environ("Temp")': 'WideEnviron("Temp")',
    "Environ(Choose(": "WideEnviron(Choose(",
    "= FileExistsOnWindows(FileSpec)": "= WideFiles.FileExists(FileSpec)",
    "GetConfigFromFile(GetConfig": "WideConfigFromFile(GetConfig",
    "GetConfigFromFile(GetDirectory": "WideConfigFromFile(GetDirectory",
    "= ReadFile(FileName)": "= WideReadFile(FileName)",
    "Kill LOG_FILE\n    On Error GoTo 0\nEnd Function": "WideFiles.DeleteFile LOG_FILE\n"
    "    On Error GoTo 0\nEnd Function",
    "(ParentFolder(PYTHON_WIN) +": "(ParentFolder(InAscii(PYTHON_WIN)) +",
    "(ParentFolder(PYTHON_WIN)) +": "(ParentFolder(InAscii(PYTHON_WIN))) +",
    "Chr(34) & Chr(34) & PYTHON_WIN": "Chr(34) & Chr(34) & InAscii(PYTHON_WIN)",
    # The DLL spoils the name of the temporary folder, in which pywin32 has to keep its cache.
    "import sys, os;": "import sys, os;"
    "os.environ.update({k: sys.prefix for k in ('TMP', 'TEMP') if '?' in os.getenv(k, '')});",
}
"""For a Windows user whose name is outside the ANSI code page. See GMToolsUnicode.bas."""
_PUBLIC = re.compile(
    r"^([ \t]*)(?:Public )?(?=(?:Function|Sub|Declare) )|^()Public (?=Const )", re.M
)


def _source(path: Path) -> str:
    return path.read_text(encoding="cp1252")


def _xlwings_module(stock: str) -> str:
    for old, new in (_CHANGES | _TO_UNICODE).items():
        assert stock.count(old) == 1, f"this xlwings does not have {old}"
        stock = stock.replace(old, new)
    private = _PUBLIC.sub(lambda found: f"{found[1] or ''}Private ", stock)
    additions = (f"{XLWINGS_MODULE}.bas", "GMToolsUnicode.bas")
    return private + "".join(_source(resources.MACROS / name) for name in additions)


def modules() -> dict[str, str]:
    """The source of each module, by its name. No name is one that a GM's macros might have."""
    spec = importlib.util.find_spec("xlwings")
    assert spec and spec.origin, "xlwings is a dependency"
    xlwings = Path(spec.origin).parent
    presses = (
        f'\nPublic Sub {button.verb.macro}()\n    RunGMTools "{button.verb}"\nEnd Sub\n'
        for button in BUTTONS
    )
    dictionary = _source(xlwings / "addin" / "Dictionary.cls")
    sources = {
        "GMTools": _source(resources.MACROS / "GMTools.bas") + "".join(presses),
        CELLS_MODULE: _source(resources.MACROS / f"{CELLS_MODULE}.bas"),
        XLWINGS_MODULE: _xlwings_module(_source(xlwings / "xlwings.bas")),
        _DICTIONARY: dictionary.replace('VB_Name = "Dictionary"', f'VB_Name = "{_DICTIONARY}"'),
    }
    return {name: source.replace("\n", "\r\n") for name, source in sources.items()}


def versions(sources: Mapping[str, str]) -> dict[str, str]:
    """Under MACRO the version of our module, and under XLWINGS that of our copy of xlwings'."""
    xlwings = sources.get(XLWINGS_MODULE) or sources.get("xlwings", "")
    return dict(_VERSION.findall(sources.get("GMTools", "") + xlwings))


def _is_left_over(sources: Mapping[str, str]) -> bool:
    """Whether a module named xlwings is one that an earlier gmtools added, and no macro needs."""
    others = (code for name, code in sources.items() if name not in ("xlwings", *modules()))
    is_used = any("runpython" in code.casefold() for code in others)
    return _OWN_CONFIG in sources.get("xlwings", "") and not is_used


@contextmanager
def _on_disk(workbook: bytes) -> Iterator[Path]:
    """pyOpenVBA works on files, and only on those marked as macro-enabled."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "book.xlsm")
        with zipfile.ZipFile(io.BytesIO(workbook)) as old, zipfile.ZipFile(path, "w") as new:
            for name in old.namelist():
                data, is_index = old.read(name), name == "[Content_Types].xml"
                new.writestr(name, data.replace(_PLAIN_BOOK, _MACRO_BOOK) if is_index else data)
        yield path


def modules_in(workbook: bytes) -> dict[str, str]:
    """The source of each VBA module in a workbook, by name."""
    from pyopenvba import ExcelFile

    with _on_disk(workbook) as path, ExcelFile(path) as book:
        return dict(book.vba_modules()) if book.has_vba_project() else {}


def vba_project(workbook: bytes) -> bytes:
    """The workbook's project with our modules added or renewed, and any others as they were.

    A workbook that has no project must already have code names for itself and its sheets.
    """
    from pyopenvba import ExcelFile, VBAModuleKind

    with _on_disk(workbook) as path:
        with ExcelFile(path) as book:
            project = book.vba_project() if book.has_vba_project() else book.add_vba_project()
            if _is_left_over(book.vba_modules()):
                project.delete_module("xlwings")
            present = {name.casefold(): name for name in book.module_names()}
            for name, source in modules().items():
                if name == _DICTIONARY:
                    if name.casefold() not in present:
                        project.add_module(name, source, kind=VBAModuleKind.other)
                elif name.casefold() in present:
                    book.set_module(present[name.casefold()], source)
                else:
                    project.add_module(name, source)
            book.save()
        with ExcelFile(path) as book:
            if faults := book.validate():
                raise RuntimeError(f"the VBA project is inconsistent: {faults}")
            return bytes(book.vba_project_bytes())
