"""Land odds against an exact model, and against whole turns of the real rules."""

import copy
import random
from statistics import fmean, stdev

import pytest

import gmtools
from gmtools.core.orders import Stage
from gmtools.core.units import Arm
from gmtools.turn.sequence import resolve_stage
from gmtools.workbook.gamebook import GameBook
from tests.support import exact
from tests.support.books import small_game


@pytest.mark.parametrize(
    ("attack", "defend", "chance"),
    [("2 armies", "1 army", 0.7375), ("5 armies", "3 armies", 0.7373), ("1 army, +2", "1", 0.5932)],
)
def test_known_battles(attack, defend, chance):
    odds = gmtools.odds_land(attack, defend)
    assert (odds.attacker, odds.defender) == pytest.approx((chance, 1 - chance), abs=5e-5)
    assert (odds.draw, odds.runs, odds.margin) == (0, 0, 0)


@pytest.mark.parametrize(
    ("attack", "defend", "battle"),
    [
        ("40 armies", "35 armies", (40, 35, 0)),
        ("3 armies", "0 armies", (3, 0, 0)),
        ("Five armies (Armored Spearhead)", "an army", (5, 1, 2)),
        ("4 armies with Armored Spearhead", "4 armies with Armored Spearhead", (4, 4, 2)),
        ("4 armies with Defense In Depth", "4 armies with defence in depth", (4, 4, -2)),
        ("8 armies with Human Wave, +1", "4 armies, −1", (8, 4, -1)),
        ("2 armies and 7 Cruisers with Shore Bombardment", "5 armies, 3 Cruisers", (2, 5, 6)),
        ("3 armies, 9 air wings with Helicopters", "3 armies", (3, 3, 2)),
        ("1 army, +30", "9 armies", (1, 9, 30)),
        ("9 armies, -30", "1 army", (9, 1, -30)),
    ],
)
def test_chances_and_losses_are_exact(attack, defend, battle):
    odds = gmtools.odds_land(attack, defend)
    found = odds.attacker, odds.attacker_losses["armies"], odds.defender_losses["armies"]
    assert found == pytest.approx(exact.land(*battle), abs=1e-9)


def test_one_wing_clears_a_lone_army_190_times_in_400():
    odds = gmtools.odds_land("1 army, 1 air wing", "1 army")
    assert odds.attacker == pytest.approx(190 / 400 + 210 / 400 / 2)
    assert odds.attacker_losses["air wings"] == pytest.approx(120 / 400)


def test_a_vast_even_battle_is_even():
    assert gmtools.odds_land("50000 armies", "50000 armies").attacker == pytest.approx(0.5)


def test_a_raid_that_cannot_get_through_leaves_the_helicopters_their_battle():
    """With +30 against air wings, no interceptor falls."""
    upgrade = {"Upgrade": "Attack Helicopters", "Effects": "army support +2, against air +30"}
    book = small_game({"Upgrades": [upgrade]}).in_memory()
    odds = gmtools.odds_land("30 armies, 9 wings", "20 armies, 25 wings, Helicopters", book=book)
    found = odds.attacker, odds.attacker_losses["armies"], odds.defender_losses["armies"]
    assert found == pytest.approx(exact.land(30, 20, -2), abs=1e-9)
    assert odds.defender_losses["air wings"] == pytest.approx(odds.defender_losses["armies"])


def losses_in_real_turns(sides, runs):
    """For each turn: whether Andes took Amazon, and the armies and wings that each side lost."""
    nations = [
        {"Nation": name, "Armies": armies, "Air Wings": wings, "Upgrades": upgrades}
        for name, (armies, wings, upgrades) in zip(("Andes", "Brazil"), sides, strict=True)
    ]
    given = {
        "Nations": nations,
        "Diplomacy": [{"Nation": "Andes", "Other": "Brazil", "Relation": "War"}],
        "Orders": [{"Nation": "Andes", "Order": "attack Amazon with all armies and all air wings"}],
    }
    book, dice = GameBook(small_game(given).in_memory()), random.Random(1)
    start = book.game
    for _ in range(runs):
        game = copy.copy(start)
        game.nations = copy.deepcopy(start.nations)
        game.territories = {name: copy.copy(land) for name, land in start.territories.items()}
        resolve_stage(
            game,
            book.orders.orders,
            Stage.BATTLES,
            copy.deepcopy(book.memo),
            lambda stream, faces: dice.randint(1, faces),
        )
        yield (
            game.territories["Amazon"].owner == "Andes",
            *(
                start.nations[name].forces[arm] - game.nations[name].forces[arm]
                for name in ("Andes", "Brazil")
                for arm in (Arm.ARMY, Arm.AIR_WING)
            ),
        )


@pytest.mark.parametrize(
    "sides",
    [
        ((3, 4, "Bombers"), (4, 2, "Fighters, Defense In Depth")),
        ((5, 2, "Attack Helicopters"), (4, 3, "Attack Helicopters")),
        ((4, 3, "Fighters"), (3, 4, "Attack Helicopters")),
        ((2, 5, "Attack Helicopters, Human Wave"), (2, 2, "Bombers")),
    ],
)
@pytest.mark.sweep(3)
def test_air_wings_and_helicopters_agree_with_the_real_rules(sides):
    runs = 1_000
    odds = gmtools.odds_land(*("{} armies, {} air wings, {}".format(*side) for side in sides))
    expected = (
        odds.attacker,
        *(
            losses.get(name, 0)
            for losses in (odds.attacker_losses, odds.defender_losses)
            for name in ("armies", "air wings")
        ),
    )
    columns = zip(*losses_in_real_turns(sides, runs), strict=True)
    for figure, seen in zip(expected, columns, strict=True):
        assert figure == pytest.approx(fmean(seen), abs=3.5 * stdev(seen) / runs**0.5 + 1e-9)
