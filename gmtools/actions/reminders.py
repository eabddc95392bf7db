"""While a turn is open: reminders for those with no orders, and receipts for those with some.

A receipt says only how a player's words were read. It has no outcome, and nothing of the GM's.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from gmtools import english, times
from gmtools.actions.copy_page import copy_page
from gmtools.actions.open_book import Book, OpenBook, as_it_stands
from gmtools.actions.outgoing import Outgoing
from gmtools.actions.turn_reports import post_limit
from gmtools.cells import Host
from gmtools.core.orders import Command, Note, Order
from gmtools.core.publishing import Format, Paper
from gmtools.core.remarks import PASS
from gmtools.hosts import outputs
from gmtools.mechanics.players import conduct
from gmtools.names import alphabetical
from gmtools.problems import Problem
from gmtools.reports.formats import FORMATS, markup_for
from gmtools.reports.long_posts import joined, split
from gmtools.reports.markup import Markup
from gmtools.workbook import game_over
from gmtools.workbook.collecting.clock import Clock
from gmtools.workbook.game_tables import GameTables
from gmtools.workbook.gamebook import GameBook
from gmtools.workbook.order_sheet import own_words
from gmtools.workbook.sheets.rules import UPDATE_FORMAT
from gmtools.workbook.sheets.world import Orders
from gmtools.workbook.table import Row

_LONGEST_NOTE, _MOST_NOTES = 120, 8


@dataclass
class _Reading:
    """What became of one nation's rows."""

    orders: list[str] = field(default_factory=list)
    unclear: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    has_more: bool = False
    """Whether the GM has typed something for it that cannot be read yet."""


class OpenTurn:
    """Questions on Orders may still wait. Raises InputError for any other problem."""

    def __init__(self, book: Book, markup: Markup | None) -> None:
        opened = OpenBook(as_it_stands(book))
        loaded = self._book = GameBook(opened.host, lenient=True)
        game_over.stop_if_over(loaded.settings)
        clock, findings = Clock(loaded.tables, loaded.game.turn), loaded.findings
        prefix = f"{loaded.tables[Orders].title}!"
        self._asked = {p.where for p in findings.problems if p.where.startswith(prefix)}
        findings.problems = [p for p in findings.problems if p.where not in self._asked]
        findings.problems += clock.problems
        findings.stop_on_problems()
        self._markup = markup or FORMATS[loaded.settings[UPDATE_FORMAT]]
        limit = self._markup.limit if self._markup.format is Format.DISCORD else None
        self._limit = post_limit(loaded.settings, self._markup, limit)
        self._turn, self.nations = loaded.game.turn, loaded.game.nations
        self._closing = ""
        if clock.deadline and not clock.is_late(times.now()):
            self._closing = f"Orders close on {clock.in_words(clock.deadline)}."
        self.warnings: list[Problem] = opened.warnings()
        self._readings: defaultdict[str, _Reading] = defaultdict(_Reading)
        for row, orders in loaded.orders.readings:
            if nation := loaded.names.nations.sole(row[Orders.nation]):
                self._take(row, orders, self._readings[nation])

    def _take(self, row: Row, orders: list[Order[Command]], reading: _Reading) -> None:
        """Words are quoted only from a post. A row that the GM typed may be about the player."""
        is_posted = row.is_filled(Orders.own_words)
        words = own_words.of_row(row, self._book.names.nations) if is_posted else ""
        own = [order for order in orders if not isinstance(order.command, Note)]
        if any(order.command.from_the_gm for order in own):
            return
        if PASS.match(row[Orders.order]):
            reading.orders.append("pass")
        elif own and not (is_posted and self._is_a_question(row)):
            reading.orders += (o.wording + " (secret)" * o.secret for o in own)
        elif self._is_a_question(row):
            reading.unclear += filter(None, [words])
            reading.has_more |= not words
        elif words:
            reading.notes.append(words[:_LONGEST_NOTE] + "…" * (len(words) > _LONGEST_NOTE))

    def _is_a_question(self, row: Row) -> bool:
        return any(
            row.where(c) in self._asked for c in (Orders.order, Orders.ruling, Orders.secret)
        )

    @property
    def _players(self) -> list[str]:
        """The nations that may give orders, and that the autopilot does not play."""
        game = self._book.game
        active = (n for n in game.nations_in_play() if not conduct.is_suspended(n, game.turn))
        played = conduct.played(game)
        return alphabetical(nation.name for nation in active if nation.name in played)

    def _has_posted(self, nation: str) -> bool:
        return bool(self._readings[nation].orders or self._readings[nation].unclear)

    @property
    def _awaited(self) -> list[str]:
        waiting = (name for name in self._players if not self._has_posted(name))
        return [name for name in waiting if not self._readings[name].has_more]

    def _text(self, paper: Paper, nation: str, parts: Iterable[str]) -> Outgoing:
        game = self._book.game
        title = ": ".join(filter(None, (game.title, f"{paper.capitalize()} for turn {self._turn}")))
        text = "\n\n".join(p.strip("\n") for p in (self._markup.bold(title), *parts) if p) + "\n"
        posts = tuple(split(text, self._markup, self._limit))
        return Outgoing(self._turn, paper, posts, nation, nation and game.nations[nation].player)

    def _list(self, heading: str, lines: list[str]) -> list[str]:
        return [self._markup.text(heading), self._markup.bullets(lines)] if lines else []

    def _notes(self, nation: str) -> list[str]:
        notes = english.shortened(self._readings[nation].notes, _MOST_NOTES)
        return self._list("These words were not taken for orders:", notes)

    def public_reminder(self) -> Outgoing | None:
        """One post that names all who are awaited."""
        awaited = self._awaited
        players = ((name, self.nations[name].player) for name in awaited)
        lines = [f"{name} ({player})" if player else name for name, player in players]
        parts = [
            *self._list("No orders have come yet from:", lines),
            self._markup.text(self._closing),
        ]
        return self._text(Paper.REMINDER, "", parts) if awaited else None

    def reminders(self) -> list[Outgoing]:
        """A private one for each who is awaited."""
        words = self._markup.text
        return [
            self._text(
                Paper.REMINDER,
                name,
                [
                    words(f"No orders have come yet from {name}. {self._closing}".strip()),
                    *self._notes(name),
                ],
            )
            for name in self._awaited
        ]

    def receipts(self) -> list[Outgoing]:
        return [self._receipt(name) for name in self._players if self._has_posted(name)]

    def _receipt(self, nation: str) -> Outgoing:
        reading = self._readings[nation]
        parts = [
            *self._list(f"The orders of {nation} were read as:", reading.orders),
            *self._list("These were not clear, and the GM will look at them:", reading.unclear),
            *self._notes(nation),
            self._markup.text(
                "This does not say that an order is allowed. If one is wrong, say so."
            ),
        ]
        return self._text(Paper.RECEIPT, nation, parts)


def remind(book: Book, *, format: str | None = None) -> list[Outgoing]:
    """The texts for a GM to copy: a public reminder, if anyone is awaited, and each receipt."""
    turn = OpenTurn(book, markup_for(format) if format else None)
    return [*filter(None, [turn.public_reminder()]), *turn.receipts()]


def in_one_text(texts: Iterable[Outgoing]) -> str:
    """Each under a line that says whom it is for."""

    def with_its_line(text: Outgoing) -> str:
        to = f"send it only to {text.player or 'its player'}" if text.nation else "for everyone"
        return f"===== {text.title}: {to} =====\n\n{joined(text.posts)}\n"

    return "".join(map(with_its_line, texts)) or "There is nobody to remind.\n"


def write_page_to_copy(host: Host, path: Path) -> list[Problem] | None:
    """Those texts, each with a Copy button. Gives the warnings, or None if there is no text."""
    if not (texts := remind(host)):
        return None
    format = GameTables(host).settings[UPDATE_FORMAT]
    return outputs.write(path, copy_page(host, texts, format).encode("utf-8"))
