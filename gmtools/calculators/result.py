"""The answer to "what are my chances?"."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Odds:
    """Probabilities from 0 to 1, and each side's expected losses by the name of what is lost.

    `margin` is half the width of the 95% interval after `runs` battles; both are 0 if exact.
    """

    attacker: float
    defender: float
    draw: float
    attacker_losses: dict[str, float]
    defender_losses: dict[str, float]
    runs: int = 0
    margin: float = 0.0
