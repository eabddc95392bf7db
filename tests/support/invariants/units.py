"""No unit comes or goes untold: the world's count of each is held against the turn's stories."""

import re
from collections import Counter

from gmtools import english
from gmtools.core.events import OF_NATIONS, Battle, Handover, News, Topic
from gmtools.core.military import Domain
from gmtools.core.units import Arm

GAINS = re.compile(r" builds |^The GM grants ")
LOSSES = re.compile(r" loses |^The GM takes | scraps | disbands ")
FIGHTING = (Domain.GROUND, Domain.AIR, Domain.SEA)


def _nouns(game):
    """The units that fight, by what stories call them."""
    rated = [unit for unit in game.military.catalogue.values() if unit.domain in FIGHTING]
    nouns = {noun: unit.name for unit in rated for noun in (unit.noun, unit.noun_plural)}
    for unit in (unit for unit in game.unit_types.values() if unit.arm is not Arm.NUKE):
        nouns |= dict.fromkeys((unit.noun, english.plural(unit.noun)), unit.name)
    return {noun.casefold(): name for noun, name in nouns.items()}


def _named(stories, nouns):
    choices = "|".join(map(re.escape, sorted(nouns, key=len, reverse=True)))
    counts = Counter()
    for number, noun in re.findall(rf"(?i)(\d[\d,]*) ({choices})\b", " | ".join(stories)):
        counts[nouns[noun.casefold()]] += int(number.replace(",", ""))
    return counts


def _census(game, nations):
    counts = Counter()
    for name in nations:
        for stack in game.military.of(name):
            counts[stack.unit] += stack.count
        counts.update(ship.unit for fleet in game.afloat(name) for ship in fleet.ships)
        counts.update({game.unit_of(arm).name: n for arm, n in game.nations[name].forces.items()})
    return counts


def _overcounts(played, battle, side):
    """A nuke's dead may be told again of the battle, and a neutral's garrison is in no count."""
    neutral = {h.territory for h in played.events(Handover) if not h.new_owner}
    place = played.old.territories.get(battle.place)
    garrisoned = place and not place.is_sea and (not place.owner or place.name in neutral)
    return battle.theatre == "Nuclear" or (garrisoned and side is battle.defender)


def units_are_conserved(played):
    old, new, nouns = played.old, played.new, _nouns(played.old)
    news = [n for n in played.events(News) if n.topic is not Topic.REFUSAL and '"' not in n.story]
    gains = [n for n in news if GAINS.search(n.story)]
    # The losses of a one-off battle count only as the GM takes them.
    battles = [battle for battle in played.events(Battle) if not battle.one_off]
    sides = [(b, s) for b in battles for s in (b.attacker, b.defender) if s.nations]
    lost = _named([n.story for n in news if LOSSES.search(n.story)], nouns)
    lost += _named([side.losses for _, side in sides], nouns)
    doubtful = _named([side.losses for b, side in sides if _overcounts(played, b, side)], nouns)
    # TN-12: the forces of a nation that is out of the game go without a count.
    now = zip(old.nations, new.nations.values(), strict=False)  # New nations have the last rows.
    leavers = {name for name, n in now if not n.in_play and n.standing != "Merged"}
    leavers |= {n.nation for n in news if n.story.endswith("is eliminated.")}
    for change in reversed(played.events(Handover)):  # TN-21: or went out under another's flag.
        if change.means in OF_NATIONS and change.new_owner in leavers:
            leavers.add(change.old_owner)
    uncounted = _census(old, leavers & old.nations.keys())
    got = [n.story for n in news if n in gains or " receives " in n.story]
    uncounted += _named([story for story in got if any(name in story for name in leavers)], nouns)

    expected = _census(old, old.nations) + _named([n.story for n in gains], nouns)
    found = _census(new, new.nations)
    for unit in sorted(set(nouns.values())):
        missing = expected[unit] - lost[unit] - found[unit]
        assert -doubtful[unit] <= missing <= uncounted[unit], f"{missing} {unit} went untold"
