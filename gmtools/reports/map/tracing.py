"""Finds the territories on a GM's own map, from a point or more inside each."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from gmtools import english
from gmtools.problems import Problem
from gmtools.reports.map import rasters
from gmtools.reports.map.atlas import Atlas, Place, Point
from gmtools.reports.map.gaps import find_gaps
from gmtools.reports.map.pictures import Picture, read_lines

_THICKEST_LINE = 16
_MOST_SEARCHED_LEAKS = 12
_NAMED_IN_A_MESSAGE = 6


class Pin(NamedTuple):
    """One of a territory's points, and the cell that gives it."""

    territory: str
    is_sea: bool
    at: Point
    where: str


@dataclass(frozen=True)
class Fault:
    """Something to show the GM on the picture. One that `stops` leaves the map unusable."""

    problem: Problem
    stops: bool
    caption: str
    spots: tuple[Point, ...]
    region: int = 0


def written(point: Point) -> str:
    """A point as the GM types it in a cell."""
    return f"{point[0]},{point[1]}"


def some_of(names: Sequence[str]) -> str:
    """A list of names for a message, cut short if it is long."""
    rest = len(names) - _NAMED_IN_A_MESSAGE
    return english.join([*names[:_NAMED_IN_A_MESSAGE], f"{rest:,} more"] if rest > 1 else names)


class Tracing:
    """A region is an area that lines enclose; a territory is the regions that its points are in.

    `regions` numbers the pixels by region, with the lines shared out between their two sides.
    """

    def __init__(self, picture: Picture, pins: Sequence[Pin]) -> None:
        image = self.image = picture.image
        self._artwork, lines = read_lines(picture)
        self._enclosed, count = rasters.connected(~lines)
        self._extents = rasters.extents(self._enclosed)
        self._pinned: dict[int, list[Pin]] = {}
        self._stray: list[Pin] = []
        for pin in pins:
            if self._is_inside(pin.at) and (region := int(self._enclosed[pin.at[::-1]])):
                self._pinned.setdefault(region, []).append(pin)
            else:
                self._stray.append(pin)
        # A speck, such as the hole in a printed letter, counts as part of the line around it.
        speck = max(40, image.width * image.height // 60_000)
        large = {region for region, extent in self._extents.items() if extent.area > speck}
        self._unpinned = sorted(large - {0, *self._pinned}, key=lambda r: -self._extents[r].area)
        kept = np.zeros(count + 1, np.int32)
        kept[[*self._pinned, *self._unpinned]] = [*self._pinned, *self._unpinned]
        cores = kept[self._enclosed]
        self.regions = rasters.grow(cores, cores == 0, _THICKEST_LINE // 2)
        self._count = count

    def _is_inside(self, point: Point) -> bool:
        return 0 <= point[0] < self.image.width and 0 <= point[1] < self.image.height

    def _heart(self, region: int) -> Point:
        return rasters.heart(self._enclosed, region, self._extents[region])

    def atlas(self) -> Atlas:
        """A territory's marks go in the middle of the region that holds its first point."""
        labels: dict[str, int] = {}
        places: dict[int, Place] = {}
        table = np.zeros(self._count + 1, np.uint16)
        for region, (pin, *_) in self._pinned.items():
            table[region] = label = labels.setdefault(pin.territory, len(labels) + 1)
            if label not in places:
                places[label] = Place(pin.territory, pin.is_sea, self._heart(region))
        return Atlas(table[self.regions], places, artwork=self._artwork)

    def faults(self) -> list[Fault]:
        """All that the GM should mend or look at in the picture and its points."""
        return [*map(self._astray, self._stray), *self._leaks(), *self._without_points()]

    def _astray(self, pin: Pin) -> Fault:
        point, (width, height) = f"{pin.territory}'s point {written(pin.at)}", self.image.size
        if self._is_inside(pin.at):
            message = f"{point} is on a border, or on something as dark. Move it well inside."
        else:
            message = (
                f"{point} is outside the picture, which is {width} pixels across and {height}"
                " down. Give the distance across first."
            )
        spot = min(max(pin.at[0], 0), width - 1), min(max(pin.at[1], 0), height - 1)
        return Fault(Problem(pin.where, message), True, pin.territory, (spot,))

    def _leaks(self) -> Iterator[Fault]:
        shared = {
            region: list({pin.territory: pin for pin in pins}.values())
            for region, pins in self._pinned.items()
            if len({pin.territory for pin in pins}) > 1
        }
        for number, (region, pins) in enumerate(shared.items()):
            box, points = self._extents[region].box, [pin.at for pin in pins]
            searched = number < _MOST_SEARCHED_LEAKS
            gaps = find_gaps(self._enclosed, region, box, points) if searched else []
            names = some_of([pins[0].territory, *(f"{p.territory} ({p.where})" for p in pins[1:])])
            advice = (
                f"Close the gap in the border near {some_of([written(gap) for gap in gaps])}."
                if gaps
                else "Draw a dark border between them, or move the point that is misplaced."
            )
            problem = Problem(pins[0].where, f"{names} leak into one region. {advice}")
            caption = some_of([pin.territory for pin in pins])
            yield Fault(problem, True, caption, tuple(gaps or points), region)

    def _without_points(self) -> Iterator[Fault]:
        """The largest first."""
        neighbours = self._neighbours() if self._unpinned else {}
        for region in self._unpinned[:200]:
            spot, near = self._heart(region), neighbours.get(region)
            beside = f", beside {some_of(near)}," if near else ""
            message = (
                f"The region at {written(spot)}{beside} has no point, and is left unpainted. If it"
                f" belongs to a territory, add {written(spot)} to that one's Map Points."
            )
            yield Fault(Problem("", message), False, written(spot), (spot,), region)

    def _neighbours(self) -> Mapping[int, list[str]]:
        """The territories that touch each region, those with the longest border first."""
        found: dict[int, list[str]] = {}
        touching = rasters.contacts(self.regions)
        for pair in sorted(touching, key=lambda pair: -touching[pair].length):
            for region, other in (pair, pair[::-1]):
                if other in self._pinned:
                    found.setdefault(region, []).append(self._pinned[other][0].territory)
        return {region: list(dict.fromkeys(names)) for region, names in found.items()}
