"""Plays a turn and works out its edits, which check, preview and resolve all start from."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from gmtools.actions.playing import play
from gmtools.cells import Edit
from gmtools.core.events import Event, News, Topic, playings_in
from gmtools.core.orders import Stage
from gmtools.core.records import StageRecord
from gmtools.problems import InputError, Problem
from gmtools.workbook import archive, hand_renames, losses, past_orders
from gmtools.workbook.game_tables import GameTables
from gmtools.workbook.gamebook import GameBook
from gmtools.workbook.history import hand_edits, states
from gmtools.workbook.history.journal import Entry, Undone, record_changes
from gmtools.workbook.history.set_aside import SetAside
from gmtools.workbook.overlay import after_edits, merged
from gmtools.workbook.row import Row
from gmtools.workbook.sheets.logs import Archive
from gmtools.workbook.sheets.world import Orders


@dataclass(frozen=True)
class Trial:
    """`book` is as the last stage left it. `errata` is None unless a turn has ended again."""

    book: GameBook
    entries: tuple[Entry, ...]
    events: tuple[Event, ...]
    edits: list[Edit]
    cautions: list[Problem]
    """What the GM should look at before resolving."""
    news: list[Problem]
    """What the GM should know after it."""
    errata: str | None
    questions: list[Problem] = field(default_factory=list)
    """Of edits that could not come back. The next resolve waits for the answers."""

    @property
    def notes(self) -> list[Problem]:
        return [*self.news, *self.cautions]

    @property
    def stages(self) -> tuple[Stage, ...]:
        return tuple(stage for entry in self.entries for stage in entry.stages)


def try_turn(
    book: GameBook, until: Stage, file: Path | None, errata_title: str | None = ""
) -> Trial:
    """It pauses where an edit that Undo set aside comes back, and stops there if the GM is asked.

    `errata_title` is by default that of this turn alone. None leaves it out.
    """
    turn, undone = book.game.turn, book.tables.journal.notes.undone
    pauses = [u.stages[-1] for u in undone if u.turn == turn and u.set_aside]
    stop = min([until, *pauses], key=lambda stage: stage.number)
    stop = max(stop, book.next_stage, key=lambda stage: stage.number)
    replayed = [u for u in undone if (u.turn, u.stages[-1].number) <= (turn, stop.number)]
    trial = _put_back(_try_stages(book, stop, file, replayed, errata_title), replayed)
    if stop is until or trial.questions:
        return trial
    rest = try_turn(GameBook(after_edits(book.host, trial.edits)), until, file, errata_title)
    return replace(
        rest,
        entries=trial.entries + rest.entries,
        events=trial.events + rest.events,
        edits=merged(trial.edits + rest.edits),
        cautions=list(dict.fromkeys(trial.cautions + rest.cautions)),
        news=trial.news + rest.news,
    )


def _try_stages(
    book: GameBook, until: Stage, file: Path | None, replayed: list[Undone], title: str | None
) -> Trial:
    tables, turn = book.tables, book.game.turn
    journal, asked = tables.journal, SetAside(tables, tables.journal.notes, book.old_names)
    if problems := [*asked.problems(), *past_orders.late_secrets(tables, turn)]:
        raise InputError(problems)
    before = tables.last_state if journal.has_resolves else {}
    noticed = hand_edits.noticed(tables, before, book.old_names)
    removed = losses.removed_rows(tables, before, book.old_names)
    orders = past_orders.by_turn(tables[Orders], turn)
    mended = _notice_of_mended_orders(tables, orders, turn)
    _stop_if_mended_too_late(book, orders.get(turn, []))
    first, *rest = play(book, until, file)
    journal.notes.undone[:] = [u for u in journal.notes.undone if u not in replayed]
    records = [replace(first, events=(*noticed, *first.events)), *rest]
    errata = _compare_with_undone(book, records, replayed, title)
    book.write(records)
    written = tables[Orders].changes  # A post that replaces another writes under Ruling.
    orders_as_played = past_orders.as_played(orders.get(turn, []), written)
    entry = Entry(
        turn,
        tuple(record.stage for record in records),
        state=states.state_as_written(tables),
        orders=orders_as_played,
        later_orders=tuple(sorted(map(past_orders.order_digest, orders.get(turn + 1, [])))),
    )
    record_changes(entry, tables)
    journal.push(entry)
    journal.notes.secret_marks[str(turn)] = past_orders.marks_digest(orders.get(turn, []))
    asked.drop_questions()
    edits, refusals = book.written(), book.orders.refusals(book.memo.outcomes)
    cautions = [*mended, *removed, *book.findings.warnings, *refusals]
    events = tuple(event for record in records for event in record.events)
    return Trial(book, (entry,), events, edits, cautions, _advice(records), errata)


def _advice(records: Sequence[StageRecord]) -> list[Problem]:
    """What the GM has to decide."""
    news = (event for record in records for event in record.events if isinstance(event, News))
    return [Problem(n.rule, n.story) for n in news if n.topic in (Topic.VICTORY, Topic.ADVICE)]


def _notice_of_mended_orders(
    tables: GameTables, orders: dict[int, list[Row]], turn: int
) -> list[Problem]:
    last = tables.journal.last
    if not last or not last.stages or last.turn == turn:
        return []
    if not (mended := past_orders.mended_since(tables, last, orders.get(last.turn, []))):
        return []
    message = (
        f"you have changed the orders of turn {last.turn}, which is resolved. To play it again as"
        " they now stand, press Correct or run gmtools correct."
    )
    return [Problem(mended[0].where(Orders.order), message)]


def _stop_if_mended_too_late(book: GameBook, rows: list[Row]) -> None:
    """Between two stages. What an order has paid or done would stay, and its row would deny it."""
    last, turn = book.tables.journal.last, book.game.turn
    if not last or book.next_stage is Stage.ECONOMY:
        return
    if late := book.orders.changed_after_acting(
        book.memo.outcomes, past_orders.mended_since(book.tables, last, rows)
    ):
        advice = f"Put it back, or press Correct, or run gmtools correct --turn {turn}."
        raise InputError([Problem(p.where, f"{p.message} {advice}") for p in late])


def _compare_with_undone(
    book: GameBook, records: list[StageRecord], replayed: list[Undone], title: str | None
) -> str | None:
    """Write the errata, if these stages end a turn that had ended before."""
    turn = records[0].turn
    told = next((undone.told for undone in replayed if undone.told and undone.turn == turn), "")
    if not told:
        return None
    from gmtools.actions import errata  # A turn that is played once needs no reports.

    now = archive.joined([*archive.begun(book.tables.open(Archive, whole=False), turn), *records])
    playings = book.tables.journal.notes.playings
    if playings.get(str(turn)) == playings_in(now.events, now.memo.outcomes):
        del playings[str(turn)]  # The Archive says as much.
    title = errata.heading(turn, turn) if title == "" else title
    # Both go through the Archive, which does not keep the order of a mapping.
    return errata.write_errata(
        book, archive.decode(told), archive.decode(archive.encode(now)), title
    )


def _put_back(trial: Trial, replayed: list[Undone]) -> Trial:
    """What comes back is no part of the resolve. It stands as if the GM had just typed it."""
    if not any(undone.set_aside for undone in replayed):
        return trial
    tables = GameTables(after_edits(trial.book.host, trial.edits))
    renames = hand_renames.find(tables, tables.last_state)
    asked, entry = (
        SetAside(tables, tables.journal.notes, hand_renames.old_names(renames)),
        trial.entries[0],
    )
    came_back = asked.put_back(
        [e for u in replayed for e in u.set_aside], entry.turn, entry.stages[-1]
    )
    tables.journal.store()
    edits = merged(trial.edits + tables.edits())
    with suppress(InputError):  # An edit that does not read is reported by the next resolve.
        edits = merged(
            edits + GameBook(after_edits(trial.book.host, edits), with_orders=False).desk()
        )
    news = [*hand_edits.listed(came_back, "is back"), *trial.news]
    return replace(trial, edits=edits, news=news, questions=asked.just_asked)
