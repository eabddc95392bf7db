"""Reads feeds back to where the turn began, which is at the GM's last update if that is there."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from gmtools import limits
from gmtools.channels.feeds import Feed, FetchedPost
from gmtools.posts.markup import read_lines
from gmtools.problems import Findings, InputError, Problem
from gmtools.workbook.collecting.players import Players

_OPENS = re.compile(r"Orders for turn (\d{1,9}) are open\.")
_OURS = re.compile(r"Post \d+ of \d+$|Dice commitment for turn \d", re.MULTILINE)
_LOOK_BEYOND = 40
"""In posts. Someone may have repeated the update's words, and the first to post them counts."""
_ONE_TURN = timedelta(days=15)


def turn_opened_by(post: FetchedPost) -> int | None:
    """The turn that an update calls for orders for. A quote of one does not count."""
    lines = read_lines(post.text) if _OPENS.search(post.text) else []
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


class TurnStart:
    """`since` is a time before which no post is of this turn, and `old` those of earlier turns."""

    def __init__(self, turn: int, since: datetime | None, old: set[str], players: Players) -> None:
        self._turn, self.since, self._old, self._players = turn, since, old, players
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
        began = self.update and self.update.time
        for stretch in stretches:
            if began and not stretch.update:
                stretch.first = sum(bool(p.time and p.time < began) for p in stretch.posts)
        return stretches

    def _walk(self, feed: Feed) -> Stretch:
        since = self.since or (self.update and self.update.time)
        found, at_update, at_link = Stretch(feed), 0, 0
        for post in feed.posts:
            if post.key in self._old or (since and post.time and post.time < since):
                found.is_bounded = True
                break
            found.posts.append(post)
            may_be_the_gms = looks_like_ours(post) or not self._players.nations_of(post)
            opened = turn_opened_by(post) if may_be_the_gms else None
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
