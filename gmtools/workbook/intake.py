"""Enters posts on the Orders sheet, each in place of its nation's earlier one."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

from gmtools import english, limits
from gmtools.cells import address
from gmtools.model.commands import Command
from gmtools.model.orders import Order, Ruling, Status
from gmtools.model.stages import Stage
from gmtools.orders.entries import Entry
from gmtools.orders.posts.items import Item
from gmtools.orders.posts.prose import Verdict
from gmtools.orders.posts.reading import Desk, Paste, ReadPost
from gmtools.orders.rulings import ASK, REPLACED, is_replaced, read_ruling
from gmtools.problems import InputError, Problem, Unreadable, quote
from gmtools.workbook.gamebook import GameBook
from gmtools.workbook.sheets.world import Orders

_ADDS = re.compile(
    r"\b(in addition|additional(ly)?|on top of|forgot|as well as)\b|^\W*also\b", re.I
)


@dataclass
class _Standing:
    """A row of this turn. One that is `settled` has been acted on, in an earlier stage."""

    number: int
    text: str
    ruling: str
    posted: str
    settled: bool = False


@dataclass(frozen=True)
class Entered:
    """One new row. Its `question` is what the GM must settle before the turn can be resolved."""

    row: int
    cell: str
    nation: str
    order: str
    read_as: str
    secret: bool
    question: str


class Intake:
    """The edits are left with the book's tables."""

    def __init__(self, book: GameBook) -> None:
        self.entered: list[Entered] = []
        self.warnings: list[Problem] = []
        self.replaced: list[int] = []
        self._table, self._turn = book.tables[Orders], book.game.turn
        rows = [
            row
            for row in self._table.rows
            if row[Orders.turn] in (None, self._turn) and not is_replaced(row[Orders.ruling])
        ]
        self._desk = Desk(book.game, (row[Orders.order] for row in rows))
        self._standing: defaultdict[str, list[_Standing]] = defaultdict(list)
        for row in (row for row in rows if row[Orders.order]):
            settled = book.next_stage is not Stage.ECONOMY and bool(row[Orders.result])
            cells = (row[Orders.order], row[Orders.ruling], row[Orders.posted])
            known = self._desk.names.nations.named(row[Orders.nation])
            nation = known[0] if len(known) == 1 else row[Orders.nation]
            self._standing[nation].append(_Standing(row.number, *cells, settled))
        self._nations = book.game.nations

    def enter(self, pastes: Sequence[Paste]) -> None:
        posts = self._desk.read(pastes)
        latest = {p.nation: at for at, p in enumerate(posts) if p.has_orders and not p.paste.add}
        known = {nation: at for nation, at in latest.items() if self._is_entered(posts[at])}
        for at, post in enumerate(posts):
            last = known.get(post.nation, -1)
            if at == last:
                self._tell(post, "is on Orders already, and was not entered again.")
            elif at > last and (post.has_orders or not self._is_entered(post)):
                self._enter(post)
        if (count := sum(map(len, self._standing.values()))) > limits.ORDERS_IN_A_TURN:
            raise InputError(
                f"{count:,} orders in a turn would be over the limit of"
                f" {limits.ORDERS_IN_A_TURN:,}."
            )

    def _enter(self, post: ReadPost) -> None:
        earlier = [
            row
            for row in self._standing[post.nation]
            if not row.settled and not self._is_the_gms(row)
        ]
        for remark in dict.fromkeys(post.remarks):
            self._tell(post, remark)
        if not post.has_orders:
            self._enter_talk(post, earlier)
        elif earlier and not post.paste.add and post.nation in self._nations:
            self._replace(post, earlier)
        for item in post.items:
            self._append(post.nation, item)

    def _is_entered(self, post: ReadPost) -> bool:
        """Whether this very post stands, however the GM has mended its rows since."""
        rows = [row for row in self._standing[post.nation] if not self._is_the_gms(row)]
        new = _squashed(item.posted for item in post.items)
        if not post.has_orders:
            return bool(new) and new in _squashed(row.posted for row in rows)
        later = rows[len(post.items) :]
        same = new == _squashed(row.posted for row in rows[: len(post.items)])
        return same and not any(map(self._is_an_order, later))

    def _tell(self, post: ReadPost, remark: str) -> None:
        self.warnings.append(Problem(post.paste.where, f"the post of {post.nation} {remark}"))

    def _entry(self, row: _Standing) -> Entry | None:
        entry = self._desk.lines.attempt(row.text)
        return entry if isinstance(entry, Entry) else None

    def _is_the_gms(self, row: _Standing) -> bool:
        """Not if a player slipped it into a post."""
        entry = self._entry(row)
        return bool(entry and entry.commands[0].from_the_gm and not row.posted)

    def _enter_talk(self, post: ReadPost, earlier: list[_Standing]) -> None:
        """A post with no orders replaces none, but it may take one back."""
        for item in post.items if earlier else ():
            if item.verdict is Verdict.DENIAL:
                item.hold("it may take back an order of the nation's earlier post")
        if post.items or post.paste.nation or post.paste.name:
            kept = ", so its earlier ones stand" if earlier else ""
            asks = any(item.question for item in post.items)
            which = "that can be read" if asks else "outside quotes and strike-outs"
            self._tell(post, f"has no orders {which}{kept}.")

    def _replace(self, post: ReadPost, earlier: list[_Standing]) -> None:
        for row in earlier:
            ruling = f"{REPLACED} (was: {row.ruling})" if row.ruling else REPLACED
            self._table.set_cell(row.number, Orders.turn, self._turn)
            self._table.set_cell(row.number, Orders.ruling, ruling)
            self._table.set_cell(row.number, Orders.status, Status.SKIPPED.value)
            self._table.set_cell(row.number, Orders.result, "Replaced by a later post.")
        gone = {row.number for row in earlier}
        self.replaced += sorted(gone)
        self._standing[post.nation] = [
            r for r in self._standing[post.nation] if r.number not in gone
        ]
        remark = f"replaces {english.count(len(earlier), 'row')}, from row {earlier[0].number}."
        if ruled := [
            str(row.number) for row in earlier if row.ruling and not row.ruling.startswith(ASK)
        ]:
            remark += f" Your ruling in row {english.join(ruled)} is not carried over."
        only_secrets = all(item.secret for item in post.items if item.is_order)
        if only_secrets or any(_ADDS.search(item.text) for item in post.items):
            remark += " It may be meant to add to them: if so, clear their Ruling cells."
        self._tell(post, remark)

    def _append(self, nation: str, item: Item) -> None:
        text = f"note: {item.text}" if item.is_note else item.text
        ruling = f"{ASK}: {item.held}" if item.held else ""
        number = self._table.append(
            {
                Orders.turn: self._turn,
                Orders.nation: nation,
                Orders.order: text,
                Orders.secret: item.secret,
                Orders.ruling: ruling,
                Orders.read_as: item.reading,
                Orders.posted: item.posted,
            }
        )
        self._standing[nation].append(_Standing(number, text, ruling, item.posted))
        column, question = Orders.secret if item.entry else Orders.order, item.question
        if nation not in self._nations and not (item.entry and item.entry.commands[0].from_the_gm):
            unknown = self._desk.names.nations.complaint(nation)
            column, question = (
                Orders.nation,
                unknown if nation else "no heading says whose this is.",
            )
        elif item.held:
            column = Orders.ruling
            question = f"{quote(text)} waits for you: {question} Clear this cell, or write skip."
        cell = address(self._table.title, number, self._table.positions[column])
        self.entered.append(
            Entered(number, cell, nation, text, item.reading, item.secret, question)
        )

    def heard_from(self) -> set[str]:
        """The nations that have sent more than talk."""
        return {
            nation
            for nation, rows in self._standing.items()
            if any(self._is_an_order(row) for row in rows)
        }

    def _is_an_order(self, row: _Standing) -> bool:
        return not row.text.startswith("note:") and not self._is_the_gms(row)

    def clear_orders(self) -> Iterator[Order[Command]]:
        """The turn's orders that wait for no answer."""
        for nation in self._nations:
            for row in self._standing[nation]:
                with suppress(Unreadable):
                    yield from _orders(nation, row, self._entry(row), read_ruling(row.ruling))


def _orders(
    nation: str, row: _Standing, entry: Entry | None, ruling: Ruling
) -> Iterator[Order[Command]]:
    for n, command in enumerate(entry.commands if entry else ()):
        member = entry.member if entry else ""
        yield Order(
            member or nation, command, False, ruling, row.number * 100 + n, nation if member else ""
        )


def _squashed(texts: Iterable[str]) -> str:
    return "".join("".join(texts).split())
