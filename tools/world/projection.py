"""Degrees to pixels and back.

The projection is cylindrical, so north is up in every close-up. It stretches the middle
latitudes nearly as Mercator does, which gives Europe room, and squeezes the Arctic.
"""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tools.world.inputs import Place

Floats = NDArray[np.float64]
Labels = NDArray[np.int32]
Mask = NDArray[np.bool_]

WIDTH = 4800
WEST = -168.5
"""The map's edge runs through the Bering Strait."""
NORTH, SOUTH = 84.5, -59.0
SCALE = WIDTH / 360
_STRETCH = {0: 1.0, 15: 1.02, 30: 1.12, 40: 1.28, 50: 1.48, 60: 1.55, 70: 1.4, 85: 0.9}
"""The height of a degree at each latitude, against its height at the equator."""

_STEP = 0.01
_LATITUDES = np.arange(NORTH, SOUTH - _STEP, -_STEP)
_HEIGHTS = np.interp(np.abs(_LATITUDES), list(_STRETCH), list(_STRETCH.values()))
_ROWS = np.cumsum(_HEIGHTS) * _STEP * SCALE
HEIGHT = int(_ROWS[-1])


def column(longitude: ArrayLike) -> Floats:
    """Not wrapped: what lies west of the map's edge is negative."""
    return (np.asarray(longitude, dtype=np.float64) - WEST) * SCALE


def row(latitude: ArrayLike) -> Floats:
    return np.asarray(np.interp(np.asarray(latitude, np.float64), _LATITUDES[::-1], _ROWS[::-1]))


def pixel(place: Place) -> tuple[int, int]:
    return int(column(place.longitude) % WIDTH), int(row(place.latitude))


def place_at(x: int, y: int) -> Place:
    longitude = ((x + 0.5) / SCALE + WEST + 180) % 360 - 180
    return Place(float(np.interp(y + 0.5, _ROWS, _LATITUDES)), longitude)
