"""The calls that ironcalc is trusted with: which functions, on which arguments.

Each rule leaves out whatever ironcalc, Excel and Calc are known to treat differently, such as text
that looks like a number, TRUE in a range, and wildcards. tests/hosts/test_proven.py tries every
rule against LibreOffice.
"""

import math
import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum
from functools import cached_property, lru_cache
from itertools import chain, pairwise
from typing import NamedTuple, TypeGuard

from gmtools.cells import Faulty, Value


class Blank(Enum):
    PASSED_ON = "an empty cell that a formula handed on, which Excel makes 0 and Calc keeps empty"


Scalar = Value | Blank


@dataclass(frozen=True, eq=False)
class Block:
    """A range's values, or an array's. Rows that are missing from its `shape` are empty."""

    rows: Sequence[Sequence[Scalar]]
    shape: tuple[int, int]
    is_range: bool

    @cached_property
    def values(self) -> list[Scalar]:
        return list(chain.from_iterable(self.rows))

    @cached_property
    def kinds(self) -> set[type]:
        return set(map(type, self.values))

    @cached_property
    def texts(self) -> set[str]:
        return {value for value in self.values if isinstance(value, str)}

    @cached_property
    def numbers(self) -> list[float]:
        return [value for value in self.values if is_number(value)]

    @cached_property
    def first_row(self) -> "Block":
        return Block(self.rows[:1], (1, self.shape[1]), self.is_range)

    @cached_property
    def first_column(self) -> "Block":
        return Block([row[:1] for row in self.rows], (self.shape[0], 1), self.is_range)


Argument = Scalar | Block
Test = Callable[[Argument], bool]
Check = Callable[[Sequence[Argument]], bool]
_CRITERION = re.compile(r"(<>|<=|>=|<|>|=|)(.*)", re.DOTALL)
_DECIMAL = re.compile(r"-?\d{1,9}(\.\d{1,6})?")
_WORDS = re.compile(r"[^\W\d_]([\w '’&,/-]*\w)?")
_LIKE_A_VALUE = re.compile(
    r"true$|false$|inf$|infinity$|nan$|(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec).*\d", re.I
)


def is_number(value: Argument) -> TypeGuard[float]:
    return isinstance(value, int | float) and not isinstance(value, bool) and abs(value) < 1e15


def _figure(value: Argument) -> bool:
    """What counts as a number in arithmetic."""
    return is_number(value) or isinstance(value, bool | Blank | None)


def _amount(value: Argument) -> float:
    return value if isinstance(value, int | float) else 0


def _whole(least: int, most: int = 1_048_576) -> Test:
    return lambda value: is_number(value) and value % 1 == 0 and least <= value <= most


def _positive(value: Argument) -> bool:
    return is_number(value) and value > 0


def _clear(one: float, other: float) -> bool:
    """Not so close that it matters how a program hides the noise of binary fractions."""
    return not 3e-16 * abs(one) < abs(one - other) < 1e-10 * abs(one)


def _sums_clearly(numbers: Sequence[float]) -> bool:
    """Programs differ on whether 0.1 + 0.2 - 0.3 is zero."""
    size = sum(map(abs, numbers))
    return all(n % 1 == 0 for n in numbers) or abs(sum(numbers)) > 1e-6 * size


def _rounds_clearly(number: float) -> bool:
    return abs(number) < 1e9 and _clear(number, round(number * 2) / 2)


@lru_cache(maxsize=65_536)
def _loosely(text: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text).casefold()))


def _match_clearly(one: str, other: str) -> bool:
    """Programs differ on accents, and on letter case outside English."""
    return one == other or (one + other).isascii() or _loosely(one) != _loosely(other)


def _text(value: Argument) -> bool:
    """What every program spells, and counts the letters of, alike."""
    if isinstance(value, str):
        return max(value, default="") < "\ud800" and len(value) < 10_000
    return value is None or _whole(-(10**9), 10**9)(value)


def _english(value: Argument) -> bool:
    return _text(value) and str(value).isascii()


def _words(value: Argument) -> TypeGuard[str]:
    """With no wildcard, and nothing that a program would take for a number or a date."""
    is_plain = isinstance(value, str) and len(value) < 250 and _WORDS.fullmatch(value)
    return bool(is_plain and not _LIKE_A_VALUE.match(str(value)))


def _plain(cells: Argument) -> TypeGuard[Block]:
    return isinstance(cells, Block) and not cells.kinds & {bool, Faulty, Blank}


def _addable(cells: Argument) -> TypeGuard[Block]:
    return isinstance(cells, Block) and not cells.kinds & {bool, Faulty}


def _each(*tests: Test, optional: int = 0) -> Check:
    def check(arguments: Sequence[Argument]) -> bool:
        fits = len(tests) - optional <= len(arguments) <= len(tests)
        return fits and all(test(a) for test, a in zip(tests, arguments, strict=False))

    return check


def _all(test: Test) -> Check:
    return lambda arguments: bool(arguments) and all(map(test, arguments))


def _numbers_in(arguments: Sequence[Argument]) -> list[float]:
    blocks = (a.numbers if isinstance(a, Block) else [_amount(a)] for a in arguments)
    return list(chain.from_iterable(blocks))


def _sum(arguments: Sequence[Argument]) -> bool:
    fits = all(_addable(a) or is_number(a) or a is Blank.PASSED_ON for a in arguments)
    return bool(arguments) and fits and _sums_clearly(_numbers_in(arguments))


def _statistic(arguments: Sequence[Argument]) -> bool:
    return all(_plain(a) or is_number(a) for a in arguments) and bool(_numbers_in(arguments))


def _products(arguments: Sequence[Argument]) -> bool:
    blocks = [a for a in arguments if _addable(a) and len(a.rows) == a.shape[0]]
    if len(blocks) < len(arguments) or len({block.shape for block in blocks}) != 1:
        return False
    rows = zip(*(block.values for block in blocks), strict=True)
    return _sums_clearly([math.prod(map(_amount, row)) for row in rows])


def _addition(sign: int) -> Check:
    def check(arguments: Sequence[Argument]) -> bool:
        one, other = map(_amount, arguments)
        is_exact = one == -sign * other
        return all(map(_figure, arguments)) and (is_exact or _sums_clearly([one, sign * other]))

    return check


def _power(arguments: Sequence[Argument]) -> bool:
    if _each(_positive, is_number)(arguments):
        return abs(math.log(_amount(arguments[0])) * _amount(arguments[1])) < 100
    return _each(is_number, _whole(1, 9))(arguments)


def _ordering(arguments: Sequence[Argument]) -> bool:
    fits = all(_figure(a) and not isinstance(a, bool) for a in arguments)
    return fits and _clear(*map(_amount, arguments))


def _equality(arguments: Sequence[Argument]) -> bool:
    match arguments:
        case str(one), str(other):
            return _match_clearly(one, other)
        case (str(text), other) | (other, str(text)):
            return other is None or is_number(other) or (other is Blank.PASSED_ON and bool(text))
    return all(isinstance(a, bool) for a in arguments) or _ordering(arguments)


def _not_just_under(number: float) -> bool:
    """ironcalc takes 0.29 * 100 down to 28, and Calc to 29."""
    return math.floor(number) == math.floor(round(number, 6))


def _rounding(to_nearest: bool) -> Check:
    def check(arguments: Sequence[Argument]) -> bool:
        if not _each(_figure, _whole(-6, 6))(arguments):
            return False
        scaled = _amount(arguments[0]) * 10 ** _amount(arguments[1])
        return _rounds_clearly(scaled) and (not to_nearest or _not_just_under(abs(scaled) + 0.5))

    return check


def _to_whole(value: Argument) -> bool:
    return _figure(value) and _rounds_clearly(_amount(value)) and _not_just_under(_amount(value))


def _to_multiple(arguments: Sequence[Argument]) -> bool:
    if not _each(lambda value: is_number(value) and value >= 0, _whole(1))(arguments):
        return False
    return _rounds_clearly(_amount(arguments[0]) / _amount(arguments[1]))


def _comparable(number: float, cells: Block) -> bool:
    has_numeral = any(text.strip()[:1] in set("0123456789+-.$€£(") for text in cells.texts)
    is_apart = all(other == number or not math.isclose(other, number) for other in cells.numbers)
    return _plain(cells) and is_apart and not has_numeral


def _findable(key: Argument, cells: Block) -> bool:
    """ironcalc finds 0 in an empty cell."""
    if is_number(key):
        return _comparable(key, cells) and (key != 0 or type(None) not in cells.kinds)
    return _plain(cells) and _words(key) and all(_match_clearly(key, t) for t in cells.texts)


def _criterion(cells: Argument, criterion: Argument) -> bool:
    if not (isinstance(cells, Block) and cells.is_range):
        return False
    if not isinstance(criterion, str) or not (parts := _CRITERION.fullmatch(criterion)):
        return _findable(criterion, cells)
    sign, rest = parts.groups()
    key = float(rest) if _DECIMAL.fullmatch(rest) else rest
    if sign in ("", "="):
        return _findable(key, cells)
    return sign != "<>" and is_number(key) and _comparable(key, cells)


def _criteria(arguments: Sequence[Argument]) -> bool:
    ranges, criteria = arguments[::2], arguments[1::2]
    shapes = {cells.shape for cells in ranges if isinstance(cells, Block)}
    fits = len(shapes) == 1 and len(ranges) == len(criteria)
    return fits and all(map(_criterion, ranges, criteria))


def _over_criteria(arguments: Sequence[Argument]) -> bool:
    """As SUMIFS has them. With one sign among the fractions, no choice of them cancels out."""
    match arguments:
        case Block(is_range=True) as cells, Block() as first, *_ if cells.shape == first.shape:
            numbers = cells.numbers
            is_clear = all(n % 1 == 0 for n in numbers) or min(numbers) >= 0
            return _plain(cells) and is_clear and _criteria(arguments[1:])
    return False


def _over_criterion(arguments: Sequence[Argument]) -> bool:
    """As SUMIF has them."""
    summed = arguments[2:] or arguments[:1]
    return len(arguments) in (2, 3) and _over_criteria([*summed, *arguments[:2]])


def _search(key: Argument, line: Block, is_exact: bool) -> bool:
    """A search for the nearest needs rising numbers, and nothing else."""
    rising = line.kinds <= {int, float} and all(a < b for a, b in pairwise(line.numbers))
    return _findable(key, line) and (is_exact or (rising and is_number(key)))


def _lookup(across: bool) -> Check:
    def check(arguments: Sequence[Argument]) -> bool:
        match arguments:
            case key, Block() as table, place, *mode if mode in ([], [True], [False]):
                line = table.first_row if across else table.first_column
                fits = _whole(1, table.shape[not across])(place) and Faulty not in table.kinds
                return fits and _search(key, line, mode == [False])
        return False

    return check


def _match(arguments: Sequence[Argument]) -> bool:
    match arguments:
        case key, Block() as line, *mode if 1 in line.shape and mode in ([], [0], [1]):
            return _search(key, line, mode == [0])
    return False


def _rank(arguments: Sequence[Argument]) -> bool:
    match arguments:
        case number, Block(is_range=True) as cells, *order if order in ([], [0], [1]):
            return is_number(number) and number in cells.numbers and _findable(number, cells)
    return False


def _nth(arguments: Sequence[Argument]) -> bool:
    match arguments:
        case cells, place if _plain(cells):
            return _whole(1, len(cells.numbers))(place)
    return False


def _truth(value: Argument) -> bool:
    return isinstance(value, bool) or is_number(value)


def _filled_text(value: Argument) -> bool:
    return isinstance(value, str) and _text(value) and value != ""


def _search_for_words(arguments: Sequence[Argument]) -> bool:
    return _each(_words, _english)(arguments) and _english(arguments[0])


class Rule(NamedTuple):
    """`takes` has `r` for a range and `v` for one value. What follows a `|` repeats.

    `error` is the one error that the call may end in.
    """

    takes: str
    check: Check
    error: str = ""

    def takes_range(self, place: int) -> bool:
        first, _, rest = self.takes.partition("|")
        kinds = first + rest * (place + 1)
        return kinds[place : place + 1] == "r"


def _rules(names: str, takes: str, check: Check, error: str = "") -> dict[str, Rule]:
    return dict.fromkeys(names.split(), Rule(takes, check, error))


RULES = {
    **_rules("+", "vv", _addition(1)),
    **_rules("-", "vv", _addition(-1)),
    **_rules("* /", "vv", _all(_figure), "#DIV/0!"),
    **_rules("negative % ABS SIGN", "v", _each(_figure)),
    **_rules("^ POWER", "vv", _power),
    **_rules("SQRT LN LOG10", "v", _each(_positive)),
    **_rules("EXP", "v", _each(is_number)),
    **_rules("MOD QUOTIENT", "vv", _each(_whole(-(10**9), 10**9), _whole(1))),
    **_rules("INT TRUNC", "v", _each(_to_whole)),
    **_rules("ROUND", "vv", _rounding(to_nearest=True)),
    **_rules("ROUNDUP ROUNDDOWN", "vv", _rounding(to_nearest=False)),
    **_rules("CEILING FLOOR", "vv", _to_multiple),
    **_rules("= <>", "vv", _equality),
    **_rules("< > <= >=", "vv", _ordering),
    **_rules("AND OR", "|v", _all(_truth)),
    **_rules("NOT", "v", _each(_truth)),
    **_rules("SUM", "|r", _sum),
    **_rules("AVERAGE", "|r", lambda arguments: _statistic(arguments) and _sum(arguments)),
    **_rules("MIN MAX MEDIAN", "|r", _statistic),
    **_rules("COUNT COUNTA", "|r", _all(lambda cells: _plain(cells) and cells.is_range)),
    **_rules("SUMPRODUCT", "|r", _products),
    **_rules("LARGE SMALL", "rv", _nth),
    **_rules("RANK RANK.EQ", "vrv", _rank),
    **_rules("COUNTIF", "rv", lambda arguments: len(arguments) == 2 and _criteria(arguments)),
    **_rules("COUNTIFS", "|rv", _criteria),
    **_rules("SUMIF AVERAGEIF", "rvr", _over_criterion, "#DIV/0!"),
    **_rules("SUMIFS AVERAGEIFS MAXIFS MINIFS", "r|rv", _over_criteria, "#DIV/0!"),
    **_rules("VLOOKUP", "vrvv", _lookup(across=False), "#N/A"),
    **_rules("HLOOKUP", "vrvv", _lookup(across=True), "#N/A"),
    **_rules("MATCH", "vrv", _match, "#N/A"),
    **_rules("& CONCATENATE CONCAT", "|v", _all(_text)),
    **_rules("LEN", "v", _each(_text)),
    **_rules("UPPER LOWER", "v", _each(_english)),
    **_rules("LEFT RIGHT", "vv", _each(_text, _whole(0), optional=1)),
    **_rules("MID", "vvv", _each(_text, _whole(1), _whole(0))),
    **_rules("SUBSTITUTE", "vvv", _each(_text, _filled_text, _text)),
    **_rules("SEARCH FIND", "vv", _search_for_words, "#VALUE!"),
}
OVER_ARRAYS = frozenset({
    *("+", "-", "*", "/", "negative", "=", "<>", "<", ">", "<=", ">="),
    *("COUNTIF", "COUNTIFS", "SUMIF", "SUMIFS", "LEN", "SEARCH", "FIND", "ISNUMBER", "ISTEXT"),
})  # fmt: skip
"""Given an array for one value, these give an array of results, as inside SUMPRODUCT."""
