"""What a cell's number format says about the number in it."""

import re

from gmtools.cells import Faulty

DATE = Faulty("holds a date, or is formatted as one")
_LITERAL = re.compile(r'"[^"]*"|[\\_*].|\[[^\]]*\]|General', re.IGNORECASE)


def shows_percent(code: str) -> bool:
    return "%" in _LITERAL.sub("", code)


def shows_date(code: str) -> bool:
    return bool(re.search("[dmyhs]", _LITERAL.sub("", code), re.IGNORECASE))


def number(value: float) -> int | float:
    """A spreadsheet has only floats."""
    return int(value) if value.is_integer() and abs(value) < 1e15 else value
