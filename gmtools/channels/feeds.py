"""What every source of posts supplies, whether it is a thread, a channel or a saved page."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime

DISCORD, XENFORO, PHPBB, NATIONSTATES = "Discord", "XenForo", "phpBB", "NationStates"


@dataclass(frozen=True)
class FetchedPost:
    """`id` is unique within the `service`. `text` is in any markup that `posts.markup` reads.

    A time lacks a zone only if the page names none. It is None if it cannot be read.
    """

    service: str
    id: str
    author: str
    author_id: str
    time: datetime | None
    edited: datetime | None
    text: str
    private: bool = False
    unread: tuple[str, ...] = ()
    """In words, what else it holds that may be orders, such as a file."""

    @property
    def key(self) -> str:
        return f"{self.service} {self.id}"


@dataclass
class Feed:
    """One thread, conversation or channel. `where` is the cell or the file that names it.

    `posts` come newest first, and are taken only as far back as the turn goes, so a source should
    fetch a page only when it is reached. It raises InputError if it cannot.
    """

    name: str
    where: str
    posts: Iterable[FetchedPost]
    is_saved: bool = False
    """Whether it comes from a file, which may be out of date or lack some of the turn's posts."""
    start: str = ""
    """The id of the post that its address points at. A source may set this as it goes."""
    remarks: list[str] = field(default_factory=list)
    """What the GM should hear of it. A source may add to these as it goes."""
    channels: tuple[str, ...] = ()
    """Of an export: the id of its channel on Discord, and of what that lies in."""
