"""Reads feeds back to where the turn began, which is at the GM's last update if that is there."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from gmtools import limits
from gmtools.channels.feeds import Feed, FetchedPost
from gmtools.posts.markup import read_lines
from gmtools.problems import Findings, InputError, Problem
from gmtools.workbook.collecting.clock import time_in
from gmtools.workbook.collecting.players import Players
from gmtools.workbook.sheets.collected import Collected, Fate
from gmtools.workbook.table import Row

_OPENS = re.compile(r"Orders for turn (\d{1,9}) are open\.")
_OURS = re.compile(r"Post \d+ of \d+$|Dice commitment for turn \d", re.MULTILINE)
_LOOK_BEYOND = 40
"""In posts. Someone may have repeated the update's words, and the first to post them counts."""
_ONE_TURN = timedelta(days=15)


def turn_opened_in(text: str) -> int | None:
    """The turn that an update calls for orders for. A quote of one does not count."""
    lines = read_lines(text) if _OPENS.search(text) else []
    return next((int(found[1]) for line in lines if (found := _OPENS.search(line.text))), None)


def looks_like_ours(post: FetchedPost) -> bool:
    """Whether it may be a part of an update, which matters if the GM also plays a nation."""
    lines = read_lines(post.text) if _OURS.search(post.text) else []
    return any(_OURS.match(line.text) for line in lines)


@dataclass
class Stretch:
    """What was read of a feed, oldest first. The turn has those from the place `first` on."""

    feed: Feed
    posts: list[FetchedPost] = field(default_factory=list)
    first: int = 0
    update: FetchedPost | None = None
    is_bounded: bool = False
    """Whether it ends where the posts of earlier turns are known to begin."""
    has_old_updates: bool = False
    ends_at: FetchedPost | None = None
    """The post at which the reading stopped, since it was too old."""


def _times(rows: Iterable[Row], fate: Fate | None = None) -> list[datetime]:
    wanted = (row for row in rows if fate in (None, row[Collected.status]))
    return sorted(filter(None, (time_in(row, Collected.time) for row in wanted)))


class TurnStart:
    """`rows` are those of Collected, by post.

    No post from before `since` is of this turn. But one may have been missed, as when its page is
    saved late, so feeds are read back to the `floor`, which is where the last turn began.
    """

    def __init__(
        self, turn: int, rows: Mapping[str, Row], collect_from: datetime | None, players: Players
    ) -> None:
        self._turn, self._players = turn, players
        self._old = {key: row for key, row in rows.items() if 0 < (row[Collected.turn] or 0) < turn}
        old = self._old.values()
        last = max((row[Collected.turn] or 0 for row in old), default=0)
        last_turns = [row for row in old if row[Collected.turn] == last]
        last_began = _times(last_turns, Fate.UPDATE) or _times(last_turns) * (last > 1)
        own = _times((row for row in rows.values() if row[Collected.turn] == turn), Fate.UPDATE)
        self.since = max(filter(None, [*_times(old), *own, collect_from]), default=None)
        self.floor = max(filter(None, [*last_began[:1], collect_from]), default=None)
        self.is_first_use = not (old or collect_from)
        """Whether the earlier turns' posts were entered in some other way."""
        self.is_marked = bool(own or (collect_from and collect_from == self.since))
        """Whether `since` is when the turn began, and not just when the last was last heard of."""
        self.had_an_update = bool(_times(last_turns, Fate.UPDATE))
        self.update: FetchedPost | None = None
        self.failures: list[Problem] = []

    def read(self, feeds: Sequence[Feed]) -> list[Stretch]:
        """A feed that fails is left out whole, and stops no other."""
        stretches, findings = list[Stretch](), Findings()
        for feed in feeds:
            with findings.gathering(feed.where):
                stretches.append(self._walk(feed))
                self.update = self.update or stretches[-1].update
        if not stretches:
            findings.stop_on_problems()
        self.failures = findings.problems
        for stretch in stretches:
            if (began := self.began) and not stretch.update:
                stretch.first = sum(bool(p.time and p.time < began) for p in stretch.posts)
        return stretches

    @property
    def began(self) -> datetime | None:
        return (self.update and self.update.time) or self.since

    def _walk(self, feed: Feed) -> Stretch:
        """Saved pages come in any order, so one may hold a new post below one that is known."""
        since = self.began
        floor = since if self.is_first_use else self.floor
        found, at_update, at_link = Stretch(feed), 0, 0
        for post in feed.posts:
            if post.key in self._old and feed.is_saved:
                continue
            if post.key in self._old or (floor and post.time and post.time < floor):
                found.ends_at, found.is_bounded = post, True
                if feed.is_saved and not self._players.nations_of(post):
                    continue  # The GM is to hear if a player's is left unread.
                break
            found.posts.append(post)
            may_be_the_gms = looks_like_ours(post) or not self._players.nations_of(post)
            opened = turn_opened_in(post.text) if may_be_the_gms else None
            found.has_old_updates |= bool(opened and opened < self._turn)
            if opened == self._turn:
                found.update, at_update = post, len(found.posts)
            at_link = len(found.posts) if post.id == feed.start else at_link
            if not since and 0 < (at_update or at_link) < len(found.posts) - _LOOK_BEYOND:
                break
            if len(found.posts) > limits.POSTS_IN_A_TURN:
                raise InputError(
                    f"this has more than {limits.POSTS_IN_A_TURN:,} posts to read, which is the"
                    " limit. Write when the turn began as Collect From on Settings."
                )
        found.posts.reverse()
        if at_update:
            found.first = len(found.posts) - at_update
        elif at_link and not (since or found.is_bounded):
            found.posts, found.is_bounded = found.posts[-at_link:], True
        return found

    def is_a_guess(self, stretch: Stretch) -> bool:
        """Whether nothing says that its first post is of this turn."""
        return not (self._turn == 1 or self.since or self.update or stretch.is_bounded)

    def may_span_turns(self, stretch: Stretch) -> bool:
        known = [post.time for post in stretch.posts if post.time]
        return stretch.has_old_updates or bool(known and max(known) - min(known) > _ONE_TURN)
