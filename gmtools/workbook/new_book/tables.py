"""The look of a new workbook, and of each table in it: a frozen header, help and dropdowns."""

from collections.abc import Iterable, Sequence
from typing import Any

from xlsxwriter.worksheet import Worksheet

from gmtools.cells import LAST_ROW, Area, column_letters, lines_of, row_height
from gmtools.core.cell_kinds import NUMERIC, Whole
from gmtools.core.columns import Column, Role, Sheet
from gmtools.mechanics.own_rules.sheets import Actions, Events, Projects, Stats, Votes
from gmtools.mechanics.satisfaction import Satisfaction
from gmtools.new_cells import write_value
from gmtools.workbook.added_sheet import NAVY as NAVY
from gmtools.workbook.added_sheet import SLATE as SLATE
from gmtools.workbook.new_book.content import Record
from gmtools.workbook.sheets import LOOKUPS
from gmtools.workbook.sheets.rules import SETTINGS, RuleSheet, Settings
from gmtools.workbook.sheets.world import Orders

FONT = {"font_name": "Arial", "font_size": 10}
"""Every system has Arial or a font of its widths, so text fits the same everywhere."""
MIST, LINE = "#F1F3F6", "#D5DAE1"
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
        properties: dict[str, Any] = {"valign": "top", "align": "center"}
        if not isinstance(column.kind, NUMERIC):
            properties.update(align="left", text_wrap=wrapped and column.wraps)
        if column.is_text and not mixed:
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


_WIDEST_FOR_A_NAME, _SCREEN = 32, 175
_OF_FORMULAS = (Stats, Actions, Events, Votes, Projects)
"""Their formulas need room, so each row's name stays in view while the rest scrolls."""


def add_table(
    page: Any,
    styles: Styles,
    sheet: type[Sheet],
    columns: Sequence[Column[Any]],
    records: Sequence[Record],
) -> None:
    widths = _widths(columns, records, may_shrink=sheet not in _OF_FORMULAS)
    has_input = any(column.role is not Role.SHOWN for column in columns)
    for index, column in enumerate(columns):
        style = styles.cell(
            column,
            shaded=has_input and column.role is Role.SHOWN,
            mixed=column in (Settings.value, RuleSheet.value),
            wrapped=not sheet.is_hidden,
        )
        page.set_column(index, index, widths[column.name], style)
        colour_words(page, styles, column, Area(2, index + 1, LAST_ROW, index + 1))
        page.write_comment(0, index, column.help, {"width": 260, "height": 80, "font_size": 10})
        for row, record in enumerate(records, 1):
            if (value := record.get(column.name)) is not None:
                write_value(page, row, index, value, style)
        if validation := _validation(column):
            page.data_validation(1, index, LAST_ROW - 1, index, validation)
    for row, record in enumerate(records, 1):
        page.fit_row(row, ((str(record.get(name, "")), width) for name, width in widths.items()))
    headers = [{"header": c.name, "header_format": styles.header(c)} for c in columns]
    options = {"name": "".join(filter(str.isalnum, sheet.title)) + "Table", "style": None}
    page.add_table(0, 0, max(len(records), 1), len(columns) - 1, {**options, "columns": headers})
    page.set_row(0, 24)
    page.freeze_panes(1, 1 if sheet.one_row_a_name or sheet in _OF_FORMULAS else 0)
    page.set_landscape()
    page.fit_to_pages(1, 0)
    if not sheet.is_hidden:
        page.repeat_rows(0)
    if sheet is Settings:
        for row, setting in enumerate(SETTINGS, 1):
            if choices := setting.kind.choices():
                page.data_validation(row, 1, row, 1, {"validate": "list", "source": list(choices)})
    if sheet is Orders:
        _mark_rows(page, styles, columns)
    if sheet is Satisfaction and {sheet.satisfaction, sheet.state} <= set(columns):
        figure, state = (columns.index(c) + 1 for c in (sheet.satisfaction, sheet.state))
        colour_words(page, styles, sheet.state, Area(2, figure, LAST_ROW, figure), state)


def _mark_rows(page: Any, styles: Styles, columns: Sequence[Column[Any]]) -> None:
    """An order that waits for the GM's answer stands out, and one that was replaced fades."""
    rows = Area(2, 1, LAST_ROW, len(columns))
    ruling, read_as = (
        f"${column_letters(columns.index(c) + 1)}2" for c in (Orders.ruling, Orders.read_as)
    )
    asks = f'=OR(LEFT({ruling},3)="ask",AND(LEFT({read_as},2)="? ",{ruling}=""))'
    format_where(page, rows, asks, styles(bg_color=YELLOW))
    format_where(page, rows, f'=LEFT({ruling},8)="replaced"', styles(font_color=FADED))


def _widths(
    columns: Sequence[Column[Any]], records: Sequence[Record], may_shrink: bool
) -> dict[str, int]:
    """On a sheet that is wider than a screen, the columns of long text give up a third."""
    widths = {column.name: _width(column, records) for column in columns}
    if sum(widths.values()) <= _SCREEN or not may_shrink:
        return widths
    return {name: min(w, max(w * 2 // 3, _WIDEST_FOR_A_NAME)) for name, w in widths.items()}


def _width(column: Column[Any], records: Sequence[Record]) -> int:
    """Room for the header with its filter arrow, and for names. Longer text wraps."""
    longest = max((len(str(record.get(column.name, ""))) for record in records), default=0)
    return max(column.width + 2, len(column.name) + 5, min(longest + 1, _WIDEST_FOR_A_NAME))


def _validation(column: Column[Any]) -> dict[str, Any] | None:
    if column.role is Role.SHOWN:
        return None
    if column.lookup or column.suggestions:
        source = f"={column.lookup.value}" if column.lookup else list(column.suggestions)
        return {"validate": "list", "source": source, "show_error": False}
    if choices := column.kind.choices():
        return {"validate": "list", "source": list(choices), "error_type": "warning"}
    if isinstance(column.kind, Whole) and not column.kind.percent:
        low, high = column.kind.low, column.kind.high
        return {
            "validate": "integer",
            "criteria": "between",
            "minimum": low,
            "maximum": high,
            "error_type": "warning",
            "error_message": f"{column.name} takes a whole number from {low:,} to {high:,}.",
        }
    return None


def define_lookups(book: Any) -> None:
    """Each list runs to the last name on its sheet, however many the GM adds."""
    for lookup, sheet in LOOKUPS.items():
        names = f"{sheet.title}!${column_letters(1)}:${column_letters(1)}"
        last = f"INDEX({names},MAX(2,COUNTA({names})))"
        book.define_name(lookup.value, f"={sheet.title}!$A$2:{last}")
