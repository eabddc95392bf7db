"""MG-30 to MG-34, MG-42, MG-43: building from the catalogue, and counting a nation's units."""

from collections.abc import Iterator
from functools import partial

from gmtools import limits
from gmtools.core import accounts
from gmtools.core.combat import Build, BuildPlan, BuildTerms, buy_units, quote_for
from gmtools.core.game import Game, Nation, Territory
from gmtools.core.grammar import AT, BUILD, REST, THE, form
from gmtools.core.military import NUKES as NUKES_BY_RATIO
from gmtools.core.military import Domain, RatedUnit, Stack, Trait, describe
from gmtools.core.money import Sum
from gmtools.core.order_kinds import OrderKind
from gmtools.core.orders import Order
from gmtools.core.publishing import NUKES, SHIPS
from gmtools.core.records import FleetFigures
from gmtools.core.senses import building
from gmtools.core.turn_context import Refused, Turn, forbid, grouped
from gmtools.mechanics.blocs.permissions import may_station
from gmtools.mechanics.defcon.limits import check_nuke_building
from gmtools.mechanics.ratio_combat.battle.forces import shares
from gmtools.names import fold
from gmtools.problems import Unreadable

_UNITS = "({count:number} [x] [new|more] {unit:rated} | {unit:rated} x {count:number})"
_WHERE = f"[{AT} ({{place:territory}} | {THE} capital)]"
_HEADINGS = {Domain.GROUND: "Ground", Domain.AIR: "Aircraft", Domain.SEA: SHIPS}
_MISSILES = "Missiles"
_RULES = {Domain.SEA: "MG-31", Domain.AIR: "MG-32", Domain.BUILDING: "MG-34"}


def _batches(unit: RatedUnit, count: int, place: str = "") -> Build[RatedUnit]:
    return Build(unit, count * unit.batch, None, place)


def _spend(unit: RatedUnit, budget: Sum, place: str = "") -> Build[RatedUnit]:
    return Build(unit, None, budget.amount, place)


def _one(unit: RatedUnit, written: str, place: str = "") -> Build[RatedUnit]:
    """A missile is one batch, however it is written."""
    plural = fold(unit.noun_plural)
    if unit.batch == 1 and plural != fold(unit.name) and f"{written} ".startswith(f"{plural} "):
        raise Unreadable(f"this does not say how many. Write, say, build {unit.counted(2)}.")
    return _batches(unit, 1, place)


def desert(game: Game, nation: Nation, percent: int) -> tuple[str, str]:
    """MG-13: of all its ground units, rounded down, shared among the stacks by their size."""
    stacks = game.military.of(nation.name, Domain.GROUND)
    whole = sum(stack.count for stack in stacks) * percent // 100
    known = shares(percent, [stack.count - stack.hidden for stack in stacks], out_of=100)
    for stack, number in zip(stacks, known, strict=True):
        stack.shrink(number)
    unseen, secret = whole - sum(known), []
    for stack in sorted(stacks, key=lambda stack: -stack.hidden):
        number = min(unseen, stack.hidden)
        stack.hidden -= number
        stack.shrink(number)
        secret.append((stack.unit, number))
        unseen -= number
    gone = ((stack.unit, number) for stack, number in zip(stacks, known, strict=True))
    return describe(gone, game.military.catalogue), describe(secret, game.military.catalogue)


def _totals(stacks: list[Stack]) -> tuple[int, int]:
    return sum(s.count for s in stacks), sum(s.count - s.hidden for s in stacks)


def heading(unit: RatedUnit) -> str:
    """The column of the standings that counts it. A building has none."""
    if unit.domain is Domain.MUNITION:
        return NUKES if unit.is_nuclear else _MISSILES
    return _HEADINGS.get(unit.domain, "")


def strength(game: Game, nation: Nation) -> dict[str, tuple[int, int]]:
    military, catalogue = game.military, game.military.catalogue
    counts = {name: _totals(military.of(nation.name, d)) for d, name in _HEADINGS.items()}
    munitions = military.of(nation.name, Domain.MUNITION)
    if military.with_trait(Trait.MISSILE):
        counts[_MISSILES] = _totals([s for s in munitions if not catalogue[s.unit].is_nuclear])
    return {**counts, NUKES: _totals([s for s in munitions if catalogue[s.unit].is_nuclear])}


def fleets(game: Game) -> Iterator[FleetFigures]:
    """A nation's ships in one place are a fleet."""
    catalogue = game.military.catalogue
    for nation in game.nations_in_play():
        by_zone = grouped(game.military.of(nation.name, Domain.SEA), lambda stack: stack.location)
        for zone, there in sorted(by_zone.items()):
            ships = describe(((s.unit, s.count) for s in there), catalogue)
            known = describe(((s.unit, s.count - s.hidden) for s in there), catalogue)
            yield FleetFigures(f"{zone} Fleet", nation.name, zone, ships, known)


def _rule(unit: RatedUnit) -> str:
    if unit.traits & NUKES_BY_RATIO:
        return "RC-10"
    if unit.domain is Domain.MUNITION:
        return "MG-42" if Trait.MISSILE in unit.traits or Trait.SAM in unit.traits else "MG-43"
    return _RULES.get(unit.domain, "MG-30")


def _terms(game: Game, nation: str, build: Build[RatedUnit]) -> BuildTerms:
    unit, quote = build.unit, quote_for(game, nation, build, partial(_place, game))
    rule, batch = _rule(unit), unit.batch
    return BuildTerms(unit, rule, quote, batch, batch, heading(unit), unit.is_nuclear)


def _plan_build(turn: Turn, order: Order[Build[RatedUnit]]) -> BuildPlan:
    game, command, unit, nation = turn.game, order.command, order.command.unit, order.nation
    _check_technology(game, order)
    place, terms = _place(game, order), _terms(game, nation, command)
    wanted = terms.wanted(command.count, command.budget, accounts.funds(turn, nation))

    def deliver(number: int) -> str:
        game.military.add(nation, unit.name, place, number, hidden=number if order.secret else 0)
        return ""

    room, caveat = limits.COUNT - game.military.count(nation, unit.name), _caveat(game, unit, place)
    return BuildPlan(terms, wanted, room, deliver, f" in {place}", caveat)


def nuclear_tier(game: Game, unit: RatedUnit) -> int:
    """RC-10: the tier that it takes to build a unit, by Rules or by its own row if that is more."""
    rules = game.rules.ratio.nuclear
    least = rules.fusion_tier if Trait.FUSION in unit.traits else rules.tier
    return max(unit.nuclear_tier, least if unit.traits & NUKES_BY_RATIO else 0)


def _check_technology(game: Game, order: Order[Build[RatedUnit]]) -> None:
    unit, nation = order.command.unit, game.nations[order.nation]
    tiers = {
        "missile": (unit.missile_tier, nation.missile_tier),
        "nuclear": (nuclear_tier(game, unit), nation.nuclear_tier),
    }
    for track, (needed, held) in tiers.items():
        if held < needed:
            reason = (
                f"It takes {track} tier {needed} to build {unit.noun_plural}, and {nation.name}"
                f" is at tier {held}"
            )
            forbid(order, _rule(unit), reason, private=True)
    if unit.is_nuclear:
        check_nuke_building(game, order)


def _place(game: Game, order: Order[Build[RatedUnit]]) -> str:
    """Where the units will stand. With no place named: the capital, or the first that will do."""
    unit, nation, named = order.command.unit, game.nations[order.nation], order.command.place
    sites = _sites(game, order)
    if unit.domain is Domain.SEA or unit.traits & {Trait.MINES, Trait.SHORE_DEFENCE}:
        sites = [land for land in sites if game.coasts(land)]
        if not sites:
            raise Refused("MG-31", f"{named or nation.name} has no coast")
    site = min(
        sites,
        key=lambda land: (
            len(lacking(game, nation.name, unit, land.name)),
            bool(_caveat(game, unit, land.name)),
            land.name != nation.capital,
            land.name,
        ),
    )
    anywhere = unit.domain is Domain.MUNITION
    for need in lacking(game, nation.name, unit, None if anywhere else site.name):
        forbid(order, _rule(unit), _no(game, order, need, "" if anywhere else named), private=True)
    if unit.domain is not Domain.SEA:
        return site.name
    return named if named and game.territories[named].is_sea else game.coasts(site)[0]


def _sites(game: Game, order: Order[Build[RatedUnit]]) -> list[Territory]:
    nation, named, unit = order.nation, order.command.place, order.command.unit
    if not named:
        sites = [land for land in game.territories.values() if land.owner == nation]
        if not sites:
            raise Refused(_rule(unit), f"{nation} holds no land to build on")
        return sites
    place = game.territories[named]
    if not place.is_sea:
        if place.owner != nation and not _is_a_base(game, nation, place):
            forbid(order, _rule(unit), f"{nation} does not hold {named}")
        elif place.owner != nation and unit.domain is Domain.BUILDING:
            reason = f"{nation} may place forces in {named}, but not {unit.noun_plural}"
            forbid(order, "MG-24", reason)
        return [place]
    shores = [game.territories[name] for name in place.borders]
    if unit.domain is not Domain.SEA:
        raise Refused(_rule(unit), f"{named} is a sea zone: name land")
    if not any(land.owner == nation for land in shores):
        raise Refused("MG-31", f"{nation} has no coast on {named}")
    return [land for land in shores if land.owner == nation]


def _is_a_base(game: Game, nation: str, land: Territory) -> bool:
    """MG-24: a leader places its forces in any member of its bloc."""
    return may_station(game, nation, land) and game.ruler_of(land.owner) == nation


def _caveat(game: Game, unit: RatedUnit, place: str) -> str:
    """A dock can stand inland, where it serves nothing."""
    users = {u.domain for u in game.military.catalogue.values() if unit.name in u.needs}
    useless = users == {Domain.SEA} and not game.coasts(game.territories[place])
    return f"; {place} has no coast, so no ship can be built there (MG-31)" if useless else ""


def lacking(game: Game, nation: str, unit: RatedUnit, place: str | None) -> list[RatedUnit]:
    """What the unit needs and has not. A building must be in `place`, and may be the host's."""
    military = game.military

    def has(need: RatedUnit) -> bool:
        local = place and need.domain is Domain.BUILDING
        stacks = military.at(place) if place and local else military.of(nation)
        return any(stack.unit == need.name and military.working(stack) for stack in stacks)

    return [need for name in unit.needs if not has(need := military.catalogue[name])]


def _no(game: Game, order: Order[Build[RatedUnit]], need: RatedUnit, place: str) -> str:
    unit, nation = order.command.unit, order.nation
    is_building = need.domain is Domain.BUILDING
    state = f"{place if place and is_building else nation} has none"
    held = game.military.of_unit(nation, need.name, place or None) if is_building else []
    if any(stack.new for stack in held):
        state = "the one built this turn works only from the next"
    elif held:
        state = (
            f"{nation} has none {'on a coast' if unit.domain is Domain.SEA else 'in its own land'}"
        )
    article = "an" if need.noun[0] in "aeiou" else "a"
    return f"It takes {article} {need.noun} to build {unit.noun_plural}, and {state}"


RECRUIT = OrderKind(
    Build,
    senses=building("[ at {home}]"),
    wordings=(
        form(f"({BUILD}|lay) {_UNITS} {_WHERE}", Build),
        form(f"{_UNITS} {_WHERE}", Build, bare=True),
        form(
            f"{BUILD} {{count:number}} (batch|batches|hundred) [of] {{unit:rated}} {_WHERE}",
            _batches,
        ),
        form(f"({BUILD}|lay) {{written:ahead}} {{unit:rated}} {_WHERE}", _one),
        form(f"(spend|put) {{budget:money}} (on|into) {{unit:rated}} {_WHERE}", _spend),
        form(f"{REST} {{unit:rated}} {_WHERE}", Build),
    ),
    examples={
        "build 4 infantry at Poland": (
            "Anything on Unit Types; the capital if no place is named. Ships start off the coast."
        ),
        "rest on armor": "Spends what the other orders leave.",
    },
    choices=lambda game, nation: (Build(u, u.batch) for u in game.military.catalogue.values()),
    check=_plan_build,
    price=lambda game, nation, build: (
        build.count and _terms(game, nation.name, build).price(build.count)
    ),
    buy=lambda turn, order: buy_units(turn, order, _plan_build(turn, order)),
)
