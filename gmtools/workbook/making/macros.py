"""The VBA project of an .xlsm: our macros, and the two modules of the installed xlwings."""

import importlib.util
import io
import tempfile
import zipfile
from pathlib import Path
from typing import NamedTuple

from gmtools import resources

_PLAIN_BOOK = b"application/vnd.openxmlformats-officedocument.spreadsheetml.sheet.main+xml"
_MACRO_BOOK = b"application/vnd.ms-excel.sheet.macroEnabled.main+xml"


class Button(NamedTuple):
    caption: str
    macro: str


BUTTONS = (
    Button("Check", "CheckOrders"),
    Button("Resolve Turn", "ResolveTurn"),
    Button("Resolve Economy", "ResolveEconomy"),
    Button("Resolve Battles", "ResolveBattles"),
    Button("Resolve Expansion", "ResolveExpansion"),
    Button("Export Update", "ExportUpdate"),
)


def _source(path: Path) -> str:
    return path.read_text(encoding="cp1252").replace("\n", "\r\n")


def _as_macro_enabled(workbook: bytes, path: Path) -> None:
    with zipfile.ZipFile(io.BytesIO(workbook)) as plain, zipfile.ZipFile(path, "w") as enabled:
        for name in plain.namelist():
            data = plain.read(name)
            is_index = name == "[Content_Types].xml"
            enabled.writestr(name, data.replace(_PLAIN_BOOK, _MACRO_BOOK) if is_index else data)


def vba_project(workbook: bytes) -> bytes:
    """A project for this workbook, which must already have code names for itself and its sheets."""
    from pyopenvba import ExcelFile, VBAModuleKind

    spec = importlib.util.find_spec("xlwings")
    assert spec and spec.origin, "xlwings is a dependency"
    xlwings = Path(spec.origin).parent
    bridge = _source(xlwings / "xlwings.bas").replace(
        'PROJECT_NAME As String = "xlwings"', f'PROJECT_NAME As String = "{resources.PROJECT_NAME}"'
    )
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "book.xlsm")
        _as_macro_enabled(workbook, path)
        with ExcelFile(path) as book:
            project = book.add_vba_project()
            project.add_module("GMTools", _source(resources.MACROS / "GMTools.bas"))
            project.add_module("xlwings", bridge)
            dictionary = _source(xlwings / "addin" / "Dictionary.cls")
            project.add_module("Dictionary", dictionary, kind=VBAModuleKind.other)
            book.save()
        with ExcelFile(path) as book:
            if faults := book.validate():
                raise RuntimeError(f"the VBA project is inconsistent: {faults}")
            return bytes(book.vba_project_bytes())
