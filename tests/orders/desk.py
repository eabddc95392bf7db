"""What a GM does with the Orders sheet of a workbook in memory."""

import pytest

import gmtools
from tests.support.books import table
from tests.support.players.sheets import header_of


def post(book, text, nation="Andes", **options):
    return gmtools.add_orders(book, text=text, nation=nation, **options)


def column(book, name):
    return [row[name] for row in table(book, "Orders")]


def retype(book, row, name, value):
    """None clears the cell."""
    cells, position = book.sheets["Orders"][row], header_of(book, "Orders")[name]
    cells.pop(position, None)
    if value is not None:
        cells[position] = value


def problems(book):
    with pytest.raises(gmtools.InputError) as caught:
        gmtools.resolve(book)
    return caught.value.problems


def stops(book):
    return [problem.where for problem in problems(book)]
