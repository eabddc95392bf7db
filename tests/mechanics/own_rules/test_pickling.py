"""A game with rules of its own can be handed to another process."""

import pickle
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import pytest

import gmtools
from gmtools.actions.open_book import OpenBook
from gmtools.core.dice import keyed_source
from gmtools.core.orders import Stage
from gmtools.turn.sequence import resolve_stage
from gmtools.workbook.copied_book import copy_of
from gmtools.workbook.gamebook import GameBook
from tests.mechanics.own_rules.playing import game, play
from tests.support.books import sample_file, table, type_in
from tests.support.cases import order_rows

RULES = {
    "Stats": [{"Stat": "Gold", "Start": "10", "Each Turn": "PAST([Gold], 2) / 10"}],
    "Settings": {"Money": "Gold"},
    "Techs": [{"Tech": "Radar", "Price": 3}],
    "Actions": [{"Action": "Study", "Wording": "study {Tech}", "Cost": "[Chosen.Price]"}],
    "Events": [{"Event": "Luck", "Effects": "add 100 to [Gold]"}],
    "Votes": [{"Motion": "Aid", "Effects": "add 1000 to [Andes.Gold]"}],
    "Projects": [{"Project": "Dam", "Nation": "Andes", "Cost": "2", "Effects": "add 20 to [Gold]"}],
}
# 10 + 1 + 100 after the first turn. Then 1 more, less 3 and 2, and 20, 1,000 and 100 more.
GOLD = 1227


def second_turn():
    play(book := game(**RULES))
    orders = ["study radar", "invest 2 in Dam", "vote yes on Aid"]
    type_in(book, "Orders", order_rows({"Andes": orders}))
    return book


def values_after(game, orders, memo):
    for stage in Stage:
        resolve_stage(game, orders, stage, memo, keyed_source("secret", 2))
    return game.own.values


def test_a_game_and_its_orders_play_on_after_pickling():
    loaded = GameBook(book := second_turn())
    gmtools.resolve(book)  # The rules are those that were read, whatever is written since.
    twice = pickle.dumps(pickle.loads(pickle.dumps((loaded.game, loaded.orders.orders))))
    copy, orders = pickle.loads(twice)
    assert copy.own.rulebook.dictionary.game is copy
    assert values_after(copy, orders, loaded.memo)["Nation.Gold"]["Andes"] == GOLD
    assert pickle.loads(pickle.dumps(copy)).own.values == copy.own.values


def test_a_copy_of_a_book_plays_on_after_pickling():
    copy = pickle.loads(pickle.dumps(copy_of(book := second_turn())))
    assert play(copy)["Andes"]["Gold"] == GOLD
    assert next(row for row in table(book, "Nations") if row["Nation"] == "Andes")["Gold"] == 111


@pytest.mark.slow
def test_a_game_read_from_a_file_plays_in_a_spawned_process(tmp_path):
    sample_file(path := tmp_path / "game.xlsx", "after-the-fall")
    loaded = GameBook(OpenBook(path).host)
    given = loaded.game, loaded.orders.orders, loaded.memo
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        there = pool.submit(values_after, *given).result()
    assert there == values_after(*given)
    assert any(there["Nation.Gold"].values())
