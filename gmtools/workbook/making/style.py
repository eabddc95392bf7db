"""The look of a new workbook."""

from collections.abc import Iterable, Sequence
from typing import Any

from xlsxwriter.worksheet import Worksheet

from gmtools.cells import Area, column_letters, lines_of, row_height
from gmtools.workbook.kinds import NUMERIC
from gmtools.workbook.schema import Column, Role

FONT = {"font_name": "Arial", "font_size": 10}
"""Every system has Arial or a font of its widths, so text fits the same everywhere."""
NAVY, SLATE, MIST, LINE = "#1F3A5F", "#66758A", "#F1F3F6", "#D5DAE1"
RED, GOLD, LINK, FADED = "#A6322B", "#C9962B", "#0B5CAD", "#8C949E"
GREEN, YELLOW, ORANGE, PINK = "#D5EBD3", "#FCEFC7", "#FBDDC4", "#F6CFCF"
GREY, BLUE = "#E0E0E0", "#DCE8F7"
_WORD_COLOURS = {
    "Status": {
        "done": GREEN,
        "partial": YELLOW,
        "failed": ORANGE,
        "refused": PINK,
        "skipped": GREY,
        "note": BLUE,
    },
    "State": {"calm": GREEN, "protests": YELLOW, "mass protests": ORANGE, "chaos": PINK},
    "Orders": {"sent": GREEN, "waiting": YELLOW, "suspended": GREY},
    "Relation": {"War": PINK, "Alliance": GREEN, "Trade": BLUE, "Ended": GREY},
    "Winner": {"attacker": ORANGE, "defender": BLUE, "draw": GREY},
    "Outcome": {"won": GREEN, "failed": ORANGE},
    "Secret": {"yes": YELLOW},
    "Source": {"house": YELLOW},
}
"""By the name of the column, on whichever sheet."""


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

    def header(self, column: Column[Any]) -> Any:
        fill = SLATE if column.role is Role.SHOWN else NAVY
        align = "center" if isinstance(column.kind, NUMERIC) else "left"
        return self(bold=True, font_color="white", bg_color=fill, valign="vcenter", align=align)

    def cell(
        self,
        column: Column[Any],
        *,
        shaded: bool = False,
        mixed: bool = False,
        wrapped: bool = True,
    ) -> Any:
        """Text format keeps what the GM types, such as a ruling of +2, from becoming a formula."""
        properties: dict[str, Any] = {"valign": "top", "align": "center"}
        if not isinstance(column.kind, NUMERIC):
            properties.update(align="left", text_wrap=wrapped)
            if column.role is not Role.SHOWN and not mixed:
                properties["num_format"] = "@"
        if shaded:
            properties.update(bg_color=MIST, bottom=1, bottom_color=LINE)
        return self(**properties)


def format_where(page: Any, area: Area, formula: str, style: Any) -> None:
    """The formula is written for the area's first cell."""
    page.conditional_format(str(area), {"type": "formula", "criteria": formula, "format": style})


def colour_words(
    page: Any, styles: Styles, column: Column[Any], area: Area, source: int | None = None
) -> None:
    """Colour cells by the word that each holds, or that its row holds in the column `source`."""
    word_cell = f"${column_letters(source or area.left)}{area.top}"
    for word, colour in _WORD_COLOURS.get(column.name, {}).items():
        format_where(page, area, f'={word_cell}="{word}"', styles(bg_color=colour))


class Page(Worksheet):  # type: ignore[misc]
    """XlsxWriter fixes every height that it is given. Those from `fit_row` stay automatic."""

    def __init__(self) -> None:
        super().__init__()
        self._fitted: set[int] = set()

    def fit_row(self, row: int, texts: Iterable[tuple[str, float]]) -> None:
        """Make room for wrapped texts, each with its column's width. Calc would not, on opening."""
        if (lines := max((lines_of(*text) for text in texts), default=1)) > 1:
            self.set_row(row, row_height(lines))
            self._fitted.add(row + 1)

    def _xml_start_tag_unencoded(
        self, tag: str, attributes: Sequence[tuple[str, Any]] = ()
    ) -> None:
        if tag == "row" and attributes[0][1] in self._fitted:
            attributes = [pair for pair in attributes if pair[0] != "customHeight"]
        super()._xml_start_tag_unencoded(tag, attributes)
