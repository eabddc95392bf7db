"""CW-36: gathers a turn's wings into raids, flies them, and settles their orders."""

from dataclasses import dataclass, field

from gmtools.model.commands.war import Airstrike, Hostility
from gmtools.model.orders import Order, Ruling, Status
from gmtools.model.units import Arm
from gmtools.rules.dice_combat.air import bases, telling
from gmtools.rules.dice_combat.air.sortie import Sortie
from gmtools.rules.hostilities import Campaign


@dataclass
class Mission:
    """`orders` are the airstrikes that it settles; a land attack is settled by its own battle."""

    sortie: Sortie
    first_order: Order[Hostility]
    rerolls: int = 0
    orders: list[Order[Hostility]] = field(default_factory=list)


def fly(campaign: Campaign) -> None:
    """One raid for each nation and place, with the wings of its strikes and of its land attack."""
    game = campaign.turn.game
    missions: dict[tuple[str, str, bool], Mission] = {}

    def join(order: Order[Hostility], wings: int) -> Mission:
        place = game.territories[order.command.territory]
        sweep = isinstance(order.command, Airstrike) and order.command.sweep
        new = Mission(Sortie(campaign, order.nation, place, sweep), order)
        mission = missions.setdefault((place.name, order.nation, not sweep), new)
        mission.sortie.sent += wings
        return mission

    for planned in campaign.raids:
        join(planned.order, planned.wings).orders.append(planned.order)
    for front in campaign.fronts.values():
        for contingent in front.contingents.values():
            campaign.show_wings(contingent.nation, all_of_them=False)
            if contingent.wings and not game.stats(contingent.nation, Arm.AIR_WING).army_support:
                mission = join(contingent.orders[0], contingent.wings)
                mission.rerolls += contingent.ruling.rerolls
                contingent.wings = 0
    for key in sorted(missions):
        _carry_out(campaign, missions[key])


def _carry_out(campaign: Campaign, mission: Mission) -> None:
    turn, sortie, place = campaign.turn, mission.sortie, mission.sortie.place
    ruling = sum((order.ruling for order in mission.orders), Ruling(rerolls=mission.rerolls))
    holders = [place.owner] if place.owner else []
    enemies = bases.enemies_in(turn.game, mission.first_order, place) if place.is_sea else holders
    campaign.show_wings(sortie.nation, all_of_them=False)
    won = _fight(mission, enemies, ruling)
    campaign.lose_wings(sortie.nation, sortie.lost, flying=True)
    turn.memo.tension.battles += bool(enemies and mission.orders)
    event = telling.report(sortie, enemies, won)
    turn.events.append(event)
    for order in mission.orders:
        turn.settle(order, Status.DONE if won else Status.FAILED, event.story)


def _fight(mission: Mission, enemies: list[str], ruling: Ruling) -> bool:
    """Says whether it won: a sweep by outlasting the interceptors, and a strike by any hit."""
    sortie = mission.sortie
    identity = "sweep" if sortie.sweep else "air", sortie.nation, sortie.place.name
    dice = sortie.campaign.turn.dice.stream(
        *identity, rerolls=ruling.rerolls, orders=mission.orders
    )
    if ruling.forced is None:
        for enemy in enemies:
            sortie.intercept(enemy, ruling.modifier, dice.rolled_by(sortie.nation, enemy))
    else:
        verdict = "succeeds" if ruling.forced else "fails"
        sortie.working.append(f"The GM rules that the raid {verdict}.")
    if ruling.forced is False:
        return False
    if sortie.sweep:
        return sortie.lost < sortie.sent
    sortie.strike(enemies, ruling, dice)
    return sortie.hits > 0
