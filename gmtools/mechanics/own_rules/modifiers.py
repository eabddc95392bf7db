"""OR-11: what the GM's modifiers add to the built-in numbers."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal

from gmtools import english
from gmtools.core.events import EVERYONE, GM_ONLY, Audience
from gmtools.core.game import Game
from gmtools.core.military import Domain
from gmtools.core.own_state import Adjustable, Adjustment, Of
from gmtools.core.record_sheets import Cells
from gmtools.core.units import Arm
from gmtools.formulas import values
from gmtools.formulas.values import Scalar, Value
from gmtools.mechanics.own_rules import slips
from gmtools.mechanics.own_rules.cells import RowCompiler
from gmtools.mechanics.own_rules.compiled import Cause, Compiled, Formula, Name, key_of
from gmtools.mechanics.own_rules.context import PLACE, TARGET, Context, both
from gmtools.mechanics.own_rules.dictionary import Dictionary
from gmtools.mechanics.own_rules.formulas import Scope, Variable
from gmtools.mechanics.own_rules.sheets import Modifiers
from gmtools.mechanics.own_rules.step import RuleStep
from gmtools.names import NameIndex, closest, fold
from gmtools.problems import InputError, Unreadable, quote

Number = tuple[Adjustable, str]
"""With the name of the unit, for a price."""
_SCOPE = Scope(Of.NATION).having(
    Variable("Base"), Variable("Target", Of.NATION), Variable("Place", Of.TERRITORY)
)
_DOMAINS = {Domain.GROUND: Arm.ARMY, Domain.AIR: Arm.AIR_WING, Domain.SEA: Arm.SHIP}


@dataclass(frozen=True, eq=False)
class Modifier(Compiled):
    name: str
    formula: Formula


def _units(game: Game, words: str, index: NameIndex) -> list[str]:
    """One unit, or all of a kind such as `ships`, or all `units`."""
    kinds: dict[str, Arm | None] = {unit.name: unit.arm for unit in game.unit_types.values()}
    for unit in game.military.catalogue.values():
        kinds[unit.name] = Arm.NUKE if unit.is_nuclear else _DOMAINS.get(unit.domain)
    wanted = fold(words).removeprefix("all ").removeprefix("an ").removeprefix("a ")
    if wanted in ("unit", "units", "any unit"):
        return list(kinds)
    arm = next((arm for arm in Arm if wanted in (fold(arm), fold(english.plural(arm)))), None)
    return [name for name in kinds if kinds[name] is arm] if arm else [index.find(wanted)]


def _numbers(game: Game, words: str, units: NameIndex) -> list[Number]:
    if fold(words).startswith(price := fold(Adjustable.PRICE)):
        return [(Adjustable.PRICE, unit) for unit in _units(game, fold(words)[len(price) :], units)]
    wanted = key_of(words).replace("defense", "defence")
    if found := [(number, "") for number in Adjustable if key_of(number) == wanted]:
        return found
    near = closest(words, Adjustable)
    others = f"Use {english.join(Adjustable, 'or')} a unit. A stat of yours has Each Turn for this."
    advice = f"Did you mean {near}?" if near else others
    raise Unreadable(f"{quote(words)} is not a number that a modifier can add to. {advice}")


def read(
    row: Cells, dictionary: Dictionary, game: Game, units: NameIndex
) -> Iterator[tuple[Number, Modifier]]:
    """The row's modifier, once for each number that it applies to."""
    cells = RowCompiler(row, dictionary)
    formula = cells.formula(Modifiers.add, _SCOPE)
    with cells.cell(Modifiers.add).reporting():
        if formula and formula.percentage:
            raise slips.of_what(formula, "[Base]")
    for column in (c for c in (Modifiers.applies_to, Modifiers.add) if not row[c]):
        row.problem(column, f"this modifier has no {column.name}. Fill it in, or clear the row.")
    try:
        listed = values.items(row[Modifiers.applies_to].replace(" and ", ","))
        numbers = dict.fromkeys(
            number for words in listed for number in _numbers(game, words, units)
        )
    except Unreadable as error:
        row.problem(Modifiers.applies_to, str(error))
    else:
        yield from ((n, Modifier(row[Modifiers.modifier], formula)) for n in numbers if formula)


class _Reading(Context):
    """`keepers` may know every secret change that the formula has read."""

    keepers: Audience = EVERYONE

    def read(self, name: Name, subject: str) -> Scalar:
        earlier, self.met_a_secret = self.met_a_secret, False
        value = super().read(name, subject)
        if self.met_a_secret and not name.equals:
            owner = self.nation_of(name, subject)
            self.keepers = both(self.keepers, (owner,) if owner else GM_ONLY)
        self.met_a_secret |= earlier
        return value


def work_out(
    game: Game, modifiers: Sequence[Modifier], nation: str, base: Decimal, target: str, place: str
) -> Iterator[Adjustment]:
    """A nation's actions earlier in this step count already."""
    step = RuleStep.of(game)
    for modifier in modifiers:
        variables: dict[str, Value] = {"base": base, TARGET: target, PLACE: place}
        cause = Cause(modifier.name, author=nation)
        context = _Reading(step, nation, cause, variables, step.drafts[nation])
        amount = public = values.rounded(context.number(modifier.formula))
        seen_by, keepers, is_published = context.seen_by, context.keepers, context.seen_by is None
        if context.met_a_secret:
            context.as_published, is_published = True, False
            with suppress(InputError):
                public = values.rounded(context.number(modifier.formula))
                is_published = context.seen_by is EVERYONE
            if public != amount or (seen_by is EVERYONE and not is_published):
                seen_by = both(seen_by, keepers)
        yield Adjustment(modifier.name, amount, seen_by, public, is_published)
