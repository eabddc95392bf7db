"""Commands of the 1960 game that name an amount, which a game with a treasury counts in shekels."""

from dataclasses import dataclass, field, replace

from gmtools.model.commands import Command
from gmtools.model.money import IP, Sum


@dataclass(frozen=True)
class Quoted(Command):
    currency: str = field(default=IP, kw_only=True)

    def quote(self, amount: int) -> Sum:
        return Sum(amount, self.currency)


def in_currency(command: Command, currency: str) -> Command:
    return replace(command, currency=currency) if isinstance(command, Quoted) else command
