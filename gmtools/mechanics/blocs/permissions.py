"""MG-05, MG-21, MG-24, MG-41: what a bloc leader lets its members do, and may do in them."""

from enum import StrEnum
from functools import partial

from gmtools import english
from gmtools.core.events import EVERYONE, Topic
from gmtools.core.game import Awaited, Game, Pending, Progress, Territory
from gmtools.core.grammar import OTHER, THE, form, incomplete
from gmtools.core.order_kinds import OrderKind, Step, each_other_nation
from gmtools.core.orders import Command, Note, Order, Status
from gmtools.core.senses import TO_RAISE, Sense
from gmtools.core.systems import System
from gmtools.core.turn_context import Refused, Turn


class Demand(Note):
    """MG-22: what a leader wants of a member, if it is no order that the rules know."""

    words: str

    def __str__(self) -> str:
        return self.words


class BlocOrder(Command):
    needs = System.BLOCS
    can_be_secret = False


class Act(StrEnum):
    """What a member needs its leader's permission for."""

    LEAVE = "leave the bloc"
    TRADE = "trade with"
    GO_NUCLEAR = "upgrade nuclear tier"


class Permit(BlocOrder):
    other: str
    act: Act
    partner: str = ""

    can_be_secret = True

    def __str__(self) -> str:
        return f"permit {self.other} to {self.act} {self.partner}".strip()


PERMIT = (
    f"((permit|allow|let|authorize|authorise) {OTHER} [to] | (give|grant) {OTHER} permission to"
    f" | (give|grant) permission (to|for) {OTHER} to)"
)
NUCLEAR = "((upgrade|raise|develop) [its|their|the] nuclear [tier|technology|tech] | go nuclear)"
OUR_BLOC = f"{THE} (bloc|{{_named:bloc}})"


_KINDS = {
    Act.LEAVE: Awaited.MAY_LEAVE,
    Act.TRADE: Awaited.MAY_TRADE,
    Act.GO_NUCLEAR: Awaited.MAY_GO_NUCLEAR,
}
_RULES = {Act.LEAVE: "MG-21", Act.TRADE: "MG-05", Act.GO_NUCLEAR: "MG-41"}


def check_leads(game: Game, leader: str, member: str, rule: str) -> None:
    """Refuse unless `member` is another nation in the bloc that `leader` leads."""
    if leader == member:
        raise Refused(rule, f"{leader} names itself")
    if game.leader_of(member) != leader:
        raise Refused(rule, f"{member} is not a member of a bloc that {leader} leads")


def too_small(game: Game, nation: str) -> str:
    """MG-23: why the leader of this nation's bloc has none of a leader's powers."""
    bloc = game.blocs[game.nations[nation].bloc]
    size, least = english.count(len(game.members(bloc)), "member"), game.rules.blocs.quorum
    return f"{bloc.name} has {size}, and a new bloc gives its leader no powers until it has {least}"


def no_force_in_war(order: Order[Command]) -> str:
    return f"{order.forced_by} is at war with {order.nation}, and can force nothing on it"


def _check_permit(turn: Turn, order: Order[Permit]) -> None:
    check_leads(turn.game, order.nation, order.command.other, _RULES[order.command.act])
    if not turn.game.ruler_of(order.nation):
        raise Refused("MG-23", too_small(turn.game, order.nation))


def _grant(turn: Turn, orders: list[Order[Permit]]) -> None:
    for old in turn.game.waiting(*_KINDS.values()):
        if old.due < turn.game.turn:
            old.progress = Progress.LAPSED
    for order in turn.lawful(orders, _check_permit):
        _permit(turn, order)


def _permit(turn: Turn, order: Order[Permit]) -> None:
    game, command, leader = turn.game, order.command, order.nation
    member, kind, rule = command.other, _KINDS[command.act], _RULES[command.act]
    if turn.fails_by_ruling(order):
        return
    due = game.turn + game.rules.blocs.permission
    if standing := held(game, member, kind, command.partner):
        standing.due = due
    else:
        game.pending.append(Pending(due, leader, kind, command.partner, member, order.secret))
    story = f"{leader} permits {member} to {command.act} {command.partner}".strip()
    audience = (leader, member) if order.secret else EVERYONE
    turn.tell(Topic.DIPLOMACY, rule, story, leader, audience, names=(member, command.partner))
    turn.settle(order, Status.DONE, f"It can be used once, up to turn {due}")


def held(game: Game, member: str, kind: Awaited, partner: str = "") -> Pending | None:
    """A permission from the member's present leader. Whoever uses it marks it done."""
    wanted = (game.ruler_of(member), member, partner)
    given = (p for p in game.waiting(kind) if (p.nation, p.other, p.subject) == wanted)
    return next((permission for permission in given if permission.due >= game.turn), None)


def may_station(game: Game, nation: str, land: Territory) -> bool:
    """MG-24: on its own land, an ally's, or that of a member of the bloc that it leads."""
    host = land.owner
    if not host or game.diplomacy.at_war(nation, host):
        return False
    return nation == host or game.diplomacy.allied(nation, host) or nation == game.ruler_of(host)


_TO_ALLOW = "permit|permission|allow|let|authorise|authorize|leave to|free to|may|cleared|blessing"
PERMISSION = OrderKind(
    Permit,
    senses=(
        Sense("permit {nation} to trade with {nation}", _TO_ALLOW, "trade|commerce|commercial"),
        Sense("permit {nation} to leave[{_bloc}]", _TO_ALLOW, "leave"),
        Sense(
            "permit {nation} to upgrade nuclear tier",
            _TO_ALLOW,
            "nuclear|atomic",
            hints=f"tier|{TO_RAISE}",
        ),
    ),
    wordings=(
        form(f"{PERMIT} leave [{OUR_BLOC}]", partial(Permit, act=Act.LEAVE)),
        form(f"{PERMIT} trade with {{partner:nation}}", partial(Permit, act=Act.TRADE)),
        form(
            f"(permit|allow) trade between {OTHER} and {{partner:nation}}",
            partial(Permit, act=Act.TRADE),
        ),
        form(f"{PERMIT} {NUCLEAR}", partial(Permit, act=Act.GO_NUCLEAR)),
        form(
            f"(approve|permit|allow) {OTHER} ['s] nuclear"
            " (upgrade|tier [upgrade]|program|programme)",
            partial(Permit, act=Act.GO_NUCLEAR),
        ),
        incomplete(
            f"{PERMIT} trade",
            "this names no partner. Write permit {other} to trade with, and then one.",
        ),
    ),
    examples={
        "permit Chile to leave": (
            "For a leader. Also: to trade with Brazil, to upgrade nuclear tier."
        )
    },
    choices=each_other_nation(partial(Permit, act=Act.LEAVE)),
    check=_check_permit,
    step=Step.BLOCS,
    carry_out=_grant,
)
DEMAND = OrderKind(
    Demand,
    senses=(Sense("request permission", "compel|force|pressure", hints="permission"),),
    wordings=(form("(request|ask for) permission {_asked:rest}", Note),),
    examples={
        "force Chile to declare war on Brazil": (
            "For a leader: any order, in the member's name. What is no order goes to the GM."
        )
    },
    needs=System.BLOCS,
)
