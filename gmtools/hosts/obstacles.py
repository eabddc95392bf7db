"""What every host says when an edit would destroy something of the GM's."""

from gmtools.cells import Area

FORMULA = (
    "gmtools has to change this cell, and it holds a formula. Put a plain value here, and"
    " keep the formula in a column of your own."
)
SPILL = "gmtools has to change this cell, and an array formula fills it. Move that formula."
MERGED = "gmtools has to change this cell, and it is merged with another. Unmerge them."
TOTALS = "gmtools has to add rows, and the table ends in a totals row. Turn off its Total Row."
CROWDED = "gmtools has to add rows to the table above, and this one is in the way. Move it."
PASSWORD = "gmtools has to change this sheet, and a password protects it. Unprotect the sheet."
UNFIT_FOR_A_TABLE = (
    "gmtools has to stretch the table over this cell, and a table cannot hold merged cells or an"
    " array formula. Move what is here."
)


def merge_is_in_the_way(merged: Area, row: int, column: int) -> bool:
    """Only a merge's first cell shows a value, and it speaks for all the rows merged with it."""
    return merged.holds(row, column) and (column != merged.left or merged.bottom > merged.top)
