"""Land and sea in their colours, with the lines between them."""

import math
from collections.abc import Callable, Mapping
from functools import cached_property, lru_cache, partial

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from gmtools.colours import NEUTRAL_LAND, SEA, WASTELAND, Colour, difference
from gmtools.reports.map import rasters
from gmtools.reports.map.atlas import Artwork, Atlas, Place, Viewport
from gmtools.reports.map.rasters import Labels, Mask
from gmtools.reports.map.scene import Scene

OUT_OF_PLAY: Colour = (205, 207, 206)
FRONTIER: Colour = (38, 38, 44)
_COAST: Colour = (84, 106, 124)
_SEA_LINE: Colour = (138, 172, 200)
_MOST_PIXELS = 48_000_000
Pixels = NDArray[np.uint32]


def mix(colour: Colour, other: Colour, share: float) -> Colour:
    """A colour that lies `share` of the way from one to the other."""
    red, green, blue = (round(a + (b - a) * share) for a, b in zip(colour, other, strict=True))
    return red, green, blue


def is_dark(colour: Colour) -> bool:
    return 0.3 * colour[0] + 0.59 * colour[1] + 0.11 * colour[2] < 125


@lru_cache(maxsize=4096)
def _pixel(colour: Colour) -> np.uint32:
    return np.uint32(np.array([*colour, 255], np.uint8).view(np.uint32)[0])


def stripes(shape: tuple[int, ...], period: int, crossed: bool = False) -> Mask:
    """Slanting stripes for a change of hands, or a mesh for wasteland."""
    ys, xs = np.ogrid[:period, :period]
    rising = (xs + ys) % period < period * (0.22 if crossed else 0.3)
    return _tiled(rising | ((xs - ys) % period < period * 0.22) if crossed else rising, shape)


def _tiled(tile: Mask, shape: tuple[int, ...]) -> Mask:
    repeats = -(-shape[0] // tile.shape[0]), -(-shape[1] // tile.shape[1])
    return np.tile(tile, repeats)[: shape[0], : shape[1]]


def dots(shape: tuple[int, ...], period: int) -> Mask:
    """For a puppet's land, in staggered rows."""
    ys, xs = np.ogrid[: 2 * period, :period]
    across, down = (xs + ys // period * (period // 2)) % period, ys % period
    middle = (period - 1) / 2
    return _tiled(np.hypot(across - middle, down - middle) < period * 0.3, shape)


def mesh_colour(under: Colour) -> Colour:
    """A colour for wasteland's mesh that shows on the colour `under` it."""
    return WASTELAND if difference(under, WASTELAND) > 0.15 else (170, 165, 160)


class BaseMap:
    """The shapes of one view, worked out once for any number of turns.

    The stock world is painted larger than it is shown, which smooths its lines. `unit` is the
    size of the marks, 1 being usual. Where `like` has the same shapes, its larger picture is used,
    which it may have painted already.
    """

    def __init__(
        self, atlas: Atlas, view: Viewport, unit: float, like: "BaseMap | None" = None
    ) -> None:
        self._atlas, self._view = atlas, view
        self.labels: Labels = atlas.crop(view.box)
        self._is_whole = view.box == atlas.whole
        self.extents = atlas.extents if self._is_whole else rasters.extents(self.labels)
        factor = 1 if atlas.artwork or view.scale <= 0.76 else math.ceil(view.scale * 2)
        factor = max(min(factor, math.isqrt(_MOST_PIXELS // self.labels.size)), 1)
        self._fine = rasters.enlarge(self.labels, factor) if factor > 1 else self.labels
        self._factor, self._fineness = factor, factor / view.scale
        self._period = max(round(9 * unit * self._fineness), 4)
        self._like = like if like and (like._view.box, like._factor) == (view.box, factor) else None
        self._last: tuple[Scene, Image.Image] | None = None

    def paint(self, scene: Scene) -> Image.Image:
        """The land and sea in the colours of one turn, with no marks yet."""
        image = (self._like or self)._large(scene)
        if self._fineness.is_integer():
            return image.reduce(int(self._fineness)).convert("RGB")
        smoothing = Image.Resampling.HAMMING if self._fineness > 1 else Image.Resampling.BICUBIC
        return image.resize(self._view.size, smoothing).convert("RGB")

    def _large(self, scene: Scene) -> Image.Image:
        if self._last is None or self._last[0] is not scene:
            self._last = None  # So that two are never held at once.
            self._last = scene, self._paint_large(scene)
        return self._last[1]

    def _paint_large(self, scene: Scene) -> Image.Image:
        fills = {label: self._fill(place, scene) for label, place in self._atlas.places.items()}
        table, pixels = self._table(fills), np.empty(self._fine.shape, np.uint32)
        for top in range(0, len(pixels), 16):  # In bands, which is several times quicker.
            table.take(self._fine[top : top + 16], out=pixels[top : top + 16], mode="clip")
        self._hatch(pixels, scene, fills)
        if self._atlas.artwork:
            self._keep_artwork(pixels, self._atlas.artwork)
        else:
            self._draw_lines(pixels, scene, fills)
        size = self._fine.shape[1], self._fine.shape[0]
        return Image.frombuffer("RGBX", size, pixels.data, "raw", "RGBX", 0, 1)  # type: ignore[arg-type]

    @staticmethod
    def _fill(place: Place, scene: Scene) -> Colour:
        if place.is_sea:
            return SEA
        return scene.fill(place.name) if place.name else OUT_OF_PLAY

    def _table(self, colours: Mapping[int, Colour]) -> Pixels:
        table = np.full(max(self._atlas.places) + 1, _pixel(SEA))
        table[list(colours)] = [_pixel(colour) for colour in colours.values()]
        return table

    @cached_property
    def _is_land(self) -> Mask:
        table = np.zeros(max(self._atlas.places) + 1, bool)
        table[[label for label, place in self._atlas.places.items() if not place.is_sea]] = True
        return table

    def _hatch(self, pixels: Pixels, scene: Scene, fills: Mapping[int, Colour]) -> None:
        for label in self.extents.keys() - {0}:
            name = self._atlas.places[label].name
            if overlord := scene.overlords.get(scene.owners.get(name, "")):
                self._overlay(pixels, label, scene.colours[overlord], dots)
            elif name in scene.former:
                former = scene.colours.get(scene.former[name], NEUTRAL_LAND)
                self._overlay(pixels, label, former, stripes)
            if name in scene.wasteland:
                self._overlay(
                    pixels, label, mesh_colour(fills[label]), partial(stripes, crossed=True)
                )

    def _overlay(
        self, pixels: Pixels, label: int, colour: Colour, draw: Callable[..., Mask]
    ) -> None:
        left, top, right, bottom = (side * self._factor for side in self.extents[label].box)
        inside = self._fine[top:bottom, left:right] == label
        pattern = draw(inside.shape, self._period)
        pixels[top:bottom, left:right][inside & pattern] = _pixel(colour)

    def _keep_artwork(self, pixels: Pixels, artwork: Artwork) -> None:
        """Only land is painted over, and its lines and lettering show through."""
        part = rasters.window(self._view.box)
        channels, shade = pixels.view(np.uint8).reshape(-1, 4), artwork.shade[part].ravel()
        shaded = np.flatnonzero(shade < 255)
        channels[shaded] = channels[shaded].astype(np.uint16) * shade[shaded, None] // 255
        kept = ~self._is_land[self._fine] | (artwork.shade[part] == 0)
        np.copyto(pixels, artwork.pixels.view(np.uint32)[..., 0][part], where=kept)

    @cached_property
    def _edges(self) -> rasters.Edges:
        is_the_atlas = self._is_whole and self._factor == 1
        return self._atlas.edges if is_the_atlas else rasters.edges(self._fine)

    def _draw_lines(self, pixels: Pixels, scene: Scene, fills: Mapping[int, Colour]) -> None:
        places, (at, here, there) = self._atlas.places, self._edges
        owners = self._keys({n: scene.owners.get(place.name, "") for n, place in places.items()})
        names = self._keys({n: place.name for n, place in places.items()})
        shores = self._is_land[here].astype(np.uint8) + self._is_land[there]
        divided = names[here] != names[there]
        inner = self._table({n: _inner_line(colour) for n, colour in fills.items()})
        at_sea = (shores == 0) & divided & (here > 0) & (there > 0)
        inland = (shores == 2) & divided
        close = min(self._view.scale, 2) / 2
        self._stroke(pixels, at[at_sea], _pixel(_SEA_LINE), 0.7 + 0.5 * close)
        self._stroke(pixels, at[inland], inner[here[inland]], 0.6 + 0.5 * close)
        self._stroke(pixels, at[shores == 1], _pixel(_COAST), 0.6 + 0.6 * close)
        frontier = inland & (owners[here] != owners[there])
        self._stroke(pixels, at[frontier], _pixel(FRONTIER), 0.9 + 0.9 * close)

    def _keys(self, texts: Mapping[int, str]) -> rasters.Whole:
        """A number for each label, which two labels share if their texts are the same."""
        numbers = {text: number for number, text in enumerate(dict.fromkeys(texts.values()), 1)}
        table = np.zeros(max(self._atlas.places) + 1, np.int32)
        table[list(texts)] = [numbers[text] for text in texts.values()]
        return table

    def _stroke(
        self, pixels: Pixels, at: rasters.Whole, ink: Pixels | np.uint32, width: float
    ) -> None:
        thickness, (height, across) = max(round(width * self._fineness), 1), pixels.shape
        ys, xs = np.divmod(at, across)
        offsets = range(-((thickness - 1) // 2), thickness // 2 + 1)
        columns, flat = [np.clip(xs + right, 0, across - 1) for right in offsets], pixels.ravel()
        for down in offsets:
            rows = np.clip(ys + down, 0, height - 1) * across
            for column in columns:
                flat[rows + column] = ink


def _inner_line(fill: Colour) -> Colour:
    return mix(fill, (255, 255, 255), 0.5) if is_dark(fill) else mix(fill, FRONTIER, 0.55)
