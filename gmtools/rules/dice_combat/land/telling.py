"""Puts a land battle into words, with its rolls and modifiers."""

from collections.abc import Iterator

from gmtools import english
from gmtools.model.events import Battle, Side, Victor
from gmtools.model.orders import Ruling
from gmtools.model.rule_values.war import LandRules
from gmtools.rules.dice_combat.land.battle import Force, Result
from gmtools.rules.dice_combat.land.sides import Allies
from gmtools.rules.hostilities import Front


def report(
    front: Front,
    side: Allies,
    attacker: Force,
    defender: Force,
    result: Result,
    ruling: Ruling,
    rules: LandRules,
) -> Battle:
    """Call this before the losses are taken and the land changes hands."""
    land, names = front.land, tuple(contingent.nation for contingent in side)
    attack_losses = attacker.armies - result.melee.attackers_left
    defence_losses = defender.armies - result.melee.defenders_left
    if ruling.forced is not None:
        working = [f"The GM rules that the attack {'succeeds' if ruling.forced else 'fails'}."]
    else:
        working = list(_working(attacker, defender, result, rules))
    rule = "CW-31" if defender.armies else "CW-32"
    return Battle(
        rule="CW-34" if len(side) > 1 else rule,
        story=_story(front, side, result, attack_losses, defence_losses),
        theatre="Land",
        place=land.name,
        attacker=Side(
            nations=names, forces=_armies(attacker.armies), losses=_losses(attacker, attack_losses)
        ),
        defender=Side(
            nations=(land.owner,) if land.owner else (),
            forces=_armies(defender.armies),
            losses=_losses(defender, defence_losses),
        ),
        victor=Victor.ATTACKER if result.attacker_wins else Victor.DEFENDER,
        working=tuple(working),
    )


def _armies(number: int) -> str:
    return english.count(number, "army") if number else "none"


def _losses(force: Force, armies: int) -> str:
    wings = force.helicopters_lost(force.armies - armies)
    return _armies(armies) + (f" and {english.count(wings, 'air wing')}" if wings else "")


def _story(front: Front, side: Allies, result: Result, lost: int, killed: int) -> str:
    land, leader = front.land, side[0].nation
    who = english.join(contingent.nation for contingent in side)
    sent = english.join(f"{contingent.armies:,}" for contingent in side)
    noun = "army" if sent == "1" else "armies"
    opening = f"{who} {'attack' if len(side) > 1 else 'attacks'} {land.name} with {sent} {noun}"
    opening += ", from the sea" if all(contingent.by_sea for contingent in side) else ""
    guards = [f"a garrison of {front.garrison:,}"] if front.garrison else []
    if front.defenders:
        guards.append(f"{english.count(front.defenders, 'army')} of {land.owner}")
    if not guards and result.attacker_wins:
        held = f" by {land.owner}" if land.owner else ""
        return english.sentence(f"{opening}. Left undefended{held}, it falls to {leader}")
    opening = english.sentence(opening + (f", against {english.join(guards)}" if guards else ""))
    if result.attacker_wins:
        cost = f"losing {english.count(lost, 'army')}" if lost else "without loss"
        return f"{opening} {leader} takes it, {cost}."
    cost = f"lose {killed:,}" if killed else "lose nothing"
    return f"{opening} The attackers are wiped out, and the defenders {cost}."


def _working(attacker: Force, defender: Force, result: Result, rules: LandRules) -> Iterator[str]:
    if result.morale is None:
        return
    roles = ("Attacker", "Defender")
    for role, force, face in zip(roles, (attacker, defender), result.morale, strict=True):
        extras = "".join(f", {amount:+} for {cause}" for cause, amount in force.modifiers)
        if force.helicopters:
            helped = english.count(force.helicopters, "army")
            extras += f", {force.support:+} for the first {helped} from the air"
        yield f"{role}: morale roll {face} gives {rules.morale[face - 1]:+} (CW-30){extras}."
    yield from result.melee.lines()
