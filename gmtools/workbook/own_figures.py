"""Figures that a GM keeps beside their nations and that the rules work out too, such as Income."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from gmtools import english
from gmtools.core.cell_kinds import COUNT
from gmtools.core.game import Game, Nation
from gmtools.core.systems import System
from gmtools.core.upkeep import upkeep_of
from gmtools.mechanics.industry import IP
from gmtools.mechanics.industry.income_and_shipyards import modified_income
from gmtools.mechanics.treasury import TreasuryOnNations
from gmtools.names import NameIndex
from gmtools.problems import Problem, Unreadable
from gmtools.workbook.sheet_names import bare, spelling
from gmtools.workbook.sheets.world import Nations
from gmtools.workbook.table import Tables

INCOMES = (
    *("income", "revenue", "incometurn", "incomeperturn", "ipincome"),
    *("ip", "ipturn", "ipperturn", "industry", "industrypoints", "industrialpoints"),
)
UPKEEPS = ("upkeep", "maintenance")
HOLDINGS = ("territories", "provinces", "regions", "land")
_MOST_TOLD = 5
_TREASURY = TreasuryOnNations.treasury


class Difference(NamedTuple):
    nation: str
    where: str
    header: str
    theirs: int
    ours: int


def _differences(
    tables: Tables,
    game: Game,
    names: NameIndex,
    headers: tuple[str, ...],
    ours: Callable[[Nation], int],
) -> Iterator[Difference]:
    """Of the first column that has one of these headers. Only an adopted table has such a one."""
    for table in (tables[sheet] for sheet in (IP, Nations)):
        own = table.own_headers() if table.view else {}
        header = next((text for wanted in headers for text in own if bare(text) == wanted), "")
        if not header or not table.grid:
            continue
        for row in table.rows:
            nation = game.nations.get(names.sole(row[table.columns[0]]) or "")
            cell = table.grid.filled[row.number].get(own[header])
            if not (nation and nation.in_play and isinstance(cell, str | int | float)):
                continue
            try:
                theirs = COUNT.read(cell)
            except Unreadable:
                continue
            if theirs != (figure := ours(nation)):
                where = table.address(row.number, own[header])
                yield Difference(nation.name, where, header, theirs, figure)
        return


def incomes(tables: Tables, game: Game, names: NameIndex) -> list[Difference]:
    """Where the GM's figure is not what the land yields, with the Bonus."""
    if not game.switches.has(System.IP) or not (tables[Nations].view or tables[IP].view):
        return []
    money = spelling(tables.naming.labels(Nations).get(_TREASURY, _TREASURY.name))
    if money in map(spelling, tables[Nations].own_headers()):
        return []  # An income beside a treasury is money, and no IP.
    holdings = game.holdings()

    def income(nation: Nation) -> int:
        return int(modified_income(game, nation, holdings[nation.name]).value)

    return list(_differences(tables, game, names, INCOMES, income))


def told(found: list[Difference], advice: str) -> list[Problem]:
    """One warning for all the differences of a column."""
    if not found:
        return []
    each = [f"{d.theirs:,} for {d.nation} where they give {d.ours:,}" for d in found]
    listed = english.join(english.shortened(each, _MOST_TOLD))
    return [
        Problem(
            found[0].where, f"your {found[0].header} differs from the rules: {listed}. {advice}"
        )
    ]


def unused_incomes(tables: Tables, game: Game, names: NameIndex) -> list[Problem]:
    """The warning of each turn, for as long as the two differ."""
    found = incomes(tables, game, names)
    if not found:
        return []
    nation, title = game.nations[found[0].nation], tables[IP].where_kept(IP.bonus)
    bonus = nation.bonus + found[0].theirs - found[0].ours
    return told(
        found,
        f"The turn goes by the rules. To keep yours, change {IP.bonus.name} on {title}, to {bonus}"
        f" for {nation.name}. Otherwise bring your column up to date, or rename it.",
    )


def others(tables: Tables, game: Game, names: NameIndex) -> list[Problem]:
    """The differences in upkeep and in the number of territories, which are told while adopting."""
    holdings = game.holdings()

    def upkeep(nation: Nation) -> int:
        return int(upkeep_of(game, nation.name, forecast=True).value)

    upkeeps = _differences(tables, game, names, UPKEEPS, upkeep)
    counts = _differences(tables, game, names, HOLDINGS, lambda n: len(holdings[n.name]))
    return [
        *told(
            list(upkeeps),
            "The turn goes by the rules. To match yours, change Upkeep on Unit Types.",
        ),
        *told(list(counts), "The game goes by the Owner of each territory."),
    ]
