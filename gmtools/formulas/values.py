"""The values of formulas, and Excel's rules for converting, comparing and calculating them.

Numbers are decimals of 28 digits, of which 15 count when they are compared, rounded or stored.
So 0.1 + 0.2 is 0.3, and 1 / 3 * 3 is 1.
"""

import operator
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import lru_cache

from gmtools import limits
from gmtools.names import fold, tidy
from gmtools.problems import quote

Scalar = Decimal | str | bool | None
"""None is a blank cell."""
ZERO, ONE = Decimal(0), Decimal(1)
_FIFTEEN_DIGITS = Context(prec=15, rounding=ROUND_HALF_UP)
_LARGEST_POWER = 307
_PLAIN = 10**15
"""A whole number below this has no digit to round away."""
_NUMERAL = re.compile(
    r"([-+]?(?:[0-9]{1,3}(?:,[0-9]{3})+|[0-9]+|(?=\.[0-9]))(?:\.[0-9]*)?"
    r"(?:e[-+]?[0-9]{1,2})?) ?(%?)",
    re.IGNORECASE,
)
_FLAGS: dict[str, Scalar] = {"yes": True, "no": False}
_TRUTHS = {"true": True, "yes": True, "false": False, "no": False}
EMPTY_LIST = "-"
"""A comma list with nothing left in it, where a blank would stand for the stat's Start."""


@dataclass(frozen=True, slots=True)
class Cells:
    """A range, row by row."""

    rows: tuple[tuple[Scalar, ...], ...]

    def __iter__(self) -> Iterator[Scalar]:
        return (cell for row in self.rows for cell in row)

    def __len__(self) -> int:
        return sum(map(len, self.rows))


Value = Scalar | Cells


class Fault(Exception):
    """What is wrong with a formula. `at` is the place in its text, counted from 0."""

    def __init__(self, message: str, at: int | None = None) -> None:
        super().__init__(message)
        self.message, self.at = message, at


class NotFound(Fault):
    """Excel's #N/A."""


class OverLimit(Fault):
    """Too much work. IFERROR does not catch it."""


def rounded(value: Decimal) -> Decimal:
    """To the 15 digits that Excel keeps."""
    return _FIFTEEN_DIGITS.plus(value)


def from_cell(value: str | float | bool | None) -> Scalar:
    """A cell's value. A number that was typed into a cell of Text format is a number."""
    if isinstance(value, str):
        found = numeral(words := tidy(value))
        return words or None if found is None else found
    return value if value is None or isinstance(value, bool) else rounded(Decimal(repr(value)))


def to_cell(value: Scalar) -> str | int | float | bool | None:
    """The reverse of `from_cell`."""
    if not isinstance(value, Decimal):
        return None if value == "" else value
    if (whole := int(value)) == value and abs(whole) < _PLAIN:
        return whole
    whole = int(value := rounded(value))
    return whole if value == whole and value.adjusted() < 15 else float(value)


@lru_cache(maxsize=4096)
def numeral(words: str) -> Decimal | None:
    """The number that a text spells, such as `1,200` or `5%`, if it spells one."""
    if match := _NUMERAL.fullmatch(words.strip()):
        return Decimal(match[1].replace(",", "")) / (100 if match[2] else 1)
    return None


def scalar(value: Value) -> Scalar:
    """A range of one cell is that cell."""
    if not isinstance(value, Cells):
        return value
    if len(value) != 1:
        raise Fault("this takes one value, and is given a range. Use SUM, INDEX or a lookup")
    return value.rows[0][0]


def as_range(value: Value) -> Cells:
    return value if isinstance(value, Cells) else Cells(((value,),))


def column(cells: Iterable[Scalar]) -> Cells:
    return Cells(tuple((cell,) for cell in cells))


def number(value: Value) -> Decimal:
    """A blank is 0, and TRUE is 1."""
    if isinstance(value, Decimal):
        return value
    if not isinstance(value := scalar(value), str):
        return Decimal(value or 0)
    if (found := numeral(value)) is None:
        raise Fault(f"{quote(value)} is not a number")
    return found


def whole(value: Value) -> int:
    """A count or a position, without its decimals."""
    return int(rounded(number(value)))


def text(value: Value) -> str:
    """As `&` joins it."""
    value = scalar(value)
    if isinstance(value, Decimal):
        value = rounded(value).normalize()
        plain = f"{value + 0:f}"
        return plain if len(plain.lstrip("-")) <= 21 else f"{value:E}"
    return str(value).upper() if isinstance(value, bool) else value or ""


def truth(value: Value) -> bool:
    """Any number but 0 is true. So is `yes`, which is how a GM fills a column of flags."""
    if not isinstance(value := scalar(value), str):
        return bool(value)
    if value.casefold() not in _TRUTHS:
        raise Fault(f"{quote(value)} is neither true nor false. Compare it with =")
    return _TRUTHS[value.casefold()]


def is_a_truth(value: Scalar) -> bool:
    """Whether a cell that is not blank can stand for one."""
    return value.casefold() in _TRUTHS if isinstance(value, str) else value is not None


def shown(value: Value) -> str:
    """As a log or a story gives it: `1,200.5`, `yes`, or the text."""
    if isinstance(value, Cells):
        return "a range"
    if isinstance(value, Decimal):
        if (whole := int(value)) == value and abs(whole) < _PLAIN:
            return f"{whole:,}"
        short = round(value, 4) if -4 < value.adjusted() < 15 else rounded(value)
        return f"{short.normalize() + 0:,f}"
    return ("no", "yes")[value] if isinstance(value, bool) else value or ""


def items(value: Scalar) -> list[str]:
    """The entries of a comma list."""
    pieces = map(tidy, re.split("[,;]", text(value)))
    return [piece for piece in pieces if piece not in ("", EMPTY_LIST)]


def has(listed: Scalar, wanted: Scalar) -> bool:
    """Whether a comma list holds every entry of another. Any list holds a blank."""
    return set(map(fold, items(wanted))) <= set(map(fold, items(listed)))


def limited(value: Value) -> Value:
    """Raises Fault for a number or a text that has grown past Excel's limit or ours.

    A number too small for Excel is 0, as it is there.
    """
    if isinstance(value, Decimal):
        if (power := value.adjusted()) > _LARGEST_POWER or not value.is_finite():
            raise Fault("the result is too large a number")
        return ZERO if power < -_LARGEST_POWER else value
    if isinstance(value, str) and len(value) > limits.FORMULA_TEXT:
        raise OverLimit(f"the result is over the limit of {limits.FORMULA_TEXT:,} characters")
    return value


def sort_key(value: Scalar, other: Scalar = None) -> tuple[int, Decimal | str]:
    """Numbers come before text, and text before truths. A blank is like the `other` value."""
    if value is None:
        value = "" if isinstance(other, str) else False if isinstance(other, bool) else ZERO
    if isinstance(value, Decimal):
        return 0, rounded(value)
    return (1, value.casefold()) if isinstance(value, str) else (2, Decimal(value))


def _comparison(holds: Callable[..., bool]) -> Callable[[Value, Value], Value]:
    def compare(left: Value, right: Value) -> bool:
        if type(left) is Decimal and type(right) is Decimal:
            return holds(rounded(left), rounded(right))
        one, other = scalar(left), scalar(right)
        if isinstance(one, bool) != isinstance(other, bool):  # A log shows TRUE as yes.
            one, other = (
                _FLAGS.get(x.casefold(), x) if type(x) is str else x for x in (one, other)
            )
        return holds(sort_key(one, other), sort_key(other, one))

    return compare


def add(left: Value, right: Value) -> Decimal:
    """What is left of two equal numbers past their 20th digit is nothing."""
    one = number(left)
    total = one + number(right)
    return total if total.adjusted() > one.adjusted() - 20 else ZERO


def divide(left: Value, right: Value) -> Decimal:
    one, other = number(left), number(right)
    if not other:
        raise Fault("this divides by zero. Use IFERROR, or MAX(1, …) below the line")
    return one / other


def power(left: Value, right: Value) -> Decimal:
    return number(left) ** rounded(number(right))


COMPARISONS = {
    "=": _comparison(operator.eq),
    "<>": _comparison(operator.ne),
    "<": _comparison(operator.lt),
    ">": _comparison(operator.gt),
    "<=": _comparison(operator.le),
    ">=": _comparison(operator.ge),
}
OPERATORS: dict[str, Callable[[Value, Value], Value]] = {
    "+": add,
    "-": lambda left, right: add(left, -number(right)),
    "*": lambda left, right: limited(number(left) * number(right)),
    "/": lambda left, right: limited(divide(left, right)),
    "^": lambda left, right: limited(power(left, right)),
    "&": lambda left, right: limited(text(left) + text(right)),
    **COMPARISONS,
}
