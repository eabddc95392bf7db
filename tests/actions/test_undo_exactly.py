"""TN-20: undo takes back the game and its rules, and loses nothing that the GM typed."""

import pytest

import gmtools
from gmtools.core.events import Bid
from tests.support.books import small_game, table, type_in
from tests.support.campaigns import begun, game_cells, play, refusal, retype, value

INCOME = 2 + 6
"""Of Andes: its two territories, and its bonus."""


def treasury(book):
    return value(book, "Nations", "Andes", "Treasury")


def armies(book):
    return value(book, "Nations", "Andes", "Armies")


@pytest.fixture
def paid():
    """Andes had 50, was paid 1,019, and the GM has made that 1,079."""
    given = {"Nations": [{"Nation": "Andes", "Treasury": 50, "Income": 1019}]}
    book = small_game(given, "mapgame").in_memory()
    play(book)
    assert treasury(book) == 50 + 1019
    type_in(book, "Nations", [{"Nation": "Andes", "Treasury": 1079}])
    return book


def test_a_turn_is_not_paid_twice(paid):
    gmtools.undo(paid)
    assert treasury(paid) == 50
    done = gmtools.resolve(paid)
    assert (treasury(paid), done.errata) == (1079, "")
    assert any("from 1069 to 1079 is back" in warning.message for warning in done.warnings)


@pytest.mark.parametrize("answer", ["retyped", "done"])
def test_the_gm_is_asked_if_the_replay_gives_that_cell_another_value(paid, answer):
    gmtools.undo(paid)
    play(paid, ("Andes", "upgrade economy"))
    assert treasury(paid) == 1069 - 30
    ((where, message),) = refusal(paid, allow_empty=True).items()
    assert where.startswith("Nations!") and "to 1079" in message and "leaves it at 1039" in message
    if answer == "retyped":
        type_in(paid, "Nations", [{"Nation": "Andes", "Treasury": 1049}])
    else:
        retype(paid, "Undo Questions", where, Done="yes")
    gmtools.check(paid)
    assert treasury(paid) == (1049 if answer == "retyped" else 1039)
    play(paid)
    assert not table(paid, "Undo Questions")


def test_an_edit_that_is_set_aside_survives_a_second_undo(paid):
    for _ in range(2):
        gmtools.undo(paid)
        assert treasury(paid) == 50
        gmtools.resolve(paid)
    assert treasury(paid) == 1079


def test_each_turn_is_played_again_at_its_own_price():
    book = begun()
    play(book, ("Andes", "rest on armies"))
    type_in(book, "Unit Types", [{"Unit": "Army", "Cost": 2}])
    play(book, ("Andes", "rest on armies"))
    after = game_cells(book)
    assert armies(book) == 4 + INCOME + INCOME // 2
    gmtools.undo(book)
    assert value(book, "Unit Types", "Army", "Cost") == 2
    gmtools.undo(book)
    assert value(book, "Unit Types", "Army", "Cost") == 1
    assert gmtools.resolve(book).errata == "" and armies(book) == 4 + INCOME
    assert gmtools.resolve(book).errata == ""
    assert game_cells(book) == after


def test_an_alliance_does_not_reach_back_to_a_turn_before_it_was_typed():
    book = begun()
    play(book)
    type_in(book, "Diplomacy", [{"Nation": "Cuba", "Other": "Andes", "Relation": "Alliance"}])
    play(book)
    gmtools.undo(book, turn=5)
    assert not table(book, "Diplomacy")
    gmtools.resolve(book)
    assert "Alliance" not in gmtools.export(book, turn=5, format="text")
    assert [row["Relation"] for row in table(book, "Diplomacy")] == ["Alliance"]


def test_an_edit_that_no_resolve_has_used_stays_so_that_a_turn_can_be_mended():
    book = begun()
    play(book, ("Andes", "rest on armies"))
    type_in(book, "Unit Types", [{"Unit": "Army", "Cost": 2}])
    (warning,) = gmtools.undo(book).warnings
    assert "stays, and now counts in turn 5" in warning.message
    gmtools.resolve(book)
    assert armies(book) == 4 + INCOME // 2


def test_the_defcon_that_was_typed_for_the_next_turn_waits_for_it():
    book = begun()
    play(book)
    type_in(book, "Settings", {"DEFCON": 4})
    gmtools.undo(book)
    assert value(book, "Settings", "DEFCON") == 2
    assert gmtools.resolve(book).errata == "" and value(book, "Settings", "DEFCON") == 4


def test_a_system_that_was_switched_on_later_is_off_in_the_turn_before():
    book = begun()
    play(book)
    type_in(book, "Settings", {"Use Blocs": "yes"})
    play(book)
    after = game_cells(book)
    gmtools.undo(book, turn=5)
    assert value(book, "Settings", "Use Blocs") == "no"
    assert [gmtools.resolve(book).errata for _ in range(2)] == ["", ""]
    assert game_cells(book) == after


def test_orders_that_were_sorted_after_a_resolve_keep_their_sequence():
    """TN-02."""
    book = begun()
    play(book, ("Andes", "build 8 armies"), ("Andes", "build 8 air wings"))
    rows = book.sheets["Orders"]
    rows[2], rows[3] = rows[3], rows[2]
    gmtools.undo(book)
    assert gmtools.resolve(book).errata == "" and armies(book) == 4 + INCOME


@pytest.mark.parametrize("everywhere", [False, True])
def test_a_nation_that_is_renamed_by_hand_keeps_its_dice_and_its_luck(everywhere):
    """TN-03."""
    book, offer = begun(), ("Brazil", "offer 2 IP to Uruguay")
    (first,) = (event for event in play(book, offer).events if isinstance(event, Bid))
    for title in ("Nations", "Territories", "IP", "Satisfaction", "Orders")[: 5 * everywhere or 1]:
        for row in book.sheets[title].values():
            row.update({column: "Pindorama" for column, text in row.items() if text == "Brazil"})
    type_in(book, "Nations", [{"Nation": "Pindorama", "Aliases": "" if everywhere else "Brazil"}])
    gmtools.undo(book)
    again = gmtools.resolve(book)
    assert [event for event in again.events if isinstance(event, Bid)] == [first]
    assert again.errata == ""
    play(book, ("Pindorama", "offer 1 IP to Paraguay"))
    assert [row["Nation"] for row in gmtools.luck(book)] == ["Pindorama"]


@pytest.mark.parametrize("typed", [6, 5, 1, None])
def test_a_turn_is_never_played_on_top_of_itself(typed):
    book = begun()
    play(book), play(book)
    retype(book, "Settings", "Turn", Value=typed)
    assert "Type 7" in refusal(book, allow_empty=True)["Settings!B3"]


def test_a_turn_that_is_half_done_or_undone_is_not_left_behind():
    book = begun()
    play(book, until="economy")
    retype(book, "Settings", "Turn", Value=6)
    assert "only as far as its economy stage. Type 5" in refusal(book)["Settings!B3"]
    retype(book, "Settings", "Turn", Value=5)
    gmtools.resolve(book), play(book), gmtools.undo(book)
    retype(book, "Settings", "Turn", Value=7)
    assert "turn 6 was undone" in refusal(book)["Settings!B3"]


def test_undo_names_the_turns_that_it_has_a_record_of():
    book = begun()
    play(book), play(book)
    assert "a record of turns 5 to 6" in refusal(book, gmtools.undo, turn=3)[""]


def test_a_new_title_does_not_let_a_turn_be_played_twice_nor_a_slip_skip_fifty():
    book = begun()
    play(book)
    type_in(book, "Settings", {"Turn": 66})
    assert "this skips 60 turns" in refusal(book, allow_empty=True)["Settings!B3"]
    type_in(book, "Settings", {"Turn": 5, "Game": "Another", "Dice Secret": "another"})
    assert "Type 6" in refusal(book)["Settings!B3"]
    del book.sheets["Archive"]
    assert "Type 6" in refusal(book)["Settings!B3"]


def test_units_that_were_moved_between_rows_by_hand_are_not_counted_twice():
    stack = {"Nation": "Andes", "Unit": "Infantry", "Location": "Chile", "Count": 20}
    book = small_game({"Forces": [stack]}, "mapgame").in_memory()
    play(book, ("GM", "grant Andes 2 infantry in Chile"))
    retype(book, "Forces", "Chile", Count=12)
    type_in(book, "Forces", [stack | {"Location": "Bolivia", "Count": 10}])
    gmtools.undo(book)
    assert [row["Count"] for row in table(book, "Forces")] == [20]
    assert gmtools.resolve(book).errata == ""
    assert [row["Count"] for row in table(book, "Forces")] == [12, 10]
