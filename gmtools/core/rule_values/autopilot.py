"""The thresholds by which countries with no player decide."""

from dataclasses import dataclass
from fractions import Fraction

from gmtools.core.rule_values.declaration import HOUSE, chance, fraction, value


def _guard(name: str, default: int, whose: str) -> int:
    meaning = f"The defence that it wants, as a percentage of the forces of {whose} on its border"
    return value("AP-04", name, default, HOUSE, meaning, high=1000, percent=True)


@dataclass(frozen=True)
class AutopilotRules:
    guard_enemy: int = _guard("Guard against an enemy", 100, "an enemy")
    guard_stranger: int = _guard("Guard against a stranger", 70, "a stranger")
    guard_friend: int = _guard("Guard against a friend", 30, "its own bloc or a pact's partner")
    home_guard: int = chance(
        "AP-04", "Home guard", 50, HOUSE, "The part of that defence that never joins an attack"
    )
    arms_budget: int = chance(
        "AP-04", "Arms budget", 50, HOUSE, "The most of its funds that go on its guard in peace"
    )
    propaganda: int = value(
        "AP-04", "Propaganda below", 85, HOUSE, "The satisfaction under which it runs one", high=100
    )
    good_chance: int = chance(
        "AP-04", "Chance to attack", 70, HOUSE, "The least that it attacks at, by the dice"
    )
    good_ratio: Fraction = fraction(
        "AP-04", "Ratio to attack", "2", HOUSE, "The least that it attacks at, by ratio", 1
    )
    safety: Fraction = fraction(
        "AP-04", "Safety margin", "2", HOUSE, "If it can, it sends so many times what that takes", 1
    )
    reinforcement: int = chance(
        "AP-04",
        "Reinforcement",
        30,
        HOUSE,
        "The part of a defender's income that it expects to meet",
    )
    march: int = value("AP-04", "Longest march", 3, HOUSE, "Steps that its troops go in peace")
    fronts: int = value(
        "AP-04", "Fronts", 3, HOUSE, "The most territories of nations that it goes for in a turn"
    )
    memory: int = value(
        "AP-04", "Grievance lasts", 15, HOUSE, "Turns that it remembers lost land or a fallen ally"
    )
    superiority: Fraction = fraction(
        "AP-04", "Superiority", "2", HOUSE, "A side with so many times the might expects to win", 1
    )
    income_turns: int = value(
        "AP-04", "Income as might", 2, HOUSE, "Might is ground forces, and what so many turns buy"
    )
    war_chance: int = chance(
        "AP-04", "Chance of war", 30, HOUSE, "That an aggressor starts a war it expects to win"
    )
    nukes: int = value(
        "AP-04", "Nukes for tension", 2, HOUSE, "What an aggressor builds if DEFCON bars its war"
    )
    truce: int = value("AP-04", "Truce", 5, HOUSE, "Turns for which an aggressor keeps a peace")
    urgent: int = value(
        "AP-04", "Urgent Appeal", 5, HOUSE, "An action with this much Appeal comes before arms"
    )
    appeal_share: int = chance(
        "AP-04", "Share for Appeal", 10, HOUSE, "What each point puts into an action's amount"
    )
    actions: int = value(
        "AP-04", "Actions a turn", 5, HOUSE, "The most of your own actions that it orders", high=50
    )
    shortest_war: int = value(
        "AP-05", "Shortest war", 3, HOUSE, "Turns before it makes peace, unless it is losing"
    )
    longest_war: int = value(
        "AP-05", "Longest war", 10, HOUSE, "Turns after which it makes peace on any terms"
    )
