"""Which orders are open to a nation as a turn begins, and what each would cost."""

from collections.abc import Iterable
from copy import copy, deepcopy
from functools import cache
from typing import Any, NamedTuple

from gmtools.core import accounts
from gmtools.core.combat import Build
from gmtools.core.dice import Dice
from gmtools.core.game import Game
from gmtools.core.money import Money
from gmtools.core.order_kinds import OrderKind
from gmtools.core.orders import Command, Order, Ruling, Stage, in_currency
from gmtools.core.publishing import HiddenChanges
from gmtools.core.records import TurnScratch
from gmtools.core.turn_context import Refused, Turn
from gmtools.mechanics.dice_combat import UnitTypes, Upgrades
from gmtools.mechanics.own_rules.step import average
from gmtools.turn import sequence, steps, systems
from gmtools.turn.knowledge import Knowledge


class Refusal(NamedTuple):
    rule: str
    reason: str
    private: bool
    """Whether the reason tells what the nation has."""
    waivable: bool
    """Whether the GM's `allow` sets this reason aside."""


class Option(NamedTuple):
    """`str(command)` is the order to write. With no `refusal` it is open."""

    command: Command
    price: Money | None
    """None if it spends whatever is left."""
    refusal: Refusal | None


def _begun(game: Game) -> Turn:
    """A copy of a game that is between turns, with all that is due before income."""
    turn = Turn(deepcopy(game), (), Dice(average), TurnScratch())
    sequence.catch_up(turn)
    sequence.deliver(turn)
    systems.combat(game.switches).follow_diplomacy(turn)
    return turn


def _paid(turn: Turn) -> Turn:
    sequence.earn(turn)
    systems.combat(turn.game.switches).maintain(turn)
    return turn


def ready_to_spend(game: Game) -> Turn:
    """A copy of a game that is between turns, played with no orders up to its spending."""
    return _paid(_begun(game))


class Options:
    """Judges each order as if it were the turn's only one, once income and upkeep are paid.

    It goes by the game as the nation knows it, so that no refusal can give a secret away (TN-10).
    An order that is open may thus still meet a defended coast, a full zone or a sea with no enemy.
    The game must be between turns, and is not changed. Units and upgrades that the GM has `hidden`
    can be judged, but are never offered.
    """

    def __init__(self, game: Game, hidden: HiddenChanges | None = None) -> None:
        self._begun, self._hidden = _begun(game), hidden
        self._knowledge = Knowledge(self._begun.game)
        self._seen_by = cache(self.forecast)
        self._nations: dict[str, NationOptions] = {}

    @property
    def game(self) -> Game:
        """As the turn begins, secrets included."""
        return self._begun.game

    def forecast(self, nation: str) -> Turn:
        """A new turn of the game as the nation knows it, with its own income and upkeep paid."""
        game, memo = self._knowledge.of(nation), self._begun.memo
        puppets = game.puppets_of(nation)
        game.nations |= {name: copy(game.nations[name]) for name in puppets}
        scratch = TurnScratch(powers=memo.powers, leaders=memo.leaders)
        turn = Turn(game, (), Dice(average), scratch, only_for=(nation, *puppets))
        return _paid(turn) if game.nations[nation].in_play else turn

    def funds(self, nation: str) -> Money:
        """What the nation expects to have to spend."""
        return accounts.funds(self._seen_by(nation), nation)

    def judge(self, nation: str, command: Command) -> Option:
        """The price of any order in full, and why it could not be carried out in full."""
        turn = self._seen_by(nation)
        price = price_of(turn, nation, command)
        if not (no := objection(turn, Order(nation, command), price or 0)):
            return Option(command, price, None)
        still = objection(turn, Order(nation, command, ruling=Ruling(allow=True)), price or 0)
        waivable = not still or still.reason != no.reason
        return Option(command, price, Refusal(no.rule, no.reason, no.private, waivable))

    def of(self, nation: str) -> list[Option]:
        """The simplest orders of each kind that this game has, whether open or not."""
        game = self._seen_by(nation).game
        return [
            self.judge(nation, in_currency(command, game.currency))
            for kind in systems.order_kinds(game.switches)
            if game.switches.has(kind.system)
            for command in self.choices(nation, kind)
        ]

    def choices(self, nation: str, kind: OrderKind[Any]) -> Iterable[Command]:
        """The simplest orders of one kind, not yet judged."""
        game, hidden = self._seen_by(nation).game, self._hidden
        found = kind.choices(game, game.nations[nation])
        return (c for c in found if not _is_hidden(c, hidden)) if hidden and hidden.names else found

    def open_to(self, nation: str) -> list[Option]:
        return [option for option in self.of(nation) if not option.refusal]

    def for_nation(self, nation: str) -> "NationOptions":
        """The same object each time, so that all who ask share the work."""
        if nation not in self._nations:
            self._nations[nation] = NationOptions(self, self._seen_by(nation), nation)
        return self._nations[nation]


class NationOptions:
    """All that a player's papers may say of the coming turn. It holds no other nation's secret.

    `turn` is the forecast: the game as the nation knows it, with its income and upkeep paid.
    It is shared, and must not be changed.
    """

    def __init__(self, options: Options, turn: Turn, nation: str) -> None:
        self._options, self.turn, self.game = options, turn, turn.game
        self.nation = turn.game.nations[nation]
        self.funds = options.funds(nation)
        self.absences = options.game.nations[nation].conduct.absent
        """The turns in a row for which it has given no orders."""

    def judge(self, command: Command) -> Option:
        return self._options.judge(self.nation.name, command)

    def is_lawful(self, command: Command) -> bool:
        """Whether it is open to the nation, or would be with more money."""
        return not objection(self.turn, Order(self.nation.name, command), 0)

    def choices(self, kind: OrderKind[Any]) -> Iterable[Command]:
        return self._options.choices(self.nation.name, kind)


def _is_hidden(command: Command, hidden: HiddenChanges) -> bool:
    if isinstance(command, Build):
        return hidden.covers((command.unit.name, UnitTypes.title))
    upgrade = getattr(command, "upgrade", "")
    return bool(upgrade) and hidden.covers((upgrade, Upgrades.title))


def price_of(turn: Turn, nation: str, command: Command) -> Money | None:
    """What an order would cost in full. None if it spends whatever is left."""
    game = turn.game
    kind = systems.kind_of(game.switches, command)
    price = kind.price(game, game.nations[nation], command) if kind.price else 0
    if command.stage is not Stage.ECONOMY and (price or 0) > accounts.funds(turn, nation):
        return 0  # It pays nothing, and its check says whether it can do without.
    return price


def objection(turn: Turn, order: Order[Command], price: Money) -> Refused | None:
    """Why an order of this price would be refused, if it would."""
    if barred := steps.bar(turn, order):
        return barred
    try:
        steps.check(turn, order)
        if price:
            accounts.check_funds(turn, order, price, "TN-04")
    except Refused as refused:
        return refused
    return None
