"""Writes one message to Orders, once it is known what it repeats and what it replaces."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from gmtools import english
from gmtools.cells import address
from gmtools.core.orders import Stage
from gmtools.posts import reposts
from gmtools.posts.items import Item, note
from gmtools.posts.orders.rulings import ASK, asked_in, says
from gmtools.posts.reposts import TYPED, Comparison
from gmtools.problems import Problem, quote
from gmtools.workbook.gamebook import GameBook
from gmtools.workbook.order_sheet.replacing import HOW_TO_ANSWER, mark_as_replaced
from gmtools.workbook.order_sheet.sources import QUESTION, Source
from gmtools.workbook.order_sheet.standing import Standing, Standings
from gmtools.workbook.schema import Column
from gmtools.workbook.sheets.world import Orders

_MOST_NAMED, _MOST_REMEMBERED = 5, 50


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


@dataclass(frozen=True)
class Message:
    """`items` are the rows that it would make, in its sequence."""

    nation: str
    fingerprint: str
    items: Mapping[Standing, Item]


class RowWriter:
    """`reopened` holds the questions that a later message has raised about rows already there."""

    def __init__(self, book: GameBook, sheet: Standings) -> None:
        self.entered: dict[int, Entered] = {}
        self.reopened: list[Problem] = []
        self.replaced: list[int] = []
        self._table, self._turn, self._sheet = book.tables[Orders], book.game.turn, sheet
        self._playing, self._begun = book.game.nations, book.next_stage is not Stage.ECONOMY

    def write(self, message: Message, found: Comparison[Standing]) -> None:
        nation = self._sheet.nations[message.nation]
        before = [row for rows in nation.recent_posts().values() for row in rows]
        post = min(found.reposted, default=nation.last_post + 1)
        successors = reposts.rivals(message.items, [*found.doubtful, *found.dropped])
        block = []
        for line, (new, item) in enumerate(message.items.items(), 1):
            source = Source(self._turn, post, line, new.key, item.secret, bool(item.held))
            if new not in found.kept:
                _question_likeness(item, found.echoes.get(new), successors.get(new))
                new.source = replace(source, messages=(message.fingerprint,))
                self._append(message.nation, new, item)
            block.append(found.kept.get(new, new))
        if not self._begun and (found.kept or found.reposted):
            self._renumber(before, block, found)
        for line, (new, item) in enumerate(message.items.items(), 1):
            if row := found.kept.get(new):
                moves = row.source.post in found.reposted
                row.source = replace(row.source, post=post, line=line) if moves else row.source
                self._repeat(row, item, message.fingerprint)
        for row in found.dropped:
            mark_as_replaced(self._table, row.number, self._turn, row.ruling, row.source)
            self.replaced.append(row.number)
        if found.doubtful:
            self._ask_whether_it_replaces(message, found.doubtful)
        nation.regroup(block, found.dropped, found.reposted)

    def _append(self, nation: str, row: Standing, item: Item) -> None:
        self._sheet.last_priority += 1
        row.priority, row.secret = self._sheet.last_priority, item.secret
        row.ruling = f"{ASK}: {item.held}" if item.held else ""
        row.number = self._table.append(
            {
                Orders.turn: self._turn,
                Orders.nation: nation,
                Orders.order: row.text,
                Orders.secret: item.secret,
                Orders.ruling: row.ruling,
                Orders.priority: row.priority,
                Orders.read_as: item.reading,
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
        self.entered[row.number] = Entered(
            row.number,
            self._cell(row, column),
            nation,
            row.text,
            item.reading,
            row.secret,
            question,
        )

    def ask(self, row: Standing, column: Column[bool] | Column[str], question: str) -> None:
        """About a row that is written already."""
        cell = self._cell(row, column)
        if entered := self.entered.get(row.number):
            self.entered[row.number] = replace(entered, cell=cell, question=question)
        else:
            self.reopened.append(Problem(cell, question))

    def _cell(self, row: Standing, column: Column[bool] | Column[str]) -> str:
        return address(self._table.title, row.number, self._table.position(column))

    def _repeat(self, row: Standing, item: Item, message: str) -> None:
        """The row stays as the GM has it, unless the message now hides it or puts it in doubt."""
        was, is_open = row.source, not (row.settled or says(row.ruling, "skip"))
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

    def _rule(self, row: Standing, ruling: str) -> None:
        row.ruling = ruling
        self._table.set_cell(row.number, Orders.ruling, ruling or None)

    def _mark(self, row: Standing, source: Source) -> None:
        row.source = source
        self._table.write(row.number, Orders.source, str(source))

    def _ask_whether_it_replaces(self, message: Message, doubtful: Sequence[Standing]) -> None:
        name = reposts.fingerprint(f"{message.fingerprint} {self._sheet.last_priority}")
        for row in doubtful:
            self._mark(row, replace(row.source, unless=(*row.source.unless, name)))
        named = [quote(row.text, 40) for row in doubtful[:_MOST_NAMED]]
        if more := len(doubtful) - len(named):
            named.append(english.count(more, "more order"))
        item = note("does the message above add to the earlier orders, or replace some?")
        item.hold(f"a later message of {message.nation} may replace {english.join(named)}")
        row = Standing(f"note: {item.text}", item.entry, secret=False)
        row.source = Source(self._turn, TYPED, 0, QUESTION, messages=(name,))
        self._append(message.nation, row, item)

    def _renumber(
        self, before: Sequence[Standing], block: Sequence[Standing], found: Comparison[Standing]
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
        ahead_of: defaultdict[Standing, list[Standing]] = defaultdict(list)
        trailing: list[Standing] = []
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


def _waits(row: Standing, item: Item) -> str:
    return f"{quote(row.text)} waits for you: {item.question} Clear this cell, or write skip."


def _question_likeness(item: Item, echoed: Standing | None, succeeded: Standing | None) -> None:
    """An order that is a changed form of a row does not shed its ruling or secrecy unasked."""
    if echoed:
        item.hold(f"it may be only {quote(echoed.text)} of row {echoed.number} over again")
    if succeeded and succeeded.ruling and asked_in(succeeded.ruling) is None:
        item.hold(f"it changes the order of row {succeeded.number}, which you had ruled on")
    if succeeded and succeeded.secret and item.entry and not item.entry.objection_to_secrecy():
        item.veil(f"it changes the secret order of row {succeeded.number}")
