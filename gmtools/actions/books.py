"""Opens what a caller names as a workbook, and puts edits into it for good."""

import os
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

from gmtools.cells import Copyable, Edit, Host
from gmtools.hosts import files, outputs
from gmtools.hosts.xlsx.book import XlsxBook
from gmtools.problems import InputError, Problem
from gmtools.workbook.making.models import model_for

PathLike = str | os.PathLike[str]
Book = PathLike | Host
"""A file, or a workbook that is open in a program."""


def as_it_stands(book: Book) -> Book:
    """The workbook in Excel, with its unsaved changes, if Excel has that file open."""
    lock = None if isinstance(book, Host) else files.lock_on(Path(book))
    if isinstance(book, Host) or lock is None or lock[0] != "Excel":
        return book
    from gmtools.hosts.excel.attaching import open_in_excel  # xlwings is slow to import.

    return open_in_excel(Path(book)) or book


class OpenBook:
    """A file that is `to_change` in place is reached through Excel, if Excel has it open."""

    def __init__(self, book: Book, to_change: bool = False) -> None:
        if to_change and not isinstance(book, Host):
            book = as_it_stands(book)
            if isinstance(book, Host):
                message = "The workbook was changed in Excel. Save it there."
                book.warnings.append(Problem("", message))
        self.path = None if isinstance(book, Host) else Path(book)
        self._data = files.read_bytes(self.path) if self.path else b""
        self.host: Host = book if isinstance(book, Host) else XlsxBook(self._data, model_for)

    @property
    def file(self) -> Path | None:
        """Where the workbook is on this computer, whether or not a program has it open."""
        return self.path or self.host.saved_file()

    def warnings(self) -> list[Problem]:
        found = list(dict.fromkeys(self.host.warnings))
        if self.path and (lock := files.lock_on(self.path)):
            found.append(
                Problem("", f"The book is open in {lock[0]}, so unsaved changes are not seen.")
            )
        return found

    def target(self, output: PathLike | None) -> Path | None:
        """The file that a save would write, once it is known that it can."""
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

    def commit(
        self, edits: Sequence[Edit], occasion: str, output: PathLike | None = None
    ) -> Path | None:
        """Apply the edits and save, and give the backup of whatever file was replaced."""
        target = self.target(output)
        if not isinstance(self.host, XlsxBook) or target is None or self.path is None:
            return self._commit_live(edits, occasion)
        self.host.apply(edits)
        backup = outputs.write_workbook(target, self.host.data, occasion, self.path, self._data)
        if target.resolve() == self.path.resolve():
            self._data = self.host.data
        return backup

    def _commit_live(self, edits: Sequence[Edit], occasion: str) -> Path | None:
        """Where the copy of what is on screen is not the whole file, the last save is kept too."""
        on_disk, backup = self.host.saved_file(), None
        copies: dict[Path, bytes | None] = {on_disk: None} if on_disk else {}
        if isinstance(self.host, Copyable):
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
