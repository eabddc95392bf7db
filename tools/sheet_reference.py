"""Writes docs/reference/sheets.md from the sheets' declarations: python -m tools.sheet_reference"""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from gmtools.core.columns import Column, Role, Sheet
from gmtools.workbook.sheets import TABLES
from gmtools.workbook.sheets.answers import ProblemsSheet
from gmtools.workbook.sheets.panels import (
    DESK_SHEETS,
    HelpSheet,
    ReportPanel,
    StandingsPanel,
    TurnPanel,
    UpdatePanel,
)
from gmtools.workbook.sheets.rules import SETTINGS, Settings
from gmtools.workbook.sheets.tabs import GROUPS, TABS, TabsPanel, group_of

PAGE = Path(__file__).parent.parent / "docs/reference/sheets.md"
_INTRODUCTION = """# Sheets

<!-- Written by `python -m tools.sheet_reference`. Change the declarations, and run it again. -->

A workbook has only the sheets and columns of the systems that its game uses. They are found by
name, in any order, letter case or spacing, and you may add sheets and columns of your own.

The tables give the columns that you can edit, whose headers are dark blue. One in **bold** must be
filled in, and a blank in any other takes the usual value. gmtools fills in the grey columns. To see
what one of those holds, point at its header in the workbook.
"""


def _table(headings: tuple[str, ...], rows: Iterable[tuple[str, ...]]) -> str:
    def line(cells: Iterable[str]) -> str:
        return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"

    return "\n".join([line(headings), "|---" * len(headings) + "|", *map(line, rows)]) + "\n"


def _row(column: Column[Any]) -> tuple[str, ...]:
    remarks = [column.help]
    if choices := column.kind.choices():
        remarks.append(f"Takes: {', '.join(choices)}.")
    if column.aliases:
        remarks.append(f"Also called {' or '.join(column.aliases)}.")
    if column.needs:
        remarks.append(f"With {column.needs.noun}.")
    return f"**{column.name}**" if column.role is Role.KEY else column.name, " ".join(remarks)


def _section(sheet: type[Sheet], columns: Sequence[Column[Any]]) -> Iterator[str]:
    shared = sum(other.title == sheet.title for other in TABLES) > 1
    system = sheet.needs.noun if sheet.needs else ""
    yield f"## {sheet.title}{f', with {system}' if shared else ''}\n"
    yield f"{sheet.purpose}{f' Only with {system}.' if system and not shared else ''}\n"
    if typed := [column for column in columns if column.role is not Role.SHOWN]:
        yield _table(("Column", "Holds"), map(_row, typed))
    if shown := [column.name for column in columns if column.role is Role.SHOWN]:
        yield f"gmtools fills in: {', '.join(dict.fromkeys(shown))}.\n"
    if sheet is Settings:
        yield _table(("Setting", "Meaning"), ((each.name, each.meaning) for each in SETTINGS))


def _groups() -> str:
    def titles(group: object) -> str:
        return ", ".join(dict.fromkeys(s.title for s in TABS if group_of(s) is group))

    rows = ((group.name, group.about, titles(group)) for group in GROUPS)
    lead = "The tabs stand in these groups, each of one colour. Some are added when first needed."
    return f"{lead}\n\n{_table(('Group', 'Holds', 'Sheets'), rows)}"


def page() -> str:
    start = (*TurnPanel.columns, *ReportPanel.columns, *StandingsPanel.columns, *TabsPanel.columns)
    parts = [_INTRODUCTION, _groups(), *_section(TurnPanel, start)]
    for sheet in (*TABLES, UpdatePanel, *DESK_SHEETS, HelpSheet, ProblemsSheet):
        parts += _section(sheet, sheet.columns)
    return "\n".join(parts)


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8", newline="\n")
