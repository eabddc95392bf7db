"""CW-71, CW-75 to CW-77, CW-80: what is added to an army's rolls."""

from collections.abc import Iterable, Sequence

from gmtools.model.game import Game, Territory
from gmtools.model.orders import Ruling
from gmtools.model.rule_values.war import LandRules
from gmtools.model.units import Arm, Stats
from gmtools.rules.dice_combat.air import bases
from gmtools.rules.dice_combat.land.battle import Force, Modifier
from gmtools.rules.dice_combat.land.sides import Allies
from gmtools.rules.hostilities import Campaign, Front


def doctrine(game: Game, nation: str, attacking: bool) -> Modifier:
    stats = game.stats(nation, Arm.ARMY)
    upgrade = game.upgrade_of(nation, game.unit_of(Arm.ARMY).name)
    return upgrade.name if upgrade else "its armies", stats.attack if attacking else stats.defence


def bombardment(ships: Iterable[Stats], rules: LandRules) -> Modifier:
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


def attacking_force(game: Game, front: Front, side: Allies, ruling: Ruling) -> Force:
    names, holder = [c.nation for c in side], [front.land.owner] if front.land.owner else []
    modifiers = (
        doctrine(game, names[0], attacking=True),
        bombardment(_ships_in_support(game, front.land, names, holder), game.rules.land),
        ("the GM's ruling", ruling.modifier),
    )
    return Force(
        armies=sum(contingent.armies for contingent in side),
        modifiers=tuple(modifier for modifier in modifiers if modifier[1]),
        helicopters=sum(min(contingent.wings, contingent.armies) for contingent in side),
        support=max(
            game.stats(c.nation, Arm.AIR_WING).army_support if c.wings else 0 for c in side
        ),
    )


def defending_force(campaign: Campaign, front: Front, side: Allies) -> Force:
    game, owner, armies = campaign.turn.game, front.land.owner, front.garrison + front.defenders
    if not owner or not armies:
        return Force(armies)
    ships = _ships_in_support(game, front.land, [owner], [contingent.nation for contingent in side])
    modifiers = doctrine(game, owner, attacking=False), bombardment(ships, game.rules.land)
    support = game.stats(owner, Arm.AIR_WING).army_support
    idle = min(campaign.idle(owner, Arm.AIR_WING), armies) if support else 0
    helicopters = bases.able_to_reach(campaign, owner, front.land, idle)
    return Force(
        armies, tuple(modifier for modifier in modifiers if modifier[1]), helicopters, support
    )
