"""Territories."""

from gmtools import limits
from gmtools.core.game import NEUTRAL, Game, Territory
from gmtools.names import fold
from gmtools.posts.orders.vocabulary import Vocabulary
from gmtools.workbook.sheets.world import Terrain, Territories
from gmtools.workbook.state.binding import Tables, named_rows, read_fields, write_fields

_NO_OWNER = {"neutral", "none", "nobody", "unclaimed", "npc", "-", "—", "–"}


class TerritoryRows:
    def __init__(self, tables: Tables, game: Game) -> None:
        self._game = game
        self.rows = named_rows(tables[Territories], Territories.territory, limits.TERRITORIES)
        for name, row in self.rows.items():
            latitude, longitude = row[Territories.latitude], row[Territories.longitude]
            game.territories[name] = Territory(
                name=name,
                is_sea=row[Territories.kind] is Terrain.SEA,
                centre=None if latitude is None or longitude is None else (latitude, longitude),
                aliases=row[Territories.aliases],
                **read_fields(row, Territory),
            )

    def link(self, names: Vocabulary) -> None:
        """Read the cells that refer to other rows. Capitals must be known by now."""
        game = self._game
        borders: dict[str, set[str]] = {name: set() for name in self.rows}
        for name, row in self.rows.items():
            territory, owner = game.territories[name], row[Territories.owner]
            if fold(owner) in _NO_OWNER and not names.nations.named(owner):
                row.understand(Territories.owner, NEUTRAL)
            territory.owner = row.name(Territories.owner, names.nations)
            if territory.is_sea and territory.owner:
                row.problem(Territories.owner, "a sea zone has no owner. Clear this cell.")
            territory.sympathy = row.names(Territories.sympathy, names.nations)
            for other in row.names(Territories.borders, names.territories):
                borders[name].add(other)
                borders[other].add(name)
        for name, row in self.rows.items():
            territory, level = game.territories[name], row[Territories.shipyard]
            territory.borders = frozenset(borders[name] - {name})
            territory.shipyard = game.starting_shipyard(territory) if level is None else level

    def found_capital(self, name: str) -> None:
        """CW-12: a blank Shipyard cell at a new nation's capital stands for the capital's level."""
        territory = self._game.territories[name]
        if self.rows[name][Territories.shipyard] is None and self._game.coasts(territory):
            territory.shipyard = self._game.rules.industry.capital_shipyard

    def write(self) -> None:
        for name, row in self.rows.items():
            territory = self._game.territories[name]
            taken = territory.shipyard and territory.owner != row[Territories.owner]
            row.put(Territories.owner, territory.owner)
            write_fields(row, territory)
            # A blank stays blank while the land keeps its owner and the level that it stands for.
            typed = row[Territories.shipyard] is not None
            if typed or taken or territory.shipyard != self._game.starting_shipyard(territory):
                row.put(Territories.shipyard, territory.shipyard)
