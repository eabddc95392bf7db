"""The sheet on which the GM picks the CSV files that the Import button enters."""

from gmtools.core.cell_kinds import FLAG, PROSE, TEXT
from gmtools.core.columns import Column, Role, Sheet, shown


class ImportSheet(Sheet):
    title = "Import"
    purpose = "The CSV files beside the workbook. Put yes beside one, and press Import."
    essential = False
    on_demand = gives_way = holds_prose = True

    file = Column("CSV File", TEXT, "Its name, if it is in this workbook's folder.", 34, Role.KEY)
    add = Column("Import", FLAG, "Put yes here, and press Import.", 10)
    sheet = Column(
        "To Sheet",
        TEXT,
        "Only if the file does not show which it holds.",
        14,
        suggestions=("Nations", "Territories"),
    )
    encoding = Column("Encoding", TEXT, "Only for an old file in another script, as cp1251.", 12)
    result = shown("Result", PROSE, "What was entered, when you last asked for it.", 50)
