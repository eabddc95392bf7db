"""Everything that is written about one finished turn, from one reading of the workbook."""

import io
from functools import cached_property
from pathlib import Path

from gmtools.actions import past
from gmtools.actions.books import Book, OpenBook, PathLike
from gmtools.actions.templating import SETTINGS, built_in, named_in, read_template
from gmtools.model.publishing import Format
from gmtools.model.records import Snapshot
from gmtools.names import NameIndex, squeeze
from gmtools.problems import InputError, Problem
from gmtools.reports import posts
from gmtools.reports.dice.appendix import appendix
from gmtools.reports.markup import FORMATS, Markup, markup_for
from gmtools.reports.page import Picture, page
from gmtools.reports.render import Template, compiled
from gmtools.reports.series import all_series, public_figures, under_last_names
from gmtools.reports.variables import Edition
from gmtools.reports.view import NationView, PastTurn, Reader, View
from gmtools.workbook.gamebook import open_settings
from gmtools.workbook.sheets import publishing as declared
from gmtools.workbook.sheets.world import Nations
from gmtools.workbook.state.binding import Tables
from gmtools.workbook.state.news import read_news


def _names(tables: Tables, world: Snapshot) -> NameIndex:
    """The nations of that turn. One that has been renamed since goes by its new name too."""
    rows = tables.apart(Nations).rows
    now = {squeeze(alias): row[Nations.nation] for row in rows for alias in row[Nations.aliases]}
    named = ((n.name, (*n.aliases, now.get(squeeze(n.name), n.name))) for n in world.nations)
    return NameIndex("nation", named, "Use its full name.")


class Newsroom:
    """`template` and `limit` override the workbook's settings."""

    def __init__(
        self, book: Book, turn: int | None, template: PathLike | None, limit: int | None
    ) -> None:
        self._book, self.opened = book, OpenBook(book)
        self.file = self.opened.file
        tables, self._settings = open_settings(self.opened.host)
        self._template, self._limit = template, limit
        self._templates: dict[tuple[str, Format], Template] = {}
        record = past.finished_turn(tables, turn)
        assert record.snapshot
        self.turn, self._turns = record.turn, past.finished_turns(tables)
        self.names = _names(tables, record.snapshot)
        articles = read_news(tables, self.turn, self.turn == next(iter(self._turns)), self.names)
        tables.findings.problems += past.short_limits(self._settings, limit)
        tables.findings.stop_on_problems()
        self.warnings = [*self.opened.warnings(), *tables.findings.warnings]
        before = self._world(self.turn - 1)
        self.past = PastTurn(
            record, before, past.privacy(self._settings, record.snapshot), articles
        )
        self._dice = appendix(record)
        self._warn_of_treasuries()

    def _warn_of_treasuries(self) -> None:
        orders = (o for dossier in self.past.record.dossiers.values() for o in dossier.orders)
        if not self.past.private.treasury and any(order.secret for order in orders):
            message = "players can work out this turn's secret spending from the treasuries."
            self.warnings.append(Problem(self._settings.where(declared.SHOW_TREASURY), message))

    def markup(self, format: str | None) -> Markup:
        return markup_for(format) if format else FORMATS[self._settings[declared.UPDATE_FORMAT]]

    def limit(self, markup: Markup) -> int:
        """Post Limit is that of the GM's own forum, so it never raises another platform's."""
        typed = self._settings[declared.POST_LIMIT]
        if self._limit is not None or typed is None:
            return markup.limit if self._limit is None else self._limit
        if markup is self.markup(None):
            return typed
        return min(filter(None, (typed, markup.limit)), default=0)

    def posts(self, reader: Reader, markup: Markup) -> list[str]:
        """The update, a nation's briefing, or the GM's edition. A page is never split."""
        view, rolls = View(self.past, reader), self._settings[declared.SHOW_ROLLS]
        is_page = markup.format is Format.HTML
        edition = Edition(view, markup.format, rolls or reader.gm, self._dice)
        kinds = ["briefing"] if reader.nation else ["update"]
        kinds += ["gm"] if reader.gm and not self._template else []
        text = "\n".join(self._compiled(kind, markup).render(edition) for kind in kinds)
        if not is_page:
            return posts.split(text, markup, self.limit(markup))
        title = ", ".join(filter(None, (reader.nation, view.title, f"turn {self.turn}")))
        return [
            page(text, title) if reader.nation else page(text, title, self._small_map, self.charts)
        ]

    def _compiled(self, kind: str, markup: Markup) -> Template:
        if (kind, markup.format) not in self._templates:
            own = (
                Path(self._template)
                if self._template
                else named_in(self._settings, kind, self.file)
            )
            path = own or built_in(kind)
            self._templates[kind, markup.format] = compiled(read_template(path), path.name, markup)
        return self._templates[kind, markup.format]

    def inputs(self) -> list[Path]:
        """The GM's templates, which no output may replace."""
        if self._template:
            return [Path(self._template)]
        named = (named_in(self._settings, kind, self.file) for kind in SETTINGS)
        return list(filter(None, named))

    def _world(self, turn: int) -> Snapshot | None:
        """An earlier turn that is damaged costs only its place in the charts."""
        try:
            return self._turns[turn].unpack().snapshot if turn in self._turns else None
        except InputError as error:
            self.warnings += [p for p in error.problems if p not in self.warnings]
            return None

    @cached_property
    def _worlds(self) -> dict[int, Snapshot]:
        earlier = (turn for turn in sorted(self._turns) if turn < self.turn)
        worlds = {turn: world for turn in earlier if (world := self._world(turn))}
        return under_last_names(worlds | {self.turn: self.past.world})

    @cached_property
    def figures(self) -> dict[int, list[NationView]]:
        """Each turn's, up to this one."""
        return public_figures(self._worlds, self.past.private)

    @cached_property
    def map(self) -> Picture | None:
        """A game may have no map, and the rest is published all the same."""
        from gmtools.actions.mapping import draw_map  # Slow to import, and a post has no pictures.

        try:
            drawn = draw_map(self._book, turn=self.turn)
        except InputError as error:
            first = error.problems[0]
            self.warnings.append(Problem(first.where, f"the map is left out: {first.message}"))
            return None
        self.warnings += [warning for warning in drawn.warnings if warning not in self.warnings]
        return Picture("map", f"The world after turn {self.turn}", drawn.data)

    @cached_property
    def _small_map(self) -> Picture | None:
        from PIL import Image

        from gmtools.reports.charts import small_png

        return self.map and self.map._replace(png=small_png(Image.open(io.BytesIO(self.map.png))))

    @cached_property
    def charts(self) -> list[Picture]:
        from gmtools.reports.charts import chart_png
        from gmtools.reports.map.scene import palette

        colours, minors = palette(self._worlds.values()), View(self.past).minors
        return [
            Picture(f"chart-{series.key}", series.title, chart_png(series, colours, minors))
            for series in all_series(self.figures, self.past.world.currency)
        ]
