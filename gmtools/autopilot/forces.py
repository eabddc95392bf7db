"""What the autopilot asks of a nation's forces, whichever way battles are fought."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import NamedTuple

from gmtools.autopilot.pilot import Pilot
from gmtools.core.combat import Build, U
from gmtools.core.game import Territory
from gmtools.core.money import Money
from gmtools.turn.standings import incomes

_MOST_DOUBLINGS = 14


class Target(NamedTuple):
    land: Territory
    reason: str


class Forces(ABC):
    def __init__(self, pilot: Pilot) -> None:
        self.pilot, self.game, self.rules = pilot, pilot.game, pilot.rules
        self._mights: dict[str, float] = {}

    @abstractmethod
    def strength(self, nation: str) -> float:
        """The points of its ground forces."""

    @abstractmethod
    def points_for_money(self) -> float:
        """How many of those one unit of money buys, at the listed price."""

    @abstractmethod
    def attack(self, targets: Sequence[Target]) -> None:
        """Attack those where the odds are good, and build up against the others."""

    @abstractmethod
    def guard(self, budget: Money) -> None:
        """Move and build against the threats on its borders."""

    @abstractmethod
    def use_up_funds(self) -> None:
        """Spend what is left, in a game where it would be lost."""

    def output(self, nation: str) -> float:
        """The points that a turn's income would buy."""
        income, _ = incomes(self.game, self.game.nations[nation], self.pilot.land_of(nation))
        return float(income) * self.points_for_money()

    def reinforcement(self, nation: str) -> float:
        """The points that it expects a defender to add in the turn of the attack."""
        return self.output(nation) * self.rules.reinforcement / 100

    def might(self, nation: str) -> float:
        """AP-04: its ground forces, and those that its income would buy."""
        if nation not in self._mights:
            to_come = self.output(nation) * self.rules.income_turns
            self._mights[nation] = self.strength(nation) + to_come
        return self._mights[nation]

    def buy(self, unit: U, wanted: int, budget: Money, reason: str, place: str = "") -> int:
        """Build so many, or as many as the budget buys. Gives how many that is."""
        pilot = self.pilot
        if wanted <= 0:
            return 0
        budget = min(budget, pilot.funds)
        count = wanted
        if (price := pilot.price(Build(unit, wanted, place=place))) > budget:
            count = int(wanted * budget / price) if budget > 0 else 0
        while count and pilot.price(Build(unit, count, place=place)) > budget:
            count -= 1
        return count if count and pilot.give(Build(unit, count, place=place), reason) else 0


def fewest(suffices: Callable[[int], bool], roughly: bool = False) -> int:
    """The least number from 1 that suffices, or 0 if none in reason does.

    With `roughly` it may be up to twice that, and takes half as many tries.
    """
    high = next((2**n for n in range(_MOST_DOUBLINGS) if suffices(2**n)), 0)
    low = high // 2
    while not roughly and high - low > 1:
        middle = (low + high) // 2
        low, high = (low, middle) if suffices(middle) else (middle, high)
    return high
