"""Whole games in which every nation is on autopilot."""

import random

from gmtools.autopilot import simulation
from gmtools.core.game import Stance
from gmtools.core.orders import Order, Status
from gmtools.mechanics.diplomacy.wars import DeclareWar
from gmtools.workbook.gamebook import GameBook
from gmtools.workbook.new_book.content import from_preset

AGGRESSIONS = (
    ("North Korea", "South Korea"),
    ("Yugoslavia", "Bulgaria"),
    ("Afghanistan", "Pakistan"),
    ("Syria", "Turkey"),
    ("Spain", "Portugal"),
    ("Yugoslavia", "Greece"),
    ("Sweden", "Norway"),
    ("Austria", "Hungary"),
    ("Indonesia", "Philippines"),
    ("Switzerland", "Italy"),
)
"""Minor powers of 1954, each with a neighbour that is the ally of a superpower."""


def world_of_1954():
    content = from_preset("mapgame", blank=False)
    content.settings["Dice Secret"] = "unused"
    return GameBook(content.in_memory(), with_orders=False).game


def signed_up(preset, count):
    """A preset's empty world, in which so many nations have claimed two territories each."""
    content = from_preset(preset, blank=False)
    land = {r["Territory"]: r for r in content.tables["Territories"] if r.get("Kind") != "Sea"}
    nations = []
    for name in random.Random(1).sample(list(land), len(land)):
        borders = land[name]["Borders"].split(", ") if name in land else ()
        if len(nations) < count and (other := next(filter(land.get, borders), None)):
            del land[name], land[other]
            nations.append({"Nation": f"New {name}", "Player": "Ana", "Claims": f"{name}, {other}"})
    content.merge("Nations", nations)
    content.settings["Dice Secret"] = "unused"
    return content


def faults_of_a_peace(seed, turns):
    """Each war, debt and order not carried out, in a world of defensive countries."""
    game, faults = world_of_1954(), []
    for orders, record in simulation.play(game, f"seed {seed}", {}, turns):
        found = [f"war: {war}" for war in record.snapshot.wars]
        found += [f"{n.name} is in debt" for n in game.nations_in_play() if (n.treasury or 0) < 0]
        outcomes = ((order, record.memo.outcomes[order.key]) for order in orders)
        found += [f"{o.nation}: {x.result}" for o, x in outcomes if x.status is not Status.DONE]
        faults += [f"seed {seed}, turn {record.turn}: {each}" for each in found]
    return faults


def aggressor_loses(aggressor, victim, seed, turns):
    """Whether it ends with less land than it began with, and none of its victim's. Also the tale.

    It declares that war by the GM's order, for it would never choose it.
    """
    game, seed, stances = world_of_1954(), f"seed {seed}", {aggressor: Stance.AGGRESSIVE}

    def land(nation):
        return {place.name for place in game.holdings()[nation]}

    own, coveted = land(aggressor), land(victim)
    simulation.play_turn(game, seed, stances, [Order(aggressor, DeclareWar(victim))])
    for _ in simulation.play(game, seed, stances, turns - 1):
        if not land(aggressor):
            break
    left = land(aggressor)
    tale = (
        f"{aggressor} on {victim}: after turn {game.turn - 1} it holds {len(left & own)} of its"
        f" {len(own)} territories, {len(left & coveted)} of the victim's, {len(left)} in all"
    )
    return len(left) < len(own) and not left & coveted, tale
