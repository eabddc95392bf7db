"""MG-05, MG-21, MG-24, MG-41: what a bloc leader lets its members do, and may do in them."""

from gmtools.model.commands.society import Act, Permit
from gmtools.model.events import Topic
from gmtools.model.game import Awaited, Game, Pending, Progress, Territory
from gmtools.model.orders import Status
from gmtools.rules.state import Refused, Turn

_KINDS = {
    Act.LEAVE: Awaited.MAY_LEAVE,
    Act.TRADE: Awaited.MAY_TRADE,
    Act.GO_NUCLEAR: Awaited.MAY_GO_NUCLEAR,
}


def check_leads(game: Game, leader: str, member: str, rule: str) -> None:
    if leader == member or game.leader_of(member) != leader:
        raise Refused(rule, f"{member} is not a member of a bloc that {leader} leads")


def grant(turn: Turn) -> None:
    game = turn.game
    for old in game.waiting(*_KINDS.values()):
        old.progress = Progress.LAPSED if old.due < game.turn else old.progress
    for order in turn.open_orders(Permit):
        command, due = order.command, game.turn + game.rules.blocs.permission
        with turn.judging(order):
            check_leads(game, order.nation, command.other, "MG-20")
            if turn.fails_by_ruling(order):
                continue
            kind = _KINDS[command.act]
            if standing := held(game, command.other, kind, command.partner):
                standing.due = due
            else:
                game.pending.append(
                    Pending(due, order.nation, kind, command.partner, command.other, order.secret)
                )
            story = (
                f"{order.nation} permits {command.other} to {command.act} {command.partner}".strip()
            )
            audience = (order.nation, command.other) if order.secret else None
            turn.tell(Topic.DIPLOMACY, "MG-20", story, order.nation, audience)
            turn.settle(order, Status.DONE, f"It can be used once, up to turn {due}")


def held(game: Game, member: str, kind: Awaited, partner: str = "") -> Pending | None:
    """A permission from the member's present leader. Whoever uses it marks it done."""
    wanted = (game.leader_of(member), member, partner)
    given = (p for p in game.waiting(kind) if (p.nation, p.other, p.subject) == wanted)
    return next((permission for permission in given if permission.due >= game.turn), None)


def may_station(game: Game, nation: str, land: Territory) -> bool:
    """MG-24: on its own land, an ally's, or that of a member of the bloc that it leads."""
    host = land.owner
    return bool(host) and (
        nation in (host, game.leader_of(host)) or game.diplomacy.allied(nation, host)
    )
