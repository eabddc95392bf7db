"""What each nation can do in the turn that the workbook stands before."""

from collections.abc import Callable, Hashable
from functools import cached_property
from typing import TypeVar

from gmtools.actions.past_turns import former_names
from gmtools.core.publishing import HiddenChanges
from gmtools.core.records import Snapshot
from gmtools.problems import InputError, Problem
from gmtools.reports.outlook import Outlook, order_form, outlook
from gmtools.turn.options import NationOptions, Options
from gmtools.turn.standings import snapshot
from gmtools.workbook.gamebook import GameBook
from gmtools.workbook.sheets.rules import HIDDEN_CHANGES

T = TypeVar("T")


class NextTurn:
    """Each nation's options are worked out once, however often they are asked for.

    Nations are asked for by their names in the world that was `told` of. A fault in one of the
    GM's formulas costs only the options, and is added to `warnings`.
    """

    def __init__(self, book: GameBook, told: Snapshot, warnings: list[Problem]) -> None:
        self.book, self.game, self._told, self._warnings = book, book.game, told, warnings
        self._odds: dict[Hashable, object] = {}
        self._outlooks: dict[str, Outlook | None] = {}

    @cached_property
    def _options(self) -> Options | None:
        hidden = HiddenChanges.of(self.book.settings[HIDDEN_CHANGES])
        return self._unless_faulty(lambda: Options(self.game, hidden))

    @cached_property
    def _names_today(self) -> dict[str, str]:
        return {old: new for new, old in former_names(self._told, snapshot(self.game)).items()}

    def options_of(self, nation: str) -> NationOptions | None:
        """None if it is out of play."""
        if not (options := self._options):
            return None
        today = options.game.nations.get(self._names_today.get(nation, nation))
        if not (today and today.in_play):
            return None
        return self._unless_faulty(lambda: options.for_nation(today.name))

    def outlook_of(self, nation: str) -> Outlook | None:
        if nation not in self._outlooks:
            known = self.options_of(nation)
            self._outlooks[nation] = self._unless_faulty(lambda: outlook(known)) if known else None
        return self._outlooks[nation]

    def offered_to(self, nation: str) -> dict[str, object] | None:
        """The data of the order composer on the nation's page."""
        from gmtools.composer import offered

        known = self.options_of(nation)
        if not (known and (found := self._unless_faulty(lambda: offered(known, self._odds)))):
            return None
        return found | {"heading": order_form(known.game, known.nation.name)[0]}

    def _unless_faulty(self, work: Callable[[], T]) -> T | None:
        try:
            return work()
        except InputError as error:
            first = error.problems[0]
            outcome = "Until that is mended, a briefing may not say what its nation can do."
            if (
                warning := Problem(first.where, f"{first.message} {outcome}")
            ) not in self._warnings:
                self._warnings.append(warning)
            return None
