"""Drawing the land, its markers, and lines across the water."""

from collections.abc import Iterable, Mapping

import numpy as np
import shapely
from PIL import Image, ImageDraw
from scipy import ndimage
from shapely.geometry.base import BaseGeometry

from tools.world import projection
from tools.world.inputs import places, table
from tools.world.projection import HEIGHT, WIDTH, Labels, Mask

_SMALLEST_ISLAND = 3
"""In pixels. Anything smaller would be painted as a speck of outline."""


def draw_land(shapes: Mapping[str, BaseGeometry], numbers: Mapping[str, int]) -> Labels:
    """Each land's number on its pixels, with the narrow straits held open."""
    labels = np.zeros((HEIGHT, WIDTH), np.int32)
    for name, outline in shapes.items():
        for polygon in shapely.get_parts(outline):
            _fill(labels, polygon, numbers[name])
    rows, columns = np.ogrid[:HEIGHT, :WIDTH]
    for marker in table("markers"):
        reach = (int(marker["Radius"]) + 0.4) ** 2
        for x, y in map(projection.pixel, places(marker["Points"])):
            labels[(columns - x) ** 2 + (rows - y) ** 2 <= reach] = numbers[marker["Territory"]]
    labels[draw_lines(strait["Line"] for strait in table("straits"))] = 0
    islands, _ = ndimage.label(labels)
    labels[np.bincount(islands.ravel())[islands] < _SMALLEST_ISLAND] = 0
    return labels


def draw_lines(lines: Iterable[str]) -> Mask:
    """Lines with no diagonal gaps. One that crosses the map's edge goes on at the other side."""
    image = Image.new("1", (WIDTH, HEIGHT))
    pen = ImageDraw.Draw(image)
    for line in lines:
        xs, ys = zip(*map(projection.pixel, places(line)), strict=True)
        unbroken = np.unwrap(xs, period=WIDTH)
        for shift in (-WIDTH, 0, WIDTH):
            pen.line([(int(x) + shift, y) for x, y in zip(unbroken, ys, strict=True)], fill=1)
    thin = np.array(image, dtype=np.bool_)
    return thin | np.roll(thin, 1, axis=1)


def _fill(labels: Labels, polygon: BaseGeometry, number: int) -> None:
    """Number the pixels whose centres are inside `polygon`."""
    flat = shapely.transform(
        polygon, lambda xy: np.c_[projection.column(xy[:, 0]), projection.row(xy[:, 1])]
    )
    left, top, right, bottom = (int(np.floor(edge)) for edge in flat.bounds)
    rows, columns = np.mgrid[top : min(bottom + 1, HEIGHT), left : right + 1]
    inside = shapely.contains_xy(flat, columns + 0.5, rows + 0.5)
    labels[rows[inside], columns[inside] % WIDTH] = number
