"""TN-10: words of the GM's that ask for secrecy, and stand where they would be printed."""

import re

from gmtools.problems import Unreadable, quote

_PHRASES = re.compile(r" ?[,;:.()\[\]]+ ?| [-–—] | (?:and|but) ")
_PLEA = re.compile(
    r"(?:top |in )?(?:secret(?:ly)?|hidden|private(?:ly)?|quietly|confidential|classified"
    r"|unannounced)$"
    r"|(?:do ?n.t|never|not to be) (?:tell|announce|publish|show)|not public|note to self"
    r"|keep .*\b(?:secret|private|quiet|hidden)\b|(?:hidden|secret|kept) from\b"
    r"|.*\b(?:(?:eyes|gms?|mods?) only|between us|off the (?:record|books)|shh+|no.?one must know"
    r"|(?:out of|not for|not in) the update)\b"
    r"|(?:it|this)(?: is|.s) (?:an? )?(?:top )?(?:secret|hidden|private|covert|classified)\b",
    re.IGNORECASE,
)


def plea_in(words: str) -> str:
    """The phrase, such as "GM only", if there is one."""
    return next(filter(_PLEA.match, _PHRASES.split(words)), "")


def refuse_to_print(words: str, role: str, remedy: str = "Take it out, and tick Secret.") -> None:
    if plea := plea_in(words):
        raise Unreadable(f"{quote(plea)} would be printed as {role}. {remedy}")
