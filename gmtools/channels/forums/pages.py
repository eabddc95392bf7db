"""The posts on one page of a forum, and its links to the thread's other pages."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta, timezone, tzinfo

from lxml import etree, html
from lxml.html import HtmlElement

from gmtools import times
from gmtools.channels.feeds import NATIONSTATES, PHPBB, XENFORO, FetchedPost
from gmtools.channels.forums.post_text import as_bbcode
from gmtools.names import tidy
from gmtools.problems import InputError, Unreadable

_BOARD_ZONE = re.compile(r"All times are (UTC(?: ?[-+] ?[\d:]+)?)(?: hours?)?( \[ DST \])?")
_EDIT_NOTICE = re.compile(r"Last edited by .* on (.+?)[,;] edited \d")
_SIGNS = {
    "wants a login": "//*[@data-template='login'] | //form[@id='login']",
    "shows programs a check that only a browser can pass": "//*[@id='challenge-form'"
    " or @id='challenge-error-text' or @id='anubis_challenge'] | //title[.='Just a moment...']",
}


@dataclass
class Page:
    """`links` are those to the thread's pages, by number. `obstacle` says why it has no posts."""

    title: str
    posts: list[FetchedPost]
    number: int = 0
    links: dict[int, str] = field(default_factory=dict)
    next: str = ""
    previous: str = ""
    obstacle: str = ""
    is_a_forums: bool = False
    remarks: list[str] = field(default_factory=list)


def _class(name: str) -> str:
    return f"contains(concat(' ', normalize-space(@class), ' '), ' {name} ')"


def _all(element: HtmlElement, path: str) -> list[HtmlElement]:
    """In the path, `@@name` tests for a class."""
    found: list[HtmlElement] = element.xpath(re.sub(r"@@([\w-]+)", lambda m: _class(m[1]), path))
    return found


def _first(element: HtmlElement, path: str) -> HtmlElement | None:
    return next(iter(_all(element, path)), None)


def _text(element: HtmlElement, path: str) -> str:
    return "" if (found := _first(element, path)) is None else tidy(found.text_content())


def _attribute(element: HtmlElement, path: str, name: str) -> str:
    return "" if (found := _first(element, f"({path})[@{name}]")) is None else found.get(name, "")


def _number(text: str) -> str:
    return "".join(re.findall(r"[0-9]{1,18}", text)[-1:])


def _time(element: HtmlElement | None) -> datetime | None:
    """Of a `time` element."""
    for name in ("datetime", "data-timestamp", "data-time", "data-epoch"):
        with suppress(ValueError, OverflowError, OSError):
            value = "" if element is None else element.get(name, "")
            is_a_count = value.isdigit()
            time = datetime.fromtimestamp(int(value), UTC) if is_a_count else None
            if 1990 < (time := time or datetime.fromisoformat(value)).year < 2200:
                return time
    return None


def read_page(text: str) -> Page:
    """Raises InputError if it has posts and is cut short, since half a post would be misread."""
    parser = html.HTMLParser(encoding="utf-8", huge_tree=True, remove_comments=True)
    try:
        root = html.document_fromstring(text.encode("utf-8", "replace"), parser)
    except etree.ParserError:
        return Page("", [])
    title = _text(root, "//h1[@@p-title-value] | //h2[@@topic-title]") or _text(root, "//h2")
    page = Page(title, [])
    page.posts += (*_xenforo(root), *_phpbb(root, page.remarks), *_telegrams(root))
    if page.posts and re.search("(?i)<html", text) and not re.search("(?i)</html", text):
        raise InputError("This page is cut short. Save it again once it has loaded.")
    page.is_a_forums = bool(_all(root, "//html[@id='XF'] | //body[@id='phpbb']"))
    page.obstacle = next((what for what, sign in _SIGNS.items() if _all(root, sign)), "")
    _find_links(root, page)
    return page


def _find_links(root: HtmlElement, page: Page) -> None:
    bar = _first(root, "//*[@@pageNav or @@pagination][not(ancestor::li[@@row])]")
    if bar is not None:
        current = ".//*[@@pageNav-page--current or @@active] | ./span/strong | ./strong"
        page.number = int(_number(_text(bar, current)) or 0)
        links = ((tidy(link.text_content()), link.get("href", "")) for link in bar.iter("a"))
        page.links = {int(n): href for n, href in links if n and n == _number(n) and href != "#"}
    page.next, page.previous = (
        _attribute(root, f"//link[@rel='{rel}'] | //a[@@pageNav-jump--{rel}]", "href")
        or ("" if bar is None else _attribute(bar, f".//a[@rel='{rel}']", "href"))
        for rel in ("next", "prev")
    )


def _xenforo(root: HtmlElement) -> Iterator[FetchedPost]:
    elsewhere = "@@message-cell--user or @@message-body or @@message-lastEdit"
    for post in _all(root, "//article[@@message--post or @@message--conversationMessage]"):
        body = _first(post, ".//*[@@message-body]//*[@@bbWrapper]")
        anchor = post.get("data-content") or _attribute(post, ".//*[@@u-anchorTarget]", "id")
        private = "message--conversationMessage" in post.classes
        if body is not None and (number := _number(anchor or post.get("id", ""))):
            yield FetchedPost(
                XENFORO,
                f"message {number}" if private else number,
                tidy(post.get("data-author", "")) or _text(post, ".//*[@@message-name]"),
                _attribute(post, ".//*[@@message-cell--user]//*", "data-user-id"),
                _time(_first(post, f".//time[not(ancestor::*[{elsewhere}])]")),
                _time(_first(post, ".//*[@@message-lastEdit]//time")),
                as_bbcode(body),
                private,
            )


def _board_zone(root: HtmlElement) -> tzinfo | None:
    """phpBB names it at the foot of the page, where no post can have put it."""
    outside = "[not(ancestor::*[@@post])]"
    for span in _all(root, f"//span[@title][starts-with(., 'UTC')]{outside}"):
        for name in (span.get("title", ""), span.text_content()):
            with suppress(Unreadable):
                return times.read_zone(name)
    foot = _text(root, f"//*[text()[contains(., 'All times are')]][not(@@post)]{outside}")
    with suppress(Unreadable):
        if found := _BOARD_ZONE.search(foot):
            offset = times.read_zone(found[1]).utcoffset(None) or timedelta()
            return timezone(offset + timedelta(hours=bool(found[2])))
    return None


def _date(text: str, zone: tzinfo | None) -> datetime | None:
    with suppress(Unreadable):
        return times.on_the_clock(tidy(text)).replace(tzinfo=zone)
    return None


def _phpbb(root: HtmlElement, remarks: list[str]) -> Iterator[FetchedPost]:
    """A private message's page has its history too, in which that message comes again."""
    posts = _all(root, "//div[@@post][not(@@deleted)][.//*[@@postbody]]")
    zone, seen = _board_zone(root) if posts else None, set[str]()
    is_private = bool(_all(root, "//div[@@post][@@pm]"))
    for post in posts:
        body, line = (_first(post, f".//*[@@{name}]") for name in ("content", "author"))
        number = _number(post.get("id") or _attribute(post, ".//*[@@postbody]", "id"))
        if body is None or line is None or not number or number in seen:
            continue
        seen.add(number)
        author, link, said = _byline(line)
        notice = _text(post, ".//*[@@notice][not(ancestor::*[@@content or @@signature])]")
        edited = (found := _EDIT_NOTICE.match(notice)) and _date(found[1], zone)
        if notice and not edited and not notice.startswith("Last bumped"):
            remarks.append(f"a post of {author} has been edited, at a time that cannot be read.")
        yield FetchedPost(
            PHPBB,
            f"message {number}" if is_private else number,
            author,
            "".join(re.findall(r"[?&]u=([0-9]{1,18})", link)[:1]),
            _time(_first(line, ".//time")) or _date(said, zone),
            edited or None,
            as_bbcode(body),
            is_private,
        )


def _byline(line: HtmlElement) -> tuple[str, str, str]:
    """The author, the link to their profile, and the date as it is written."""
    words = tidy(line.text_content())
    name = ".//*[@@username or @@username-coloured]"
    if "»" in words:
        name = name if _all(line, name) else ".//strong"
        date = words.rpartition("»")[2]
    else:  # A private message: "Sent: date", and on the next line "From: name".
        name = name if _all(line, name) else "./br[1]/following-sibling::a"
        first = _all(line, "./br[1]/preceding-sibling::node()/descendant-or-self::text()")
        date = "".join(map(str, first)).partition(":")[2]
    return _text(line, name), _attribute(line, f"({name})[1]/descendant-or-self::a", "href"), date


def _telegrams(root: HtmlElement) -> Iterator[FetchedPost]:
    """Those that the GM sent have an arrow before the first nation that they name."""
    for telegram in _all(root, "//div[@@tg][starts-with(@id, 'tgid-')]"):
        body = _first(telegram, ".//*[@@tgmsg]")
        link = ".//*[@@tg_headers]//a[@@nlink][not(preceding-sibling::text()[contains(., '→')])]"
        sender = _attribute(telegram, link, "href").partition("nation=")[2]
        if body is not None and sender:
            number, time = _number(telegram.get("id", "")), _time(_first(telegram, ".//time"))
            name, text = sender.replace("_", " "), as_bbcode(body)
            yield FetchedPost(NATIONSTATES, f"telegram {number}", name, "", time, None, text, True)
