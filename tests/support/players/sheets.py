"""Looking at the cells of a MemoryBook, whose headers are in the first row."""

from copy import copy

from tests.support.books import records


def header_of(book, title):
    """Each column's number by its name. Empty if there is no such sheet."""
    return {name: column for column, name in book.sheets.get(title, {1: {}})[1].items()}


def rows_of(book, title):
    return records(book.read(title).filled) if title in book.sheets else []


def rows_of_turn(book, title, turn):
    """Quick on a long log, whose first column is the turn."""
    rows = book.sheets.get(title, {1: {}})
    return records({n: row for n, row in rows.items() if n == 1 or row.get(1) == turn})


def copy_of(book):
    twin = copy(book)
    twin.sheets = {t: {n: dict(row) for n, row in rows.items()} for t, rows in book.sheets.items()}
    return twin


def change_orders(book, change):
    """`change` is given each open order's row, and gives the cells to type over."""
    header = header_of(book, "Orders")
    for number, row in book.sheets["Orders"].items():
        if number > 1 and header["Status"] not in row:
            cells = change({name: row.get(column, "") for name, column in header.items()})
            row.update({header[name]: value for name, value in cells.items()})
