"""RC-03: defenders who destroy an attack go on to attack the land that it came from."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from gmtools.core.game import Territory
from gmtools.core.military import Domain, Rating
from gmtools.mechanics.ratio_combat import defence, guests, invasions
from gmtools.mechanics.ratio_combat.battle.fight import RatioBand
from gmtools.mechanics.ratio_combat.battle.forces import BattleRole, Body, Party, total
from gmtools.mechanics.ratio_combat.battle.land import invade
from gmtools.mechanics.ratio_combat.battle_context import BattleContext, JointForce
from gmtools.mechanics.ratio_combat.cargo import tally
from gmtools.mechanics.ratio_combat.invasions import FoughtInvasion
from gmtools.mechanics.ratio_combat.transport import is_combatant


def fight(campaign: BattleContext, fronts: Sequence[FoughtInvasion]) -> None:
    """They come after every ordered attack, when troops that attacked in vain are home again."""
    for plan in campaign.plans:
        campaign.muster.release(b for b in plan.bodies if b.unit.domain is Domain.GROUND)
    for front in fronts:
        if front.invasion.band is RatioBand.COUNTER and front.land.owner == front.owner != "":
            origins = (campaign.turn.game.territories[name] for name in front.origins)
            battles = filter(None, (_sides(campaign, front, origin) for origin in origins))
            if best := min(battles, key=lambda battle: total(battle[1].bodies), default=None):
                origin, attacker, defender = best
                cause = JointForce(front.plans)
                fight = campaign.begin(
                    JointForce([]), "land counter-advance", origin.name, attacker, defender, cause
                )
                invasions.conclude(campaign, [invasions.play(campaign, fight, [])])


def _sides(
    campaign: BattleContext, front: FoughtInvasion, origin: Territory
) -> tuple[Territory, Party, Party] | None:
    """None if it would not advance, or would start a war."""
    game, muster, owner = campaign.turn.game, campaign.muster, front.owner
    foes = [origin.owner, *guests.of(game, origin, [owner])]
    nations = [
        nation
        for nation in front.fight.defender.nations
        if all(game.diplomacy.at_war(nation, foe) for foe in foes)
    ]
    if owner not in nations or front.land.name not in origin.borders:
        return None
    campaign.cover[origin.name] = [
        body
        for nation in sorted(foes)
        for body in muster.standing(nation, origin.name, Domain.AIR, BattleRole.COVER)
        if is_combatant(body.unit)
    ]
    defender = invasions.defenders(campaign, origin, nations)
    troops = sorted(_survivors(campaign, front, nations), key=lambda body: -_worth(body))

    def best(count: int) -> Party:
        going = []
        for body in troops:
            going.append(replace(body, count=min(count, body.count)))
            count -= going[-1].count
        going = [body for body in going if body.count]
        sending = [nation for nation in nations if any(body.nation == nation for body in going)]
        return replace(campaign.party(sending, going, origin.name), attacking=True)

    def advances(count: int, ratio: Fraction | int = 0) -> bool:
        end = invade(campaign.forecast(best(count), defender, origin.name), has_marines=False)
        return bool(
            end.holders and end.verdict and end.verdict.attack >= end.verdict.defence * ratio
        )

    if not troops or not advances(total(troops)):
        return None
    enough = game.rules.ratio.table.counter_force
    count = bisect_left(range(total(troops)), True, 1, key=lambda count: advances(count, enough))
    return origin, best(count), defender


def _worth(body: Body) -> Fraction:
    return body.unit.rating(Rating.GROUND, attacking=True) * body.quality


def _survivors(campaign: BattleContext, front: FoughtInvasion, nations: list[str]) -> list[Body]:
    """Those of the defenders that are still there, and can attack."""
    bodies = []
    for nation in nations:
        fought = tally(b for b in front.fight.defender.of(BattleRole.LINE) if b.nation == nation)
        for body in defence.troops(campaign, nation, front.land):
            body.count = min(body.count, fought[body.unit])
            fought[body.unit] -= body.count
            bodies.append(body)
    return [body for body in bodies if body.count and _worth(body)]
