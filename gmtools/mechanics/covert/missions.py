"""RC-50: sabotage and assassination."""

from collections import Counter
from dataclasses import replace
from enum import StrEnum
from functools import partial

from gmtools import english
from gmtools.core.adjusted import Adjusted, adjust, log_in_full
from gmtools.core.events import News, Topic
from gmtools.core.game import Awaited, Game, Pending, Progress, Territory
from gmtools.core.grammar import AT, WITH, form
from gmtools.core.military import Domain, RatedUnit
from gmtools.core.order_kinds import OrderKind, Step
from gmtools.core.orders import Command, Order, Stage, Status
from gmtools.core.own_state import Adjustable
from gmtools.core.records import Mood
from gmtools.core.senses import Sense
from gmtools.core.systems import System
from gmtools.core.territory import ruin
from gmtools.core.turn_context import Refused, Turn, forbid, grouped
from gmtools.mechanics.covert import detection
from gmtools.problems import Unreadable


class Aim(StrEnum):
    INCOME = "industry"
    FACILITY = "facility"
    MILITARY = "military sites"
    LEADER = "leader"


class CovertMission(Command):
    """`target` is a territory, or a nation, which stands for its capital. Each team has a try."""

    target: str
    aim: Aim
    teams: int = 1
    facility: str = ""

    stage = Stage.EXPANSION
    needs = System.COVERT
    rolls_dice = True
    secret_by_default = True

    @property
    def deed(self) -> str:
        if self.aim is Aim.LEADER:
            return f"assassinate the leader of {self.target}"
        return f"sabotage {self.facility or self.aim} in {self.target}"

    def __str__(self) -> str:
        return self.deed + (f" with {english.count(self.teams, 'team')}" if self.teams > 1 else "")


SABOTAGE = "(sabotage|blow up)"
TARGET = "({target:territory}|{target:nation})"
TEAMS = f"[{WITH} {{teams:number}} [covert] (team|teams|agent|agents)]"
INDUSTRY = (
    "[the|a] (industry|income|economy|factory|factories|bridge|bridges|dam|dams|railway|railways"
    "|infrastructure)"
)
MILITARY = "[the|a] (military [site|sites|base|bases|installations]|communications)"


def _facility(target: str, unit: RatedUnit, teams: int = 1) -> CovertMission:
    if unit.domain is not Domain.BUILDING:
        raise Unreadable(f"saboteurs cannot destroy {unit.noun_plural}. Aim at military sites.")
    return CovertMission(target, Aim.FACILITY, teams, unit.name)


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


def _success_chance(game: Game, order: Order[CovertMission], land: Territory) -> Adjusted:
    rules, skill = game.rules.covert, game.nations[order.nation].covert_skill
    base = rules.assassination if order.command.aim is Aim.LEADER else rules.sabotage
    base += skill * rules.per_skill
    return adjust(
        game, Adjustable.COVERT_CHANCE, order.nation, base, target=land.owner, place=land.name
    )


def _roll(turn: Turn, order: Order[CovertMission], land: Territory) -> tuple[int, str]:
    """The teams that succeed, and the working. The luck table must not tell a hidden chance."""
    chance, ruling = _success_chance(turn.game, order, land), order.ruling
    needed = max(0, min(100, int(chance.value) + ruling.modifier))
    identity, known = detection.identity(order), chance.as_told_to(order.nation)
    dice = turn.dice.stream("mission", *identity, secret=order.secret, rerolls=ruling.rerolls)
    hands = dice if chance.is_secret else dice.rolled_by(order.nation, needs=needed)
    rolls = [hands.roll(100) for _ in range(order.command.teams)]
    log_in_full(turn, order.nation, chance, Topic.COVERT)
    working = f"Rolled {english.join(map(str, rolls[:20]))} on d100"
    working += "" if known.hidden else f", needing {needed} or less"
    return sum(roll <= needed for roll in rolls), working + known.after(", with ")


def _run(turn: Turn, orders: list[Order[CovertMission]]) -> None:
    for hit in turn.game.due(Awaited.SABOTAGED):
        hit.progress = Progress.DONE
    plots, sent = [], Counter[str]()
    for order in orders:
        with turn.judging(order):
            plots.append((_check_mission(turn, order, sent[order.nation]), order))
            sent[order.nation] += order.command.teams
    # By target, so that not even the sequence of the news tells who is behind what (TN-10).
    plots.sort(key=lambda plot: (plot[0].name, plot[1].command.deed))
    for pool in grouped(plots, lambda plot: _deed(*plot)).values():
        (land, first), teams = pool[0], sum(order.command.teams for _, order in pool)
        outcome = _attempt(turn, replace(first, command=replace(first.command, teams=teams)), land)
        for _, order in pool:
            turn.settle(order, *outcome)


def _deed(land: Territory, order: Order[CovertMission]) -> object:
    """TN-14: orders that are alike in this are one order, with all their teams."""
    return land.name, order.command.aim, order.command.facility, detection.terms(order)


def _target(game: Game, order: Order[CovertMission]) -> Territory:
    mission = order.command
    is_land = mission.aim is not Aim.LEADER and mission.target in game.territories
    place = mission.target if is_land else game.nations[mission.target].capital
    if not place:
        state = (
            "holds no land yet" if game.nations[mission.target].in_play else "is out of the game"
        )
        raise Refused("TN-12", f"{mission.target} {state}")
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


def _attempt(turn: Turn, order: Order[CovertMission], land: Territory) -> tuple[Status, str]:
    mission, victim, ruling = order.command, land.owner, order.ruling
    if ruling.forced is None:
        successes, working = _roll(turn, order, land)
    else:
        successes, working = mission.teams * ruling.forced, "By the GM's ruling"
    harm = _HARMS[mission.aim](turn, mission, land, successes) if successes else ""
    result = f"{working}: {harm or ('there was nothing to harm' if successes else 'it fails')}."
    guarded = mission.aim in (Aim.MILITARY, Aim.LEADER)
    caught = detection.caught(turn, order, victim, guarded, mission.teams)
    result += detection.detection_note(caught > 0)
    if lost := _lose_teams(turn.game, order.nation, caught):
        result += f" {english.count(lost, 'team')} {'is' if lost == 1 else 'are'} lost."
    story = f'{order.nation} gives the order to "{mission}". {result}'
    turn.tell(Topic.COVERT, "RC-50", story, order.nation, (order.nation,))
    if caught:
        detection.expose(turn, order, victim, mission.deed)
    return Status.DONE if harm else Status.FAILED, result


def _lose_teams(game: Game, nation: str, caught: int) -> int:
    """Returns how many, since the GM's `allow` may have sent more than there are."""
    left = caught
    for stack in game.military.of(nation, Domain.COVERT):
        stack.shrink(gone := min(left, stack.count))
        left -= gone
    return caught - left


def _cut_income(turn: Turn, mission: CovertMission, land: Territory, successes: int) -> str:
    game = turn.game
    lost = ruin(game, land, successes * game.rules.covert.income_cut)
    if not lost:
        return ""
    game.nations[land.owner].bombed += int(lost // (game.rules.treasury.upgrade_gain or lost))
    turn.announce(IndustryWrecked(nation=land.owner, territory=land.name))
    story = f"The damage in {land.name} costs {land.owner} {game.money(lost)} of income"
    turn.tell(Topic.COVERT, "RC-50", story, land.owner, (land.owner,))
    return f"industry in {land.name} is wrecked"


def _destroy_facility(turn: Turn, mission: CovertMission, land: Territory, successes: int) -> str:
    """One that was built in secret is not known to the agents, and is safe."""
    military = turn.game.military
    unit, left = military.catalogue[mission.facility], successes
    for stack in military.of(land.owner, Domain.BUILDING, land.name):
        gone = min(left, stack.count - stack.hidden) if stack.unit == unit.name else 0
        stack.shrink(gone)
        left -= gone
    if left == successes:
        return ""
    losses = unit.counted(successes - left)
    turn.announce(FacilityDestroyed(nation=land.owner, territory=land.name, losses=losses))
    return f"{land.name} loses {losses}"


def _hit_military(turn: Turn, mission: CovertMission, land: Territory, successes: int) -> str:
    game, victim = turn.game, land.owner
    most = game.rules.covert.most_quality_cut
    cut = min(most, successes * game.rules.covert.quality_cut)
    game.pending.append(Pending(game.turn + 1, victim, Awaited.SABOTAGED, secret=True, amount=cut))
    harm = f"the forces of {victim} lose {cut}% of their quality next turn"
    harm += f" (all sabotage together takes {most}% at most)"
    story = f"Military sites in {land.name} are damaged, and {harm}"
    turn.tell(Topic.COVERT, "RC-50", story, victim, (victim,))
    return harm


def _kill_leader(turn: Turn, mission: CovertMission, land: Territory, successes: int) -> str:
    """A leader dies once in a turn, however many succeed."""
    victim = land.owner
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
    senses=(
        Sense(
            "sabotage industry in {land}[ with {forces}]",
            "sabotage|blow up|wreck",
            "industry|factory|industrial|economy|infrastructure|railway|refinery|plant",
        ),
        Sense(
            "sabotage military sites in {land}[ with {forces}]",
            "sabotage|blow up|wreck",
            "military|base|communications",
        ),
        Sense("sabotage {land}[ with {forces}]", "sabotage"),
        Sense(
            "assassinate the leader of {nation}[ with {forces}]",
            "assassinate|assassination|kill|eliminate|take out|liquidate",
            hints="accident|get rid|remove|happen",
        ),
    ),
    wordings=(
        form(
            f"{SABOTAGE} [{INDUSTRY} ({AT}|of)] {TARGET} {TEAMS}",
            partial(CovertMission, aim=Aim.INCOME),
        ),
        form(
            f"{SABOTAGE} {MILITARY} ({AT}|of) {TARGET} {TEAMS}",
            partial(CovertMission, aim=Aim.MILITARY),
        ),
        form(f"{SABOTAGE} {TARGET} {INDUSTRY} {TEAMS}", partial(CovertMission, aim=Aim.INCOME)),
        form(f"{SABOTAGE} {TARGET} {MILITARY} {TEAMS}", partial(CovertMission, aim=Aim.MILITARY)),
        form(f"{SABOTAGE} [the|a|an] {{unit:rated}} {AT} {TARGET} {TEAMS}", _facility),
        form(
            f"(assassinate [[the] (leader|president|premier) (of|in)]|kill [the] leader of)"
            f" {{target:nation}} [leader] {TEAMS}",
            partial(CovertMission, aim=Aim.LEADER),
        ),
    ),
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
