"""The current value of a formula, whose saved value goes stale with our own edits."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from gmtools.cells import Faulty, Value, address, error_value
from gmtools.hosts import files
from gmtools.hosts.xlsx import xml
from gmtools.hosts.xlsx.package import Package, links_part
from gmtools.hosts.xlsx.reach import reachable
from gmtools.hosts.xlsx.reading import NEVER_CALCULATED
from gmtools.hosts.xlsx.rewording import reworded
from gmtools.hosts.xlsx.structure import Structure
from gmtools.hosts.xlsx.tables import tables_on
from gmtools.problems import Problem

_EMPTY_SHEET = f'<worksheet xmlns="{xml.MAIN}"><sheetData/></worksheet>'.encode()
_BEYOND_THE_CALCULATOR = ("#ERROR!", "#N/IMPL", "#N/IMPL!", "#NAME?")
_DOUBTFUL = error_value("#VALUE!")
"""ironcalc also gives this where Excel does not, as for COUNTIF over a table of one row."""


@contextmanager
def _silenced() -> Iterator[None]:
    """ironcalc prints from native code, straight to the process's own output."""
    sys.stdout.flush()
    saved = {stream: os.dup(stream) for stream in (1, 2)}
    with Path(os.devnull).open("wb") as nowhere:
        try:
            for stream in saved:
                os.dup2(nowhere.fileno(), stream)
            yield
        finally:
            for stream, original in saved.items():
                os.dup2(original, stream)
                os.close(original)


def _digestible(data: bytes, sheets: frozenset[str]) -> bytes:
    """A copy in which all but these sheets are empty.

    ironcalc cannot follow a link to comments by absolute path, as openpyxl saves it.
    """
    package = Package(data)
    parts = Structure(package).sheets
    tables = [t.root.get("displayName", "") for s in sheets for t in tables_on(package, parts[s])]
    for title, part in parts.items():
        sheet = reworded(package.read(part), tables) if title in sheets else _EMPTY_SHEET
        package.write(part, sheet)
        if (listing := links_part(part)) in package:
            links = package.parse(listing)
            for link in list(links):
                if link.get("Type", "").endswith("/comments"):
                    links.remove(link)
            package.write(listing, links)
    return package.to_bytes()


def _calculated(data: bytes) -> Any:
    """None if ironcalc cannot load the workbook."""
    import ironcalc

    with files.scratch_copy(data, ".xlsx") as copy, _silenced():
        try:
            model = ironcalc.load_from_xlsx(str(copy), "en", "UTC")
            model.evaluate()
        except (KeyboardInterrupt, SystemExit):
            raise
        except BaseException:  # A panic in its native code is not an Exception.
            return None
    return model


class Calculator:
    def __init__(self, data: bytes, warnings: list[Problem]) -> None:
        self._data, self._warnings = data, warnings
        self._models: dict[str, Any] = {}

    def _model(self, sheet: str) -> Any:
        if sheet not in self._models:
            sheets = reachable(Structure(Package(self._data)), sheet)
            self._models = (
                dict.fromkeys(sheets, _calculated(_digestible(self._data, sheets))) | self._models
            )
        return self._models[sheet]

    def _calculate(self, sheet: str, row: int, column: int) -> Value:
        model = self._model(sheet)
        titles = [p["name"] for p in model.get_worksheets_properties()] if model else []
        if sheet not in titles:
            return NEVER_CALCULATED
        value: Value = model.get_cell_value(titles.index(sheet), row, column)
        if "Error" not in str(model.get_cell_type(titles.index(sheet), row, column)):
            return value
        return NEVER_CALCULATED if value in _BEYOND_THE_CALCULATOR else error_value(str(value))

    def current(self, sheet: str, row: int, column: int, saved: Value) -> Value:
        value = self._calculate(sheet, row, column)
        if value == _DOUBTFUL and value != saved:
            return Faulty(f"{_DOUBTFUL.why} (if Excel shows none, save the workbook there first)")
        if value is not NEVER_CALCULATED:
            return value
        if saved is NEVER_CALCULATED:
            return Faulty("has a formula that only Excel can work out, and no saved value")
        message = "only Excel can work this formula out, so its last saved value is used."
        self._warnings.append(Problem(address(sheet, row, column), message))
        return saved
