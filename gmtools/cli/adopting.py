"""The commands that take over a GM's own workbook or tables."""

COMMANDS = ()
