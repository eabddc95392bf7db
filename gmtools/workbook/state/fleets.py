"""Fleets."""

from collections import Counter
from collections.abc import Callable

from gmtools.core.game import Game
from gmtools.core.units import Fleet
from gmtools.names import fold
from gmtools.posts.orders.ships_and_effects import read_ships, write_ships
from gmtools.posts.orders.vocabulary import Vocabulary
from gmtools.problems import Unreadable
from gmtools.workbook.row import Row
from gmtools.workbook.sheets.world import Fleets
from gmtools.workbook.state.binding import Tables, paired


class FleetRows:
    def __init__(self, tables: Tables, game: Game, names: Vocabulary) -> None:
        self._table, self._game = tables[Fleets], game
        rows: dict[tuple[str, str], Row] = {}
        for row in self._table.complete_rows():
            fleet = self._read(row, names)
            first = rows.setdefault((fleet.nation, fold(fleet.name)), row)
            if first is row:
                game.fleets.append(fleet)
            elif fleet.nation:
                message = f"{fleet.nation} also has {fleet.name} in row {first.number}. Rename one."
                row.problem(Fleets.fleet, message)
        self._rows = list(rows.values())
        self._warn_of_excess()

    def _full_hp(self, nation: str) -> Callable[[str], int]:
        return lambda unit: self._game.stats(nation, unit).hp

    def _read(self, row: Row, names: Vocabulary) -> Fleet:
        nation, zone = (
            row.name(Fleets.nation, names.nations),
            row.name(Fleets.zone, names.territories),
        )
        fleet = Fleet(row[Fleets.fleet], nation, zone)
        try:
            fleet.ships = read_ships(
                row[Fleets.ships], names.units, self._game.unit_types, self._full_hp(nation)
            )
        except Unreadable as error:
            row.problem(Fleets.ships, str(error))
        row.understand(Fleets.ships, write_ships(fleet.ships, self._full_hp(nation)))
        if zone and not self._game.territories[zone].is_sea:
            row.problem(Fleets.zone, f"{zone} is land. Name a sea zone.")
        elif fleet.ships and not row.saved(Fleets.zone):
            row.problem(Fleets.zone, "this fleet has ships and no Zone. Name a sea zone.")
        return fleet

    def _warn_of_excess(self) -> None:
        """The GM may have meant it, so it stands."""
        rules, crowds = self._game.rules.fleets, Counter[str]()
        for row, fleet in zip(self._rows, self._game.fleets, strict=True):
            crowds[fleet.zone] += bool(fleet.ships)
            if len(fleet.ships) > rules.ships:
                row.warn(Fleets.ships, f"a fleet holds {rules.ships} ships at most (CW-40).")
            if fleet.ships and crowds[fleet.zone] == rules.in_a_zone + 1:
                row.warn(Fleets.zone, f"a zone holds {rules.in_a_zone} fleets at most (CW-40).")

    def write(self) -> None:
        for row, fleet in paired(self._rows, self._game.fleets):
            self._table.store(
                row,
                {
                    Fleets.fleet: fleet.name,
                    Fleets.nation: fleet.nation,
                    Fleets.zone: fleet.zone,
                    Fleets.ships: write_ships(fleet.ships, self._full_hp(fleet.nation)),
                },
            )
