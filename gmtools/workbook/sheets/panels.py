"""Displays that gmtools rewrites whole. The first column of each numbers the rows it owns."""

from gmtools.workbook.kinds import AMOUNT, COUNT, OPTIONAL_COUNT, PROSE, TEXT
from gmtools.workbook.schema import Sheet, shown

START = "Start"


class TurnPanel(Sheet):
    title = START
    purpose = "The buttons, the state of the turn, the standings and any problems."

    turn = shown("Turn", COUNT, "", 7)
    game = shown("Game", TEXT, "", 28)
    next_step = shown("Next Stage", TEXT, "", 17)
    defcon = shown("DEFCON", OPTIONAL_COUNT, "", 11)


class StandingsPanel(Sheet):
    title = START

    rank = shown("Rank", COUNT, "", 7)
    nation = shown("Nation", TEXT, "", 28)
    power = shown("Class or Bloc", TEXT, "", 17)
    territories = shown("Territories", COUNT, "", 11)
    income = shown("Income", AMOUNT, "", 9)
    forces = shown("Forces", TEXT, "", 38)


class ReportPanel(Sheet):
    title = START

    number = shown("No.", COUNT, "", 5)
    where = shown("Where", TEXT, "", 16)
    message = shown("Message", PROSE, "", 80)


class UpdatePanel(Sheet):
    title = "Update"
    purpose = "The Export Update button writes the post here. Copy the lines of the Text column."

    line = shown("Line", COUNT, "Which line of the post.", 7)
    text = shown("Text", TEXT, "Select these cells, copy, and paste into the forum.", 140)
