"""Tells the headings of a post, and what the forum adds to it, from what the player says."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import zip_longest

from gmtools.orders import prices
from gmtools.orders.markup.lines import Line
from gmtools.orders.posts.cues import is_condition, opens_with_quote, opens_with_verb
from gmtools.orders.posts.headings import Heading, Topic, read_heading
from gmtools.orders.posts.prose import Verdict, judge
from gmtools.orders.posts.sentences import LineReader
from gmtools.orders.trimming import PASS

_FURNITURE = re.compile(
    r"(?:(?:like|reply|quote|report|share|save|award|bookmark|top|#\d+)\W{0,5}){2,9}"
    r"|(?:last edited|sent from my)\b.{0,60}|(?:joined|messages|posts|reaction score|likes):? "
    r"(?:[a-z]{3} ){0,2}[\d,:/ apm]{1,30}|#\d{1,6}|(?:today|yesterday) at [\d: apm]{1,9}"
    r"|(?:\d\d? )?(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6} (?:\d\d?,? )?\d{4}"
    r"(?:,? (?:at )?[\d: apm]{4,9})?",
    re.IGNORECASE,
)
_ATTRIBUTION = re.compile(
    r".{1,60} (said|wrote):(\W*|[^:]{0,30}\d:\d\d.{0,6})"
    r"|quote( from:? .{1,80}|:)|(quote: )?originally posted by .{1,40}",
    re.I,
)
_SAYS_MORE = re.compile(
    r"\d ?x? ?(army|air|fleet|ip (on|for|to|towards?)\b)"
    r"|: .*[a-z]{3}|(?<!ip)(?<!turn): x?\d{1,2}x?$",
    re.IGNORECASE,
)
_A_TITLE = re.compile(r"\b(orders?|turn|spending|budget|list|queue|section|phase)\b", re.IGNORECASE)
_POINTS_ON = re.compile(
    r"\b(the following|below|what follows|from here on|here(.s| is) what)\b"
    r"|\b(the rest|these|all)( \w+){0,3} (is|are) (secret|hidden|classified)",
    re.IGNORECASE,
)
_FIGURE = re.compile(r"(?<!\d)\d{1,3}(?!\d)")
_SUBTOTAL = re.compile(r"\D+[(\[][\d/]+ ?(ip|₪|shekels)\D*", re.IGNORECASE)
_LONGEST = 200


def without_attributions(lines: Sequence[Line]) -> list[Line]:
    """A line such as "condor said:" puts nothing in doubt if the quote after it is marked."""
    return [
        replace(line, text="")
        if after and _ATTRIBUTION.fullmatch(line.text) and opens_with_quote(after.source)
        else line
        for line, after in zip_longest(lines, lines[1:])
    ]


def is_furniture(line: Line) -> bool:
    return bool(_FURNITURE.fullmatch(line.text))


def heading_of(line: Line, reader: LineReader) -> Heading | None:
    text = line.text
    if line.title:
        return read_heading(text) if text else Heading()
    if len(text) > _LONGEST or reader.order(text) or PASS.match(text):
        return None
    if _ATTRIBUTION.fullmatch(text):
        return Heading(doubt="it may be quoted from someone else")
    heading = read_heading(text)
    if heading.known and not _SAYS_MORE.search(text) and _stands_out(line, heading):
        return heading
    unfinished = is_condition(text) and not re.search(r"[^.][.!?]$|, ?\w", text)
    if text.endswith(":") or unfinished or _POINTS_ON.search(text):
        verb = text.rstrip(":") if opens_with_verb(text) and not heading.doubt else ""
        return replace(heading, verb=verb, known=False)
    if line.style and judge(reader.mentions(text)) is Verdict.TALK:
        doubt = "" if heading.topic is Topic.STORY else heading.doubt
        return replace(heading, known=False, doubt=doubt)
    return None


def may_be_an_order(line: Line, heading: Heading) -> bool:
    """Whether a heading such as "Economy x3" needs a row, if nothing stands under it."""
    if line.title or line.text.endswith(":") or _A_TITLE.search(line.text):
        return False
    return bool(heading.verb or (heading.known and _FIGURE.search(line.text)))


def _stands_out(line: Line, heading: Heading) -> bool:
    """Whether words that could be a heading are one, as "upgrade navy" and "- Army" are not."""
    text = line.text
    if text.endswith(":") or _A_TITLE.search(text) or heading.ends:
        return not text.endswith(".") and not (heading.ends and opens_with_verb(text[4:]))
    if heading.secret:
        return not text.endswith((".", ")")) or text[0].isupper()
    if not line.style and _FIGURE.search(text) and not _SUBTOTAL.fullmatch(text):
        return False
    commands = heading.verb and " " in re.sub(r" ?\(.*", "", text) and opens_with_verb(text)
    return not commands and bool(line.style or not (line.bullet or _is_a_purchase(text)))


def _is_a_purchase(text: str) -> bool:
    return prices.is_priced(text) and bool(re.search(r"army|fleet|air|economy", text, re.I))
