"""The numbers for combat by ratio."""

from dataclasses import dataclass


@dataclass(frozen=True)
class RatioRules:
    """Its fields are groups of values."""
