"""Where an adopted workbook says what its sheets and columns are called."""

from gmtools.workbook.kinds import PROSE, TEXT
from gmtools.workbook.schema import Column, Role, Sheet, shown


class MappingSheet(Sheet):
    title = "gmtools Mapping"
    purpose = "Which of your sheets and columns gmtools takes for each of its own."
    essential = False

    sheet = Column("Sheet", TEXT, "gmtools' name for the sheet. Leave it as it is.", 18, Role.KEY)
    column = Column("Column", TEXT, "gmtools' name for the column. Blank for the sheet itself.", 18)
    yours = Column(
        "Yours",
        TEXT,
        "What it is called in this workbook. Type another of your names to correct it, or none"
        " to keep gmtools off yours.",
        28,
        Role.NEEDED,
    )
    meaning = shown("Meaning", PROSE, "What belongs there.", 80)
