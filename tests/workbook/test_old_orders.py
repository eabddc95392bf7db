"""A long game's old orders are passed over, and nothing that the GM types among them is."""

import pytest

import gmtools
from gmtools.actions.new_game import create
from gmtools.cells import SetCell
from gmtools.hosts.xlsx.book import XlsxBook
from gmtools.workbook.game_tables import GameTables
from gmtools.workbook.sheets.world import Orders
from tests.support.books import cells, table, type_in
from tests.support.games import busy_game, order_rows

TURNS, NOW = range(5, 10), 10
"""Each has two orders, so turn 5 is in rows 2 and 3, and turn 9 in rows 10 and 11."""
ORDERS = [("Cuba", "build 1 army"), ("Brazil", "build 1 army")]


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    content = busy_game()
    content.tables["Orders"] = []
    path = create(tmp_path_factory.mktemp("old") / "game.xlsx", content)
    for _ in TURNS:
        type_in(path, "Orders", order_rows(ORDERS))
        gmtools.resolve(path)
    type_in(path, "Orders", order_rows(ORDERS))
    return path.read_bytes()


@pytest.fixture
def book(played, tmp_path):
    (path := tmp_path / "game.xlsx").write_bytes(played)
    return path


def retype(book, row, **typed):
    host = XlsxBook(book.read_bytes())
    columns = {name: column for column, name in host.read("Orders").filled[1].items()}
    host.apply([SetCell("Orders", row, columns[name], cell) for name, cell in typed.items()])
    book.write_bytes(host.data)


def rows_read(book):
    tables = GameTables(XlsxBook(book.read_bytes()), recent=True)
    return [row.number for row in tables[Orders].rows]


def test_only_the_last_two_turns_and_one_row_more_are_read(book):
    assert rows_read(book) == list(range(7, 14))
    assert not GameTables(XlsxBook(book.read_bytes()), recent=True)[Orders].is_empty(2)


def test_a_resolve_and_its_undo_leave_the_old_rows_as_they_are(book):
    before = table(book, "Orders")
    assert gmtools.resolve(book).turn == NOW
    after = table(book, "Orders")
    assert after[:10] == before[:10] and [row["Status"] for row in after[10:]] == ["done"] * 2
    gmtools.undo(book)
    assert table(book, "Orders") == before


def test_undo_goes_back_through_the_old_rows(book):
    gmtools.undo(book, turn=TURNS[0])
    assert [row["Status"] for row in table(book, "Orders")] == [""] * 12


@pytest.mark.parametrize("turn", [NOW, None, str(NOW)])
def test_an_old_row_that_is_given_this_turn_is_carried_out(book, turn):
    retype(book, 3, Turn=turn, Order="build 2 armies", Priority=None)
    gmtools.resolve(book)
    assert table(book, "Orders")[1]["Read As"] == "build 2 armies"


def test_an_order_that_is_put_into_an_old_turn_is_asked_about(book):
    retype(book, 3, Order="build 2 armies", Status=None)
    with pytest.raises(gmtools.InputError, match=r"Orders!A3: .* never carried out"):
        gmtools.resolve(book)


def test_a_copy_of_an_old_row_is_asked_about(book):
    type_in(book, "Orders", table(book, "Orders")[:1])
    with pytest.raises(gmtools.InputError, match=r"Orders!A14: .* a copy of row 2"):
        gmtools.resolve(book)


def test_a_cleared_row_does_not_slow_the_rest(book):
    retype(book, 3, **dict.fromkeys(cells(book)["Orders"][1].values()))
    assert rows_read(book) == list(range(7, 14))


def test_an_old_order_that_is_marked_secret_stops_the_publishing(book, tmp_path):
    retype(book, 2, Secret="yes")
    gmtools.resolve(book)
    with pytest.raises(gmtools.InputError, match="turn 5 was resolved with it in the open"):
        gmtools.publish(book, tmp_path / "out")
