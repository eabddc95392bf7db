"""Markdown, and the two platforms that have their own kind of it."""

import re

from gmtools.core.publishing import Format
from gmtools.reports.markup.base import (
    SUB_STEP,
    ZERO_WIDTH_SPACE,
    Markup,
    Span,
    Spans,
    is_figure,
    one_line,
    width,
)

_FENCE = Span("code", "```\n", "\n```")
_WIDEST_CODE = 100
"""Discord wraps longer lines even on a large screen."""


def _toggled(spans: Spans, span: Span) -> Spans:
    return tuple(s for s in spans if s != span) if span in spans else (*spans, span)


class Markdown(Markup):
    """CommonMark, with tables."""

    format, suffix = Format.MARKDOWN, ".md"
    heading_line = r"#{1,6} "
    frame_line = r"\|[-|: ]+$|-[- ]+$"
    closing_line = r"\|[-|: ]+$|-[- ]+$"
    _paired: tuple[str, ...] = ("**",)

    def follow(self, spans: Spans, piece: str, whole: str) -> Spans:
        if piece.startswith("```"):
            return _toggled(spans, _FENCE)
        if _FENCE in spans:
            return spans
        if piece == "\n":
            return ()
        if piece.startswith("|") and piece.endswith("|\n") and not piece.startswith("||"):
            head = spans[0].opening if spans else ""
            return (Span("table", head + piece, ""),) if head.count("\n") < 2 else spans
        for mark in re.findall(r"\\.|\*\*|\|\|", piece):
            spans = _toggled(spans, Span(mark, mark, mark)) if mark in self._paired else spans
        return spans

    def _escape(self, text: str) -> str:
        text = re.sub(r"[\\`*_\[\]<>|~&#]|^[-+=](?!\d)", r"\\\g<0>", text)
        text = re.sub(r"^(\d+)([.)])(?=\s|$)", r"\1\\\2", text)
        return text.replace("@", f"@{ZERO_WIDTH_SPACE}")

    def _heading(self, level: int, text: str) -> str:
        return f"{'#' * level} {text}\n"

    def _bold(self, text: str) -> str:
        return f"**{text}**"

    def _italic(self, text: str) -> str:
        return f"*{text}*"

    def _bullets(self, items: list[str]) -> str:
        return "\n" + "".join(f"- {item}\n" for item in items)

    def _table(self, headers: list[object], rows: list[list[object]]) -> str:
        columns = zip(*rows, strict=True)
        rule = ["--:" if all(is_figure(one_line(c)) for c in cells) else "---" for cells in columns]
        lines = [self._cells(headers), rule, *map(self._cells, rows)]
        return "\n" + "".join(f"| {' | '.join(cells)} |\n" for cells in lines)

    def _details(self, title: str, lines: list[str]) -> str:
        steps = (
            f">   - {line[2:]}" if line.startswith(SUB_STEP) else f"> - {line}" for line in lines
        )
        return "\n".join(["", f"> {self.italic(title)}", ">", *steps, ""])

    def _code(self, lines: list[str]) -> str:
        inside = (re.sub("[`@]", rf"\g<0>{ZERO_WIDTH_SPACE}", line) for line in lines)
        return "\n".join(["", "```", *inside, "```", ""])


class Reddit(Markdown):
    """What both of its renderers read alike."""

    format, suffix, limit = Format.REDDIT, ".reddit.md", 40_000

    def _escape(self, text: str) -> str:
        text = re.sub(r"(?i)\b[ur]/", rf"\g<0>{ZERO_WIDTH_SPACE}", super()._escape(text))
        entities = {r"\|": "&#124;", r"\<": "&lt;", r"\&": "&amp;", r"\=": "=", "^": r"\^"}
        return re.sub(r"\\.|\^", lambda found: entities.get(found[0], found[0]), text)

    def _code(self, lines: list[str]) -> str:
        return "\n" + "".join(f"    {line}\n" for line in lines)


class Discord(Markdown):
    """It has no tables, and every line break shows."""

    format, suffix, limit = Format.DISCORD, ".discord.md", 2_000
    _paired, _gutter = ("**", "||"), " "

    def _escape(self, text: str) -> str:
        return re.sub(r":(?=\w+:)", r"\\:", super()._escape(text))

    def _heading(self, level: int, text: str) -> str:
        return super()._heading(level, text).rstrip()

    def _bullets(self, items: list[str]) -> str:
        return super()._bullets(items).strip()

    def _table(self, headers: list[object], rows: list[list[object]]) -> str:
        block = Markup._table(self, headers, rows)
        if max(map(width, block.splitlines())) <= _WIDEST_CODE:
            return block
        names, items = self._cells(headers)[1:], []
        for first, *rest in map(self._cells, rows):
            cells = (
                f"{n} {c}" if is_figure(c) else c for n, c in zip(names, rest, strict=True) if c
            )
            items.append(f"{self._bold(first)}: {' · '.join(cells)}")
        return self._bullets(items)

    def _details(self, title: str, lines: list[str]) -> str:
        return "\n".join(f"-# {line}" for line in (self.bold(title), *lines))

    def _code(self, lines: list[str]) -> str:
        return super()._code(lines).strip()
