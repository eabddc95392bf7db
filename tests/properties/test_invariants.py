"""What is true after any turn, whatever was ordered."""

import re
from collections import Counter

import gmtools
from gmtools.model.events import Battle, Entry, Flow
from tests.support.books import cells, records
from tests.support.players import game_in, new_game, post_turn

TURNS = 4


def turns(seed, preset, waivers=True):
    book = new_game(seed, preset)
    for _ in range(TURNS):
        post_turn(book, seed, preset, waivers)
        yield book, gmtools.resolve(book)


def assert_nothing_is_negative(book):
    sheets, game = cells(book), game_in(book)
    counts = {
        "Nations": ("Armies", "Air Wings", "Nukes"),
        "IP": ("Income", "Upkeep", "Available", "Spent", "Lost"),
        "Economy Log": ("Balance",),
    }
    for title, columns in counts.items():
        for row in records(sheets[title]):
            assert all((row[column] or 0) >= 0 for column in columns), row
    for fleet in game.afloat():
        for ship in fleet.ships:
            assert 0 <= ship.damage < game.stats(fleet.nation, ship.unit).hp, fleet


def assert_the_books_balance(events):
    """TN-13. IP is not saved, so each nation opens and closes with nothing."""
    entries, balances = [event for event in events if isinstance(event, Entry)], Counter()
    for entry in entries:
        assert entry.amount >= 0 or entry.rule in ("MG-13", "MG-14"), entry
        coming_in = entry.flow in (Flow.INCOME, Flow.RECEIVED)
        balances[entry.nation] += entry.amount if coming_in else -entry.amount
        assert balances[entry.nation] == entry.balance, entry
    assert not any(balances.values())
    gifts = Counter()
    for entry in entries:
        gifts[entry.flow] += entry.amount if entry.rule == "TN-08" else 0
    assert gifts[Flow.GIVEN] == gifts[Flow.RECEIVED]


def test_any_turn_resolves_to_a_sound_game(seed, preset):
    for book, resolution in turns(seed, preset):
        assert_nothing_is_negative(book)
        assert_the_books_balance(resolution.events)
        assert all(row["Status"] for row in records(cells(book)["Orders"]))
        game = game_in(book)
        for name, land in game.holdings().items():
            nation = game.nations[name]
            assert nation.in_play == bool(land), nation
            assert nation.capital in [t.name for t in land] if land else not game.afloat(name)
        assert f"Turn {resolution.turn}" in gmtools.export(book, gm=True)


def test_rulings_hold_on_every_kind_of_order(seed, preset):
    """TN-06."""
    book = new_game(seed, preset)
    for ruling, statuses in (("fail", {"failed", "refused", "note"}), ("skip", {"skipped"})):
        post_turn(book, seed, preset, ruling=ruling)
        turn = gmtools.resolve(book).turn
        for row in records(cells(book)["Orders"]):
            changes_nothing = ruling == "fail" and re.search("already|stays| is in ", row["Result"])
            assert row["Turn"] != turn or row["Status"] in statuses or changes_nothing, str(row)


def test_no_fleet_or_zone_passes_its_limit(seed, preset):
    """CW-40."""
    for book, _ in turns(seed, preset, waivers=False):
        fleets = game_in(book).afloat()
        assert all(len(fleet.ships) <= 10 for fleet in fleets)
        assert all(count <= 6 for count in Counter(fleet.zone for fleet in fleets).values())


def test_the_scripted_players_reach_every_kind_of_battle_and_outcome():
    theatres, statuses = set(), set()
    for seed in range(3):
        for book, resolution in turns(seed, "iotcw"):
            theatres |= {e.theatre for e in resolution.events if isinstance(e, Battle)}
            statuses |= {row["Status"] for row in records(cells(book)["Orders"])}
    assert theatres == {"Land", "Sea", "Air", "Nuclear"}
    assert statuses == {"done", "partial", "failed", "refused", "skipped", "note"}
