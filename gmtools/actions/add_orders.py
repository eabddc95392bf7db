"""Takes in the players' posts: from text, from files, or from the Inbox sheet."""

import dataclasses
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from gmtools import english
from gmtools.actions.add_sign_ups import SignedUp, SignUpReading
from gmtools.actions.dry_run import play
from gmtools.actions.open_book import Book, OpenBook, PathLike
from gmtools.actions.post_files import posts_in
from gmtools.cells import Edit
from gmtools.channels.feeds import Feed
from gmtools.core.events import Entry, Flow
from gmtools.core.orders import Stage
from gmtools.posts.items import Item
from gmtools.posts.pasted_text import Paste
from gmtools.problems import InputError, Problem
from gmtools.workbook import game_over, panels
from gmtools.workbook.gamebook import GameBook
from gmtools.workbook.memory_book import after_edits
from gmtools.workbook.messages import reminder
from gmtools.workbook.order_sheet import choices
from gmtools.workbook.order_sheet.checks import given_away
from gmtools.workbook.order_sheet.held_orders import LastTurn
from gmtools.workbook.order_sheet.inbox import InboxRows
from gmtools.workbook.order_sheet.intake import Intake
from gmtools.workbook.order_sheet.write_rows import Entered
from gmtools.workbook.panels import Sent, senders
from gmtools.workbook.sheets.collected import SetApart
from gmtools.workbook.sheets.panels import Inbox
from gmtools.workbook.sheets.world import Orders


@dataclass(frozen=True)
class Received:
    """`questions` stop the turn until the GM settles them. `warnings` holds all there is to tell.

    `missing` are the nations that have sent no orders, and `unspent` the IP that each would lose.
    """

    summary: str
    rows: tuple[Entered, ...]
    questions: tuple[Problem, ...]
    remarks: tuple[Problem, ...]
    missing: tuple[str, ...]
    unspent: dict[str, int]
    backup: Path | None = None
    sign_ups: tuple[SignedUp, ...] = ()
    """The rows of Nations that posts on Inbox made or changed."""
    set_apart: tuple[SetApart, ...] = ()
    """The collected posts that wait on the sheet Collected, such as the late ones."""
    failures: tuple[Problem, ...] = ()
    """Why a thread or a channel could not be read. These are among the `remarks` too."""

    @property
    def roll_call(self) -> tuple[Problem, ...]:
        left = [f"{nation} ({ip:,})" for nation, ip in self.unspent.items()]
        lists = {"No orders yet from": self.missing, "Leaving IP unspent": left}
        return tuple(
            Problem("", f"{what}: {', '.join(who)}.") for what, who in lists.items() if who
        )

    @property
    def warnings(self) -> tuple[Problem, ...]:
        return (*self.questions, *self.remarks, *self.roll_call)


class Told(NamedTuple):
    """What the GM has said of all the posts."""

    nation: str = ""
    add: bool = False
    replace: bool = False


_NOTHING_TOLD = Told()


def add_orders(
    book: Book,
    *files: PathLike,
    text: str | None = None,
    nation: str | None = None,
    add: bool = False,
    replace: bool = False,
    dry_run: bool = False,
) -> Received:
    """Make rows on Orders from files, folders of them, or `text`.

    Each is a post of `nation`, or of the nation that its file is named after, or else a thread with
    a heading for each nation. A forum's saved page, or an export from Discord, is read as `collect`
    would read it. A later message adds to its nation's orders and a repost replaces them,
    unless `add` or `replace` says which it does.
    Raises InputError, with nothing written, if a post cannot be opened or is no one's.
    """
    told, (pastes, feeds) = Told(nation or "", add, replace), posts_in(files, text)
    pastes = _told([dataclasses.replace(p, nation=told.nation) for p in pastes], add, replace)
    opened = OpenBook(book, to_change=not dry_run)
    loaded = GameBook(opened.host, with_orders=False)
    if feeds:
        return receive_feeds(opened, loaded, feeds, dry_run, pastes, told)
    return _receive(opened, loaded, pastes, dry_run)


def read_inbox(
    book: Book, *, add: bool = False, replace: bool = False, dry_run: bool = False
) -> Received:
    """Make rows on Orders from what is new on the Inbox sheet, which is added if there is none.

    The sign-ups among its posts make rows on Nations.
    """
    opened = OpenBook(book, to_change=not dry_run)
    loaded = GameBook(opened.host, with_orders=False, lenient=True)
    inbox, table = InboxRows(loaded.tables, loaded.game.turn), loaded.tables[Inbox]
    pastes = _told(inbox.pastes(), add, replace)
    if pastes and (reading := SignUpReading(loaded)).sort_inbox(pastes):
        return _receive_with_sign_ups(opened, reading, dry_run)
    loaded.findings.stop_on_problems()
    inbox.mark_as_read()
    if not table.exists:
        for column in Inbox.columns:
            table.set_cell(table.header_row, column, column.name)
    idle = "" if pastes else "Nothing new on Inbox: paste posts into its Post column."
    return _receive(opened, loaded, pastes, dry_run, idle)


def _receive_with_sign_ups(opened: OpenBook, reading: SignUpReading, dry_run: bool) -> Received:
    """The sign-ups are saved first. If the orders then cannot be entered, they stay unread."""
    signed = reading.finish_inbox()
    backup = None if dry_run else reading.commit(opened, signed.summary, signed.warnings)
    remarks = (*opened.warnings(), *signed.remarks)
    done = Received(signed.summary, (), signed.questions, remarks, (), {}, backup, signed.rows)
    if not reading.orders:
        return done
    try:
        book = GameBook(reading.after.host if dry_run else opened.host, with_orders=False)
        InboxRows(book.tables, book.game.turn).mark_as_read()
        later = _receive(opened, book, reading.orders, dry_run)
    except InputError as error:
        summary = f"{done.summary} The orders on Inbox stay unread until the cells are mended."
        questions = tuple(dict.fromkeys((*done.questions, *error.problems)))
        return dataclasses.replace(done, summary=summary, questions=questions)
    return dataclasses.replace(
        later,
        summary=f"{done.summary} {later.summary}",
        questions=tuple(dict.fromkeys((*done.questions, *later.questions))),
        remarks=tuple(r for r in dict.fromkeys(remarks + later.remarks) if r not in done.questions),
        backup=backup,
        sign_ups=signed.rows,
    )


def _told(pastes: Sequence[Paste], add: bool, replace: bool) -> list[Paste]:
    """A post's own Add cell outranks what is said of all the posts."""
    if add and replace:
        raise InputError("A post cannot both add to the earlier orders and replace them.")
    return [
        p if p.add or p.replace else dataclasses.replace(p, add=add, replace=replace)
        for p in pastes
    ]


def receive_feeds(
    opened: OpenBook,
    book: GameBook,
    feeds: Sequence[Feed],
    dry_run: bool,
    pastes: Sequence[Paste] = (),
    told: Told = _NOTHING_TOLD,
) -> Received:
    """Enter this turn's posts from the feeds, and then the pastes."""
    from gmtools.workbook.collecting.sorting import Sorting

    game_over.stop_if_over(book.settings)
    if not dry_run:
        opened.target(None)  # Before the slow work of fetching.
    found = Sorting(book, feeds, told.nation)
    book.findings.warnings += (*found.failures, *found.remarks, *found.reminders)
    pastes = [*_told(found.pastes, told.add, told.replace), *pastes]
    done = _receive(opened, book, pastes, dry_run, opening=f"{found.summary} ")
    return dataclasses.replace(
        done, set_apart=tuple(found.set_apart), failures=tuple(found.failures)
    )


def _receive(
    opened: OpenBook,
    book: GameBook,
    pastes: Sequence[Paste],
    dry_run: bool,
    idle: str = "",
    opening: str = "",
) -> Received:
    game_over.stop_if_over(book.settings)
    if not dry_run:
        opened.target(None)
    turn, intake = book.game.turn, Intake(book)
    intake.enter(pastes)
    book.findings.stop_on_problems()
    edits, replaced = book.tables.edits(), set(intake.replaced)
    heard = intake.heard_from()
    missing, unspent = _missing(book, heard), _rehearse(book, intake)
    offered, dropdowns = _choices(opened, edits, intake.asked)
    rows = tuple(
        dataclasses.replace(row, choices=offered[row.row]) if row.row in offered else row
        for row in intake.entered
        if row.row not in replaced
    )
    questions = (
        *(Problem(row.cell, row.question) for row in rows if row.question),
        *intake.reopened,
    )
    received = Received(
        idle or opening + _summary(turn, rows, len(replaced), bool(questions)),
        rows,
        questions,
        (*opened.warnings(), *book.findings.warnings, *intake.warnings, *reminder(book.tables)),
        missing,
        {nation: ip for nation, ip in unspent.items() if nation in heard},
    )
    if dry_run or not edits:
        return received
    edits += dropdowns
    if not opened.is_live:  # Nothing changes until the commit, so Start can be worked out first.
        opened.host.apply(edits)
        after = GameBook(opened.host, with_orders=False)
        edits = panels.show_desk(after.tables, after.game, after.next_stage, turn)
    edits += panels.show_report(opened.host, received.summary, received.warnings) or []
    return dataclasses.replace(received, backup=opened.commit(edits, f"orders for turn {turn}"))


def _choices(
    opened: OpenBook, edits: Sequence[Edit], asked: Mapping[int, Item | None]
) -> tuple[dict[int, tuple[str, ...]], list[Edit]]:
    """The game is read anew, since the rehearsal has played on it."""
    if not asked:
        return {}, []
    return choices.offer(GameBook(after_edits(opened.host, edits), with_orders=False), asked)


def _summary(turn: int, rows: Sequence[Entered], replaced: int, waits: bool) -> str:
    asked = sum(bool(row.question) for row in rows)
    notes = sum(row.order.startswith("note:") and not row.question for row in rows)
    counts = {"order": len(rows) - asked - notes, "note": notes, "question": asked}
    what = english.join(english.count(n, noun) for noun, n in counts.items() if n)
    nations = english.count(len({row.nation for row in rows}), "nation")
    summary = (
        f"Turn {turn}: {what} from {nations}." if rows else f"Turn {turn}: no new rows on Orders."
    )
    if replaced:
        summary += f" {english.count(replaced, 'earlier row')} replaced."
    return summary + (" The turn waits for your answers." if waits else "")


def _missing(book: GameBook, heard: set[str]) -> tuple[str, ...]:
    """A player who has posted only talk has sent no orders."""
    states = senders(book.tables[Orders], book.game, book.game.turn).items()
    return tuple(
        name
        for name, state in states
        if name not in heard
        and (state is Sent.WAITING or (state is Sent.SENT and book.game.nations[name].player))
    )


def _rehearse(book: GameBook, intake: Intake) -> dict[str, int]:
    """Play as much of the turn as it takes to ask about secret moves, and give the unspent IP.

    What is played is then thrown away.
    """
    if book.next_stage is not Stage.ECONOMY:
        return {}
    fill = LastTurn(book.names).filled
    orders = [
        dataclasses.replace(o, command=fill(o.command, o.nation)) for o in intake.clear_orders()
    ]
    book.orders.orders = orders
    moves = any(order.secret and order.command.stage is Stage.BATTLES for order in orders)
    records = play(book, Stage.BATTLES if moves else Stage.ECONOMY)
    intake.question_secret_moves(given_away(book.tables, orders, book.memo.outcomes))
    lost = (e for e in records[0].events if isinstance(e, Entry) and e.flow is Flow.LOST)
    return {entry.nation: int(entry.amount) for entry in lost}
