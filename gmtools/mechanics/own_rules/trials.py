"""OR-06: effects that have been read, under their conditions and loops, and a run of them."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from gmtools.formulas import values
from gmtools.mechanics.own_rules.changes import Change, Op
from gmtools.mechanics.own_rules.compiled import Formula
from gmtools.mechanics.own_rules.context import Context
from gmtools.mechanics.own_rules.formulas import Reference, Scope, each_of
from gmtools.mechanics.own_rules.step import RuleStep


@dataclass
class Trial:
    """One carrying out of a rule's effects. `made` are the changes that come of it in this step."""

    step: RuleStep
    context: Context
    key: str
    made: list[Change] = field(default_factory=list)
    has_told_all: bool = False
    """Whether an effect has told everyone something."""


Effect = Callable[[Trial], None]


@dataclass
class Block:
    """Effects, which are done if `test` holds, or for each of the `members` for which it does."""

    scope: Scope
    test: Formula | None = None
    members: Formula | None = None
    effects: list[Effect] = field(default_factory=list)
    otherwise: "Block | None" = None
    loop: "Block | None" = None
    """The loop that it is, or is in."""

    def __call__(self, trial: Trial) -> None:
        context, may_know = trial.context, trial.context.may_know
        if self.members is None:
            self._once(trial)
        else:
            context.seen_by = may_know
            with context.blaming(self.members):
                found = self.members.run(context)
                assert isinstance(found, values.Cells)
                may_know_members = context.seen_by
                for _ in each_of(context, list(map(values.text, found)), 20):
                    context.may_know = may_know_members
                    self._once(trial)
        context.may_know = may_know

    def _once(self, trial: Trial) -> None:
        holds = trial.context.holds(self.test)
        trial.context.may_know = trial.context.seen_by
        for effect in self.effects if holds else filter(None, [self.otherwise]):
            effect(trial)

    def open_if(self) -> "Block | None":
        """The `if` that an `otherwise` after this block would belong to."""
        if self.otherwise:
            last = self.otherwise.effects[-1]
            return last.open_if() if isinstance(last, Block) else None
        if self.test and not self.members:
            return self
        return inner.open_if() if isinstance(inner := self.effects[-1], Block) else None


class Written(NamedTuple):
    """An effect that changes a value, as it was read. `goal` is where a move goes."""

    op: Op
    target: Reference
    goal: Reference | None
    formula: Formula


@dataclass(frozen=True)
class Effects:
    """`scope` has the values that `let` names. `may_clash` says that they set a value.

    `changes` are those that are made at once and for good, under no condition.
    """

    run: Effect
    scope: Scope
    may_clash: bool = False
    changes: tuple[Written, ...] = ()
    size: int = 0
    """How many effects, conditions and loops stand under no other."""

    def __bool__(self) -> bool:
        return not isinstance(self.run, Block) or bool(self.run.effects)
