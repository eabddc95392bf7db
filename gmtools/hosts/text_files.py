"""Reads text and CSV files, and folders of posts."""

import csv
import io
import math
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from gmtools.problems import InputError, Problem, quote

_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
"""The first that fits is taken. Left to choose, the library takes some UTF-8 for Windows-1252."""
_GARBLED = 0.2
"""The library's own measure, from which a text is unlikely to be in that encoding."""
_DEBRIS = re.compile(r"\A\ufeff|\x1b\[[\d;]*m|[\x00\x1a]")
"""A byte-order mark, a terminal's colours, padding, and the end-of-file sign of DOS."""
_FENCE = re.compile(r"^```\w*$", re.MULTILINE)
_SEPARATORS = ",;\t|"
_DECLARED_SEPARATOR = re.compile(r'"?sep=(.)"?\n', re.IGNORECASE)


class Decoded(NamedTuple):
    """Lines end in a line feed. There is a warning if the file was not in Unicode."""

    text: str
    warnings: tuple[Problem, ...] = ()


def decode(data: bytes, encoding: str | None = None, advice: str = "save it as UTF-8") -> Decoded:
    """Read a file as Unicode or Windows-1252, unless another `encoding` is named."""
    text, warnings = _decode_as(data, encoding) if encoding else _decode_as_it_fits(data, advice)
    return Decoded(re.sub("\r+\n|\r", "\n", _DEBRIS.sub("", text)), warnings)


def _decode_as(data: bytes, encoding: str) -> Decoded:
    try:
        return Decoded(data.decode(encoding))
    except LookupError:
        raise InputError(f"No encoding {quote(encoding)}. Try one such as cp1251.") from None
    except UnicodeError:
        raise InputError(f"The file is not in {encoding}.") from None


def _decode_as_it_fits(data: bytes, advice: str) -> Decoded:
    from charset_normalizer import from_bytes  # A resolve reads no text file.

    fitting = from_bytes(
        data, cp_isolation=_ENCODINGS, threshold=math.inf, preemptive_behaviour=False
    )
    first = min(fitting, key=lambda match: _ENCODINGS.index(match.encoding), default=None)
    if (
        first is None
        or (first.encoding == "cp1252" and first.chaos > _GARBLED)
        or "\0" in str(first).rstrip("\0")
    ):
        raise InputError(f"The file is not plain text in UTF-8 or Windows-1252. Please {advice}.")
    if first.encoding != "cp1252":
        return Decoded(str(first))
    word = next(word for word in re.split(r"[ \r\n,;\t|]", str(first)) if not word.isascii())
    message = f"The file was read as Windows-1252. If {quote(word)} is wrong, {advice}."
    return Decoded(str(first), (Problem("", message),))


def csv_rows(text: str, most: int) -> dict[int, list[str]]:
    """Each row, under the number of the line on which it starts."""
    text = _FENCE.sub("", text)
    declared = _DECLARED_SEPARATOR.match(text)
    separator = declared[1] if declared else max(_SEPARATORS, key=lambda s: _regularity(text, s))
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True)
    rows, line = {}, 1
    try:
        for row in reader:
            rows[line], line = row, reader.line_num + 1
            if len(rows) > most:
                raise InputError(f"The file has more rows than the limit of {most:,}.")
    except csv.Error:
        message = "a quotation mark opens a value here and does not end it. Mend or remove it."
        raise InputError([Problem(f"line {line}", message)]) from None
    return rows


def _regularity(text: str, separator: str) -> tuple[int, int]:
    """How many of the first rows it splits into the same number of values, and into how many."""
    rows = csv.reader(io.StringIO(text[:20_000]), delimiter=separator, skipinitialspace=True)
    widths = Counter(len(row) for row in rows if len(row) > 1)
    return max(((count, width) for width, count in widths.items()), default=(0, 0))


_LITTER = ("thumbs.db", "desktop.ini")
_NO_POSTS = (".xlsx", ".xlsm", ".png", ".jpg", ".jpeg", ".gif", ".bak")
_NOT_TEXT = (b"PK\x03\x04", b"%PDF", b"{\\rtf", b"\xd0\xcf\x11\xe0", b"\x89PNG", b"\xff\xd8\xff")


def decode_post(data: bytes) -> str:
    """Raises InputError for a document or a picture."""
    if data.startswith(_NOT_TEXT):
        raise InputError("This is not plain text. Save the post as a .txt file.")
    return decode(data).text


def post_files(path: Path, may_be_empty: bool = False) -> Iterator[Path]:
    """The file itself, or those in a folder by name: Peru, then Peru 2, then Peru 10."""
    if not path.is_dir():
        yield path
        return
    try:
        found = [file for file in path.iterdir() if file.is_file() and not _is_litter(file)]
    except OSError as error:
        raise InputError(f"The folder cannot be read: {error.strerror}.") from None
    if not (found or may_be_empty):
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
