"""One thing that a player's page offers, and the planner that finds which are lawful."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cache, cached_property, partial
from typing import Any, NamedTuple, cast

from gmtools.core import canals
from gmtools.core.game import Game
from gmtools.core.money import Money
from gmtools.core.order_kinds import OrderKind
from gmtools.core.orders import Command, Order, in_currency
from gmtools.core.own_state import Adjustment
from gmtools.core.publishing import is_private
from gmtools.core.relations import Diplomacy
from gmtools.core.turn_context import C, Refused, Turn, grouped
from gmtools.mechanics.diplomacy.wars import DeclareWar, start_war
from gmtools.mechanics.industry import disbanding
from gmtools.mechanics.own_rules.actions import Act
from gmtools.turn import systems
from gmtools.turn.options import NationOptions, objection

NAME = "\ue000"
"""Stands, in any of a choice's texts, for whichever of its `names` is picked."""
_SUBJECTS = ("other", "nation", "territory", "zone", "target", "place")


class Section(StrEnum):
    """The headings under which the page lists orders."""

    SPENDING = "Spending"
    FORCES = "Forces"
    OWN = "This game's own"
    DIPLOMACY = "Diplomacy"
    OTHER = "Other orders"


class Use(NamedTuple):
    """An order takes `each` of something, or so much for every one on a `dial`.

    A nation's orders can take no more of it than it `has`. To take less than none is to add to it.
    """

    what: str
    has: Money
    each: Money = 1
    dial: int | None = None


class Odds(NamedTuple):
    """Each dial counts for its `weight`, summed over the orders that have the same `key`.

    The last of the `steps` that the sum reaches has the words. `against` makes a ratio of it.
    """

    key: str
    weights: Sequence[float]
    steps: Sequence[tuple[float, str]]
    note: str = ""
    against: float = 0


@dataclass
class Choice:
    """A lawful command. Its numbers become dials, and any of the `names` can be its subject."""

    command: Any
    names: Sequence[str] = ()
    title: str = ""
    """Its heading, if that is not the name of its kind."""
    most: Sequence[Money] | None = None
    """For each dial. Unless this says, it is found by asking the rules."""
    uses: Sequence[Use] = ()
    sides: Mapping[str, str] = field(default_factory=dict)
    """Two orders clash if they take different sides on one matter. No side is its own."""
    needs: Sequence[Command] = ()
    """Orders that must be given too."""
    ways: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """By name, the words of more orders, of which one must be given."""
    odds: Odds | None = None
    places: Sequence[str] = ()
    """Where else on the map it is offered."""
    least_price: Money = 0
    """What must be left for an order that spends the rest."""
    paying_dial: int | None = None
    """A dial whose sum is paid, though the order has no price."""
    support_from: int | None = None
    """The dials from this one on cannot make an order by themselves."""
    typed: str = ""
    """Words in the command that the player is to replace."""
    label: str = ""
    """For a list of choices, where its own words would be too long."""
    note: str = ""
    bars: Sequence[Section] = ()
    """No other order of these sections can go with it."""
    is_open: bool = False
    """Whether everyone would see it done, though its kind can be secret."""
    goes_first: bool = False
    """For an order that would seem to take back those above it in a post."""


@cache
def title_of(kind: OrderKind[Any]) -> str:
    return systems.order_name(kind)


def subject_of(command: Command) -> tuple[str, str]:
    """The field that names the nation or the place that an order is about, and that name."""
    values = dict(command.given) if isinstance(command, Act) else vars(command)
    for key in _SUBJECTS:
        if name := values.get(key):
            return key, name
    return "", ""


def with_subject(command: Command, name: str) -> Command:
    key, _ = subject_of(command)
    if isinstance(command, Act):
        return replace(command, given=tuple((dict(command.given) | {key: name}).items()))
    changes: dict[str, Any] = {key: name}
    return replace(command, **changes)


class _AsTold(Game):
    """A game with only those of the GM's modifiers that one nation may know."""

    reader: str

    def adjustments(self, *args: Any, **terms: Any) -> tuple[Adjustment, ...]:
        found = super().adjustments(*args, **terms)
        return tuple(part for part in found if part.seen_by is None or self.reader in part.seen_by)


class Planner:
    """Asks the rules about one nation's orders, in the game as that nation knows it.

    `answers` is shared among the nations, for odds that depend on nothing but their key.
    """

    def __init__(self, known: NationOptions, answers: dict[Hashable, Any]) -> None:
        self.known, self.answers = known, answers
        self.game, self.nation, self.name = known.game, known.nation, known.nation.name
        self.land = [land for land in self.game.territories.values() if land.owner == self.name]
        self.beside = {name for land in self.land for name in land.borders}
        self.others = [n.name for n in self.game.nations_in_play() if n.name != self.name]
        self._held = {land.name for land in self.land}
        self._kinds: dict[type, OrderKind[Any]] = {}
        self.holdings = cache(partial(disbanding.groups_of, self.game, self.nation))
        """Where the nation's units of one type are."""
        self.kept: dict[type, Any] = {}
        """What several guides work out for this nation."""
        self.closed: dict[tuple[str, str], str] = {}
        """Why a kind of order is not open at a place beside the nation's land."""

    def kind(self, command: Command) -> OrderKind[Any]:
        if (kind := self._kinds.get(type(command))) is None:
            kind = self._kinds[type(command)] = systems.kind_of(self.game.switches, command)
        return kind

    def choices(self, kind: OrderKind[C]) -> Iterable[C]:
        """The kind's simplest orders, but for those of units that the GM keeps hidden."""
        return cast(Iterable[C], self.known.choices(kind))

    def price(self, command: Command) -> Money:
        price = self.kind(command).price
        return (price and price(self.game, self.nation, command)) or 0

    def refusal(self, command: Command, turn: Turn | None = None) -> Refused | None:
        return objection(turn or self.known.turn, Order(self.name, command), self.price(command))

    def allows(self, command: Command, turn: Turn | None = None, at: Sequence[str] = ()) -> bool:
        """The reason for a refusal is kept for each foreign place, of those that it is `at`."""
        if refusal := self.refusal(command, turn):
            for place in self.beside.intersection(at).difference(self._held):
                reason = refusal.reason.replace(at[0], place)
                self.closed.setdefault((title_of(self.kind(command)), place), reason)
        return not refusal

    def among(
        self,
        make: Callable[[str], Command],
        names: Iterable[str],
        sort: Callable[[str], Hashable],
        turn: Turn | None = None,
    ) -> Iterator[Choice]:
        """For subjects so many that only one of each `sort` is tried. A choice for each sort."""
        for alike in grouped(names, sort).values():
            if self.allows(command := make(alike[0]), turn, alike):
                yield Choice(command, alike)

    def lawful(
        self,
        commands: Iterable[Command],
        turn: Turn | None = None,
        apart: Callable[[Any], Hashable] = lambda command: None,
    ) -> Iterator[Choice]:
        """Those that differ only in their subject make one choice, unless `apart` parts them."""
        alike: dict[Hashable, tuple[Command, list[str]]] = {}
        turn, currency = turn or self.known.turn, self.game.currency
        for command in commands:
            command = in_currency(command, currency)
            if not objection(turn, Order(self.name, command), price := self.price(command)):
                words, (_, name) = str(command), subject_of(command)
                shape = words.replace(name, NAME) if name else words
                key = shape, price, apart(command)
                alike.setdefault(key, (command, []))[1].extend(filter(None, [name]))
        return (Choice(command, list(dict.fromkeys(names))) for command, names in alike.values())

    def simplest(self, kind: OrderKind[Any]) -> Iterator[Choice]:
        return self.lawful(self.known.choices(kind))

    @cached_property
    def wars_open(self) -> set[str]:
        """The nations that it could declare war on."""
        at_peace = (n for n in self.others if not self.game.diplomacy.at_war(self.name, n))
        return {other for other in at_peace if not self.refusal(DeclareWar(other))}

    def at_war_with(self, others: Iterable[str]) -> Turn:
        """A copy of the forecast, with war declared on each of these that it can be."""
        game = copy(self.game)
        if enemies := sorted(self.wars_open.intersection(others)):
            rows = self.game.diplomacy
            game.diplomacy = Diplomacy(
                copy(r) if self.name in (r.nation, r.other) else r for r in rows
            )
            game.diplomacy.treaties = rows.treaties
        for enemy in enemies:
            start_war(game, self.name, enemy)
        return replace(self.known.turn, game=game)

    def voyages(self, start: str, speed: int) -> Iterator[tuple[list[str], dict[str, str]]]:
        """The zones within a turn's sail. Those beyond a canal need peace with its owner."""
        reach = canals.steps_from(self.game, self.name, start, speed)
        passed = (canal for canal in self.game.canals.values() if reach.keys() >= set(canal.seas))
        owners = sorted(self.wars_open.intersection(canals.owner_of(self.game, c) for c in passed))
        closed = self.at_war_with(owners).game
        sure = canals.steps_from(closed, self.name, start, speed) if owners else reach
        sides = {f"relations with {owner}": "peace" for owner in owners}
        for is_sure, zones in grouped(list(reach)[1:], sure.__contains__).items():
            yield zones, {} if is_sure else sides

    def hostile(self, choice: Choice, owner: str) -> Choice:
        """An attack on a nation's land, which may need its war declared."""
        choice.needs = [DeclareWar(owner)] if owner in self.wars_open else []
        choice.sides = {**choice.sides, f"relations with {owner}": "war"} if owner else choice.sides
        return choice

    def hides(self, *stats: str) -> bool:
        return any(is_private(stat, self.game.private_stats) for stat in stats)

    @cached_property
    def for_odds(self) -> Game:
        game = _AsTold(**{name: getattr(self.game, name) for name in Game.__slots__})
        game.reader = self.name
        return game


Guide = Callable[[Planner, OrderKind[Any]], Iterable[Choice]]
"""Gives the choices of one kind of order, where its simplest ones are not all there is to say."""
