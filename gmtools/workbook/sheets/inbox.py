"""Where the players' posts are pasted."""

from gmtools.workbook.schema import Sheet

SHEETS: tuple[type[Sheet], ...] = ()
