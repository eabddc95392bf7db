"""CW-22: offers of IP to neutrals, paid for in the economy stage and settled in the last."""

from dataclasses import dataclass, field

from gmtools import english
from gmtools.core import accounts
from gmtools.core.adjusted import Adjusted, adjust
from gmtools.core.dice import RollWording
from gmtools.core.events import EVERYONE, GM_ONLY, Bid, Means, Topic
from gmtools.core.game import Game, Territory
from gmtools.core.grammar import IP, REST, TO, WITH, form, incomplete
from gmtools.core.order_kinds import OrderKind, Step, each_territory
from gmtools.core.orders import Command, Order, Purchase, Quoted, Ruling, Status, ruling_on
from gmtools.core.own_state import Adjustable
from gmtools.core.records import Pledge
from gmtools.core.rule_values.economy import ExpansionRules
from gmtools.core.senses import TO_CLAIM, TO_GIVE, TO_PAY, Sense
from gmtools.core.systems import System
from gmtools.core.territory import hand_over
from gmtools.core.turn_context import Refused, Turn, forbid

_OFFERS = "{nation} offers {amount} to {territory}"
_ROLLED = "Rolled {roll} on d100, needing {needed} or less{modifier}"
_ANSWER = "{working}: {territory} {outcome}"
_ACCEPTS, _WILLING, _DECLINES = "accepts", "is willing", "declines"
_UNTOLD = "Rolled {roll} on d100, against a hidden chance{modifier}"
for _rolled in (_ROLLED, _UNTOLD):
    RollWording(
        f"{_OFFERS}. {_ANSWER.replace('{working}', _rolled)}",
        streams=("offer",),
        successes=(_ACCEPTS, _WILLING),
        failures=(_DECLINES,),
    )


class Offer(Purchase, Quoted):
    territory: str
    ip: int | None = None

    rolls_dice = True

    @property
    def rest(self) -> bool:
        return self.ip is None

    def __str__(self) -> str:
        amount = "rest on offer" if self.ip is None else f"offer {self.quote(self.ip)}"
        return f"{amount} to {self.territory}"


def bought_chance(ip: int, rules: ExpansionRules) -> int:
    """Each IP offered adds to the chance, up to a cap."""
    return min(ip * rules.chance_per_ip, rules.max_chance)


def offer_chance(game: Game, suit: "Suit", land: Territory) -> Adjusted:
    """The GM's modifiers come on top."""
    bought = bought_chance(suit.ip, game.rules.expansion)
    return adjust(game, Adjustable.OFFER_CHANCE, suit.nation, bought, place=land.name)


def most_useful_ip(rules: ExpansionRules) -> int:
    return -(-rules.max_chance // rules.chance_per_ip) if rules.chance_per_ip else 0


def _check_offer(turn: Turn, order: Order[Offer]) -> int:
    """Returns how much more the nation can usefully offer to that land."""
    game, rules, money = turn.game, turn.game.rules.expansion, turn.game.money
    land = game.territories[order.command.territory]
    if land.is_sea or land.owner:
        what = "a sea zone" if land.is_sea else f"held by {land.owner}"
        raise Refused("CW-22", f"{land.name} is {what}, and only a neutral takes offers")
    if not game.switches.expansion:
        forbid(order, "CW-22", "This game has no expansion into neutral land")
    if rules.offer_needs_border and order.nation not in game.neighbours(land):
        forbid(order, "CW-22", f"{land.name} does not border {order.nation}")
    cap = most_useful_ip(rules)
    made = (p for p in turn.memo.pledges if (p.nation, p.territory) == (order.nation, land.name))
    if (room := cap - sum(pledge.ip for pledge in made)) <= 0:
        raise Refused("CW-22", f"No more than {money(cap)} can go to {land.name}", private=True)
    return room


def _pledge(turn: Turn, order: Order[Offer]) -> None:
    land, money = turn.game.territories[order.command.territory], turn.game.money
    wanted = order.command.ip or max(1, accounts.balance(turn, order.nation))
    ip, cap = min(wanted, _check_offer(turn, order)), most_useful_ip(turn.game.rules.expansion)
    accounts.pay(turn, order, ip, "CW-22", f"an offer to {land.name}")
    cut = f" The offer was cut to {money(ip)}: no more than {cap} count (CW-22)." * (ip < wanted)
    pledge = Pledge(order.key, order.nation, land.name, ip, order.secret, str(order.ruling), cut)
    turn.memo.pledges.append(pledge)
    turn.settle(order, None, f"Paid {money(ip)}; the answer comes in the expansion stage.{cut}")


@dataclass
class Suit:
    """All that one nation has offered to one territory.

    If only some of it is secret, `shown` is the rest, which is all that the public hears of.
    """

    nation: str
    offers: list[tuple[Pledge, Order[Command]]]
    odds: Adjusted = field(default_factory=Adjusted)
    chance: int = 0
    roll: int | None = None
    shown: "Suit | None" = None

    @property
    def ip(self) -> int:
        return sum(pledge.ip for pledge, _ in self.offers)

    @property
    def secret(self) -> bool:
        return any(pledge.secret for pledge, _ in self.offers)

    @property
    def orders(self) -> list[Order[Command]]:
        return [order for _, order in self.offers]

    @property
    def ruling(self) -> Ruling:
        return ruling_on(self.orders)

    @property
    def succeeds(self) -> bool:
        if self.shown and self.shown.decides:
            return self.shown.succeeds
        return bool(self.ruling.forced) if self.roll is None else self.roll <= self.chance

    @property
    def decides(self) -> bool:
        """Whether this open part leaves nothing for a secret one to do."""
        return self.succeeds or self.ruling.forced is False


def _answer_all(turn: Turn, offers: list[Order[Offer]]) -> None:
    orders = {order.key: order for order in offers}
    suits: dict[str, dict[str, Suit]] = {}
    for paid in turn.memo.pledges:
        order = orders.get(paid.order)
        if order and order.ruling.skip:
            turn.settle(order, Status.SKIPPED, "The GM ruled to skip it, once paid for (TN-06)")
        elif order:
            rivals = suits.setdefault(paid.territory, {})
            rivals.setdefault(paid.nation, Suit(paid.nation, [])).offers.append((paid, order))
    for name in sorted(suits):
        _answer(turn, turn.game.territories[name], list(suits[name].values()))


def _answer(turn: Turn, land: Territory, suits: list[Suit]) -> None:
    live = []
    for suit in suits:
        if suit.secret and (seen := [offer for offer in suit.offers if not offer[0].secret]):
            suit.shown = Suit(suit.nation, seen)
        if land.owner:
            _report(turn, land, suit, lapse=f"{land.owner} has taken {land.name}")
        elif not turn.game.nations[suit.nation].in_play:
            _report(turn, land, suit, lapse=f"{suit.nation} is out of the game")
        else:
            _roll(turn, land, suit)
            live.append(suit)
    winner = _winner(turn, land, [suit for suit in live if suit.succeeds])
    for suit in live:
        _report(turn, land, suit, winner.nation if winner else "")
    if winner:
        in_the_open = winner.shown.succeeds if winner.shown else not winner.secret
        means = Means.OFFER if in_the_open else Means.UNTOLD
        story = f"{land.name} joins {winner.nation}"
        hand_over(turn, land, winner.nation, means, "CW-22", story)


def _roll(turn: Turn, land: Territory, suit: Suit) -> None:
    """TN-10: an open part rolls as if it were all. If it misses, a secret die makes up the odds."""
    ruling, missed = suit.ruling, 0
    suit.odds = offer_chance(turn.game, suit, land)
    suit.chance = max(0, min(int(suit.odds.value) + ruling.modifier, 100))
    if suit.shown:
        _roll(turn, land, suit.shown)
        if suit.shown.decides:
            return
        missed = suit.shown.chance
    if ruling.forced is None:
        identity = ("offer", suit.nation, land.name)
        dice = turn.dice.stream(
            *identity, secret=suit.secret, rerolls=ruling.rerolls, orders=suit.orders
        )
        suit.roll = missed + dice.roll(100 - missed)


def _winner(turn: Turn, land: Territory, successes: list[Suit]) -> Suit | None:
    """The GM's choice, then the largest offer, then the die."""
    if not successes:
        return None
    best = max((suit.ruling.forced is True, suit.ip) for suit in successes)
    tied = {s.nation: s for s in successes if (s.ruling.forced is True, s.ip) == best}
    secret = any(suit.secret for suit in tied.values())
    drawn = turn.dice.drawn_order(
        tied, "offer", land.name, secret=secret, orders=lambda n: tied[n].orders
    )
    return tied[drawn[0]]


def _working(suit: Suit, reader: str | None) -> str:
    if suit.shown and suit.shown.decides:
        return _working(suit.shown, reader)
    if suit.roll is None:
        return "By the GM's ruling"
    modifier = f", with the GM's {suit.ruling.modifier:+}" if suit.ruling.modifier else ""
    is_hidden = suit.odds.as_told_to(reader).hidden
    if (shown := suit.shown) and (is_hidden or shown.odds.as_told_to(reader).hidden):
        return f"{_working(shown, reader)}, and then again in secret"
    if shown:
        die = f"d{100 - shown.chance}+{shown.chance}"
        needing = f"needing {suit.chance} or less{modifier}"
        return f"{_working(shown, reader)}, and then in secret {suit.roll} on {die}, {needing}"
    wording = _UNTOLD if is_hidden else _ROLLED
    return wording.format(roll=suit.roll, needed=suit.chance, modifier=modifier)


def _verdict(land: Territory, suit: Suit, winner: str, reader: str | None) -> str:
    if not suit.succeeds:
        answer = _DECLINES
    elif winner == suit.nation:
        answer = _ACCEPTS
    else:
        answer = f"{_WILLING}, but joins {winner}"  # TN-10: with no word of why.
    told = _ANSWER.format(working=_working(suit, reader), territory=land.name, outcome=answer)
    last = suit.shown if suit.shown and suit.shown.decides else suit
    causes = "" if last.roll is None else last.odds.as_told_to(reader).after(" The chance has ")
    return english.sentence(told) + causes


def _report(turn: Turn, land: Territory, suit: Suit, winner: str = "", lapse: str = "") -> None:
    def verdict(part: Suit, reader: str | None) -> str:
        told = f"It lapses, since {lapse}" if lapse else _verdict(land, part, winner, reader)
        return english.sentence(told)

    for part in filter(None, (suit, suit.shown)):
        amount, reader = turn.game.money(part.ip), part.nation if part.secret else None
        is_hidden = part.odds.as_told_to(reader).hidden
        offer = _OFFERS.format(nation=part.nation, amount=amount, territory=land.name)
        turn.events.append(
            Bid(
                rule="CW-22",
                story=f"{english.sentence(offer)} {verdict(part, reader)}",
                audience=(part.nation,) if part.secret else EVERYONE,
                nation=part.nation,
                territory=land.name,
                means=Means.OFFER,
                chance=None if is_hidden else part.chance,
                roll=part.roll,
                won=winner == part.nation and part.succeeds,
            )
        )
        if is_hidden and part.roll is not None:
            story = f"The offer of {part.nation} to {land.name} had a chance of {part.chance}%"
            turn.tell(Topic.DIPLOMACY, "OR-11", f"{story}, with {part.odds}", part.nation, GM_ONLY)
    status = Status.DONE if winner == suit.nation else Status.FAILED
    for paid, order in suit.offers:
        turn.settle(order, status, verdict(suit, suit.nation) + paid.remark)


_TO_WIN_OVER = (
    "offer|bid|bribe|woo|court|sway|influence|persuade|win|entice|tempt|try|expansion|diplomacy"
    f"|aid|lure|annex|{TO_PAY}|{TO_GIVE}"
)
OFFER = OrderKind(
    Offer,
    senses=(
        Sense("offer {sum} to {neutral}", _TO_WIN_OVER, bare=True, hints=TO_CLAIM),
        Sense("{rest} on {neutral}", _TO_WIN_OVER, bare=True),
    ),
    wordings=(
        form(f"(offer|bid) [₪] {{ip:number}} [{IP}] [{TO}|for|in|on|:] {{territory}}", Offer),
        form(
            f"[make an] (offer|bid) ({TO}|for|on) {{territory}} [:|,|of|with] {{ip:number}} {IP}",
            Offer,
        ),
        form(f"[a] {{ip:number}} {IP} [:] (offer|bid|bribe) [{TO}|for|on] {{territory}}", Offer),
        form(f"make an offer of {{ip:number}} {IP} {TO} {{territory}}", Offer),
        form(f"(offer|bribe|court) {{territory}} [{WITH}|:|,] [₪] {{ip:number}} [{IP}]", Offer),
        form(
            f"[spend] ({{ip:number}} {IP} | ₪ {{ip:number}}) [{TO}|on|for|:] {{territory}}", Offer
        ),
        form(f"{{territory}} [:|=|<|←] {{ip:number}} {IP}", Offer),
        form(f"{REST} [[a|an] (offer|offers) {TO}] {{territory}}", Offer),
        form(f"offer [the] (rest|remainder|remaining {IP}) {TO} {{territory}}", Offer),
        incomplete(
            f"(offer|make an offer) {TO} {{territory}}",
            "this does not say how much. Write, say, offer 3 IP to {territory}.",
        ),
    ),
    examples={"offer 3 IP to Peru": "Tries to win a neutral over. The IP is spent either way."},
    needs=System.EXPANSION,
    choices=each_territory(lambda land: Offer(land, 1), own=False),
    check=_check_offer,
    price=lambda game, nation, offer: offer.ip,
    buy=_pledge,
    step=Step.OFFERS,
    carry_out=_answer_all,
)
