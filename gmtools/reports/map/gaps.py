"""Finds the holes in a border through which territories leak into one another."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import islice

from gmtools.reports.map import rasters
from gmtools.reports.map.atlas import Box, Point

_THICKNESSES = (1, 2, 4, 8)


def find_gaps(
    regions: rasters.Whole, region: int, box: Box, points: Sequence[Point]
) -> list[Point]:
    """Thickens the region's lines until it falls into rooms, and gives the doors between points."""
    inside = regions[rasters.window(box)] == region
    best: list[Point] = []
    most_rooms = 1
    for thickness, left in enumerate(islice(rasters.peelings(inside), _THICKNESSES[-1] + 1)):
        if thickness not in _THICKNESSES:
            continue
        cores, _ = rasters.connected(left)
        rooms = rasters.grow(cores, inside, 4 * thickness + 8)
        occupied = {int(rooms[y - box.top, x - box.left]) for x, y in points} - {0}
        if len(occupied) > most_rooms:
            most_rooms, best = len(occupied), _doors(rasters.contacts(rooms), occupied)
        if most_rooms == len(points):
            break
    return [(x + box.left, y + box.top) for x, y in best]


def _doors(
    contacts: Mapping[tuple[int, int], rasters.Contact], occupied: Iterable[int]
) -> list[Point]:
    """The narrowest door on the shortest way from each occupied room back towards the first."""
    exits: dict[int, list[tuple[int, rasters.Contact]]] = {}
    for (one, other), contact in contacts.items():
        exits.setdefault(one, []).append((other, contact))
        exits.setdefault(other, []).append((one, contact))
    first, *others = sorted(occupied)
    ways: dict[int, list[rasters.Contact]] = {first: []}
    queue = [first]
    for room in queue:
        for beyond, door in exits.get(room, ()):
            if beyond not in ways:
                ways[beyond] = [door] if room in others else [*ways[room], door]
                queue.append(beyond)
    return sorted({min(ways[room]).spot for room in others if room in ways})
