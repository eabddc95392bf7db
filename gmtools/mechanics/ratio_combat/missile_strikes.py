"""MG-44: missile strikes and their damage, and the SAMs that fire at missiles and aircraft."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from gmtools import english
from gmtools.core import territory
from gmtools.core.events import Battle, Side, Victor
from gmtools.core.game import Game, Territory
from gmtools.core.military import Domain, RatedUnit, Stack, Stance, Trait, describe
from gmtools.core.money import percent_of
from gmtools.core.orders import Order, Status
from gmtools.core.systems import System
from gmtools.core.turn_context import Turn
from gmtools.mechanics.ratio_combat import guests
from gmtools.mechanics.ratio_combat.missiles import Fire, Wave, launch, launchers, reaches, spend

_FIGHTING = (Domain.GROUND, Domain.AIR, Domain.SEA)


def defenders(game: Game, target: Territory, attacker: str) -> list[str]:
    """The owner, and then the attacker's other enemies that have anything there."""
    present = dict.fromkeys(stack.nation for stack in game.military.at(target.name))
    enemies = [n for n in present if n != target.owner and game.diplomacy.at_war(attacker, n)]
    return [target.owner, *enemies] if target.owner else enemies


def _in_range(game: Game, target: Territory, attacker: str) -> list[tuple[str, RatedUnit]]:
    """Each defender's kinds of SAM that reach the target. The longest-ranged are kept for last."""
    kinds = sorted(game.military.with_trait(Trait.SAM), key=lambda sam: sam.range_km)
    return [
        (nation, sam)
        for nation in defenders(game, target, attacker)
        for sam in kinds
        if nation != attacker
        and not game.military.stance(nation, Stance.HOLD_FIRE, target.name)
        and any(reaches(game, sam, site, target) for site in launchers(game, nation, sam))
    ]


def _fire(game: Game, nation: str, sam: RatedUnit, wanted: int) -> int:
    number = min(wanted, game.military.count(nation, sam.name))
    spend(game, nation, sam, number)
    return number


def intercept(turn: Turn, wave: Wave) -> tuple[Counter[str], str]:
    """One SAM goes up for each missile. Gives those that were fired, and the working."""
    game, order, ruling = turn.game, wave.order, wave.order.ruling
    target, fired = game.territories[order.command.target], Counter[str]()
    if ruling.forced is not None:
        wave.flying = wave.fired if ruling.forced else 0
        return fired, f"{wave}: by the GM's ruling, {'all' if ruling.forced else 'none'} land."
    for nation, sam in _in_range(game, target, order.nation):
        fired[sam.name] += _fire(game, nation, sam, wave.flying - fired.total())
    if not fired.total():
        return fired, f"{wave}: no SAM is fired at them."
    chance = max(0, min(100, game.rules.missiles.interception - ruling.modifier))
    identity = ("SAM", order.nation, target.name, order.command.missile.name)
    salvo = [o for o in turn.orders_of(order.nation, Fire) if o.command.target == target.name]
    stream = turn.dice.stream(*identity, rerolls=ruling.rerolls, orders=salvo)
    dice = stream.rolled_by(target.owner, needs=chance)
    stopped = sum(dice.roll(100) <= chance for _ in range(fired.total()))
    wave.flying -= stopped
    sams = describe(fired.items(), game.military.catalogue)
    return fired, f"{wave}: {stopped:,} stopped by {sams}, each on {chance} or less on d100."


def flak(game: Game, land: Territory, raider: str, needed: int) -> tuple[int, str]:
    """Fire SAMs at a raid, up to the points `needed`. Gives their points, and the working."""
    points, fired = 0, []
    for nation, sam in _in_range(game, land, raider):
        wanted = -((points - needed) // sam.attack) if sam.attack else 0
        if number := _fire(game, nation, sam, max(0, wanted)):
            points += number * sam.attack
            fired.append(sam.counted(number))
    return points, f"SAMs: {english.join(fired)}, by their Attack = {points:,} (MG-44)"


def destroy_units(game: Game, place: str, victims: Sequence[str], defence: int) -> Counter[str]:
    """The weakest go first. Those with no defence value count as 1, and go last."""
    catalogue, destroyed = game.military.catalogue, Counter[str]()

    def sequence(stack: Stack) -> tuple[bool, int, int]:
        unit = catalogue[stack.unit]
        return not unit.defence, unit.defence, unit.cost

    theirs = (stack for stack in game.military.at(place) if stack.nation in victims)
    exposed = (stack for stack in theirs if catalogue[stack.unit].domain in _FIGHTING)
    for stack in sorted(exposed, key=sequence):
        each = catalogue[stack.unit].defence or 1
        number = min(stack.count, defence // each)
        stack.shrink(number)
        destroyed[stack.unit] += number
        defence -= number * each
        if stack.count:
            break
    return +destroyed


def ruin_territory(game: Game, land: Territory) -> str:
    """Take away the territory's share of income, and say so. Empty if there was none to lose."""
    if land.is_sea:
        return ""
    if not game.switches.has(System.TREASURY):
        fresh, land.wasteland = not land.wasteland, True
        return f"{land.name} is left a wasteland" if fresh else ""
    share = percent_of(territory.share(game, land), game.rules.missiles.nuclear_ruin)
    if not share:
        return ""
    owner = game.nations[land.owner]
    known = owner.income - owner.hidden_income
    territory.ruin(game, land, share)
    seen = known - (owner.income - owner.hidden_income)
    return f"{owner.name} loses {game.money(seen)} of its income for good"


@dataclass
class MissileStrike:
    """All that one nation fires at one place."""

    nation: str
    target: Territory
    victims: list[str] = field(default_factory=list)
    waves: list[Wave] = field(default_factory=list)
    shot_down: int = 0
    """By AEGIS ships."""
    sams: Counter[str] = field(default_factory=Counter)
    working: list[str] = field(default_factory=list)

    @property
    def is_nuclear(self) -> bool:
        return any(wave.warhead and wave.flying for wave in self.waves)


def fire(turn: Turn, orders: list[Order[Fire]], fallen: Counter[str]) -> None:
    """All missiles are launched, and then all met by SAMs, before any lands.

    RC-06: the ground units that they destroy are added to each nation's `fallen`.
    """
    game, launched = turn.game, dict[tuple[str, str], MissileStrike]()
    for order in orders:
        nation, target = order.nation, game.territories[order.command.target]
        with turn.judging(order):
            new = launch(turn, order)
            launched.setdefault((target.name, nation), MissileStrike(nation, target)).waves += new
    strikes = [launched[key] for key in sorted(launched)]
    for strike in strikes:
        guests.draw_in(turn, [strike.nation], strike.target)
        strike.victims = defenders(game, strike.target, strike.nation)
    waves = [(strike, wave) for strike in strikes for wave in strike.waves]
    for strike, wave in sorted(waves, key=lambda pair: -pair[1].points_each):
        strike.working += _shoot_down(game, strike, wave)
        fired, working = intercept(turn, wave)
        strike.sams += fired
        strike.working.append(working)
    for strike in strikes:
        troops = [(s, s.count) for s in game.military.at(strike.target.name, Domain.GROUND)]
        _land(turn, strike)
        for stack, before in troops:
            fallen[stack.nation] += before - stack.count


def _shoot_down(game: Game, strike: MissileStrike, wave: Wave) -> list[str]:
    """RC-30: AEGIS ships stop nuclear missiles of this kind too. Gives the working."""
    military, each = game.military, game.rules.ratio.nuclear.aegis
    ships = (s for s in military.at(strike.target.name, Domain.SEA) if s.nation in strike.victims)
    shields = sum(s.count for s in ships if Trait.AEGIS in military.catalogue[s.unit].traits)
    stopped = min(wave.flying, shields * each - strike.shot_down) if wave.warhead else 0
    if not stopped or wave.order.ruling.forced is not None:
        return []
    wave.flying -= stopped
    strike.shot_down += stopped
    return [f"{wave}: AEGIS ships shoot down {stopped:,} (RC-30)."]


def _land(turn: Turn, strike: MissileStrike) -> None:
    game, target, catalogue = turn.game, strike.target, turn.game.military.catalogue
    fired = english.join(map(str, strike.waves))
    losses = describe(_destroy(game, strike).items(), catalogue)
    ruin = ruin_territory(game, target) if strike.is_nuclear else ""
    sentences = [f"{strike.nation} fires {fired} at {target.name}", _outcome(strike, losses), ruin]
    story = " ".join(english.sentence(sentence) for sentence in sentences if sentence)
    stopped = sum(wave.fired - wave.flying for wave in strike.waves)
    victims = [target.owner] if target.owner else strike.victims
    battle = Battle(
        rule="MG-44",
        story=story,
        theatre="Nuclear" if strike.is_nuclear else "Missile",
        place=target.name,
        attacker=Side.of([strike.nation], fired, english.if_any(stopped, "missile")),
        defender=Side.of(victims, describe(strike.sams.items(), catalogue), losses),
        victor=Victor.ATTACKER if any(wave.flying for wave in strike.waves) else Victor.DEFENDER,
        working=tuple(strike.working),
        raises_tension=True,
    )
    turn.announce(battle)
    landed = {wave.order.key for wave in strike.waves if wave.flying}
    for wave in strike.waves:
        turn.settle(wave.order, Status.DONE if wave.order.key in landed else Status.FAILED, story)


def _destroy(game: Game, strike: MissileStrike) -> Counter[str]:
    points = sum(wave.flying * wave.points_each for wave in strike.waves)
    defence, place = points // game.rules.missiles.points_a_defence, strike.target.name
    strike.working.append(
        f"{points:,} points land, enough to destroy {defence:,} of defence value."
    )
    destroyed = destroy_units(game, place, strike.victims, defence)
    for stack in game.military.at(place, Domain.BUILDING) if strike.is_nuclear else ():
        destroyed[stack.unit] += stack.count
        stack.shrink(stack.count)
    return destroyed


def _outcome(strike: MissileStrike, losses: str) -> str:
    landed = sum(wave.flying for wave in strike.waves)
    if not landed:
        return "None gets through"
    if landed == 1:
        return f"One lands, and destroys {losses or 'no unit'}"
    everyone = landed == sum(wave.fired for wave in strike.waves)
    return f"{'All' if everyone else f'{landed:,}'} land, and destroy {losses or 'no unit'}"
