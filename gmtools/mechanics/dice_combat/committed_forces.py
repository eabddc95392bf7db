"""The armies and air wings that this turn's attacks and airstrikes have taken up."""

from collections import Counter
from dataclasses import dataclass, field

from gmtools import english
from gmtools.core.game import Territory
from gmtools.core.orders import Order, Ruling, Status
from gmtools.core.turn_context import Refused, Turn, forbid
from gmtools.core.units import Arm, Fleet, Ship
from gmtools.mechanics.dice_combat.orders import Attack
from gmtools.mechanics.diplomacy.wars import Hostility


@dataclass
class Contingent:
    """What one nation sends against one territory. `by_sea` needs a fleet to land it."""

    nation: str
    by_sea: bool
    armies: int = 0
    wings: int = 0
    orders: list[Order[Attack]] = field(default_factory=list)

    @property
    def ruling(self) -> Ruling:
        return sum((order.ruling for order in self.orders), Ruling())

    def settle(self, turn: Turn, status: Status, result: str) -> None:
        for order in self.orders:
            turn.settle(order, status, result)


@dataclass
class AttackedTerritory:
    """An attacked territory. `neighbours` are as at the start of the land phase."""

    land: Territory
    neighbours: set[str]
    garrison: int = 0
    defenders: int = 0
    contingents: dict[str, Contingent] = field(default_factory=dict)

    @property
    def attackers(self) -> int:
        return sum(contingent.armies for contingent in self.contingents.values())


@dataclass(frozen=True)
class Raid:
    order: Order[Hostility]
    wings: int


@dataclass
class CommittedForces:
    """The forces that orders have committed, from the end of the sea battles to the stage's end."""

    turn: Turn
    beaten: set[Fleet]
    fronts: dict[str, AttackedTerritory] = field(default_factory=dict)
    raids: list[Raid] = field(default_factory=list)
    wings_out: Counter[str] = field(default_factory=Counter)
    decks_in_use: Counter[Ship] = field(default_factory=Counter)
    garrison_losses: Counter[str] = field(default_factory=Counter)

    def contingents(self, nation: str) -> list[Contingent]:
        fronts = (self.fronts[name] for name in sorted(self.fronts))
        return [front.contingents[nation] for front in fronts if nation in front.contingents]

    def idle(self, nation: str, arm: Arm) -> int:
        busy = (
            self.wings_out[nation]
            if arm is Arm.AIR_WING
            else sum(c.armies for c in self.contingents(nation))
        )
        return self.turn.game.nations[nation].forces[arm] - busy

    def commit(self, order: Order[Hostility], arm: Arm, wanted: int | None) -> int:
        """How many go. Not even `allow` can send what does not exist: it sends what does."""
        free = self.idle(order.nation, arm)
        reason = f"{order.nation} has {english.some(free, arm.noun)} free to attack"
        rule = "CW-31" if arm is Arm.ARMY else "CW-35"
        if not free:
            raise Refused(rule, reason, private=True)
        if wanted and wanted > free:
            forbid(order, rule, f"{reason}, not {wanted:,}", private=True)
        return min(wanted or free, free)

    def fleets_offshore(self, nation: str, land: Territory) -> list[Fleet]:
        return [fleet for fleet in self.turn.game.afloat(nation) if fleet.zone in land.borders]

    def can_land(self, nation: str, land: Territory) -> bool:
        """CW-33: a fleet that lost a battle this turn lands no one."""
        return any(fleet not in self.beaten for fleet in self.fleets_offshore(nation, land))

    def garrison(self, land: Territory) -> int:
        """CW-20: what is left of a neutral's own armies. They are whole again next turn."""
        whole = self.turn.game.rules.expansion.garrison if land.garrison is None else land.garrison
        return whole - self.garrison_losses[land.name]

    def armies_at_risk(self, land: Territory) -> int:
        return (
            self.turn.game.nations[land.owner].forces[Arm.ARMY]
            if land.owner
            else self.garrison(land)
        )

    def destroy_armies(self, land: Territory, number: int) -> int:
        """Armies have no place, so a strike hits the idle ones, and then the largest attacks."""
        number = min(number, self.armies_at_risk(land))
        if not land.owner:
            self.garrison_losses[land.name] += number
            return number
        for _ in range(number - self.idle(land.owner, Arm.ARMY)):
            max(self.contingents(land.owner), key=lambda contingent: contingent.armies).armies -= 1
        self.turn.game.nations[land.owner].forces[Arm.ARMY] -= number
        return number

    def lose_wings(self, nation: str, number: int, flying: bool) -> None:
        self.turn.game.nations[nation].forces[Arm.AIR_WING] -= number
        self.wings_out[nation] -= number if flying else 0

    def show_wings(self, nation: str, all_of_them: bool) -> None:
        """TN-10: wings built in secret stay so only while they are not needed."""
        hidden = self.turn.game.nations[nation].hidden
        idle = 0 if all_of_them else self.idle(nation, Arm.AIR_WING)
        hidden[Arm.AIR_WING] = min(hidden[Arm.AIR_WING], idle)
