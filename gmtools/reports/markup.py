"""What the markup of every forum can do. Any text that is not `Safe` is escaped."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from gmtools.core.publishing import Format

ZERO_WIDTH_SPACE = "\u200b"
SUB_STEP = "• "
"""Starts a line of a battle's working that belongs under the line before."""
_LINE_BREAKS = re.compile(r"\s*[\n\r\v\f\x85\u2028\u2029]\s*|\t")
_CONTROLS = re.compile(r"[\x00-\x1f\x7f\ud800-\udfff\u202a-\u202e\u2066-\u2069]")
_ADDRESS = re.compile(r"(?<![\w/.@-])(?:https?://|www\.)\w[^\s<>\"“”«»\[\]]{2,2000}", re.IGNORECASE)
_UNSAFE_IN_A_LINK = re.compile(r"[|{}^\\`']|([*~])(?=\1)|@(?=everyone|here)")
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


def _without_punctuation(address: str) -> str:
    """Less the signs that end its sentence, and any bracket that it did not open."""
    while True:
        address = address.rstrip(".,;:!?'’*~…")
        if not address.endswith(")") or address.count(")") <= address.count("("):
            return address
        address = address[:-1]


def are_figures(cells: Iterable[object]) -> bool:
    """Whether these cells of a table hold numbers, and so are set to the right."""
    return all(_FIGURE.fullmatch(one_line(cell)) for cell in cells)


def width(text: str) -> int:
    """How many columns the text takes in a font of fixed width."""
    shown = (c for c in text if unicodedata.category(c) not in ("Mn", "Cf"))
    return sum(2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in shown)


def aligned(headers: Sequence[str], rows: Sequence[Sequence[str]], gutter: str) -> list[str]:
    """A table in a font of fixed width, with its figures to the right."""
    columns = []
    for header, *cells in zip(headers, *rows, strict=True):
        room, right = max(map(width, (header, *cells))), are_figures(cells)
        padded = ((cell, " " * (room - width(cell))) for cell in (header, "-" * room, *cells))
        columns.append([gap + cell if right else cell + gap for cell, gap in padded])
    return [gutter.join(cells).rstrip() for cells in zip(*columns, strict=True)]


class Block(NamedTuple):
    """How a forum writes several lines: each as `line` or `sub_line`, and all in a `frame`."""

    frame: str = "{}"
    line: str = "{}"
    sub_line: str = ""

    def of(self, lines: Sequence[str], **words: str) -> Safe:
        """Nothing for no lines. The frame may name `words`."""
        written = (
            self.sub_line.format(line.removeprefix(SUB_STEP))
            if self.sub_line and line.startswith(SUB_STEP)
            else self.line.format(line)
            for line in lines
        )
        return Safe(self.frame.format("\n".join(written), **words) if lines else "")


class Markup:
    """Plain text. Templates call the public methods, and each forum overrides the rest."""

    format, suffix = Format.TEXT, ".txt"
    limit = 0
    """The characters that the platform takes in one post. 0 is any number."""
    reply_limit = 0
    """Those that it takes in each further post, if they are fewer."""
    heading_line = r"== |-- "
    """Matches at the start of a heading."""
    frame_line = r"-[- ]+$"
    """Matches a line that only opens a block or heads a table, and so cannot end a post."""
    closing_line = r"[-=][-= ]+$"
    """Matches a line that cannot start a post."""

    _headings: tuple[str, ...] = "{0}\n{rule}\n", "== {0} ==\n", "-- {0} --"
    _bold, _italic, _gutter = "{}", "{}", "  "
    _link = "{words}"
    _bullets, _code = Block(line="- {}"), Block()
    _details = Block("    {title}:\n{}", "    {}")
    _quotation, _quotation_gap = Block(line="> {}"), "\n>\n"

    def text(self, *parts: object) -> Safe:
        """The parts joined, each escaped unless it is `Safe`."""
        return Safe("".join(p if isinstance(p, Safe) else self._escape(one_line(p)) for p in parts))

    @property
    def in_private(self) -> "Markup":
        """What the platform can show in a private message."""
        return self

    def title(self, *parts: object) -> Safe:
        return self._heading(0, self.text(*parts))

    def heading(self, *parts: object) -> Safe:
        return self._heading(1, self.text(*parts))

    def subheading(self, *parts: object) -> Safe:
        return self._heading(2, self.text(*parts))

    def bold(self, *parts: object) -> Safe:
        return Safe((text := self.text(*parts)) and self._bold.format(text))

    def italic(self, *parts: object) -> Safe:
        return Safe((text := self.text(*parts)) and self._italic.format(text))

    def prose(self, text: str) -> Safe:
        """Text of several lines, each of which is a paragraph. Web addresses become links."""
        lines = filter(None, map(str.strip, text.splitlines()))
        return Safe("\n\n".join(map(self._linked, lines)))

    def quotation(self, lines: Iterable[object]) -> Safe:
        """Someone else's words, set off from the rest. Each line is a paragraph."""
        paragraphs = [self._quotation.line.format(self._linked(line)) for line in lines]
        block = self._quotation.frame.format(self._quotation_gap.join(paragraphs))
        return Safe(block if paragraphs else "")

    def bullets(self, items: Iterable[object]) -> Safe:
        return self._bullets.of(self._cells(items))

    def table(self, headers: Iterable[object], rows: Iterable[Iterable[object]]) -> Safe:
        heads, body = list(headers), [list(row) for row in rows]
        if odd := [row for row in body if len(row) != len(heads)]:
            raise ValueError(f"the table has {len(heads)} headers, and a row has {len(odd[0])}")
        return Safe(self._table(heads, body) if body else "")

    def details(self, title: str, lines: Iterable[object]) -> Safe:
        """Lines that a reader may want to skip: folded away, where the forum can."""
        return self._details.of(self._cells(lines), title=self._label(one_line(title)))

    def code(self, lines: Iterable[object]) -> Safe:
        """Lines in a font of fixed width."""
        return self._code.of([self._literal(one_line(line)) for line in lines])

    def follow(self, spans: Spans, piece: str, whole: str) -> Spans:
        """What is open after `piece`, which is a line or a word of the text `whole`."""
        return spans

    def _linked(self, line: object) -> str:
        """A link shows its own address, so that none can pass for another."""
        if isinstance(line, Safe):
            return line
        text, at, parts = one_line(line), 0, list[str]()
        for found in _ADDRESS.finditer(text):
            typed = _without_punctuation(found[0])
            url = _UNSAFE_IN_A_LINK.sub(lambda sign: f"%{ord(sign[0]):02X}", typed)
            url = url if re.match("(?i)http", url) else f"https://{url}"
            parts += (text[at : found.start()], Safe(self._as_link(url, typed)))
            at = found.start() + len(typed)
        return self.text(*parts, text[at:])

    def _as_link(self, url: str, typed: str) -> str:
        return self._link.format(url=url, words=self._escape(typed))

    def _cells(self, cells: Iterable[object]) -> list[str]:
        return [self.text(cell) for cell in cells]

    def _table(self, headers: list[object], rows: list[list[object]]) -> str:
        """For a forum that has no tables."""
        body = [[one_line(cell) for cell in row] for row in rows]
        return self.code(aligned([one_line(header) for header in headers], body, self._gutter))

    def _as_a_list(self, headers: list[object], rows: list[list[object]]) -> str:
        """A table as an item for each row."""
        names, items = self._cells(headers)[1:], []
        for first, *rest in map(self._cells, rows):
            filled = ((name, cell) for name, cell in zip(names, rest, strict=True) if cell)
            cells = (f"{name} {cell}" if are_figures([cell]) else cell for name, cell in filled)
            items.append(f"{self._bold.format(first)}: {' · '.join(cells)}")
        return self._bullets.of(items)

    def _heading(self, level: int, text: str) -> Safe:
        return Safe(f"\n{self._headings[level].format(text, rule='=' * width(text))}\n")

    def _escape(self, text: str) -> str:
        return text

    def _literal(self, line: str) -> str:
        """A line as it must stand inside a block of code."""
        return self._escape(line)

    def _label(self, title: str) -> str:
        """The title of a block of details."""
        return self.italic(title)
