"""Finds the tags in a post, what each is for, and which of them are never closed."""

import re
from collections import defaultdict
from dataclasses import dataclass
from enum import Enum, auto


class Role(Enum):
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
    Role.PLAIN: "a abbr align big center centre code color colour email font highlight icode indent"
    " justify left mark plain noparse right size small span sub sup tt url user mention ins meta"
    " link tbody thead tfoot col colgroup o:p wbr",
    Role.STRONG: "b strong u",
    Role.ITALIC: "i em",
    Role.HEADING: "h h1 h2 h3 h4 h5 h6 heading",
    Role.BREAK: "br",
    Role.BLOCK: "p div pre tr table body html article section main header footer dl dt dd caption",
    Role.RULE: "hr",
    Role.LIST: "list ul ol olist",
    Role.ITEM: "* li",
    Role.CELL: "td th",
    Role.QUOTE: "quote blockquote q",
    Role.STRIKE: "s strike del strikethrough",
    Role.UNSEEN: "img media attach attachment youtube video sig signature script style head",
    Role.BOX: "spoiler ispoiler spoilers details box collapse hide hidden secret private",
    Role.SUMMARY: "summary",
    Role.ASIDE: "ooc",
}
_ROLES = {name: role for role, names in _NAMES.items() for name in names.split()}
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
    rf"|\[(?P<end>/?)(?P<name>{_NAME})(?P<more>[=:][^\]\n]{{0,300}}| \w+=[^\]\n]{{0,300}})?\]"
    rf"|<(?P<hend>/?)(?P<hname>{_NAME})(?P<hmore>\s[^<>]{{0,2000}})?/?>"
    r"|(?P<strange>\[/?[a-z][\w-]{1,30}(?:[=: ][^\[\]\n]{0,300})?\](?!\((?:http|/))"
    r"|</?[a-z][\w:-]{1,30}(?:[= ][^<>\n]{0,300})?>)"
    r"|(?P<odd>[\[{] ?/?\w[\w.-]{0,30}(?:[=: ][^\[\]{}\n]{0,300})?[\]}](?!\((?:http|/)))"
    r"|\n",
    re.IGNORECASE | re.MULTILINE,
)
_WHOLE = {"unseen": Role.UNSEEN, "quoted": Role.QUOTE, "said": Role.QUOTE, "struck": Role.STRIKE}


@dataclass(slots=True)
class Tag:
    """A line's end is a BREAK with no name. A `whole` tag takes in the text that it is about."""

    role: Role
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


def find_tags(text: str) -> list[Tag]:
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
        if not tag.known or tag.role is Role.ASIDE or (tag.role is Role.BOX and has_no_reach):
            tag.role = Role.LOOSE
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
    wordlike = tag.name in ("a", "h", "p", "q", "sub", "left", "right", "main", "box")
    return wordlike and written[0] == "["


def _tag(match: re.Match[str]) -> Tag:
    if match.lastgroup in _WHOLE:
        return Tag(_WHOLE[match.lastgroup], "", *match.span(), whole=True)
    if match["rest"]:  # Discord quotes the rest of the message, wherever that ends.
        return Tag(Role.QUOTE, "", *match.span())
    if bars := match["bars"]:
        name = _BARS[bars.lower()]
        return Tag(Role.BOX, name, *match.span(), closes=bars[0] == "!", title="Secret")
    if match["strange"] or match["odd"]:
        return _strange_tag(match)
    name = (match["name"] or match["hname"] or "").casefold()
    if not name:
        return Tag(Role.BREAK, "", *match.span())
    more, role = match["more"] or match["hmore"] or "", _ROLES[name]
    if "line-through" in more:
        role = Role.STRIKE
    elif match["hmore"] and re.search(r"class=[^=]*(quote|signature)", more, re.IGNORECASE):
        role = Role.QUOTE
    title = re.sub(r"^\s*\w*[=:]", "", match["more"] or "").strip("\"' “”")
    if _HIDES.search(name) or (role is not Role.UNSEEN and _STYLED_TO_HIDE.search(match[0])):
        role, title = role if role in (Role.QUOTE, Role.STRIKE) else Role.BOX, "Secret"
    elif role in (Role.PLAIN, Role.BLOCK) and _may_hide(match[0], more):
        return Tag(Role.BOX, name, *match.span(), title=match[0][1:-1], known=False)
    return Tag(role, name, *match.span(), bool(match["end"] or match["hend"]), title)


def _may_hide(written: str, options: str) -> bool:
    """As [color=white] and [user=GM] may, though the tags themselves are known."""
    return bool(_HARD_TO_SEE.fullmatch(written) or _NAMES_THE_GM.search(options))


def _strange_tag(match: re.Match[str]) -> Tag:
    """Each forum has tags of its own, and any of them may hide its text from the players."""
    inner = match[0][1:-1].strip()
    name, *for_whom = re.split("[=: ]", inner.lstrip("/").casefold(), maxsplit=1)
    if inner.endswith("/"):
        return Tag(Role.PLAIN, "", *match.span())
    for_the_gm = re.fullmatch(r"\W*(to=\W*)?gm\W*", "".join(for_whom))
    title = "Secret" if for_the_gm or (_HIDES.search(inner) and "=" not in inner) else inner
    closes, odd = inner[0] == "/", bool(match["odd"])
    return Tag(Role.BOX, name, *match.span(), closes, title, known=False, odd=odd)
