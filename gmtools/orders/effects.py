"""Reads the Effects of a unit type or an upgrade, such as `to hit +2` or `anti-submarine`."""

import re

from gmtools import english
from gmtools.model.units import Effect
from gmtools.names import NameIndex, closest, squeeze
from gmtools.problems import Unreadable, quote

NUMBERS = {
    "to hit": ("to_hit", "Added to a ship's rolls against other ships."),
    "HP": ("hp", "The damage that sinks a ship."),
    "damage": ("damage", "The HP that a ship's hit takes."),
    "support": ("support", "Added to a partner's rolls when the ship is spare."),
    "reach": ("reach", "The range from which a ship hits."),
    "reach against submarines": ("submarine_reach", "The same, against submerged ships."),
    "scouting": ("scouting", "The ship counts as so many scouts."),
    "airbase": ("airbase", "The ship is a base for so many air wings."),
    "shore bombardment": ("bombardment", "Added to friendly armies' rolls beside its zone."),
    "nukes carried": ("nukes_carried", "The ship carries so many nukes."),
    "upkeep": ("upkeep", "IP that the ship costs each turn."),
    "units per purchase": ("batch", "So many are built for the price of one."),
    "attack": ("attack", "Added to an army's rolls when it attacks."),
    "defence": ("defence", "Added to an army's rolls when it defends."),
    "against air": ("against_air", "Added to any unit's rolls against air wings."),
    "against ground": ("against_ground", "Added to an air wing's strikes on armies."),
    "army support": ("army_support", "An air wing adds this to one army, and does not strike."),
}
"""By their wording: the stat, and its meaning."""
TRAITS = {
    "carrier": ("carrier", "Opens a battle at range, hits at any, and faces other carriers first."),
    "paired as carrier": ("paired_as_carrier", "Is paired like a carrier, and no more."),
    "submerged": ("submerged", "Only anti-submarine ships can damage it, and no air wing."),
    "anti-submarine": ("anti_submarine", "Can damage submerged ships."),
}
_STATS = {squeeze(words): stat for words, (stat, _) in NUMBERS.items()} | {"defense": "defence"}
_NUMBER = r"(?P<sign>[-+]?) ?(?P<amount>\d{1,4})"


def read_effect(text: str, units: NameIndex) -> Effect:
    plain = text.replace("−", "-")
    for words, (stat, _) in TRAITS.items():
        if squeeze(plain) == squeeze(words):
            return Effect(stat, 1)
    forms = (rf"(?P<words>.*?\D):? ?{_NUMBER}", rf"{_NUMBER} (?P<words>.*)")
    for match in filter(None, (re.fullmatch(form, plain) for form in forms)):
        amount, adds = int(match["sign"] + match["amount"]), bool(match["sign"])
        if squeeze(match["words"]) in _STATS:
            return Effect(_STATS[squeeze(match["words"])], amount, adds)
        if target := re.fullmatch(r"damage to (.+)", match["words"].strip(), re.IGNORECASE):
            return Effect("damage_to", amount, adds, units.find(target[1]))
    near = closest(re.sub(r"[-+\d]", " ", plain), [*NUMBERS, *TRAITS], 80)
    known = english.join([*(f"{words} N" for words in NUMBERS), "damage to UNIT N", *TRAITS], "or")
    advice = f"Did you mean {near}{' +1' if near in NUMBERS else ''}?" if near else f"Use {known}."
    raise Unreadable(f"no effect {quote(text)}. {advice}")
