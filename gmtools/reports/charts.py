"""Draws a stat over the turns, with the nations that stand out in colour."""

import io
import math
from collections.abc import Collection, Mapping, Sequence
from itertools import count
from typing import NamedTuple

from PIL import Image, ImageDraw

from gmtools.colours import Colour
from gmtools.reports.map import symbols
from gmtools.reports.map.symbols import INK, WHITE
from gmtools.reports.standings import Series

NAMED = 10
WIDTH, HEIGHT = 832, 546
_MARGIN, _TOP = 25, 92
_TEXT_SIZE, _LINE_HEIGHT, _LONGEST_NAME = 23, 29, 256
_MUTED, _FAINT, _GRID = (90, 95, 105), (201, 204, 210), (228, 230, 234)
_FINENESS = 3
"""Pillow's lines have jagged edges, so all is drawn this much larger and then reduced."""

Spot = tuple[float, float]


class Label(NamedTuple):
    """`anchor` is the side of the text that is at `spot`: l, m or r."""

    text: str
    spot: Spot
    anchor: str = "l"
    ink: Colour = INK
    style: str = "Regular"
    size: int = _TEXT_SIZE


class ChartCanvas:
    """Shapes, and labels that go over them."""

    def __init__(self) -> None:
        self.labels: list[Label] = []
        self._shapes = Image.new("RGB", (WIDTH * _FINENESS, HEIGHT * _FINENESS), WHITE)
        self._pen = ImageDraw.Draw(self._shapes)

    def line(self, spots: Sequence[Spot], ink: Colour, width: float) -> None:
        fine = [(x * _FINENESS, y * _FINENESS) for x, y in spots]
        self._pen.line(fine, ink, round(width * _FINENESS), joint="curve")

    def dot(self, spot: Spot, ink: Colour, radius: float) -> None:
        sides = (middle + reach for reach in (-radius, radius) for middle in spot)
        self._pen.ellipse([side * _FINENESS for side in sides], ink)

    def box(self, left: float, top: float, right: float, bottom: float, ink: Colour) -> None:
        """On whole pixels, and at least one across, so that its edges are sharp."""
        x, y = round(left), round(top)
        sides = x, y, max(round(right), x + 1), max(round(bottom), y + 1)
        x, y, far_x, far_y = (side * _FINENESS for side in sides)
        self._shapes.paste(ink, (x, y, far_x, far_y))

    def image(self) -> Image.Image:
        """Ask for it once, when all is drawn."""
        image = self._shapes
        pen = ImageDraw.Draw(image)
        for label in self.labels:
            text, font = symbols.typeset(label.text, label.style, label.size * _FINENESS)
            x, baseline = label.spot[0], round(label.spot[1] + label.size / 3)
            at = x * _FINENESS, baseline * _FINENESS
            pen.text(at, text, label.ink, font, f"{label.anchor}s")
        return image.reduce(_FINENESS)


class _Scale(NamedTuple):
    """Puts the values from `low` to `high` at the pixels from `start` to `end`."""

    low: float
    high: float
    start: float
    end: float

    def __call__(self, value: float) -> float:
        return self.start + (value - self.low) / (self.high - self.low) * (self.end - self.start)


def chart(
    series: Series, colours: Mapping[str, Colour], minors: Collection[str], scope: str = ""
) -> ChartCanvas:
    """Draw one stat as lines, or as bars for a single turn. Of satisfaction, name the lowest.

    `scope` takes the place of the line under the title.
    """
    turns = sorted({turn for line in series.values.values() for turn in line})
    sign = 1 if series.key == "satisfaction" else -1
    places = _places(series)
    last = {name: line[turns[-1]] for name, line in series.values.items() if turns[-1] in line}
    played = [name for name in last if name not in minors]
    chosen = sorted(played, key=lambda name: (sign * last[name], name))[:NAMED]
    named = {name: last[name] for name in sorted(chosen, key=lambda name: -last[name])}
    inks = {name: _ink(colours.get(name, INK)) for name in named}
    drawing = ChartCanvas()
    drawing.labels += [
        Label(
            symbols.shorten(" ".join(series.title.split()), 44),
            (_MARGIN, 28),
            style="Bold",
            size=30,
        ),
        Label(scope or _scope(turns, len(named), len(played), sign), (_MARGIN, 61), ink=_MUTED),
    ]
    if len(turns) == 1:
        _bars(drawing, named, inks, places)
    else:
        _lines(drawing, series, turns, named, inks, places)
    return drawing


_LARGE = 6_000_000


def small_png(image: Image.Image) -> bytes:
    """An image as a PNG of 256 colours, small enough to go inside a page."""
    data, colours = io.BytesIO(), image if image.mode == "RGB" else image.convert("RGB")
    if image.width * image.height > _LARGE:  # Its colours are found sooner in a sample.
        sample = colours.resize((image.width // 3, image.height // 3), Image.Resampling.NEAREST)
        palette = sample.quantize(method=Image.Quantize.FASTOCTREE)
        colours = colours.quantize(palette=palette, dither=Image.Dither.NONE)
    else:
        colours = colours.quantize(method=Image.Quantize.FASTOCTREE)
    colours.save(data, "PNG", compress_level=2)
    return data.getvalue()


def _scope(turns: Sequence[int], named: int, nations: int, sign: int) -> str:
    span = f"Turn {turns[0]}" if len(turns) == 1 else f"Turns {turns[0]} to {turns[-1]}"
    if named == nations:
        return span
    which = "lowest" if sign > 0 else "highest"
    return f"{span}: the {named} {which} of {nations:,} players"


def _ink(colour: Colour) -> Colour:
    """A pale colour is darkened until it shows on white."""
    red, green, blue = colour
    shade = min(1.0, 175 / max(1.0, 0.3 * red + 0.59 * green + 0.11 * blue))
    return int(red * shade), int(green * shade), int(blue * shade)


def _places(series: Series) -> int:
    """The decimals of its figures: no more than they have, nor than make three digits."""
    values = [abs(value) for line in series.values.values() for value in line.values()]
    if not series.has_decimals or not any(values):
        return 0
    most = min(max(0, 2 - math.floor(math.log10(max(values)))), 9)
    return next((n for n in range(most) if all(round(x, n) == x for x in values)), most)


def _figure(value: float, places: int) -> str:
    words = f"{value:.3g}" if abs(value) >= 10**12 else f"{value:z,.{places}f}"
    return words.replace("-", "−")


def _widest(texts: Collection[str]) -> float:
    widths = (symbols.measure(text, _TEXT_SIZE * _FINENESS, "Regular")[0] for text in texts)
    return max(widths, default=0) / _FINENESS


def _fitted(name: str) -> str:
    """On one line, and cut short where it is too wide."""
    whole = " ".join(name.split())
    shorter = (symbols.shorten(whole, longest) for longest in range(60, 0, -1))
    return next(text for text in shorter if _widest([text]) <= _LONGEST_NAME)


def _bars(
    drawing: ChartCanvas, named: Mapping[str, float], inks: Mapping[str, Colour], places: int
) -> None:
    """A bar below zero goes left, and has its figure on the other side of zero."""
    names, figures = list(map(_fitted, named)), [_figure(x, places) for x in named.values()]
    low, high = min([0, *named.values()]), max([0, *named.values()])
    left, right = _MARGIN + _widest(names) + 12, WIDTH - _MARGIN - _widest(figures) - 8
    across = _Scale(low, high if high > low else 1, left, right)
    pitch = (HEIGHT - _MARGIN - _TOP) / max(len(named), 5)
    for row, (name, value) in enumerate(named.items()):
        y, start, end = _TOP + (row + 0.5) * pitch, across(min(value, 0)), across(max(value, 0))
        drawing.box(start, y - 0.35 * pitch, end, y + 0.35 * pitch, inks[name])
        drawing.labels += [
            Label(names[row], (left - 12, y), "r"),
            Label(figures[row], (end + 8, y)),
        ]


def _lines(
    drawing: ChartCanvas,
    series: Series,
    turns: Sequence[int],
    named: Mapping[str, float],
    inks: Mapping[str, Colour],
    places: int,
) -> None:
    names, figures = list(map(_fitted, named)), [_figure(x, places) for x in named.values()]
    key = WIDTH - _MARGIN - _widest(figures) - 12 - _widest(names)
    values = [value for line in series.values.values() for value in line.values()]
    across, up = _axes(drawing, turns, values, key - 48, places)
    for name in [*(name for name in series.values if name not in named), *reversed([*named])]:
        ink, width = (inks[name], 4) if name in named else (_FAINT, 1.4)
        spots = [(across(turn), up(value)) for turn, value in sorted(series.values[name].items())]
        drawing.line(spots, ink, width)
        if len(spots) == 1:
            drawing.dot(spots[0], ink, width + 1)
    ends = [up(value) for value in named.values()]
    for row, (name, y) in enumerate(zip(named, _spread(ends, up.end, up.start), strict=True)):
        drawing.line([(across.end, ends[row]), (key - 15, y)], inks[name], 1.4)
        drawing.dot((key - 15, y), inks[name], 6)
        drawing.labels += [
            Label(names[row], (key, y)),
            Label(figures[row], (WIDTH - _MARGIN, y), "r", style="Semibold"),
        ]


def _axes(
    drawing: ChartCanvas, turns: Sequence[int], values: Sequence[float], right: float, places: int
) -> tuple[_Scale, _Scale]:
    """Draws the grid with its figures, and gives the scales across and up."""
    low, high, unit = min(values), max(values), 10**places
    margin = (high - low) / 20 if (high - low) * unit >= 1 else max(1.2 / unit, abs(high) / 10**9)
    up = _Scale(low - margin, high + margin, HEIGHT - 76, _TOP)
    levels = {n / unit: _figure(n / unit, places) for n in _ticks(up.low * unit, up.high * unit, 8)}
    across = _Scale(turns[0], turns[-1], _MARGIN + _widest(levels.values()) + 10, right)
    for level, figure in levels.items():
        drawing.box(across.start, up(level), across.end, up(level), _GRID)
        drawing.labels.append(Label(figure, (across.start - 10, up(level)), "r", _MUTED))
    room = (across.end - across.start) / (_widest([str(turns[-1])]) + 20)
    for turn in _ticks(turns[0], turns[-1], max(2, min(8, room))):
        drawing.labels.append(Label(str(turn), (across(turn), up.start + 22), "m", _MUTED))
    drawing.labels.append(Label("Turn", ((across.start + right) / 2, up.start + 51), "m", _MUTED))
    return across, up


def _ticks(low: float, high: float, most_steps: float) -> range:
    """Round whole numbers from `low` to `high`."""
    steps = (digit * 10**power for power in count() for digit in (1, 2, 5))
    step = next(step for step in steps if high - low <= step * most_steps)
    return range(math.ceil(low / step) * step, math.floor(high) + 1, step)


def _spread(heights: Sequence[float], top: float, bottom: float) -> list[float]:
    """Heights from the top down, moved apart as little as will keep labels from touching."""
    placed: list[float] = []
    for rank, height in enumerate(heights):
        lowest = bottom - (len(heights) - 1 - rank) * _LINE_HEIGHT
        placed.append(min(lowest, max(height, placed[-1] + _LINE_HEIGHT if placed else top)))
    return placed
