"""The 1954 sample shows what it says it does."""

from collections import Counter
from decimal import Decimal

import pytest

import gmtools
from gmtools.core.events import Battle, Entry
from tests.samples.replay import replay
from tests.support.books import table


@pytest.fixture(scope="module")
def played():
    return replay("crises-1954")


@pytest.mark.slow
def test_each_system_takes_part(played):
    rules = {event.rule for events in played[1].values() for event in events}
    assert len(played[1]) >= 5
    assert rules >= {"MG-03", "MG-04", "MG-05", "MG-06", "MG-12", "MG-13", "MG-14", "MG-21"}
    assert rules >= {"MG-22", "MG-23", "MG-40", "MG-41", "MG-42", "MG-43", "MG-44"}


def test_hungary_is_undermined_in_secret_until_it_can_leave_its_bloc(played):
    book, events = played
    stories = " ".join(event.story for turn in events.values() for event in turn)
    for story in ("propaganda that backfires", "to desertion", "The regime in Hungary falls"):
        assert story in stories
    leaving = [row["Status"] for row in table(book, "Orders") if row["Read As"] == "leave bloc"]
    assert leaving == ["refused", "done"]
    for turn in (2, 3, 4, 5):
        assert "influence of the United States" in gmtools.export(book, turn=turn, gm=True)
        for reader in (None, "Hungary", "Soviet Union"):
            update = gmtools.export(book, turn=turn, nation=reader)
            assert "influence of the United States" not in update
            assert "influence in Hungary" not in update


def test_suez_is_struck_through_its_sams_and_taken_with_its_income(played):
    book, events = played
    strike, battle = (event for event in events[5] if isinstance(event, Battle))
    assert (strike.theatre, strike.defender.forces) == ("Missile", "40 SAM 1")
    assert (battle.place, battle.attacker.nations) == ("Suez", ("Israel",))
    incomes = {row["Nation"]: row["Income"] for row in table(book, "Nations")}
    # Israel began with 5 and bought 3 upgrades; Egypt with 21, and 5. Suez is 3 of Egypt's 21.
    assert incomes["Israel"] == round(5 + 15 + (21 + 25) * 3 / 21, 2)


def test_the_economy_log_accounts_for_every_treasury(played):
    """TN-13."""
    book, events = played
    totals = Counter()
    for row in table(book, "Economy Log"):
        if row["Entry"] not in ("Opening", "Closing"):
            totals[row["Nation"]] += Decimal(str(row["Amount"]))
    assert totals == {r["Nation"]: Decimal(str(r["Treasury"])) for r in table(book, "Nations")}
    assert all(e.balance >= 0 for turn in events.values() for e in turn if isinstance(e, Entry))
