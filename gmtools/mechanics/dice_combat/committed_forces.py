"""The armies and air wings that this turn's attacks and airstrikes have taken up."""

from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice

from gmtools import english
from gmtools.core.game import Game, Territory
from gmtools.core.orders import Command, Order, Status
from gmtools.core.turn_context import Refused, Turn, forbid
from gmtools.core.units import Arm, Fleet, Ship
from gmtools.mechanics.diplomacy.wars import Hostility


def whole_garrison(game: Game, land: Territory) -> int:
    return land.rebels or (
        game.rules.expansion.garrison if land.garrison is None else land.garrison
    )


@dataclass
class Contingent:
    """What one nation sends to attack or defend a territory. `by_sea` needs a fleet to land it."""

    nation: str
    by_sea: bool
    armies: int = 0
    wings: int = 0
    orders: list[Order[Command]] = field(default_factory=list)

    @property
    def helicopters(self) -> int:
        return min(self.wings, self.armies)

    def settle(self, turn: Turn, status: Status, result: str) -> None:
        for order in self.orders:
            turn.settle(order, status, result)


@dataclass
class AttackedTerritory:
    """An attacked territory. `neighbours` are as at the start of the land phase."""

    land: Territory
    neighbours: set[str]
    garrison: int = 0
    defenders: dict[str, Contingent] = field(default_factory=dict)
    contingents: dict[str, Contingent] = field(default_factory=dict)

    @property
    def attackers(self) -> int:
        return sum(contingent.armies for contingent in self.contingents.values())


@dataclass
class CommittedForces:
    """The forces that orders have committed, from the end of the sea battles to the stage's end."""

    turn: Turn
    beaten: set[Fleet]
    fronts: dict[str, AttackedTerritory] = field(default_factory=dict)
    posts: dict[str, dict[str, Contingent]] = field(default_factory=dict)
    """CW-32: the armies that are ordered to defend, by territory and then by nation."""
    raids: list[tuple[Order[Hostility], int]] = field(default_factory=list)
    """Each airstrike, with the wings that fly it."""
    wings_out: Counter[str] = field(default_factory=Counter)
    decks_in_use: Counter[Ship] = field(default_factory=Counter)
    garrison_losses: Counter[str] = field(default_factory=Counter)

    def contingents(self, nation: str) -> list[Contingent]:
        """Its attacks, and then its posts."""
        places = [self.fronts[name].contingents for name in sorted(self.fronts)]
        places += [self.posts[name] for name in sorted(self.posts)]
        return [there[nation] for there in places if nation in there]

    def idle(self, nation: str, arm: Arm) -> int:
        held = self.turn.game.nations[nation].forces[arm]
        if arm is Arm.AIR_WING:
            return held - self.wings_out[nation]
        return held - sum(contingent.armies for contingent in self.contingents(nation))

    def tied_down(self, nation: str) -> int:
        """RC-52: each point of rebels in its land keeps one army from attacking or defending."""
        return self._rebels[nation]

    @cached_property
    def _rebels(self) -> Counter[str]:
        rebels = Counter[str]()
        for land in self.turn.game.territories.values():
            if land.rebels:
                rebels[land.owner] += land.rebels
        return rebels

    def commit(
        self, order: Order[Command], arm: Arm, wanted: int | None, task: str = "attack"
    ) -> int:
        """How many go. Not even `allow` can send what does not exist: it sends what does."""
        idle, held = self.idle(order.nation, arm), self.turn.game.nations[order.nation].forces[arm]
        tied = min(idle, self.tied_down(order.nation)) if arm is Arm.ARMY else 0
        free, causes = idle - tied, [f"earlier orders take {held - idle:,}"] * (held > idle)
        causes += [f"rebels tie down {tied:,}"] * bool(tied)
        because = f": {english.join(causes)}" if causes else ""
        reason = f"{order.nation} has {english.some(free, arm.noun)} free to {task}"
        rule = "CW-35" if arm is not Arm.ARMY else "CW-31" if task == "attack" else "CW-32"
        if not free:
            raise Refused(rule, reason + because, private=True)
        if wanted and wanted > free:
            forbid(order, rule, f"{reason}, not {wanted:,}{because}", private=True)
        return min(wanted or free, free)

    def fleets_offshore(self, nation: str, land: Territory) -> list[Fleet]:
        """CW-14: one that is all unpaid cannot be brought to battle, and so does nothing here."""
        there = (fleet for fleet in self.turn.game.afloat(nation) if fleet.zone in land.borders)
        return [fleet for fleet in there if fleet.active_ships()]

    def can_land(self, nation: str, land: Territory) -> bool:
        """CW-33: a fleet that lost a battle this turn lands no one."""
        return any(fleet not in self.beaten for fleet in self.fleets_offshore(nation, land))

    def check_reach(self, order: Order[Command], land: Territory) -> bool:
        """CW-33: refuse unless armies can get there. Returns whether they go by sea."""
        game, nation = self.turn.game, order.nation
        by_sea = nation not in game.neighbours(land) and not order.ruling.allow
        if by_sea and not self.can_land(nation, land):
            fleet = "which has no fleet offshore"
            if any(f.zone in land.borders for f in game.afloat(nation)):
                fleet = "whose ships there are unpaid"
            if any(f.nation == nation and f.zone in land.borders for f in self.beaten):
                fleet = "whose fleet there lost a battle this turn"
            coast = f", {fleet}" if game.coasts(land) else ""
            raise Refused("CW-33", f"{land.name} does not border {nation}{coast}")
        return by_sea

    def garrison(self, land: Territory) -> int:
        """CW-20, RC-52: what is left of a neutral's armies or rebels. They are whole next turn."""
        return whole_garrison(self.turn.game, land) - self.garrison_losses[land.name]

    def armies_at_risk(self, land: Territory) -> int:
        owner = self.turn.game.nations.get(land.owner)
        return owner.forces[Arm.ARMY] if owner else self.garrison(land)

    def destroy_armies(self, land: Territory, number: int) -> int:
        """A strike hits the owner's armies: those posted there, the idle, and then the others."""
        number = min(number, self.armies_at_risk(land))
        if not land.owner:
            self.garrison_losses[land.name] += number
            return number
        if posted := self.posts.get(land.name, {}).get(land.owner):
            posted.armies -= min(number, posted.armies)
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

    def in_range_of_airbases(self, nation: str) -> set[str]:
        game = self.turn.game
        held = (land for land in game.territories.values() if land.owner == nation)
        bases = {land.name for land in held if _is_airbase(game, land)}
        return bases.union(*islice(game.rings(bases), game.rules.air.reach))

    def _free_decks(self, nation: str, place: Territory) -> dict[Ship, int] | None:
        """CW-35: the room on the carriers in range, or None if an airbase makes them needless."""
        game = self.turn.game
        near = {place.name}.union(*islice(game.rings({place.name}), game.rules.air.reach))
        lands = (game.territories[name] for name in near)
        if any(land.owner == nation and _is_airbase(game, land) for land in lands):
            return None
        return {
            ship: max(0, game.stats(nation, ship.unit).airbase - self.decks_in_use[ship])
            for fleet in game.afloat(nation)
            if fleet.zone in near
            for ship in fleet.active_ships()
        }

    def able_to_reach(self, nation: str, place: Territory, wings: int) -> int:
        """How many of these wings reach a place: all from an airbase, or what carriers hold."""
        decks = self._free_decks(nation, place) if wings else None
        return wings if decks is None else min(wings, sum(decks.values()))

    def take_off(self, order: Order[Hostility], place: Territory, wanted: int | None) -> int:
        """How many wings fly. Those that have no airbase in reach take up room on carriers."""
        nation, wings = order.nation, self.commit(order, Arm.AIR_WING, wanted)
        able = self.able_to_reach(nation, place, wings)
        if not able or (wanted and able < wings):
            reach = self.turn.game.rules.air.reach
            reason = f"{nation} has no airbase within {reach} territories or zones of {place.name}"
            carriers = f", and carriers for only {able}" if able else ""
            forbid(order, "CW-35", reason + carriers, private=bool(able))
        left = wings = wings if order.ruling.allow else able
        for ship, room in (self._free_decks(nation, place) or {}).items():
            self.decks_in_use[ship] += min(room, left)
            left -= min(room, left)
        self.wings_out[nation] += wings
        return wings


def is_inland_capital(game: Game, land: Territory) -> bool:
    """Such a one is an airbase, with no level of its own until a nuke gives it one."""
    is_capital = bool(land.owner) and game.nations[land.owner].capital == land.name
    return is_capital and not land.shipyard and not game.coasts(land)


def _is_airbase(game: Game, land: Territory) -> bool:
    level = game.rules.air.inland_capital if is_inland_capital(game, land) else land.shipyard
    return level >= game.rules.air.base_level
