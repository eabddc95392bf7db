"""Parts a thread into posts, at the headings that name a nation or its player."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import pairwise

from gmtools.core.game import Game
from gmtools.names import NameIndex, tokens
from gmtools.posts.headings import HeadingTopic, read_heading
from gmtools.posts.markup_lines import PostLine
from gmtools.posts.prose.sentence import Sentence
from gmtools.posts.prose.words import opens_with_verb, word_set

AROUND_A_NAME = word_set(
    "orders order actions turn t for from of by the posted post submitted nation country player"
    " name author user username official final revised updated new secret public cont continued as"
    " on at today yesterday am pm ago hours hour minutes min days day h hr d op u txt md html copy"
    " v played st nd rd th mon tue wed thu fri sat sun monday tuesday wednesday thursday friday"
    " saturday sunday jan feb mar apr may jun jul aug sep sept oct nov dec january february march"
    " april june july august september october november december"
)
"""What may stand beside a nation's name in a heading, or in the name of a file."""
_GOES_ON = re.compile(r"\b(secret|public|cont|continued)\b", re.IGNORECASE)
_SPEAKER = re.compile(
    r"(?:\[[\d:/ ,.APMapm-]{4,25}\] ?)?"
    r"(?:<([^<>]{1,60})>|([^:|]{1,60}?) ?(?:[:|]| [-–—])) (.+)"
)
_LEADS_TO_NAMES = re.compile(r" (on|with|to|against)( the following)?:$")
_INLINE = "inline"
_WEAK = ("", ":")
_LONGEST = 150
_MOST_BOXES = 10


@dataclass
class Post:
    """`nation` is as it was written, if none of the game's. A `trusted` post is the GM's own."""

    nation: str
    lines: list[PostLine] = field(default_factory=list)
    style: str = ""
    doubt: str = ""
    trusted: bool = False


class Authors:
    """The names by which a heading or a file can stand for a nation."""

    def __init__(self, game: Game, nations: NameIndex, territories: NameIndex) -> None:
        players = ((n.name, (n.player,)) for n in game.nations_in_play() if n.player)
        self._indexes = (nations, NameIndex("player", players, ""))
        self._most_words = max(index.most_words for index in self._indexes)
        self._territories = territories
        self.named_in = cache(self._named_in)

    def find(self, text: str) -> str:
        """The nation of that name, alias or player. Raises Unreadable if there is none."""
        found = self._indexes[0].named(text) or self._indexes[1].named(text)
        return found[0] if len(found) == 1 else self._indexes[0].find(text)

    def _named_in(self, text: str, mend: bool = False) -> str:
        """The one nation in "Turn 3 orders, Brazil (dom_pedro)", if nothing else is there."""
        if len(text) > _LONGEST:
            return ""
        words = [token.word for token in tokens(re.sub(r"['’]s\b", "", text))]
        found, others, at = set[str](), list[str](), 0
        while at < len(words):
            names, length = self._longest(words, at)
            found.update(names)
            if not names and words[at].isalpha() and words[at] not in AROUND_A_NAME:
                others.append(words[at])
                if not mend:
                    return ""
            at += length
        if mend and others and not found:
            return self._indexes[0].corrected(" ".join(others)) or ""
        return found.pop() if len(found) == 1 and not others else ""

    def _longest(self, words: list[str], at: int) -> tuple[list[str], int]:
        for end in range(min(at + self._most_words, len(words)), at, -1):
            for index in self._indexes:
                if names := index.matches(" ".join(words[at:end])):
                    return names, end - at
        return [], 1

    def heading(self, line: PostLine) -> str:
        """The nation that a line is the heading of, if any."""
        text = line.text
        if (
            text.endswith(("!", "?", ","))
            or text.startswith("@")
            or (line.bullet and not line.style)
        ):
            return ""
        if not line.style and not line.title:
            return self.named_in(text)
        return self.named_in(text, mend=True) or self.named_in(re.sub(r"\(.*\)", "", text))

    def speaker(self, line: PostLine) -> tuple[str, str] | None:
        """From "Brazil: build 2 armies", the nation and the rest."""
        match = _SPEAKER.fullmatch(line.text)
        nation = self.named_in(match[1] or match[2]) if match else ""
        if not match or not nation or not any(map(str.isalpha, match[3])):
            return None
        return nation, ("SECRET: " if "secret" in (match[2] or "").lower() else "") + match[3]

    def is_place(self, text: str) -> bool:
        return bool(self._territories.named(text.rstrip(":")))


def mark_listed_names(lines: Sequence[PostLine]) -> None:
    """Under "Declare war on:", a nation's name is an item of a list even with no bullet.

    So it is under "Location", in the box that a forum shows beside a post.
    """
    listing = False
    for above, line in pairwise([PostLine(""), *lines]):
        if above.text.casefold().rstrip(":") == "location" and len(line.text.split()) < 5:
            above.text = line.text = ""
        leads = bool(_LEADS_TO_NAMES.search(line.text))
        listing &= not (line.gap or line.style or line.rule or line.text.endswith(":"))
        line.bullet |= listing
        listing |= leads


def _style(line: PostLine) -> str:
    return "title" if line.title else line.style or (":" if line.text.endswith(":") else "")


def split_thread(lines: Sequence[PostLine], authors: Authors) -> list[Post]:
    """The first post has no nation: it is whatever stands before the first heading."""
    named = [authors.heading(line) for line in lines]
    style = _thread_style(lines, named, authors)
    with_that_style = {n for line, n in zip(lines, named, strict=True) if _style(line) == style}
    posts, inline = [Post("")], dict[str, Post]()
    current, boxes = posts[0], list[PostLine]()
    for at, (line, nation) in enumerate(zip(lines, named, strict=True)):
        before = current
        while boxes and boxes[-1].depth > line.depth - line.title:
            boxes.pop()
        if not nation and style == _INLINE and (spoken := authors.speaker(line)):
            if spoken[0] not in inline:
                posts.append(inline.setdefault(spoken[0], Post(spoken[0])))
            current, line = inline[spoken[0]], replace(line, text=spoken[1])
        elif nation and _goes_on(current, nation, line):
            pass
        elif nation:
            current = Post(nation, style=_style(line))
            odd = current.style in _WEAK and style not in _WEAK
            if odd and (nation in with_that_style or authors.is_place(line.text)):
                current.doubt = f'"{line.text}" above it may not be meant to start a new post'
            posts.append(current)
        elif _style(line) == style and _names_a_stranger(line, lines[at + 1 : at + 2]):
            posts.append(current := Post(line.text.rstrip(":"), style=style))
            line = replace(line, text="")
        if current is not before:
            line = _leave_quote(line, before)
            current.lines += _still_open(boxes, lines[max(at - 1, 0) : at])
        elif (
            current is posts[0]
            and (found := read_heading(Sentence(line.text))).secret
            and found.plain
        ):
            boxes.append(PostLine(line.text, depth=line.depth, title=True))
        if line.title and line.closed and not nation:
            boxes.append(line)
        current.lines.append(line)
    return posts


def _leave_quote(first: PostLine, before: Post) -> PostLine:
    """The first line of a post, less the quote in its source that ends the post before."""
    quoted, _, own = first.source.rstrip().rpartition("\n")
    if not (first.left_out and quoted):
        return first
    before.lines.append(PostLine("", quoted, left_out=first.left_out))
    return replace(first, source=f"{own}\n", left_out=[])


def _still_open(boxes: Sequence[PostLine], line_above: Sequence[PostLine]) -> list[PostLine]:
    """A spoiler around several posts hides them all, so each is given its opening."""
    openings = [*boxes[-_MOST_BOXES:], *filter(_opens_without_end, line_above)]
    return [replace(opening, source="") for opening in openings]


def _opens_without_end(line: PostLine) -> bool:
    """Whether it is nothing but a tag that may hide what follows, and is never closed."""
    alone = line.source.strip() in line.loose_tags and line.source.strip()[1] != "/"
    return alone or (line.title and not line.closed)


def _thread_style(lines: Sequence[PostLine], named: list[str], authors: Authors) -> str | None:
    for line, nation in zip(lines, named, strict=True):
        if nation:
            return _style(line)
        if authors.speaker(line):
            return _INLINE
    # With no nation known, only a framed line is taken for a heading.
    return next((line.style for line in lines if line.style.startswith("=")), None)


def _goes_on(post: Post, nation: str, line: PostLine) -> bool:
    """A nation's name again, as a title, a signature or over its secrets, starts no new post."""
    return nation == post.nation and (
        _style(line) != post.style or bool(_GOES_ON.search(line.text))
    )


def _names_a_stranger(line: PostLine, following: Sequence[PostLine]) -> bool:
    """Whether a line that looks like the other headings is one of a nation that is not known."""
    text = line.text.rstrip(":")
    if line.bullet or not text or len(text.split()) > 6 or re.search(r"[:.!?,]", text):
        return False
    if text.casefold() in ("all", "gm", "the gm", "game master"):
        return True
    heading = read_heading(Sentence(text))
    is_known = (
        heading.plain
        or heading.secret
        or (heading.doubt and heading.topic is not HeadingTopic.UNKNOWN)
    )
    if is_known or opens_with_verb(text):
        return False
    if _style(line) not in (*_WEAK, "bold", "title"):
        return True
    is_title = not following or len(following[0].text.split()) > 12 or text.startswith("Operation")
    capitals = all(word[0].isupper() for word in text.split() if word not in ("of", "the", "and"))
    return capitals and not is_title and (line.gap or _style(line) != "")
