"""Excel's door: the functions that the macros call through xlwings.

Excel shows anything on stderr as a raw pop-up, so results and problems go to the Start sheet.
"""

import io
import sys
from contextlib import redirect_stderr
from functools import lru_cache
from pathlib import Path
from textwrap import shorten

import xlwings as xw

from gmtools.actions import pressing
from gmtools.hosts import locks
from gmtools.hosts.excel.book import ExcelBook
from gmtools.model.game import Game
from gmtools.problems import InputError, unexpected

_LONGEST_ANSWER = 255
"""Excel shows #VALUE! in place of a longer text from a worksheet function."""


def press(verb: str) -> None:
    """Any exit with a message is a pop-up."""
    with redirect_stderr(io.StringIO()):
        report = _press(xw.Book.caller(), verb)
    if report and not report.shown:
        sys.exit(report.pop_up())


def _press(book: xw.Book, verb: str) -> pressing.Report | None:
    """On a Mac the macro returns at once, so a second click may come while the first is at work."""

    def confirm(question: str) -> bool:
        return book.app.alert(question, title="gmtools", buttons="yes_no") == "yes"

    host = ExcelBook(book)
    with locks.exclusive(f"buttons of {host.saved_file() or book.name}") as free:
        if not free:
            return None
        host.recalculate()
        return pressing.press(host, verb, confirm)


@lru_cache(maxsize=4)
def _saved_game(path: Path, saved_at: float) -> Game:
    from gmtools.actions.calculating import game_for

    return game_for("", path)


@xw.func
def odds(workbook: str, battle: str, attack: str, defend: str, figure: str) -> float | str:
    """Excel is busy while it calculates, so the rules come from the workbook as last saved."""
    from gmtools.actions import weighing

    path = Path(workbook)
    try:
        if not path.is_file():
            return "This needs the workbook saved on this computer. Use the Odds sheet."
        game = _saved_game(path, path.stat().st_mtime)
        return weighing.figure(game, battle, attack, defend, figure)
    except InputError as error:
        trouble = f"Mend this, and save: {error.problems[0]}"
    except Exception as error:
        trouble = str(unexpected(error))
    return shorten(trouble, _LONGEST_ANSWER, placeholder="…")
