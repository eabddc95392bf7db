"""Which units this turn's orders have spoken for. They stay on Forces until they move or fall."""

from collections import Counter
from collections.abc import Iterable

from gmtools.model.catalogue import Domain, RatedUnit
from gmtools.model.game import Game
from gmtools.rules.ratio.battle.forces import WARHEADS, Body, Party, Role, is_armed
from gmtools.rules.ratio.holds import tally


class Muster:
    def __init__(self, game: Game) -> None:
        self.game = game
        self._claims: dict[str, list[Body]] = {}
        self._arrivals: dict[tuple[str, str], list[Body]] = {}

    def claim(self, body: Body) -> None:
        self._claims.setdefault(body.nation, []).append(body)

    def release(self, bodies: Iterable[Body]) -> None:
        for body in bodies:
            if body in (claims := self._claims.get(body.nation, [])):
                claims.remove(body)

    def committed(self, nation: str, unit: RatedUnit, place: str) -> list[Body]:
        return [b for b in self._claims.get(nation, ()) if b.place == place and b.unit is unit]

    def idle(self, nation: str, place: str, domain: Domain | None = None) -> dict[RatedUnit, int]:
        """What has no orders, by name."""
        military, counts = self.game.military, Counter[RatedUnit]()
        for stack in military.of(nation, domain, place):
            counts[military.catalogue[stack.unit]] += military.working(stack)
        for unit in counts:
            counts[unit] -= sum(body.count for body in self.committed(nation, unit, place))
        return dict(+counts)

    def stations(self, nation: str, domain: Domain) -> list[str]:
        return sorted({stack.location for stack in self.game.military.of(nation, domain)})

    def expect(self, nation: str, zone: str, bodies: list[Body]) -> None:
        self._arrivals.setdefault((nation, zone), []).extend(bodies)

    def bound_for(self, nation: str, zone: str) -> Counter[RatedUnit]:
        """What earlier orders are moving to a sea zone."""
        return tally(self._arrivals.get((nation, zone), ()))

    def known(self, body: Body) -> int:
        """How many of a body everyone knows of."""
        stacks = self.game.military.of_unit(body.nation, body.unit.name, body.place)
        return min(body.count, sum(stack.count - stack.hidden for stack in stacks))

    def tied_down(self, nation: str, place: str) -> int:
        """RC-52: each point of rebels holds one of the owner's ground units."""
        land = self.game.territories[place]
        return land.rebels if land.owner == nation else 0

    def standing(self, nation: str, place: str, domain: Domain, role: Role) -> list[Body]:
        """The idle units as bodies, for one battle."""
        quality = self.game.quality(nation)
        idle = self.idle(nation, place, domain)
        return [Body(nation, unit, count, role, place, quality) for unit, count in idle.items()]

    def book(self, party: Party) -> None:
        """Take a side's losses off Forces. What fought is no longer hidden (TN-10)."""
        military, seen = self.game.military, Counter[tuple[str, str, str]]()
        for body, start in party.start.items():
            if body.nation and body.role not in WARHEADS:
                shown = start if body.role is not Role.FORT or is_armed(body.unit) else 0
                seen[body.nation, body.unit.name, body.place] += shown
        for key, count in seen.items():
            military.reveal(*key, count)
        for body, start in party.start.items():
            if body.nation and start > body.count:
                military.take(body.nation, body.unit.name, body.place, start - body.count)

    def relocate(self, body: Body, place: str, secretly: bool = False) -> int:
        """Gives how many of those that moved are hidden."""
        way, body.place = (body.place, place), place
        if way[0] == place or not body.count:
            return 0
        return self.game.military.move(body.nation, body.unit.name, way, body.count, secretly)

    def recount(self) -> None:
        """After losses outside any battle: the idle went first, and then the last to be ordered."""
        for nation, claims in self._claims.items():
            left: dict[tuple[str, str], int] = {}
            for body in claims:
                key = body.unit.name, body.place
                there = left[key] if key in left else self.game.military.count(nation, *key)
                body.count = min(body.count, there)
                left[key] = there - body.count
