"""What players write for an operation, and what it is read as."""

import pytest

from gmtools.posts.orders.reader import OrderReader
from gmtools.posts.orders.vocabulary import Vocabulary
from gmtools.problems import Unreadable
from gmtools.workbook.gamebook import GameBook
from tests.support.books import small_game

WHOLE = (
    "attack Amazon from Bolivia with 6 armor, 10 infantry, escort 4 MF, strike 3 attack planes,"
    " drop 1 paratroop, blitzkrieg"
)
READINGS = {
    WHOLE: WHOLE,
    "Invade Amazon with six armoured divisions from Bolivia, escorted by 4 MFs and 2 OF": (
        "attack Amazon with 6 armor from Bolivia, escort 4 MF, escort 2 OF"
    ),
    "atack Amazon from Bolvia with 10 infanrty": "attack Amazon from Bolivia with 10 infantry",
    "attack Amazon with 6 armor, build 2 infantry": "attack Amazon with 6 armor; build 2 infantry",
    "attack Amazon with 6 armor, use tactical nukes if invaded": (
        "attack Amazon with 6 armor; use tactical nukes if invaded"
    ),
    "amphibious assault on Havana with 3 marines, 2 destroyers bombarding": (
        "attack Havana with 3 marines, bombard 2 destroyers, by sea"
    ),
    "engage the enemy fleet in Cape Horn with all ships, submarines last": (
        "attack Cape Horn with all ships,"
        " phases air then strike then surface then submarines then torpedoes"
    ),
    "bomb Amazon's industry with 9 HB, 2 tankers": (
        "bomb industry in Amazon with 9 heavy bombers, tankers 2 transports"
    ),
    "use 1 tactical nuke on Amazon": "nuke forces in Amazon with 1 nuke",
    "nuke Brazil with 3 H-bombs": "nuke Brazil with 3 fusion warheads for most damage",
    "reinforce Bolivia with 2 tanks from Chile": "move 2 armor from Chile to Bolivia",
    "airlift 2 infantry to Bolivia": "move 2 infantry to Bolivia, by air",
    "dig in, withdraw if outnumbered in Bolivia": (
        "dig in; withdraw from a superior force in Bolivia"
    ),
    "do not use tactical nukes": "cancel tactical nukes",
    "send 30 to Brazil": "give 30₪ to Brazil",
}
COMPLAINTS = {
    "attack Amazon": "does not say which units",
    "attack Amazon with 6 armor, 10 wombats": 'no unit "wombats"',
    "attack Amazon from Xanadu with 6 armor": 'no territory "Xanadu"',
    "attack Amazon with 6 armor if Brazil moves": "condition",
    "move 4 infantry": "does not say where",
    "nuke Amazon and Bahia with 3 nukes": "how 3 are shared",
}


@pytest.fixture(scope="module")
def reader():
    return OrderReader(Vocabulary(GameBook(small_game({}, "ratio").in_memory()).game))


@pytest.mark.parametrize("text", READINGS)
def test_an_order_is_read_and_so_is_its_reading(reader, text):
    commands = reader.read(text)
    assert "; ".join(map(str, commands)) == READINGS[text]
    assert reader.read(READINGS[text]) == commands


@pytest.mark.parametrize("text", COMPLAINTS)
def test_a_doubtful_order_is_asked_about(reader, text):
    with pytest.raises(Unreadable, match=COMPLAINTS[text]):
        reader.read(text)
