"""Ships, fleets and canals."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from gmtools import english


@dataclass(slots=True, eq=False)
class Ship:
    """`hidden` was built in secret and has not been seen. `unpaid` lasts until the turn's end."""

    unit: str
    damage: int = 0
    hidden: bool = False
    unpaid: bool = False


@dataclass(slots=True, eq=False)
class Fleet:
    """A fleet with no ships keeps its name, and is nowhere."""

    name: str
    nation: str
    zone: str
    ships: list[Ship] = field(default_factory=list)

    @property
    def title(self) -> str:
        return self.name if self.nation in self.name else f"{self.name} of {self.nation}"

    @property
    def unseen(self) -> bool:
        return all(ship.hidden for ship in self.ships)

    def active_ships(self) -> list[Ship]:
        """CW-14: those that can scout, fight and support, however their cell lists them."""
        paid = (ship for ship in self.ships if not ship.unpaid)
        return sorted(paid, key=lambda ship: (ship.unit, ship.damage, ship.hidden))


def describe(units: Iterable[str]) -> str:
    """`2 Frigates and 1 Cruiser`; empty for none."""
    return english.join(english.count(n, unit) for unit, n in sorted(Counter(units).items()))


@dataclass(slots=True)
class Canal:
    """The only way between two seas. `open_to` names enemies that may pass all the same."""

    name: str
    territory: str
    seas: tuple[str, ...]
    closed_to: tuple[str, ...] = ()
    open_to: tuple[str, ...] = ()
    toll: int = 0
    special_tolls: dict[str, int] = field(default_factory=dict)

    def reset(self) -> None:
        """A new owner starts afresh."""
        self.closed_to, self.open_to, self.toll, self.special_tolls = (), (), 0, {}
