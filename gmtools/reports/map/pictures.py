"""Opens a GM's picture, and tells its lines from the areas between them."""

import io
import warnings
from collections.abc import Callable

import numpy as np
from PIL import Image, ImageOps

from gmtools.problems import Unreadable
from gmtools.reports.map.atlas import Artwork, Bytes, Mask

MOST_PIXELS = 50_000_000
_BLACK = 64
"""No channel of a border is brighter than this, unless the border is thin."""
_LINE_SHADE = 190
"""A thin line is this much of 255 as bright as what lies on both sides of it, or less."""
_TOO_LARGE = f"is over the limit of {MOST_PIXELS // 10**6} million pixels. Make it smaller."


def open_picture(data: bytes) -> Image.Image:
    """As a paint program shows it: upright, and on white. Raises Unreadable."""
    try:
        with warnings.catch_warnings(action="ignore"):
            image = Image.open(
                io.BytesIO(data), formats=("PNG", "JPEG", "GIF", "BMP", "WEBP", "TIFF")
            )
            if image.width * image.height > MOST_PIXELS:
                raise Unreadable(_TOO_LARGE)
            ImageOps.exif_transpose(image, in_place=True)
            return _on_white(image)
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


def read_lines(image: Image.Image) -> tuple[Artwork, Mask]:
    """A line is near black, or else thin and darker than both its sides.

    The second test finds grey, smoothed and JPEG lines, yet passes over land painted navy.
    """
    pixels = np.asarray(image.convert("RGBX"))
    brightness = np.maximum(np.maximum(pixels[..., 0], pixels[..., 1]), pixels[..., 2])
    sides = _sweep(_sweep(brightness, np.maximum, 2), np.minimum, 2)
    shade = np.full(brightness.shape, 255, np.uint8)
    darker = np.nonzero(sides - brightness > 12)
    shade[darker] = brightness[darker].astype(np.uint16) * 255 // sides[darker]
    shade[brightness <= _BLACK] = 0
    lines = shade <= _LINE_SHADE
    shade[_sweep(lines.view(np.uint8), np.maximum, 1) == 0] = 255
    return Artwork(pixels, shade), lines
