"""Plays stages of a turn with the workbook's own dice."""

from dataclasses import replace

from gmtools.dice import commitment_to, keyed_source, turn_key
from gmtools.model.events import DiceKey, Event, News, Topic
from gmtools.model.records import StageRecord
from gmtools.model.stages import Stage
from gmtools.problems import InputError, Problem
from gmtools.rules.turn import resolve_stage
from gmtools.workbook import archive
from gmtools.workbook.gamebook import GameBook
from gmtools.workbook.sheets.logs import Archive
from gmtools.workbook.sheets.rules import DICE_PHRASE, DICE_SECRET

LONGEST_PHRASE = 100
"""Even spelt out in bytes, it then fits one post on any forum."""


def play(book: GameBook, until: Stage) -> list[StageRecord]:
    """A turn that ends uses up the Dice Phrase: known beforehand, it would prove nothing."""
    turn, phrase = book.game.turn, _phrase(book)
    key = turn_key(book.dice_secret, turn)
    notices = _notice_of_new_key(book, key)
    next_commitment = commitment_to(turn_key(book.dice_secret, turn + 1))
    dice = keyed_source(book.dice_secret, turn, phrase)
    mixed = f'the phrase "{phrase}"' if phrase else "no phrase"
    records = []
    for stage in list(Stage)[book.next_stage.number : until.number + 1]:
        record = resolve_stage(book.game, book.orders.orders, stage, book.memo, dice)
        story = f"The dice of the {stage} stage are mixed with {mixed}."
        used = DiceKey(
            rule="TN-03", story=story, key=key, phrase=phrase, next_commitment=next_commitment
        )
        records.append(replace(record, events=(*notices, *record.events, used)))
        notices = []
    if phrase and book.game.turn > turn:
        book.settings.put(DICE_PHRASE, "")
    return records


def _phrase(book: GameBook) -> str:
    phrase = book.settings[DICE_PHRASE]
    if len(phrase) > LONGEST_PHRASE:
        message = f"the Dice Phrase has {len(phrase):,} characters. Keep to {LONGEST_PHRASE}."
        raise InputError([Problem(book.settings.where(DICE_PHRASE), message)])
    return phrase


def _notice_of_new_key(book: GameBook, key: str) -> list[Event]:
    """TN-06: the GM may change the Dice Secret, but players would find out, so they are told."""
    turn = book.game.turn
    if _promised(book) in (None, commitment_to(key)):
        return []
    book.findings.warn(
        book.settings.where(DICE_SECRET),
        f"the Dice Secret has changed, so the dice of turn {turn} do not fit the commitment made"
        " to them, and the update says so. If that was a slip, put the old secret back.",
    )
    story = f"The GM changes the dice key of turn {turn}, which no longer fits its commitment."
    return [News(topic=Topic.RULING, rule="TN-06", story=story)]


def _promised(book: GameBook) -> str | None:
    """The commitment that the last stage, or else the last turn, left for this one."""
    table, turn = book.tables.open(Archive, whole=False), book.game.turn
    if begun := archive.unfinished(table, turn):
        return next((commitment_to(e.key) for e in begun.events if isinstance(e, DiceKey)), None)
    number, last = next(archive.finished_turns(table), (None, None))
    events = last.unpack().events if last and number == turn - 1 else ()
    return next((e.next_commitment for e in reversed(events) if isinstance(e, DiceKey)), None)
