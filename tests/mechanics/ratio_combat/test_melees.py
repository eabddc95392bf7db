"""Seeded wars of all against all, in which every kind of order is given at random."""

import random
from collections import Counter

import pytest

from gmtools.core.dice import keyed_source
from gmtools.core.military import Domain
from gmtools.workbook.gamebook import GameBook
from tests.support import cases
from tests.support.books import small_game, table, type_in

WARS = (("Andes", "Brazil"), ("Plata", "Brazil"), ("Cuba", "Andes"), ("Cuba", "Brazil"))
SEIZED = {"Peru": "Andes", "Paraguay": "Plata", "Uruguay": "Brazil", "Colombia": "Cuba"}
TACTICS = ("blitzkrieg", "flanking", "broad front", "dispersed", "ambush", "ships first", "by sea")
RULINGS = ("allow", "succeed", "fail", "+1", "-30%", "reroll", "deeper", "trapped", *[""] * 14)
STANDING = ("dig in", "withdraw if outnumbered", "use tactical nukes if invaded", "disperse")
MIXED = {"Economy": "IP", "Use DEFCON": "yes", "DEFCON": 1, "Use Expansion": "yes"}


def world(preset, settings, rng):
    """Some units are in two rows for one place, as a GM may leave them."""
    given = {
        "Settings": settings,
        "Diplomacy": [
            *({"Nation": a, "Other": b, "Relation": "War"} for a, b in WARS),
            {"Nation": "Andes", "Other": "Plata", "Relation": "Alliance"},
        ],
        "Territories": [{"Territory": land, "Owner": owner} for land, owner in SEIZED.items()],
    }
    game = GameBook(small_game(given, preset).in_memory()).game
    given["Forces"] = []
    for land in filter(lambda land: land.owner, game.territories.values()):
        for unit in rng.choices(list(game.military.catalogue.values()), k=12):
            places = game.coasts(land) if unit.domain is Domain.SEA else [land.name]
            for place in places[:1]:
                row = {"Nation": land.owner, "Unit": unit.name, "Location": place}
                given["Forces"].append(
                    {**row, "Count": rng.randint(1, 12), "Hidden": rng.randint(0, 1)}
                )
    return given


def some_order(game, nation, rng):
    stacks = game.military.of(nation)
    if not stacks or rng.random() < 0.08:
        return rng.choice((*STANDING, "use anti-aircraft nukes"))
    first, kind = rng.choice(stacks), game.military.catalogue
    near = sorted(game.territories[first.location].borders)
    target = rng.choice(near if rng.random() < 0.7 else sorted(game.territories))
    peers = [s for s in stacks if kind[s.unit].domain in (kind[first.unit].domain, Domain.AIR)]
    picked = [first, *rng.sample([s for s in peers if s.location == first.location], 1)]
    units = ", ".join(f"{rng.randint(1, s.count)} {s.unit}" for s in dict.fromkeys(picked))
    if kind[first.unit].domain is Domain.MUNITION:
        return f"nuke {target} with 1 {first.unit}"
    return rng.choice(
        (
            f"attack {target} with {units}",
            f"attack {target} with {units}, {rng.choice(TACTICS)}",
            f"attack {target} with everything",
            f"attack {target} with all aircraft",
            f"land all troops at {target} with all ships",
            f"bomb the industry of {target} with all aircraft",
            f"move {units} to {target}",
            f"move everything from {first.location} to {target}",
        )
    )


def counts(book):
    found = Counter()
    for row in table(book, "Forces"):
        assert 0 <= (row["Hidden"] or 0) <= row["Count"]
        found[row["Nation"], row["Unit"], row["Location"], "count"] += row["Count"]
        found[row["Nation"], row["Unit"], row["Location"], "hidden"] += row["Hidden"] or 0
    return +found


def by_unit(found):
    totals = Counter()
    for (_, unit, _, what), number in found.items():
        totals[unit] += number * (what == "count")
    return totals


def outcome(book):
    results = {(r["Turn"], r["Nation"], r["Order"], r["Result"]) for r in table(book, "Orders")}
    owners = {row["Territory"]: row["Owner"] for row in table(book, "Territories")}
    return counts(book), owners, results, table(book, "Battle Log")


def play(preset, settings, seed):
    rng = random.Random(seed)
    given = world(preset, settings, rng)
    book = small_game(given, preset).in_memory()
    mirror = small_game({**given, "Forces": given["Forces"][::-1]}, preset).in_memory()
    for _ in range(2):
        game, before = GameBook(book).game, by_unit(counts(book))
        orders = [
            [
                {
                    "Nation": n.name,
                    "Order": some_order(game, n.name, rng),
                    "Ruling": rng.choice(RULINGS),
                }
                for _ in range(8)
            ]
            for n in game.nations_in_play()
        ]
        type_in(book, "Orders", [row for rows in orders for row in rows])
        type_in(mirror, "Orders", [row for rows in reversed(orders) for row in rows])
        cases.resolve_by_rules(book, keyed_source("melee", game.turn), None)
        cases.resolve_by_stages(mirror, keyed_source("melee", game.turn), None)
        assert outcome(book) == outcome(mirror)
        assert all(row["Status"] for row in table(book, "Orders"))
        assert not by_unit(counts(book)) - before
    return book


@pytest.mark.parametrize(
    ("preset", "settings"), [("ratio", {}), ("mapgame", {}), ("ratio", MIXED)], ids=str
)
def test_no_unit_is_made_and_neither_row_order_nor_stages_matter(preset, settings):
    """TN-01, TN-02."""
    assert len(table(play(preset, settings, seed=1), "Battle Log")) > 3
