"""RC-50: sabotage and assassination."""

from collections import Counter
from dataclasses import dataclass

from gmtools import english
from gmtools.core import territory
from gmtools.core.events import News, Topic
from gmtools.core.game import Awaited, Game, Pending, Progress, Territory
from gmtools.core.military import Domain
from gmtools.core.order_kinds import OrderKind, Step
from gmtools.core.orders import Order, Status
from gmtools.core.records import Mood
from gmtools.core.rule_values.ratio_combat import CovertRules
from gmtools.core.systems import System
from gmtools.core.turn_context import Refused, Turn, forbid
from gmtools.mechanics.covert import detection
from gmtools.mechanics.covert.orders import MISSIONS, Aim, CovertMission


class IndustryWrecked(News):
    territory: str

    topic, rule, weight = Topic.COVERT, "RC-50", 30
    wording = "Explosions wreck industry in {territory}"


class FacilityDestroyed(IndustryWrecked):
    losses: str

    wording = "{territory} loses {losses} in an explosion"


class LeaderKilled(News):
    victim: str

    topic, rule, weight = Topic.COVERT, "RC-50", 78
    wording = "The leader of {victim} is assassinated"


@dataclass(frozen=True)
class _Plot:
    order: Order[CovertMission]
    land: Territory


def _success_chance(aim: Aim, skill: int, modifier: int, rules: CovertRules) -> int:
    base = rules.assassination if aim is Aim.LEADER else rules.sabotage
    return max(0, min(100, base + skill * rules.per_skill + modifier))


def _run(turn: Turn, orders: list[Order[CovertMission]]) -> None:
    for hit in turn.game.waiting(Awaited.SABOTAGED):
        if hit.due <= turn.game.turn:
            hit.progress = Progress.DONE
    plots, sent = [], Counter[str]()
    for order in orders:
        with turn.judging(order):
            plots.append(_Plot(order, _check_mission(turn, order, sent[order.nation])))
            sent[order.nation] += order.command.teams
    # By target, so that not even the sequence of the news tells who is behind what (TN-10).
    for plot in sorted(plots, key=lambda plot: (plot.land.name, plot.order.command.deed)):
        _attempt(turn, plot)


def _target(game: Game, order: Order[CovertMission]) -> Territory:
    mission = order.command
    is_land = mission.aim is not Aim.LEADER and mission.target in game.territories
    place = mission.target if is_land else game.nations[mission.target].capital
    if not place:
        raise Refused("TN-12", f"{mission.target} is out of the game")
    land = game.territories[place]
    if land.owner in ("", order.nation):
        raise Refused("RC-50", f"{land.name} is not held by another nation")
    if mission.aim is Aim.INCOME and not game.switches.has(System.TREASURY):
        raise Refused("RC-50", "IP comes of land alone: aim at a facility or at military sites")
    return land


def _check_mission(turn: Turn, order: Order[CovertMission], sent: int = 0) -> Territory:
    """Returns its target. `sent` is how many teams the nation's earlier orders have taken."""
    game, land = turn.game, _target(turn.game, order)
    teams = sum(stack.count for stack in game.military.of(order.nation, Domain.COVERT))
    if (free := max(0, teams - sent)) < order.command.teams:
        have = english.some(free, "covert team")
        state = f"{have} free this turn" if teams else "no covert team, and a mission takes one"
        forbid(order, "RC-50", f"{order.nation} has {state}", private=True)
    return land


def _attempt(turn: Turn, plot: _Plot) -> None:
    order, victim, ruling = plot.order, plot.land.owner, plot.order.ruling
    mission, skill = order.command, turn.game.nations[order.nation].covert_skill
    identity = detection.identity(order)
    if ruling.forced is None:
        needed = _success_chance(mission.aim, skill, ruling.modifier, turn.game.rules.covert)
        dice = turn.dice.stream("mission", *identity, secret=order.secret, rerolls=ruling.rerolls)
        rolls = [dice.rolled_by(order.nation, needs=needed).roll(100) for _ in range(mission.teams)]
        successes = sum(roll <= needed for roll in rolls)
        working = f"Rolled {english.join(map(str, rolls[:20]))} on d100, needing {needed} or less"
    else:
        successes, working = mission.teams * ruling.forced, "By the GM's ruling"
    harm = _HARMS[mission.aim](turn, plot, successes) if successes else ""
    result = f"{working}: {harm or ('there was nothing to harm' if successes else 'it fails')}."
    guarded = mission.aim in (Aim.MILITARY, Aim.LEADER)
    caught = detection.is_caught(turn, order, victim, guarded, mission.teams)
    result += detection.detection_note(caught)
    story = f'{order.nation} gives the order to "{mission}". {result}'
    turn.tell(Topic.COVERT, "RC-50", story, order.nation, (order.nation,))
    if caught:
        detection.expose(turn, order, victim, mission.deed)
    turn.settle(order, Status.DONE if harm else Status.FAILED, result)


def _cut_income(turn: Turn, plot: _Plot, successes: int) -> str:
    game, land = turn.game, plot.land
    lost = territory.ruin(game, land, successes * game.rules.covert.income_cut)
    if not lost:
        return ""
    game.nations[land.owner].bombed += int(lost // (game.rules.treasury.upgrade_gain or lost))
    turn.announce(IndustryWrecked(nation=land.owner, territory=land.name))
    story = f"The damage in {land.name} costs {land.owner} {game.money(lost)} of income"
    turn.tell(Topic.COVERT, "RC-50", story, land.owner, (land.owner,))
    return f"industry in {land.name} is wrecked"


def _destroy_facility(turn: Turn, plot: _Plot, successes: int) -> str:
    """One that was built in secret is not known to the agents, and is safe."""
    land, military = plot.land, turn.game.military
    unit, left = military.catalogue[plot.order.command.facility], successes
    for stack in military.of(land.owner, Domain.BUILDING, land.name):
        gone = min(left, stack.count - stack.hidden) if stack.unit == unit.name else 0
        stack.shrink(gone)
        left -= gone
    if left == successes:
        return ""
    losses = unit.counted(successes - left)
    turn.announce(FacilityDestroyed(nation=land.owner, territory=land.name, losses=losses))
    return f"{land.name} loses {losses}"


def _hit_military(turn: Turn, plot: _Plot, successes: int) -> str:
    game, victim = turn.game, plot.land.owner
    cut = min(100, successes * game.rules.covert.quality_cut)
    game.pending.append(Pending(game.turn + 1, victim, Awaited.SABOTAGED, secret=True, amount=cut))
    harm = f"the forces of {victim} lose {cut}% of their quality next turn"
    story = f"Military sites in {plot.land.name} are damaged, and {harm}"
    turn.tell(Topic.COVERT, "RC-50", story, victim, (victim,))
    return harm


def _kill_leader(turn: Turn, plot: _Plot, successes: int) -> str:
    """A leader dies once in a turn, however many succeed."""
    victim = plot.land.owner
    mood = Mood(victim, turn.game.rules.covert.leader_killed, "the death of its leader")
    if mood not in turn.memo.moods:
        turn.memo.moods.append(mood)
        turn.announce(LeaderKilled(nation=victim, victim=victim))
    return f"the leader of {victim} is killed"


_HARMS = {
    Aim.INCOME: _cut_income,
    Aim.FACILITY: _destroy_facility,
    Aim.MILITARY: _hit_military,
    Aim.LEADER: _kill_leader,
}


MISSION = OrderKind(
    CovertMission,
    wordings=MISSIONS,
    examples={
        "sabotage industry in Bavaria": (
            "One covert team tries to cut its owner's income. Covert orders are secret until "
            "detected."
        ),
        "sabotage military sites in Bavaria with 2 teams": (
            "Each team that succeeds lowers the nation's quality next turn."
        ),
        "sabotage shore defence in Bavaria": "Tries to destroy a building.",
        "assassinate the leader of Poland": "Seldom succeeds, and is often detected.",
    },
    choices=lambda game, nation: (
        CovertMission(other, aim)
        for other in sorted(game.nations)
        for aim in (Aim.INCOME, Aim.MILITARY, Aim.LEADER)
    ),
    check=_check_mission,
    step=Step.COVERT,
    carry_out=_run,
)
