"""The demo is one workbook in which Nations, Fleets, IP and Satisfaction all take part."""

import pytest

import gmtools
from gmtools.core.events import Battle, Entry, Victor
from tests.samples.replay import replay
from tests.support.books import table

JAPAN = "Empire of Japan"


def row(book, title, name):
    return next(row for row in table(book, title) if name in row.values())


@pytest.fixture(scope="module")
def played():
    book, events = replay("demo")
    return book, events[7]


def test_a_lost_sea_battle_lowers_satisfaction_and_costs_ip_next_turn():
    book, events = replay("demo")
    (battle,) = (e for e in events[7] if isinstance(e, Battle) and e.theatre == "Sea")
    loser = battle.defender if battle.victor is Victor.ATTACKER else battle.attacker
    assert loser.nations == (JAPAN,)
    assert loser.losses != "none"
    mood = row(book, "Satisfaction", JAPAN)
    assert "-3 for defeat in East China Sea" in mood["Causes"]
    assert (mood["Satisfaction"], mood["State"]) == (60 - 3 + 2, "mass protests")
    assert row(book, "Nations", JAPAN)["Territories"] == 7
    assert row(book, "IP", JAPAN)["Income"] == 7 - 7 // 4
    following = gmtools.resolve(book, allow_empty=True).events
    entries = [e for e in following if isinstance(e, Entry) and e.nation == JAPAN]
    assert [e.amount for e in entries if e.rule == "MG-13"] == [-1]


def test_unrest_already_costs_ip_in_the_turn_shown(played):
    hit = {e.nation for e in played[1] if isinstance(e, Entry) and e.rule == "MG-13"}
    assert hit == {"Congo Federation", "Republic of China"}


def test_a_bloc_is_founded_and_its_leader_works_in_secret(played):
    book, _ = played
    assert row(book, "Nations", "Congo Federation")["Bloc"] == "Cairo League"
    assert "influence of Arab Federation" in row(book, "Satisfaction", "Latin League")["Causes"]
    assert "influence" not in gmtools.export(book, nation="Latin League")
