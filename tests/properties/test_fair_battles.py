"""What no clever player may gain, over seeded wars. GMTOOLS_WARS=100 plays more of them."""

import os
import pickle
import random
from collections import Counter
from dataclasses import replace
from fractions import Fraction
from functools import cache

import pytest

from gmtools.core.dice import keyed_source
from gmtools.core.events import Battle, Handover
from gmtools.core.military import Domain, Trait
from gmtools.core.orders import Order, Stage, Status
from gmtools.core.records import TurnScratch
from gmtools.core.units import Arm
from gmtools.mechanics.dice_combat.orders import Airstrike, Attack, Nuke
from gmtools.mechanics.ratio_combat.battle.fight import RatioBand
from gmtools.mechanics.ratio_combat.orders import (
    Details,
    Group,
    MissionKind,
    Operation,
    Redeploy,
    StrategicStrike,
    Tactic,
)
from gmtools.mechanics.ratio_combat.typed_sides import RatioSide, play
from gmtools.turn.sequence import resolve_stage
from gmtools.workbook.gamebook import GameBook
from tests.support.books import small_game

SEEDS = range(int(os.environ.get("GMTOOLS_WARS", "6")))
LANDS = {"Andes": ("Bolivia", "Peru", "Uruguay"), "Brazil": ("Amazon", "Bahia", "Paraguay")}
FOES = {"Andes": "Brazil", "Brazil": "Andes"}
SEAS = {"Andes": "South Pacific", "Brazil": "South Atlantic"}
BANDS = list(RatioBand)


@cache
def _pickled(preset):
    owners = [{"Territory": land, "Owner": n} for n, lands in LANDS.items() for land in lands]
    given = {
        "Settings": {"DEFCON": 1},
        "Territories": owners,
        "Diplomacy": [{"Nation": "Andes", "Other": "Brazil", "Relation": "War"}],
        "Nations": [] if preset == "combined" else [{"Nation": n, "Income": 90} for n in LANDS],
    }
    return pickle.dumps(GameBook(small_game(given, preset).in_memory()).game)


def units_of(game, *domains):
    return [unit for unit in game.military.catalogue.values() if unit.domain in domains]


def war(preset, seed, most=9):
    """A game with random forces, and random commands for them by nation."""
    game, rng = pickle.loads(_pickled(preset)), random.Random(seed)
    draw = _dice_war if preset == "combined" else _ratio_war
    return game, [(n, command) for n in LANDS for command in draw(game, n, rng, most)]


def _dice_war(game, nation, rng, most):
    forces = game.nations[nation].forces
    forces[Arm.ARMY], forces[Arm.AIR_WING] = rng.randint(0, most), rng.randint(0, 2)
    for target in rng.sample(LANDS[FOES[nation]], 2):
        armies, wings, nukes = rng.randint(1, most), rng.randint(0, 3), rng.choice((0, 0, 2, 3))
        forces.update({Arm.ARMY: armies, Arm.AIR_WING: wings, Arm.NUKE: nukes})
        yield Attack(target, armies, wings)
        yield from [Nuke(target, nukes)] * bool(nukes)


def _ratio_war(game, nation, rng, most):
    def raised(place, number, units):
        for unit in rng.sample(units, min(number, len(units))):
            count = rng.randint(1, most)
            game.military.add(nation, unit.name, place, count + rng.randint(0, 2), new=0)
            yield Group(unit, count, origin=place)

    foes, sea = LANDS[FOES[nation]], SEAS[nation]
    planes = [u for u in units_of(game, Domain.AIR) if Trait.TRANSPORT not in u.traits]
    ships = [u for u in units_of(game, Domain.SEA) if Trait.TRANSPORT not in u.traits]
    for bearer in game.military.with_trait(Trait.TRANSPORT):
        game.military.add(
            nation, bearer.name, sea if bearer.domain is Domain.SEA else LANDS[nation][0], 12
        )
    for home in LANDS[nation]:
        troops = [*raised(home, 2, units_of(game, Domain.GROUND))]
        air, target = [*raised(home, rng.randint(0, 2), planes)], rng.choice(foes)
        mission = rng.choice((*[MissionKind.ATTACK] * 4, MissionKind.STRIKE, MissionKind.BOMBING))
        sent = troops + air if mission is MissionKind.ATTACK else air
        yield from [Operation(target, mission, Details(tuple(sent)))] * bool(sent)
        if mission is not MissionKind.ATTACK:
            yield Redeploy(rng.choice(LANDS[nation]), Details(tuple(troops)))
    fleet = tuple(raised(sea, 2, ships))
    if rng.random() < 0.5:
        yield Operation(SEAS[FOES[nation]], MissionKind.ATTACK, Details(fleet))
    for group in raised(LANDS[nation][0], 1, game.military.with_trait(Trait.FISSION)):
        aim = {"nation": FOES[nation]} if rng.random() < 0.5 else {"targets": (rng.choice(foes),)}
        yield StrategicStrike(group.count, **aim)


def resolve(game, commands, seed):
    """The game after a turn, with the turn's events, its tension and each order's status."""
    game, memo, repeats, orders = pickle.loads(pickle.dumps(game)), TurnScratch(), Counter(), []
    for given in commands:
        orders.append(Order(*given, repeat=repeats[given]))
        repeats[given] += 1
    dice = keyed_source(str(seed), game.turn)
    events = [e for stage in Stage for e in resolve_stage(game, orders, stage, memo, dice).events]
    return game, events, memo.tension, [memo.outcomes[order.key].status for order in orders]


def state(game, tension):
    stacks = Counter()
    for stack in game.military.stacks:
        stacks[stack.nation, stack.unit, stack.location] += stack.count
    nations = {n.name: (n.income, n.satisfaction, +n.forces) for n in game.nations.values()}
    owners = {name: land.owner for name, land in game.territories.items()}
    return +stacks, nations, owners, game.military.reserves, tension


def one_by_one(command):
    """The same command, as orders of one unit each."""
    if isinstance(command, Attack):
        wings = [Airstrike(command.territory, 1)] * command.wings
        return [replace(command, armies=1, wings=0)] * command.armies + wings
    if isinstance(command, Nuke | StrategicStrike):
        return [replace(command, count=1)] * command.count
    groups = (replace(g, count=1) for g in command.details.groups for _ in range(g.count))
    return [replace(command, details=Details((group,))) for group in groups]


@pytest.mark.parametrize("preset", ["ratio", "mapgame", "combined"])
def test_splitting_or_merging_orders_changes_nothing(preset):
    """TN-14. It holds of what is sent, so an order that is refused as a whole is left out."""
    battles = 0
    for seed in SEEDS:
        game, commands = war(preset, seed, most=4)
        while Status.REFUSED in (whole := resolve(game, commands, seed))[3]:
            commands = [c for c, s in zip(commands, whole[3], strict=True) if s != Status.REFUSED]
        split = resolve(game, [(n, part) for n, c in commands for part in one_by_one(c)], seed)
        assert state(split[0], split[2]) == state(whole[0], whole[2]), seed
        battles += sum(isinstance(event, Battle) for event in whole[1])
    assert battles > 2 * len(SEEDS)


@pytest.mark.parametrize("preset", ["ratio", "mapgame", "combined"])
def test_no_land_is_taken_without_a_survivor(preset):
    """RC-03, CW-31. The forces are small, since it is those that a win can wipe out."""
    taken = 0
    for seed in range(2 * len(SEEDS)):
        game, events, *_ = resolve(*war(preset, seed, most=1), seed)
        for change in (event for event in events if isinstance(event, Handover)):
            there = game.military.of(change.new_owner, Domain.GROUND, change.territory)
            assert there or game.nations[change.new_owner].forces[Arm.ARMY], seed
            taken += 1
    assert taken


def some_side(rng, units, tactics=()):
    groups = tuple(
        Group(unit, rng.randint(1, 12))
        for unit in rng.sample(units, min(len(units), rng.randint(1, 3)))
    )
    return RatioSide(Details(groups, tactics=frozenset(tactics)))


def with_more(side, *groups):
    return replace(side, details=replace(side.details, groups=(*side.details.groups, *groups)))


@pytest.mark.parametrize("preset", ["ratio", "mapgame"])
@pytest.mark.parametrize("kind", ["invasion", "head-on", "sea", "air"])
def test_adding_a_unit_never_gives_a_side_a_worse_band(preset, kind):
    """RC-03. docs/rules/ratio.md lists the corners where the rules themselves make it so."""
    game = pickle.loads(_pickled(preset))
    planes = [u for u in units_of(game, Domain.AIR) if Trait.TRANSPORT not in u.traits]
    units = {
        "sea": [u for u in units_of(game, Domain.SEA) if Trait.SUBMARINE not in u.traits],
        "air": [unit for unit in planes if Trait.FIGHTER in unit.traits],
    }.get(kind, units_of(game, Domain.GROUND))
    support = [] if kind in ("air", "sea") else planes
    for seed in range(15 * len(SEEDS)):
        rng = random.Random(seed)
        sides = [some_side(rng, units, [Tactic.FLANKING] * rng.randint(0, 1)) for _ in range(2)]
        for at in (at for at in (0, 1) if support and rng.random() < 0.5):
            sides[at] = with_more(sides[at], *some_side(rng, support).details.groups)
        sides[1].flags |= {"attacking"} if kind == "head-on" else set()
        band, more = play(*sides, game)[1].band, Group(rng.choice(units + support), 1)
        stronger = play(with_more(sides[0], more), sides[1], game)[1].band
        weaker = play(sides[0], with_more(sides[1], more), game)[1].band
        assert BANDS.index(weaker) <= BANDS.index(band) <= BANDS.index(stronger), seed


def test_adding_a_unit_never_loses_a_landing_by_marines():
    """RC-27. With no bombardment, and with marines all of one kind."""
    game, outcomes = pickle.loads(_pickled("ratio")), set()
    units, marine = units_of(game, Domain.GROUND), game.military.catalogue["Marine"]
    for seed in range(15 * len(SEEDS)):
        rng = random.Random(seed)
        ours = with_more(some_side(rng, units, [Tactic.BY_SEA]), Group(marine, rng.randint(1, 9)))
        ours.quality, theirs, more = Fraction(2), some_side(rng, units), Group(rng.choice(units), 1)
        sides = (ours, with_more(theirs, more)), (ours, theirs), (with_more(ours, more), theirs)
        wins = [play(*pair, game)[1].band.won for pair in sides]
        assert wins == sorted(wins), seed
        outcomes |= set(wins)
    assert outcomes == {False, True}


def test_on_the_same_dice_one_more_army_never_loses_what_was_won():
    """CW-31."""
    game, _ = war("combined", 0)

    def is_taken(armies, defenders, seed):
        game.nations["Andes"].forces[Arm.ARMY] = armies
        game.nations["Brazil"].forces[Arm.ARMY] = defenders
        after, *_ = resolve(game, [("Andes", Attack("Amazon", armies))], seed)
        return after.territories["Amazon"].owner == "Andes"

    results = [[is_taken(*n, seed) for n in ((3, 4), (3, 3), (4, 3))] for seed in SEEDS]
    assert all(each == sorted(each) for each in results)
    assert len({tuple(each) for each in results}) > 1
