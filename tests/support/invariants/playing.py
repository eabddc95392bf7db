"""Plays scripted turns, and keeps what the checks need of each."""

import random
from dataclasses import dataclass
from functools import cached_property

import gmtools
from gmtools.actions.check_and_resolve import Resolution
from gmtools.workbook.gamebook import GameBook
from gmtools.workbook.memory_book import MemoryBook
from tests.support.players import post_turn
from tests.support.players.sheets import copy_of, rows_of_turn


@dataclass
class Played:
    """`before` has the turn's orders, and `after` its results. A check changes neither.

    `earlier` is the workbook as the turn before left it.
    """

    before: MemoryBook
    after: MemoryBook
    resolution: Resolution
    dice: random.Random
    earlier: MemoryBook | None = None

    @cached_property
    def read(self):
        return GameBook(self.before)

    @property
    def old(self):
        return self.read.game

    @cached_property
    def reread(self):
        """Raises InputError if the workbook that we wrote has a problem."""
        return GameBook(self.after)

    @property
    def new(self):
        return self.reread.game

    def rows(self, title):
        """This turn's rows of Orders or of a log."""
        return rows_of_turn(self.after, title, self.resolution.turn)

    def events(self, kind):
        return [event for event in self.resolution.events if isinstance(event, kind)]


def play(book, seed, kind, turns, **posting):
    for _ in range(turns):
        earlier = copy_of(book)
        post_turn(book, seed, kind, **posting)
        before = copy_of(book)
        resolution = gmtools.resolve(book)
        dice = random.Random(f"checks {seed} {resolution.turn}")
        yield Played(before, book, resolution, dice, earlier)
