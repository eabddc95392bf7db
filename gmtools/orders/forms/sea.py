"""The wordings for fleets and canals."""

from gmtools.model.commands.sea import CloseCanal, Hold, Move, OpenCanal, Repair, SetToll, Transfer
from gmtools.model.units import Arm, UnitType
from gmtools.names import fold
from gmtools.orders.forms.words import IP, OTHER, THE, TO, WITH, form, incomplete

FLEET = "[our|my] {fleet}"
SHIPS = (
    "[{count:number} [x]|all [the|our|my]|the] [{damaged:ahead} damaged]"
    " ({written:ahead} {unit}|ships|ship)"
)
CANAL = "{canal} [canal|strait|straits]"
WHOM = f"({OTHER}|all|everyone|all nations)"
_VIA = f"(via|through|by way of) {THE} ({{via:territory}} | {CANAL})"
_SOURCE = f"from {THE} {{source:fleet}}"
_TARGET = f"({TO}|into) {{target:any_fleet}}"
TOLL = f"[₪] ({{toll:number}}|0) [{IP}]"


def _move(fleet: str, zone: str, origin: str = "") -> Move:
    """A fleet starts from where it is, so an `origin` changes nothing."""
    return Move(fleet, zone)


def _transfer(
    source: str,
    target: str,
    unit: UnitType | None = None,
    count: int | None = None,
    damaged: str = "",
    written: str = "",
) -> Transfer | None:
    if unit and unit.arm is not Arm.SHIP:
        return None
    one = unit and not any(f"{written} ".startswith(f"{fold(name)} ") for name in unit.plurals())
    return Transfer(source, target, unit, count or (1 if one else None), bool(damaged))


FORMS = (
    form(
        f"(move|sail|send|deploy) {FLEET} [from {{origin:territory}}] [{TO}|into]"
        f" {{zone:territory}}",
        _move,
    ),
    form(
        f"{FLEET} [:] [[will] (move|sail|go)|moves|sails|goes|heads] {TO} {{zone:territory}}", Move
    ),
    *(
        incomplete(
            f"(move|sail|send) {FLEET} {route}",
            "a fleet takes the shortest way that is open to it (CW-41). Write move {fleet} to"
            " {zone}, or name a zone on the way.",
        )
        for route in (f"{TO} {{zone:territory}} {_VIA}", f"{_VIA} {TO} {{zone:territory}}")
    ),
    incomplete(
        f"(attack|engage|sink) {THE} {{fleet}} [{WITH} [our|my] {{own:fleet}}]",
        "fleets at war fight unasked if they meet (CW-43). Move a fleet to the zone of {fleet}.",
    ),
    form(f"(hold|patrol with) {FLEET}", Hold),
    form(f"{FLEET} [:] (hold|holds|stay|stays|patrols) [position|put]", Hold),
    form(f"(repair|refit|fix) {FLEET}", Repair),
    form(
        f"(transfer|move|detach|split [off]) {SHIPS} ({_SOURCE} {_TARGET} | {_TARGET} {_SOURCE})",
        _transfer,
    ),
    form(f"merge {THE} {{source:fleet}} (into|with) {{target:fleet}}", Transfer),
    form(f"(close|shut|block) {CANAL} (to|for) {WHOM}", CloseCanal),
    form(f"(open|reopen) {CANAL} (to|for) {WHOM}", OpenCanal),
    form(f"charge [{WHOM}] {TOLL} (for|at|to use|to pass) {CANAL}", SetToll),
    form(f"[set] [a|the] toll (at|on|for|in) {CANAL} (to|at|of|:) {TOLL} [for {WHOM}]", SetToll),
    form(f"[set] {CANAL} toll [to|at|:] {TOLL} [for {WHOM}]", SetToll),
)
