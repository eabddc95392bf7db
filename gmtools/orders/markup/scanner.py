"""Walks through a post's tags, and gives its lines without what is quoted or struck out."""

import html
import re
from collections import Counter

from gmtools.orders.markup.lines import BRACKETED_WORD, LeftOut, Line, undress
from gmtools.orders.markup.tags import Role, Tag, find_tags

_LINE_END = re.compile("\r\n?|[\x0b\x0c\x85\u2028\u2029]")
_UNPRINTABLE = re.compile("[\x00-\x08\x0e-\x1f\x7f\ufeff\u200b\ud800-\udfff\ufffe\uffff]")
_ENTITY = re.compile(r"&#?\w{1,8};")
_AROUND_WORDS = re.compile(r"^<!--|-->$|^~~|~~$|\u0336|^(?:\s|>(?!!)|&gt;)+")
_LEFT_OUT = (Role.QUOTE, Role.STRIKE, Role.UNSEEN)
_NESTING = (Role.LIST, Role.BOX, Role.SUMMARY, Role.ASIDE)
_ENDS_A_LINE = (Role.BLOCK, Role.HEADING, Role.ITEM, Role.RULE, *_NESTING)


def read_lines(text: str) -> list[Line]:
    """Every character of the post is in the `source` of one of these. Some have no text."""
    return _Scanner(_UNPRINTABLE.sub("", _LINE_END.sub("\n", text))).lines


class _Scanner:
    def __init__(self, text: str) -> None:
        self.lines: list[Line] = []
        self._text, self._start = text, 0
        self._open: Counter[Role] = Counter()
        self._line, self._chunks, self._looks = Line(""), list[str](), set[str]()
        self._heading, self._in_row = "", False
        at = 0
        for tag in find_tags(text):
            self._add(text[at : tag.start])
            self._meet(tag)
            at = tag.end
        self._add(text[at:])
        self._end_line(len(text), last=True)

    @property
    def _hidden(self) -> bool:
        return any(self._open[role] for role in _LEFT_OUT)

    def _add(self, text: str) -> None:
        if not text or self._hidden:
            if text.strip():
                self._line.left_out.append(LeftOut(text, struck=bool(self._open[Role.STRIKE])))
            return
        self._chunks.append(_ENTITY.sub(lambda entity: html.unescape(entity[0]), text))
        if any(map(str.isalnum, text)):
            italic = "italic" if self._open[Role.ITALIC] else ""
            self._looks.add(self._heading or ("bold" if self._open[Role.STRONG] else italic))

    def _meet(self, tag: Tag) -> None:
        if tag.role in _LEFT_OUT:
            self._leave_out(tag)
        elif self._hidden:
            return
        elif tag.role is Role.BREAK:
            self._break(tag)
        elif tag.role is Role.LOOSE:
            self._loose(self._text[tag.start : tag.end])
        elif tag.role is Role.CELL:
            self._chunks.append("" if tag.closes else "|")
        elif tag.role in _ENDS_A_LINE:
            self._block(tag)
        elif tag.paired:
            self._open[tag.role] = max(self._open[tag.role] + (-1 if tag.closes else 1), 0)

    def _loose(self, written: str) -> None:
        """A word in brackets stays in the text, since it may be a label such as "[Economy]"."""
        self._line.loose_tags.append(written)
        if BRACKETED_WORD.fullmatch(written):
            self._add(written)

    def _leave_out(self, tag: Tag) -> None:
        self._line.struck |= tag.role is Role.STRIKE and not self._hidden
        if tag.whole:
            words = self._text[tag.start : tag.end]
            unseen = words.startswith("<!--") and not self._hidden
            bare = _AROUND_WORDS.sub("", words)
            self._line.left_out.append(LeftOut(bare, tag.role is Role.STRIKE, unseen))
        if tag.paired:
            self._open[tag.role] += -1 if tag.closes else 1
        if tag.paired or tag.whole:
            if tag.role is Role.QUOTE and (tag.closes or tag.whole) and not self._hidden:
                self._end_line(tag.end)
        elif tag.role is not Role.UNSEEN and not self._hidden:
            what = "a quote" if tag.role is Role.QUOTE else "a strike-out"
            setattr(self._line, "unopened" if tag.closes else "unclosed", what)

    def _break(self, tag: Tag) -> None:
        if self._in_row:
            self._chunks.append(" ")
        elif not self._end_line(tag.end):
            before = self._text[max(tag.start - 20, 0) : tag.start].rstrip(" \t\xa0")
            ends = ("<br>", "<br/>", "<br />") if tag.name else ("\n",)
            self._line.gap |= before.lower().endswith(ends)

    def _block(self, tag: Tag) -> None:
        self._end_line(tag.end if tag.closes else tag.start)
        step = -1 if tag.closes else 1
        if tag.role in _NESTING:
            self._open[tag.role] = max(self._open[tag.role] + step, 0)
        if tag.name == "tr":
            self._in_row = tag.paired and not tag.closes
        elif tag.role is Role.HEADING:
            level = tag.name[1:] if tag.name[1:].isdigit() else tag.title[:1] or "2"
            self._heading = f"#{level}" if tag.paired and not tag.closes else ""
        elif tag.role is Role.ITEM:
            self._line.bullet = not tag.closes
        elif tag.role is Role.RULE:
            self.lines.append(Line("", rule=True, depth=self._open[Role.BOX]))
        elif tag.role is Role.BOX and not tag.closes:
            title = Line(tag.title, depth=self._open[Role.BOX], title=True, closed=tag.paired)
            if not tag.known and tag.title != "Secret":
                title.veil = f"it stands in [{tag.name}], a tag that gmtools does not know"
            self.lines.append(undress(title))

    def _end_line(self, end: int, last: bool = False) -> bool:
        """Says whether there was a line to end. If not, its source goes with the next."""
        line, text = self._line, "".join(self._chunks)
        looks, self._chunks, self._looks = self._looks, [], set()
        if not (text.strip() or line.unclosed or line.unopened or line.loose_tags or last):
            return False
        line.text, line.source = text, self._text[self._start : end]
        line.depth, line.indent = self._open[Role.BOX], 4 * self._open[Role.LIST]
        line.title, line.italic = bool(self._open[Role.SUMMARY]), looks == {"italic"}
        line.style = looks.pop() if len(looks) == 1 and not line.italic else ""
        line.aside = bool(self._open[Role.ASIDE])
        if line.title and self.lines and self.lines[-1].title and not self.lines[-1].text:
            line.closed = self.lines.pop().closed
        self.lines.append(undress(line))
        self._line, self._start = Line(""), end
        return True
