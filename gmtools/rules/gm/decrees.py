"""TN-06: the GM's own orders, which no rule refuses, though they cannot do the impossible."""

from collections.abc import Callable
from typing import Any

from gmtools.model.commands import decrees as c
from gmtools.model.events import Flow, Means, Topic
from gmtools.model.game import Conduct, Standing
from gmtools.model.orders import Order, Status
from gmtools.names import fold
from gmtools.rules import accounts, territory
from gmtools.rules.gm import grants
from gmtools.rules.state import Refused, Turn


def enact(turn: Turn) -> None:
    """As a stage begins, so that land handed over pays its new owner that same turn."""
    orders = turn.open_orders(*_DEEDS)
    for order in sorted(orders, key=lambda order: not isinstance(order.command, c.HandOver)):
        _carry_out(turn, order, _DEEDS[type(order.command)])
        if isinstance(order.command, c.HandOver):
            territory.review_nations(turn)


def move_money(turn: Turn) -> None:
    """After income, and before upkeep and spending."""
    for order in turn.open_orders(c.GrantMoney):
        _carry_out(turn, order, _move_money)


def _carry_out(turn: Turn, order: Order[c.Decree], deed: Callable[[Turn, Any], str]) -> None:
    with turn.judging(order):
        if not turn.fails_by_ruling(order):
            story = deed(turn, order)
            story += f" ({reason})" if (reason := order.command.reason) else ""
            turn.tell(Topic.RULING, "TN-06", story, order.command.nation, order.audience)
            turn.settle(order, Status.DONE, story)


def _move_money(turn: Turn, order: Order[c.GrantMoney]) -> str:
    """A fine takes what there is. The story names the whole, so as not to tell what that was."""
    grant = order.command
    story = grants.story_of(grant, grant.what)
    if grant.taking:
        amount = min(grant.amount.amount, accounts.funds(turn, grant.nation))
        accounts.post(turn, grant.nation, Flow.LOST, amount, "TN-06", story)
    else:
        accounts.post(turn, grant.nation, Flow.RECEIVED, grant.amount.amount, "TN-06", story)
    return story


def _hand_over(turn: Turn, order: Order[c.HandOver]) -> str:
    land, owner = turn.game.territories[order.command.territory], order.command.nation
    if land.is_sea:
        raise Refused("TN-06", f"{land.name} is a sea zone")
    if land.owner == owner:
        state = f"held by {owner}" if owner else "neutral"
        raise Refused("TN-06", f"{land.name} is already {state}")
    if owner and turn.game.nations[owner].standing in (Standing.DISBANDED, Standing.BANNED):
        raise Refused("CW-05", f"{owner} is out of the game. Clear its Status on Nations first")
    fate = f"passes to {owner}" if owner else "turns neutral"
    territory.hand_over(turn, land, owner, Means.RULING, "TN-06", f"{land.name} {fate}")
    return f"The GM hands {land.name} to {owner}" if owner else f"The GM makes {land.name} neutral"


def _rename(turn: Turn, order: Order[c.Rename]) -> str:
    """Only announced here: the name changes on the sheets as the turn ends."""
    old, new = order.command.nation, order.command.name
    others = (n for n in turn.game.nations.values() if n.name != old)
    if rival := next((n for n in others if fold(new) in map(fold, (n.name, *n.aliases))), None):
        raise Refused("TN-06", f"{rival.name} already goes by that name")
    for earlier in turn.all_orders(c.Rename):
        outcome, rename = turn.memo.outcomes.get(earlier.key), earlier.command
        clash = rename.nation == old or fold(rename.name) == fold(new)
        if clash and outcome and outcome.status is Status.DONE:
            raise Refused("TN-06", f"{rename.nation} is being renamed {rename.name} this turn")
    return f"From next turn {old} is known as {new}"


def _replace_player(turn: Turn, order: Order[c.ReplacePlayer]) -> str:
    """Strikes and absences are the player's, and do not stay with the nation."""
    nation = turn.game.nations[order.command.nation]
    old, nation.player, nation.conduct = nation.player, order.command.player, Conduct()
    return f"{nation.player} takes over {nation.name}" + (f" from {old}" if old else "")


_DEEDS: dict[type[c.Decree], Callable[[Turn, Any], str]] = {
    c.GrantUnits: grants.units,
    c.GrantForces: grants.forces,
    c.GrantUpgrade: grants.upgrade,
    c.GrantFigure: grants.figure,
    c.HandOver: _hand_over,
    c.Rename: _rename,
    c.ReplacePlayer: _replace_player,
}
