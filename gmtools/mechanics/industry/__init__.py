"""CW-10, CW-12, TN-19: income in Industry Points, shipyards, and disbanding, giving and selling
units.
"""

from collections.abc import Sequence

from gmtools.core import canals
from gmtools.core.cell_kinds import COUNT, FLAG, SIGNED
from gmtools.core.columns import Column, Role, Values, nation_column, shown
from gmtools.core.events import Flow
from gmtools.core.game import Game, Nation, Territory
from gmtools.core.money import Money
from gmtools.core.record_sheets import Cells, ColumnGroup, Indexes, RecordSheet, Rows, Snapshot
from gmtools.core.records import Account
from gmtools.core.relations import Bond
from gmtools.core.systems import System
from gmtools.core.upkeep import upkeep_of
from gmtools.mechanics.industry import deal_orders, disbanding, income_and_shipyards
from gmtools.mechanics.satisfaction import unrest

ORDERS = (
    income_and_shipyards.UPGRADE_SHIPYARD,
    disbanding.DISBAND_BY_DICE,
    disbanding.DISBAND_BY_RATIO,
    *deal_orders.ORDERS,
)


def shown_income(game: Game, nation: Nation, land: Sequence[Territory]) -> Money:
    """As the sheet IP has it: with the GM's modifiers, and less what unrest takes."""
    income = income_and_shipyards.modified_income(game, nation, land).value
    return income - int(unrest.income_lost(game, nation, income))


def _income(nation: Nation, now: Snapshot) -> Money:
    return shown_income(now.game, nation, now.holdings[nation.name])


class IP(RecordSheet[Nation]):
    title = "IP"
    needs = System.IP
    purpose = "Industry Points: what each nation can spend. IP cannot be saved."
    one_row_a_name = True
    other_titles = ("Industry Points",)
    record, kept_in = Nation, "nations"

    nation = nation_column("A nation with no row is given one.")
    bonus = Column(
        "Bonus",
        SIGNED,
        "Yours to give: added every turn until you clear it. May be negative.",
        10,
        Role.NEEDED,
    )
    income = shown("Income", COUNT, "The land's yield, with the bonus.")
    upkeep = shown("Upkeep", COUNT, "Paid before any spending.")
    available = shown("Available", COUNT, "What it can spend in the coming turn.", 13)
    spent = shown("Spent", COUNT, "Last turn's spending.")
    lost = shown("Lost", COUNT, "What it left unspent last turn.")
    hidden_bonus = Column("Hidden Bonus", SIGNED, "The part of Bonus that secret actions gave.", 15)

    @classmethod
    def complete(cls, rows: Rows[Nation], game: Game, names: Indexes) -> None:
        """A Bonus that the GM has cleared has no hidden part."""
        for row, nation in rows:
            nation.hidden_bonus *= row.is_filled(cls.bonus)

    @classmethod
    def cells(cls, nation: Nation, row: Cells | None, now: Snapshot) -> Values:
        game, books = now.game, now.scratch.accounts
        income = _income(nation, now)
        allies = (game.nations[n] for n in game.diplomacy.partners(nation.name, Bond.ALLIANCE))
        tribute = sum(game.tribute(n, _income(n, now)) for n in allies if n.overlord == nation.name)
        tribute -= game.tribute(nation, income)
        due = upkeep_of(game, nation.name, forecast=True).value if nation.in_play else 0
        cells: Values = {
            cls.income: income,
            cls.upkeep: due,
            cls.available: max(0, income + tribute + canals.tolls_due(game, nation.name) - due),
        }
        if nation.bonus or row:
            cells[cls.bonus] = nation.bonus
        if nation.hidden_bonus or row:
            cells[cls.hidden_bonus] = nation.hidden_bonus
        if books:
            account = books.get(nation.name, Account())
            cells |= {cls.spent: account.total(Flow.SPENT), cls.lost: account.total(Flow.LOST)}
        return cells


class IndustryOnTerritories(ColumnGroup[Territory]):
    record = Territory

    wasteland = Column("Wasteland", FLAG, "Wasteland yields no IP.", 13, after="Sympathy")


COLUMNS = (IndustryOnTerritories,)
