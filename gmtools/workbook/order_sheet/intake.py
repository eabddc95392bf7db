"""Enters posts on the Orders sheet. A later message adds orders, and a repost replaces them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from gmtools import limits
from gmtools.cells import position
from gmtools.core.orders import Command, Note, Order
from gmtools.posts import reposts
from gmtools.posts.items import Item, note
from gmtools.posts.orders.rulings import read_ruling
from gmtools.posts.pasted_text import Paste, ReadPost
from gmtools.posts.prose.talk import SentenceKind
from gmtools.posts.reposts import TYPED, Comparison
from gmtools.problems import InputError, Problem, Unreadable, quote
from gmtools.workbook.gamebook import GameBook
from gmtools.workbook.messages import Messages
from gmtools.workbook.order_sheet import checks, quotes
from gmtools.workbook.order_sheet.write_rows import (
    UNKNOWN_MESSAGE,
    Entered,
    Message,
    RowWriter,
    StandingRow,
    TurnRows,
)
from gmtools.workbook.sheets.world import Orders

_A_ROW = 100
"""The room for one row's orders, in the numbers that tell them apart."""


class Intake:
    """The edits are left with the book's tables."""

    def __init__(self, book: GameBook) -> None:
        self.warnings: list[Problem] = []
        self._turn, self._playing = book.game.turn, book.game.nations
        self._tables, self._sheet = book.tables, TurnRows(book)
        self._writer = RowWriter(book, self._sheet)
        self.replaced, self.reopened = self._writer.replaced, self._writer.reopened
        self._pasted: dict[str, int] = {}
        """The place of each message among those being entered, by its fingerprint."""

    @property
    def entered(self) -> list[Entered]:
        return list(self._writer.entered.values())

    def enter(self, pastes: Sequence[Paste]) -> None:
        posts = self._sheet.desk.read(pastes)
        places = (-1 if post.paste.is_deleted else at for at, post in enumerate(posts))
        self._pasted = dict(zip(_fingerprints(posts), places, strict=True))
        for item in (item for post in posts for item in post.items):
            self._recall(item)
        with_orders = Counter(post.nation for post in posts if post.has_orders)
        Messages(self._tables).list_questions(self._turn, self._questions_in(posts))
        for post, fingerprint in zip(posts, self._pasted, strict=True):
            turn = self._sheet.messages.get(fingerprint, self._turn)
            if turn != self._turn and with_orders[post.nation] > 1:
                _hold_orders(post, f"the same post was entered for turn {turn}")
            self._take(post, Message(post.nation, fingerprint, _rows_for(post.items)))
        quotes.offer_column(self._tables[Orders])
        count = sum(len(nation.rows) for nation in self._sheet.nations.values())
        if count > limits.ORDERS_IN_A_TURN:
            raise InputError(
                f"{count:,} orders in a turn would be over the limit of"
                f" {limits.ORDERS_IN_A_TURN:,}."
            )

    def _questions_in(self, posts: Sequence[ReadPost]) -> Iterator[tuple[str, str]]:
        """Those for the GM that are not on Orders yet, nor in a post of an earlier turn."""
        for post, fingerprint in zip(posts, self._pasted, strict=True):
            if not post.has_orders or self._sheet.messages.get(fingerprint) in (None, self._turn):
                asked = _rows_for([item for item in post.items if item.asks_the_gm])
                for row, item in asked.items():
                    if row.key not in self._sheet.nations[post.nation].said:
                        yield post.nation, item.words or item.text

    def _recall(self, item: Item) -> None:
        """A wording of the GM's says what the words mean. Any other doubt about them stays."""
        if item.group and item.question:
            is_a_reason = item.group.startswith("it ")
            item.hold(item.group if is_a_reason else f"it stands under {quote(item.group)}")
        if item.entry is None and (entry := self._sheet.wordings.recall(item.text)):
            is_a_note = isinstance(entry.commands[0], Note)
            item.entry, item.complaint, item.choices = entry, "", ()
            item.secret |= entry.secret
            item.verdict = SentenceKind.TALK if is_a_note else SentenceKind.ATTEMPT

    @property
    def asked(self) -> dict[int, Item | None]:
        """The rows that are questions, and then the notes that may be orders, with their items."""
        items = self._writer.items
        rows = [row.row for row in self.entered if row.question] + self._sheet.unread
        rows += (position(problem.where.rpartition("!")[2])[0] for problem in self.reopened)
        rows += (row for row, item in items.items() if item.is_note and item.choices)
        return {row: items.get(row) for row in rows}

    def _take(self, post: ReadPost, message: Message) -> None:
        nation = self._sheet.nations[post.nation]
        is_talk = all(item.is_note for item in post.items) and not post.intent.replaces
        is_talk &= not post.intent.struck
        is_known = self._sheet.messages.get(message.fingerprint) == self._turn
        if post.paste.is_deleted:
            return self._take_deletion(post, message)
        if is_known and post.paste.post:
            return self._take_edit(post, message)
        is_known = is_known or nation.has_old_post([item.posted for item in post.items])
        if is_talk or (is_known and not self._goes_back_to(post, message)):
            new = {r: i for r, i in message.items.items() if i.is_note and r.key not in nation.said}
            if post.items and not (is_talk and new):
                self._tell(post, "is on Orders already, and was not entered again.")
            else:
                self._remark_on(post)
            found = self._overruled(post, message) if post.paste.replace else Comparison()
            message, found = replace(message, items=new), replace(found, kept={}, reposted=[])
        else:
            self._remark_on(post)
            found = self._compare(post, message, is_known)
        if not found.reposted and nation.posts:
            _hold_denials(message)
        self._report(post, message, found)
        return self._writer.write(message, found)

    def _take_edit(self, post: ReadPost, message: Message) -> None:
        """An edit replaces what that post gave. The GM is asked where another message has a say."""
        nation = self._sheet.nations[post.nation]
        own = [row for row in nation.rows if message.fingerprint in row.source.messages]
        found = reposts.editing(list(message.items), own)
        found.doubtful = [r for r in found.dropped if r.source.messages[1:] and not r.is_note]
        found.dropped = [row for row in found.dropped if row not in found.doubtful]
        found.reposted = sorted({row.source.post for row in own} - {TYPED})
        gone = nation.said.difference(*(row.keys for row in nation.rows))
        others = [row for row in nation.rows if row not in own and not row.is_note]
        new = [row for row in message.items if row not in found.kept and not row.is_note]
        found.echoes = reposts.rivals(new, others)
        for row in (row for row in new if row.key in gone):
            message.items[row].hold("it was replaced before this post was edited")
        self._remark_on(post, others_stand=False)
        if found.dropped:
            self._tell(post, f"was edited, and replaces {_rows(found.dropped)}.")
        self._writer.write(message, found)

    def _take_deletion(self, post: ReadPost, message: Message) -> None:
        """Its orders become questions, but for those that another post has repeated."""
        self._tell(post, "has been deleted.")
        for row in self._sheet.nations[post.nation].rows:
            if set(row.source.messages) == {message.fingerprint} and not row.is_note:
                (item := note(row.text)).hold("its post has been deleted")
                self._writer.repeat(row, item, message.fingerprint)

    def _goes_back_to(self, post: ReadPost, message: Message) -> bool:
        """Whether a message that was since replaced is given again, on its own."""
        if len(self._pasted) > 1 or post.paste.add:
            return False
        nation = self._sheet.nations[post.nation]
        gone = nation.said.difference(*(row.keys for row in nation.rows))
        return any(row.key in gone and not row.is_note for row in message.items)

    def _compare(self, post: ReadPost, message: Message, is_known: bool) -> Comparison[StandingRow]:
        posts, rows = self._sheet.nations[post.nation].recent_posts(), list(message.items)
        if post.paste.add or post.nation not in self._playing:
            return reposts.adding(rows, posts)
        if post.paste.replace and (found := self._overruled(post, message)).reposted:
            return found
        found = reposts.compare(
            rows, posts, replace(post.intent, replaces=post.intent.replaces or is_known)
        )
        givers = {giver for row in found.dropped for giver in row.source.messages}
        place = self._pasted[message.fingerprint]
        if overtaken := any(self._pasted.get(giver, 0) > place for giver in givers):
            for item in (item for row, item in message.items.items() if row not in found.kept):
                item.hold("" if item.is_note else "a later post may have replaced it")
        if is_known or overtaken or (UNKNOWN_MESSAGE in givers and not post.intent.replaces):
            found.doubtful += (row for row in found.dropped if not row.is_note)
            found.dropped = []
        return found

    def _overruled(self, post: ReadPost, message: Message) -> Comparison[StandingRow]:
        """The GM has said that it replaces all but what is being entered along with it."""
        if not post.has_orders:
            return Comparison()

        def is_stale(row: StandingRow) -> bool:
            return all(
                m == message.fingerprint or m not in self._pasted for m in row.source.messages
            )

        posts = self._sheet.nations[post.nation].recent_posts().items()
        stale = {number: left for number, rows in posts if (left := list(filter(is_stale, rows)))}
        return reposts.replacing(list(message.items), stale)

    def _remark_on(self, post: ReadPost, others_stand: bool = True) -> None:
        for remark in dict.fromkeys(post.remarks):
            self._tell(post, remark)
        if not post.has_orders and (post.items or post.paste.nation or post.paste.name):
            has_others = others_stand and self._sheet.nations[post.nation].posts
            kept = ", so its earlier ones stand" if has_others else ""
            asks = any(item.question for item in post.items)
            which = "that can be read" if asks else "outside quotes and strike-outs"
            self._tell(post, f"has no orders {which}{kept}.")

    def _report(self, post: ReadPost, message: Message, found: Comparison[StandingRow]) -> None:
        told = []
        if found.kept:
            told.append(f"repeats {_rows(list(found.kept.values()))}")
        if found.dropped:
            told.append(f"replaces {_rows(found.dropped)}")
        earlier = self._sheet.nations[post.nation].last_post
        adds = any(item.is_order for item in message.items.values()) and earlier
        if adds and not (told or found.doubtful or post.paste.add):
            told.append("adds to its earlier orders")
        if hidden := [row for new, row in found.kept.items() if row.secret > new.secret]:
            told.append(f"leaves {_rows(hidden)} secret, though it does not say so itself")
        if told:
            self._tell(post, f"{', and '.join(told)}.")

    def _tell(self, post: ReadPost, remark: str) -> None:
        self.warnings.append(Problem(post.paste.where, f"the post of {post.nation} {remark}"))

    def heard_from(self) -> set[str]:
        """The nations that have sent more than talk."""
        nations = self._sheet.nations.items()
        return {name for name, nation in nations if any(map(self._is_an_order, nation.rows))}

    def _is_an_order(self, row: StandingRow) -> bool:
        entry = self._sheet.entry(row.text)
        is_the_gms = entry and entry.commands[0].from_the_gm and row.source.post == TYPED
        return not row.is_note and not is_the_gms

    def clear_orders(self) -> Iterator[Order[Command]]:
        """The turn's orders that wait for no answer."""
        for nation in self._playing:
            for row in sorted(self._sheet.nations[nation].rows, key=lambda row: row.priority):
                with suppress(Unreadable):
                    yield from self._orders(nation, row)

    def _orders(self, nation: str, row: StandingRow) -> Iterator[Order[Command]]:
        entry, ruling = self._sheet.entry(row.text), read_ruling(row.as_ruled)
        for n, command in enumerate(entry.commands if entry else ()):
            member = entry.member if entry else ""
            forced_by = nation if member else ""
            secret, repeat = row.secret or bool(entry and entry.secret), row.number * _A_ROW + n
            yield Order(member or nation, command, secret, ruling, repeat, forced_by)

    def question_secret_moves(self, given_away: Sequence[Order[Command]]) -> None:
        """These are some of `clear_orders`."""
        rows = {row.number: row for nation in self._sheet.nations.values() for row in nation.rows}
        for number, order in {order.repeat // _A_ROW: order for order in given_away}.items():
            entry = self._sheet.entry(rows[number].text)
            self._writer.ask(rows[number], *checks.question(order, bool(entry and entry.secret)))


def _rows_for(items: Sequence[Item]) -> dict[StandingRow, Item]:
    return {StandingRow(i.cell, i.entry, i.secret).posted_as(i.posted): i for i in items}


def _fingerprints(posts: Sequence[ReadPost]) -> Iterator[str]:
    """Of the orders alone, since a copied page's dates and counts differ from day to day.

    A post that has a number on its site is known by that, whatever it says.
    """
    seen: set[str] = set()
    times: Counter[str] = Counter()
    for post in posts:
        orders = [
            (item.text, item.secret, bool(item.held)) for item in post.items if not item.is_note
        ]
        intent = post.intent
        said = f"{post.nation} {orders} {(intent.replaces, intent.replaces_all, intent.adds)}"
        said += "" if orders else "".join(str(entry.commands[0]) for entry in intent.struck)
        said = post.paste.post or said
        while (fingerprint := reposts.fingerprint(f"{said} {times[said]}")) in seen:
            times[said] += 1
        seen.add(fingerprint)
        yield fingerprint


def _hold_orders(post: ReadPost, reason: str) -> None:
    for item in post.items:
        if item.is_order:
            item.hold(reason)


def _hold_denials(message: Message) -> None:
    for row, item in message.items.items():
        if item.verdict is SentenceKind.DENIAL:
            item.hold("it may take back an order of the nation's earlier post")
            row.text = item.cell


def _rows(rows: Sequence[StandingRow]) -> str:
    first = min(row.number for row in rows)
    return f"{len(rows):,} rows (the first is row {first})" if rows[1:] else f"row {first}"
