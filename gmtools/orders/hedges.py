"""TN-05: the conditions, delays, denials and tenses that make an order less than plain."""

import re

from gmtools.problems import Unreadable

_CONDITION = re.compile(
    r"(?<!['’])\b(if|unless|in case|when|whenever|once|until|provided|should|as long as|otherwise"
    r"|assuming"
    r"|maybe|perhaps|or|but|except|instead)\b|\?",
    re.IGNORECASE,
)
_DELAY = re.compile(r"\b(next turn|on turn|later|tomorrow|after|afterwards|before)\b", re.I)
_NEGATION = re.compile(r"(?:(?:do |does |shall )?not|don['’]?t|won['’]?t|never)\s+(\w+)", re.I)


def is_hedged(text: str) -> bool:
    return bool(_CONDITION.search(text) or _DELAY.search(text))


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


def stems(word: str) -> list[str]:
    """What a verb such as "moves" or "moving" may be the present tense of."""
    if word.endswith("ing"):
        return [word[:-3], word[:-3] + "e", word[:-4]]
    return [word[:-1], word[:-2], word[:-3] + "y"] if word.endswith("s") else []
