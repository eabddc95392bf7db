"""Reading and saving a GM's file: never half written, and never without a backup."""

import glob
import os
import shutil
import stat
import uuid
from datetime import datetime
from pathlib import Path

from gmtools import limits
from gmtools.problems import InputError

BACKUP_FOLDER = "gmtools-backups"
BACKUPS_KEPT = 30
WORKBOOK_SUFFIXES = (".xlsx", ".xlsm")
_STAMP = "%Y-%m-%d %H.%M.%S.%f"


def _reason(error: OSError) -> str:
    return (error.strerror or type(error).__name__).lower()


def read_bytes(path: Path) -> bytes:
    try:
        if path.is_dir():
            raise InputError("This is a folder. Name the workbook in it.")
        if path.stat().st_size > limits.FILE_BYTES:
            raise InputError("The file is larger than the limit of 100 MB.")
        return path.read_bytes()
    except FileNotFoundError:
        raise InputError("There is no such file. Check its name and folder.") from None
    except OSError as error:
        raise InputError(f"The file cannot be read: {_reason(error)}.") from None


def lock_on(path: Path) -> tuple[str, Path] | None:
    """The program that has a workbook open, and the file by which it says so."""
    real = path.resolve()
    locks = {"Excel": f"~${real.name}", "LibreOffice": f".~lock.{real.name}#"}
    found = ((program, real.with_name(name)) for program, name in locks.items())
    return next((lock for lock in found if lock[1].exists()), None)


def check_writable(path: Path) -> None:
    if lock := lock_on(path):
        raise InputError(
            f"{path.name} is open in {lock[0]}. Save and close it and try again, or use the buttons"
            f" on its Start sheet. If it is not open anywhere, delete the leftover {lock[1].name}."
        )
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


def back_up(path: Path, occasion: str) -> Path:
    """Copy a file as it is on disk, naming what it comes before, such as `turn 3 economy`."""
    real = path.resolve()
    name = f"{real.stem} {datetime.now().strftime(_STAMP)} before {occasion}{real.suffix}"
    backup = real.parent / BACKUP_FOLDER / name
    try:
        backup.parent.mkdir(exist_ok=True)
        _replace(backup, real.read_bytes())
        for _, old in backups_of(real)[:-BACKUPS_KEPT]:
            old.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(
            f"No backup could be made ({_reason(error)}), so nothing was changed."
        ) from None
    return backup


def save(path: Path, data: bytes, expected: bytes | None = None) -> None:
    """Put `data` at `path` in one step. With `expected`, only if the file still holds that."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        _replace(path.resolve(), data, expected)
    except OSError as error:
        raise InputError(
            f"{path.name} could not be saved ({_reason(error)}), and is as it was."
        ) from None


def _replace(path: Path, data: bytes, expected: bytes | None = None) -> None:
    draft = path.with_name(f".gmtools-{uuid.uuid4().hex}.tmp")
    try:
        with draft.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if path.is_file():
            shutil.copymode(path, draft)
        if expected is not None and path.read_bytes() != expected:
            raise InputError(
                f"{path.name} was changed by something else while gmtools worked, and was left so."
                " Try again."
            )
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
