"""CW-21: an invaded neutral may turn to one of the invader's enemies."""

from gmtools.model.diplomacy import Bond
from gmtools.model.events import EVERYONE, Bid, Means
from gmtools.model.orders import Status
from gmtools.rules import territory
from gmtools.rules.dice_combat.land import recall
from gmtools.rules.hostilities import Campaign, Front
from gmtools.rules.state import Turn


def seek_protector(campaign: Campaign, front: Front) -> None:
    turn, land, diplomacy = campaign.turn, front.land, campaign.turn.game.diplomacy
    if land.owner or any(invader.ruling.forced for invader in front.contingents.values()):
        return
    enemies = {e for invader in front.contingents for e in diplomacy.partners(invader, Bond.WAR)}
    chances = {nation: chance for nation in enemies if (chance := _chance(campaign, front, nation))}
    # TN-10: a chance that hangs on a secret fleet would give that fleet away.
    unseen = {n for n in chances if chances[n] > _chance(campaign, front, n, known_only=True)}
    for nation in turn.dice.drawn_order(chances, "liberation", land.name, secret=bool(unseen)):
        roll = turn.dice.stream("liberation", nation, land.name, secret=nation in unseen).roll(100)
        won = roll <= chances[nation]
        verdict = f"it joins {nation}" if won else "it stays neutral"
        appeal = f"Invaded, {land.name} looks to {nation} for protection."
        working = f"Rolled {roll} on d100, needing {chances[nation]} or less"
        turn.events.append(
            Bid(
                rule="CW-21",
                story=f"{appeal} {working}: {verdict}.",
                audience=(nation,) if nation in unseen else EVERYONE,
                nation=nation,
                territory=land.name,
                means=Means.LIBERATION,
                chance=chances[nation],
                roll=roll,
                won=won,
            )
        )
        if won:
            story = f"{land.name} joins {nation} for protection"
            means = Means.UNTOLD if nation in unseen else Means.LIBERATION
            territory.hand_over(turn, land, nation, means, "CW-21", story)
            _stand_down(turn, front)
            return


def _chance(campaign: Campaign, front: Front, nation: str, known_only: bool = False) -> int:
    rules = campaign.turn.game.rules.expansion
    by_land = rules.liberation_by_land if nation in front.neighbours else 0
    fleets = campaign.fleets_offshore(nation, front.land)
    offshore = any(not (known_only and fleet.unseen) for fleet in fleets)
    return max(by_land, rules.liberation_by_sea if offshore else 0)


def _stand_down(turn: Turn, front: Front) -> None:
    """Only the new owner's enemies go on with the invasion."""
    name, owner = front.land.name, front.land.owner
    for nation, contingent in list(front.contingents.items()):
        if nation == owner:
            contingent.settle(turn, Status.DONE, f"{name} joined {owner} with no fight (CW-21)")
        elif turn.game.diplomacy.at_war(nation, owner):
            continue
        else:
            recall.leave_to_holder(turn, contingent, "CW-21", f"{name} joins {owner}")
        del front.contingents[nation]
