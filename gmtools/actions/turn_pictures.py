"""The maps and the charts of one finished turn. Each is drawn when it is first asked for."""

import io
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from gmtools.actions.open_book import OpenBook
from gmtools.core.records import Snapshot
from gmtools.hosts.file_names import file_names
from gmtools.problems import InputError, Problem
from gmtools.reports import stat_series
from gmtools.reports.own_stats import StatView
from gmtools.reports.page import PageImage
from gmtools.reports.standings import Series, all_series, public_figures, world_row
from gmtools.reports.view import PUBLIC, THE_GM, NationView, PastTurn, Reader, TurnView, stats_seen
from gmtools.workbook.gamebook import GameBook

if TYPE_CHECKING:
    from gmtools.actions.mapped_book import MappedBook
    from gmtools.actions.players_maps import PlayersMaps
    from gmtools.reports.map.scene import Scene


class LayerImage(NamedTuple):
    stat: StatView
    image: PageImage


class TurnMaps:
    """`loaded` is the game as it stands, if that has been read. If it `is_edited` since the turn,
    the maps show it and not the turn's own world. What is amiss is added to `warnings`.
    """

    def __init__(
        self,
        opened: OpenBook,
        loaded: GameBook | None,
        past: PastTurn,
        is_edited: bool,
        warnings: list[Problem],
    ) -> None:
        self.opened, self._loaded, self.past = opened, loaded, past
        self.turn, self._is_edited, self.warnings = past.record.turn, is_edited, warnings

    def warn_of_no_map(self, error: InputError) -> None:
        first = error.problems[0]
        warning = Problem(first.where, f"the map is left out: {first.message}")
        self.warnings += [warning] * (warning not in self.warnings)

    @cached_property
    def mapped(self) -> "MappedBook":
        """The one reading of the map that all its pictures share. Raises InputError."""
        from gmtools.actions.mapped_book import MappedBook  # Slow, and a post has no pictures.

        return MappedBook(self.opened, None, self._loaded)

    @cached_property
    def _scene(self) -> "Scene":
        from gmtools.actions.maps import scene_after

        return scene_after(self.mapped, None if self._is_edited else self.turn)

    @cached_property
    def for_players(self) -> "PlayersMaps | None":
        """None if there is no map, or if the game is over."""
        from gmtools.actions.players_maps import PlayersMaps

        is_wanted = self.political and not self.past.ending
        return (
            PlayersMaps(self.mapped, self._scene, TurnView(self.past).minors) if is_wanted else None
        )

    @cached_property
    def political(self) -> PageImage | None:
        """A game may have no map, and the rest is published all the same."""
        from gmtools.actions.maps import draw_political

        try:
            png = draw_political(self.mapped, self._scene)
        except InputError as error:
            self.warn_of_no_map(error)
            return None
        self.warnings += [each for each in self.mapped.warnings if each not in self.warnings]
        return PageImage("map", f"The world after turn {self.turn}", png)

    @cached_property
    def moving(self) -> PageImage | None:
        """Of every turn. Where there is no map at all, the GM has been told so."""
        from gmtools.actions.maps import draw_chronicle

        try:
            data = self.political and draw_chronicle(self.mapped, self.turn, self._is_edited)
        except InputError as error:
            first = error.problems[0]
            message = f"the moving map is left out: {first.message}"
            self.warnings.append(Problem(first.where, message))
            return None
        return PageImage("chronicle", "The world, turn by turn", data) if data else None

    @cached_property
    def layers(self) -> list[LayerImage]:
        """The maps that are shaded by the GM's stats, the hidden ones last."""
        from gmtools.actions.maps import draw_layers

        hidden = [stat for stat in TurnView(self.past, THE_GM).stats if stat.private]
        public, hidden = stat_series.layers(self.past.public_stats), stat_series.layers(hidden)
        if not ((stats := [*public, *hidden]) and self.political):
            return []
        names = [
            *_named("map of", [s.name for s in public]),
            *_named("map of", [s.name for s in hidden]),
        ]
        drawn = draw_layers(self.mapped, self._scene, self.past.world.owners, stats)
        pictures = zip(stats, names, drawn, strict=True)
        return [
            LayerImage(
                stat,
                _small(PageImage(name, f"Map of {stat.name}" + " (hidden)" * stat.private, png)),
            )
            for stat, name, png in pictures
        ]


class TurnCharts:
    """The figures of each turn up to one, and their charts. `worlds` are by turn."""

    def __init__(self, worlds: Mapping[int, Snapshot], past: PastTurn) -> None:
        self._worlds, self.past = worlds, past

    @cached_property
    def figures(self) -> dict[int, list[NationView]]:
        """Each turn's, up to this one."""
        return public_figures(self._worlds, self.past.private)

    def _stats_by_turn(self, reader: Reader) -> dict[int, list[StatView]]:
        return {
            n: stats_seen(world, reader, self.past.private) for n, world in self._worlds.items()
        }

    @cached_property
    def world_rows(self) -> dict[int, dict[str, Any]]:
        """Each turn's date, and its public stats of the world."""
        turns = self._stats_by_turn(PUBLIC).items()
        return {turn: world_row(self._worlds[turn].date, stats) for turn, stats in turns}

    @cached_property
    def public(self) -> list[PageImage]:
        built_in = all_series(self.figures, self.past.world.currency)
        names = [f"chart-{series.key}" for series in built_in]
        return self._drawn(built_in, names) + self._own_charts(self._stats_by_turn(PUBLIC))

    @cached_property
    def hidden(self) -> list[PageImage]:
        """For the GM alone."""
        turns = self._stats_by_turn(THE_GM).items()
        return self._own_charts({n: [s for s in stats if s.private] for n, stats in turns})

    def _own_charts(self, turns: Mapping[int, Sequence[StatView]]) -> list[PageImage]:
        own = stat_series.series(turns)
        return self._drawn(own, _named("chart of", [series.key for series in own]))

    def _drawn(self, charts: Sequence[Series], names: Sequence[str]) -> list[PageImage]:
        from gmtools.reports.charts import chart, small_png
        from gmtools.reports.map.scene import palette

        colours, minors = palette(self._worlds.values()), TurnView(self.past).minors
        return [
            PageImage(name, series.title, small_png(chart(series, colours, minors).image()))
            for series, name in zip(charts, names, strict=True)
        ]


def _small(picture: PageImage) -> PageImage:
    from PIL import Image

    from gmtools.reports.charts import small_png

    return picture._replace(png=small_png(Image.open(io.BytesIO(picture.png))))


def _named(kind: str, stats: Sequence[str]) -> list[str]:
    """A file's name for each, such as `map-of-civic-tech`. Two stats may have one name."""
    safe = file_names(
        [f"{kind} {stat}".lower().replace("-", " ") + "*" * n for n, stat in enumerate(stats)]
    )
    return [name.replace(" ", "-") for name in safe.values()]
