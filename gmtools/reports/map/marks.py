"""Puts capitals, battles, fleets and names on a painted map, each clear of the others."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageDraw

from gmtools.colours import SEA, Colour
from gmtools.reports.map import rasters, symbols
from gmtools.reports.map.atlas import Atlas, Box, Point
from gmtools.reports.map.ground import Ground, land_colour, mix
from gmtools.reports.map.lettering import INK, WHITE, in_two_lines, lettered, measure, shorten
from gmtools.reports.map.scene import Fleet, Scene
from gmtools.reports.map.views import View

_SEA_INK: Colour = (58, 98, 134)
_MOST_BLOCKS = 12


class Site(NamedTuple):
    """Where a territory's marks go, and how much of it is in view, in the picture's pixels."""

    label: int
    is_sea: bool
    at: Point
    area: float
    is_glimpsed: bool


def sites_in(atlas: Atlas, view: View, ground: Ground) -> dict[str, Site]:
    """A territory whose anchor is out of view is marked on the part of it that shows."""
    sites: dict[str, Site] = {}
    for label, extent in sorted(ground.extents.items(), key=lambda item: -item[1].area):
        place = atlas.places.get(label)
        if place is None or not place.name or place.name in sites:
            continue
        x, y = (place.anchor[0] - view.box.left) % atlas.whole.width, place.anchor[1] - view.box.top
        area = extent.area * view.scale**2
        glimpsed = not (x < view.box.width and 0 <= y < view.box.height)
        if glimpsed:
            x, y = rasters.heart(ground.labels, label, extent)
        if not glimpsed or area > 2500:
            at = int((x + 0.5) * view.scale), int((y + 0.5) * view.scale)
            sites[place.name] = Site(label, place.is_sea, at, area, glimpsed)
    return sites


@cache
def _offsets(reach: int) -> list[Point]:
    """Nearest first, and sooner up or down than sideways."""
    steps = range(-reach, reach + 1, max(reach // 7, 2))
    grid = {(x - steps[len(steps) // 2], y - steps[len(steps) // 2]) for x in steps for y in steps}
    near = (offset for offset in grid if math.hypot(*offset) <= reach)
    return sorted(
        near, key=lambda offset: (math.hypot(1.2 * offset[0], offset[1]), -offset[1], offset)
    )


def _blocks(fleets: Sequence[Fleet], scene: Scene, height: int) -> Image.Image:
    """A crowded zone gets a block a nation, and past that a count of the nations left out."""
    if len(fleets) > _MOST_BLOCKS:
        ships: Counter[str] = Counter()
        for fleet in fleets:
            ships[fleet.nation] += fleet.ships
        fleets = [Fleet(*entry) for entry in ships.most_common()]
    blocks = [symbols.block(scene.colours[f.nation], str(f.ships), height) for f in fleets]
    if len(blocks) > _MOST_BLOCKS:
        rest = symbols.block(WHITE, f"+{len(blocks) - _MOST_BLOCKS + 1}", height)
        blocks[_MOST_BLOCKS - 1 :] = [rest]
    across, width = math.ceil(len(blocks) ** 0.5), max(block.width for block in blocks) + 2
    image = Image.new("RGBA", (across * width, math.ceil(len(blocks) / across) * (height + 2)))
    for number, block in enumerate(blocks):
        image.paste(block, (number % across * width + 1, number // across * (height + 2) + 1))
    return image


class Marker:
    """Marks one picture. `unnamed` gathers the land whose names found no room."""

    def __init__(
        self, image: Image.Image, ground: Ground, sites: dict[str, Site], unit: float
    ) -> None:
        self._image, self._labels, self._sites, self._unit = image, ground.labels, sites, unit
        self._scale = image.width / ground.labels.shape[1]
        self._taken = np.zeros((image.height, image.width), bool)
        self.unnamed: list[str] = []

    def _px(self, size: float) -> int:
        return round(size * self._unit)

    def put_symbols(self, scene: Scene) -> None:
        capitals = set(scene.capitals.values())
        for name, site in self._sites.items():
            if not site.is_sea and site.area < 70 * self._unit**2:
                colour = land_colour(scene, scene.owners.get(name, ""))
                dot = symbols.islet(colour, self._px(10))
                self._stamp(dot, self._box(site.at, dot.size))
        for name, site in self._sites.items():
            if name in capitals and not site.is_glimpsed:
                self._put(symbols.capital(self._px(17 if site.area > 600 else 13)), site, 12)
        for name, site in self._sites.items():
            if name in scene.battles:
                self._put(symbols.battle(self._px(22)), site, 24)
        for name, site in self._sites.items():
            if name in scene.fleets:
                self._put(_blocks(scene.fleets[name], scene, self._px(16)), site, 60)

    def name_nations(self, scene: Scene) -> None:
        """Each by its capital, or else on the largest of its territories that is in view."""
        homes: dict[str, Site] = {}
        areas: dict[str, float] = {}
        for name, site in self._sites.items():
            if nation := scene.owners.get(name):
                areas[nation] = areas.get(nation, 0) + site.area
                if nation not in homes or scene.capitals.get(nation) == name:
                    homes[nation] = site
        for nation in sorted(homes, key=lambda nation: (homes[nation].area, nation)):
            size = 19 if areas[nation] > 15_000 else 16 if homes[nation].area > 2500 else 13
            self._write(nation, homes[nation], (size, 12), "Bold", scene.colours[nation])

    def name_territories(self, scene: Scene) -> None:
        """The smallest first, since they have the least choice of where."""
        for name, site in sorted(self._sites.items(), key=lambda s: (s[1].is_sea, s[1].area)):
            size = 17 if site.area > 20_000 else 15 if site.area > 5000 else 13
            if site.is_sea:
                self._write(name, site, (size - 1, 12), "It", SEA)
            else:
                under = land_colour(scene, scene.owners.get(name, ""))
                written = self._write(name, site, (size, 13, 11), "Semibold", under)
                if not written and not site.is_glimpsed:
                    self.unnamed.append(name)

    def _box(self, centre: Point, size: tuple[int, int]) -> Box:
        """Moved inside the picture if need be."""
        left = max(min(centre[0] - size[0] // 2, self._image.width - size[0]), 0)
        top = max(min(centre[1] - size[1] // 2, self._image.height - size[1]), 0)
        return Box(left, top, left + size[0], top + size[1])

    def _share(self, box: Box, site: Site) -> float:
        """How much of a box lies on the site's own territory."""
        part = self._labels[rasters.window(Box(*(int(side / self._scale) for side in box)))]
        return np.count_nonzero(part == site.label) / max(part.size, 1)

    def _free(self, site: Site, size: tuple[int, int], reach: int) -> Iterator[tuple[float, Box]]:
        """The empty boxes near a site, each with a cost for straying from it."""
        best = math.inf
        for right, down in _offsets(reach):
            cost = 0.45 * math.hypot(right, down) / reach
            if cost >= best:
                return
            box = self._box((site.at[0] + right, site.at[1] + down), size)
            if not self._taken[rasters.window(box)].any():
                cost += 1 - self._share(box, site)
                best = min(best, cost)
                yield cost, box

    def _stamp(self, sprite: Image.Image, box: Box) -> None:
        left = box.left - (sprite.width - box.width) // 2
        self._image.paste(sprite, (left, box.top - (sprite.height - box.height) // 2), sprite)
        self._taken[rasters.window(box)] = True

    def _put(self, sprite: Image.Image, site: Site, reach: int) -> None:
        """A symbol is never left out: with no room, it overlaps."""
        anyhow = 0.0, self._box(site.at, sprite.size)
        self._stamp(sprite, min(self._free(site, sprite.size, self._px(reach)), default=anyhow)[1])

    def _write(
        self, name: str, site: Site, sizes: Sequence[int], style: str, under: Colour
    ) -> bool:
        name = shorten(name, 36)
        near = max(self._px(22), min(round(site.area**0.5 / 3), 90))
        for reach in (near, near + self._px(36)):
            choices = []
            for smaller, size in enumerate(dict.fromkeys(map(self._px, sizes))):
                for longer, text in enumerate(dict.fromkeys((name, in_two_lines(name)))):
                    if found := min(
                        self._free(site, measure(text, size, style), reach), default=None
                    ):
                        choices.append(
                            (found[0] + 0.18 * smaller + 0.05 * longer, found[1], text, size)
                        )
                if choices and min(choices)[0] < 0.18 * (smaller + 1):
                    break
            if choices:
                _, box, text, size = min(choices)
                if self._share(box, site) < 0.1:
                    self._point_out(site, box)
                self._stamp(lettered(text, size, style, *_inks(site, under)), box)
                return True
        return False

    def _point_out(self, site: Site, box: Box) -> None:
        """A line to a name that stands away from its place."""
        x, y = site.at
        end = min(max(x, box.left), box.right), min(max(y, box.top), box.bottom)
        if (length := math.dist(site.at, end)) > self._px(13):
            skip = self._px(5) / length
            start = x + (end[0] - x) * skip, y + (end[1] - y) * skip
            ImageDraw.Draw(self._image).line((start, end), INK)


def _inks(site: Site, under: Colour) -> tuple[Colour, Colour]:
    """For the letters and for their halo."""
    if site.is_sea:
        return _SEA_INK, SEA
    if symbols.is_dark(under):
        return WHITE, mix(under, INK, 0.55)
    return INK, mix(under, WHITE, 0.55)
