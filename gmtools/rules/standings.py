"""The figures by which nations are compared."""

from gmtools.model.diplomacy import Bond
from gmtools.model.fleets import describe
from gmtools.model.game import Game
from gmtools.model.records import FleetFigures, NationFigures, Snapshot
from gmtools.model.units import STOCKS
from gmtools.names import fold
from gmtools.rules import industry, powers


def snapshot(game: Game) -> Snapshot:
    figures = [
        NationFigures(
            name=nation.name,
            player=nation.player,
            colour=nation.colour,
            capital=nation.capital,
            standing=nation.standing,
            power=powers.power_of(len(land), game.rules.powers),
            territories=len(land),
            income=industry.land_yield(land, game.rules.industry),
            forces={arm.value: nation.forces[arm] for arm in STOCKS},
            known_forces={arm.value: (nation.forces - nation.hidden)[arm] for arm in STOCKS},
        )
        for nation, land in ((game.nations[name], land) for name, land in game.holdings().items())
    ]
    figures.sort(key=lambda nation: (-nation.territories, -nation.income, fold(nation.name)))
    return Snapshot(
        title=game.title,
        defcon=game.defcon if game.switches.defcon else None,
        nations=tuple(figures),
        owners={t.name: t.owner for t in game.territories.values() if t.owner},
        wars=tuple(game.diplomacy.pairs(Bond.WAR)),
        alliances=tuple(game.diplomacy.pairs(Bond.ALLIANCE)),
        wasteland=tuple(sorted(t.name for t in game.territories.values() if t.wasteland)),
        fleets=tuple(
            FleetFigures(
                name=fleet.name,
                nation=fleet.nation,
                zone=fleet.zone,
                ships=describe(ship.unit for ship in fleet.ships),
                known_ships=describe(ship.unit for ship in fleet.ships if not ship.hidden),
            )
            for fleet in game.afloat()
        ),
    )
