"""TN-06: the Ruling cell."""

import pytest

from gmtools.posts.orders.rulings import is_replaced, read_ruling
from gmtools.problems import Unreadable


@pytest.mark.parametrize(
    ("text", "meaning"),
    [
        ("", ""),
        (" Skip. ", "skip"),
        ("−2", "-2"),
        ("+1, +2", "+3"),
        ("re-roll; reroll", "reroll 2"),
        ("success and allow", "allow, succeed"),
    ],
)
def test_a_ruling_is_read(text, meaning):
    assert str(read_ruling(text)) == meaning


@pytest.mark.parametrize(
    ("text", "meaning", "reason"),
    [
        ("allowed - I promised it", "allow", "I promised it"),
        ("+2 (good RP)", "+2", "good RP"),
        ("fails: too silly.", "fail", "too silly"),
        ("allow, +2 for tactics", "allow, +2", "for tactics"),
        ("ignore, because of the deadline", "skip", "the deadline"),
    ],
)
def test_a_ruling_may_give_its_reason(text, meaning, reason):
    ruling = read_ruling(text)
    assert (str(ruling), ruling.reason) == (meaning, reason)


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("+2 (good RP), reroll", "after the last"),
        ("allow - succeed", "after the last"),
        ("succeed, fail", "cannot both"),
        ("banana", "not a ruling"),
        ("ask", "waits for your word"),
        ("ask: it stands under, say, skip", "it stands under, say, skip. Clear this cell"),
    ],
)
def test_a_ruling_stops_the_turn(text, complaint):
    with pytest.raises(Unreadable, match=complaint):
        read_ruling(text)


def test_only_a_cell_that_starts_so_marks_a_row_as_replaced():
    assert is_replaced("Replaced (was: +2)")
    assert not is_replaced('ask: it stands under "replaced orders"')
