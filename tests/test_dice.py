"""TN-03: the derivation, against values worked out with `openssl dgst -sha256 -hmac`."""

import re
import subprocess
import sys
from collections import Counter
from itertools import product
from pathlib import Path

import pytest

from gmtools.core.dice import (
    RECORDED_ROLLS,
    Dice,
    Tally,
    commitment_to,
    keyed_source,
    shuffled,
    turn_key,
)
from gmtools.reports.dice_check import check

SECRET = "open sesame"
KEY = "a7298aa748ffaac57f8edd6998c0bfac111ad91cc8af9bd4bf827f98fa940646"
DOC = (Path(__file__).parent.parent / "docs/reference/dice.md").read_text(encoding="utf-8")


def block(language):
    return re.search(f"```{language}\n(.*?)```", DOC, re.DOTALL)[1]


def test_keys_and_commitments():
    assert turn_key(SECRET, 5) == KEY
    assert turn_key(SECRET, 5, secret=True) == (
        "ef6175c726894e9b3bc517ee5c645ad4beaff84a9ea2674777df8997ef6447b6"
    )
    assert turn_key("clé 鍵", 1) == (
        "662b8ed7d48557d936399b059037699023e54c05bc70750b69a386ca5f310965"
    )
    assert commitment_to(KEY) == "0d86c00186ff0fdecd2f146150bcfe28e85290e0ab926a7ba6f9892c5ebf8e5b"


@pytest.mark.parametrize(
    ("identity", "options", "phrase", "sides", "rolls"),
    [
        (("battle", "Andes", "Peru"), {}, "", [6, 6, 20, 20], [5, 5, 5, 13]),
        (("offer", "Andes", "Peru"), {}, "", [100], [79]),
        (("offer", "Andes", "Peru"), {"rerolls": 1}, "", [100], [52]),
        (("offer", "Andes", "Peru"), {"secret": True}, "", [100], [22]),
        (("offer", "Andes", "Peru"), {}, "Dow 38,123.45", [100], [40]),
        (("offer", "Côte d'Ivoire", "日本"), {}, "", [100], [27]),
    ],
)
def test_rolls(identity, options, phrase, sides, rolls):
    stream = Dice(keyed_source(SECRET, 5, phrase)).stream(*identity, **options)
    assert list(map(stream.roll, sides)) == rolls


def test_a_d20_is_even():
    stream = Dice(keyed_source(SECRET, 1)).stream("many")
    faces = Counter(stream.roll(20) for _ in range(20_000))
    assert sorted(faces) == list(range(1, 21))
    chi_squared = sum((count - 1_000) ** 2 / 1_000 for count in faces.values())
    assert chi_squared < 43.8  # 19 degrees of freedom, one time in a thousand.
    assert (len(stream.rolls), stream.count) == (RECORDED_ROLLS, 20_000)


def test_every_shuffle_has_one_way_to_be_rolled():
    def order(rolls):
        return "".join(shuffled("abc", Dice(lambda s, _: rolls[s.count - 1]).stream("lines")))

    orders = [order(rolls) for rolls in product((1, 2, 3), (1, 2))]
    assert orders == ["abc", "acb", "bac", "bca", "cab", "cba"]


def test_a_newcomer_to_a_draw_does_not_reorder_the_others():
    names = [f"Nation {number}" for number in range(40)]
    before = Dice(keyed_source(SECRET, 1)).drawn_order(names, "power")
    after = Dice(keyed_source(SECRET, 1)).drawn_order(["Newcomer", *names[::-1]], "power")
    assert before != sorted(names)
    assert [name for name in after if name != "Newcomer"] == before


def test_rolls_are_credited_in_turn_and_not_to_a_neutral():
    stream = Dice(keyed_source(SECRET, 5)).stream("battle", "Andes", "Peru")
    hands = stream.rolled_by("", "Peru")
    assert [hands.roll(sides) for sides in (6, 6, 20, 20)] == [5, 5, 5, 13]
    assert list(stream.tallies.values()) == [
        Tally("Peru", 6, None, count=1, total=5),
        Tally("Peru", 20, None, count=1, total=13),
    ]


@pytest.mark.parametrize(("needs", "won"), [(78, 0), (79, 1)])
def test_a_chance_is_credited_as_won_or_lost(needs, won):
    stream = Dice(keyed_source(SECRET, 5)).stream("offer", "Andes", "Peru")
    assert stream.rolled_by("Andes", needs=needs).roll(100) == 79
    assert list(stream.tallies.values()) == [Tally("Andes", 100, needs, count=1, total=won)]


def test_the_ten_lines_in_the_manual_check_a_roll_on_their_own():
    script = block("python")
    done = subprocess.run([sys.executable, "-IS", "-c", script], capture_output=True, check=True)
    assert len(script.splitlines()) <= 10
    assert done.stdout.split() == [b"13"]


def test_the_appendix_in_the_manual_gets_the_verdicts_in_the_manual():
    assert f"`{check([block('text')])}`" in DOC
    (fault,) = check([block("text").replace("d20 5 13", "d20 5 3")]).turns[0].faults
    assert f"`{fault}`" in DOC
