"""How a sheet and its columns are declared, and which of them a game's systems need."""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass, field
from enum import Enum, auto
from functools import lru_cache
from typing import Any, ClassVar, Generic, TypeVar

from gmtools.core.cell_kinds import ANY, NAMES, NUMERIC, TEXT, Kind
from gmtools.core.systems import Switches, System

T = TypeVar("T")


class Role(Enum):
    KEY = auto()
    """Identifies the row, so the column must be there and the cell filled."""
    NEEDED = auto()
    """The column must be there: to take its absence for blanks would wreck a game."""
    OPTIONAL = auto()
    """The GM's too, but it may be left out. It is added when there is something to write."""
    SHOWN = auto()
    """Filled in by gmtools for the GM to read."""


class Lookup(Enum):
    """What a cell names. In a workbook, the value names the list that fills a dropdown."""

    NATIONS = "NationNames"
    TERRITORIES = "TerritoryNames"
    UNITS = "UnitNames"
    UPGRADES = "UpgradeNames"
    BLOCS = "BlocNames"


@dataclass(frozen=True, eq=False)
class Column(Generic[T]):
    name: str
    kind: Kind[T]
    help: str
    width: int = 12
    role: Role = Role.OPTIONAL
    aliases: tuple[str, ...] = ()
    _: KW_ONLY
    suggestions: tuple[str, ...] = ()
    """They fill a dropdown that does not restrict what may be typed."""
    needs: System | None = None
    refers_to: Lookup | None = None
    """What the cell names, or lists. It is checked, and follows a nation that is renamed."""
    means_none: Callable[[str], bool] | None = None
    """Whether a word such as Neutral stands for a blank, if nothing has that name."""
    may_be_blank: bool = False
    """Of a key: whether some rows do without it, so that its sheet has to check for it."""
    field: str = ""
    """The field of its sheet's record, if that is not named as the column's attribute is."""
    bound: bool = True
    """False if the cell is not simply its field, so that its sheet reads and writes it."""
    wraps: bool = True
    """False for a link or a record, which nobody reads, so that it does not make its row tall."""
    after: str = ""
    """In a `ColumnGroup`: the header that it follows, behind any of an earlier mechanic."""

    @property
    def is_text(self) -> bool:
        """Whether its cells have Text format, so that a ruling of +2 is not taken for a formula."""
        is_typed = self.role is not Role.SHOWN and self.kind is not ANY
        return is_typed and not isinstance(self.kind, NUMERIC)

    @property
    def lookup(self) -> Lookup | None:
        """The names in its dropdown, if it holds one nation or one territory."""
        is_listed = self.refers_to in (Lookup.NATIONS, Lookup.TERRITORIES)
        return self.refers_to if is_listed and self.kind is TEXT else None


Values = dict[Column[Any], Any]
"""Some cells of a row, each as its column's kind reads it."""


@dataclass(frozen=True, eq=False)
class Setting(Generic[T]):
    """A row of the Settings sheet."""

    name: str
    kind: Kind[T]
    meaning: str
    is_late: bool = False
    """Whether an older workbook may lack it, or have a note of the GM's under its name."""


class Sheet:
    """Subclasses list their columns, left to right, as class attributes."""

    title: ClassVar[str]
    purpose: ClassVar[str]
    other_titles: ClassVar[tuple[str, ...]] = ()
    essential: ClassVar[bool] = True
    """Whether a workbook without this sheet is refused. Otherwise it is added when needed."""
    on_demand: ClassVar[bool] = False
    """Whether a new workbook lacks it, unless it starts with rows."""
    needs: ClassVar[System | None] = None
    gives_way: ClassVar[bool] = False
    """Whether a sheet of this title may be the GM's own, and is then left alone."""
    is_hidden: ClassVar[bool] = False
    one_row_a_name: ClassVar[bool] = False
    """Whether the first column alone tells the rows apart."""
    most_rows: ClassVar[int | None] = None
    """A sheet that names more things than this is refused."""
    holds_prose: ClassVar[bool] = False
    """Whether a row that starts with a word such as "Note" or "Total" counts like any other."""
    columns: ClassVar[tuple[Column[Any], ...]]

    def __init_subclass__(cls) -> None:
        own = tuple(value for value in vars(cls).values() if isinstance(value, Column))
        cls.columns = own or getattr(cls, "columns", ())


def shown(name: str, kind: Kind[T], help: str, width: int = 12) -> Column[T]:
    """A column that gmtools fills in, and that the GM does not type in."""
    return Column(name, kind, help, width, Role.SHOWN)


@dataclass(frozen=True)
class Layout:
    """What belongs to a system that is off is neither read nor written, and so is never lost.

    `laid_out` are the systems whose sheets the workbook has been given. Theirs must be there;
    those of any other system that is on are added.
    """

    switches: Switches = field(default_factory=Switches)
    laid_out: frozenset[System] = frozenset(System)

    def columns(self, sheet: type[Sheet]) -> tuple[Column[Any], ...]:
        return _in_play(sheet.columns, self.switches) if self.switches.has(sheet.needs) else ()

    def is_new(self, system: System | None) -> bool:
        return system is not None and self.switches.has(system) and system not in self.laid_out


@lru_cache(maxsize=1 << 10)
def _in_play(columns: tuple[Column[Any], ...], switches: Switches) -> tuple[Column[Any], ...]:
    return tuple(column for column in columns if switches.has(column.needs))


def nation_column(help: str, name: str = "Nation", role: Role = Role.KEY) -> Column[str]:
    aliases = ("Country",) if name == "Nation" else ()
    return Column(name, TEXT, help, 22, role, aliases, refers_to=Lookup.NATIONS)


def territory_column(name: str, help: str, role: Role = Role.OPTIONAL) -> Column[str]:
    return Column(name, TEXT, help, 22, role, refers_to=Lookup.TERRITORIES)


def aliases_column() -> Column[tuple[str, ...]]:
    return Column("Aliases", NAMES, "Other names that players may use, between commas.", 26)


def nations_column(name: str, help: str, width: int) -> Column[tuple[str, ...]]:
    return Column(name, NAMES, help, width, refers_to=Lookup.NATIONS)
