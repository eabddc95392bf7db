"""Changes a workbook in several steps, each of which reads what the one before has left."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from gmtools.actions.books import Book, OpenBook
from gmtools.cells import Edit
from gmtools.problems import InputError, Problem
from gmtools.workbook import panels
from gmtools.workbook.gamebook import GameBook


class Steps:
    """A file is saved once, at the end. A workbook that is open in a program takes each step at
    once, since only that program can work out its formulas. Either gets one backup."""

    def __init__(self, book: Book) -> None:
        self.opened = OpenBook(book, to_change=True)
        self.opened.target(None)
        self.host = self.opened.host
        self.is_written = False
        """Whether it is too late to say that nothing was changed."""
        self._occasion = ""
        self._backup: Path | None = None

    def take(self, edits: Sequence[Edit], occasion: str) -> None:
        self._occasion = self._occasion or occasion
        if not self.opened.is_live or self.is_written:
            self.host.apply(edits)
        else:
            self._backup, self.is_written = self.opened.commit(edits, occasion), True

    def finish(self, summary: str, notes: Sequence[Problem]) -> Path | None:
        """Report on Start, and give the backup."""
        edits: list[Edit] = []
        with suppress(InputError):  # The GM may well be undoing because something is wrong.
            edits = GameBook(self.host, with_orders=False).desk()
        edits += panels.show_report(self.host, summary, notes) or []
        if not self.opened.is_live:
            return self.opened.commit(edits, self._occasion)
        with suppress(InputError):  # The game has changed, even if Start cannot say so.
            self.host.apply(edits)
        return self._backup
