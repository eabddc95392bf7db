"""Finds the picture that a game is played on, and its territories in that picture."""

from pathlib import Path

from gmtools import english
from gmtools.actions.books import Book, OpenBook, PathLike
from gmtools.actions.inputs import protect_inputs
from gmtools.hosts import files, outputs
from gmtools.problems import InputError, Problem, Unreadable, quote
from gmtools.reports.map.atlas import Atlas
from gmtools.reports.map.pictures import open_picture
from gmtools.reports.map.spots import mark_spots
from gmtools.reports.map.tracing import Pin, Tracing
from gmtools.reports.map.world import stock_world
from gmtools.workbook.gamebook import GameBook
from gmtools.workbook.sheets.rules import MAP_IMAGE
from gmtools.workbook.sheets.world import Territories
from gmtools.workbook.state.points import POINTS


class MappedBook:
    """A workbook and its picture. `image` overrides the Map Image setting."""

    def __init__(self, book: Book, image: PathLike | None) -> None:
        self.opened = OpenBook(book)
        self.loaded = GameBook(self.opened.host, with_orders=False)
        self.rows = self.loaded.territories.rows
        self.warnings = self.opened.warnings()
        self.file = self.opened.file
        self._where = "--image" if image else self.loaded.settings.where(MAP_IMAGE)
        self.picture = Path(image) if image else self._named_picture()

    def _named_picture(self) -> Path | None:
        typed = files.typed_path(self.loaded.settings[MAP_IMAGE])
        if not typed:
            return None
        if self.opened.folder is None and not Path(typed).is_absolute():
            raise self.complaint(
                "the workbook has no folder on this computer. Give the picture's full path."
            )
        return (self.opened.folder or Path()) / typed

    def complaint(self, message: str) -> InputError:
        return InputError([Problem(self._where, message)])

    def protect_picture(self, output: Path) -> None:
        protect_inputs(output, self.loaded.settings, self.file, picture=self.picture)

    def warn(self, warnings: list[Problem], noun: str, listed: int = 10) -> None:
        """A long run of one kind of warning is cut short."""
        self.warnings += warnings[:listed]
        if rest := len(warnings[listed:]):
            self.warnings.append(Problem("", f"The same goes for {english.count(rest, noun)}."))

    def atlas(self, spots: Path | None, listed: int) -> Atlas:
        """Whatever is amiss on a GM's own map is marked on a picture that is saved as `spots`.

        Of the regions that have no point, the `listed` largest get a warning each.
        """
        if self.picture:
            return self._traced(self.picture, spots, listed)
        atlas = stock_world(self.loaded.game.territories.values())
        if not atlas.names():
            raise self.complaint(
                "none of this game's territories is on the stock world, so there is nothing to"
                " paint. To use a map of your own, name its file as Map Image on Settings, and"
                " fill in Map Points on Territories."
            )
        return atlas

    def _read(self, picture: Path) -> bytes:
        if not picture.is_file():
            raise self.complaint(
                f"there is no picture {quote(picture.name)} in {picture.parent.absolute()}."
                " Check its name, with the ending such as .png."
            )
        try:
            return files.read_bytes(picture)
        except InputError as error:
            raise self.complaint(f"{picture.name}: {error}") from None

    def _traced(self, picture: Path, spots: Path | None, listed: int) -> Atlas:
        try:
            opened = open_picture(self._read(picture))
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
        tracing = Tracing(opened, pins)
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
