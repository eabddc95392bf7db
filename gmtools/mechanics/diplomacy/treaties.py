"""TN-07: how two nations agree on an alliance, a peace or a cession, and how one ends a treaty."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import ClassVar, NamedTuple

from gmtools.core.events import Means, News, Topic
from gmtools.core.game import Awaited, Pending, Progress
from gmtools.core.grammar import OTHER, THE, TO, WITH, form
from gmtools.core.order_kinds import OrderKind, Step, each_other_nation
from gmtools.core.orders import Command, Order, Status
from gmtools.core.relations import Bond
from gmtools.core.senses import TO_AGREE, TO_END, TREATY_WORDS, WISHES, Sense
from gmtools.core.territory import hand_over
from gmtools.core.turn_context import C, Refused, Turn, forbid


class Diplomatic(Command):
    other: str

    can_be_secret = False
    wording: ClassVar[str]

    def __str__(self) -> str:
        return f"{self.wording} {self.other}"


class Ally(Diplomatic):
    wording = "ally with"


class MakePeace(Diplomatic):
    wording = "make peace with"


class LeaveAlliance(Diplomatic):
    wording = "leave alliance with"


class EndTrade(Diplomatic):
    wording = "end trade with"


class Cede(Command):
    territory: str
    other: str

    can_be_secret = False
    reads_as = "cede {territory} to {other}"


class AcceptCession(Command):
    """With no nation named, from whoever holds the territory."""

    territory: str
    other: str | None = None

    can_be_secret = False

    def __str__(self) -> str:
        return f"accept {self.territory}" + (f" from {self.other}" if self.other else "")


PROPOSE = "[form|sign|propose|accept|offer|make|join|agree to|conclude] [a|an|the]"
END = f"(leave|end|break|cancel|quit|dissolve|stop) {THE}"
_PROPOSALS = {
    Awaited.ALLIANCE: (Awaited.ALLIANCE, "{nation} proposes an alliance to {other}"),
    Awaited.PEACE: (Awaited.PEACE, "{nation} offers peace to {other}"),
    Awaited.PACT: (Awaited.PACT, "{nation} proposes a non-aggression pact to {other}"),
    Awaited.TRADE: (Awaited.TRADE, "{nation} proposes trade to {other}"),
    Awaited.APPLICATION: (Awaited.INVITATION, "{nation} asks to join {subject}"),
    Awaited.INVITATION: (Awaited.APPLICATION, "{nation} invites {other} to join {subject}"),
    Awaited.OVERLORDSHIP: (Awaited.SUBMISSION, "{nation} calls on {other} to become its puppet"),
    Awaited.SUBMISSION: (Awaited.OVERLORDSHIP, "{nation} offers to become a puppet of {other}"),
    Awaited.CESSION: (Awaited.ACCEPTANCE, "{nation} offers to cede {subject} to {other}"),
    Awaited.ACCEPTANCE: (Awaited.CESSION, "{nation} asks {other} to cede {subject}"),
}
"""Each kind of proposal, with the kind that answers it and the news of it."""


class TreatySigned(News):
    parties: tuple[str, ...]

    topic, rule = Topic.DIPLOMACY, "TN-07"


class PeaceMade(TreatySigned):
    weight, wording = 64, "{parties} make peace"


class AllianceFormed(TreatySigned):
    weight, wording = 40, "{parties} form an alliance"


class Proposal(NamedTuple):
    """One nation's half of a treaty."""

    kind: Awaited
    nation: str
    other: str
    subject: str = ""

    @property
    def answer(self) -> "Proposal":
        return Proposal(_PROPOSALS[self.kind][0], self.other, self.nation, self.subject)


Talks = dict[Proposal, list[Order[Command]]]
"""The words given this turn for one kind of treaty, each with the orders that give it."""


def hear(
    turn: Turn, orders: Iterable[Order[C]], check: Callable[[Turn, Order[C]], Proposal | str]
) -> Talks:
    """`check` gives an order's proposal, or else the result of one whose treaty already stands."""
    talks: Talks = {}
    for order in orders:
        with turn.judging(order):
            if isinstance(word := check(turn, order), str):
                turn.settle(order, Status.DONE, word)
            elif not turn.fails_by_ruling(order):
                talks.setdefault(word, []).append(order)
    return talks


def conclude(turn: Turn, talks: Talks, sign: Callable[[Turn, Proposal], str]) -> None:
    """Sign each treaty that has both words, and leave the other words open."""
    standing = (p for p in turn.game.waiting(*_PROPOSALS) if p.due >= turn.game.turn)
    earlier = {Proposal(p.kind, p.nation, p.other, p.subject): p for p in standing}
    while talks:
        orders = talks.pop(word := next(iter(talks)))
        answered = word.answer in talks or word.answer in earlier
        if not answered and not any(order.ruling.forced for order in orders):
            _leave_open(turn, word, orders, earlier.get(word))
            continue
        orders += talks.pop(word.answer, [])
        try:
            result = sign(turn, word)
        except Refused as refusal:
            for order in orders:
                turn.refuse(order, refusal)
            continue
        for pending in filter(None, (earlier.get(word), earlier.get(word.answer))):
            pending.progress = Progress.DONE
        for order in orders:
            turn.settle(order, Status.DONE, result)


def _leave_open(
    turn: Turn, word: Proposal, orders: list[Order[Command]], earlier: Pending | None
) -> None:
    due = turn.game.turn + turn.game.rules.treaties.patience
    if not (row := earlier):
        turn.game.pending.append(
            row := Pending(due, word.nation, word.kind, word.subject, word.other)
        )
    row.due, row.secret = due, row.secret or any(order.secret for order in orders)
    story = _PROPOSALS[word.kind][1].format_map(word._asdict())
    other = "" if word.kind is Awaited.APPLICATION else word.other
    story, audience = (f"{story}, in secret", word[1:3]) if row.secret else (story, None)
    turn.tell(Topic.DIPLOMACY, "TN-07", story, word.nation, audience, names=(other, word.subject))
    for order in orders:
        wait = f"{word.other} has until turn {due} to agree (TN-07)."
        turn.settle(order, Status.PARTIAL, f"Proposed. {wait}", briefly=("proposed", wait))


def check_counterpart(turn: Turn, nation: str, other: str) -> None:
    """Refuse if the other nation is the same one, or is out of the game."""
    if nation == other:
        raise Refused("TN-07", f"{nation} names itself")
    if not turn.game.nations[other].in_play:
        raise Refused("TN-12", f"{other} is out of the game")


def check_other(turn: Turn, order: Order[Diplomatic]) -> None:
    """Refuse an order that names its own nation, or one that is out of the game."""
    check_counterpart(turn, order.nation, order.command.other)


def let_proposals_lapse(turn: Turn) -> None:
    for pending in turn.game.due(*_PROPOSALS):
        pending.progress = Progress.LAPSED


def _check_ending(bond: Bond, turn: Turn, order: Order[Diplomatic]) -> None:
    if not turn.game.diplomacy.find(order.nation, order.command.other, bond):
        raise Refused("TN-07", f"{order.nation} has no {bond.lower()} with {order.command.other}")


def _end(bond: Bond, turn: Turn, orders: Sequence[Order[Diplomatic]]) -> None:
    """All are checked first, so that both sides can end the same treaty."""
    noun = bond.lower()
    for order in list(turn.lawful(orders, partial(_check_ending, bond))):
        nation, other = order.nation, order.command.other
        if not turn.fails_by_ruling(order):
            if turn.game.diplomacy.end(nation, other, bond, turn.game.turn):
                story = f"{nation} ends its {noun} with {other}"
                turn.tell(Topic.DIPLOMACY, "TN-07", story, nation, names=(other,))
            turn.settle(order, Status.DONE, f"The {noun} with {other} is over")


def _check_peace(turn: Turn, order: Order[MakePeace]) -> Proposal:
    if not turn.game.diplomacy.at_war(order.nation, order.command.other):
        raise Refused("TN-07", f"{order.nation} is not at war with {order.command.other}")
    check_other(turn, order)
    return Proposal(Awaited.PEACE, order.nation, order.command.other)


def _make_peace(turn: Turn, word: Proposal) -> str:
    for bond in (Bond.WAR, Bond.PEACE):
        turn.game.diplomacy.end(word.nation, word.other, bond, turn.game.turn)
    turn.game.diplomacy.begin(word.nation, word.other, Bond.PEACE, turn.game.turn)
    return turn.announce(PeaceMade(parties=(word.nation, word.other)))


def _check_alliance(turn: Turn, order: Order[Ally]) -> Proposal | str:
    diplomacy, nation, other = turn.game.diplomacy, order.nation, order.command.other
    if diplomacy.at_war(nation, other) and not diplomacy.allied(nation, other):
        forbid(order, "TN-07", f"{nation} is at war with {other}. Make peace first")
    check_other(turn, order)
    if diplomacy.allied(nation, other):
        return f"{nation} and {other} are already allies"
    return Proposal(Awaited.ALLIANCE, nation, other)


def _ally(turn: Turn, word: Proposal) -> str:
    turn.game.diplomacy.end(word.nation, word.other, Bond.WAR, turn.game.turn)
    turn.game.diplomacy.begin(word.nation, word.other, Bond.ALLIANCE, turn.game.turn)
    return turn.announce(AllianceFormed(parties=(word.nation, word.other)))


def _check_cession(turn: Turn, order: Order[Cede | AcceptCession]) -> Proposal:
    land, giving = turn.game.territories[order.command.territory], isinstance(order.command, Cede)
    other = order.command.other or land.owner
    giver = order.nation if giving else other
    if not land.owner or land.owner != giver:
        holder = f", but by {land.owner}" if land.owner else ""
        raise Refused("TN-07", f"{land.name} is not held by {giver or 'any nation'}{holder}")
    check_counterpart(turn, order.nation, other)
    kind = Awaited.CESSION if giving else Awaited.ACCEPTANCE
    return Proposal(kind, order.nation, other, land.name)


def _cede(turn: Turn, word: Proposal) -> str:
    _, giver, taker, name = word if word.kind is Awaited.CESSION else word.answer
    if (land := turn.game.territories[name]).owner != giver:
        raise Refused("TN-07", f"{name} has already gone to {land.owner}")
    story = f"{giver} cedes {name} to {taker}"
    hand_over(turn, land, taker, Means.CESSION, "TN-07", story)
    return story


def _cede_land(turn: Turn, orders: Sequence[Order[Cede | AcceptCession]]) -> None:
    """Givers speak first, so that their own sequence settles a territory promised twice."""
    in_turn = sorted(orders, key=lambda order: isinstance(order.command, AcceptCession))
    conclude(turn, hear(turn, in_turn, _check_cession), _cede)


_ALLIANCE_WORDS = "alliance|ally|allied"
LEAVE_ALLIANCE = OrderKind(
    LeaveAlliance,
    senses=(Sense("leave alliance with {nation}", TO_END, _ALLIANCE_WORDS, keeps=TREATY_WORDS),),
    wordings=(form(f"{END} alliance with {OTHER}", LeaveAlliance),),
    examples={"leave alliance with Chile": "One nation's word is enough."},
    choices=each_other_nation(LeaveAlliance),
    check=partial(_check_ending, Bond.ALLIANCE),
    step=Step.ENDINGS,
    carry_out=partial(_end, Bond.ALLIANCE),
)
END_TRADE = OrderKind(
    EndTrade,
    senses=(
        Sense(
            "end trade with {nation}",
            f"{TO_END}|embargo",
            "trade|commerce|commercial|embargo",
            keeps=TREATY_WORDS,
        ),
    ),
    wordings=(form(f"{END} (trade|trading) [deal|agreement] with {OTHER}", EndTrade),),
    examples={"end trade with Chile": "One nation's word is enough."},
    choices=each_other_nation(EndTrade),
    check=partial(_check_ending, Bond.TRADE),
    step=Step.ENDINGS,
    carry_out=partial(_end, Bond.TRADE),
)
MAKE_PEACE = OrderKind(
    MakePeace,
    senses=(
        Sense(
            "make peace with {nation}",
            f"{TO_AGREE}|sue",
            "peace|ceasefire|cease fire|armistice|truce",
            bare=True,
            hints=WISHES,
            keeps=TREATY_WORDS,
        ),
        Sense("make peace with {nation}", TO_END, "war|hostilities"),
    ),
    wordings=(
        form(f"({PROPOSE}|sue for) (peace [treaty]|ceasefire) ({WITH}|to|from) {OTHER}", MakePeace),
        form(f"accept {OTHER} [(offer|proposal) of] peace [offer|proposal]", MakePeace),
        form(f"(end|stop) {THE} war (with|against) {OTHER}", MakePeace),
    ),
    examples={"make peace with Brazil": "Both nations must order it, in this turn or the next."},
    choices=each_other_nation(MakePeace),
    check=_check_peace,
    step=Step.TREATIES,
    carry_out=lambda turn, orders: conclude(turn, hear(turn, orders, _check_peace), _make_peace),
)
ALLY = OrderKind(
    Ally,
    senses=(
        Sense(
            "ally with {nation}",
            f"ally|{TO_AGREE}|become|team up",
            _ALLIANCE_WORDS,
            bare=True,
            hints=WISHES,
            keeps=TREATY_WORDS,
        ),
    ),
    wordings=(
        form(f"(ally [ourselves] | {PROPOSE} alliance) [{WITH}|to|from] {OTHER}", Ally),
        form(f"accept {OTHER} [(offer|proposal) of] alliance [offer|proposal]", Ally),
    ),
    examples={"ally with Chile": "Both nations must order it, in this turn or the next."},
    choices=each_other_nation(Ally),
    check=_check_alliance,
    step=Step.TREATIES,
    carry_out=lambda turn, orders: conclude(turn, hear(turn, orders, _check_alliance), _ally),
)
CEDE = OrderKind(
    Cede,
    senses=(
        Sense(
            "cede {land} to {receiver}",
            "cede|give|hand|transfer|surrender|return|yield|relinquish|grant|sign over",
            hints="yours|have",
        ),
    ),
    wordings=(
        form(f"(cede|give|hand over|hand|surrender|transfer) {{territory}} {TO} {OTHER}", Cede),
    ),
    examples={"cede Peru to Chile": "The other nation answers: accept Peru."},
    choices=lambda game, nation: (
        Cede(land.name, other)
        for land in game.holdings()[nation.name]
        for other in sorted(game.neighbours(land))
    ),
    check=_check_cession,
    step=Step.CESSIONS,
    carry_out=_cede_land,
)
ACCEPT_CESSION = OrderKind(
    AcceptCession,
    senses=(Sense("accept {land}[ from {seller}]", "accept|cession", hints="receive"),),
    wordings=(form(f"accept [[the] cession of] {{territory}} [from {OTHER}]", AcceptCession),),
    examples={"accept Peru": "Takes land that is ceded."},
    choices=lambda game, nation: (
        AcceptCession(p.subject) for p in game.waiting(Awaited.CESSION) if p.other == nation.name
    ),
    check=_check_cession,
    step=Step.CESSIONS,
    carry_out=_cede_land,
)
