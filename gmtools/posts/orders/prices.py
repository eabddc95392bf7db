"""The price that players write beside a purchase, as in `2 IP - 2 armies`."""

import re
from collections.abc import Sequence
from fractions import Fraction

from gmtools.core.game import Game
from gmtools.core.money import exact
from gmtools.core.orders import Command, Purchase
from gmtools.core.systems import System
from gmtools.mechanics.dice_combat.orders import Adopt, Build
from gmtools.mechanics.diplomacy.orders import Give
from gmtools.mechanics.expansion.offers import Offer
from gmtools.mechanics.industry.income_and_shipyards import UpgradeShipyard
from gmtools.mechanics.ratio_combat.orders import Recruit
from gmtools.mechanics.satisfaction.propaganda_and_influence import Influence, Propaganda
from gmtools.mechanics.treasury.income import UpgradeEconomy
from gmtools.problems import Unreadable

_SUM = r"\d{1,3}(?:,\d{3}){1,2}|\d{1,9}(?:\.\d\d?)?"
_PRICE = rf"(?:(?P<price>{_SUM})\s?(?:ips?\b|₪|shekels?\b)|₪\s?(?P<signed>{_SUM})(?!\d))"
_PRICED = (
    re.compile(
        rf"(?:spend )?[(\[]?-?{_PRICE}[)\]]?\s*(?:[-–—:=>→|]+|on |for |to (?=[a-z]+"
        rf" ))?\s*(?P<order>.+)",
        re.IGNORECASE,
    ),
    re.compile(
        rf"(?P<order>.+?)\s?(?:[-–—:=,|(\[@→]|\.{{2,20}}|\bfor|\bat|\bwith|(?<=\s))\s?(?:(?:cost"
        rf"|costs|costing|total):? )?-?{_PRICE}"
        r"(?: (?:(?P<each>each|apiece)|total|in all))?[)\]]?",
        re.IGNORECASE,
    ),
)


def is_priced(text: str) -> bool:
    return bool(re.search(_PRICE, text, re.IGNORECASE))


def split(text: str) -> list[tuple[str, Fraction, bool]]:
    """Each way to part an order from a price before or after it, and whether that is for each."""
    if len(re.findall(_PRICE, text, re.IGNORECASE)) > 1 and re.search(r"[,;] | and ", text):
        return []
    matches = filter(None, (pattern.fullmatch(text) for pattern in _PRICED))
    return [
        (
            m["order"],
            Fraction((m["price"] or m["signed"]).replace(",", "")),
            bool(m.groupdict().get("each")),
        )
        for m in matches
    ]


def agree(commands: Sequence[Command], price: Fraction, each: bool, game: Game) -> bool:
    """Whether these have a price that can be checked. Raises Unreadable if it is another."""
    if len(commands) == 1 and isinstance(commands[0], Purchase) and commands[0].rest:
        return True  # The player's sum of what is left, which changes nothing.
    costs = [cost for command in commands if (cost := _cost(command, game)) is not None]
    if len(costs) < len(commands):
        return False
    if each:
        price *= sum(getattr(command, "count", None) or 1 for command in commands)
    if sum(costs) != price:
        raise Unreadable(
            f"this names a price of {game.money(exact(price))}, and by the rules it comes to"
            f" {game.money(exact(Fraction(sum(costs))))}. Mend the count, or take the price out."
        )
    return True


def _cost(command: Command, game: Game) -> Fraction | int | None:
    match command:
        case Build(count=int(count)):
            return count * command.unit.cost
        case Recruit(count=int(count)):
            return -(-count // command.unit.batch) * command.unit.cost
        case Offer():
            return command.ip
        case Give():
            return Fraction(command.amount)
        case Adopt():
            cost = game.upgrades[command.upgrade].cost
            return game.rules.industry.upgrade_cost if cost is None else cost
        case UpgradeShipyard():
            return game.rules.industry.shipyard_cost
    return _society_cost(command, game)


def _society_cost(command: Command, game: Game) -> Fraction | int | None:
    rules, shekels = game.rules.satisfaction, game.switches.has(System.TREASURY)
    match command:
        case UpgradeEconomy(times=int(times)):
            return times * game.rules.treasury.upgrade_cost
        case Propaganda():
            return rules.propaganda_cost if shekels else rules.propaganda_ip
        case Influence(points=int(points)):
            price = rules.influence_cost if shekels else rules.influence_ip
            return points // rules.influence_step * price
    return None
