"""Reads posts from files and folders, with a word of advice for one that is no text."""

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
    if data.startswith(_NOT_TEXT):
        raise InputError("This is not plain text. Save the post as a .txt file.")
    return texts.decode(data).text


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
