"""OR-06, OR-14: a change that a rule makes, and how all of a step's changes to one value settle."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import ROUND_FLOOR, ROUND_HALF_UP, Decimal
from enum import StrEnum

from gmtools.core.events import EVERYONE, Audience, Flow
from gmtools.core.own_state import PAIRED, Of, Secret
from gmtools.formulas import values
from gmtools.formulas.functions import total
from gmtools.formulas.values import ONE, ZERO, Fault, Scalar
from gmtools.mechanics.own_rules.compiled import Cause, Formula, Name
from gmtools.mechanics.own_rules.context import Cell
from gmtools.names import fold
from gmtools.problems import quote

Bounds = tuple[Decimal | None, Decimal | None]
"""A Min and a Max."""


class Op(StrEnum):
    ADD = "add"
    TAKE = "take"
    SET = "set"
    MOVE = "move"
    ORDER = "order"
    WIN = "win"


@dataclass(slots=True)
class Change:
    """A number is taken by adding its negative, so only an entry of a list has `Op.TAKE`."""

    name: Name
    subject: str
    op: Op
    value: Scalar
    cause: Cause
    formula: Formula
    """Where it comes from, to be named if it goes wrong."""
    working: str = ""
    lasts: int = 0
    """The turns until it is taken back, if it is."""
    seen_by: Audience = EVERYONE
    """Who may know `value`, going by what it was worked out from."""
    seeming: tuple[Scalar] | None = None
    """TN-10: the `value` for the published figure, if another. See `public_value`."""
    is_secret: bool = False
    """Whether it leaves the published figure as it was."""
    flow: Flow | None = None
    """For money. By default a gain is received, and a loss lost."""
    to: Cell | None = None
    """Where a move goes."""
    moved: Decimal | None = None
    """How much a move came to, if that was known as it was made."""
    source: Cell | None = None
    """Where it was moved from, and goes back to if it lasts only for a time."""
    goal: Decimal | None = None
    """If it sets a built-in number, by adding the difference: what that is set to."""
    takes_back: bool = False
    """Whether it ends an earlier change."""
    trial: str = ""
    """The order, or the one time of it, that it comes from."""

    @property
    def cell(self) -> Cell:
        return self.name, self.subject

    @property
    def sets(self) -> bool:
        return self.op is Op.SET or self.goal is not None

    @property
    def is_the_stats_own(self) -> bool:
        """Whether it comes of the stat's row, and not of an action or event of the same name."""
        return self.cause.rule == self.name.label and not (self.trial or self.cause.author)

    @property
    def public_value(self) -> Scalar:
        return self.seeming[0] if self.seeming else self.value

    @property
    def amount(self) -> Decimal:
        """What it adds to a number."""
        return self.value if self.op is Op.ADD and isinstance(self.value, Decimal) else ZERO

    def halves(self, amount: Decimal) -> Iterator["Change"]:
        """The taking and the giving that a move of so much is."""
        assert self.to
        yield replace(self, op=Op.ADD, value=-amount, flow=Flow.GIVEN, to=None, lasts=0)
        name, subject = self.to
        given = replace(self, op=Op.ADD, value=amount, to=None, source=self.cell)
        yield replace(given, name=name, subject=subject)

    def in_words(self) -> str:
        """`+3`, `gains Radar` or `is Monarchy`."""
        words = self.name.shown(self.value)
        if self.op is Op.SET and self.name.is_relation:
            return "starts" if self.value else "ends"
        if self.op is Op.SET:
            return f"is {words or 'blank'}"
        if isinstance(self.value, Decimal):
            return f"{'+' * (self.value > 0)}{words}"
        return f"{'gains' if self.op is Op.ADD else 'loses'} {words}"


def applied(op: Op, old: Scalar, value: Scalar, name: Name) -> Scalar:
    """The value after one change. Text is an entry of a comma list."""
    if op is Op.SET:
        return value
    if isinstance(value, Decimal):
        if isinstance(old, str) and old:
            raise Fault(
                f"{name.label} holds the text {quote(old)}, so no number can be added to it"
            )
        return values.number(values.limited(values.add(old or None, value)))
    if name.is_counted or (isinstance(old, Decimal) and old):
        raise Fault(f"{name.label} is a number, and {quote(values.text(value))} is not")
    listed = {fold(item): item for item in values.items(old or None)}
    given = {fold(item): item for item in values.items(value)}
    kept = given | listed if op is Op.ADD else {k: x for k, x in listed.items() if k not in given}
    return values.text(values.limited(", ".join(kept[k] for k in listed | given if k in kept)))


def to_places(number: Decimal, name: Name) -> Decimal:
    """OR-01: what must be whole is rounded down. Money is kept to the nearest hundredth."""
    if name.places is None:
        return number
    mode = ROUND_HALF_UP if name.places else ROUND_FLOOR
    return values.rounded(number).scaleb(name.places).to_integral_value(mode).scaleb(-name.places)


def within(value: Scalar, bounds: Bounds) -> Scalar:
    low, high = bounds
    if isinstance(value, (str, bool)) or bounds == (None, None):
        return value
    number = values.number(value) if high is None else min(values.number(value), high)
    return number if low is None else max(number, low)


def hold(cell: Cell, made: list[Change], final: Decimal, bounds: Bounds) -> None:
    """Cut back the changes, or add one, so that they leave the value within its limits.

    Those that are to be taken back are cut first, so that they take back no more than they gave.
    """
    low, high = bounds
    word, limit = ("Min", low) if low is not None and final < low else ("Max", high)
    if limit is None or (word == "Max" and final <= limit):
        return
    note, excess = f"held at its {word} of {values.shown(limit)}", final - limit
    latest_first = made[::-1]
    for change in sorted(latest_first, key=lambda change: not change.lasts):
        if change.amount * excess > 0:
            cut = min(change.amount, excess, key=abs)
            change.seeming = change.seeming or (change.value,)
            change.value, change.working = change.amount - cut, f"{change.working}; {note}"
            excess -= cut
    if excess:
        cause = Cause(cell[0].label)
        made.append(Change(*cell, Op.ADD, -excess, cause, Formula(""), note, seeming=(ZERO,)))


def shares(moves: Sequence[Change], available: Decimal) -> Iterator[tuple[Change, Decimal]]:
    """What each of several moves from one value gets. If there is too little, a share by size."""
    wanted = total([values.number(move.value) for move in moves])
    part = min(ONE, max(available, ZERO) / wanted) if wanted else ZERO
    for move in moves:
        assert move.to
        places = min((n.places for n in (move.name, move.to[0]) if n.places is not None), default=9)
        amount = values.rounded(values.number(move.value) * part).scaleb(places)
        yield move, amount.to_integral_value(ROUND_FLOOR).scaleb(-places)


def secret_between(true: Scalar, public: Scalar) -> Secret | None:
    """What `published` needs to give the one from the other."""
    if true is public:
        return None
    if not isinstance(true, (str, bool)) and not isinstance(public, (str, bool)):
        return values.add(true, -values.number(public)) or None
    return None if (true or None) == (public or None) else (public,)


def whose(name: Name, subject: str) -> str:
    """`Gold of Andes`, or `Opinion of Andes towards Brazil`."""
    subject = subject.replace(PAIRED, " towards ")
    return name.label if name.of is Of.WORLD else f"{name.label} of {subject}"
