"""The answer to "what are my chances?"."""

from dataclasses import dataclass

from gmtools import english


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

    @property
    def details(self) -> list[str]:
        """Sentences on each side's losses, and on how sure the figures are."""
        sides = ("attacker", self.attacker_losses), ("defender", self.defender_losses)
        losses = (
            f"On average the {side} loses "
            + english.join(f"{number:,.2f} {what}" for what, number in lost.items())
            + "."
            for side, lost in sides
            if lost
        )
        margin = (
            f"From {self.runs:,} battles: within {self.margin * 100:.1f} points, 19 times in 20."
        )
        return [*losses, margin if self.runs else "These figures are exact."]
