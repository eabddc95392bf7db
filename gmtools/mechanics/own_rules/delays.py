"""OR-06: effects that come in so many turns, or are taken back after so many."""

from dataclasses import dataclass
from decimal import Decimal

from gmtools.core.game import Game, Progress
from gmtools.core.orders import Stage
from gmtools.core.own_state import Of, Stored
from gmtools.formulas import values
from gmtools.formulas.values import Scalar
from gmtools.mechanics.own_rules.changes import Change, Op
from gmtools.mechanics.own_rules.compiled import Cause
from gmtools.names import fold


@dataclass
class Due:
    """A row of Effects Due. `name` and `to_name` are keys, such as `Nation.Gold`."""

    due: int
    stage: Stage
    rule: str
    op: Op
    value: Stored = None
    name: str = ""
    subject: str = ""
    to_name: str = ""
    to_subject: str = ""
    lasts: int = 0
    takes_back: bool = False
    author: str = ""
    secret: bool = False
    progress: Progress = Progress.WAITING
    where: str = ""
    """Its row, once it has one."""

    @property
    def cause(self) -> Cause:
        """Of a secret rule, only its author is told."""
        return Cause(
            self.rule, tuple(filter(None, [self.author])) if self.secret else None, self.author
        )


def later(
    game: Game, turns: int, stage: Stage, cause: Cause, op: Op, value: Scalar, subject: str
) -> Due:
    """Add a row for an effect that comes in so many turns."""
    row = Due(game.turn + turns, stage, cause.rule, op, values.to_cell(value), subject=subject)
    row.author, row.secret = cause.author, cause.audience is not None
    game.own.due.append(row)
    return row


def put_off(game: Game, change: Change, turns: int, stage: Stage) -> None:
    """Its value is the one that has been worked out now."""
    row = later(game, turns, stage, change.cause, change.op, change.value, change.subject)
    row.name, row.lasts = change.name.key, change.lasts
    if other := change.to or change.source:
        row.to_name, row.to_subject = other[0].key, other[1]


def sequence(row: Due) -> tuple[object, ...]:
    """A key that no sorting of their sheet can change (TN-02)."""
    return row.due, not row.takes_back, row.rule, row.author, row.name, row.subject, str(row.value)


def waiting(game: Game) -> list[Due]:
    return sorted((row for row in game.own.due if row.progress is Progress.WAITING), key=sequence)


def see_to_return(game: Game, change: Change, old: Scalar, new: Scalar, stage: Stage) -> None:
    """After a change is made: have it taken back when its time is up."""
    if change.takes_back:
        return
    if change.op is Op.SET:
        _cover(game, change, stage, (Op.SET, old), (old or None) != (new or None))
    elif not isinstance(change.value, Decimal):
        for entry in values.items(change.value):
            had, has = (values.has(listed or None, entry) for listed in (old, new))
            _cover(game, change, stage, (Op.ADD if had else Op.TAKE, entry), had != has)
    elif change.lasts and change.value and change.source:
        _take_back(game, change, stage, Op.MOVE, change.value)
    elif change.lasts and change.value:
        _take_back(game, change, stage, Op.ADD, -change.value)


def _cover(
    game: Game, change: Change, stage: Stage, undoing: tuple[Op, Scalar], differs: bool
) -> None:
    """A value that is set, or an entry of a list, covers what earlier effects have made of it.

    One of those that lasts longer shows again afterwards. One that ends sooner is done with, and
    what it would have put back is put back when this ends, if it ever does.
    """
    end = game.turn + change.lasts, stage.number
    covered = [
        row
        for row in game.own.due
        if row.takes_back and row.progress is Progress.WAITING
        if (row.name, row.subject) == (change.name.key, change.subject)
        if _part(row.op, values.from_cell(row.value)) == _part(*undoing)
        if not change.lasts or (row.due, row.stage.number) <= end
    ]
    for row in sorted(covered, key=lambda row: (row.due, row.stage.number)):
        row.progress, undoing = Progress.LAPSED, (row.op, values.from_cell(row.value))
    if change.lasts and (differs or covered):
        _take_back(game, change, stage, *undoing)


def _part(op: Op, value: Scalar) -> str:
    """What an effect is about: the whole value, or one entry of a list."""
    return "" if op is Op.SET else fold(values.text(value)) or " "


def _take_back(game: Game, change: Change, stage: Stage, op: Op, value: Scalar) -> None:
    row = later(game, change.lasts, stage, change.cause, op, value, change.subject)
    row.name, row.takes_back = change.name.key, True
    if change.source:
        row.to_name, row.to_subject = change.source[0].key, change.source[1]
    elif change.name.kind is Of.NATION:
        row.to_subject = values.text(change.value)
