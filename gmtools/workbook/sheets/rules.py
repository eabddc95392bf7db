"""The sheets that say which game is played, by what numbers, and how it is published."""

from enum import StrEnum
from typing import Any

from gmtools import limits
from gmtools.core.cell_kinds import NAMES, PROSE, TEXT, Choice, Flag, Whole
from gmtools.core.columns import Column, Role, Setting, Sheet, shown
from gmtools.core.publishing import FORMAT_ALIASES, Format
from gmtools.workbook.sheets.discord import ORDERS_CHANNEL, UPDATES_CHANNEL

FORMAT_VERSION = 2


class Settings(Sheet):
    title = "Settings"
    purpose = "The game's name, turn and DEFCON, and which rule systems are in play."

    setting = Column("Setting", TEXT, "Leave these names as they are.", 24, Role.KEY)
    value = Column("Value", TEXT, "Yours to change.", 36, Role.NEEDED)
    meaning = shown("Meaning", PROSE, "What the setting does.", 80)


class Economy(StrEnum):
    IP = "IP"
    TREASURY = "Treasury"
    OWN = "Own"


class Combat(StrEnum):
    DICE = "Dice"
    RATIO = "Ratio"


def _switch(name: str, default: bool, meaning: str) -> Setting[bool]:
    return Setting(name, Flag(default, spelt_out=True), meaning)


GAME = Setting("Game", TEXT, "The name at the head of each update.")
TURN = Setting("Turn", Whole(1), "The turn that is to be resolved next.")
DEFCON = Setting("DEFCON", Whole(5, 1, 5), "From 5, peace, to 1, nuclear war.")
MAP_IMAGE = Setting(
    "Map Image",
    TEXT,
    "A map of your own, as a file beside this workbook. Blank is the stock world.",
)
USE_DEFCON = _switch("Use DEFCON", True, "Whether DEFCON limits who may invade and declare war.")
USE_EXPANSION = _switch(
    "Use Expansion", True, "Whether neutral land can be invaded or won by offers."
)
USE_SATISFACTION = _switch(
    "Use Satisfaction",
    False,
    "Whether battles and events move satisfaction, and unrest has a cost.",
)
USE_BLOCS = _switch(
    "Use Blocs", False, "Whether nations form blocs, whose leaders permit and force."
)
USE_COVERT = _switch("Use Covert", False, "Whether there is sabotage, assassination and rebellion.")
AUTOPILOT = Setting(
    "Autopilot",
    Flag(False, spelt_out=True),
    "Whether a nation with no Player gives its own orders, by its Stance on Nations.",
    is_late=True,
)
ECONOMY = Setting(
    "Economy",
    Choice(Economy.IP),
    "IP is earned by land and never saved; a Treasury of shekels is kept; Own is by your"
    " rules, with the stat under Money. Prices stay as typed.",
)
COMBAT = Setting(
    "Combat",
    Choice(Combat.DICE),
    "By d20s, or by the ratio of points. Each needs its own Unit Types.",
)
MONEY = Setting(
    "Money",
    TEXT,
    "If Economy is Own: the stat from Stats that gifts, purchases and the books use.",
    is_late=True,
)
ORDERS_OFF = Setting(
    "Orders Off",
    NAMES,
    "The built-in orders that are refused, such as: nuke, declare war. Your rules can still"
    " give them.",
    is_late=True,
)
DATE = Setting(
    "Date",
    TEXT,
    'Optional: the date in the title of each update, as a formula such as "Spring " & (1959'
    " + [Turn]).",
    is_late=True,
)
HIDDEN_CHANGES = Setting(
    "Hidden Changes",
    NAMES,
    "The update announces each change to the rules. To hide one, write here the name of that rule,"
    " unit or setting, or of its sheet, or write: all.",
    is_late=True,
)
SHOW_FORMULAS = Setting(
    "Show Formulas",
    Flag(False, spelt_out=True),
    "Whether a change to one of your own rules is announced with its formulas. A secret one"
    " never is.",
    is_late=True,
)
A_STAT = "One of your own stats. See Stats."
"""The Meaning of a row for a stat of the world."""
LAID_OUT = Setting(
    "Laid Out For",
    NAMES,
    "The systems whose sheets and columns have been added. Leave it as it is.",
)
AUTOMATIC_DEFCON = _switch(
    "Automatic DEFCON", False, "Whether tension moves DEFCON. If not, gmtools only proposes."
)
POWER_DRAW = _switch(
    "Power Draw", True, "Whether classes are drawn as turn 1 ends. No for a game already under way."
)
DICE_SECRET = Setting(
    "Dice Secret",
    TEXT,
    "Every die follows from this. Show it to no player, or they can foresee the rolls.",
)
NO_SECRET = "the Dice Secret is missing. Give that setting a long phrase of your own."
NEXT_SECRET = Setting(
    "Next Dice Secret",
    TEXT,
    "Optional: a secret that takes over as this turn ends, so that no commitment is broken.",
)
DICE_PHRASE = Setting(
    "Dice Phrase",
    TEXT,
    "Optional: public words, chosen after orders close, that are mixed into this turn's dice."
    " It is cleared as the turn ends.",
)
DICE_SETTINGS = (DICE_PHRASE, DICE_SECRET, NEXT_SECRET)
DICE_NAMES = {setting.name for setting in DICE_SETTINGS}
VERSION = Setting(
    "Format Version", Whole(FORMAT_VERSION, 1), "The workbook's layout. Leave it as it is."
)

END_AFTER: Setting[int | None] = Setting(
    "End After Turn",
    Whole(None, 1),
    "The game's last turn, which the order GM: end the game fills in. Clear it to play on.",
    is_late=True,
)
REVEAL_SECRETS = Setting(
    "Reveal Secrets",
    Flag(False, spelt_out=True),
    "Whether the chronicle of a game that is over tells what the nations did in secret.",
    is_late=True,
)

SIMULATE_TURNS = Setting(
    "Simulate Turns",
    Whole(20, 1, limits.SIMULATED_TURNS),
    "How many turns Simulate plays in each copy of the game.",
    is_late=True,
)
SIMULATE_RUNS = Setting(
    "Simulate Runs",
    Whole(10, 1, limits.SIMULATED_RUNS),
    "How many copies of the game Simulate plays.",
    is_late=True,
)
THREAD = Setting(
    "Thread",
    TEXT,
    "Optional: the web address of the thread in which players post their orders. Collect reads it.",
    is_late=True,
)
SAVED_PAGES = Setting(
    "Saved Pages",
    TEXT,
    "Optional: a folder beside this workbook, into which you save conversations, or a thread that"
    " needs a login. Collect reads them too.",
    is_late=True,
)
DEADLINE = Setting(
    "Deadline",
    TEXT,
    "Optional: when orders close, such as Sunday 20:00 or 14 March 2027 20:00. The update shows it,"
    " and Collect sets later posts apart.",
    is_late=True,
)
TIME_ZONE = Setting(
    "Time Zone", TEXT, "That of the Deadline, such as Europe/London or UTC-5.", is_late=True
)
COLLECT_FROM = Setting(
    "Collect From",
    TEXT,
    "Optional: a date and time before which no post is read. Blank goes by your last update.",
    is_late=True,
)
PRIVATE_IS_SECRET = Setting(
    "Private Is Secret",
    Flag(True, spelt_out=True),
    "Whether the orders in a private message or channel are secret, where the rules allow it.",
    is_late=True,
)
FOR_COLLECTING: tuple[Setting[Any], ...] = (
    THREAD,
    SAVED_PAGES,
    DEADLINE,
    TIME_ZONE,
    COLLECT_FROM,
    PRIVATE_IS_SECRET,
)

UPDATE_FORMAT = Setting(
    "Update Format", Choice(Format.BBCODE, FORMAT_ALIASES), "The markup that your forum takes."
)
POST_LIMIT: Setting[int | None] = Setting(
    "Post Limit",
    Whole(None, high=100_000_000),
    "The most characters in one post. Blank is the usual limit of the format, and 0 is none.",
)
PRIVATE_STATS = Setting(
    "Private Stats",
    NAMES,
    "What a nation may know only of itself: any of Income, Satisfaction, Fleets, Forces, or one"
    " kind such as Nukes, or a stat of yours. The rest of the standings are public.",
)
SHOW_TREASURY = Setting(
    "Show Treasury",
    Flag(False, spelt_out=True),
    "Whether the standings give each treasury, from which players can work out secret spending.",
)
SHOW_ROLLS = Setting(
    "Show Rolls", Flag(True, spelt_out=True), "Whether posts give each battle's working."
)
UPDATE_TEMPLATE = Setting(
    "Update Template",
    TEXT,
    "A layout of your own, as a file beside this workbook. The command gmtools template makes one.",
)
BRIEFING_TEMPLATE = Setting("Briefing Template", TEXT, "The same for the nations' briefings.")
CATCH_UP_TEMPLATE = Setting(
    "Catch-up Template", TEXT, "The same for a new player's catch-up.", is_late=True
)
CHRONICLE_TEMPLATE = Setting(
    "Chronicle Template", TEXT, "The same for the chronicle.", is_late=True
)
TEMPLATES = {
    "update": UPDATE_TEMPLATE,
    "briefing": BRIEFING_TEMPLATE,
    "catch-up": CATCH_UP_TEMPLATE,
    "chronicle": CHRONICLE_TEMPLATE,
}
FOR_PUBLISHING: tuple[Setting[Any], ...] = (
    UPDATE_FORMAT,
    POST_LIMIT,
    PRIVATE_STATS,
    SHOW_TREASURY,
    SHOW_ROLLS,
    *TEMPLATES.values(),
)

OF_RULES: tuple[Setting[Any], ...] = (
    ECONOMY,
    MONEY,
    ORDERS_OFF,
    COMBAT,
    USE_DEFCON,
    USE_EXPANSION,
    USE_SATISFACTION,
    USE_BLOCS,
    USE_COVERT,
    AUTOPILOT,
    AUTOMATIC_DEFCON,
    POWER_DRAW,
)
"""A change to one of these is announced."""

SETTINGS: tuple[Setting[Any], ...] = (
    GAME,
    TURN,
    DEFCON,
    *FOR_PUBLISHING,
    *FOR_COLLECTING,
    UPDATES_CHANNEL,
    ORDERS_CHANNEL,
    MAP_IMAGE,
    DATE,
    HIDDEN_CHANGES,
    SHOW_FORMULAS,
    *OF_RULES,
    *DICE_SETTINGS,
    END_AFTER,
    REVEAL_SECRETS,
    SIMULATE_TURNS,
    SIMULATE_RUNS,
    LAID_OUT,
    VERSION,
)


class RuleSheet(Sheet):
    title = "Rules"
    purpose = "Every number in the rules. Change a Value to make a house rule."

    rule = shown("Rule", TEXT, "Its id in the rules manual and in the logs.", 9)
    name = Column("Name", TEXT, "Leave these names as they are.", 38, Role.KEY)
    value = Column("Value", TEXT, "Yours to change. Blank is the stock value.", 10, Role.NEEDED)
    source = shown("Source", TEXT, "The rulebook, or house where the rulebook is silent.", 11)
    meaning = shown("Meaning", PROSE, "What the number does.", 80)
