"""The text and the small pictures on a map. The font comes with gmtools, so maps look alike."""

import math
import unicodedata
from functools import cache, lru_cache
from importlib.resources import files
from io import BytesIO

from PIL import Image, ImageDraw, ImageFilter, ImageFont

from gmtools.colours import Colour
from gmtools.reports.map.base_map import dots, is_dark, mesh_colour, stripes

Font = ImageFont.FreeTypeFont
INK: Colour = (28, 30, 36)
WHITE: Colour = (255, 255, 255)
_SOLID = [min(255, 6 * level) for level in range(256)]
_SYSTEM_FONTS = (
    *("arial.ttf", "msyh.ttc", "malgun.ttf", "Nirmala.ttf", "Arial Unicode.ttf"),
    *("DejaVuSans.ttf", "NotoSansCJK-Regular.ttc", "wqy-microhei.ttc"),
)
"""Tried in turn for a script that our own font lacks."""


@cache
def _font_file(style: str) -> bytes:
    return (files("font_source_sans_pro") / "files" / f"SourceSansPro-{style}.ttf").read_bytes()


@cache
def _own_font(style: str, size: int) -> Font:
    return ImageFont.truetype(
        BytesIO(_font_file(style)), size, layout_engine=ImageFont.Layout.BASIC
    )


@cache
def _system_font(name: str) -> Font | None:
    try:
        return ImageFont.truetype(name, 16)
    except OSError:
        return None


@lru_cache(maxsize=1 << 14)
def _has(font: Font, character: str) -> bool:
    """A font draws whatever it lacks just as it draws a code that is no character."""
    drawn, missing = font.getmask(character), font.getmask("\uffff")
    return character.isspace() or (drawn.size, bytes(drawn)) != (missing.size, bytes(missing))


def _nearest(character: str, font: Font) -> str:
    """The character, or it without its accents, or `?` for a letter and nothing for a sign."""
    if _has(font, character):
        return character
    plain = "".join(c for c in unicodedata.normalize("NFKD", character) if _has(font, c))
    return plain or ("?" if character.isalnum() else "")


def typeset(text: str, style: str, size: int) -> tuple[str, Font]:
    """The text as it can be drawn, and a font that has its letters."""
    own = _own_font(style, 16)
    if text.isascii() or all(_has(own, character) for character in text):
        return text, _own_font(style, size)
    if any(c.isalpha() and not _has(own, c) for c in text):
        for font in filter(None, map(_system_font, _SYSTEM_FONTS)):
            if all(_has(font, character) for character in text):
                return text, font.font_variant(size=size)
    return "".join(_nearest(c, own) for c in text).strip() or "?", _own_font(style, size)


def can_write(text: str) -> bool:
    """Whether no letter would come out as a question mark."""
    return typeset(text, "Semibold", 16)[0].count("?") == text.count("?")


def shorten(text: str, longest: int) -> str:
    return text if len(text) <= longest else text[: longest - 1].rstrip() + "…"


def in_two_lines(text: str) -> str:
    """Broken at the space or hyphen that is nearest to its middle, if it has one."""
    breaks = [n + 1 for n, character in enumerate(text[:-1]) if character in " -"]
    at = min(breaks, key=lambda n: abs(2 * n - 1 - len(text)), default=0)
    return f"{text[:at].rstrip()}\n{text[at:]}" if at else text


@lru_cache(maxsize=4096)
def measure(text: str, size: int, style: str = "Semibold") -> tuple[int, int]:
    """The width and height of the text, in pixels."""
    text, font = typeset(text, style, size)
    lines = text.split("\n")
    return round(max(map(font.getlength, lines))) + 2, size * len(lines) + 2


@lru_cache(maxsize=2048)
def text_image(
    text: str,
    size: int,
    style: str = "Semibold",
    ink: Colour = INK,
    halo: Colour | None = None,
    on_pattern: bool = False,
) -> Image.Image:
    """Centred lines on a clear ground, which is 3 pixels larger all round than they measure."""
    width, height = measure(text, size, style)
    text, font = typeset(text, style, size)
    letters = Image.new("L", (width + 6, height + 6))
    for number, line in enumerate(text.split("\n")):
        at = letters.width // 2, round(4 + size * (number + 0.8))
        ImageDraw.Draw(letters).text(at, line, 255, font, "ms")
    sprite = Image.new("RGB", letters.size, halo or ink)
    sprite.paste(ink, mask=letters)
    if halo:  # A blur made solid, which is much quicker than the font's own outline.
        spread = (0.8 if size < 15 else 1.4) + 0.9 * on_pattern
        letters = letters.filter(ImageFilter.BoxBlur(spread)).point(_SOLID)
    sprite.putalpha(letters)
    return sprite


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


@lru_cache(maxsize=256)
def block(colour: Colour, text: str, height: int) -> Image.Image:
    """The block that marks a fleet, with its number of ships."""
    figure = text_image(text, round(height * 0.8), "Bold", WHITE if is_dark(colour) else INK)
    image = Image.new("RGBA", (max(round(height * 1.35), figure.width), height), colour)
    at = (image.width - figure.width) // 2, (height - figure.height) // 2
    image.alpha_composite(figure, at)
    ImageDraw.Draw(image).rectangle((0, 0, image.width - 1, height - 1), outline=INK)
    return image


@lru_cache(maxsize=512)
def swatch(
    colour: Colour,
    height: int,
    former: Colour | None = None,
    waste: bool = False,
    overlord: Colour | None = None,
) -> Image.Image:
    """A patch of a nation's colour for the legend, hatched as the map would have it."""
    image = Image.new("RGBA", (round(height * 1.35) * 2, height * 2), colour)
    if hatching := mesh_colour(colour) if waste else former:
        pattern = stripes((image.height, image.width), height, waste)
        image.paste(hatching, mask=Image.fromarray(pattern))
    if overlord:
        image.paste(
            overlord, mask=Image.fromarray(dots((image.height, image.width), height * 2 // 3))
        )
    image = image.reduce(2)
    ImageDraw.Draw(image).rectangle((0, 0, image.width - 1, height - 1), outline=INK)
    return image
