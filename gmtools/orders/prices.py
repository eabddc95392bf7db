"""The price that players write beside a build, as in `2 IP - 2 armies`."""

import re
from collections.abc import Sequence

from gmtools.model.commands import Command
from gmtools.model.commands.industry import Build
from gmtools.problems import Unreadable

_PRICE = r"(?P<price>\d{1,7})\s?ips?"
_PRICED = (
    re.compile(
        rf"(?:spend )?[(\[]?{_PRICE}[)\]]?\s*(?:[-–—:=>→]+|on |for )?\s*(?P<order>.+)", re.I
    ),
    re.compile(rf"(?P<order>.+?)\s*(?:[-–—:=(\[]| for )\s*{_PRICE}[)\]]?", re.I),
)


def split(text: str) -> tuple[str, int] | None:
    """The order and its price, if one stands before or after it."""
    match = next(filter(None, (pattern.fullmatch(text) for pattern in _PRICED)), None)
    return (match["order"], int(match["price"])) if match else None


def agree(commands: Sequence[Command], price: int) -> bool:
    """Whether these are all counted builds. Raises Unreadable if they cost something else."""
    costs = [c.count * c.unit.cost for c in commands if isinstance(c, Build) and c.count]
    if len(costs) < len(commands):
        return False
    if sum(costs) != price:
        raise Unreadable(
            f"this names a price of {price:,} IP, and on Unit Types it comes to {sum(costs):,}."
            " Mend the count, or take the price out."
        )
    return True
