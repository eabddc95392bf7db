"""Unit Types."""

from gmtools.model.game import Game
from gmtools.model.units import UnitType
from gmtools.workbook.sheets.rules import UnitTypes
from gmtools.workbook.state.binding import Tables, named_rows


def read_unit_types(tables: Tables, game: Game) -> None:
    for name, row in named_rows(tables[UnitTypes], UnitTypes.unit).items():
        game.unit_types[name] = UnitType(
            name, row[UnitTypes.arm], row[UnitTypes.cost], row[UnitTypes.aliases]
        )
