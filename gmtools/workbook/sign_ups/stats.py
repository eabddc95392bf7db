"""The GM's own columns on Nations that a player may fill in, such as Leader or Regime."""

from collections.abc import Iterator
from functools import cached_property

from gmtools.core.cell_kinds import read_number
from gmtools.core.own_state import Of, SeenBy
from gmtools.mechanics.own_rules import sheets
from gmtools.mechanics.own_rules.compiled import Name, key_of
from gmtools.problems import Unreadable, quote
from gmtools.workbook.gamebook import GameBook
from gmtools.workbook.sheets.world import Nations

_THE_GMS = {key_of(label) for label in ("Note", "Notes", "Comment", "Comments", "Approved")}
_LONGEST = 200


class OwnColumns:
    """A player may describe a nation, or pick from the GM's list, but not set a figure."""

    def __init__(self, book: GameBook) -> None:
        self._tables, self._dictionary = book.tables, book.own_rules.dictionary
        self._named = self._dictionary.names[Of.NATION]
        self.labels = [
            *self._tables[Nations].own_headers(),
            *(n.label for n in self._named.values()),
        ]
        self._labels = {key_of(label): label for label in self.labels}
        self._built_in = {key_of(c.name): c.name for c in self._tables[Nations].columns}

    def column_for(self, label: str) -> str:
        """The column of Nations that a field is named after, if any."""
        key = key_of(label)
        return "" if key in _THE_GMS else self._labels.get(key) or self._built_in.get(key, "")

    def open_lists(self) -> dict[str, list[str]]:
        """Each stat that a player picks from a list of the GM's, with that list."""
        found = {}
        for name in (name for name in self._named.values() if name.is_stat and not _is_fixed(name)):
            choices = self._dictionary.own_list(name.label)
            is_its_own = choices and key_of(choices.name) == key_of(name.label)
            if choices and is_its_own and not self._holds_formulas(name.label):
                found[name.label] = list(choices.rows)
        return found

    def is_played_with(self, column: str) -> bool:
        """Whether any rule knows of it."""
        return key_of(column) in self._named

    def cell_for(self, column: str, value: str) -> str:
        """Raises Unreadable, with the reason, if it is not safe to enter."""
        name = self._named.get(key_of(column))
        if key_of(column) not in self._labels or _is_a_figure(value) or (name and _is_fixed(name)):
            raise Unreadable("that is yours to set")
        if self._holds_formulas(column):
            raise Unreadable("the column holds your formulas")
        choices = self._dictionary.own_list(column)
        if choices and key_of(choices.name) == key_of(column):
            if not (choice := choices.index.sole(value)):
                raise Unreadable(f"the {choices.sheet} sheet has no {quote(value)}")
            return choice
        if name and (choices or name.is_a_number or self._rules_name(column)):
            raise Unreadable("your rules depend on it")
        if len(value) > _LONGEST:
            raise Unreadable("it is too long")
        return value

    def _holds_formulas(self, column: str) -> bool:
        table = self._tables[Nations]
        place, grid = table.place_of(column), table.grid
        return bool(place and grid and any(grid.is_formula(r.number, place) for r in table.rows))

    def _rules_name(self, column: str) -> bool:
        return any(f"{column.casefold()}]" in text for text in self._rule_texts)

    @cached_property
    def _rule_texts(self) -> list[str]:
        def cells() -> Iterator[str]:
            for table in map(self._tables.__getitem__, sheets.RULE_SHEETS):
                yield from (row.text(c).casefold() for row in table.rows for c in table.columns)

        return list(cells())


def _is_fixed(name: Name) -> bool:
    return bool(name.get or name.equals or name.read_only or name.seen_by is SeenBy.GM)


def _is_a_figure(value: str) -> bool:
    try:
        read_number(value, percent=True)
    except Unreadable:
        return False
    return True
