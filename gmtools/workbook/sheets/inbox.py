"""Where the players' posts are pasted."""

from gmtools.workbook.kinds import FLAG, PROSE, TEXT
from gmtools.workbook.schema import Column, Lookup, Role, Sheet, shown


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
    add = Column("Add", FLAG, "Yes adds to the nation's orders. Blank replaces them.", 7)
    read = shown("Read", TEXT, "Filled once the row is read. Clear it to read it again.", 26)
    post = Column(
        "Post",
        PROSE,
        "Paste into the first empty row. A post may fill one cell or run down many.",
        100,
        Role.KEY,
        ("Posts", "Text"),
    )
