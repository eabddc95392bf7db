"""Excel's functions of arithmetic, logic, text, rounding and lookup.

A signature is what Help shows, and the last word of each parameter says how it is converted.
"""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from decimal import ROUND_CEILING, ROUND_DOWN, ROUND_FLOOR, ROUND_HALF_UP, ROUND_UP, Decimal
from functools import cached_property, partial
from statistics import median
from typing import Any

from gmtools import limits
from gmtools.formulas import values as v
from gmtools.formulas.lookups import (
    counted,
    index,
    lookup,
    meets,
    picked,
    position,
    side_by_side,
    turned,
    vlookup,
    xlookup,
)
from gmtools.formulas.values import ONE, ZERO, Cells, Fault, NotFound, Scalar, Value, rounded
from gmtools.problems import quote


@dataclass(frozen=True)
class Function:
    """`work` is None for one that the compiler builds itself, since it skips some arguments."""

    signature: str
    work: Callable[..., Any] | None = None
    meaning: str = ""
    """For Help, of one that Excel does not have."""

    @property
    def name(self) -> str:
        return self.signature.partition("(")[0]

    @cached_property
    def parameters(self) -> list[str]:
        return list(filter(None, self.signature.partition("(")[2][:-1].split(", ")))

    def check_count(self, count: int) -> None:
        named = [each for each in self.parameters if each != "…"]
        least = sum(not each.startswith("[") for each in named)
        if count < least or (count > len(named) and named == self.parameters):
            amiss = "few" if count < least else "many"
            raise Fault(f"{self.name} is given too {amiss} values. Write {self.signature}")

    def converters(self, count: int) -> list[Callable[[Value], Any]]:
        """One for each argument. Those past the last parameter are passed on as they are."""
        words = [each.strip("[]").split()[-1] for each in self.parameters] + ["…"] * count
        return [_CONVERTERS.get(word, _unchanged) for word in words[:count]]


def _unchanged(value: Value) -> Value:
    return value


_CONVERTERS: dict[str, Callable[[Value], Any]] = {
    **dict.fromkeys(("number", "step", "base", "divisor", "power"), v.number),
    **dict.fromkeys(("digits", "count", "row", "column", "start", "rank", "mode"), v.whole),
    **dict.fromkeys(("text", "format", "separator"), v.text),
    **dict.fromkeys(("condition", "sorted"), v.truth),
    **dict.fromkeys(("value", "list", "entry", "criterion"), v.scalar),
    "range": v.as_range,
}


def _numbers(given: Sequence[Value]) -> list[Decimal]:
    """In a range only the numbers count."""
    return [
        v.number(cell)
        for each in given
        for cell in (each if isinstance(each, Cells) else (each,))
        if isinstance(cell, Decimal) or not isinstance(each, Cells)
    ]


def _of_numbers(work: Callable[[list[Decimal]], Any]) -> Callable[..., Any]:
    return lambda *given: work(_numbers(given))


def _flat(given: Sequence[Value]) -> Iterator[Scalar]:
    return (cell for each in given for cell in v.as_range(each))


def _truths(given: Sequence[Value]) -> list[bool]:
    """In a range, blanks and other text than a truth do not count."""
    found = [
        v.truth(cell)
        for each in given
        for cell in v.as_range(each)
        if not isinstance(each, Cells) or v.is_a_truth(cell)
    ]
    if not found:
        raise Fault("the range holds nothing that is true or false")
    return found


def total(numbers: Sequence[Decimal]) -> Decimal:
    """Their sum, as `+` would give it."""
    found = ZERO
    for each in numbers:
        found = v.add(found, each)
    return found


def _to_multiple(mode: str, number: Decimal, step: Decimal = ONE) -> Decimal:
    return rounded(number / step).to_integral_value(mode) * step if step else ZERO


def _to_step(mode: str, number: Decimal, step: Decimal = ONE) -> Decimal:
    if number and not step and mode == ROUND_FLOOR:
        raise Fault("a step of 0 divides by zero")
    if (number > 0 > step) or (mode == ROUND_HALF_UP and number * step < 0):
        raise Fault("the number and its step have different signs")
    return _to_multiple(mode, number, step)


def _round(mode: str, number: Decimal, digits: int = 0) -> Decimal:
    return _to_multiple(mode, number, ONE.scaleb(-max(-400, min(digits, 400))))


def _remainder(number: Decimal, divisor: Decimal) -> Decimal:
    return v.add(number, -divisor * rounded(v.divide(number, divisor)).__floor__())


def _ranked(from_the_top: bool, cells: Cells, rank: int) -> Decimal:
    numbers = sorted(_numbers([cells]), reverse=from_the_top)
    if not 0 < rank <= len(numbers):
        raise Fault(f"the range has no number of rank {rank}")
    return numbers[rank - 1]


def _find(wanted: str, within: str, start: int = 1) -> int:
    if (at := within.find(wanted, counted(start, 1) - 1)) < 0:
        raise Fault(f"{quote(wanted)} is not in {quote(within)}")
    return at + 1


def _search(wanted: str, within: str, start: int = 1) -> int:
    """Whatever the case, and with wildcards. Each run between stars is found after the last."""
    at, first = counted(start, 1) - 1, None
    for run in re.findall(r"(?s)(?:~[*?~]|[^*])*", wanted):
        signs = re.findall(r"(?s)~[*?~]|.", run)
        pattern = "".join("." if sign == "?" else re.escape(sign[-1]) for sign in signs)
        match = re.compile(pattern, re.IGNORECASE | re.DOTALL).search(within, min(at, len(within)))
        if not match or at > len(within):
            raise Fault(f"{quote(wanted)} is not in {quote(within)}")
        at, first = match.end(), first or match.start() + 1
    return first or start


def _substitute(words: str, old: str, new: str, count: int | None = None) -> str:
    pieces = words.split(old) if old else [words]
    if count is None:
        return _repeatable(new, len(pieces) - 1).join(pieces)
    head, tail = pieces[: counted(count, 1)], pieces[count:]
    return old.join(head) + new + old.join(tail) if tail else words


def _repeatable(words: str, count: int) -> str:
    v.limited(words * min(count, 1 + limits.FORMULA_TEXT // max(1, len(words))))
    return words


def _formatted(number: Decimal, pattern: str) -> str:
    match = re.fullmatch(r"([^0#]*+)([#,]*)(0*)(?:(\.0{0,15})(#{0,15}))?([^0#]*)", pattern)
    if not match or not (match[2] or match[3]):
        raise Fault('TEXT knows formats of numbers, such as "0.0", "#,##0" or "0%"')
    before, grouping, zeros, decimals, spare, after = match.groups("")
    digits = len(decimals[1:] + spare)
    number = _round(ROUND_HALF_UP, number * (100 if "%" in pattern else 1), digits)
    whole, _, part = f"{abs(number):.{digits}f}".partition(".")
    whole = f"{int(whole):0{len(zeros)}{',' * (',' in grouping)}}" if zeros or int(whole) else ""
    part = decimals[:1] + part.rstrip("0").ljust(len(decimals[1:]), "0")
    return f"{'-' * (number < 0)}{before}{whole}{part}{after}"


def _among(work: Callable[[list[Decimal]], Any], cells: Cells, *pairs: Value) -> Any:
    return work([cell for cell in picked(cells, *pairs) if isinstance(cell, Decimal)])


def _among_one(
    work: Callable[[list[Decimal]], Any],
    cells: Cells,
    criterion: Scalar,
    amounts: Cells | None = None,
) -> Any:
    test, pairs = meets(criterion), zip(cells, amounts or cells, strict=False)
    return work([n for cell, n in pairs if isinstance(n, Decimal) and test(cell)])


def _average(numbers: list[Decimal]) -> Decimal:
    return v.divide(total(numbers), Decimal(len(numbers)))


def _sum_of_products(*ranges: Value) -> Decimal:
    rows = (row for row in side_by_side(*ranges) if all(isinstance(x, Decimal) for x in row))
    return total([math.prod(map(v.number, row), start=ONE) for row in rows])


def _text_join(separator: str, skips_blanks: bool, *given: Value) -> str:
    pieces = [piece for piece in map(v.text, _flat(given)) if piece or not skips_blanks]
    return _repeatable(separator, len(pieces) - 1).join(pieces)


def _not_available() -> None:
    raise NotFound("the formula gives #N/A")


_Works = dict[str, Callable[..., Any] | None]
_LOGIC: _Works = {
    "IF(condition, then, [otherwise])": None,
    "IFS(condition, then, …)": None,
    "SWITCH(value, case, then, …)": None,
    "CHOOSE(count, first, …)": None,
    "IFERROR(value, otherwise)": None,
    "IFNA(value, otherwise)": None,
    "ISERROR(value)": None,
    "ISNA(value)": None,
    "ISNUMBER(value)": None,
    "AND(conditions, …)": lambda *a: all(_truths(a)),
    "OR(conditions, …)": lambda *a: any(_truths(a)),
    "XOR(conditions, …)": lambda *a: sum(_truths(a)) % 2 == 1,
    "NOT(condition)": lambda holds: not holds,
    "TRUE()": lambda: True,
    "FALSE()": lambda: False,
    "NA()": _not_available,
    "ISBLANK(value)": None,
    "ISTEXT(value)": None,
    "ISEVEN(count)": lambda n: n % 2 == 0,
    "ISODD(count)": lambda n: n % 2 == 1,
    "N(value)": lambda x: 0 if isinstance(x, str) else v.number(x),
}
_ARITHMETIC: _Works = {
    "SUM(numbers, …)": _of_numbers(total),
    "PRODUCT(numbers, …)": _of_numbers(lambda n: math.prod(n) if n else 0),
    "MIN(numbers, …)": _of_numbers(partial(min, default=ZERO)),
    "MAX(numbers, …)": _of_numbers(partial(max, default=ZERO)),
    "AVERAGE(numbers, …)": _of_numbers(_average),
    "MEDIAN(numbers, …)": _of_numbers(median),
    "COUNT(values, …)": None,
    "COUNTA(values, …)": None,
    "COUNTIF(range, criterion)": lambda cells, c: sum(map(meets(c), cells)),
    "COUNTIFS(range, criterion, …)": lambda *pairs: len(picked(pairs[0], *pairs)),
    "SUMIF(range, criterion, [sum range])": partial(_among_one, total),
    "SUMIFS(sum range, range, criterion, …)": partial(_among, total),
    "AVERAGEIF(range, criterion, [average range])": partial(_among_one, _average),
    "SUMPRODUCT(range, …)": _sum_of_products,
    "LARGE(range, rank)": partial(_ranked, True),
    "SMALL(range, rank)": partial(_ranked, False),
    "ABS(number)": abs,
    "SIGN(number)": lambda n: (n > 0) - (n < 0),
    "MOD(number, divisor)": _remainder,
    "QUOTIENT(number, divisor)": lambda n, d: v.whole(v.divide(n, d)),
    "POWER(number, power)": v.power,
    "SQRT(number)": Decimal.sqrt,
    "EXP(number)": Decimal.exp,
    "LN(number)": Decimal.ln,
    "LOG(number, [base])": lambda n, base=Decimal(10): v.divide(n.ln(), v.limited(base.ln())),
    "LOG10(number)": Decimal.log10,
    "PI()": lambda: math.pi,
    "SIN(number)": math.sin,
    "COS(number)": math.cos,
    "TANH(number)": math.tanh,
    "FACT(count)": lambda n: math.factorial(min(n, 171)),
    "ROUND(number, [digits])": partial(_round, ROUND_HALF_UP),
    "ROUNDUP(number, [digits])": partial(_round, ROUND_UP),
    "ROUNDDOWN(number, [digits])": partial(_round, ROUND_DOWN),
    "TRUNC(number, [digits])": partial(_round, ROUND_DOWN),
    "INT(number)": partial(_round, ROUND_FLOOR),
    "FLOOR(number, [step])": partial(_to_step, ROUND_FLOOR),
    "CEILING(number, [step])": partial(_to_step, ROUND_CEILING),
    "FLOOR.MATH(number, [step])": lambda n, s=ONE: _to_multiple(ROUND_FLOOR, n, abs(s)),
    "CEILING.MATH(number, [step])": lambda n, s=ONE: _to_multiple(ROUND_CEILING, n, abs(s)),
    "MROUND(number, step)": partial(_to_step, ROUND_HALF_UP),
    "EVEN(number)": lambda n: _to_multiple(ROUND_UP, n, 2 * ONE),
    "ODD(number)": lambda n: (
        (_to_multiple(ROUND_UP, abs(n) + 1, 2 * ONE) - 1) * (-1 if n < 0 else 1)
    ),
}
_TEXT: _Works = {
    "CONCAT(texts, …)": partial(_text_join, "", False),
    "CONCATENATE(texts, …)": partial(_text_join, "", False),
    "TEXTJOIN(separator, skip blanks condition, texts, …)": _text_join,
    "LEN(text)": len,
    "LEFT(text, [count])": lambda t, n=1: t[: counted(n)],
    "RIGHT(text, [count])": lambda t, n=1: t[max(0, len(t) - counted(n)) :],
    "MID(text, start, count)": lambda t, at, n: t[counted(at, 1) - 1 :][: counted(n)],
    "UPPER(text)": str.upper,
    "LOWER(text)": str.lower,
    "PROPER(text)": str.title,
    "TRIM(text)": lambda t: " ".join(filter(None, t.split(" "))),
    "EXACT(text, other text)": str.__eq__,
    "FIND(wanted text, text, [start])": _find,
    "SEARCH(wanted text, text, [start])": _search,
    "SUBSTITUTE(text, old text, new text, [count])": _substitute,
    "REPLACE(text, start, count, new text)": lambda t, at, n, new: (
        t[: counted(at, 1) - 1] + new + t[at - 1 + counted(n) :]
    ),
    "REPT(text, count)": lambda t, n: _repeatable(t, counted(n)) * (n if t else 0),
    "TEXT(number, format)": _formatted,
    "VALUE(value)": lambda x: v.number(v.text(x) if isinstance(x, bool) else x),
}
_LOOKUPS: _Works = {
    "VLOOKUP(value, range, column, [sorted])": vlookup,
    "HLOOKUP(value, range, row, [sorted])": lambda x, cells, *rest: vlookup(
        x, turned(cells), *rest
    ),
    "XLOOKUP(value, range, result range, [otherwise], [match mode], [search mode])": xlookup,
    "LOOKUP(value, range, [result range])": lookup,
    "MATCH(value, range, [mode])": lambda x, cells, mode=1: position(x, list(cells), mode) + 1,
    "INDEX(range, row, [column])": index,
}
BY_TOPIC = {
    topic: [Function(*entry) for entry in works.items()]
    for topic, works in (
        ("Logic", _LOGIC),
        ("Arithmetic", _ARITHMETIC),
        ("Text", _TEXT),
        ("Lookup", _LOOKUPS),
    )
}
FUNCTIONS = {function.name: function for topic in BY_TOPIC.values() for function in topic}
