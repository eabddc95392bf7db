"""Sea odds against an exact model of one ship against one."""

import pytest

import gmtools
from tests.support.exact import duel

RUNS = 10_000
CARRIER, CRUISER, DESTROYER = (4, 2, 10), (7, 1, 1), (5, 1, 1)


def test_the_exact_model_gives_the_known_figures():
    assert duel(CRUISER, DESTROYER)[:2] == pytest.approx((0.6726, 0.3053), abs=5e-5)
    assert duel(CARRIER, CRUISER, carrier=True)[:2] == pytest.approx((0.8522, 0.1395), abs=5e-5)


@pytest.mark.parametrize(
    ("attack", "defend", "battle"),
    [
        ("Cruiser", "Destroyer", (CRUISER, DESTROYER)),
        ("Carrier", "Cruiser", (CARRIER, CRUISER, 0, True)),
        ("Carrier", "Cruiser with Cruise Missiles", (CARRIER, (7, 1, 5), 0, True)),
        ("Cruiser (2 HP)", "Frigate, +1", ((2, 2, 1), (3, 1, 1), -1)),
        ("Destroyer with AGS", "Cruiser, Cruiser (unpaid)", (DESTROYER, CRUISER, 2)),
        ("Destroyer", "Submarine", ((5, 0, 1), (3, 1, 1))),
        ("Carrier with Reinforced Construction", "Carrier", ((5, 2, 10), CARRIER, 0, True)),
    ],
)
def test_duels(attack, defend, battle):
    odds = gmtools.odds_sea(attack, defend, runs=RUNS)
    found = odds.attacker, odds.defender, odds.draw
    assert found == pytest.approx(duel(*battle), abs=1.7 * odds.margin)
    assert sum(found) == pytest.approx(1)
    assert 0 < odds.margin < 0.01


def test_losses_are_those_of_the_ships_as_they_came():
    odds = gmtools.odds_sea("Carrier, +40", "Frigate (2 HP)", runs=20)
    assert odds.attacker_losses == {"ships": 0, "HP": 0}
    assert odds.defender_losses == {"ships": 1, "HP": 2}


def test_even_fleets_are_even_to_two_points():
    fleet = "Carrier, 2 Cruiser, 3 Destroyer, 3 Frigate, Submarine"
    odds = gmtools.odds_sea(fleet, fleet)
    assert odds.runs == 2_500 and odds.margin <= 0.02
    assert odds.attacker == pytest.approx(odds.defender, abs=0.06)


def test_a_question_always_has_one_answer_and_each_battle_is_counted():
    ticks = []
    first = gmtools.odds_sea("2 Frigate", "Destroyer", runs=50, advance=lambda: ticks.append(1))
    assert first == gmtools.odds_sea("2 Frigate", "Destroyer", runs=50)
    assert len(ticks) == 50
