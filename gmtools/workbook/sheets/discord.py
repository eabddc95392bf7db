"""Where a game is on Discord, and the sheet that records what was sent there.

These cells give nothing but ids, which are digits. So no workbook can name a host.
"""

import re
from dataclasses import dataclass
from enum import StrEnum

from gmtools.core.cell_kinds import COUNT, PROSE, TEXT, Choice, Text, Typed, as_text
from gmtools.core.columns import Column, Role, Setting, Sheet, shown
from gmtools.names import fold, tidy
from gmtools.problems import Unreadable

NOT_ON_DISCORD = "none"
_ID = r"([1-9][0-9]{16,19})"
_LINK = r"(?:https?://)?(?:(?:ptb|canary|www)\.)?discord(?:app)?\.com"
_SECRET = re.compile(r"/webhooks/|[\w-]{20,}\.[\w-]{5,}\.[\w-]{20,}")
_ROUNDED = re.compile(r"[0-9][.,][0-9]+E\+?[0-9]+", re.IGNORECASE)


@dataclass(frozen=True)
class DiscordId(Text):
    """An id, alone or in one of the `forms` that Discord copies. No message quotes the cell."""

    forms: tuple[str, ...]
    advice: str

    def read(self, value: Typed) -> str:
        text = tidy(as_text(value)).strip("'\"")
        if fold(text) in (NOT_ON_DISCORD, "no", "-", "n/a"):
            return NOT_ON_DISCORD
        if _SECRET.search(text):
            raise Unreadable(
                "this looks like a token or a webhook's address, which lets anyone post as you."
                " Clear the cell, get a new one from Discord, and give it to gmtools setup"
                " --discord."
            )
        if not isinstance(value, str | bool) or _ROUNDED.fullmatch(text):
            raise Unreadable(
                "the spreadsheet took this id for a number, and has rounded its last digits. Type"
                " an apostrophe, and paste the id again after it."
            )
        for form in (_ID, *self.forms):
            if match := re.fullmatch(form, text):
                return match[1]
        raise Unreadable(self.advice)


USER = DiscordId(
    (f"<@!?{_ID}>", f"{_LINK}/users/{_ID}/?"),
    "this is no Discord ID, which has 17 to 20 digits. In Discord, turn on Developer Mode under"
    " Advanced, right-click the player, and choose Copy User ID.",
)
CHANNEL = DiscordId(
    (f"<#{_ID}>", f"<?{_LINK}/channels/[0-9]+/{_ID}(?:/[0-9]*)?>?"),
    "this is no Discord channel. Right-click the channel, choose Copy Link, and paste that here.",
)

USER_COLUMN = Column(
    "Discord ID", USER, "For Discord: the player's user id, or none.", 21, bound=False
)
CHANNEL_COLUMN = Column(
    "Discord Channel",
    CHANNEL,
    "For Discord: the link to the nation's private channel. Blank uses direct messages.",
    18,
    bound=False,
    wraps=False,
)
UPDATES_CHANNEL = Setting(
    "Discord Updates", CHANNEL, "The link to the channel that Send posts in.", is_late=True
)
ORDERS_CHANNEL = Setting(
    "Discord Orders", CHANNEL, "The link to the channel that Collect reads.", is_late=True
)


class Answer(StrEnum):
    NONE = ""
    AGAIN = "again"
    ARRIVED = "arrived"
    MISSING = "missing"


class Deliveries(Sheet):
    title = "Deliveries"
    purpose = "Added by the first Send: what went to whom, so that nothing goes twice."
    essential = False
    on_demand = gives_way = holds_prose = True

    turn = shown("Turn", COUNT, "The turn that it is about.", 7)
    paper = shown("What", TEXT, "Such as update, briefing or reminder.", 10)
    nation = shown("Nation", TEXT, "Blank if it was for everyone.", 22)
    player = Column("Player", TEXT, "Who had the Discord ID that it was for.", 16)
    place = shown("To", TEXT, "The channel, or the direct messages.", 30)
    posts = shown("Posts", TEXT, "How many of its posts have arrived.", 9)
    status = shown("Status", TEXT, "sent, failed or unsure.", 9)
    answer = Column(
        "Answer",
        Choice(Answer.NONE, {"resend": Answer.AGAIN}, unlisted=(Answer.NONE,)),
        "Pick again to send it all once more. If it is unsure, look in the channel and pick arrived"
        " or missing.",
        10,
    )
    time = shown("Time", TEXT, "In UTC.", 17)
    note = shown("Note", PROSE, "Why it failed.", 60)
    record = Column(
        "Record", TEXT, "By this gmtools knows where to go on. Leave it.", 12, Role.KEY, wraps=False
    )
