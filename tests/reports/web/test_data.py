"""What Python writes into the pages."""

from dataclasses import replace
from itertools import islice

import pytest

import gmtools
from gmtools.actions.mapped_book import MappedBook
from gmtools.actions.page_maps import PageMaps
from gmtools.actions.turn_reports import TurnReports
from gmtools.calculators.dice_odds import chances_by_size
from gmtools.core.events import Battle
from gmtools.core.rule_values import Rules
from gmtools.mechanics.dice_combat.land_battle import Army
from gmtools.reports.view import PUBLIC
from tests.reports.web.browsing import data_in
from tests.reports.web.games import game
from tests.support import exact

SECRET = {"Secret": "yes"}
ALLOWED = SECRET | {"Ruling": "allow"}


def page_of(book, nation="Andes", **options):
    return gmtools.export(book, nation=nation, format="html", **options)


def choice(page, title, name):
    offered = data_in(page, "offered")
    named = (c for c in offered["choices"] if name in offered["names"][c["names"]])
    return next(each for each in named if each["title"] == title)


@pytest.mark.parametrize(
    ("preset", "secrets"),
    [
        ("iotcw", ["build 4 armies", "build 1 frigate for Gold Fleet", "adopt Human Wave"]),
        ("ratio", ["build 3 infantry at Amazon", "move 2 infantry from Bahia to Amazon"]),
        ("mapgame", ["build 3 infantry at Amazon", "upgrade economy", "guarantee Cuba"]),
        ("custom", ["research science", "reform the state", "proclaim Order"]),
    ],
)
def test_another_nations_secret_changes_no_byte(preset, secrets):
    plain, secretive = game(preset), game(preset, *(("Brazil", x, ALLOWED) for x in secrets))
    assert page_of(plain) == page_of(secretive)
    assert data_in(page_of(plain, "Brazil"), "known") != data_in(
        page_of(secretive, "Brazil"), "known"
    )


def test_the_odds_count_the_modifiers_that_the_nation_may_know_and_no_others():
    def page(seen_by, zeal):
        stats = [{"Stat": "Zeal", "Start": str(zeal), "Seen By": seen_by}]
        modifiers = [{"Modifier": "Drill", "Applies To": "Attack", "Add": "[Zeal] + 2"}]
        return page_of(game("iotcw", Stats=stats, Modifiers=modifiers))

    def one_against_one(page):
        return choice(page, "attack", "Peru")["odds"]["steps"][0]

    assert one_against_one(page("Everyone", 0)) == [1, "59% to win"]  # 0.5932, with +2.
    assert one_against_one(hidden := page("GM", 0)) == [1, "50% to win"]
    assert hidden == page("GM", 5)


def test_an_ally_can_be_defended_though_war_on_it_is_open_too():
    page = page_of(game("iotcw", ("Andes", "ally with Plata")))
    assert choice(page, "defend", "Argentina")["sides"] == {"relations with Plata": "peace"}
    assert choice(page, "attack", "Argentina")["needs"] == ["declare war on Plata"]


def test_private_forces_give_no_odds():
    page = page_of(game("iotcw", Settings={"Private Stats": "Forces"}))
    assert "odds" not in choice(page, "attack", "Amazon")
    assert "odds" in choice(page, "attack", "Peru")


def test_where_any_forces_on_land_are_private_no_other_nations_are_placed():
    def placed(book, nation):
        forces = data_in(page_of(book, nation), "known")["changes"].get("forces", {})
        return {owner for there in forces.values() for owner, _ in there}

    assert placed(game("ratio"), None) == {0, 1}
    book = game("ratio", Settings={"Private Stats": "Aircraft"})
    assert (placed(book, None), placed(book, "Andes")) == (set(), {0})
    assert "odds" not in choice(page_of(book), "attack", "Amazon")


def test_a_unit_that_the_gm_keeps_hidden_is_not_offered():
    shown, hidden = (page_of(game("iotcw", Settings={"Hidden Changes": x})) for x in ("", "Nuke"))
    assert ("rest on nukes" in shown, "rest on nukes" in hidden) == (True, False)


def test_a_past_turns_page_offers_nothing():
    book = game("iotcw")
    gmtools.resolve(book, allow_empty=True)
    page = page_of(book, turn=5)
    assert data_in(page, "offered") is None
    assert [turn["turn"] for turn in data_in(page, "turns")["turns"]] == [5]


@pytest.mark.parametrize(("defenders", "lead"), [(1, 0), (3, 0), (4, 2), (0, 0)])
def test_the_chances_by_size_are_those_of_each_battle(defenders, lead):
    found = chances_by_size(Army(1, [("", lead)]), Army(defenders), Rules().land)
    wanted = [float(exact.land(n, defenders, lead)[0]) if defenders else 1 for n in range(1, 7)]
    assert list(islice(found, 6)) == pytest.approx(wanted)


def test_a_long_and_busy_game_leaves_out_old_details_to_stay_small():
    """The same turn a hundred times over, each with 20 kB of stories."""

    book = game("iotcw", ("Andes", "attack Peru with 2 armies"))
    reports = TurnReports(book, None, None, None)
    last = reports.past.record
    battle = next(event for event in last.events if isinstance(event, Battle))
    events = (replace(battle, story="They fight. " * 16),) * 100
    earlier = [replace(last, turn=turn, events=events) for turn in range(-94, 5)]
    maps = PageMaps(MappedBook(book, None), earlier, reports.past, pytest.fail)
    data = maps.data(PUBLIC, None)
    turns = data_in(data, "turns")["turns"]
    assert (len(turns), turns[20]["brief"], turns[-1]["brief"]) == (100, False, True)
    assert len(data) < 1_000_000
