"""AP-01, AP-04, AP-07: which nations the autopilot plays, and the sequence of its decisions."""

from collections.abc import Collection, Mapping

from gmtools.autopilot import answers
from gmtools.autopilot.forces import Forces
from gmtools.autopilot.own_actions import OwnActions
from gmtools.autopilot.pilot import Pilot, World
from gmtools.autopilot.wars import Wars
from gmtools.core.dice import turn_key
from gmtools.core.game import Game, Stance
from gmtools.core.money import percent_of
from gmtools.core.orders import Command, Order
from gmtools.core.systems import System
from gmtools.mechanics.expansion.offers import Offer, most_useful_ip
from gmtools.mechanics.satisfaction.propaganda_and_influence import Propaganda
from gmtools.mechanics.treasury.income import UpgradeEconomy
from gmtools.turn.options import Options


def stances(game: Game, have_orders: Collection[str] = ()) -> dict[str, Stance]:
    """The nations that it plays in this turn. A standing order counts among their orders."""
    standing = (o for o in game.ongoing if o.in_force and (o.since or 0) <= game.turn)
    found, busy = dict[str, Stance](), {*have_orders, *(order.nation for order in standing)}
    for nation in game.nations_in_play() if game.switches.has(System.AUTOPILOT) else ():
        if nation.stance is Stance.PASSIVE or nation.name in busy:
            continue
        if not nation.player:
            found[nation.name] = nation.stance or Stance.DEFENSIVE
        elif nation.stance:
            found[nation.name] = Stance.DEFENSIVE
    return found


def orders_for(game: Game, secret: str, played: Mapping[str, Stance]) -> list[Order[Command]]:
    """The orders of these nations, in a game that is between turns and is not changed."""
    if not played:
        return []
    world = World(Options(game), turn_key(secret, game.turn, secret=True))
    in_play = (name for name in played if world.options.game.nations[name].in_play)
    return [order for name in in_play for order in _plan(Pilot(world, name, played[name]))]


def _forces(pilot: Pilot) -> Forces:
    """Each combat system is large, so only the one in play is loaded."""
    if pilot.game.switches.has(System.RATIO):
        from gmtools.autopilot.ratio_forces import RatioForces

        return RatioForces(pilot)
    from gmtools.autopilot.dice_forces import DiceForces

    return DiceForces(pilot)


def _plan(pilot: Pilot) -> list[Order[Command]]:
    forces, own = _forces(pilot), OwnActions(pilot)
    wars, expands = Wars(forces), pilot.stance is not Stance.DEFENSIVE
    answers.answer_proposals(forces, wars)
    answers.vote(pilot)
    wars.seek_peace()
    wars.honour_alliances()
    if pilot.stance is Stance.AGGRESSIVE:
        wars.start_one()
    own.take(least=pilot.rules.urgent)
    _calm_unrest(pilot)
    forces.attack([*wars.targets(), *(wars.neutrals() if expands else ())])
    forces.guard(percent_of(pilot.funds, 100 if pilot.enemies else pilot.rules.arms_budget))
    own.take()
    if expands:
        _court_neutrals(pilot)
    _invest(forces)
    return pilot.orders


def _calm_unrest(pilot: Pilot) -> None:
    """MG-12: below a point, propaganda would only backfire."""
    least = pilot.game.rules.satisfaction.propaganda_low
    if least <= pilot.nation.satisfaction < pilot.rules.propaganda:
        pilot.give(Propaganda(), "To calm unrest")


def _court_neutrals(pilot: Pilot) -> None:
    if not pilot.game.switches.expansion or pilot.funds < 1:
        return
    invaded = {getattr(order.command, "territory", "") for order in pilot.orders}
    most = most_useful_ip(pilot.game.rules.expansion)
    for land in (t for t in pilot.nearest() if not t.owner and t.name not in invaded):
        amount = min(int(pilot.funds), most)
        if amount < 1 or not pilot.give(Offer(land.name, amount), "To expand"):
            return


def _invest(forces: Forces) -> None:
    pilot = forces.pilot
    if pilot.game.switches.has(System.IP):
        forces.use_up_funds()
    elif pilot.game.switches.has(System.TREASURY):
        counts = range(min(pilot.game.rules.treasury.upgrades_a_turn, 1000), 0, -1)
        any(pilot.give(UpgradeEconomy(times), "To grow") for times in counts)
