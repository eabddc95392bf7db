"""TN-07: how two nations agree, in one turn or two, on an alliance, a peace or a cession."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from gmtools.core import territory
from gmtools.core.events import Means, News, Topic
from gmtools.core.game import Awaited, Pending, Progress
from gmtools.core.orders import Command, Order, Status
from gmtools.core.relations import Bond
from gmtools.core.turn_context import Refused, Turn, forbid
from gmtools.mechanics.diplomacy.orders import AcceptCession, Ally, Cede, MakePeace

_ANSWER = {
    Awaited.ALLIANCE: Awaited.ALLIANCE,
    Awaited.PEACE: Awaited.PEACE,
    Awaited.TRADE: Awaited.TRADE,
    Awaited.APPLICATION: Awaited.INVITATION,
    Awaited.INVITATION: Awaited.APPLICATION,
    Awaited.CESSION: Awaited.ACCEPTANCE,
    Awaited.ACCEPTANCE: Awaited.CESSION,
}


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
        return Proposal(_ANSWER[self.kind], self.other, self.nation, self.subject)


@dataclass
class Talks:
    """The words given this turn for one kind of treaty."""

    turn: Turn
    orders: dict[Proposal, list[Order[Command]]] = field(default_factory=dict)

    def hear(self, order: Order[Command], word: Proposal) -> None:
        check_counterpart(self.turn, word.nation, word.other)
        if not self.turn.fails_by_ruling(order):
            self.orders.setdefault(word, []).append(order)

    def conclude(
        self, sign: Callable[[Proposal], str], proposal: Callable[[Proposal], str]
    ) -> None:
        """Sign each treaty that has both words, and leave the other words open."""
        earlier = dict(_open_words(self.turn))
        while self.orders:
            word = next(iter(self.orders))
            orders = self.orders.pop(word)
            answered = word.answer in self.orders or word.answer in earlier
            if not answered and not any(order.ruling.forced for order in orders):
                self._leave_open(word, orders, proposal(word), earlier.get(word))
                continue
            orders += self.orders.pop(word.answer, [])
            try:
                result = sign(word)
            except Refused as refusal:
                for order in orders:
                    self.turn.refuse(order, refusal)
                continue
            for pending in filter(None, (earlier.get(word), earlier.get(word.answer))):
                pending.progress = Progress.DONE
            for order in orders:
                self.turn.settle(order, Status.DONE, result)

    def _leave_open(
        self, word: Proposal, orders: list[Order[Command]], story: str, earlier: Pending | None
    ) -> None:
        game = self.turn.game
        due = game.turn + game.rules.treaties.patience
        if earlier:
            earlier.due = due
        else:
            game.pending.append(Pending(due, word.nation, word.kind, word.subject, word.other))
        self.turn.tell(Topic.DIPLOMACY, "TN-07", story, word.nation)
        for order in orders:
            wait = f"{word.other} has until turn {due} to agree (TN-07)."
            self.turn.settle(order, Status.PARTIAL, f"Proposed. {wait}", briefly=("proposed", wait))


def check_counterpart(turn: Turn, nation: str, other: str) -> None:
    if nation == other:
        raise Refused("TN-07", f"{nation} names itself")
    if not turn.game.nations[other].in_play:
        raise Refused("TN-12", f"{other} is out of the game")


def _open_words(turn: Turn) -> Iterator[tuple[Proposal, Pending]]:
    for pending in turn.game.waiting(*_ANSWER):
        if pending.due >= turn.game.turn:
            yield Proposal(pending.kind, pending.nation, pending.other, pending.subject), pending


def let_proposals_lapse(turn: Turn) -> None:
    for pending in turn.game.waiting(*_ANSWER):
        if pending.due <= turn.game.turn:
            pending.progress = Progress.LAPSED


def make_peace(turn: Turn) -> None:
    diplomacy, talks = turn.game.diplomacy, Talks(turn)
    for order in turn.open_orders(MakePeace):
        with turn.judging(order):
            if not diplomacy.at_war(order.nation, order.command.other):
                raise Refused("TN-07", f"{order.nation} is not at war with {order.command.other}")
            talks.hear(order, Proposal(Awaited.PEACE, order.nation, order.command.other))

    def sign(word: Proposal) -> str:
        for bond in (Bond.WAR, Bond.PEACE):
            diplomacy.end(word.nation, word.other, bond, turn.game.turn)
        diplomacy.begin(word.nation, word.other, Bond.PEACE, turn.game.turn)
        return turn.announce(PeaceMade(parties=(word.nation, word.other)))

    talks.conclude(sign, lambda word: f"{word.nation} offers peace to {word.other}")


def form_alliances(turn: Turn) -> None:
    diplomacy, talks = turn.game.diplomacy, Talks(turn)
    for order in turn.open_orders(Ally):
        nation, other = order.nation, order.command.other
        with turn.judging(order):
            if diplomacy.allied(nation, other):
                turn.settle(order, Status.DONE, f"{nation} and {other} are already allies")
                continue
            if diplomacy.at_war(nation, other):
                forbid(order, "TN-07", f"{nation} is at war with {other}")
            talks.hear(order, Proposal(Awaited.ALLIANCE, nation, other))

    def sign(word: Proposal) -> str:
        diplomacy.end(word.nation, word.other, Bond.WAR, turn.game.turn)
        diplomacy.begin(word.nation, word.other, Bond.ALLIANCE, turn.game.turn)
        return turn.announce(AllianceFormed(parties=(word.nation, word.other)))

    talks.conclude(sign, lambda word: f"{word.nation} proposes an alliance to {word.other}")


def cede_land(turn: Turn) -> None:
    territories, talks = turn.game.territories, Talks(turn)
    # Givers speak first, so that their own sequence settles a territory promised twice.
    orders: list[Order[Cede | AcceptCession]] = [*turn.open_orders(Cede)]
    orders += turn.open_orders(AcceptCession)
    for order in orders:
        land, giving = territories[order.command.territory], isinstance(order.command, Cede)
        other = order.command.other or land.owner
        with turn.judging(order):
            giver = order.nation if giving else other
            if not land.owner or land.owner != giver:
                raise Refused("TN-07", f"{land.name} is not held by {giver or 'any nation'}")
            kind = Awaited.CESSION if giving else Awaited.ACCEPTANCE
            talks.hear(order, Proposal(kind, order.nation, other, land.name))

    def sign(word: Proposal) -> str:
        _, giver, taker, name = word if word.kind is Awaited.CESSION else word.answer
        if territories[name].owner != giver:
            raise Refused("TN-07", f"{name} has already gone to {territories[name].owner}")
        story = f"{giver} cedes {name} to {taker}"
        territory.hand_over(turn, territories[name], taker, Means.CESSION, "TN-07", story)
        return story

    def proposal(word: Proposal) -> str:
        if word.kind is Awaited.CESSION:
            return f"{word.nation} offers to cede {word.subject} to {word.other}"
        return f"{word.nation} asks {word.other} to cede {word.subject}"

    talks.conclude(sign, proposal)
