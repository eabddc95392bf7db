"""Turns a formula's tree into a Python function, and finds its faults before it is run."""

from collections.abc import Callable, Mapping
from decimal import Decimal, Overflow
from functools import partial
from typing import Any, ClassVar, Generic, NamedTuple, Protocol, TypeVar

from gmtools.formulas import values
from gmtools.formulas.functions import FUNCTIONS, Function, total
from gmtools.formulas.syntax import Call, Chain, Literal, Path, Range, Tree, parse
from gmtools.formulas.values import Cells, Fault, NotFound, OverLimit, Value
from gmtools.names import suggestion

_NOT_REPEATABLE = {
    **dict.fromkeys(
        ("RAND", "RANDBETWEEN", "RANDARRAY"), 'Use ROLL("1d6"), whose dice players can check'
    ),
    **dict.fromkeys(
        ("NOW", "TODAY", "DATE", "TIME"), 'Use [Turn] for the time, and ROLL("1d6") for chance'
    ),
}
_CELLS_IN_A_STEP = 20


class Budget(Protocol):
    """What a formula is run with."""

    def spend(self, steps: int) -> None:
        """Raises OverLimit if there has been too much work."""


X = TypeVar("X", bound=Budget)


class Code(NamedTuple, Generic[X]):
    """A compiled formula. `kind` says what its value names, such as a nation, if that is known."""

    run: Callable[[X], Value]
    kind: Any = None


def _placed(error: Exception, at: int) -> Fault:
    if isinstance(error, Fault):
        error.at = at if error.at is None else error.at
        return error
    is_huge = isinstance(error, Overflow | OverflowError)
    return Fault(f"the result is {'too large a number' if is_huge else 'no number'}", at)


class Compiler(Generic[X]):
    """A subclass says what names and ranges are, and may add `functions`.

    One with no `work` is built by the method of its name, such as `_if`.
    """

    functions: ClassVar[Mapping[str, Function]] = FUNCTIONS
    instead: ClassVar[Mapping[str, str]] = {}
    """What to write in place of a function of Excel's that is lacking."""

    def __init__(self, source: str) -> None:
        self.source, self.size = source, 0

    def path(self, tree: Path) -> Code[X]:
        raise Fault(f"no name [{tree.text}]")

    def range(self, tree: Range) -> Code[X]:
        raise Fault(f"no range {tree.sheet}")

    def whole_formula(self) -> Code[X]:
        """Raises Fault, with its place."""
        return self.compile(parse(self.source))

    def compile(self, tree: Tree) -> Code[X]:
        self.size += 1
        try:
            match tree:
                case Literal(value):
                    return Code(lambda _: value)
                case Path():
                    return self.path(tree)
                case Range():
                    return self.range(tree)
                case Chain():
                    return self.chain(tree)
                case Call():
                    return self._call(tree)
        except Fault as fault:
            raise _placed(fault, tree.at) from None

    def chain(self, tree: Chain) -> Code[X]:
        first = self.compile(tree.first).run
        steps = [(values.OPERATORS[sign], self.compile(x).run, at) for sign, x, at in tree.steps]

        def run(context: X) -> Value:
            value = first(context)
            for operate, operand, at in steps:
                try:
                    value = operate(value, operand(context))
                except (Fault, ArithmeticError) as error:
                    raise _placed(error, at) from None
            return value

        return Code(run)

    def _call(self, tree: Call) -> Code[X]:
        if advice := _NOT_REPEATABLE.get(tree.name):
            raise Fault(f"{tree.name} would give another result each time. {advice}")
        if (function := self.functions.get(tree.name)) is None:
            advice = suggestion(tree.name, self.functions, "Help lists those that there are")
            raise Fault(f"no function {tree.name}. {self.instead.get(tree.name, advice)}")
        function.check_count(len(tree.arguments))
        if function.work:
            work, kind = self._worked(function, tree), None
        else:
            work, kind = getattr(self, f"_{tree.name.lower()}")(*tree.arguments)

        def run(context: X) -> Value:
            try:
                return work(context)
            except (Fault, ArithmeticError, ValueError) as error:
                raise _placed(error, tree.at) from None

        return Code(run, kind)

    def _worked(self, function: Function, tree: Call) -> Callable[[X], Value]:
        runs, work = [self.compile(argument).run for argument in tree.arguments], function.work
        converters = function.converters(len(runs))
        assert work

        def run(context: X) -> Value:
            given = [each(context) for each in runs]
            if cells := sum(len(value) for value in given if isinstance(value, Cells)):
                context.spend(cells // _CELLS_IN_A_STEP)
            found = work(*(convert(x) for convert, x in zip(converters, given, strict=True)))
            return values.limited(Decimal(repr(found)) if type(found) in (int, float) else found)

        return run

    def _choice(self, results: tuple[Tree, ...], pick: Callable[[X], int]) -> Code[X]:
        """Works out only the result that is picked."""
        codes = list(map(self.compile, results))
        kinds = {code.kind for code in codes} - {None}
        kind = kinds.pop() if len(kinds) == 1 else None
        return Code(lambda context: codes[pick(context)].run(context), kind)

    def _if(self, condition: Tree, then: Tree, otherwise: Tree | None = None) -> Code[X]:
        test = self.compile(condition).run
        return self._choice(
            (otherwise or Literal(False), then), lambda context: values.truth(test(context))
        )

    def _ifs(self, *pairs: Tree) -> Code[X]:
        if len(pairs) % 2:
            raise Fault("IFS takes a value after each condition. End it with TRUE and a value")
        tests = [self.compile(test).run for test in pairs[::2]]

        def pick(context: X) -> int:
            for at, test in enumerate(tests):
                if values.truth(test(context)):
                    return at
            raise NotFound("no condition of IFS is true. End it with TRUE and a value")

        return self._choice(pairs[1::2], pick)

    def _switch(self, subject: Tree, *rest: Tree) -> Code[X]:
        value, cases = self.compile(subject).run, [self.compile(c).run for c in rest[:-1:2]]
        default = rest[-1:] if len(rest) % 2 else ()

        def pick(context: X) -> int:
            found = value(context)
            for at, case in enumerate(cases):
                if values.COMPARISONS["="](found, case(context)):
                    return at
            if not default:
                raise NotFound(f"SWITCH has no case for {values.text(found) or 'a blank'}")
            return len(cases)

        return self._choice(rest[1::2] + default, pick)

    def _choose(self, number: Tree, *results: Tree) -> Code[X]:
        count = self.compile(number).run

        def pick(context: X) -> int:
            if not 0 < (at := values.whole(count(context))) <= len(results):
                raise Fault(f"CHOOSE has no value number {at}")
            return at - 1

        return self._choice(results, pick)

    def _caught(self, kind: type[Fault], tried: Code[X], otherwise: Tree) -> Code[X]:
        fallback = self.compile(otherwise).run

        def run(context: X) -> Value:
            try:
                return tried.run(context)
            except OverLimit:
                raise
            except kind:
                return fallback(context)

        return Code(run, tried.kind)

    def _iferror(self, tried: Tree, otherwise: Tree) -> Code[X]:
        return self._caught(Fault, self.compile(tried), otherwise)

    def _ifna(self, tried: Tree, otherwise: Tree) -> Code[X]:
        return self._caught(NotFound, self.compile(tried), otherwise)

    def _test(self, tree: Tree, holds: Callable[[Value], bool]) -> Code[X]:
        run = self.compile(tree).run
        return Code(lambda context: holds(run(context)))

    def _iserror(self, tried: Tree) -> Code[X]:
        return self._caught(Fault, self._test(tried, lambda _: False), Literal(True))

    def _isna(self, tried: Tree) -> Code[X]:
        found = self._caught(NotFound, self._test(tried, lambda _: False), Literal(True))
        return self._caught(Fault, found, Literal(False))

    def _is_a(self, kind: type, tried: Tree) -> Code[X]:
        test = self._test(tried, lambda value: isinstance(values.scalar(value), kind))
        return self._caught(Fault, test, Literal(False))

    def _isnumber(self, tried: Tree) -> Code[X]:
        return self._is_a(Decimal, tried)

    def _istext(self, tried: Tree) -> Code[X]:
        return self._is_a(str, tried)

    def _isblank(self, tried: Tree) -> Code[X]:
        return self._is_a(type(None), tried)

    def _tally(self, given: tuple[Tree, ...], count: Callable[[Value], int], error: int) -> Code[X]:
        """`count` is what a value or a range counts for, and `error` what an error does."""

        def counted(run: Callable[[X], Value], context: X) -> Value:
            context.spend(len(values.as_range(value := run(context))) // _CELLS_IN_A_STEP)
            return Decimal(count(value))

        tried = (Code[X](partial(counted, self.compile(tree).run)) for tree in given)
        runs = [self._caught(Fault, code, Literal(Decimal(error))).run for code in tried]
        return Code(lambda context: total([values.number(run(context)) for run in runs]))

    def _count(self, *given: Tree) -> Code[X]:
        def numbers(value: Value) -> int:
            if isinstance(value, Cells):
                return sum(isinstance(cell, Decimal) for cell in value)
            return (values.numeral(value) if isinstance(value, str) else value) is not None

        return self._tally(given, numbers, 0)

    def _counta(self, *given: Tree) -> Code[X]:
        return self._tally(given, lambda x: sum(c is not None for c in values.as_range(x)), 1)
