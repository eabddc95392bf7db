"""Numbers as the working shows them."""

from fractions import Fraction

_STEP = Fraction(1, 2)
"""The stock thresholds are all multiples of it."""


def number(value: Fraction | int, places: int = 4) -> str:
    """`57.5`, with no more decimals than it has, nor than `places`."""
    return f"{float(value):,.{places}f}".rstrip("0").rstrip(".")


def percent(share: Fraction) -> str:
    return f"{number(share * 100, 2)}%"


def _short(value: Fraction) -> str:
    """Two decimals, or more where two would make it look like a threshold that it is not."""
    for places in (2, 4):
        if round(value, places) % _STEP or not value % _STEP:
            return number(value, places)
    return number(value, 8)


def ratio(ours: Fraction, theirs: Fraction) -> str:
    """`2.4:1` or `1:3`."""
    if not ours or not theirs:
        return "all to nothing" if ours else "nothing to all"
    return f"{_short(ours / theirs)}:1" if ours >= theirs else f"1:{_short(theirs / ours)}"
