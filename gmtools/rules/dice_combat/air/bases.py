"""CW-35, CW-68: where air wings can reach."""

from itertools import islice

from gmtools.model.commands.war import Hostility
from gmtools.model.fleets import Fleet, Ship
from gmtools.model.game import Game, Territory
from gmtools.model.orders import Order
from gmtools.names import alphabetical
from gmtools.rules.hostilities import Campaign


def is_airbase(game: Game, land: Territory) -> bool:
    """An inland capital has no level of its own until a nuke gives it one."""
    rules = game.rules.air
    unscathed = not land.shipyard and not game.coasts(land)
    inland_capital = unscathed and game.nations[land.owner].capital == land.name
    return (rules.inland_capital if inland_capital else land.shipyard) >= rules.base_level


def _free_decks(campaign: Campaign, nation: str, place: Territory) -> dict[Ship, int] | None:
    """The room on the carriers in range, or None if a base on land makes them needless."""
    game = campaign.turn.game
    near = {place.name}.union(*islice(game.rings({place.name}), game.rules.air.reach))
    lands = (game.territories[name] for name in near)
    if any(land.owner == nation and is_airbase(game, land) for land in lands):
        return None
    return {
        ship: max(0, game.stats(nation, ship.unit).airbase - campaign.decks_in_use[ship])
        for fleet in game.afloat(nation)
        if fleet.zone in near
        for ship in fleet.active_ships()
    }


def able_to_reach(campaign: Campaign, nation: str, place: Territory, wings: int) -> int:
    decks = _free_decks(campaign, nation, place) if wings else None
    return wings if decks is None else min(wings, sum(decks.values()))


def use_decks(campaign: Campaign, nation: str, place: Territory, wings: int) -> None:
    for ship, room in (_free_decks(campaign, nation, place) or {}).items():
        campaign.decks_in_use[ship] += min(room, wings)
        wings -= min(room, wings)


def _can_be_spotted(game: Game, fleet: Fleet) -> bool:
    """TN-10: no wing can find a secret submarine, so ordering a strike must not give one away."""
    return not all(s.hidden and game.stats(fleet.nation, s.unit).submerged for s in fleet.ships)


def enemies_in(game: Game, order: Order[Hostility], zone: Territory) -> list[str]:
    """The nations whose fleets a strike on a sea zone is aimed at. `allow` makes that anyone's."""
    present = alphabetical(
        {
            fleet.nation
            for fleet in game.afloat(zone=zone.name)
            if fleet.nation != order.nation and _can_be_spotted(game, fleet)
        }
    )
    enemies = [nation for nation in present if game.diplomacy.at_war(order.nation, nation)]
    return enemies or (present if order.ruling.allow else [])
