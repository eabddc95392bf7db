"""Every sheet of a game's workbook, each declared once."""

from gmtools.workbook.schema import Sheet
from gmtools.workbook.sheets import inbox, military, publishing
from gmtools.workbook.sheets.estimates import Estimates
from gmtools.workbook.sheets.logs import (
    Archive,
    BattleLog,
    DiceLog,
    EconomyLog,
    Errata,
    EventLog,
    ExpansionLog,
    Journal,
    Preview,
)
from gmtools.workbook.sheets.rules import RuleSheet, Settings, UnitTypes, Upgrades
from gmtools.workbook.sheets.world import (
    IP,
    Blocs,
    Canals,
    DiplomacySheet,
    Fleets,
    Nations,
    Orders,
    PendingSheet,
    Satisfaction,
    Territories,
)

GAME_SHEETS: tuple[type[Sheet], ...] = (
    *inbox.SHEETS,
    Orders,
    *publishing.SHEETS,
    Nations,
    Territories,
    Fleets,
    *military.GAME_SHEETS,
    IP,
    Satisfaction,
    Blocs,
    DiplomacySheet,
    Canals,
    PendingSheet,
)
LOG_SHEETS: tuple[type[Sheet], ...] = (BattleLog, EconomyLog, ExpansionLog, EventLog, DiceLog)
RULE_SHEETS: tuple[type[Sheet], ...] = (
    Settings,
    RuleSheet,
    UnitTypes,
    Upgrades,
    *military.RULE_SHEETS,
)
TABLES: tuple[type[Sheet], ...] = (
    *GAME_SHEETS,
    Preview,
    *LOG_SHEETS,
    Errata,
    *RULE_SHEETS,
    Estimates,
    Archive,
    Journal,
)
"""In the order of their tabs. Two may share a title, if no game needs both."""
