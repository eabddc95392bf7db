"""A mechanic's new column needs a field and a declaration, and no edit in gmtools.workbook."""

import subprocess
import sys

NEW_COLUMN = """
from gmtools.core.columns import FieldColumn
from gmtools.core.game import Nation
from gmtools.mechanics import blocs

# `bonus` stands in for a new field: no column of Nations holds it, and this game has no IP sheet.
blocs.COLUMNS += (FieldColumn(Nation, "bonus", "Prestige", "Up.", after="Player", bounds=(0, 9)),)

import gmtools
from gmtools.workbook.gamebook import GameBook
from tests.support.books import small_game, table, type_in

book = small_game({"Nations": [{"Nation": "Andes", "Prestige": 4}]}, "mapgame").in_memory()
headers = list(table(book, "Nations")[0])
print(headers[headers.index("Player") + 1])
loaded = GameBook(book)
loaded.game.nations["Andes"].bonus += 1
book.apply(loaded.edits())
print(table(book, "Nations")[0]["Prestige"])
type_in(book, "Nations", [{"Nation": "Andes", "Prestige": 10}])
try:
    GameBook(book)
except gmtools.InputError as error:
    print(error.problems[0].where)
"""


def test_a_declared_column_is_laid_out_read_checked_and_written():
    done = subprocess.run([sys.executable, "-c", NEW_COLUMN], capture_output=True, text=True)
    assert done.stdout.split() == ["Prestige", "5", "Nations!C2"], done.stderr
