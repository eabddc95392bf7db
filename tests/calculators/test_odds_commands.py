"""odds land and odds sea in a terminal."""

import json

import pytest
from typer.testing import CliRunner

from gmtools.actions.new_game import create
from gmtools.cli import app
from tests.support import exact
from tests.support.books import small_game, type_in


def odds(kind, attack, defend, *more):
    arguments = ["odds", kind, "--attack", attack, "--defend", defend, *map(str, more)]
    return CliRunner().invoke(app, arguments, catch_exceptions=False)


def answer(*arguments):
    result = odds(*arguments, "--json")
    assert result.exit_code == 0, result.stderr
    return json.loads(result.stdout)


@pytest.fixture(scope="module")
def house_book(tmp_path_factory):
    given = {
        "Rules": {f"Morale on a {face}": 0 for face in range(1, 7)} | {"Breaking off": 0},
        "Nations": [{"Nation": "Trinidad and Tobago", "Upgrades": "Armored Spearhead"}],
        "Unit Types": [{"Unit": "Battleship", "Kind": "Ship", "Cost": 6, "HP": 2, "Damage": 9}],
        "Upgrades": [{"Upgrade": "Shock and Awe", "Unit": "Army", "Effects": "attack +5"}],
    }
    book = create(tmp_path_factory.mktemp("odds") / "house.xlsx", small_game(given))
    type_in(book, "Orders", [{"Nation": "Andes", "Order": "an order that no one could read"}])
    return book


def test_land_in_words():
    printed = odds("land", "2 armies", "1 army").stdout
    assert printed.startswith("Attacker wins   73.") and "exact" in printed


def test_sea_in_words_gives_its_margin():
    result = odds("sea", "Cruiser, 2 Frigate", "2 Destroyers", "--runs", 100)
    assert "From 100 battles: within " in result.stdout and not result.stderr


def test_a_long_run_shows_progress_apart_from_its_json():
    result = odds("sea", "Frigate (1 HP)", "Frigate (1 HP)", "--runs", 20_000, "--json")
    assert json.loads(result.stdout)["draw"] == pytest.approx(1 / 20, abs=0.005)
    assert "100%" in result.stderr


@pytest.mark.parametrize(
    ("attack", "lead"), [("1 army", 0), ("1, Trinidad and Tobago", 2), ("1 with Shock and Awe", 5)]
)
def test_a_book_gives_its_morale_upgrades_and_nations(house_book, attack, lead):
    before, (win, tie, _) = house_book.read_bytes(), exact.opposed(lead)
    found = answer("land", attack, "1 army", "--book", house_book)
    assert found["attacker"] == pytest.approx(win / (1 - tie))
    assert house_book.read_bytes() == before


def test_a_book_gives_its_ships_and_sea_rules(house_book):
    """With no breaking off, the Frigate needs two clean wins, or one and then a tie to draw."""
    found = answer("sea", "Battleship", "Frigate", "--book", house_book, "--runs", 10_000)
    assert found["defender"] == pytest.approx(0.475**2, abs=0.015)
    assert found["draw"] == pytest.approx(0.475 * 0.05, abs=0.006)


@pytest.mark.parametrize(
    ("kind", "attack", "defend", "words"),
    [
        ("land", "5 armys", "1", "--attack"),
        ("land", "5", " ", "names no units"),
        ("land", "0 armies", "1", "no armies"),
        ("land", "5", "-2 armies", "negative"),
        ("land", "2000000 armies", "1", "1,000,000"),
        ("land", "101 armies, 1 air wing", "1", "up to 100"),
        ("land", "5 armies, 1 nuke", "1", "nukes"),
        ("land", "5 armies (3 HP)", "1", "brackets"),
        ("land", "5 armies with Human Wav", "1", "Did you mean Human Wave?"),
        ("land", "5 with Human Wave and Armored Spearhead", "1", "CW-16"),
        ("sea", "Crusier", "Frigate", "Did you mean Cruiser?"),
        ("sea", "Cruiser (8 HP)", "Frigate", "from 1 to 7 HP"),
        ("sea", "Cruiser", "5 armies", "list of ships"),
        ("sea", "0 Cruisers", "Frigate", "list of ships"),
        ("sea", "600 Frigate, 600 Frigate", "Frigate", "1,000 ships"),
    ],
)
def test_bad_forces(kind, attack, defend, words):
    result = odds(kind, attack, defend, "--json")
    assert (result.exit_code, result.stdout) == (1, "")
    assert words in result.stderr


def test_wrong_usage_and_a_missing_book(house_book, tmp_path):
    assert odds("sea", "Frigate", "Frigate", "--runs", 0).exit_code == 2
    assert odds("land", "1", "1", "--book", house_book, "--preset", "iotcw").exit_code == 2
    assert odds("land", "1", "1", "--preset", "chess").exit_code == 1
    assert odds("land", "1", "1", "--book", tmp_path / "none.xlsx").exit_code == 1
