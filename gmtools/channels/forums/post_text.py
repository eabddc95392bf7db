"""Turns a post's HTML back into BBCode, with its quotes, strike-outs and spoilers."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from lxml.html import HtmlElement

from gmtools.names import tidy

_INLINE = {
    **dict.fromkeys(("b", "strong"), "B"),
    **dict.fromkeys(("i", "em"), "I"),
    **dict.fromkeys(("s", "strike", "del"), "S"),
    **dict.fromkeys(("td", "th"), "TD"),
    "u": "U",
}
_BLOCKS = {"blockquote": "QUOTE", "ul": "LIST", "ol": "LIST", "table": "TABLE"}
_LINES = {"tr": "TR", **{f"h{level}": f"H{level}" for level in range(1, 7)}}
_STYLES = {
    "S": re.compile(r"line-through|\b(strike\w*|bbcode-s)\b"),
    "COLOR=white": re.compile(
        r"(?<![-\w])color: ?(white|transparent|#fff(fff)?\b|rgb\((255,? ?){3})"
    ),
    "SIZE=1": re.compile(r"font-size: ?(\dpx|[1-4]?\d%)"),
    "B": re.compile(r"font-weight: ?bold"),
    "I": re.compile(r"font-style: ?italic"),
    "U": re.compile(r"text-decoration: ?underline"),
}
_FURNITURE = {"script", "style", "noscript", "template", "svg", "button", "input", "cite"}
_FURNITURE_CLASSES = {
    *("bbCodeBlock-title", "bbCodeBlock-expandLink", "bbCodeBlock--unfurl", "bbMediaWrapper"),
    *("inline-attachment", "replyline", "rmbbuttons", "tgreplybuttons"),
}
_QUOTE_CLASSES = {"bbCodeBlock--quote", "bbCodeBlock--embed", "quotecontent", "rmbquoted"}
_UNSHOWN = re.compile(r"display: ?none")
_SPOILER = re.compile(r"(?<!--)spoil|bbcodeblock--hid|hidebox")
_ITS_CONTENT = re.compile(r"(?<!button-)(content|text|body)\b|display: ?none")
_ITS_TITLE = re.compile(r"title|head|label|button")
_NO_TITLE = re.compile(r"(?i)^\W*(spoiler\b|(click to )?(show|hide|view|reveal)\W*$)\W*")
_DEEPEST = 200
_END_OF_LINE = "\0"
"""Ends a line that has something on it, and so makes no empty one."""


class _Within(NamedTuple):
    depth: int = 0
    is_left_out: bool = False
    keeps_lines: bool = False


def as_bbcode(body: HtmlElement) -> str:
    text = re.sub(r" *([\n\0]) *", r"\1", "".join(_inside(body, _Within())))
    return (
        re.sub(r"(?<=\n)\0+|\0+(?=\n)", "", re.sub("\0+", "\0", text)).replace("\0", "\n").strip()
    )


def _looks(element: HtmlElement) -> str:
    return f"{element.get('class', '')} {element.get('style', '')}".lower()


def _words(text: str | None, within: _Within) -> str:
    """What is quoted is someone else's, and must not be able to close its quote."""
    text = re.sub(r"&(?=#?\w+;)", "&amp;", (text or "").replace("\xa0", " "))
    if within.is_left_out:
        text = re.sub(r"[\[\]<>|~]", lambda sign: f"&#{ord(sign[0])};", text)
    return text if within.keeps_lines else re.sub(r"[ \t\r\n]+", " ", text)


def _inside(element: HtmlElement, within: _Within) -> Iterator[str]:
    yield _words(element.text, within)
    for child in element:
        if isinstance(child.tag, str) and not _is_furniture(child):
            yield from _element(child, within._replace(depth=within.depth + 1))
        yield _words(child.tail, within)


def _is_furniture(element: HtmlElement) -> bool:
    parent = element.getparent()
    heads_code = element.tag in ("p", "dt") and parent is not None and "codebox" in _looks(parent)
    is_ours = element.tag in _FURNITURE or not _FURNITURE_CLASSES.isdisjoint(element.classes)
    return heads_code or is_ours


def _element(element: HtmlElement, within: _Within) -> Iterator[str]:
    tag, looks = str(element.tag), _looks(element)
    if within.depth > _DEEPEST:
        words = _words(element.text_content(), _Within(is_left_out=True))
        yield from _block("QUOTE", iter([words]))
    elif tag in ("br", "hr", "img"):
        picture = "" if "smilie" in looks else "[IMG][/IMG]"
        yield {"br": "\n", "hr": "\0[HR]\0", "img": picture}[tag]
    elif tag == "blockquote" or not _QUOTE_CLASSES.isdisjoint(element.classes):
        yield from _block("QUOTE", _inside(element, within._replace(is_left_out=True)))
    elif tag == "details" or _SPOILER.search(looks) or _UNSHOWN.search(looks):
        yield from _spoiler(element, within)
    elif tag in _BLOCKS:
        yield from _block(_BLOCKS[tag], _inside(element, within))
    else:
        styled = (name for name, style in _STYLES.items() if style.search(looks))
        names = list(dict.fromkeys(filter(None, (_LINES.get(tag), _INLINE.get(tag), *styled))))
        is_a_line = tag in ("p", "div", "li", "pre", "dd", "dt") or tag in _LINES
        yield _END_OF_LINE * is_a_line + "[*]" * (tag == "li") + "".join(f"[{n}]" for n in names)
        is_left_out, keeps_lines = within.is_left_out or "S" in names, tag == "pre"
        yield from _inside(
            element, _Within(within.depth, is_left_out, within.keeps_lines or keeps_lines)
        )
        yield "".join(f"[/{n.partition('=')[0]}]" for n in names[::-1]) + _END_OF_LINE * is_a_line


def _block(tag: str, inside: Iterator[str]) -> Iterator[str]:
    yield f"\0[{tag}]\0"
    yield from inside
    yield f"\0[/{tag.partition('=')[0]}]\0"


def _spoiler(box: HtmlElement, within: _Within) -> Iterator[str]:
    """phpBB has none of its own, so each board's differs. Most have a title, then content."""
    if box.tag == "span" and "inline" in _looks(box):
        yield from ("[ISPOILER]", *_inside(box, within), "[/ISPOILER]")
        return
    title, content = "", box
    parts = [child for child in box if isinstance(child.tag, str)]
    if parts and (parts[0].tag in ("summary", "button", "dt") or _is_title(parts[0])):
        title = _NO_TITLE.sub("", tidy(re.sub(r'[\[\]"]', "", parts[0].text_content())))
        parts.pop(0).drop_tree()
    if len(parts) == 1 and _ITS_CONTENT.search(_looks(parts[0])) and not _has_own_words(box):
        content = parts[0]
    yield from _block(f'SPOILER="{title[:200]}"' if title else "SPOILER", _inside(content, within))


def _is_title(element: HtmlElement) -> bool:
    return bool(_ITS_TITLE.search(element.get("class", "").lower()))


def _has_own_words(box: HtmlElement) -> bool:
    return any(text and text.strip() for text in (box.text, *(child.tail for child in box)))
