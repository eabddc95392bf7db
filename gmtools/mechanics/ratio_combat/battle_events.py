"""A battle by ratio as an event: its story, its losses, its proposals and its working."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from gmtools import english
from gmtools.core.events import Battle, Side, Victor
from gmtools.core.turn_context import Turn
from gmtools.mechanics.ratio_combat.battle.fight import Blast, Fight
from gmtools.mechanics.ratio_combat.battle.forces import Party
from gmtools.mechanics.ratio_combat.battle.table import RatioBand

Sides = Mapping[Party, Sequence[str]]
"""The attacker and then the defender, each with its nations."""


@dataclass(frozen=True)
class BattleReport:
    rule: str
    theatre: str
    place: str
    story: str
    victor: Victor


def victor_of(band: RatioBand) -> Victor:
    if band.won:
        return Victor.ATTACKER
    return Victor.DEFENDER if band.lost else Victor.DRAW


def _blast(blast: Blast, place: str, sides: Sides, raises_tension: bool) -> Battle:
    victims = tuple(sides[blast.victim])
    target = f"the forces of {english.join(victims)}" if victims else "the garrison"
    effect = f"destroying {blast.destroyed}" if blast.destroyed else "to no effect"
    firer = blast.nations[0] if len(blast.nations) == 1 else blast.firer.name
    story = f"{firer} fires {blast.fired} at {target} in {place}, {effect}."
    return Battle(
        rule=blast.rule,
        story=" ".join((story, *blast.proposals)),
        theatre="Nuclear",
        place=place,
        attacker=Side(nations=blast.nations, forces=blast.fired, losses="none"),
        defender=Side(nations=victims, forces="none", losses=blast.destroyed or "none"),
        victor=Victor.ATTACKER if blast.destroyed else Victor.DRAW,
        working=blast.working,
        proposals=" ".join(blast.proposals),
        raises_tension=raises_tension,
    )


def tell_of_nukes(turn: Turn, fight: Fight, place: str, sides: Sides, tense: bool = False) -> str:
    """Each side's nukes are an event, and count as one battle if `tense`. Gives their stories."""
    events = [_blast(blast, place, sides, tense and not n) for n, blast in enumerate(fight.blasts)]
    turn.events += events
    return " ".join(event.story for event in events) or "The nukes find no target"


def _losses(sides: Sides) -> Iterator[str]:
    for party, nations in sides.items():
        for nation in nations or [""]:
            if lost := party.losses(nation):
                yield f"{nation or party.name} loses {lost}."


def tell(turn: Turn, fight: Fight, report: BattleReport, sides: Sides) -> str:
    """Log a battle, after any nukes fired in it, and give its story."""
    tell_of_nukes(turn, fight, report.place, sides)
    ours, theirs = (
        Side(nations=tuple(its), forces=party.forces() or "none", losses=party.losses() or "none")
        for party, its in sides.items()
    )
    ruled = [] if fight.ruling.forced is None else ["The GM ruled on the outcome."]
    story = " ".join((english.sentence(report.story), *ruled, *_losses(sides), *fight.proposals))
    turn.events.append(
        Battle(
            rule=report.rule,
            story=story,
            theatre=report.theatre,
            place=report.place,
            attacker=ours,
            defender=theirs,
            victor=report.victor,
            working=tuple(fight.working),
            proposals=" ".join(fight.proposals),
            raises_tension=bool(theirs.nations),
        )
    )
    return story
