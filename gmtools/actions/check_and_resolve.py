"""Check, preview and resolve."""

import math
from collections import Counter
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from gmtools import english
from gmtools.actions import past_turns
from gmtools.actions.dry_run import try_turn
from gmtools.actions.fair_start import fair_starts
from gmtools.actions.open_book import Book, OpenBook, PathLike
from gmtools.actions.own_files import source_of
from gmtools.actions.stored_files import OwnFile, OwnFiles
from gmtools.cells import Edit
from gmtools.core.events import Event
from gmtools.core.orders import BY_RULE, Stage, Status
from gmtools.core.publishing import Format
from gmtools.hosts import files
from gmtools.mechanics.players import conduct
from gmtools.names import NameIndex
from gmtools.problems import InputError, Problem, quote
from gmtools.turn.standings import snapshot
from gmtools.workbook import game_over, help_sheet, panels
from gmtools.workbook.game_tables import GameTables
from gmtools.workbook.gamebook import GameBook
from gmtools.workbook.logs import PreviewLine, change_lines, event_lines, order_lines, show
from gmtools.workbook.messages import Messages
from gmtools.workbook.news import read_news_since
from gmtools.workbook.order_sheet.past_orders import order_digest
from gmtools.workbook.panels import Sent, senders
from gmtools.workbook.sheets.rules import TEMPLATES
from gmtools.workbook.sheets.world import Nations, Orders


def proofread(book: GameBook, folder: Path | None) -> list[Problem]:
    """The settings of the update, the GM's templates, and News and Messages since the last turn."""
    tables = GameTables(book.host)
    settings, findings, world = tables.settings, tables.findings, snapshot(book.game)
    names = NameIndex("nation", ((n.name, n.aliases) for n in world.nations), "Use its full name.")
    read_news_since(tables, book.game.turn - 1, names)
    for turn in (book.game.turn - 1, book.game.turn):
        Messages(tables).read(turn, True, names)
    findings.problems += past_turns.short_limits(settings)
    with findings.gathering():
        past_turns.privacy(tables, world)
    own = OwnFiles(book.host, settings, folder)
    for kind in TEMPLATES.values():
        with findings.gathering():
            if template := own.find(kind):
                _compile(template)
    return findings.problems


def _compile(template: OwnFile) -> None:
    """Only a GM's own template makes Check load the report engine."""
    from gmtools.reports.formats import FORMATS
    from gmtools.reports.template_engine import Template

    Template(source_of(template), template.name, FORMATS[Format.TEXT])


@dataclass(frozen=True)
class Checked:
    """A workbook with no problems. `warnings` includes the orders that would be refused."""

    summary: str
    warnings: tuple[Problem, ...]


@dataclass(frozen=True)
class Resolution:
    """`events` holds everything, secrets included. `saved` is None for a dry run or a live book."""

    turn: int
    stages: tuple[Stage, ...]
    summary: str
    events: tuple[Event, ...]
    edits: tuple[Edit, ...]
    warnings: tuple[Problem, ...]
    saved: Path | None = None
    backup: Path | None = None
    errata: str | None = None
    """After an undo: a post of what came out differently, or empty if nothing did."""


class EmptyTurn(InputError):
    """TN-11: the turn has no orders, or no new ones, and the GM has not said yes to that."""

    def __init__(self, problems: list[Problem], lack: str) -> None:
        super().__init__(problems)
        self.lack = lack


def last_stage(book: GameBook, until: str | None) -> Stage:
    """The stage to stop after. Raises InputError if `until` is unknown or already resolved."""
    game_over.stop_if_over(book.settings)
    if until is not None and until not in list(Stage):
        raise InputError(f"No stage {quote(until)}. Use {english.join(Stage, 'or')}.")
    turn, first, last = book.game.turn, book.next_stage, Stage(until or Stage.EXPANSION)
    if last.number < first.number:
        raise InputError(f"The {last} stage of turn {turn} is already resolved. Next is {first}.")
    return last


def check(book: Book) -> Checked:
    """Try the turn without writing anything. Raises InputError with every problem found."""
    opened = OpenBook(book)
    loaded = GameBook(opened.host, recent=True)
    turn, orders = loaded.game.turn, english.some(len(loaded.orders.orders), "order")
    faults = proofread(loaded, opened.folder)
    if loaded.game.is_over and not game_over.slip(loaded.settings):
        if faults:
            raise InputError(faults)
        summary = f"No problems. The game ended with turn {turn - 1}."
        return Checked(summary, (*opened.warnings(), *loaded.findings.warnings))
    starts = fair_starts(loaded)
    trial = try_turn(loaded, Stage.EXPANSION, opened.origin)
    if faults := [*opened.host.obstacles(trial.edits), *faults]:
        raise InputError(faults)
    warnings = (*opened.warnings(), *trial.cautions, *_haste(opened, turn, loaded), *starts)
    if not loaded.game.nations:
        advice = "the game has no nations yet. Add a row for each, or paste sign-ups on Inbox."
        warnings += (Problem(loaded.tables[Nations].title, advice),)
    later = f" Later turns have {loaded.orders.waiting:,}." if loaded.orders.waiting else ""
    return Checked(f"No problems. Turn {turn} has {orders}.{later}", warnings)


def resolve(
    book: Book,
    *,
    until: str | None = None,
    dry_run: bool = False,
    output: PathLike | None = None,
    allow_empty: bool = False,
) -> Resolution:
    """Resolve the turn, or what is left of it, up to and including the stage `until`.

    Raises InputError, with nothing written, if the workbook has problems.
    """
    opened = OpenBook(book, to_change=not dry_run and not output)
    target = None if dry_run else opened.target(output)
    loaded = GameBook(opened.host, recent=True)
    turn, first, last = loaded.game.turn, loaded.next_stage, last_stage(loaded, until)
    if first is Stage.ECONOMY and not allow_empty and (lack := _lack_of_orders(loaded)):
        message = (
            f'{lack} (TN-11). To resolve it anyway, give any nation the order "pass", or add'
            " --allow-empty to the command."
        )
        raise EmptyTurn([Problem(loaded.tables[Orders].title, message)], lack)

    new_help = help_sheet.refresh(loaded)
    trial = try_turn(loaded, last, opened.origin)
    summary = _summary(trial.book, turn, trial.stages[-1])
    haste = _haste(opened, turn, loaded) if first is Stage.ECONOMY else []
    # A file's cells must not depend on the clock, and its GM has a terminal to read.
    notes = trial.questions + trial.notes + (haste if opened.is_live else [])
    posting = " What has changed is on the Errata sheet, to post." if trial.errata else ""
    edits = trial.edits + (panels.show_report(opened.host, summary + posting, notes) or [])
    edits += new_help
    edits += opened.files_to_store()
    warnings = tuple(dict.fromkeys((*opened.warnings(), *notes, *haste)))
    if dry_run:
        opened.stop_on_obstacles(edits)
    occasion = f"turn {turn} {first}"
    backup = None if dry_run else opened.commit(edits, occasion, output, with_files=False)
    return Resolution(
        turn=turn,
        stages=trial.stages,
        summary=summary,
        events=trial.events,
        edits=tuple(edits),
        warnings=warnings,
        saved=target,
        backup=backup,
        errata=trial.errata,
    )


def _lack_of_orders(book: GameBook) -> str:
    """Why this may be a second click, if it may. Notes do not count."""
    turn, rows = book.game.turn, book.orders.given
    if not rows:
        return f"turn {turn} has no orders"
    last = book.tables.journal.last
    entered = Counter(map(order_digest, rows)) - Counter(last.later_orders if last else ())
    if entered or book.undone:
        return ""
    players = senders(book.tables[Orders], book.game, turn)
    heard = {order.author for orders in rows.values() for order in orders}
    playing = [name for name, state in players.items() if state is not Sent.SUSPENDED]
    if 2 * (silent := len(set(playing) - heard)) <= len(playing):
        return ""
    return (
        f"no order for turn {turn} has come since the last resolve, and {silent:,} of"
        f" {english.count(len(playing), 'player')} have none"
    )


def _haste(opened: OpenBook, turn: int, book: GameBook) -> list[Problem]:
    """CW-06. The last turn's backup tells when it was resolved."""
    backups = files.backups_of(opened.file) if opened.file else []
    times = [time for time, backup in backups if f" before turn {turn - 1} " in backup.name]
    hours = (datetime.now() - times[-1]).total_seconds() / 3600 if times else math.inf
    warning = conduct.too_soon(hours, book.game.rules.players)
    return [Problem("", warning)] if warning else []


def _summary(book: GameBook, turn: int, last: Stage) -> str:
    """The same whether the turn was resolved at once or by stages (TN-01)."""
    if last is not Stage.EXPANSION:
        return f"Turn {turn} is resolved as far as its {last} stage."
    piloted = {order.key for order in book.orders.orders if order.reason}
    statuses = [
        outcome.status
        for key, outcome in book.memo.outcomes.items()
        if f"|{BY_RULE}" not in key and key not in piloted
    ]
    counts = ((statuses.count(status), status) for status in Status if status in statuses)
    tally = [english.count(n, s) if s is Status.NOTE else f"{n:,} {s}" for n, s in counts]
    orders = f" Orders: {english.join(tally)}." if tally else ""
    orders += f" The autopilot gave {english.count(len(piloted), 'order')}." * bool(piloted)
    ending = " The game is over. Publish writes its chronicle." if book.game.is_over else ""
    return f"Turn {turn} is resolved.{orders}{ending}"


@dataclass(frozen=True)
class Previewed:
    """`lines` tell of the orders, the events and the cells, secrets included."""

    turn: int
    summary: str
    lines: tuple[PreviewLine, ...]
    warnings: tuple[Problem, ...]


def preview(book: Book, *, until: str | None = None, sheet: bool | None = None) -> Previewed:
    """All that resolving would do, with the real dice.

    It is written to the Preview sheet, and nowhere else, if `sheet` is true. That is the default
    for a workbook that is open in a program.
    """
    opened = OpenBook(book, to_change=bool(sheet))
    loaded = GameBook(opened.host, recent=True)
    starts, given = fair_starts(loaded), len(loaded.orders.orders)
    turn, trial = loaded.game.turn, try_turn(loaded, last_stage(loaded, until), opened.origin)
    opened.stop_on_obstacles(trial.edits)
    lines = (
        *order_lines(trial.book.orders, trial.book.memo.outcomes),
        *event_lines(trial.events),
        *(line for entry in trial.entries for line in change_lines(entry)),
    )
    summary = f"A preview of turn {turn}, with {english.some(given, 'order')}."
    warnings = (*opened.warnings(), *trial.questions, *trial.notes, *starts)
    if sheet or (sheet is None and opened.is_live):
        opened.commit(show(opened.host, turn, lines), "a preview")
        summary += " It is on the Preview sheet."
    return Previewed(turn, f"{summary} The game has not changed.", lines, warnings)
