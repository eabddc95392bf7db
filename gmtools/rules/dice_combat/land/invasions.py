"""The land phase, from the landings to the land changing hands."""

from dataclasses import replace

from gmtools.model.orders import Status
from gmtools.model.units import Arm
from gmtools.rules import territory
from gmtools.rules.dice_combat.land import (
    battle,
    defence,
    liberation,
    recall,
    sides,
    support,
    telling,
)
from gmtools.rules.dice_combat.land.battle import Force
from gmtools.rules.hostilities import Campaign, Front
from gmtools.rules.state import Turn


def fight(campaign: Campaign) -> None:
    turn, fronts = campaign.turn, [campaign.fronts[name] for name in sorted(campaign.fronts)]
    for front in fronts:
        front.garrison = 0 if front.land.owner else campaign.garrison(front.land)
        _set_out(campaign, front)
        turn.memo.tension.invasions += 0 if front.land.owner else len(front.contingents)
        liberation.seek_protector(campaign, front)
    defence.deploy(turn, fronts)
    for front in fronts:
        first_owner = front.land.owner
        for side in sides.line_up(turn, front):
            if front.land.owner != first_owner:
                side = _those_at_war_with_holder(turn, front, side)
            if side:
                _assault(campaign, front, side)


def _set_out(campaign: Campaign, front: Front) -> None:
    """Strikes may have left an attack with no armies, or a landing with no fleet."""
    for nation, contingent in list(front.contingents.items()):
        stranded = contingent.by_sea and not campaign.can_land(nation, front.land)
        if stranded or not contingent.armies:
            lost = (
                "fleet that was to land it is sunk" if stranded else "armies for it are destroyed"
            )
            story = f"The attack of {nation} on {front.land.name} is called off, since the {lost}"
            recall.send_home(campaign.turn, front.contingents.pop(nation), "CW-33", story)
        elif contingent.by_sea:
            fleets = campaign.fleets_offshore(nation, front.land)
            for ship in fleets[0].ships if all(fleet.unseen for fleet in fleets) else ():
                ship.hidden = False


def _those_at_war_with_holder(turn: Turn, front: Front, side: sides.Allies) -> sides.Allies:
    """CW-34: a rival that comes too late fights the new holder, or goes home."""
    holder, staying = front.land.owner, []
    for contingent in side:
        if turn.game.diplomacy.at_war(contingent.nation, holder):
            staying.append(contingent)
        else:
            change = f"{holder} takes {front.land.name} first"
            recall.leave_to_holder(turn, contingent, "CW-34", change)
    return staying


def _assault(campaign: Campaign, front: Front, side: sides.Allies) -> None:
    turn, game, land, leader = campaign.turn, campaign.turn.game, front.land, side[0]
    ruling = sides.ruling_on(side)
    attacker = support.attacking_force(game, front, side, ruling)
    defender = support.defending_force(campaign, front, side)
    if ruling.forced is None:
        dice = turn.dice.stream(
            "battle", leader.nation, land.name, rerolls=ruling.rerolls, orders=sides.orders_of(side)
        )
        hands = dice.rolled_by(leader.nation, land.owner)
        result = battle.fight(attacker, defender, game.rules.land, hands)
    else:
        result = battle.walkover(attacker, defender, ruling.forced)
    event = telling.report(front, side, attacker, defender, result, ruling, game.rules.land)
    turn.events.append(event)
    turn.memo.tension.battles += bool(land.owner)

    survivors = _bury_attackers(campaign, side, attacker, result.melee.attackers_left)
    _bury_defenders(campaign, front, defender, result.melee.defenders_left)
    for contingent in side:
        contingent.settle(turn, Status.DONE if result.attacker_wins else Status.FAILED, event.story)
    if result.attacker_wins:
        territory.conquer(turn, land, leader.nation, "CW-31")
        front.defenders = survivors


def _bury_attackers(campaign: Campaign, side: sides.Allies, force: Force, left: int) -> int:
    """Gives the armies that the leader has left."""
    armies = sides.share_losses(side, force.armies - left)
    flown = [
        replace(contingent, armies=min(contingent.wings, contingent.armies)) for contingent in side
    ]
    wings = sides.share_losses(flown, force.helicopters_lost(left))
    for contingent in side:
        campaign.turn.game.nations[contingent.nation].forces[Arm.ARMY] -= armies[contingent.nation]
        campaign.lose_wings(contingent.nation, wings[contingent.nation], flying=True)
    return side[0].armies - armies[side[0].nation]


def _bury_defenders(campaign: Campaign, front: Front, force: Force, left: int) -> None:
    """The garrison falls first. It is whole again next turn (CW-20)."""
    fallen, owner = force.armies - left, front.land.owner
    of_garrison = min(fallen, front.garrison)
    front.garrison -= of_garrison
    front.defenders -= fallen - of_garrison
    if owner:
        campaign.turn.game.nations[owner].forces[Arm.ARMY] -= fallen - of_garrison
        campaign.lose_wings(owner, force.helicopters_lost(left), flying=False)
        campaign.wings_out[owner] += force.helicopters - force.helicopters_lost(left)
        campaign.show_wings(owner, all_of_them=False)
