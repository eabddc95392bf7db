"""One stage of a turn in the making: the game, its orders, and what has happened so far."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from typing import TypeVar, cast

from gmtools import english
from gmtools.dice import Dice
from gmtools.model.commands import Command
from gmtools.model.events import EVERYONE, GM_ONLY, Audience, Event, News, Topic
from gmtools.model.game import Game
from gmtools.model.orders import Order, Outcome, Status
from gmtools.model.records import Memo
from gmtools.names import fold

C = TypeVar("C", bound=Command)


class Refused(Exception):
    """TN-04. A `private` reason would tell others what the nation has, so they hear nothing."""

    def __init__(self, rule: str, reason: str, *, private: bool = False) -> None:
        super().__init__(reason)
        self.rule, self.reason, self.private = rule, reason, private


def forbid(order: Order[Command], rule: str, reason: str, *, private: bool = False) -> None:
    """Refuse an order, unless the GM has ruled `allow` (TN-06)."""
    if not order.ruling.allow:
        raise Refused(rule, reason, private=private)


@dataclass
class Turn:
    game: Game
    orders: Sequence[Order[Command]]
    dice: Dice
    memo: Memo
    events: list[Event] = field(default_factory=list)

    def __post_init__(self) -> None:
        # TN-02: nations by name, and each nation's orders in its own sequence.
        # Before those come the GM's, and then what its bloc leader forces on it (MG-22).
        self.orders = sorted(
            (o for o in self.orders if not o.for_all or self.game.nations[o.nation].in_play),
            key=lambda o: (fold(o.nation), bool(o.author), not o.forced_by, fold(o.forced_by)),
        )

    def all_orders(self, *kinds: type[C]) -> list[Order[C]]:
        return [cast(Order[C], order) for order in self.orders if isinstance(order.command, kinds)]

    def open_orders(self, *kinds: type[C]) -> list[Order[C]]:
        """The orders of these kinds that nothing has yet been done about."""
        return [order for order in self.all_orders(*kinds) if order.key not in self.memo.outcomes]

    def settle(self, order: Order[Command], status: Status | None, result: str) -> None:
        result = english.sentence(result)
        if order.marked_secret and not order.secret and status not in (Status.SKIPPED, None):
            result += " This kind of order cannot be secret (TN-10)."
        self.memo.outcomes[order.key] = Outcome(status, result)

    def refuse(self, order: Order[Command], refusal: Refused) -> None:
        self.settle(order, Status.REFUSED, f"{refusal.reason} ({refusal.rule})")
        author = order.author or "the GM"
        story = f'The order of {author} to "{order.wording}" is refused. {refusal.reason}'
        audience = (order.nation,) if refusal.private else order.audience
        audience = audience if order.author else GM_ONLY
        self.tell(Topic.REFUSAL, refusal.rule, story, order.nation, audience)

    @contextmanager
    def judging(self, order: Order[Command]) -> Iterator[None]:
        """Carry out an order in this block. A refusal raised there settles it."""
        try:
            yield
        except Refused as refusal:
            self.refuse(order, refusal)

    def carry_out(self, kind: type[C], rule: Callable[["Turn", Order[C]], None]) -> None:
        for order in self.open_orders(kind):
            with self.judging(order):
                rule(self, order)

    def orders_of(self, nation: str, kind: type[C]) -> list[Order[C]]:
        """One nation's orders of a kind, settled or not."""
        own = self._by_nation.get(nation, ())
        return [cast(Order[C], order) for order in own if isinstance(order.command, kind)]

    @cached_property
    def _by_nation(self) -> dict[str, list[Order[Command]]]:
        grouped: dict[str, list[Order[Command]]] = {}
        for order in self.orders:
            grouped.setdefault(order.nation, []).append(order)
        return grouped

    def bought(self, nation: str, kind: type[Command]) -> int:
        """How many a nation's orders of one kind have paid for so far this turn."""
        return sum(self.memo.bought.get(order.key, 0) for order in self.orders_of(nation, kind))

    def fails_by_ruling(self, order: Order[Command]) -> bool:
        """Settle an order that rolls no dice as failed, if the GM has ruled so."""
        if order.ruling.forced is False:
            self.settle(order, Status.FAILED, "The GM ruled that it fails (TN-06)")
        return order.ruling.forced is False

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
    ) -> None:
        self.events.append(
            News(
                topic=topic,
                rule=rule,
                story=english.sentence(story),
                nation=nation,
                audience=audience,
                reveals=reveals,
                discreetly=discreetly and english.sentence(discreetly),
            )
        )
