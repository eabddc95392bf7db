"""The sheets of combat by ratio."""

from gmtools.workbook.schema import Sheet

GAME_SHEETS: tuple[type[Sheet], ...] = ()
RULE_SHEETS: tuple[type[Sheet], ...] = ()
