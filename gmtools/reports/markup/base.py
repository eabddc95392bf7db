"""What every dialect of markup can do, and plain text, which has none."""

import re
import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from typing import ClassVar, NamedTuple

from gmtools.core.publishing import Format

ZERO_WIDTH_SPACE = "\u200b"
SUB_STEP = "• "
"""Starts a line of a battle's working that belongs under the line before."""
_LINE_BREAKS = re.compile(r"\s*[\n\r\v\f\x85\u2028\u2029]\s*|\t")
_CONTROLS = re.compile(r"[\x00-\x1f\x7f\ud800-\udfff\u202a-\u202e\u2066-\u2069]")
_FIGURE = re.compile(r"[-+]?[\d,.]*|–")


class Safe(str):
    """Text that is already in the forum's markup."""

    __slots__ = ()


class Span(NamedTuple):
    """Markup that is open at some point of a text: how to begin it again, and how to end it."""

    name: str
    opening: str
    closing: str


Spans = tuple[Span, ...]


def one_line(part: object) -> str:
    return "" if part is None else _CONTROLS.sub("", _LINE_BREAKS.sub(" ", str(part)))


def is_figure(cell: str) -> bool:
    """Whether a table's cell holds a number, and so is set to the right."""
    return bool(_FIGURE.fullmatch(cell))


def width(text: str) -> int:
    """How many columns the text takes in a font of fixed width."""
    shown = (c for c in text if unicodedata.category(c) not in ("Mn", "Cf"))
    return sum(2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in shown)


def aligned(headers: Sequence[str], rows: Sequence[Sequence[str]], gutter: str) -> list[str]:
    """A table in a font of fixed width, with its figures to the right."""
    columns = []
    for header, *cells in zip(headers, *rows, strict=True):
        room, right = max(map(width, (header, *cells))), all(map(is_figure, cells))
        padded = ((cell, " " * (room - width(cell))) for cell in (header, "-" * room, *cells))
        columns.append([gap + cell if right else cell + gap for cell, gap in padded])
    return [gutter.join(cells).rstrip() for cells in zip(*columns, strict=True)]


class Markup(ABC):
    """Templates call the public methods. Each dialect supplies the private ones."""

    format: ClassVar[Format]
    suffix: ClassVar[str]
    limit: ClassVar[int] = 0
    """The characters that the platform takes in one post. 0 is any number."""
    heading_line: ClassVar[str] = "(?!)"
    """Matches at the start of a heading."""
    frame_line: ClassVar[str] = "(?!)"
    """Matches a line that only opens a block or heads a table, and so cannot end a post."""
    closing_line: ClassVar[str] = "(?!)"
    """Matches a line that cannot start a post."""

    _gutter: ClassVar[str] = "  "

    def text(self, *parts: object) -> Safe:
        """The parts joined, each escaped unless it is `Safe`."""
        return Safe("".join(p if isinstance(p, Safe) else self._escape(one_line(p)) for p in parts))

    def title(self, *parts: object) -> Safe:
        return Safe(f"\n{self._heading(1, self.text(*parts))}\n")

    def heading(self, *parts: object) -> Safe:
        return Safe(f"\n{self._heading(2, self.text(*parts))}\n")

    def subheading(self, *parts: object) -> Safe:
        return Safe(f"\n{self._heading(3, self.text(*parts))}\n")

    def bold(self, *parts: object) -> Safe:
        text = self.text(*parts)
        return Safe(self._bold(text) if text else "")

    def italic(self, *parts: object) -> Safe:
        text = self.text(*parts)
        return Safe(self._italic(text) if text else "")

    def prose(self, text: str) -> Safe:
        """Text of several lines, each of which is a paragraph."""
        lines = filter(None, map(str.strip, text.splitlines()))
        return Safe("\n\n".join(map(self.text, lines)))

    def bullets(self, items: Iterable[object]) -> Safe:
        lines = [str(self.text(item)) for item in items]
        return Safe(self._bullets(lines) if lines else "")

    def table(self, headers: Iterable[object], rows: Iterable[Iterable[object]]) -> Safe:
        heads, body = list(headers), [list(row) for row in rows]
        if odd := [row for row in body if len(row) != len(heads)]:
            raise ValueError(f"the table has {len(heads)} headers, and a row has {len(odd[0])}")
        return Safe(self._table(heads, body) if body else "")

    def details(self, title: str, lines: Iterable[object]) -> Safe:
        """Lines that a reader may want to skip: folded away, where the forum can."""
        escaped = self._cells(lines)
        return Safe(self._details(one_line(title), escaped) if escaped else "")

    def code(self, lines: Iterable[object]) -> Safe:
        """Lines in a font of fixed width."""
        plain = [one_line(line) for line in lines]
        return Safe(self._code(plain) if plain else "")

    def follow(self, spans: Spans, piece: str, whole: str) -> Spans:
        """What is open after `piece`, which is a line or a word of the text `whole`."""
        return spans

    def _cells(self, cells: Iterable[object]) -> list[str]:
        return [self.text(cell) for cell in cells]

    def _table(self, headers: list[object], rows: list[list[object]]) -> str:
        """For a forum that has no tables."""
        body = [[one_line(cell) for cell in row] for row in rows]
        return self._code(aligned([one_line(header) for header in headers], body, self._gutter))

    @abstractmethod
    def _escape(self, text: str) -> str: ...

    @abstractmethod
    def _heading(self, level: int, text: str) -> str: ...

    @abstractmethod
    def _bold(self, text: str) -> str: ...

    @abstractmethod
    def _italic(self, text: str) -> str: ...

    @abstractmethod
    def _bullets(self, items: list[str]) -> str: ...

    @abstractmethod
    def _details(self, title: str, lines: list[str]) -> str: ...

    @abstractmethod
    def _code(self, lines: list[str]) -> str: ...


class PlainText(Markup):
    format, suffix = Format.TEXT, ".txt"
    heading_line = r"== |-- "
    frame_line = r"-[- ]+$"
    closing_line = r"[-=][-= ]+$"

    def _escape(self, text: str) -> str:
        return text

    def _heading(self, level: int, text: str) -> str:
        return (f"{text}\n{'=' * width(text)}\n", f"== {text} ==\n", f"-- {text} --")[level - 1]

    def _bold(self, text: str) -> str:
        return text

    def _italic(self, text: str) -> str:
        return text

    def _bullets(self, items: list[str]) -> str:
        return "\n".join(f"- {item}" for item in items)

    def _details(self, title: str, lines: list[str]) -> str:
        return "\n".join(f"    {line}" for line in (f"{title}:", *lines))

    def _code(self, lines: list[str]) -> str:
        return "\n".join(lines)
