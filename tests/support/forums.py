"""Invented pages in the markup of XenForo 2 and phpBB 3, and a forum that serves them.

They follow each forum's own templates, and none was saved from a real site.
"""

import re
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from html import escape
from zoneinfo import ZoneInfo

SIGNATURE = "nuke Iraq"
"""What every signature and profile box says, so that a test sees if one is read."""


def at(day, hour=12, minute=0):
    return datetime(2026, 3, day, hour, minute, tzinfo=UTC)


@dataclass
class Post:
    author: str
    html: str
    time: datetime = at(12)
    edited: datetime | None = None
    id: int = 0


def numbered(posts):
    for number, post in enumerate(posts, 101):
        post.id = post.id or number
    return posts


def lines(text):
    return escape(text).replace("\n", "<br />\n")


def _shown_pages(number, last):
    return sorted({1, number - 1, number, number + 1, last} & set(range(1, last + 1)))


class XenForo:
    address = "/threads/cold-war.77/"

    def quote(self, author, html):
        return (
            f'<blockquote data-quote="{author}" class="bbCodeBlock bbCodeBlock--expandable'
            f' bbCodeBlock--quote js-expandWatch">\n\t<div class="bbCodeBlock-title"><a'
            f' href="/goto/post?id=1">{author} said:</a></div>\n\t<div class="bbCodeBlock-content">'
            f'<div class="bbCodeBlock-expandContent ">\n\t{html}\n</div><div class='
            '"bbCodeBlock-expandLink"><a>Click to expand...</a></div></div>\n</blockquote>'
        )

    def strike(self, html):
        return f"<s>{html}</s>"

    def spoiler(self, title, html):
        label = f': <span class="bbCodeSpoiler-button-title">{title}</span>' if title else ""
        return (
            '<div class="bbCodeSpoiler">\n\t<button type="button" class="bbCodeSpoiler-button'
            f' button"><span class="button-text">\n<span>Spoiler{label}</span></span></button>\n'
            '\t<div class="bbCodeSpoiler-content">\n<div class="bbCodeBlock bbCodeBlock--spoiler">'
            f'\n<div class="bbCodeBlock-content">{html}</div>\n</div>\n</div>\n</div>'
        )

    def _time(self, time):
        local = time.astimezone(ZoneInfo("Europe/Berlin"))
        return f'<time class="u-dt" datetime="{local:%Y-%m-%dT%H:%M:%S%z}">Yesterday</time>'

    def _post(self, post, private):
        kind = "conversationMessage" if private else f'post" data-content="post-{post.id}'
        anchor = f"{'convMessage' if private else 'post'}-{post.id}"
        edited = post.edited and f"Last edited: {self._time(post.edited)}"
        return f"""
<article data-author="{escape(post.author)}" class="message message--{kind}">
<span class="u-anchorTarget" id="{anchor}"></span><div class="message-inner">
<div class="message-cell message-cell--user"><h4 class="message-name"><a class="username"
 data-user-id="{len(post.author)}">{escape(post.author)}</a></h4><dl><dt>Location</dt>
<dd>{SIGNATURE}</dd><dt>Joined</dt><dd>{self._time(at(1) - timedelta(900))}</dd></dl></div>
<div class="message-cell message-cell--main"><header class="message-attribution">
<ul class="message-attribution-main"><li><a href="#">{self._time(post.time)}</a></li></ul></header>
<div class="message-content"><div class="message-userContent"><article class="message-body">
<div class="bbWrapper">{post.html}</div><div>&nbsp;</div></article></div>
{f'<div class="message-lastEdit">{edited}</div>' if edited else ""}
<aside class="message-signature"><div class="bbWrapper">{SIGNATURE}</div></aside>
</div></div></div></article>"""

    def page(self, posts, number=1, last=1, private=False):
        links = "".join(
            f'<li class="pageNav-page{" pageNav-page--current" * (n == number)}">'
            f'<a href="{self.address}{f"page-{n}" * (n > 1)}">{n}</a></li>'
            for n in _shown_pages(number, last)
        )
        bar = f'<div class="pageNav"><ul class="pageNav-main">{links}</ul></div>' * (last > 1)
        return (
            '<!DOCTYPE html>\n<html id="XF"><head><meta charset="utf-8" /></head><body>'
            f'<h1 class="p-title-value">{"My orders" if private else "Cold War"}</h1>{bar}'
            f"{''.join(self._post(post, private) for post in numbered(posts))}{bar}</body></html>"
        )

    def number_in(self, path, size):
        return int(found[1]) if (found := re.search(r"page-(\d+)", path)) else 1


class PhpBB:
    """As 3.2 writes it, with dates in words and the board's zone at the foot."""

    address, size = "/board/viewtopic.php?f=2&t=77", 10
    foot = '<li class="rightside">All times are <span title="America/Chicago">UTC-05:00</span></li>'

    def quote(self, author, html):
        return f"<blockquote><div><cite>{author} wrote:</cite>{html}</div></blockquote>"

    def strike(self, html):
        return f'<span style="text-decoration: line-through">{html}</span>'

    def spoiler(self, title, html):
        return (
            f'<div class="spoilwrapper"><div class="spoiltitle"><input type="button" value="Show">'
            f'{title}</div><div class="spoilcontent" style="display: none">{html}</div></div>'
        )

    def date(self, time):
        return f"{time.astimezone(ZoneInfo('America/Chicago')):%a %b %d, %Y %I:%M %p}"

    def name(self, post):
        link = f"./memberlist.php?mode=viewprofile&amp;u={len(post.author)}"
        return f'<a href="{link}" class="username">{escape(post.author)}</a>'

    def byline(self, post):
        by = f'<span class="responsive-hide">by <strong>{self.name(post)}</strong> &raquo; </span>'
        return f'<a href="#"><span class="sr-only">Post</span></a>{by}{self.date(post.time)}'

    def _post(self, post, opening, byline):
        edited = post.edited and f"Last edited by {self.name(post)} on {self.date(post.edited)}"
        return f"""
<div {opening}><div class="inner"><dl class="postprofile"><dt>{self.name(post)}</dt>
<dd><strong>Location:</strong> {SIGNATURE}</dd></dl><div class="postbody" id="pr{post.id}">
<h3>Re: Cold War</h3><p class="author">{byline} </p><div class="content">{post.html}</div>
{f'<div class="notice">{edited}, edited 1 time in total.</div>' if edited else ""}
<div class="signature">{SIGNATURE}</div></div></div></div>"""

    def _messages(self, posts):
        *_, last = posts
        byline = (
            f"<strong>Sent:</strong> {self.date(last.time)}<br /><strong>From:</strong>"
            f' {self.name(last)}<br /><strong>To:</strong> <a class="username">someone</a>'
        )
        yield self._post(last, f'id="post-{last.id}" class="post pm"', byline)
        for post in reversed(posts):
            byline = f"Sent: <strong>{self.date(post.time)}</strong><br />by {self.name(post)}"
            yield self._post(post, 'class="post bg1"', byline)

    def bar(self, links):
        items = (
            f"<li><a href={h}>{n}</a></li>" if h else f'<li class="active">{n}</li>'
            for n, h in links
        )
        return f"<ul>{''.join(items)}</ul>"

    def page(self, posts, number=1, last=1, private=False):
        link = '"./viewtopic.php?f=2&amp;t=77&amp;sid=ab12&amp;start={}"'.format
        links = [(n, n != number and link((n - 1) * self.size)) for n in _shown_pages(number, last)]
        shown = (self._post(p, f'id="p{p.id}" class="post bg2"', self.byline(p)) for p in posts)
        numbered(posts)
        return (
            '<!DOCTYPE html>\n<html><body id="phpbb"><h2 class="topic-title">Cold War</h2>'
            f'<div class="pagination">99 posts {self.bar(links) * (last > 1)}</div>'
            f"{''.join(self._messages(posts) if private else shown)}<ul>{self.foot}</ul>"
            "</body></html>"
        )

    def number_in(self, path, size):
        return int(found[1]) // size + 1 if (found := re.search(r"start=(\d+)", path)) else 1


class PhpBB33(PhpBB):
    """Its dates are also there for programs, so it may word them as it likes."""

    def byline(self, post):
        time = f'<time datetime="{post.time.isoformat()}">vor 3 Stunden</time>'
        return super().byline(post).replace(self.date(post.time), time)


class NationStates(PhpBB):
    """phpBB 3.0, with the spoilers of the game's own pages."""

    foot = (
        '<li>Delete cookies &bull; All times are UTC - 6 hours [ <abbr title="x">DST</abbr> ]</li>'
    )

    def spoiler(self, title, html):
        return (
            f'<div class="nscode_spoilerbox"><button class="nscode_spoilerbutton">'
            f'{title or "Spoiler"}</button><div class="nscode_spoilertext">{html}</div></div>'
        )

    def name(self, post):
        return f'<a href="//www.nationstates.net/nation=x">{escape(post.author)}</a>'

    def bar(self, links):
        items = (f"<a href={h}>{n}</a>" if h else f"<strong>{n}</strong>" for n, h in links)
        return f"<a href='#'>Page <strong>0</strong></a> <span>{', '.join(items)}</span>"


FORUMS = [XenForo(), PhpBB(), PhpBB33(), NationStates()]


@dataclass
class Board:
    """Answers the visits of a `web_server` with the pages of one thread."""

    forum: XenForo | PhpBB
    posts: list
    robots: str = ""
    pinned: bool = False
    size = 10

    def __call__(self, visit):
        if visit.path == "/robots.txt":
            return visit.reply(self.robots, 200 if self.robots else 404)
        number, last = self.forum.number_in(visit.path, self.size), -(-len(self.posts) // self.size)
        shown = numbered(self.posts)[(number - 1) * self.size : number * self.size]
        shown = self.posts[:1] * (self.pinned and number > 1) + shown
        page = self.forum.page(shown, number, last)
        return visit.reply(page, Content_Type="text/html; charset=UTF-8")
