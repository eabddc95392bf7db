"""Plays a turn in memory and works out its edits, which check, preview and resolve start from."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from gmtools.actions.dice_secrets import DiceSecrets, dice_secrets
from gmtools.cells import Edit
from gmtools.core.dice import commitment_to, keyed_source, turn_key
from gmtools.core.events import DiceKey, Event, News, Rolls, Topic, playings_in
from gmtools.core.orders import Stage
from gmtools.core.records import StageRecord
from gmtools.mechanics.diplomacy import DiplomacySheet
from gmtools.problems import InputError, Problem
from gmtools.turn.sequence import resolve_stage
from gmtools.workbook import archive, game_over, losses
from gmtools.workbook.game_tables import GameTables
from gmtools.workbook.gamebook import GameBook
from gmtools.workbook.history import hand_edits, nation_news, states, typed_wars
from gmtools.workbook.history.journal import (
    JournalEntry,
    RolledAhead,
    UndoneResolve,
    record_changes,
)
from gmtools.workbook.history.rule_changes import Announcements
from gmtools.workbook.history.set_aside import SetAside
from gmtools.workbook.memory_book import after_edits, merged
from gmtools.workbook.order_sheet import past_orders
from gmtools.workbook.order_sheet.past_orders import UNTOLD
from gmtools.workbook.renames import find_hand_renames, old_names_by_new
from gmtools.workbook.sheets.logs import Archive
from gmtools.workbook.sheets.rules import DICE_PHRASE, DICE_SECRET, NEXT_SECRET
from gmtools.workbook.sheets.world import Nations, Orders
from gmtools.workbook.table import Row

LONGEST_PHRASE = 100
"""Even spelt out in bytes, it then fits one post on any forum."""


def play(book: GameBook, until: Stage, file: Path | None = None) -> list[StageRecord]:
    """A turn that ends uses up the Dice Phrase: known beforehand, it would prove nothing."""
    game_over.stop_if_over(book.settings)
    turn, phrase, secrets = book.game.turn, _phrase(book), dice_secrets(book.tables, file)
    notices = _notice_of_new_key(book, secrets)
    earlier = book.tables.journal.notes.playings.get(str(turn), [])
    ahead = book.tables.journal.notes.rolled_ahead.get(str(turn), {})
    phrases = {(s, a.result.secret): a.phrase for a in ahead.values() for s in a.result.streams}
    dice = keyed_source(secrets.now, turn, phrase, earlier, secrets.next, phrases)
    records = []
    for stage in list(Stage)[book.next_stage.number : until.number + 1]:
        settled, defcon = set(book.memo.outcomes), book.game.defcon
        record = resolve_stage(book.game, book.orders.orders, stage, book.memo, dice)
        notices += _notice_of_withdrawn_dice(book, ahead) if stage is Stage.EXPANSION else []
        events = (*notices, *record.events, _keys_of(record, secrets, phrase))
        orders = _open_orders(book, settled)
        records.append(replace(record, events=events, open_orders=orders, first_defcon=defcon))
        notices = []
    is_over = book.game.turn > turn
    after = {DICE_SECRET: secrets.next if is_over else secrets.now}
    after |= {DICE_PHRASE: "", NEXT_SECRET: ""} if is_over else {}
    if not is_over and book.settings[NEXT_SECRET]:
        after[NEXT_SECRET] = secrets.next
    for setting, value in after.items():
        if value != book.settings[setting]:
            book.settings.put(setting, value)
    return records


def _keys_of(record: StageRecord, secrets: DiceSecrets, phrase: str) -> DiceKey:
    mixed = f'the phrase "{phrase}"' if phrase else "no phrase"
    fresh = {e.fresh for e in record.events if isinstance(e, Rolls) and e.fresh and e.seen_by(None)}
    return DiceKey(
        rule="TN-03",
        story=f"The dice of the {record.stage} stage are mixed with {mixed}.",
        key=turn_key(secrets.now, record.turn),
        phrase=phrase,
        next_commitment=commitment_to(turn_key(secrets.next, record.turn + 1)),
        fresh_keys={str(n): turn_key(secrets.next, record.turn, fresh=n) for n in sorted(fresh)},
    )


def _open_orders(book: GameBook, settled_before: set[str]) -> tuple[tuple[str, str], ...]:
    outcomes = book.memo.outcomes
    acted_on = (o for o in book.orders.orders if o.key in outcomes and o.key not in settled_before)
    told = (o for o in acted_on if not o.marked_secret and outcomes[o.key].status not in UNTOLD)
    return tuple(sorted((order.forced_by or order.nation, order.wording) for order in told))


def _phrase(book: GameBook) -> str:
    phrase = book.settings[DICE_PHRASE]
    if len(phrase) > LONGEST_PHRASE:
        message = f"the Dice Phrase has {len(phrase):,} characters. Keep to {LONGEST_PHRASE}."
        raise InputError([Problem(book.settings.where(DICE_PHRASE), message)])
    return phrase


def _notice_of_withdrawn_dice(book: GameBook, ahead: Mapping[str, RolledAhead]) -> list[Event]:
    """TN-06: the GM may take back a roll that they have seen, but not unnoticed.

    The public is told only how many, since the words may have been taken back as a secret.
    """
    count = 0
    for entry, shown in ahead.items():
        now, was = book.memo.gm_dice.get(entry), shown.result
        if now is None or (now.story, now.working) != (was.story, was.working):
            count += not was.secret
            told = "" if was.secret else " The update says that one was taken back."
            message = f"you were shown a result that this turn no longer has: {was.story}{told}"
            book.findings.warn(book.tables[Orders].title, message)
    story = (
        f"The GM takes back or changes {count:,} of their own rolls and battles, after seeing the"
        " result."
    )
    return [News(topic=Topic.RULING, rule="TN-06", story=story)] if count else []


def _notice_of_new_key(book: GameBook, secrets: DiceSecrets) -> list[Event]:
    """TN-06: the GM may change the Dice Secret, but players would find out, so they are told."""
    turn = book.game.turn
    if secrets.promised in (None, commitment_to(turn_key(secrets.now, turn))):
        return []
    book.findings.warn(
        book.settings.where(DICE_SECRET),
        f"the Dice Secret has changed, so the dice of turn {turn} do not fit the commitment made"
        " to them, and the update says so. If that was a slip, put the old secret back.",
    )
    story = f"The GM changes the dice key of turn {turn}, which no longer fits its commitment."
    return [News(topic=Topic.RULING, rule="TN-06", story=story)]


@dataclass(frozen=True)
class Trial:
    """`book` is as the last stage left it. `errata` is None unless a turn has ended again."""

    book: GameBook
    entries: tuple[JournalEntry, ...]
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
    book: GameBook,
    until: Stage,
    file: Path | None,
    replayed: list[UndoneResolve],
    title: str | None,
) -> Trial:
    tables, turn = book.tables, book.game.turn
    journal, asked = tables.journal, SetAside(tables, tables.journal.notes, book.old_names)
    if problems := [*asked.problems(), *past_orders.late_secrets(tables, turn)]:
        raise InputError(problems)
    before = tables.last_state if journal.has_resolves else {}
    typed = states.edits_since(tables, before, book.old_names)
    noticed, removed = hand_edits.noticed(typed), losses.removed_rows(typed)
    announced = Announcements(tables, typed)
    game_over.stop_if_over(book.settings)
    piloted, orders = (
        book.with_autopilot().orders.autopilot,
        past_orders.by_turn(tables[Orders], turn),
    )
    if piloted and piloted.new:
        orders[turn] = sorted([*orders.get(turn, []), *piloted.new], key=lambda row: row.number)
    noticed += nation_news.typed_in(typed.get(tables[Nations], ()), book.taken_up, book.game)
    noticed += typed_wars.typed_in(typed.get(tables[DiplomacySheet], ()), book.game)
    mended = _notice_of_mended_orders(tables, orders, turn)
    _stop_if_mended_too_late(book, orders.get(turn, []))
    first, *rest = play(book, until, file)
    journal.notes.undone[:] = [u for u in journal.notes.undone if u not in replayed]
    records = [replace(first, events=(*noticed, *announced.news, *first.events)), *rest]
    errata = _compare_with_undone(book, records, replayed, title)
    book.write(records)
    written = tables[Orders].changes  # A post that replaces another writes under Ruling.
    orders_as_played = past_orders.as_played(orders.get(turn, []), written)
    entry = JournalEntry(
        turn,
        tuple(record.stage for record in records),
        state=states.state_as_written(tables),
        orders=orders_as_played,
        later_orders=tuple(sorted(map(past_orders.order_digest, orders.get(turn + 1, [])))),
        lists=book.own_rules.lists_as_read(),
    )
    record_changes(entry, tables)
    journal.push(entry)
    journal.notes.secret_marks[str(turn)] = past_orders.marks_digest(orders.get(turn, []))
    asked.drop_questions()
    edits, refusals = book.written(), book.orders.refusals(book.memo.outcomes)
    cautions = [*mended, *removed, *announced.notes, *book.findings.warnings, *refusals]
    events = tuple(event for record in records for event in record.events)
    game = book.game
    asks = game_over.questions(book.settings, turn, events, game.last_turn, game.reveals_secrets)
    news = _advice(records) + asks
    return Trial(book, (entry,), events, edits, cautions, news, errata)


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
    book: GameBook, records: list[StageRecord], replayed: list[UndoneResolve], title: str | None
) -> str | None:
    """Write the errata, if these stages end a turn that had ended before."""
    turn = records[0].turn
    told = next((undone.told for undone in replayed if undone.told and undone.turn == turn), "")
    if not told:
        return None
    from gmtools.actions.errata import heading, write_errata

    now = archive.joined([*archive.begun(book.tables.open(Archive, whole=False), turn), *records])
    playings = book.tables.journal.notes.playings
    if playings.get(str(turn)) == playings_in(now.events, now.memo.outcomes):
        del playings[str(turn)]  # The Archive says as much.
    title = heading(turn, turn) if title == "" else title
    # Both go through the Archive, which does not keep the order of a mapping.
    return write_errata(book, archive.decode(told), archive.decode(archive.encode(now)), title)


def _put_back(trial: Trial, replayed: list[UndoneResolve]) -> Trial:
    """What comes back is no part of the resolve. It stands as if the GM had just typed it."""
    if not any(undone.set_aside for undone in replayed):
        return trial
    tables = GameTables(after_edits(trial.book.host, trial.edits))
    renames = find_hand_renames(tables, tables.last_state)
    asked = SetAside(tables, tables.journal.notes, old_names_by_new(renames))
    entry = trial.entries[0]
    set_aside = [edit for undone in replayed for edit in undone.set_aside]
    came_back = asked.put_back(set_aside, entry.turn, entry.stages[-1])
    tables.journal.store()
    edits = merged(trial.edits + tables.edits())
    with suppress(InputError):  # An edit that does not read is reported by the next resolve.
        desk = GameBook(after_edits(trial.book.host, edits), with_orders=False).desk()
        edits = merged(edits + desk)
    news = [*hand_edits.listed(came_back, "is back"), *trial.news]
    return replace(trial, edits=edits, news=news, questions=asked.just_asked)
