"""The numbers for combat by ratio, for missiles and for the covert war."""

from dataclasses import dataclass
from fractions import Fraction

from gmtools.core.rule_values.declaration import HOUSE, RULEBOOK, chance, fraction, value


def _ratio(rule: str, name: str, default: str, source: str, meaning: str) -> Fraction:
    return fraction(rule, name, default, source, f"{meaning}, to 1", low=1)


def _loss(name: str, default: int, meaning: str, rule: str = "RC-03") -> int:
    return chance(rule, name, default, HOUSE, meaning)


@dataclass(frozen=True)
class TableRules:
    advance: Fraction = _ratio(
        "RC-03", "Ratio to advance", "1.5", RULEBOOK, "The attacker advances from this ratio"
    )
    overrun: Fraction = _ratio(
        "RC-04", "Ratio to overrun", "4", RULEBOOK, "Above this ratio every defender is lost"
    )
    walkover: Fraction = _ratio(
        "RC-04", "Ratio for no loss", "6", RULEBOOK, "Above this ratio the attacker loses nothing"
    )
    repulse: Fraction = _ratio(
        "RC-03", "Ratio to repulse", "1.5", RULEBOOK, "The defender wins above this ratio"
    )
    rout: Fraction = _ratio(
        "RC-03", "Ratio to rout", "3", RULEBOOK, "The defender routs the attack above this ratio"
    )
    counter: Fraction = _ratio(
        "RC-03", "Ratio to counter-advance", "5", RULEBOOK, "The defender advances above this ratio"
    )
    counter_force: Fraction = _ratio(
        "RC-03", "Strength of a counter-advance", "4", HOUSE, "No more go than this ratio takes"
    )
    stalemate: int = _loss("Losses in a stalemate", 35, "Each side's")
    winner_narrow: int = _loss("Winner's losses, narrow", 25, "At the foot of advance or repulsed")
    winner_wide: int = _loss("Winner's losses, wide", 10, "At the top of advance or repulsed")
    loser_narrow: int = _loss("Loser's losses, narrow", 40, "At the foot of advance or repulsed")
    loser_wide: int = _loss("Loser's losses, wide", 70, "At the top of advance or repulsed")
    winner_crushing: int = _loss("Winner's losses, crushing", 5, "In an overrun or a rout")
    routed: int = _loss("Losses when routed", 85, "The attacker's")
    withdrawing: int = _loss(
        "Losses on withdrawing", 50, "What is left of a loser's losses, by land or sea", "RC-04"
    )
    reserves: int = _loss(
        "Return as reserves", 25, "The share of destroyed ground units that comes back", "RC-06"
    )


@dataclass(frozen=True)
class GroundRules:
    defence: Fraction = fraction(
        "RC-02", "Defender's multiplier", "2", RULEBOOK, "On a land defender's Ground points"
    )
    drop_transports: int = value(
        "RC-08", "Transports for a division", 5, RULEBOOK, "Squadrons to drop or fly one", low=1
    )
    drop_miles: int = value("RC-08", "Paratroop range", 500, RULEBOOK, "In miles")
    airmobile_miles: int = value("RC-08", "Airmobile range", 50, RULEBOOK, "In miles")
    airborne: int = value("RC-08", "Airborne bonus", 1, RULEBOOK, "On the rating, in a drop")
    cut_off: Fraction = fraction(
        "RC-09", "Losses when cut off", "1.5", HOUSE, "Multiplies those of a beaten defender"
    )
    dug_in: int = value("RC-11", "Dug-in bonus", 1, RULEBOOK, "On the rating, in defence")
    blitzkrieg: Fraction = fraction(
        "RC-12", "Blitzkrieg multiplier", "1.25", HOUSE, "On armor's points against infantry"
    )
    mostly_infantry: int = chance(
        "RC-12", "Mostly infantry", 50, HOUSE, "A force is so above this share of its units"
    )
    flanking: Fraction = fraction(
        "RC-12", "Flanking multiplier", "1.25", HOUSE, "On the points, and on the enemy's losses"
    )
    marines: int = value("RC-27", "Marine bonus", 1, RULEBOOK, "On the rating, on an unmined coast")
    beach: int = value(
        "RC-27", "Defenders for each marine", 1, RULEBOOK, "The ground units that can resist one"
    )


@dataclass(frozen=True)
class NavalRules:
    surprise: Fraction = fraction(
        "RC-20", "Surprise multiplier", "2", RULEBOOK, "On the points of a side with surprise"
    )
    ambush: Fraction = fraction(
        "RC-20", "Ambush multiplier", "1.5", HOUSE, "Further, on fast attack craft with surprise"
    )
    breakthrough: Fraction = _ratio(
        "RC-23", "Submarine breakthrough", "2", RULEBOOK, "Submarines reach ships from this ratio"
    )
    spare_planes: int = value(
        "RC-24", "ASW planes against ships", 1, RULEBOOK, "Their bonus, on the rating"
    )
    beaten: int = _loss(
        "Losses that beat a fleet", 25, "Of its cost, when no surface battle decides", "RC-26"
    )
    speed: int = value("MG-35", "Zones sailed in a turn", 4, HOUSE, "By any ship", low=1)


@dataclass(frozen=True)
class FlightRules:
    refuelled: Fraction = fraction(
        "RC-40", "Radius when refuelled", "2", HOUSE, "Multiplies an aircraft's radius", low=1
    )
    tanker: int = value("RC-40", "Squadrons for a tanker", 2, HOUSE, "That one refuels", low=1)
    carrier_zones: int = value(
        "RC-40",
        "Carrier reach in zones",
        0,
        RULEBOOK,
        "How far a carrier's planes are brought to strike a coast. 0 is any coast",
    )
    partial: Fraction = _ratio(
        "RC-42", "Partial air superiority", "2", RULEBOOK, "It is won from this ratio"
    )
    total: Fraction = _ratio(
        "RC-42", "Total air superiority", "3", RULEBOOK, "It is won above this ratio"
    )
    downed: Fraction = fraction(
        "RC-42",
        "Strike aircraft lost for a point",
        "1",
        HOUSE,
        "The most that each point of the AAW which beat their escort shoots down",
    )
    ships_total: int = chance("RC-43", "Strike on ships, total", 100, RULEBOOK, "ASuW that counts")
    ships_partial: int = chance(
        "RC-43", "Strike on ships, partial", 50, RULEBOOK, "ASuW that counts"
    )
    ground_total: int = chance("RC-43", "Strike on ground, total", 20, RULEBOOK, "ASuW that counts")
    ground_partial: int = chance(
        "RC-43", "Strike on ground, partial", 10, RULEBOOK, "ASuW that counts"
    )
    contested: int = chance(
        "RC-43", "Strike with no superiority", 50, RULEBOOK, "Of what counts with partial"
    )
    per_kill: Fraction = fraction(
        "RC-43", "Strike points for a kill", "2", HOUSE, "At most one unit is lost for each", low=1
    )
    per_cash_point: int = value(
        "RC-44", "Bombing points for a cash point", 200, RULEBOOK, "Of ASuW that counts", 1
    )


@dataclass(frozen=True)
class NuclearRules:
    tier: int = value("RC-10", "Nuclear tier for a nuke", 3, HOUSE, "The lowest that builds one")
    fusion_tier: int = value(
        "RC-10", "Nuclear tier for a fusion nuke", 4, HOUSE, "The lowest that builds one"
    )
    divisions: Fraction = fraction(
        "RC-10", "Divisions for a warhead", "1", RULEBOOK, "That a tactical warhead destroys"
    )
    fusion: Fraction = fraction("RC-10", "Thermonuclear multiplier", "2", HOUSE, "On that number")
    broad: Fraction = fraction(
        "RC-10", "Broad front multiplier", "0.5", HOUSE, "On an attacker's nuclear losses"
    )
    bunched: Fraction = fraction(
        "RC-10", "Bunched multiplier", "2", HOUSE, "In a spearhead, a pass, a peninsula or a city"
    )
    outermost: int = _loss(
        "Outermost escorts", 25, "Those that outlast a fusion warhead, rounded down", "RC-29"
    )
    aegis: int = value("RC-30", "Missiles for an AEGIS ship", 2, RULEBOOK, "That it shoots down")
    large_fleet: int = value("RC-30", "Large fleet", 6, HOUSE, "The fewest ships that make one")
    bombs_through: Fraction = fraction(
        "RC-30", "Ratio for nuclear bombs", "1", HOUSE, "They reach a large fleet above it, to 1"
    )
    packed: int = value("RC-45", "Squadrons for a warhead", 3, HOUSE, "In a packed formation", 1)
    dispersed: int = value(
        "RC-45", "Warheads for a dispersed squadron", 3, HOUSE, "That it takes to destroy one", 1
    )
    ruin: int = _loss(
        "Income lost to a warhead", 50, "Of what is left of its target's share", "RC-46"
    )


@dataclass(frozen=True)
class RatioRules:
    table: TableRules = TableRules()
    ground: GroundRules = GroundRules()
    naval: NavalRules = NavalRules()
    flight: FlightRules = FlightRules()
    nuclear: NuclearRules = NuclearRules()


@dataclass(frozen=True)
class MissileRules:
    top_tier: int = value("MG-40", "Highest tier", 5, RULEBOOK, "Of either technology")
    missile_tier_cost: int = value("MG-40", "Missile tier cost", 300, RULEBOOK, "For each tier")
    nuclear_tier_cost: int = value("MG-40", "Nuclear tier cost", 500, RULEBOOK, "For each tier")
    tier_wait: int = value(
        "MG-40", "Turns between tiers", 2, RULEBOOK, "To pass between two upgrades of one track"
    )
    needs_permission: bool = value(
        "MG-41",
        "Nuclear tier needs permission",
        True,
        RULEBOOK,
        "From the bloc's leader, or for a non-aligned country from the GM",
    )
    interception: int = chance(
        "MG-44", "SAM stops a missile", 50, HOUSE, "The chance of each that is fired"
    )
    points_a_defence: int = value(
        "MG-44",
        "Missile points to destroy 1 defence",
        10,
        HOUSE,
        "Of the attack that lands, for each point of defence value",
        low=1,
    )
    nuclear_ruin: int = chance(
        "MG-44", "Income lost to a nuclear hit", 100, HOUSE, "Of the territory's share"
    )


def _points(rule: str, name: str, default: int, meaning: str) -> int:
    return value(rule, name, default, HOUSE, meaning, -100, 100, percent=True)


@dataclass(frozen=True)
class CovertRules:
    sabotage: int = chance("RC-50", "Sabotage succeeds", 50, HOUSE, "For each team")
    assassination: int = chance("RC-50", "Assassination succeeds", 15, HOUSE, "For each team")
    per_skill: int = _points("RC-50", "Covert skill", 10, "Points on those chances, for each level")
    income_cut: int = value(
        "RC-50", "Sabotaged income", 5, HOUSE, "Shekels a turn, lost until they are rebuilt"
    )
    quality_cut: int = chance("RC-50", "Sabotaged quality", 10, HOUSE, "Lost for the next turn")
    most_quality_cut: int = chance(
        "RC-50", "Most sabotaged quality", 30, HOUSE, "Lost to all of a turn's sabotage together"
    )
    leader_killed: int = _points("RC-50", "Leader assassinated", -25, "Points of satisfaction")
    detection: int = chance("RC-51", "Detection", 25, HOUSE, "Of each try at sabotage or aid")
    guarded_detection: int = chance(
        "RC-51", "Detection at guarded targets", 45, HOUSE, "For military sites and leaders"
    )
    watch_price: int = value(
        "RC-51", "Counter-intelligence step", 10, HOUSE, "What one step costs, for one turn", 1
    )
    per_watch: int = _points("RC-51", "Detection per step", 5, "Points on the chance of detection")
    most_detection: int = chance("RC-51", "Most detection", 90, HOUSE, "However much is spent")
    caught: int = _points("RC-51", "Democracy caught", -10, "Points of satisfaction")
    try_price: int = value("RC-52", "Rebellion try", 20, HOUSE, "What each try costs", 1)
    rebellion: int = value(
        "RC-52", "Rebellion chance", 110, HOUSE, "A try's percent chance is this less satisfaction"
    )
    sympathy: int = _points("RC-52", "Sympathy", 20, "Points on a try where the sponsor is liked")
    watch_cut: int = _points(
        "RC-53", "Rebellion per step", -5, "Points on a try, for each step of counter-intelligence"
    )
    confronted: int = _points(
        "RC-53",
        "Sponsor confronted",
        -20,
        "Points on a try, once the victim has declared war on it",
    )
