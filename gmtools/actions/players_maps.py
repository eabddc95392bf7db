"""The maps that players write their orders by: the named map, close-ups, and the free land."""

from collections.abc import Collection, Mapping
from functools import cached_property

from gmtools.actions.mapped_book import MappedBook
from gmtools.colours import Colour
from gmtools.core.game import Game
from gmtools.reports.charts import small_png
from gmtools.reports.map.named import NamedMap
from gmtools.reports.map.scene import Scene, Shading
from gmtools.reports.sign_up_form import free_countries, free_land

_FREE: Colour = (166, 212, 150)


class PlayersMaps:
    """All are of the public scene, so no secret can change one. `minors` are not framed."""

    def __init__(self, mapped: MappedBook, scene: Scene, minors: Collection[str]) -> None:
        self._atlas, self._scene, self._minors = mapped.atlas(None, listed=0), scene, minors
        self._mapped, self._territories = mapped, mapped.loaded.game.territories

    @cached_property
    def named(self) -> NamedMap:
        held = [land for land, owner in self._scene.owners.items() if owner not in self._minors]
        return NamedMap(self._atlas, self._scene, self._territories, held, self._mapped.painter)

    def files(self, nations: Mapping[str, str]) -> dict[str, bytes]:
        """The named map and the close-ups, as published. Each nation is given its file's name."""
        played = (nation for nation in nations if nation not in self._minors)
        close_ups = {f"private/{nations[n]}.png": self.named.close_up(n) for n in played}
        return {"public/map-named.png": self.named.png} | {n: c for n, c in close_ups.items() if c}

    def of_free_land(self, game: Game) -> bytes | None:
        """With the names of the land that can be claimed, or else of the countries."""
        lands, countries = free_land(game), set(free_countries(game))
        taken_over = (land.name for land in game.territories.values() if land.owner in countries)
        if not (fills := dict.fromkeys(lands or taken_over, _FREE)):
            return None
        shading = Shading(
            "Free land" if lands else "Free countries", fills, [(_FREE, "Free")], "Taken"
        )
        scene = self._scene.shaded(shading, "")
        if lands:
            return NamedMap(self._atlas, scene, self._territories, ()).png
        return small_png(self._mapped.painter.image(scene))
