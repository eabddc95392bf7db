"""A picture divided into territories, such as the stock world, and which part of it is drawn."""

import csv
import math
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import numpy as np

from gmtools import resources
from gmtools.core.game import Territory
from gmtools.names import NameIndex, fold
from gmtools.reports.map import rasters
from gmtools.reports.map.rasters import Box, Bytes, Labels, Point

_ROOM_FOR_A_NAME = 5000
"""In pixels."""


@dataclass(frozen=True)
class Place:
    """`name` is the game's, and empty for a part of the world that the game leaves out."""

    name: str
    is_sea: bool
    anchor: Point


@dataclass(frozen=True)
class Artwork:
    """A GM's picture. `shade` is how much of a new colour shows: 255 all, and 0 on a black line."""

    pixels: Bytes
    shade: Bytes


@dataclass(frozen=True)
class Atlas:
    """`labels` holds each pixel's key in `places`, or 0. With `wraps`, east meets west."""

    labels: Labels
    places: Mapping[int, Place]
    regions: Mapping[str, Box] = field(default_factory=dict)
    artwork: Artwork | None = None
    wraps: bool = False

    @property
    def whole(self) -> Box:
        return Box(0, 0, self.labels.shape[1], self.labels.shape[0])

    @cached_property
    def edges(self) -> rasters.Edges:
        return rasters.edges(self.labels)

    @cached_property
    def extents(self) -> dict[int, rasters.Extent]:
        return rasters.extents(self.labels)

    @cached_property
    def scale_for_names(self) -> float:
        """That at which an average territory has room for a name of the usual size."""
        land = [e.area for n, e in self.extents.items() if n and not self.places[n].is_sea]
        return math.sqrt(_ROOM_FOR_A_NAME * len(land) / sum(land)) if land else 1

    def names(self) -> set[str]:
        return {place.name for place in self.places.values() if place.name}

    def crop(self, box: Box) -> Labels:
        rows = self.labels[box.top : box.bottom]
        if box.left >= 0 and box.right <= rows.shape[1]:
            return np.ascontiguousarray(rows[:, box.left : box.right])
        return rows.take(np.arange(box.left, box.right), axis=1, mode="wrap")


FOLDER = resources.TEMPLATES / "world"
RUNS = "labels.npz"
"""The pixels of labels.png as runs along its rows, which load several times as fast."""


def save_runs(labels: Labels, folder: Path) -> None:
    found, lengths = rasters.runs(labels)
    np.savez_compressed(
        folder / RUNS, labels=found, lengths=lengths.astype(np.uint16), shape=labels.shape
    )


def _rows(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def _match(rows: Sequence[dict[str, str]], territories: Iterable[Territory]) -> dict[int, str]:
    """The game's name for each of the world's rows that it has.

    The world's names count before its aliases, and a territory's name before its own. A
    territory that has several of the world's names as aliases takes them all, which is how a GM
    merges territories.
    """
    numbers = {row["Territory"]: number for number, row in enumerate(rows, 1)}
    by_name = NameIndex("territory", ((name, ()) for name in numbers), "")
    aliased = ((r["Territory"], filter(str.strip, r["Aliases"].split(","))) for r in rows)
    by_alias = NameIndex("territory", aliased, "")
    ordered = sorted(territories, key=lambda territory: fold(territory.name))
    own_names = [(territory, territory.name) for territory in ordered]
    own_aliases = [(territory, alias) for territory in ordered for alias in territory.aliases]
    matched: dict[int, str] = {}
    for index in (by_name, by_alias):
        placed = set(matched.values())
        for territory, text in own_names + own_aliases:
            found = [] if territory.name in placed else index.named(text)
            if len(found) == 1:
                number = numbers[found[0]]
                if (rows[number - 1]["Kind"] == "Sea") == territory.is_sea:
                    matched.setdefault(number, territory.name)
    return matched


def stock_world(territories: Iterable[Territory]) -> Atlas:
    """The world that comes with gmtools, with its places named as these territories are."""
    rows = _rows(FOLDER / "Territories.csv")
    anchors = {r["Territory"]: (int(r["X"]), int(r["Y"])) for r in _rows(FOLDER / "anchors.csv")}
    names = _match(rows, territories)
    with np.load(FOLDER / RUNS) as saved:
        labels = saved["labels"].repeat(saved["lengths"]).reshape(saved["shape"])
    places = {
        number: Place(names.get(number, ""), row["Kind"] == "Sea", anchors[row["Territory"]])
        for number, row in enumerate(rows, 1)
    }
    regions = {
        row["Region"]: Box(*(int(row[side]) for side in ("Left", "Top", "Right", "Bottom")))
        for row in _rows(FOLDER / "regions.csv")
    }
    return Atlas(labels, places, regions, wraps=True)


WORLD_WIDTH = 2400
NAMED_WORLD_WIDTH = 3600
ANIMATED_WORLD_WIDTH = 1600
CLOSE_UP = (2000, 1700)
"""The most that a close-up measures, across and down."""
_INSET_REGIONS = ("Western Europe", "Central Europe", "Balkans")
_MOST_ENLARGED = 8
_LONGEST_SIDE = 8000


@dataclass(frozen=True)
class Viewport:
    """A part of an atlas, and how much it is enlarged."""

    box: Box
    scale: float

    @property
    def size(self) -> tuple[int, int]:
        width, height = (
            math.ceil(round(s * self.scale, 6)) for s in (self.box.width, self.box.height)
        )
        return width, height


def view_of(atlas: Atlas, box: Box, width: int | None, names: bool) -> Viewport:
    """The scale at which to draw a box. With no `width`, a GM's whole map keeps its own size."""
    if width:
        scale = width / box.width
    elif atlas.artwork and box == atlas.whole:
        return Viewport(box, 1)
    elif not atlas.artwork and is_worldwide(atlas, box):
        scale = (NAMED_WORLD_WIDTH if names else WORLD_WIDTH) / box.width
    else:
        scale = close_scale(box)
    return Viewport(box, min(scale, _LONGEST_SIDE / max(box.width, box.height)))


def close_scale(box: Box, most: tuple[int, int] = CLOSE_UP) -> float:
    """The scale at which a box measures no more than so much, across and down."""
    return in_halves(min(most[0] / box.width, most[1] / box.height, _MOST_ENLARGED))


def in_halves(scale: float) -> float:
    """A scale rounded down to a half, which is quick and sharp to draw."""
    return math.floor(scale * 2) / 2 if scale >= 1 else scale


def inset_of(atlas: Atlas, width: int) -> Viewport | None:
    """A close-up of Europe, which is too crowded to read on a map of the world."""
    boxes = [atlas.regions[name] for name in _INSET_REGIONS if name in atlas.regions]
    if not boxes:
        return None
    box = rasters.enclosing(boxes)
    return Viewport(box, in_halves(width / box.width))


def is_worldwide(atlas: Atlas, box: Box) -> bool:
    """Whether the box spans most of the atlas."""
    return box.width > 0.7 * atlas.whole.width


def _span(atlas: Atlas, columns: rasters.Whole) -> tuple[int, int]:
    """The shortest stretch that holds these columns, over the world's edge if need be."""
    width, gaps = atlas.whole.width, np.diff(columns)
    first, last = int(columns[0]), int(columns[-1])
    if atlas.wraps and gaps.size and gaps.max() > first + width - last:
        widest = int(gaps.argmax())
        return int(columns[widest + 1]), int(columns[widest]) + width + 1
    return first, last + 1


def _widen(low: int, high: int, length: float, limit: int, wraps: bool = False) -> Point:
    size = min(round(length), limit)
    start = (low + high - size) // 2
    start = start if wraps else min(max(start, 0), limit - size)
    return start, start + size


def around(atlas: Atlas, names: Collection[str], margin: float = 0.15) -> Box:
    """A box of pleasant shape that holds these territories, with some of their surroundings."""
    wanted = np.zeros(max(atlas.places) + 1, bool)
    wanted[[label for label, place in atlas.places.items() if place.name in names]] = True
    at, here, there = atlas.edges
    ys, xs = np.divmod(at[wanted[here] | wanted[there]], atlas.whole.width)
    rim = atlas.labels[[0, -1]], atlas.labels[:, [0, -1]]
    rim_xs, rim_ys = np.nonzero(wanted[rim[0]]), np.nonzero(wanted[rim[1]])
    xs = np.concatenate([xs, rim_xs[1], rim_ys[1] * (atlas.whole.width - 1)])
    ys = np.concatenate([ys, rim_ys[0], rim_xs[0] * (atlas.whole.height - 1)])
    columns = np.flatnonzero(np.bincount(xs))
    (left, right), top, bottom = _span(atlas, columns), int(ys.min()), int(ys.max()) + 1
    spare = 2 * margin * max(right - left, bottom - top)
    width = max(right - left + spare, atlas.whole.width / 12)
    height = max(bottom - top + spare, width * 0.55)
    width = max(width, height * 0.8)
    if width > 0.8 * atlas.whole.width and height > 0.8 * atlas.whole.height:
        return atlas.whole
    left, right = _widen(left, right, width, atlas.whole.width, atlas.wraps)
    top, bottom = _widen(top, bottom, height, atlas.whole.height)
    return Box(left, top, right, bottom)


def in_play(atlas: Atlas) -> Box:
    """The box to draw: all of a GM's own map, or as much of the stock world as the game uses."""
    land = [place for place in atlas.places.values() if not place.is_sea]
    used = {place.name for place in land if place.name}
    if atlas.artwork or not used or len(used) > 0.8 * len(land):
        return atlas.whole
    return around(atlas, used, margin=0.08)
