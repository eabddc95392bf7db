"""OR-06: how effects are worded."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain

from gmtools import limits
from gmtools.formulas import syntax
from gmtools.formulas.values import OverLimit
from gmtools.mechanics.own_rules.cells import Piece, pieces, trimmed
from gmtools.mechanics.own_rules.compiled import key_of
from gmtools.names import suggestion
from gmtools.problems import quote

FORMS = {
    "add": (r"add (?P<value>.+) to (?P<name>.+)", "add 5 to [Stability]"),
    "take": (
        r"(?:take|subtract|remove) (?P<value>.+) from (?P<name>.+)",
        "take 5 from [Stability]",
    ),
    "set": (r"set (?P<name>.+?) to (?P<value>.+)", "set [Target.Owner] to [Nation]"),
    "move": (
        r"move (?P<value>.+) from (?P<name>.+) to (?P<to>.+)",
        "move 5 from [Target.Gold] to [Gold]",
    ),
    "start": (
        r"start (?P<relation>.+?)(?: by (?P<by>.+))? (?:on|with) (?P<on>.+)",
        "start Embargo on [Target]",
    ),
    "end": (
        r"end (?P<relation>.+?)(?: by (?P<by>.+))? (?:on|with) (?P<on>.+)",
        "end Embargo on [Target]",
    ),
    "let": (r"let (?P<name>_+) (?:be|=) (?P<value>.+)", 'let [Luck] be ROLL("1d6")'),
    "order": (r"order(?: for (?P<by>[^:]+))? ?: ?(?P<words>.+)", "order: declare war on [Target]"),
    "tell": (r"tell (?P<whom>.+?) ?:? ?(?P<words>_+)", 'tell everyone "[Nation] is caught."'),
    "win": (r"win(?: for (?P<by>.+))?", "win"),
    "propose": (
        r"propose (?P<motion>.+?)(?: (?:on|against) (?P<on>\S*_.*))?",
        "propose Sanctions on [Target]",
    ),
}
_BY = r"\w+ (?P<name>.+?) by (?P<value>.+)"
SYNONYMS = {
    **dict.fromkeys(("subtract", "remove"), ("take", FORMS["take"][0])),
    **dict.fromkeys(("increase", "raise"), ("add", _BY)),
    **dict.fromkeys(("decrease", "reduce", "lower"), ("take", _BY)),
}
"""Other first words, each with the effect that it is and its pattern."""
EXAMPLES = [example for _, example in FORMS.values()]
IF = r"if (?P<test>[^:]+):(?P<rest>.*)"
FOR_EACH = r"for each(?: of)? (?P<group>[^:]+?)(?: where (?P<test>[^:]+))?:(?P<rest>.*)"
OTHERWISE = r"(?:otherwise|else)\b ?:?(?P<rest>.*)"
OPENS = re.compile(r"(?i)(?:if|(?P<loop>for\s+each)|otherwise|else)\b")
TIMING = r"(?P<rest>.+) (?:(?P<word>in|after|for)(?: the next)? (?P<turns>.+?) turns?|next turn)"
_SPACE = r"(?<!\s)\s++"
"""A whole run of them, so that a long one is tried once."""
_JOINTS = (
    rf"[,;]?{_SPACE}(?:and\s++)?then\b|[,;]?{_SPACE}(?=(?:otherwise|else)\b)|;"
    r"|(?:(?<=[_0-9])|(?<=turn)|(?<=turns)|(?<=\byes)|(?<=\bno)|(?<=true)|(?<=false))(?:,?\s++and\s++|,\s*+)"
    rf"(?=(?:add|take|set|move|start|end|let|order|{'|'.join(SYNONYMS)})\b)"
)
_LACKS_ITS_COLON = re.compile(r"(?i)(?:(?:otherwise|else)\W*+)?(?:if|for\s++each)\b[^:]*+")
_ADDED_TO = re.compile(r"(?i)\badd\b[^\n]{1,200}?\bto\s*\[([^][.]+)\]")
_TESTED = re.compile(r"(?i)\bHAS\(\s*\[([^][.]+)\]")
_BULLETS = "-–•* "


def lines_in(text: str) -> list[list[Piece]]:
    """The parts of each line, without bullets and full stops. Raises OverLimit."""
    if len(text) > limits.FORMULA_LENGTH * 4:
        raise OverLimit(f"this is over the limit of {limits.FORMULA_LENGTH * 4:,} characters")
    lines = [pieces(line, _JOINTS, at) for line, at in pieces(text, r"[\r\n]+") if line]
    if sum(map(len, lines)) > limits.EFFECTS_IN_A_CELL:
        raise OverLimit(f"these are more effects than the limit of {limits.EFFECTS_IN_A_CELL}")
    return [list(_tidied(line)) for line in lines]


def _tidied(line: list[Piece]) -> Iterator[Piece]:
    """In `if [Gold] > 5 then win`, the joint stands for the colon."""
    parts: list[Piece] = []
    for text, at in line:
        bare = text.lstrip(_BULLETS)
        at, bare = at + len(text) - len(bare), bare.removesuffix(".").rstrip()
        if parts and bare and _LACKS_ITS_COLON.fullmatch(syntax.masked(parts[-1][0], True)):
            opening, start = parts.pop()
            bare, at = f"{opening}:".ljust(at - start) + bare, start
        parts.append((bare, at))
    return (part for part in parts if part[0])


def parts_of(pattern: str, piece: Piece) -> dict[str, Piece] | None:
    """Words in quotes, brackets or parentheses are never taken for those of the pattern."""
    text, start = piece
    if len(text) > limits.FORMULA_LENGTH:
        most = f"{limits.FORMULA_LENGTH:,} characters"
        raise OverLimit(f"this is over the limit of {most} for one effect", start)
    if pattern[:2].isalpha() and text[:2].lower() != pattern[:2]:
        return None  # So that most patterns are never compiled.
    plain = syntax.masked(text, parentheses=True)
    pattern = pattern.replace(" ?", r"(?:(?<!\s)\s++)?+").replace(" ", _SPACE)
    match = re.fullmatch(pattern, plain, re.IGNORECASE | re.DOTALL)
    if not match:
        return None
    groups = (name for name, found in match.groupdict().items() if found is not None)
    return {
        name: trimmed(text[slice(*match.span(name))], start + match.start(name)) for name in groups
    }


def relations_in(text: str) -> Iterator[str]:
    """Those that a cell of effects starts or ends, so that any formula may name them."""
    with suppress(OverLimit):  # It is reported when the cell is read.
        has_any = re.search(r"(?i)\b(?:start|end)\s", text)
        for part in chain(*lines_in(syntax.with_plain_quotes(text))) if has_any else ():
            for _ in range(limits.FORMULA_DEPTH):
                opened = (parts_of(pattern, part) for pattern in (OTHERWISE, FOR_EACH, IF))
                if (found := next(filter(None, opened), None)) is None:
                    break
                part = found["rest"]
            if found := parts_of(FORMS["start"][0], part) or parts_of(FORMS["end"][0], part):
                yield " ".join(found["relation"][0].strip('"[]').split())


def comma_lists_in(effects: Iterable[str], formulas: Iterable[str]) -> list[str]:
    """OR-05: the names that an effect adds to, and that HAS looks into."""
    added = {key_of(x): x.strip() for text in effects for x in _ADDED_TO.findall(text)}
    tested = {key_of(x) for text in formulas for x in _TESTED.findall(text)}
    return [added[key] for key in sorted(tested & added.keys())]


def advice_on(verb: str, text: str) -> str:
    if verb in FORMS:
        return f"{quote(text)} is not whole. Write, say, {FORMS[verb][1]}"
    if verb in ("multiply", "divide", "double", "halve"):
        return f"{quote(text)} is no effect. Write, say, set [Debt] to [Debt] / 2"
    if match := re.fullmatch(r"(\[[^][]*\]) ?= ?(.{1,60})", text):
        return f"{quote(text)} is no effect. Write set {match[1]} to {match[2]}"
    if verb in ("if", "for"):
        return (
            'end a condition with a colon, as in if [Gold] > 5: win, or for each of "allies": win'
        )
    advice = suggestion(verb, FORMS, f"Begin with one of {', '.join(FORMS)}, as in {EXAMPLES[0]}")
    return f"{quote(text)} is no effect. {advice}"
