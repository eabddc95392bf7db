"""TN-05: words that make an order less than plain, and so must never be read past."""

import re

from gmtools.problems import Unreadable

_CONDITION = re.compile(
    r"(?<!['’])\b(if|unless|in case|when|whenever|once|until|provided|should|as long as|otherwise"
    r"|maybe|perhaps|or|but|except|instead)\b|\?",
    re.IGNORECASE,
)
_DELAY = re.compile(r"\b(next turn|on turn|later|tomorrow|after|afterwards|before)\b", re.I)
_NEGATION = re.compile(r"(?:(?:do |does |shall )?not|don['’]?t|won['’]?t|never)\s+(\w+)", re.I)


def object_to(text: str) -> None:
    """Raise Unreadable if `text` hangs on a condition or on a later time."""
    if _CONDITION.search(text):
        raise Unreadable(
            "this order has a condition or a choice, which is yours to judge. Write the plain order"
            " in its place, or rule skip."
        ) from None
    if _DELAY.search(text):
        raise Unreadable(
            "this order says when it is to happen. Write the plain order in its place, with its"
            " turn in the Turn column, or rule skip."
        ) from None


def denied_verb(text: str) -> str:
    """`attack` for `do not attack Peru`, and nothing for text that does not open with a denial."""
    match = _NEGATION.match(text)
    return match[1].casefold() if match else ""
