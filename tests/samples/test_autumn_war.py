"""The sample of combat by ratio shows what it is said to show."""

import pytest

from gmtools.core.events import Battle, Handover, News, Topic
from tests.samples.replay import replay


@pytest.fixture(scope="module")
def events():
    return replay("autumn-war")[1]


def working(events, theatre, place):
    [battle] = [
        e for e in events if isinstance(e, Battle) and (e.theatre, e.place) == (theatre, place)
    ]
    return "\n".join(battle.working)


def in_sequence(text, *parts):
    return sorted(parts, key=text.index) == list(parts)


def taken(events):
    return {e.territory: e.new_owner for e in events if isinstance(e, Handover)}


def test_an_air_land_invasion(events):
    text = working(events[1], "Land", "Bavaria")
    assert in_sequence(text, "Air battle", "Air strike", "Ground battle", "blitzkrieg", "airborne")
    assert taken(events[1]) == {"Bavaria": "Soviet Union"}


def test_a_carrier_battle_with_submarines(events):
    text = working(events[2], "Sea", "Norwegian Sea")
    assert in_sequence(text, "Air battle", "Air strike", "Submarine battle", "Surface battle")
    assert "1 CVN" in text
    assert "1 carrier" in text


def test_a_tactical_nuke_by_a_standing_order_of_the_turn_before(events):
    assert "3 fission warheads × 1 division × 0.5 broad front" in working(
        events[2], "Nuclear", "Rhineland"
    )


def test_an_opposed_landing(events):
    assert "Surface battle" in working(events[3], "Sea", "Central Mediterranean")
    assert in_sequence(working(events[3], "Land", "Albania"), "The coast", "Landing", "1 marines")
    assert taken(events[3])["Albania"] == "United States"


def test_a_rebellion(events):
    news = [e.story for e in events[1] if isinstance(e, News) and e.topic is Topic.COVERT]
    assert any(story.startswith("Rebels rise") for story in news)
