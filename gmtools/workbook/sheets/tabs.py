"""The groups that the sheets fall into, each with its colour, and their list on Start."""

from typing import NamedTuple

from gmtools.core.cell_kinds import COUNT, TEXT
from gmtools.core.columns import Sheet, shown
from gmtools.mechanics.own_rules import sheets as own_sheets
from gmtools.workbook.sheets import ALL_SHEETS, GAME_SHEETS, RULE_SHEETS
from gmtools.workbook.sheets.answers import ProblemsSheet, WordingsSheet
from gmtools.workbook.sheets.imports import ImportSheet
from gmtools.workbook.sheets.logs import Preview
from gmtools.workbook.sheets.panels import (
    DESK_SHEETS,
    RULE_DESKS,
    START,
    Estimates,
    HelpSheet,
    Inbox,
    MappingSheet,
    MessagesSheet,
    NewsSheet,
    UpdatePanel,
)
from gmtools.workbook.sheets.world import Orders


class TabsPanel(Sheet):
    title = START

    number = shown("Tab", COUNT, "The sheets of a turn come first.", 4)
    sheet = shown("Sheet", TEXT, "Click it to go there.", 17)
    group = shown("Group", TEXT, "Its tab has the same colour.", 10)


class Group(NamedTuple):
    name: str
    colour: str
    about: str


TURN = Group("Turn", "#C0392B", "All that an ordinary turn needs, in the order of its steps.")
GAME = Group("Game", "#1F3A5F", "The state of the world. Turns keep it up to date.")
RULES = Group("Rules", "#B8860B", "The settings, and every number in the rules.")
OWN_RULES = Group("Own rules", "#7D4E9E", "Only for rules that you write yourself.")
LOGS = Group("Logs", "#66758A", "What has happened. gmtools fills these in.")
TOOLS = Group("Tools", "#2E7D5B", "Each goes with a button, but for Help.")
_LISTED: dict[Group, tuple[type[Sheet], ...]] = {
    TURN: (Inbox, Orders, ProblemsSheet, Preview, NewsSheet, MessagesSheet, UpdatePanel),
    OWN_RULES: (*own_sheets.RULE_SHEETS, *own_sheets.STATE_SHEETS, *RULE_DESKS),
    GAME: GAME_SHEETS,
    RULES: (*RULE_SHEETS, WordingsSheet, MappingSheet),
    TOOLS: (*DESK_SHEETS, Estimates, ImportSheet, HelpSheet),
}
"""A sheet is in the first group that lists it. Any other of gmtools' is a log."""
GROUPS = (TURN, GAME, RULES, OWN_RULES, LOGS, TOOLS)
"""In the order of the tabs."""
_KNOWN = list(dict.fromkeys([*(s for sheets in _LISTED.values() for s in sheets), *ALL_SHEETS]))


def group_of(sheet: type[Sheet]) -> Group:
    """A list of the GM's is among their own rules."""
    listed = (group for group, sheets in _LISTED.items() if sheet in sheets)
    return next(listed, LOGS if sheet in _KNOWN else OWN_RULES)


def place_of(sheet: type[Sheet]) -> tuple[int, int]:
    """A key that sorts sheets into the order of their tabs."""
    return GROUPS.index(group_of(sheet)), _KNOWN.index(sheet) if sheet in _KNOWN else len(_KNOWN)


TABS = sorted((s for s in _KNOWN if not s.is_hidden and s.title != START), key=place_of)
"""Every sheet that Start may link to."""
