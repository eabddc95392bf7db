"""The part of a page's map that no turn changes: the places, their outlines and the picture."""

import base64
import io
from collections.abc import Mapping

import msgspec
import numpy as np
from PIL import Image

from gmtools.core.game import Territory
from gmtools.names import alphabetical
from gmtools.reports.map.atlas import Artwork, Atlas, in_play
from gmtools.reports.map.outlines import outlines_of

_LONGEST_SIDE, _MOST_BYTES = 4000, 500_000
"""Of a GM's own picture. A phone may fail to draw a larger one."""


def numbered(territories: Mapping[str, Territory]) -> dict[str, int]:
    """The number by which a page knows each place."""
    return {name: number for number, name in enumerate(alphabetical(territories))}


def ground(atlas: Atlas | None, territories: Mapping[str, Territory]) -> dict[str, object]:
    """Every place is listed, so that one which is not on the atlas can still be looked up."""
    numbers = numbered(territories)
    places = [
        {
            "name": land.name,
            "aliases": land.aliases,
            "sea": land.is_sea,
            "borders": sorted(numbers[name] for name in land.borders),
        }
        for land in map(territories.__getitem__, numbers)
    ]
    if atlas is None:
        return {"places": places}
    return {
        "places": places,
        "labels": [
            (label, numbers.get(place.name, -1), place.is_sea, place.anchor)
            for label, place in atlas.places.items()
        ],
        "lines": msgspec.Raw(outlines_of(atlas)),
        "whole": atlas.whole,
        "frame": in_play(atlas),
        "picture": atlas.artwork and _cover(atlas, atlas.artwork),
    }


def _cover(atlas: Atlas, artwork: Artwork) -> str:
    """The GM's picture, to be laid over the colours. It is clear on land, but for its lines."""
    is_land = np.zeros(max(atlas.places) + 1, bool)
    is_land[[label for label, place in atlas.places.items() if not place.is_sea]] = True
    painted = is_land[atlas.labels] & (artwork.shade > 0)
    pixels = artwork.pixels.copy()
    pixels[painted] = 0
    pixels[..., 3] = np.where(painted, 255 - artwork.shade, 255)
    image, side = Image.fromarray(pixels), _LONGEST_SIDE
    while True:
        image.thumbnail((side, side))
        image.save(data := io.BytesIO(), "WEBP", quality=75, method=2)
        if data.tell() <= _MOST_BYTES:
            return "data:image/webp;base64," + base64.b64encode(data.getvalue()).decode("ascii")
        side = int(max(image.size) * min(0.8, (_MOST_BYTES / data.tell()) ** 0.5))
