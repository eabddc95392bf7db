"""What is true after any turn, whatever was ordered."""

from collections import Counter

import pytest

from tests.support.invariants import ALWAYS, play, reach
from tests.support.players import PRESETS, new_game


@pytest.mark.slow
def test_any_turn_resolves_to_a_sound_game_and_the_players_reach_most_things():
    reached = Counter()
    for seed, kind in (*enumerate([*PRESETS, "mixed"] * 2), (14, "ratio")):
        for played in play(new_game(seed, kind), seed, kind, turns=4):
            for check in ALWAYS:
                check(played)
            reached += reach.reached(played)
    for heading, names in reach.possible().items():
        missed = {name for name in names if not reached[heading, name]}
        assert len(missed) <= len(names) / 3, missed


def test_a_ruling_of_skip_holds_on_every_kind_of_order(seed, kind):
    """TN-06."""
    played = next(play(new_game(seed, kind), seed, kind, turns=1, ruling="skip"))
    assert {row["Status"] for row in played.rows("Orders")} == {"skipped"}


def test_a_ruling_of_fail_holds_on_every_kind_of_order(seed, kind):
    """TN-06. An order that asks for what is so already has nothing to fail at, and an action
    that must wait fails when its time comes.
    """
    played = next(play(new_game(seed, kind), seed, kind, turns=1, ruling="fail"))
    for row in played.rows("Orders"):
        is_idle = any(words in row["Result"] for words in ("already", "stays", " is in "))
        waits = kind == "own" and any(words in row["Result"] for words in ("is due", "to agree"))
        cancels_out = "attack each other" in row["Result"]  # Both sides cannot lose.
        assert row["Status"] not in ("done", "partial") or is_idle or waits or cancels_out, str(row)


@pytest.mark.parametrize("number", range(3))
@pytest.mark.slow
def test_no_fleet_or_zone_passes_its_limit(number):
    """CW-40."""
    for played in play(new_game(number), number, "iotcw", turns=3, waivers=False):
        fleets = played.new.afloat()
        assert all(len(fleet.ships) <= 10 for fleet in fleets)
        assert all(count <= 6 for count in Counter(fleet.zone for fleet in fleets).values())
