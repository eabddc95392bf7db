"""TN-18: a war that the GM types on Diplomacy is reported like one that is declared."""

import gmtools
from tests.support.campaigns import begun, play, retype

GIVEN = {
    "Diplomacy": [
        {"Nation": "Andes", "Other": "Cuba", "Relation": "Non-aggression", "Secret": "yes"},
        {"Nation": "Plata", "Other": "Cuba", "Relation": "Alliance"},
    ],
    "Named Treaties": [{"Treaty": "Lima Accord", "Members": "Andes, Cuba"}],
}


def update(book, **options):
    return " ".join(gmtools.export(book, format="text", **options).split())


def test_it_breaks_treaties_and_calls_on_allies_once():
    play(book := begun(GIVEN))
    retype(book, "Diplomacy", "Andes", Relation="War", Secret=None)
    play(book)
    assert 'Andes breaks the treaty "Lima Accord"' in update(book)
    assert "calls on Plata, as an ally of Cuba" in update(book)
    assert "secret non-aggression" not in update(book)
    assert "Andes breaks the secret non-aggression pact" in update(book, nation="Cuba")
    play(book)
    assert "breaks" not in update(book)
