"""Whole turns of random orders to many fleets on six seas."""

import random
from collections import Counter

import pytest

from gmtools.core.dice import keyed_source
from tests.support.books import small_game, table
from tests.support.cases import resolve_by_rules
from tests.support.players import listed

NATIONS = ("Andes", "Brazil", "Plata", "Cuba")
SEAS = (
    "North Pacific",
    "South Pacific",
    "Cape Horn",
    "South Atlantic",
    "North Atlantic",
    "Caribbean Sea",
)
SHIPS = ("Frigate", "Destroyer", "Submarine", "Cruiser", "Carrier")


def crowded(seed):
    chance, fleets, orders = random.Random(seed), [], []
    for number in range(32):
        nation, name = NATIONS[number % 4], f"Force {number}"
        ships = listed(chance.choices(SHIPS, k=chance.randint(1, 10)))
        fleets.append({"Fleet": name, "Nation": nation, "Zone": SEAS[number % 6], "Ships": ships})
        choices = (
            f"move {name} to {chance.choice(SEAS)}",
            f"move {name} to {chance.choice(SEAS)}",
            f"transfer 1 frigate from {name} to Force {(number + 12) % 32}",
            f"transfer 1 destroyer from {name} to Reserve {number} Fleet",
            f"build 4 frigates for {name}",
        )
        orders += [{"Nation": nation, "Order": order} for order in chance.sample(choices, 2)]
    wars = ("Andes", "Brazil"), ("Andes", "Cuba"), ("Brazil", "Plata")
    return {
        "Fleets": fleets,
        "Orders": orders,
        "IP": [{"Nation": nation, "Bonus": chance.randint(10, 40)} for nation in NATIONS],
        "Canals": [{"Canal": "Panama", "Toll": 1}],
        "Diplomacy": [{"Nation": a, "Other": b, "Relation": "War"} for a, b in wars],
    }


def fleets_after(given, stops=()):
    book = small_game(given).in_memory()
    for until in (*stops, None):
        resolve_by_rules(book, keyed_source("crowded", 5), until)
    return {
        row["Fleet"]: (row["Zone"], row["Ships"]) for row in table(book, "Fleets") if row["Ships"]
    }


def size(ships):
    return sum(int(e.split()[0]) if e[0].isdigit() else 1 for e in ships.split(", "))


@pytest.mark.parametrize("seed", range(6))
def test_limits_hold_and_neither_pauses_nor_the_order_of_rows_matter(seed):
    given = crowded(seed)
    fleets = fleets_after(given)
    assert max(size(ships) for _, ships in fleets.values()) <= 10
    assert max(Counter(zone for zone, _ in fleets.values()).values()) <= 6
    assert fleets_after(given, stops=("economy", "battles")) == fleets
    given["Fleets"].reverse()
    given["Orders"].sort(key=lambda order: order["Nation"], reverse=True)
    assert fleets_after(given) == fleets
