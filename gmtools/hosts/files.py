"""Reading and saving a GM's file: never half written, and never by two processes at once."""

import glob
import hashlib
import os
import re
import sqlite3
import stat
import sys
import tempfile
import time
import uuid
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager, suppress
from datetime import datetime
from pathlib import Path
from typing import TypeVar

from gmtools import limits
from gmtools.problems import InputError


@contextmanager
def exclusive(name: str, wait: float = 0) -> Iterator[bool]:
    """Gives False if another process still holds `name` after `wait` seconds.

    SQLite's lock is the one that Python has on every system, and it ends with its process.
    """
    key = hashlib.sha256(f"{os.getenv('USER')} {name}".encode("utf-8", "replace")).hexdigest()[:16]
    with ExitStack() as held:
        try:
            path = Path(tempfile.gettempdir(), f"gmtools-{key}.lock")
            lock = held.enter_context(closing(sqlite3.connect(path, timeout=wait)))
            lock.execute("PRAGMA journal_mode = OFF")
            lock.execute("BEGIN EXCLUSIVE")
            free = True
        except (OSError, sqlite3.Error) as error:  # With nowhere to keep a lock, go without.
            free = getattr(error, "sqlite_errorcode", None) != sqlite3.SQLITE_BUSY
        yield free


BACKUP_FOLDER = "gmtools-backups"
BACKUPS_KEPT, _TURNS_KEPT, _TURNS_APART = 10, 5, 10
_OF_A_RESOLVE = re.compile(r".* before turn (\d+) ")
WORKBOOK_SUFFIXES = (".xlsx", ".xlsm")
_STAMP = "%Y-%m-%d %H.%M.%S.%f"
_SLOWEST_COPY = 120
"""In seconds."""
DRAFTS = ".gmtools-*.tmp"
_SHARING_VIOLATION = 32
_PAUSES = (0.1, 0.2, 0.4, 0.8, 1.5)
_CLOSE_IT = (
    " Close it there, and try again. That may be Excel, a preview in File Explorer, or OneDrive"
    " while it syncs."
)
_T = TypeVar("_T")


def is_held(error: OSError) -> bool:
    """Whether the cause is that another program has a file open, which on Windows guards it.

    Reading or replacing such a file gives only "access denied". Renaming it, even to the name that
    it has, gives the true cause.
    """
    if not isinstance(error, PermissionError):
        return False
    for name in filter(None, (error.filename, error.filename2)):
        try:
            Path(name).rename(name)
        except OSError as refusal:
            if getattr(refusal, "winerror", None) == _SHARING_VIOLATION:
                return True
    return False


def patiently(step: Callable[[], _T]) -> _T:
    """A virus scanner or OneDrive holds a file for a moment after it is written, so try again."""
    for pause in _PAUSES:
        try:
            return step()
        except PermissionError:
            if sys.platform != "win32":
                raise
        time.sleep(pause)
    return step()


def reason(error: OSError) -> str:
    """Why a file could not be read or written, in words for the GM."""
    if is_held(error):
        return "another program has it open"
    return (error.strerror or type(error).__name__).lower()


@contextmanager
def _failing(what: str, outcome: str = " ({}), so nothing was changed.") -> Iterator[None]:
    """Turns an OSError into a message for the GM, which gives its reason where `outcome` has {}."""
    try:
        yield
    except OSError as error:
        advice = _CLOSE_IT if is_held(error) else ""
        raise InputError(f"{what}{outcome.format(reason(error))}{advice}") from None


def typed_path(text: str) -> str:
    """Windows' "Copy as path" adds quotes, and a workbook may move between systems."""
    return text.strip('"').replace("\\", "/")


def read_bytes(path: Path) -> bytes:
    with _failing("The file cannot be read", ": {}."):
        try:
            if path.is_dir():
                raise InputError("This is a folder. Name the workbook in it.")
            if path.stat().st_size > limits.FILE_BYTES:
                raise InputError("The file is larger than the limit of 100 MB.")
            return patiently(path.read_bytes)
        except FileNotFoundError:
            raise InputError("There is no such file. Check its name and folder.") from None


def scratch_work() -> AbstractContextManager[None]:
    """Around work with temporary files, for which the disk may have no room."""
    return _failing("No working copy could be made")


def lock_on(path: Path) -> tuple[str, Path] | None:
    """The program that has a workbook open, and the file by which it says so."""
    real = path.resolve()
    locks = {"Excel": f"~${real.name}", "LibreOffice": f".~lock.{real.name}#"}
    found = ((program, real.with_name(name)) for program, name in locks.items())
    # Unlike Path.exists, this does not fail on a name that the prefix has made too long.
    return next((lock for lock in found if os.path.lexists(lock[1])), None)


def check_name(path: Path) -> None:
    """Of a workbook that is to be made."""
    suffix = path.suffix.casefold()
    if suffix not in WORKBOOK_SUFFIXES:
        raise InputError("The name must end in .xlsm, for buttons in Excel, or else in .xlsx.")
    if suffix == ".xlsm" and "=" in path.name:
        raise InputError('The buttons cannot work in a file with "=" in its name. Choose another.')


def check_closed(path: Path) -> None:
    """Raises InputError if Excel or Calc has the file open."""
    if lock := lock_on(path):
        raise InputError(
            f"{path.name} is open in {lock[0]}. Save and close it and try again, or use the buttons"
            f" there. If it is not open anywhere, delete the leftover {lock[1].name}."
        )


def check_writable(path: Path) -> None:
    """Raises InputError if a save to this path would fail."""
    check_closed(path)
    with _failing(f"{path.name} cannot be written", ": {}."):
        if path.exists() and not path.is_file():
            kind = "a folder" if path.is_dir() else "no ordinary file"
            raise InputError(f"{path} is {kind}, and cannot be written to. Name a file.")
        if path.is_file() and not (path.stat().st_mode & stat.S_IWUSR and os.access(path, os.W_OK)):
            raise InputError(f"{path.name} is read-only. Allow writing to it, or use --output.")


def backups_of(path: Path) -> list[tuple[datetime, Path]]:
    """Oldest first."""
    real, found = path.resolve(), []
    for backup in (real.parent / BACKUP_FOLDER).glob(f"{glob.escape(real.stem)} *{real.suffix}"):
        try:
            stamp = backup.stem.removeprefix(f"{real.stem} ").partition(" before ")[0]
            found.append((datetime.strptime(stamp, _STAMP), backup))
        except ValueError:
            continue
    return sorted(found)


@contextmanager
def backed_up(path: Path, occasion: str, data: bytes | None = None) -> Iterator[Path]:
    """Copy a file, or `data` in its place, naming what it comes before, such as `turn 3 economy`.

    If the change is refused the copy goes again, so that failures never push out a real backup.
    """
    real = path.resolve()
    name = f"{real.stem} {datetime.now().strftime(_STAMP)} before {occasion}{real.suffix}"
    backup = real.parent / BACKUP_FOLDER / name
    copy(real, backup, data)
    try:
        yield backup
    except InputError:
        remove([backup])
        raise
    others = [old for made, old in backups_of(real) if old != backup and _is_untouched(old, made)]
    remove(_needless([*others, backup]))


def _needless(backups: list[Path]) -> list[Path]:
    """All but the newest, and the last before each of the latest turns and of every tenth."""
    by_turn: dict[int, Path] = {}
    for backup in reversed(backups):
        if found := _OF_A_RESOLVE.match(backup.name):
            by_turn.setdefault(int(found[1]), backup)
    turns = enumerate(by_turn.items())
    kept = [path for age, (turn, path) in turns if age < _TURNS_KEPT or turn % _TURNS_APART == 0]
    return [backup for backup in backups[:-BACKUPS_KEPT] if backup not in kept]


def _is_untouched(backup: Path, made: datetime) -> bool:
    """A backup that the GM has opened and worked in is no longer ours to delete."""
    with suppress(OSError):
        return backup.stat().st_mtime < made.timestamp() + _SLOWEST_COPY
    return False


def remove(paths: Iterable[Path]) -> list[Path]:
    """Gives those that would not go: open in Excel, perhaps."""
    left = []
    for path in paths:
        try:
            path.unlink(missing_ok=True)
        except OSError:
            left.append(path)
    return left


def copy(path: Path, backup: Path, data: bytes | None = None) -> None:
    """Of a file that is about to be replaced, or of `data` in its place."""
    with _failing(f"No backup of {path.name} could be made"):
        backup.parent.mkdir(parents=True, exist_ok=True)
        _replace(backup, patiently(path.read_bytes) if data is None else data, like=path)


def save(path: Path, data: bytes, expected: bytes | None = None) -> None:
    """Put `data` at `path` in one step. With `expected`, only if the file still holds that."""
    with _failing(f"{path.name} could not be saved", " ({}), and is as it was."):
        path.parent.mkdir(parents=True, exist_ok=True)
        _replace(path.resolve(), data, like=path, expected=expected)


def draft_name(path: Path) -> Path:
    """An unused name beside the file, to write to before it is swapped in."""
    return path.with_name(DRAFTS.replace("*", uuid.uuid4().hex))


def write_new(path: Path, data: bytes, like: Path) -> None:
    """The new file is as private as `like`, if there is such a file, and never read-only."""
    with path.open("xb") as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())
    with suppress(OSError):
        path.chmod(stat.S_IMODE(like.stat().st_mode) | stat.S_IWUSR)


def _replace(path: Path, data: bytes, like: Path, expected: bytes | None = None) -> None:
    draft = draft_name(path)
    try:
        write_new(draft, data, like)
        if expected is None:
            patiently(lambda: draft.replace(path))
        else:
            patiently(lambda: _replace_if_unchanged(draft, path, expected))
    finally:
        remove([draft])
    with suppress(OSError):
        remove(_abandoned_drafts(path.parent))


def _replace_if_unchanged(draft: Path, path: Path, expected: bytes) -> None:
    with exclusive("saving", wait=30):
        if path.read_bytes() != expected:
            raise InputError(
                f"{path.name} was changed by something else while gmtools worked, and was left so."
                " Look at it before you try again."
            )
        draft.replace(path)


def _abandoned_drafts(folder: Path) -> list[Path]:
    """What a process that was killed left behind. A newer one may be another's, still at work."""
    since = time.time() - _SLOWEST_COPY
    return [draft for draft in folder.glob(DRAFTS) if draft.stat().st_mtime < since]
