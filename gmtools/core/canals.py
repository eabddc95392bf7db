"""CW-41, CW-42: the ways between sea zones, and closing canals or charging for them."""

import heapq
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import NamedTuple

from gmtools import english
from gmtools.core import accounts
from gmtools.core.events import Flow, Topic
from gmtools.core.game import Awaited, Game, Progress
from gmtools.core.grammar import IP, OTHER, form
from gmtools.core.order_kinds import OrderKind, Step
from gmtools.core.orders import Command, Order, Quoted
from gmtools.core.senses import Sense
from gmtools.core.turn_context import Refused, Turn, forbid
from gmtools.core.units import Canal
from gmtools.names import alphabetical


class CanalOrder(Command):
    """With no `other`, it is about every nation."""

    canal: str
    other: str | None = None

    can_be_secret = False
    is_once_only = True


class CloseCanal(CanalOrder):
    def __str__(self) -> str:
        return f"close {self.canal} to {self.other or 'all'}"


class OpenCanal(CanalOrder):
    def __str__(self) -> str:
        return f"open {self.canal} to {self.other or 'all'}"


class SetToll(CanalOrder, Quoted):
    toll: int = 0

    def __str__(self) -> str:
        return f"charge {self.other or 'all'} {self.quote(self.toll)} for {self.canal}"


CANAL = "{canal} [canal|strait|straits]"
WHOM = f"({OTHER}|all|everyone|all nations)"
TOLL = f"[₪] ({{toll:number}}|0) [{IP}]"


def owner_of(game: Game, canal: Canal) -> str:
    return game.territories[canal.territory].owner


def is_open(game: Game, canal: Canal, nation: str) -> bool:
    """Whether a nation's ships may pass. A canal closes by itself to its owner's enemies."""
    owner = owner_of(game, canal)
    if not owner or owner == nation:
        return True
    enemy = game.rules.fleets.closed_to_enemies and game.diplomacy.at_war(owner, nation)
    return nation not in canal.closed_to and (not enemy or nation in canal.open_to)


def toll(game: Game, canal: Canal, nation: str) -> int:
    """What one fleet of a nation pays to pass."""
    is_free = owner_of(game, canal) in ("", nation)
    return 0 if is_free else canal.special_tolls.get(nation, canal.toll)


def _check_terms(turn: Turn, order: Order[CanalOrder]) -> None:
    canal, other = turn.game.canals[order.command.canal], order.command.other
    if owner_of(turn.game, canal) != order.nation:
        forbid(order, "CW-42", f"{order.nation} does not hold {canal.territory}")
    if other == owner_of(turn.game, canal):
        raise Refused("CW-42", f"{other} always has the free use of its own canal")


def _set_terms(turn: Turn, order: Order[CanalOrder]) -> None:
    if not turn.fails_by_ruling(order):
        canal = turn.game.canals[order.command.canal]
        story = f"{order.nation} {_change(turn.game, canal, order)}"
        turn.complete(order, Topic.DIPLOMACY, "CW-42", story, names=(order.command.other or "",))


def _change(game: Game, canal: Canal, order: Order[CanalOrder]) -> str:
    command, other = order.command, order.command.other
    whom, others = other or "all nations", {other} if other else set(game.nations) - {order.nation}
    if isinstance(command, SetToll):
        if other:
            canal.special_tolls[other] = command.toll
        else:
            canal.toll = command.toll
        return f"charges {whom} {game.money(command.toll)} a fleet to pass {canal.name}"
    closed, opened = set(canal.closed_to) - others, set(canal.open_to) - others
    if isinstance(command, CloseCanal):
        closed |= others
    else:  # Opened to a friend today, it should still close by itself if they go to war.
        opened |= {nation for nation in others if game.diplomacy.at_war(order.nation, nation)}
    canal.closed_to, canal.open_to = tuple(alphabetical(closed)), tuple(alphabetical(opened))
    return f"{'closes' if isinstance(command, CloseCanal) else 'opens'} {canal.name} to {whom}"


def deliver_tolls(turn: Turn) -> None:
    """Pay each canal's owner the tolls that were charged last turn."""
    for pending in turn.game.due(Awaited.TOLL):
        owner, paid = turn.game.nations[pending.nation], turn.game.money(pending.amount)
        pending.progress = Progress.DONE if owner.in_play else Progress.LAPSED
        if owner.in_play:
            payer = "an unnamed fleet" if pending.secret or not pending.other else pending.other
            story = f"{owner.name} receives {paid} from {payer}, for passing {pending.subject}"
            accounts.post(turn, owner.name, Flow.RECEIVED, pending.amount, "CW-42", story)


def tolls_due(game: Game, nation: str) -> int:
    return sum(pending.amount for pending in game.due(Awaited.TOLL) if pending.nation == nation)


class Leg(NamedTuple):
    zone: str
    canal: str = ""


def exits(game: Game, zone: str) -> Iterator[Leg]:
    """A canal is the only way between its seas, even if they also name each other as borders."""
    through = {
        sea: c.name for c in game.canals.values() if zone in c.seas for sea in c.seas if sea != zone
    }
    yield from (Leg(sea) for sea in game.coasts(game.territories[zone]) if sea not in through)
    yield from (Leg(sea, canal) for sea, canal in through.items())


def open_exits(game: Game, nation: str, zone: str) -> list[str]:
    """The sea zones next to this one that no canal closes to the nation."""
    return sorted(
        leg.zone
        for leg in exits(game, zone)
        if not leg.canal or is_open(game, game.canals[leg.canal], nation)
    )


def steps_from(game: Game, nation: str, start: str, most: int | None = None) -> dict[str, int]:
    """How many zones away each sea is by open ways, the nearest first, up to `most`."""
    steps, queue = {start: 0}, [start]
    for zone in queue:
        for sea in open_exits(game, nation, zone) if steps[zone] != most else ():
            if sea not in steps:
                steps[sea] = steps[zone] + 1
                queue.append(sea)
    return steps


def shortest(
    game: Game, start: str, goal: str, price: Callable[[Canal], int | None]
) -> list[Leg] | None:
    """Of routes equally short, the cheapest, then the first by name. A price of None is closed."""
    queue: list[tuple[int, int, tuple[Leg, ...]]] = [(0, 0, ())]
    reached = set()
    while queue:
        length, cost, legs = heapq.heappop(queue)
        zone = legs[-1].zone if legs else start
        if zone == goal:
            return list(legs)
        if zone not in reached:
            reached.add(zone)
            for leg in exits(game, zone):
                toll = price(game.canals[leg.canal]) if leg.canal else 0
                if toll is not None and leg.zone not in reached:
                    heapq.heappush(queue, (length + 1, cost + toll, (*legs, leg)))
    return None


def in_the_way(game: Game, nation: str, start: str, goal: str) -> str:
    """TN-04: says which canals on the shortest way are closed to the nation, if any are."""
    passed = (leg.canal for leg in shortest(game, start, goal, lambda canal: 0) or () if leg.canal)
    closed = [name for name in passed if not is_open(game, game.canals[name], nation)]
    verb = "are" if closed[1:] else "is"
    return f"{english.join(closed)} {verb} closed to {nation}" if closed else ""


_TO_CHARGE = "charge|toll|fee|pay|levy"
_PASSAGE_WORDS = "pass|passage|transit|fleet|ship|vessel"


def _passage(order: str, verbs: str) -> tuple[Sense, Sense]:
    beside, hints = "canal|strait|ship|shipping|vessel|traffic|flag", "pass|passage|transit|welcome"
    return (
        Sense(order + " {canal} to {nation}", verbs, hints=hints, keeps=beside),
        Sense(
            order + " {canal} to all",
            verbs,
            "all|everyone|everybody|world",
            keeps="canal|strait|ship|nation",
        ),
    )


PASSAGE = OrderKind(
    CanalOrder,
    senses=(
        *_passage("close", "close|shut|block|bar|ban|deny|seal|closure"),
        *_passage("open", "open|reopen"),
    ),
    wordings=(
        form(f"(close|shut|block) {CANAL} (to|for) {WHOM}", CloseCanal),
        form(f"(open|reopen) {CANAL} (to|for) {WHOM}", OpenCanal),
    ),
    examples={
        "close Panama to Brazil": "Or: to all.",
        "open Panama to Brazil": "Also lets an enemy through.",
    },
    choices=lambda game, nation: (m(c) for c in game.canals for m in (CloseCanal, OpenCanal)),
    check=_check_terms,
    step=Step.BEFORE_SPENDING,
    carry_out_each=_set_terms,
)
TOLLS = replace(
    PASSAGE,
    command=SetToll,
    senses=(
        Sense("charge {nation} {sum} for {canal}", _TO_CHARGE, keeps=_PASSAGE_WORDS),
        Sense("charge all {sum} for {canal}", _TO_CHARGE, keeps=_PASSAGE_WORDS),
    ),
    wordings=(
        form(f"charge [{WHOM}] {TOLL} (for|at|to use|to pass) {CANAL}", SetToll),
        form(
            f"[set] [a|the] toll (at|on|for|in) {CANAL} (to|at|of|:) {TOLL} [for {WHOM}]", SetToll
        ),
        form(f"[set] {CANAL} toll [to|at|:] {TOLL} [for {WHOM}]", SetToll),
    ),
    examples={"charge Brazil 2 IP for Panama": "For each fleet. With no nation named, for all."},
    needs_money=True,
    choices=lambda game, nation: (SetToll(canal, toll=1) for canal in game.canals),
)
