"""IP and Satisfaction: a row for each nation, with one cell of the GM's and the rest worked out."""

from gmtools.core import canals
from gmtools.core.events import Flow
from gmtools.core.game import Game, Nation, Territory
from gmtools.core.records import TurnScratch
from gmtools.mechanics.dice_combat import fleets
from gmtools.mechanics.industry import income_and_shipyards
from gmtools.mechanics.satisfaction import changes, unrest
from gmtools.posts.orders.vocabulary import Vocabulary
from gmtools.workbook.schema import Values
from gmtools.workbook.sheets.world import IP, Satisfaction
from gmtools.workbook.state.binding import Tables, rows_about


class FigureRows:
    def __init__(self, tables: Tables, game: Game, names: Vocabulary) -> None:
        self._tables, self._game = tables, game
        self._ip = rows_about(tables[IP], IP.nation, names.nations)
        for name, row in self._ip.items():
            game.nations[name].bonus = row[IP.bonus]
        self._satisfaction = rows_about(tables[Satisfaction], Satisfaction.nation, names.nations)
        for name, row in self._satisfaction.items():
            game.nations[name].satisfaction = row[Satisfaction.satisfaction]
        self._satisfaction_before = {
            name: nation.satisfaction for name, nation in game.nations.items()
        }

    def write(self, memo: TurnScratch, turn_is_over: bool) -> None:
        for name, land in self._game.holdings().items():
            nation = self._game.nations[name]
            self._tables[IP].store(self._ip.get(name), self._ip_values(nation, land, memo))
            band = unrest.band(nation.satisfaction, self._game.rules.satisfaction)
            values: Values = {
                Satisfaction.nation: name,
                Satisfaction.satisfaction: nation.satisfaction,
                Satisfaction.state: band.value,
            }
            if turn_is_over:
                values[Satisfaction.change] = nation.satisfaction - self._satisfaction_before[name]
                values[Satisfaction.causes] = changes.explain(
                    m for m in memo.moods if m.nation == name
                )
            self._tables[Satisfaction].store(self._satisfaction.get(name), values)

    def _ip_values(self, nation: Nation, land: list[Territory], memo: TurnScratch) -> Values:
        game = self._game
        income = income_and_shipyards.income(game, nation, land)
        income -= int(unrest.income_lost(game, nation, income))
        due = fleets.upkeep_of(game, nation.name)
        values: Values = {
            IP.nation: nation.name,
            IP.income: income,
            IP.upkeep: due,
            IP.available: max(0, income + canals.tolls_due(game, nation.name) - due),
        }
        if nation.bonus or nation.name in self._ip:
            values[IP.bonus] = nation.bonus
        if memo.accounts:
            account = memo.accounts.get(nation.name)
            values[IP.spent] = account.total(Flow.SPENT) if account else 0
            values[IP.lost] = account.total(Flow.LOST) if account else 0
        return values
