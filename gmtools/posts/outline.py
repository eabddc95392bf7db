"""The shape of a post: its headings, what the forum adds, and orders that span lines."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise, takewhile, zip_longest

from gmtools.core.remarks import PASS
from gmtools.names import fold
from gmtools.posts.headings import Heading, HeadingTopic
from gmtools.posts.labels import sentences
from gmtools.posts.markup_lines import PostLine
from gmtools.posts.prose.sentence import Sentence
from gmtools.posts.prose.talk import changes
from gmtools.posts.prose.words import DOUBTS, ROLES, Role, opens_with_verb, word_set
from gmtools.posts.sentences import LineReader

_FURNITURE = re.compile(
    r"(?:(?:like|reply|quote|report|share|save|award|bookmark|top|#\d+)\W{0,5}){2,9}"
    r"|(?:last edited|subject: re:|sent from my)\b.{0,100}"
    r"|(?:joined|messages|posts|reaction score|likes):? "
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
_MAIL = re.compile(r"\W*(original|forwarded) message\W*|begin forwarded message:", re.IGNORECASE)
_QUOTE = re.compile(r"\s*(>(?!!)|&gt;|\[quote|<blockquote)", re.IGNORECASE)
_STAMP = re.compile(r"\(edited\)$|^\[[\d:/ ,]{4,20}(?:[ap]m)?\]", re.IGNORECASE)
_COPIED_SPOILER = re.compile(r"spoiler(?: ?:| for)(?: \D[^.]{0,60})?", re.IGNORECASE)
"""What a copy of the page has in place of the box."""
_OF_A_LIST = word_set("list these orders plan plans terms advice ideas options demands suggestions")
_REFUSALS = word_set("no nope nah")
_LEADS_ON = re.compile(r"(:|\b(follows?|below)\.)$")
_GOES_ON = ("and", "plus", "escort", "escorted", "supported")
_LONGEST, _MOST_LINES, _MOST_WORDS, _WRAPPED = 300, 12, 6, 60


def opens_with_quote(line: PostLine) -> bool:
    return bool(_QUOTE.match(line.source))


def without_attributions(lines: Sequence[PostLine]) -> list[PostLine]:
    """A line such as "condor said:" puts nothing in doubt if the quote after it is marked."""
    return [
        replace(line, text="")
        if after and _ATTRIBUTION.fullmatch(line.text) and opens_with_quote(after)
        else line
        for line, after in zip_longest(lines, lines[1:])
    ]


def is_furniture(line: PostLine) -> bool:
    """Whether a line is the forum's own text, and no part of the post."""
    return bool(_FURNITURE.fullmatch(line.text))


def heading_of(line: PostLine, after: PostLine | None, reader: LineReader) -> Heading | None:
    """The heading or the lead-in that a line is, or None if it is an order or a sentence."""
    text = line.text
    if line.title or _COPIED_SPOILER.fullmatch(text):
        return reader.heading(text)
    if len(text) > _LONGEST or text[0] in "^↑" or text.casefold() == "or" or PASS.match(text):
        return None
    if _ATTRIBUTION.fullmatch(text) or _MAIL.fullmatch(text):
        return Heading(text=text, doubt="it may be quoted from someone else")
    heads_a_list = bool(after and after.bullet and (after.indent > line.indent or not line.bullet))
    if text.count(" ") > 3 * _MOST_WORDS and not (line.style or heads_a_list or text[-1] == ":"):
        return None
    said = reader.scan(text)
    counts = any(thing.count or thing.kind in ("times", "upgrade") for thing in said.things)
    if text[-1] == ":":
        return None if counts and reader.reads(text) else reader.heading(text)
    if counts or (changes(said) and not said.all_roles & Role.POINTS_ON):
        return None
    if said.all_roles & Role.CONDITION and reader.order(text):
        return None
    heading = reader.heading(text)
    is_a_heading = _leads_in(said, heading, heads_a_list) or (
        not _is_a_sum(line, said, heading)
        and (line.style or _is_a_title(line, said, heading, heads_a_list, is_last=not after))
    )
    return (
        heading
        if is_a_heading and ((line.style and heading.plain) or not reader.reads(text))
        else None
    )


def _leads_in(said: Sentence, heading: Heading, heads_a_list: bool) -> bool:
    """As "If they attack", "Ignore the following" and "Dear Cuba," do."""
    hangs = said.has(0, Role.CONDITION) and not re.search(r", ?\w|[.!?]$", said.text)
    is_short = len(said.words) < 2 * _MOST_WORDS
    points_on = said.all_roles & Role.POINTS_ON and not said.things and (is_short or heading.secret)
    is_chat = said.text[-1] in ".!?" and not said.all_roles & (Role.POINTS_ON | Role.YOU)
    is_a_reply = "," in said.words or said.word(0) in _REFUSALS
    is_chat &= not said.has(0, Role.CONDITION if is_a_reply else DOUBTS)
    warns = heading.doubt and heading.topic is not HeadingTopic.UNKNOWN
    warns = warns and heads_a_list and not (is_chat and _OF_A_LIST.isdisjoint(said.words))
    greets = (
        said.text[-1] == "," or "letter" in said.words or not (said.cues or said.text[-1] == ".")
    )
    return bool(hangs or points_on or warns or (heading.addressee and greets))


def _is_a_sum(line: PostLine, said: Sentence, heading: Heading) -> bool:
    """As "Economy: 3 IP" is. The sum of "Spending (6 IP)" is only a heading's."""
    is_a_total = "(" in said.words or (line.style and heading.topic is HeadingTopic.ORDERS)
    is_a_total = is_a_total and heading.plain and not line.bullet and "upgrade" not in said.words
    return (
        any(t.is_amount and (t.kind != "number" or not line.style) for t in said.things)
        and not is_a_total
    )


def _is_a_title(
    line: PostLine, said: Sentence, heading: Heading, heads_a_list: bool, is_last: bool
) -> bool:
    """For a line with no markup: a few words with no full stop, of a sort that head things."""
    text, is_a_banner = line.text, " ".join(line.text.split()[:3]).isupper()
    if len(said.words) > _MOST_WORDS * (1 + is_a_banner) or re.search(r"[!?]$|,.*\.$", text):
        return False
    if heads_a_list and (heading.plain or text[-1] != "."):
        return True
    if heading.secret:  # "This stays between us" looks back.
        return not (
            is_last
            or line.bullet
            or text[-1] in ".)"
            or said.all_roles & (Role.POINTS_BACK | Role.WE)
        )
    is_a_command = opens_with_verb(text) and " " in text and "orders" not in said.words
    if line.bullet or is_a_command or text[-1] == "." or re.search(r": .*\w", text):
        return False
    warns = said.all_roles & DOUBTS and not said.things and text[0].isupper()
    return bool(heading.plain or heading.turn or warns or (text.isupper() and not said.things))


def rejoined(lines: Sequence[PostLine], reader: LineReader) -> Iterator[PostLine]:
    """The lines, with a list or a sentence that runs over several joined into one."""
    lines, at = _dashes_as_bullets(lines), 0
    while at < len(lines):
        line, following = lines[at], _paragraph(lines, at)
        text, taken = _listed(line, following, reader) or _wrapped(line, following, reader)
        sources = "".join(each.source for each in lines[at : at + taken + 1])
        if (text := _STAMP.sub("", text).strip()) != line.text:
            line = replace(line, text=text, source=sources)
        *others, last = sentences(line.text) if _LEADS_ON.search(line.text[-12:]) else [line.text]
        if others and not line.style and not line.title:  # Its last sentence is a lead-in.
            yield replace(line, text=" ".join(others))
            line = PostLine(last, depth=line.depth, indent=line.indent, aside=line.aside)
        yield line
        at += taken + 1


def _dashes_as_bullets(lines: Sequence[PostLine]) -> Sequence[PostLine]:
    """Alone, "-1 army" may be a negative number. Among other lines like it, it is in a list.

    The figure of "4 - Cruiser" is a price, unless such figures count up.
    """
    dashed = sum(bool(re.match(r"-\w", line.source.strip())) for line in lines) > 1
    figures = [int(line.figure) for line in lines if line.figure]
    counts_up = all(b in (a + 1, 1) for a, b in pairwise(figures))
    mended = []
    for line in lines:
        if dashed and re.match(r"-\d", line.text):
            line = replace(line, text=line.text[1:], bullet=True)
        elif line.figure and not (counts_up and (figures[1:] or opens_with_verb(line.text))):
            line = replace(line, text=f"{line.figure} - {line.text}")
        mended.append(line)
    return mended


def _paragraph(lines: Sequence[PostLine], at: int) -> list[PostLine]:
    def goes_on(line: PostLine) -> bool:
        apart = line.gap or line.title or line.style or line.depth != lines[at].depth
        is_odd = line.doubt or line.unclosed or line.unopened or line.loose_tags or line.aside
        return bool(line.text) and not (apart or is_odd)

    first = lines[at]
    may_go_on = first.text and not (first.aside or first.title or first.doubt)
    return list(takewhile(goes_on, lines[at + 1 : at + _MOST_LINES])) if may_go_on else []


def _listed(
    line: PostLine, following: list[PostLine], reader: LineReader
) -> tuple[str, int] | None:
    """As in "attack Peru with:" or "attack Peru", and the forces in a list below."""
    nested = list(takewhile(lambda part: part.indent > line.indent, following))
    if not (
        following and (nested or line.text.endswith(":")) and reader.names_something(line.text)
    ):
        return None
    texts = (part.text for part in nested or following)

    def is_a_force(text: str) -> bool:
        is_counted = any(thing.count for thing in reader.scan(text).things)
        return not reader.reads(text) or (is_counted and not opens_with_verb(text))

    parts = list(takewhile(is_a_force, texts))
    lead = re.sub(r"( (with|using))?:?$", "", line.text, count=1)
    joined = (lead + joint + ", ".join(parts) for joint in (" with ", ", ") if parts)
    return next(((text, len(parts)) for text in joined if reader.reads(text) == 1), None)


def _wrapped(line: PostLine, following: list[PostLine], reader: LineReader) -> tuple[str, int]:
    """A sentence that breaks off, or an order that the next line adds to, as "and 1 air wing"."""
    text, taken = line.text, 0
    for last, part in zip([line, *following], following, strict=False):
        if part.bullet and part.indent <= line.indent:
            break
        joined, first = (
            f"{text}{' ' * (text[-1] != '-')}{part.text}",
            fold(part.text[:30]).partition(" ")[0],
        )
        adds = last.text[-1] == "," or first in _GOES_ON or _plays(first, Role.LINK)
        adds = adds and reader.names_something(text) and reader.reads(joined) == 1
        if not (adds or _breaks_off(last.text, part.text, reader)):
            break
        text, taken = joined, taken + 1
    return text, taken


def _breaks_off(text: str, following: str, reader: LineReader) -> bool:
    """Whether it ends in a word such as "to", or is a long line of prose that was wrapped."""
    before, _, last = text.casefold().rpartition(" ")
    dangles = last.isalpha() and (
        last in ("not", "and") or _plays(last, Role.LINK | Role.DETERMINER)
    )
    if before and (dangles or re.search(r"\w-$", last)):
        return not reader.reads(text)
    if not (len(text) > _WRAPPED and text[-1].isalnum() and following[0].islower()):
        return False
    is_whole = reader.scan(text).roles[-1] & Role.NAMED and reader.reads(following)
    return ":" not in following[:20] and not is_whole


def _plays(word: str, role: int) -> bool:
    return bool(sum(ROLES.known.get(word, ())) & role)
