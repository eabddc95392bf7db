"""The long sample uses the whole 1960 game."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from gmtools.core.events import Battle, Entry, Flow, Handover, Means
from tests.samples.replay import fresh_updates, replay
from tests.support.books import cells, table

NAME = "cold-war-1960"


@pytest.fixture(scope="module")
def played():
    return replay(NAME)


@pytest.fixture(scope="module")
def book(played):
    return played[0]


@pytest.fixture(scope="module")
def events(played):
    return [event for turn in played[1].values() for event in turn]


def battles(events, theatre):
    return [e for e in events if isinstance(e, Battle) and e.theatre == theatre]


@pytest.mark.slow
def test_25_nations_sign_up_and_are_drawn(played):
    first = played[1][1]
    claims = [e for e in first if isinstance(e, Handover) and e.means is Means.CLAIM]
    assert (len(claims), len({claim.new_owner for claim in claims})) == (50, 25)
    drawn = [e.story for e in first if "is drawn as" in e.story]
    assert (len(drawn), sum("Superpower" in story for story in drawn)) == (25, 3)


@pytest.mark.parametrize(
    "order",
    [
        *(f"build {unit}" for unit in ("frigate", "destroyer", "submarine", "cruiser", "carrier")),
        "build nuke",
        "upgrade shipyard",
        "adopt",
        "transfer",
        "move",
        "repair",
        "close",
        "open",
        "airstrike",
        "nuke",
        "give",
        "cede",
        "peace",
    ],
)
def test_an_order_of_this_kind_is_carried_out(book, order):
    verb, *words = order.split()
    done = [row["Read As"].lower() for row in table(book, "Orders") if row["Status"] == "done"]
    assert any(
        (verb in text if verb == "peace" else text.startswith(verb))
        and all(word in text for word in words)
        for text in done
    )


@pytest.mark.parametrize(
    ("rule", "turn"),
    [("CW-04", 3), ("CW-01", 3), ("CW-16", 3), ("CW-88", 2), ("CW-05", 4), ("CW-05", 5)],
    ids=["strike", "sign-up", "upgrade", "tension", "absence", "disbanding"],
)
def test_a_rule_comes_into_play(played, rule, turn):
    assert rule in {event.rule for event in played[1][turn]}


def test_upkeep_is_paid_and_tolls_are_collected(events):
    entries = {(e.rule, e.flow) for e in events if isinstance(e, Entry)}
    assert {("CW-14", Flow.UPKEEP), ("CW-42", Flow.RECEIVED)} <= entries


def test_land_changes_hands_in_every_way(events):
    means = {event.means for event in events if isinstance(event, Handover)}
    assert means >= {
        Means.CLAIM,
        Means.DRAW,
        Means.OFFER,
        Means.INVASION,
        Means.CONQUEST,
        Means.LIBERATION,
        Means.CESSION,
        Means.DISBANDING,
    }


def test_allies_fight_together_at_sea(events):
    assert any(len(b.attacker.nations + b.defender.nations) > 2 for b in battles(events, "Sea"))


def test_armies_land_on_an_island(events):
    assert any(battle.place == "Sardinia" for battle in battles(events, "Land"))


def test_a_raid_is_intercepted(events):
    assert any("met by" in raid.story for raid in battles(events, "Air"))


def test_a_nuke_lands(events):
    assert "Leningrad" in {strike.place for strike in battles(events, "Nuclear")}


def test_every_ruling_but_fail_is_given(book):
    rulings = {row["Ruling"] for row in table(book, "Orders")}
    assert rulings == {"", "skip", "allow", "succeed", "+2", "+1, reroll"}


def test_a_secret_fleet_stays_out_of_the_updates(book):
    assert "Force de Frappe" in {row["Fleet"] for row in table(book, "Fleets") if row["Ships"]}
    assert not any("Frappe" in update for update in fresh_updates(NAME, book).values())


@pytest.mark.slow
def test_another_process_gives_the_same_cells(book):
    """Python orders its sets anew in each process."""
    script = (
        "from tests.samples.replay import replay; from tests.support.books import cells;"
        f" print(ascii(cells(replay({NAME!r})[0])))"
    )
    other = subprocess.run(
        [sys.executable, "-c", script],
        cwd=Path(__file__).parents[2],
        env=os.environ | {"PYTHONHASHSEED": "1960"},
        capture_output=True,
        check=True,
    )
    same = other.stdout.decode("ascii").strip() == ascii(cells(book))
    assert same
