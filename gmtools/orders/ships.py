"""Reads and writes a list of ships, such as `2 Frigate, Destroyer, Cruiser (5 HP)`."""

import re
from collections import Counter
from collections.abc import Callable, Iterable

from gmtools import limits
from gmtools.model.fleets import Ship
from gmtools.model.units import Arm, UnitType
from gmtools.names import NameIndex, tidy
from gmtools.problems import Unreadable, quote

_SEPARATOR = re.compile(r"(?:[,;+\n]|\band\b)(?![^()]*\))")
_ENTRY = re.compile(
    r"(?:(?P<count>-?\d{1,9}) ?[x×]? |(?P<tight>\d{1,9})[x×]?|an? )?(?P<unit>[^()]+?)"
    r"(?: ?[x×] ?(?P<times>\d{1,9}))? ?(?:\((?P<notes>[^()]*)\))?",
    re.IGNORECASE,
)
_HP = re.compile(r"(?:hp ?:? ?)?(\d{1,9})(?: ?/ ?\d+)?(?: ?hp)?(?: each)?")


def entries(text: str) -> list[str]:
    return [entry for entry in map(tidy, _SEPARATOR.split(text)) if entry]


def read_entry(entry: str, units: NameIndex) -> tuple[int, str, list[str]]:
    """The count, the unit's proper name, and the notes in brackets."""
    match = _ENTRY.fullmatch(entry)
    if not match:
        raise Unreadable(f"{quote(entry)} cannot be read. Write, say, 2 Frigate, Cruiser (5 HP).")
    count = int(match["count"] or match["tight"] or match["times"] or 1)
    if count < 0:
        raise Unreadable(f"{quote(entry)} is a negative count. Write 0 or more.")
    notes = [note.strip().casefold() for note in re.split("[,;]", match["notes"] or "")]
    return count, units.find(match["unit"]), list(filter(None, notes))


def read_ships(
    text: str, units: NameIndex, types: dict[str, UnitType], full_hp: Callable[[str], int]
) -> list[Ship]:
    ships: list[Ship] = []
    for entry in entries(text):
        if entry.casefold() in ("none", "-", "sunk", "0"):
            continue
        count, unit, notes = read_entry(entry, units)
        if types[unit].arm is not Arm.SHIP:
            raise Unreadable(f"{unit} is not a ship. Take it out of the list.")
        if len(ships) + count > limits.SHIPS_IN_A_FLEET:
            raise Unreadable(
                f"this is over the limit of {limits.SHIPS_IN_A_FLEET:,} ships in one list."
            )
        damage = _damage(unit, notes, full_hp(unit))
        ships += [Ship(unit, damage, "secret" in notes, "unpaid" in notes) for _ in range(count)]
    return ships


def _damage(unit: str, notes: list[str], full: int) -> int:
    damage = 0
    for note in notes:
        if match := _HP.fullmatch(note):
            if not 1 <= int(match[1]) <= full:
                raise Unreadable(f"a {unit} has from 1 to {full} HP, not {match[1]}.")
            damage = full - int(match[1])
        elif note not in ("secret", "unpaid"):
            raise Unreadable(f"{quote(note)} means nothing for a ship. Write, say, ({full} HP).")
    return damage


def write_ships(ships: Iterable[Ship], full_hp: Callable[[str], int]) -> str:
    alike = Counter((ship.unit, ship.damage, ship.hidden, ship.unpaid) for ship in ships)
    written = []
    for (unit, damage, hidden, unpaid), count in sorted(alike.items()):
        marks = {f"{full_hp(unit) - damage} HP": damage, "secret": hidden, "unpaid": unpaid}
        notes = ", ".join(note for note, applies in marks.items() if applies)
        written.append((f"{count} " if count > 1 else "") + unit + (f" ({notes})" if notes else ""))
    return ", ".join(written)
