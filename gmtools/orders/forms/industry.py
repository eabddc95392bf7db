"""The wordings for building, adopting and offering."""

from gmtools.model.commands.industry import Adopt, Build, Offer, UpgradeShipyard
from gmtools.model.units import Arm, UnitType
from gmtools.names import fold
from gmtools.orders.forms.words import AT, IP, REST, THE, TO, WITH, form, incomplete
from gmtools.problems import Unreadable

BUILD = (
    "(build|buy|raise|recruit|train|construct|produce|purchase|muster|commission|make|lay down|+)"
    " [:]"
)
UNITS = "([x] {count:number} [x] [new|more|additional|extra] {unit} | {unit} x {count:number})"
_PLACE = f"({AT} {{place:territory}} | {AT} {THE} capital)"
_FLEET = "((for|into|to join|[,] and add (it|them) to|->) ({fleet:any_fleet} | [a] new fleet))"
WHERE = f"[{_PLACE} [{_FLEET}] | {_FLEET} [{_PLACE}]]"
SHIPYARD = (
    f"({THE} (shipyard|yard|dockyard) [{AT} ({{territory}} | {THE} capital)]"
    f" | {THE} ({{territory}}|capital) (shipyard|yard))"
)
_LEVEL = "(level|lvl|lv) {level:number}"
_ENLARGE = "(upgrade|improve|expand|enlarge)"


def _build(
    unit: UnitType,
    count: int | None = None,
    budget: int | None = None,
    place: str = "",
    fleet: str = "",
) -> Build | None:
    if unit.arm is Arm.SHIP:
        return Build(unit, count, budget, place, fleet)
    return None if fleet else Build(unit, count, budget)  # The others have no place on the map.


def _is_plural(unit: UnitType, written: str) -> bool:
    return any(f"{written} ".startswith(f"{fold(plural)} ") for plural in unit.plurals())


def _budget(
    unit: UnitType, written: str, budget: int, place: str = "", fleet: str = ""
) -> Build | None:
    """The sum is a budget in `3 IP - armies`, and a price in `4 IP - cruiser`."""
    if _is_plural(unit, written):
        return _build(unit, None, budget, place, fleet)
    return _build(unit, 1, None, place, fleet) if budget == unit.cost else None


def _one(unit: UnitType, written: str, place: str = "", fleet: str = "") -> Build | None:
    if _is_plural(unit, written):
        raise Unreadable(f"this does not say how many. Write, say, build 2 {unit.noun_plural}.")
    return _build(unit, 1, None, place, fleet)


def _adopt(upgrade: str, unit: UnitType | None = None) -> Adopt:
    """An upgrade is for one type of unit, so naming the `unit` changes nothing."""
    return Adopt(upgrade)


FORMS = (
    form(f"{BUILD} {UNITS} {WHERE}", _build),
    form(f"{UNITS} {WHERE}", _build, bare=True),
    form(f"{BUILD} {{written:ahead}} {{unit}} {WHERE}", _one),
    form(
        f"(spend|put) ({{budget:number}} {IP} | ₪ {{budget:number}}) (on|into) {{unit}} {WHERE}",
        _build,
    ),
    form(
        f"[{BUILD}] {{budget:number}} {IP} [on|for|into|of|worth of|:|->] {{written:ahead}}"
        f" {{unit}} {WHERE}",
        _budget,
    ),
    form(f"{BUILD} {{unit}} (:|=) {{count:number}}", _build),
    form(f"{REST} {{unit}} {WHERE}", _build),
    form(f"{_ENLARGE} {SHIPYARD} [{TO} {_LEVEL}]", UpgradeShipyard),
    form(f"{_ENLARGE} {THE} shipyard {TO} {_LEVEL} {AT} {{territory}}", UpgradeShipyard),
    form(f"{_ENLARGE} {{territory}} {TO} [a] {_LEVEL} [shipyard]", UpgradeShipyard),
    form(f"(build|buy) [a] {_LEVEL} shipyard {AT} {{territory}}", UpgradeShipyard),
    form(f"shipyard upgrade [{AT} {{territory}}]", UpgradeShipyard),
    form(f"{REST} [a] {SHIPYARD}", lambda territory=None: UpgradeShipyard(territory, True)),
    form(
        "(adopt [upgrade]|research|develop|switch to|upgrade to|upgrade :) {upgrade} [upgrade]"
        f" [[for {THE}] {{unit}}]",
        _adopt,
    ),
    form("(buy|purchase) {upgrade} upgrade", Adopt),
    form(f"upgrade {THE} {{unit}} (to|with|:) {{upgrade}}", _adopt),
    form(f"{REST} {{upgrade}}", lambda upgrade: Adopt(upgrade, True)),
)
OFFERS = (
    form(f"(offer|bid) [₪] {{ip:number}} [{IP}] [{TO}|for|in|on|:] {{territory}}", Offer),
    form(
        f"[make an] (offer|bid) ({TO}|for|on) {{territory}} [:|,|of|with] {{ip:number}} {IP}", Offer
    ),
    form(f"[a] {{ip:number}} {IP} [:] (offer|bid|bribe) [{TO}|for|on] {{territory}}", Offer),
    form(f"make an offer of {{ip:number}} {IP} {TO} {{territory}}", Offer),
    form(f"(offer|bribe|court) {{territory}} [{WITH}|:|,] [₪] {{ip:number}} [{IP}]", Offer),
    form(f"[spend] ({{ip:number}} {IP} | ₪ {{ip:number}}) [{TO}|on|for|:] {{territory}}", Offer),
    form(f"{{territory}} [:|=|<|←] {{ip:number}} {IP}", Offer),
    form(f"{REST} [[a|an] (offer|offers) {TO}] {{territory}}", Offer),
    form(f"offer [the] (rest|remainder|remaining {IP}) {TO} {{territory}}", Offer),
    incomplete(
        f"(offer|make an offer) {TO} {{territory}}",
        "this does not say how much. Write, say, offer 3 IP to {territory}.",
    ),
)
