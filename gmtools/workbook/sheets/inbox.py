"""Where the players' posts are pasted."""

from enum import StrEnum

from gmtools.workbook.kinds import PROSE, TEXT, Choice
from gmtools.workbook.schema import Column, Lookup, Role, Sheet, shown


class Adds(StrEnum):
    AS_IT_READS = "as it reads"
    YES = "yes"
    REPLACE = "replace"


_ALSO = dict.fromkeys(("add", "y", "x", "true", "on", "1", "✓", "✔"), Adds.YES) | dict.fromkeys(
    ("no", "n", "false", "off", "0"), Adds.REPLACE
)


class Inbox(Sheet):
    """Post comes last, since Excel spreads a pasted table over the cells to its right."""

    title = "Inbox"
    purpose = "Paste the players' posts here as they wrote them, to have them made into Orders."
    essential = False

    nation = Column(
        "Nation",
        TEXT,
        "Whose post starts in this row: a nation or its player. Blank for a thread with headings.",
        22,
        aliases=("Country", "Player", "From"),
        lookup=Lookup.NATIONS,
    )
    add = Column(
        "Add",
        Choice(Adds.AS_IT_READS, _ALSO),
        "Yes adds to the nation's orders, and replace drops those that it posted before."
        " If blank, a repost replaces and any other message adds.",
        9,
    )
    read = shown("Read", TEXT, "Filled once the row is read. Clear it to read it again.", 26)
    post = Column(
        "Post",
        PROSE,
        "Paste into the first empty row. A post may fill one cell or run down many.",
        100,
        Role.KEY,
        ("Posts", "Text"),
    )
