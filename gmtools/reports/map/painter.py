"""Puts a map and its legend together, and saves it as a picture or an animation."""

import io
import math
from collections import Counter
from collections.abc import Collection, Sequence
from itertools import chain

from PIL import Image, ImageDraw

from gmtools import english
from gmtools.colours import NEUTRAL_LAND, SEA, Colour
from gmtools.names import fold
from gmtools.reports.map import symbols
from gmtools.reports.map.atlas import Atlas, inset_of, is_worldwide, view_of
from gmtools.reports.map.base_map import FRONTIER, OUT_OF_PLAY
from gmtools.reports.map.marks import Pane
from gmtools.reports.map.rasters import Box
from gmtools.reports.map.scene import Scene, Shading
from gmtools.reports.map.symbols import ALARM, INK, WHITE, measure, shorten, text_image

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
    entries = []
    for nation in ranked[:_MOST_NATIONS]:
        overlord = scene.overlords.get(nation, "")
        patch = symbols.swatch(scene.colours[nation], size, overlord=scene.colours.get(overlord))
        under = f" · puppet of {shorten(overlord, 40)}" if overlord else ""
        entries.append((patch, shorten(nation, 40), f"{held[nation]:,}{under}"))
    if rest := len(ranked[_MOST_NATIONS:]):
        entries.append((Image.new("RGBA", (1, 1)), f"and {english.count(rest, 'other')}", ""))
    return entries


def _shades(shading: Shading, size: int) -> list[Entry]:
    return [(symbols.swatch(colour, size), shorten(words, 40), "") for colour, words in shading.key]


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
        (
            symbols.swatch(NEUTRAL_LAND, size, overlord=_EXAMPLE),
            "Puppet (dots: its overlord)",
            [land for land, owner in scene.owners.items() if owner in scene.overlords],
        ),
    )
    used = [(mark, text, "") for mark, text, places in marks if any(p in shown for p in places)]
    blank = scene.shading.blank if scene.shading else "Neutral"
    return [(symbols.swatch(NEUTRAL_LAND, size), blank, ""), *used]


def _line(entry: Entry, size: int) -> Image.Image:
    symbol, text, figure = entry
    parts = [symbol, text_image(text, size), text_image(figure, size, "Regular", _FAINT)]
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
    sprite = text_image(text, math.floor(size / max(excess * 1.05, 1)), style, ink)
    image = Image.new("RGB", (width, sprite.height), PAPER)
    image.paste(sprite, (-3, 0), sprite)
    return image


def legend(scene: Scene, shown: Collection[str], width: int, unit: float) -> Image.Image:
    """Draw the panel under a map. `shown` is the territories in view, and "" for unused land."""
    size, margin = round(18 * unit), round(22 * unit)
    inner, gap = width - 2 * margin, Image.new("RGB", (1, size // 2), PAPER)
    colours = _shades(scene.shading, size) if scene.shading else _nations(scene, shown, size)
    title = scene.shading.stat if scene.shading else scene.title
    blocks = [
        *([_heading(title, round(32 * unit), "Bold", INK, inner)] if title else []),
        _heading(scene.caption, round(20 * unit), "Regular", _FAINT, inner),
        gap,
        *_columns([_line(entry, size) for entry in colours], inner),
        gap,
        *_columns([_line(entry, size) for entry in _key(scene, shown, size)], inner),
    ]
    panel = Image.new("RGB", (width, sum(block.height for block in blocks) + 2 * margin), PAPER)
    top = margin
    for block in blocks:
        panel.paste(block, (margin, top))
        top += block.height
    return panel


_NARROWEST_LEGEND = 480
_FRAME_MS, _LAST_FRAME_MS = 1200, 3600


class Painter:
    """Paints one part of an atlas for any number of turns. `names` is for territories' names.

    It borrows what it can from a painter that is `like` it.
    """

    def __init__(
        self, atlas: Atlas, box: Box, width: int | None, names: bool, like: "Painter | None" = None
    ) -> None:
        view, self._names = view_of(atlas, box, width, names), names
        self._width = max(view.size[0], _NARROWEST_LEGEND)
        self._unit = min(max(max(view.size) / 2000, 0.75), 2.5)
        worldwide = not atlas.artwork and is_worldwide(atlas, box)
        zoomed = min(0.9 + view.scale / 8, 1.5) if view.scale > 1 else 0
        marks = min(self._unit, 1) if worldwide else max(self._unit, zoomed)
        if names and atlas.artwork:
            marks = min(marks, max(view.scale / atlas.scale_for_names, 1))
        self._main: Pane = Pane(atlas, view, marks, like._main if like else None)
        inset = inset_of(atlas, self._width * 2 // 5) if worldwide and self._width >= 1200 else None
        self._inset = Pane(atlas, inset, marks * 1.1) if inset else None
        self.panes = [pane for pane in (self._main, self._inset) if pane]

    def unnamed(self) -> list[str]:
        """The land whose names found no room on the last map."""
        return sorted({*self._main.unnamed} - self._named_in_inset())

    def _named_in_inset(self) -> set[str]:
        return self._inset.named() if self._inset else set()

    def _legend(self, scene: Scene) -> Image.Image:
        width = self._width - (self._inset.size[0] if self._inset else 0)
        larger = 1.3 if self._inset and not self._names else 1
        return legend(scene, self._main.shown, width, self._unit * larger)

    def _paint(self, scene: Scene, panel: Image.Image, panel_height: int) -> Image.Image:
        top = self._main.size[1]
        height = top + max(panel_height, self._inset.size[1] if self._inset else 0)
        image = Image.new("RGB", (self._width, height), PAPER)
        image.paste(panel, (0, top))
        draw = ImageDraw.Draw(image)
        if self._inset:
            image.paste(self._inset.paint(scene, self._names), (panel.width, top))
            corner = self._width + 1, top + self._inset.size[1] + 1
            draw.rectangle(((panel.width, top), corner), outline=FRONTIER, width=2)
        image.paste(self._main.paint(scene, self._names, self._named_in_inset()))
        draw.rectangle((0, top, self._width, top + 1), FRONTIER)
        return image

    def image(self, scene: Scene) -> Image.Image:
        panel = self._legend(scene)
        return self._paint(scene, panel, panel.height)

    def png(self, scene: Scene) -> bytes:
        return as_png(self.image(scene))

    def gif(self, scenes: Sequence[Scene]) -> bytes:
        """The frames share one size and one palette, so that only what changes moves."""
        tallest = max(self._legend(scene).height for scene in scenes)
        last = self._paint(scenes[-1], self._legend(scenes[-1]), tallest)
        earlier = (self._paint(scene, self._legend(scene), tallest) for scene in scenes[:-1])
        palette, flat = _palette(last, scenes), Image.Dither.NONE
        first, *rest = (
            each.quantize(palette=palette, dither=flat) for each in chain(earlier, [last])
        )
        durations, data = [_FRAME_MS] * len(rest) + [_LAST_FRAME_MS], io.BytesIO()
        first.save(
            data,
            "GIF",
            save_all=True,
            append_images=rest,
            duration=durations,
            loop=0,
            optimize=False,
        )
        return data.getvalue()


def _palette(sample: Image.Image, scenes: Sequence[Scene]) -> Image.Image:
    """The flat colours exactly, and the sample's blends in what room is left."""
    shades = [colour for scene in scenes if scene.shading for colour, _ in scene.shading.key]
    nations = shades or [colour for scene in scenes for colour in scene.colours.values()]
    exact = list(dict.fromkeys((SEA, NEUTRAL_LAND, PAPER, INK, WHITE, ALARM, *nations)))[:200]
    blends = sample.quantize(256 - len(exact), Image.Quantize.FASTOCTREE).getpalette() or []
    palette = Image.new("P", (1, 1))
    palette.putpalette([*(channel for colour in exact for channel in colour), *blends][:768])
    return palette


def as_png(image: Image.Image) -> bytes:
    data = io.BytesIO()
    image.save(data, "PNG", compress_level=2)
    return data.getvalue()
