"""The panel under a map: its title, the nations' colours, and what each mark means."""

import math
from collections import Counter
from collections.abc import Collection, Sequence

from PIL import Image

from gmtools import english
from gmtools.colours import NEUTRAL_LAND, Colour
from gmtools.names import fold
from gmtools.reports.map import symbols
from gmtools.reports.map.ground import OUT_OF_PLAY
from gmtools.reports.map.lettering import INK, lettered, measure, shorten
from gmtools.reports.map.scene import Scene

PAPER: Colour = (250, 248, 242)
_FAINT: Colour = (104, 108, 116)
_EXAMPLE: Colour = (125, 135, 148)
_MOST_NATIONS = 120
Entry = tuple[Image.Image, str, str]
"""A symbol, its meaning, and a figure to go after that."""


def _nations(scene: Scene, shown: Collection[str], size: int) -> list[Entry]:
    """Those in view, the largest first, each with all the territories that it holds."""
    held = Counter(scene.owners.values())
    present = {scene.owners[land] for land in shown if land in scene.owners}
    present |= {scene.former[land] for land in shown if scene.former.get(land) in scene.colours}
    present |= {fleet.nation for zone in shown for fleet in scene.fleets.get(zone, ())}
    ranked = sorted(present, key=lambda nation: (-held[nation], fold(nation)))
    entries = [
        (symbols.swatch(scene.colours[nation], size), shorten(nation, 40), f"{held[nation]:,}")
        for nation in ranked[:_MOST_NATIONS]
    ]
    if rest := len(ranked[_MOST_NATIONS:]):
        entries.append((Image.new("RGBA", (1, 1)), f"and {english.count(rest, 'other')}", ""))
    return entries


def _key(scene: Scene, shown: Collection[str], size: int) -> list[Entry]:
    marks = (
        (symbols.swatch(OUT_OF_PLAY, size), "Not in this game", ("",)),
        (symbols.capital(size + 2), "Capital", scene.capitals.values()),
        (symbols.battle(size + 5), "Battle", scene.battles),
        (symbols.block(_EXAMPLE, "3", size), "Fleet of 3 ships", scene.fleets),
        (symbols.swatch(NEUTRAL_LAND, size, waste=True), "Wasteland", scene.wasteland),
        (
            symbols.swatch(_EXAMPLE, size, NEUTRAL_LAND),
            "Changed hands (stripes: the former owner)",
            scene.former,
        ),
    )
    used = [(mark, text, "") for mark, text, places in marks if any(p in shown for p in places)]
    return [(symbols.swatch(NEUTRAL_LAND, size), "Neutral", ""), *used]


def _line(entry: Entry, size: int) -> Image.Image:
    symbol, text, figure = entry
    parts = [symbol, lettered(text, size), lettered(figure, size, "Regular", _FAINT)]
    lefts = 0, round(size * 1.6), round(size * 1.6) + parts[1].width
    line = Image.new("RGB", (lefts[2] + parts[2].width + size, round(size * 1.6)), PAPER)
    for part, left in zip(parts, lefts, strict=True):
        line.paste(part, (left, (line.height - part.height) // 2), part)
    return line


def _columns(lines: Sequence[Image.Image], width: int) -> list[Image.Image]:
    """As few rows as will fit, to be read down and then across."""
    for rows in range(1, len(lines) + 1):
        columns = [lines[start : start + rows] for start in range(0, len(lines), rows)]
        widths = [max(line.width for line in column) for column in columns]
        if sum(widths) <= width or len(columns) == 1:
            table = Image.new("RGB", (width, rows * lines[0].height), PAPER)
            for number, line in enumerate(lines):
                table.paste(line, (sum(widths[: number // rows]), number % rows * line.height))
            return [table]
    return []


def _heading(text: str, size: int, style: str, ink: Colour, width: int) -> Image.Image:
    text = shorten(text, 120)
    excess = measure(text, size, style)[0] / width
    sprite = lettered(text, math.floor(size / max(excess * 1.05, 1)), style, ink)
    image = Image.new("RGB", (width, sprite.height), PAPER)
    image.paste(sprite, (-3, 0), sprite)
    return image


def legend(scene: Scene, shown: Collection[str], width: int, unit: float) -> Image.Image:
    """Draw the panel under a map. `shown` is the territories in view, and "" for unused land."""
    size, margin = round(18 * unit), round(22 * unit)
    inner, gap = width - 2 * margin, Image.new("RGB", (1, size // 2), PAPER)
    blocks = [
        *([_heading(scene.title, round(32 * unit), "Bold", INK, inner)] if scene.title else []),
        _heading(scene.caption, round(20 * unit), "Regular", _FAINT, inner),
        gap,
        *_columns([_line(entry, size) for entry in _nations(scene, shown, size)], inner),
        gap,
        *_columns([_line(entry, size) for entry in _key(scene, shown, size)], inner),
    ]
    panel = Image.new("RGB", (width, sum(block.height for block in blocks) + 2 * margin), PAPER)
    top = margin
    for block in blocks:
        panel.paste(block, (margin, top))
        top += block.height
    return panel
