"""The sheet on which a preset owns up to its guesses."""

from gmtools.workbook.kinds import PROSE, TEXT
from gmtools.workbook.schema import Sheet, shown


class Estimates(Sheet):
    title = "Estimates"
    purpose = "Which starting figures are estimates, and how they were arrived at. Only to read."
    essential = False
    on_demand = True

    figure = shown("Figure", TEXT, "The sheet and the column.", 30)
    source = shown("Source", TEXT, "Where it comes from.", 20)
    method = shown("How It Was Arrived At", PROSE, "Any figure is yours to change.", 100)
