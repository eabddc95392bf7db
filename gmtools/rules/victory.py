"""CW-90 to CW-93: victory is announced, and the GM ends the game."""

from collections.abc import Mapping

from gmtools import english
from gmtools.model.diplomacy import Bond
from gmtools.model.events import EVERYONE, GM_ONLY, Topic
from gmtools.model.game import Game
from gmtools.model.stats import INCOME
from gmtools.model.units import Arm
from gmtools.rules import industry
from gmtools.rules.state import Turn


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
    game, rules, holdings = turn.game, turn.game.rules.victory, turn.game.holdings()
    nations = [nation for nation in game.nations_in_play() if holdings[nation.name]]
    _announce_revolution(turn, [nation.name for nation in nations])
    nukes = {n.name: n.forces[Arm.NUKE] for n in nations}
    known = {n.name: (n.forces - n.hidden)[Arm.NUKE] for n in nations}
    incomes = {n.name: industry.income(game, n, holdings[n.name]) for n in nations}
    for name in nukes:
        if nukes[name] >= rules.nukes and (lead(game, name, nukes) or 0) >= rules.nukes:
            public = (lead(game, name, known) or 0) >= rules.nukes  # TN-10
            story = (
                f"{name} wins by Mutually Assured Obliteration, {rules.nukes} or more nukes ahead"
                " of any rival"
            )
            story += "" if public else ". This rests on secret builds, so only you are told"
            turn.tell(Topic.VICTORY, "CW-91", story, name, EVERYONE if public else GM_ONLY)
        if (
            incomes[name] >= rules.income
            and (ahead := lead(game, name, incomes) or 0) >= rules.income
        ):
            win = f"{name} wins as the Arsenal of Ideology"
            story = f"{win}, {ahead} IP a turn ahead of any rival"
            turn.tell(Topic.VICTORY, "CW-92", story, name, reveals=INCOME, discreetly=win)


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
        turn.tell(Topic.VICTORY, "CW-90", story, winners[0])
