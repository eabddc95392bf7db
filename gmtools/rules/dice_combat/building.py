"""CW-11, CW-13, CW-85: building armies, air wings, ships and nukes."""

from gmtools import english, limits
from gmtools.model.commands.industry import Build
from gmtools.model.events import Topic
from gmtools.model.orders import Order, Status
from gmtools.model.units import Arm
from gmtools.rules import accounts, defcon
from gmtools.rules.dice_combat.sea import shipyards
from gmtools.rules.state import Refused, Turn

_RULES = {Arm.ARMY: "CW-11", Arm.AIR_WING: "CW-11", Arm.SHIP: "CW-13", Arm.NUKE: "CW-85"}


def build(turn: Turn, order: Order[Build]) -> None:
    """TN-04: a build that is partly affordable, or partly has room, is done in part."""
    game, unit, nation = turn.game, order.command.unit, turn.game.nations[order.nation]
    rule, batch = _RULES[unit.arm], game.stats(nation.name, unit.name).batch
    if unit.arm is Arm.NUKE:
        defcon.check_nuke_building(game, order)
    funds = accounts.balance(turn, nation.name)
    wanted = _wanted(order, funds, batch, rule)
    slipway, room = None, limits.COUNT - nation.forces[unit.arm]
    if unit.arm is Arm.SHIP:
        slipway = shipyards.prepare(turn, order, min(wanted, limits.SHIPS_IN_A_FLEET))
        room = min(slipway.room, limits.SHIPS_IN_A_FLEET)
    if not room:
        raise Refused(rule, f"No nation can have more than {limits.COUNT:,} {unit.noun_plural}")
    affordable = wanted if order.ruling.allow or not unit.cost else funds // unit.cost * batch
    number = max(1, min(wanted, affordable, room))
    cost, built = -(-number // batch) * unit.cost, english.count(number, unit.noun)
    accounts.pay(turn, order, cost, rule, built)
    if turn.fails_by_ruling(order):
        return
    if slipway:
        built += shipyards.launch(turn, order, slipway, number)
    else:
        nation.forces[unit.arm] += number
        nation.hidden[unit.arm] += number if order.secret else 0
    if unit.arm is Arm.NUKE and not order.secret:
        turn.memo.tension.nukes += number
    turn.tell(
        Topic.INDUSTRY,
        rule,
        f"{nation.name} builds {built}",
        nation.name,
        order.audience,
        reveals=english.plural(unit.arm),
    )
    result = f"Paid {game.money(cost)} and built {built}"
    if short := wanted - number:
        lacking, why = ("room", "CW-40") if room < affordable else (game.funds_noun, "TN-04")
        result += f"; there was no {lacking} for {short:,} more ({why})"
    turn.settle(order, Status.PARTIAL if short else Status.DONE, result)


def _wanted(order: Order[Build], funds: int, batch: int, rule: str) -> int:
    unit, count, budget = order.command.unit, order.command.count, order.command.budget
    if count is not None:
        return count
    if not unit.cost:
        raise Refused("TN-09", f"There is no end to free {unit.noun_plural}: name a number")
    if budget and budget < unit.cost:
        raise Refused(rule, f"One {unit.noun} costs {unit.cost}, which is more than that")
    return max(1, (budget or funds) // unit.cost * batch)
