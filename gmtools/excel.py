"""Excel's door: the functions that the macros call through xlwings' RunPython.

Excel shows anything on stderr as a raw pop-up, so results and problems go to the Start sheet.
"""

import os
import sys
import warnings
from collections.abc import Callable, Sequence

import xlwings as xw

from gmtools import english
from gmtools.actions import exporting, resolving
from gmtools.cells import Host
from gmtools.hosts import files, locks
from gmtools.hosts.excel.book import ExcelBook, HalfWritten
from gmtools.model.stages import Stage
from gmtools.problems import InputError, Problem, unexpected
from gmtools.workbook import panels
from gmtools.workbook.gamebook import open_settings
from gmtools.workbook.sheets.publishing import UPDATE_FORMAT


def check() -> None:
    def work(host: Host) -> None:
        checked = resolving.check(host)
        _report(host, checked.summary, checked.warnings)

    _press(work)


def resolve_turn() -> None:
    _press(resolving.resolve)


def resolve_economy() -> None:
    _press(lambda host: resolving.resolve(host, until=Stage.ECONOMY))


def resolve_battles() -> None:
    _press(lambda host: resolving.resolve(host, until=Stage.BATTLES))


def resolve_expansion() -> None:
    _press(lambda host: resolving.resolve(host, until=Stage.EXPANSION))


def export_update() -> None:
    def work(host: Host) -> None:
        _, settings = open_settings(host)
        text = exporting.export(host, format=settings[UPDATE_FORMAT] or "bbcode")
        host.apply(panels.show_update(host, text))
        _report(host, "The update is on the Update sheet. Copy the lines of its Text column.", [])

    _press(work)


def _press(work: Callable[[Host], object]) -> None:
    """On a Mac the macro returns at once, so a second click may come while the first is at work."""
    with warnings.catch_warnings(action="ignore"):
        book = xw.Book.caller()
        host = ExcelBook(book)
        with locks.exclusive(f"buttons of {host.saved_file() or book.name}") as free:
            if free:
                _attempt(work, host)


def _attempt(work: Callable[[Host], object], host: ExcelBook) -> None:
    try:
        host.recalculate()
        work(host)
    except InputError as error:
        found = english.count(len(error.problems), "problem")
        _report(host, f"{found}, and nothing was changed.", error.problems)
    except HalfWritten:
        sys.exit(
            "Excel stopped gmtools halfway, and the workbook is only partly changed. Do not play on"
            f" in it: close it without saving, or open the newest file in {files.BACKUP_FOLDER}."
        )
    except Exception as error:
        if os.environ.get("GMTOOLS_DEBUG"):
            raise
        _report(host, "That did not work, and nothing was changed.", [unexpected(error)])


def _report(host: Host, headline: str, notes: Sequence[Problem]) -> None:
    try:
        edits = panels.show_report(host, headline, notes)
        if edits is not None:
            return host.apply(edits)
    except Exception:  # Start is protected, say. The pop-up is all that is left.
        pass
    sys.exit("\n".join([headline, *map(str, notes)]))
