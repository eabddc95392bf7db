"""RC-01 to RC-12, RC-27, RC-28: troops against troops."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction

from gmtools.model.catalogue import Rating, Trait
from gmtools.model.commands.ratio import Tactic
from gmtools.rules.ratio.battle.fight import Edge, Fight
from gmtools.rules.ratio.battle.figures import number
from gmtools.rules.ratio.battle.forces import Body, Party, Role, named, total
from gmtools.rules.ratio.battle.table import Band, Verdict, judge


@dataclass(frozen=True)
class Clash:
    """Who meets whom. On a `beach`, marines have their bonus unless it is `mined`."""

    attacker: Party
    troops: Sequence[Body]
    defender: Party
    defenders: Sequence[Body]
    beach: bool = False
    mined: bool = False

    @property
    def cut_off(self) -> bool:
        """RC-09: airborne troops are behind the lines of a wider invasion."""
        roles = {body.role for body in self.troops}
        return Role.DROP in roles and len(roles) > 1


def _is_mostly_infantry(fight: Fight, bodies: Sequence[Body]) -> bool:
    troops = [body for body in bodies if body.role is Role.LINE]
    infantry = total(body for body in troops if body.has(Trait.INFANTRY))
    return infantry * 100 > total(troops) * fight.rules.ground.mostly_infantry


def attack_edges(fight: Fight, clash: Clash, body: Body) -> Iterable[Edge]:
    rules, tactics = fight.rules.ground, clash.attacker.tactics
    if body.role is Role.DROP:
        yield Edge("airborne", rules.airborne)
    if body.role is Role.BEACH and body.has(Trait.MARINE) and clash.beach and not clash.mined:
        yield Edge("marines", rules.marines)
    spearhead = Tactic.BLITZKRIEG in tactics and body.has(Trait.ARMOR)
    if spearhead and _is_mostly_infantry(fight, clash.defenders):
        yield Edge("blitzkrieg", times=rules.blitzkrieg)
    if Tactic.FLANKING in tactics:
        yield Edge("flanking", times=rules.flanking)


def _defence_edges(fight: Fight, body: Body) -> Iterable[Edge]:
    if body.dug_in:
        yield Edge("dug in", fight.rules.ground.dug_in)
    yield Edge("defending", times=fight.rules.ground.defence)


def meet(fight: Fight, clash: Clash) -> Verdict:
    attacker, defender = clash.attacker, clash.defender
    if not total(clash.defenders):
        fight.note("No troops are left to resist." if defender.forces() else "No one resists.")
        return _unopposed(fight, clash)
    attack = fight.score(
        attacker, clash.troops, Rating.GROUND, lambda body: attack_edges(fight, clash, body)
    )
    if clash.beach:
        attack += fight.score(attacker, attacker.of(Role.BOMBARD), Rating.BOMBARDMENT)
    defence = fight.score(
        defender, clash.defenders, Rating.GROUND, lambda body: _defence_edges(fight, body)
    )
    if Tactic.BLITZKRIEG in attacker.tactics and not _is_mostly_infantry(fight, clash.defenders):
        fight.note("Blitzkrieg adds nothing: the defence is not mostly infantry (RC-12).")
    verdict = fight.compare(attack, defence, decisive=True)
    fight.suffer(attacker, clash.troops, verdict.attacker_share)
    _defenders_suffer(fight, clash, verdict)
    return verdict


def _unopposed(fight: Fight, clash: Clash) -> Verdict:
    if fight.ruling.forced is False:
        fight.note("By the GM's ruling the attack fails (TN-06).")
        return Verdict(Fraction(0), Fraction(0), Band.STALEMATE, Fraction(0), Fraction(0))
    return judge(Fraction(total(clash.troops)), Fraction(0), fight.rules.table)


def _defenders_suffer(fight: Fight, clash: Clash, verdict: Verdict) -> None:
    rules, share, won = fight.rules, verdict.defender_share, verdict.band.won
    if Tactic.FLANKING in clash.attacker.tactics and 0 < share < 1:
        fight.note(f"Flanking: the defender's losses × {number(rules.ground.flanking)} (RC-12).")
        share *= rules.ground.flanking
    if won and clash.cut_off and share < 1:
        fight.note(f"Cut off: the defender's losses × {number(rules.ground.cut_off)} (RC-09).")
        share *= rules.ground.cut_off
    leaving = [body for body in clash.defenders if body.withdraws and won and not clash.cut_off]
    fight.suffer(clash.defender, [body for body in clash.defenders if body not in leaving], share)
    if leaving:
        part = Fraction(rules.table.withdrawing, 100)
        fight.note(f"Ordered to withdraw, {named(leaving)}: losses × {number(part)} (RC-04).")
        fight.suffer(clash.defender, leaving, min(share, Fraction(1)) * part)
