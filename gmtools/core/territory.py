"""TN-12: land changing hands, and what that does to a nation."""

from collections.abc import Sequence

from gmtools import english
from gmtools.core.events import Handover, Means, Topic
from gmtools.core.game import Nation, Standing, Territory
from gmtools.core.relations import Bond
from gmtools.core.turn_context import Turn
from gmtools.mechanics.treasury import income


def hand_over(turn: Turn, land: Territory, owner: str, means: Means, rule: str, story: str) -> None:
    turn.events.append(
        Handover(
            rule=rule,
            story=english.sentence(story),
            territory=land.name,
            old_owner=land.owner,
            new_owner=owner,
            means=means,
        )
    )
    income.move_share(turn.game, land, owner)
    land.owner, land.rebels = owner, 0
    for canal in turn.game.canals.values():
        if canal.territory == land.name:
            canal.reset()


def conquer(turn: Turn, land: Territory, nation: str, rule: str) -> None:
    story = f"{nation} takes {land.name}" + (f" from {land.owner}" if land.owner else "")
    hand_over(turn, land, nation, Means.CONQUEST if land.owner else Means.INVASION, rule, story)


def best_shipyard(land: Sequence[Territory]) -> Territory:
    """Of land that is sorted by name, the first with the highest shipyard."""
    return max(land, key=lambda territory: territory.shipyard)


def review_nations(turn: Turn) -> None:
    """Move lost capitals, and put out those who have no land left."""
    holdings = turn.game.holdings()
    for name in sorted(turn.game.nations):
        nation, land = turn.game.nations[name], holdings[name]
        if not land:
            if nation.standing is Standing.ACTIVE:
                eliminate(turn, nation)
            continue
        if nation.standing is Standing.ELIMINATED:
            turn.tell(Topic.NATIONS, "TN-12", f"{name} holds land again, and is back", name)
        nation.standing = Standing.ACTIVE
        if all(territory.name != nation.capital for territory in land):
            lost, nation.capital = nation.capital, best_shipyard(land).name
            if lost:
                story = f"Having lost {lost}, {name} moves its capital to {nation.capital}"
                turn.tell(Topic.NATIONS, "TN-12", story, name)


def eliminate(turn: Turn, nation: Nation) -> None:
    nation.standing = Standing.ELIMINATED
    story = f"{nation.name} has lost its last territory and is eliminated"
    turn.tell(Topic.NATIONS, "TN-12", story, nation.name)
    wind_up(turn, nation)


def wind_up(turn: Turn, nation: Nation) -> None:
    """A nation that is out of the game loses its forces, its wars and its treaties."""
    game = turn.game
    nation.capital = ""
    nation.forces.clear()
    nation.hidden.clear()
    game.military.disband(nation.name)
    for fleet in game.afloat(nation.name):
        fleet.ships.clear()
    for bond in (Bond.WAR, Bond.ALLIANCE, Bond.TRADE):
        for other in game.diplomacy.partners(nation.name, bond):
            game.diplomacy.end(nation.name, other, bond, game.turn)
