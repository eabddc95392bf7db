"""RC-10, RC-29, RC-30, RC-45: tactical nuclear weapons."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from fractions import Fraction

from gmtools import english
from gmtools.core.events import Battle, Side, Victor
from gmtools.core.military import Feature, Trait
from gmtools.core.orders import ModeratorCall
from gmtools.mechanics.ratio_combat.battle.fight import Fight, TableResult, number
from gmtools.mechanics.ratio_combat.battle.forces import (
    AFLOAT,
    FLYING,
    TROOPS,
    WARHEADS,
    BattleRole,
    Body,
    Party,
    listed,
    remove,
    shares,
    total,
)
from gmtools.mechanics.ratio_combat.orders import Tactic


def held(party: Party, *traits: Trait) -> list[Body]:
    """A side's warheads of these kinds, in the sequence given."""
    return [body for trait in traits for body in party.of(*WARHEADS) if body.has(trait)]


@contextmanager
def _blast(fight: Fight, rule: str, firer: Party) -> Iterator[None]:
    """Make an event of what is fired and destroyed within this block."""
    victim, start, proposed = fight.foes[firer], len(fight.working), len(fight.proposals)
    before = {body: body.count for body in (*firer.bodies, *victim.bodies)}
    yield
    proposals = " ".join(fight.proposals[proposed:])
    del fight.proposals[proposed:]
    fired, lost = (listed((b.unit, before[b] - b.count) for b in p.bodies) for p in (firer, victim))
    if not fired:
        return
    nations = sorted({body.nation for body in firer.bodies if body.count < before[body]})
    who = nations[0] if len(nations) == 1 else firer.name
    target = f"the forces of {english.join(victim.nations)}" if victim.nations else "the garrison"
    effect = f"destroying {lost}" if lost else "to no effect"
    blast = Battle(
        rule=rule,
        story=f"{who} fires {fired} at {target} in {fight.place}, {effect}. {proposals}".rstrip(),
        theatre="Nuclear",
        place=fight.place,
        attacker=Side.of(nations, fired),
        defender=Side.of(victim.nations, losses=lost),
        victor=Victor.ATTACKER if lost else Victor.DRAW,
        working=tuple(fight.working[start:]),
        proposals=proposals,
    )
    fight.blasts.append(blast)


def _fire(body: Body, enough: int) -> int:
    fired = min(body.count, max(0, enough)) if body.role is BattleRole.STOCKPILE else body.count
    body.count -= fired
    return fired


def _propose_formation(fight: Fight, rule: str, state: str, is_bunched: bool) -> None:
    """Unless the GM has already said how they stand."""
    if fight.ruling.calls.isdisjoint({ModeratorCall.BUNCHED, ModeratorCall.SPREAD}):
        other = ModeratorCall.SPREAD if is_bunched else ModeratorCall.BUNCHED
        fight.propose(rule, f'{state}, unless the GM rules "{other}"')


def against_troops(fight: Fight) -> None:
    """RC-10."""
    for firer, victim in fight.foes.items():
        with _blast(fight, "RC-10", firer):
            _hit_troops(fight, firer, victim)


def _formation(fight: Fight, victim: Party) -> dict[str, Fraction]:
    rules, calls, factors = fight.rules.nuclear, fight.ruling.calls, {}
    hemmed_in = str(min(fight.terrain - {Feature.NARROWS}, default=""))
    if victim.attacking and Tactic.BLITZKRIEG in victim.tactics:
        hemmed_in = "spearhead"
    elif victim.attacking and Tactic.BROAD_FRONT in victim.tactics:
        factors["broad front"] = rules.broad
    elif not victim.attacking and Tactic.DISPERSED in victim.tactics:
        hemmed_in = ""
    if ModeratorCall.BUNCHED in calls or (hemmed_in and ModeratorCall.SPREAD not in calls):
        factors[hemmed_in or "bunched"] = rules.bunched
    state = "bunched up" if hemmed_in else "spread out"
    _propose_formation(fight, "RC-10", f"the nuked troops are {state}", bool(hemmed_in))
    return factors


def _hit_troops(fight: Fight, firer: Party, victim: Party) -> None:
    rules, troops, due = fight.rules.nuclear, victim.of(*TROOPS), Fraction(0)
    warheads = held(firer, Trait.FISSION, Trait.FUSION)
    warheads = [body for body in warheads if troops or body.role is BattleRole.NUKE]
    if not warheads:
        return
    fight.note(f"Tactical nukes of {firer.name} (RC-10)")
    formation = _formation(fight, victim)
    for body in warheads:
        factors = {"thermonuclear": rules.fusion} if body.has(Trait.FUSION) else {}
        factors |= formation
        each = rules.divisions * math.prod(factors.values())
        if fired := _fire(body, math.ceil((total(troops) - due) / each) if each else 0):
            terms = "".join(f" × {number(factor)} {why}" for why, factor in factors.items())
            fight.note(
                f"{body.unit.counted(fired)} × {number(rules.divisions)} division{terms}"
                f" = {number(fired * each)}"
            )
            due += fired * each
    gone, how, _ = fight.rounded(
        min(due, Fraction(total(troops))), troops[0].nation if troops else ""
    )
    fight.note(f"{victim.name} loses {fight.destroy(troops, gone) or 'nothing'}{how}.")


def against_aircraft(fight: Fight) -> None:
    """RC-45."""
    rules = fight.rules.nuclear
    for firer, victim in fight.foes.items():
        planes, calls = victim.of(*FLYING), fight.ruling.calls
        if not planes or not (warheads := held(firer, Trait.AIR_NUKE)):
            continue
        ordered = Tactic.DISPERSED in victim.tactics and ModeratorCall.BUNCHED not in calls
        dispersed = ordered or ModeratorCall.SPREAD in calls
        each = Fraction(1, rules.dispersed) if dispersed else Fraction(rules.packed)
        with _blast(fight, "RC-45", firer):
            fired = 0
            for body in warheads:
                fired += _fire(body, math.ceil(total(planes) / each) - fired)
            state = "dispersed" if dispersed else "packed"
            fight.note(
                f"{firer.name} fires {english.count(fired, 'anti-aircraft warhead')} at {state}"
                f" formations (RC-45): {fired:,} × {each} = {number(fired * each, 2)}."
                f" {victim.name} loses {remove(planes, int(fired * each)) or 'nothing'}."
            )
            _propose_formation(fight, "RC-45", f"the aircraft are {state}", not dispersed)


def missiles_at_sea(fight: Fight) -> None:
    """RC-29, RC-30. Both sides' missiles are in the air before any lands."""
    shields = {p: total(b for b in p.of(*AFLOAT) if b.has(Trait.AEGIS)) for p in fight.foes}
    for firer, victim in fight.foes.items():
        with _blast(fight, "RC-29", firer):
            if Tactic.BOMBS not in firer.tactics:
                _at_ships(fight, firer, victim, shields[victim])
            _at_submarines(fight, firer, victim)


def bombs_at_sea(fight: Fight, firer: Party, fleet: int, strike: TableResult) -> None:
    """RC-30: `fleet` is how many ships the `strike` met."""
    rules = fight.rules.nuclear
    if Tactic.BOMBS not in firer.tactics or not held(firer, Trait.FUSION, Trait.FISSION):
        return
    through = fleet < rules.large_fleet or strike.attack > strike.defence * rules.bombs_through
    if through or fight.ruling.forced:
        with _blast(fight, "RC-29", firer):
            _at_ships(fight, firer, fight.foes[firer], 0)
    else:
        fight.note(f"The nuclear bombs do not get through to a fleet of {fleet:,} ships (RC-30).")


def _at_ships(fight: Fight, firer: Party, victim: Party, shields: int) -> None:
    rules = fight.rules.nuclear
    forced = fight.ruling.forced if firer.attacking else None
    stopping = 0 if forced else shields * rules.aegis
    for body in held(firer, Trait.FUSION, Trait.FISSION):
        ships = [b for b in victim.of(*AFLOAT) if not b.has(Trait.SUBMARINE)]
        major = [ship for ship in ships if not ship.has(Trait.ESCORT)]
        targets = ships if body.has(Trait.FUSION) else major
        if not (fired := _fire(body, stopping + 1 if targets else 0)):
            continue
        stopped = min(fired, stopping)
        stopping -= stopped
        fight.note(f"{firer.name} fires {body.unit.counted(fired)} at the fleet (RC-29).")
        if stopped:
            fight.note(
                f"{english.count(shields, 'AEGIS ship')} × {rules.aegis} missiles:"
                f" {stopped:,} shot down (RC-30)."
            )
        if forced is False:
            fight.note("By the GM's ruling they fail (TN-06).")
        elif fired > stopped:
            lost = _wreck(ships, fired - stopped if body.has(Trait.FUSION) else 0, rules.outermost)
            fight.note(f"{victim.name} loses {lost or 'nothing'}.")
        if forced is None and firer.attacking:
            fight.propose("RC-30", 'this stands, unless the GM rules "succeed" or "fail"')


def _wreck(ships: Sequence[Body], fusion: int, outermost: int) -> str:
    """The major ships go, and with each fusion warhead all but the outermost escorts."""
    escorts = [ship for ship in ships if ship.has(Trait.ESCORT)]
    left = total(escorts)
    for _ in range(min(fusion, 64)):
        left = left * outermost // 100
    spared = dict(zip(escorts, shares(left, [ship.count for ship in escorts]), strict=True))
    lost = listed((ship.unit, ship.count - spared.get(ship, 0)) for ship in ships)
    for ship in ships:
        ship.count = spared.get(ship, 0)
    return lost


def _at_submarines(fight: Fight, firer: Party, victim: Party) -> None:
    """Each takes one vessel: submarines first, and the dearest first."""
    for body in held(firer, Trait.ASW_NUKE):
        vessels = sorted(
            victim.of(*AFLOAT), key=lambda b: (not b.has(Trait.SUBMARINE), -b.unit.cost)
        )
        if not (fired := _fire(body, total(vessels))):
            continue
        if firer.attacking and fight.ruling.forced is False:
            fight.note(f"By the GM's ruling, no harm comes of {body.unit.counted(fired)} (TN-06).")
            continue
        sunk, left = [], fired
        for vessel in vessels:
            sunk.append((vessel.unit, hit := min(left, vessel.count)))
            vessel.count -= hit
            left -= hit
        fight.note(
            f"{firer.name} fires {body.unit.counted(fired)}, each for one vessel (RC-29):"
            f" {victim.name} loses {listed(sunk) or 'nothing'}."
        )
