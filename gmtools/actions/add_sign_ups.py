"""Takes in the players' sign-ups: from text, from files, or from the Inbox sheet."""

import dataclasses
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from gmtools import english
from gmtools.actions.open_book import Book, OpenBook, PathLike
from gmtools.actions.post_files import posts_in
from gmtools.cells import Edit
from gmtools.core.game import Standing
from gmtools.posts.pasted_text import Paste
from gmtools.posts.sign_ups.pastes import SignUpParser, SignUpPost
from gmtools.problems import Problem, quote
from gmtools.workbook import game_over, panels
from gmtools.workbook.game_tables import GameTables
from gmtools.workbook.gamebook import GameBook
from gmtools.workbook.memory_book import after_edits, merged
from gmtools.workbook.order_sheet.inbox import InboxRows
from gmtools.workbook.sheets.world import Nations
from gmtools.workbook.sign_ups import rows as labels
from gmtools.workbook.sign_ups.inbox import InboxSorter, OrderCheck
from gmtools.workbook.sign_ups.intake import SignUpIntake
from gmtools.workbook.sign_ups.rows import NationRow
from gmtools.workbook.sign_ups.stats import OwnColumns


@dataclass(frozen=True)
class SignedUp:
    """A row of Nations as it now stands. `change` is new, changed, taken over or given up."""

    row: int
    change: str
    nation: str
    player: str
    colour: str
    claims: tuple[str, ...]
    home_area: tuple[str, ...]
    upgrades: tuple[str, ...]
    history: str

    def __str__(self) -> str:
        who = f"{self.nation} ({self.player})" if self.player else self.nation
        if self.change in ("taken over", "given up"):
            return f"{who}: {self.change}"
        lists = {"claims": self.claims, "home area": self.home_area, "upgrades": self.upgrades}
        parts = [self.colour, *(f"{what} {', '.join(x)}" for what, x in lists.items() if x)]
        parts.append("a history" * bool(self.history))
        return f"{who}: {'; '.join(filter(None, parts))}" + " [changed]" * (self.change != "new")


@dataclass(frozen=True)
class SignUps:
    """`questions` are the clashes, and the posts that could not be entered. `warnings` is all."""

    summary: str
    rows: tuple[SignedUp, ...]
    questions: tuple[Problem, ...]
    remarks: tuple[Problem, ...]
    backup: Path | None = None

    @property
    def warnings(self) -> tuple[Problem, ...]:
        return (*self.questions, *self.remarks)


def add_sign_ups(
    book: Book,
    *files: PathLike,
    text: str | None = None,
    player: str | None = None,
    dry_run: bool = False,
) -> SignUps:
    """Make rows on Nations from the sign-ups in files, folders of them, or `text`.

    Each is a post of `player`, or of the player that its file is named after, or a thread, which
    may be a forum's saved page. A later post changes its player's row, but no cell that the GM has
    edited. Raises InputError, with nothing written, if a file or the workbook cannot be read.
    """
    pastes, feeds = posts_in(files, text)
    opened = OpenBook(book, to_change=not dry_run)
    if not dry_run:
        opened.target(None)
    reading = SignUpReading(GameBook(opened.host, with_orders=False, lenient=True))
    for feed in feeds:
        posts = reversed([post for post in feed.posts if post.text])
        reading.enter([Paste(post.text, post.author, feed.where) for post in posts], feed.where)
    for paste in pastes:
        reading.enter([dataclasses.replace(paste, nation=(player or "").strip())], paste.where)
    done = reading.finish()
    done = dataclasses.replace(done, remarks=(*opened.warnings(), *done.remarks))
    if dry_run or not reading.edits:
        opened.stop_on_obstacles(reading.edits)
        return done
    return dataclasses.replace(done, backup=reading.commit(opened, done.summary, done.warnings))


class SignUpReading:
    """One reading of some pastes. After `finish`, `after` is the book as `edits` will leave it."""

    def __init__(self, book: GameBook) -> None:
        self._book = self.after = book
        self._stop_on_other_problems()
        self._places: dict[str, int] = {}
        self._parser = SignUpParser(book.names, OwnColumns(book).labels)
        self._intake = SignUpIntake(book, self._parser.things.has_free_land)
        self._sorter = InboxSorter(book, self._intake, self._parser)
        self._remarks: list[Problem] = []
        self._rest: list[tuple[Paste | None, SignUpPost, bool]] = []
        """Each post, with its paste if that is on Inbox, and whether it may hold only orders."""
        self.edits = list[Edit]()
        self.orders: list[Paste] = []
        """What is on Inbox and is no sign-up, for Orders."""

    def _stop_on_other_problems(self) -> None:
        """A clash that is still open must not keep out the post that settles it."""
        table, problems = self._book.tables[Nations], self._book.findings.problems
        ours = {row.where(c) for row in table.rows for c in table.positions} if problems else ()
        if any(problem.where not in ours for problem in self._book.findings.problems):
            self._book.findings.stop_on_problems()
        game_over.stop_if_over(self._book.settings)

    def enter(self, pastes: Sequence[Paste], where: str) -> None:
        """These are all of one file."""
        posts = [post for paste in pastes for post in self._parser.read(paste)]
        entered = [self._intake.enter(post) for post in posts]
        self._rest += ((None, p, not is_one) for p, is_one in zip(posts, entered, strict=True))
        if not any(entered):
            why = "has no sign-up" if posts else "is empty, or all of it is quoted"
            self._remarks.append(Problem(where, f"this {why}."))

    def sort_inbox(self, pastes: Sequence[Paste]) -> bool:
        """Enter the sign-ups among these. False if there are none."""
        for paste in pastes:
            posts = self._sorter.posts_in(paste)
            self.orders += [] if posts else [paste]
            for post in posts:
                is_one = self._sorter.may_be_entered(post) and self._intake.enter(post)
                self._rest.append((paste, post, not is_one))
        self._places = {paste.where: at for at, paste in enumerate(pastes)}
        return bool(self._rest)

    def finish_inbox(self) -> SignUps:
        """A paste that has orders too is marked as read only when they are entered."""
        done = self.finish()
        self.orders.sort(key=lambda paste: self._places[paste.where])
        marked = GameTables(self.after.host)
        InboxRows(marked, self._book.game.turn).mark_as_read(but={p.where for p in self.orders})
        self.edits = merged([*self.edits, *marked.edits()])
        return done

    def finish(self) -> SignUps:
        intake, earlier = self._intake, set(self._book.findings.warnings)
        rows = [
            row for row in intake.rows.rows if any(row[c] != row.before(c) for c in row.changed)
        ]
        self.edits = intake.rows.edits()
        if self.edits:
            host = after_edits(self._book.host, self.edits)
            self.after = GameBook(host, with_orders=False, lenient=True)
        found = self.after.findings
        clashes = [warning for warning in found.warnings if warning not in earlier]
        questions = (*found.problems, *clashes, *intake.questions, *self._sort_out_orders())
        remarks = (*intake.told, *self._remarks, *self._lacks(rows))
        entered = tuple(map(_signed_up, rows))
        summary = _summary(entered, intake.known, intake.talk, bool(found.problems))
        return SignUps(
            summary, entered, tuple(dict.fromkeys(questions)), tuple(dict.fromkeys(remarks))
        )

    def _lacks(self, rows: Sequence[NationRow]) -> Iterator[Problem]:
        where, wanted = self._intake.rows.where, self._book.game.rules.players.claims
        for row in (row for row in rows if row.standing is Standing.NEW):
            name, claims = row[labels.NAME], len(row.listed(labels.CLAIMS))
            if not row[labels.PLAYER]:
                yield Problem(where(row, labels.PLAYER), f"nothing says who plays {name}.")
            if 0 < claims < wanted:
                message = (
                    f"{name} claims {english.count(claims, 'territory')}, and may have {wanted}."
                )
                yield Problem(where(row, labels.CLAIMS), message)

    def _sort_out_orders(self) -> Iterator[Problem]:
        """Those on Inbox go on to Orders, if they can be read apart. The GM is told of the rest."""
        check = OrderCheck(self.after.game)
        for paste, post, is_no_sign_up in self._rest:
            row = self._sorter.row_of(post)
            row = row or (None if is_no_sign_up else self._intake.rows.named(post.sign_up.name))
            nation = row[labels.NAME] if row else ""
            orders, left = (post.source, "") if is_no_sign_up else (post.orders, post.unused)
            is_new = row and is_no_sign_up and self._intake.rows.is_open(row)
            if is_new and not check.items(orders, nation):
                continue  # Talk in a sign-up thread is not worth a note on Orders.
            if paste and nation and orders and not post.may_hide:
                # As a thread, it is parted again wherever the orders' own reader sees a heading.
                text, whose = (
                    (orders, nation) if paste.nation else (f"== {nation} ==\n{orders}", "")
                )
                self.orders.append(dataclasses.replace(paste, text=text, nation=whose))
                orders = ""
            items = check.items(f"{orders}\n{left}", nation)
            is_awaited = bool(paste and nation and orders)  # It would have gone to Orders.
            told = (item for item in items if is_awaited or (item.is_order and item.entry))
            if given := next(told, None):
                yield Problem(
                    post.where,
                    f"the post of {post.player or nation or 'someone'} seems to give orders,"
                    f" such as {quote(given.text)}. They were not entered. Paste them apart.",
                )

    def commit(self, opened: OpenBook, summary: str, notes: Sequence[Problem]) -> Path | None:
        edits = [*self.edits, *([] if self.after.findings.problems else self.after.desk())]
        edits += panels.show_report(self.after.host, summary, notes) or []
        return opened.commit(edits, "sign-ups")


def _signed_up(row: NationRow) -> SignedUp:
    change = "changed" if row.row else "new"
    if row.standing is not Standing.NEW and row[labels.PLAYER] != row.before(labels.PLAYER):
        change = "taken over" if row[labels.PLAYER] else "given up"
    texts = (row[label] for label in (labels.NAME, labels.PLAYER, labels.COLOUR))
    lists = (tuple(row.listed(c)) for c in (labels.CLAIMS, labels.HOME_AREA, labels.UPGRADES))
    (name, player, colour), (claims, home, upgrades) = texts, lists
    history = row[labels.HISTORY]
    return SignedUp(row.number, change, name, player, colour, claims, home, upgrades, history)


def _summary(rows: Sequence[SignedUp], known: int, talk: int, waits: bool) -> str:
    changes = [row.change for row in rows]
    done = [
        english.if_any(changes.count("new"), "new nation"),
        *(
            f"{english.count(changes.count(change), noun)} {change}"
            for change, noun in (
                ("changed", "row"),
                ("taken over", "country"),
                ("given up", "country"),
            )
            if change in changes
        ),
    ]
    summary = f"Sign-ups: {english.join(filter(None, done)) or 'no change on Nations'}."
    passed = [f"{english.count(known, 'post')} read before"] * bool(known)
    passed += [f"{english.count(talk, 'post')} of talk"] * bool(talk)
    summary += f" Passed over: {english.join(passed)}." if passed else ""
    return summary + " The turn waits until you mend the cells." * waits
