"""Finds the units that an order names, among those that this turn's other orders have not taken."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from fractions import Fraction

from gmtools import english
from gmtools.core import secret_moves
from gmtools.core.game import Game, Territory
from gmtools.core.military import Domain, RatedUnit, Trait
from gmtools.core.orders import Command, Order
from gmtools.core.turn_context import Refused, forbid
from gmtools.mechanics.ratio_combat import distances
from gmtools.mechanics.ratio_combat.battle.forces import (
    WARHEADS,
    BattleRole,
    Body,
    Party,
    is_armed,
    total,
)
from gmtools.mechanics.ratio_combat.distances import MILE, Chart
from gmtools.mechanics.ratio_combat.orders import Details, Group


class Muster:
    def __init__(self, game: Game) -> None:
        self.game = game
        self.claims = defaultdict[str, list[Body]](list)
        """By nation, the units that orders have taken."""
        self.arrivals = defaultdict[tuple[str, str], Counter[RatedUnit]](Counter)
        """By nation and place, what earlier orders are moving there."""

    def release(self, bodies: Iterable[Body]) -> None:
        for body in bodies:
            if body in (claims := self.claims[body.nation]):
                claims.remove(body)

    def committed(self, nation: str, unit: RatedUnit, place: str) -> int:
        return total(b for b in self.claims[nation] if b.place == place and b.unit is unit)

    def idle(self, nation: str, place: str, domain: Domain | None = None) -> dict[RatedUnit, int]:
        """What has no orders, by name."""
        military, counts = self.game.military, Counter[RatedUnit]()
        for stack in military.of(nation, domain, place):
            counts[military.catalogue[stack.unit]] += military.working(stack)
        for unit in counts:
            counts[unit] -= self.committed(nation, unit, place)
        return dict(+counts)

    def stations(self, nation: str, domain: Domain) -> list[str]:
        return sorted({stack.location for stack in self.game.military.of(nation, domain)})

    def known(self, body: Body) -> int:
        """How many of a body everyone knows of."""
        stacks = self.game.military.of_unit(body.nation, body.unit.name, body.place)
        return min(body.count, sum(stack.count - stack.hidden for stack in stacks))

    def tied_down(self, nation: str, place: str) -> int:
        """RC-52: each point of rebels holds one of the owner's ground units."""
        land = self.game.territories[place]
        return land.rebels if land.owner == nation else 0

    def standing(self, nation: str, place: str, domain: Domain, role: BattleRole) -> list[Body]:
        """The idle units as bodies, for one battle."""
        quality = self.game.quality(nation)
        idle = self.idle(nation, place, domain)
        return [Body(nation, unit, count, role, place, quality) for unit, count in idle.items()]

    def book(self, party: Party) -> None:
        """Take a side's losses off Forces. What fought is no longer hidden (TN-10)."""
        military, seen = self.game.military, Counter[tuple[str, str, str]]()
        for body, start in party.start.items():
            if body.nation and body.role not in WARHEADS:
                shown = start if body.role is not BattleRole.FORT or is_armed(body.unit) else 0
                seen[body.nation, body.unit.name, body.place] += shown
        for key, count in seen.items():
            military.reveal(*key, count)
        for body, start in party.start.items():
            if body.nation and start > body.count:
                military.take(body.nation, body.unit.name, body.place, start - body.count)

    def relocate(self, body: Body, place: str, secretly: bool = False) -> None:
        way, body.place = (body.place, place), place
        if way[0] != place and body.count:
            if secretly:
                secret_moves.record(self.game, body.nation, body.unit.name, way, body.count)
            self.game.military.move(body.nation, body.unit.name, way, body.count, secretly)

    def recount(self) -> None:
        """After losses outside any battle: the idle went first, and then the last to be ordered."""
        for nation, claims in self.claims.items():
            left: dict[tuple[str, str], int] = {}
            for body in claims:
                key = body.unit.name, body.place
                there = left[key] if key in left else self.game.military.count(nation, *key)
                body.count = min(body.count, there)
                left[key] = there - body.count


Check = Callable[[Territory], Refused | None]
"""Why units cannot go from a place, if they cannot."""
_FAR = 100_000


def anywhere(place: Territory) -> None:
    """No place is objected to."""


@dataclass(frozen=True)
class Want:
    """A group of one unit. With `origins` it comes from nowhere else; `optional` may be none."""

    unit: RatedUnit
    group: Group
    origins: tuple[str, ...] = ()
    optional: bool = False


@dataclass(eq=False)
class UnitSelection:
    """`shortfalls` are what makes the order only partly done."""

    muster: Muster
    order: Order[Command]
    target: Territory
    details: Details
    bodies: list[Body] = field(default_factory=list)
    shortfalls: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.game: Game = self.muster.game
        self.nation = self.order.nation
        self.chart = Chart(self.game, self.nation)
        self.seas = tuple(n for n in self.details.origins if self.game.territories[n].is_sea)
        """The sea zones among the order's origins."""
        self.arriving = Counter[RatedUnit]()
        """What it has added to the muster's `arrivals`."""

    @contextmanager
    def tentatively(self) -> Iterator[None]:
        """A refusal in this block frees whatever the block took."""
        before = len(self.bodies), len(self.shortfalls)
        try:
            yield
        except Refused:
            self.muster.release(self.bodies[before[0] :])
            del self.bodies[before[0] :], self.shortfalls[before[1] :]
            raise

    @contextmanager
    def given_up(self) -> Iterator[None]:
        """Free its units for this block, and for good unless the block ends in a refusal."""
        claims, arrivals = self.muster.claims, self.muster.arrivals
        before = list(claims[self.nation]), arrivals[self.nation, self.target.name]
        self.muster.release(self.bodies)
        arrivals[self.nation, self.target.name] = before[1] - self.arriving
        try:
            yield
        except Refused:
            claims[self.nation], arrivals[self.nation, self.target.name] = before
            raise

    def forbid(self, rule: str, reason: str) -> None:
        """The reason would tell others where the nation's forces are."""
        forbid(self.order, rule, reason, private=True)

    def wants(self, domain: Domain, in_all: Callable[[RatedUnit], bool] | None) -> list[Want]:
        """The order's groups of one domain. `in_all` picks what `everything` takes of it."""
        wants, military = [], self.game.military
        held = sorted({stack.unit for stack in military.of(self.nation, domain)})
        for group in self.details.groups:
            origins: tuple[str, ...] = (group.origin,) if group.origin else ()
            if group.unit and group.unit.domain is domain:
                wants.append(Want(military.catalogue[group.unit.name], group, origins))
            elif not group.unit and (group.domain is domain or (in_all and not group.domain)):
                units = filter(in_all, (military.catalogue[name] for name in held))
                origins = origins or (() if group.domain is Domain.AIR else self.details.origins)
                wants += [Want(unit, group, origins, True) for unit in units]
        return sorted(wants, key=lambda want: want.group.count is None)

    def of(self, *roles: BattleRole) -> list[Body]:
        return [body for body in self.bodies if body.count and body.role in roles]

    def bearers(self, domain: Domain) -> list[RatedUnit]:
        return [u for u in self.game.military.with_trait(Trait.TRANSPORT) if u.domain is domain]

    def free(self, unit: RatedUnit, place: str) -> int:
        idle = self.muster.idle(self.nation, place, unit.domain)
        spare = sum(idle.values())
        if unit.domain is Domain.GROUND:
            spare -= self.muster.tied_down(self.nation, place)
        return max(0, min(idle.get(unit, 0), spare))

    def places(self, unit: RatedUnit) -> list[Territory]:
        """Where the nation has any: the order's own origins first, and then the nearest."""
        stacks = self.game.military.of_unit(self.nation, unit.name)
        found = (self.game.territories[name] for name in {stack.location for stack in stacks})

        def nearness(place: Territory) -> tuple[bool, bool, int, str]:
            length = distances.between(place, self.target, MILE)
            if unit.domain is Domain.SEA:
                length = self.chart.steps(place.name, self.target.name)
            apart = not distances.adjoin(place, self.target)
            named = place.name in self.details.origins
            return not named, apart, _FAR if length is None else length, place.name

        return sorted(found, key=nearness)

    def available(self, unit: RatedUnit, check: Check) -> int:
        return sum(self.free(unit, place.name) for place in self.places(unit) if not check(place))

    def some(self, unit: RatedUnit, count: int, role: BattleRole, check: Check) -> list[Body]:
        """Units that the order needs and does not name. They are known to be available."""
        return self.take(Want(unit, Group(unit, count)), role, check) if count else []

    def take(self, want: Want, role: BattleRole, check: Check = anywhere) -> list[Body]:
        """Not even `allow` can send what does not exist: it sends what does."""
        unit, wanted = want.unit, want.group.count
        named = [p for p in self.places(unit) if not want.origins or p.name in want.origins]
        usable = [place for place in named if not check(place)]
        found = sum(self.free(unit, place.name) for place in usable)
        # With `allow`, everything in a named place goes, however far that is.
        is_ruled_in = self.order.ruling.allow and want.origins
        if found < (wanted or 1) and (not want.optional or is_ruled_in):
            refusal = self._why_not(want, named, check)
            usable += [place for place in named if place not in usable]
            if not self.order.ruling.allow or not any(self.free(unit, p.name) for p in usable):
                if want.optional:
                    return []
                raise refusal
        taken = self._claim(unit, wanted, role, usable)
        if wanted and (got := sum(body.count for body in taken)) < wanted:
            self.shortfalls.append(f"only {unit.counted(got)} could go")
        return taken

    def _claim(
        self, unit: RatedUnit, wanted: int | None, role: BattleRole, places: Sequence[Territory]
    ) -> list[Body]:
        ruling, taken = self.order.ruling, []
        model = Body(self.nation, unit, 0, role, quality=self.game.quality(self.nation))
        if ruling.percent:
            model.scale = Fraction(max(0, 100 + ruling.modifier), 100)
        else:
            model.bonus = ruling.modifier
        for place in places:
            count = self.free(unit, place.name)
            if wanted is not None:
                count, wanted = min(count, wanted), max(0, wanted - count)
            if count:
                taken.append(body := replace(model, count=count, place=place.name))
                self.muster.claims[self.nation].append(body)
        self.bodies += taken
        return taken

    def _halfway(self, unit: RatedUnit, check: Check) -> list[Territory]:
        """Where earlier orders are moving such units, which could have gone on from there."""
        arrivals = self.muster.arrivals.items()
        names = sorted(
            p for (nation, p), units in arrivals if nation == self.nation and units[unit]
        )
        return [place for name in names if not check(place := self.game.territories[name])]

    def _why_not(self, want: Want, named: list[Territory], check: Check) -> Refused:
        unit, nation = want.unit, self.nation
        for name in want.origins:
            if objection := check(self.game.territories[name]):
                return Refused(objection.rule, objection.reason, private=True)
        usable = [place.name for place in named if not check(place)]
        free = sum(self.free(unit, name) for name in usable)
        where = f" in {english.join(want.origins)}" if want.origins else ""
        has = f"only {unit.counted(free)}" if free else f"no {unit.noun_plural}"
        short = f", not {want.group.count:,}" if free and want.group.count else ""
        rule, causes = "MG-35", []
        if busy := sum(self.muster.committed(nation, unit, name) for name in usable):
            causes.append(f"{busy:,} {'is' if busy == 1 else 'are'} already committed")
        for name in usable:
            if self.free(unit, name) < self.muster.idle(nation, name).get(unit, 0):
                rule, tied = "RC-52", self.muster.tied_down(nation, name)
                causes.append(f"rebels tie down {english.count(tied, 'ground unit')} in {name}")
        for name in want.origins or [p.name for p in self._halfway(unit, check)]:
            if coming := self.muster.arrivals[nation, name][unit]:
                arrive = f"{coming:,} more {'arrives' if coming == 1 else 'arrive'} in {name}"
                causes.append(f"{arrive} this turn, and a unit moves or attacks once a turn")
                busy += coming
        if objection := next(filter(None, map(check, named)), None):
            rule = objection.rule
            causes.append(objection.reason)
        elif others := [
            p.name
            for p in self.places(unit)
            if p not in (*named, self.target) and self.free(unit, p.name)
        ][:5]:
            causes.append(f"there are more in {english.join(others)}")
        occupied = " free" if busy or rule == "RC-52" else ""
        able = " that can go" if objection else occupied
        because = f": {'; '.join(causes)}" if causes else ""
        return Refused(rule, f"{nation} has {has}{able}{where}{short}{because}", private=True)
