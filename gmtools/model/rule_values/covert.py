"""The numbers for the covert war."""

from dataclasses import dataclass

from gmtools.model.rule_values.declaring import HOUSE, chance, value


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
    secession: int = value(
        "RC-52", "Secession margin", 5, HOUSE, "Rebels over the garrison, at which land secedes", 1
    )
    watch_cut: int = _points(
        "RC-53", "Rebellion per step", -5, "Points on a try, for each step of counter-intelligence"
    )
    confronted: int = _points(
        "RC-53",
        "Sponsor confronted",
        -20,
        "Points on a try, once the victim has declared war on it",
    )
    propaganda_cut: int = value(
        "RC-53", "Rebels lost to propaganda", 1, HOUSE, "In each of the nation's territories"
    )
    investment_price: int = value(
        "RC-53", "Local investment", 30, HOUSE, "What it costs to win over one point of rebels", 1
    )
    garrison_times: int = value(
        "RC-53", "Garrison against rebels", 2, HOUSE, "So many times the rebels remove a point", 1
    )
