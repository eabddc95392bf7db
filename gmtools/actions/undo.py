"""Undo takes resolves back. Correct then plays those turns again, as their orders now stand."""

from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path

from gmtools import english
from gmtools.actions.dice_checks import fresh_commitment
from gmtools.actions.dry_run import try_turn
from gmtools.actions.open_book import Book, OpenBook, Steps
from gmtools.cells import SetCell, address
from gmtools.core.events import playings_in
from gmtools.core.orders import Stage
from gmtools.problems import InputError, Problem
from gmtools.workbook import archive
from gmtools.workbook.game_tables import GameTables
from gmtools.workbook.gamebook import GameBook
from gmtools.workbook.history import journal, lists, states, undo_cells
from gmtools.workbook.history.hand_edits import listed
from gmtools.workbook.history.journal import JournalEntry
from gmtools.workbook.history.set_aside import SetAside
from gmtools.workbook.history.states import HandEdit, OldNames
from gmtools.workbook.order_sheet import past_orders
from gmtools.workbook.renames import find_hand_renames, old_names_by_new, read_under_old_names
from gmtools.workbook.sheets.logs import Archive
from gmtools.workbook.sheets.rules import DICE_SECRET, TURN, Settings
from gmtools.workbook.sheets.world import Orders

_STAYS = "stays, and now counts in turn"
"""Each step of an undo says so again, and only the last is right."""


@dataclass(frozen=True)
class Undone:
    """`warnings` name what the GM had typed since: what is set aside, and what stays."""

    turn: int
    stages: tuple[Stage, ...]
    summary: str
    warnings: tuple[Problem, ...]
    backup: Path | None
    commitment: str = ""
    """The line to post before taking new orders for a turn whose update was posted (TN-03)."""

    @property
    def advice(self) -> tuple[Problem, ...]:
        words = "If its update is posted and you take new orders, first post this:"
        return (Problem("", f"{words} {self.commitment}"),) if self.commitment else ()


def undo(book: Book, *, turn: int | None = None) -> Undone:
    """Take back the last resolve, of a turn or a stage. Call it again for the one before.

    With `turn`, take back that turn and all after it.
    """
    steps = Steps(book)
    count = 1 if turn is None else resolves_since(GameTables(steps.host), turn)
    entries, notes = undo_several(steps, count)
    last = entries[-1]
    undone = {stage for entry in entries if entry.turn == last.turn for stage in entry.stages}
    stages = [stage for stage in Stage if stage in undone]
    summary = _summary(last.turn, stages, entries[0].turn > last.turn)
    warnings = (*steps.opened.warnings(), *notes)
    commitment = fresh_commitment(GameTables(steps.host))
    done = Undone(last.turn, tuple(stages), summary, warnings, None, commitment)
    return replace(done, backup=steps.finish(summary, [*notes, *done.advice]))


def undo_several(
    steps: Steps, count: int, keep_typed: bool = True
) -> tuple[list[JournalEntry], list[Problem]]:
    """Without `keep_typed`, all that was typed after a resolve is set aside.

    It stops short, with the reason among its notes, only where it is too late to change nothing.
    """
    entries, notes = list[JournalEntry](), list[Problem]()
    for _ in range(count):
        try:
            entry, found = _undo_once(steps, keep_typed)
        except InputError as error:
            if not (entries and steps.is_written):
                raise
            return entries, [*error.problems, *notes]
        entries.append(entry)
        notes = [*(note for note in notes if _STAYS not in note.message), *found]
    return entries, notes


def resolves_since(tables: GameTables, turn: int) -> int:
    """How many resolves there have been since that turn began."""
    turns = []
    for count, entry in enumerate((e for e in tables.journal.entries() if e.stages), 1):
        if entry.turn == turn and entry.stages[0] is Stage.ECONOMY:
            return count
        turns.append(entry.turn)
    known = english.span("turn", turns) if turns else "no resolve"
    raise InputError(f"Turn {turn} cannot be undone: this workbook has a record of {known}.")


def _undo_once(steps: Steps, keep_typed: bool) -> tuple[JournalEntry, list[Problem]]:
    tables = GameTables(steps.host, recent=True)
    entry, notes = tables.journal.last, tables.journal.notes
    if entry is None or not entry.stages:
        raise InputError("There is nothing to undo: this workbook has no resolve left on record.")
    tables.lay_out_as(entry.state)
    renames = find_hand_renames(tables, entry.state)
    read_under_old_names(renames)
    old_names = old_names_by_new(renames)
    unanswered = SetAside(tables, notes, old_names).withdraw_questions()
    used = notes.undone[-1].used if notes.undone else []
    rewound = undo_cells.rewind(tables, entry, used if keep_typed else None, old_names)
    if entry.stages[-1] is Stage.EXPANSION:
        undo_cells.hold_orders(tables[Orders].rows, entry.turn + 1)
    lacking = _lacking(tables, entry, undo_cells.reverse(tables, entry, old_names))
    if lacking and not keep_typed:
        advice = (
            "Put back what is missing, from a backup, with skip under Ruling to leave an order out."
            " Or go back with Undo, and resolve without it."
        )
        raise InputError([Problem(lacking[0].where, f"{lacking[0].message} {advice}")])
    if not all(table.readable and not table.lost for table in tables):
        tables.findings.stop_on_problems()
    formulas = _formulas_in_the_way(tables, rewound)
    set_aside = [
        replace(e, is_formula=not formulas.isdisjoint(undo_cells.cells_of(t, e)))
        for t, e in rewound.set_aside
    ]
    undone = journal.UndoneResolve(
        entry.turn, entry.stages, _used_by(tables, entry, rewound.before), [*unanswered, *set_aside]
    )
    undone.sequence = undo_cells.numbered_orders(entry)
    _keep_what_was_told(tables, entry, undone)
    of_lists = _keep_lists(tables, entry, undone, keep_typed)
    notes.undone.append(undone)
    tables.journal.pop()
    edits = [
        e for e in tables.edits() if not (isinstance(e, SetCell) and address(*e[:3]) in formulas)
    ]
    steps.take(edits, f"undoing turn {entry.turn}")
    pairs = zip(rewound.set_aside, set_aside, strict=True)
    moved = [(table, edit) for (table, _), edit in pairs if not edit.is_formula]
    told = [
        *lacking,
        *of_lists,
        *listed(moved, f"is set aside, and comes back when turn {entry.turn} is resolved again"),
        *listed(rewound.staying, f"{_STAYS} {entry.turn}"),
    ]
    asked = _ask_about_formulas(steps, old_names) if formulas else []
    return entry, [*asked, *told, *tables.findings.warnings]


def _keep_lists(
    tables: GameTables, entry: JournalEntry, undone: journal.UndoneResolve, keep_typed: bool
) -> list[Problem]:
    """A change to a list counts in this turn only if no later one was played with it."""
    later, told = tables.journal.notes.undone[-1:], []
    for title, was in entry.lists.items():
        undone.list_marks[title], now = was.mark, lists.mark_of(tables.host, title)
        if now == was.mark:
            continue
        is_used = any(title in u.old_lists or u.list_marks.get(title) != was.mark for u in later)
        outcome = f"{_STAYS} {entry.turn}"
        if is_used or not keep_typed:
            undone.old_lists[title] = replace(was, mark=now)
            outcome = f"is left there, but turn {entry.turn} will read the sheet as it was then"
        told.append(Problem(title, f"your change to this sheet {outcome}."))
    return told


def _lacking(tables: GameTables, entry: JournalEntry, orders: list[str]) -> list[Problem]:
    few = english.shortened(orders, 3)
    count = english.count(len(orders), "order")
    message = f"turn {entry.turn} was played with {count} that this sheet no longer has:"
    return [Problem(tables[Orders].title, f"{message} {english.join(few)}.")] if orders else []


def _formulas_in_the_way(tables: GameTables, rewound: undo_cells.Rewound) -> set[str]:
    """Those that cannot be set aside. One where the resolve wrote stops the undo."""
    typed = {cell for table, edit in rewound.set_aside for cell in undo_cells.cells_of(table, edit)}
    edits = [edit for table in tables for edit in table.edits()] if typed else []
    problems = tables.host.obstacles(edits) if edits else []
    return {problem.where for problem in problems} & (typed - rewound.written)


def _ask_about_formulas(steps: Steps, old_names: OldNames) -> list[Problem]:
    """A formula that follows the game's cells has gone back with them, and is no edit at all."""
    tables = GameTables(steps.host)
    undone = tables.journal.notes.undone[-1]
    asked = SetAside(tables, tables.journal.notes, old_names)
    undone.set_aside = [
        edit
        for edit in undone.set_aside
        if not edit.is_formula or asked.ask_about_formula(edit, undone.turn, undone.stages[-1])
    ]
    tables.journal.store()
    steps.take(tables.edits(), "")
    return asked.just_asked


def _used_by(tables: GameTables, entry: JournalEntry, before: states.State) -> list[HandEdit]:
    """What the GM had typed between this resolve and the one before it."""
    previous = next(islice(tables.journal.entries(), 1, None), None)
    if previous is None:
        tables.journal.push_start(JournalEntry(entry.turn, (), state=before))
        return []
    edits: list[HandEdit] = []
    for table in states.watched(tables):
        if (title := table.sheet.title) in previous.state and title in before:
            old, new = states.lines_in(previous.state, title), states.lines_in(before, title)
            pairs = states.paired(table, old, new, {})
            edits += (HandEdit(title, was, None if at is None else new[at]) for was, at in pairs)
    return list(filter(states.is_an_edit, edits))


def _keep_what_was_told(
    tables: GameTables, entry: JournalEntry, undone: journal.UndoneResolve
) -> None:
    """A turn that has ended may have been posted, with its dice key."""
    ended = next(archive.finished_turns(tables.open(Archive, whole=False)), None)
    if entry.stages[-1] is not Stage.EXPANSION or not ended or ended[0] != entry.turn:
        return
    record = ended[1].unpack()
    undone.told = archive.encode(record)
    playings = tables.journal.notes.playings.setdefault(str(entry.turn), [])
    playings += [p for p in playings_in(record.events, record.memo.outcomes) if p not in playings]
    for change in entry.changed.get(Settings.title, []):
        if DICE_SECRET.name in change.names.values():
            undone.next_secret = states.kept(change.cells[Settings.value.name][1])


def _summary(turn: int, stages: list[Stage], with_later: bool) -> str:
    if len(stages) == len(Stage):
        later = ", with all after it," if with_later else ","
        return f"Turn {turn} is undone{later} and its orders are ready to resolve again."
    named = english.join(stages) + (" stage is" if len(stages) == 1 else " stages are")
    return f"In turn {turn}, the {named} undone."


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
    mended = past_orders.first_mended_turn(tables, tables.settings[TURN])
    undone = tables.journal.notes.undone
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
    summary = _how_it_went(first, played)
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
    from gmtools.actions.errata import heading  # It loads the reports, and Undo needs none.

    played = _Replay()
    while not played.questions and (notes := GameTables(steps.host).journal.notes).undone:
        undone, turn = notes.undone, notes.undone[-1].turn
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


def _how_it_went(first: int, played: _Replay) -> str:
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
