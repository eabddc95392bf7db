import json

import pytest
from typer.testing import CliRunner

from gmtools.actions.odds import game_for, odds_ratio, ratio_odds_in
from gmtools.cli import app
from gmtools.problems import InputError
from tests.support.books import small_game


@pytest.fixture(scope="module")
def game():
    return game_for("ratio", None)


@pytest.mark.parametrize(
    ("attack", "defend", "ratio", "outcome"),
    [
        ("6 infantry", "2 infantry", 1.5, "advance"),
        ("5 infantry", "2 infantry", 1.25, "stalemate"),
        ("2 infantry", "3 infantry", 1 / 3, "repulsed"),
        ("2 infantry", "5 infantry", 0.2, "routed"),
        ("Infantry", "3 infantry", 1 / 6, "counter-advance"),
        ("9 armor", "Air Defence", None, "advance"),
        ("4 armor, quality 1.5, +1", "3 heavy infantry, dug in", 1.5, "advance"),
        ("4 armor, blitzkrieg, flanking", "5 infantry", 31.25 / 20, "advance"),
        ("2 marines, by sea, bombard 2 CGA", "9 infantry", 6 / 32, "counter-advance"),
        ("2 marines, by sea, bombard 4 CGA", "1 infantry", 20 / 4, "advance"),
        ("12 armor", "11 armor, attacking", 12 / 11, "stalemate"),
        ("2 armor", "3 armor, attacking", 2 / 3, "repulsed"),
        ("CGA, 2 Frigate", "2 destroyers", 11 / 8, "stalemate"),
        ("2 PTM, ambush", "2 destroyers", 12 / 8, "advance"),
        ("2 MF", "2 OF", 2, "advance"),
        ("5 attack planes", "4 infantry", 2, "advance"),
    ],
)
def test_the_ratio_and_its_outcome(game, attack, defend, ratio, outcome):
    odds = ratio_odds_in(attack, defend, game)
    assert (odds.ratio, odds.outcome) == (pytest.approx(ratio), outcome)


def test_how_much_more_the_next_band_takes(game):
    """20 points against 20: 1.5:1 takes 30, and above 4:1 more than 80."""
    step = ratio_odds_in("2 armor, 5 infantry", "5 infantry", game).next_band
    assert (step.band, step.points, step.units) == ("advance", 10, ("2 armor", "5 infantry"))
    step = ratio_odds_in("6 armor", "5 infantry", game).next_band
    assert (step.band, step.points, step.beyond, step.units) == ("overrun", 50, True, ("11 armor",))
    assert ratio_odds_in("25 armor", "5 infantry", game).next_band is None


def test_a_book_gives_its_own_units_and_rules():
    given = {"Rules": {"Defender's multiplier": 3}, "Unit Types": [{"Unit": "Armor", "Ground": 9}]}
    book = small_game(given, "ratio").in_memory()
    assert odds_ratio("2 armor", "1 infantry", book=book).ratio == 3


def test_the_command_prints_one_json_object():
    sides = ["--attack", "6 armored, 10 infantry", "--defend", "7 artillery"]
    result = CliRunner().invoke(app, ["odds", "ratio", *sides, "--preset", "mapgame", "--json"])
    answer = json.loads(result.stdout)
    assert (answer["ratio"], answer["outcome"]) == (2, "advance")


@pytest.mark.parametrize(
    ("attack", "defend", "message"),
    [
        ("3 wombats", "0 armor", r'(?s)no unit "wombats".*cannot be a count'),
        ("", "1 armor", "not a list of forces"),
        ("2 frigates", "1 armor", "ships fight only other navies"),
        ("2 armor", "1 frigate", "neither can get at the other"),
    ],
)
def test_bad_forces_are_explained(game, attack, defend, message):
    with pytest.raises(InputError, match=message):
        ratio_odds_in(attack, defend, game)


def test_a_game_of_dice_is_sent_to_the_other_calculators():
    with pytest.raises(InputError, match="odds land"):
        odds_ratio("2 armies", "1 army", preset="iotcw")
