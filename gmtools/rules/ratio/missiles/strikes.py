"""MG-44: a turn's missile strikes. All are in the air before any lands."""

from collections import Counter
from dataclasses import dataclass, field

from gmtools import english
from gmtools.model.catalogue import describe
from gmtools.model.commands.missiles import Fire
from gmtools.model.events import Battle, Side, Victor
from gmtools.model.game import Game, Territory
from gmtools.model.orders import Status
from gmtools.rules.ratio.missiles import damage, launching, sams
from gmtools.rules.ratio.missiles.launching import Wave
from gmtools.rules.state import Turn


@dataclass
class Strike:
    """All that one nation fires at one place."""

    nation: str
    target: Territory
    victims: list[str]
    waves: list[Wave] = field(default_factory=list)
    sams: Counter[str] = field(default_factory=Counter)
    working: list[str] = field(default_factory=list)

    @property
    def is_nuclear(self) -> bool:
        return any(wave.warhead and wave.flying for wave in self.waves)


def fire(turn: Turn) -> None:
    strikes = _launch(turn)
    waves = [(strike, wave) for strike in strikes for wave in strike.waves]
    for strike, wave in sorted(waves, key=lambda pair: -pair[1].points_each):
        fired, working = sams.intercept(turn, wave)
        strike.sams += fired
        strike.working.append(working)
    for strike in strikes:
        _land(turn, strike)


def _launch(turn: Turn) -> list[Strike]:
    game, strikes = turn.game, dict[tuple[str, str], Strike]()
    for order in turn.open_orders(Fire):
        nation, target = order.nation, game.territories[order.command.target]
        with turn.judging(order):
            waves = launching.launch(turn, order)
            fresh = Strike(nation, target, sams.defenders(game, target, nation))
            strikes.setdefault((target.name, nation), fresh).waves += waves
    return [strikes[key] for key in sorted(strikes)]


def _land(turn: Turn, strike: Strike) -> None:
    game, target, catalogue = turn.game, strike.target, turn.game.military.catalogue
    fired = english.join(map(str, strike.waves))
    losses = describe(_destroy(game, strike).items(), catalogue)
    ruin = damage.ruin(game, target) if strike.is_nuclear else ""
    sentences = [f"{strike.nation} fires {fired} at {target.name}", _outcome(strike, losses), ruin]
    story = " ".join(english.sentence(sentence) for sentence in sentences if sentence)
    stopped = sum(wave.fired - wave.flying for wave in strike.waves)
    turn.memo.tension.battles += 1
    turn.events.append(
        Battle(
            rule="MG-44",
            story=story,
            theatre="Nuclear" if strike.is_nuclear else "Missile",
            place=target.name,
            attacker=Side(
                nations=(strike.nation,),
                forces=fired,
                losses=english.count(stopped, "missile") if stopped else "none",
            ),
            defender=Side(
                nations=(target.owner,) if target.owner else tuple(strike.victims),
                forces=describe(strike.sams.items(), catalogue) or "none",
                losses=losses or "none",
            ),
            victor=Victor.ATTACKER if any(w.flying for w in strike.waves) else Victor.DEFENDER,
            working=tuple(strike.working),
        )
    )
    landed = {wave.order.key for wave in strike.waves if wave.flying}
    for wave in strike.waves:
        turn.settle(wave.order, Status.DONE if wave.order.key in landed else Status.FAILED, story)


def _destroy(game: Game, strike: Strike) -> Counter[str]:
    points = sum(wave.flying * wave.points_each for wave in strike.waves)
    defence, place = points // game.rules.missiles.points_a_defence, strike.target.name
    strike.working.append(
        f"{points:,} points land, enough to destroy {defence:,} of defence value."
    )
    destroyed = damage.destroy_units(game, place, strike.victims, defence)
    return destroyed + damage.destroy_buildings(game, place) if strike.is_nuclear else destroyed


def _outcome(strike: Strike, losses: str) -> str:
    landed = sum(wave.flying for wave in strike.waves)
    if not landed:
        return "None gets through"
    if landed == 1:
        return f"One lands, and destroys {losses or 'no unit'}"
    everyone = landed == sum(wave.fired for wave in strike.waves)
    return f"{'All' if everyone else f'{landed:,}'} land, and destroy {losses or 'no unit'}"
