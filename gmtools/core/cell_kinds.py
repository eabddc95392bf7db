"""The kinds of value in a cell: how each is read as people type it, and how it is written."""

import math
import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from enum import StrEnum
from fractions import Fraction
from typing import Generic, TypeVar

from gmtools import english, limits
from gmtools.core.money import Money, exact
from gmtools.names import closest, squeeze, tidy
from gmtools.problems import Unreadable, quote

T = TypeVar("T")
E = TypeVar("E", bound=StrEnum)
Typed = str | int | float | bool

_NUMBER = re.compile(
    r"[₪$]?\s?(?P<sign>[-+]?)\s?[₪$]?\s?"
    r"(?P<whole>\d{1,3}(?:[, ']\d{3})+|\d{1,15})(?:(?P<mark>[.,])(?P<part>\d{1,15}))?"
    r"\s?(?P<unit>%|₪|ip|ips|shekels?)?"
)
_PIXELS = re.compile(r"-?\d{1,9}(?:\.\d+)?")
_BETWEEN = re.compile(r"px|[xy×=:,;/|&()\[\]\s，；]|and", re.IGNORECASE)
_YES = {"yes", "y", "true", "on", "x", "1", "secret", "✓", "✔"}
_NO = {"no", "n", "false", "off", "0", "-", "public"}
_NOTHING = re.compile(r"(?i)\s*[₪$]?\s*(?:[-–—−]{1,3}|n/a|n\.a\.?)\s*")
_NO_FIGURE = re.compile(r"(?i)\s*(?:none|nil|na)\s*")


def is_nothing(value: object) -> bool:
    """Whether a cell has a dash or n/a in place of a value."""
    return isinstance(value, str) and len(value) < 9 and bool(_NOTHING.fullmatch(value))


class Kind(Generic[T]):
    """`blank` is what an empty cell stands for."""

    blank: T
    percent = False

    def read(self, value: Typed) -> T:
        raise NotImplementedError

    def write(self, value: T) -> Typed | None:
        raise NotImplementedError

    def says_nothing(self, value: object) -> bool:
        """Whether the cell holds a mark such as n/a, which is read as `nothing`."""
        is_a_word = isinstance(value, str) and isinstance(self, NUMERIC)
        return is_nothing(value) or (is_a_word and bool(_NO_FIGURE.fullmatch(str(value))))

    @property
    def nothing(self) -> T:
        return self.blank

    def choices(self) -> Sequence[str]:
        """The entries of the column's dropdown."""
        return ()

    def from_percent(self, number: float) -> Typed:
        """What is read, if this kind takes a `percent`, from a cell that shows `number`%."""
        return number


def as_text(value: Typed) -> str:
    """A cell as it shows: a nation called 1984 is not `1984.0`."""
    if isinstance(value, str):
        return str(value)
    if isinstance(value, bool):
        return "TRUE" if value else "FALSE"
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def fit(text: str) -> str:
    """`text`, cut short if no cell could hold it."""
    if len(text) <= limits.LONGEST_TEXT // 2:
        return text
    units = text.encode("utf-16-le", "surrogatepass")
    if len(units) <= 2 * limits.LONGEST_TEXT:
        return text
    return units[: 2 * (limits.LONGEST_TEXT - 1)].decode("utf-16-le", "ignore") + "…"


class Text(Kind[str]):
    """One line, with stray spaces tidied away."""

    blank = ""

    def read(self, value: Typed) -> str:
        return tidy(as_text(value))

    def write(self, value: str) -> Typed | None:
        return fit(value) or None


class Prose(Text):
    """Text that keeps its line breaks."""

    def read(self, value: Typed) -> str:
        return as_text(value).strip()

    def says_nothing(self, value: object) -> bool:
        return False


class AnyValue(Kind[Typed | None]):
    """A number, a text or a truth, as it is."""

    blank = None

    def read(self, value: Typed) -> Typed:
        return value

    def says_nothing(self, value: object) -> bool:
        return False

    def write(self, value: Typed | None) -> Typed | None:
        return fit(value) if isinstance(value, str) else value


class Names(Kind[tuple[str, ...]]):
    blank = ()

    def read(self, value: Typed) -> tuple[str, ...]:
        return tuple(filter(None, map(tidy, re.split(r"[,;\n，、]", as_text(value)))))

    def write(self, value: tuple[str, ...]) -> Typed | None:
        return fit(", ".join(value)) or None


def read_number(value: Typed, *, percent: bool = False) -> float:
    """A number as people type it, such as 1,200 or 300₪. Raises Unreadable."""
    if not isinstance(value, str | bool) and math.isfinite(value):
        return value
    text = tidy(as_text(value))
    match = _NUMBER.fullmatch(re.sub("[−–]", "-", unicodedata.normalize("NFKC", text).casefold()))
    if not match or (match["unit"] == "%" and not percent):
        raise Unreadable(f"{quote(text)} is not a number. Write it in digits, such as 3.")
    whole, part = re.sub(r"\D", "", match["whole"]), match["part"] or "0"
    if len(part) == 3 and len(whole) <= 3 and int(whole):
        raise Unreadable(
            f"{quote(text)} could be {whole}{part} or a decimal. Write it with no separator."
        )
    return float(f"{match['sign']}{whole}.{part}")


@dataclass(frozen=True)
class Whole(Kind[T]):
    blank: T
    low: int = 0
    high: int = limits.COUNT
    percent: bool = False

    def read(self, value: Typed) -> T:
        number = read_number(value, percent=self.percent)
        whole = round(number)
        if abs(number - whole) > 1e-9:
            raise Unreadable(f"{number:g} is not a whole number. Round it up or down.")
        if whole < self.low:
            what = "negative" if self.low == 0 else "too low"
            raise Unreadable(f"{whole} is {what}. Write {self.low} or more.")
        if whole > self.high:
            raise Unreadable(f"{whole:,} is over the limit. Write {self.high:,} or less.")
        return whole  # type: ignore[return-value]  # T is int, or int | None.

    def write(self, value: T) -> Typed | None:
        return value if isinstance(value, int) else None


class Level(Whole[int | None]):
    """A count for which a blank is the usual one, while a dash is none at all."""

    @property
    def nothing(self) -> int:
        return 0


@dataclass(frozen=True)
class Amount(Kind[T]):
    """Money, exact to two decimals."""

    blank: T

    @property
    def nothing(self) -> T:
        return self.blank or self.read(0)

    def read(self, value: Typed) -> T:
        number = read_number(value)
        if not 0 <= number <= limits.MONEY:
            raise Unreadable(
                f"{number:g} is {'negative' if number < 0 else 'too large'}. Write from 0 to"
                f" {limits.MONEY:,}."
            )
        return exact(Decimal(repr(round(number, 6))))  # type: ignore[return-value]  # T is Money.

    def write(self, value: T) -> Typed | None:
        return _plain(Fraction(value)) if isinstance(value, int | Decimal) else None


@dataclass(frozen=True)
class Exact(Kind[Fraction]):
    """A number that may have decimals, such as a quality of 1.25."""

    blank: Fraction
    low: int = 0
    percent: bool = False

    def read(self, value: Typed) -> Fraction:
        number = Fraction(repr(round(read_number(value, percent=self.percent), 6)))
        if not self.low <= number <= limits.COUNT:
            raise Unreadable(
                f"{float(number):g} is out of range. Write from {self.low} to {limits.COUNT:,}."
            )
        return number

    def write(self, value: Fraction) -> Typed | None:
        return _plain(value)


def _plain(number: Fraction) -> int | float:
    return int(number) if number.denominator == 1 else float(number)


@dataclass(frozen=True)
class Degrees(Kind[float | None]):
    """A latitude or a longitude."""

    limit: int
    blank: float | None = None

    def read(self, value: Typed) -> float:
        text = tidy(as_text(value)).replace("−", "-").replace(",", ".").removesuffix("°")
        if not re.fullmatch(r"[-+]?\d+(\.\d+)?", text) or abs(float(text)) > self.limit:
            raise Unreadable(f"{quote(text)} is not a number from -{self.limit} to {self.limit}.")
        return float(text)

    def write(self, value: float | None) -> Typed | None:
        return value


class Points(Kind[tuple[tuple[int, int], ...]]):
    """Pairs of numbers, however they are set apart: `120,45; 300,88` or `(120, 45) (300, 88)`."""

    blank = ()

    def read(self, value: Typed) -> tuple[tuple[int, int], ...]:
        text = as_text(value)
        if not isinstance(value, str):
            raise Unreadable(
                f"{text} is one number, perhaps because the spreadsheet took the comma for part of"
                " it. Write the point in brackets, such as (120, 450)."
            )
        groups = [_BETWEEN.sub(" ", group).split() for group in text.split(";")]
        words = [word for group in groups for word in group]
        paired = all(len(group) % 2 == 0 for group in groups) or all(len(g) < 2 for g in groups)
        if not words or len(words) % 2 or not paired or not all(map(_PIXELS.fullmatch, words)):
            raise Unreadable(
                f"{quote(text)} is not a list of points. Give each as pixels across and down, such"
                " as 120,45; 300,88."
            )
        numbers = [int(float(word)) for word in words]
        return tuple(zip(numbers[::2], numbers[1::2], strict=True))


@dataclass(frozen=True)
class Flag(Kind[bool]):
    """With `spelt_out`, a no is written as such and not left blank."""

    blank: bool = False
    spelt_out: bool = False

    @property
    def nothing(self) -> bool:
        return False

    def read(self, value: Typed) -> bool:
        word = tidy(as_text(value)).casefold()
        if word not in _YES | _NO:
            raise Unreadable(
                f"{quote(as_text(value))} is neither yes nor no. Write one of the two."
            )
        return word in _YES

    def write(self, value: bool) -> Typed | None:
        return "yes" if value else "no" if self.spelt_out else None

    def choices(self) -> Sequence[str]:
        return ("yes", "no")


@dataclass(frozen=True)
class Choice(Kind[E]):
    blank: E
    aliases: Mapping[str, E] = field(default_factory=dict)
    unlisted: tuple[E, ...] = ()
    """Read and written, but left out of the dropdown, which holds only 255 characters."""

    def read(self, value: Typed) -> E:
        text = as_text(value)
        for spelling, member in (*((m.value, m) for m in type(self.blank)), *self.aliases.items()):
            if squeeze(spelling) == squeeze(text):
                return member
        near = closest(text, self.choices())
        advice = f"Did you mean {near}?" if near else f"Use {english.join(self.choices(), 'or')}."
        raise Unreadable(f"{quote(text)} is not one of the choices here. {advice}")

    def write(self, value: E) -> Typed | None:
        return value.value

    def choices(self) -> Sequence[str]:
        return [member.value for member in type(self.blank) if member not in self.unlisted]


TEXT, PROSE, NAMES, FLAG, POINTS = Text(), Prose(), Names(), Flag(), Points()
ANY = AnyValue()
COUNT: Whole[int] = Whole(0)
SIGNED: Whole[int] = Whole(0, -limits.COUNT)
OPTIONAL_COUNT: Whole[int | None] = Whole(None)
LEVEL = Level(None)
AMOUNT: Amount[Money] = Amount(0)
NUMERIC = (Whole, Amount, Exact, Degrees)


def text_of(value: Typed | None) -> str:
    """A cell as tidy text, which is the same whichever program saved it."""
    if isinstance(value, str):
        return value if value.isalnum() else tidy(value)
    return "" if value is None else as_text(round(value, 9) if isinstance(value, float) else value)
