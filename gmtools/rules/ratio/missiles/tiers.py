"""MG-40, MG-41: raising the missile tier and the nuclear tier."""

from gmtools.model.commands.missiles import Track, UpgradeTier
from gmtools.model.events import Topic
from gmtools.model.game import Awaited, Game, Nation, Pending, Progress
from gmtools.model.orders import Order, Status
from gmtools.rules import accounts, secret_advances
from gmtools.rules.society import permissions
from gmtools.rules.state import Refused, Turn, forbid

_WAITS = {Track.MISSILE: Awaited.MISSILE_WAIT, Track.NUCLEAR: Awaited.NUCLEAR_WAIT}


def upgrade(turn: Turn, order: Order[UpgradeTier]) -> None:
    game, rules, track = turn.game, turn.game.rules.missiles, order.command.track
    nation = game.nations[order.nation]
    earlier = _paid_for(turn, turn.orders_of(nation.name, UpgradeTier))
    tier = _tier(nation, track) + 1 + earlier.count((nation.name, track))
    _check_tier(game, order, tier)
    permission = _permission(game, order) if track is Track.NUCLEAR else None
    cost = rules.missile_tier_cost if track is Track.MISSILE else rules.nuclear_tier_cost
    accounts.pay(turn, order, cost, "MG-40", f"{track} tier {tier}")
    if turn.fails_by_ruling(order):
        return
    if permission:
        permission.progress = Progress.DONE
    turn.memo.bought[order.key] = 1
    again = game.turn + rules.tier_wait + 1
    game.pending.append(Pending(again, nation.name, _WAITS[track], secret=order.secret))
    hidden = secret_advances.hidden(game, nation.name, f"{track} tier")
    secret_advances.record(game, nation.name, f"{track} tier", hidden + order.secret)
    told = tier if order.secret else max(1, tier - hidden)
    story = f"{nation.name} reaches {track} tier {told}"
    turn.tell(Topic.INDUSTRY, "MG-40", story, nation.name, order.audience)
    result = f"Paid {game.money(cost)}: {track} tier {tier} works from turn {game.turn + 1}"
    more = f", and the next can be bought on turn {again}" if tier < rules.top_tier else ""
    turn.settle(order, Status.DONE, result + more)


def take_effect(turn: Turn) -> None:
    """Once all spending is over, so that a new tier buys nothing before the next turn."""
    for name, track in _paid_for(turn, turn.all_orders(UpgradeTier)):
        if track is Track.MISSILE:
            turn.game.nations[name].missile_tier += 1
        else:
            turn.game.nations[name].nuclear_tier += 1
    for wait in turn.game.waiting(*_WAITS.values()):
        if wait.due <= turn.game.turn + 1:
            wait.progress = Progress.DONE


def _tier(nation: Nation, track: Track) -> int:
    return nation.missile_tier if track is Track.MISSILE else nation.nuclear_tier


def _paid_for(turn: Turn, orders: list[Order[UpgradeTier]]) -> list[tuple[str, Track]]:
    return [(o.nation, o.command.track) for o in orders if o.key in turn.memo.bought]


def _check_tier(game: Game, order: Order[UpgradeTier], tier: int) -> None:
    nation, track, top = order.nation, order.command.track, game.rules.missiles.top_tier
    if tier > top:
        forbid(order, "MG-40", f"There is no {track} tier above {top}", private=True)
    own = (p for p in game.pending if p.nation == nation and p.kind is _WAITS[track])
    waits = (wait.due for wait in own if wait.progress is Progress.WAITING)
    if (due := max(waits, default=0)) > game.turn:
        reason = f"{nation} cannot raise its {track} tier again before turn {due}"
        forbid(order, "MG-40", reason, private=True)
    if order.command.to not in (None, tier):
        raise Refused("MG-40", f"The next {track} tier of {nation} is {tier}", private=True)


def _permission(game: Game, order: Order[UpgradeTier]) -> Pending | None:
    """MG-41: the permission that this uses up, if any. A leader that forces it also permits it."""
    nation, leader = order.nation, game.leader_of(order.nation)
    if leader == nation or order.forced_by or not game.rules.missiles.needs_permission:
        return None
    permission = permissions.held(game, nation, Awaited.MAY_GO_NUCLEAR)
    if not permission:
        whose = f"the permission of {leader}" if leader else "the GM's allow, being non-aligned,"
        forbid(order, "MG-41", f"{nation} needs {whose} for a nuclear tier")
    return permission
