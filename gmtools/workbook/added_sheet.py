"""How a sheet looks when it is added to a workbook that lacked it."""

from collections.abc import Sequence
from typing import Any

from gmtools.cells import AddSheet, ColumnLook
from gmtools.core.cell_kinds import NUMERIC
from gmtools.core.columns import Column, Role

NAVY, SLATE = "#1F3A5F", "#66758A"
"""The headers of the GM's columns, and of those that gmtools fills."""


def new_sheet(title: str, columns: Sequence[Column[Any]], hidden: bool = False) -> AddSheet:
    """The edit that adds a sheet, as near to how a new workbook has it as its host allows."""

    def look(column: Column[Any]) -> ColumnLook:
        is_ours = column.role is Role.SHOWN
        return ColumnLook(
            is_text=column.is_text,
            wraps=column.wraps and not isinstance(column.kind, NUMERIC),
            colour=SLATE if is_ours else NAVY,
            note=column.help,
            choices=() if is_ours else tuple(column.suggestions or column.kind.choices()),
            names=column.lookup.value if column.lookup and not is_ours else "",
        )

    widths = {column.name: max(column.width + 2, len(column.name) + 5) for column in columns}
    return AddSheet(title, widths, hidden, () if hidden else tuple(map(look, columns)))
