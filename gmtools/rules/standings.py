"""The figures by which nations are compared."""

from collections.abc import Iterator
from functools import partial

from gmtools.model.diplomacy import Bond
from gmtools.model.game import Game, Nation, Territory
from gmtools.model.money import exact
from gmtools.model.records import Goal, NationFigures, Race, Snapshot
from gmtools.model.systems import System
from gmtools.model.units import Arm
from gmtools.names import alphabetical, fold
from gmtools.rules import industry, powers, systems, victory


def _figures(game: Game, nation: Nation, land: list[Territory]) -> NationFigures:
    has, strength = game.switches.has, systems.combat(game).strength(game, nation)
    income = nation.income if has(System.TREASURY) else industry.income(game, nation, land)
    return NationFigures(
        name=nation.name,
        player=nation.player,
        colour=nation.colour,
        capital=nation.capital,
        standing=nation.standing,
        power=powers.power_of(len(land), game.rules.powers),
        territories=len(land),
        income=exact(income),
        known_income=exact(max(0, income - nation.hidden_income)),
        forces={heading: true for heading, (true, _) in strength.items()},
        known_forces={heading: known for heading, (_, known) in strength.items()},
        satisfaction=nation.satisfaction if has(System.SATISFACTION) else None,
        bloc=nation.bloc,
        treasury=nation.treasury,
        aliases=nation.aliases,
    )


def _races(game: Game, nations: list[NationFigures]) -> Iterator[Race]:
    """CW-90 to CW-93. Secret nukes are left out, as they are from the standings (TN-10)."""
    rules, held = game.rules.victory, {n.name: n.territories for n in nations if n.territories}
    allies = partial(game.diplomacy.partners, bond=Bond.ALLIANCE)
    shares = {name: size + sum(held.get(a, 0) for a in allies(name)) for name, size in held.items()}
    land = sum(not territory.is_sea for territory in game.territories.values())
    nukes = {n: (game.nations[n].forces - game.nations[n].hidden)[Arm.NUKE] for n in held}
    incomes = {n.name: int(n.income) for n in nations if n.name in held}
    for goal, scores, needed in (
        (Goal.REVOLUTION, shares, land),
        (Goal.OBLITERATION, _leads(game, nukes), rules.nukes),
        (Goal.ARSENAL, _leads(game, incomes), rules.income),
    ):
        if (best := max(scores.values(), default=0)) > 0:
            leaders = alphabetical(name for name, score in scores.items() if score == best)
            yield Race(goal, tuple(leaders), best, needed)


def _leads(game: Game, scores: dict[str, int]) -> dict[str, int]:
    """Each is compared with only as many of the strongest as are sure to include a rival."""
    ranked = sorted(scores, key=lambda name: -scores[name])
    leads = {}
    for name in ranked:
        bound = sum(len(game.diplomacy.partners(name, b)) for b in (Bond.ALLIANCE, Bond.WAR))
        strongest = {n: scores[n] for n in (name, *ranked[: bound + 2])}
        leads[name] = victory.lead(game, name, strongest) or 0
    return leads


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
        races=tuple(_races(game, figures)) if game.switches.has(System.IP) else (),
    )
