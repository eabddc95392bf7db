"""A turn's rows on Orders as posts are entered: whose they are, and which post gave them."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import Self

from gmtools.core.orders import Stage
from gmtools.posts.orders.order_cell import OrderCell
from gmtools.posts.pasted_text import PostParser
from gmtools.posts.reposts import TYPED, Wording, fingerprint, squashed
from gmtools.workbook.gamebook import GameBook
from gmtools.workbook.order_sheet import priorities, turns
from gmtools.workbook.order_sheet.replacing import Answers
from gmtools.workbook.order_sheet.sources import Source, source_of
from gmtools.workbook.row import Row
from gmtools.workbook.sheets.world import Orders

UNKNOWN_MESSAGE = "00000000"
"""Gave the rows that have no Source. They may have come in one message or in several."""
_MESSAGES_COMPARED = 50
"""How many of a nation's messages a new one is compared with, so that time does not run away."""


class Standing(Wording):
    """A row of this turn that is not replaced."""

    number: int = 0
    priority: int = 0
    ruling: str = ""
    source: Source

    def posted_as(self, posted: str) -> Self:
        """A row from before there was a Source column is known by the line that it came from."""
        if posted:
            self.keys.add(fingerprint("posted:" + posted.rpartition("\n")[2]))
        return self


class Nation:
    """One nation's rows, by the number of their post."""

    def __init__(self) -> None:
        self.posts: dict[int, list[Standing]] = {}
        self.said: set[str] = set()
        """The keys of all its rows, those that are replaced too."""
        self.old_posts = ""
        """The posted words of its rows from before there was a Source column."""
        self.last_post = 0
        self._heard: list[list[int]] = []

    @property
    def rows(self) -> list[Standing]:
        return [row for rows in self.posts.values() for row in rows]

    def recent_posts(self) -> dict[int, list[Standing]]:
        if not self._heard:
            self._heard.append(list(self.posts))
        recent = {post for posts in self._heard[-_MESSAGES_COMPARED:] for post in posts}
        return {post: self.posts[post] for post in sorted(recent) if post in self.posts}

    def has_old_post(self, posted: Sequence[str]) -> bool:
        return any(posted) and _joined(posted) in self.old_posts

    def regroup(
        self, message: Sequence[Standing], dropped: Sequence[Standing], reposted: Sequence[int]
    ) -> None:
        """File the rows of a message, and those of the posts that it changes, under their posts."""
        changed = {*reposted, *(row.source.post for row in (*message, *dropped))}
        rows = dict.fromkeys([*message, *(r for post in changed for r in self.posts.pop(post, ()))])
        for row in dropped:
            del rows[row]
        for row in sorted(rows, key=lambda row: row.source.line):
            self.posts.setdefault(row.source.post, []).append(row)
        self.said.update(*(row.keys for row in message))
        self.last_post = max((self.last_post, *changed))
        if not all(row.is_note for row in message):
            self._heard.append(list({row.source.post for row in message}))


class Standings:
    """Numbers the rows that have no Priority, and marks those that an answer has replaced.

    `messages` gives the last turn in which each message was entered, by its fingerprint.
    """

    def __init__(self, book: GameBook) -> None:
        self._turn, self._begun = book.game.turn, book.next_stage is not Stage.ECONOMY
        now, later = turns.open_rows(book.tables, self._turn)
        answers, numbers = Answers(now, self._turn), priorities.numbered(now, later)
        answers.write_replaced()
        for row, number in numbers.items():
            row.put(Orders.priority, number)
        self.last_priority = max(numbers.values(), default=0)
        rows = book.tables[Orders].rows
        self.messages: dict[str, int] = {}
        for source in filter(None, map(source_of, rows)):
            for message in source.messages:
                if self.messages.get(message) != self._turn:
                    self.messages[message] = source.turn
        self.desk = PostParser(book.game, (row[Orders.order] for row in answers.standing))
        self.nations: defaultdict[str, Nation] = defaultdict(Nation)
        self._read(now, set(answers.standing), numbers)

    def entry(self, text: str) -> OrderCell | None:
        entry = self.desk.lines.attempt(text)
        return entry if isinstance(entry, OrderCell) else None

    def _read(self, rows: list[Row], standing: set[Row], numbers: dict[Row, int]) -> None:
        above, seen = dict[str, str](), set[tuple[str, Source]]()
        old_posts: defaultdict[str, list[str]] = defaultdict(list)
        for row in rows:
            known = self.desk.names.nations.named(row[Orders.nation])
            name = known[0] if len(known) == 1 else row[Orders.nation]
            nation, text = self.nations[name], row[Orders.order]
            found = Standing(text, self.entry(text), row[Orders.secret])
            found.number, found.priority, found.ruling = (
                row.number,
                numbers[row],
                row[Orders.ruling],
            )
            found.source = Source(self._turn, TYPED, 0, found.key)
            source, posted = source_of(row), squashed(row[Orders.posted])
            shares_a_line = row[Orders.read_as] and squashed(text) in above.get(name, "")
            if not source and (posted or shares_a_line):
                above[name] = posted or above[name]
                source = Source(self._turn, 1, row.number, found.key, found.secret)
                source = replace(source, messages=(UNKNOWN_MESSAGE,))
            if source and source.turn == self._turn and (name, source) not in seen:
                found.source = source  # A second row with the same Source is the GM's copy.
                seen.add((name, source))
            if UNKNOWN_MESSAGE in found.source.messages:
                old_posts[name].append(posted)
                found.posted_as(row[Orders.posted])
            found.keys.add(found.source.words)
            found.settled = self._begun and bool(row[Orders.result])
            nation.said |= found.keys
            nation.last_post = max(nation.last_post, found.source.post)
            if row in standing:
                nation.posts.setdefault(found.source.post, []).append(found)
        for name, nation in self.nations.items():
            nation.old_posts = _joined(old_posts[name])
            for post in nation.posts.values():
                post.sort(key=lambda row: (row.source.line, row.priority))


def _joined(posted: Sequence[str]) -> str:
    return "\0".join(["", *filter(None, map(squashed, posted)), ""])
