"""What changes hands by an order of the GM's, and on what terms."""

from dataclasses import dataclass, replace

from gmtools.model.commands.decrees import Grant
from gmtools.model.fleets import Ship
from gmtools.model.money import Money
from gmtools.rules.state import Refused


@dataclass(frozen=True)
class Lot:
    """So many of a thing, of which the public knows all but `hidden`.

    `berth` says where they were put, and `shortfall` why they are fewer than were ordered.
    """

    count: Money
    hidden: Money = 0
    ships: tuple[Ship, ...] = ()
    berth: str = ""
    shortfall: str = ""

    def in_secret(self) -> "Lot":
        ships = tuple(replace(ship, hidden=True) for ship in self.ships)
        return replace(self, hidden=self.count, ships=ships)


@dataclass(frozen=True)
class Terms:
    """With `strict` nothing may fall short. `source` is the taking, if this is half of a move."""

    secret: bool
    strict: bool
    source: Grant | None = None

    def share(self, count: Money, known: Money, hidden: Money) -> Lot:
        """TN-10: an open order takes what is known first, and a secret one what is hidden."""
        return Lot(count, min(count, hidden) if self.secret else max(0, count - known))

    def fall_short(self, possible: Money, reason: str) -> str:
        """Refuse, unless the order may stop at a limit and has something to do before it."""
        if self.strict or possible <= 0:
            raise Refused("TN-06", reason)
        return reason
