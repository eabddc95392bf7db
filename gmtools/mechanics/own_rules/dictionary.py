"""OR-02, OR-05: the names that one game's formulas can use, and the GM's own lists."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

from gmtools import english
from gmtools.core.game import Game
from gmtools.core.orders import Command
from gmtools.core.own_state import PAIRED, Of, SeenBy
from gmtools.core.records import StageRecord
from gmtools.core.systems import System
from gmtools.formulas import values
from gmtools.formulas.values import Cells, Fault, Scalar
from gmtools.mechanics.own_rules import facts
from gmtools.mechanics.own_rules.compiled import Compiled, Name, key_of
from gmtools.names import NameIndex, closest, suggestion
from gmtools.problems import Unreadable

_NATION, _LAND = Of.NATION, Of.TERRITORY


@dataclass(eq=False)
class OwnList(Compiled):
    """A table of the GM's. `column` gives the cells below a header, and reads them only then."""

    sheet: str
    headers: Sequence[str]
    column: Callable[[str], Sequence[Scalar]]

    @property
    def name(self) -> str:
        return self.headers[0]

    @cached_property
    def rows(self) -> dict[str, int]:
        """The place of each row, by its first cell."""
        places: dict[str, int] = {}
        for at, name in enumerate(map(values.text, self.column(self.name))):
            places.setdefault(name, at)
        return {name: at for name, at in places.items() if name}

    @cached_property
    def index(self) -> NameIndex:
        aliases = self.column(header) if (header := self.header("Aliases")) else None
        named = (
            (name, [english.plural(name), *values.items(aliases[at] if aliases else None)])
            for name, at in self.rows.items()
        )
        return NameIndex(self.name, named, f"Use a name from the {self.sheet} sheet.")

    def header(self, label: str) -> str | None:
        return next((each for each in self.headers if key_of(each) == key_of(label)), None)


class GmCells(Protocol):
    """What the rules read of the workbook besides their own sheets.

    Each raises Fault if it must.
    """

    def headers(self, of: Of) -> Mapping[str, bool]:
        """The columns of Nations or Territories, or the rows of Settings. True for the GM's own."""

    def column(self, name: Name) -> tuple[dict[str, Scalar], frozenset[str]]:
        """Its values by subject, and the subjects whose cell is an Excel formula."""

    def lists(self) -> Sequence[OwnList]: ...

    def area(self, sheet: str, area: str) -> Cells: ...

    def read_order(self, text: str) -> Sequence[Command]:
        """As a built-in order, whatever actions hide it."""

    def past(self, turn: int) -> StageRecord | None:
        """The record of a finished turn."""


class Dictionary(Compiled):
    """A column of the GM's is read from the workbook when a rule first names it."""

    def __init__(
        self, game: Game, cells: GmCells, indexes: Mapping[Of, NameIndex], private: Iterable[str]
    ) -> None:
        """`private` are the facts that the setting Private Stats hides."""
        self.game, self.cells, self.indexes = game, cells, indexes
        self.names: dict[Of, dict[str, Name]] = {of: {} for of in Of}
        """The stats, and the columns that rules have named."""
        self.facts: dict[Of, dict[str, Name]] = {of: {} for of in Of}
        self.read: set[Name] = set()
        self.written: set[Name] = set()
        self.remembered: set[Name] = set()
        """Those that PAST asks for."""
        self.rules: dict[str, tuple[str, Of]] = {}
        """The name of each action and event, and what it is for."""
        self.motions: dict[str, str] = {}
        """The names of those that an effect could propose."""
        self.sheets_read: set[str] = set()
        """The GM's own sheets that rules name."""
        self.later_checks: list[Callable[[], None]] = []
        """They need every rule to have been read."""
        self.private_stats: Sequence[str] = ()
        """That setting as it was typed, since it may name the GM's own stats too."""
        hidden = set(map(key_of, private))
        for fact in facts.of_game(game):
            self.facts[fact.of].setdefault(key_of(fact.label), fact)
            fact.seen_by = SeenBy.OWNER if key_of(fact.label) in hidden else fact.seen_by
        self.money: Name | None = None
        if not game.switches.has(System.OWN_MONEY):
            self.use_money(facts.money(game), "IP" if game.switches.has(System.IP) else "Treasury")

    def use_money(self, name: Name, *labels: str) -> None:
        self.money = name
        self.facts[Of.NATION] |= dict.fromkeys(map(key_of, (facts.MONEY, *labels)), name)

    @cached_property
    def _headers(self) -> dict[Of, dict[str, tuple[str, bool]]]:
        return {
            of: {key_of(label): (label, own) for label, own in self.cells.headers(of).items()}
            for of in Of
        }

    def declare(self, label: str, of: Of, is_a_number: bool) -> Name:
        """The name for a row of Stats. It may be a built-in number that rules can change."""
        key = key_of(label)
        fact, (_, is_own) = self.facts[of].get(key), self._headers[of].get(key, ("", True))
        if fact and (fact.is_money or (fact.put and fact.is_counted)):
            return self.names[of].setdefault(key, fact)
        if not is_own or key in ("world", "target", "each", "nation", "territory", "turn"):
            raise Fault(f"gmtools has its own {label}. Give your stat another name")
        name = Name(label, of)
        if of is Of.NATION and key == key_of(self.game.own.money):
            self.game.own.money, is_a_number = label, True
            self.use_money(name := facts.money(self.game, label))
        name.is_stat, name.is_a_number = True, is_a_number
        return self._own(name)

    def relation(self, label: str) -> Name:
        """A stat of pairs that `start` and `end` set, with no need for a row on Stats."""
        if key_of(label) not in self.names[Of.PAIR]:
            self._own(Name(label, Of.PAIR, is_stat=True, is_relation=True))
        return self.names[Of.PAIR][key_of(label)]

    def comma_list(self, label: str) -> None:
        """It needs no row on Stats, and gets a column on Nations, unless it looks like a slip."""
        known = [each for of in Of for each in self.labels(of)]
        if key_of(label) not in map(key_of, known) and not closest(label, known, 85, whole=True):
            self._own(Name(label, Of.NATION))

    def _own(self, name: Name) -> Name:
        self.names[name.of][key_of(name.label)] = name
        held, name.formula_cells = self.cells.column(name)
        self.game.own.values[name.key] = held
        if name.formula_cells and name.formula_cells >= held.keys():
            name.read_only = "Its cells hold your Excel formulas, which gmtools never overwrites"
        return name

    def held(self, name: Name) -> Iterable[Scalar]:
        """What its cells hold, if it is a stat or a column of the GM's."""
        return self.game.own.values.get(name.key, {}).values()

    def find(self, of: Of, label: str) -> Name | None:
        """A built-in number that can change comes first, then what is the GM's, then
        other facts.
        """
        key = key_of(label)
        if name := self.names[of].get(key):
            return name
        fact, (header, is_own) = self.facts[of].get(key), self._headers[of].get(key, ("", False))
        if fact and (not is_own or fact.put or fact.is_money):
            return fact
        if not header:
            return None
        name = self._own(Name(header, of))
        if not is_own:
            name.seen_by, name.read_only = SeenBy.GM, "It is a column of gmtools' own"
        return name

    def labels(self, of: Of) -> list[str]:
        """All that a subject of this kind has."""
        known = (*self.names[of].values(), *self.facts[of].values())
        return [*(name.label for name in known), *(h for h, _ in self._headers[of].values())]

    def system_of(self, label: str) -> System | None:
        """The system that has a fact which this game lacks."""
        for system, make in facts.BY_SYSTEM.items():
            if any(key_of(fact.label) == key_of(label) for fact in make(self.game)):
                return system
        return None

    def own_list(self, label: str) -> OwnList | None:
        """The list whose first column has this name, in the singular or not, or else whose sheet
        has.
        """
        key, lists = key_of(label), self.cells.lists()
        for name_of in (lambda x: x.name, lambda x: english.plural(x.name), lambda x: x.sheet):
            if found := [each for each in lists if key_of(name_of(each)) == key]:
                widest = max(found, key=lambda each: len(each.headers))
                self.sheets_read.add(widest.sheet)
                return widest
        return None

    def subject(self, kind: Of | OwnList, value: Scalar) -> str:
        """The proper name of the nation, territory, pair or row that a value names."""
        proper = self.game.nations if kind is _NATION else self.game.territories
        if isinstance(value, str) and value in proper and (kind is _NATION or kind is _LAND):
            return value
        if not (words := values.text(value)) or kind is Of.WORLD:
            return ""
        if kind is Of.PAIR:
            return PAIRED.join(self.subject(Of.NATION, n) for n in words.split(PAIRED.strip()))
        if isinstance(kind, OwnList) and words in kind.rows:
            return words
        try:
            return (kind.index if isinstance(kind, OwnList) else self.indexes[kind]).find(words)
        except Unreadable as error:
            raise Fault(str(error)) from None

    def any_of(self, kind: object) -> str:
        """The name of some nation, land or row, if there is one of that kind."""
        if isinstance(kind, OwnList):
            return next(iter(kind.rows), "")
        land = (name for name, place in self.game.territories.items() if not place.is_sea)
        return min(
            self.game.nations if kind is Of.NATION else land if kind is Of.TERRITORY else (),
            default="",
        )

    def by_key(self, key: str) -> Name:
        """The name that a key such as `Nation.Gold` stands for."""
        kind, _, label = key.partition(".")
        of = next((of for of in Of if key_of(of) == key_of(kind)), None)
        if of is None or (name := self.find(of, label)) is None:
            known = [f"{each}.{label}" for each in Of for label in self.labels(each)]
            raise Fault(f"no name {key}. {suggestion(key, known, 'Clear this row')}")
        return name
