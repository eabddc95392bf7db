"""Opens what a caller names as a workbook, and puts edits into it, at once or in steps."""

import os
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias, Union

from gmtools.actions.stored_files import files_of
from gmtools.cells import Edit, Host, OnScreen
from gmtools.hosts import files, outputs
from gmtools.hosts.xlsx.book import XlsxBook
from gmtools.problems import InputError, Problem
from gmtools.workbook import panels
from gmtools.workbook.gamebook import GameBook
from gmtools.workbook.new_book.content import model_for

if TYPE_CHECKING:
    from openpyxl import Workbook

    from gmtools.hosts.openpyxl_book import OpenpyxlBook

PathLike = str | os.PathLike[str]
Book: TypeAlias = Union[PathLike, Host, "Workbook"]
"""A file, a workbook that is open in a program, or a script's openpyxl Workbook."""


def as_it_stands(book: Book) -> Book:
    """The workbook in Excel, with its unsaved changes, if Excel has that file open."""
    if not isinstance(book, str | os.PathLike):
        return book
    lock = files.lock_on(Path(book))
    if lock is None or lock[0] != "Excel":
        return book
    from gmtools.hosts.excel.book import open_in_excel  # xlwings is slow to import.

    return open_in_excel(Path(book)) or book


class OpenBook:
    """A file that is `to_change` in place is reached through Excel, if Excel has it open.

    A book that `is_live` is open in a program, and changes as soon as its host is edited. The host
    of any other is a copy of `data`, and the file or Workbook changes only on `commit` or `save`.
    """

    def __init__(self, book: Book, to_change: bool = False) -> None:
        if to_change and not isinstance(book, Host):
            book = as_it_stands(book)
            if isinstance(book, Host):
                message = "The workbook was changed in Excel. Save it there."
                book.warnings.append(Problem("", message))
        self.is_live = isinstance(book, Host)
        self.path: Path | None = None
        self._in_memory: OpenpyxlBook | None = None
        self.host: Host
        if isinstance(book, Host):
            self.host, self.data = book, b""
        elif isinstance(book, str | os.PathLike):
            self.path = Path(book)
            self.data = files.read_bytes(self.path)
            self.host = XlsxBook(self.data, model_for)
        else:
            from gmtools.hosts import openpyxl_book as in_memory  # openpyxl is slow to import.

            self.host = self._in_memory = in_memory.OpenpyxlBook(book, model_for)
            self.data = self._in_memory.data

    @property
    def file(self) -> Path | None:
        """Where the workbook is on this computer, whether or not a program has it open."""
        return self.path or self.host.saved_file()

    @property
    def origin(self) -> Path | None:
        """The file whose name tells a renamed game from a copy, which needs dice of its own.

        A Workbook may be saved as any file, so it gets a path with no name, and counts as a copy.
        """
        return Path() if self._in_memory else self.file

    @property
    def folder(self) -> Path | None:
        """Where the files that Settings names are. For a Workbook it is the current folder."""
        if self._in_memory:
            return Path()
        return file.parent if (file := self.file) else None

    def tell(self, doing: str) -> None:
        """Show progress in the program that has it open, if one has."""
        if isinstance(self.host, OnScreen):
            self.host.tell(doing)

    def warnings(self) -> list[Problem]:
        found = list(dict.fromkeys(self.host.warnings))
        if self.path and (lock := files.lock_on(self.path)):
            message = f"The book is open in {lock[0]}, so unsaved changes are not seen."
            found.append(Problem("", message))
        return found

    def target(self, output: PathLike | None) -> Path | None:
        """The file that a save would write, once it is known that it can."""
        if self._in_memory:
            if output:
                raise InputError(
                    "gmtools changes a Workbook in place, and never saves it. Leave out the output,"
                    " or give the workbook's path in place of the Workbook."
                )
            self._in_memory.check_writable()
        if output and self.path is None:
            raise InputError("A workbook that is open in a program is only changed in place.")
        if self.path is None:
            return None
        target = Path(output or self.path)
        if target.suffix.casefold() != self.path.suffix.casefold():
            raise InputError(f"The output must end in {self.path.suffix}, as the workbook does.")
        files.check_writable(target)
        return target

    def stop_on_obstacles(self, edits: Sequence[Edit]) -> None:
        """For a dry run, which must fail wherever a commit would."""
        if problems := self.host.obstacles(edits):
            raise InputError(problems)

    def files_to_store(self) -> list[Edit]:
        own = files_of(self.host, self.folder)
        edits = own.edits()
        self.host.warnings += own.warnings
        return edits

    def commit(
        self,
        edits: Sequence[Edit],
        occasion: str,
        output: PathLike | None = None,
        with_files: bool = True,
    ) -> Path | None:
        """Apply the edits and save, and give the backup of whatever file was replaced.

        The GM's templates and map are copied in on the way, if they have changed.
        """
        target = self.target(output)
        edits = [*edits, *self.files_to_store()] if with_files else edits
        if self.is_live or not isinstance(self.host, XlsxBook):
            return self._commit_live(edits, occasion)
        self.host.apply(edits)
        return self.save(self.host.data, occasion, target)

    def save(self, data: bytes, occasion: str, target: Path | None) -> Path | None:
        """Put an edited copy of the book's `data` into the file `target`, or into the Workbook."""
        if self._in_memory:
            self._in_memory.write_back(self.data, data)
            self.data = data
            return None
        assert self.path and target
        backup = outputs.write_workbook(target, data, occasion, self.path, self.data)
        if target.resolve() == self.path.resolve():
            self.data = data
        return backup

    def _commit_live(self, edits: Sequence[Edit], occasion: str) -> Path | None:
        """Where the copy of what is on screen is not the whole file, the last save is kept too."""
        on_disk, backup = self.host.saved_file(), None
        copies: dict[Path, bytes | None] = {on_disk: None} if on_disk else {}
        if isinstance(self.host, OnScreen):
            name, data = self.host.snapshot()
            copies[(on_disk.parent if on_disk else folder_at_home()) / name] = data
        with ExitStack() as backups:
            for path, copy in copies.items():
                backup = backups.enter_context(files.backed_up(path, occasion, copy))
            self.host.apply(edits)
        if backup and not on_disk:
            message = "The workbook has no folder on this computer, so its backups are in"
            self.host.warnings.append(Problem("", f"{message} {backup.parent}"))
        return backup


def folder_at_home() -> Path:
    """For what would go beside a workbook, if that has no folder on this computer."""
    return Path.home() / "gmtools-output"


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
            edits = GameBook(self.host, with_orders=False, recent=True).desk()
        edits += panels.show_report(self.host, summary, notes) or []
        if not self.opened.is_live:
            return self.opened.commit(edits, self._occasion)
        with suppress(InputError):  # The game has changed, even if Start cannot say so.
            self.host.apply(edits)
        return self._backup
