"""The wordings for fleets and canals."""

from gmtools.model.commands.sea import CloseCanal, Hold, Move, OpenCanal, Repair, SetToll, Transfer
from gmtools.model.units import Arm, UnitType
from gmtools.names import fold
from gmtools.orders.forms.words import IP, OTHER, THE, TO, form

FLEET = "[our|my] {fleet}"
SHIPS = (
    "[{count:number} [x]|all [the|our|my]|the] [{damaged:ahead} damaged] ({written:ahead}"
    " {unit}|ships|ship)"
)
CANAL = "{canal} [canal|strait|straits]"
WHOM = f"({OTHER}|all|everyone|all nations)"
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
    form(f"(hold|patrol with) {FLEET}", Hold),
    form(f"{FLEET} [:] (hold|holds|stay|stays|patrols) [position|put]", Hold),
    form(f"(repair|refit|fix) {FLEET}", Repair),
    form(
        f"(transfer|move|detach) {SHIPS} from {THE} {{source:fleet}} ({TO}|into)"
        f" {{target:any_fleet}}",
        _transfer,
    ),
    form(f"merge {THE} {{source:fleet}} (into|with) {{target:fleet}}", Transfer),
    form(f"(close|shut|block) {CANAL} (to|for) {WHOM}", CloseCanal),
    form(f"(open|reopen) {CANAL} (to|for) {WHOM}", OpenCanal),
    form(f"charge [{WHOM}] {TOLL} (for|at|to use|to pass) {CANAL}", SetToll),
    form(f"[set] [a|the] toll (at|on|for|in) {CANAL} (to|at|of|:) {TOLL} [for {WHOM}]", SetToll),
    form(f"[set] {CANAL} toll [to|at|:] {TOLL} [for {WHOM}]", SetToll),
)
