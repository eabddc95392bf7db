"""OR-15: a text with names in brackets, which are filled in."""

import math
import re
from dataclasses import dataclass, replace
from decimal import Decimal

from gmtools import english
from gmtools.core.columns import Column
from gmtools.core.own_state import Of
from gmtools.formulas import values
from gmtools.formulas.compiler import Code
from gmtools.formulas.values import Fault
from gmtools.mechanics.own_rules.cells import CellCompiler, Piece, RowCompiler
from gmtools.mechanics.own_rules.changes import to_places
from gmtools.mechanics.own_rules.compiled import Formula
from gmtools.mechanics.own_rules.context import Context
from gmtools.mechanics.own_rules.dictionary import Dictionary
from gmtools.mechanics.own_rules.formulas import Reference, Scope
from gmtools.mechanics.own_rules.wordings import TEXT

_SLOT = re.compile(r"\[(?P<reveal>\s*reveal\s+)?(?P<name>[^][]*)\]|[][]", re.IGNORECASE)
_NO_FORMULA = "only a name can stand here. Name the value among the effects: let [Loss] be 2 * 3"
_A_ROLL = re.compile(
    r"(?i)\broll(?:ed|s|ing)?(?::| of| was| is)? (?:an? )?[0-9[]|\bon (?:an? )?d[0-9]"
)


@dataclass(frozen=True)
class Slot:
    formula: Formula
    reference: Reference | None
    revealed: bool


@dataclass(frozen=True)
class Template:
    parts: tuple[str | Slot, ...]

    @property
    def is_silent(self) -> bool:
        """A lone dash, which as an event's Story keeps it out of the update."""
        return self.parts == ("-",)

    @property
    def has_a_players_text(self) -> bool:
        return any(isinstance(p, Slot) and TEXT in p.formula.variables for p in self.parts)

    def fill(self, context: Context, public: bool = False) -> str:
        """A `public` text has the published figures, but for those that it reveals."""
        return " ".join("".join(_filled(part, context, public) for part in self.parts).split())

    def as_an_order(self, context: Context) -> str:
        """With numbers rounded down. Empty if one is then 0, or if a name is blank."""
        words = []
        for part in self.parts:
            value = part if isinstance(part, str) else context.value(part.formula)
            value = (
                Decimal(math.floor(values.rounded(value))) if isinstance(value, Decimal) else value
            )
            if isinstance(part, Slot) and (not value or (isinstance(value, Decimal) and value < 0)):
                return ""
            words.append(values.text(value))
        return " ".join("".join(words).split())

    def sample(self, dictionary: Dictionary) -> tuple[str, bool]:
        """As it might be filled in, and whether it is sure to be filled in much like that."""
        slots = [part.formula for part in self.parts if isinstance(part, Slot)]
        names = [dictionary.any_of(formula.kind) for formula in slots]
        is_sure = all(name or "amount" in f.variables for name, f in zip(names, slots, strict=True))
        return "".join(
            p if isinstance(p, str) else names.pop(0) or "1" for p in self.parts
        ), is_sure

    def story(self, context: Context) -> str:
        text = self.fill(context, public=context.cause.audience is None)
        return text if text.endswith(('"', "”", "…")) else english.sentence(text)


def _filled(part: str | Slot, context: Context, public: bool) -> str:
    if isinstance(part, str):
        return part
    context.as_published = public and not part.revealed
    value = context.value(part.formula)
    if part.reference and (isinstance(value, Decimal) or part.reference.name.is_a_number):
        name, subject = part.reference.name, part.reference.subject(context)
        if subject or name.of is Of.WORLD:  # As the step will leave it.
            value = to_places(values.number(context.held(name, subject, value)), name)
    context.as_published = False
    words = part.reference.name.shown(value) if part.reference else values.shown(value)
    is_a_year = words.replace(",", "").isdecimal() and len(words) == 5
    return words.replace(",", "") if is_a_year else words


def template(cell: CellCompiler, piece: Piece, scope: Scope, public: bool) -> Template:
    """Raises Fault if a `public` one names a hidden stat, and does not say to reveal it."""
    (text, start), parts, end = piece, list[str | Slot](), 0
    for match in _SLOT.finditer(text):
        if match["name"] is None:
            raise Fault(f"this {match[0]} has no partner", start + match.start())
        with cell.compiler((match[0], start + match.start()), scope) as compiler:
            try:
                run, kind, reference = compiler.reach(match["name"])
            except Fault:
                if re.search(r"[+*/(]", match["name"]):
                    raise Fault(_NO_FORMULA) from None
                raise
            if public and compiler.hidden and not match["reveal"]:
                raise Fault(
                    f"everyone reads this Story, and {compiler.hidden} is hidden. To tell it all"
                    f" the same, write [REVEAL {match['name'].strip()}]"
                )
            formula = cell.made(compiler, Code(run, kind), start + match.start())
        parts += [text[end : match.start()], Slot(formula, reference, bool(match["reveal"]))]
        end = match.end()
    return Template((*parts, text[end:]))


def told(cell: CellCompiler, piece: Piece, scope: Scope, public: bool) -> Template:
    """A template for words that go into an update or a briefing."""
    if public and (roll := _A_ROLL.search(piece[0])):
        raise Fault(
            "verify would take these words for a roll that it cannot check. Tell what came of"
            " the dice: the update lists them",
            piece[1] + roll.start(),
        )
    return template(cell, piece, scope, public)


def story(row: RowCompiler, column: Column[str], scope: Scope, public: bool) -> Template | None:
    """None for a blank cell."""
    cell = row.cell(column)
    cell.text = row.row[column]
    with cell.reporting():
        if cell.text:
            return told(cell, (cell.text, 0), replace(scope, no_dice=column.name), public)
    return None
