"""The command to build from the ratio catalogue."""

from dataclasses import dataclass

from gmtools.model.catalogue import RatedUnit
from gmtools.model.commands import Purchase
from gmtools.model.money import Sum


@dataclass(frozen=True)
class Recruit(Purchase):
    """So many units, or as many as `budget` buys, or with neither as many as the rest buys."""

    unit: RatedUnit
    count: int | None = None
    budget: Sum | None = None
    place: str = ""

    @property
    def rest(self) -> bool:
        return self.count is None and self.budget is None

    def __str__(self) -> str:
        where = f" at {self.place}" if self.place else ""
        if self.count is not None:
            return f"build {self.unit.counted(self.count)}{where}"
        amount = "rest" if self.budget is None else f"spend {self.budget}"
        return f"{amount} on {self.unit.noun_plural}{where}"
