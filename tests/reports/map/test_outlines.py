"""The lines that a page draws."""

import json
from collections import Counter

import numpy as np
import pytest

from gmtools.reports.map.atlas import stock_world
from gmtools.reports.map.outlines import outlines_of, trace


def areas(outlines):
    """Each label's, by the shoelace formula, and whether its lines close."""
    found, loose = Counter(), Counter()
    for left, right, *steps in json.loads(outlines):
        points = np.reshape(steps, (-1, 2)).cumsum(axis=0) / 2
        (x, y), (next_x, next_y) = points[:-1].T, points[1:].T
        for label, sign in ((left, 1), (right, -1)):
            found[label] += sign * (y * next_x - x * next_y).sum() / 2
            loose[label, *points[0]] += sign
            loose[label, *points[-1]] -= sign
    assert not any(loose.values())
    return found


def test_each_label_is_enclosed_with_its_holes_islets_and_corners():
    labels = np.zeros((200, 300), np.uint16)
    labels[:100, :100] = labels[100:, 100:200] = 1  # They meet at a corner.
    labels[:100, 100:], labels[20:80, 220:280], labels[150, 250] = 2, 3, 4
    found = areas(trace(labels))
    assert [found[n] for n in (1, 2, 3)] == pytest.approx([20_000, 16_400, 3600], rel=0.03)
    assert found[4] > 0
    assert trace(np.zeros((3, 3), np.uint16)) == b"[]"


@pytest.mark.slow
def test_the_stored_outlines_are_those_of_the_stock_world():
    world = stock_world([])
    assert outlines_of(world) == trace(world.labels)
