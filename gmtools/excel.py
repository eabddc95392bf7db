"""Excel's door: the functions that the macros call through xlwings.

Excel shows anything on stderr as a raw pop-up, so results and problems go to the Start sheet.
"""

import io
import sys
from collections.abc import Callable
from contextlib import redirect_stderr, suppress
from functools import lru_cache
from textwrap import shorten
from typing import Any, NamedTuple, TypeVar

from gmtools.actions import buttons
from gmtools.actions.press_report import PressReport
from gmtools.core.game import Game
from gmtools.hosts import files
from gmtools.hosts.excel import load_for_excel
from gmtools.problems import InputError, damaged_cache, unexpected

xw = load_for_excel()
"""Modules that import xlwings themselves are imported only after this, where they are used."""

F = TypeVar("F", bound=Callable[..., object])
_LONGEST_ANSWER = 255
"""Excel shows #VALUE! in place of a longer text from a worksheet function."""


def press(verb: str) -> None:
    """Any exit with a message is a pop-up."""
    try:
        with redirect_stderr(io.StringIO()):
            report = _press(xw.Book.caller(), verb)
    except Exception as error:
        if advice := damaged_cache(error):
            sys.exit(advice.message)
        raise
    if report and not report.shown:
        sys.exit(report.pop_up())


def _press(book: Any, verb: str) -> PressReport | None:
    """On a Mac the macro returns at once, so a second click may come while the first is at work."""
    from gmtools.hosts.excel.book import ExcelBook

    app = book.app

    def confirm(question: str) -> bool:
        return bool(app.alert(question, title="gmtools", buttons="yes_no") == "yes")

    def tell(doing: str) -> None:
        with suppress(Exception):
            app.status_bar = f"gmtools: {doing}..."

    host = ExcelBook(book, tell)
    with files.exclusive(f"buttons of {host.saved_file() or book.name}") as free:
        if not free:
            return None
        try:
            tell("reading the workbook")
            host.recalculate()
            return buttons.press(host, verb, confirm)
        finally:
            with suppress(Exception):
                app.status_bar = False


def _for_a_formula(function: F) -> F:
    """On Windows xlwings would take each annotation for the name of a converter."""
    function.__annotations__ = {}
    xw.func(function)
    return function


class _Reading(NamedTuple):
    game: Game | str
    """Or else why it cannot be read."""
    consulted: dict[str, list[str]]


def _read(workbook: str, stamp: str) -> _Reading:
    """The macro gives a new `stamp` whenever one of the cells that were consulted has changed."""
    from gmtools.actions.odds import game_for, sheets_without_rules
    from gmtools.hosts.excel.book import CalculatingBook

    consulted: dict[str, list[str]] = {}
    try:
        host = CalculatingBook(xw.Book.caller())
        consulted = host.consulted
        game = game_for("", host)
    except InputError as error:
        return _Reading(f"Mend this: {error.problems[0]}", consulted)
    except Exception as error:
        return _Reading(str(unexpected(error)), {})  # With nothing to watch, the macro asks again.
    unwatched = sheets_without_rules(host)
    return _Reading(game, {name: c for name, c in consulted.items() if name not in unwatched})


_read_once = lru_cache(maxsize=4)(_read)


@_for_a_formula
def rule_cells(workbook: str, stamp: str) -> str:
    """What the odds depend on: a line for each sheet, with the formulas on it that matter."""
    consulted = _read_once(workbook, stamp).consulted
    return "\n".join("\t".join([sheet, *cells]) for sheet, cells in consulted.items())


@_for_a_formula
def odds(
    workbook: str, battle: str, attack: str, defend: str, figure: str, stamp: str = ""
) -> float | str:
    """By the rules as they stand in the cells."""
    from gmtools.actions.odds import odds_figure

    game = (_read_once if stamp else _read)(workbook, stamp).game
    try:
        found = game if isinstance(game, str) else odds_figure(game, battle, attack, defend, figure)
    except Exception as error:
        found = str(unexpected(error))
    return shorten(found, _LONGEST_ANSWER, placeholder="…") if isinstance(found, str) else found
