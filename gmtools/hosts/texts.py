"""Text and CSV files, however they were saved."""

import codecs
import csv
import io
import re
from collections import Counter
from typing import NamedTuple

from gmtools.problems import InputError, Problem, quote

_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF8: "utf-8-sig",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_WESTERN = "áàâãäåçéèêëíîïñóôõöøúüßæ’‘“”–—€£°\u00a0"
_OLD_ENCODINGS = {
    "cp1252": _WESTERN,
    "mac_roman": _WESTERN,
    "cp850": _WESTERN,
    "cp1250": "áäéíóöúüýăąćčďęěłńňőřśšşťţůűźżž",
}
"""Each with the signs that are common in its languages, and the likeliest first."""
_NOT_ASCII = re.compile(r"[^\x00-\x7f]")
_OTHER_SCRIPT = re.compile(rb"[\x80-\xff]{4}")
_DEBRIS = re.compile(r"\A\ufeff|\x1b\[[\d;]*m|[\x00\x1a]")
"""A byte-order mark, a terminal's colours, padding, and the end-of-file sign of DOS."""
_FENCE = re.compile(r"^```\w*$", re.MULTILINE)
_SEPARATORS = ",;\t|"
_DECLARED_SEPARATOR = re.compile(r'"?sep=(.)"?\n', re.IGNORECASE)


class Decoded(NamedTuple):
    """Lines end in a line feed. There is a warning if the encoding had to be guessed."""

    text: str
    warnings: tuple[Problem, ...] = ()


def decode(data: bytes, encoding: str | None = None) -> Decoded:
    try:
        decoded = Decoded(data.decode(encoding or _unicode_form(data)))
    except LookupError:
        raise InputError(f"No encoding {quote(encoding or '')}. Try one such as cp1251.") from None
    except UnicodeError:
        if encoding or _unicode_form(data) != "utf-8":
            raise InputError(f"The file is not in {encoding or _unicode_form(data)}.") from None
        decoded = _guess(data)
    return decoded._replace(text=re.sub("\r+\n|\r", "\n", _DEBRIS.sub("", decoded.text)))


def _unicode_form(data: bytes) -> str:
    marked = next((name for mark, name in _MARKS.items() if data.startswith(mark)), None)
    if marked or data.count(0) * 8 <= len(data):
        return marked or "utf-8"
    return "utf-16-le" if data[1::2].count(0) > data[::2].count(0) else "utf-16-be"


def _guess(data: bytes) -> Decoded:
    advice = "save it as CSV UTF-8, or name its encoding with --encoding"
    if _OTHER_SCRIPT.search(data):
        raise InputError(f"The file is not in UTF-8, nor in a Western encoding. Please {advice}.")

    def common_signs(encoding: str) -> int:
        signs = _NOT_ASCII.findall(data.decode(encoding, "replace"))
        return sum(sign.lower() in _OLD_ENCODINGS[encoding] for sign in signs)

    encoding = max(_OLD_ENCODINGS, key=common_signs)
    text = data.decode(encoding, "replace")
    word = next(w for w in re.split(r"[ \r\n,;\t|]", text) if not w.isascii())
    message = f"The file was read as {encoding}, not UTF-8. If {quote(word)} is wrong, {advice}."
    return Decoded(text, (Problem("", message),))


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
