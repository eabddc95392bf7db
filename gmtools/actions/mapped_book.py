"""A workbook with the picture that its game is played on, divided into its territories."""

from functools import cached_property
from pathlib import Path

from gmtools import english
from gmtools.actions.open_book import Book, OpenBook, PathLike
from gmtools.actions.own_files import protect_inputs
from gmtools.actions.stored_files import OwnFile, OwnFiles
from gmtools.core.cell_kinds import POINTS
from gmtools.hosts import files, outputs
from gmtools.problems import InputError, Problem, Unreadable, quote
from gmtools.reports.map.atlas import (
    Atlas,
    in_play,
    stock_world,
)
from gmtools.reports.map.own_map import Pin, TracedMap, mark_spots, open_picture
from gmtools.reports.map.painter import Painter
from gmtools.workbook.gamebook import GameBook
from gmtools.workbook.sheets.rules import MAP_IMAGE
from gmtools.workbook.sheets.world import Territories


class MappedBook:
    """A workbook and its picture. `image` overrides the Map Image setting.

    A caller that has `loaded` the game already saves a second reading.
    """

    def __init__(
        self, book: Book | OpenBook, image: PathLike | None, loaded: GameBook | None = None
    ) -> None:
        self.opened = book if isinstance(book, OpenBook) else OpenBook(book)
        self.loaded = loaded or GameBook(self.opened.host, with_orders=False)
        self.rows = self.loaded.territory_rows
        self.warnings = self.opened.warnings()
        self.file = self.opened.file
        self._where = "--image" if image else self.loaded.settings.where(MAP_IMAGE)
        self._own = OwnFiles(self.opened.host, self.loaded.settings, self.opened.folder)
        self._image = image
        self._atlas: Atlas | None = None

    @cached_property
    def picture(self) -> OwnFile | None:
        found = self._read(Path(self._image)) if self._image else self._own.find(MAP_IMAGE)
        self.warnings += self._own.warnings
        return found

    def complaint(self, message: str) -> InputError:
        return InputError([Problem(self._where, message)])

    def protect_picture(self, output: Path) -> None:
        protect_inputs(output, self._own, self.file, picture=self._image)

    def warn(self, warnings: list[Problem], noun: str, listed: int = 10) -> None:
        """A long run of one kind of warning is cut short."""
        self.warnings += warnings[:listed]
        if rest := len(warnings[listed:]):
            self.warnings.append(Problem("", f"The same goes for {english.count(rest, noun)}."))

    def atlas(self, spots: Path | None, listed: int) -> Atlas:
        """Whatever is amiss on a GM's own map is marked on a picture that is saved as `spots`.

        Of the regions that have no point, the `listed` largest get a warning each.
        It is made once, so only the first call gives warnings.
        """
        if self._atlas is None:
            picture = self.picture
            self._atlas = self._traced(picture, spots, listed) if picture else self._stock()
        return self._atlas

    @cached_property
    def painter(self) -> Painter:
        """Of the usual map, which shows all that the game uses."""
        atlas = self.atlas(None, listed=2)
        return Painter(atlas, in_play(atlas), None, names=False)

    def _stock(self) -> Atlas:
        atlas = stock_world(self.loaded.game.territories.values())
        if not atlas.names():
            raise self.complaint(
                "none of this game's territories is on the stock world, so there is nothing to"
                " paint. To use a map of your own, name its file as Map Image on Settings, and"
                " fill in Map Points on Territories."
            )
        return atlas

    def _read(self, picture: Path) -> OwnFile:
        if not picture.is_file():
            raise self.complaint(
                f"there is no picture {quote(picture.name)} in {picture.parent.absolute()}."
                " Check its name, with the ending such as .png."
            )
        try:
            return OwnFile(picture.name, files.read_bytes(picture), picture)
        except InputError as error:
            raise self.complaint(f"{picture.name}: {error}") from None

    def _traced(self, picture: OwnFile, spots: Path | None, listed: int) -> Atlas:
        try:
            opened = open_picture(picture.data)
        except Unreadable as error:
            raise self.complaint(f"{picture.name} {error}") from None
        territories, column = self.loaded.game.territories, Territories.points
        pins = [
            Pin(name, territories[name].is_sea, point, row.where(column))
            for name, row in self.rows.items()
            for point in row.read_as(column, POINTS)
        ]
        problems = list(self.loaded.findings.problems)
        if not pins:
            message = (
                f"no territory has Map Points. In that column give each a pixel of {picture.name}"
                " that is inside it, across and down, such as 120,45."
            )
            raise InputError(problems or [Problem(self.loaded.tables[Territories].title, message)])
        tracing = TracedMap(opened, pins)
        faults = tracing.faults()
        problems += [fault.problem for fault in faults if fault.stops]
        empty = [fault.problem for fault in faults if not fault.stops]
        self.warn(empty, "other region", listed)
        if faults and spots:
            self.protect_picture(spots)
            kept = outputs.write(spots, mark_spots(tracing, faults))
            told = " ".join([f"The spots are marked on {spots}", *(f"({copy})" for copy in kept)])
            (problems or self.warnings).append(Problem("", told))
        if problems:
            raise InputError(problems, picture=spots.name if faults and spots else "")
        return tracing.atlas()
