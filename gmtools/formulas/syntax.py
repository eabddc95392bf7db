"""Parses the text of a formula into a tree."""

import re
from dataclasses import dataclass
from decimal import Decimal
from functools import cache, lru_cache
from itertools import accumulate
from typing import Any

from gmtools import limits
from gmtools.formulas.values import Cells, Fault, Value, limited, rounded
from gmtools.problems import quote


@dataclass(frozen=True, slots=True)
class Literal:
    """None is an argument that was left out."""

    value: Value
    at: int = 0


@dataclass(frozen=True, slots=True)
class Path:
    """A name in brackets, such as `[Target.Owner]`, without them."""

    text: str
    at: int


@dataclass(frozen=True, slots=True)
class Range:
    """`Techs!A2:C9` has an `area`, `Techs[Price]` a `column`, and a bare word neither."""

    sheet: str
    at: int
    area: str = ""
    column: str = ""


@dataclass(frozen=True, slots=True)
class Call:
    name: str
    arguments: tuple["Tree", ...]
    at: int
    end: int


@dataclass(frozen=True, slots=True)
class Chain:
    """Operators of one precedence, to be taken from left to right. Each step has its place."""

    first: "Tree"
    steps: tuple[tuple[str, "Tree", int], ...]
    at: int


Tree = Literal | Path | Range | Call | Chain
_GRAMMAR = r"""
?start: COMPARE comparison -> formula | comparison
?comparison: joining (COMPARE joining)* -> chain
?joining: sum (JOIN sum)* -> chain
?sum: product (SIGN product)* -> chain
?product: power (TIMES power)* -> chain
?power: share (RAISE share)* -> chain
?share: signed | share PERCENT -> percent
?signed: atom | SIGN signed -> sign
?atom: NUMBER | TEXT | PATH | RANGE | WORD | "(" comparison ")"
     | FUNCTION argument ("," argument)* CLOSE -> call
     | "{" line (";" line)* "}" -> array
argument: comparison?
line: signed ("," signed)*
COMPARE: /<>|<=|>=|[=<>]/
JOIN: "&"
SIGN: /[-+]/
TIMES: /[*\/]/
RAISE: "^"
PERCENT: "%"
CLOSE: ")"
NUMBER: /([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]{1,2}(?![0-9]))?/
TEXT: /"([^"]|"")*"/
PATH: /\[[^][]*\]/
FUNCTION.3: /[^\W\d][\w.]*\s*\(/
RANGE.2: /('([^']|'')+'|[^\W\d][\w.]*)(![$\w]+(:[$\w]+)?|\[[^][]*\])/
WORD: /[^\W\d]\w*/
%ignore /\s+/
"""
_QUOTES = str.maketrans(dict.fromkeys("“”„", '"'))
_SIGNS = str.maketrans("×÷−–\u200b\ufeff", "*/--  ")
_THIS_ROW = re.compile(r"\[@\[([^][]*)\]\]")
_ENCLOSED = re.compile(r""""[^"]*"|\[[^][]*\]|'(?:[^'\n]|'')++'(?=[!\[])|\{[^{}]*\}""")
_MILLIONS = re.compile(r"-?[0-9]{1,3}(?:,[0-9]{3}){2,}(?:\.[0-9]+)?")
_DECIMAL_COMMA = re.compile(r"(?<=[0-9]),(?=[0-9])")


def with_plain_quotes(source: str) -> str:
    """With a word processor's quotation marks made plain, and a table's `[@[Gold]]` too.

    Every character keeps its place.
    """
    return _THIS_ROW.sub(r"  [\1] ", source.translate(_QUOTES))


def masked(source: str, parentheses: bool = False) -> str:
    """With `_` in place of what stands in quotes and brackets, so that the rest can be searched."""
    plain = _ENCLOSED.sub(lambda match: "_" * len(match[0]), source)
    if not parentheses:
        return plain
    if "(" not in plain:
        return plain
    return "".join("_" if depth > 0 else c for c, depth in zip(plain, _depths(plain), strict=True))


def _depths(plain: str) -> list[int]:
    return list(accumulate((c == "(") - (c == ")") for c in plain))


def _with_english_marks(source: str) -> str:
    """Where `;` parts the arguments, a comma between digits is a decimal mark."""
    if source.isascii() and ";" not in source and not _DECIMAL_COMMA.search(source):
        return source
    plain, marks = masked(source), {}
    in_semicolons = ";" in plain
    for match in _DECIMAL_COMMA.finditer(plain if in_semicolons else masked(source, True)):
        if re.match("[0-9]{3}(?![0-9])", plain[match.end() :]) and not in_semicolons:
            message = "this comma could mark thousands or decimals. Write 1000, or 1.000"
            raise Fault(message, match.start())
        marks[match.start()] = "."
    for at, sign in enumerate(plain):
        if sign == "," and in_semicolons and at not in marks:
            raise Fault("this has both , and ; between arguments. Keep to one of the two", at)
        marks[at] = marks.get(at) or ("," if sign == ";" else sign.translate(_SIGNS))
    return "".join(c if marks[at] == "_" else marks[at] for at, c in enumerate(source))


class _Builder:
    """Lark calls the method that is named for each rule or token."""

    def NUMBER(self, token: Any) -> Tree:
        return Literal(rounded(Decimal(token)), token.start_pos)

    def TEXT(self, token: Any) -> Tree:
        return Literal(token[1:-1].replace('""', '"'), token.start_pos)

    def PATH(self, token: Any) -> Tree:
        return Path(token[1:-1], token.start_pos)

    def WORD(self, token: Any) -> Tree:
        if token.upper() in ("TRUE", "YES", "FALSE", "NO"):
            return Literal(token.upper() in ("TRUE", "YES"), token.start_pos)
        return Range(str(token), token.start_pos)

    def RANGE(self, token: Any) -> Tree:
        sheet, _, part = token.removesuffix("]").rpartition("[" if token[-1] == "]" else "!")
        sheet = sheet[1:-1].replace("''", "'") if sheet[0] == "'" else sheet
        return Range(sheet, token.start_pos, *(("", part) if token[-1] == "]" else (part,)))

    def formula(self, parts: list[Any]) -> Any:
        if parts[0] != "=":
            raise Fault(f"a name or a number must come before {parts[0]}", 0)
        return parts[1]

    def chain(self, parts: list[Any]) -> Any:
        pairs = zip(parts[1::2], parts[2::2], strict=True)
        steps = tuple((str(sign), operand, sign.start_pos) for sign, operand in pairs)
        return Chain(parts[0], steps, parts[0].at) if steps else parts[0]

    def _times(self, tree: Tree, factor: str, at: int) -> Tree:
        if isinstance(tree, Literal) and isinstance(tree.value, Decimal):
            return Literal(limited(tree.value * Decimal(factor)), min(at, tree.at))
        first, steps = (tree.first, tree.steps) if isinstance(tree, Chain) else (tree, ())
        return Chain(first, (*steps, ("*", Literal(Decimal(factor)), at)), min(at, tree.at))

    def percent(self, parts: list[Any]) -> Tree:
        return self._times(parts[0], "0.01", parts[1].start_pos)

    def sign(self, parts: list[Any]) -> Any:
        return parts[1] if parts[0] == "+" else self._times(parts[1], "-1", parts[0].start_pos)

    def argument(self, parts: list[Any]) -> Any:
        return parts[0] if parts else Literal(None)

    def call(self, parts: list[Any]) -> Tree:
        opening, *arguments, closing = parts
        given = () if arguments == [Literal(None)] else tuple(arguments)
        name = opening[:-1].strip().upper().removeprefix("_XLFN.")
        return Call(name, given, opening.start_pos, closing.end_pos)

    def line(self, parts: list[Any]) -> list[Any]:
        return parts

    def array(self, lines: list[list[Any]]) -> Tree:
        cells = [cell for line in lines for cell in line]
        is_plain = all(isinstance(c, Literal) and not isinstance(c.value, Cells) for c in cells)
        if not is_plain or len(set(map(len, lines))) > 1:
            message = "braces hold only numbers and quoted text, as many in each row"
            raise Fault(message, cells[0].at)
        return Literal(Cells(tuple(tuple(c.value for c in line) for line in lines)), cells[0].at)


@cache
def _parser() -> Any:
    from lark import Lark  # Only a game with rules of its own waits for it.

    kept = f"{__spec__.cached}.lark" if __spec__.cached else False  # Beside this file's bytecode.
    return Lark(_GRAMMAR, parser="lalr", lexer="basic", transformer=_Builder(), cache=kept)


@lru_cache(maxsize=4096)
def parse(source: str) -> Tree:
    """Raises Fault, with the place, for what is no formula or is past a limit."""
    from lark import UnexpectedInput

    if len(source) > limits.FORMULA_LENGTH:
        raise Fault(f"this is over the limit of {limits.FORMULA_LENGTH:,} characters for a formula")
    if _MILLIONS.fullmatch(source):
        source = source.replace(",", "")
    source = with_plain_quotes(source)
    if (deepest := max(depths := _depths(masked(source)), default=0)) > limits.FORMULA_DEPTH:
        message = f"parentheses are nested deeper than the limit of {limits.FORMULA_DEPTH}"
        raise Fault(message, depths.index(deepest))
    try:
        tree: Tree = _parser().parse(_with_english_marks(source))
    except UnexpectedInput as error:
        has_ended = getattr(getattr(error, "token", None), "type", "") == "$END"
        raise _explained(source, len(source) if has_ended else error.pos_in_stream or 0) from None
    return tree


_ADVICE = (
    (r'"', "this text has no closing quotation mark"),
    (r"\[(?![^][]*\])", "this name has no closing ]"),
    (r"\]", "this ] closes no name"),
    (r"'", 'write text in double quotation marks, such as "Radar"'),
    (r"(?i)and\b|&", "write AND(one, other) for two conditions"),
    (r"(?i)or\b|\|", "write OR(one, other) for either of two conditions"),
    (r"!=|≠", "write <> for not equal"),
    (r"[=<>≤≥]", "compare with =, <>, <, >, <= or >=, between two values"),
    (r"(?i)d[0-9]", 'write dice as ROLL("2d6")'),
    (r"[,;]", "this separator stands in no function"),
    (r"[^\W\d]", "write a name in brackets, such as [Civic Tech], and text in quotation marks"),
    (r"[\[(0-9]", "an operator such as + or * is missing before this"),
)


def _explained(source: str, at: int) -> Fault:
    rest, depths = source[at:], _depths(masked(source))
    if not rest:
        is_open = depths and depths[-1] > 0
        return Fault("a ) is missing" if is_open else "the formula ends too soon", len(source))
    if rest[0] == ")" and depths[at] < 0:
        return Fault("this ) closes nothing", at)
    advice = (words for pattern, words in _ADVICE if re.match(pattern, rest))
    return Fault(next(advice, f"{quote(rest[0])} cannot stand here"), at)
