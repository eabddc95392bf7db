"""Undo."""

from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from gmtools import english
from gmtools.actions.books import Book, OpenBook
from gmtools.cells import Edit, Host, SetCell, address
from gmtools.model.stages import Stage
from gmtools.problems import InputError, Problem
from gmtools.workbook import archive, panels
from gmtools.workbook.gamebook import GameBook, open_settings
from gmtools.workbook.history import reversal
from gmtools.workbook.history.errata import stories_of
from gmtools.workbook.history.journal import Entry, Journal
from gmtools.workbook.overlay import Overlay
from gmtools.workbook.sheets.logs import Archive
from gmtools.workbook.sheets.world import Orders


@dataclass(frozen=True)
class Undone:
    """`warnings` name the cells where what the GM has typed since was kept."""

    turn: int
    stages: tuple[Stage, ...]
    summary: str
    warnings: tuple[Problem, ...]
    backup: Path | None


def undo(book: Book) -> Undone:
    """Take back the last resolve, of a turn or a stage. Call it again for the one before."""
    opened = OpenBook(book, to_change=True)
    opened.target(None)
    tables, _ = open_settings(opened.host)
    journal = Journal(tables)
    entry = journal.last
    if entry is None:
        raise InputError("There is nothing to undo: this workbook has no resolve left on record.")
    records = islice(archive.latest(tables.open(Archive, whole=False)), len(entry.stages))
    journal.undone |= stories_of(records)
    if entry.stages[-1] is Stage.EXPANSION:
        reversal.hold_orders(tables[Orders].rows, entry.turn + 1)
    reversal.reverse(tables, entry)
    journal.pop(entry.turn)
    if not all(table.readable for table in tables):
        tables.findings.stop_on_problems()
    edits, in_the_way = _around_formulas(opened.host, tables.edits())
    summary, notes = _summary(entry), [*tables.findings.warnings, *in_the_way]
    with suppress(InputError):  # The GM may well be undoing because something is wrong.
        edits += GameBook(Overlay(opened.host, edits), with_orders=False).desk()
    edits += panels.show_report(opened.host, summary, notes) or []
    warnings = (*opened.warnings(), *notes)
    backup = opened.commit(edits, f"undoing turn {entry.turn}")
    return Undone(entry.turn, entry.stages, summary, warnings, backup)


def _around_formulas(host: Host, edits: list[Edit]) -> tuple[list[Edit], list[Problem]]:
    """A formula or a merge that the GM has made since stays, like anything else typed."""
    cells = {address(*edit[:3]): edit for edit in edits if isinstance(edit, SetCell)}
    blocked = dict.fromkeys(p.where for p in host.obstacles(edits) if p.where in cells)
    message = "you have put a formula here, or merged it, so Undo leaves it alone."
    left_out = {cells[where] for where in blocked}
    kept = [edit for edit in edits if not (isinstance(edit, SetCell) and edit in left_out)]
    return kept, [Problem(where, message) for where in blocked]


def _summary(entry: Entry) -> str:
    if len(entry.stages) == len(Stage):
        return f"Turn {entry.turn} is undone, and its orders are ready to resolve again."
    stages = english.join(entry.stages) + (" stage is" if len(entry.stages) == 1 else " stages are")
    return f"In turn {entry.turn}, the {stages} undone."
