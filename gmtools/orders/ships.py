"""Reads and writes a list of ships, such as `2 Frigate, Destroyer, Cruiser (5 HP)`."""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from itertools import product

from gmtools import limits
from gmtools.model.fleets import Ship
from gmtools.model.units import Arm, UnitType
from gmtools.names import NameIndex, tidy
from gmtools.problems import Unreadable, quote

_SEPARATOR = re.compile(r"(?:[,;+&\n]|\band\b)(?![^()]*\))", re.IGNORECASE)
_ENTRY = re.compile(
    r"(?:(?P<count>-?\d{1,9}) ?[x×]? |(?P<tight>\d{1,9})[x×]?|an? )?(?P<unit>[^()]+?)"
    r"(?: ?[x×] ?(?P<times>\d{1,9}))? ?(?:\((?P<notes>[^()]*)\))?",
    re.IGNORECASE,
)
_HP = re.compile(r"(?:hp ?:? ?)?(\d{1,9})(?: ?/ ?\d+)?(?: ?hp)?(?: each)?")


def entries(text: str, names: Iterable[str] = ()) -> list[str]:
    """The parts of a list. One of the `names`, such as Search and Rescue, is kept whole."""
    whole = sorted((name for name in names if _SEPARATOR.search(name)), key=len, reverse=True)
    breaks = "|".join([*map(re.escape, whole), f"(?P<separator>{_SEPARATOR.pattern})"])
    marked = re.sub(
        breaks, lambda found: "\0" if found["separator"] else found[0], text, flags=re.IGNORECASE
    )
    return [entry for entry in map(tidy, marked.split("\0")) if entry]


def read_entry(entry: str, units: NameIndex) -> tuple[int, str, list[str]]:
    """The count, the unit's proper name, and the notes in brackets."""
    count, name, notes = _as_written(entry, units) or _as_typed(entry)
    listed = (note.strip().casefold() for note in re.split("[,;]", notes))
    return count, units.find(name), list(filter(None, listed))


def _as_written(entry: str, units: NameIndex) -> tuple[int, str, str] | None:
    """The form that `write_ships` gives, in which a name such as Type X2 holds no count."""
    for count, notes in product(("()", r"(\d{1,9}) "), ("()", r" \(([^()]*)\)")):
        match = re.fullmatch(f"{count}(.+){notes}", entry)
        if match and units.named(match[2]):
            return int(match[1] or 1), match[2], match[3]
    return None


def _as_typed(entry: str) -> tuple[int, str, str]:
    match = _ENTRY.fullmatch(entry)
    counts = [int(n) for n in match.group("count", "tight", "times") if n] if match else []
    if not match or len(counts) > 1:
        raise Unreadable(f"{quote(entry)} cannot be read. Write, say, 2 Frigate, Cruiser (5 HP).")
    if counts and counts[0] < 0:
        raise Unreadable(f"{quote(entry)} is a negative count. Write 0 or more.")
    return counts[0] if counts else 1, match["unit"], match["notes"] or ""


def read_ships(
    text: str, units: NameIndex, types: dict[str, UnitType], full_hp: Callable[[str], int]
) -> list[Ship]:
    ships: list[Ship] = []
    for entry in entries(text, types):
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
