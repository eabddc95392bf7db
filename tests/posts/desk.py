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


def rows(book):
    """The orders that stand, by Priority, each with "!" if it is secret."""
    found = (row for row in table(book, "Orders") if not row["Ruling"].startswith("replaced"))
    return [
        "!" * (row["Secret"] == "yes") + row["Order"]
        for row in sorted(found, key=lambda row: row["Priority"])
        if not row["Order"].startswith("note:")
    ]


def drop_column(book, name):
    """As a workbook of the first release lacks Priority and Source."""
    position = header_of(book, "Orders")[name]
    for cells in book.sheets["Orders"].values():
        cells.pop(position, None)
    book.sheets.pop("Journal", None)


def turn_upside_down(book):
    header, *filled = (cells for _, cells in sorted(book.sheets["Orders"].items()))
    book.sheets["Orders"] = dict(enumerate([header, *reversed(filled)], 1))


def problems(book):
    with pytest.raises(gmtools.InputError) as caught:
        gmtools.resolve(book)
    return caught.value.problems


def stops(book):
    return [problem.where for problem in problems(book)]
