"""Reads BBCode, Markdown and HTML as the plain lines that a reader of the forum sees."""

import html
import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from enum import Enum, auto

from gmtools.posts.markup_lines import BRACKETED_WORD, LeftOut, PostLine, undress

_LINE_END = re.compile("\r\n?|[\x0b\x0c\x85\u2028\u2029]")
_UNPRINTABLE = re.compile("[\x00-\x08\x0e-\x1f\x7f\ufeff\u200b\ud800-\udfff\ufffe\uffff]")
_ENTITY = re.compile(r"&#?\w{1,8};")
_AROUND_WORDS = re.compile(r"^<!--|-->$|^~~|~~$|\u0336|^(?:\s|>(?!!)|&gt;)+")


class TagRole(Enum):
    PLAIN = auto()
    STRONG = auto()
    ITALIC = auto()
    HEADING = auto()
    BREAK = auto()
    BLOCK = auto()
    RULE = auto()
    LIST = auto()
    ITEM = auto()
    CELL = auto()
    QUOTE = auto()
    STRIKE = auto()
    UNSEEN = auto()
    """A picture, a script or a signature."""
    BOX = auto()
    """A spoiler, which may have a title."""
    SUMMARY = auto()
    ASIDE = auto()
    """Talk out of character."""
    LOOSE = auto()
    """Half of a pair of tags that may hide something. It may also be the player's own bracket."""


_NAMES = {
    TagRole.PLAIN: "a abbr align big center centre code color colour email font highlight icode"
    " indent justify left mark plain noparse right size small span sub sup tt url user mention ins"
    " meta link tbody thead tfoot col colgroup o:p wbr nation region proposal resolution anchor tab"
    " background",
    TagRole.STRONG: "b strong u",
    TagRole.ITALIC: "i em",
    TagRole.HEADING: "h h1 h2 h3 h4 h5 h6 heading",
    TagRole.BREAK: "br",
    TagRole.BLOCK: "p div pre tr table body html article section main header footer dl dt dd"
    " caption floatleft floatright sidebar blocktext background-block",
    TagRole.RULE: "hr",
    TagRole.LIST: "list ul ol olist",
    TagRole.ITEM: "* li",
    TagRole.CELL: "td th",
    TagRole.QUOTE: "quote blockquote q",
    TagRole.STRIKE: "s strike del strikethrough",
    TagRole.UNSEEN: "img media attach attachment youtube video sig signature script style head",
    TagRole.BOX: "spoiler ispoiler spoilers hider details box collapse hide hidden secret private",
    TagRole.SUMMARY: "summary",
    TagRole.ASIDE: "ooc",
}
_ROLES = {name: role for role, names in _NAMES.items() for name in names.split()}
_WORDLIKE = {"a", "h", "p", "q", "sub", "left", "right", "main", "box", "nation", "region"}
_WORDLIKE |= {"proposal", "resolution", "background"}
_HIDES = re.compile(r"hid(e|den)|secret|private|whisper", re.IGNORECASE)
_STYLED_TO_HIDE = re.compile(
    r"class=[^=]*(spoiler|hid(e|den)|secret|private)|\shidden\b|: ?(none|hidden)\b"
    r"|(?<![-\w])color[=:]\W?transparent",
    re.IGNORECASE,
)
_HARD_TO_SEE = re.compile(r"\[(colou?r=\W?(white|#?fff(fff)?)|size=\W?[01])\W?\]", re.IGNORECASE)
_NAMES_THE_GM = re.compile(r"(?:^|=)\W*(gms?|mods?|staff)\b", re.IGNORECASE)
_BARS = {"||": "||", ">!": ">!", "!<": ">!", "&gt;!": ">!", "!&lt;": ">!", "<!": "<!", "!>": "<!"}
_NAME = "|".join(sorted(map(re.escape, _ROLES), key=len, reverse=True))
_TAG = re.compile(
    r"(?P<unseen><!--(?s:.){0,2000}?-->|<(?:!doctype|!\[|\?)[^<>]{0,200}>"
    r"|!\[[^\]\n]{0,200}\]\([^)\n]{0,500}\))"
    r"|^(?P<rest>>>> )"
    r"|(?P<quoted>^[^\S\n]{0,20}(?:>|&gt;)(?!!|[_.]\S).*)"
    r"|(?P<said>^.{1,60} said:[^\w\n]*\n(?:(?!.{1,60} said:).*\n){0,40}?"
    r".{0,2000}?Click to expand\.*…?)"
    r"|(?P<struck>(?<!~)~~(?=[^\s~])(?:[^~\n]|\n(?!\s*\n)){1,2000}(?<=\S)~~(?!~)|(?:.\u0336)+)"
    r"|(?P<bars>\|\||>!|!<(?!/?[a-z]\w*[ >/])|&gt;!|!&lt;|<!(?!-)|!>)"
    rf"|\[(?P<end>/?)(?P<name>{_NAME})"
    rf"(?P<more>=[^\]\n]{{0,300}}|:\w[^\]\n]{{0,300}}| \w+=[^\]\n]{{0,300}})?\]"
    rf"|<(?P<hend>/?)(?P<hname>{_NAME})(?P<hmore>\s[^<>]{{0,2000}})?/?>"
    r"|(?P<strange>\[/?[a-z][\w-]{1,30}(?:(?:[= ]|:(?! ))[^\[\]\n]{0,300})?\](?!\((?:http|/))"
    r"|</?[a-z][\w:-]{1,30}(?:[= ][^<>\n]{0,300})?>)"
    r"|(?P<odd>[\[{] ?/?\w[\w.-]{0,30}(?:[=: ][^\[\]{}\n]{0,300})?[\]}](?!\((?:http|/)))"
    r"|\n",
    re.IGNORECASE | re.MULTILINE,
)
_WHOLE = {
    "unseen": TagRole.UNSEEN,
    "quoted": TagRole.QUOTE,
    "said": TagRole.QUOTE,
    "struck": TagRole.STRIKE,
}


@dataclass(slots=True)
class Tag:
    """A line's end is a BREAK with no name. A `whole` tag takes in the text that it is about."""

    role: TagRole
    name: str
    start: int
    end: int
    closes: bool = False
    title: str = ""
    paired: bool = False
    whole: bool = False
    known: bool = True
    odd: bool = False
    """Whether it is so unlike a tag that only a partner or an `=` makes it one."""


_LEFT_OUT = (TagRole.QUOTE, TagRole.STRIKE, TagRole.UNSEEN)
_NESTING = (TagRole.LIST, TagRole.BOX, TagRole.SUMMARY, TagRole.ASIDE)
_ENDS_A_LINE = (TagRole.BLOCK, TagRole.HEADING, TagRole.ITEM, TagRole.RULE, *_NESTING)


def _find_tags(text: str) -> list[Tag]:
    tags: list[Tag] = []
    waiting: defaultdict[str, list[Tag]] = defaultdict(list)
    for match in _TAG.finditer(text):
        tag = _tag(match)
        tags.append(tag)
        tag.closes = tag.closes or (tag.name == "||" and bool(waiting["||"]))
        if not tag.closes and tag.name:
            waiting[tag.name].append(tag)
        elif tag.closes and waiting[tag.name]:
            opener = waiting[tag.name].pop()
            opener.paired = tag.paired = True
            tag.role = opener.role
    kept = [tag for tag in tags if tag.paired or not _is_text(tag, text)]
    for tag in (tag for tag in kept if not tag.paired):
        has_no_reach = tag.closes or tag.name in _BARS or _HIDES.search(tag.name)
        if not tag.known or tag.role is TagRole.ASIDE or (tag.role is TagRole.BOX and has_no_reach):
            tag.role = TagRole.LOOSE
    return kept


def _is_text(tag: Tag, text: str) -> bool:
    """On its own, "[A]" or "[Turn 3]" is the player's text, and "||" in a table an empty cell."""
    written = text[tag.start : tag.end]
    if tag.odd:
        return not tag.closes and "=" not in written
    if written == "||":
        line = text[max(tag.start - 300, 0) : tag.end].rpartition("\n")[2].lstrip()
        return line[0] == "|" != line[1]
    if not tag.known or _HIDES.search(tag.name):
        return not tag.closes and "=" not in written and bool(re.search("[ :]", written))
    return tag.name in _WORDLIKE and written[0] == "["


def _tag(match: re.Match[str]) -> Tag:
    if match.lastgroup in _WHOLE:
        return Tag(_WHOLE[match.lastgroup], "", *match.span(), whole=True)
    if match["rest"]:  # Discord quotes the rest of the message, wherever that ends.
        return Tag(TagRole.QUOTE, "", *match.span())
    if bars := match["bars"]:
        name = _BARS[bars.lower()]
        return Tag(TagRole.BOX, name, *match.span(), closes=bars[0] == "!", title="Secret")
    if match["strange"] or match["odd"]:
        return _strange_tag(match)
    name = (match["name"] or match["hname"] or "").casefold()
    if not name:
        return Tag(TagRole.BREAK, "", *match.span())
    more, role = match["more"] or match["hmore"] or "", _ROLES[name]
    if name == "box" and not more:  # NationStates draws a frame, which hides nothing.
        role = TagRole.BLOCK
    if "line-through" in more:
        role = TagRole.STRIKE
    elif match["hmore"] and re.search(r"class=[^=]*(quote|signature)", more, re.IGNORECASE):
        role = TagRole.QUOTE
    title = re.sub(r"^\s*\w*[=:]", "", match["more"] or "").strip("\"' “”")
    hides = _HIDES.search(name) and not (name == "hider" and title)
    if hides or (role is not TagRole.UNSEEN and _STYLED_TO_HIDE.search(match[0])):
        role, title = role if role in (TagRole.QUOTE, TagRole.STRIKE) else TagRole.BOX, "Secret"
    elif role in (TagRole.PLAIN, TagRole.BLOCK) and _may_hide(match[0], more):
        return Tag(TagRole.BOX, name, *match.span(), title=match[0][1:-1], known=False)
    return Tag(role, name, *match.span(), bool(match["end"] or match["hend"]), title)


def _may_hide(written: str, options: str) -> bool:
    """As [color=white] and [user=GM] may, though the tags themselves are known."""
    return bool(_HARD_TO_SEE.fullmatch(written) or _NAMES_THE_GM.search(options))


def _strange_tag(match: re.Match[str]) -> Tag:
    """Each forum has tags of its own, and any of them may hide its text from the players."""
    inner = match[0][1:-1].strip()
    name, *for_whom = re.split("[=: ]", inner.lstrip("/").casefold(), maxsplit=1)
    if inner.endswith("/"):
        return Tag(TagRole.PLAIN, "", *match.span())
    for_the_gm = re.fullmatch(r"\W*(to=\W*)?gm\W*", "".join(for_whom))
    title = "Secret" if for_the_gm or (_HIDES.search(inner) and "=" not in inner) else inner
    closes, odd = inner[0] == "/", bool(match["odd"])
    return Tag(TagRole.BOX, name, *match.span(), closes, title, known=False, odd=odd)


def read_lines(text: str) -> list[PostLine]:
    """Every character of the post is in the `source` of one of these. Some have no text."""
    return _Scanner(_UNPRINTABLE.sub("", _LINE_END.sub("\n", text))).lines


class _Scanner:
    def __init__(self, text: str) -> None:
        self.lines: list[PostLine] = []
        self._text, self._start = text, 0
        self._open: Counter[TagRole] = Counter()
        self._line, self._chunks, self._looks = PostLine(""), list[str](), set[str]()
        self._heading, self._in_row = "", False
        at = 0
        for tag in _find_tags(text):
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
                self._line.left_out.append(LeftOut(text, struck=bool(self._open[TagRole.STRIKE])))
            return
        self._chunks.append(_ENTITY.sub(lambda entity: html.unescape(entity[0]), text))
        if any(map(str.isalnum, text)):
            italic = "italic" if self._open[TagRole.ITALIC] else ""
            self._looks.add(self._heading or ("bold" if self._open[TagRole.STRONG] else italic))

    def _meet(self, tag: Tag) -> None:
        if tag.role in _LEFT_OUT:
            self._leave_out(tag)
        elif self._hidden:
            return
        elif tag.role is TagRole.BREAK:
            self._break(tag)
        elif tag.role is TagRole.LOOSE:
            self._loose(self._text[tag.start : tag.end])
        elif tag.role is TagRole.CELL:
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
        self._line.struck |= tag.role is TagRole.STRIKE and not self._hidden
        if tag.whole:
            words = self._text[tag.start : tag.end]
            unseen = words.startswith("<!--") and not self._hidden
            bare = _AROUND_WORDS.sub("", words)
            self._line.left_out.append(LeftOut(bare, tag.role is TagRole.STRIKE, unseen))
        if tag.paired:
            self._open[tag.role] += -1 if tag.closes else 1
        if tag.paired or tag.whole:
            if tag.role is TagRole.QUOTE and (tag.closes or tag.whole) and not self._hidden:
                self._end_line(tag.end)
        elif tag.role is not TagRole.UNSEEN and not self._hidden:
            what = "a quote" if tag.role is TagRole.QUOTE else "a strike-out"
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
        elif tag.role is TagRole.HEADING:
            level = tag.name[1:] if tag.name[1:].isdigit() else tag.title[:1] or "2"
            self._heading = f"#{level}" if tag.paired and not tag.closes else ""
        elif tag.role is TagRole.ITEM:
            self._line.bullet = not tag.closes
        elif tag.role is TagRole.RULE:
            self.lines.append(PostLine("", rule=True, depth=self._open[TagRole.BOX]))
        elif tag.role is TagRole.BOX and not tag.closes:
            title = PostLine(
                tag.title, depth=self._open[TagRole.BOX], title=True, closed=tag.paired
            )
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
        line.depth, line.indent = self._open[TagRole.BOX], 4 * self._open[TagRole.LIST]
        line.title, line.italic = bool(self._open[TagRole.SUMMARY]), looks == {"italic"}
        line.style = looks.pop() if len(looks) == 1 and not line.italic else ""
        line.aside = bool(self._open[TagRole.ASIDE])
        if line.title and self.lines and self.lines[-1].title and not self.lines[-1].text:
            line.closed = self.lines.pop().closed
        self.lines.append(undress(line))
        self._line, self._start = PostLine(""), end
        return True
