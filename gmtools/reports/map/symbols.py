"""The small pictures that stand on a map and in its key."""

import math
from functools import lru_cache

from PIL import Image, ImageDraw

from gmtools.colours import Colour
from gmtools.reports.map.ground import is_dark, mesh_colour, stripes
from gmtools.reports.map.lettering import INK, WHITE, lettered

ALARM: Colour = (200, 24, 32)
_GRID = 96
"""Symbols are drawn this large and then reduced, which smooths them."""


def _blank() -> tuple[Image.Image, ImageDraw.ImageDraw]:
    image = Image.new("RGBA", (_GRID, _GRID))
    return image, ImageDraw.Draw(image)


def _reduced(image: Image.Image, size: int) -> Image.Image:
    return image.resize((size, size), Image.Resampling.LANCZOS)


def _star(radius: float) -> list[tuple[float, float]]:
    corners = ((radius * (0.45 if n % 2 else 1), n * math.pi / 5) for n in range(10))
    return [(48 + r * math.sin(angle), 52 - r * math.cos(angle)) for r, angle in corners]


@lru_cache(maxsize=16)
def capital(size: int) -> Image.Image:
    """The star that marks a capital."""
    image, draw = _blank()
    draw.polygon(_star(50), INK)
    draw.polygon(_star(33), WHITE)
    return _reduced(image, size)


@lru_cache(maxsize=16)
def battle(size: int) -> Image.Image:
    """The crossed swords that mark a battle."""
    image, draw = _blank()
    draw.ellipse((0, 0, 95, 95), WHITE)
    draw.ellipse((6, 6, 89, 89), ALARM)
    blade = ((74, 22), (72, 33), (37, 66), (30, 59), (63, 24))
    for mirror in (0, 95):
        draw.polygon([(abs(mirror - x), y) for x, y in blade], WHITE)
        draw.line((abs(mirror - 25), 53, abs(mirror - 43), 71), WHITE, 6)
        draw.line((abs(mirror - 34), 62, abs(mirror - 24), 72), WHITE, 7)
    return _reduced(image, size)


@lru_cache(maxsize=256)
def islet(colour: Colour, size: int, waste: bool) -> Image.Image:
    """A dot that stands for land too small to show its colour."""
    image, draw = _blank()
    draw.ellipse((2, 2, 93, 93), colour, (60, 70, 82), 11)
    for ends in ((18, 18, 77, 77), (18, 77, 77, 18)) if waste else ():
        draw.line(ends, mesh_colour(colour), 14)
    return _reduced(image, size)


def block(colour: Colour, text: str, height: int) -> Image.Image:
    """The block that marks a fleet, with its number of ships."""
    figure = lettered(text, round(height * 0.8), "Bold", WHITE if is_dark(colour) else INK)
    image = Image.new("RGBA", (max(round(height * 1.35), figure.width), height), colour)
    at = (image.width - figure.width) // 2, (height - figure.height) // 2
    image.alpha_composite(figure, at)
    ImageDraw.Draw(image).rectangle((0, 0, image.width - 1, height - 1), outline=INK)
    return image


def swatch(
    colour: Colour, height: int, former: Colour | None = None, waste: bool = False
) -> Image.Image:
    """A patch of a nation's colour for the legend, hatched as the map would have it."""
    image = Image.new("RGBA", (round(height * 1.35) * 2, height * 2), colour)
    if hatching := mesh_colour(colour) if waste else former:
        pattern = stripes((image.height, image.width), height, waste)
        image.paste(hatching, mask=Image.fromarray(pattern))
    image = image.reduce(2)
    ImageDraw.Draw(image).rectangle((0, 0, image.width - 1, height - 1), outline=INK)
    return image
