"""What a nation is told that it can order, and at what cost, is what the rules then do."""

import pickle
import random
from collections import defaultdict
from copy import deepcopy
from dataclasses import replace
from functools import cache

import pytest

import gmtools
from gmtools.core.events import Entry, Flow
from gmtools.core.orders import Order, Ruling, Stage, Status
from gmtools.core.records import TurnScratch
from gmtools.core.rule_values.dice_combat import FleetRules
from gmtools.posts.orders.reader import OrderReader
from gmtools.posts.orders.vocabulary import Vocabulary
from gmtools.turn import systems
from gmtools.turn.options import Options
from gmtools.turn.sequence import resolve_stage
from tests.support.books import small_game
from tests.support.players import PRESETS, new_game
from tests.support.players.posting import game_in, post_turn

NO_PRICE = ("TN-21", "TN-22")
UNFORESEEN = ("lost a battle this turn", "no room for another fleet", "the defended coast")
"""The refusals that hang on other nations' forces, of which the options know nothing."""


@cache
def game_under_way(preset, seed=1):
    book = new_game(seed, preset)
    post_turn(book, seed, preset)
    gmtools.resolve(book)
    return game_in(book)


def play_alone(game, order):
    """Its outcome, and all that its nation paid."""
    game, memo, dice = deepcopy(game), TurnScratch(), random.Random(0)
    events = []
    for stage in Stage:
        record = resolve_stage(game, [order], stage, memo, lambda _, sides: dice.randint(1, sides))
        events += record.events
        if order.key in memo.outcomes and memo.outcomes[order.key].status:
            break
    entries = (e for e in events if isinstance(e, Entry) and e.nation == order.nation)
    # Money that goes with land, and tribute, are no price.
    paid = (e for e in entries if e.flow in (Flow.SPENT, Flow.GIVEN) and e.rule not in NO_PRICE)
    return memo.outcomes[order.key], sum(entry.amount for entry in paid)


def samples(game, each):
    """Some options of each kind for each thing that can be said of them."""
    options, groups = Options(game), defaultdict(list)
    for nation in [n.name for n in game.nations_in_play() if n.player]:
        for option in options.of(nation):
            said = option.refusal and (option.refusal.rule, option.refusal.waivable)
            groups[type(option.command), said].append((nation, option))
    dice = random.Random(0)
    return [one for group in groups.values() for one in dice.sample(group, min(each, len(group)))]


def check_against_the_rules(game, nation, option):
    command, price, refusal = option
    outcome, paid = play_alone(game, Order(nation, command))
    if any(words in outcome.result for words in UNFORESEEN):
        return
    assert (outcome.status is Status.REFUSED) == bool(refusal), (nation, option, outcome)
    assert paid == (0 if refusal else price), (nation, option, outcome)
    if refusal:
        assert refusal.reason in outcome.result
        allowed, _ = play_alone(game, Order(nation, command, ruling=Ruling(allow=True)))
        assert (allowed.result != outcome.result) == refusal.waivable, (nation, option, allowed)


@pytest.mark.parametrize("preset", PRESETS)
@pytest.mark.sweep(2)
def test_an_option_is_read_and_carried_out_as_it_says(preset):
    game = game_under_way(preset)
    reader, found = OrderReader(Vocabulary(game)), samples(game, each=1)
    assert len({type(option.command) for _, option in found if not option.refusal}) >= 10
    for nation, option in found:
        assert [str(read) for read in reader.read(str(option.command))] == [str(option.command)]
        check_against_the_rules(game, nation, option)


def pickled(turn):
    """Without the rules, and the land that they have listed."""
    game = replace(turn.game, own=replace(turn.game.own, rulebook=None, land=None))
    return pickle.dumps((game, turn.memo, turn.events))


@pytest.mark.parametrize("preset", PRESETS)
def test_a_check_changes_nothing(preset):
    options = Options(game_under_way(preset))
    played = [n.name for n in options.game.nations_in_play() if n.player]
    before = pickled(options._begun)
    turns = [options._seen_by(name) for name in played]
    forecasts = list(map(pickled, turns))
    assert all(map(options.of, played))
    assert (pickled(options._begun), list(map(pickled, turns))) == (before, forecasts)


@pytest.mark.parametrize("preset", PRESETS)
def test_every_kind_that_is_paid_for_has_a_price_and_every_rule_a_step(preset):
    for kind in systems.order_kinds(game_under_way(preset).switches):
        assert kind.price or not kind.buy, kind.command
        assert bool(kind.step) == bool(kind.carry_out or kind.carry_out_each), kind.command


def test_the_options_of_a_nation_with_2_ip():
    """Andes has two territories, a level 1 shipyard or better, no forces and no war."""
    options = Options(game_in(small_game().in_memory()))
    found = {str(option.command): option for option in options.of("Andes")}
    assert options.funds("Andes") == 2
    assert found["build 1 army"][1:] == found["offer 1 IP to Peru"][1:] == (1, None)
    dear, held = found["upgrade shipyard at Chile"], found["offer 1 IP to Bahia"].refusal
    assert (dear.price, dear.refusal.private, dear.refusal.waivable) == (3, True, True)
    assert (held.rule, held.private, held.waivable) == ("CW-22", False, False)


def forces(nation, place, hidden=False, **counts):
    return [
        {
            "Nation": nation,
            "Unit": unit.replace("_", " "),
            "Count": count,
            "Hidden": count * hidden,
            "Location": place,
        }
        for unit, count in counts.items()
    ]


def secret_fleets(count):
    row = {"Nation": "Brazil", "Zone": "South Pacific", "Ships": "Frigate (secret)"}
    return {"Fleets": [{**row, "Fleet": f"Ghosts {number}"} for number in range(count)]}


SECRETS = {
    "a defender on the coast": (
        "ratio",
        "land 2 armor at Bahia",
        forces("Andes", "Chile", Armor=2) + forces("Andes", "South Pacific", Landing_Ship=3),
        {"Forces": forces("Brazil", "Bahia", hidden=True, Infantry=1)},
    ),
    "fighters over a drop": (
        "ratio",
        "drop 1 paratroop on Amazon",
        forces("Andes", "Bolivia", Paratroop=1, Transport=5),
        {"Forces": forces("Brazil", "Amazon", hidden=True, MF=4)},
    ),
    "a submarine": (
        "ratio",
        "attack Cape Horn with 1 destroyer",
        forces("Andes", "South Pacific", Destroyer=1),
        {"Forces": forces("Brazil", "Cape Horn", hidden=True, Submarine=1)},
    ),
    "an ally's airport": (
        "mapgame",
        "move 1 bomber to Argentina",
        forces("Andes", "Chile", Bomber=1),
        {"Forces": forces("Plata", "Argentina", hidden=True, Airport=1)},
    ),
    "a fleet to bomb": ("iotcw", "airstrike South Pacific with 1 air wing", [], secret_fleets(1)),
    "fleets that fill a zone": (
        "iotcw",
        "build 1 frigate at Chile",
        [],
        secret_fleets(FleetRules().in_a_zone),
    ),
}


@pytest.mark.parametrize("name", SECRETS)
def test_a_nation_has_the_same_options_with_and_without_the_secret_of_another(name):
    """TN-10."""
    preset, order, own, secret = SECRETS[name]
    bonds = {"Brazil": "War", "Plata": "Alliance"}
    given = {
        "Diplomacy": [{"Nation": "Andes", "Other": n, "Relation": r} for n, r in bonds.items()]
    }
    given |= {"Forces": own} if own else {"Nations": [{"Nation": "Andes", "Air Wings": 1}]}
    twin = given | {sheet: given.get(sheet, []) + rows for sheet, rows in secret.items()}
    told = []
    for game in (game_in(small_game(each, preset).in_memory()) for each in (given, twin)):
        options, (command,) = Options(game), OrderReader(Vocabulary(game)).read(order)
        told.append([options.judge("Andes", command), *options.of("Andes")])
    assert told[0] == told[1]
