"""Columns that many sheets have."""

from gmtools.workbook.kinds import NAMES, TEXT
from gmtools.workbook.schema import Column, Lookup, Role


def nation_column(help: str, name: str = "Nation", role: Role = Role.KEY) -> Column[str]:
    aliases = ("Country",) if name == "Nation" else ()
    return Column(name, TEXT, help, 22, role, aliases, Lookup.NATIONS)


def territory_column(name: str, help: str, role: Role = Role.OPTIONAL) -> Column[str]:
    return Column(name, TEXT, help, 22, role, lookup=Lookup.TERRITORIES)


def aliases_column() -> Column[tuple[str, ...]]:
    return Column("Aliases", NAMES, "Other names that players may use, between commas.", 26)
