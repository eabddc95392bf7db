"""RC-03: two forces that attack each other across one border fight one battle."""

from fractions import Fraction
from itertools import product
from typing import NamedTuple

from gmtools.core.events import Victor
from gmtools.core.military import Rating
from gmtools.mechanics.ratio_combat import invasions
from gmtools.mechanics.ratio_combat.battle import land
from gmtools.mechanics.ratio_combat.battle.forces import FLYING, TROOPS, BattleRole, Body
from gmtools.mechanics.ratio_combat.battle_context import BattleContext, JointForce


class Column(NamedTuple):
    """The part of a force that marches from one territory."""

    force: JointForce
    origin: str

    @property
    def troops(self) -> list[Body]:
        return [b for b in self.force.bodies if (b.role, b.place) == (BattleRole.LINE, self.origin)]

    def rank(self) -> tuple[bool, Fraction]:
        """The higher counts as the attacker: its ruling holds, and its target is the place."""
        points = (b.count * b.unit.rating(Rating.GROUND, True) * b.quality for b in self.troops)
        return bool(self.force.ruling.forced), sum(points, Fraction())


def fight(campaign: BattleContext) -> None:
    """Only a winner goes on, to meet what stayed at home."""
    crossing: dict[tuple[str, str], list[Column]] = {}
    for target, forces in invasions.by_target(campaign).items():
        for force in forces:
            for origin in {body.place for body in force.bodies if body.role is BattleRole.LINE}:
                crossing.setdefault((origin, target), []).append(Column(force, origin))
    for home, away in sorted(way for way in crossing if way[0] < way[1]):
        for pair in product(crossing[home, away], crossing.get((away, home), ())):
            if all(column.troops for column in pair) and not _are_friends(campaign, *pair):
                _battle(campaign, *sorted(pair, key=Column.rank, reverse=True))


def _are_friends(campaign: BattleContext, ours: Column, theirs: Column) -> bool:
    allied = campaign.turn.game.diplomacy.allied
    return any(a == b or allied(a, b) for a in ours.force.nations for b in theirs.force.nations)


def _battle(campaign: BattleContext, ours: Column, theirs: Column) -> None:
    """Each force's aircraft take part. Its nukes do too, but no more than it takes."""
    place, sides = theirs.origin, []
    nukes = [b for c in (ours, theirs) for b in c.force.bodies if b.role is BattleRole.NUKE]
    for column in (ours, theirs):
        force = column.force
        support = [body for body in force.bodies if body.role in (*FLYING, BattleRole.NUKE)]
        sides.append(campaign.party(force.nations, column.troops + support, place, force.plans))
    attacker, defender = sides
    fight = campaign.begin(ours.force, "land head-on", place, attacker, defender, theirs.force)
    fight.flak = None
    _give_role(nukes, BattleRole.STOCKPILE)
    verdict = land.meet_head_on(fight)
    _give_role(nukes, BattleRole.NUKE)
    campaign.book(fight)
    victor, (less, more) = verdict.band.victor, sorted((verdict.attack, verdict.defence))
    winner = {Victor.ATTACKER: attacker, Victor.DEFENDER: defender}.get(victor)
    end = f"{winner.name} wins" if winner else "They fight to a stalemate"
    opening = f"{attacker.name} and {defender.name} attack each other"
    story = f"{opening} between {ours.origin} and {place}. {end}{fight.at(more, less) * bool(less)}"
    story = campaign.tell(fight, "RC-03", "Land", story, victor)
    for column, side in zip((ours, theirs), sides, strict=True):
        for plan in column.force.plans:
            plan.stories.append(story)
        if side is not winner:
            _give_role(column.troops, BattleRole.SUPPORT)
        if not any(body.role in TROOPS for body in column.force.bodies):
            campaign.settle(column.force.plans, False, story)


def _give_role(bodies: list[Body], role: BattleRole) -> None:
    for body in bodies:
        body.role = role
