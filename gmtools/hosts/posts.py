"""Reads posts from files and folders, in whatever encoding they were saved."""

import codecs
import re
from collections.abc import Iterator
from pathlib import Path

from gmtools.hosts import files
from gmtools.problems import InputError

_LITTER = ("thumbs.db", "desktop.ini")
_NO_POSTS = (".xlsx", ".xlsm", ".png", ".jpg", ".jpeg", ".gif", ".bak")
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_NOT_TEXT = (b"PK\x03\x04", b"%PDF", b"{\\rtf", b"\xd0\xcf\x11\xe0", b"\x89PNG", b"\xff\xd8\xff")


def decode(data: bytes) -> str:
    """Raises InputError for a document or a picture."""
    encoding = next((name for mark, name in _MARKS if data.startswith(mark)), "")
    even, odd = data[::2].count(0), data[1::2].count(0)
    if not encoding and max(even, odd) > len(data) // 4:
        encoding = "utf-16-be" if even > odd else "utf-16-le"
    if encoding:
        text = data.decode(encoding, "replace")
    else:
        text = "".join(map(_decode_line, data.splitlines(keepends=True)))
    if data.startswith(_NOT_TEXT) or "\0" in text.rstrip("\0"):
        raise InputError("This is not plain text. Save the post as a .txt file.")
    return text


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
