"""The rows that a new workbook starts with, gathered from presets and folders of CSV files."""

import csv
import re
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from gmtools import english, resources
from gmtools.cells import AddSheet, Plain
from gmtools.core.cell_kinds import ANY, NUMERIC
from gmtools.core.columns import Column, Layout, Sheet
from gmtools.core.rule_values import values_in_play
from gmtools.core.systems import System
from gmtools.names import squeeze
from gmtools.problems import InputError, quote
from gmtools.workbook.memory_book import MemoryBook, Rows
from gmtools.workbook.settings import rule_row, setting_row, switches_in
from gmtools.workbook.sheets import TABLES, sheet_titled
from gmtools.workbook.sheets.answers import ProblemsSheet
from gmtools.workbook.sheets.panels import DESK_SHEETS, HelpSheet
from gmtools.workbook.sheets.rules import A_STAT, LAID_OUT, SETTINGS, RuleSheet, Settings
from gmtools.workbook.sheets.world import Nations, Territories

Record = dict[str, Plain]
"""One row, by column name."""
_TITLES = {sheet.title for sheet in TABLES}
_OWN = "Your own. Your rules can name it."
_PRESETS = resources.TEMPLATES / "presets"


@dataclass
class Content:
    """`settings` and `rules` hold only what differs from the stock values.

    A setting, a column or a sheet in `tables` that gmtools does not declare is one of the GM's own.
    """

    settings: dict[str, Plain] = field(default_factory=dict)
    rules: dict[str, Plain] = field(default_factory=dict)
    tables: dict[str, list[Record]] = field(default_factory=dict)
    left_out: Sequence[type[Sheet]] = ()
    """Sheets that the workbook is not to have yet."""

    def merge(self, title: str, records: list[Record]) -> None:
        """Add rows to a sheet. On a sheet of named things, a known name's row is updated."""
        sheet = sheet_titled(title) if title in _TITLES else own_list(title, records)
        rows, key = self.tables.setdefault(title, []), sheet.columns[0].name
        known = {row.get(key): row for row in rows} if sheet.one_row_a_name else {}
        for record in records:
            if record.get(key) in known:
                known[record[key]].update(record)
            else:
                rows.append(dict(record))

    def add_folder(self, folder: Path) -> None:
        """Take in each CSV file that is named after a sheet, and the GM's own sheets in `lists`."""
        for title in dict.fromkeys(sheet.title for sheet in TABLES):
            if (path := folder / f"{title}.csv").is_file():
                self.merge(title, read_csv(path, title))
        for path in sorted(folder.glob("lists/*.csv")):
            self.merge(path.stem, read_csv(path, path.stem))

    def add_description(self, path: Path, blank: bool = False) -> None:
        """Take in a preset's or a sample's TOML file. `blank` leaves out its map and nations."""
        description = tomllib.loads(path.read_text(encoding="utf-8"))
        for name in description.get("data", []) + ([] if blank else description.get("world", [])):
            self.add_folder(resources.TEMPLATES / name)
        self.settings.update(description.get("settings", {}))
        self.settings.update({} if blank else description.get("world_settings", {}))
        self.rules.update(description.get("rules", {}))

    def layout(self) -> Layout:
        return Layout(switches_in({squeeze(name): cell for name, cell in self.settings.items()}))

    def sheets(self) -> dict[type[Sheet], tuple[Column[Any], ...]]:
        """The sheets that the game's systems need, each with its columns."""
        layout = self.layout()
        wanted = (s for s in TABLES if not s.on_demand or self.tables.get(s.title))
        found = {
            sheet: columns
            for sheet in wanted
            if sheet not in self.left_out and (columns := layout.columns(sheet))
        }
        stats = {row.get("Stat") for row in self.tables.get("Stats", ())}
        for sheet in (Nations, Territories):
            ours = [c for c in sheet.columns if c in found[sheet] or c.name not in stats]
            found[sheet] += _own_columns(self.tables.get(sheet.title, []), ours)
        lists = (own_list(t, rows) for t, rows in self.tables.items() if t not in _TITLES)
        return found | {sheet: sheet.columns for sheet in lists}

    def in_memory(self) -> MemoryBook:
        """A workbook of these rows, for when no file is wanted."""
        sheets: dict[str, Rows] = {}
        for sheet, columns in self.sheets().items():
            headers = [column.name for column in columns]
            rows: list[Sequence[Plain]] = [
                headers,
                *([record.get(h) for h in headers] for record in self.rows(sheet)),
            ]
            sheets[sheet.title] = {
                number: {c: value for c, value in enumerate(row, 1) if value not in (None, "")}
                for number, row in enumerate(rows, 1)
            }
        return MemoryBook(sheets)

    def rows(self, sheet: type[Sheet]) -> list[Record]:
        if sheet not in (Settings, RuleSheet):
            return self.tables.get(sheet.title, [])
        switches = self.layout().switches
        if sheet is Settings:
            stock = {setting.name: setting_row(setting) for setting in SETTINGS}
            typed = {
                LAID_OUT.name: ", ".join(s for s in System if switches.has(s)),
                **self.settings,
            }
        else:
            stock, typed = {v.name: rule_row(v) for v in values_in_play(switches)}, self.rules
        rows = {name: {c.name: cell for c, cell in row.items()} for name, row in stock.items()}
        if sheet is Settings:
            own = (name for name in typed if name not in rows)
            rows |= {name: {"Setting": name, "Value": None, "Meaning": A_STAT} for name in own}
        return [row | {"Value": typed.get(name, row["Value"])} for name, row in rows.items()]


def _own_columns(rows: list[Record], declared: Sequence[Column[Any]]) -> tuple[Column[Any], ...]:
    headers = dict.fromkeys(header for row in rows for header in row)
    own = (header for header in headers if all(header != column.name for column in declared))
    return tuple(Column(header, ANY, _OWN) for header in own)


def own_list(
    title: str, rows: list[Record], widths: Mapping[str, int] | None = None
) -> type[Sheet]:
    """The declaration of a sheet of the GM's that has these rows, or these headers."""
    if widths is None:
        headers = dict.fromkeys(header for row in rows for header in row)
        longest = {h: max(len(str(row.get(h, ""))) for row in rows) for h in headers}
        widths = {header: min(max(n, 12), 60) for header, n in longest.items()}
    columns = tuple(Column(header, ANY, _OWN, width) for header, width in widths.items())
    facts = {"title": title, "purpose": "A list of your own.", "columns": columns}
    return type("OwnList", (Sheet,), facts | {"essential": False, "holds_prose": True})


def read_csv(path: Path, title: str) -> list[Record]:
    """The rows of one of gmtools' own data files, with numbers where the sheet has them."""
    columns = [column for sheet in TABLES if sheet.title == title for column in sheet.columns]
    others = {column.name for column in columns if column.kind is not ANY}
    numeric = {column.name for column in columns if isinstance(column.kind, NUMERIC)}

    def cell(name: str, text: str) -> Plain:
        is_own_number = name not in others and re.fullmatch(r"-?[0-9]+(\.[0-9]+)?", text)
        return (float if "." in text else int)(text) if name in numeric or is_own_number else text

    with path.open(encoding="utf-8", newline="") as file:
        records: list[Mapping[str, str]] = list(csv.DictReader(file))
    return [{name: cell(name, text) for name, text in record.items() if text} for record in records]


def preset_names() -> list[str]:
    return sorted(path.stem for path in _PRESETS.glob("*.toml"))


def from_preset(preset: str, *, blank: bool) -> Content:
    """The rows of a new game by these rules. With `blank` it has no world map."""
    if preset not in preset_names():
        raise InputError(f"No preset {quote(preset)}. Use {english.join(preset_names(), 'or')}.")
    content = Content()
    content.add_description(_PRESETS / f"{preset}.toml", blank)
    return content


def model_for(new: AddSheet) -> tuple[bytes, str] | None:
    """A workbook that has the sheet, and its title there. None if it is to be a plain one."""
    from gmtools.workbook.new_book.book import one_sheet  # Most turns add no sheet.

    known: tuple[type[Sheet], ...] = (*TABLES, *DESK_SHEETS, HelpSheet, ProblemsSheet)
    for sheet in known if new.widths else ():
        columns = {column.name: column for column in sheet.columns}
        if new.sheet.startswith(sheet.title) and columns.keys() >= new.widths.keys():
            return one_sheet(sheet, [columns[header] for header in new.widths]), sheet.title
    if not new.looks:
        return None
    sheet = own_list("List", [], new.widths)
    return one_sheet(sheet, sheet.columns), sheet.title
