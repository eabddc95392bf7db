"""Every sheet of a game's workbook, each declared once."""

from gmtools.core.columns import Lookup, Sheet
from gmtools.core.record_sheets import RecordSheet
from gmtools.mechanics.blocs import Blocs
from gmtools.mechanics.conditions import OngoingOrders
from gmtools.mechanics.dice_combat import Fleets, UnitTypes, Upgrades
from gmtools.mechanics.diplomacy import DiplomacySheet, NamedTreaties
from gmtools.mechanics.industry import IP
from gmtools.mechanics.own_rules import sheets as own_sheets
from gmtools.mechanics.ratio_combat import Catalogue, Forces, Reserves, StandingOrders, TerrainSheet
from gmtools.mechanics.satisfaction import Satisfaction
from gmtools.workbook.sheets.answers import ProblemsSheet, WordingsSheet
from gmtools.workbook.sheets.collected import Collected
from gmtools.workbook.sheets.discord import Deliveries
from gmtools.workbook.sheets.imports import ImportSheet
from gmtools.workbook.sheets.logs import (
    Archive,
    BattleLog,
    DiceLog,
    EconomyLog,
    Errata,
    EventLog,
    ExpansionLog,
    FilesSheet,
    JournalSheet,
    Preview,
    SignUpLog,
    UndoQuestions,
)
from gmtools.workbook.sheets.panels import (
    DESK_SHEETS,
    Estimates,
    HelpSheet,
    Inbox,
    MessagesSheet,
    NewsSheet,
    ReportPanel,
    StandingsPanel,
    TurnPanel,
    UpdatePanel,
)
from gmtools.workbook.sheets.rules import RuleSheet, Settings
from gmtools.workbook.sheets.world import Canals, Nations, Orders, PendingSheet, Territories

GAME_SHEETS: tuple[type[Sheet], ...] = (
    Inbox,
    Orders,
    MessagesSheet,
    NewsSheet,
    Nations,
    Territories,
    Fleets,
    Forces,
    StandingOrders,
    Reserves,
    TerrainSheet,
    IP,
    Satisfaction,
    Blocs,
    DiplomacySheet,
    NamedTreaties,
    Canals,
    PendingSheet,
    OngoingOrders,
    *own_sheets.STATE_SHEETS,
)
LOG_SHEETS: tuple[type[Sheet], ...] = (BattleLog, EconomyLog, ExpansionLog, EventLog, DiceLog)
RULE_SHEETS: tuple[type[Sheet], ...] = (
    Settings,
    RuleSheet,
    UnitTypes,
    Upgrades,
    Catalogue,
    *own_sheets.RULE_SHEETS,
)
TABLES: tuple[type[Sheet], ...] = (
    *GAME_SHEETS,
    Preview,
    *LOG_SHEETS,
    Errata,
    SignUpLog,
    Collected,
    Deliveries,
    UndoQuestions,
    *RULE_SHEETS,
    WordingsSheet,
    Estimates,
    ImportSheet,
    Archive,
    JournalSheet,
    FilesSheet,
)
"""Two may share a title, if no game needs both."""
ALL_SHEETS: tuple[type[Sheet], ...] = (
    *TABLES,
    TurnPanel,
    ReportPanel,
    StandingsPanel,
    UpdatePanel,
    *DESK_SHEETS,
    HelpSheet,
    ProblemsSheet,
)
"""Every sheet that gmtools may ever add to a game, the displays too."""
RECORD_SHEETS = [s for s in (*RULE_SHEETS, *GAME_SHEETS) if issubclass(s, RecordSheet)]
"""In the order in which their records are completed."""
LOOKUPS: dict[Lookup, type[Sheet]] = {
    Lookup.NATIONS: Nations,
    Lookup.TERRITORIES: Territories,
}
"""The sheet whose names each kind of dropdown offers."""


def sheet_titled(title: str) -> type[Sheet]:
    """The declaration of the sheet with this title."""
    return next(sheet for sheet in TABLES if sheet.title == title)
