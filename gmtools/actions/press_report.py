"""What the press of a button has to tell, and its links to files."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from gmtools.actions.open_book import folder_at_home
from gmtools.cells import ScrollPosition
from gmtools.problems import Problem
from gmtools.workbook import panels

Confirm = Callable[[str], bool]
"""Asks the GM a question that takes yes or no."""
_NOTES_IN_A_POP_UP = 6


class PressReport(NamedTuple):
    """`shown` is False if Start could not take it, and the door has to show it some other way.

    `waits` says that the turn waits for the GM's answers. `result` is where the result is, if that
    is not Start.
    """

    headline: str
    notes: Sequence[Problem] = ()
    failed: bool = False
    shown: bool = False
    waits: bool = False
    result: ScrollPosition | None = None

    def pop_up(self) -> str:
        return "\n".join([self.headline, *map(str, self.notes[:_NOTES_IN_A_POP_UP])])


def beside(book: Path | None, name: str) -> Path:
    return book.with_name(f"{book.stem}-{name}") if book else folder_at_home() / name


def link_to(book: Path | None, path: Path, what: str) -> Problem:
    told = path.relative_to(book.parent) if book and path.is_relative_to(book.parent) else path
    return panels.FileNote(f"Open the {what}", str(told), path)
