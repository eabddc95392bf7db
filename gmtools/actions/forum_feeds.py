"""The thread, and the folder of saved pages, that Settings names."""

import os
from pathlib import Path

from gmtools.actions.post_files import posts_in
from gmtools.channels.feeds import Feed
from gmtools.problems import InputError, Problem, quote
from gmtools.workbook.gamebook import GameBook
from gmtools.workbook.sheets.rules import SAVED_PAGES, THREAD


def forum_feeds(book: GameBook, beside: Path | None) -> list[Feed]:
    """`beside` is the workbook's own folder."""
    # No other button is to wait for these.
    from gmtools.channels.forums.addresses import thread_address
    from gmtools.channels.forums.fetching import thread_feed

    address = thread_address(book.settings[THREAD])
    feeds = [thread_feed(address, book.settings.where(THREAD))] if address else []
    return feeds + _saved(book, beside)


def _saved(book: GameBook, beside: Path | None) -> list[Feed]:
    if not (typed := book.settings[SAVED_PAGES].strip('"')):
        return []
    folder = (beside or Path()) / typed
    if not os.path.isdir(folder):  # noqa: PTH112  # Path's own test fails on too long a name.
        message = f"there is no folder {quote(typed)} beside the workbook. Make it, or clear this."
        raise InputError([Problem(book.settings.where(SAVED_PAGES), message)])
    pastes, feeds = posts_in([folder], may_be_empty=True)
    for paste in pastes:
        book.findings.warn(paste.where, "this is no page of a forum, and was not read.")
    return feeds
