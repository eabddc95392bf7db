"""The wordings for building from the ratio catalogue."""

from gmtools.model.catalogue import RatedUnit
from gmtools.model.commands.recruiting import Recruit
from gmtools.names import fold
from gmtools.orders.forms.industry import BUILD
from gmtools.orders.forms.words import AT, REST, THE, form
from gmtools.problems import Unreadable

_UNITS = "({count:number} [x] [new|more] {unit:rated} | {unit:rated} x {count:number})"
_WHERE = f"[{AT} ({{place:territory}} | {THE} capital)]"


def _batches(unit: RatedUnit, count: int, place: str = "") -> Recruit:
    return Recruit(unit, count * unit.batch, None, place)


def _one(unit: RatedUnit, written: str, place: str = "") -> Recruit:
    """A missile is one batch, however it is written."""
    plural = fold(unit.noun_plural)
    if unit.batch == 1 and plural != fold(unit.name) and f"{written} ".startswith(f"{plural} "):
        raise Unreadable(f"this does not say how many. Write, say, build {unit.counted(2)}.")
    return _batches(unit, 1, place)


FORMS = (
    form(f"({BUILD}|lay) {_UNITS} {_WHERE}", Recruit),
    form(f"{_UNITS} {_WHERE}", Recruit, bare=True),
    form(
        f"{BUILD} {{count:number}} (batch|batches|hundred) [of] {{unit:rated}} {_WHERE}", _batches
    ),
    form(f"({BUILD}|lay) {{written:ahead}} {{unit:rated}} {_WHERE}", _one),
    form(f"(spend|put) {{budget:money}} (on|into) {{unit:rated}} {_WHERE}", Recruit),
    form(f"{REST} {{unit:rated}} {_WHERE}", Recruit),
)
