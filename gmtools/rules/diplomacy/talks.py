"""TN-07: how two nations agree, in one turn or across several, on any kind of treaty."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from gmtools.model.commands import Command
from gmtools.model.events import Topic
from gmtools.model.game import Awaited, Pending, Progress
from gmtools.model.orders import Order, Status
from gmtools.rules.state import Refused, Turn

_ANSWER = {
    Awaited.ALLIANCE: Awaited.ALLIANCE,
    Awaited.PEACE: Awaited.PEACE,
    Awaited.TRADE: Awaited.TRADE,
    Awaited.APPLICATION: Awaited.INVITATION,
    Awaited.INVITATION: Awaited.APPLICATION,
    Awaited.CESSION: Awaited.ACCEPTANCE,
    Awaited.ACCEPTANCE: Awaited.CESSION,
}


class Word(NamedTuple):
    """One nation's half of a treaty."""

    kind: Awaited
    nation: str
    other: str
    subject: str = ""

    @property
    def answer(self) -> "Word":
        return Word(_ANSWER[self.kind], self.other, self.nation, self.subject)


@dataclass
class Talks:
    """The words given this turn for one kind of treaty."""

    turn: Turn
    orders: dict[Word, list[Order[Command]]] = field(default_factory=dict)

    def hear(self, order: Order[Command], word: Word) -> None:
        check_counterpart(self.turn, word.nation, word.other)
        if not self.turn.fails_by_ruling(order):
            self.orders.setdefault(word, []).append(order)

    def conclude(self, sign: Callable[[Word], str], proposal: Callable[[Word], str]) -> None:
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
        self, word: Word, orders: list[Order[Command]], story: str, earlier: Pending | None
    ) -> None:
        game = self.turn.game
        due = game.turn + game.rules.treaties.patience
        if earlier:
            earlier.due = due
        else:
            game.pending.append(Pending(due, word.nation, word.kind, word.subject, word.other))
        self.turn.tell(Topic.DIPLOMACY, "TN-07", story, word.nation)
        for order in orders:
            result = f"Proposed. {word.other} has until turn {due} to agree (TN-07)"
            self.turn.settle(order, Status.PARTIAL, result)


def check_counterpart(turn: Turn, nation: str, other: str) -> None:
    if nation == other:
        raise Refused("TN-07", f"{nation} names itself")
    if not turn.game.nations[other].in_play:
        raise Refused("TN-12", f"{other} is out of the game")


def _open_words(turn: Turn) -> Iterator[tuple[Word, Pending]]:
    for pending in turn.game.waiting(*_ANSWER):
        if pending.due >= turn.game.turn:
            yield Word(pending.kind, pending.nation, pending.other, pending.subject), pending


def announce(turn: Turn, story: str) -> str:
    turn.tell(Topic.DIPLOMACY, "TN-07", story)
    return story


def let_proposals_lapse(turn: Turn) -> None:
    for pending in turn.game.waiting(*_ANSWER):
        if pending.due <= turn.game.turn:
            pending.progress = Progress.LAPSED
