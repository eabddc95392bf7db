"""RC-07 to RC-09, RC-27, RC-28: the phases of an invasion."""

from dataclasses import dataclass

from gmtools.model.catalogue import Rating, Trait
from gmtools.rules.ratio.battle import air, ground, nukes
from gmtools.rules.ratio.battle.air import Flak, Sky, Strike
from gmtools.rules.ratio.battle.fight import Fight
from gmtools.rules.ratio.battle.forces import FLYING, TROOPS, Body, Party, Role, named, total
from gmtools.rules.ratio.battle.ground import Clash
from gmtools.rules.ratio.battle.table import Band, Verdict


@dataclass(frozen=True)
class Field:
    """`has_marines` is whether the catalogue has any, and `way_out` the defender's retreat."""

    hemmed_in: str = ""
    has_marines: bool = True
    way_out: bool = True
    flak: Flak | None = None


@dataclass(frozen=True)
class Invasion:
    """How one ended. With no `verdict`, no troops were left to go in."""

    sky: Sky
    verdict: Verdict | None
    clash: Clash
    grounded: tuple[Body, ...] = ()
    """The airborne troops whose drop was called off."""

    @property
    def band(self) -> Band:
        return self.verdict.band if self.verdict else Band.ROUTED


def may_drop(fight: Fight, sky: Sky, attacker: Party, defender: Party) -> bool:
    """RC-08: an empty sky is as good as one that is won."""
    empty = sky.master is None and not defender.of(*FLYING)
    return sky.master is attacker or empty or fight.ruling.allow or bool(fight.ruling.forced)


def invade(fight: Fight, attacker: Party, defender: Party, field: Field) -> Invasion:
    sky, grounded = air.contest(fight, attacker, defender), list[Body]()
    if (airborne := attacker.of(Role.DROP)) and not may_drop(fight, sky, attacker, defender):
        grounded = airborne
        fight.note(f"Without air superiority the drop of {named(airborne)} is called off (RC-08).")
        for body in airborne:
            body.role = Role.SUPPORT
    _strikes(fight, sky, attacker, defender, field)
    nukes.against_troops(fight, attacker, defender, field.hemmed_in)
    _fire_on_ships(fight, sky, attacker, defender)
    verdict, clash = _assault(fight, attacker, defender, field)
    if not (verdict and verdict.band.won) and (airborne := attacker.of(Role.DROP)):
        fight.note(f"Cut off behind the lines, {named(airborne)}: all lost (RC-09).")
        fight.destroy(airborne, total(airborne))
    return Invasion(sky, verdict, clash, tuple(grounded))


def _strikes(fight: Fight, sky: Sky, attacker: Party, defender: Party, field: Field) -> None:
    for party, enemy in ((attacker, defender), (defender, attacker)):
        planes, troops = air.strikers(party), enemy.of(Role.LINE, Role.BEACH)
        if not planes or not troops:
            continue
        if not sky.allows(party):
            fight.note(f"Having lost the air, {party.name} does not strike (RC-43).")
            continue
        fight.note(f"Air strike by {party.name} (RC-07)")
        raid = Strike(party, planes, enemy, [*troops, *enemy.of(Role.FORT)], troops)
        raid.effect = air.effect(fight, sky, at_sea=False)
        raid.flak = field.flak if party is attacker else None
        air.strike(fight, raid)


def _coastal(defender: Party, *traits: Trait) -> list[Body]:
    return [body for body in defender.of(Role.FORT, Role.LINE) if any(map(body.has, traits))]


def _fire_on_ships(fight: Fight, sky: Sky, attacker: Party, defender: Party) -> None:
    """RC-28: nothing else can sink a ship that bombards."""
    ships, guns = attacker.of(Role.BOMBARD), _coastal(defender, Trait.SHORE_DEFENCE, Trait.MINES)
    if ships and sky.master is defender and (planes := air.strikers(defender)):
        fight.note(f"Air strike by {defender.name} on the bombarding ships (RC-28)")
        effect = air.effect(fight, sky, at_sea=True)
        air.strike(fight, Strike(defender, planes, attacker, ships, ships, effect=effect))
    if guns and (ships := attacker.of(Role.BOMBARD)):
        fight.note("The coast's defences against the bombarding ships (RC-28)")
        salvo = Strike(defender, guns, attacker, ships, ships, Rating.BOMBARDMENT, exposed=False)
        air.strike(fight, salvo)


def _assault(
    fight: Fight, attacker: Party, defender: Party, field: Field
) -> tuple[Verdict | None, Clash]:
    troops, defenders = attacker.of(*TROOPS), defender.of(Role.LINE)
    landing = bool(attacker.of(Role.BEACH))
    mined = landing and bool(_coastal(defender, Trait.MINES))
    guns = [b for b in _coastal(defender, Trait.SHORE_DEFENCE) if landing and b.role is Role.FORT]
    if landing and (defenders or guns):
        troops = [b for b in troops if b.role is not Role.BEACH or _assaults(b, field)]
        if all(body.role is Role.BEACH for body in troops):
            defenders = _on_the_beach(defender, total(troops) * fight.rules.ground.beach)
    clash = Clash(attacker, troops, defender, [*defenders, *guns], landing, mined)
    if not troops:
        fight.note("No troops are left to make the assault.")
        return None, clash
    fight.note("Landing (RC-27)" if landing else "Ground battle (RC-01)")
    if mined:
        fight.note("The coast is mined, so marines have no bonus (RC-27).")
    inland = [body for body in defender.of(Role.LINE) if body not in defenders]
    if inland:
        fight.note(f"There is no room on the beach for {named(inland)} (RC-27).")
    verdict = ground.meet(fight, clash)
    if not (verdict.band.won and inland and not field.way_out and attacker.of(*TROOPS)):
        return verdict, clash
    fight.note("Ground battle: the rest land, against defenders with nowhere to go (RC-27)")
    clash = Clash(attacker, attacker.of(*TROOPS), defender, defender.of(Role.LINE))
    return ground.meet(fight, clash), clash


def _assaults(body: Body, field: Field) -> bool:
    return body.has(Trait.MARINE) or not field.has_marines


def _on_the_beach(defender: Party, room: int) -> list[Body]:
    """The best of the defenders."""
    chosen = []
    for body in sorted(
        defender.of(Role.LINE),
        key=lambda b: -(b.unit.rating(Rating.GROUND, attacking=False) + b.dug_in) * b.quality,
    ):
        if number := min(room, body.count):
            chosen.append(defender.split(body, number))
            room -= number
    return chosen
