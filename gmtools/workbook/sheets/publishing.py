"""What the GM decides about the update."""

from typing import Any

from gmtools.workbook.kinds import TEXT
from gmtools.workbook.schema import Setting, Sheet

UPDATE_FORMAT = Setting(
    "Update Format", TEXT, "What the Export Update button writes.", ("bbcode", "markdown")
)
SETTINGS: tuple[Setting[Any], ...] = (UPDATE_FORMAT,)
SHEETS: tuple[type[Sheet], ...] = ()
