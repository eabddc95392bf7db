"""CW-16: adopting unit upgrades."""

from gmtools.model.commands.industry import Adopt
from gmtools.model.events import EVERYONE, Topic
from gmtools.model.game import Awaited, Pending, Progress
from gmtools.model.orders import Order, Status
from gmtools.rules import accounts, secret_advances
from gmtools.rules.state import Refused, Turn, forbid


def adopt(turn: Turn, order: Order[Adopt]) -> None:
    game, upgrade = turn.game, turn.game.upgrades[order.command.upgrade]
    rivals = [
        pending
        for pending in game.waiting(Awaited.UPGRADE)
        if pending.nation == order.nation and game.upgrades[pending.subject].unit == upgrade.unit
    ]
    if upgrade.name in game.nations[order.nation].upgrades and not rivals:
        raise Refused("CW-16", f"{order.nation} already has {upgrade.name}", private=True)
    for rival in rivals:
        reason = f"{rival.subject} is already on its way, and a unit type has one upgrade at most"
        forbid(order, "CW-16", reason, private=True)
        rival.progress = Progress.LAPSED
    cost = game.rules.industry.upgrade_cost if upgrade.cost is None else upgrade.cost
    accounts.pay(turn, order, cost, "CW-16", upgrade.name)
    if turn.fails_by_ruling(order):
        return
    due = game.turn + game.rules.industry.upgrade_wait
    game.pending.append(
        Pending(due, order.nation, Awaited.UPGRADE, upgrade.name, secret=order.secret)
    )
    story = f"{order.nation} starts work on {upgrade.name}"
    turn.tell(Topic.INDUSTRY, "CW-16", story, order.nation, order.audience)
    result = f"Paid {turn.game.money(cost)} for {upgrade.name}, due on turn {due}"
    turn.settle(order, Status.DONE, result)


def deliver(turn: Turn) -> None:
    game = turn.game
    for pending in game.waiting(Awaited.UPGRADE):
        nation, new = game.nations[pending.nation], game.upgrades[pending.subject]
        if pending.due > game.turn:
            continue
        pending.progress = Progress.DONE if nation.in_play else Progress.LAPSED
        if nation.in_play:
            old = game.upgrade_of(nation.name, new.unit)
            kept = (name for name in nation.upgrades if not old or name != old.name)
            nation.upgrades = (*kept, new.name)
            keep_afloat(turn, nation.name)
            is_told = old and (
                pending.secret or not secret_advances.hidden(game, nation.name, old.name)
            )
            instead = f", in place of {old.name}" if old and is_told else ""
            secret_advances.record(game, nation.name, old.name if old else "", 0)
            secret_advances.record(game, nation.name, new.name, int(pending.secret))
            story = f"{nation.name} brings in {new.name}{instead}"
            audience = (nation.name,) if pending.secret else EVERYONE
            turn.tell(Topic.INDUSTRY, "CW-16", story, nation.name, audience)


def keep_afloat(turn: Turn, nation: str) -> None:
    """Giving up extra HP sinks no ship."""
    for fleet in turn.game.afloat(nation):
        for ship in fleet.ships:
            ship.damage = min(ship.damage, turn.game.stats(nation, ship.unit).hp - 1)
