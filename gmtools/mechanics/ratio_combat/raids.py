"""RC-10, RC-41, RC-44, RC-47: strikes, sweeps and bombing, with no invasion behind them."""

import math
from dataclasses import replace
from functools import partial

from gmtools import english
from gmtools.core import territory
from gmtools.core.events import Topic, Victor
from gmtools.core.game import Game, Territory
from gmtools.core.military import Domain, Feature, Trait
from gmtools.core.systems import System
from gmtools.core.turn_context import grouped
from gmtools.mechanics.ratio_combat import defence
from gmtools.mechanics.ratio_combat.battle import air, nukes
from gmtools.mechanics.ratio_combat.battle.fight import Fight
from gmtools.mechanics.ratio_combat.battle.forces import FLYING, BattleRole, Body, Party
from gmtools.mechanics.ratio_combat.battle_context import BattleContext, JointForce
from gmtools.mechanics.ratio_combat.cargo import tally
from gmtools.mechanics.ratio_combat.operations import OperationPlan
from gmtools.mechanics.ratio_combat.orders import MissionKind

_ENDS = {Victor.ATTACKER: "wins", Victor.DRAW: "draws", Victor.DEFENDER: "loses"}


def _forces(campaign: BattleContext, mission: MissionKind) -> list[JointForce]:
    """Only operations with the same target and the same aim fight as one."""
    plans = [plan for plan in campaign.open_plans() if plan.mission is mission]
    plans = [plan for plan in plans if mission is MissionKind.SWEEP or not plan.target.is_sea]
    alike = grouped(plans, lambda p: (p.target.name, getattr(p.order.command.aim, "name", "")))
    return [force for key in sorted(alike) for force in campaign.forces(alike[key])]


def nuke_troops(campaign: BattleContext) -> None:
    """Carry out the operations that only fire nukes at troops."""
    for force in _forces(campaign, MissionKind.NUKE):
        land = force.plans[0].target
        nations = defence.on_land(campaign.turn.game, land, force.nations)
        bodies = defence.of_territory(campaign, land, nations)
        troops = [body for body in bodies if body.role is BattleRole.LINE]
        attacker = campaign.party(force.nations, force.bodies, land.name, force.plans)
        defender = campaign.party(defence.taking_part(land, nations, troops), troops, land.name)
        fight = campaign.begin(force, "nuke", land.name, attacker, defender)
        if force.ruling.forced is False:
            for body in force.bodies:
                body.count = 0
            story = "The GM ruled that it fails (TN-06)"
        else:
            nukes.against_troops(fight)
            story = campaign.tell_of_nukes(fight, tense=bool(land.owner))
        campaign.book(fight)
        campaign.settle(force.plans, bool(defender.losses()), story)


def fly(campaign: BattleContext) -> None:
    """Carry out the sweeps, the airstrikes on land and the bombing raids."""
    for mission in _MISSIONS:
        for force in _forces(campaign, mission):
            _raid(campaign, force, force.plans[0])


def _raid(campaign: BattleContext, force: JointForce, plan: OperationPlan) -> None:
    place, defender = plan.target.name, _defender(campaign, force, plan)
    attacker = campaign.party(force.nations, force.bodies, place, force.plans)
    if plan.mission is not MissionKind.SWEEP or defender.of(*FLYING):
        fight = campaign.begin(force, "air", place, attacker, defender)
        rule, deed, victor = _MISSIONS[plan.mission](fight, plan)
        campaign.book(fight)
        story = campaign.tell(fight, rule, "Air", f"{attacker.name} {deed}", victor)
        campaign.settle(force.plans, victor is Victor.ATTACKER, story)
    elif force.ruling.forced is False:
        campaign.settle(force.plans, False, "The GM ruled that it fails (TN-06)")
    else:
        story = f"{attacker.name} sweeps the sky over {place}, and meets no aircraft"
        campaign.turn.tell(Topic.WAR, "RC-41", story, plan.nation)
        campaign.settle(force.plans, True, story)


def _defender(campaign: BattleContext, force: JointForce, plan: OperationPlan) -> Party:
    game, place = plan.game, plan.target
    if place.is_sea:
        nations = defence.at_sea(game, [place.name], force.nations, force.ruling.allow)
        bodies = defence.aircraft(campaign, nations, [place.name])
    else:
        nations = defence.on_land(game, place, force.nations)
        bodies = defence.of_territory(campaign, place, nations)
        aloft = [body for body in bodies if body.place == place.name]
        bodies += [  # RC-41: what does not fight can still be hit where it stands.
            replace(body, count=count)
            for nation in nations
            for domain in (Domain.AIR, Domain.SEA, Domain.MUNITION)
            for body in campaign.muster.standing(nation, place.name, domain, BattleRole.FORT)
            if _is_aimed_at(plan, body)
            if (count := body.count - tally(b for b in aloft if b.nation == nation)[body.unit])
        ]
    if plan.mission is MissionKind.SWEEP:
        bodies = [body for body in bodies if body.role is BattleRole.COVER]
    nations = defence.taking_part(place, nations, bodies)
    bodies += [b for b in defence.nukes(campaign, nations, place.name) if b.has(Trait.AIR_NUKE)]
    return campaign.party(nations, bodies, place.name)


def _is_aimed_at(plan: OperationPlan, body: Body) -> bool:
    aim, is_there = plan.order.command.aim or Domain.GROUND, body.place == plan.target.name
    return is_there and aim in (body.unit, body.unit.domain)


def _sweep(fight: Fight, plan: OperationPlan) -> tuple[str, str, Victor]:
    deed = f"sweeps the sky over {fight.place}"
    verdict = air.contest(fight, decisive=True).verdict
    if verdict is None:
        return "RC-41", deed, Victor.ATTACKER if fight.attacker.of(*FLYING) else Victor.DEFENDER
    victor, odds = verdict.band.victor, fight.at(verdict.attack, verdict.defence)
    return "RC-41", f"{deed}, and {_ENDS[victor]}{odds}", victor


def _outcome(fight: Fight, sky: air.Sky, harmed: bool) -> tuple[str, Victor]:
    if sky.master is fight.defender:
        return ", and is driven off", Victor.DEFENDER
    if harmed:
        return "", Victor.ATTACKER
    return ", and destroys nothing on the ground", Victor.DRAW


def _strike(fight: Fight, plan: OperationPlan) -> tuple[str, str, Victor]:
    sky, _ = air.airstrike(fight, partial(_is_aimed_at, plan))
    if sky.allows(fight.attacker) and fight.ruling.forced is not False:
        nukes.against_troops(fight)
    harmed = any(b.count < n for b, n in fight.defender.start.items() if _is_aimed_at(plan, b))
    end, victor = _outcome(fight, sky, harmed or bool(fight.ruling.forced))
    return "RC-41", f"strikes {fight.place} from the air{end}", victor


def _bomb(fight: Fight, plan: OperationPlan) -> tuple[str, str, Victor]:
    game, land = plan.game, plan.target
    is_city = Feature.CITY in fight.terrain or game.nations[land.owner].capital == land.name
    sky, points = air.bomb(fight, is_city)
    end, victor = _outcome(fight, sky, bool(points))
    return "RC-44", f"bombs the industry of {land.name}{end or _ruin(game, land, points)}", victor


def _ruin(game: Game, land: Territory, points: int) -> str:
    nation = game.nations[land.owner]
    if not game.switches.has(System.TREASURY):
        nation.bonus -= points
        return f", and {nation.name} loses {game.money(points)} a turn"
    each = game.rules.treasury.upgrade_gain
    lost = territory.ruin(game, land, points * each)
    destroyed = math.ceil(lost / each) if each else 0
    nation.bombed += destroyed
    wrecked = english.some(destroyed, "cash point")
    return f", destroying {wrecked}: {nation.name} loses {game.money(lost)} of income"


_MISSIONS = {MissionKind.SWEEP: _sweep, MissionKind.STRIKE: _strike, MissionKind.BOMBING: _bomb}
"""In the sequence that they are flown. Each gives its rule, what was done, and the victor."""
