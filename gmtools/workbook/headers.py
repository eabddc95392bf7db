"""Finds sheets and columns by name, whatever their order, letter case or spacing."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from gmtools import english
from gmtools.cells import Grid, Host, address
from gmtools.names import closest, squeeze
from gmtools.problems import Findings, quote
from gmtools.workbook.schema import Column, Role, Sheet

SEARCHED_ROWS = 50
"""How far down a header is looked for."""
_A_SLIP_APART = 80


@dataclass(frozen=True)
class Header:
    row: int
    positions: dict[Column[Any], int]


def find_title(host: Host, sheet: type[Sheet]) -> str | None:
    names = host.sheet_names()
    if sheet.title in names:
        return sheet.title
    for title in (sheet.title, *sheet.other_titles):
        for name in names:
            if squeeze(name) == squeeze(title):
                return name
    return None


def _labels(grid: Grid, row: int) -> dict[int, str]:
    return {c: text for c, text in sorted(grid.filled[row].items()) if isinstance(text, str)}


def locate(grid: Grid, columns: Sequence[Column[Any]]) -> Header | None:
    """The first row that names the most of the columns. A name outranks an alias."""
    best: Header | None = None
    for row in sorted(r for r in grid.filled if r <= SEARCHED_ROWS):
        found: dict[str, int] = {}
        for position, label in _labels(grid, row).items():
            found.setdefault(squeeze(label), position)
        positions = {}
        for column in columns:
            spellings = (squeeze(name) for name in (column.name, *column.aliases))
            if (key := next((key for key in spellings if key in found), None)) is not None:
                positions[column] = found[key]
        if len(positions) > (len(best.positions) if best else 0):
            best = Header(row, positions)
        if len(positions) == len(columns):
            break
    return best


def check(
    grid: Grid,
    title: str,
    columns: Sequence[Column[Any]],
    header: Header | None,
    findings: Findings,
) -> bool:
    """Report missing, misspelt and doubled columns, and say whether the rows can be read."""
    if header is None:
        names = english.join(column.name for column in columns[:4])
        findings.problem(f"{title}!A1", f"no header row. Add one with the columns {names}.")
        return False
    labels = _labels(grid, header.row)
    strangers = {p: label for p, label in labels.items() if p not in header.positions.values()}
    for column, position in header.positions.items():
        for other, label in strangers.items():
            if squeeze(label) == squeeze(labels[position]) and column.role is not Role.SHOWN:
                message = (
                    f"a second {column.name} column. Rename the one that gmtools should ignore."
                )
                findings.problem(address(title, header.row, other), message)
    missing = [column for column in columns if column not in header.positions]
    for column in missing:
        near = closest(column.name, strangers.values(), _A_SLIP_APART, whole=True)
        needed = column.role in (Role.KEY, Role.NEEDED)
        if near and column.role is not Role.SHOWN:
            position = next(p for p, label in strangers.items() if label == near)
            report = findings.problem if needed else findings.warn
            message = f"no {column.name} column. If {quote(near)} is it, rename it {column.name}."
            report(address(title, header.row, position), message)
        elif needed:
            where = address(title, header.row, max(labels) + 1)
            findings.problem(where, f"no {column.name} column. Add one with that header.")
    return not any(column.role is Role.KEY for column in missing)
