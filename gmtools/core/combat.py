"""What the two combat systems share: what a turn asks of them, buying units, and taking sides."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from gmtools import limits
from gmtools.core import accounts, upkeep
from gmtools.core.adjusted import Adjusted, adjust, log_in_full
from gmtools.core.events import News, Tension, Topic, Victor
from gmtools.core.game import Game, Nation, Territory
from gmtools.core.military import RatedUnit
from gmtools.core.money import Money, exact
from gmtools.core.order_kinds import OrderKind
from gmtools.core.orders import Command, Order, Purchase, Quoted, Ruling, Status
from gmtools.core.own_state import Adjustable
from gmtools.core.prospects import Prospects
from gmtools.core.records import FleetFigures
from gmtools.core.relations import Diplomacy
from gmtools.core.turn_context import Refused, Turn
from gmtools.core.units import UnitType
from gmtools.problems import InputError


@dataclass(frozen=True)
class CombatSystem:
    orders: Sequence[OrderKind[Any]]
    desert: Callable[[Game, Nation, int], tuple[str, str]]
    """Takes a percentage of the ground units, rounded down. Names the known, and the hidden."""
    stand_down: Callable[[Turn], None]
    """The last thing in a turn."""
    strength: Callable[[Game, Nation], dict[str, tuple[int, int]]]
    """For the standings: under each heading, all that the nation has and what is known of it."""
    fleets: Callable[[Game], Iterable[FleetFigures]]
    """For the map and the update."""
    garrison: Callable[[Game, Territory], int]
    """The units that defend neutral land."""
    speed: Callable[[Game], int]
    """The sea zones that ships sail in a turn."""
    deliver: Callable[[Turn], None] = lambda turn: None
    """Things that are due arrive, before income."""
    maintain: Callable[[Turn], None] = upkeep.pay_additions
    """Upkeep, after income."""
    follow_diplomacy: Callable[[Turn], None] = lambda turn: None
    """Forces leave the land that treaties and declarations have closed to them."""
    follow_land: Callable[[Turn], None] = lambda turn: None
    """Forces leave the land that has changed hands, before any battle."""


@dataclass(frozen=True)
class Fought:
    """TN-06: a one-off battle, before it is told. The pairs are the attacker's and the defender's.

    `losses` are by the name of the unit. `working` is the public's, and `in_full` the GM's.
    """

    theatre: str
    victor: Victor
    forces: tuple[str, str]
    losses: tuple[Mapping[str, int], Mapping[str, int]]
    working: Sequence[str]
    in_full: Sequence[str]
    numbers: Sequence[Adjusted]
    prospects: Prospects


U = TypeVar("U", UnitType, RatedUnit)


class Build(Purchase, Quoted, Generic[U]):
    """So many units, or as many as `budget` buys, or with neither as many as the rest buys."""

    unit: U
    count: int | None = None
    budget: Money | None = None
    place: str = ""
    fleet: str = ""

    @property
    def founds(self) -> str:
        return self.fleet

    @property
    def rest(self) -> bool:
        return self.count is None and self.budget is None

    def __str__(self) -> str:
        where = f" at {self.place}" if self.place else ""
        where += f" for {self.fleet}" if self.fleet else ""
        if self.count is not None:
            return f"build {self.unit.counted(self.count)}{where}"
        amount = "rest" if self.budget is None else f"spend {self.quote(self.budget)}"
        return f"{amount} on {self.unit.noun_plural}{where}"


class UnitsBuilt(News):
    """`nouns` are the singular and the plural. `place` says where, as in ` in Peru`."""

    number: int
    nouns: tuple[str, str]
    place: str = ""
    nukes: int = 0

    topic = Topic.INDUSTRY
    wording = "{nation} builds {units}{place}"

    @property
    def units(self) -> str:
        return f"{self.number:,} {self.nouns[self.number != 1]}"

    def tension(self) -> Tension:
        return Tension(nukes=self.nukes)


@dataclass(frozen=True)
class BuildTerms:
    """How one nation buys one unit. The `quote` buys a `batch`, in multiples of `least`."""

    unit: UnitType | RatedUnit
    rule: str
    quote: Adjusted
    batch: int
    least: int
    heading: str
    """The column of the standings that counts the unit."""
    is_nuclear: bool
    room_rule: str = "TN-04"

    @property
    def cost(self) -> Money:
        return self.quote.value

    def price(self, number: int) -> Money:
        return exact(-(-(number - number % self.least) // self.batch) * self.cost)

    def wanted(self, count: int | None, budget: Money | None, funds: Money) -> int:
        """How many an order asks for: its count, or what its budget or else the funds will buy."""
        unit = self.unit
        if count is not None:
            if count < self.least:
                reason = f"The least that can be bought is {unit.counted(self.least)}"
                raise Refused(self.rule, reason)
            return count
        if not self.cost:
            raise Refused("TN-09", f"There is no end to free {unit.noun_plural}: name a number")
        if budget and budget < self.cost:
            reason = f"The price of {unit.counted(self.least)} is {self.cost:,}, more than that"
            raise Refused(self.rule, reason)
        return max(self.least, int((budget or funds) // self.cost) * self.batch)


def quote_for(
    game: Game, nation: str, build: Build[U], site: Callable[[Order[Build[U]]], str]
) -> Adjusted:
    """OR-11: the price of one batch. `site` finds where it would be built, or refuses."""
    place, unit = "", build.unit
    if nation and game.modifies(Adjustable.PRICE):
        with suppress(Refused):
            place = site(Order(nation, build, ruling=Ruling(allow=True)))
    return adjust(game, Adjustable.PRICE, nation, unit.cost, place=place, unit=unit.name)


@dataclass(frozen=True)
class BuildPlan:
    """A lawful order to build. `deliver` puts so many in the game, and names any fleets joined."""

    terms: BuildTerms
    wanted: int
    room: int
    deliver: Callable[[int], str]
    where: str = ""
    caveat: str = ""

    def __post_init__(self) -> None:
        if self.room < self.terms.least:
            most = self.terms.unit.counted(limits.COUNT)
            raise Refused(self.terms.rule, f"No nation can have more than {most}")


def _paid_for_already(turn: Turn, order: Order[Command], terms: BuildTerms) -> int:
    """TN-14: what is left of a batch that the nation's earlier orders have begun."""
    orders = turn.orders_of(order.nation, Build) if terms.least < terms.batch else ()
    alike = (o for o in orders if o.command.unit == terms.unit and o.secret == order.secret)
    return -sum(turn.memo.bought.get(each.key, 0) for each in alike) % terms.batch


def buy_units(turn: Turn, order: Order[Command], plan: BuildPlan) -> None:
    """TN-04: a build that is partly affordable, or partly has room, is done in part."""
    game, nation, terms, unit = turn.game, order.nation, plan.terms, plan.terms.unit
    affordable, spare = plan.wanted, _paid_for_already(turn, order, terms)
    if terms.cost and not order.ruling.allow:
        affordable = int(accounts.funds(turn, nation) // terms.cost) * terms.batch + spare
    number = max(1, min(plan.wanted, affordable, plan.room) // terms.least) * terms.least
    cost, built = terms.price(max(0, number - spare)), unit.counted(number) + plan.where
    causes = terms.quote.as_told_to(nation).after(" (the price has ", ")")
    accounts.pay(turn, order, cost, terms.rule, built + causes)
    log_in_full(turn, nation, terms.quote, Topic.INDUSTRY)
    if turn.fails_by_ruling(order):
        return
    fleets = plan.deliver(number)
    if terms.least < terms.batch:
        turn.memo.bought[order.key] = number
    turn.announce(
        UnitsBuilt(
            rule=terms.rule,
            nation=nation,
            audience=order.audience,
            reveals=terms.heading,
            number=number,
            nouns=(unit.noun, unit.noun_plural),
            place=plan.where + fleets,
            nukes=number // terms.least if terms.is_nuclear else 0,
        )
    )
    result = f"Paid {game.money(cost)}{causes} and built {built}{fleets}{plan.caveat}"
    if (short := plan.wanted - number) >= terms.least:
        is_full = plan.room < affordable
        lacking, rule = ("room", terms.room_rule) if is_full else (game.funds_noun, "TN-04")
        result += f"; there was no {lacking} for {short:,} more ({rule})"
    elif short:
        result += f"; they are sold {terms.least:,} at a time ({terms.rule})"
    turn.settle(order, Status.PARTIAL if short else Status.DONE, result)


def battlefield(*places: str) -> str:
    """The place of a battle that was typed. Either side may name it."""
    if len(named := sorted(set(places) - {""})) > 1:
        raise InputError(f"A battle cannot be both in {named[0]} and in {named[1]}. Name one.")
    return "".join(named)


def form_sides(diplomacy: Diplomacy, largest_first: Iterable[str]) -> list[list[str]]:
    """Each joins the first side whose leader is its ally and which holds no enemy of its own."""
    sides: list[list[str]] = []
    for nation in largest_first:
        for side in sides:
            if diplomacy.allied(side[0], nation) and not any(
                diplomacy.at_war(n, nation) for n in side
            ):
                side.append(nation)
                break
        else:
            sides.append([nation])
    return sides
