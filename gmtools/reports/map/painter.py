"""Puts a map together, and saves it as a picture or an animation."""

import io
from collections.abc import Collection, Sequence

from PIL import Image, ImageDraw

from gmtools.colours import NEUTRAL_LAND, SEA
from gmtools.reports.map.atlas import Atlas, Box
from gmtools.reports.map.ground import FRONTIER, Ground
from gmtools.reports.map.legend import PAPER, legend
from gmtools.reports.map.lettering import INK, WHITE
from gmtools.reports.map.marks import Marker, sites_in
from gmtools.reports.map.scene import Scene
from gmtools.reports.map.symbols import ALARM
from gmtools.reports.map.views import View, inset_of, is_worldwide, view_of

_NARROWEST_LEGEND = 480
_FRAME_MS, _LAST_FRAME_MS = 1200, 3600


class _Pane:
    """One view of an atlas."""

    def __init__(self, atlas: Atlas, view: View, unit: float) -> None:
        self.size, self._unit = view.size, unit
        self._ground = Ground(atlas, view, unit)
        self._sites = sites_in(atlas, view, self._ground)
        places = (atlas.places[label] for label in self._ground.extents if label)
        self.shown = {place.name for place in places if place.name or not place.is_sea}
        self.unnamed: list[str] = []

    def named(self) -> set[str]:
        return {n for n, site in self._sites.items() if not site.is_glimpsed} - {*self.unnamed}

    def paint(self, scene: Scene, names: bool, elsewhere: Collection[str] = ()) -> Image.Image:
        """`elsewhere` is the land that another pane names."""
        image = self._ground.paint(scene)
        marker = Marker(image, self._ground, self._sites, self._unit)
        marker.put_symbols(scene)
        if names:
            marker.name_territories(scene, elsewhere)
        else:
            marker.name_nations(scene, elsewhere)
        self.unnamed = marker.unnamed
        return image


class Painter:
    """Paints one part of an atlas for any number of turns. `names` is for territories' names."""

    def __init__(self, atlas: Atlas, box: Box, width: int | None, names: bool) -> None:
        view, self._names = view_of(atlas, box, width, names), names
        self._width = max(view.size[0], _NARROWEST_LEGEND)
        self._unit = min(max(max(view.size) / 2000, 0.75), 2.5)
        worldwide = not atlas.artwork and is_worldwide(atlas, box)
        zoomed = min(0.9 + view.scale / 8, 1.5) if view.scale > 1 else 0
        marks = min(self._unit, 1) if worldwide else max(self._unit, zoomed)
        self._main = _Pane(atlas, view, marks)
        inset = inset_of(atlas, self._width * 2 // 5) if worldwide and self._width >= 1200 else None
        self._inset = _Pane(atlas, inset, marks * 1.1) if inset else None

    def unnamed(self) -> list[str]:
        """The land whose names found no room on the last map."""
        return sorted({*self._main.unnamed} - self._named_in_inset())

    def _named_in_inset(self) -> set[str]:
        return self._inset.named() if self._inset else set()

    def _legend(self, scene: Scene) -> Image.Image:
        width = self._width - (self._inset.size[0] if self._inset else 0)
        return legend(scene, self._main.shown, width, self._unit * (1.3 if self._inset else 1))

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

    def png(self, scene: Scene) -> bytes:
        panel = self._legend(scene)
        return as_png(self._paint(scene, panel, panel.height))

    def gif(self, scenes: Sequence[Scene]) -> bytes:
        """The frames share one size and one palette, so that only what changes moves."""
        tallest = max(self._legend(scene).height for scene in scenes)
        last = self._paint(scenes[-1], self._legend(scenes[-1]), tallest)
        palette = _palette(last, scenes)
        earlier = (self._paint(scene, self._legend(scene), tallest) for scene in scenes[:-1])
        frames = [frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in earlier]
        frames.append(last.quantize(palette=palette, dither=Image.Dither.NONE))
        durations = [_FRAME_MS] * (len(frames) - 1) + [_LAST_FRAME_MS]
        data = io.BytesIO()
        frames[0].save(
            data,
            "GIF",
            save_all=True,
            append_images=frames[1:],
            duration=durations,
            loop=0,
            optimize=False,
        )
        return data.getvalue()


def _palette(sample: Image.Image, scenes: Sequence[Scene]) -> Image.Image:
    """The flat colours exactly, and the sample's blends in what room is left."""
    nations = (colour for scene in scenes for colour in scene.colours.values())
    exact = list(dict.fromkeys((SEA, NEUTRAL_LAND, PAPER, INK, WHITE, ALARM, *nations)))[:200]
    blends = sample.quantize(256 - len(exact), Image.Quantize.FASTOCTREE).getpalette() or []
    palette = Image.new("P", (1, 1))
    palette.putpalette([*(channel for colour in exact for channel in colour), *blends][:768])
    return palette


def as_png(image: Image.Image) -> bytes:
    data = io.BytesIO()
    image.save(data, "PNG", compress_level=4)
    return data.getvalue()
