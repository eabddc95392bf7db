"""Dividing the water into sea zones.

Water goes to the nearest seed that it can reach without crossing land or a limit.
"""

from collections import defaultdict
from collections.abc import Collection, Mapping

import numpy as np
from scipy import ndimage, spatial

from tools.world import projection
from tools.world.drawing import draw_lines
from tools.world.inputs import BuildError, places, table
from tools.world.pixels import contacts, pieces
from tools.world.projection import HEIGHT, WIDTH, Labels, Mask

Seeds = dict[tuple[int, int], int]
"""Sea numbers by pixel."""
_SMALLEST_LAKE = 60
"""In pixels. A smaller lake, or a fjord that the pixels have cut off, is drawn as land."""


def add_seas(land: Labels, numbers: Mapping[str, int]) -> Labels:
    """The whole map. Only the large lakes are left as 0."""
    water = land == 0
    open_water = water & ~draw_lines(limit["Line"] for limit in table("limits"))
    seeds = _seeds(open_water, numbers)
    seas = np.zeros_like(land)
    seas[open_water] = _nearest(open_water, seeds, set(seeds.values()))
    seas = _seeded(seas, seeds)
    while (grown := _shared_out(seas, open_water, seeds)).astype(bool).sum() > (seas > 0).sum():
        seas = grown
    _creep(seas, water)
    return _without_ponds(land + seas)


def _seeds(open_water: Mask, numbers: Mapping[str, int]) -> Seeds:
    seeds = {}
    for sea in table("seas"):
        for place in places(sea["Seeds"]):
            x, y = projection.pixel(place)
            if not open_water[y, x]:
                raise BuildError(f"A seed of {sea['Territory']} is not in open water: {place}.")
            seeds[x, y] = numbers[sea["Territory"]]
    return seeds


def _nearest(where: Mask, seeds: Seeds, among: Collection[int]) -> Labels:
    points = [point for point, sea in seeds.items() if sea in among]
    tree = spatial.KDTree(points, boxsize=(WIDTH, 3 * HEIGHT))
    _, found = tree.query(np.argwhere(where)[:, ::-1])
    return np.asarray(np.array([seeds[point] for point in points])[found], np.int32)


def _seeded(seas: Labels, seeds: Seeds) -> Labels:
    """`seas` without the pieces that are cut off from their seeds."""
    found = pieces(seas)
    return np.where(np.isin(found, [found[y, x] for x, y in seeds]), seas, 0)


def _shared_out(seas: Labels, open_water: Mask, seeds: Seeds) -> Labels:
    """`seas` with each stretch of unclaimed water divided among the seas that it touches."""
    gaps = pieces((open_water & (seas == 0)).astype(np.int32))
    beside = defaultdict(set)
    for gap, sea in contacts(seas - gaps):
        if gap < 0 < sea:
            beside[-gap].add(sea)
    alike = defaultdict(list)
    for gap, neighbours in beside.items():
        alike[frozenset(neighbours)].append(gap)
    grown, unclaimed = seas.copy(), gaps > 0
    numbers = gaps[unclaimed]
    for among, group in alike.items():
        where = np.zeros_like(unclaimed)
        where[unclaimed] = np.isin(numbers, group)
        grown[where] = _nearest(where, seeds, among) if len(among) > 1 else min(among)
    return _seeded(grown, seeds)


def _creep(seas: Labels, water: Mask) -> None:
    """Spread the seas a pixel at a time over the limits and any water behind them."""
    rows, columns = np.nonzero(water & (seas == 0))
    while True:
        around = [
            seas[np.clip(rows + down, 0, HEIGHT - 1), (columns + right) % WIDTH]
            for down, right in ((0, 1), (0, -1), (1, 0), (-1, 0))
        ]
        reached = np.max(around, axis=0)
        if not reached.any():
            return
        seas[rows, columns] = reached
        rows, columns = rows[reached == 0], columns[reached == 0]


def _without_ponds(labels: Labels) -> Labels:
    lakes, _ = ndimage.label(labels == 0)
    ponds = (lakes > 0) & (np.bincount(lakes.ravel())[lakes] < _SMALLEST_LAKE)
    _creep(labels, ponds)
    return labels
