"""A picture divided into territories: the stock world, or a GM's own map."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Labels = NDArray[np.uint16]
Mask = NDArray[np.bool_]
Bytes = NDArray[np.uint8]
Point = tuple[int, int]
"""Across, then down, from the top left pixel."""


class Box(NamedTuple):
    """`right` and `bottom` are the first pixels outside it."""

    left: int
    top: int
    right: int
    bottom: int

    @property
    def width(self) -> int:
        return self.right - self.left

    @property
    def height(self) -> int:
        return self.bottom - self.top


@dataclass(frozen=True)
class Place:
    """`name` is the game's, and empty for a part of the world that the game leaves out."""

    name: str
    is_sea: bool
    anchor: Point


@dataclass(frozen=True)
class Artwork:
    """A GM's picture. `shade` is how much of a new colour shows: 255 all, and 0 on a black line."""

    pixels: Bytes
    shade: Bytes


@dataclass(frozen=True)
class Atlas:
    """`labels` holds each pixel's key in `places`, or 0. With `wraps`, east meets west."""

    labels: Labels
    places: Mapping[int, Place]
    regions: Mapping[str, Box] = field(default_factory=dict)
    artwork: Artwork | None = None
    wraps: bool = False

    @property
    def whole(self) -> Box:
        return Box(0, 0, self.labels.shape[1], self.labels.shape[0])

    def names(self) -> set[str]:
        return {place.name for place in self.places.values() if place.name}

    def crop(self, box: Box) -> Labels:
        rows = self.labels[box.top : box.bottom]
        if box.left >= 0 and box.right <= rows.shape[1]:
            return np.ascontiguousarray(rows[:, box.left : box.right])
        return rows.take(np.arange(box.left, box.right), axis=1, mode="wrap")
