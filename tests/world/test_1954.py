"""The countries of 1954, as the mapgame preset starts them."""

from collections import Counter

import pytest

import gmtools
from gmtools.core.military import Domain
from gmtools.core.relations import Bond
from gmtools.mechanics.blocs.permissions import may_station
from gmtools.workbook.gamebook import GameBook
from gmtools.workbook.new_book.content import from_preset
from tests.support.books import cells, table, type_in
from tests.world.shipped import OWNERS


def new_book(preset="mapgame", blank=False):
    content = from_preset(preset, blank=blank)
    content.settings["Dice Secret"] = "1954"
    return content.in_memory()


@pytest.fixture(scope="module")
def loaded():
    return GameBook(new_book())


def test_every_country_holds_its_land_and_nothing_is_warned_of(loaded):
    game = loaded.game
    assert {t.name: t.owner for t in game.territories.values() if not t.is_sea} == OWNERS
    assert len(game.nations) >= 60
    assert all(game.territories[n.capital].owner == n.name for n in game.nations.values())
    assert loaded.findings.warnings == []


def test_income_is_in_proportion_to_wealth(loaded):
    """MG-02."""
    game = loaded.game
    for name, land in game.holdings().items():
        assert game.nations[name].income == sum(territory.wealth for territory in land) > 0
    richest = sorted(game.nations, key=lambda name: -game.nations[name].income)
    assert richest[:3] == ["United States", "Soviet Union", "United Kingdom"]


def test_blocs_and_tiers_are_those_of_1954(loaded):
    """MG-20, MG-40."""
    game = loaded.game
    leaders = {
        "United States": ("United States", "France", "Turkey", "Japan"),
        "Soviet Union": ("Soviet Union", "Poland", "China", "Albania"),
        "": ("Yugoslavia", "India", "Egypt", "Sweden", "Austria"),
    }
    assert all(game.leader_of(n) == leader for leader, members in leaders.items() for n in members)
    armed = {nation.name for nation in game.nations.values() if nation.nuclear_tier >= 3}
    assert armed == {"United States", "Soviet Union", "United Kingdom"}


def test_the_defence_treaties_are_alliances_with_the_leader(loaded):
    """MG-20. A bloc is not an alliance: these four had no treaty with their leader yet."""
    game = loaded.game
    members = {n for n in game.nations if game.leader_of(n) not in ("", n)}
    unbound = {n for n in members if not game.diplomacy.allied(n, game.leader_of(n))}
    assert unbound == {"Albania", "North Korea", "North Vietnam", "Spain"}
    assert all(
        game.leader_of(a) == game.leader_of(b) != "" for a, b in game.diplomacy.pairs(Bond.ALLIANCE)
    )


def test_the_chief_garrisons_stand_abroad(loaded):
    """MG-20."""
    game = loaded.game
    troops = (s for n in game.nations for s in game.military.of(n, Domain.GROUND))
    hosts = {(stack.nation, game.territories[stack.location].owner) for stack in troops}
    assert hosts >= {
        *(("United States", host) for host in ("West Germany", "Japan", "South Korea", "Panama")),
        *(("Soviet Union", host) for host in ("East Germany", "Poland", "Hungary", "Romania")),
    }


def test_forces_stand_where_the_rules_would_let_them(loaded):
    """MG-24, MG-31."""
    game, military = loaded.game, loaded.game.military
    for stack in military.stacks.rows:
        place = game.territories[stack.location]
        if military.catalogue[stack.unit].domain is Domain.SEA:
            assert any(military.count(stack.nation, "Dock", shore) for shore in place.borders)
        else:
            assert may_station(game, stack.nation, place)
    assert all(military.of(n.name, Domain.GROUND, n.capital) for n in game.nations.values())


def test_no_alias_is_shared(loaded):
    names = Counter(
        a.casefold() for n in loaded.game.nations.values() for a in (n.name, *n.aliases)
    )
    assert max(names.values()) == 1


def test_the_workbook_says_that_its_figures_are_estimates():
    assert {row["Source"] for row in table(new_book(), "Estimates")} == {"A model's estimate"}
    assert "Estimates" not in cells(new_book(blank=True))
    assert "Estimates" not in cells(new_book("combined"))


def test_countries_with_no_player_keep_their_books_and_are_never_absent():
    book = new_book()
    type_in(book, "Settings", {"Autopilot": "no"})
    for _ in range(5):
        gmtools.resolve(book, allow_empty=True)
    for row in table(book, "Nations"):
        assert (row["Treasury"], row["Absent"] or 0) == (300 + 4 * row["Income"], 0)
