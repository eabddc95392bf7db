"""RC-01 to RC-12, RC-27, RC-28: the phases of an invasion, and troops against troops."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial

from gmtools.core.military import Rating, Trait
from gmtools.mechanics.ratio_combat.battle import air, nukes
from gmtools.mechanics.ratio_combat.battle.air import Sky
from gmtools.mechanics.ratio_combat.battle.fight import (
    Advantage,
    Fight,
    RatioBand,
    TableResult,
    judge,
    number,
)
from gmtools.mechanics.ratio_combat.battle.forces import (
    FLYING,
    TROOPS,
    BattleRole,
    Body,
    Party,
    named,
    total,
)
from gmtools.mechanics.ratio_combat.orders import Tactic


@dataclass(frozen=True)
class Clash:
    """Who meets whom. On a `beach`, marines have their bonus unless it is `mined`."""

    troops: Sequence[Body]
    defenders: Sequence[Body]
    beach: bool = False
    mined: bool = False

    @property
    def cut_off(self) -> bool:
        """RC-09: airborne troops are behind the lines of a wider invasion."""
        roles = {body.role for body in self.troops}
        return BattleRole.DROP in roles and len(roles) > 1


def _is_mostly_infantry(fight: Fight, bodies: Sequence[Body]) -> bool:
    troops = [body for body in bodies if body.role is BattleRole.LINE]
    infantry = total(body for body in troops if body.has(Trait.INFANTRY))
    return infantry * 100 > total(troops) * fight.rules.ground.mostly_infantry


def _attack_edges(fight: Fight, party: Party, clash: Clash, body: Body) -> Iterable[Advantage]:
    rules, tactics = fight.rules.ground, party.tactics
    if body.role is BattleRole.DROP:
        yield Advantage("airborne", rules.airborne)
    if body.role is BattleRole.BEACH and body.has(Trait.MARINE) and clash.beach and not clash.mined:
        yield Advantage("marines", rules.marines)
    spearhead = Tactic.BLITZKRIEG in tactics and body.has(Trait.ARMOR)
    if spearhead and _is_mostly_infantry(fight, clash.defenders):
        yield Advantage("blitzkrieg", times=rules.blitzkrieg)
    if Tactic.FLANKING in tactics:
        yield Advantage("flanking", times=rules.flanking)


def _defence_edges(fight: Fight, body: Body) -> Iterable[Advantage]:
    if body.dug_in:
        yield Advantage("dug in", fight.rules.ground.dug_in)
    yield Advantage("defending", times=fight.rules.ground.defence)


def meet(fight: Fight, clash: Clash) -> TableResult:
    """Score the two sides' ground forces, and look their ratio up in the table."""
    attacker, defender = fight.foes
    if not total(clash.defenders):
        fight.note("No troops are left to resist." if defender.forces() else "No one resists.")
        return _unopposed(fight, clash)
    edges = partial(_attack_edges, fight, attacker, clash)
    attack = fight.score(attacker, clash.troops, Rating.GROUND, edges)
    if clash.beach:
        attack += fight.score(attacker, attacker.of(BattleRole.BOMBARD), Rating.BOMBARDMENT)
    defence = fight.score(defender, clash.defenders, Rating.GROUND, partial(_defence_edges, fight))
    if Tactic.BLITZKRIEG in attacker.tactics and not _is_mostly_infantry(fight, clash.defenders):
        fight.note("Blitzkrieg adds nothing: the defence is not mostly infantry (RC-12).")
    verdict = fight.compare(attack, defence, decisive=True)
    spared = total(clash.troops) - 1 if fight.ruling.forced else None  # To hold what is granted.
    fight.suffer(attacker, clash.troops, verdict.attacker_share, spared)
    _defenders_suffer(fight, clash, verdict)
    return verdict


def _unopposed(fight: Fight, clash: Clash) -> TableResult:
    if fight.ruling.forced is False:
        fight.note("By the GM's ruling the attack fails (TN-06).")
        return TableResult(Fraction(0), Fraction(0), RatioBand.STALEMATE)
    return judge(Fraction(total(clash.troops)), Fraction(0), fight.rules.table)


def _flanked(fight: Fight, party: Party, share: Fraction) -> Fraction:
    """RC-12: a side's share of losses, with what its enemy's flanking adds."""
    if Tactic.FLANKING not in fight.foes[party].tactics or not 0 < share < 1:
        return share
    times = fight.rules.ground.flanking
    fight.note(f"Flanking: the losses of {party.name} × {number(times)} (RC-12).")
    return share * times


def _defenders_suffer(fight: Fight, clash: Clash, verdict: TableResult) -> None:
    rules, won = fight.rules, verdict.band.won
    share = _flanked(fight, fight.defender, verdict.defender_share)
    if won and clash.cut_off and share < 1:
        fight.note(f"Cut off: the defender's losses × {number(rules.ground.cut_off)} (RC-09).")
        share *= rules.ground.cut_off
    leaving = [body for body in clash.defenders if body.withdraws and won and not clash.cut_off]
    fight.suffer(fight.defender, [body for body in clash.defenders if body not in leaving], share)
    if leaving:
        part = Fraction(rules.table.withdrawing, 100)
        fight.note(f"Ordered to withdraw, {named(leaving)}: losses × {number(part)} (RC-04).")
        fight.suffer(fight.defender, leaving, min(share, Fraction(1)) * part)


@dataclass(frozen=True)
class Invasion:
    """How one ended, by its last `clash`. With no `verdict`, no troops were left to go in."""

    sky: Sky
    verdict: TableResult | None
    clash: Clash
    grounded: tuple[Body, ...] = ()
    """The airborne troops whose drop was called off."""
    ashore: bool = False
    """RC-27: whether a beach was won, so that all who came by sea have landed."""
    holders: tuple[Body, ...] = ()
    """RC-03: the survivors that take the land. With none it is not taken."""

    @property
    def band(self) -> RatioBand:
        return self.verdict.band if self.verdict else RatioBand.ROUTED


def may_drop(fight: Fight, sky: Sky) -> bool:
    """RC-08: an empty sky is as good as one that is won."""
    empty = sky.master is None and not fight.defender.of(*FLYING)
    return sky.master is fight.attacker or empty or fight.ruling.allow or bool(fight.ruling.forced)


def invade(fight: Fight, has_marines: bool) -> Invasion:
    """Fight a whole invasion: the air battle, strikes, nukes, fire on ships, and the assault.

    `has_marines` is whether the catalogue has any.
    """
    attacker, sky, grounded = fight.attacker, air.contest(fight), list[Body]()
    if (airborne := attacker.of(BattleRole.DROP)) and not may_drop(fight, sky):
        grounded = airborne
        fight.note(f"Without air superiority the drop of {named(airborne)} is called off (RC-08).")
        for body in airborne:
            body.role = BattleRole.SUPPORT
    _strike_troops(fight, sky)
    _fire_on_ships(fight, sky)
    verdict, clash = _storm_the_beach(fight, has_marines)
    ashore = bool(verdict and verdict.band.won)
    roles = TROOPS if ashore else (BattleRole.LINE, BattleRole.DROP)
    troops, defenders = attacker.of(*roles), fight.defender.of(BattleRole.LINE)
    if troops and (defenders or not ashore):
        heading = "Ground battle: all land, against the rest of the garrison (RC-27)"
        fight.note(heading if ashore else "Ground battle (RC-01)")
        verdict = meet(fight, clash := Clash(troops, defenders))
    elif verdict is None:
        fight.note("No troops are left to make the assault.")
    won = verdict is not None and verdict.band.won
    if not won and (airborne := attacker.of(BattleRole.DROP)):
        fight.note(f"Cut off behind the lines, {named(airborne)}: all lost (RC-09).")
        fight.destroy(airborne, total(airborne))
    holders = tuple(attacker.of(*roles) if won else ())
    if won and not holders:
        fight.note("No ground unit survives to hold the land (RC-03).")
    return Invasion(sky, verdict, clash, tuple(grounded), ashore, holders)


def meet_head_on(fight: Fight) -> TableResult:
    """RC-03: two forces that attack each other fight one battle, with no doubling."""
    _strike_troops(fight, air.contest(fight))
    fight.note("Ground battle: both sides attack, so neither is doubled (RC-03)")
    points = []
    for party, enemy in fight.foes.items():
        clash = Clash(party.of(BattleRole.LINE), enemy.of(BattleRole.LINE))
        edges = partial(_attack_edges, fight, party, clash)
        points.append(fight.score(party, clash.troops, Rating.GROUND, edges))
    verdict = fight.compare(points[0], points[1], decisive=True, mutual=True)
    shares = verdict.attacker_share, verdict.defender_share
    for party, share in zip(fight.foes, shares, strict=True):
        troops = party.of(BattleRole.LINE)
        spared = total(troops) - 1 if fight.ruling.forced and party is fight.attacker else None
        fight.suffer(party, troops, _flanked(fight, party, share), spared)
    return verdict


def _strike_troops(fight: Fight, sky: Sky) -> None:
    """RC-07, RC-10: what comes between the air battle and the ground battle."""
    for party, enemy in fight.foes.items():
        planes, troops = air.strikers(party), enemy.of(BattleRole.LINE, BattleRole.BEACH)
        if planes and troops and air.may_strike(fight, sky, party):
            fight.note(f"Air strike by {party.name} (RC-07)")
            effect = air.strike_effect(fight, sky, at_sea=False)
            air.strike(fight, party, planes, [*troops, *enemy.of(BattleRole.FORT)], troops, effect)
    nukes.against_troops(fight)


def _coastal(defender: Party, *traits: Trait) -> list[Body]:
    standing = defender.of(BattleRole.FORT, BattleRole.LINE)
    return [body for body in standing if any(map(body.has, traits))]


def _fire_on_ships(fight: Fight, sky: Sky) -> None:
    """RC-28: nothing else can sink a ship that bombards."""
    attacker, defender = fight.foes
    guns = _coastal(defender, Trait.SHORE_DEFENCE, Trait.MINES)
    ships = attacker.of(BattleRole.BOMBARD)
    if ships and sky.master is defender and (planes := air.strikers(defender)):
        fight.note(f"Air strike by {defender.name} on the bombarding ships (RC-28)")
        effect = air.strike_effect(fight, sky, at_sea=True)
        air.strike(fight, defender, planes, ships, ships, effect)
    if guns and (ships := attacker.of(BattleRole.BOMBARD)):
        fight.note("The coast's defences against the bombarding ships (RC-28)")
        air.strike(fight, defender, guns, ships, ships, guarding=Rating.BOMBARDMENT)


def _storm_the_beach(fight: Fight, has_marines: bool) -> tuple[TableResult | None, Clash]:
    """RC-27. There is no result if no one lands, or if no one can assault a defended coast."""
    attacker, defender = fight.foes
    guns = [body for body in defender.of(BattleRole.FORT) if body.has(Trait.SHORE_DEFENCE)]
    troops = attacker.of(BattleRole.BEACH)
    if has_marines and (guns or defender.of(BattleRole.LINE)):
        troops = [body for body in troops if body.has(Trait.MARINE)]
    defenders = _on_the_beach(defender, total(troops) * fight.rules.ground.beach)
    clash = Clash(troops, [*defenders, *guns], True, bool(_coastal(defender, Trait.MINES)))
    if not troops:
        return None, clash
    fight.note("Landing (RC-27)")
    if clash.mined:
        fight.note("The coast is mined, so marines have no bonus (RC-27).")
    if inland := [body for body in defender.of(BattleRole.LINE) if body not in defenders]:
        fight.note(f"There is no room on the beach for {named(inland)} (RC-27).")
    return meet(fight, clash), clash


def able_to_assault(attacker: Party) -> list[Body]:
    """RC-27: of troops that come by sea, only marines can assault a defended coast."""
    troops = attacker.of(*TROOPS)
    return [body for body in troops if body.role is not BattleRole.BEACH or body.has(Trait.MARINE)]


def _on_the_beach(defender: Party, room: int) -> list[Body]:
    """The best of the defenders."""
    chosen = []
    for body in sorted(
        defender.of(BattleRole.LINE),
        key=lambda b: -(b.unit.rating(Rating.GROUND, attacking=False) + b.dug_in) * b.quality,
    ):
        if number := min(room, body.count):
            chosen.append(defender.split(body, number))
            room -= number
    return chosen
