"""Opens the files and folders that hold players' posts."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from gmtools.actions.open_book import PathLike
from gmtools.channels.feeds import Feed
from gmtools.hosts import text_files
from gmtools.hosts.files import read_bytes
from gmtools.posts.pasted_text import Paste
from gmtools.problems import Findings


class Posts(NamedTuple):
    """`feeds` are the saved pages and exports, and `pastes` all other texts."""

    pastes: list[Paste]
    feeds: list[Feed]


def posts_in(
    paths: Iterable[PathLike], text: str | None = None, may_be_empty: bool = False
) -> Posts:
    """Raises InputError with each that cannot be read."""
    from gmtools.channels import saved  # A resolve reads no page.

    pastes, feeds, findings = list[Paste](), list[tuple[float, Feed]](), Findings()

    def take(paste: Paste, time_saved: float) -> None:
        if (feed := saved.feed_in(paste.text, paste.where)) is None:
            pastes.append(paste)
            return
        if "secret" in paste.name.casefold() and feed.channels:  # An export does not say so itself.
            feed.posts = [replace(post, private=True) for post in feed.posts]
        feeds.append((time_saved, feed))

    for path in dict.fromkeys(map(Path, paths)):
        with findings.gathering(path):
            for file in text_files.post_files(path, may_be_empty):
                with findings.gathering(file):
                    words = text_files.decode_post(saved.unpacked(read_bytes(file)))
                    take(Paste(words, where=str(file), name=file.stem), file.stat().st_mtime)
    if text is not None:
        with findings.gathering():
            take(Paste(text), float("inf"))
    findings.stop_on_problems()
    return Posts(pastes, saved.joined(feed for _, feed in sorted(feeds, key=lambda f: f[0])))
