"""The world's tables hold together, and a workbook can be made from them."""

from collections import Counter
from pathlib import Path

import pytest

from gmtools.names import NameIndex, alphabetical, fold
from gmtools.workbook.new_book.content import Content
from tests.world.shipped import BORDERS, FOLDER, LANDS, OWNERS, ROWS, SEAS, listed, read

INDEX = NameIndex("territory", [(name, listed(row["Aliases"])) for name, row in ROWS.items()], "")


def test_counts_and_order():
    assert 220 <= len(LANDS) <= 320
    assert 50 <= len(SEAS) <= 75
    names = [row["Territory"] for row in read("Territories")]
    assert names == alphabetical(LANDS) + alphabetical(SEAS)


def test_the_files_are_small_and_have_unix_line_ends():
    assert sum(path.stat().st_size for path in FOLDER.iterdir()) < 2_000_000
    assert not [path for path in FOLDER.glob("*.csv") if b"\r" in path.read_bytes()]


def test_every_border_is_listed_on_both_sides():
    for name, neighbours in BORDERS.items():
        assert neighbours, name
        assert name not in neighbours
        assert all(name in BORDERS[other] for other in neighbours), name


def test_no_name_has_a_number_or_a_comma():
    assert not [name for name in ROWS if set(name) & set("0123456789,")]


def test_no_two_names_or_aliases_are_spelt_alike():
    spellings = Counter(
        fold(text).removeprefix("the ")
        for name, row in ROWS.items()
        for text in (name, *listed(row["Aliases"]))
    )
    assert [text for text, count in spellings.items() if count > 1] == []


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("the Caribbean", "Caribbean Sea"),
        ("ivory coast", "Côte d'Ivoire"),
        ("cote divoire", "Côte d'Ivoire"),
        ("Siam", "Thailand"),
        ("U.K.", "England"),
        ("Gold Coast", "Ghana"),
        ("Sri Lanka", "Ceylon"),
        ("Guinea", "Guinea"),
        ("Papua New Guinea", "New Guinea"),
        ("Sinai", "Suez"),
        ("East Med", "Eastern Mediterranean"),
    ],
)
def test_names_as_players_type_them(typed, meant):
    assert INDEX.find(typed) == meant


def test_every_land_has_an_owner_in_1954():
    assert OWNERS.keys() == LANDS
    assert len(set(OWNERS.values())) >= 60


def test_a_country_of_one_territory_goes_by_its_name():
    sizes = Counter(OWNERS.values())
    assert [land for land, owner in OWNERS.items() if sizes[owner] == 1 and land != owner] == []


def test_a_territory_named_after_a_country_belongs_to_it():
    for country in set(OWNERS.values()):
        assert all(OWNERS[land] == country for land in INDEX.named(country))


@pytest.mark.parametrize(
    ("land", "owner"),
    [
        ("Bavaria", "West Germany"),
        ("East Germany", "East Germany"),
        ("South Vietnam", "South Vietnam"),
        ("North Korea", "North Korea"),
        ("Slovakia", "Czechoslovakia"),
        ("Croatia", "Yugoslavia"),
        ("Estonia", "Soviet Union"),
        ("East Pakistan", "Pakistan"),
        ("Algeria", "France"),
        ("Goa", "Portugal"),
        ("Katanga", "Belgium"),
        ("Aden", "United Kingdom"),
        ("Okinawa", "United States"),
        ("West Papua", "Netherlands"),
        ("Eritrea", "Ethiopia"),
    ],
)
def test_owners_of_1954(land, owner):
    assert OWNERS[land] == owner


def test_a_new_workbook_can_take_the_folder_in():
    content = Content()
    content.add_folder(FOLDER)
    assert [row["Territory"] for row in content.tables["Territories"]] == list(ROWS)


def test_the_world_was_rebuilt_after_its_names_last_changed():
    tables = Path(__file__).parents[2] / "tools" / "world" / "tables"
    lands, seas = read("lands", tables), read("seas", tables)
    assert {row["Territory"]: row["Country"] for row in lands} == OWNERS
    assert {row["Territory"]: row["Aliases"].replace(";", ", ") for row in lands + seas} == {
        name: row["Aliases"] for name, row in ROWS.items()
    }
