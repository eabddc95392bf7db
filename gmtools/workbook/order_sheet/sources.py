"""The Source cell of an order: the post that it came in, and what it said there."""

import re
from dataclasses import dataclass

from gmtools.workbook.row import Row
from gmtools.workbook.sheets.world import Orders

_FORM = re.compile(
    r"turn (\d{1,9}), post (\d{1,9}), line (\d{1,9}) #(\w{8})(!?)(\??)"
    r"((?: \w{8})*)(?: unless((?: \w{8})+))?"
)
QUESTION = "question"
"""In place of the words, in the row that asks whether a message adds or replaces."""


@dataclass(frozen=True)
class Source:
    """A nation's posts of a turn are numbered from 1, and a repost takes over the number.

    `words`, `secret` and `held` are the order as it was posted, whatever the GM has made of it
    since. `messages` are the fingerprints of those that gave it, so that none is entered twice.
    The order stands `unless` the GM answers that one of those later messages replaces it.
    """

    turn: int
    post: int
    line: int
    words: str
    secret: bool = False
    held: bool = False
    messages: tuple[str, ...] = ()
    unless: tuple[str, ...] = ()

    def __str__(self) -> str:
        marks = "!" * self.secret + "?" * self.held
        start = f"turn {self.turn}, post {self.post}, line {self.line} #{self.words}{marks}"
        return " ".join((start, *self.messages, *(("unless", *self.unless) if self.unless else ())))


def source_of(row: Row) -> Source | None:
    """None for a row that the GM typed, or that was entered before there was a Source column."""
    cell = row.saved(Orders.source)
    if not (match := isinstance(cell, str) and _FORM.fullmatch(cell)):
        return None
    turn, post, line, words, secret, held, messages, unless = match.groups("")
    lists = tuple(messages.split()), tuple(unless.split())
    return Source(int(turn), int(post), int(line), words, bool(secret), bool(held), *lists)
