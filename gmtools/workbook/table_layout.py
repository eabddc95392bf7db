"""How a table of the GM's lies on its sheet. Adopting works that out, and the mapping keeps it."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from gmtools.names import squeeze, tidy

NO_HEADER = "(no header)"
"""The label of a column of names that has nothing above it."""
RUNS, HEADERS, HEADER_ROWS = "Layout: runs", "Layout: headers", "Layout: header rows"
ENDS_AT, PASSED_OVER, ANNEX = "Layout: ends at", "Layout: passed over", "Layout: more on"
MEANINGS = {
    RUNS: "Down if each entry has a row, or across if each has a column.",
    HEADERS: "gmtools finds the table by these, wherever you move it on its sheet.",
    HEADER_ROWS: "1, or 2 if a header may take two rows.",
    ENDS_AT: "The words that begin whatever follows the table. Blank if nothing does.",
    PASSED_OVER: "Section titles, totals and notes within the table, with | between them.",
    ANNEX: "The sheet with the columns that gmtools needs and that your table lacks.",
}
"""The rows of the mapping that hold a layout."""
_BETWEEN = re.compile(r"[|;]")


@dataclass(frozen=True)
class TableLayout:
    """It names texts and no addresses, so that the GM can insert rows and columns freely."""

    headers: tuple[str, ...] = ()
    across: bool = False
    two_rows: bool = False
    ends_at: tuple[str, ...] = ()
    passed_over: tuple[str, ...] = ()
    annex: str = ""

    @classmethod
    def read(cls, entry: Callable[[str], str]) -> "TableLayout | None":
        """From the mapping's rows for one sheet. None for a sheet that is all one plain table."""
        if not any(map(entry, MEANINGS)):
            return None
        return cls(
            headers=listed(entry(HEADERS)),
            across=squeeze(entry(RUNS)).startswith("across"),
            two_rows=squeeze(entry(HEADER_ROWS)) in ("2", "two"),
            ends_at=listed(entry(ENDS_AT)),
            passed_over=listed(entry(PASSED_OVER)),
            annex=entry(ANNEX),
        )

    def entries(self) -> dict[str, str]:
        """The reverse of `read`."""
        return {
            RUNS: "across" if self.across else "down",
            HEADERS: _joined(self.headers),
            HEADER_ROWS: "2" if self.two_rows else "1",
            ENDS_AT: _joined(self.ends_at),
            PASSED_OVER: _joined(self.passed_over),
            ANNEX: self.annex,
        }


def listed(text: str) -> tuple[str, ...]:
    """The texts in a cell of the mapping that holds several."""
    return tuple(filter(None, map(tidy, _BETWEEN.split(text))))


def _joined(texts: Iterable[str]) -> str:
    return " | ".join(dict.fromkeys(tidy(_BETWEEN.sub(" ", text)) for text in texts))
