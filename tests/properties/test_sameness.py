"""What must not change a result: row order, stages, undo, secrets, the file and the process."""

import pytest

import gmtools
from tests.support.books import small_game, type_in
from tests.support.invariants import ALWAYS, COSTLY, SLIPS, Played, play, replay, sameness
from tests.support.players import GAMES, new_content, new_game
from tests.support.players.sheets import copy_of


@pytest.mark.sweep(3)
def test_a_turn_comes_out_the_same_however_it_is_played(seed, kind):
    *_, played = play(new_game(seed, kind), seed, kind, turns=2)
    for check in (*ALWAYS, *COSTLY, *SLIPS):
        check(played)


def test_a_file_plays_as_the_cells_in_memory_do(tmp_path):
    content = new_content(1, "ratio")
    book = content.in_memory()
    twin = replay.FileTwin(tmp_path / "game.xlsx", content, book)
    for played in play(book, 1, "ratio", turns=2):
        twin.follow(played)
    twin.compare_cells()


@pytest.mark.slow
@pytest.mark.exhaustive
def test_replay_does_not_depend_on_how_python_hashes():
    first, second = (replay.digest_in_a_process(n, len(GAMES), turns=1) for n in (1, 2))
    assert first == second != ""


def test_an_income_that_becomes_whole_is_archived_alike_by_stages():
    """TN-01. In the sheet it is 1, and in a turn played at once it must not stay 1.00."""
    nations = [{"Nation": "Andes", "Income": 1}, {"Nation": "Cuba", "Income": 0.5}]
    whole = small_game({"Nations": nations}, "mapgame").in_memory()
    type_in(whole, "Orders", [{"Nation": "GM", "Order": "hand Bolivia to Cuba"}])
    before = copy_of(whole)
    sameness.stages_equal_the_whole_turn(Played(before, whole, gmtools.resolve(whole), None))


def test_arrivals_that_differ_only_in_secrecy_come_in_one_order():
    """TN-02."""
    row = {"Due": 5, "Nation": "Andes", "Kind": "Shipyard", "Subject": "Chile"}
    rows = [row, row | {"Secret": "yes"}]
    books = [small_game({"Pending": given}).in_memory() for given in (rows, rows[::-1])]
    first, second = (gmtools.resolve(book, allow_empty=True).events for book in books)
    assert first == second


def test_undo_does_not_swap_two_rows_that_the_turn_made_alike():
    row = {"Nation": "Andes", "Unit": "Infantry", "Location": "Chile"}
    book = small_game({"Forces": [row | {"Count": 3}, row | {"Count": 4}]}, "ratio").in_memory()
    type_in(book, "Orders", [{"Nation": "GM", "Order": "take 1 infantry from Andes"}])
    before = copy_of(book)
    sameness.undo_gives_back_the_old_cells(Played(before, book, gmtools.resolve(book), None))
