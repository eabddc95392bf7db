"""An order: its command, the stage that acts on it, the GM's ruling, and its outcome."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field, replace
from enum import StrEnum
from fractions import Fraction
from functools import cached_property
from typing import ClassVar, Generic, NamedTuple, Self, TypeVar, dataclass_transform

from gmtools.core.events import EVERYONE, Audience
from gmtools.core.money import IP, Money, Sum
from gmtools.core.systems import System


class Stage(StrEnum):
    ECONOMY = "economy"
    BATTLES = "battles"
    EXPANSION = "expansion"

    @property
    def number(self) -> int:
        return list(Stage).index(self)


class StatedPrice(NamedTuple):
    """A price that a player wrote beside so many `commands`, of which the last holds it."""

    amount: Fraction
    commands: int


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
@dataclass(frozen=True)
class Command:
    """What an order asks for. Its `str` is its plain wording, which Read As shows."""

    stated_price: StatedPrice | None = field(default=None, compare=False, repr=False, kw_only=True)

    reads_as: ClassVar[str] = ""
    """Its plain wording, with its fields in braces. One that varies more defines `__str__`."""
    needs: ClassVar[System | None] = None
    """The system without which the command is refused."""
    from_the_gm: ClassVar[bool] = False
    any_stage: ClassVar[bool] = False
    """Whether it is acted on in whichever stage comes next."""
    amounts: ClassVar[tuple[str, ...]] = ()
    """TN-14: the fields that add up among commands that are otherwise alike."""

    def __init_subclass__(cls) -> None:
        """A subclass is a frozen dataclass too."""
        super().__init_subclass__()
        cls.__doc__ = cls.__doc__ or cls.__name__  # Or dataclass would take long to make one.
        dataclass(frozen=True)(cls)

    def __str__(self) -> str:
        return self.reads_as.format_map(vars(self))

    @property
    def likeness(self) -> Hashable:
        """TN-14: what it shares with the commands that it adds up with. None if it has no amounts.

        An amount that is more than a number may have a `likeness` of its own.
        """
        blanks = {name: getattr(getattr(self, name), "likeness", None) for name in self.amounts}
        return replace(self, **blanks) if blanks else None

    def __add__(self, other: Self) -> Self:
        return replace(self, **{n: getattr(self, n) + getattr(other, n) for n in self.amounts})

    @property
    def stage(self) -> Stage:
        """The stage in which the command is first acted on."""
        return Stage.ECONOMY

    @property
    def rolls_dice(self) -> bool:
        return False

    @property
    def questions(self) -> tuple[str, ...]:
        """OR-17: what the GM has to answer before it is carried out."""
        return ()

    @property
    def is_always_secret(self) -> bool:
        return False

    @property
    def can_be_secret(self) -> bool:
        """TN-10: false for what all would see anyway, such as a battle, a treaty or a border."""
        return True

    @property
    def secret_by_default(self) -> bool:
        return False

    @property
    def rest(self) -> bool:
        """TN-09: whether it spends what the nation's other orders leave."""
        return False

    @property
    def is_once_only(self) -> bool:
        """TN-17: whether `same as last turn` leaves it out, as it does all of diplomacy."""
        return False

    @property
    def ends_standing_orders(self) -> bool:
        """TN-17: whether it also cancels all that its nation repeats every turn."""
        return False

    @property
    def founds(self) -> str:
        """The name of a fleet that the command may bring into being."""
        return ""


class Note(Command):
    """Words for the GM, or an order that the GM has ruled to skip unread."""

    reads_as = "note"


class Purchase(Command):
    """A command that buys something. One that is to come `last` takes what is left."""

    last: bool = field(default=False, kw_only=True)

    @property
    def rest(self) -> bool:
        return self.last


class Quoted(Command):
    currency: str = field(default=IP, kw_only=True)

    def quote(self, amount: Money) -> Sum:
        return Sum(amount, self.currency)


C_co = TypeVar("C_co", bound=Command, covariant=True)


def in_currency(command: Command, currency: str) -> Command:
    """The command with its sums written in the game's currency."""
    if isinstance(command, Quoted) and command.currency != currency:
        return replace(command, currency=currency)
    return command


class ModeratorCall(StrEnum):
    """The GM's word on something that the ratio rulebook leaves to the moderators."""

    DEEPER = "deeper"
    SURPRISE = "surprise"
    NO_SURPRISE = "no surprise"
    TRAPPED = "trapped"
    BUNCHED = "bunched"
    SPREAD = "spread out"


@dataclass(frozen=True, slots=True)
class Ruling:
    """TN-06. `forced` is True for `succeed` and False for `fail`."""

    skip: bool = False
    allow: bool = False
    forced: bool | None = None
    modifier: int = 0
    rerolls: int = 0
    percent: bool = False
    """Whether the modifier was written with a percent sign."""
    calls: frozenset[ModeratorCall] = frozenset()
    reason: str = ""
    answers: tuple[str, ...] = ()
    """To its command's questions. Like `starts_project`, they are not told as a ruling."""
    starts_project: bool = False
    met: bool | None = None
    """TN-16: the GM's word on the order's condition."""

    def __str__(self) -> str:
        words = {
            "skip": self.skip,
            "met": self.met is True,
            "not met": self.met is False,
            "allow": self.allow,
            "succeed": self.forced is True,
            "fail": self.forced is False,
            f"{self.modifier:+}{'%' * self.percent}": self.modifier,
            "reroll" if self.rerolls == 1 else f"reroll {self.rerolls}": self.rerolls,
            **{call.value: True for call in sorted(self.calls)},
        }
        return ", ".join(word for word, given in words.items() if given)

    def __add__(self, other: "Ruling") -> "Ruling":
        """The ruling on an event in which several orders take part. Opposites cancel."""
        forced = {self.forced, other.forced} - {None}
        return Ruling(
            allow=self.allow or other.allow,
            forced=forced.pop() if len(forced) == 1 else None,
            modifier=self.modifier + other.modifier,
            rerolls=self.rerolls + other.rerolls,
            percent=self.percent or other.percent,
            calls=self.calls | other.calls,
        )


BY_RULE = "[rule] "
"""Starts the wording in the key of an order that has no row on Orders, such as a rule's."""


class Via(StrEnum):
    """TN-16, TN-17: how an order came to be given, in the words of a briefing."""

    CONDITION = "by its condition"
    CARRIED = "carried from last turn"
    EVERY_TURN = "standing order"
    LAST_TURN = "as last turn"


@dataclass(frozen=True)
class Order(Generic[C_co]):
    """`repeat` tells apart a nation's identical orders, so that `key` needs no row number."""

    nation: str
    command: C_co
    marked_secret: bool = False
    ruling: Ruling = Ruling()
    repeat: int = 0
    forced_by: str = ""
    """MG-22: the bloc leader that gives this order in the nation's name."""
    for_all: bool = False
    """One of the GM's for every nation. It passes over those that are out of the game."""
    by_rule: str = ""
    """OR-06: the rule of the GM's that gives this order, which then has no row on Orders."""
    words: str = field(default="", compare=False)
    """What its author wrote. The line may hold a secret order too, so no one else is told it."""
    via: Via | None = None
    within: str = ""
    """The key of the order that holds this one, if another does."""
    reason: str = field(default="", compare=False)
    """AP-03: why the autopilot gives it. No one else's order has one."""
    parts: tuple["Order[Command]", ...] = ()
    """TN-14: the like orders that this one is the sum of. What settles it settles them."""

    @property
    def likeness(self) -> Hashable:
        """TN-14: the same for orders that can be carried out as one."""
        alike = self.command.likeness or self.key
        return self.nation, self.forced_by, self.secret, self.ruling, alike

    def __add__(self, other: Self) -> Self:
        return replace(self, command=self.command + other.command, parts=(*self.given, other))

    @property
    def given(self) -> tuple["Order[Command]", ...]:
        """Its parts, or else itself."""
        return self.parts or (self,)

    @property
    def author(self) -> str:
        """The nation whose player wrote it; empty for the GM's."""
        return "" if self.command.from_the_gm else self.forced_by or self.nation

    @cached_property
    def wording(self) -> str:
        return f"force {self.nation} to {self.command}" if self.forced_by else str(self.command)

    @cached_property
    def key(self) -> str:
        if self.parts:
            return self.parts[0].key
        if not self.via:
            return self.dice_key
        return f"{self.author}|{BY_RULE}{self.within or self.via}: {self.wording}|{self.repeat}"

    @property
    def dice_key(self) -> str:
        """It leaves out how the order came to be given, since public dice are kept with it."""
        giver = f"{BY_RULE}{self.by_rule}: " if self.by_rule else ""
        return f"{self.forced_by or self.nation}|{giver}{self.wording}|{self.repeat}"

    @property
    def secret(self) -> bool:
        """TN-10: a mark on an order that cannot be secret is asked about when it is read."""
        return self.marked_secret and self.command.can_be_secret

    @property
    def audience(self) -> Audience:
        return tuple(filter(None, (self.nation, self.forced_by))) if self.secret else EVERYONE


def ruling_on(orders: Iterable[Order[Command]]) -> Ruling:
    """The one ruling on an event in which these orders take part."""
    return sum((order.ruling for order in orders), Ruling())


class Status(StrEnum):
    DONE = "done"
    PARTIAL = "partial"
    FAILED = "failed"
    REFUSED = "refused"
    SKIPPED = "skipped"
    NOTE = "note"


def status_of_all(statuses: set[Status | None]) -> Status | None:
    """One status for several orders. None until all are settled."""
    if None in statuses:
        return None
    if statuses == {Status.FAILED, Status.REFUSED}:
        return Status.FAILED
    return next(iter(statuses)) if len(statuses) == 1 else Status.PARTIAL


@dataclass(frozen=True, slots=True)
class Outcome:
    """A `status` of None is an order that is under way, to be settled in a later stage."""

    status: Status | None
    result: str
    for_the_leader: bool = False
    """Whether a bloc's leader that forced the order may read `result`."""
    briefly: tuple[str, str] | None = None
    """The status and the result as a briefing words them, where that differs."""
    moves_known_ships: bool = False
    """TN-10: whether it is secret, and yet a public list of fleets would show what it did."""
