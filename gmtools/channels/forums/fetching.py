"""Fetches a public thread from its last page backwards. It never logs in, nor leaves the site."""

import re
import time
from collections.abc import Iterator
from contextlib import suppress
from urllib.parse import urldefrag, urljoin
from urllib.robotparser import RobotFileParser

from gmtools import limits
from gmtools.channels import web
from gmtools.channels.feeds import Feed, FetchedPost
from gmtools.channels.forums.addresses import is_at
from gmtools.channels.forums.pages import Page, read_page
from gmtools.problems import InputError, quote

PAUSE = 1.0
"""In seconds, between two requests."""
_PAUSES_AT_NATIONSTATES = 6
"""Its rules for scripts allow ten requests a minute."""
_LONGEST_WAIT = 30
_AGENT = "gmtools"
_LINKED_POST = re.compile(r"(?:post-|/posts/|#p|[?&]p=)([0-9]+)")
_LINKED_PAGE = re.compile(r"page[-=]?[0-9]|start=[1-9]")
SAVE_IT = (
    "Open the thread in your browser, save each page of this turn (Ctrl+S), and give the files to"
    " gmtools orders, or put them in a folder and name that as Saved Pages on Settings."
)


def thread_feed(address: str, where: str) -> Feed:
    """Nothing is fetched until its posts are asked for."""
    feed = Feed("the thread", where, ())
    feed.posts = _Visit(address, feed).posts()
    return feed


class _Visit:
    def __init__(self, address: str, feed: Feed) -> None:
        self._address, self._feed, self._host = address, feed, web.host_of(address)
        self._pages: dict[int, Page] = {}
        self._robots = RobotFileParser()
        is_nationstates = is_at("nationstates.net", address)
        self._pause = PAUSE * (_PAUSES_AT_NATIONSTATES if is_nationstates else 1)
        self._requests, self._last_request = 0, -self._pause

    def posts(self) -> Iterator[FetchedPost]:
        if not self._host:
            raise InputError(
                "this is not a web address. Copy the thread's from your browser, https:// and all."
            )
        self._read_robots()
        page = self._page(self._address, 1)
        if linked := _LINKED_POST.findall(self._address):
            self._feed.start = linked[-1]
        elif _LINKED_PAGE.search(self._address):
            self._feed.start = page.posts[0].id
        while later := self._later(page):
            page = later
        seen: set[str] = set()
        while True:
            first, *rest = page.posts
            yield from (post for post in reversed(rest) if post.id not in seen)
            seen.update(post.id for post in rest)
            earlier = self._earlier(page)
            # Some threads pin their opening post to the top of every page.
            if first.id not in seen and not (earlier and first.id in {p.id for p in earlier.posts}):
                yield first
            if not earlier:
                return
            page = earlier

    def _later(self, page: Page) -> Page | None:
        last = max(page.links, default=0)
        number = last if last > page.number else page.number + 1
        link = page.links.get(number) or page.next
        later = self._page(link, number) if link else None
        return later if later and later.number > page.number else None

    def _earlier(self, page: Page) -> Page | None:
        number = page.number - 1
        if number in self._pages:
            return self._pages[number]
        if link := page.links.get(number) or page.previous:
            earlier = self._page(link, number)
            if earlier.number < page.number:
                return earlier
        if number > 0:
            raise InputError(f"page {page.number} has no link to the page before. {SAVE_IT}")
        return None

    def _read_robots(self) -> None:
        lines: list[str] = []
        with suppress(InputError):  # If the site is down, the thread's own page will say so.
            reply = self._get(urljoin(self._address, "/robots.txt"))
            lines = reply.body.decode("utf-8", "replace").splitlines() * (reply.status == 200)
        self._robots.parse(lines)
        delay = min(float(self._robots.crawl_delay(_AGENT) or 0), _LONGEST_WAIT)
        self._pause = max(self._pause, delay)

    def _page(self, url: str, number: int) -> Page:
        """`number` is that which the page is taken to have, if it does not say."""
        if not web.is_same_site(self._address, url):
            raise InputError(f"the thread's pages link to another site. {SAVE_IT}")
        if not self._robots.can_fetch(_AGENT, url):
            raise InputError(f"{self._host} asks programs not to read this thread. {SAVE_IT}")
        reply = self._get(url)
        wait = re.fullmatch("[0-9]{1,4}", reply.headers.get("retry-after", ""))
        if reply.status in (429, 503) and wait and int(wait[0]) <= _LONGEST_WAIT:
            self._pause = max(self._pause, int(wait[0]))
            reply = self._get(url)
        page = read_page(_decoded(reply))
        if reply.status != 200 or not page.posts:
            raise InputError(f"{self._why_not(reply.status, page)} {SAVE_IT}")
        page.number = page.number or number
        page.links = {n: _resolved(reply.url, link) for n, link in page.links.items()}
        page.next, page.previous = (_resolved(reply.url, x) for x in (page.next, page.previous))
        self._feed.remarks += page.remarks
        self._pages[page.number] = page
        return page

    def _why_not(self, status: int, page: Page) -> str:
        if page.obstacle or status == 401:
            return f"{self._host} {page.obstacle or 'wants a login'}, and gmtools is no member."
        if status in (404, 410):
            return f"{self._host} has no public thread at this address. If the address is right:"
        if status == 200:
            what = f"the page {quote(page.title)}" if page.title else "this page"
            return f"{what} has no posts of XenForo 2 or phpBB 3. If it shows you some:"
        busy = status == 429 or status >= 500
        told = (
            "is busy or down. Try again later, or:" if busy else "wants a login, or blocks gmtools."
        )
        return f"{self._host} (error {status}) {told}"

    def _get(self, url: str) -> web.Reply:
        self._requests += 1
        if self._requests > limits.PAGES_OF_A_THREAD:
            raise InputError(
                f"the turn's start was not found within {limits.PAGES_OF_A_THREAD} pages, which is"
                " the limit. Write when it began as Collect From on Settings."
            )
        time.sleep(max(self._last_request + self._pause - time.monotonic(), 0))
        try:
            return web.request("GET", urldefrag(url).url, headers={"Accept": "text/html, */*"})
        except web.NoReply as error:
            raise InputError(f"{error}. Try again, or: {SAVE_IT}") from None
        finally:
            self._last_request = time.monotonic()


def _resolved(base: str, link: str) -> str:
    try:
        return link and urljoin(base, link)
    except ValueError:
        return link


def _decoded(reply: web.Reply) -> str:
    charset = re.search(r"charset=\"?([\w-]+)", reply.headers.get("content-type", ""))
    with suppress(LookupError, UnicodeError):
        return reply.body.decode(charset[1] if charset else "utf-8", "replace")
    return reply.body.decode("utf-8", "replace")
