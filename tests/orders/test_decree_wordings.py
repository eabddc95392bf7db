"""TN-06: the GM's own orders, in everyday words."""

import pytest

from gmtools.orders.decree_wordings import EverydayDecrees
from gmtools.orders.vocabulary import Vocabulary
from gmtools.problems import Unreadable
from tests.orders.world import NATIONS, game

NEW_PLAYER = "replace the player of Brazil with Ana"


@pytest.fixture(scope="module")
def reader():
    return EverydayDecrees(Vocabulary(game()))


@pytest.mark.parametrize(
    ("text", "deeds"),
    [
        ("Brazil gets 3 IP because of a great post", ["grant 3 IP to Brazil (a great post)"]),
        ("Brazil loses 2 armies - mutiny", ["take 2 armies from Brazil (mutiny)"]),
        ("Brazil: +3 IP", ["grant 3 IP to Brazil"]),
        ("grant Brazil -3 IP", ["take 3 IP from Brazil"]),
        ("deduct 3 IP from Brazil, late orders", ["take 3 IP from Brazil (late orders)"]),
        ("dock Brazil 2 IP for metagaming", ["take 2 IP from Brazil (for metagaming)"]),
        ("lower Brazil's satisfaction by 10", ["take 10 satisfaction from Brazil"]),
        ("Brazil gets 2 armies, 1 nuke", ["grant 2 armies to Brazil", "grant 1 nuke to Brazil"]),
        ("Brazil gets 2 frigates for Red Fleet", ["grant 2 frigates in Red Fleet to Brazil"]),
        ("sink 1 frigate in Red Fleet", ["take 1 frigate in Red Fleet from Andean Union"]),
        ("give everyone 1 IP", [f"grant 1 IP to {row[0]}" for row in NATIONS]),
        ("hand Peru and Iraq to Plata", ["hand Peru to Plata", "hand Iraq to Plata"]),
        ("Trinidad and Tobago joins Plata", ["hand Trinidad and Tobago to Plata"]),
        ("move 3 IP from Brazil to Plata", ["take 3 IP from Brazil", "grant 3 IP to Plata"]),
        ("Brazil is now called Empire of Brazil", ["rename Brazil to Empire of Brazil"]),
        ("Brazil is now called Union for Peace", ["rename Brazil to Union for Peace"]),
        ("replace dom_pedro with Ana", [NEW_PLAYER]),
        ("new player for Brazil: Ana", [NEW_PLAYER]),
        ("Ana takes over Brazil (he left)", [f"{NEW_PLAYER} (he left)"]),
    ],
)
def test_an_everyday_wording(reader, text, deeds):
    assert [str(decree) for decree in reader.read(text)] == [f"GM: {deed}" for deed in deeds]


@pytest.mark.parametrize(
    "text",
    [
        "Plata takes over Brazil",
        "Brazil gets 3 IP, if it posts by Friday",
        "Brazil gets 3 IP next turn",
        "Brazil gets 3 IP, Plata too",
        "grant Brazil and Plata 2 IP",
    ],
)
def test_one_in_doubt_is_asked_about(reader, text):
    with pytest.raises(Unreadable):
        reader.read(text)
