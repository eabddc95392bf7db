"""The figures by which nations are compared."""

from gmtools.model.diplomacy import Bond
from gmtools.model.game import Game, Nation, Territory
from gmtools.model.records import NationFigures, Snapshot
from gmtools.model.systems import System
from gmtools.names import fold
from gmtools.rules import industry, powers, systems


def _figures(game: Game, nation: Nation, land: list[Territory]) -> NationFigures:
    has, strength = game.switches.has, systems.combat(game).strength(game, nation)
    income = nation.income if has(System.TREASURY) else industry.land_yield(land, game.rules.yields)
    return NationFigures(
        name=nation.name,
        player=nation.player,
        colour=nation.colour,
        capital=nation.capital,
        standing=nation.standing,
        power=powers.power_of(len(land), game.rules.powers),
        territories=len(land),
        income=income,
        known_income=max(0, income - nation.hidden_income),
        forces={heading: true for heading, (true, _) in strength.items()},
        known_forces={heading: known for heading, (_, known) in strength.items()},
        satisfaction=nation.satisfaction if has(System.SATISFACTION) else None,
        bloc=nation.bloc,
        treasury=nation.treasury,
    )


def snapshot(game: Game) -> Snapshot:
    figures = [_figures(game, game.nations[name], land) for name, land in game.holdings().items()]
    figures.sort(key=lambda n: (-(n.known_income or 0), -n.territories, fold(n.name)))
    return Snapshot(
        title=game.title,
        defcon=game.defcon if game.switches.defcon else None,
        nations=tuple(figures),
        owners={t.name: t.owner for t in game.territories.values() if t.owner},
        wars=tuple(game.diplomacy.pairs(Bond.WAR)),
        alliances=tuple(game.diplomacy.pairs(Bond.ALLIANCE)),
        wasteland=tuple(sorted(t.name for t in game.territories.values() if t.wasteland)),
        fleets=tuple(systems.combat(game).fleets(game)),
        systems=tuple(sorted(game.switches.systems)),
        currency=game.currency,
        trade=tuple(game.diplomacy.pairs(Bond.TRADE)),
        bloc_leaders={bloc.name: bloc.leader for bloc in game.blocs.values() if bloc.leader},
    )
