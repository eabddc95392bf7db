"""Changes many files at once, so that after a failure all of them are as they were."""

import errno
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from gmtools.hosts import files
from gmtools.problems import InputError, Problem


def swap(going: Mapping[Path, Path | None], coming: Mapping[Path, bytes]) -> list[Problem]:
    """Move each of `going` to its place, or delete it if it has none, and put `coming` in.

    All is written under other names first. From there on each step is a renaming, which needs no
    room on the disk and can be taken back. Gives a warning for each old file that would not go.
    """
    swapping = _Swap()
    try:
        drafts = {path: swapping.draft(path, data) for path, data in coming.items()}
        old = {path: place or files.draft_name(path) for path, place in going.items()}
        for path, place in old.items():
            swapping.move(path, place, named=path)
        for path, draft in drafts.items():
            swapping.move(draft, path, named=path)
    except BaseException as error:
        stuck = swapping.take_back()
        if not isinstance(error, InputError):
            raise
        outcome = "Nothing was changed."
        if stuck:
            outcome = f"Post nothing from here until then: {stuck[0].name} could not be put back."
        raise InputError([Problem("", f"{error} {outcome}")]) from None
    left = files.remove(place for path, place in old.items() if going[path] is None)
    return [Problem(str(path), "this old file could not be deleted. Delete it.") for path in left]


@contextmanager
def _blaming(path: Path, verb: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        is_full = error.errno in (errno.ENOSPC, errno.EFBIG)
        advice = "Make room on the disk" if is_full else "Close any program that has it open"
        raise InputError(
            f"{path} could not be {verb} ({files.reason(error)}). {advice}, and try again."
        ) from None


class _Swap:
    def __init__(self) -> None:
        self._folders: list[Path] = []
        self._drafts: list[Path] = []
        self._moves: list[tuple[Path, Path, Path]] = []

    def _make_folder_of(self, path: Path) -> None:
        self._folders += [folder for folder in reversed(path.parents) if not folder.exists()]
        path.parent.mkdir(parents=True, exist_ok=True)

    def draft(self, path: Path, data: bytes) -> Path:
        self._drafts.append(draft := files.draft_name(path))
        with _blaming(path, "written"):
            self._make_folder_of(path)
            files.write_new(draft, data, like=path)
        return draft

    def move(self, source: Path, target: Path, named: Path) -> None:
        with _blaming(named, "replaced"):
            self._make_folder_of(target)
            _rename(source, target)
        self._moves.append((source, target, named))

    def take_back(self) -> list[Path]:
        """Gives the files that could not be put back."""
        stuck = []
        for source, target, named in reversed(self._moves):
            try:
                _rename(target, source)
            except OSError:
                stuck.append(named)
        files.remove(self._drafts)
        for folder in reversed(self._folders):
            with suppress(OSError):
                folder.rmdir()
        return stuck


def _rename(source: Path, target: Path) -> None:
    """Never over another file, which POSIX would allow."""
    if os.path.lexists(target):
        raise FileExistsError(errno.EEXIST, "Another file is in its place")
    files.patiently(lambda: source.rename(target))
