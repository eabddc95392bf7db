"""Puts together an order that runs over several lines, and mends lists made with a bare dash."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import takewhile

from gmtools.orders.markup.lines import Line
from gmtools.orders.posts.cues import opens_with_verb
from gmtools.orders.posts.sentences import LineReader

_UNFINISHED = re.compile(r"(,|\b(with|using|and|to|from|at|for|on|plus))$", re.IGNORECASE)
_GOES_ON = re.compile(
    r"(with|using|and|plus|from|to|at|for|supported by|escort(ed)?)\b|[&+] ?\w", re.I
)
_TAKES_A_LIST = re.compile(r"(?P<lead>.*?)(?: (?:with|using))?:", re.IGNORECASE)
_MOST_LINES = 12


def rejoined(lines: Sequence[Line], reader: LineReader) -> Iterator[Line]:
    lines, at = _dashes_as_bullets(lines), 0
    while at < len(lines):
        following = _paragraph(lines, at)
        text, taken = (
            _listed(lines[at], following, reader)
            or _nested(lines[at], following, reader)
            or _wrapped(lines[at], following, reader)
        )
        sources = "".join(line.source for line in lines[at : at + taken + 1])
        yield replace(lines[at], text=text, source=sources) if taken else lines[at]
        at += taken + 1


def _dashes_as_bullets(lines: Sequence[Line]) -> Sequence[Line]:
    """Alone, "-1 army" may be a negative number. Among other lines like it, it is in a list."""
    if sum(bool(re.match(r"-\w", line.source.strip())) for line in lines) < 2:
        return lines
    return [
        replace(line, text=line.text[1:], bullet=True) if re.match(r"-\d", line.text) else line
        for line in lines
    ]


def _paragraph(lines: Sequence[Line], at: int) -> list[Line]:
    following: list[Line] = []
    for line in lines[at + 1 : at + _MOST_LINES]:
        apart = line.gap or line.title or line.style or line.depth != lines[at].depth
        if (
            apart
            or line.aside
            or lines[at].aside
            or not line.text
            or line.doubt
            or line.unclosed
            or line.unopened
            or line.loose_tags
        ):
            break
        following.append(line)
    return following


def _listed(line: Line, following: list[Line], reader: LineReader) -> tuple[str, int] | None:
    """As in "attack Peru with:", and the forces in a list below."""
    match = _TAKES_A_LIST.fullmatch(line.text)
    if not match or " " not in match["lead"] or not opens_with_verb(line.text):
        return None
    parts: list[str] = []
    for part in following:
        if opens_with_verb(part.text) and reader.order(part.text):
            break
        parts.append(part.text)
    text = f"{match['lead']} with {', '.join(parts)}"
    takes_forces = match.end("lead") < len(line.text) - 1
    return (text, len(parts)) if parts and (takes_forces or reader.order(text)) else None


def _nested(line: Line, following: list[Line], reader: LineReader) -> tuple[str, int] | None:
    """As in "attack Peru", and the forces indented under it."""
    parts = [part.text for part in takewhile(lambda part: part.indent > line.indent, following)]
    for joint in (", ", " with ") if parts and opens_with_verb(line.text) else ():
        text = line.text + joint + ", ".join(parts)
        if (entry := reader.order(text)) and len(entry.commands) == 1:
            return text, len(parts)
    return None


def _wrapped(line: Line, following: list[Line], reader: LineReader) -> tuple[str, int]:
    text, taken = line.text, 0
    for count, part in enumerate(following[:3], 1):
        nested = not part.bullet or part.indent > line.indent
        if not nested or not (
            _UNFINISHED.search(following[count - 2].text if count > 1 else text)
            or _GOES_ON.match(part.text)
        ):
            break
        joined = " ".join([line.text, *(each.text for each in following[:count])])
        if (entry := reader.order(joined)) and len(entry.commands) == 1:
            text, taken = joined, count
    return text, taken
