"""AP-05: turning down a proposal, of which only the proposer is told."""

from functools import partial

from gmtools.core.events import Topic
from gmtools.core.game import Awaited, Game, Pending, Progress
from gmtools.core.grammar import OTHER, form
from gmtools.core.order_kinds import OrderKind, Step
from gmtools.core.orders import Command, Order, Status
from gmtools.core.senses import TREATY_WORDS, Sense
from gmtools.core.turn_context import Refused, Turn

NOUNS = {
    Awaited.ALLIANCE: "alliance",
    Awaited.PEACE: "peace",
    Awaited.PACT: "pact",
    Awaited.TRADE: "trade",
    Awaited.UNION: "union",
    Awaited.PROPOSAL: "joint",
    **dict.fromkeys((Awaited.CESSION, Awaited.ACCEPTANCE), "cession"),
    **dict.fromkeys((Awaited.OVERLORDSHIP, Awaited.SUBMISSION), "puppet"),
    **dict.fromkeys((Awaited.APPLICATION, Awaited.INVITATION), "bloc"),
    **dict.fromkeys((Awaited.SALE, Awaited.PURCHASE), "arms"),
}
"""What an order calls each kind of proposal."""
_TO_DECLINE = "decline|reject|turn down|no thanks"


class Decline(Command):
    noun: str
    other: str

    reads_as = "decline the {noun} proposal of {other}"


def proposals_to(game: Game, nation: str) -> list[Pending]:
    """Those that the nation can still answer."""
    made = (row for row in game.waiting(*NOUNS) if row.other == nation and row.due >= game.turn)
    return [row for row in made if game.nations[row.nation].in_play]


def _declined(turn: Turn, order: Order[Decline]) -> list[Pending]:
    noun, other = order.command.noun, order.command.other
    open_ones = proposals_to(turn.game, order.nation)
    if not (rows := [p for p in open_ones if (NOUNS[p.kind], p.nation) == (noun, other)]):
        reason = f"{order.nation} has no {noun} proposal from {other} to answer"
        raise Refused("TN-07", reason, private=True)
    return rows


def _decline(turn: Turn, order: Order[Decline]) -> None:
    noun, other = order.command.noun, order.command.other
    turn.unseen.add(order.key)
    if not turn.fails_by_ruling(order):
        for row in _declined(turn, order):
            row.progress = Progress.LAPSED
        story = f"{order.nation} declines the {noun} proposal of {other}"
        story += f". Its reason: {order.reason}" * bool(order.reason)
        turn.tell(Topic.DIPLOMACY, "AP-05", story, order.nation, (other,), names=(other,))
        turn.settle(order, Status.DONE, f"{other} is told")


DECLINE = OrderKind(
    Decline,
    senses=tuple(
        Sense(f"decline the {noun} proposal of {{nation}}", _TO_DECLINE, noun, keeps=TREATY_WORDS)
        for noun in ("alliance", "peace", "pact", "trade")
    ),
    wordings=tuple(
        form(f"decline [the] {noun} proposal (of|from) {OTHER}", partial(Decline, noun))
        for noun in dict.fromkeys(NOUNS.values())
    ),
    examples={"decline the alliance proposal of Chile": "Only Chile is told. Also: peace, trade."},
    choices=lambda game, nation: (
        Decline(NOUNS[row.kind], row.nation) for row in proposals_to(game, nation.name)
    ),
    check=_declined,
    step=Step.ENDINGS,
    carry_out_each=_decline,
)
