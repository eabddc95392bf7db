"""Guides to spending, to deals in units and to spies, which both combat systems share."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any, cast

from gmtools import limits
from gmtools.composer.choices import NAME, Choice, Guide, Odds, Planner, Section, Use, title_of
from gmtools.core.adjusted import adjust
from gmtools.core.game import Awaited
from gmtools.core.military import Domain, RatedUnit, Trait
from gmtools.core.order_kinds import OrderKind
from gmtools.core.own_state import Adjustable
from gmtools.core.units import Arm, UnitType
from gmtools.mechanics.covert import rebellion
from gmtools.mechanics.covert.detection import CounterIntelligence
from gmtools.mechanics.covert.missions import CovertMission
from gmtools.mechanics.expansion import offers
from gmtools.mechanics.industry import deals, disbanding
from gmtools.mechanics.satisfaction.propaganda_and_influence import Influence
from gmtools.mechanics.treasury.income import UpgradeEconomy
from gmtools.turn.answers import agreement_to

Kind = OrderKind[Any]
THE_REST = Use("orders for the rest", 1)
RELATIONS = f"relations with {NAME}"
STRATEGIC = frozenset({Trait.FISSION, Trait.FUSION})
IN_THE_BLOC = {"your bloc": "as it is"}


def each_with(**terms: Any) -> Guide:
    """The guide that gives a kind's simplest orders, all with these terms."""
    return lambda planner, kind: (replace(choice, **terms) for choice in planner.simplest(kind))


def adding(terms: Callable[[Planner, Any], dict[str, Any]]) -> Guide:
    """The same, where the terms depend on the command."""
    return lambda planner, kind: (
        replace(choice, **terms(planner, choice.command)) for choice in planner.simplest(kind)
    )


def holdings(planner: Planner, unit: UnitType | RatedUnit) -> dict[str, int]:
    """How many the nation has in each place or fleet. Armies are under no name."""
    held = Counter[str]()
    for group in planner.holdings(unit):
        held[group.place] += group.number
    return held


def stock(unit: UnitType | RatedUnit, place: str, has: int, dial: int | None = 0) -> Use:
    """The units that are in one place, which one order or another can have."""
    return Use(unit.noun_plural + f" in {place}" * bool(place), has, dial=dial)


def arsenal(planner: Planner, unit: RatedUnit) -> Use:
    """For the units that an order draws on wherever they are: spies, nukes and missiles."""
    military, is_a_nuke = planner.game.military, not STRATEGIC.isdisjoint(unit.traits)
    nukes = [each for each in military.catalogue.values() if not STRATEGIC.isdisjoint(each.traits)]
    has = sum(military.count(planner.name, each.name) for each in (nukes if is_a_nuke else [unit]))
    return Use("nukes" if is_a_nuke else unit.noun_plural, has, dial=0)


def _parting(planner: Planner, unit: UnitType | RatedUnit, place: str, has: int) -> dict[str, Any]:
    """Units change hands before any are built. A fleet that loses ships might be gone."""
    groups = planner.holdings(unit)
    is_known = any(group.place == place and not group.hidden for group in groups)
    uses = [stock(unit, place, has), Use(f"{stock(unit, place, has).what} in hand", has, dial=0)]
    if isinstance(unit, RatedUnit) and unit.domain in (Domain.COVERT, Domain.MUNITION):
        uses.append(arsenal(planner, unit))
    is_afloat = isinstance(unit, UnitType) and unit.arm is Arm.SHIP
    return {"uses": uses, "sides": {place: "broken up"} if is_afloat else {}, "is_open": is_known}


def _disband(planner: Planner, kind: Kind) -> Iterator[Choice]:
    for command in planner.choices(kind):
        if not _carries_others(planner, command.unit, command.place) and planner.allows(command):
            has = holdings(planner, command.unit)[command.place]
            terms = _parting(planner, command.unit, command.place, has)
            if getattr(command.unit, "domain", None) is Domain.BUILDING:  # Others may need it.
                terms["bars"] = [Section.SPENDING, Section.FORCES]
            yield Choice(command, most=[has], places=[command.place], **terms)


def _carries_others(planner: Planner, unit: UnitType | RatedUnit, place: str) -> bool:
    """Whether ships there may be needed for troops or aircraft."""
    there = planner.game.military.of(planner.name, location=place) if place else []
    domains = {planner.game.military.catalogue[stack.unit].domain for stack in there}
    return Domain.SEA in domains and len(domains) > 1


def _deals(planner: Planner, kind: Kind) -> Iterator[Choice]:
    """Partners are tried with one unit of each sort, and each unit with one partner."""
    game, make = planner.game, cast(type[deals.UnitTerms], kind.command)
    price = None if make is deals.GiveUnits else game.money(1)
    title = f"{title_of(kind)} units"
    partners: dict[object, list[str]] = {}
    for unit in dict.fromkeys(each.unit for each in disbanding.choices(game, planner.nation)):
        held = holdings(planner, unit)
        if (sort := _sort_of(unit)) not in partners:
            trial = partial(make, unit=unit, count=1, price=price)
            able = planner.among(trial, planner.others, partial(_standing, planner, sort is unit))
            partners[sort] = sorted(name for choice in able for name in choice.names)
        if not (names := partners[sort]):
            continue
        sides = {RELATIONS: "peace"}
        if not planner.allows(make(names[0], unit, 1, price)):
            continue
        if make is deals.BuyUnits:
            most = [limits.COUNT, planner.known.funds]
            if most[1] >= 1:
                yield Choice(
                    make(names[0], unit, 1, price), names, title, most, paying_dial=1, sides=sides
                )
            continue
        for place, has in held.items():
            command = make(names[0], unit, 1, price, place)
            if not _carries_others(planner, unit, place):
                terms, most = (
                    _parting(planner, unit, place, has),
                    [has, *[limits.COUNT] * bool(price)],
                )
                yield Choice(
                    command, names, title, most, **terms | {"sides": terms["sides"] | sides}
                )


def _standing(planner: Planner, is_a_munition: bool, other: str) -> object:
    """All that makes one nation a lawful partner in a deal, and not another."""
    nation, is_enemy = planner.game.nations[other], planner.game.diplomacy.at_war
    tiers = is_a_munition and (nation.missile_tier, nation.nuclear_tier, nation.bloc)
    return is_enemy(planner.name, other), tiers


def _sort_of(unit: UnitType | RatedUnit) -> object:
    """Units of one sort can go to the same nations."""
    if isinstance(unit, UnitType):
        return unit.arm
    return unit if unit.domain is Domain.MUNITION else unit.domain


def _accept_deals(planner: Planner, kind: Kind) -> Iterator[Choice]:
    waiting = planner.game.waiting(Awaited.SALE, Awaited.PURCHASE)
    answers = (agreement_to(row) for row in waiting if row.other == planner.name)
    note = "Leave enough for it: its price or its units are not counted here."
    for choice in planner.lawful(filter(None, answers)):
        yield replace(choice, title="accept a deal", sides={RELATIONS: "peace"}, note=note)


def _offers(planner: Planner, kind: Kind) -> Iterator[Choice]:
    game, rules = planner.for_odds, planner.game.rules.expansion
    cap, is_modified = offers.most_useful_ip(rules), game.modifies(Adjustable.OFFER_CHANCE)

    def chances(place: str) -> tuple[tuple[float, str], ...]:
        bought = (offers.bought_chance(ip, rules) for ip in range(1, cap + 1))
        number = Adjustable.OFFER_CHANCE
        found = (adjust(game, number, planner.name, x, place=place).value for x in bought)
        return tuple((ip, f"{min(max(x, 0), 100)}% that it joins") for ip, x in enumerate(found, 1))

    def sort(name: str) -> object:
        return name in planner.beside, is_modified and chances(name)

    neutrals = sorted(name for name, t in game.territories.items() if not (t.owner or t.is_sea))
    for choice in planner.among(
        partial(offers.Offer, ip=1, currency=game.currency), neutrals, sort
    ):
        odds = Odds(f"offer {NAME}", [1], chances(choice.names[0]), "If no rival bids for it too.")
        yield replace(choice, most=[cap], odds=odds)


def _rebels(planner: Planner, kind: Kind) -> Iterator[Choice]:
    """A sponsor must be near, so only the land of its neighbours is tried."""
    game = planner.game
    near = {game.territories[name].owner for name in planner.beside} - {"", planner.name}
    commands = planner.choices(kind)
    return planner.lawful(c for c in commands if game.territories[c.territory].owner in near)


def _missions(planner: Planner, kind: Kind) -> Iterator[Choice]:
    military = planner.game.military
    for stack in military.of(planner.name, Domain.COVERT)[:1]:
        teams = arsenal(planner, military.catalogue[stack.unit])
        for choice in planner.simplest(kind):
            yield replace(choice, title="covert mission", most=[teams.has], uses=[teams])


GUIDES: dict[type, Guide] = {
    offers.Offer: _offers,
    UpgradeEconomy: adding(lambda p, _: {"most": [p.game.rules.treasury.upgrades_a_turn]}),
    Influence: adding(
        lambda p, _: {"most": [p.game.rules.satisfaction.influence_cap], "sides": IN_THE_BLOC}
    ),
    rebellion.FundRebels: _rebels,
    CounterIntelligence: each_with(title="counter-intelligence"),
    CovertMission: _missions,
    disbanding.Disband: _disband,
    deals.GiveUnits: _deals,
    deals.SellUnits: _deals,
    deals.BuyUnits: _deals,
    deals.AcceptDeal: _accept_deals,
}
