"""The address at which a GM starts a private message to a player."""

import re
from typing import NamedTuple
from urllib.parse import quote, urlencode

from gmtools.channels.web import host_of
from gmtools.core.publishing import Format

_XENFORO = re.compile(r"(.*?(?:/|/index\.php\?))(?:threads|posts)/")
_PHPBB = re.compile(r"(.*/)viewtopic\.php")


class Link(NamedTuple):
    words: str
    url: str


def thread_address(typed: str) -> str:
    """A GM may leave out https://."""
    bare = typed.strip("<>")
    return bare if "://" in bare or not bare else f"https://{bare}"


def is_at(site: str, address: str) -> bool:
    return f".{host_of(address)}".endswith(f".{site}")


def message_link(
    thread: str, format: Format, player: str, profile: str, subject: str
) -> Link | None:
    """The forum is told by its `thread`, or else by the format. `profile` is a number on phpBB."""
    name, thread = re.sub("^(@|/?u/)", "", player), thread if host_of(thread) else ""
    if is_at("nationstates.net", thread) or format is Format.NATIONSTATES:
        nation = quote(name.lower().replace(" ", "_"), safe=",")
        url = f"https://www.nationstates.net/page=compose_telegram?tgto={nation}"
        return Link("Copy and open a telegram", url)
    if is_at("reddit.com", thread) or (format is Format.REDDIT and not thread):
        query = urlencode({"to": name, "subject": subject})
        return Link("Copy and open a message", f"https://www.reddit.com/message/compose/?{query}")
    if board := _PHPBB.match(thread):
        if profile:
            url = f"{board[1]}ucp.php?i=pm&mode=compose&u={quote(profile)}"
            return Link("Copy and open a message", url)
        query = urlencode({"mode": "viewprofile", "un": name})
        return Link("Copy and open their profile", f"{board[1]}memberlist.php?{query}")
    if board := _XENFORO.match(thread):
        query = ("&" if "?" in board[1] else "?") + urlencode({"to": name, "title": subject})
        return Link("Copy and open a conversation", f"{board[1]}conversations/add{query}")
    return None
