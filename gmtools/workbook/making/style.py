"""The look of a new workbook."""

from typing import Any

from gmtools.workbook.kinds import NUMERIC, Prose
from gmtools.workbook.schema import Column, Role

NAVY, SLATE, MIST, LINE, RED = "#1F3A5F", "#66758A", "#F1F3F6", "#D5DAE1", "#A6322B"
STATUS_COLOURS = {
    "done": "#D5EBD3",
    "partial": "#FCEFC7",
    "failed": "#FBDDC4",
    "refused": "#F6CFCF",
    "skipped": "#E0E0E0",
    "note": "#DCE8F7",
}


class Styles:
    """Dark headers mark the GM's columns; grey ones, and grey cells, those that gmtools fills."""

    def __init__(self, book: Any) -> None:
        self._book = book
        self._made: dict[tuple[tuple[str, Any], ...], Any] = {}

    def __call__(self, **properties: Any) -> Any:
        key = tuple(sorted(properties.items()))
        if key not in self._made:
            self._made[key] = self._book.add_format(properties)
        return self._made[key]

    def header(self, column: Column[Any], fill: str | None = None) -> Any:
        fill = fill or (SLATE if column.role is Role.SHOWN else NAVY)
        return self(bold=True, font_color="white", bg_color=fill, valign="vcenter", align="left")

    def cell(self, column: Column[Any], *, shaded: bool = False, mixed: bool = False) -> Any:
        """Text format keeps what the GM types, such as a ruling of +2, from becoming a formula."""
        properties: dict[str, Any] = {"valign": "top", "align": "left"}
        if isinstance(column.kind, NUMERIC):
            properties["align"] = "center"
        elif column.role is not Role.SHOWN and not mixed:
            properties["num_format"] = "@"
        if isinstance(column.kind, Prose) or 40 <= column.width <= 100:
            properties["text_wrap"] = True
        if shaded:
            properties.update(bg_color=MIST, bottom=1, bottom_color=LINE)
        return self(**properties)
