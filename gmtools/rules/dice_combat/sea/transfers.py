"""CW-40: ships change fleet within one zone."""

from gmtools import english
from gmtools.model.commands.sea import Transfer
from gmtools.model.events import Topic
from gmtools.model.fleets import Fleet, Ship, describe
from gmtools.model.orders import Order, Status
from gmtools.rules.dice_combat.sea import shipyards
from gmtools.rules.dice_combat.sea.ships import fleet_afloat
from gmtools.rules.state import Refused, Turn, forbid


def carry_out(turn: Turn) -> None:
    for order in turn.open_orders(Transfer):
        with turn.judging(order):
            _transfer(turn, order)


def _transfer(turn: Turn, order: Order[Transfer]) -> None:
    game, command, rules = turn.game, order.command, turn.game.rules.fleets
    source = fleet_afloat(game, order.nation, command.source, "CW-40")
    target = game.fleet(order.nation, command.target)
    ships = _chosen(source, command, order.secret)
    if target is source:
        raise Refused("CW-40", f"The ships are already in {source.name}")
    if target is None or not target.ships:
        target = Fleet(command.target, order.nation, source.zone)
        if len(ships) < len(source.ships) and len(game.afloat(zone=source.zone)) >= rules.in_a_zone:
            forbid(order, "CW-40", f"{source.zone} has no room for another fleet", private=True)
    elif target.zone != source.zone:
        forbid(
            order, "CW-40", f"{source.name} is in {source.zone} and {target.name} in {target.zone}"
        )
    if len(target.ships) + len(ships) > rules.ships:
        forbid(
            order, "CW-40", f"{target.name} would have more than {rules.ships} ships", private=True
        )
    if turn.fails_by_ruling(order):
        return
    target = shipyards.found(game, target)
    for ship in ships:
        source.ships.remove(ship)
        target.ships.append(ship)
    what = describe(ship.unit for ship in ships)
    way = f"from {source.name} to {target.name}"
    if known := describe(ship.unit for ship in ships if not ship.hidden):
        story = f"{order.nation} transfers {known} {way}"
        turn.tell(Topic.FLEETS, "CW-40", story, order.nation, order.audience)
    if hidden := describe(ship.unit for ship in ships if ship.hidden):
        turn.unseen.add(order.key)
        story = f"{order.nation} transfers {hidden} {way}"
        turn.tell(Topic.FLEETS, "CW-40", story, order.nation, (order.nation,))
    turn.settle(order, Status.DONE, f"Transferred {what}", known_ships=bool(known))


def _chosen(source: Fleet, command: Transfer, secret: bool) -> list[Ship]:
    """An open order takes known ships first, and a secret one hidden ships (TN-10).

    Of those the most damaged go first, since players gather them in one fleet to repair.
    """
    ships = [
        ship
        for ship in sorted(
            source.ships, key=lambda s: (s.hidden != secret, -s.damage, s.unit, s.unpaid)
        )
        if (not command.unit or ship.unit == command.unit.name)
        and (ship.damage or not command.damaged)
    ]
    if len(ships) < (command.count or 1):
        noun = ("damaged " if command.damaged else "") + (
            command.unit.noun if command.unit else "ship"
        )
        raise Refused("CW-40", f"{source.name} has {english.some(len(ships), noun)}", private=True)
    if command.count and command.count < len(ships) and len({ship.unit for ship in ships}) > 1:
        raise Refused(
            "CW-40", f"{source.name} has ships of several types, and the order names none"
        )
    return ships[: command.count]
