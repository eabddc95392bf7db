"""Reads posts from files and folders, in whatever encoding they were saved."""

import re
from collections.abc import Iterator
from pathlib import Path

from gmtools.hosts import files, texts
from gmtools.problems import InputError

_LITTER = ("thumbs.db", "desktop.ini")
_NO_POSTS = (".xlsx", ".xlsm", ".png", ".jpg", ".jpeg", ".gif", ".bak")
_NOT_TEXT = (b"PK\x03\x04", b"%PDF", b"{\\rtf", b"\xd0\xcf\x11\xe0", b"\x89PNG", b"\xff\xd8\xff")


def decode(data: bytes) -> str:
    """Raises InputError for a document or a picture."""
    text = _as_unicode(data)
    if text is None:
        text = "".join(map(_decode_line, data.splitlines(keepends=True)))
    if data.startswith(_NOT_TEXT) or "\0" in text.rstrip("\0"):
        raise InputError("This is not plain text. Save the post as a .txt file.")
    return text


def _as_unicode(data: bytes) -> str | None:
    """No guess is taken, as one that suits names would make letters of Windows-1252's bullets."""
    try:
        text, guessed = texts.decode(data)
    except InputError:
        return None
    return None if guessed else text


def _decode_line(line: bytes) -> str:
    """Line by line, since a thread may be put together from files of both kinds."""
    try:
        return line.decode("utf-8")
    except UnicodeDecodeError:
        return line.decode("cp1252", "replace")


def read_post(path: Path) -> str:
    return decode(files.read_bytes(path))


def post_files(path: Path) -> Iterator[Path]:
    """The file itself, or those in a folder by name: Peru, then Peru 2, then Peru 10."""
    if not path.is_dir():
        yield path
        return
    try:
        found = [file for file in path.iterdir() if file.is_file() and not _is_litter(file)]
    except OSError as error:
        raise InputError(f"The folder cannot be read: {error.strerror}.") from None
    if not found:
        raise InputError("This folder has no posts in it.")
    yield from sorted(found, key=lambda file: (_in_sequence(file.stem), file.name))


def _is_litter(file: Path) -> bool:
    name = file.name.casefold()
    return name.startswith((".", "~$")) or name.endswith(("~", *_NO_POSTS)) or name in _LITTER


def _in_sequence(name: str) -> list[str]:
    return [
        part.zfill(12) if part.isdigit() else part
        for part in re.findall(r"\d+|[^\W\d_]+", name.casefold())
    ]
