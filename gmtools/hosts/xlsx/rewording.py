"""Rewords a sheet for ironcalc, in the copy that only it reads."""

import html
import re
from collections.abc import Iterable

from gmtools.hosts.xlsx.reach import FORMULA

_QUOTED_OR_BARE_NAME = re.compile(
    r""""[^"]*"|'[^']*'|\[[^\]]*\]|(?<![\w.])([\w.]+)(?:\[\]|(?![\w.\[(!]))"""
)
_COLOURING = re.compile(rb"<((?:[\w.-]+:)?conditionalFormatting)\b[^>]*(?<!/)>.*?</\1>", re.DOTALL)


def reworded(sheet: bytes, tables: Iterable[str]) -> bytes:
    """ironcalc knows a whole table only as Prices[#Data], where Excel saves Prices[] or Prices.

    Conditional formats go, since it would spend seconds on each that covers a whole column.
    """
    names = {name.casefold(): name for name in tables}

    def piece(match: re.Match[str]) -> str:
        table = names.get((match[1] or "").casefold())
        return f"{table}[#Data]" if table else match[0]

    def formula(match: re.Match[bytes]) -> bytes:
        text = _QUOTED_OR_BARE_NAME.sub(piece, html.unescape(match[2].decode("utf-8", "replace")))
        return match[1] + html.escape(text, quote=False).encode()

    return FORMULA.sub(formula, _COLOURING.sub(b"", sheet))
