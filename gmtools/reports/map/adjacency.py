"""Which territories of a picture border each other."""

from collections import Counter

from gmtools.reports.map import rasters
from gmtools.reports.map.atlas import Atlas

_CORNER = 3
"""Territories that share no more pixels than this only meet at a corner."""
SHORT = 10
"""A border below this length may as well be a strait whose two coasts have run together."""


def borders(atlas: Atlas, wrap: bool) -> dict[tuple[str, str], int]:
    """The length in pixels of each border. With `wrap`, the right edge meets the left."""
    lengths = Counter({pair: c.length for pair, c in rasters.contacts(atlas.labels).items()})
    if wrap:
        rows = atlas.labels[:, [-1, 0]].tolist()
        lengths.update((min(row), max(row)) for row in rows if 0 < min(row) < max(row))
    return {
        (atlas.places[one].name, atlas.places[other].name): length
        for (one, other), length in lengths.items()
        if length > _CORNER
    }
