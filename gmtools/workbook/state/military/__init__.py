"""The state of combat by ratio: its catalogue, and the forces on the map."""

from gmtools.model.game import Game
from gmtools.orders.vocabulary import Vocabulary
from gmtools.workbook.state.binding import Tables


class MilitaryRows:
    def __init__(self, tables: Tables, game: Game) -> None:
        """Read the catalogue."""

    def link(self, names: Vocabulary) -> None:
        """Read the cells that name nations and territories."""

    def write(self) -> None:
        """Write back what has changed."""
