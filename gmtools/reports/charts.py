"""Draws a stat over the turns, with the nations that stand out in colour."""

import io
from collections.abc import Collection, Mapping, Sequence
from typing import Any

from matplotlib import style
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.ticker import MaxNLocator
from PIL import Image

from gmtools.colours import Colour, as_hex
from gmtools.reports.map import lettering
from gmtools.reports.series import Series

NAMED = 10
_INK, _FAINT, _GRID = "#1c1e24", "#c9ccd2", "#e8e9ec"
_LABEL_SIZE = 11.5


def chart_png(series: Series, colours: Mapping[str, Colour], minors: Collection[str]) -> bytes:
    """Lines, or bars while there is only one turn. Of satisfaction, the lowest are named."""
    turns = sorted({turn for line in series.values.values() for turn in line})
    sign = 1 if series.key == "satisfaction" else -1
    last = {name: line[turns[-1]] for name, line in series.values.items() if turns[-1] in line}
    played = [name for name in last if name not in minors]
    chosen = sorted(played, key=lambda name: (sign * last[name], name))[:NAMED]
    named = {name: last[name] for name in sorted(chosen, key=lambda name: -last[name])}
    inks = {name: _ink(colours[name]) for name in named}
    with style.context(["default", {"font.size": _LABEL_SIZE, "text.parse_math": False}]):
        figure = Figure(figsize=(6.4, 4.2), dpi=130)
        canvas, axes = FigureCanvasAgg(figure), figure.add_subplot()
        axes.spines[:].set_visible(False)
        axes.tick_params(length=0, colors=_INK)
        axes.set_axisbelow(True)
        if len(turns) == 1:
            _bars(axes, named, inks)
            figure.subplots_adjust(0.34, 0.04, 0.9, 0.84)
        else:
            _lines(axes, series, named, inks)
            figure.subplots_adjust(0.1, 0.13, 0.62, 0.84)
        figure.text(0.03, 0.93, series.title, size=15, weight="bold", color=_INK)
        figure.text(0.03, 0.875, _scope(turns, len(named), len(played), sign), color="#5a5f69")
        canvas.draw()  # type: ignore[no-untyped-call]
    size, pixels = canvas.get_width_height(), canvas.buffer_rgba()  # type: ignore[no-untyped-call]
    return small_png(Image.frombytes("RGBA", size, bytes(pixels)))


def small_png(image: Image.Image) -> bytes:
    """In 256 colours, which a page can carry."""
    data = io.BytesIO()
    image.convert("RGB").quantize(method=Image.Quantize.FASTOCTREE).save(data, "PNG")
    return data.getvalue()


def _scope(turns: Sequence[int], named: int, nations: int, sign: int) -> str:
    span = f"Turn {turns[0]}" if len(turns) == 1 else f"Turns {turns[0]} to {turns[-1]}"
    if named == nations:
        return span
    which = "lowest" if sign > 0 else "highest"
    return f"{span}: the {named} {which} of {nations:,} players"


def _ink(colour: Colour) -> str:
    """A pale colour is darkened until it shows on white."""
    red, green, blue = colour
    shade = min(1.0, 175 / max(1.0, 0.3 * red + 0.59 * green + 0.11 * blue))
    return as_hex((int(red * shade), int(green * shade), int(blue * shade)))


def _label(axes: Axes, name: str, suffix: str, place: tuple[float, float], align: str) -> None:
    """`place` is in parts of the axes. The font is one that has the name's letters."""
    text, font = lettering.typeset(lettering.shorten(name, 22) + suffix, "Regular", 16)
    face = FontProperties(fname=str(font.path), size=_LABEL_SIZE + 1)
    axes.text(*place, text, font=face, ha=align, va="center", color=_INK, transform=axes.transAxes)


def _bars(axes: Axes, named: Mapping[str, float], inks: Mapping[str, str]) -> None:
    rows = max(len(named), 5)
    bars = axes.barh(range(len(named)), list(named.values()), 0.7, color=list(inks.values()))
    axes.bar_label(bars, [f"{value:,.0f}" for value in named.values()], padding=4, color=_INK)
    axes.set(xticks=[], yticks=[], ylim=(rows - 0.5, -0.5), xlim=(0, max(1, *named.values())))
    for row, name in enumerate(named):
        _label(axes, name, "", (-0.02, 1 - (row + 0.5) / rows), "right")


def _lines(axes: Axes, series: Series, named: Mapping[str, float], inks: Mapping[str, str]) -> None:
    for name, line in series.values.items():
        look = (inks[name], 2.2, 3) if name in named else (_FAINT, 0.8, 2)
        axes.plot(list(line), list(line.values()), color=look[0], linewidth=look[1], zorder=look[2])
    axes.margins(x=0)
    axes.grid(axis="y", color=_GRID)
    axes.set_xlabel("Turn", color=_INK)
    axes.xaxis.set_major_locator(MaxNLocator(8, integer=True))
    axes.yaxis.set_major_locator(MaxNLocator(6, integer=True))
    low, high = axes.get_ylim()
    ends = [(value - low) / (high - low) for value in named.values()]
    for name, end, height in zip(named, ends, _spread(ends), strict=True):
        leader: dict[str, Any] = {
            "color": inks[name],
            "transform": axes.transAxes,
            "clip_on": False,
        }
        axes.plot([1, 1.08], [end, height], linewidth=0.8, **leader)
        axes.plot([1.08], [height], marker="o", markersize=6, **leader)
        _label(axes, name, f"  {named[name]:,.0f}", (1.11, height), "left")


def _spread(heights: Sequence[float], gap: float = 0.075) -> list[float]:
    """Heights from the top down, moved apart as little as will keep labels from touching."""
    placed: list[float] = []
    for rank, height in enumerate(heights):
        floor = (len(heights) - 1 - rank) * gap
        placed.append(max(floor, min(height, placed[-1] - gap if placed else 1.0)))
    return placed
