"""CW-32, CW-34, CW-71 to CW-80: who fights beside whom on land, and their modifiers."""

import heapq
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import groupby

from gmtools.core import combat
from gmtools.core.game import Game, Nation, Territory
from gmtools.core.orders import Order, Ruling
from gmtools.core.rule_values.dice_combat import LandRules
from gmtools.core.turn_context import Turn
from gmtools.core.units import Arm, Stats
from gmtools.mechanics.dice_combat import air_raids
from gmtools.mechanics.dice_combat.committed_forces import (
    AttackedTerritory,
    CommittedForces,
    Contingent,
)
from gmtools.mechanics.dice_combat.land_battle import Army, Modifier
from gmtools.mechanics.dice_combat.orders import Attack
from gmtools.names import fold

Allies = list[Contingent]
"""One side, its largest contingent first."""


def line_up(turn: Turn, front: AttackedTerritory) -> list[Allies]:
    """The sides that attack a territory, in drawn order. One that the GM rules to win is first."""
    groups = combat.form_sides(turn.game.diplomacy, _largest_first(turn, front))
    sides = {group[0]: [front.contingents[nation] for nation in group] for group in groups}
    drawn = turn.dice.drawn_order(
        sides, "attack", front.land.name, orders=lambda n: orders_of(sides[n])
    )
    return sorted((sides[leader] for leader in drawn), key=lambda side: not ruling_on(side).forced)


def orders_of(side: Allies) -> list[Order[Attack]]:
    return [order for contingent in side for order in contingent.orders]


def ruling_on(side: Allies) -> Ruling:
    return sum((contingent.ruling for contingent in side), Ruling())


def _largest_first(turn: Turn, front: AttackedTerritory) -> list[str]:
    """Ties are drawn only among those who have an ally here: for the rest they do not matter."""
    diplomacy, contingents = turn.game.diplomacy, front.contingents
    ranked: list[str] = []
    by_size = sorted(contingents, key=lambda nation: (-contingents[nation].armies, nation))
    for _, group in groupby(by_size, key=lambda nation: contingents[nation].armies):
        tied = list(group)
        allies = [n for n in tied if any(diplomacy.allied(n, other) for other in contingents)]
        ranked += turn.dice.drawn_order(
            allies, "lead", front.land.name, orders=lambda n: contingents[n].orders
        )
        ranked += [nation for nation in tied if nation not in allies]
    return ranked


def share_losses(side: Sequence[Contingent], losses: int) -> Counter[str]:
    """Allies lose armies by turns, the largest first, for as long as each has any."""
    lost: Counter[str] = Counter()
    while losses:
        standing = [c for c in side if lost[c.nation] < c.armies][:losses]
        laps = min(losses // len(standing), *(c.armies - lost[c.nation] for c in standing))
        for contingent in standing:
            lost[contingent.nation] += laps
        losses -= laps * len(standing)
    return lost


def deploy(turn: Turn, fronts: Sequence[AttackedTerritory]) -> None:
    """Deal each nation's idle armies to its attacked land. All who march or defend are seen."""
    attacking: Counter[str] = Counter()
    attacked: dict[str, list[AttackedTerritory]] = {}
    for front in fronts:
        attacking.update({c.nation: c.armies for c in front.contingents.values()})
        if front.contingents and front.land.owner:
            attacked.setdefault(front.land.owner, []).append(front)
    for nation in turn.game.nations_in_play():
        idle = nation.forces[Arm.ARMY] - attacking[nation.name]
        if nation.name in attacked:
            _deal(nation, idle, attacked[nation.name])
            idle = 0
        nation.hidden[Arm.ARMY] = min(nation.hidden[Arm.ARMY], idle)


def _deal(nation: Nation, armies: int, fronts: Sequence[AttackedTerritory]) -> None:
    """One at a time to where they are most outnumbered; ties go to the capital, then by name."""
    needs = [
        (f.garrison - f.attackers, f.land.name != nation.capital, fold(f.land.name), index)
        for index, f in enumerate(fronts)
    ]
    heapq.heapify(needs)
    for _ in range(armies):
        lead, not_capital, name, index = needs[0]
        fronts[index].defenders += 1
        heapq.heapreplace(needs, (lead + 1, not_capital, name, index))


def _doctrine(game: Game, nation: str, attacking: bool) -> Modifier:
    stats = game.stats(nation, Arm.ARMY)
    upgrade = game.upgrade_of(nation, game.unit_of(Arm.ARMY).name)
    return upgrade.name if upgrade else "its armies", stats.attack if attacking else stats.defence


def bombardment(ships: Iterable[Stats], rules: LandRules) -> Modifier:
    """What ships offshore add to their armies' rolls, up to the cap."""
    return "shore bombardment", min(sum(ship.bombardment for ship in ships), rules.most_bombardment)


def _ships_in_support(
    game: Game, land: Territory, side: Sequence[str], foes: Sequence[str]
) -> list[Stats]:
    """Those of the side and of its allies, but not of an ally of both."""

    def sides_with(nation: str, nations: Sequence[str]) -> bool:
        return any(nation == other or game.diplomacy.allied(nation, other) for other in nations)

    supporting = []
    for fleet in game.afloat():
        friendly = fleet.nation in side or (
            sides_with(fleet.nation, side) and not sides_with(fleet.nation, foes)
        )
        if friendly and fleet.zone in land.borders:
            for ship in fleet.active_ships():
                supporting.append(game.stats(fleet.nation, ship.unit))
                ship.hidden = ship.hidden and not supporting[-1].bombardment
    return supporting


def attacking_force(game: Game, front: AttackedTerritory, side: Allies, ruling: Ruling) -> Army:
    names, holder = [c.nation for c in side], [front.land.owner] if front.land.owner else []
    modifiers = (
        _doctrine(game, names[0], attacking=True),
        bombardment(_ships_in_support(game, front.land, names, holder), game.rules.land),
        ("the GM's ruling", ruling.modifier),
    )
    return Army(
        armies=sum(contingent.armies for contingent in side),
        modifiers=tuple(modifier for modifier in modifiers if modifier[1]),
        helicopters=sum(min(contingent.wings, contingent.armies) for contingent in side),
        support=max(
            game.stats(c.nation, Arm.AIR_WING).army_support if c.wings else 0 for c in side
        ),
    )


def defending_force(campaign: CommittedForces, front: AttackedTerritory, side: Allies) -> Army:
    game, owner, armies = campaign.turn.game, front.land.owner, front.garrison + front.defenders
    if not owner or not armies:
        return Army(armies)
    ships = _ships_in_support(game, front.land, [owner], [contingent.nation for contingent in side])
    modifiers = _doctrine(game, owner, attacking=False), bombardment(ships, game.rules.land)
    support = game.stats(owner, Arm.AIR_WING).army_support
    idle = min(campaign.idle(owner, Arm.AIR_WING), armies) if support else 0
    helicopters = air_raids.able_to_reach(campaign, owner, front.land, idle)
    return Army(
        armies, tuple(modifier for modifier in modifiers if modifier[1]), helicopters, support
    )
