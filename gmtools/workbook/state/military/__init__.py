"""The state of combat by ratio: its catalogue, the forces on the map, and their orders."""

from gmtools.core.game import Game
from gmtools.posts.orders.vocabulary import Vocabulary
from gmtools.workbook.sheets.military import TerrainSheet
from gmtools.workbook.state.binding import Tables, rows_about
from gmtools.workbook.state.military.catalogue import read_catalogue
from gmtools.workbook.state.military.forces import ForceRows, ReserveRows
from gmtools.workbook.state.military.standing import StandingRows


class MilitaryRows:
    def __init__(self, tables: Tables, game: Game) -> None:
        self._tables, self._game = tables, game
        self._parts: list[ForceRows | StandingRows | ReserveRows] = []
        read_catalogue(tables, game)

    def link(self, names: Vocabulary) -> None:
        """Read the cells that name nations and territories."""
        kinds = (ForceRows, StandingRows, ReserveRows)
        self._parts = [kind(self._tables, self._game, names) for kind in kinds]
        rows = rows_about(self._tables[TerrainSheet], TerrainSheet.territory, names.territories)
        self._game.military.terrain = {
            name: row[TerrainSheet.feature] for name, row in rows.items()
        }

    def write(self) -> None:
        for part in self._parts:
            part.write()
