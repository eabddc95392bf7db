"""The same seeds give the same cells: in a real file, and in another process."""

import hashlib
import os
import subprocess
import sys
from pathlib import Path

import gmtools
from gmtools.cells import SetCell
from gmtools.hosts.xlsx.book import XlsxBook
from gmtools.workbook.new_book.book import make_workbook
from tests.support.books import cells, records
from tests.support.invariants.playing import play
from tests.support.invariants.sameness import assert_same
from tests.support.players import GAMES, new_game
from tests.support.players.sheets import copy_of, rows_of

_PRINT_DIGEST = f"import sys, {__name__} as replay; print(replay.digest(*map(int, sys.argv[1:])))"


class FileTwin:
    """A real file, in which all is typed that is typed in a MemoryBook of the same content."""

    def __init__(self, path, content, book):
        self.path, self._book = path, copy_of(book)
        path.write_bytes(make_workbook(content, buttons=False))

    def follow(self, played):
        host = XlsxBook(self.path.read_bytes())
        host.apply(list(_typed(self._book, played.before)))
        self.path.write_bytes(host.data)
        events = gmtools.resolve(self.path).events
        assert_same(events, played.resolution.events, "the file's events")
        self._book = copy_of(played.after)

    def compare_cells(self):
        """As openpyxl reads them."""
        found = cells(self.path)
        for title in self._book.sheets:
            assert_same(records(found[title]), rows_of(self._book, title), f"the file's {title}")


def _typed(old, new):
    for title, rows in new.sheets.items():
        for number, row in rows.items():
            was = old.sheets[title].get(number, {})
            changed = (c for c in sorted({*row, *was}) if row.get(c) != was.get(c))
            yield from (SetCell(title, number, c, row.get(c)) for c in changed if row != was)


def digest(games, turns):
    """Of every cell, and of the GM's edition of every update."""
    total = hashlib.sha256()
    for seed in range(games):
        kind = GAMES[seed % len(GAMES)]
        for played in play(new_game(seed, kind), seed, kind, turns):
            total.update(gmtools.export(played.after, gm=True).encode())
            total.update(repr([rows_of(played.after, t) for t in played.after.sheets]).encode())
    return total.hexdigest()


def digest_in_a_process(hash_seed, games, turns):
    return subprocess.run(
        [sys.executable, "-c", _PRINT_DIGEST, str(games), str(turns)],
        env=os.environ | {"PYTHONHASHSEED": str(hash_seed)},
        cwd=Path(__file__).parents[3],
        stdout=subprocess.PIPE,
        text=True,
        check=True,
    ).stdout
