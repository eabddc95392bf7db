"""Undo, after the GM has renamed a nation by hand."""

import gmtools
from gmtools.cells import SetCell
from tests.support.books import small_game, table, type_in
from tests.support.cases import order_rows


def test_rows_that_the_resolve_added_go_whatever_the_nation_is_called():
    book = small_game({"IP": [{"Nation": "Brazil", "Bonus": 5}]}).in_memory()
    orders = {
        "Andes": ["ally with Brazil"],
        "Brazil": ["ally with Andes", "adopt Fighters", "build 1 army"],
    }
    type_in(book, "Orders", order_rows(orders))
    gmtools.resolve(book)
    assert table(book, "Diplomacy") and table(book, "Pending")
    for title in ("Nations", "Territories", "IP", "Diplomacy", "Pending"):
        filled = book.read(title, 1, 100).filled
        book.apply(
            [
                SetCell(title, row, at, "Brasil")
                for row, cells in filled.items()
                for at, value in cells.items()
                if value == "Brazil"
            ]
        )
    assert not gmtools.undo(book).warnings
    assert not table(book, "Diplomacy") and not table(book, "Pending")
    assert "Brasil" in [row["Nation"] for row in table(book, "Nations")]
