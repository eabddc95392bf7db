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
from gmtools.workbook.buttons import BUTTONS

_PLAIN_BOOK = b"application/vnd.openxmlformats-officedocument.spreadsheetml.sheet.main+xml"
_MACRO_BOOK = b"application/vnd.ms-excel.sheet.macroEnabled.main+xml"
_VERSION = re.compile(r'Const (MACRO|XLWINGS)_VERSION As String = "([^"]*)"')
_OWN_CONFIG = (
    'PROJECT_NAME As String = "xlwings"',
    f'PROJECT_NAME As String = "{resources.PROJECT_NAME}"',
)
_OWN_ADVICE = (
    "To enable RunPython, please run 'xlwings runpython install' in a terminal once and try again.",
    "The buttons cannot start Python. In a terminal, run:  gmtools setup  followed by the path of"
    " this file.",
)
"""For a Mac that lacks the script which this workbook's version of xlwings asks for."""


def _source(path: Path) -> str:
    return path.read_text(encoding="cp1252")


def modules() -> dict[str, str]:
    """The source of each module, by its name."""
    spec = importlib.util.find_spec("xlwings")
    assert spec and spec.origin, "xlwings is a dependency"
    xlwings = Path(spec.origin).parent
    presses = (
        f'\nPublic Sub {button.verb.macro}()\n    RunGMTools "{button.verb}"\nEnd Sub\n'
        for button in BUTTONS
    )
    sources = {
        "GMTools": _source(resources.MACROS / "GMTools.bas") + "".join(presses),
        "xlwings": _source(xlwings / "xlwings.bas").replace(*_OWN_CONFIG).replace(*_OWN_ADVICE),
        "Dictionary": _source(xlwings / "addin" / "Dictionary.cls"),
    }
    return {name: source.replace("\n", "\r\n") for name, source in sources.items()}


def versions(sources: Mapping[str, str]) -> dict[str, str]:
    """Under MACRO the version of our module, and under XLWINGS that of xlwings'."""
    return dict(_VERSION.findall(sources.get("GMTools", "") + sources.get("xlwings", "")))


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
            present = {name.casefold(): name for name in book.module_names()}
            for name, source in modules().items():
                if name == "Dictionary":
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
