"""What the rules are compiled to: names, formulas, and the causes that they go by."""

from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property, lru_cache
from operator import getitem
from typing import TYPE_CHECKING, Any, Self, SupportsIndex

from gmtools import english
from gmtools.core.events import EVERYONE, Audience
from gmtools.core.own_state import Of, SeenBy
from gmtools.core.turn_context import Turn
from gmtools.formulas import values
from gmtools.formulas.values import Fault, Scalar, Value
from gmtools.names import fold
from gmtools.problems import quote

if TYPE_CHECKING:
    from gmtools.mechanics.own_rules.context import Context


@lru_cache(maxsize=1 << 14)
def key_of(label: str) -> str:
    """The key under which two spellings of a name in brackets are the same."""
    return fold(label).replace(" ", "")


class Compiled:
    """Never changed once the rules are read, so a copy of the game shares it."""

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def __reduce_ex__(self, protocol: SupportsIndex) -> Any:
        """Functions cannot be pickled, so it is pickled as its place in its rulebook."""
        place = vars(self).get("_place")
        return (getitem, place) if place else super().__reduce_ex__(protocol)


@dataclass(frozen=True)
class Cause:
    """The rule that brings something about. `audience` may know that it did.

    `author` is the nation that gave the order, if the rule is an action.
    """

    rule: str
    audience: Audience = EVERYONE
    author: str = ""

    def as_told_to(self, nation: str) -> str:
        return self.rule if self.audience is None or nation in self.audience else "causes unknown"


@dataclass(eq=False)
class Name(Compiled):
    """Something that can stand in brackets: a stat, a column of the GM's, or a fact of the game."""

    label: str
    of: Of
    meaning: str = ""
    kind: Any = None
    """What its value names, such as `Of.NATION` for an Owner."""
    seen_by: SeenBy = SeenBy.EVERYONE
    get: Callable[["Context", str], Any] | None = None
    """Only a fact has this. Other values are in the game's `own.values`."""
    get_published: Callable[["Context", str], Any] | None = None
    put: Callable[[Turn, str, Any, Cause], None] | None = None
    """Changes a fact: a number by so much, and anything else to that value."""
    bounds: tuple[int | None, int | None] = (None, None)
    places: int | None = None
    """The decimals to which it is stored, if it is a built-in number or money."""
    choices: tuple[str, ...] = ()
    """The only words that it can hold, if it is a built-in one."""
    is_money: bool = False
    is_stat: bool = False
    is_a_number: bool = False
    """Whether it is a stat that cannot hold text."""
    is_relation: bool = False
    is_pooled: bool = False
    """TN-21: whether it is summed when nations unite, and shared when one splits."""
    read_only: str = ""
    """Why no rule may change it, if none may."""
    formula_cells: frozenset[str] = frozenset()
    """The subjects whose cell holds an Excel formula."""
    start: "Formula | None" = None
    low: "Formula | None" = None
    high: "Formula | None" = None
    equals: "Formula | None" = None

    @cached_property
    def key(self) -> str:
        return f"{self.of}.{self.label}"

    @cached_property
    def steady_limits(self) -> tuple[Decimal | None, Decimal | None] | None:
        """Its Min and Max, if they are plain numbers or blank, as they mostly are."""
        low, high = (values.numeral(f.text) if f else None for f in (self.low, self.high))
        is_plain = (low is None, high is None) == (not self.low, not self.high)
        return (low, high) if is_plain and self.bounds == (None, None) else None

    @property
    def is_a_percentage(self) -> bool:
        """Whether its Start, Min or Max is written as one."""
        return any(f.percentage for f in (self.start, self.low, self.high) if f)

    def shown(self, value: Scalar) -> str:
        if isinstance(value, Decimal) and self.is_a_percentage:
            return f"{values.shown(value * 100)}%"
        return values.shown(value)

    def why_read_only(self) -> str:
        """Empty if a rule may change it."""
        if self.equals:
            return "It has an Equals on Stats"
        is_fixed = self.get and not (self.put or self.is_money)
        return self.read_only or ("It follows from the state of the game" if is_fixed else "")

    @property
    def is_counted(self) -> bool:
        """Whether it is a number that built-in rules may change in the middle of a step."""
        return self.places is not None


@dataclass(frozen=True, eq=False)
class Formula(Compiled):
    """`offset` is where its `text` starts in its cell. `hidden` is a hidden name that it reads.

    One with only a `where` stands for a cell or a sheet, to be named if something goes wrong.
    """

    where: str
    text: str = ""
    run: Callable[["Context"], Value] = lambda context: None
    kind: Any = None
    size: int = 1
    offset: int = 0
    names: frozenset[Name] = frozenset()
    variables: frozenset[str] = frozenset()
    hidden: str = ""
    rolls: bool = False

    @cached_property
    def percentage(self) -> str:
        """Its text, if that is a percentage and nothing else."""
        text = self.text.removeprefix("=").strip()
        return text if text.endswith("%") and values.numeral(text) is not None else ""


def explain(fault: Fault, text: str, offset: int = 0) -> str:
    """OR-16: a fault's message, with its place in the cell."""
    message, rest = english.sentence(fault.message), text[fault.at or 0 :].strip()
    if fault.at is None:
        return message
    place = f"character {offset + fault.at + 1:,}, {quote(rest, 30)}" if rest else "the end"
    return f"{message} (See {place}.)"
