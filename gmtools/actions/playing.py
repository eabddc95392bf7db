"""Plays stages of a turn with the workbook's own dice."""

from dataclasses import replace
from pathlib import Path

from gmtools.actions.dice_secrets import DiceSecrets, dice_secrets
from gmtools.core.dice import commitment_to, keyed_source, turn_key
from gmtools.core.events import DiceKey, Event, News, Rolls, Topic
from gmtools.core.orders import Stage
from gmtools.core.records import StageRecord
from gmtools.problems import InputError, Problem
from gmtools.turn.sequence import resolve_stage
from gmtools.workbook.gamebook import GameBook
from gmtools.workbook.past_orders import UNTOLD
from gmtools.workbook.sheets.rules import DICE_PHRASE, DICE_SECRET, NEXT_SECRET

LONGEST_PHRASE = 100
"""Even spelt out in bytes, it then fits one post on any forum."""


def play(book: GameBook, until: Stage, file: Path | None = None) -> list[StageRecord]:
    """A turn that ends uses up the Dice Phrase: known beforehand, it would prove nothing."""
    turn, phrase, secrets = book.game.turn, _phrase(book), dice_secrets(book.tables, file)
    notices = _notice_of_new_key(book, secrets)
    earlier = book.tables.journal.notes.playings.get(str(turn), [])
    dice = keyed_source(secrets.now, turn, phrase, earlier, secrets.next)
    records = []
    for stage in list(Stage)[book.next_stage.number : until.number + 1]:
        settled, defcon = set(book.memo.outcomes), book.game.defcon
        record = resolve_stage(book.game, book.orders.orders, stage, book.memo, dice)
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
