"""The land phase, from the orders to attack to the land changing hands."""

from gmtools.model.events import Means, Topic
from gmtools.model.orders import Ruling, Status
from gmtools.model.units import Arm
from gmtools.rules import territory
from gmtools.rules.land import battle, defence, liberation, sides, telling
from gmtools.rules.land.battle import Force, Result
from gmtools.rules.land.fronts import Front, open_fronts
from gmtools.rules.state import Turn


def fight(turn: Turn) -> None:
    fronts = open_fronts(turn)
    for front in fronts:
        liberation.seek_protector(turn, front)
    defence.deploy(turn, fronts)
    for front in fronts:
        first_owner = front.land.owner
        for side in sides.line_up(turn, front):
            if front.land.owner != first_owner:
                side = _those_at_war_with_holder(turn, front, side)
            if side:
                _assault(turn, front, side)


def _those_at_war_with_holder(turn: Turn, front: Front, side: sides.Allies) -> sides.Allies:
    """CW-34: a rival that comes too late fights the new holder, or goes home."""
    holder, staying = front.land.owner, []
    for contingent in side:
        if turn.game.diplomacy.at_war(contingent.nation, holder):
            staying.append(contingent)
        else:
            story = (
                f"{holder} took {front.land.name} first, and the armies of {contingent.nation},"
                " which is not at war with it, go home"
            )
            turn.tell(Topic.WAR, "CW-34", story, contingent.nation)
            contingent.settle(turn, Status.FAILED, f"{story} (CW-34)")
    return staying


def _assault(turn: Turn, front: Front, side: sides.Allies) -> None:
    game, land, leader = turn.game, front.land, side[0]
    ruling = sum((contingent.ruling for contingent in side), Ruling())
    modifiers = (("the GM's ruling", ruling.modifier),) if ruling.modifier else ()
    attacker = Force(sum(contingent.armies for contingent in side), modifiers)
    defender = Force(front.garrison + front.defenders)
    if ruling.forced is None:
        dice = turn.dice.stream("battle", leader.nation, land.name, rerolls=ruling.rerolls)
        result = battle.fight(attacker, defender, game.rules.land, dice)
    else:
        result = Result(attacker.armies, 0) if ruling.forced else Result(0, max(defender.armies, 1))
    event = telling.report(front, side, attacker, defender, result, ruling, game.rules.land)
    turn.events.append(event)

    lost = sides.share_losses(side, attacker.armies - result.attackers_left)
    for contingent in side:
        game.nations[contingent.nation].forces[Arm.ARMY] -= lost[contingent.nation]
        status = Status.DONE if result.attacker_wins else Status.FAILED
        contingent.settle(turn, status, event.story)
    _bury_defenders(turn, front, max(0, defender.armies - result.defenders_left))
    if result.attacker_wins:
        means = Means.CONQUEST if land.owner else Means.INVASION
        story = f"{leader.nation} takes {land.name}" + (f" from {land.owner}" if land.owner else "")
        territory.hand_over(turn, land, leader.nation, means, "CW-31", story)
        front.defenders = leader.armies - lost[leader.nation]


def _bury_defenders(turn: Turn, front: Front, fallen: int) -> None:
    """The garrison falls first. It is whole again next turn (CW-20)."""
    of_garrison = min(fallen, front.garrison)
    front.garrison -= of_garrison
    front.defenders -= fallen - of_garrison
    if front.land.owner:
        turn.game.nations[front.land.owner].forces[Arm.ARMY] -= fallen - of_garrison
