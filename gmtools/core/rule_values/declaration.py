"""How a number of the rules is declared."""

from dataclasses import dataclass, field
from fractions import Fraction
from typing import TypeVar

from gmtools import limits

T = TypeVar("T", int, bool, Fraction)
RULEBOOK, HOUSE = "rulebook", "house"


@dataclass(frozen=True)
class RuleValue:
    rule: str
    name: str
    default: int | bool | Fraction
    source: str
    meaning: str
    low: int
    high: int
    percent: bool


def value(
    rule: str,
    name: str,
    default: T,
    source: str,
    meaning: str,
    low: int = 0,
    high: int = limits.COUNT,
    percent: bool = False,
) -> T:
    """Declare a field of the rules, which the row called `name` on Rules can change."""
    declared = RuleValue(rule, name, default, source, meaning, low, high, percent)
    return field(default=default, metadata={"declared": declared})


def chance(rule: str, name: str, default: int, source: str, meaning: str) -> int:
    return value(rule, name, default, source, f"{meaning}, in percent", high=100, percent=True)


def one_in(rule: str, name: str, default: int, source: str, meaning: str) -> int:
    return value(rule, name, default, source, f"{meaning}: 1 in this many (0: never)", high=1000)


def fraction(
    rule: str,
    name: str,
    default: str,
    source: str,
    meaning: str,
    low: int = 0,
    percent: bool = False,
) -> Fraction:
    """A number that may have decimals, and is kept exact."""
    return value(rule, name, Fraction(default), source, meaning, low, percent=percent)
