"""CW-14, CW-15, CW-40: the upkeep, repair, transfer and sinking of ships."""

from collections import Counter
from collections.abc import Sequence

from gmtools import english
from gmtools.core import accounts
from gmtools.core.adjusted import Adjusted
from gmtools.core.events import Flow, Topic
from gmtools.core.game import Game
from gmtools.core.money import exact
from gmtools.core.order_kinds import OrderKind, Step
from gmtools.core.orders import Order, Status
from gmtools.core.publishing import NUKES
from gmtools.core.senses import Sense
from gmtools.core.turn_context import Refused, Turn, forbid
from gmtools.core.units import Arm, Fleet, Ship, describe
from gmtools.core.upkeep import pay_additions
from gmtools.mechanics.dice_combat import purchases
from gmtools.mechanics.dice_combat.orders import TRANSFERS, Move, Repair, Transfer
from gmtools.names import fold


def fleet_afloat(game: Game, nation: str, name: str, rule: str) -> Fleet:
    """The nation's fleet of that name. Refuses if there is none, or it has no ships."""
    fleet = game.fleet(nation, name)
    if fleet is None:
        raise Refused(rule, f"{nation} has no fleet called {name}", private=True)
    if not fleet.ships:
        raise Refused(rule, f"{fleet.name} has no ships", private=True)
    return fleet


def hp_of(game: Game, fleet: Fleet, ship: Ship) -> int:
    return game.stats(fleet.nation, ship.unit).hp - ship.damage


def nukes_aboard(game: Game, nation: str) -> dict[Ship, int]:
    """CW-72: a nation's nukes go to sea as far as there is room, fleet by fleet."""
    ashore, aboard = game.nations[nation].forces[Arm.NUKE], {}
    for fleet in game.afloat(nation):
        for ship in sorted(fleet.ships, key=lambda ship: (ship.unit, ship.damage, ship.hidden)):
            if carried := min(ashore, game.stats(nation, ship.unit).nukes_carried):
                aboard[ship] = carried
                ashore -= carried
    return aboard


def sink(turn: Turn, ships: Sequence[tuple[Fleet, Ship]]) -> None:
    """Take ships out of their fleets, with the nukes that they carry."""
    game, lost = turn.game, Counter[str]()
    for fleet, ship in ships:
        lost[fleet.nation] += nukes_aboard(game, fleet.nation).get(ship, 0)
    for fleet, ship in ships:
        fleet.ships.remove(ship)
    for name, nukes in (+lost).items():
        nation = game.nations[name]
        audience = (name,) if nation.hidden[Arm.NUKE] else None
        nation.forces[Arm.NUKE] -= nukes
        story = f"{name} loses {english.count(nukes, 'nuke')} at sea"
        turn.tell(Topic.WAR, "CW-72", story, name, audience, reveals=NUKES)


def _check_transfer(turn: Turn, order: Order[Transfer]) -> tuple[Fleet, Fleet, list[Ship]]:
    """Returns the fleet that gives ships, the fleet that gets them, and the ships."""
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
        reason = f"{source.name} is in {source.zone} and {target.name} in {target.zone}"
        forbid(order, "CW-40", reason)
    if len(target.ships) + len(ships) > rules.ships:
        reason = f"{target.name} would have more than {rules.ships} ships"
        forbid(order, "CW-40", reason, private=True)
    return source, target, ships


def _transfer(turn: Turn, order: Order[Transfer]) -> None:
    source, target, ships = _check_transfer(turn, order)
    if turn.fails_by_ruling(order):
        return
    target = purchases.add_fleet(turn.game, target)
    for ship in ships:
        source.ships.remove(ship)
        target.ships.append(ship)
    what = describe(ship.unit for ship in ships)
    way, names = f"from {source.name} to {target.name}", (source.name, target.name)
    if known := describe(ship.unit for ship in ships if not ship.hidden):
        story = f"{order.nation} transfers {known} {way}"
        turn.tell(Topic.FLEETS, "CW-40", story, order.nation, order.audience, names=names)
    if hidden := describe(ship.unit for ship in ships if ship.hidden):
        turn.unseen.add(order.key)
        story = f"{order.nation} transfers {hidden} {way}"
        turn.tell(Topic.FLEETS, "CW-40", story, order.nation, (order.nation,), names=names)
    turn.settle(order, Status.DONE, f"Transferred {what}", known_ships=bool(known))


def _chosen(source: Fleet, command: Transfer, secret: bool) -> list[Ship]:
    """An open order takes known ships first, and a secret one hidden ships (TN-10).

    Of those the most damaged go first, since players gather them in one fleet to repair.
    """
    ships = sorted(source.ships, key=lambda s: (s.hidden != secret, -s.damage, s.unit, s.unpaid))
    ships = [ship for ship in ships if not command.unit or ship.unit == command.unit.name]
    ships = [ship for ship in ships if ship.damage or not command.damaged]
    if len(ships) < (command.count or 1):
        reason = f"{source.name} has {english.some(len(ships), command.noun)}"
        raise Refused("CW-40", reason, private=True)
    if command.count and command.count < len(ships) and len({ship.unit for ship in ships}) > 1:
        reason = f"{source.name} has ships of several types, and the order names none"
        raise Refused("CW-40", reason)
    return ships[: command.count]


def pay_upkeep(turn: Turn) -> None:
    """Fleets are paid by name, and the soundest ships first. The rest sit the turn out."""
    game = turn.game
    pay_additions(turn)
    for nation in turn.only_for or sorted({fleet.nation for fleet in game.afloat()}):
        upkeep, funds = turn.upkeep.get(nation, Adjusted()), max(0, accounts.funds(turn, nation))
        relief = max(0, -upkeep.added)
        left, paid, unpaid = funds + relief, [], []
        for fleet in game.afloat(nation):
            for ship in sorted(fleet.ships, key=lambda ship: (ship.hidden, ship.damage, ship.unit)):
                cost = game.stats(nation, ship.unit).upkeep
                ship.unpaid = cost > left
                if ship.unpaid:
                    unpaid.append(ship.unit)
                elif cost:
                    left -= cost
                    paid.append(ship.unit)
        if paid:
            spent = exact(max(0, funds - left))
            story = f"{nation} pays {game.money(spent)} to keep {describe(paid)} at sea"
            story += upkeep.as_told_to(nation).after(", with ") * (upkeep.added <= 0)
            accounts.post(turn, nation, Flow.UPKEEP, spent, "CW-14", story)
        if unpaid:
            idle = describe(unpaid)
            story = f"{nation} cannot pay for {idle}, which will not scout or fight this turn"
            turn.tell(Topic.FLEETS, "CW-14", story, nation, (nation,))


def return_to_service(turn: Turn) -> None:
    """Ships that went unpaid are back in service."""
    for fleet in turn.game.fleets:
        for ship in fleet.ships:
            ship.unpaid = False


def check_repair(turn: Turn, order: Order[Repair]) -> None:
    name = order.command.fleet
    own = [o.command for o in turn.orders if o.nation == order.nation and not o.ruling.skip]
    if not any(isinstance(c, Transfer) and fold(c.target) == fold(name) for c in own):
        fleet = fleet_afloat(turn.game, order.nation, name, "CW-15")
        if not any(ship.damage for ship in fleet.ships):
            raise Refused("CW-15", f"{name} has no damage to repair")
    named = turn.game.fleet(order.nation, name)
    goals = {c.zone for c in own if isinstance(c, Move) and fold(c.fleet) == fold(name)}
    if any(turn.game.territories[goal].is_sea for goal in goals - {named and named.zone}):
        reason = f"{name} is ordered to move, and a fleet under repair must stay"
        forbid(order, "CW-15", reason, private=True)
    alike = (o.key for o in turn.orders_of(order.nation, Repair) if o.wording == order.wording)
    if any(key != order.key and key in turn.memo.repairs for key in alike):
        raise Refused("CW-15", f"The repair of {name} is already paid for")


def book_repair(turn: Turn, order: Order[Repair]) -> None:
    """Paid now; done in the battles stage, once damaged ships have been transferred in."""
    name, cost = order.command.fleet, turn.game.rules.fleets.repair_cost
    accounts.pay(turn, order, cost, "CW-15", f"repairs to {name}")
    if not turn.fails_by_ruling(order):
        turn.memo.repairs.append(order.key)
        result = f"Paid {turn.game.money(cost)}; the work is done in the battles stage"
        turn.settle(order, None, result)


def repair(turn: Turn, orders: list[Order[Repair]], moved: set[Fleet]) -> None:
    """Make the repairs that were paid for, except to fleets that have `moved`."""
    for order in orders:
        name = order.command.fleet
        fleet = turn.game.fleet(order.nation, name)
        if order.ruling.skip:
            turn.settle(order, Status.SKIPPED, "The GM ruled to skip it, once paid for (TN-06)")
        elif fleet is None or not any(ship.damage for ship in fleet.ships):
            result = f"After the transfers, {name} had nothing to repair (CW-15)"
            turn.settle(order, Status.FAILED, result)
        elif fleet in moved and not order.ruling.allow:
            turn.settle(order, Status.FAILED, f"{name} moved, and so was not repaired (CW-15)")
        else:
            mended = sum(ship.damage for ship in fleet.ships)
            for ship in fleet.ships:
                ship.damage = 0
            story = f"{fleet.title} is repaired"
            audience = (order.nation,) if fleet.unseen else order.audience
            turn.tell(Topic.FLEETS, "CW-15", story, order.nation, audience)
            turn.settle(order, Status.DONE, f"Repaired {mended} HP")


TRANSFER = OrderKind(
    Transfer,
    senses=(
        Sense(
            "transfer {units} from {fleet} to {fleet}", "transfer|move|detach|split|shift|reassign"
        ),
        Sense("merge {fleet} into {fleet}", "merge|fold|combine"),
    ),
    wordings=TRANSFERS,
    examples={
        "transfer 2 frigates from Red Fleet to Blue Fleet": (
            "Within one zone. The most damaged go first. A new name founds a fleet."
        ),
        "merge Red Fleet into Blue Fleet": "Transfers all its ships.",
    },
    choices=lambda game, nation: (
        Transfer(one.name, other.name)
        for one in game.afloat(nation.name)
        for other in game.afloat(nation.name, one.zone)
    ),
    check=_check_transfer,
    step=Step.POSITIONS,
    carry_out_each=_transfer,
)
