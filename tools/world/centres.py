"""Where each territory is: a pixel to write on, and a centre to measure ranges from."""

from typing import NamedTuple

import numpy as np
from scipy import ndimage

from tools.world import projection
from tools.world.inputs import BuildError, Place
from tools.world.projection import Labels, Mask


class Position(NamedTuple):
    anchor: tuple[int, int]
    centre: Place


def positions(labels: Labels, names: list[str]) -> dict[str, Position]:
    found = {}
    for number, box in enumerate(ndimage.find_objects(labels, len(names)), start=1):
        if box is None:
            raise BuildError(f"{names[number - 1]} is too small to see. Give it a marker.")
        found[names[number - 1]] = _position(labels[box] == number, box[1].start, box[0].start)
    return found


def _position(area: Mask, left: int, top: int) -> Position:
    """The centre is the pixel of the main part that is nearest to that part's centroid."""
    parts, _ = ndimage.label(area)
    main = parts == np.bincount(parts[area]).argmax()
    rows, columns = np.nonzero(main)
    off_centre = np.hypot(rows - rows.mean(), columns - columns.mean())
    depth = ndimage.distance_transform_edt(np.pad(main, 1))[1:-1, 1:-1][main]
    deepest, middle = np.lexsort((off_centre, -depth))[0], off_centre.argmin()
    return Position(
        (left + int(columns[deepest]), top + int(rows[deepest])),
        projection.place_at(left + int(columns[middle]), top + int(rows[middle])),
    )
