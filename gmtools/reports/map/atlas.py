"""A picture divided into territories: the stock world, or a GM's own map."""

import csv
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from gmtools import resources
from gmtools.core.game import Territory
from gmtools.names import NameIndex, fold

Labels = NDArray[np.uint16]
Mask = NDArray[np.bool_]
Bytes = NDArray[np.uint8]
Point = tuple[int, int]
"""Across, then down, from the top left pixel."""


class Box(NamedTuple):
    """`right` and `bottom` are the first pixels outside it."""

    left: int
    top: int
    right: int
    bottom: int

    @property
    def width(self) -> int:
        return self.right - self.left

    @property
    def height(self) -> int:
        return self.bottom - self.top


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

    def names(self) -> set[str]:
        return {place.name for place in self.places.values() if place.name}

    def crop(self, box: Box) -> Labels:
        rows = self.labels[box.top : box.bottom]
        if box.left >= 0 and box.right <= rows.shape[1]:
            return np.ascontiguousarray(rows[:, box.left : box.right])
        return rows.take(np.arange(box.left, box.right), axis=1, mode="wrap")


FOLDER = resources.TEMPLATES / "world"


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
    with Image.open(FOLDER / "labels.png") as image:
        labels = np.asarray(image, np.uint16)
    places = {
        number: Place(names.get(number, ""), row["Kind"] == "Sea", anchors[row["Territory"]])
        for number, row in enumerate(rows, 1)
    }
    regions = {
        row["Region"]: Box(*(int(row[side]) for side in ("Left", "Top", "Right", "Bottom")))
        for row in _rows(FOLDER / "regions.csv")
    }
    return Atlas(labels, places, regions, wraps=True)
