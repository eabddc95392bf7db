"""Puts an air raid into words."""

from gmtools import english
from gmtools.model.events import Battle, Side, Victor
from gmtools.model.fleets import describe
from gmtools.rules.dice_combat.air.sortie import Sortie


def report(sortie: Sortie, enemies: list[str], won: bool) -> Battle:
    place, wings = sortie.place.name, _wings(sortie.sent)
    verb = "sweeps" if sortie.sweep else "raids"
    opening = f"{sortie.nation} {verb} {place} with {wings}"
    if sortie.interceptors:
        opening += f", and is met by {_wings(sortie.interceptors)} of {english.join(enemies)}"
    cost = f"for the loss of {_wings(sortie.lost)}" if sortie.lost else "without loss"
    losses = filter(None, (_wings(sortie.shot_down), _destroyed(sortie)))
    return Battle(
        rule="CW-36",
        story=f"{english.sentence(opening)} It {_deeds(sortie)}, {cost}.",
        theatre="Air",
        place=place,
        attacker=Side(nations=(sortie.nation,), forces=wings, losses=_wings(sortie.lost) or "none"),
        defender=Side(
            nations=tuple(enemies),
            forces=_wings(sortie.interceptors) or "none",
            losses=english.join(losses) or "none",
        ),
        victor=Victor.ATTACKER if won else Victor.DEFENDER,
        working=tuple(sortie.working),
    )


def _deeds(sortie: Sortie) -> str:
    deeds = [f"shoots down {_wings(sortie.shot_down)}"] if sortie.shot_down else []
    if sortie.hits and sortie.place.is_sea:
        sinking = f", sinking {_destroyed(sortie)}" if sortie.sunk else ""
        deeds.append(f"scores {english.count(sortie.hits, 'hit')}{sinking}")
    elif sortie.hits:
        deeds.append(f"destroys {_destroyed(sortie)}")
    return english.join(deeds) or "does no damage"


def _destroyed(sortie: Sortie) -> str:
    if sortie.place.is_sea:
        return describe(sortie.sunk)
    return english.count(sortie.hits, "army") if sortie.hits else ""


def _wings(number: int) -> str:
    return english.count(number, "air wing") if number else ""
