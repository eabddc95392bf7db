"""Puts a land battle into words, with its rolls and modifiers."""

from collections.abc import Iterator

from gmtools import english
from gmtools.model.events import Battle, Side, Victor
from gmtools.model.orders import Ruling
from gmtools.model.rule_values import LandRules
from gmtools.rules.land.battle import Force, Result, Round
from gmtools.rules.land.fronts import Front
from gmtools.rules.land.sides import Allies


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
    attack_losses = attacker.armies - result.attackers_left
    defence_losses = max(0, defender.armies - result.defenders_left)
    if ruling.forced is not None:
        working = [f"The GM rules that the attack {'succeeds' if ruling.forced else 'fails'}."]
    else:
        working = list(_working(attacker, defender, result, rules))
    return Battle(
        rule="CW-34" if len(side) > 1 else "CW-31" if defender.armies else "CW-32",
        story=_story(front, side, result, attack_losses, defence_losses),
        theatre="Land",
        place=land.name,
        attacker=Side(
            nations=names, forces=_armies(attacker.armies), losses=_armies(attack_losses)
        ),
        defender=Side(
            nations=(land.owner,) if land.owner else (),
            forces=_armies(defender.armies),
            losses=_armies(defence_losses),
        ),
        victor=Victor.ATTACKER if result.attacker_wins else Victor.DEFENDER,
        working=tuple(working),
    )


def _armies(number: int) -> str:
    return english.count(number, "army") if number else "none"


def _story(front: Front, side: Allies, result: Result, lost: int, killed: int) -> str:
    land, leader = front.land, side[0].nation
    who = english.join(contingent.nation for contingent in side)
    sent = english.join(f"{contingent.armies:,}" for contingent in side)
    noun = "army" if sent == "1" else "armies"
    opening = f"{who} {'attack' if len(side) > 1 else 'attacks'} {land.name} with {sent} {noun}"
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
        yield f"{role}: morale roll {face} gives {rules.morale[face - 1]:+} (CW-30){extras}."
    for number, clash in enumerate(result.rounds, 1):
        yield f"Round {number}: {_round(clash)}."
    if untold := result.round_count - len(result.rounds):
        yield f"The battle goes on for {english.count(untold, 'more round')}."


def _round(clash: Round) -> str:
    attack = _total(clash.attack_die, clash.attack_bonus)
    defence = _total(clash.defence_die, clash.defence_bonus)
    loser = "a defender falls" if clash.margin > 0 else "an attacker falls"
    return f"{attack} against {defence}, {loser if clash.margin else 'a tie'}"


def _total(die: int, bonus: int) -> str:
    return f"{die}{bonus:+}={die + bonus}" if bonus else str(die)
