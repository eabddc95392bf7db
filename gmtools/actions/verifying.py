"""Verify: a player's check of the posted dice."""

import sys
from collections.abc import Iterator
from pathlib import Path

from gmtools.hosts import files
from gmtools.problems import InputError, Problem
from gmtools.reports.dice.check import Verification, check

STDIN = "-"
_CODE_PAGES = ("cp1252", "mac_roman", "cp1250", "cp1251", "cp1253", "cp1254", "cp932", "gb18030")
_WIDE = ("utf-32-le", "utf-32-be", "utf-16-le", "utf-16-be")
_DOCUMENTS = (b"PK\x03\x04", b"%PDF", b"\xd0\xcf\x11\xe0")
_TEXT_SUFFIXES = (".txt", ".md", ".html", ".htm", ".wiki", ".bbcode")
_NOTHING = (
    "No dice appendix was found. Give the saved text of an update, with its line"
    ' "Dice key for turn...", and of the update before it.'
)


def verify(*paths: str | Path) -> Verification:
    """Check saved posts: files in any order, folders of them, or "-" for standard input.

    Raises InputError if a file cannot be read, or if there are no dice in any.
    """
    posts = _read(paths)
    # A file does not name its code page. The right one is that in which the dice come out.
    readings = ([_decode(post, page) for post in posts] for page in _CODE_PAGES)
    tried: dict[tuple[str, ...], Verification] = {}
    for texts in map(tuple, readings):
        if texts not in tried and tried.setdefault(texts, check(texts)).ok:
            return tried[texts]
    best = min(tried.values(), key=lambda found: sum(len(turn.faults) for turn in found.turns))
    if not best.turns:
        raise InputError(_NOTHING)
    return best


def _read(paths: tuple[str | Path, ...]) -> list[bytes]:
    posts, problems = [], []
    for path in (file for given in paths for file in _files_in(Path(given))):
        try:
            posts.append(_bytes_of(path))
        except InputError as error:
            problems.append(Problem(str(path), str(error)))
    if problems:
        raise InputError(problems)
    return posts


def _bytes_of(path: Path) -> bytes:
    data = sys.stdin.buffer.read() if str(path) == STDIN else files.read_bytes(path)
    if not data.strip():
        raise InputError("The file is empty. Save the post's text in it.")
    if data.startswith(_DOCUMENTS):
        raise InputError("This is not a text file. Save the post as plain text.")
    return data


def _files_in(path: Path) -> Iterator[Path]:
    if path.is_dir():
        yield from sorted(file for file in path.rglob("*") if file.suffix.lower() in _TEXT_SUFFIXES)
    else:
        yield path


def _decode(data: bytes, code_page: str) -> str:
    if data.count(0) > len(data) / 8:
        # With a byte order mark or without, the spaces show which way round it is.
        return max((data.decode(name, "replace") for name in _WIDE), key=lambda t: t.count(" "))
    data = data.replace(b"\0", b"")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        return data.decode(code_page, "replace")
