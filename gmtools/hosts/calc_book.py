"""Calc's copy of its document as a host, whose edits become lines for the extension's Basic.

Fields are set apart by tabs, rows and columns count from 0, and the second field is the sheet.

    sheet  NAME  shown|hidden  WIDTH...
    column NAME  COLUMN  text|any  wraps|flat  COLOUR  NOTE  DROPDOWN      on a new sheet
    table  NAME  TOP  LEFT  BOTTOM  RIGHT      the new extent of the table that starts there
    cells  NAME  TOP  COLUMN  VALUE...         down the column: #NUMBER or 'TEXT
    link   NAME  ROW  COLUMN  TEXT  URL
    name   NAME  LABEL  FORMULA                a named formula, as seen from the first row
    offer  NAME  TOP  COLUMN  BOTTOM  LABEL    the cells that take their dropdown from it
    view   NAME  SCROLL  TOP  LEFT  BOTTOM  RIGHT   the first row in view, and the cells to select
    copy   TEXT                                for the clipboard

The last line is done, failed, tell or ask, with a message. After done's comes "waits" if the turn
waits for the GM. A reply without that line was cut short.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from gmtools.cells import (
    LAST_ROW,
    AddSheet,
    Area,
    ColumnLook,
    Edit,
    GrowTable,
    OfferChoices,
    ScrollPosition,
    SetLink,
    column_letters,
)
from gmtools.hosts.cell_rules import (
    CHOICES_NAME,
    PASSWORD,
    by_sheet,
    choices_formula,
    fields,
    stretches,
)
from gmtools.hosts.xlsx.book import XlsxBook
from gmtools.hosts.xlsx.dropdowns import cells_with_choices
from gmtools.hosts.xlsx.row_window import Window
from gmtools.problems import Problem

_HAS_PASSWORD = re.compile(rb"<sheetProtection [^>]*\b(password|hashValue)=")


class CalcBook(XlsxBook):
    """`is_fresh` says that Calc worked out every formula anew before it saved the copy.

    `doing` is the file that Calc watches during a long press, to show it on the status bar.
    """

    def __init__(
        self,
        copy: bytes,
        document: Path | None,
        is_fresh: bool = False,
        cursor: tuple[str, int] | None = None,
        doing: Path | None = None,
    ) -> None:
        super().__init__(copy, is_fresh=is_fresh)
        self._original, self._document, self._cursor = copy, document, cursor
        self._doing = doing
        self.lines: list[str] = []

    def saved_file(self) -> Path | None:
        return self._document if self._document and self._document.is_file() else None

    def snapshot(self) -> tuple[str, bytes]:
        """The copy is an .xlsx, whatever the document is."""
        document = self._document or Path("Untitled.xlsx")
        is_plain = document.suffix.casefold() == ".xlsx"
        return document.name if is_plain else f"{document.name}.xlsx", self._original

    def cursor(self) -> tuple[str, int] | None:
        return self._cursor

    def show(self, views: Sequence[ScrollPosition]) -> None:
        for view in views:
            edges = (edge - 1 for edge in (view.top, *view.selected))
            self.lines.append(fields("view", view.sheet, *edges))

    def tell(self, doing: str) -> None:
        if self._doing:
            with suppress(OSError):  # Windows may refuse while Calc is reading it.
                self._doing.write_text(doing, encoding="utf-8")

    def copy_text(self, text: str) -> None:
        self.lines.append(fields("copy", text))

    def obstacles(self, edits: Sequence[Edit]) -> list[Problem]:
        sheets = (s for s in dict.fromkeys(edit.sheet for edit in edits) if s in self.sheet_names())
        locked = [Problem(s, PASSWORD) for s in sheets if _HAS_PASSWORD.search(self._bytes_of(s))]
        return locked or super().obstacles(edits)

    def apply(self, edits: Sequence[Edit]) -> None:
        offers = [edit for edit in edits if isinstance(edit, OfferChoices)]
        had = [self._cells_with_choices(offer) for offer in offers]
        super().apply(edits)
        self.lines += self._script(edits)
        for offer, old in zip(offers, had, strict=True):
            self.lines.append(fields("name", offer.sheet, CHOICES_NAME, _formula(offer)))
            for top, column, bottom, _ in sorted(self._cells_with_choices(offer) - old):
                edges = top - 1, column - 1, bottom - 1
                self.lines.append(fields("offer", offer.sheet, *edges, CHOICES_NAME))

    def _cells_with_choices(self, offer: OfferChoices) -> set[Area]:
        return set(cells_with_choices(Window(self._bytes_of(offer.sheet), LAST_ROW).root))

    def _script(self, edits: Sequence[Edit]) -> Iterator[str]:
        """Links come last, since setting a cell removes its link."""
        for new in (edit for edit in edits if isinstance(edit, AddSheet)):
            state = "hidden" if new.hidden else "shown"
            yield fields("sheet", new.sheet, state, *new.widths.values())
            for column, header in enumerate(new.widths):
                yield fields("cells", new.sheet, 0, column, _field(header))
            yield from (_column(new.sheet, *look) for look in enumerate(new.looks))
        for sheet in dict.fromkeys(edit.sheet for edit in edits if isinstance(edit, GrowTable)):
            for table in self._structure.tables(sheet):
                yield fields("table", sheet, *(edge - 1 for edge in table.area))
        for sheet, cells in by_sheet(edits).items():
            for top, column, bottom, _ in stretches(cells):
                values = (_field(cells[row, column]) for row in range(top, bottom + 1))
                yield fields("cells", sheet, top - 1, column - 1, *values)
        yield from (_link(edit) for edit in edits if isinstance(edit, SetLink) and edit.target)


def _column(sheet: str, column: int, look: ColumnLook) -> str:
    """A dropdown's source is a named range, or its choices in quotation marks."""
    kinds = "text" if look.is_text else "any", "wraps" if look.wraps else "flat"
    source = look.names or ";".join(f'"{choice}"' for choice in look.choices)
    return fields("column", sheet, column, *kinds, int(look.colour[1:], 16), look.note, source)


def _formula(offer: OfferChoices) -> str:
    def columns(first: int, last: int) -> str:
        return f".${column_letters(first)}$1:${column_letters(last)}${LAST_ROW}"

    return choices_formula(
        offer,
        own_row=lambda column: f".${column_letters(column)}1",
        top=lambda column: f".${column_letters(column)}$1",
        columns=columns,
        is_for_calc=True,
    )


def _link(new: SetLink) -> str:
    """Calc puts a dot between the sheet and the cell."""
    sheet, _, cell = str(new.target).rpartition("!")
    url = new.target.as_uri() if isinstance(new.target, Path) else f"#{sheet}.{cell}"
    return fields("link", new.sheet, new.row - 1, new.column - 1, new.text, url)


def _field(value: object) -> str:
    """To Calc, TRUE is the number 1."""
    return f"#{float(value)!r}" if isinstance(value, int | float) else f"'{value or ''}"
