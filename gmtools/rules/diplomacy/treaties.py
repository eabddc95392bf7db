"""TN-07: alliance, peace and cession, which need the orders of both nations."""

from gmtools.model.commands.diplomacy import AcceptCession, Ally, Cede, MakePeace
from gmtools.model.diplomacy import Bond
from gmtools.model.events import Means
from gmtools.model.game import Awaited
from gmtools.model.orders import Order, Status
from gmtools.rules import territory
from gmtools.rules.diplomacy.talks import Talks, Word, announce
from gmtools.rules.state import Refused, Turn, forbid


def make_peace(turn: Turn) -> None:
    diplomacy, talks = turn.game.diplomacy, Talks(turn)
    for order in turn.open_orders(MakePeace):
        with turn.judging(order):
            if not diplomacy.at_war(order.nation, order.command.other):
                raise Refused("TN-07", f"{order.nation} is not at war with {order.command.other}")
            talks.hear(order, Word(Awaited.PEACE, order.nation, order.command.other))

    def sign(word: Word) -> str:
        for bond in (Bond.WAR, Bond.PEACE):
            diplomacy.end(word.nation, word.other, bond, turn.game.turn)
        diplomacy.begin(word.nation, word.other, Bond.PEACE, turn.game.turn)
        return announce(turn, f"{word.nation} and {word.other} make peace")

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
            talks.hear(order, Word(Awaited.ALLIANCE, nation, other))

    def sign(word: Word) -> str:
        diplomacy.end(word.nation, word.other, Bond.WAR, turn.game.turn)
        diplomacy.begin(word.nation, word.other, Bond.ALLIANCE, turn.game.turn)
        return announce(turn, f"{word.nation} and {word.other} form an alliance")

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
            talks.hear(order, Word(kind, order.nation, other, land.name))

    def sign(word: Word) -> str:
        _, giver, taker, name = word if word.kind is Awaited.CESSION else word.answer
        if territories[name].owner != giver:
            raise Refused("TN-07", f"{name} has already gone to {territories[name].owner}")
        story = f"{giver} cedes {name} to {taker}"
        territory.hand_over(turn, territories[name], taker, Means.CESSION, "TN-07", story)
        return story

    def proposal(word: Word) -> str:
        if word.kind is Awaited.CESSION:
            return f"{word.nation} offers to cede {word.subject} to {word.other}"
        return f"{word.nation} asks {word.other} to cede {word.subject}"

    talks.conclude(sign, proposal)
