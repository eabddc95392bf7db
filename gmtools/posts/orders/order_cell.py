"""One Order cell as the commands in it, each with the nation that carries it out."""

from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

from gmtools.core.orders import Command, Note
from gmtools.mechanics.blocs.orders import Demand, FoundBloc
from gmtools.names import tidy
from gmtools.posts.orders.decree_wordings import EverydayDecrees, without_mark
from gmtools.posts.orders.demands import read_demand, read_event
from gmtools.posts.orders.reader import OrderReader
from gmtools.posts.orders.remarks import has_markup, without_secrecy
from gmtools.posts.orders.vocabulary import Vocabulary
from gmtools.problems import Unreadable, quote


class OrderCell(NamedTuple):
    """`member` is the nation that the writer forces the commands on, if any (MG-22)."""

    commands: tuple[Command, ...]
    secret: bool = False
    member: str = ""

    def objection_to_secrecy(self, how_to_unmark: str = "clear this cell") -> str:
        """TN-10: what the GM is asked if this is marked secret. Empty if it can be secret."""
        always_open = [command for command in self.commands if not command.can_be_secret]
        if not always_open:
            return ""
        question = (
            f"{quote(str(always_open[0]))} is marked secret, but this kind of order cannot be"
            f" secret (TN-10). To carry it out openly, {how_to_unmark}. To leave it out, write"
            " skip under Ruling."
        )
        if len(always_open) < len(self.commands):
            question += " To keep the rest of the row secret, move that to a row of its own first."
        return question


class OrderCellReader:
    """Given all of a turn's texts, since one may name a fleet or a bloc that another founds."""

    def __init__(self, names: Vocabulary, texts: Iterable[str]) -> None:
        self._names, self._reader = names, OrderReader(names)
        commands: list[Command] = []
        for text in texts:
            with suppress(Unreadable):
                commands += self.read(text).commands
        fleets = {command.founds for command in commands} - {""}
        blocs = {command.bloc for command in commands if isinstance(command, FoundBloc)}
        if fleets or blocs:
            names.expect_blocs(blocs)
            self._reader = OrderReader(names, fleets)

    @cached_property
    def _names_like_markup(self) -> list[str]:
        game = self._names.game
        names = (*game.nations, *game.territories, *game.blocs, *(f.name for f in game.fleets))
        return sorted(filter(has_markup, names), key=len, reverse=True)

    @cached_property
    def _decrees(self) -> EverydayDecrees:
        return EverydayDecrees(self._names)

    def read(self, text: str, from_the_gm: bool = False) -> OrderCell:
        plain, secret = without_secrecy(text, self._names_like_markup)
        decree = without_mark(plain)
        if event := read_event(decree or plain):
            return OrderCell((event,), secret)
        if decree is not None or from_the_gm:
            return OrderCell(self._decrees.read(decree or plain), secret)
        demand = read_demand(plain, self._names.nations)
        if demand is None:
            return OrderCell(self._reader.read(plain), secret)
        return OrderCell(self._demanded(*demand), secret, demand[0])

    def _demanded(self, member: str, words: str) -> tuple[Command, ...]:
        """Only what is plainly no order is left to the GM: a mistyped one is asked about."""
        try:
            commands = self._reader.read(words)
        except Unreadable as error:
            if self._reader.resembles_an_order(words):
                advice = f"If it is no order, write force {member} to note: and then the demand."
                raise Unreadable(f"{error} {advice}") from None
            commands = (Note(),)
        return (Demand(tidy(words)),) if commands == (Note(),) else commands
