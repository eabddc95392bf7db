"""The numbers for battles by the dice: on land, in the air, at sea and with nukes."""

from dataclasses import dataclass

from gmtools.core.rule_values.declaration import HOUSE, RULEBOOK, chance, one_in, value


def _morale(face: int, modifier: int) -> int:
    meaning = f"Added to a side's battle rolls when its morale d6 shows {face}"
    return value("CW-30", f"Morale on a {face}", modifier, RULEBOOK, meaning, -100, 100)


@dataclass(frozen=True)
class LandRules:
    morale_1: int = _morale(1, -2)
    morale_2: int = _morale(2, 0)
    morale_3: int = _morale(3, 2)
    morale_4: int = _morale(4, 2)
    morale_5: int = _morale(5, 2)
    morale_6: int = _morale(6, 3)
    die: int = value("CW-31", "Land battle die", 20, RULEBOOK, "Sides of the opposed die", 2, 100)
    most_bombardment: int = value(
        "CW-71", "Most shore bombardment", 6, RULEBOOK, "Added to a side's rolls"
    )

    @property
    def morale(self) -> tuple[int, ...]:
        """The modifier for each face of the morale die."""
        low, high = (self.morale_1, self.morale_2), (self.morale_5, self.morale_6)
        return (*low, self.morale_3, self.morale_4, *high)


@dataclass(frozen=True)
class AirRules:
    reach: int = value("CW-35", "Air range", 2, RULEBOOK, "Territories or zones from an airbase")
    base_level: int = value(
        "CW-35", "Airbase level", 2, RULEBOOK, "A shipyard this high is an airbase", low=1
    )
    inland_capital: int = value(
        "CW-35", "Inland capital level", 2, HOUSE, "For aircraft, until it is nuked"
    )
    die: int = value("CW-36", "Air battle die", 20, HOUSE, "Sides of the opposed die", 2, 100)
    ship_damage: int = value("CW-36", "Air damage to a ship", 2, HOUSE, "HP, for each hit")
    fatal_margin: int = value(
        "CW-36", "Wing lost by", 5, HOUSE, "A strike lost by this much destroys the wing", low=1
    )


@dataclass(frozen=True)
class FleetRules:
    repair_cost: int = value("CW-15", "Repair cost", 1, RULEBOOK, "IP for a whole fleet")
    ships: int = value("CW-40", "Ships in a fleet", 10, RULEBOOK, "At most", 1, 1000)
    in_a_zone: int = value("CW-40", "Fleets in a zone", 6, RULEBOOK, "At most", low=1)
    speed: int = value("CW-41", "Fleet speed", 3, HOUSE, "Zones a turn", low=1)
    closed_to_enemies: bool = value(
        "CW-42", "Canals are closed to enemies", True, HOUSE, "Unless their owner opens them"
    )
    find_with_none: int = one_in(
        "CW-43", "Finding with no scout", 6, RULEBOOK, "The enemy is found"
    )
    find_with_one: int = one_in(
        "CW-43", "Finding with one scout", 4, RULEBOOK, "The enemy is found"
    )
    find_with_two: int = one_in(
        "CW-43", "Finding with two scouts", 2, RULEBOOK, "The enemy is found"
    )
    advantage_with_two: int = one_in(
        "CW-44", "Advantage with two scouts", 4, RULEBOOK, "Tactical Advantage"
    )
    advantage_with_three: int = one_in(
        "CW-44", "Advantage with three scouts", 2, RULEBOOK, "Tactical Advantage"
    )
    ally_joins: int = one_in(
        "CW-45", "Ally joins", 2, RULEBOOK, "An ally that found no one comes along"
    )


@dataclass(frozen=True)
class SeaRules:
    free_hours: int = value("CW-44", "Hours of advantage", 1, RULEBOOK, "With no return fire")
    die: int = value("CW-47", "Sea battle die", 20, RULEBOOK, "Sides of the opposed die", 2, 100)
    range_die: int = value(
        "CW-49", "Opening range die", 10, RULEBOOK, "Rolled if a carrier is there", 1, 100
    )
    closing: int = value("CW-49", "Range closes by", 1, RULEBOOK, "Each hour", low=1)
    shaken_at: int = chance(
        "CW-50", "Shaken past", 50, HOUSE, "A side rolls for morale once it has lost more of its HP"
    )
    break_odds: int = one_in("CW-50", "Breaking off", 6, HOUSE, "A shaken side leaves, each hour")
    longest: int = value(
        "CW-50", "Longest sea battle", 100, HOUSE, "Hours, after which it is a draw", 1, 1000
    )


@dataclass(frozen=True)
class NukeRules:
    shipyard_left: int = value(
        "CW-86", "Shipyard after a nuke", 1, RULEBOOK, "Its level is cut to this"
    )
    army_die: int = value(
        "CW-86", "Nuke army die", 4, HOUSE, "Rolled for the armies destroyed", 1, 100
    )
    army_bonus: int = value("CW-86", "Nuke army bonus", 1, HOUSE, "Added to that die")
    wing_odds: int = one_in("CW-86", "Nuke hits air wings", 2, HOUSE, "Idle wings are caught")
    wing_die: int = value(
        "CW-86", "Nuke wing die", 4, HOUSE, "Rolled for the wings destroyed", 1, 100
    )
    nuke_odds: int = one_in("CW-86", "Nuke hits a nuke", 4, HOUSE, "One nuke on land is destroyed")
    waste_odds: int = one_in(
        "CW-86", "Nuke leaves wasteland", 4, HOUSE, "The territory is laid waste"
    )
