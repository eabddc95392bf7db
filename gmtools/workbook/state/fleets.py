"""Fleets."""

from gmtools.model.game import Game
from gmtools.orders.slots import Vocabulary
from gmtools.workbook.sheets.world import Fleets
from gmtools.workbook.state.binding import Tables


def check_fleets(tables: Tables, game: Game, names: Vocabulary) -> None:
    for row in tables[Fleets].complete_rows():
        row.name(Fleets.nation, names.nations)
        zone = row.name(Fleets.zone, names.territories)
        if zone and not game.territories[zone].is_sea:
            row.problem(Fleets.zone, f"{zone} is land. Name a sea zone.")
