"""TN-11: a double click cannot pass two turns."""

import pytest

import gmtools
from tests.support.books import type_in
from tests.support.campaigns import begun, play, refusal
from tests.support.games import ARMIES


def after_a_turn_with(*advance):
    book = begun({"Nations": [{"Nation": name, "Player": f"{name} fan"} for name in ARMIES]})
    type_in(book, "Orders", [{"Turn": 6, "Nation": n, "Order": order} for n, order in advance])
    for row in book.sheets["Orders"].values():
        row.setdefault(5, "later")
    play(book)
    return book


def test_a_note_is_no_order():
    book = after_a_turn_with(("Andes", "note: remember the treaty"))
    assert "turn 6 has no orders (TN-11)" in refusal(book)["Orders"]


def test_an_advance_order_does_not_stand_for_the_players_who_have_none():
    book = after_a_turn_with(("Andes", "build 1 army"))
    assert "3 of 4 players have none (TN-11)" in refusal(book)["Orders"]
    assert gmtools.resolve(book, allow_empty=True).turn == 6


@pytest.mark.parametrize("order", ["pass", "build 1 army"])
def test_one_order_entered_since_is_enough(order):
    book = after_a_turn_with(("Andes", "build 1 army"))
    assert play(book, ("Cuba", order)).turn == 6


def test_so_are_advance_orders_from_half_the_players():
    book = after_a_turn_with(("Andes", "build 1 army"), ("Brazil", "pass"))
    assert gmtools.resolve(book).turn == 6


def test_check_counts_the_orders_that_wait():
    book = begun(orders=[("Cuba", "pass")])
    type_in(book, "Orders", [{"Turn": 6, "Nation": "Cuba", "Order": "pass", "Ruling": "later"}])
    assert gmtools.check(book).summary == "No problems. Turn 5 has 1 order. Later turns have 1."
