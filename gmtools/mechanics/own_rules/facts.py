"""OR-02, OR-06: the facts of the game that a formula can name, and an effect can change."""

from collections.abc import Callable, Iterable, Iterator
from decimal import Decimal
from fractions import Fraction
from functools import partial
from typing import Any

from gmtools import english, limits
from gmtools.core import accounts, secret_advances, territory
from gmtools.core.events import Means
from gmtools.core.game import Game, Government, Nation
from gmtools.core.military import Domain, RatedUnit, Trait
from gmtools.core.money import exact
from gmtools.core.orders import Stage
from gmtools.core.own_state import Of, SeenBy
from gmtools.core.records import Mood
from gmtools.core.relations import Bond
from gmtools.core.systems import System
from gmtools.core.turn_context import Turn
from gmtools.core.units import STOCKS, Arm
from gmtools.mechanics.defcon.limits import power_of
from gmtools.mechanics.industry import income_and_shipyards
from gmtools.mechanics.own_rules import groups, happenings
from gmtools.mechanics.own_rules.compiled import Cause, Name
from gmtools.mechanics.own_rules.context import Context
from gmtools.mechanics.own_rules.happenings import Happening
from gmtools.mechanics.players import conduct
from gmtools.problems import quote

MONEY = "Money"
_COUNTED: dict[str, Any] = {"places": 0, "bounds": (0, limits.COUNT)}
_TALLIES = {
    "Battles Won": Happening.BATTLE_WON,
    "Battles Lost": Happening.BATTLE_LOST,
    "Territories Gained": Happening.TERRITORY_GAINED,
    "Territories Lost": Happening.TERRITORY_LOST,
    "Wars Declared": Happening.WAR_DECLARED,
    "Wars Suffered": Happening.WAR_SUFFERED,
    "Times Nuked": Happening.NUKED,
}
_SWITCHES = {
    "Economy": (System.IP, System.TREASURY, System.OWN_MONEY),
    "Combat": (System.DICE, System.RATIO),
}
_SIZES = ("Territories", "Neighbours", "Allies", "Enemies", "Trade Partners")


def _is_secret(cause: Cause, nation: str) -> bool:
    """TN-10: what a secret order does to its own nation stays out of the published figures."""
    return cause.audience is not None and cause.author == nation


def _field(label: str, of: Of, field: str, meaning: str, **others: Any) -> Name:
    """A fact that is a field of the nation, the territory or the game. A number can be changed."""

    def holder(game: Game, subject: str) -> Any:
        if of is Of.WORLD:
            return game
        return (game.nations if of is Of.NATION else game.territories)[subject]

    def put(turn: Turn, subject: str, amount: Decimal, cause: Cause) -> None:
        thing = holder(turn.game, subject)
        old = getattr(thing, field)
        setattr(
            thing, field, old + (Fraction(amount) if isinstance(old, Fraction) else exact(amount))
        )

    others.setdefault("put", put if "places" in others else None)
    return Name(label, of, meaning, get=lambda c, s: getattr(holder(c.game, s), field), **others)


_nation = partial(_field, of=Of.NATION)
_land = partial(_field, of=Of.TERRITORY)


def _computed(label: str, meaning: str, get: Callable[[Context, str], Any], **others: Any) -> Name:
    return Name(label, others.pop("of", Of.NATION), meaning, get=get, **others)


def _size(group: str, context: Context, subject: str) -> int:
    return len(groups.OF_A_NATION[group.lower()].members(context, subject))


def _switched_on(systems: Iterable[System], context: Context, subject: str) -> str:
    return next(system.value for system in systems if context.game.switches.has(system))


def _general() -> Iterator[Name]:
    yield _field("Turn", Of.WORLD, "turn", "The turn that is being resolved.")
    yield _nation("Nation", field="name", meaning="Its name.", kind=Of.NATION)
    yield _nation("Player", field="player", meaning="Blank if no one plays it.")
    meaning = "Whether it has a Player. If none has, all are played, except under a Treasury."
    yield _computed("Played", meaning, lambda c, n: n in conduct.played(c.game))
    for label, systems in _SWITCHES.items():
        meaning = f"As on Settings: {english.join(map(quote, systems), 'or')}."
        yield _computed(label, meaning, partial(_switched_on, systems), of=Of.WORLD)
    yield _nation("Capital", field="capital", meaning="A territory.", kind=Of.TERRITORY)
    meaning = 'The nation whose puppet it is, or "".'
    yield _nation("Overlord", field="overlord", meaning=meaning, kind=Of.NATION)
    yield _computed("At War", "Whether it has an enemy.", lambda c, n: _size("Enemies", c, n) > 0)
    for label in _SIZES:
        yield _computed(label, "How many it has.", partial(_size, label))
    meaning = "In this turn, once its battles are fought. Until then, in the last turn."
    for label, happening in _TALLIES.items():
        yield _computed(label, meaning, partial(happenings.count, happening))
    yield _land("Territory", field="name", meaning="Its name.", kind=Of.TERRITORY)
    yield Name(
        "Owner", Of.TERRITORY, 'A nation, or "".', Of.NATION, get=Context.owner, put=_hand_over
    )
    yield _land("Wasteland", field="wasteland", meaning="Whether it is laid waste.", put=_lay_waste)
    yield _land("Is Sea", field="is_sea", meaning="Whether it is a sea zone.")
    yield _computed("Coastal", "Whether it borders a sea.", _is_coastal, of=Of.TERRITORY)
    yield _computed("Is Capital", "Whether it is its owner's.", _is_capital, of=Of.TERRITORY)


def _is_coastal(context: Context, land: str) -> bool:
    return bool(context.game.coasts(context.game.territories[land]))


def _is_capital(context: Context, land: str) -> bool:
    return bool(owner := context.owner(land)) and context.game.nations[owner].capital == land


def _hand_over(turn: Turn, name: str, owner: str, cause: Cause) -> None:
    land = turn.game.territories[name]
    fate = f"passes from {land.owner} to" if land.owner else "joins"
    story = f"{name} {fate} {owner}" if owner else f"{name} leaves {land.owner}, and turns neutral"
    if owner and not land.owner:
        territory.add_share(turn.game, land, owner)
    territory.hand_over(turn, land, owner, Means.OWN_RULE, "OR-06", story)


def _lay_waste(turn: Turn, name: str, is_waste: bool, cause: Cause) -> None:
    turn.game.territories[name].wasteland = is_waste


def money(game: Game, label: str = MONEY) -> Name:
    """What a nation has to spend. Changes to it go through its accounts."""
    name = _computed(label, "What it has to spend.", lambda c, n: accounts.on_hand(c.view.turn, n))
    name.is_money, name.places = True, 0 if game.switches.has(System.IP) else 2
    if label == game.own.money:
        name.bounds = -limits.MONEY, limits.MONEY
        name.get_published = lambda c, n: accounts.published(c.view.turn, n)
    else:
        name.bounds, name.seen_by = (0, limits.MONEY), SeenBy.OWNER
    return name


def _ip_income(context: Context, nation: str, as_known: bool = False) -> int:
    game = context.game
    land = [game.territories[name] for name in context.land(nation)]
    return income_and_shipyards.income(game, game.nations[nation], land, as_known)


def _raise_income(turn: Turn, name: str, amount: Decimal, cause: Cause) -> None:
    nation = turn.game.nations[name]
    if turn.game.switches.has(System.IP):
        nation.bonus += int(amount)
        nation.hidden_bonus += int(amount) * _is_secret(cause, name)
    else:
        nation.income += exact(amount)
        hidden = nation.hidden_income + exact(amount) * _is_secret(cause, name)
        nation.hidden_income = max(0, min(hidden, nation.income))


def _by_ip(game: Game) -> Iterator[Name]:
    def open_bonus(context: Context, name: str) -> int:
        nation = context.game.nations[name]
        return nation.bonus - nation.hidden_bonus

    meaning = "IP a turn, before modifiers and unrest. A change goes to its Bonus."
    known = partial(_ip_income, as_known=True)
    yield _computed(
        "Income", meaning, _ip_income, put=_raise_income, get_published=known, **_COUNTED
    )
    bonus = _nation("Bonus", field="bonus", meaning="As on IP.", put=_raise_income, places=0)
    bonus.bounds, bonus.get_published = (-limits.COUNT, limits.COUNT), open_bonus
    yield bonus


def _by_treasury(game: Game) -> Iterator[Name]:
    def known(context: Context, name: str) -> Any:
        nation = context.game.nations[name]
        return nation.income - nation.hidden_income

    sums: dict[str, Any] = {"places": 2, "bounds": (0, limits.MONEY)}
    meaning = "Shekels a turn, before modifiers, trade and unrest."
    yield _nation(
        "Income", field="income", meaning=meaning, put=_raise_income, get_published=known, **sums
    )
    yield _land("Wealth", field="wealth", meaning="Its weight in its owner's income.", **sums)


def _stock(arm: Arm) -> Name:
    def put(turn: Turn, name: str, amount: Decimal, cause: Cause) -> None:
        nation = turn.game.nations[name]
        nation.forces[arm] += int(amount)
        hidden = nation.hidden[arm] + int(amount) * _is_secret(cause, name)
        nation.hidden[arm] = max(0, min(hidden, nation.forces[arm]))

    def known(context: Context, name: str) -> int:
        nation = context.game.nations[name]
        return (nation.forces - nation.hidden)[arm]

    name = _computed(
        english.plural(arm), "How many it has.", lambda c, n: c.game.nations[n].forces[arm]
    )
    name.put, name.get_published, name.places, name.bounds = put, known, 0, (0, limits.COUNT)
    return name


def _ships(label: str, unit: str = "") -> Name:
    def count(with_hidden: bool, context: Context, nation: str) -> int:
        ships = (ship for fleet in context.game.afloat(nation) for ship in fleet.ships)
        return sum(unit in ("", ship.unit) and (with_hidden or not ship.hidden) for ship in ships)

    name = _computed(label, "How many it has.", partial(count, True), places=0)
    name.get_published, name.read_only = partial(count, False), "Give ships with order: build"
    return name


def _known_upgrades(context: Context, nation: str) -> tuple[str, ...]:
    held = context.game.nations[nation].upgrades
    return tuple(name for name in held if not secret_advances.hidden(context.game, nation, name))


def _by_dice(game: Game) -> Iterator[Name]:
    yield from map(_stock, STOCKS)
    yield _ships("Ships")
    for unit in (unit for unit in game.unit_types.values() if unit.arm is Arm.SHIP):
        yield _ships(english.plural(unit.name), unit.name)
    meaning = "A comma list, for HAS."
    yield _nation("Upgrades", field="upgrades", meaning=meaning, get_published=_known_upgrades)
    yield _land("Shipyard", field="shipyard", meaning="Its level.", **_COUNTED)


def _rated(label: str, meaning: str, units: Iterable[RatedUnit]) -> Name:
    """New units are of the first kind, and come to the capital.

    Losses fall on the largest stack.
    """
    kinds = [unit.name for unit in units]

    def stacks(game: Game, nation: str) -> list[Any]:
        return [stack for stack in game.military.of(nation) if stack.unit in kinds]

    def put(turn: Turn, nation: str, amount: Decimal, cause: Cause) -> None:
        game, secret = turn.game, _is_secret(cause, nation)
        if amount > 0 and (home := _berth(game, game.nations[nation], kinds[0])):
            game.military.add(nation, kinds[0], home, int(amount), int(amount) * secret)
        held, left = stacks(game, nation), int(-amount)
        whole = sum(stack.count for stack in held)
        for stack in sorted(held, key=lambda stack: -stack.count) if left > 0 else ():
            share = min(left, stack.count, -(stack.count * int(amount) // whole))
            game.military.take(nation, stack.unit, stack.location, share, secret)
            left -= share

    name = _computed(
        label, meaning, lambda c, n: sum(s.count for s in stacks(c.game, n)), **_COUNTED
    )
    name.get_published = lambda c, n: sum(s.count - s.hidden for s in stacks(c.game, n))
    name.put = put if kinds else None
    return name


def _berth(game: Game, nation: Nation, unit: str) -> str:
    if game.military.catalogue[unit].domain is not Domain.SEA:
        return nation.capital
    lands = sorted(game.holdings()[nation.name], key=lambda land: land.name != nation.capital)
    return next((zone for land in lands for zone in game.coasts(land)), "")


def _tier(label: str, field: str) -> Name:
    advance = label.lower()

    def put(turn: Turn, name: str, amount: Decimal, cause: Cause) -> None:
        game, nation = turn.game, turn.game.nations[name]
        setattr(nation, field, tier := getattr(nation, field) + int(amount))
        hidden = secret_advances.hidden(game, name, advance) + int(amount) * _is_secret(cause, name)
        secret_advances.record(game, name, advance, max(0, min(hidden, tier)))

    name = _nation(label, field=field, meaning="From 0 to 5.", put=put, places=0, bounds=(0, 5))
    name.get_published = lambda c, n: (
        getattr(c.game.nations[n], field) - secret_advances.hidden(c.game, n, advance)
    )
    return name


def _govern(turn: Turn, nation: str, kind: str, cause: Cause) -> None:
    turn.game.nations[nation].government = Government(kind)


def _by_ratio(game: Game) -> Iterator[Name]:
    units = sorted(
        game.military.catalogue.values(),
        key=lambda unit: (Trait.INFANTRY not in unit.traits, unit.cost, unit.name),
    )
    for label, domain in (
        ("Armies", Domain.GROUND),
        ("Air Wings", Domain.AIR),
        ("Ships", Domain.SEA),
    ):
        meaning = f"All its {domain.lower()} units. New ones are of the cheapest kind."
        yield _rated(label, meaning, (unit for unit in units if unit.domain is domain))
    yield _rated("Nukes", "All its nuclear weapons.", (unit for unit in units if unit.is_nuclear))
    yield from (_rated(unit.name, "How many it has.", [unit]) for unit in units)
    meaning = "Multiplies its forces' points."
    yield _nation("Quality", field="quality", meaning=meaning, places=4, bounds=(0, limits.COUNT))
    kinds = tuple(kind.value for kind in Government)
    meaning = f"{english.join(map(quote, kinds), 'or')}."
    yield _nation("Government", field="government", meaning=meaning, put=_govern, choices=kinds)
    yield _tier("Missile Tier", "missile_tier")
    yield _tier("Nuclear Tier", "nuclear_tier")


def _satisfy(turn: Turn, nation: str, amount: Decimal, cause: Cause) -> None:
    if turn.stage is not Stage.EXPANSION:
        turn.memo.own.satisfaction.setdefault(nation, turn.game.nations[nation].satisfaction)
    turn.game.nations[nation].satisfaction += int(amount)
    turn.memo.moods.append(Mood(nation, int(amount), cause.rule, cause.audience, is_applied=True))


def _by_satisfaction(game: Game) -> Iterator[Name]:
    meaning, bounds = "From 0 to 100.", (0, 100)
    yield _nation(
        "Satisfaction", field="satisfaction", meaning=meaning, put=_satisfy, places=0, bounds=bounds
    )


def _by_defcon(game: Game) -> Iterator[Name]:
    yield _field("DEFCON", Of.WORLD, "defcon", "From 5, peace, to 1.", places=0, bounds=(1, 5))
    meaning = '"Regional Power", "Major Power" or "Superpower".'
    yield _computed("Class", meaning, lambda c, n: power_of(len(c.land(n)), c.game.rules.powers))


def _by_blocs(game: Game) -> Iterator[Name]:
    yield _nation("Bloc", field="bloc", meaning="Its name, or blank.")
    yield _computed("Bloc Leader", "A nation.", lambda c, n: c.game.leader_of(n), kind=Of.NATION)


def _by_expansion(game: Game) -> Iterator[Name]:
    def get(context: Context, name: str) -> int:
        garrison = context.game.territories[name].garrison
        return context.game.rules.expansion.garrison if garrison is None else garrison

    def put(turn: Turn, name: str, amount: Decimal, cause: Cause) -> None:
        land = turn.game.territories[name]
        old = turn.game.rules.expansion.garrison if land.garrison is None else land.garrison
        land.garrison = old + int(amount)

    meaning = "The armies that defend it while it is neutral."
    yield _computed("Garrison", meaning, get, of=Of.TERRITORY, put=put, **_COUNTED)


def _by_covert(game: Game) -> Iterator[Name]:
    meaning = "Levels above the usual."
    skill = _nation("Covert Skill", field="covert_skill", meaning=meaning, places=0)
    skill.bounds, skill.seen_by = (-10, 10), SeenBy.OWNER
    yield skill


def _by_rebels(game: Game) -> Iterator[Name]:
    yield _land("Rebels", field="rebels", meaning="Each ties down a ground unit.", **_COUNTED)


BY_SYSTEM: dict[System, Callable[[Game], Iterable[Name]]] = {
    System.IP: _by_ip,
    System.TREASURY: _by_treasury,
    System.DICE: _by_dice,
    System.RATIO: _by_ratio,
    System.SATISFACTION: _by_satisfaction,
    System.DEFCON: _by_defcon,
    System.BLOCS: _by_blocs,
    System.EXPANSION: _by_expansion,
    System.COVERT: _by_covert,
    System.REBELS: _by_rebels,
}
RELATIONS = {"war": Bond.WAR, "alliance": Bond.ALLIANCE, "trade": Bond.TRADE, "peace": Bond.PEACE}
"""The built-in ones, which RELATED knows too."""


def of_game(game: Game) -> Iterator[Name]:
    """The facts that this game's systems have, but for its money."""
    yield from _general()
    for system, facts in BY_SYSTEM.items():
        if game.switches.has(system):
            yield from facts(game)
