"""A small game played for some turns in memory, for tests of undo, correction and slips."""

import pytest

import gmtools
from tests.support.books import cells, table, type_in
from tests.support.games import busy_game, order_rows
from tests.support.players.sheets import copy_of, header_of

NO_PART_OF_THE_GAME = {"Start", "Journal", "Errata", "Undo Questions"}


def begun(given=None, orders=()):
    """The busy game at turn 5, with these orders in place of its own."""
    content = busy_game(given)
    content.tables["Orders"] = order_rows(orders)
    return content.in_memory()


def play(book, *orders, **options):
    type_in(book, "Orders", order_rows(orders or [("Cuba", "pass")]))
    return gmtools.resolve(book, **options)


def value(book, title, name, column="Value"):
    """A cell, by what the first cell of its row says."""
    return next(row for row in table(book, title) if name == next(iter(row.values())))[column]


def retype(book, title, wanted, **typed):
    """Type over the one row that has a cell saying `wanted`. None clears a cell."""
    (row,) = (row for row in book.sheets[title].values() if wanted in row.values())
    for name, text in typed.items():
        column = header_of(book, title)[name.replace("_", " ")]
        row.pop(column, None) if text is None else row.update({column: text})


def delete_row(book, title, wanted):
    rows = (row for _, row in sorted(book.sheets[title].items()) if wanted not in row.values())
    book.sheets[title] = dict(enumerate(rows, 1))


def game_cells(book):
    found = {title: rows for title, rows in cells(book).items() if title not in NO_PART_OF_THE_GAME}
    return {title: [rows[number] for number in sorted(rows)] for title, rows in found.items()}


def refusal(book, verb=gmtools.resolve, **options):
    """The problems that stop it, by where they are. Nothing may have been written."""
    before = copy_of(book).sheets
    with pytest.raises(gmtools.InputError) as caught:
        verb(book, **options)
    assert book.sheets == before
    return {problem.where: problem.message for problem in caught.value.problems}
