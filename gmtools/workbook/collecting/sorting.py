"""Sorts fetched posts into those to enter and those for the GM, and lists them on Collected."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from functools import cached_property
from hashlib import blake2b
from typing import Any

from gmtools import english, times
from gmtools.cells import address
from gmtools.channels.feeds import Feed, FetchedPost
from gmtools.core.columns import Column, Values
from gmtools.posts.pasted_text import Paste
from gmtools.posts.sign_ups.pastes import SignUpParser
from gmtools.problems import InputError, Problem, Unreadable
from gmtools.workbook.collecting.clock import Clock, time_in
from gmtools.workbook.collecting.players import Players
from gmtools.workbook.collecting.turn_start import (
    Stretch,
    TurnStart,
    looks_like_ours,
    turn_opened_in,
)
from gmtools.workbook.gamebook import GameBook
from gmtools.workbook.sheets.collected import SETTLED, Collected, Fate, SetApart
from gmtools.workbook.sheets.rules import COLLECT_FROM, DEADLINE, PRIVATE_IS_SECRET
from gmtools.workbook.sign_ups.inbox import InboxSorter
from gmtools.workbook.sign_ups.intake import SignUpIntake
from gmtools.workbook.sign_ups.stats import OwnColumns
from gmtools.workbook.table import Row

_WHY = {
    Fate.LATE: "came after the deadline",
    Fate.EDITED_LATE: "was edited after the deadline, or the site does not say when",
    Fate.EARLY: "came before your update, and may be meant for the last turn",
    Fate.STRANGER: "",
    Fate.SIGN_UP: "",
    Fate.UNCLEAR: "has no time that can be read, looks like an update, or is by a player of"
    " several nations or of another",
}


_Met = tuple[FetchedPost, Stretch, bool]
"""A post, where it was found, and whether it came before the update."""


def _mark(text: str) -> str:
    """It starts with a sign, so that no spreadsheet takes it for a number."""
    words = " ".join(text.split()).encode("utf-8", "replace")
    return f"#{blake2b(words, digest_size=8).hexdigest()}"


class Sorting:
    """`pastes` are the posts to enter, oldest first. The edits are left with the book's tables.

    A `nation` is that of the one author who is not known, if its own player is not among them.
    """

    def __init__(self, book: GameBook, feeds: Sequence[Feed], nation: str = "") -> None:
        self.pastes: list[Paste] = []
        self.set_apart: list[SetApart] = []
        self.remarks: list[Problem] = []
        self.counts = dict.fromkeys(("new", "edited", "deleted", "read before"), 0)
        self._book, self._turn, self._table = book, book.game.turn, book.tables[Collected]
        self._clock, self._players = Clock(book.tables, self._turn), Players(book)
        self._rows = {row[Collected.post]: row for row in self._table.rows}
        self._ours = {key: row for key, row in self._rows.items() if self._is_ours(row)}
        book.findings.problems += self._clock.problems
        book.findings.stop_on_problems()
        start = TurnStart(self._turn, self._rows, self._clock.collect_from, self._players)
        stretches = start.read([self._completed(feed) for feed in feeds])
        for feed in (stretch.feed for stretch in stretches):
            self.remarks += (Problem(feed.where, remark) for remark in dict.fromkeys(feed.remarks))
        self.failures = start.failures
        self._mind_the_start(start, stretches)
        self._mind_the_deadline(start)
        self._gms = {r[Collected.author] for r in self._rows.values() if _is(r, Fate.UPDATE)}
        self._gms |= {start.update.author} if start.update else set()
        rows = self._rows.values()
        self._ignored = {
            r[Collected.author] for r in rows if _is(r, Fate.STRANGER) and _is_declined(r)
        }
        self._lent = self._lend(nation, stretches) if nation else {}
        self._sort(stretches, start)

    def _is_ours(self, row: Row) -> bool:
        """After an undo, the GM may take a post that only the next turn's Collect had found."""
        is_wanted = _is(row, Fate.EARLY) and row[Collected.take]
        return row[Collected.turn] in (self._turn, self._turn + bool(is_wanted))

    def _completed(self, feed: Feed) -> Feed:
        """With what only the workbook knows, and times to the second, as the cells keep them."""

        def complete(post: FetchedPost) -> FetchedPost:
            if any(time and not time.tzinfo for time in (post.time, post.edited)):
                feed.remarks.append(f"the page names no zone, so its times are taken as {zone}.")
            time, edited = (
                t and t.replace(microsecond=0, tzinfo=t.tzinfo or zone)
                for t in (post.time, post.edited)
            )
            private = post.private or not self._players.private_channels.isdisjoint(feed.channels)
            return replace(post, time=time, edited=edited, private=private)

        zone, feed.posts = self._clock.zone, map(complete, feed.posts)
        return feed

    def _lend(self, name: str, stretches: Sequence[Stretch]) -> dict[str, str]:
        """The one stranger whose posts the GM must mean, with the nation that they are for."""
        try:
            nation = self._book.names.nations.find(name)
        except Unreadable as error:
            raise InputError([Problem("--nation", str(error))]) from None
        plays = {p.author: self._players.nations_of(p) for s in stretches for p in s.posts}
        others = [
            author for author, own in plays.items() if len(own) != 1 and author not in self._gms
        ]
        return {others[0]: nation} if len(others) == 1 and [nation] not in plays.values() else {}

    def _mind_the_start(self, start: TurnStart, stretches: Sequence[Stretch]) -> None:
        settings, clock = self._book.settings, self._clock
        for stretch in stretches:
            if stretch.feed.is_saved and not stretch.posts[stretch.first :] and not stretches[1:]:
                message = f"this has no post since turn {self._turn} began."
                self.remarks.append(Problem(stretch.feed.where, message))
        for stretch in filter(start.is_a_guess, stretches):
            lack = f"no update in {stretch.feed.name} says where turn {self._turn} began"
            if start.may_span_turns(stretch):
                message = f"{lack}. Write the date and time as {COLLECT_FROM.name} on Settings."
                raise InputError([Problem(settings.where(COLLECT_FROM), message)])
            if any(post.key not in self._rows for post in stretch.posts):
                message = f"{lack}, so all its posts are taken for this turn's."
                self.remarks.append(Problem(stretch.feed.where, message))
        is_new = not start.is_marked  # A saved page may be new at any Collect.
        for stretch in stretches if start.is_first_use and start.began else ():
            earlier = filter(None, (*stretch.posts[: stretch.first], stretch.ends_at))
            if (is_new or stretch.feed.is_saved) and any(map(self._players.nations_of, earlier)):
                whose = f"{start.update.author}'s" if start.update else "your"
                message = (
                    f"The posts before {whose} update of {clock.in_words(start.began)} were not"
                    f" read. To see them, give an earlier time as {COLLECT_FROM.name} on Settings."
                )
                self.remarks.append(Problem("", message))
                break
        if start.had_an_update and not (start.update or start.is_marked):
            message = (
                f"No update opens turn {self._turn} yet, so all that has come since the last"
                " turn's posts is taken for this turn's. Look on Orders for any that were late."
            )
            self.remarks.append(Problem("", message))

    def _mind_the_deadline(self, start: TurnStart) -> None:
        clock, where = self._clock, self._book.settings.where(DEADLINE)
        if start.update:
            clock.follow(start.update)
        clock.count_from(start.since if start.is_marked else None)
        if start.update and clock.is_late(start.began):
            message = f"this is from before turn {self._turn} began. Give the new one, or clear it."
            raise InputError([Problem(where, message)])
        if clock.weekly and not clock.deadline:
            message = (
                f"no update says which week's this is, so no post counts as late. Give its date, or"
                f" write when turn {self._turn} began as {COLLECT_FROM.name}."
            )
            self.remarks.append(Problem(where, message))

    def _sort(self, stretches: Sequence[Stretch], start: TurnStart) -> None:
        later = (r for r in self._rows.values() if (r[Collected.turn] or 0) > self._turn)
        later = (row for row in later if not _is(row, Fate.EARLY))
        end = min(filter(None, (time_in(row, Collected.time) for row in later)), default=None)
        found: dict[str, _Met] = {}
        for stretch in stretches:
            for at, post in enumerate(stretch.posts):
                is_early = at < stretch.first
                is_ours = post.key in self._ours or not (
                    post.key in self._rows
                    or (end and post.time and post.time >= end)
                    or (is_early and start.is_first_use)
                )
                if is_ours and _outranks(post, stretch, found.get(post.key)):
                    found[post.key] = post, stretch, is_early
        for key, row in self._ours.items():
            if key not in found and not _is(row, *SETTLED):
                self._review(row)
        in_sequence = list(found.values())
        if all(post.time for post, _, _ in in_sequence):
            in_sequence.sort(key=lambda each: each[0].time or times.now())
        for post, stretch, is_early in in_sequence:
            self._meet(post, stretch, is_early)
        for stretch in (stretch for stretch in stretches if not stretch.feed.is_saved):
            self._mind_deletions(stretch)

    def _mind_deletions(self, stretch: Stretch) -> None:
        """The GM is asked about the orders, since it may be a moderator who hid the post."""
        there, end = {post.key for post in stretch.posts}, stretch.ends_at and stretch.ends_at.time
        for key, row in self._ours.items():
            time = time_in(row, Collected.time)
            was_read = row[Collected.source] == stretch.feed.name and _is(row, Fate.ENTERED)
            if was_read and key not in there and not (end and time and time <= end):
                self.counts["deleted"] += 1
                self._table.set_cell(row.number, Collected.status, Fate.DELETED.value)
                if nation := self._named(row):
                    where = row.where(Collected.status)
                    self.pastes.append(Paste("", nation, where, post=key, is_deleted=True))

    def _meet(self, post: FetchedPost, stretch: Stretch, is_early: bool) -> None:
        row, nations = self._ours.get(post.key), self._players.nations_of(post)
        is_stale = row and (
            _is(row, Fate.DELETED) or _is_older(post, time_in(row, Collected.edited))
        )
        if row and is_stale and stretch.feed.is_saved:
            return None if _is(row, *SETTLED) else self._review(row)
        is_the_gms = post.author in self._gms and (not nations or looks_like_ours(post))
        if is_the_gms and not row and post is not stretch.update:
            return None
        is_edited = bool(row and row[Collected.mark] != _mark(post.text))
        if row and not is_edited and _is(row, Fate.ENTERED, Fate.UPDATE):
            self.counts["read before"] += _is(row, Fate.ENTERED)
            return None
        nation = self._named(row) or (
            nations[0] if len(nations) == 1 else self._lent.get(post.author, "")
        )
        fate = Fate.UPDATE if post is stretch.update else self._fate(post, row, nation, is_early)
        if nation and post.unread:
            told = f"{nation} has posted {post.unread[0]}, which gmtools cannot read. Look at it."
            self.remarks.append(Problem(stretch.feed.where, told))
        is_taken = row and not is_edited and row[Collected.take] and self._can_take(row, nation)
        values: Values = {
            Collected.turn: self._turn,
            Collected.author: post.author,
            Collected.nation: nation,
            Collected.time: self._clock.as_cell(post.time),
            Collected.edited: self._clock.as_cell(post.edited),
            Collected.deadline: self._clock.as_cell(self._clock.deadline),
            Collected.source: stretch.feed.name,
            Collected.private: post.private,
            Collected.post: post.key,
            Collected.profile: post.author_id and f"#{post.author_id}",
            Collected.mark: _mark(post.text),
        }
        if row and is_edited and row.is_filled(Collected.take):  # The GM has not seen these words.
            self._table.set_cell(row.number, Collected.take, None)
        is_declined = bool(row and not is_edited and _is_declined(row))
        is_declined |= fate is Fate.STRANGER and post.author in self._ignored
        return self._file(row, values, Fate.ENTERED if is_taken else fate, post.text, is_declined)

    def _fate(self, post: FetchedPost, row: Row | None, nation: str, is_early: bool) -> Fate:
        own = self._players.nations_of(post)
        if nation not in (*own, self._lent.get(post.author)):  # A replaced player can still edit.
            return Fate.UNCLEAR if own else Fate.STRANGER
        if is_early or (row and _is(row, Fate.EARLY)):
            return Fate.EARLY
        if not (row and _is(row, Fate.ENTERED)) and self._is_a_sign_up(post):
            return Fate.SIGN_UP
        if self._clock.is_late(post.time):
            return Fate.LATE
        if self._clock.is_late(post.edited) or (row and self._is_edited_unseen(post, row)):
            return Fate.EDITED_LATE
        has_no_time = not post.time and self._clock.is_late(times.now())
        return Fate.UNCLEAR if has_no_time or turn_opened_in(post.text) else Fate.ENTERED

    @cached_property
    def _sign_ups(self) -> InboxSorter:
        parser = SignUpParser(self._book.names, OwnColumns(self._book).labels)
        intake = SignUpIntake(self._book, parser.things.has_free_land)
        return InboxSorter(self._book, intake, parser)

    def _is_a_sign_up(self, post: FetchedPost) -> bool:
        """The first turn's thread may hold them too, and a claim is no order."""
        paste = Paste(post.text, post.author)
        return self._turn == 1 and bool(self._sign_ups.posts_in(paste))

    def _is_edited_unseen(self, post: FetchedPost, row: Row) -> bool:
        """A forum does not date every edit. Past the deadline, such an edit may be late."""
        is_changed = row[Collected.mark] != _mark(post.text)
        is_undated = post.edited == time_in(row, Collected.edited)
        is_same_deadline = time_in(row, Collected.deadline) == self._clock.deadline
        is_held = _is(row, Fate.EDITED_LATE) and (is_same_deadline or not post.edited)
        return is_undated and (is_changed or is_held) and self._clock.is_late(times.now())

    def _named(self, row: Row | None) -> str:
        return row.name(Collected.nation, self._book.names.nations) if row else ""

    def _can_take(self, row: Row, nation: str) -> bool:
        if not (nation or row.is_filled(Collected.nation)):
            row.problem(Collected.nation, "to take this post, name the nation that it is for.")
        return bool(nation)

    def _review(self, row: Row) -> None:
        """A post that was set apart, and has not been fetched this time."""
        text, nation = row[Collected.text], self._named(row)
        fate = next((fate for fate in _WHY if _is(row, fate)), Fate.UNCLEAR)
        if row[Collected.take] and self._can_take(row, nation):
            fate = Fate.ENTERED
            if text.endswith("…") and row[Collected.mark] != _mark(text):
                row.problem(Collected.text, "this was too long for a cell. Read its page again.")
        kept: tuple[Column[Any], ...] = (Collected.author, Collected.private, Collected.post)
        values: Values = {column: row[column] for column in kept}
        values |= {Collected.turn: self._turn, Collected.nation: nation}
        self._file(row, values, fate, text, _is_declined(row))

    def _file(
        self, row: Row | None, values: Values, fate: Fate, text: str, is_declined: bool
    ) -> None:
        values |= {Collected.status: fate.value, Collected.text: text if fate in _WHY else ""}
        number = row.number if row else self._table.append(values)
        if row:
            self._table.store(row, values)
        cell = address(self._table.title, number, self._table.position(Collected.take))
        nation = values[Collected.nation]
        if fate is Fate.ENTERED:
            self.counts["edited" if row and _is(row, Fate.ENTERED) else "new"] += 1
            secret = values[Collected.private] and self._book.settings[PRIVATE_IS_SECRET]
            paste = Paste(text, nation, cell, post=values[Collected.post], secret=secret)
            self.pastes.append(paste)
        elif fate in _WHY and not is_declined:
            self.set_apart.append(SetApart(cell, values[Collected.author], nation, fate, text))

    @property
    def summary(self) -> str:
        told = [f"{n:,} {what}" for what, n in self.counts.items() if n]
        told += [f"{len(self.set_apart):,} set apart"] * bool(self.set_apart)
        failed = f" {english.count(len(self.failures), 'source')} could not be read."
        return f"Posts: {english.join(told) or 'none yet'}.{failed * bool(self.failures)}"

    @property
    def reminders(self) -> list[Problem]:
        """A line for each player's post that is set apart, and one for all the onlookers'."""
        how = "To enter it, put yes here and collect again."
        strangers = [post for post in self.set_apart if post.status == Fate.STRANGER]
        lines = [
            Problem(p.cell, f"the post of {p.nation or p.author} {_WHY[Fate(p.status)]}. {how}")
            for p in self.set_apart
            if _WHY[Fate(p.status)]
        ]
        if sign_ups := [post for post in self.set_apart if post.status == Fate.SIGN_UP]:
            message = (
                f"set apart as sign-ups: {english.count(len(sign_ups), 'post')}, starting here."
            )
            lines.append(Problem(sign_ups[0].cell, f"{message} If one holds orders, put yes."))
        if strangers:
            names = english.join(
                english.shortened([*dict.fromkeys(p.author for p in strangers)], 5)
            )
            message = (
                f"set apart, since Nations has no such Player: {names}. Mend Player or Discord ID,"
                " or name the Nation here and put yes under Take. Then collect again."
            )
            lines.append(Problem(strangers[0].cell, message))
        return lines


def _is(row: Row, *fates: Fate) -> bool:
    return row[Collected.status] in fates


def _is_declined(row: Row) -> bool:
    return row.is_filled(Collected.take) and not row[Collected.take]


def _is_older(post: FetchedPost, edited: datetime | None) -> bool:
    """Whether it is a copy from before that edit."""
    return bool(edited and (not post.edited or post.edited < edited))


def _outranks(post: FetchedPost, stretch: Stretch, rival: _Met | None) -> bool:
    """Of two copies of a post, one that was fetched just now counts, or else the later version."""
    if rival and stretch.feed.is_saved == rival[1].feed.is_saved:
        return not _is_older(post, rival[0].edited)
    return not (rival and stretch.feed.is_saved)
