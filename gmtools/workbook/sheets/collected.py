"""The sheet that remembers each post that was collected."""

from dataclasses import dataclass
from enum import StrEnum

from gmtools.core.cell_kinds import FLAG, OPTIONAL_COUNT, PROSE, TEXT
from gmtools.core.columns import Column, Role, Sheet, nation_column, shown


class Fate(StrEnum):
    ENTERED = "entered"
    UPDATE = "your update"
    DELETED = "deleted"
    LATE = "late"
    EDITED_LATE = "edited late"
    EARLY = "before the update"
    STRANGER = "not a player"
    SIGN_UP = "a sign-up"
    UNCLEAR = "in doubt"


SETTLED = (Fate.ENTERED, Fate.UPDATE, Fate.DELETED)
"""A post with any other status is set apart."""


@dataclass(frozen=True)
class SetApart:
    """A post that waits for the GM. `cell` is its Take cell on Collected."""

    cell: str
    author: str
    nation: str
    status: str
    text: str


class Collected(Sheet):
    title = "Collected"
    purpose = (
        "Each post that was collected or read from a saved page. To enter one that is set apart,"
        " put yes under Take and collect again. It is added when it is needed."
    )
    essential = False
    on_demand = gives_way = holds_prose = True

    turn = Column("Turn", OPTIONAL_COUNT, "The turn that it was collected for.", 8, Role.NEEDED)
    author = shown("Author", TEXT, "Who posted it.", 18)
    nation = nation_column(
        "Whose orders it holds. For one who is not a player, you may name it.", role=Role.OPTIONAL
    )
    status = shown("Status", TEXT, "entered, or why it is set apart.", 16)
    take = Column("Take", FLAG, "Yes enters it at the next Collect. No ends the reminders.", 7)
    text = shown("Text", PROSE, "The post, while it is set apart.", 60)
    time = shown("Posted", TEXT, "When it was posted.", 25)
    edited = shown("Edited", TEXT, "When it was last edited.", 25)
    deadline = shown("Deadline", TEXT, "The one by which it was judged.", 25)
    source = shown("From", TEXT, "Its thread, channel or file.", 18)
    private = shown("Private", FLAG, "Yes for a private message.", 8)
    post = Column("Post", TEXT, "Its number on the site. Leave it as it is.", 24, Role.KEY)
    profile = shown("Profile", TEXT, "The number of its author on the site.", 12)
    mark = shown("Mark", TEXT, "By this gmtools tells that the post has been edited.", 20)
