"""The numbers for players, classes, treaties, DEFCON and victory."""

from dataclasses import dataclass

from gmtools.core.rule_values.declaration import HOUSE, RULEBOOK, chance, one_in, value


def _defcon(power: str, act: str, level: int) -> int:
    meaning = f"A {power} may {act} at this DEFCON and below (0: never)"
    return value("CW-87", f"{power} may {act}", level, RULEBOOK, meaning, high=5)


@dataclass(frozen=True)
class TreatyRules:
    patience: int = value(
        "TN-07", "Proposal lasts", 1, HOUSE, "Further turns in which the other nation can agree"
    )
    tribute: int = chance("TN-22", "Tribute", 25, HOUSE, "What a puppet pays of its income")


@dataclass(frozen=True)
class PlayerRules:
    claims: int = value("CW-01", "Starting claims", 2, RULEBOOK, "Territories of a new nation")
    home_area: int = value("CW-01", "Home area", 8, RULEBOOK, "Territories in it, at most")
    free_upgrades: int = value("CW-01", "Free upgrades", 3, RULEBOOK, "Of a new nation")
    first_strike: int = value("CW-04", "First strike", 1, RULEBOOK, "Turns of suspension")
    second_strike: int = value("CW-04", "Second strike", 3, RULEBOOK, "Turns of suspension")
    last_strike: int = value(
        "CW-04", "Strikes to a ban", 3, RULEBOOK, "This one dissolves the nation", low=1
    )
    absence: int = value("CW-05", "Absence allowed", 3, RULEBOOK, "Turns in a row with no orders")
    hours_apart: int = value(
        "CW-06", "Hours between updates", 24, RULEBOOK, "Any sooner gets a warning"
    )


@dataclass(frozen=True)
class PowerRules:
    major: int = value("CW-03", "Major Power size", 4, RULEBOOK, "Territories to be a Major Power")
    superpower: int = value(
        "CW-03", "Superpower size", 8, RULEBOOK, "Territories to be a Superpower"
    )
    regional: int = value("CW-02", "Regional Power size", 2, RULEBOOK, "Territories after the draw")
    draw_turn: int = value("CW-02", "Power draw turn", 1, RULEBOOK, "The draw comes at its end")
    few_superpowers: int = value(
        "CW-02", "Superpowers in a small game", 2, RULEBOOK, "So many are drawn"
    )
    many_superpowers: int = value(
        "CW-02", "Superpowers in a large game", 3, RULEBOOK, "So many are drawn"
    )
    large_game: int = value("CW-02", "Large game", 12, HOUSE, "Nations from which a game is large")
    major_odds: int = one_in(
        "CW-02", "Major Power odds", 2, HOUSE, "Any other nation is drawn Major"
    )


@dataclass(frozen=True)
class DefconRules:
    regional_invades: int = _defcon("Regional Power", "invade neutrals", 5)
    major_invades: int = _defcon("Major Power", "invade neutrals", 4)
    superpower_invades: int = _defcon("Superpower", "invade neutrals", 3)
    regional_declares: int = _defcon("Regional Power", "declare war", 4)
    major_declares: int = _defcon("Major Power", "declare war", 3)
    superpower_declares: int = _defcon("Superpower", "declare war", 2)
    regional_defends: int = _defcon("Regional Power", "defend an ally", 4)
    major_defends: int = _defcon("Major Power", "defend an ally", 4)
    superpower_defends: int = _defcon("Superpower", "defend an ally", 4)
    nukes_built: int = value(
        "CW-85", "Nukes may be built", 3, RULEBOOK, "At this DEFCON and below", high=5
    )
    nukes_fired: int = value(
        "CW-85", "Nukes may be fired", 1, RULEBOOK, "At this DEFCON and below", high=5
    )


@dataclass(frozen=True)
class TensionRules:
    declaration: int = value(
        "CW-88", "Tension of a declaration", 3, HOUSE, "For each declaration of war"
    )
    battle: int = value("CW-88", "Tension of a battle", 1, HOUSE, "For each battle between nations")
    invasion: int = value(
        "CW-88", "Tension of an invasion", 1, HOUSE, "For each invasion of a neutral"
    )
    nuke: int = value("CW-88", "Tension of a nuke", 2, HOUSE, "For each nuke built in the open")
    rivalry: int = value(
        "CW-88", "Tension of rival offers", 1, HOUSE, "For each neutral that several nations court"
    )
    standstill: int = value(
        "CW-88",
        "Turns of standstill",
        2,
        HOUSE,
        "After so many in which no nation may invade or declare war, DEFCON steps (0: never)",
    )
    toward_war: int = value(
        "CW-88", "Tension toward war", 6, HOUSE, "From this much, DEFCON steps toward war"
    )
    per_nation: int = value(
        "CW-88",
        "Tension toward war, by nations",
        50,
        HOUSE,
        "Or from this percentage of the number of nations, if that is more",
        percent=True,
    )
    toward_peace: int = value(
        "CW-88", "Tension toward peace", 0, HOUSE, "Up to this much, DEFCON steps toward peace"
    )
    invasion_floor: int = value(
        "CW-88",
        "Invasions count down to",
        3,
        HOUSE,
        "They count for no step to a DEFCON below this",
        1,
        5,
    )
    automatic_floor: int = value(
        "CW-88",
        "Tension counts down to",
        2,
        HOUSE,
        "A step to a DEFCON below this is the GM's alone",
        1,
        5,
    )


@dataclass(frozen=True)
class VictoryRules:
    nukes: int = value(
        "CW-91", "Lead in nukes", 5, RULEBOOK, "Over the closest rival, to win", low=1
    )
    income: int = value(
        "CW-92", "Lead in IP", 10, RULEBOOK, "A turn, over the closest rival, to win", low=1
    )
