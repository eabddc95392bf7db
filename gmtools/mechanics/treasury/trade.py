"""MG-04 to MG-06: making trade deals."""

from collections import Counter

from gmtools import english
from gmtools.core.game import Awaited, Game, Progress
from gmtools.core.orders import Status
from gmtools.core.relations import Bond
from gmtools.core.systems import System
from gmtools.core.turn_context import Refused, Turn
from gmtools.core.wordings import OTHER, form
from gmtools.mechanics.blocs import permissions
from gmtools.mechanics.diplomacy.orders import Diplomatic
from gmtools.mechanics.diplomacy.treaties import Proposal, Talks, TreatySigned, check_counterpart


class TradeOpened(TreatySigned):
    weight, wording = 12, "{parties} open trade"


class Trade(Diplomatic):
    wording = "trade with"
    needs = System.TREASURY


TRADE_FORMS = (
    form(
        "[open|start|begin|establish|sign|propose|accept|offer] [a] trade [deal|agreement|route]"
        f" (with|to|from) {OTHER}",
        Trade,
    ),
)


def share_a_border(game: Game, nation: str, other: str) -> bool:
    """By land, or by a sea zone on which both have a coast."""
    reach = {
        name for land in game.territories.values() if land.owner == nation for name in land.borders
    }
    return any(
        place.owner == other or (place.is_sea and other in game.neighbours(place))
        for place in map(game.territories.__getitem__, reach)
    )


def make_deals(turn: Turn) -> None:
    """The GM's `allow` on either side's order clears the whole deal."""
    game, talks, orders = turn.game, Talks(turn), turn.open_orders(Trade)
    allowed = {frozenset((o.nation, o.command.other)) for o in orders if o.ruling.allow}
    forced = {(o.nation, o.command.other) for o in orders if o.forced_by}
    for order in orders:
        nation, other = order.nation, order.command.other
        with turn.judging(order):
            check_counterpart(turn, nation, other)
            if game.diplomacy.find(nation, other, Bond.TRADE):
                turn.settle(order, Status.DONE, f"{nation} and {other} already trade")
                continue
            if game.diplomacy.at_war(nation, other):
                raise Refused("MG-06", f"{nation} is at war with {other}")
            if {nation, other} not in allowed:
                _check_pair(game, nation, other)
            talks.hear(order, Proposal(Awaited.TRADE, nation, other))
    _put_first_choices_first(talks)

    def sign(word: Proposal) -> str:
        if {word.nation, word.other} not in allowed:
            _check_room(game, word.nation, word.other)
            sides = {(word.nation, word.other), (word.other, word.nation)}
            _use_permissions(game, sides - forced)
        game.diplomacy.begin(word.nation, word.other, Bond.TRADE, game.turn)
        return turn.announce(TradeOpened(parties=(word.nation, word.other)))

    talks.conclude(sign, lambda word: f"{word.nation} proposes trade to {word.other}")


def _put_first_choices_first(talks: Talks) -> None:
    """TN-02: a nation with too many suitors keeps those that it named first."""
    seen, places = Counter[str](), {}
    for word in talks.orders:
        places[word] = seen[word.nation]
        seen[word.nation] += 1
    ranked = sorted(places, key=lambda word: max(places[word], places.get(word.answer, 0)))
    talks.orders = {word: talks.orders[word] for word in ranked}


def _check_pair(game: Game, nation: str, other: str) -> None:
    peace = game.diplomacy.find(nation, other, Bond.PEACE)
    if peace and peace.since is not None:
        first = peace.since + game.rules.treasury.grudge + 1
        if game.turn < first:
            reason = f"After their war, {nation} and {other} cannot trade before turn {first}"
            raise Refused("MG-06", reason)
    if not share_a_border(game, nation, other):
        raise Refused("MG-04", f"{nation} and {other} share no border by land or sea")


def _check_room(game: Game, *nations: str) -> None:
    most = game.rules.treasury.partners
    for nation in nations:
        if len(game.diplomacy.partners(nation, Bond.TRADE)) >= most:
            raise Refused("MG-04", f"{nation} already has {english.count(most, 'trade partner')}")


def _use_permissions(game: Game, sides: set[tuple[str, str]]) -> None:
    """MG-05: across blocs, each side that has a leader other than itself needs its word."""
    given = {
        one: permissions.held(game, one, Awaited.MAY_TRADE, two)
        for one, two in sorted(sides)
        if game.leader_of(one) not in ("", one, game.leader_of(two))
    }
    lacking = [one for one, permission in given.items() if not permission]
    if needs := [f"{one} needs the permission of {game.leader_of(one)}" for one in lacking]:
        raise Refused("MG-05", f"To trade across blocs, {english.join(needs)}")
    for permission in filter(None, given.values()):
        permission.progress = Progress.DONE
