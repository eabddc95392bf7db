"""What borders what: land from the outlines, coasts and seas from the pixels."""

from collections.abc import Mapping, Sequence

import numpy as np
from shapely.geometry.base import BaseGeometry

from tools.world.inputs import BuildError, items, table
from tools.world.pixels import contacts, pieces
from tools.world.projection import Labels
from tools.world.shapes import land_borders

Pairs = set[frozenset[str]]
_OUTLYING = 0.05
"""An island or exclave under this share of its territory's main part gives it no coast."""
_SHORTEST_CONTACT = 3
"""In pixel edges. Less is a corner where three zones meet."""


def all_borders(shapes: Mapping[str, BaseGeometry], labels: Labels, names: Sequence[str]) -> Pairs:
    """`names` are in the order of their labels, the lands first."""
    borders = land_borders(dict(shapes))
    for (low, high), length in contacts(_without_outliers(labels, len(shapes))).items():
        if high > len(shapes) and length >= _SHORTEST_CONTACT:
            borders.add(frozenset((names[low - 1], names[high - 1])))
    borders -= {frozenset(items(canal["Seas"], ",")) for canal in table("canals")}
    for correction in table("corrections"):
        pair = frozenset((correction["Territory"], correction["Neighbour"]))
        if not pair <= set(names) or (pair in borders) == (correction["Change"] == "add"):
            raise BuildError(f"The correction for {' and '.join(sorted(pair))} changes nothing.")
        borders ^= {pair}
    return borders


def _without_outliers(labels: Labels, lands: int) -> Labels:
    land = np.where(labels <= lands, labels, 0)
    found = pieces(land)
    sizes = np.bincount(found.ravel())
    owners = np.zeros(len(sizes), np.int32)
    owners[found] = land
    largest = np.zeros(lands + 1, np.int64)
    np.maximum.at(largest, owners, sizes)
    outlying = sizes < _OUTLYING * largest[owners]
    return np.where(outlying[found], 0, labels)
