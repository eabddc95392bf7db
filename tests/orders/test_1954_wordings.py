"""The orders of the 1954 game, as players word them."""

import pytest

from gmtools.orders.entries import EntryReader
from gmtools.orders.vocabulary import Vocabulary
from gmtools.problems import Unreadable
from gmtools.workbook.gamebook import GameBook
from tests.world.test_1954 import new_book

READINGS = {
    "3 economy upgrades": "upgrade economy 3 times",
    "spend 90 on economy upgrades": "spend 90₪ on economy",
    "establish trade with the USSR": "trade with Soviet Union",
    "lower Poland's satisfaction by 10%": "influence Poland by 10",
    "use influence on Poland by 10": "influence Poland by 10",
    "grant Britain permission to go nuclear": "permit United Kingdom to upgrade nuclear tier",
    "permit trade between Poland and Sweden": "permit Poland to trade with Sweden",
    "allow Poland to leave the Warsaw Pact": "permit Poland to leave the bloc",
    "request permission to trade with Sweden": "note",
    "form the Non-Aligned Movement": "found bloc Non-Aligned Movement",
    "create a bloc called the Arab League": "found bloc Arab League",
    "found the bloc Arab League": "found bloc Arab League",
    "join NATO": "join Western Bloc",
    "kick Poland out of the bloc": "expel Poland",
    "make Poland bloc leader": "pass leadership to Poland",
    "upgrade missiles": "upgrade missile tier",
    "research missile tier 4": "upgrade missile tier to 4",
    "launch an ICBM 1 with Warhead Y at Moscow": "fire 1 ICBM 1 at Moscow with warhead Y",
    "fire 5 SSM with 5 X warheads at Bavaria": "fire 5 SSM at Bavaria with 5 warhead X",
    "attack Bavaria from Bohemia with 100 SSMs": "fire 100 SSM at Bavaria from Bohemia",
}
QUESTIONS = {
    "launch 10 ICBM at Moscow": "Write which",
    "fire 5 missiles at Bavaria": "which missile",
    "fire 5 SSM with nuclear warheads at Bavaria": "which warhead",
    "fire 5 SSM at Bavaria with 6 Warhead X": "more warheads than missiles",
    "influence Poland": "by how much",
}


@pytest.fixture(scope="module")
def reader():
    return EntryReader(Vocabulary(GameBook(new_book()).game), [])


@pytest.mark.parametrize(("text", "meaning"), READINGS.items())
def test_a_wording_is_read_and_so_is_its_reading(reader, text, meaning):
    (command,) = reader.read(text).commands
    assert str(command) == meaning
    assert meaning == "note" or reader.read(meaning).commands == (command,)


@pytest.mark.parametrize(("text", "question"), QUESTIONS.items())
def test_a_wording_that_leaves_something_open_is_asked_about(reader, text, question):
    with pytest.raises(Unreadable, match=question):
        reader.read(text)
