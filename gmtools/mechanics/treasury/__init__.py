"""MG-01 to MG-06: an economy of shekels that are kept from turn to turn."""

from gmtools.core.columns import FieldColumn
from gmtools.core.game import Nation, Territory
from gmtools.core.systems import System
from gmtools.mechanics.treasury import income, trade

ORDERS = (
    income.UPGRADE_ECONOMY,
    trade.TRADE,
)
COLUMNS = (
    FieldColumn(
        Nation,
        "treasury",
        "Treasury",
        "Shekels in hand, before this turn's income. Blank is a new country, which starts as"
        " on Rules.",
        12,
        after="Bloc",
        needs=System.TREASURY,
        essential=True,
    ),
    FieldColumn(
        Nation,
        "income",
        "Income",
        "Shekels a turn, before trade and unrest.",
        10,
        after="Treasury",
        needs=System.TREASURY,
        essential=True,
    ),
    FieldColumn(
        Nation,
        "hidden_income",
        "Hidden Income",
        "The part of Income that secret upgrades bought.",
        15,
        after="May Leave Bloc",
        needs=System.TREASURY,
    ),
    FieldColumn(
        Nation,
        "bombed",
        "Bombed Upgrades",
        "Economy upgrades that it can rebuild cheaply.",
        18,
        after="Hidden Income",
        needs=System.TREASURY,
    ),
    FieldColumn(
        Territory,
        "wealth",
        "Wealth",
        "Its weight in its owner's income, which goes with the land. 1 if blank.",
        10,
        after="Garrison",
        needs=System.TREASURY,
    ),
)
