"""CW-90 to CW-93: the figures by which nations are compared, and the tests of victory."""

from collections.abc import Iterator, Mapping
from functools import partial

from gmtools import english
from gmtools.core.adjusted import next_turn
from gmtools.core.events import EVERYONE, GM_ONLY, News, Topic
from gmtools.core.game import Game, Nation, Territory
from gmtools.core.money import Money, exact
from gmtools.core.publishing import INCOME
from gmtools.core.records import Goal, NationFigures, Race, Snapshot
from gmtools.core.relations import Bond
from gmtools.core.systems import System
from gmtools.core.turn_context import Turn
from gmtools.core.units import Arm
from gmtools.mechanics.defcon import limits
from gmtools.mechanics.industry.income_and_shipyards import modified_income, published_income
from gmtools.mechanics.treasury import income as treasury
from gmtools.names import alphabetical, fold
from gmtools.turn import systems


def lead(game: Game, nation: str, scores: Mapping[str, int]) -> int | None:
    """CW-93: over the strongest nation that is neither ally nor enemy. None if there is none."""
    diplomacy = game.diplomacy
    others = {
        nation,
        *diplomacy.partners(nation, Bond.ALLIANCE),
        *diplomacy.partners(nation, Bond.WAR),
    }
    best = max((score for rival, score in scores.items() if rival not in others), default=None)
    return None if best is None else scores[nation] - best


def announce(turn: Turn) -> None:
    """Tell of each nation that has met a condition of victory."""
    game, rules, holdings = turn.game, turn.game.rules.victory, turn.game.holdings()
    nations = [nation for nation in game.nations_in_play() if holdings[nation.name]]
    _announce_revolution(turn, [nation.name for nation in nations])
    nukes = {n.name: n.forces[Arm.NUKE] for n in nations}
    known = {n.name: (n.forces - n.hidden)[Arm.NUKE] for n in nations}
    with next_turn(game):
        earned = {n.name: int(modified_income(game, n, holdings[n.name]).value) for n in nations}
        published = {n.name: published_income(game, n, holdings[n.name]) for n in nations}
    for name in nukes:
        if nukes[name] >= rules.nukes and (lead(game, name, nukes) or 0) >= rules.nukes:
            public = (lead(game, name, known) or 0) >= rules.nukes  # TN-10
            story = (
                f"{name} wins by Mutually Assured Obliteration, {rules.nukes} or more nukes ahead"
                " of any rival"
            )
            story += "" if public else ". This rests on secret builds, so only you are told"
            turn.tell(Topic.VICTORY, "CW-91", story, name, EVERYONE if public else GM_ONLY)
        if earned[name] >= rules.income and (lead(game, name, earned) or 0) >= rules.income:
            win = f"{name} wins as the Arsenal of Ideology"
            if (ahead := lead(game, name, published) or 0) >= rules.income:
                story = f"{win}, {ahead} IP a turn ahead of any rival"
                turn.tell(Topic.VICTORY, "CW-92", story, name, reveals=INCOME, discreetly=win)
            else:
                story = (
                    f"{win}. This rests on hidden modifiers or secret actions, so only you are told"
                )
                turn.tell(Topic.VICTORY, "CW-92", story, name, GM_ONLY)
    _note_enemies(turn)


def _note_enemies(turn: Turn) -> None:
    """CW-93: enemies are not each other's rivals, so both can be ahead of all theirs."""
    won = (e for e in turn.events if isinstance(e, News) and e.rule in ("CW-91", "CW-92"))
    winners = {news.nation for news in won}
    for one, other in (p for p in turn.game.diplomacy.pairs(Bond.WAR) if winners >= set(p)):
        story = (
            f"{one} and {other} both meet a victory, since enemies do not count as rivals. Play on"
            f" until their war is settled, or name one: {one} wins the game"
        )
        turn.tell(Topic.ADVICE, "CW-93", story, audience=GM_ONLY)


def _announce_revolution(turn: Turn, nations: list[str]) -> None:
    owners = {land.owner for land in turn.game.territories.values() if not land.is_sea}
    winners = [n for n in nations if owners <= {n, *turn.game.diplomacy.partners(n, Bond.ALLIANCE)}]
    if winners:
        allies = ", with allies," if len(winners) < len(owners) else ""
        verbs = ("holds", "wins") if len(winners) == 1 else ("hold", "win")
        story = (
            f"{english.join(winners)}{allies} {verbs[0]} every territory and {verbs[1]} by Global"
            " Revolution"
        )
        turn.tell(Topic.VICTORY, "CW-90", story, winners[0], names=tuple(winners))


def incomes(game: Game, nation: Nation, land: list[Territory]) -> tuple[Money, Money]:
    """As the nation itself may know it, and as everyone may."""
    if game.switches.has(System.IP):
        income = modified_income(game, nation, land)
        return income.as_told_to(nation.name).value, published_income(game, nation, land)
    if game.switches.has(System.TREASURY):
        income = treasury.modified_income(game, nation)
        return income.as_told_to(nation.name).value, treasury.published_income(game, nation)
    return 0, 0


def _figures(game: Game, nation: Nation, land: list[Territory]) -> NationFigures:
    has, strength = game.switches.has, systems.combat(game.switches).strength(game, nation)
    income, known_income = incomes(game, nation, land)
    return NationFigures(
        name=nation.name,
        player=nation.player,
        colour=nation.colour,
        capital=nation.capital,
        standing=nation.standing,
        power=limits.power_of(len(land), game.rules.powers),
        territories=len(land),
        income=exact(income),
        known_income=exact(known_income),
        forces={heading: true for heading, (true, _) in strength.items()},
        known_forces={heading: known for heading, (_, known) in strength.items()},
        satisfaction=nation.satisfaction if has(System.SATISFACTION) else None,
        bloc=nation.bloc,
        treasury=nation.treasury,
        aliases=nation.aliases,
        overlord=nation.overlord,
    )


def _races(game: Game, nations: list[NationFigures]) -> Iterator[Race]:
    """CW-90 to CW-93. Secret nukes are left out, as they are from the standings (TN-10)."""
    rules, held = game.rules.victory, {n.name: n.territories for n in nations if n.territories}
    allies = partial(game.diplomacy.partners, bond=Bond.ALLIANCE)
    shares = {name: size + sum(held.get(a, 0) for a in allies(name)) for name, size in held.items()}
    land = sum(not territory.is_sea for territory in game.territories.values())
    nukes = {n: (game.nations[n].forces - game.nations[n].hidden)[Arm.NUKE] for n in held}
    earned = {n.name: int(n.known_income or 0) for n in nations if n.name in held}
    for goal, scores, needed in (
        (Goal.REVOLUTION, shares, land),
        (Goal.OBLITERATION, _leads(game, nukes), rules.nukes),
        (Goal.ARSENAL, _leads(game, earned), rules.income),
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
        leads[name] = lead(game, name, strongest) or 0
    return leads


def closing_snapshot(game: Game) -> Snapshot:
    """The `snapshot` as a turn ends, when the income to be shown is the next turn's."""
    with next_turn(game):
        return snapshot(game)


def snapshot(game: Game) -> Snapshot:
    """The figures of the world as it stands, with its nations ranked."""
    figures = [_figures(game, game.nations[name], land) for name, land in game.holdings().items()]
    figures.sort(key=lambda n: (-(n.known_income or 0), -n.territories, fold(n.name)))
    unowned = (land.name for land in game.territories.values() if not land.owner)
    return Snapshot(
        title=game.title,
        defcon=game.defcon if game.switches.defcon else None,
        nations=tuple(figures),
        owners={t.name: t.owner for t in game.territories.values() if t.owner},
        other_places=tuple(sorted({*unowned, *(canal.name for canal in game.canals.values())})),
        wars=tuple(game.diplomacy.pairs(Bond.WAR)),
        alliances=tuple(game.diplomacy.pairs(Bond.ALLIANCE)),
        wasteland=tuple(sorted(t.name for t in game.territories.values() if t.wasteland)),
        fleets=tuple(systems.combat(game.switches).fleets(game)),
        systems=tuple(sorted(game.switches.systems)),
        currency=game.currency,
        trade=tuple(game.diplomacy.pairs(Bond.TRADE)),
        accords=tuple(game.diplomacy.accords()),
        bloc_leaders={bloc.name: bloc.leader for bloc in game.blocs.values() if bloc.leader},
        races=tuple(_races(game, figures)) if game.switches.has(System.IP) else (),
    )
