"""Cuts a text that is over a platform's limit into numbered posts, each with its tags balanced."""

import re
from collections.abc import Iterator, Sequence
from enum import IntEnum
from typing import NamedTuple

from gmtools.reports.markup import Markup, Spans

CUT = f"{'-' * 20} cut here {'-' * 20}"
_LABEL = "Post {} of {}\n\n"
_WORD = re.compile(r"(?:\[/?\w[^\[\]\n]{0,60}\]|<[^<>\n]{1,60}>|&#?\w{1,8};|\\.|\S){1,40}\s*|\s+")
"""A tag, an entity or an escape is never cut in two."""


class Cut(IntEnum):
    """Places to end a post, the worst first."""

    AWKWARD = 0
    WORD = 1
    SENTENCE = 2
    INSIDE_BLOCK = 3
    LINE = 4
    PARAGRAPH = 5
    SECTION = 6


class _Piece(NamedTuple):
    """`cut` and `spans` are about the point just before it."""

    text: str
    cut: Cut
    spans: Spans


def length(text: str) -> int:
    """The length of a text as a browser counts it, where an emoji is two characters."""
    return len(text.encode("utf-16-le")) // 2


def split(text: str, markup: Markup, limit: int) -> list[str]:
    """Cut a text into numbered posts of at most `limit` characters. A `limit` of 0 is none."""
    if not limit or length(text) <= limit:
        return [text]
    label = len(_LABEL.format(99_999, 99_999)) + 1
    room, later_room = limit - label, min(limit, markup.reply_limit or limit) - label
    pieces = list(_pieces(text, markup, later_room))
    bodies, start = [], 0
    while start < len(pieces) - 1:
        opening = _opening(pieces[start].spans, room)
        end = _best_end(pieces, start, room - length(opening))
        body = "".join(piece.text for piece in pieces[start:end]).strip("\n").rstrip()
        bodies += [opening + body + _closing(pieces[end].spans)] if body else []
        start, room = end, later_room
    return [f"{_LABEL.format(n, len(bodies))}{body}\n" for n, body in enumerate(bodies, 1)]


def joined(posts: Sequence[str]) -> str:
    """All the posts in one text, with a line wherever it is to be cut."""
    return f"\n{CUT}\n\n".join(posts)


def by_file_name(stem: str, posts: Sequence[str], markup: Markup) -> dict[str, str]:
    """Each post under a name such as `update-2-of-3.txt`. One alone has no number."""
    total = str(len(posts))
    parts = (f"-{n:0{len(total)}}-of-{total}" * (len(posts) > 1) for n in range(1, len(posts) + 1))
    return {f"{stem}{part}{markup.suffix}": post for part, post in zip(parts, posts, strict=True)}


def _opening(spans: Spans, room: int) -> str:
    """A table's headers are repeated, unless they would crowd out its rows."""
    whole = "".join(span.opening for span in spans)
    if length(whole) <= room // 2:
        return whole
    return "".join(s.opening.splitlines(keepends=True)[0] for s in spans if s.closing)


def _closing(spans: Spans) -> str:
    return "".join(span.closing for span in reversed(spans))


def _best_end(pieces: Sequence[_Piece], start: int, room: int) -> int:
    """The best cut that fits. One that leaves the post half empty is a poor one."""
    best, used = (Cut.AWKWARD, start + 1), 0
    for end in range(start + 1, len(pieces)):
        used += length(pieces[end - 1].text)
        if used > room:
            break
        if used + length(_closing(pieces[end].spans)) <= room:
            cut = pieces[end].cut
            best = max(best, (cut if used > room // 2 else min(cut, Cut.WORD), end))
    return best[1]


def _pieces(text: str, markup: Markup, room: int) -> Iterator[_Piece]:
    """The lines, or the words of a long one, and then an empty piece for the end."""
    spans: Spans = ()
    last, gap = "", False
    for line in re.findall(r".*\n|.+", text):
        cut = _cut_between(last, line, gap, markup, spans)
        for word in _WORD.findall(line) if length(line) > room // 2 else [line]:
            usable = cut > Cut.SENTENCE or word[0].isalpha()  # Others might start a list.
            yield _Piece(word, cut if usable else Cut.AWKWARD, spans)
            spans = markup.follow(spans, word, text)
            cut = Cut.SENTENCE if word.endswith(". ") else Cut(word.endswith(" "))
        last, gap = (line, False) if line.strip() else (last, True)
    yield _Piece("", Cut.SECTION, ())


def _cut_between(last: str, line: str, gap: bool, markup: Markup, spans: Spans) -> Cut:
    """`last` is the last line that was not blank, and `gap` says that a blank one has followed."""
    leads_in = re.match(markup.heading_line, last) or re.match(markup.frame_line, last)
    if leads_in or not line.strip() or re.match(markup.closing_line, line):
        return Cut.AWKWARD
    if spans:
        at_edge = line.rstrip() == spans[-1].closing.strip() or last == spans[-1].opening
        return Cut.AWKWARD if at_edge else Cut.INSIDE_BLOCK
    if re.match(markup.heading_line, line):
        return Cut.SECTION
    return Cut.PARAGRAPH if gap else Cut.LINE
