"""AP-04, AP-06: the wrongs that the autopilot has to remember, as rows of Pending."""

from collections.abc import Iterator

from gmtools.core.events import GM_ONLY, Handover, Means, Topic
from gmtools.core.game import Awaited, Game, Pending, Progress
from gmtools.core.relations import Bond, Relation
from gmtools.core.turn_context import Turn


def attackers_of(game: Game, victim: str) -> Iterator[Relation]:
    """The wars that were begun on a nation, but not in defence of one that it had attacked."""
    diplomacy = game.diplomacy

    def begun_by(nation: str, other: str) -> Relation | None:
        war = diplomacy.find(nation, other, Bond.WAR)
        return war if war and nation in (war.declared_by or (war.nation,)) else None

    avengers = {row.nation for row in game.waiting(Awaited.FALLEN_ALLY) if row.other == victim}
    for enemy in diplomacy.partners(victim, Bond.WAR):
        if (war := begun_by(enemy, victim)) and enemy not in avengers:
            earlier = (begun_by(victim, ally) for ally in diplomacy.partners(enemy, Bond.ALLIANCE))
            if not any(each and (each.since or 0) <= (war.since or 0) for each in earlier):
                yield war


def enemy_in(war: Relation, nation: str) -> str:
    return war.other if war.nation == nation else war.nation


def note(turn: Turn) -> None:
    """After the battles, and before a nation with no land loses its wars and its alliances."""
    game = turn.game
    for row in game.waiting(Awaited.LOST_LAND, Awaited.FALLEN_ALLY):
        land = game.territories.get(row.subject) if row.kind is Awaited.LOST_LAND else None
        if land and land.owner == row.nation:
            row.progress = Progress.DONE
        elif row.due <= game.turn or not game.nations[row.nation].in_play:
            row.progress = Progress.LAPSED
    lost = [e for e in turn.events if isinstance(e, Handover) and e.means is Means.CONQUEST]
    due, claimed = game.turn + game.rules.autopilot.memory, {e.territory for e in lost}
    retaken = {
        (row.nation, row.subject)
        for row in game.pending
        if row.kind is Awaited.LOST_LAND and row.subject in claimed and row.due >= game.turn
    }
    for change in lost:
        if (change.new_owner, change.territory) not in retaken:
            game.pending.append(Pending(due, change.old_owner, Awaited.LOST_LAND, change.territory))
        _advise(turn, change.new_owner, change.territory)
    holders = {land.owner for land in game.territories.values()}
    game.pending += [
        Pending(due, ally, Awaited.FALLEN_ALLY, victim, enemy_in(war, victim))
        for victim in sorted({change.old_owner for change in lost} - holders)
        for war in attackers_of(game, victim)
        for ally in game.diplomacy.partners(victim, Bond.ALLIANCE)
    ]


def _advise(turn: Turn, holder: str, land: str) -> None:
    """AP-05: the autopilot cedes nothing, so the GM hears of an ally's land that it has won."""
    game = turn.game
    for row in game.waiting(Awaited.LOST_LAND) if not game.nations[holder].player else ():
        if row.subject == land and game.diplomacy.allied(holder, row.nation):
            story = (
                f"{holder} has won {land}, which its ally {row.nation} had lost. To give it back,"
                f" order GM: hand {land} to {row.nation}"
            )
            turn.tell(Topic.ADVICE, "AP-05", story, holder, GM_ONLY)
