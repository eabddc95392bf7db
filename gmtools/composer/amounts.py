"""Finds the numbers in a command, and how its wording and its price change with them."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import takewhile
from typing import Any, NamedTuple

from gmtools import limits
from gmtools.composer.choices import Choice, Planner
from gmtools.core.money import Money, Sum
from gmtools.core.orders import Command
from gmtools.mechanics.own_rules.actions import Act

NUMBER = "\ue001"
"""Stands for a dial's number in its words."""
_UNUSUAL = 987_652
_LABELS = {"count": "How many", "ip": "Amount", "gift": "Amount", "wings": "Air wings"}
_MOST_TRIED, _MOST_PRICES = 1000, 100
Forms = tuple[str, str, str]


class Dial(NamedTuple):
    """`forms` are its part of the wording at none, at one, and at any other number."""

    label: str
    least: Money
    start: Money
    most: Money
    step: Money
    forms: Forms


class Price(NamedTuple):
    """It is `base` and `each` for every one on the `dial`, or else in a `table` by its steps."""

    base: Money
    each: float = 0
    dial: int = 0
    table: Sequence[Money] = ()


def _numbers(command: Command) -> dict[str, Money]:
    """A GM's action may cost more the second time, so it is offered once."""
    found = {name: x.amount if isinstance(x, Sum) else x for name, x in vars(command).items()}
    return {
        name: number
        for name, number in found.items()
        if type(number) in (int, Decimal)
        and not (isinstance(command, Act) and name == "times")
        and (number or name == "wings")
    }


def _with(command: Command, **numbers: Money) -> Command:
    changes: dict[str, Any] = {}
    for name, number in numbers.items():
        old = getattr(command, name)
        changes[name] = old._replace(amount=number) if isinstance(old, Sum) else type(old)(number)
    return replace(command, **changes)


def _blanked(words: str, number: int) -> str:
    return words.replace(f"{number:,}", NUMBER).replace(str(number), NUMBER)


def dials(planner: Planner, choice: Choice, shown: Command) -> tuple[list[str | int], list[Dial]]:
    """The wording in pieces, with each dial's number in its place. `shown` has no subject."""
    if hasattr(shown, "details"):
        return _of_groups(shown, shown.details.groups)
    if not (numbers := _numbers(shown)):
        return [str(shown)], []
    most = choice.most or [most_of(planner, choice.command, name) for name in numbers]
    if (key := (type(shown).__name__, str(shown))) not in planner.answers:
        planner.answers[key] = _pieces(shown, numbers)
    pieces, forms = planner.answers[key]
    return pieces, [
        Dial(_LABELS.get(name, name.capitalize()), least, least, top, least or 1, words)
        for (name, least), top, words in zip(numbers.items(), most, forms, strict=True)
    ]


def _pieces(command: Command, numbers: dict[str, Money]) -> tuple[list[str | int], list[Forms]]:
    """A number's part of the wording is whatever changes when only that number does."""
    marks = {name: _UNUSUAL + n for n, name in enumerate(numbers)}
    whole, forms, spans = str(_with(command, **marks)), list[Forms](), []
    for name, least in numbers.items():
        none, one = (str(_with(command, **marks | {name: n})) for n in (int(least > 0), 1))
        start = _shared(whole, none, one)
        tail = _shared(*(text[start:][::-1] for text in (whole, none, one)))
        zero, once, many = (text[start : len(text) - tail] for text in (none, one, whole))
        spans.append((start, len(whole) - tail, len(forms)))
        forms.append((zero, once, _blanked(many, marks[name])))
    pieces, at = list[str | int](), 0
    for start, end, number in sorted(spans):
        pieces += whole[at:start], number
        at = end
    return [*pieces, whole[at:]], forms


def _shared(*texts: str) -> int:
    """The length of the beginning that they have in common."""
    return sum(1 for _ in takewhile(lambda each: len(set(each)) == 1, zip(*texts, strict=False)))


def _of_groups(command: Command, groups: Sequence[Any]) -> tuple[list[str | int], list[Dial]]:
    """A dial for each group of units. Dials with no words between them are parted by commas."""
    if not all(group.count for group in groups):
        return [str(command)], []
    before, _, after = str(command).partition(", ".join(map(str, groups)))
    found = []
    for group in groups:
        many = _blanked(str(replace(group, count=_UNUSUAL)), _UNUSUAL)
        label = many.replace(f"{NUMBER} ", "")
        forms = "", str(replace(group, count=1)), many
        found.append(Dial(label[0].upper() + label[1:], 0, group.count, group.count, 1, forms))
    return [before, *range(len(found)), after], found


def most_of(planner: Planner, command: Command, name: str) -> Money:
    """The highest multiple of its simplest amount that the rules and the purse allow."""
    step, price = _numbers(command)[name], planner.price(command)
    top = int(planner.known.funds // price) + 1 if price > 0 else _MOST_TRIED
    top = min(top, int(limits.COUNT // step))

    def is_refused(times: int) -> bool:
        return bool(planner.refusal(_with(command, **{name: step * times})))

    if top > 1 and is_refused(top):
        top -= 1
        top = bisect_left(range(1, top), True, key=is_refused) if is_refused(top) else top
    return step * max(top, 1)


def price(planner: Planner, choice: Choice, found: list[Dial]) -> Price:
    """Only the first dial can change a price. A long table of prices cuts that dial short."""
    command = choice.command
    if choice.paying_dial is not None:
        return Price(0, 1, choice.paying_dial)
    first = planner.price(command) or choice.least_price
    if not (planner.kind(command).price and (numbers := _numbers(command))):
        return Price(first)
    dial, name = found[0], next(iter(numbers))
    steps = int((dial.most - dial.least) // dial.step)

    def at(step: int) -> Money:
        return planner.price(_with(command, **{name: dial.least + step * dial.step}))

    rise = at(1) - first if steps else 0
    if all(at(step) == first + step * rise for step in {steps // 2, steps} - {0, 1}):
        return Price(first - rise * (dial.least // dial.step), float(rise) / float(dial.step))
    steps = min(steps, _MOST_PRICES)
    found[0] = dial._replace(most=dial.least + steps * dial.step)
    return Price(0, table=[at(step) for step in range(steps + 1)])
