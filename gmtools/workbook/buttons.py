"""The verbs that a GM can press: Excel's buttons and Calc's toolbar are both made from this."""

from enum import StrEnum
from typing import NamedTuple


class Verb(StrEnum):
    """The value is what a macro hands to Python."""

    READ_INBOX = "read_inbox"
    COLLECT = "collect"
    CHECK = "check"
    PREVIEW = "preview"
    ODDS = "odds"
    ROLL = "roll"
    TRY = "try_formula"
    ADD_RULES = "add_rules"
    IMPORT = "import_csv"
    RESOLVE_TURN = "resolve_turn"
    RESOLVE_ECONOMY = "resolve_economy"
    RESOLVE_BATTLES = "resolve_battles"
    RESOLVE_EXPANSION = "resolve_expansion"
    UNDO = "undo"
    CORRECT = "correct"
    EXPORT = "export_update"
    COPY_POST = "copy_post"
    MAP = "map"
    PUBLISH = "publish"
    SEND = "send"
    REMIND = "remind"
    LUCK = "luck"
    VERIFY = "verify"
    DISPUTE = "dispute"
    AUTOPILOT = "autopilot"
    SIMULATE = "simulate"

    @property
    def macro(self) -> str:
        return f"Press{self.title().replace('_', '')}"


class Button(NamedTuple):
    verb: Verb
    caption: str
    does: str
    command: str


class Step(NamedTuple):
    """`rows` are the step's buttons as Start lays them out."""

    title: str
    hints: tuple[str, str]
    rows: tuple[tuple[Button, ...], ...]

    @property
    def buttons(self) -> list[Button]:
        return [button for row in self.rows for button in row]


_READ_INBOX = Button(
    Verb.READ_INBOX, "Read Inbox", "Turns the posts on Inbox into orders and sign-ups.", "orders"
)
_COLLECT = Button(
    Verb.COLLECT, "Collect", "Fetches this turn's posts, and turns them into orders.", "collect"
)
_CHECK = Button(
    Verb.CHECK, "Check", "Lists every problem, and the orders that would be refused.", "check"
)
_PREVIEW = Button(
    Verb.PREVIEW, "Preview", "Shows all that will happen, on the Preview sheet.", "preview"
)
ODDS = Button(Verb.ODDS, "Odds", "Works out each battle that is listed on the Odds sheet.", "odds")
ROLL = Button(
    Verb.ROLL, "Roll", "Makes each new roll or one-off battle on the Rolls sheet.", "roll"
)
DISPUTE = Button(
    Verb.DISPUTE,
    "Dispute",
    "Writes and copies a reply on the battle that you are in on Battle Log, or name on Dispute.",
    "dispute",
)
TRY = Button(Verb.TRY, "Try Formula", "Works out each formula on the Try sheet.", "try")
ADD_RULES = Button(
    Verb.ADD_RULES,
    "Add Rules",
    "Adds the sheets for your own rules, and the packs with a yes on Rule Packs.",
    "add-rules",
)
_IMPORT = Button(
    Verb.IMPORT,
    "Import",
    "Enters a CSV file of nations or territories, by its yes on Import.",
    "import",
)
_AUTOPILOT = Button(
    Verb.AUTOPILOT,
    "Autopilot",
    "Puts the orders of the countries with no player on Orders now, for you to rule on.",
    "autopilot",
)
_SIMULATE = Button(
    Verb.SIMULATE,
    "Simulate",
    "Plays copies of the game on autopilot, and writes a page on its balance.",
    "simulate",
)
_RESOLVE = Button(
    Verb.RESOLVE_TURN, "Resolve Turn", "Resolves the turn, or the rest of it.", "resolve"
)
_UNDO = Button(Verb.UNDO, "Undo", "Takes back the last resolve.", "undo")
_CORRECT = Button(
    Verb.CORRECT, "Correct", "Plays a mended past turn again, and all after it.", "correct"
)
_STAGES = (
    Button(Verb.RESOLVE_ECONOMY, "Economy", "Resolves the economy.", "resolve --until economy"),
    Button(
        Verb.RESOLVE_BATTLES,
        "Battles",
        "Resolves as far as the battles.",
        "resolve --until battles",
    ),
    Button(Verb.RESOLVE_EXPANSION, "Expansion", "Resolves the last stage.", "resolve"),
)
_EXPORT = Button(
    Verb.EXPORT, "Export Update", "Puts the post on the Update sheet, ready to copy.", "export"
)
COPY_POST = Button(
    Verb.COPY_POST,
    "Copy Post",
    "Copies the post that you are in on Update, as plain text.",
    "export",
)
_MAP = Button(Verb.MAP, "Map", "Draws the map, as a picture beside the workbook.", "map")
_PUBLISH = Button(
    Verb.PUBLISH, "Publish", "Writes all there is to post, in a folder beside it.", "publish"
)
_SEND = Button(
    Verb.SEND, "Send", "Posts the update to Discord, and delivers each briefing.", "send"
)
_REMIND = Button(
    Verb.REMIND,
    "Remind",
    "Reminds those with no orders, and tells the others how theirs were read.",
    "remind",
)
_LUCK = Button(
    Verb.LUCK, "Luck", "Shows this turn's dice commitment, and each nation's luck.", "luck"
)
_VERIFY = Button(
    Verb.VERIFY, "Verify", "Checks the dice of updates pasted on the Verify sheet.", "verify"
)

STEPS = (
    Step(
        "Take orders",
        ("Collect the posts, or paste", "them on Inbox."),
        ((_COLLECT, _READ_INBOX), (_REMIND, _AUTOPILOT)),
    ),
    Step(
        "Review",
        (
            "Mend what the report lists, and give your rulings on Orders.",
            "A preview shows the real dice.",
        ),
        ((_CHECK, _PREVIEW), (ODDS, ROLL)),
    ),
    Step(
        "Resolve",
        ("The whole turn at once, or one stage at a time.", "A backup is made first."),
        ((_RESOLVE, _UNDO, _CORRECT), _STAGES),
    ),
    Step(
        "Post",
        (
            "Export the post and copy it, publish it with",
            "the briefings, or send it all to Discord.",
        ),
        ((_EXPORT, COPY_POST), (_PUBLISH, _SEND, _MAP)),
    ),
)
NOW_AND_THEN = (DISPUTE, _LUCK, _VERIFY, _IMPORT, ADD_RULES, TRY, _SIMULATE)
"""The buttons that no ordinary turn needs."""
GROUPS = (*(step.buttons for step in STEPS), list(NOW_AND_THEN))
BUTTONS = tuple(button for group in GROUPS for button in group)
