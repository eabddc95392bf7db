"""The GM's order to rename a nation, which is carried out on the cells as a turn ends.

Until then every die and every account goes by the old name, so that the order changes no other
result (TN-03). The logs and past orders keep the name of their day.
"""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from gmtools.core.game import Awaited
from gmtools.core.orders import Command, Order, Outcome, Status
from gmtools.mechanics.decrees.orders import Rename
from gmtools.names import NameIndex, fold
from gmtools.workbook.history.prints import text_of
from gmtools.workbook.schema import Column, Lookup, Sheet
from gmtools.workbook.sheets.world import (
    Canals,
    DiplomacySheet,
    Nations,
    Orders,
    PendingSheet,
    Territories,
)
from gmtools.workbook.state.binding import Tables
from gmtools.workbook.table import Table

_LISTS = (
    Territories.sympathy,
    Canals.closed_to,
    Canals.open_to,
    Canals.special_tolls,
    DiplomacySheet.declared_by,
)
_NAME_AND_TOLL = re.compile(r"(.+?)((?::? \d+(?: ?IP)?)?)", re.IGNORECASE)


def renames_in(orders: Iterable[Order[Command]], outcomes: Mapping[str, Outcome]) -> dict[str, str]:
    return {
        order.nation: order.command.name
        for order in orders
        if isinstance(order.command, Rename)
        and outcomes.get(order.key, Outcome(None, "")).status is Status.DONE
    }


def rename_in_cells(
    tables: Tables,
    nations: NameIndex,
    renames: Mapping[str, str],
    but: tuple[type[Sheet], ...] = (),
) -> None:
    """Wherever a cell refers to one of these nations. Call this after all else is written."""
    for table in (table for table in tables if table.sheet not in but):
        for column in table.columns:
            if column.lookup is Lookup.NATIONS or column in (*_LISTS, PendingSheet.subject):
                _rename_in(table, column, nations, renames)


def rename(tables: Tables, nations: NameIndex, renames: Mapping[str, str]) -> None:
    rename_in_cells(tables, nations, renames)
    for row in (row for row in tables[Nations].rows if row[Nations.nation] in renames):
        old, new = row[Nations.nation], renames[row[Nations.nation]]
        row.put(Nations.nation, new)
        alias = " ".join(Nations.aliases.kind.read(old))  # A comma would make two of it.
        kept = (name for name in (*row[Nations.aliases], alias) if fold(name) != fold(new))
        row.put(Nations.aliases, tuple(dict.fromkeys(kept)))


def _rename_in(
    table: Table, column: Column[Any], nations: NameIndex, renames: Mapping[str, str]
) -> None:
    def renamed(text: str) -> str:
        meant = nations.named(text)
        return renames.get(meant[0], text) if len(meant) == 1 else text

    def renamed_entry(text: str) -> str:
        match = _NAME_AND_TOLL.fullmatch(text)
        return renamed(match[1]) + match[2] if match and not nations.named(text) else renamed(text)

    for number, cells in table.as_written().items():
        text = text_of(cells.get(column))
        is_past = table.sheet is Orders and text_of(cells.get(Orders.status))
        is_place = column is PendingSheet.subject and (
            text_of(cells.get(PendingSheet.kind)) != Awaited.MAY_TRADE
        )
        if not text or is_past or is_place:
            continue
        if column in _LISTS:
            entries = _rejoined(column.kind.read(text), nations)
            if (new := tuple(map(renamed_entry, entries))) != entries:
                table.write(number, column, new)
        elif renamed(text) != text:
            table.write(number, column, renamed(text))


def _rejoined(pieces: tuple[str, ...], nations: NameIndex) -> tuple[str, ...]:
    """A list's entries, where one name may itself hold a comma."""
    for taken in (3, 2):
        entry = ", ".join(pieces[:taken])
        match = _NAME_AND_TOLL.fullmatch(entry)
        if match and (nations.named(entry) or nations.named(match[1])):
            return entry, *_rejoined(pieces[taken:], nations)
    return (pieces[0], *_rejoined(pieces[1:], nations)) if pieces else ()
