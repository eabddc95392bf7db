"""Fetches this turn's posts from the places that the workbook names."""

from collections.abc import Callable, Iterable, Iterator

from gmtools.actions.add_orders import Received, receive_feeds
from gmtools.actions.forum_feeds import forum_feeds
from gmtools.actions.open_book import Book, OpenBook
from gmtools.channels.feeds import FetchedPost
from gmtools.problems import InputError, Problem
from gmtools.workbook.gamebook import GameBook
from gmtools.workbook.sheets.collected import Collected

_POSTS_ON_A_PAGE = 20


def collect(
    book: Book, *, dry_run: bool = False, progress: Callable[[str], None] | None = None
) -> Received:
    """Make rows on Orders from the posts of this turn that are new or have been edited.

    Late posts, and those of people who are not players, are set apart on the sheet Collected.
    Raises InputError, with nothing written, if no source can be read.
    """
    from gmtools.actions.discord_feeds import discord_feeds  # No other button is to wait for it.

    opened = OpenBook(book, to_change=not dry_run)
    loaded = GameBook(opened.host, with_orders=False)
    feeds = forum_feeds(loaded, opened.folder)
    feeds += discord_feeds(loaded)
    if not (feeds or loaded.tables[Collected].rows):
        message = "nothing says where the players post. Give your Thread, or your Discord Orders."
        raise InputError([Problem(loaded.settings.table.title, message)])
    for feed in (feed for feed in feeds if not feed.is_saved):
        feed.posts = _told(feed.posts, f"reading {feed.name}", progress or opened.tell)
    return receive_feeds(opened, loaded, feeds, dry_run)


def _told(
    posts: Iterable[FetchedPost], doing: str, progress: Callable[[str], None]
) -> Iterator[FetchedPost]:
    progress(doing)
    for count, post in enumerate(posts, 1):
        yield post
        if count % _POSTS_ON_A_PAGE == 0:
            progress(f"{doing}: {count:,} posts so far")
