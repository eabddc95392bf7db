"""Correct: plays a past turn again as its orders now stand, and every turn after it."""

from dataclasses import dataclass, field
from pathlib import Path

from gmtools.actions.dry_run import try_turn
from gmtools.actions.errata import heading
from gmtools.actions.open_book import Book, OpenBook, Steps
from gmtools.actions.undo import resolves_since, undo_several
from gmtools.problems import InputError, Problem
from gmtools.workbook.game_tables import GameTables
from gmtools.workbook.gamebook import GameBook
from gmtools.workbook.order_sheet import past_orders
from gmtools.workbook.sheets.rules import TURN


@dataclass(frozen=True)
class Correction:
    """`errata` is one post for all the `turns` that were played, and is empty if none differs.

    If there are `questions`, it has stopped short, and goes on when it is called again.
    """

    turns: tuple[int, ...]
    summary: str
    errata: str
    questions: tuple[Problem, ...]
    warnings: tuple[Problem, ...]
    backup: Path | None


def turn_to_correct(book: Book) -> int:
    """The earliest turn whose orders were mended, or else the one that is undone."""
    return _first_turn(GameTables(OpenBook(book).host))


def _first_turn(tables: GameTables) -> int:
    tables.findings.stop_on_problems()
    mended, undone = (
        past_orders.first_mended_turn(tables, tables.settings[TURN]),
        tables.journal.notes.undone,
    )
    if mended is None and not undone:
        raise InputError(
            "There is nothing to correct. First mend an order of a past turn on Orders, or give it"
            " a ruling. Or name the turn: gmtools correct BOOK --turn 3."
        )
    return undone[-1].turn if mended is None else mended


def correct(book: Book, *, turn: int | None = None) -> Correction:
    """Undo back to a turn, and resolve forward again to where the game stood.

    The turn is by default the earliest whose orders have been changed on Orders. What was typed
    in other cells since the last resolve is for the present, and waits until the end.
    """
    steps = Steps(book)
    tables = GameTables(steps.host)
    first, waiting = _first_turn(tables) if turn is None else turn, tables.journal.notes.undone
    count = 0 if waiting and waiting[-1].turn == first else resolves_since(tables, first)
    entries, notes = undo_several(steps, count, keep_typed=False)
    played = (
        _play_forward(steps, bool(count)) if len(entries) == count else _Replay(questions=notes)
    )
    summary = _summary(first, played)
    notes = [*played.questions, *played.notes]
    backup, warnings = steps.finish(summary, notes), (*steps.opened.warnings(), *notes)
    post = "\n".join(played.posts)
    return Correction(tuple(played.turns), summary, post, tuple(played.questions), warnings, backup)


@dataclass
class _Replay:
    """`notes` are those of the last turn, and `questions` whatever stopped it."""

    turns: list[int] = field(default_factory=list)
    posts: list[str] = field(default_factory=list)
    notes: list[Problem] = field(default_factory=list)
    questions: list[Problem] = field(default_factory=list)


def _play_forward(steps: Steps, has_gone_back: bool) -> _Replay:
    """A question of Undo's can be answered only once the undo is saved, so it is no failure."""
    played = _Replay()
    while not played.questions and (
        undone := (notes := GameTables(steps.host).journal.notes).undone
    ):
        turn = undone[-1].turn
        until = max((u.stages[-1] for u in undone if u.turn == turn), key=lambda s: s.number)
        title = None if played.posts else heading(turn, undone[0].turn)
        try:
            trial = try_turn(GameBook(steps.host), until, steps.opened.origin, title)
            steps.take(trial.edits, f"correcting turn {turn}")
        except InputError as error:
            if not (played.turns or steps.is_written or (has_gone_back and notes.questions)):
                raise
            played.questions = list(error.problems)
        else:
            played.turns.append(turn)
            played.posts += filter(None, [trial.errata])
            played.notes, played.questions = trial.notes, trial.questions
    return played


def _summary(first: int, played: _Replay) -> str:
    turns = played.turns
    span = f"Turn {first} is" if len(turns) < 2 else f"Turns {first} to {turns[-1]} are"
    sentences = [f"{span} resolved again." if turns else "The correction has begun."]
    if played.posts:
        sentences.append("What has changed is on the Errata sheet, to post.")
    if played.questions:
        sentences.append("Settle what follows, and then correct again if any turn is left.")
    elif not played.posts:
        sentences.append("For the public, all came out as it did before.")
    return " ".join(sentences)
