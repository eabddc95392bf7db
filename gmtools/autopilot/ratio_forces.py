"""AP-04, AP-06: troops on the map, in a game of battles by ratio."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cached_property, lru_cache

from gmtools import limits
from gmtools.autopilot.forces import Forces, Target, fewest
from gmtools.autopilot.pilot import Pilot
from gmtools.core.combat import Build
from gmtools.core.game import Territory
from gmtools.core.military import Domain, RatedUnit, Rating, Trait
from gmtools.core.money import Money
from gmtools.core.turn_context import Refused
from gmtools.mechanics.blocs.permissions import may_station
from gmtools.mechanics.ratio_combat import distances, moves, operations
from gmtools.mechanics.ratio_combat.orders import (
    Details,
    Group,
    MissionKind,
    Operation,
    Redeploy,
    Tactic,
)
from gmtools.mechanics.ratio_combat.typed_sides import RatioSide, play
from gmtools.mechanics.ratio_combat.unit_selection import Muster
from gmtools.problems import InputError

_SHARES = (1 / 8, 1 / 4, 1 / 2, 1)
"""The parts of its spare troops that it considers sending."""
_BY_SEA = frozenset({Tactic.BY_SEA})


@lru_cache(maxsize=1024)
def _rating(unit: RatedUnit, attacking: bool) -> float:
    return float(unit.rating(Rating.GROUND, attacking))


def _part(groups: Iterable[Group], share: float) -> list[Group]:
    return [Group(g.unit, math.ceil((g.count or 0) * share), origin=g.origin) for g in groups]


def _details(groups: Sequence[Group]) -> Details:
    """An order names the place that all its troops come from only once."""
    if len(origins := {group.origin for group in groups}) > 1:
        return Details(tuple(groups))
    return Details(tuple(replace(group, origin="") for group in groups), tuple(origins))


class RatioForces(Forces):
    def __init__(self, pilot: Pilot) -> None:
        super().__init__(pilot)
        self._military, self._muster = self.game.military, Muster(self.game)
        self._held: set[str] = set()
        """The places where it gathers troops for an attack."""
        self._coming = Counter[str]()
        """The points of defence that are moving to each place."""
        self._threats: dict[str, tuple[float, str]] = {}
        self._is_blind = pilot.is_blind_to(Domain.GROUND)

    def _best(self, attacking: bool, trait: Trait | None = None) -> RatedUnit | None:
        """The troops that give most for their price. Of equals, any that it can afford."""

        def worth(unit: RatedUnit) -> tuple[float, bool, float]:
            points = _rating(unit, attacking) * unit.batch / (unit.cost or 1)
            return round(points, 6), unit.cost <= self.pilot.funds, self.pilot.luck(unit.name)

        units = (u for u in self._military.catalogue.values() if u.domain is Domain.GROUND)
        able = (u for u in units if _rating(u, attacking) and trait in (None, *u.traits))
        ranked = sorted(able, key=worth, reverse=True)
        return next((u for u in ranked if not self.pilot.refusal(Build(u, u.batch))), None)

    @cached_property
    def _guards(self) -> RatedUnit | None:
        return self._best(attacking=False)

    @cached_property
    def _attackers(self) -> RatedUnit | None:
        return self._best(attacking=True)

    def _troops(self, land: Territory) -> list[tuple[str, RatedUnit, int]]:
        """Whose troops stand there. Where that is private, it supposes a garrison like its own."""
        pilot, catalogue = self.pilot, self._military.catalogue
        stacks = self._military.at(land.name, Domain.GROUND)
        found = [(stack.nation, catalogue[stack.unit], stack.count) for stack in stacks]
        if not land.owner:
            stock = self.game.rules.expansion.garrison
            guess = land.rebels or (stock if land.garrison is None else land.garrison)
        else:
            guess = self._usual_garrison if self._is_blind and land.owner != pilot.name else 0
        return found + ([(land.owner, self._guards, guess)] if guess and self._guards else [])

    @cached_property
    def _usual_garrison(self) -> int:
        own = sum(stack.count for stack in self._military.of(self.pilot.name, Domain.GROUND))
        return math.ceil(own / max(1, len(self.pilot.land)))

    def _points(self, nation: str, unit: RatedUnit, count: int, attacking: bool) -> float:
        quality = self.game.nations[nation].quality if nation else 1
        return count * _rating(unit, attacking) * float(quality)

    def strength(self, nation: str) -> float:
        places = {stack.location for stack in self._military.of(nation, Domain.GROUND)}
        lands = map(self.game.territories.get, sorted({*places, *self.pilot.world.land[nation]}))
        troops = (each for land in lands if land for each in self._troops(land))
        return sum(self._points(*each, attacking=True) for each in troops if each[0] == nation)

    def points_for_money(self) -> float:
        unit = self._attackers
        return _rating(unit, True) * unit.batch / (unit.cost or 1) if unit else 0

    def _threat(self, land: Territory) -> tuple[float, str]:
        """The points of defence that it wants in a place, and against whom.

        In peace it minds only a neighbour's largest garrison, or each would outbuild the other.
        """
        if land.name not in self._threats:
            self._threats[land.name] = self._weigh_threats(land)
        return self._threats[land.name]

    def _weigh_threats(self, land: Territory) -> tuple[float, str]:
        pilot, threats = self.pilot, Counter[str]()
        for near in (self.game.territories[name] for name in sorted(land.borders)):
            there = Counter[str]()
            for nation, unit, count in self._troops(near) if near.owner != pilot.name else ():
                there[nation] += math.ceil(self._points(nation, unit, count, attacking=True))
            for nation, points in there.items():
                threat = math.ceil(pilot.wariness(nation) * points)
                is_enemy = self.game.diplomacy.at_war(pilot.name, nation)
                threats[nation] = (
                    threats[nation] + threat if is_enemy else max(threats[nation], threat)
                )
        most, whose = max(((n, name) for name, n in threats.items()), default=(0, ""))
        wanted = most / float(self.game.rules.ratio.ground.defence or 1)
        if land.rebels and self._guards and land.owner == pilot.name:
            units = land.rebels * self.game.rules.rebels.garrison_times
            if (against := self._points(pilot.name, self._guards, units, False)) > wanted:
                return against, "the rebels"
        return wanted, whose

    def _defence(self, land: Territory) -> float:
        """The points that will defend a place, after its orders so far."""
        name = self.pilot.name
        idle = self._muster.idle(name, land.name, Domain.GROUND).items()
        own = sum(self._points(name, unit, count, False) for unit, count in idle)
        guests = (each for each in self._troops(land) if each[0] != name)
        return own + self._coming[land.name] + sum(self._points(*g, False) for g in guests)

    def _spare(self, land: Territory, percent: int = 100) -> list[Group]:
        """Its idle troops in a place, beyond so much of the guard that it wants there."""
        name = self.pilot.name
        idle = self._muster.idle(name, land.name, Domain.GROUND)
        own = sum(self._points(name, unit, count, False) for unit, count in idle.items())
        over = self._defence(land) - self._threat(land)[0] * percent / 100 if own else 0
        if over <= 0:
            return []
        share = min(over / own, 1 - (land.owner == name) / sum(idle.values()))
        counts = ((unit, int(count * share + 1e-9)) for unit, count in idle.items())
        return [Group(u, n, origin=land.name) for u, n in counts if n and _rating(u, True)]

    def _send(self, command: Operation | Redeploy, reason: str) -> bool:
        """The rules themselves set the units aside, so that no later order counts on them."""
        pilot, muster = self.pilot, self._muster
        try:
            if isinstance(command, Operation):
                taken = operations.plan(pilot.turn, muster, pilot.order(command, reason)).bodies
            else:
                taken = moves.plan_move(muster, pilot.order(command, reason)).bodies
        except Refused:
            return False
        if not (is_given := pilot.give(command, reason)):
            muster.release(taken)
        return is_given

    def _bases(self, names: Iterable[str]) -> list[Territory]:
        lands = (self.game.territories[name] for name in sorted(names))
        return [land for land in lands if may_station(self.game, self.pilot.name, land)]

    def _defenders(self, land: Territory, by_sea: bool) -> RatioSide:
        """With the aircraft that are in range, and against a landing the ships off the coast."""
        game, military, counts = self.game, self._military, Counter[RatedUnit]()
        for _, unit, count in self._troops(land):
            counts[unit] += count
        if land.owner and (guards := self._guards):
            counts[guards] += int(self.reinforcement(land.owner) / _rating(guards, False))
        for stack in military.of(land.owner) if land.owner else ():
            unit, base = military.catalogue[stack.unit], game.territories[stack.location]
            if unit.domain is Domain.AIR:
                reach = 0 if Trait.STRATEGIC in unit.traits else unit.radius
                counts[unit] += stack.count * distances.within(base, land, reach, distances.MILE)
            elif unit.domain is Domain.SEA and by_sea:
                counts[unit] += stack.count * (stack.location in land.borders)
        groups = tuple(Group(unit, count) for unit, count in counts.items() if count)
        quality = game.quality(land.owner) if land.owner else Fraction(1)
        return RatioSide(Details(groups), quality, nation=land.owner, place=land.name)

    def _wins(self, details: Details, defenders: RatioSide, ratio: Fraction) -> bool:
        """Whether the calculator has these forces advance, at that ratio or better."""
        name = self.pilot.name
        if not details.groups or not defenders.details.groups:
            return bool(details.groups)
        try:
            _, verdict = play(
                RatioSide(details, self.game.quality(name), nation=name), defenders, self.game
            )
        except InputError:
            return False
        return verdict.band.won and verdict.attack >= ratio * verdict.defence

    def attack(self, targets: Sequence[Target]) -> None:
        """Overland where it can. It tries one landing, against an enemy that it cannot march on."""
        overland = [target for target in targets if self._bases(target.land.borders)]
        for target in overland[: self.rules.fronts]:
            self._invade(target)
        beside = {target.land.owner for target in overland}
        any(self._land_at(target) for target in targets if target.land.owner not in beside)

    def _invade(self, target: Target) -> None:
        pilot, rules, (land, reason) = self.pilot, self.rules, target
        defenders, aim = self._defenders(land, by_sea=False), rules.good_ratio * rules.safety
        bases, unit = self._bases(land.borders), self._attackers

        def spare() -> list[Group]:
            return [group for base in bases for group in self._spare(base, rules.home_guard)]

        def wins(groups: Iterable[Group], ratio: Fraction) -> bool:
            return self._wins(Details(tuple(groups)), defenders, ratio)

        def can_build(base: Territory) -> bool:
            return bool(unit and not pilot.refusal(Build(unit, unit.batch, place=base.name)))

        base, there = max(bases, key=lambda b: (can_build(b), self._defence(b))), spare()
        if unit and not wins(there, aim):
            more = fewest(lambda n: wins([*there, Group(unit, n)], aim), roughly=True)
            short = self._threat(base)[0] * rules.home_guard / 100 - self._defence(base)
            more += 1 + math.ceil(max(0, short) / (_rating(unit, False) or 1))
            self.buy(unit, more, pilot.funds, reason, base.name if can_build(base) else "")
            there = spare()
        force = next((part for s in _SHARES if wins(part := _part(there, s), aim)), there)
        attack = Operation(land.name, MissionKind.ATTACK, _details(force))
        if not (wins(force, rules.good_ratio) and self._send(attack, reason)):
            self._held.add(base.name)
            self._march(base, math.inf, reason, limits.COUNT)

    def _land_at(self, target: Target) -> bool:
        """From a port within a turn's sail, if it can pay for all that the landing lacks."""
        pilot, military, (land, reason) = self.pilot, self._military, target
        ships = [u for _, u in sorted(military.catalogue.items()) if u.domain is Domain.SEA]
        carrier = next((u for u in ships if Trait.TRANSPORT in u.traits and u.carries), None)
        if not (carrier and self.game.coasts(land) and (port := self._port(land, carrier))):
            return False
        troops = self._best(True, Trait.MARINE if military.with_trait(Trait.MARINE) else None)
        escort = max(ships, key=lambda u: u.rating(Rating.ASUW, True) / (u.cost or 1))
        defenders, aim = self._defenders(land, True), self.rules.good_ratio * self.rules.safety
        if not troops:
            return False

        def force(count: int) -> Details:
            holds = math.ceil(count / max(1, carrier.carries // troops.places))
            groups = [Group(troops, count, origin=port.name), Group(carrier, holds)]
            groups += [Group(escort, math.ceil(count / 4))] * defenders.has(Domain.SEA)
            return Details(tuple(groups), tactics=_BY_SEA)

        landing = force(size := fewest(lambda n: self._wins(force(n), defenders, aim), True))
        at_hand = Counter({group.unit: group.count or 0 for group in self._spare(port)})
        for zone in self.game.coasts(port):
            at_hand.update(self._muster.idle(pilot.name, zone, Domain.SEA))
        lacking = ((g.unit or troops, (g.count or 0) - at_hand[g.unit]) for g in landing.groups)
        builds = [Build(unit, count, place=port.name) for unit, count in lacking if count > 0]
        if not size or sum(map(pilot.price, builds)) > pilot.funds:
            return False
        if all(pilot.give(build, reason) for build in builds):
            self._send(Operation(land.name, MissionKind.ATTACK, landing), reason)
        return True

    def _port(self, land: Territory, ship: RatedUnit) -> Territory | None:
        """The nearest to a coast where it can build ships that would reach that in a turn."""
        game, found = self.game, []
        for port in self._ports:
            steps = self._chart.steps(game.coasts(port)[0], land.name)
            if steps is not None and steps <= game.rules.ratio.naval.speed:
                found.append((steps, port.name))
        names = (name for _, name in sorted(found))
        name = next((n for n in names if not self.pilot.refusal(Build(ship, 1, place=n))), "")
        return game.territories.get(name)

    @cached_property
    def _ports(self) -> list[Territory]:
        pilot, game = self.pilot, self.game
        hosts = (n for n in game.nations if pilot.name in (n, game.leader_of(n)))
        return [land for host in hosts for land in pilot.land_of(host) if game.coasts(land)]

    @cached_property
    def _chart(self) -> distances.Chart:
        return distances.Chart(self.game, self.pilot.name)

    def _routes_to(self, goal: Territory, most: int) -> Iterator[tuple[Territory, Territory]]:
        """Each place that its troops can march from, the nearest first, and their next step."""
        reached, edge = {goal.name}, [goal]
        while edge and (most := most - 1) >= 0:
            steps, edge = edge, []
            for step in steps:
                for place in self._bases(step.borders - reached):
                    reached.add(place.name)
                    edge.append(place)
                    yield place, step

    def _march(self, goal: Territory, points: float, reason: str, most_steps: int) -> None:
        """Send spare troops a step nearer. In peace, those abroad and at the capital stay."""
        pilot = self.pilot
        for place, step in self._routes_to(goal, most_steps):
            if points < 1:
                return
            is_posted = place.owner != pilot.name or place.name == pilot.nation.capital
            is_posted = place.name in self._held or (is_posted and not pilot.enemies)
            if is_posted or not (spare := self._spare(place)):
                continue

            def worth(groups: Iterable[Group]) -> float:
                counts = ((g.unit, g.count) for g in groups if g.unit and g.count)
                return sum(self._points(pilot.name, *each, attacking=False) for each in counts)

            groups = _part(spare, min(1, points / (worth(spare) or 1)))
            if self._send(Redeploy(step.name, _details(groups)), reason):
                points -= worth(groups)
                self._coming[step.name] += int(worth(groups)) * (step is goal)

    def guard(self, budget: Money) -> None:
        """Troops come from next door, or are built on the spot, or else set out from afar."""
        pilot, floor = self.pilot, self.pilot.funds - budget

        def lack(land: Territory) -> float:
            return self._threat(land)[0] - self._defence(land)

        lacks = sorted((-points, land.name) for land in pilot.land if (points := lack(land)) > 0)
        for land in (self.game.territories[name] for _, name in lacks):
            reason = f"Against {self._threat(land)[1]}"
            self._march(land, lack(land), reason, 1)
            if unit := self._guards:
                wanted = math.ceil(lack(land) / (self._points(pilot.name, unit, 1, False) or 1))
                self.buy(unit, wanted, pilot.funds - floor, reason, land.name)
            self._march(
                land, lack(land), reason, limits.COUNT if pilot.enemies else self.rules.march
            )

    def use_up_funds(self) -> None:
        if (unit := self._guards) and unit.cost:
            room = limits.COUNT - self._military.count(self.pilot.name, unit.name)
            self.buy(unit, room, self.pilot.funds, "Unspent IP would be lost")
