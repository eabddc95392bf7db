"""RC-41, RC-44: aircraft against a territory, with no invasion behind them."""

from collections.abc import Callable
from fractions import Fraction

from gmtools.model.catalogue import Domain, Rating, Trait
from gmtools.rules.ratio.battle import air
from gmtools.rules.ratio.battle.air import Flak, Sky, Strike
from gmtools.rules.ratio.battle.fight import Fight
from gmtools.rules.ratio.battle.figures import number
from gmtools.rules.ratio.battle.forces import Body, Party, Role
from gmtools.rules.ratio.battle.table import Verdict


def _break_through(fight: Fight, attacker: Party, defender: Party) -> tuple[Sky, list[Body]]:
    """The sky, and the strike aircraft that go on."""
    sky = air.by_ruling(fight, air.contest(fight, attacker, defender), attacker)
    if fight.ruling.forced is False:
        fight.note("By the GM's ruling the strike fails (TN-06).")
    elif not sky.allows(attacker):
        fight.note(f"Having lost the air, {attacker.name} does not strike (RC-43).")
    else:
        return sky, air.strikers(attacker)
    return sky, []


def airstrike(
    fight: Fight,
    attacker: Party,
    defender: Party,
    aimed_at: Callable[[Body], bool],
    flak: Flak | None,
) -> tuple[Sky, Verdict | None]:
    """Everything on the ground fires back, and only what is aimed at is hit."""
    sky, planes = _break_through(fight, attacker, defender)
    victims = [body for body in defender.bodies if body.count and aimed_at(body)]
    if planes and victims:
        fight.note(f"Air strike by {attacker.name} (RC-41)")
        guards = [b for b in defender.of(Role.LINE, Role.FORT) if b.unit.domain is not Domain.AIR]
        effect = air.effect(fight, sky, at_sea=False)
        raid = Strike(attacker, planes, defender, guards, victims, effect=effect, flak=flak)
        return sky, air.strike(fight, raid)
    if planes:
        fight.note("The strike finds nothing to hit.")
    return sky, None


def bomb(
    fight: Fight, attacker: Party, defender: Party, in_a_city: bool, flak: Flak | None
) -> tuple[Sky, int]:
    """The sky, and the cash points destroyed."""
    sky, planes = _break_through(fight, attacker, defender)
    if not planes:
        return sky, 0
    fight.note("The bombers against the cities' defences (RC-44)")
    standing = defender.of(Role.LINE, Role.FORT)
    guards = [
        b for b in standing if b.has(Trait.AIR_DEFENCE) or (in_a_city and b.role is Role.LINE)
    ]
    air.strike(fight, Strike(attacker, planes, defender, guards, (), flak=flak))
    fight.note("Those that get through")
    points = fight.score(attacker, air.strikers(attacker), Rating.ASUW)
    each = fight.rules.flight.per_cash_point
    fight.note(f"{number(points)} / {each:,} = {number(Fraction(points, each), 2)} (RC-44).")
    return sky, max(int(points / each), bool(fight.ruling.forced))
