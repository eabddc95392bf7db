"""The world's borders, coasts and sea routes against real geography."""

import pytest

from tests.world.shipped import BORDERS, CANALS, LANDS, OWNERS, ROWS, SEAS, listed, reachable

NEIGHBOURS = {
    "Poland": "East Germany, Bohemia, Slovakia, Western Ukraine, Belarus, Lithuania, Kaliningrad",
    "Austria": "Bavaria, Bohemia, Slovakia, Hungary, Slovenia, Northern Italy, Switzerland",
    "Turkey": "Greece, Bulgaria, Georgia, Armenia, Azerbaijan, Iran, Iraq, Syria",
    "Denmark": "Lower Saxony",
    "West Berlin": "East Germany",
    "Gibraltar": "Andalusia",
    "Peru": "Ecuador, Colombia, Amazonas, Bolivia, Chile",
    "Panama": "Costa Rica, Colombia",
    "Guinea": "Guinea-Bissau, Senegal, Mali, Côte d'Ivoire, Liberia, Sierra Leone",
    "Chad": "Libya, Sudan, Central African Republic, Cameroon, Nigeria, Niger",
    "Israel": "Lebanon, Syria, Jordan, Suez",
    "Laos": "Burma, Yunnan, North Vietnam, South Vietnam, Cambodia, Thailand",
    "North Korea": "Manchuria, Vladivostok, South Korea",
}
MEDITERRANEAN = set(
    listed(
        "Western Mediterranean, Tyrrhenian Sea, Central Mediterranean, Adriatic Sea, Aegean Sea, "
        "Eastern Mediterranean, Black Sea"
    )
)
BALTIC = {"Baltic Sea", "Gulf of Bothnia"}


@pytest.mark.parametrize("land", NEIGHBOURS)
def test_all_the_land_neighbours(land):
    assert BORDERS[land] & LANDS == set(listed(NEIGHBOURS[land]))


@pytest.mark.parametrize(
    "pair",
    [
        "Afghanistan, Xinjiang",
        "Norway, Karelia",
        "Namibia, Zambia",
        "Botswana, Zambia",
        "Croatia, Montenegro",
        "Angola, French Congo",
        "Malaya, Singapore",
        "Jordan, Hejaz",
        "Jordan, Red Sea",
        "Iraq, Persian Gulf",
        "Belgian Congo, Gulf of Guinea",
        "Philippines, Philippine Sea",
        "Java, Eastern Indian Ocean",
        "New Zealand, South Pacific",
        "Aegean Sea, Black Sea",
        "Red Sea, Gulf of Aden",
        "Persian Gulf, Arabian Sea",
        "Andaman Sea, South China Sea",
        "English Channel, North Sea",
        "Bering Sea, Chukchi Sea",
        "Drake Passage, Southeast Pacific",
    ],
)
def test_narrow_borders_and_straits_are_there(pair):
    one, other = listed(pair)
    assert other in BORDERS[one]


@pytest.mark.parametrize(
    "pair",
    [
        "Denmark, Sweden",
        "England, Northern France",
        "Andalusia, Spanish Morocco",
        "Sicily, Southern Italy",
        "Crimea, North Caucasus",
        "East Pakistan, Nepal",
        "Bhutan, Nepal",
        "Fujian, Taiwan",
        "Yemen, Djibouti",
        "Suez, Jordan",
        "Alaska, Chukotka",
        "Mongolia, Kazakhstan",
        "Namibia, Zimbabwe",
        "Nejd, Red Sea",
        "Chile, South Pacific",
        "Portugal, Canary Basin",
        "Andaman Sea, Arabian Sea",
        "Gulf of Mexico, Gulf of Panama",
    ],
)
def test_near_misses_are_no_borders(pair):
    one, other = listed(pair)
    assert other not in BORDERS[one]
    assert other in ROWS


def test_landlocked_countries_have_no_coast():
    landlocked = listed(
        "Afghanistan, Armenia, Austria, Azerbaijan, Belarus, Bhutan, Bohemia, Bolivia, Botswana, "
        "Burkina Faso, Central African Republic, Chad, Ethiopia, Hungary, Kazakhstan, Kyrgyzstan, "
        "Laos, Lesotho, Luxembourg, Macedonia, Malawi, Mali, Moldova, Mongolia, Nepal, Niger, "
        "Paraguay, Ruanda-Urundi, Serbia, Slovakia, South Sudan, Swaziland, Switzerland, "
        "Tajikistan, Turkmenistan, Uganda, Uzbekistan, Zambia, Zimbabwe"
    )
    assert [land for land in landlocked if BORDERS[land] & SEAS] == []


def test_every_other_country_of_1954_has_a_coast():
    coastal = {OWNERS[land] for land in LANDS if BORDERS[land] & SEAS}
    assert set(OWNERS.values()) - coastal == set(
        listed(
            "Afghanistan, Austria, Bhutan, Bolivia, Czechoslovakia, Hungary, Laos, Luxembourg, "
            "Mongolia, Nepal, Paraguay, Switzerland"
        )
    )


def test_islands_have_only_sea_around_them():
    islands = "Cuba, Iceland, Madagascar, Ceylon, Taiwan, Malta, Cyprus, Sakhalin, New Zealand"
    assert [island for island in listed(islands) if BORDERS[island] & LANDS] == []


def test_armies_can_march_across_a_continent_but_not_an_ocean():
    old_world = reachable("Portugal", LANDS)
    assert {"Cape Province", "Singapore", "Kamchatka", "Norway"} <= old_world
    assert not {"England", "Alaska", "Sumatra"} & old_world
    assert "Patagonia" in reachable("Alaska", LANDS)
    assert "Egypt" not in reachable("Israel", LANDS - {"Suez"})


def test_with_the_canals_open_a_fleet_reaches_every_sea():
    assert reachable("North Atlantic", SEAS, CANALS) == SEAS


def test_with_the_canals_shut_only_the_mediterranean_and_baltic_are_cut_off():
    assert reachable("Black Sea", SEAS) == MEDITERRANEAN
    assert reachable("Baltic Sea", SEAS) == BALTIC
    assert reachable("North Atlantic", SEAS) == SEAS - MEDITERRANEAN - BALTIC


@pytest.mark.parametrize("canal", ["Suez", "Panama", "Gibraltar", "Kattegat"])
def test_a_canal_is_the_only_link_between_two_seas_on_its_territorys_coast(canal):
    territory, (one, other) = CANALS[canal]
    assert territory in LANDS
    assert {one, other} <= BORDERS[territory] & SEAS
    assert other not in BORDERS[one]


@pytest.mark.parametrize(
    ("name", "latitude", "longitude"),
    [
        ("Poland", 52, 19),
        ("Cuba", 21.5, -79),
        ("Bolivia", -17, -65),
        ("Fiji", -18, 178),
        ("Alaska", 64.5, -152),
        ("Black Sea", 43.5, 34.5),
    ],
)
def test_centres(name, latitude, longitude):
    centre = float(ROWS[name]["Latitude"]), float(ROWS[name]["Longitude"])
    assert centre == pytest.approx((latitude, longitude), abs=1.5)
