"""CW-32: who defends attacked land: the armies that are posted there, and those that are idle."""

import heapq
from collections.abc import Sequence

from gmtools import english
from gmtools.core.events import Topic
from gmtools.core.game import Nation
from gmtools.core.orders import Order, Status
from gmtools.core.turn_context import Refused, grouped
from gmtools.core.units import Arm
from gmtools.mechanics.dice_combat.committed_forces import (
    AttackedTerritory,
    CommittedForces,
    Contingent,
)
from gmtools.mechanics.dice_combat.orders import Defend
from gmtools.mechanics.diplomacy import wars
from gmtools.names import fold


def post(campaign: CommittedForces, order: Order[Defend]) -> None:
    """Set armies aside for the defence of one territory, or refuse the order."""
    game, nation = campaign.turn.game, order.nation
    land = game.territories[order.command.territory]
    if land.is_sea:
        raise Refused("CW-32", f"{land.name} is a sea zone, where armies cannot stand")
    if not land.owner:
        raise Refused("CW-32", f"{land.name} is neutral, and only its garrison defends it")
    is_own = land.owner == nation
    if not is_own and not game.diplomacy.allied(nation, land.owner):
        reason = f"{land.owner} holds {land.name}, and is not an ally of {nation}"
        if not order.ruling.allow or game.diplomacy.at_war(nation, land.owner):
            raise Refused("CW-32", reason)
    by_sea = not is_own and campaign.check_reach(order, land)
    armies = campaign.commit(order, Arm.ARMY, order.command.armies, "defend it")
    if not campaign.turn.fails_by_ruling(order):
        there = campaign.posts.setdefault(land.name, {})
        contingent = there.setdefault(nation, Contingent(nation, by_sea))
        contingent.armies += armies
        contingent.orders.append(order)


def take_up_posts(campaign: CommittedForces) -> None:
    """Once the strikes are over. Armies whose fleet is sunk stay at home, and defend that."""
    turn = campaign.turn
    for name, there in sorted(campaign.posts.items()):
        land = turn.game.territories[name]
        for nation, post in sorted(there.items()):
            if post.by_sea and not campaign.can_land(nation, land):
                result = "The fleet that was to land them is sunk, so they stay at home (CW-33)"
                there.pop(nation).settle(turn, Status.FAILED, result)
                continue
            for audience in dict.fromkeys(order.audience for order in post.orders):
                story = f"{nation} posts armies to defend {name}"
                turn.tell(Topic.WAR, "CW-32", story, nation, audience, names=(name, land.owner))
            armies = english.count(post.armies, "army")
            post.settle(turn, Status.DONE, f"Posted {armies} in {name}, with no battle to fight")


def deploy(campaign: CommittedForces, fronts: Sequence[AttackedTerritory]) -> None:
    """Deal each nation's idle armies to its attacked land. All who march or defend are seen."""
    attacked = {front.land.name: front for front in fronts if front.contingents}
    by_owner = grouped(attacked.values(), lambda front: front.land.owner)
    for name, front in attacked.items():
        front.defenders = campaign.posts.get(name, {})
    for nation in campaign.turn.game.nations_in_play():
        quiet = (there for name, there in campaign.posts.items() if name not in attacked)
        unseen = sum(there[nation.name].armies for there in quiet if nation.name in there)
        idle = campaign.idle(nation.name, Arm.ARMY)
        if nation.name in by_owner:
            free = max(0, idle - campaign.tied_down(nation.name))
            _deal(campaign, nation, free, by_owner[nation.name])
            idle -= free
        nation.hidden[Arm.ARMY] = min(nation.hidden[Arm.ARMY], idle + unseen)


def _deal(
    campaign: CommittedForces, nation: Nation, armies: int, fronts: Sequence[AttackedTerritory]
) -> None:
    """One at a time to where they are most outnumbered; ties go to the capital, then by name."""

    def lead(front: AttackedTerritory) -> int:
        posted = willing(campaign, front, list(front.contingents))
        return front.garrison + sum(post.armies for post in posted) - front.attackers

    needs = [
        (lead(front), front.land.name != nation.capital, fold(front.land.name), index)
        for index, front in enumerate(fronts)
    ]
    heapq.heapify(needs)
    own = [f.defenders.setdefault(nation.name, Contingent(nation.name, False)) for f in fronts]
    for _ in range(armies):
        ahead, not_capital, name, index = needs[0]
        own[index].armies += 1
        heapq.heapreplace(needs, (ahead + 1, not_capital, name, index))


def willing(
    campaign: CommittedForces, front: AttackedTerritory, attackers: Sequence[str]
) -> list[Contingent]:
    """The armies there that fight these attackers."""
    game, land = campaign.turn.game, front.land
    return [
        post
        for nation, post in sorted(front.defenders.items())
        if post.armies
        if nation == land.owner
        or not (nation in attackers or wars.stands_aside(game, nation, attackers, land))
    ]


def line_up(
    campaign: CommittedForces, front: AttackedTerritory, attackers: Sequence[str]
) -> list[Contingent]:
    """The defenders, the largest first (CW-34). A guest is at war with the attackers (TN-15)."""
    turn, land = campaign.turn, front.land
    side, ranked = {post.nation: post for post in willing(campaign, front, attackers)}, list[str]()
    wars.draw_in(turn, attackers, [nation for nation in side if nation != land.owner], land)
    for _, tied in sorted(grouped(side, lambda nation: -side[nation].armies).items()):
        ranked += turn.dice.drawn_order(tied, "defence", land.name)
    return [side[nation] for nation in ranked]
