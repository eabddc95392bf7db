"""Finds the units that one order names, or says why they cannot go."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from fractions import Fraction

from gmtools import english
from gmtools.model.catalogue import Domain, RatedUnit, Trait
from gmtools.model.commands import Command
from gmtools.model.commands.ratio import Details, Group
from gmtools.model.game import Game, Territory
from gmtools.model.orders import Order
from gmtools.rules.ratio import distances
from gmtools.rules.ratio.battle.forces import Body, Role
from gmtools.rules.ratio.charts import Chart
from gmtools.rules.ratio.muster import Muster
from gmtools.rules.state import Refused, forbid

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


@dataclass
class Draft:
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

    def of(self, *roles: Role) -> list[Body]:
        return [body for body in self.bodies if body.role in roles]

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
            length = distances.miles(place, self.target)
            if unit.domain is Domain.SEA:
                length = self.chart.steps(place.name, self.target.name)
            apart = not distances.adjoin(place, self.target)
            named = place.name in self.details.origins
            return not named, apart, _FAR if length is None else length, place.name

        return sorted(found, key=nearness)

    def available(self, unit: RatedUnit, check: Check) -> int:
        return sum(self.free(unit, place.name) for place in self.places(unit) if not check(place))

    def some(self, unit: RatedUnit, count: int, role: Role, check: Check) -> list[Body]:
        """Units that the order needs and does not name. They are known to be available."""
        return self.take(Want(unit, Group(unit, count)), role, check) if count else []

    def take(self, want: Want, role: Role, check: Check = anywhere) -> list[Body]:
        """Not even `allow` can send what does not exist: it sends what does."""
        unit, wanted = want.unit, want.group.count
        named = [p for p in self.places(unit) if not want.origins or p.name in want.origins]
        usable = [place for place in named if not check(place)]
        found = sum(self.free(unit, place.name) for place in usable)
        if found < (wanted or 1) and (not want.optional or self._only_by_ruling(want)):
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

    def _only_by_ruling(self, want: Want) -> bool:
        """With `allow`, everything in a named place goes, however far that is."""
        return self.order.ruling.allow and bool(want.origins)

    def _claim(
        self, unit: RatedUnit, wanted: int | None, role: Role, places: Sequence[Territory]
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
                self.muster.claim(body)
        self.bodies += taken
        return taken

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
        if busy := sum(
            b.count for name in usable for b in self.muster.committed(nation, unit, name)
        ):
            causes.append(f"{busy:,} {'is' if busy == 1 else 'are'} already committed")
        for name in usable:
            if self.free(unit, name) < self.muster.idle(nation, name).get(unit, 0):
                rule, tied = "RC-52", self.muster.tied_down(nation, name)
                causes.append(f"rebels tie down {english.count(tied, 'ground unit')} in {name}")
        if objection := next(filter(None, map(check, named)), None):
            rule = objection.rule
            causes.append(objection.reason)
        elif others := [p.name for p in self.places(unit) if p not in named][:5]:
            causes.append(f"there are more in {english.join(others)}")
        occupied = " free" if busy or rule == "RC-52" else ""
        able = " that can go" if objection else occupied
        because = f": {'; '.join(causes)}" if causes else ""
        return Refused(rule, f"{nation} has {has}{able}{where}{short}{because}", private=True)
