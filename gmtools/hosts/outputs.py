"""Writes a file that a command was asked for, and keeps whatever of the GM's was there.

A hidden list in each folder says what gmtools last wrote to each file in it. A file that still
holds that is simply replaced. Any other is first copied to where no backup pushes it out.
"""

import hashlib
import json
import os
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from itertools import chain, count
from pathlib import Path

from gmtools.hosts import files, locks
from gmtools.problems import InputError, Problem

LIST = ".gmtools-written.json"
KEPT = "kept"
Digests = Mapping[str, list[str]]


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def holds(path: Path, digests: Iterable[str]) -> bool:
    if path.is_symlink() or not path.is_file():
        return False
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest() in digests


def read_list(path: Path) -> Digests:
    """If the list is lost or damaged, every file counts as the GM's."""
    try:
        return {name: list(held) for name, held in json.loads(path.read_bytes()).items()}
    except (OSError, ValueError, TypeError, AttributeError):
        return {}


def list_bytes(listed: Digests) -> bytes:
    return json.dumps(listed, indent=0, sort_keys=True).encode("ascii")


def unused(path: Path, taken: Collection[Path] = ()) -> Path:
    options = chain([path], (path.with_name(f"{n} {path.name}") for n in count(2)))
    return next(o for o in options if o not in taken and not os.path.lexists(o))


def _is_ours(path: Path) -> bool:
    with suppress(OSError):
        return holds(path, read_list(path.with_name(LIST)).get(path.name, []))
    return False


def _note(path: Path) -> None:
    """If this fails, the only harm is one more copy to be kept next time."""
    with suppress(OSError, InputError), locks.exclusive(f"list of {path.parent}", wait=5):
        listed = read_list(path.with_name(LIST))
        present = {name: listed[name] for name in listed if (path.parent / name).exists()}
        present[path.name] = [digest(path.read_bytes())]
        files.save(path.with_name(LIST), list_bytes(present))


@contextmanager
def replacing(path: Path) -> Iterator[list[Path]]:
    """Around the writing of a file. Afterwards the list holds the copy that was kept, if any."""
    files.check_writable(path)
    real, kept = path.resolve(), list[Path]()
    if real.exists() and not _is_ours(real):
        kept.append(unused(real.parent / files.BACKUP_FOLDER / KEPT / real.name))
        files.copy(real, kept[0])
    try:
        yield kept
    finally:
        with suppress(OSError):  # A write that failed, or changed nothing, needs no copy.
            if kept and holds(real, [digest(kept[0].read_bytes())]):
                copy = kept.pop()
                copy.unlink()
                copy.parent.rmdir()
                copy.parent.parent.rmdir()
    _note(real)


def told(path: Path, kept: Iterable[Path]) -> list[Problem]:
    reason = "was not as gmtools last wrote it, so the old file is kept as"
    return [Problem("", f"{path.name} {reason} {copy}") for copy in kept]


def write(path: Path, data: bytes) -> list[Problem]:
    """Gives a warning if a file of the GM's was there."""
    with replacing(path) as kept:
        files.save(path, data)
    return told(path, kept)


def write_workbook(
    path: Path, data: bytes, occasion: str, source: Path, as_read: bytes
) -> Path | None:
    """Save what was made from `source`, and give the copy of whatever file was replaced."""
    if path.resolve() == source.resolve():
        with files.backed_up(path, occasion) as backup:
            files.save(path, data, as_read)
        return backup
    if path.is_file() and _is_ours(path.resolve()):
        with files.backed_up(path, occasion) as backup:
            write(path, data)
        return backup
    with replacing(path) as kept:
        files.save(path, data)
    return kept[0] if kept else None
