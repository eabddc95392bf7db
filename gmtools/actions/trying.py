"""Plays a turn and works out its edits, which check, preview and resolve all start from."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from gmtools.actions.playing import play
from gmtools.cells import Edit
from gmtools.model.events import Event, News, Topic
from gmtools.model.records import StageRecord
from gmtools.model.stages import Stage
from gmtools.problems import Problem
from gmtools.reports.markup import markup_for
from gmtools.workbook.gamebook import GameBook
from gmtools.workbook.history import hand_edits
from gmtools.workbook.history.errata import Errata, take_errata
from gmtools.workbook.history.journal import Entry, Journal, entry_for
from gmtools.workbook.schema import Values
from gmtools.workbook.sheets import logs
from gmtools.workbook.sheets.publishing import UPDATE_FORMAT


@dataclass(frozen=True)
class Trial:
    """`errata` is None unless stages that were undone are played again."""

    entry: Entry
    events: tuple[Event, ...]
    edits: list[Edit]
    notes: list[Problem]
    errata: str | None


def try_turn(book: GameBook, until: Stage) -> Trial:
    tables, turn = book.tables, book.game.turn
    journal = Journal(tables)
    noticed = hand_edits.noticed(tables, journal.last.state if journal.last else {})
    first, *rest = play(book, until)
    records = [replace(first, events=(*noticed, *first.events)), *rest]
    book.write(records)
    errata = _write_errata(book, turn, take_errata(journal.undone, records))
    stages = tuple(record.stage for record in records)
    entry = entry_for(tables, turn, stages, hand_edits.state_as_written(tables))
    journal.push(entry)
    edits = book.written()
    notes = [*_advice(records), *book.findings.warnings, *book.orders.refusals(book.memo.outcomes)]
    return Trial(entry, tuple(e for record in records for e in record.events), edits, notes, errata)


def _advice(records: Sequence[StageRecord]) -> list[Problem]:
    """What the GM has to decide."""
    news = (event for record in records for event in record.events if isinstance(event, News))
    return [Problem(n.rule, n.story) for n in news if n.topic in (Topic.VICTORY, Topic.ADVICE)]


def _write_errata(book: GameBook, turn: int, errata: Errata | None) -> str | None:
    if not errata:
        return None if errata is None else ""
    markup = markup_for(book.settings[UPDATE_FORMAT] or "bbcode")
    parts = [markup.heading(f"Errata for turn {turn}")]
    for heading, stories in (("No longer so:", errata.struck), ("Now so:", errata.added)):
        if stories:
            parts += [markup.bold(heading), markup.bullets(stories)]
    text = "\n".join(parts).strip()
    for line in filter(None, text.splitlines()):
        values: Values = {logs.Errata.turn: turn, logs.Errata.text: line}
        book.tables.open(logs.Errata, whole=False).append(values)
    return text
