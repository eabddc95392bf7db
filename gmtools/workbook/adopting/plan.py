"""The names that adopting settles for a workbook's sheets and columns."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from gmtools.cells import LAST_ROW, Edit, Host, column_letters
from gmtools.problems import Findings
from gmtools.workbook.adopting.matching import Match
from gmtools.workbook.adopting.recognising import Matches
from gmtools.workbook.making.content import Content
from gmtools.workbook.naming import NONE, Key, Naming, among, apart, key
from gmtools.workbook.schema import Role, Sheet
from gmtools.workbook.sheets import LOOKUPS, TABLES
from gmtools.workbook.sheets.mapping import MappingSheet
from gmtools.workbook.state.binding import Tables

Names = dict[tuple[str, str], str]
"""What the workbook calls a sheet or a column, by our names. A sheet's column is empty."""


@dataclass
class Plan:
    """`matches` are the sheets of the GM's that are newly taken."""

    content: Content
    matches: Matches
    names: Names = field(default_factory=dict)

    def name_matches(self) -> None:
        layout = self.content.layout()
        for sheet, found in self.matches.items():
            self.names[sheet.title, ""] = found.title
            for column in sheet.columns:
                label = found.label(column)
                if column in layout.columns(sheet) or label != column.name:
                    self.names[sheet.title, column.name] = label

    def start_afresh(self, sheet: type[Sheet], title: str, naming: Naming) -> None:
        """Have a sheet added under this title, and forget what its columns were called."""
        self.names[sheet.title, ""] = title
        self.names |= {(sheet.title, column.name): column.name for column in naming.labels(sheet)}

    def name_the_rest(self, tabs: list[str], ours: list[str]) -> None:
        """Keep clear of the GM's titles, also with sheets that only a later turn would add."""
        others = {sheet.title: sheet.other_titles for sheet in declared()}
        for title in dict.fromkeys((*ours, *others)):
            if among(tabs, (title, *others.get(title, ()))):
                self.names.setdefault((title, ""), unused(title, tabs))
        for sheet, columns in self.content.sheets().items():
            if any(column.role is Role.KEY for column in columns):
                self.names.setdefault((sheet.title, ""), sheet.title)
        for sheet in LOOKUPS.values():
            for column in self.content.layout().columns(sheet):
                if column.role is not Role.SHOWN:
                    self.names.setdefault((sheet.title, column.name), column.name)

    def name_wishes(self, wishes: Mapping[Key, str]) -> None:
        """Of columns on sheets that were settled before."""
        taken = {sheet.title for sheet in self.matches}
        for sheet in (sheet for sheet in TABLES if sheet.title not in taken):
            for column in sheet.columns:
                if wish := wishes.get(key(sheet.title, column.name)):
                    label = apart(column.name) if wish == NONE else wish
                    self.names[sheet.title, column.name] = label

    def lookups(self) -> dict[str, str]:
        """Where the dropdowns find names that are on a sheet of the GM's."""
        return {
            lookup.value: _names_on(self.matches[sheet])
            for lookup, sheet in LOOKUPS.items()
            if sheet in self.matches
        }

    def mapping_edits(self, host: Host) -> list[Edit]:
        table = Tables(host, Findings())[MappingSheet]
        rows = {key(r[MappingSheet.sheet], r[MappingSheet.column]): r for r in table.rows}
        meanings = {(s.title, ""): getattr(s, "purpose", "") for s in reversed(list(declared()))}
        meanings |= {(s.title, c.name): c.help for s in reversed(TABLES) for c in s.columns}
        first = list(dict.fromkeys(title for title, _ in self.names))
        for name, yours in sorted(self.names.items(), key=lambda item: first.index(item[0][0])):
            cells = (*name, yours, meanings.get(name, ""))
            table.store(rows.get(key(*name)), dict(zip(MappingSheet.columns, cells, strict=True)))
        return table.edits()


def declared(kind: type[Sheet] = Sheet) -> Iterator[type[Sheet]]:
    """Every sheet that gmtools may ever add, the displays too."""
    for sheet in kind.__subclasses__():
        if hasattr(sheet, "title") and sheet is not MappingSheet:
            yield sheet
        yield from declared(sheet)


def unused(title: str, tabs: list[str]) -> str:
    """A title for our sheet, where the plain one is taken."""
    titles = (apart(title), *(apart(f"{title} {number}") for number in range(2, len(tabs) + 2)))
    return next(title for title in titles if not among(tabs, [title]))


def _names_on(found: Match) -> str:
    """A range that runs to the last name, however many the GM adds."""
    column, rows = found.keys[0], found.values(found.keys[0])
    letters = column_letters(found.positions[column])
    title = found.title.replace("'", "''")
    first = f"'{title}'!${letters}${found.row + 1}"
    below = f"{first}:${letters}${LAST_ROW}"
    gaps = max(rows, default=found.row) - found.row - len(rows)
    return f"{first}:INDEX({below},MAX(1,COUNTA({below})+{gaps}))"
