"""The current value of a formula, whose saved value goes stale with our own edits."""

import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any

from gmtools.cells import Faulty, Value, address, error_value
from gmtools.hosts.xlsx.package import Package
from gmtools.hosts.xlsx.reading import NEVER_CALCULATED
from gmtools.problems import Problem

_BEYOND_THE_CALCULATOR = ("#ERROR!", "#N/IMPL", "#N/IMPL!", "#NAME?")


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


def _digestible(data: bytes) -> bytes:
    """ironcalc cannot follow a link to comments by absolute path, as openpyxl saves it."""
    package = Package(data)
    for part in package.parts():
        if "worksheets/_rels/" in part and part.endswith(".rels"):
            links = package.parse(part)
            for link in list(links):
                if link.get("Type", "").endswith("/comments"):
                    links.remove(link)
            package.write(part, links)
    return package.to_bytes()


class Calculator:
    def __init__(self, data: bytes, warnings: list[Problem]) -> None:
        self._data, self._warnings = data, warnings

    @cached_property
    def _model(self) -> Any:
        import ironcalc

        with tempfile.TemporaryDirectory() as folder, _silenced():
            copy = Path(folder, "book.xlsx")
            copy.write_bytes(_digestible(self._data))
            try:
                model = ironcalc.load_from_xlsx(str(copy), "en", "UTC")
                model.evaluate()
            except (KeyboardInterrupt, SystemExit):
                raise
            except BaseException:  # A panic in its native code is not an Exception.
                return None
        return model

    def _calculate(self, sheet: str, row: int, column: int) -> Value:
        if self._model is None:
            return NEVER_CALCULATED
        index = [p["name"] for p in self._model.get_worksheets_properties()].index(sheet)
        value: Value = self._model.get_cell_value(index, row, column)
        if "Error" not in str(self._model.get_cell_type(index, row, column)):
            return value
        return NEVER_CALCULATED if value in _BEYOND_THE_CALCULATOR else error_value(str(value))

    def current(self, sheet: str, row: int, column: int, saved: Value) -> Value:
        value = self._calculate(sheet, row, column)
        if value is not NEVER_CALCULATED:
            return value
        if saved is NEVER_CALCULATED:
            return Faulty("has a formula that only Excel can work out, and no saved value")
        message = "only Excel can work this formula out, so its last saved value is used."
        self._warnings.append(Problem(address(sheet, row, column), message))
        return saved
