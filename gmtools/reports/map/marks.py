"""Puts capitals, battles, fleets and names on a painted map, each clear of the others."""

import math
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from gmtools.colours import SEA, Colour
from gmtools.reports.map import rasters, symbols
from gmtools.reports.map.atlas import Atlas, Viewport
from gmtools.reports.map.base_map import BaseMap, is_dark, mix
from gmtools.reports.map.rasters import Box, Labels, Mask, Point
from gmtools.reports.map.scene import FleetMark, Scene
from gmtools.reports.map.symbols import INK, WHITE, in_two_lines, measure, shorten, text_image

_CELL = 2
"""Room is reckoned in squares of this many pixels."""
_STRAYING = 0.45
"""The cost of going as far as allowed, where lying wholly off the territory costs 1."""


class FreeSpot(NamedTuple):
    """A place for a mark. `share` is how much of the box lies on the territory."""

    cost: float
    box: Box
    share: float


def _sums(mask: Mask, width: int, height: int) -> NDArray[np.int32]:
    """How many cells are set in each window of this size."""
    total = np.zeros((mask.shape[0] + 1, mask.shape[1] + 1), np.int32)
    np.cumsum(mask.cumsum(0, np.int32), 1, out=total[1:, 1:])
    rows = total[height:] - total[:-height]
    sums: NDArray[np.int32] = rows[:, width:] - rows[:, :-width]
    return sums


@cache
def _straying(reach: int) -> NDArray[np.float64]:
    """The cost of each step from the middle. Sideways is dearer than down, and up is between."""
    down, right = np.ogrid[-reach : reach + 1, -reach : reach + 1]
    cost: NDArray[np.float64] = np.hypot(1.2 * right, np.where(down < 0, 1.1, 1) * down)
    return cost * _STRAYING / reach


class FreeSpace:
    """Keeps track of which parts of a picture are still free for a mark."""

    def __init__(self, labels: Labels, size: tuple[int, int]) -> None:
        """`labels` covers the picture, at any scale."""
        self._size = size
        columns, rows = (
            ((np.arange(max(side // _CELL, 1)) + 0.5) * have / max(side // _CELL, 1)).astype(int)
            for side, have in zip(size, labels.shape[::-1], strict=True)
        )
        self._labels = labels[rows][:, columns]
        self._taken = np.zeros(self._labels.shape, bool)

    def centred(self, at: Point, size: tuple[int, int]) -> Box:
        """Moved inside the picture if need be."""
        left = max(min(at[0] - size[0] // 2, self._size[0] - size[0]), 0)
        top = max(min(at[1] - size[1] // 2, self._size[1] - size[1]), 0)
        return Box(left, top, left + size[0], top + size[1])

    def take(self, box: Box) -> None:
        """Count a box as no longer free."""
        rows = slice(box.top // _CELL, -(-box.bottom // _CELL))
        self._taken[rows, box.left // _CELL : -(-box.right // _CELL)] = True

    def find(
        self, at: Point, own: Sequence[int], size: tuple[int, int], reach: int
    ) -> FreeSpot | None:
        """The best empty box whose middle is within `reach` of a point. `own` is labels."""
        width, height, reach = -(-size[0] // _CELL), -(-size[1] // _CELL), max(reach // _CELL, 1)
        start = self.centred(at, size)
        x, y = start.left // _CELL, start.top // _CELL
        middle = slice(y, y + height), slice(x, x + width)
        fits = self._taken[middle].shape == (height, width) and not self._taken[middle].any()
        if fits and (self._labels[middle] == own[0]).all():  # No other spot can be as good.
            return FreeSpot(
                0, Box(x * _CELL, y * _CELL, x * _CELL + size[0], y * _CELL + size[1]), 1
            )
        x, y = x - reach, y - reach
        left, top = max(x, 0), max(y, 0)
        part = slice(top, y + 2 * reach + height), slice(left, x + 2 * reach + width)
        taken = self._taken[part]
        if taken.shape[0] < height or taken.shape[1] < width:
            return None
        inside = self._labels[part] == own[0] if len(own) == 1 else np.isin(self._labels[part], own)
        shares = _sums(inside, width, height) / (width * height)
        costs = _straying(reach)[top - y :, left - x :][: shares.shape[0], : shares.shape[1]]
        costs = costs + 1 - shares
        if taken.any():
            costs[_sums(taken, width, height) > 0] = np.inf
        row, column = divmod(int(costs.argmin()), costs.shape[1])
        if np.isinf(costs[row, column]):
            return None
        left, top = (left + column) * _CELL, (top + row) * _CELL
        box = Box(left, top, left + size[0], top + size[1])
        return FreeSpot(float(costs[row, column]), box, float(shares[row, column]))


_SEA_INK: Colour = (58, 98, 134)
_MOST_BLOCKS = 12


class Site(NamedTuple):
    """Where a territory's marks go, and how much of it is in view, in the picture's pixels."""

    labels: tuple[int, ...]
    is_sea: bool
    at: Point
    area: float
    is_glimpsed: bool
    is_scattered: bool


def _sites_in(atlas: Atlas, view: Viewport, ground: BaseMap) -> dict[str, Site]:
    """Where each territory's marks go: at its anchor, or on the part of it that is in view."""
    sites: dict[str, Site] = {}
    for label, extent in sorted(ground.extents.items(), key=lambda item: -item[1].area):
        place = atlas.places.get(label)
        if place is None or not place.name or place.name in sites:
            continue
        x, y = (place.anchor[0] - view.box.left) % atlas.whole.width, place.anchor[1] - view.box.top
        area = extent.area * view.scale**2
        glimpsed = not (x < view.box.width and 0 <= y < view.box.height)
        if glimpsed:
            x, y = rasters.inner_point(ground.labels, label, extent)
        if not glimpsed or area > 2500:
            at = int((x + 0.5) * view.scale), int((y + 0.5) * view.scale)
            scattered = extent.box.width * extent.box.height > 25 * extent.area
            sites[place.name] = Site((label,), place.is_sea, at, area, glimpsed, scattered)
    return sites


def _blocks(fleets: Sequence[FleetMark], scene: Scene, height: int) -> Image.Image:
    """A crowded zone gets a block a nation, and past that a count of the nations left out."""
    if len(fleets) > _MOST_BLOCKS:
        ships: Counter[str] = Counter()
        for fleet in fleets:
            ships[fleet.nation] += fleet.ships
        fleets = [FleetMark(*entry) for entry in ships.most_common()]
    blocks = [symbols.block(scene.colours[f.nation], str(f.ships), height) for f in fleets]
    if len(blocks) > _MOST_BLOCKS:
        rest = symbols.block(WHITE, f"+{len(blocks) - _MOST_BLOCKS + 1}", height)
        blocks[_MOST_BLOCKS - 1 :] = [rest]
    across, width = math.ceil(len(blocks) ** 0.5), max(block.width for block in blocks) + 2
    image = Image.new("RGBA", (across * width, math.ceil(len(blocks) / across) * (height + 2)))
    for number, block in enumerate(blocks):
        image.paste(block, (number % across * width + 1, number // across * (height + 2) + 1))
    return image


class Pane:
    """One view of an atlas. `image` is its last picture.

    `written` is where each name stands on that, and `unnamed` the land whose names found no room.
    """

    def __init__(
        self, atlas: Atlas, view: Viewport, unit: float, like: "Pane | None" = None
    ) -> None:
        self.view, self.size, self._atlas, self._unit = view, view.size, atlas, unit
        self._ground: BaseMap = BaseMap(atlas, view, unit, like._ground if like else None)
        self._sites = _sites_in(atlas, view, self._ground)
        self.shown = self._names_of(self._ground.extents)
        self.unnamed: list[str] = []
        self.written: dict[str, Box] = {}

    def _names_of(self, labels: Iterable[int]) -> set[str]:
        """With "" for land that the game does not use."""
        places = (self._atlas.places[label] for label in labels if label)
        return {place.name for place in places if place.name or not place.is_sea}

    def shown_in(self, part: Box) -> set[str]:
        """The territories in a part of the picture."""
        box = Box(*(round(side / self.view.scale) for side in part))
        labels = self._ground.labels[rasters.window(box)][::3, ::3]
        marked = (name for name, site in self._sites.items() if part.holds(site.at))
        return self._names_of(np.flatnonzero(np.bincount(labels.ravel())).tolist()) | {*marked}

    def box_of(self, name: str) -> Box:
        """How far a territory that is `shown` reaches in the picture."""
        places, extents = self._atlas.places, self._ground.extents
        box = rasters.enclosing(e.box for n, e in extents.items() if n and places[n].name == name)
        return Box(*(round(side * self.view.scale) for side in box))

    def has_all_of(self, name: str) -> bool:
        """Whether a territory is cut off by no edge but the atlas's own."""
        if name not in self.shown:
            return False
        box, view, whole = self.box_of(name), self.view.box, self._atlas.whole
        gaps = box.left, box.top, self.size[0] - box.right, self.size[1] - box.bottom
        return all(gap > 1 or side == end for gap, side, end in zip(gaps, view, whole, strict=True))

    def named(self) -> set[str]:
        return {n for n, site in self._sites.items() if not site.is_glimpsed} - {*self.unnamed}

    def paint(self, scene: Scene, names: bool, elsewhere: Collection[str] = ()) -> Image.Image:
        """`elsewhere` is the land that another pane names."""
        self.image, self.unnamed, self.written = self._ground.paint(scene), [], {}
        self._space = FreeSpace(self._ground.labels, self.image.size)
        self._put_symbols(scene)
        (self._name_territories if names else self._name_nations)(scene, elsewhere)
        return self.image

    def _px(self, size: float) -> int:
        return round(size * self._unit)

    def _put_symbols(self, scene: Scene) -> None:
        """Put on the capitals, battles and fleets."""
        capitals, hatched = set(scene.capitals.values()), {*scene.former, *scene.wasteland}
        hatched |= {land for land, owner in scene.owners.items() if owner in scene.overlords}
        self._hatched = {site.labels[0] for name, site in self._sites.items() if name in hatched}
        for name, site in self._sites.items():
            if not site.is_sea and site.area < (420 if site.is_scattered else 70) * self._unit**2:
                colour = scene.fill(name)
                dot = symbols.islet(colour, self._px(10), name in scene.wasteland)
                self._stamp(dot, self._space.centred(site.at, dot.size))
        for name, site in self._sites.items():
            if name in capitals and not site.is_glimpsed:
                self._put(symbols.capital(self._px(18 if site.area > 600 else 14)), site, 14)
        for name, site in self._sites.items():
            if name in scene.battles:
                self._put(symbols.battle(self._px(22)), site, 24)
        for name, site in self._sites.items():
            if name in scene.fleets:
                self._put(_blocks(scene.fleets[name], scene, self._px(17)), site, 60)
        # A name would hide a small territory, so it has to go beside it.
        for site in self._sites.values():
            if site.area < 750 * self._unit**2:
                side = round(0.7 * site.area**0.5)
                self._space.take(self._space.centred(site.at, (side, side)))

    def _name_nations(self, scene: Scene, elsewhere: Collection[str]) -> None:
        """Each by its capital, or else on its largest land in view, unless that is `elsewhere`."""
        held: dict[str, list[str]] = {}
        for name in filter(scene.owners.get, self._sites):
            held.setdefault(scene.owners[name], []).append(name)
        homes, under = {}, {}
        for nation, land in held.items():
            home = capital if (capital := scene.capitals.get(nation, "")) in land else land[0]
            if home not in elsewhere:
                labels = tuple(self._sites[name].labels[0] for name in (home, *land))
                homes[nation] = self._sites[home]._replace(labels=labels)
                under[nation] = scene.fill(home)
        for nation in sorted(homes, key=lambda nation: (homes[nation].area, nation)):
            sizes = (20, 17, 14) if homes[nation].area > 2000 else (17, 14)
            self._write(nation, homes[nation], sizes, "Bold", under[nation])

    def _name_territories(self, scene: Scene, elsewhere: Collection[str]) -> None:
        """The smallest first, since they have the least choice of where."""
        for name, site in sorted(self._sites.items(), key=lambda s: (s[1].is_sea, s[1].area)):
            if name in elsewhere and site.area < 1500 * self._unit**2:
                continue
            size = 17 if site.area > 20_000 else 15 if site.area > 4000 else 13
            if site.is_sea:
                self._write(name, site, (size, 12), "It", SEA)
            else:
                under = scene.fill(name)
                written = self._write(name, site, (size, 13, 11), "Semibold", under, may_stray=True)
                if not written and not site.is_glimpsed:
                    self.unnamed.append(name)

    def _stamp(self, sprite: Image.Image, box: Box) -> None:
        left = box.left - (sprite.width - box.width) // 2
        self.image.paste(sprite, (left, box.top - (sprite.height - box.height) // 2), sprite)
        self._space.take(box)

    def _put(self, sprite: Image.Image, site: Site, reach: int) -> None:
        """A symbol is never left out: with no room, it overlaps."""
        room = self._space.find(site.at, site.labels, sprite.size, self._px(reach))
        self._stamp(sprite, room.box if room else self._space.centred(site.at, sprite.size))

    def _setting(
        self, name: str, site: Site, sizes: Sequence[int], style: str, reach: int
    ) -> tuple[float, FreeSpot, str, int] | None:
        """The best room, text and size. A smaller size or a second line adds to the cost."""
        best = None
        for smaller, size in enumerate(dict.fromkeys(map(self._px, sizes))):
            for longer, text in enumerate(dict.fromkeys((name, in_two_lines(name)))):
                penalty = 0.18 * smaller + 0.05 * longer
                if best and best[0] <= penalty:
                    return best
                room = self._space.find(site.at, site.labels, measure(text, size, style), reach)
                if room and (best is None or room.cost + penalty < best[0]):
                    best = room.cost + penalty, room, text, size
        return best

    def _write(
        self,
        place: str,
        site: Site,
        sizes: Sequence[int],
        style: str,
        under: Colour,
        may_stray: bool = False,
    ) -> bool:
        name, near = shorten(place, 36), max(self._px(20), min(round(site.area**0.5 / 3), 90))
        setting = self._setting(name, site, sizes, style, near)
        if setting is None and may_stray:
            setting = self._setting(name, site, sizes, style, near + self._px(26))
        if setting is None:
            return False
        _, room, text, size = setting
        if room.share < 0.1:
            if site.is_sea or site.is_glimpsed:
                return False
            self._point_out(site, room.box)
        self.written[place] = room.box
        on_pattern = site.labels[0] in self._hatched
        self._stamp(
            text_image(text, size, style, *_inks(site, under, room.share), on_pattern), room.box
        )
        return True

    def _point_out(self, site: Site, box: Box) -> None:
        """A line to a name that stands away from its place."""
        x, y = site.at
        end = min(max(x, box.left), box.right), min(max(y, box.top), box.bottom)
        if (length := math.dist(site.at, end)) > self._px(13):
            skip = self._px(5) / length
            start = x + (end[0] - x) * skip, y + (end[1] - y) * skip
            ImageDraw.Draw(self.image).line((start, end), INK)


def _inks(site: Site, under: Colour, share: float) -> tuple[Colour, Colour]:
    """For the letters and for their halo."""
    if site.is_sea:
        return _SEA_INK, SEA
    if share < 0.3:
        return INK, mix(SEA, WHITE, 0.7)
    if is_dark(under):
        return WHITE, mix(under, INK, 0.55)
    return INK, mix(under, WHITE, 0.55)
