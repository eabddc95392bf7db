"""The markup of each forum. Any text that is not `Safe` is escaped, so a name stays a name."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable

from gmtools import english
from gmtools.names import squeeze
from gmtools.problems import InputError, quote

ZERO_WIDTH_SPACE = "\u200b"


class Safe(str):
    """Text that is already in the forum's markup."""

    __slots__ = ()


class Markup(ABC):
    """Templates call the public methods. Each dialect supplies the private ones."""

    suffix = ".txt"

    def text(self, *parts: object) -> Safe:
        return Safe("".join(p if isinstance(p, Safe) else self._escape(str(p)) for p in parts))

    def title(self, *parts: object) -> Safe:
        return Safe(self._heading(1, self.text(*parts)))

    def heading(self, *parts: object) -> Safe:
        return Safe(self._heading(2, self.text(*parts)))

    def bold(self, *parts: object) -> Safe:
        return Safe(self._bold(self.text(*parts)))

    def bullets(self, items: Iterable[object]) -> Safe:
        return Safe(self._bullets([self.text(item) for item in items]))

    def table(self, headers: Iterable[object], rows: Iterable[Iterable[object]]) -> Safe:
        body = [[str(self.text(cell)) for cell in row] for row in rows]
        return Safe(self._table([self.text(header) for header in headers], body))

    def details(self, title: str, lines: Iterable[object]) -> Safe:
        """Lines that a reader may want to skip: folded away, where the forum can."""
        return Safe(self._details(title, [self.text(line) for line in lines]))

    @abstractmethod
    def _escape(self, text: str) -> str: ...

    @abstractmethod
    def _heading(self, level: int, text: str) -> str: ...

    @abstractmethod
    def _bold(self, text: str) -> str: ...

    @abstractmethod
    def _bullets(self, items: list[str]) -> str: ...

    @abstractmethod
    def _table(self, headers: list[str], rows: list[list[str]]) -> str: ...

    @abstractmethod
    def _details(self, title: str, lines: list[str]) -> str: ...


class BBCode(Markup):
    """As XenForo has it."""

    def _escape(self, text: str) -> str:
        if "[" not in text and "@" not in text:
            return text
        # Nothing can be escaped inside PLAIN, so its own tags are broken invisibly.
        inside = re.sub(r"\[(?=\s*/?\s*plain)", f"[{ZERO_WIDTH_SPACE}", text, flags=re.IGNORECASE)
        return f"[PLAIN]{inside}[/PLAIN]"

    def _heading(self, level: int, text: str) -> str:
        return f"[SIZE={7 - level}][B]{text}[/B][/SIZE]"

    def _bold(self, text: str) -> str:
        return f"[B]{text}[/B]"

    def _bullets(self, items: list[str]) -> str:
        return "\n".join(["[LIST]", *(f"[*]{item}" for item in items), "[/LIST]"])

    def _table(self, headers: list[str], rows: list[list[str]]) -> str:
        def row(tag: str, cells: list[str]) -> str:
            return "[TR]" + "".join(f"[{tag}]{cell}[/{tag}]" for cell in cells) + "[/TR]"

        return "\n".join(["[TABLE]", row("TH", headers), *(row("TD", r) for r in rows), "[/TABLE]"])

    def _details(self, title: str, lines: list[str]) -> str:
        label = re.sub(r"""[\[\]"']""", "", title)
        return f'[SPOILER="{label}"]' + "\n".join(lines) + "[/SPOILER]"


class Markdown(Markup):
    """CommonMark, with tables."""

    suffix = ".md"

    def _escape(self, text: str) -> str:
        text = re.sub(r"[\\`*_\[\]<>|~&#]|^[-+=]", r"\\\g<0>", text)
        text = re.sub(r"^(\d+)([.)])(?=\s|$)", r"\1\\\2", text)
        return text.replace("@", f"@{ZERO_WIDTH_SPACE}")

    def _heading(self, level: int, text: str) -> str:
        return f"{'#' * level} {text}\n"

    def _bold(self, text: str) -> str:
        return f"**{text}**"

    def _bullets(self, items: list[str]) -> str:
        return "\n" + "".join(f"- {item}\n" for item in items)

    def _table(self, headers: list[str], rows: list[list[str]]) -> str:
        lines = [headers, ["---"] * len(headers), *rows]
        return "\n" + "".join(f"| {' | '.join(cells)} |\n" for cells in lines)

    def _details(self, title: str, lines: list[str]) -> str:
        return "\n" + "".join(f"> - {line}\n" for line in lines)


FORMATS: dict[str, Markup] = {"bbcode": BBCode(), "markdown": Markdown()}


def markup_for(name: str) -> Markup:
    if squeeze(name) not in FORMATS:
        raise InputError(f"No format {quote(name)}. Use {english.join(FORMATS, 'or')}.")
    return FORMATS[squeeze(name)]
