"""Plain text, for mail and for forums with no markup."""

from gmtools.core.publishing import Format
from gmtools.reports.markup.base import Markup, width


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
