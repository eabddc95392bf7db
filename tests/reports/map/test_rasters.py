import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from gmtools.reports.map import rasters


def flooded(mask):
    """The same numbering, a pixel at a time."""
    labels, count = np.zeros(mask.shape, int), 0
    waiting = {(int(y), int(x)) for y, x in np.argwhere(mask)}
    while waiting:
        count, edge = count + 1, {min(waiting)}
        while edge:
            waiting -= edge
            labels[tuple(zip(*edge, strict=True))] = count
            steps = ((0, 1), (1, 0), (0, -1), (-1, 0))
            edge = {(y + down, x + across) for y, x in edge for down, across in steps} & waiting
    return labels.tolist(), count


@settings(deadline=None)
@given(arrays(bool, array_shapes(min_dims=2, max_dims=2, max_side=12), fill=st.nothing()))
def test_areas_are_numbered_as_a_flood_fill_numbers_them(mask):
    labels, count = rasters.connected(mask)
    assert (labels.tolist(), count) == flooded(mask)


def test_noise_whose_areas_wind_right_across_the_picture():
    mask = np.random.default_rng(1).random((90, 120)) < 0.6
    labels, count = rasters.connected(mask)
    assert (labels.tolist(), count) == flooded(mask)
