"""Forces and Reserves."""

from collections.abc import Mapping
from typing import Any

from gmtools.core.game import Game
from gmtools.core.military import Domain, Stack
from gmtools.mechanics.ratio_combat.wordings import catalogue_index
from gmtools.posts.orders.vocabulary import Vocabulary
from gmtools.workbook.row import Row, is_blank
from gmtools.workbook.schema import Column
from gmtools.workbook.sheets.military import Catalogue, Forces, Reserves
from gmtools.workbook.state.binding import Tables, paired, rows_about


class ForceRows:
    def __init__(self, tables: Tables, game: Game, names: Vocabulary) -> None:
        self._table, self._game = tables[Forces], game
        self._rows: list[Row] = []
        units = catalogue_index(game.military.catalogue)
        for row in self._table.complete_rows() if tables[Catalogue].readable else ():
            nation, unit = row.name(Forces.nation, names.nations), row.name(Forces.unit, units)
            place, count = row.name(Forces.location, names.territories), row[Forces.count]
            hidden, new = min(count, row[Forces.hidden]), min(count, row[Forces.new])
            if unit and is_blank(row.saved(Forces.count)):
                message = "this row has no Count. Type how many there are, or 0."
                row.problem(Forces.count, message)
            if nation and unit:
                stack = Stack(nation, unit, count, place or self._home(nation), hidden, new)
                self._check_place(row, stack)
                game.military.stacks.append(stack)
                self._rows.append(row)

    def _home(self, nation: str) -> str:
        """What a blank Location stands for."""
        game = self._game
        held = (land.name for land in game.territories.values() if land.owner == nation)
        return game.nations[nation].capital or min(
            held, default=next(iter(game.nations[nation].claims), "")
        )

    def _check_place(self, row: Row, stack: Stack) -> None:
        game, place = self._game, self._game.territories.get(stack.location)
        domain = game.military.catalogue[stack.unit].domain
        if not stack.count or (row.saved(Forces.location) and not row[Forces.location]):
            return
        if place is None:
            row.problem(Forces.location, f"{stack.nation} has no capital. Say where these are.")
        elif domain is Domain.SEA and not place.is_sea and not game.coasts(place):
            row.problem(Forces.location, f"{place.name} has no coast. Name a sea zone.")
        elif domain is Domain.BUILDING and place.is_sea:
            row.problem(Forces.location, f"{place.name} is a sea zone. Name land.")

    def write(self) -> None:
        for row, stack in paired(self._rows, self._game.military.stacks.rows):
            parts = {Forces.hidden: stack.hidden, Forces.new: stack.new}
            if row is None:
                self._append(stack, {column: n for column, n in parts.items() if n})
                continue
            row.put(Forces.count, stack.count)
            row.put(Forces.location, stack.location)
            for column, number in parts.items():
                if number != row[column]:
                    self._table.set_cell(row.number, column, number or None)

    def _append(self, stack: Stack, parts: Mapping[Column[Any], Any]) -> None:
        """TN-01: even one that is empty again, which stage by stage would have had its row."""
        names: dict[Column[Any], Any] = {Forces.nation: stack.nation, Forces.unit: stack.unit}
        self._table.append(
            {**names, Forces.count: stack.count, Forces.location: stack.location, **parts}
        )


class ReserveRows:
    def __init__(self, tables: Tables, game: Game, names: Vocabulary) -> None:
        self._table, self._reserves = tables[Reserves], game.military.reserves
        self._rows = rows_about(self._table, Reserves.nation, names.nations)
        self._reserves.update({name: row[Reserves.reserves] for name, row in self._rows.items()})

    def write(self) -> None:
        for name, amount in sorted(self._reserves.items()):
            if amount or name in self._rows:
                values: dict[Column[Any], Any] = {Reserves.nation: name, Reserves.reserves: amount}
                self._table.store(self._rows.get(name), values)
