"""One stage of a turn in the making: the game, its orders, and what has happened so far."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, TypeVar, cast

from gmtools import english
from gmtools.core.dice import Dice
from gmtools.core.events import EVERYONE, GM_ONLY, Audience, Event, News, Topic
from gmtools.core.game import Game, Nation
from gmtools.core.orders import Command, Order, Outcome, Stage, Status
from gmtools.core.records import TurnScratch
from gmtools.names import fold

if TYPE_CHECKING:
    from gmtools.core.adjusted import Adjusted

C = TypeVar("C", bound=Command)
K = TypeVar("K")
T = TypeVar("T")


class Refused(Exception):
    """TN-04: why an order is not carried out.

    A `private` reason tells what the nation has, so it is kept from a bloc's leader.
    """

    def __init__(self, rule: str, reason: str, *, private: bool = False) -> None:
        super().__init__(reason)
        self.rule, self.reason, self.private = rule, reason, private


def forbid(order: Order[Command], rule: str, reason: str, *, private: bool = False) -> None:
    """Refuse an order, unless the GM has ruled `allow` (TN-06)."""
    if not order.ruling.allow:
        raise Refused(rule, reason, private=private)


def of_kind(orders: Iterable[Order[Command]], *kinds: type[C]) -> list[Order[C]]:
    """Those of the orders whose command is of one of these classes."""
    return [cast(Order[C], order) for order in orders if isinstance(order.command, kinds)]


def grouped(items: Iterable[T], key: Callable[[T], K]) -> dict[K, list[T]]:
    """The items under each key, with both in the sequence that they came in."""
    groups: dict[K, list[T]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return groups


def _sequence(order: Order[Command]) -> tuple[str, bool, bool, str]:
    """TN-02: the GM's orders as written, then nations by name, each with its own as written.

    Before a nation's own come events, and then what its bloc leader forces on it (MG-22).
    """
    nation = "" if order.command.any_stage else fold(order.nation)
    return nation, bool(order.author), not order.forced_by, fold(order.forced_by)


@dataclass
class Turn:
    game: Game
    orders: Sequence[Order[Command]]
    dice: Dice
    memo: TurnScratch
    events: list[Event] = field(default_factory=list)
    unseen: set[str] = field(default_factory=set)
    """TN-10: the keys of open orders that are about secret forces, and so are not to be quoted."""
    stage: Stage = Stage.ECONOMY
    heeded: int = 0
    """OR-10: how many of the `events` the GM's own events have been tried on."""
    upkeep: dict[str, "Adjusted"] = field(default_factory=dict)
    """OR-11: each nation's as the turn began, in a game that has modifiers of it."""
    only_for: tuple[str, ...] = ()
    """In a forecast, the nations whose income and upkeep are worked out. By default all are."""

    def __post_init__(self) -> None:
        self.orders = sorted(
            (o for o in self.orders if not o.for_all or self.game.nations[o.nation].in_play),
            key=_sequence,
        )

    def earners(self) -> list[Nation]:
        """The nations that are paid their income, by name."""
        if self.only_for:
            return [self.game.nations[name] for name in self.only_for]
        return self.game.nations_in_play()

    def add_orders(self, orders: Iterable[Order[Command]]) -> None:
        """Each comes after its nation's others."""
        self.set_orders((*self.orders, *orders))

    def set_orders(self, orders: Iterable[Order[Command]]) -> None:
        """Each nation's keep the sequence that they are given in."""
        self.orders = sorted(orders, key=_sequence)
        vars(self).pop("_by_nation", None)

    def rehearsal(self) -> "Turn":
        """A copy to try something on. It has the same dice, and leaves this turn as it is."""
        game, memo = deepcopy(self.game), deepcopy(self.memo)
        return replace(self, game=game, memo=memo, dice=self.dice.afresh(), events=[], unseen=set())

    def all_orders(self, *kinds: type[C]) -> list[Order[C]]:
        return of_kind(self.orders, *kinds)

    def open_orders(self, *kinds: type[C]) -> list[Order[C]]:
        """The orders of these kinds that nothing has yet been done about."""
        return [order for order in self.all_orders(*kinds) if order.key not in self.memo.outcomes]

    def unsettled_orders(self, *kinds: type[C]) -> list[Order[C]]:
        """The open orders of these kinds, and those that are paid for and await their result."""
        outcomes = self.memo.outcomes
        return [
            o for o in self.all_orders(*kinds) if not (o.key in outcomes and outcomes[o.key].status)
        ]

    def settle(
        self,
        order: Order[Command],
        status: Status | None,
        result: str,
        known_ships: bool = False,
        briefly: tuple[str, str] | None = None,
    ) -> None:
        """`known_ships` says that it has moved ships that the public knows of."""
        result = result and english.sentence(result)
        if order.parts:
            result += f" These {len(order.parts):,} like orders were carried out as one (TN-14)."
        moves = known_ships and order.secret
        for part in order.given:
            self.memo.outcomes[part.key] = Outcome(
                status, result, briefly=briefly, moves_known_ships=moves
            )

    def refuse(self, order: Order[Command], refusal: Refused) -> None:
        """TN-06: only the nation that gave the order is told, since it may be a plan."""
        if order.parts:
            for part in order.parts:
                self.refuse(part, refusal)
            return
        result = english.sentence(f"{refusal.reason} ({refusal.rule})")
        is_told = bool(order.author) and not (order.forced_by and refusal.private)
        self.memo.outcomes[order.key] = Outcome(
            Status.REFUSED, result, for_the_leader=is_told and bool(order.forced_by)
        )
        author = order.author or "the GM"
        story = f'The order of {author} to "{order.wording}" is refused. {refusal.reason}'
        audience = (order.author,) if is_told else GM_ONLY
        self.tell(Topic.REFUSAL, refusal.rule, story, order.author or order.nation, audience)

    @contextmanager
    def judging(self, order: Order[Command]) -> Iterator[None]:
        """Carry out an order in this block. A refusal raised there settles it."""
        try:
            yield
        except Refused as refusal:
            self.refuse(order, refusal)

    def lawful(
        self, orders: Iterable[Order[C]], check: Callable[["Turn", Order[C]], object]
    ) -> Iterator[Order[C]]:
        """Yield the orders that pass a check, and refuse the others.

        Each is checked only when it is asked for, and so after what was done with the last.
        """
        for order in orders:
            try:
                check(self, order)
            except Refused as refusal:
                self.refuse(order, refusal)
            else:
                yield order

    def orders_of(self, nation: str, kind: type[C]) -> list[Order[C]]:
        """One nation's orders of a kind, settled or not."""
        return of_kind(self._by_nation.get(nation, ()), kind)

    @cached_property
    def _by_nation(self) -> dict[str, list[Order[Command]]]:
        return grouped(self.orders, lambda order: order.nation)

    def bought(self, nation: str, kind: type[Command]) -> int:
        """How many a nation's orders of one kind have paid for so far this turn."""
        return sum(self.memo.bought.get(order.key, 0) for order in self.orders_of(nation, kind))

    def fails_by_ruling(self, order: Order[Command]) -> bool:
        """Settle an order that rolls no dice as failed, if the GM has ruled so."""
        if order.ruling.forced is False:
            self.settle(order, Status.FAILED, "The GM ruled that it fails (TN-06)")
        return order.ruling.forced is False

    def complete(
        self,
        order: Order[Command],
        topic: Topic,
        rule: str,
        story: str,
        result: str = "",
        *,
        names: tuple[str, ...] = (),
    ) -> None:
        """Tell an order's story to its audience, and settle it as done, with that or a `result`."""
        self.tell(topic, rule, story, order.nation, order.audience, names=names)
        self.settle(order, Status.DONE, result or story)

    def announce(self, event: Event) -> str:
        """Record an event, and give its story."""
        self.events.append(event)
        return event.story

    def tell(
        self,
        topic: Topic,
        rule: str,
        story: str,
        nation: str = "",
        audience: Audience = EVERYONE,
        *,
        reveals: str = "",
        discreetly: str = "",
        names: tuple[str, ...] = (),
    ) -> None:
        """Record news that no other code reads."""
        self.events.append(
            News(
                topic=topic,
                rule=rule,
                story=english.sentence(story),
                nation=nation,
                audience=audience,
                reveals=reveals,
                names=names,
                discreetly=discreetly and english.sentence(discreetly),
            )
        )
