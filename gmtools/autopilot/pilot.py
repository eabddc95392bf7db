"""AP-02: one nation's view of a turn, the orders that it has decided on, and their cost."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import cast

from gmtools.core import accounts
from gmtools.core.dice import keyed_roll
from gmtools.core.game import Nation, Stance, Territory
from gmtools.core.money import Money
from gmtools.core.orders import Command, Order, in_currency
from gmtools.core.publishing import FORCES, is_private
from gmtools.core.relations import Bond
from gmtools.core.turn_context import C, Refused
from gmtools.mechanics.diplomacy import wars
from gmtools.turn.options import Options, objection, price_of
from gmtools.turn.systems import kind_of

_FINE_DIE = 1_000_000


@dataclass
class World:
    """What all the pilots of one turn share. They see the game only through their forecasts."""

    options: Options
    key: str
    """The key of the turn's secret dice."""
    answers: dict[object, int] = field(default_factory=dict)
    """The calculator's, by the whole question."""

    @cached_property
    def land(self) -> dict[str, list[str]]:
        holdings = self.options.game.holdings()
        return {nation: [land.name for land in held] for nation, held in holdings.items()}


class Pilot:
    """Each order that it gives is paid for in its own forecast, so the next sees what is left."""

    def __init__(self, world: World, name: str, stance: Stance) -> None:
        self.world, self.name, self.stance = world, name, stance
        self.turn = world.options.forecast(name)
        self.game, self.rules = self.turn.game, self.turn.game.rules.autopilot
        self.land = self.land_of(name)
        self.orders: list[Order[Command]] = []

    @property
    def nation(self) -> Nation:
        return self.game.nations[self.name]

    @property
    def funds(self) -> Money:
        return accounts.funds(self.turn, self.name)

    @property
    def enemies(self) -> list[str]:
        return self.game.diplomacy.partners(self.name, Bond.WAR)

    @property
    def allies(self) -> list[str]:
        return self.game.diplomacy.partners(self.name, Bond.ALLIANCE)

    @cached_property
    def neighbours(self) -> list[str]:
        return sorted({n for land in self.land for n in self.game.neighbours(land)} - {self.name})

    def land_of(self, nation: str) -> list[Territory]:
        return [self.game.territories[name] for name in self.world.land[nation]]

    def nearest(self) -> Iterator[Territory]:
        """All land but its own that can be reached, the nearest first, and then by lot."""
        for ring in self.game.rings({land.name for land in self.land}):
            places = (self.game.territories[name] for name in sorted(ring, key=self.luck))
            yield from (place for place in places if not place.is_sea)

    def luck(self, about: str) -> float:
        """From 0 to 1. It depends on nothing but the dice secret, the turn and these names."""
        return (
            keyed_roll(self.world.key, f"autopilot {self.name} {about}", 1, _FINE_DIE) / _FINE_DIE
        )

    def is_blind_to(self, heading: str) -> bool:
        """Whether the GM keeps other nations' forces of this kind private."""
        return any(is_private(stat, self.game.private_stats) for stat in (FORCES, heading))

    def is_friend(self, other: str) -> bool:
        """Whether it is the nation itself, an ally, or in its bloc, and no enemy."""
        diplomacy, bloc = self.game.diplomacy, self.nation.bloc
        if not other or diplomacy.at_war(self.name, other):
            return False
        is_bound = other == self.name or diplomacy.allied(self.name, other)
        return is_bound or (bool(bloc) and self.game.nations[other].bloc == bloc)

    def wariness(self, other: str) -> float:
        """AP-04: the defence that it wants for each point of another nation's on its border."""
        diplomacy, rules = self.game.diplomacy, self.rules
        if other in ("", self.name) or diplomacy.allied(self.name, other):
            return 0
        if diplomacy.at_war(self.name, other):
            return rules.guard_enemy / 100
        is_friend = self.is_friend(other) or diplomacy.find(self.name, other, Bond.PACT)
        return (rules.guard_friend if is_friend else rules.guard_stranger) / 100

    def refusal(self, command: Command, price: Money = 0) -> Refused | None:
        """Why the rules would refuse an order, leaving its price aside unless that is given."""
        return objection(self.turn, Order(self.name, command), price)

    def price(self, command: Command) -> Money:
        return price_of(self.turn, self.name, command) or 0

    def give(self, command: Command, reason: str) -> bool:
        """Add an order to the plan, unless the rules would refuse it."""
        if self.refusal(command, self.price(command)):
            return False
        order = self.order(command, reason)
        self.turn.add_orders([order])
        try:
            if buy := kind_of(self.game.switches, command).buy:
                buy(self.turn, order)
        except Refused:
            return False
        if isinstance(command, wars.DeclareWar):
            wars.start_war(self.game, self.name, command.other)
        self.orders.append(order)
        return True

    def order(self, command: C, reason: str) -> Order[C]:
        """An order that is told apart from its earlier ones, as a row on Orders would be."""
        command = cast(C, in_currency(command, self.game.currency))
        repeat = sum(order.command == command for order in self.orders)
        return Order(self.name, command, command.secret_by_default, repeat=repeat, reason=reason)
