"""Dragging, filling, copying and sorting on Orders: the turn stops, or comes out the same."""

import pytest

import gmtools
from gmtools.workbook.gamebook import GameBook
from tests.posts.desk import column, drop_column, post, problems, retype, stops, turn_upside_down
from tests.support.books import table, type_in

NATIONS = ("Andes", "Brazil", "Plata")
ALL_ON_ARMIES = "build 99 armies"


def type_turns(book, *turns, **cells):
    rows = (
        {"Turn": turn, "Nation": NATIONS[n % 3], "Order": "build 1 army", **cells}
        for n, turn in enumerate(turns)
    )
    type_in(book, "Orders", list(rows))


def type_orders(book, *orders):
    type_in(book, "Orders", [{"Nation": "Andes", "Order": order} for order in orders])


def statuses(book):
    return {row["Order"]: row["Status"] for row in table(book, "Orders")}


@pytest.mark.parametrize(
    ("turns", "cells"),
    [
        ((3, 4, 5, 6), ["Orders!A3"]),
        ((3, 4), ["Orders!A3"]),
        ((3, 3, 3, 4), ["Orders!A5"]),
        ((3, 4, 3, 4), ["Orders!A3", "Orders!A5"]),
        ((5, 3, 3, 6, 4), ["Orders!A2", "Orders!A5"]),
        ((1, 2, 3), ["Orders!A2"]),
        ((3, 5, 7), ["Orders!A3"]),
        ((3, 33), ["Orders!A3"]),
    ],
)
def test_a_dragged_or_mistyped_turn_stops_the_turn(book, turns, cells):
    type_turns(book, *turns)
    assert stops(book) == cells


def test_the_dragged_cells_are_named(book):
    type_turns(book, 3, 4, 5, 6)
    assert "3 orders from here to A5" in problems(book)[0].message


@pytest.mark.parametrize(
    ("turns", "ruling", "waiting"),
    [(("", 4), "", 1), ((3, 5), "", 1), ((3, 4, 4), "", 2), ((3, 4, 5), "later", 2)],
)
def test_an_advance_order_waits_for_its_turn(book, turns, ruling, waiting):
    type_turns(book, *turns, Ruling=ruling)
    assert GameBook(book).orders.waiting == waiting
    gmtools.resolve(book)
    assert column(book, "Status") == ["done"] + [""] * waiting
    for _ in range(2):
        gmtools.resolve(book, allow_empty=True)
    assert set(column(book, "Status")) == {"done"}
    assert "GM rules" not in gmtools.export(book, gm=True)


def test_a_posted_order_is_moved_to_a_later_turn_only_on_the_gms_word(book):
    post(book, "build 1 army\nbuild 1 frigate")
    retype(book, 2, "Turn", 5)
    assert stops(book) == ["Orders!A2"]
    retype(book, 2, "Ruling", "later")
    assert GameBook(book).orders.waiting == 1


def test_what_undo_leaves_for_later_turns_is_no_slip(book):
    for _ in range(3):
        type_orders(book, "build 1 army")
        gmtools.resolve(book, allow_empty=True)
    type_orders(book, "build 1 army")
    for _ in range(3):
        gmtools.undo(book)
    assert column(book, "Turn")[1:] == [4, 5, 6]
    for _ in range(4):
        gmtools.resolve(book, allow_empty=True)
    assert column(book, "Status") == ["done"] * 4


def test_an_order_of_an_earlier_turn_stops_the_turn_until_it_is_skipped(book):
    type_turns(book, 3, 2)
    assert stops(book) == ["Orders!A3"]
    retype(book, 3, "Ruling", "skip")
    gmtools.resolve(book)
    assert column(book, "Status") == ["done", ""]


def test_a_copy_of_last_turns_row_is_not_passed_over(book):
    type_orders(book, "build 1 army")
    gmtools.resolve(book)
    book.sheets["Orders"][3] = dict(book.sheets["Orders"][2])
    retype(book, 3, "Order", "build 1 frigate")
    assert stops(book) == ["Orders!A3"]


def test_a_ruling_of_replaced_that_was_filled_down_stops_the_turn(book):
    type_turns(book, 3, Ruling="replaced")
    assert stops(book) == ["Orders!E2"]


def test_a_priority_that_was_filled_down_stops_the_turn(book):
    type_turns(book, 3, 3, 3, 3, Priority=1)
    assert stops(book) == ["Orders!F5"]


def test_sorting_does_not_change_what_is_paid_for_first(book):
    post(book, f"build 1 frigate\n{ALL_ON_ARMIES}")
    turn_upside_down(book)
    gmtools.resolve(book)
    assert statuses(book) == {"build 1 frigate": "done", ALL_ON_ARMIES: "partial"}


def test_the_gm_may_renumber_and_a_blank_comes_last(book):
    type_orders(book, "build 1 air wing")
    post(book, f"build 1 frigate\n{ALL_ON_ARMIES}")
    assert column(book, "Priority") == [1, 2, 3]
    retype(book, 2, "Priority", None)
    retype(book, 4, "Priority", 1)
    gmtools.resolve(book)
    assert column(book, "Status") == ["refused", "refused", "partial"]
    assert column(book, "Priority") == [3, 2, 1]


def test_a_ruling_stays_with_its_one_of_two_identical_orders(book):
    type_in(
        book,
        "Orders",
        [{"Nation": "Andes", "Order": "nuke Peru", "Ruling": r} for r in ("skip", "")],
    )
    gmtools.resolve(book, until="economy")
    turn_upside_down(book)
    assert [(o.repeat, o.ruling.skip) for o in GameBook(book).orders.orders] == [
        (0, True),
        (1, False),
    ]


def test_the_numbers_survive_an_undo(book):
    type_orders(book, "build 1 frigate", ALL_ON_ARMIES)
    gmtools.resolve(book)
    gmtools.undo(book)
    turn_upside_down(book)
    gmtools.resolve(book)
    assert statuses(book) == {"build 1 frigate": "done", ALL_ON_ARMIES: "partial"}


def test_a_workbook_without_the_column_is_given_it_and_its_rows_stay_ahead(book):
    drop_column(book, "Priority")
    drop_column(book, "Source")
    type_orders(book, ALL_ON_ARMIES)
    post(book, "build 1 frigate")
    turn_upside_down(book)
    gmtools.resolve(book)
    assert statuses(book) == {"build 1 frigate": "refused", ALL_ON_ARMIES: "partial"}


@pytest.mark.parametrize(("ruling", "told"), [("", ["Orders!A2"]), ("later", [])])
def test_check_counts_the_orders_that_wait_and_a_resolve_names_the_first(book, ruling, told):
    type_turns(book, 4, 4, 3, Ruling=ruling)
    assert gmtools.check(book).summary == "No problems. Turn 3 has 1 order. Later turns have 2."
    warnings = gmtools.resolve(book).warnings
    assert [w.where for w in warnings if "later turns have 2 orders" in w.message] == told
