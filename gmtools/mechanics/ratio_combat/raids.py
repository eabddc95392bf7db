"""RC-10, RC-41, RC-44, RC-47: strikes, sweeps and bombing, with no invasion behind them."""

import math
from fractions import Fraction

from gmtools import english
from gmtools.core import territory
from gmtools.core.events import Topic, Victor
from gmtools.core.game import Game, Territory
from gmtools.core.military import Domain, Feature, RatedUnit, Trait
from gmtools.core.systems import System
from gmtools.mechanics.ratio_combat import battle_context, defence
from gmtools.mechanics.ratio_combat.battle import air, nukes
from gmtools.mechanics.ratio_combat.battle.air import Flak
from gmtools.mechanics.ratio_combat.battle.fight import Fight, ratio
from gmtools.mechanics.ratio_combat.battle.forces import FLYING, BattleRole, Body
from gmtools.mechanics.ratio_combat.battle_context import BattleContext, BattleReport, JointForce
from gmtools.mechanics.ratio_combat.missiles import strikes
from gmtools.mechanics.ratio_combat.operations import OperationPlan
from gmtools.mechanics.ratio_combat.orders import MissionKind

_ENDS = {Victor.ATTACKER: "wins", Victor.DRAW: "draws", Victor.DEFENDER: "loses"}
_SEQUENCE = (MissionKind.SWEEP, MissionKind.STRIKE, MissionKind.BOMBING)


def hemmed_in(game: Game, land: Territory) -> str:
    """RC-10: the terrain that bunches troops up."""
    feature = game.military.terrain.get(land.name)
    return "" if feature in (None, Feature.NARROWS) else str(feature)


def flak(campaign: BattleContext, land: Territory, raider: str) -> Flak:
    """MG-44: as many SAMs are fired as it takes to destroy the raid."""

    def fire(raid: Fraction) -> tuple[Fraction, str]:
        enough = math.floor(raid * campaign.turn.game.rules.ratio.table.counter) + 1
        points, fired = strikes.flak(campaign.turn, land, raider, Fraction(enough))
        return Fraction(points), f"SAMs: {fired}, by their Attack = {points:,} (MG-44)"

    return fire


def _forces(campaign: BattleContext, mission: MissionKind) -> list[tuple[Territory, JointForce]]:
    """Only operations with the same target and the same aim fight as one."""
    alike: dict[tuple[str, str], list[OperationPlan]] = {}
    for plan in campaign.open_plans():
        if plan.mission is mission and (mission is MissionKind.SWEEP or not plan.target.is_sea):
            aim = plan.order.command.aim
            alike.setdefault((plan.target.name, getattr(aim, "name", "")), []).append(plan)
    return [
        (alike[k][0].target, force) for k in sorted(alike) for force in campaign.forces(alike[k])
    ]


def nuke_troops(campaign: BattleContext) -> None:
    """Carry out the operations that only fire nukes at troops."""
    for land, force in _forces(campaign, MissionKind.NUKE):
        game = campaign.turn.game
        nations = defence.on_land(game, land, force.nations)
        troops = [
            b for b in defence.of_territory(campaign, land, nations) if b.role is BattleRole.LINE
        ]
        nations = defence.taking_part(land, nations, troops)
        attacker = campaign.party(force.nations, force.bodies, land.name, force.plans)
        defender = campaign.party(nations, troops, land.name)
        fight = campaign.begin(force, "nuke", land.name)
        if force.ruling.forced is False:
            for body in force.bodies:
                body.count = 0
            story = "The GM ruled that it fails (TN-06)"
        else:
            nukes.against_troops(fight, attacker, defender, hemmed_in(game, land))
            sides = {attacker: force.nations, defender: nations}
            story = battle_context.tell_of_nukes(
                campaign.turn, fight, land.name, sides, bool(land.owner)
            )
        campaign.book(attacker, defender)
        campaign.settle(force.plans, bool(defender.losses()), story)


def fly(campaign: BattleContext) -> None:
    """Carry out the sweeps, the airstrikes on land and the bombing raids."""
    for mission in _SEQUENCE:
        for place, force in _forces(campaign, mission):
            _Raid(campaign, place, force).fly(mission)


class _Raid:
    def __init__(self, campaign: BattleContext, place: Territory, force: JointForce) -> None:
        self._campaign, self._place, self._force = campaign, place, force
        self._game = game = campaign.turn.game
        self._aim = force.plans[0].order.command.aim
        if place.is_sea:
            nations = defence.at_sea(game, [place.name], force.nations, force.ruling.allow)
            bodies = defence.aircraft(campaign, nations, [place.name])
        else:
            nations = defence.on_land(game, place, force.nations)
            bodies = defence.of_territory(campaign, place, nations)
            bodies += self._other_targets(nations, bodies)
        if force.plans[0].mission is MissionKind.SWEEP:
            bodies = [body for body in bodies if body.role is BattleRole.COVER]
        self._nations = defence.taking_part(place, nations, bodies)
        stock = defence.nukes(campaign, self._nations, place.name)
        bodies += [body for body in stock if body.has(Trait.AIR_NUKE)]
        self._attacker = campaign.party(force.nations, force.bodies, place.name, force.plans)
        self._defender = campaign.party(self._nations, bodies, place.name)

    def _aimed_at(self, body: Body) -> bool:
        if body.place != self._place.name:
            return False
        if isinstance(self._aim, RatedUnit):
            return body.unit.name == self._aim.name
        return body.unit.domain is (self._aim or Domain.GROUND)

    def _other_targets(self, nations: list[str], bodies: list[Body]) -> list[Body]:
        """RC-41: what does not fight can still be hit where it stands."""
        known = {(body.nation, body.unit, body.place) for body in bodies}
        return [
            body
            for nation in nations
            for domain in (Domain.AIR, Domain.SEA, Domain.MUNITION)
            for body in self._campaign.muster.standing(
                nation, self._place.name, domain, BattleRole.FORT
            )
            if self._aimed_at(body) and (nation, body.unit, body.place) not in known
        ]

    def fly(self, mission: MissionKind) -> None:
        campaign, place, attacker = self._campaign, self._place, self._attacker
        if mission is MissionKind.SWEEP and not self._defender.of(*FLYING):
            if self._force.ruling.forced is False:
                campaign.settle(self._force.plans, False, "The GM ruled that it fails (TN-06)")
                return
            story = f"{attacker.name} sweeps the sky over {place.name}, and meets no aircraft"
            campaign.turn.tell(Topic.WAR, "RC-41", story, self._force.nations[0])
            campaign.settle(self._force.plans, True, story)
            return
        fight = campaign.begin(self._force, "air", place.name)
        missions = {
            MissionKind.SWEEP: self._sweep,
            MissionKind.STRIKE: self._strike,
            MissionKind.BOMBING: self._bomb,
        }
        rule, story, victor = missions[mission](fight)
        campaign.book(attacker, self._defender)
        sides = {attacker: self._force.nations, self._defender: self._nations}
        story = battle_context.tell(
            campaign.turn, fight, BattleReport(rule, "Air", place.name, story, victor), sides
        )
        campaign.settle(self._force.plans, victor is Victor.ATTACKER, story)

    def _sweep(self, fight: Fight) -> tuple[str, str, Victor]:
        story = f"{self._attacker.name} sweeps the sky over {self._place.name}"
        verdict = air.contest(fight, self._attacker, self._defender, decisive=True).verdict
        if verdict is None:
            survived = self._attacker.of(*FLYING)
            return "RC-41", story, Victor.ATTACKER if survived else Victor.DEFENDER
        victor = battle_context.victor_of(verdict.band)
        odds = ratio(verdict.attack, verdict.defence)
        return "RC-41", f"{story}, and {_ENDS[victor]} at {odds}", victor

    def _outcome(self, sky: air.Sky, harmed: bool) -> tuple[str, Victor]:
        if sky.master is self._defender:
            return "and is driven off", Victor.DEFENDER
        if harmed:
            return "", Victor.ATTACKER
        return "and destroys nothing on the ground", Victor.DRAW

    def _strike(self, fight: Fight) -> tuple[str, str, Victor]:
        attacker, defender, place = self._attacker, self._defender, self._place
        sky, _ = air.airstrike(fight, attacker, defender, self._aimed_at, self._flak())
        if sky.allows(attacker) and fight.ruling.forced is not False:
            nukes.against_troops(fight, attacker, defender, hemmed_in(self._game, place))
        harmed = any(b.count < n for b, n in defender.start.items() if self._aimed_at(b))
        end, victor = self._outcome(sky, harmed or bool(fight.ruling.forced))
        story = f"{attacker.name} strikes {place.name} from the air"
        return "RC-41", f"{story}, {end}" if end else story, victor

    def _flak(self) -> Flak:
        return flak(self._campaign, self._place, self._force.nations[0])

    def _bomb(self, fight: Fight) -> tuple[str, str, Victor]:
        game, land = self._game, self._place
        city = game.military.terrain.get(land.name) is Feature.CITY
        city = city or game.nations[land.owner].capital == land.name
        sky, points = air.bomb(fight, self._attacker, self._defender, city, self._flak())
        end, victor = self._outcome(sky, bool(points))
        end = end or self._ruin(points)
        return "RC-44", f"{self._attacker.name} bombs the industry of {land.name}, {end}", victor

    def _ruin(self, points: int) -> str:
        game, land = self._game, self._place
        nation = game.nations[land.owner]
        if not game.switches.has(System.TREASURY):
            nation.bonus -= points
            return f"and {nation.name} loses {game.money(points)} a turn"
        each = game.rules.treasury.upgrade_gain
        lost = territory.ruin(game, land, points * each)
        destroyed = math.ceil(lost / each) if each else 0
        nation.bombed += destroyed
        wrecked = english.some(destroyed, "cash point")
        return f"destroying {wrecked}: {nation.name} loses {game.money(lost)} of income"
