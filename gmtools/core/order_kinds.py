"""The record of a kind of order, which the reader, Help, the rules and a nation's options all ask.

docs/developers/adding-a-rule.md walks through one.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import IntEnum, auto
from typing import Generic

from gmtools.core.game import Game, Nation
from gmtools.core.grammar import Form
from gmtools.core.money import Money
from gmtools.core.orders import Order
from gmtools.core.senses import Sense
from gmtools.core.systems import System
from gmtools.core.turn_context import C, Turn

Choices = Callable[[Game, Nation], Iterable[C]]


class Step(IntEnum):
    """When in a turn a kind of order is carried out. turn/sequence.py takes them in this order."""

    ENDINGS = auto()
    TREATIES = auto()
    BLOCS = auto()
    TRADE = auto()
    CESSIONS = auto()
    NATIONS = auto()
    WARS = auto()
    BEFORE_SPENDING = auto()
    GIFTS = auto()
    SPENDING = auto()
    SHARING = auto()
    AFTER_SPENDING = auto()
    BATTLE_ACTIONS = auto()
    POSITIONS = auto()
    BATTLES = auto()
    OFFERS = auto()
    COVERT = auto()
    EVENTS = auto()
    LATE_ACTIONS = auto()
    VOTES = auto()
    UNIONS = auto()
    CLOSE = auto()


@dataclass(frozen=True, eq=False)
class OrderKind(Generic[C]):
    """All that there is to know about the orders whose command is of one class."""

    command: type[C]
    wordings: Sequence[Form] = ()
    senses: Sequence[Sense] = ()
    """How it is known in a post that has none of its `wordings`."""
    examples: Mapping[str, str] = field(default_factory=dict)
    """For the Help sheet: an order as a player would write it, and what it does."""
    needs: System | None = None
    """The system that it belongs to, where that is not the one that its command needs."""
    needs_money: bool | None = None
    """Whether it is of no use in a game that has none.

    Unless this says, it is if it has a price.
    """
    choices: Choices[C] = lambda game, nation: ()
    """The simplest orders of this kind that a nation might give, lawful or not."""
    check: Callable[[Turn, Order[C]], object] = lambda turn, order: None
    """Raises Refused if the order is unlawful, through `forbid` if `allow` is to waive that.

    It changes nothing, and leaves the nation's funds to whoever takes the payment.
    """
    price: Callable[[Game, Nation, C], Money | None] | None = None
    """What the order costs if done in full, or None if that depends on the funds left."""
    after_buying: Callable[[Game, Nation, C], None] = lambda game, nation, command: None
    """Changes the figures of a nation on which its next price depends."""
    buy: Callable[[Turn, Order[C]], None] | None = None
    """Takes the payment for one order, when its nation spends."""
    buys_late: Callable[[Turn, Order[C]], bool] = lambda turn, order: False
    """Whether that payment waits for the nation's other purchases."""
    step: Step | None = None
    carry_out: Callable[[Turn, list[Order[C]]], None] | None = None
    """Is given all of its step's orders at once, even if there are none, and checks them itself.

    Kinds that share this function have their orders given to it together.
    """
    carry_out_each: Callable[[Turn, Order[C]], None] | None = None
    """In place of `carry_out`: is given one order at a time, once it has passed `check`."""

    @property
    def system(self) -> System | None:
        return self.needs or self.command.needs


def each_other_nation(make: Callable[[str], C]) -> Choices[C]:
    """The choices of an order that names one other nation."""
    return lambda game, nation: (make(n.name) for n in game.nations_in_play() if n is not nation)


def each_territory(make: Callable[[str], C], own: bool) -> Choices[C]:
    """The choices of an order that names land: the nation's `own`, or else any other."""
    return lambda game, nation: (
        make(name)
        for name, land in sorted(game.territories.items())
        if not land.is_sea and (land.owner == nation.name) is own
    )


def only(*commands: C) -> Choices[C]:
    """The choices of an order that names nothing."""
    return lambda game, nation: commands
