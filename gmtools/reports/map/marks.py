"""Puts capitals, battles, fleets and names on a painted map, each clear of the others."""

import math
from collections import Counter
from collections.abc import Collection, Sequence
from typing import NamedTuple

from PIL import Image, ImageDraw

from gmtools.colours import SEA, Colour
from gmtools.reports.map import rasters, symbols
from gmtools.reports.map.atlas import Atlas, Box, Point
from gmtools.reports.map.ground import Ground, is_dark, land_colour, mix
from gmtools.reports.map.lettering import INK, WHITE, in_two_lines, lettered, measure, shorten
from gmtools.reports.map.scene import Fleet, Scene
from gmtools.reports.map.space import Room, Space
from gmtools.reports.map.views import View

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


def sites_in(atlas: Atlas, view: View, ground: Ground) -> dict[str, Site]:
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
            x, y = rasters.heart(ground.labels, label, extent)
        if not glimpsed or area > 2500:
            at = int((x + 0.5) * view.scale), int((y + 0.5) * view.scale)
            scattered = extent.box.width * extent.box.height > 25 * extent.area
            sites[place.name] = Site((label,), place.is_sea, at, area, glimpsed, scattered)
    return sites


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
        self._image, self._sites, self._unit = image, sites, unit
        self._space = Space(ground.labels, image.size)
        self._hatched: set[int] = set()
        self.unnamed: list[str] = []

    def _px(self, size: float) -> int:
        return round(size * self._unit)

    def put_symbols(self, scene: Scene) -> None:
        """Put on the capitals, battles and fleets."""
        capitals, hatched = set(scene.capitals.values()), {*scene.former, *scene.wasteland}
        self._hatched = {site.labels[0] for name, site in self._sites.items() if name in hatched}
        for name, site in self._sites.items():
            if not site.is_sea and site.area < (420 if site.is_scattered else 70) * self._unit**2:
                colour = land_colour(scene, scene.owners.get(name, ""))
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

    def name_nations(self, scene: Scene, elsewhere: Collection[str]) -> None:
        """Each by its capital, or else on its largest land in view, unless that is `elsewhere`."""
        held: dict[str, list[str]] = {}
        for name in filter(scene.owners.get, self._sites):
            held.setdefault(scene.owners[name], []).append(name)
        homes = {}
        for nation, land in held.items():
            home = capital if (capital := scene.capitals.get(nation, "")) in land else land[0]
            if home not in elsewhere:
                labels = tuple(self._sites[name].labels[0] for name in (home, *land))
                homes[nation] = self._sites[home]._replace(labels=labels)
        for nation in sorted(homes, key=lambda nation: (homes[nation].area, nation)):
            sizes = (20, 17, 14) if homes[nation].area > 2000 else (17, 14)
            self._write(nation, homes[nation], sizes, "Bold", scene.colours[nation])

    def name_territories(self, scene: Scene, elsewhere: Collection[str]) -> None:
        """The smallest first, since they have the least choice of where."""
        for name, site in sorted(self._sites.items(), key=lambda s: (s[1].is_sea, s[1].area)):
            if name in elsewhere and site.area < 1500 * self._unit**2:
                continue
            size = 17 if site.area > 20_000 else 15 if site.area > 4000 else 13
            if site.is_sea:
                self._write(name, site, (size, 12), "It", SEA)
            else:
                under = land_colour(scene, scene.owners.get(name, ""))
                written = self._write(name, site, (size, 13, 11), "Semibold", under, may_stray=True)
                if not written and not site.is_glimpsed:
                    self.unnamed.append(name)

    def _stamp(self, sprite: Image.Image, box: Box) -> None:
        left = box.left - (sprite.width - box.width) // 2
        self._image.paste(sprite, (left, box.top - (sprite.height - box.height) // 2), sprite)
        self._space.take(box)

    def _put(self, sprite: Image.Image, site: Site, reach: int) -> None:
        """A symbol is never left out: with no room, it overlaps."""
        room = self._space.find(site.at, site.labels, sprite.size, self._px(reach))
        self._stamp(sprite, room.box if room else self._space.centred(site.at, sprite.size))

    def _setting(
        self, name: str, site: Site, sizes: Sequence[int], style: str, reach: int
    ) -> tuple[float, Room, str, int] | None:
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
        name: str,
        site: Site,
        sizes: Sequence[int],
        style: str,
        under: Colour,
        may_stray: bool = False,
    ) -> bool:
        name, near = shorten(name, 36), max(self._px(20), min(round(site.area**0.5 / 3), 90))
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
        on_pattern = site.labels[0] in self._hatched
        self._stamp(
            lettered(text, size, style, *_inks(site, under, room.share), on_pattern), room.box
        )
        return True

    def _point_out(self, site: Site, box: Box) -> None:
        """A line to a name that stands away from its place."""
        x, y = site.at
        end = min(max(x, box.left), box.right), min(max(y, box.top), box.bottom)
        if (length := math.dist(site.at, end)) > self._px(13):
            skip = self._px(5) / length
            start = x + (end[0] - x) * skip, y + (end[1] - y) * skip
            ImageDraw.Draw(self._image).line((start, end), INK)


def _inks(site: Site, under: Colour, share: float) -> tuple[Colour, Colour]:
    """For the letters and for their halo."""
    if site.is_sea:
        return _SEA_INK, SEA
    if share < 0.3:
        return INK, mix(SEA, WHITE, 0.7)
    if is_dark(under):
        return WHITE, mix(under, INK, 0.55)
    return INK, mix(under, WHITE, 0.55)
