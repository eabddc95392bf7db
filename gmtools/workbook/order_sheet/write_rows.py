"""Writes one message to Orders, beside the rows that its nation already has for the turn."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

from gmtools import english
from gmtools.core.columns import Column
from gmtools.core.orders import Stage
from gmtools.posts import reposts
from gmtools.posts.items import Item, note
from gmtools.posts.orders.order_cell import OrderCell
from gmtools.posts.orders.remembering import RememberingReader
from gmtools.posts.orders.rulings import ASK, asked_in, says
from gmtools.posts.pasted_text import PostParser
from gmtools.posts.reposts import TYPED, Comparison, Wording, fingerprint, squashed
from gmtools.problems import Problem, quote
from gmtools.workbook.gamebook import GameBook
from gmtools.workbook.order_sheet import checks, own_words
from gmtools.workbook.order_sheet.picks import Picks
from gmtools.workbook.order_sheet.sources import (
    HOW_TO_ANSWER,
    QUESTION,
    Answers,
    PostSource,
    mark_as_replaced,
    source_of,
)
from gmtools.workbook.sheets.world import Orders
from gmtools.workbook.table import Row

UNKNOWN_MESSAGE = "00000000"
"""Gave the rows that have no Source. They may have come in one message or in several."""
_MESSAGES_COMPARED = 50
"""How many of a nation's messages a new one is compared with, so that time does not run away."""


class StandingRow(Wording):
    """A row of this turn that is not replaced."""

    number: int = 0
    priority: int = 0
    ruling: str = ""
    as_ruled: str = ""
    """Its Ruling without the answer to a question, which `text` and `secret` have taken in."""
    source: PostSource

    def posted_as(self, posted: str) -> Self:
        """A row from before there was a Source column is known by the line that it came from."""
        if posted:
            self.keys.add(fingerprint("posted:" + posted.rpartition("\n")[2]))
        return self


class NationPosts:
    """One nation's rows, by the number of their post."""

    def __init__(self) -> None:
        self.posts: dict[int, list[StandingRow]] = {}
        self.said: set[str] = set()
        """The keys of all its rows, those that are replaced too."""
        self.old_posts = ""
        """The posted words of its rows from before there was a Source column."""
        self.last_post = 0
        self._heard: list[list[int]] = []

    @property
    def rows(self) -> list[StandingRow]:
        return [row for rows in self.posts.values() for row in rows]

    def recent_posts(self) -> dict[int, list[StandingRow]]:
        if not self._heard:
            self._heard.append(list(self.posts))
        recent = {post for posts in self._heard[-_MESSAGES_COMPARED:] for post in posts}
        return {post: self.posts[post] for post in sorted(recent) if post in self.posts}

    def has_old_post(self, posted: Sequence[str]) -> bool:
        return any(posted) and _joined(posted) in self.old_posts

    def regroup(
        self,
        message: Sequence[StandingRow],
        dropped: Sequence[StandingRow],
        reposted: Sequence[int],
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


class TurnRows:
    """Numbers the rows that have no Priority, and marks those that an answer has replaced.

    `messages` gives the last turn in which each message was entered, by its fingerprint.
    """

    def __init__(self, book: GameBook) -> None:
        self._turn, self._begun = book.game.turn, book.next_stage is not Stage.ECONOMY
        now, later = checks.open_rows(book.tables, self._turn)
        Picks(book.tables, now, book.names)
        answers, numbers = Answers(now, self._turn), checks.numbered(book.tables, now, later)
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
        self.wordings = RememberingReader(book.names, ())
        self.unread: list[int] = []
        """The rows that stand, and that cannot be read."""
        self.nations: defaultdict[str, NationPosts] = defaultdict(NationPosts)
        self._read(now, set(answers.standing), numbers)

    def entry(self, text: str) -> OrderCell | None:
        entry = self.desk.lines.attempt(text)
        return entry if isinstance(entry, OrderCell) else self.wordings.recall(text)

    def _read(self, rows: list[Row], standing: set[Row], numbers: dict[Row, int]) -> None:
        above, seen = dict[str, str](), set[tuple[str, PostSource]]()
        old_posts: defaultdict[str, list[str]] = defaultdict(list)
        for row in rows:
            name = self.desk.names.nations.sole(row[Orders.nation]) or row[Orders.nation]
            nation, text = self.nations[name], row[Orders.order]
            found = StandingRow(text, entry := self.entry(text), row[Orders.secret])
            found.number, found.priority = row.number, numbers[row]
            found.ruling, found.as_ruled = row.text(Orders.ruling), row[Orders.ruling]
            found.source = PostSource(self._turn, TYPED, 0, found.key)
            source, posted = source_of(row), squashed(row[Orders.posted])
            shares_a_line = row[Orders.read_as] and squashed(text) in above.get(name, "")
            if not source and (posted or shares_a_line):
                above[name] = posted or above[name]
                source = PostSource(self._turn, 1, row.number, found.key, found.secret)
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
                self.unread += [row.number] * (not entry and not says(found.as_ruled, "skip"))
        for name, nation in self.nations.items():
            nation.old_posts = _joined(old_posts[name])
            for post in nation.posts.values():
                post.sort(key=lambda row: (row.source.line, row.priority))


def _joined(posted: Sequence[str]) -> str:
    return "\0".join(["", *filter(None, map(squashed, posted)), ""])


_MOST_NAMED, _MOST_REMEMBERED = 5, 50


@dataclass(frozen=True)
class Entered:
    """One new row. Its `question` is what the GM must settle before the turn can be resolved.

    `choices` are the answers that its cell under Ruling offers.
    """

    row: int
    cell: str
    nation: str
    order: str
    read_as: str
    secret: bool
    question: str
    choices: tuple[str, ...] = ()


@dataclass(frozen=True)
class Message:
    """`items` are the rows that it would make, in its sequence."""

    nation: str
    fingerprint: str
    items: Mapping[StandingRow, Item]


class RowWriter:
    """`reopened` holds the questions that a later message has raised about rows already there."""

    def __init__(self, book: GameBook, sheet: TurnRows) -> None:
        self.entered: dict[int, Entered] = {}
        self.reopened: list[Problem] = []
        self.replaced: list[int] = []
        self.items: dict[int, Item] = {}
        """What each new row was made from."""
        self._table, self._turn, self._sheet = book.tables[Orders], book.game.turn, sheet
        self._playing, self._begun = book.game.nations, book.next_stage is not Stage.ECONOMY

    def write(self, message: Message, found: Comparison[StandingRow]) -> None:
        nation = self._sheet.nations[message.nation]
        before = [row for rows in nation.recent_posts().values() for row in rows]
        post = min(found.reposted, default=nation.last_post + 1)
        successors = reposts.rivals(message.items, [*found.doubtful, *found.dropped])
        block = []
        for line, (new, item) in enumerate(message.items.items(), 1):
            source = PostSource(self._turn, post, line, new.key, item.secret, bool(item.held))
            if new not in found.kept:
                _question_likeness(item, found.echoes.get(new), successors.get(new))
                new.source = replace(source, messages=(message.fingerprint,))
                if item.group and item.question:
                    group = fingerprint(f"{message.fingerprint} {item.group}")
                    new.source = replace(new.source, group=group, doubt=fingerprint(item.held))
                self._append(message.nation, new, item)
                self.items[new.number] = item
            block.append(found.kept.get(new, new))
        if not self._begun and (found.kept or found.reposted):
            self._renumber(before, block, found)
        for line, (new, item) in enumerate(message.items.items(), 1):
            if row := found.kept.get(new):
                moves = row.source.post in found.reposted
                row.source = replace(row.source, post=post, line=line) if moves else row.source
                self.repeat(row, item, message.fingerprint)
        for row in found.dropped:
            mark_as_replaced(self._table, row.number, self._turn, row.ruling, row.source)
            self.replaced.append(row.number)
        if found.doubtful:
            self._ask_whether_it_replaces(message, found.doubtful)
        nation.regroup(block, found.dropped, found.reposted)

    def _append(self, nation: str, row: StandingRow, item: Item) -> None:
        self._sheet.last_priority += 1
        row.priority, row.secret = self._sheet.last_priority, item.secret
        row.ruling = row.as_ruled = f"{ASK}: {item.held}" if item.held else ""
        row.number = self._table.append(
            {
                Orders.turn: self._turn,
                Orders.nation: nation,
                Orders.order: row.text,
                Orders.secret: item.secret,
                Orders.ruling: row.ruling,
                Orders.priority: row.priority,
                Orders.read_as: item.reading,
                Orders.own_words: own_words.as_cell(
                    item, row.source, nation * (nation in self._playing)
                ),
                Orders.posted: item.posted,
                Orders.source: str(row.source),
            }
        )
        column: Column[bool] | Column[str] = Orders.secret if item.entry else Orders.order
        question = item.question
        if nation not in self._playing and not (item.entry and item.entry.commands[0].from_the_gm):
            unknown = self._sheet.desk.names.nations.complaint(nation)
            column, question = (
                Orders.nation,
                unknown if nation else "no heading says whose this is.",
            )
        elif row.source.words == QUESTION:
            column, question = Orders.ruling, f"{question} {HOW_TO_ANSWER}"
        elif item.held:
            column, question = Orders.ruling, _waits(row, item)
        elif (
            item.entry
            and (asked := item.entry.question_about_condition)
            and question in ("", asked)
        ):
            column, question = Orders.ruling, asked
        self.entered[row.number] = Entered(
            row.number,
            self._cell(row, column),
            nation,
            row.text,
            item.reading,
            row.secret,
            question,
        )

    def ask(self, row: StandingRow, column: Column[bool] | Column[str], question: str) -> None:
        """About a row that is written already."""
        cell = self._cell(row, column)
        if entered := self.entered.get(row.number):
            self.entered[row.number] = replace(entered, cell=cell, question=question)
        else:
            self.reopened.append(Problem(cell, question))

    def _cell(self, row: StandingRow, column: Column[bool] | Column[str]) -> str:
        return self._table.address(row.number, self._table.position(column))

    def repeat(self, row: StandingRow, item: Item, message: str) -> None:
        """The row stays as the GM has it, unless the message now hides it or puts it in doubt."""
        was, is_open = row.source, not (row.settled or says(row.as_ruled, "skip"))
        if item.secret and not was.secret:
            row.secret = True
            self._table.write(row.number, Orders.secret, True)
            if is_open and item.entry and (objection := item.entry.objection_to_secrecy()):
                self.reopened.append(Problem(self._cell(row, Orders.secret), objection))
        held = was.held
        if is_open and item.held and not was.held and asked_in(row.ruling) is None:
            held, earlier = (
                not row.ruling,
                f". You had ruled {quote(row.ruling)}" * bool(row.ruling),
            )
            self._rule(row, f"{ASK}: {item.held}{earlier}")
            self.reopened.append(Problem(self._cell(row, Orders.ruling), _waits(row, item)))
        elif was.held and not item.held and asked_in(row.ruling) is not None:
            held = False
            self._rule(row, "")
            self._table.write(row.number, Orders.read_as, item.reading)
            if entered := self.entered.get(row.number):
                self.entered[row.number] = replace(entered, read_as=item.reading, question="")
        messages = (*was.messages[:1], *was.messages[1:][-_MOST_REMEMBERED:], message)
        source = replace(was, secret=was.secret or item.secret, held=held, unless=())
        self._mark(row, replace(source, messages=tuple(dict.fromkeys(messages))))

    def _rule(self, row: StandingRow, ruling: str) -> None:
        row.ruling = row.as_ruled = ruling
        self._table.set_cell(row.number, Orders.ruling, ruling or None)

    def _mark(self, row: StandingRow, source: PostSource) -> None:
        row.source = source
        self._table.write(row.number, Orders.source, str(source))

    def _ask_whether_it_replaces(self, message: Message, doubtful: Sequence[StandingRow]) -> None:
        name = reposts.fingerprint(f"{message.fingerprint} {self._sheet.last_priority}")
        for row in doubtful:
            self._mark(row, replace(row.source, unless=(*row.source.unless, name)))
        named = [quote(row.text, 40) for row in doubtful[:_MOST_NAMED]]
        if more := len(doubtful) - len(named):
            named.append(english.count(more, "more order"))
        item = note("does the message above add to the earlier orders, or replace some?")
        item.hold(f"a later message of {message.nation} may replace {english.join(named)}")
        row = StandingRow(f"note: {item.text}", item.entry, secret=False)
        row.source = PostSource(self._turn, TYPED, 0, QUESTION, messages=(name,))
        self._append(message.nation, row, item)

    def _renumber(
        self,
        before: Sequence[StandingRow],
        block: Sequence[StandingRow],
        found: Comparison[StandingRow],
    ) -> None:
        """TN-02: a repost takes the place of its post in the nation's sequence.

        The GM's own numbering of the repeated rows stands, unless the player has reordered them.
        """
        old = set(before)
        repeated = [row for row in block if row in old and row.source.post != TYPED]
        sequence = sorted(before, key=lambda row: row.priority)
        as_posted = sorted(repeated, key=lambda row: (row.source.post, row.source.line))
        if found.reposted and repeated != as_posted:
            reordered, moving = iter(repeated), set(repeated)
            sequence = [next(reordered) if row in moving else row for row in sequence]
        ahead_of: defaultdict[StandingRow, list[StandingRow]] = defaultdict(list)
        trailing: list[StandingRow] = []
        for row in block:
            if row not in old:
                trailing.append(row)
            elif row.source.post != TYPED:
                ahead_of[row], trailing = trailing, []
        sequence = [each for row in sequence for each in (*ahead_of[row], row)]
        ends = (at for at, row in enumerate(sequence, 1) if row.source.post in found.reposted)
        end = max(ends, default=len(sequence))
        sequence[end:end] = trailing
        dropped = set(found.dropped)
        sequence = [row for row in sequence if row not in dropped]
        for row, priority in zip(sequence, sorted(r.priority for r in sequence), strict=True):
            if row.priority != priority:
                row.priority = priority
                self._table.write(row.number, Orders.priority, priority)


def _waits(row: StandingRow, item: Item) -> str:
    how = "Pick an answer here, clear this cell to carry it out, or write skip."
    return f"{quote(row.text)} waits for you: {item.question} {how}"


def _question_likeness(
    item: Item, echoed: StandingRow | None, succeeded: StandingRow | None
) -> None:
    """An order that is a changed form of a row does not shed its ruling or secrecy unasked."""
    if echoed:
        item.hold(f"it may be only {quote(echoed.text)} of row {echoed.number} over again")
    if succeeded and succeeded.ruling and asked_in(succeeded.ruling) is None:
        item.hold(f"it changes the order of row {succeeded.number}, which you had ruled on")
    if succeeded and succeeded.secret and item.entry and not item.entry.objection_to_secrecy():
        item.veil(f"it changes the secret order of row {succeeded.number}")
