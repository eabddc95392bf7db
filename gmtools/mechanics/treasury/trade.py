"""MG-04 to MG-06: making trade deals."""

from gmtools import english
from gmtools.core.game import Awaited, Game, Pending, Progress
from gmtools.core.grammar import OTHER, form
from gmtools.core.order_kinds import OrderKind, Step, each_other_nation
from gmtools.core.orders import Order
from gmtools.core.relations import Bond
from gmtools.core.senses import TO_AGREE, TREATY_WORDS, WISHES, Sense
from gmtools.core.systems import System
from gmtools.core.turn_context import Refused, Turn, forbid, grouped
from gmtools.mechanics.blocs import permissions
from gmtools.mechanics.diplomacy.treaties import (
    Diplomatic,
    Proposal,
    TreatySigned,
    check_counterpart,
    conclude,
    hear,
)


class TradeOpened(TreatySigned):
    weight, wording = 12, "{parties} open trade"


class Trade(Diplomatic):
    wording = "trade with"
    needs = System.TREASURY


def share_a_border(game: Game, nation: str, other: str) -> bool:
    """By land, or by a sea zone on which both have a coast."""
    reach = {
        name for land in game.territories.values() if land.owner == nation for name in land.borders
    }
    return any(
        place.owner == other or (place.is_sea and other in game.neighbours(place))
        for place in map(game.territories.__getitem__, reach)
    )


def _is_allowed(turn: Turn, nation: str, other: str) -> bool:
    """The GM's `allow` on either side's order clears the whole deal."""
    return any(
        order.ruling.allow and not order.ruling.skip and order.command.other == two
        for one, two in ((nation, other), (other, nation))
        for order in turn.orders_of(one, Trade)
    )


def _check_trade(turn: Turn, order: Order[Trade]) -> Proposal | str:
    game, nation, other = turn.game, order.nation, order.command.other
    check_counterpart(turn, nation, other)
    if game.diplomacy.find(nation, other, Bond.TRADE):
        return f"{nation} and {other} already trade"
    if game.diplomacy.at_war(nation, other):
        raise Refused("MG-06", f"{nation} is at war with {other}")
    if not _is_allowed(turn, nation, other):
        _check_pair(game, order)
    return Proposal(Awaited.TRADE, nation, other)


def _make_deals(turn: Turn, orders: list[Order[Trade]]) -> None:
    game, talks = turn.game, hear(turn, orders, _check_trade)
    forced = {(o.nation, o.command.other) for o in orders if o.forced_by}
    # TN-02: a nation with too many suitors keeps those that it named first.
    by_nation = grouped(talks, lambda word: word.nation).values()
    places = {word: place for words in by_nation for place, word in enumerate(words)}
    ranked = sorted(talks, key=lambda word: max(places[word], places.get(word.answer, 0)))

    def sign(turn: Turn, word: Proposal) -> str:
        if not _is_allowed(turn, word.nation, word.other):
            _check_room(game, word.nation, word.other)
            sides = {(word.nation, word.other), (word.other, word.nation)}
            for permission in _permissions(game, sides - forced):
                permission.progress = Progress.DONE
        game.diplomacy.begin(word.nation, word.other, Bond.TRADE, game.turn)
        return turn.announce(TradeOpened(parties=(word.nation, word.other)))

    conclude(turn, {word: talks[word] for word in ranked}, sign)


def _check_pair(game: Game, order: Order[Trade]) -> None:
    nation, other = order.nation, order.command.other
    peace = game.diplomacy.find(nation, other, Bond.PEACE)
    if peace and peace.since is not None:
        first = peace.since + game.rules.treasury.grudge + 1
        if game.turn < first:
            reason = f"After their war, {nation} and {other} cannot trade before turn {first}"
            forbid(order, "MG-06", reason)
    if not share_a_border(game, nation, other):
        forbid(order, "MG-04", f"{nation} and {other} share no border by land or sea")


def _check_room(game: Game, *nations: str) -> None:
    most = game.rules.treasury.partners
    for nation in nations:
        if len(game.diplomacy.partners(nation, Bond.TRADE)) >= most:
            raise Refused("MG-04", f"{nation} already has {english.count(most, 'trade partner')}")


def check_signing(game: Game, nation: str, other: str) -> None:
    """Raise Refused if the two could not sign now, though both gave their word."""
    _check_room(game, nation, other)
    _permissions(game, {(nation, other), (other, nation)})


def _permissions(game: Game, sides: set[tuple[str, str]]) -> list[Pending]:
    """MG-05: across blocs, each side that has a leader other than itself needs its word."""
    given = {
        one: permissions.held(game, one, Awaited.MAY_TRADE, two)
        for one, two in sorted(sides)
        if game.ruler_of(one) not in ("", one, game.leader_of(two))
    }
    lacking = [one for one, permission in given.items() if not permission]
    if needs := [f"{one} needs the permission of {game.leader_of(one)}" for one in lacking]:
        raise Refused("MG-05", f"To trade across blocs, {english.join(needs)}")
    return list(filter(None, given.values()))


TRADE = OrderKind(
    Trade,
    senses=(
        Sense(
            "trade with {nation}",
            f"trade|{TO_AGREE}",
            "trade|commerce|commercial",
            bare=True,
            hints=WISHES,
            keeps=TREATY_WORDS,
        ),
    ),
    wordings=(
        form(
            "[open|start|begin|establish|sign|propose|accept|offer] [a] trade"
            f" [deal|agreement|route] (with|to|from) {OTHER}",
            Trade,
        ),
    ),
    examples={"trade with Chile": "Both nations must order it, in this turn or the next."},
    choices=each_other_nation(Trade),
    check=_check_trade,
    step=Step.TRADE,
    carry_out=_make_deals,
)
