"""The part of a briefing that says what a nation can do next turn.

All of it is made from the game as that nation knows it, and by asking the rules themselves.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from gmtools.core.game import Game
from gmtools.core.systems import System
from gmtools.mechanics.players.conduct import is_suspended
from gmtools.reports.outlook import orders, position, surroundings
from gmtools.reports.outlook.orders import Line
from gmtools.turn.options import NationOptions


@dataclass(frozen=True)
class Outlook:
    """docs/reference/templates.md says what each field holds."""

    position: Sequence[str]
    borders: Sequence[Line] = ()
    seas: Sequence[Line] = ()
    orders: Sequence[Line] = ()
    closed: Sequence[str] = ()
    targets: Mapping[str, str] = field(default_factory=dict)
    form: Sequence[str] = ()

    def told(self, with_the: Callable[[str], str]) -> "Outlook":
        """With `the` before the names that want it. Orders and lists keep names as typed."""
        return replace(self, position=list(map(with_the, self.position)))


def outlook(known: NationOptions) -> Outlook:
    game, nation = known.game, known.nation
    if is_suspended(nation, game.turn):
        until = nation.conduct.suspended_until
        return Outlook(
            [f"You are suspended until the end of turn {until}, and can give no orders."]
        )
    near = surroundings.near(known)
    ready, closed = orders.ready_made(known, near)
    return Outlook(
        position=list(position.sentences(known)),
        borders=list(surroundings.borders(known)),
        seas=list(surroundings.seas(known)),
        orders=ready,
        closed=closed,
        targets=orders.targets_of_actions(known, near),
        form=order_form(game, nation.name),
    )


def order_form(game: Game, nation: str) -> list[str]:
    """Its lines are headings, so a part that is left blank is no order. Secrets come last."""
    parts = ["Spending", "Military", "Diplomacy", "Other orders", "Secret orders"]
    if game.switches.has(System.OWN_MONEY) and not game.own.money:
        parts.remove("Spending")
    return [f"{nation}: orders for turn {game.turn}", *(x for p in parts for x in ("", f"{p}:"))]
