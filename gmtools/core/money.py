"""Amounts: whole Industry Points, or shekels that are exact to two decimals (MG-01)."""

from decimal import MAX_PREC, ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from typing import NamedTuple

Money = int | Decimal
IP, SHEKEL = "IP", "₪"
_OF_ANY_SIZE = Context(prec=MAX_PREC, rounding=ROUND_HALF_UP)


def exact(amount: Money | Fraction) -> Money:
    """To the nearest hundredth, halves upward. A whole amount is an int."""
    if type(amount) is int:
        return amount
    if isinstance(amount, Fraction):
        amount = Decimal(amount.numerator) / Decimal(amount.denominator)
    rounded = Decimal(amount).quantize(Decimal("0.01"), context=_OF_ANY_SIZE)
    return int(rounded) if rounded == int(rounded) else rounded


def percent_of(amount: Money, percent: int) -> Money:
    return exact(Decimal(amount) * percent / 100)


def portion(amount: Money | Fraction, share: Fraction, places: int) -> Money:
    """That share of an amount, cut short at so many decimals."""
    return exact(Fraction(int(Fraction(amount) * share * 10**places), 10**places))


class Sum(NamedTuple):
    amount: Money
    currency: str

    def __str__(self) -> str:
        number = f"{exact(self.amount):,}"
        return number + SHEKEL if self.currency == SHEKEL else f"{number} {self.currency}".rstrip()
