"""Every name that the first release offered or stored still means what it did."""

import json
from pathlib import Path

import pytest

from tests.released import surface

HERE = Path(__file__).parent
FROZEN = json.loads((HERE / "surface.json").read_text(encoding="utf-8"))
TURNS = json.loads((HERE / "streams.json").read_text(encoding="utf-8"))
TURNS = [turn for turn in TURNS if turn["shows"] != "draw head-on"]
"""Two attacks across one border are now one battle, so no draw says which comes first."""


@pytest.mark.parametrize("part", FROZEN)
def test_nothing_is_removed_or_changed(part):
    assert surface.breaches(FROZEN[part], dict(getattr(surface, part)())) == []


@pytest.mark.parametrize("turn", TURNS, ids=lambda turn: turn["shows"])
def test_dice_streams_keep_their_names_and_rolls(turn):
    assert surface.breaches(turn["streams"], surface.streams(turn)) == []


WAS = {"undo": "", "undo / book": "keyword, required", "undo / quiet": "keyword, False"}


@pytest.mark.parametrize(
    ("change", "breach"),
    [
        ({"redo": "", "redo / book": "keyword, required", "undo / turn": "keyword, None"}, None),
        ({"undo / book": "keyword, None"}, None),
        ({"undo / quiet": None}, "undo / quiet is gone"),
        ({"undo / quiet": "keyword, True"}, "undo / quiet was"),
        ({"undo / turn": "keyword, required"}, "undo / turn is new"),
    ],
)
def test_only_additions_are_let_through(change, breach):
    now = {name: what for name, what in (WAS | change).items() if what is not None}
    assert [line[: len(breach)] for line in surface.breaches(WAS, now)] == [breach] * bool(breach)
