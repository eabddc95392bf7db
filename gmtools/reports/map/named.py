"""The map with every name on it, and the close-ups that are cut from it.

To paint each nation's afresh would take longer than all the rest of a turn's publishing. So a
close-up is cut from a pane that is painted already, wherever one has room for the names it needs.
"""

import math
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace

from PIL import Image

from gmtools.core.game import Territory
from gmtools.reports.charts import small_png
from gmtools.reports.map.atlas import (
    NAMED_WORLD_WIDTH,
    Atlas,
    Viewport,
    around,
    close_scale,
    in_play,
)
from gmtools.reports.map.base_map import FRONTIER
from gmtools.reports.map.marks import Pane
from gmtools.reports.map.painter import PAPER, Painter, legend
from gmtools.reports.map.rasters import Box, enclosing
from gmtools.reports.map.scene import Scene

_NAMED, _LONGEST_SIDE = (2400, 2200), 4000
_SMALLEST, _LARGEST = (640, 440), (1100, 850)
"""The least that a close-up measures, and the most that one is painted at, without its legend."""
_MARGIN, _SEAS = 24, 200
"""The room around what is shown, and how far out from the land the name of a sea is looked for."""


class NamedMap:
    """It shows the land `in_focus` and what lies around it, or with none all that the game uses."""

    def __init__(
        self,
        atlas: Atlas,
        scene: Scene,
        territories: Mapping[str, Territory],
        in_focus: Collection[str],
        like: Painter | None = None,
    ) -> None:
        self._atlas, self._scene, self._territories = atlas, scene, territories
        self._drawn = atlas.names()
        lands = self._drawn.intersection(in_focus)
        box = around(atlas, lands, margin=0.08) if lands else in_play(atlas)
        painter = Painter(atlas, box, round(box.width * _scale(atlas, box, _NAMED)), True, like)
        self.png = small_png(painter.image(scene))
        self.panes = painter.panes

    def _land_beside(self, lands: Iterable[str]) -> set[str]:
        known = (self._territories[name] for name in lands if name in self._territories)
        return {n for land in known for n in land.borders if not self._territories[n].is_sea}

    def close_up(self, nation: str) -> bytes | None:
        """Of its homeland and the land beside that. None if it has no land on the map."""
        if not (home := self._homeland(nation)):
            return None
        wanted = (home | self._land_beside(home)) & self._drawn
        closest_first = sorted(self.panes, key=lambda pane: -pane.view.scale)
        pane = next((p for p in closest_first if _serves(p, home, wanted)), None)
        pane = pane or self._paint(home)
        land = enclosing(pane.box_of(name) for name in home if name in pane.shown)
        around_it = Box(
            *(side + step * _SEAS for side, step in zip(land, (-1, -1, 1, 1), strict=True))
        )
        coasts = {n for name in home for n in self._territories[name].borders} & pane.written.keys()
        seas = (n for n in coasts if around_it.holds(pane.written[n][:2]))
        names = (pane.written[name] for name in {*wanted, *seas} & pane.written.keys())
        box = _framed(enclosing([land, *names]), pane.size)
        caption = " · ".join(filter(None, (self._scene.title, self._scene.caption)))
        scene = replace(self._scene, title=nation, caption=caption)
        panel = legend(scene, pane.shown_in(box), max(box.width, _SMALLEST[0]), 0.75)
        image = Image.new("RGB", (panel.width, box.height + panel.height), PAPER)
        image.paste(pane.image.crop(box))
        image.paste(panel, (0, box.height))
        image.paste(FRONTIER, (0, box.height, panel.width, box.height + 2))
        return small_png(image)

    def _homeland(self, nation: str) -> set[str]:
        """Its land that is joined to the capital, or lies near. Distant colonies are left out."""
        held = sorted(n for n, owner in self._scene.owners.items() if owner == nation)
        if not (held := [name for name in held if name in self._drawn]):
            return set()
        anchors = {place.name: place.anchor for place in self._atlas.places.values()}
        capital, reach = self._scene.capitals.get(nation, ""), self._atlas.whole.width / 24
        home = [capital if capital in held else held[0]]
        others = set(held).difference(home)
        near = {name for name in others if math.dist(anchors[name], anchors[home[0]]) < 3 * reach}
        for land in home:
            offshore = (n for n in near & others if math.dist(anchors[n], anchors[land]) < reach)
            home += sorted({*offshore, *(self._land_beside([land]) & others)})
            others.difference_update(home)
        return set(home)

    def _paint(self, home: set[str]) -> Pane:
        box = around(self._atlas, home, margin=0.18)
        if close_scale(box, _LARGEST) < 1:
            box = around(self._atlas, home, margin=0.06)
        view = Viewport(box, _scale(self._atlas, box, _LARGEST))
        (pane := Pane(self._atlas, view, 1)).paint(self._scene, names=True)
        self.panes.append(pane)
        return pane


def _scale(atlas: Atlas, box: Box, size: tuple[int, int]) -> float:
    """That which fits this size, or a larger one if the names need it."""
    scale = close_scale(box, size)
    if atlas.artwork:
        needed = round(2 * atlas.scale_for_names) / 2
        return max(scale, min(needed, _LONGEST_SIDE / max(box.width, box.height)))
    return scale if scale >= 1 else NAMED_WORLD_WIDTH / atlas.whole.width


def _serves(pane: Pane, home: set[str], wanted: set[str]) -> bool:
    """Whether it has all the homeland in view, and names that and all its neighbours."""
    return wanted <= pane.written.keys() and all(map(pane.has_all_of, home))


def _framed(box: Box, size: tuple[int, int]) -> Box:
    """With a margin, and no smaller than a close-up should be, but within the pane."""
    sides = []
    for low, high, least, limit in zip(box[:2], box[2:], _SMALLEST, size, strict=True):
        length = min(max(high - low + 2 * _MARGIN, least), limit)
        start = min(max((low + high - length) // 2, 0), limit - length)
        sides.append((start, start + length))
    (left, right), (top, bottom) = sides
    return Box(left, top, right, bottom)
