"""TN-20: a turn that is played again reads the GM's lists and columns as it did before."""

import pytest

import gmtools
from tests.mechanics.own_rules.playing import game, play
from tests.support.books import table, type_in


def gold(book):
    return next(row["Gold"] for row in table(book, "Nations") if row["Nation"] == "Andes")


def again(book):
    gmtools.resolve(book, allow_empty=True)
    return gold(book)


def priced(book, price):
    book.sheets["Crops"] = {1: {1: "Crop", 2: "Price"}, 2: {1: "Wheat", 2: price}}
    return book


@pytest.fixture(params=['SUMOF("Crop", [Each.Price])', "crops!B2"])
def book(request):
    """After two turns at a price of 1, and one at 10."""
    book = priced(game(Stats=[{"Stat": "Gold", "Each Turn": request.param}]), 1)
    play(book), play(book), play(priced(book, 10))
    return book


def test_each_turn_is_played_again_with_its_own_list(book):
    gmtools.undo(book)
    (told,) = (w for w in gmtools.undo(book).warnings if w.where == "Crops")
    assert "will read the sheet as it was then" in told.message
    gmtools.undo(book)
    assert book.sheets["Crops"][2][2] == 10
    assert [again(book) for _ in range(4)] == [1, 2, 12, 22]


def test_a_change_that_no_turn_has_used_stays(book):
    (told,) = (w for w in gmtools.undo(priced(book, 100)).warnings if w.where == "Crops")
    assert "stays, and now counts" in told.message
    assert again(book) == 102


def test_a_change_after_the_undo_counts(book):
    gmtools.undo(book), gmtools.undo(book)
    assert again(priced(book, 100)) == 101


def test_a_correction_leaves_a_change_for_the_present(book):
    first = gmtools.undo(book).turn - 2
    again(book)
    del book.sheets["Crops"]
    gmtools.correct(book, turn=first)
    assert gold(book) == 12


def test_a_column_that_rules_only_read_goes_back_too():
    book = game(
        Stats=[{"Stat": "Gold", "Each Turn": "[Mines]"}], Nations=[{"Nation": "Andes", "Mines": 1}]
    )
    play(book)
    type_in(book, "Nations", [{"Nation": "Andes", "Mines": 10}])
    play(book), gmtools.undo(book), gmtools.undo(book)
    assert [again(book), again(book)] == [1, 11]
