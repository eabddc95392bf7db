"""What a formula sees while it is worked out."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any, Protocol, TypeVar

from gmtools.core.dice import Keyed, Stream
from gmtools.core.events import EVERYONE, GM_ONLY, Audience
from gmtools.core.game import Game
from gmtools.core.own_state import PAIRED, Of, Secret, SeenBy
from gmtools.core.turn_context import Turn
from gmtools.formulas import values
from gmtools.formulas.values import Fault, OverLimit, Scalar, Value
from gmtools.mechanics.own_rules.compiled import Cause, Formula, Name, explain
from gmtools.problems import InputError, Problem

T = TypeVar("T")
TARGET, PLACE, NATION = "target", "place", "nation"
"""The keys of the variables that many kinds of rule have."""
_PUBLIC = SeenBy.EVERYONE


def both(one: Audience, other: Audience) -> Audience:
    """Those who are in both audiences."""
    if one is None or other is None:
        return other if one is None else one
    return tuple(nation for nation in one if nation in other)


def published(value: Scalar, secret: Secret | None) -> Scalar:
    """A value as the public knows it."""
    if isinstance(secret, Decimal):
        return value if isinstance(value, str) else values.add(value, -secret)
    return value if secret is None else secret[0]


Cell = tuple[Name, str]
"""A name and its subject."""


@dataclass(slots=True)
class Draft:
    """OR-14: one nation's or one event's changes in a step, which no other sees until it ends.

    For a counted name it holds what is added, and for any other the new value.
    """

    true: dict[Cell, Scalar] = field(default_factory=dict)
    public: dict[Cell, Scalar] = field(default_factory=dict)
    owners: dict[str, str] = field(default_factory=dict)
    happened: set[tuple[str, str]] = field(default_factory=set)
    """Each action or event, with its subject."""


class View(Protocol):
    """What a formula needs of the step that it is worked out in. See `RuleStep`."""

    turn: Turn
    before: dict[Cell, Scalar]

    def spend(self, steps: int) -> None: ...
    def paced(self, items: Sequence[str]) -> Iterator[str]: ...
    def subjects(self, of: Of) -> Sequence[str]: ...
    def land_of(self, nation: str) -> Sequence[str]: ...
    def distances(self, land: frozenset[str]) -> dict[str, int]: ...
    def stream(self, context: "Context", word: str, secret: bool) -> Stream: ...


@dataclass(eq=False)
class Context:
    """One rule at work for one subject. `identity` and `orders` are for its dice."""

    view: View
    subject: str
    cause: Cause = Cause("")
    variables: dict[str, Value] = field(default_factory=dict)
    draft: Draft = field(default_factory=Draft)
    identity: tuple[str, ...] = ()
    orders: Sequence[Keyed] = ()
    rerolls: int = 0
    may_know: Audience = EVERYONE
    """Who may know that the rule has come this far."""
    seen_by: Audience = EVERYONE
    """Who may know the value of the last formula."""
    met_a_secret: bool = False
    """Whether the last formula read a value that is published as another."""
    as_published: bool = False
    but_for: str = ""
    """The nation whose own values are the true ones even so."""
    working: dict[str, Value] | None = None
    told_to: dict[str, Audience] = field(default_factory=dict)
    """Who may know each value that `let` has named."""
    streams: dict[tuple[str, bool], Stream] = field(default_factory=dict)
    rolls: list[int] = field(default_factory=list)
    _worked: dict[Cell, Scalar] = field(default_factory=dict)

    @property
    def game(self) -> Game:
        return self.view.turn.game

    def spend(self, steps: int) -> None:
        self.view.spend(steps)

    def _run(self, formula: Formula, convert: Callable[[Value], T]) -> T:
        """Raises InputError, with the cell and the subject, for a fault that shows only in play."""
        self.seen_by, self.met_a_secret, self.working = self.may_know, False, {}
        self.rolls, self._worked = self.rolls * self.as_published, {}
        try:
            self.view.spend(formula.size)
            return convert(formula.run(self))
        except (Fault, RecursionError) as error:
            raise _blamed(error, formula, self.subject) from None

    def value(self, formula: Formula) -> Scalar:
        return self._run(formula, values.scalar)

    def number(self, formula: Formula) -> Decimal:
        return self._run(formula, values.number)

    def holds(self, formula: Formula | None) -> bool:
        """A blank cell holds."""
        if formula is None:
            self.seen_by, self.met_a_secret = self.may_know, False
            return True
        return self._run(formula, values.truth)

    def is_known_to(self, nation: str) -> bool:
        """Whether it may know the value of the last formula."""
        return self.seen_by is None or nation in self.seen_by

    def seeming(self, formula: Formula, value: Scalar) -> Scalar:
        """What the formula that just gave `value` would give on published figures and
        those dice.
        """
        if not self.met_a_secret:
            return value
        kept = self.seen_by, self.working
        self.as_published = True
        try:
            return self.value(formula)
        except InputError:
            return value
        finally:
            self.as_published, self.met_a_secret, (self.seen_by, self.working) = False, True, kept

    def blaming(self, formula: Formula) -> "_Blame":
        """OR-16: a fault in this block stops the turn, and names that cell and this subject."""
        return _Blame(self, formula)

    def in_words(self, formula: Formula) -> str:
        """The working of the formula that was last worked out."""
        known = (
            f"{part} = {values.shown(x) or 'blank'}" for part, x in (self.working or {}).items()
        )
        parts, text = ", ".join(known), " ".join(formula.text.split())
        if parts == f"{text} = {values.shown((self.working or {}).get(text)) or 'blank'}":
            return parts
        return f"{text}, where {parts}" if parts else "" if values.numeral(text) else text

    def audience_of(self, name: Name, subject: str) -> Audience:
        """Who may see that value."""
        if name.seen_by is SeenBy.EVERYONE:
            return EVERYONE
        owner = self.nation_of(name, subject)
        return (owner,) if owner and name.seen_by is SeenBy.OWNER else GM_ONLY

    def owner(self, territory: str) -> str:
        return self.draft.owners.get(territory, self.game.territories[territory].owner)

    def land(self, nation: str) -> Sequence[str]:
        """A nation's territories, by name."""
        held, moved = self.view.land_of(nation), self.draft.owners
        return sorted(t for t in {*held, *moved} if self.owner(t) == nation) if moved else held

    def read(self, name: Name, subject: str) -> Scalar:
        """The subject of a neutral's Owner is empty, and has only blanks."""
        if not subject and name.of is not Of.WORLD:
            return None
        cell, draft = (name, subject), self.draft
        if name.equals:
            value = self._derived(name, name.equals, subject)
        elif cell not in draft.public:
            value = self._stored(name, subject)
            value = value if name.places is None else values.number(value)
        else:
            value = (draft.public if self.as_published else draft.true).get(cell)
            if name.places is not None:
                value = values.add(self._stored(name, subject), value)
            self.met_a_secret |= draft.true.get(cell) != draft.public[cell]
        if name.seen_by is not _PUBLIC:
            self.seen_by = both(self.seen_by, self.audience_of(name, subject))
        return value

    def nation_of(self, name: Name, subject: str) -> str:
        """The nation whose value it is, if any."""
        return self.owner(subject) if name.of is Of.TERRITORY else subject.partition(PAIRED)[0]

    def _stored(self, name: Name, subject: str) -> Scalar:
        as_published = self.as_published and not (
            self.but_for and self.but_for == self.nation_of(name, subject)
        )
        if name.get is None:
            own = self.view.turn.game.own
            value = own.values[name.key].get(subject)
            if value is None and name.start:
                value = self._derived(name, name.start, subject)
            if isinstance(value, str) and value == values.EMPTY_LIST:
                value = None
            if name.key not in own.secrets or subject not in own.secrets[name.key]:
                return value
            self.met_a_secret = True
            return published(value, own.secrets[name.key][subject]) if as_published else value
        value = as_value(name.get(self, subject))
        known = as_value(name.get_published(self, subject)) if name.get_published else value
        self.met_a_secret |= known != value
        if as_published:
            return known
        return (
            value if subject == self.cause.author else self.view.before.get((name, subject), value)
        )

    def _derived(self, name: Name, formula: Formula, subject: str) -> Scalar:
        """By the stat's own formula. Its Seen By, and not that of its parts, says who sees it."""
        if (name, subject) not in self._worked:
            kept = self.seen_by
            value = self.on_behalf(name, formula, subject)
            self._worked[name, subject] = self.held(name, subject, value) if name.equals else value
            self.seen_by = kept
        return self._worked[name, subject]

    def on_behalf(self, name: Name, formula: Formula, subject: str) -> Scalar:
        """Work out one of a stat's formulas, in the midst of another."""
        kept = self.subject, self.variables, self.working
        self.subject, self.variables = seat(name.of, subject)
        self.working = None
        try:
            self.view.spend(formula.size)
            return values.scalar(formula.run(self))
        except RecursionError:
            deep = OverLimit("stats are nested too deeply. Give one of them a Becomes")
            vars(deep)["inner"] = formula.where, f"{deep.message}."
            raise deep from None
        except Fault as fault:
            if not hasattr(fault, "inner"):
                whose = f"reading {subject}, " if subject not in ("", kept[0]) else ""
                vars(fault)["inner"] = formula.where, whose + explain(fault, formula.text)
            raise
        finally:
            self.subject, self.variables, self.working = kept

    def limits(self, name: Name, subject: str) -> tuple[Decimal | None, Decimal | None]:
        """A value's Min and Max, within what a built-in number can hold."""
        return name.steady_limits or self.worked_limits(name, subject)

    def worked_limits(self, name: Name, subject: str) -> tuple[Decimal | None, Decimal | None]:
        found = []
        for formula, fixed, tighter in zip(
            (name.low, name.high), name.bounds, (max, min), strict=True
        ):
            each = [] if fixed is None else [Decimal(fixed)]
            if formula:
                with self.blaming(formula):
                    each.append(values.number(self.on_behalf(name, formula, subject)))
            found.append(tighter(each, default=None))
        return found[0], found[1]

    def held(self, name: Name, subject: str, value: Scalar) -> Scalar:
        """The value, or the Min or Max that it is past."""
        if isinstance(value, str | bool):
            return value
        low, high = self.limits(name, subject)
        if high is not None and values.number(value) > high:
            value = high
        return low if low is not None and values.number(value) < low else value

    def roll(self, sides: int, known_to: Audience) -> int:
        """TN-10: a die is public only if everyone may know that it is rolled."""
        if self.as_published:
            return self.rolls.pop(0) if self.rolls else 1
        secret = both(self.cause.audience, known_to) is not EVERYONE
        self.rolls.append(self.view.stream(self, "roll", secret).roll(sides))
        return self.rolls[-1]


@dataclass(slots=True)
class _Blame:
    context: Context
    formula: Formula

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        if kind and isinstance(error, Fault | RecursionError):
            raise _blamed(error, self.formula, self.context.subject) from None


def _blamed(error: Exception, formula: Formula, subject: str) -> InputError:
    fault = error if isinstance(error, Fault) else Fault("stats are nested too deeply")
    where, message = getattr(fault, "inner", None) or (formula.where, "")
    message = message or explain(fault, formula.text, formula.offset)
    return InputError([Problem(where, f"for {subject}, " * bool(subject) + message)])


def seat(of: Of, subject: str) -> tuple[str, dict[str, Value]]:
    """The subject and the variables of a stat's formula. A pair's is the first nation's."""
    if of is not Of.PAIR:
        return subject, {}
    nation, _, other = subject.partition(PAIRED)
    return nation, {TARGET: other}


def as_value(fact: Any) -> Scalar:
    """A fact of the game, as a formula sees it."""
    if fact is None or isinstance(fact, (Decimal, bool)):
        return fact
    if isinstance(fact, int):
        return Decimal(fact)
    if isinstance(fact, str | tuple):
        return str(fact) if isinstance(fact, str) else ", ".join(fact)
    return values.from_cell(float(fact))
