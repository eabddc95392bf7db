"""How a wording of an order is declared, and the phrases that many wordings share."""

from collections.abc import Callable
from dataclasses import dataclass

from gmtools.core.grammar import Pattern
from gmtools.core.orders import Command
from gmtools.problems import Unreadable


@dataclass(frozen=True)
class Form:
    """`make` is called with the pattern's captures, and gives None if they do not go together.

    A `bare` form has no verb.
    """

    pattern: Pattern
    make: Callable[..., Command | None]
    bare: bool = False


def form(source: str, make: Callable[..., Command | None], bare: bool = False) -> Form:
    return Form(Pattern(source), make, bare)


def incomplete(source: str, advice: str) -> Form:
    """A wording that leaves something out. `advice` may name its captures, in braces."""

    def complain(**found: object) -> Command:
        raise Unreadable(advice.format(**found))

    return form(source, complain)


IP = "(ip|ips|industry points|industry point|industrial points|₪|shekels|shekel)"
TO = "(to|->)"
AT = "(at|in|on)"
THE = "[the|our|my]"
WITH = "(with|using|w [/])"
OTHER = "{other:nation}"
REST = (
    f"([spend|put|use|dump|invest] [all|any] {THE}"
    " (rest|remainder|remaining|leftover|everything else)"
    f" [[of] {THE} {IP}] (on|into|in|for|to|:|->)"
    f" | [spend|put] (all {THE} {IP}|everything|it all) (on|into) | (spend|put) all on)"
)


BUILD = (
    "(build|buy|raise|recruit|train|construct|produce|purchase|muster|commission|make|lay down|+)"
    " [:]"
)

SPEND = "(spend|put|invest) {budget:money} (on|in|into)"
