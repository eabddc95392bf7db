"""How a mechanic declares a column of Nations or Territories."""

from dataclasses import KW_ONLY, dataclass

from gmtools import limits
from gmtools.core.game import Conduct, Nation, Territory
from gmtools.core.systems import System


@dataclass(frozen=True)
class FieldColumn:
    """A column whose cell is one field of a nation, of its player's conduct, or of a territory.

    The field's type says what the cell may hold, and its default what a blank stands for.
    """

    owner: type[Nation | Conduct | Territory]
    field: str
    name: str
    help: str
    width: int = 12
    _: KW_ONLY
    after: str = ""
    """The header that it follows, behind any of an earlier mechanic. With none it comes last."""
    needs: System | None = None
    essential: bool = False
    """Whether a sheet without it is refused, since to take it for blanks would wreck the game."""
    bounds: tuple[int, int] = (0, limits.COUNT)
    """The lowest and the highest that a whole number may be."""
