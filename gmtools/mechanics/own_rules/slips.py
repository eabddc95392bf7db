"""OR-16: formulas that are sound, but that can hardly mean what the GM has in mind."""

from decimal import Decimal

from gmtools.formulas import values
from gmtools.formulas.values import Fault
from gmtools.mechanics.own_rules.compiled import Formula, Name
from gmtools.mechanics.own_rules.dictionary import Dictionary


def is_just(formula: Formula, *keys: str) -> bool:
    """Whether it is one of these variables and nothing else."""
    text = formula.text.removeprefix("=").strip()
    return text[:1] + text[-1:] == "[]" and text[1:-1].strip().casefold() in keys


def of_what(formula: Formula, whole: str) -> Fault:
    """For a percentage that stands alone."""
    text = formula.percentage
    return Fault(
        f"{text} alone is {values.text(values.numeral(text))}. Write {text} * {whole} for that"
        " share of it, or else a plain number",
        formula.offset,
    )


def _figures(name: Name, dictionary: Dictionary) -> list[Decimal]:
    given = (values.numeral(f.text) for f in (name.start, name.low, name.high) if f)
    return [x for x in (*given, *dictionary.held(name)) if isinstance(x, Decimal)]


def has_a_scale(name: Name, dictionary: Dictionary) -> bool:
    """Whether anything shows how large its values are."""
    return name.is_a_percentage or any(_figures(name, dictionary))


def check_scale(formula: Formula, name: Name, whole: str, dictionary: Dictionary) -> None:
    """Raises Fault for a percentage that goes to a stat of plain numbers, or the reverse.

    `whole` is the name as the rule has it.
    """
    if name.is_a_percentage:
        if is_just(formula, "number", "amount"):
            raise Fault(
                f"{name.label} is a percentage, and a player's 20% is read as 20."
                f" Write {formula.text} / 100",
                formula.offset,
            )
    elif formula.percentage and (
        name.places in (0, 2) or any(abs(x) >= 2 for x in _figures(name, dictionary))
    ):
        raise of_what(formula, whole)
