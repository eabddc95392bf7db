"""Rows that the GM's own imply: a nation for each owner, and a bloc for each that is named."""

from collections.abc import Iterable, Mapping

from gmtools import english
from gmtools.names import fold, squeeze
from gmtools.problems import Problem
from gmtools.workbook.sheets.world import Blocs, Nations
from gmtools.workbook.table import Table

_NOBODY = {"", "none", "nobody", "neutral", "unclaimed", "npc", "nonaligned", "unaligned"}


def add_nations(table: Table, owners: Iterable[str]) -> list[Problem]:
    """Only to an empty sheet. Once there are nations, an unknown owner is more likely a slip."""
    if table.rows:
        return []
    names: dict[str, str] = {}
    for owner in owners:
        if squeeze(owner) not in _NOBODY:
            names.setdefault(fold(owner), owner)
    for name in names.values():
        table.append({Nations.nation: name})
    message = f"the territories' owners were entered as {english.count(len(names), 'nation')}."
    return [Problem(table.title, message)] if names else []


def add_blocs(table: Table, blocs: Mapping[str, str]) -> list[Problem]:
    """`blocs` is by nation. A bloc must have a leader, and gets its first member."""
    if not table.columns:
        return []
    known = {fold(name) for row in table.rows for name in (row[Blocs.bloc], *row[Blocs.aliases])}
    notes = []
    for nation, bloc in blocs.items():
        if fold(bloc) not in known and squeeze(bloc) not in _NOBODY:
            known.add(fold(bloc))
            table.append({Blocs.bloc: bloc, Blocs.leader: nation})
            message = f"{bloc} was entered with {nation}, its first member, as its Leader."
            notes.append(Problem(table.title, message))
    return notes
