"""The posts in a saved page of a forum, or in DiscordChatExporter's JSON."""

import email
import email.policy
import plistlib
import re
from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime
from email.message import EmailMessage

import msgspec

from gmtools.channels.feeds import DISCORD, Feed, FetchedPost
from gmtools.channels.forums.pages import read_page
from gmtools.problems import InputError, quote

_MAY_BE_A_PAGE = re.compile(r"""<(?:!doctype|html|article|div)\b""", re.IGNORECASE)
_AN_EXPORT = re.compile(r'\s*\{\s*"(guild|channel|dateRange|exportedAt|messages?(Count)?)"\s*:')
_PRIVATE_CHANNELS = ("DirectTextChat", "DirectGroupTextChat", "GuildPrivateThread")


def unpacked(data: bytes) -> bytes:
    """The page in a browser's archive: Chrome's .mhtml, or Safari's .webarchive."""
    try:
        if data.startswith(b"bplist00"):
            return bytes(plistlib.loads(data)["WebMainResource"]["WebResourceData"])
        if re.match(rb"(From|MIME-Version): ", data) and b"multipart/related" in data[:2000]:
            message = email.message_from_bytes(data, EmailMessage, policy=email.policy.default)
            page = next(p for p in message.walk() if p.get_content_type() == "text/html")
            return bytes(page.get_payload(decode=True))
    except (ValueError, KeyError, TypeError, StopIteration):
        raise InputError("This archive has no page in it. Save the page as HTML.") from None
    return data


def feed_in(text: str, where: str) -> Feed | None:
    """None for any other text, such as one post."""
    if _AN_EXPORT.match(text):
        return _export(text, where)
    if not _MAY_BE_A_PAGE.search(text):
        return None
    page = read_page(text)
    if page.posts:
        name = quote(page.title) if page.title else "the saved page"
        return Feed(name, where, page.posts, is_saved=True, remarks=page.remarks)
    if page.is_a_forums or page.obstacle:
        raise InputError(
            "This page of the forum has no posts. Log in, open the thread or the conversation"
            " itself, and save that."
        )
    return None


def joined(feeds: Iterable[Feed]) -> list[Feed]:
    """The pages of one thread become one feed, newest post first. Public ones come first.

    Of two copies of a post, that in the later page counts.
    """
    threads: dict[tuple[bool, str, tuple[str, ...]], list[Feed]] = {}
    for feed in feeds:
        is_private = any(post.private for post in feed.posts)
        threads.setdefault((is_private, feed.name, feed.channels), []).append(feed)
    found = []
    for _, pages in sorted(threads.items(), key=lambda thread: thread[0][0]):
        posts = list({post.key: post for page in pages for post in page.posts}.values())
        posts.sort(key=lambda post: (len(post.id), post.id), reverse=True)
        if all(post.time for post in posts):
            posts.sort(key=lambda post: post.time.timestamp() if post.time else 0, reverse=True)
        found.append(replace(pages[0], posts=posts, remarks=[r for p in pages for r in p.remarks]))
    return found


class _Author(msgspec.Struct):
    id: str
    name: str


class _File(msgspec.Struct, rename="camel"):
    file_name: str = ""


class _Message(msgspec.Struct, rename="camel"):
    id: str
    timestamp: datetime
    author: _Author
    content: str = ""
    type: str = "Default"
    timestamp_edited: datetime | None = None
    attachments: list[_File] = []


class _Channel(msgspec.Struct, rename="camel"):
    id: str = ""
    category_id: str | None = None
    name: str | None = None
    type: str = ""


class _Export(msgspec.Struct):
    messages: list[_Message]
    channel: _Channel = msgspec.field(default_factory=_Channel)


def _export(text: str, where: str) -> Feed:
    try:
        export = msgspec.json.decode(text.encode("utf-8", "replace"), type=_Export)
    except (msgspec.DecodeError, RecursionError) as error:
        message = f"This is not a whole export of DiscordChatExporter's: {error}. Export it again."
        raise InputError(message) from None
    private = export.channel.type in _PRIVATE_CHANNELS
    posts = [
        FetchedPost(
            DISCORD,
            each.id,
            each.author.name,
            each.author.id,
            each.timestamp,
            each.timestamp_edited,
            each.content,
            private,
            tuple(quote(file.file_name) for file in each.attachments),
        )
        for each in export.messages
        if each.type in ("Default", "Reply", "19") and (each.content.strip() or each.attachments)
    ]
    return Feed(
        f"#{export.channel.name or export.channel.id}",
        where,
        posts,
        is_saved=True,
        channels=(export.channel.id, export.channel.category_id or ""),
    )
