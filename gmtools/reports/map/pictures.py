"""Opens a GM's picture, and tells its lines from the areas between them."""

import io
import warnings
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageOps

from gmtools.problems import Unreadable
from gmtools.reports.map.atlas import Artwork, Bytes, Mask

MOST_PIXELS = 50_000_000
_BLACK, _DARK, _GREY = 64, 96, 140
"""The brightest channel of a border of any width, of one up to 12 pixels, and of a grey such."""
_LINE_SHADE = 190
"""A thin line is this much of 255 as bright as what lies on both sides of it, or less."""
_TOO_LARGE = f"is over the limit of {MOST_PIXELS // 10**6} million pixels. Make it smaller."


class Picture(NamedTuple):
    image: Image.Image
    is_lossy: bool


def open_picture(data: bytes) -> Picture:
    """Read a picture upright and on white, as a paint program shows it. Raises Unreadable."""
    try:
        with warnings.catch_warnings(action="ignore"):
            image = Image.open(
                io.BytesIO(data), formats=("PNG", "JPEG", "GIF", "BMP", "WEBP", "TIFF")
            )
            if image.width * image.height > MOST_PIXELS:
                raise Unreadable(_TOO_LARGE)
            ImageOps.exif_transpose(image, in_place=True)
            return Picture(_on_white(image), image.format in ("JPEG", "MPO", "WEBP"))
    except Image.DecompressionBombError:
        raise Unreadable(_TOO_LARGE) from None
    except (OSError, ValueError, SyntaxError, EOFError):
        raise Unreadable("is damaged, or is not a picture. Save the map as a PNG.") from None


def _on_white(image: Image.Image) -> Image.Image:
    if image.mode.startswith("I"):
        image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    if not image.has_transparency_data:
        return image.convert("RGB")
    white = Image.new("RGBA", image.size, "white")
    return Image.alpha_composite(white, image.convert("RGBA")).convert("RGB")


def _sweep(values: Bytes, pick: Callable[[Bytes, Bytes], Bytes], reach: int) -> Bytes:
    """The greatest or the least in the square around each pixel."""
    swept = np.pad(values, reach, mode="edge")
    for _ in range(2 * reach):
        swept = pick(swept[1:], swept[:-1])
        swept = pick(swept[:, 1:], swept[:, :-1])
    return swept


def _shade(brightness: Bytes, reach: int) -> Bytes:
    """How bright each pixel is, out of 255, beside the darker of what lies on its two sides."""
    sides = _sweep(_sweep(brightness, np.maximum, reach), np.minimum, reach)
    shade = np.full(brightness.shape, 255, np.uint8)
    darker = np.nonzero(sides - brightness > 12)
    shade[darker] = brightness[darker].astype(np.uint16) * 255 // sides[darker]
    return shade


def read_lines(picture: Picture) -> tuple[Artwork, Mask]:
    """A line is near black, or else narrow and darker than both its sides.

    The second test finds grey and smoothed lines, yet passes over land that is painted navy.
    """
    pixels = np.asarray(picture.image.convert("RGBX"))
    red, green, blue = (np.asarray(channel) for channel in picture.image.split())
    brightness = np.maximum(np.maximum(red, green), blue)
    shade = _shade(brightness, 2)
    if picture.is_lossy:
        # Compression smears the colours over a line, but keeps its grey tone.
        shade = np.minimum(shade, _shade(np.asarray(picture.image.convert("L")), 1))
    is_grey = brightness - np.minimum(np.minimum(red, green), blue) < 20
    is_inky = (brightness <= _DARK) | (is_grey & (brightness <= _GREY))
    shade[(brightness <= _BLACK) | (is_inky & (_shade(brightness, 6) <= _LINE_SHADE))] = 0
    lines = shade <= _LINE_SHADE
    shade[_sweep(lines.view(np.uint8), np.maximum, 1) == 0] = 255
    return Artwork(pixels, shade), lines
