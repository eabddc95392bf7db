"""Turns the rows of a table of orders into lines, by what its header says of each column."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from gmtools.names import squeeze
from gmtools.orders.markup.lines import Line

_HEADERS = {
    "order": "order orders action actions item items unit units type what purchase description"
    " build",
    "price": "cost costs price ip ips total spent spend spending costip ipcost totalcost ipspent",
    "count": "qty quantity count amount number howmany",
    "target": "target territory where destination to location place",
    "force": "force forces with troops details",
    "nation": "nation country player",
    "secret": "secret hidden",
    "remark": "note notes comment comments remarks why reason",
    "index": "no n nr priority",
}
_COLUMNS = {word: kind for kind, words in _HEADERS.items() for word in words.split()}
_COLUMNS[""] = "index"
_NOTHING = {"", "-", "–", "—", "n/a", "no", "n"}
_YES = {"yes", "y", "x", "secret", "true"}


def flatten(lines: Iterable[Line], currency: str) -> Iterator[Line]:
    columns: list[str] = []
    for line in lines:
        if not line.cells:
            columns = columns if line.rule else []
            yield line
            continue
        kinds = [_COLUMNS.get(squeeze(cell), "") for cell in line.cells]
        if not re.search(r"\w", line.text):
            yield replace(line, text="")
        elif all(kinds) and not re.search(r"\d", line.text):
            columns = kinds
            yield replace(line, text="")
        elif len(columns) == len(line.cells):
            yield replace(line, text=_by_header(columns, line.cells, currency), bullet=True)
        else:
            yield replace(line, text=_without_header(line.cells))


def _without_header(cells: tuple[str, ...]) -> str:
    filled = [cell for cell in cells if cell]
    if len(filled) > 1 and re.fullmatch(r"\d{1,2}[.)]?", filled[0]) and " " in filled[1]:
        del filled[0]
    return " | ".join(filled)


def _by_header(columns: list[str], cells: tuple[str, ...], currency: str) -> str:
    pairs = [
        (k, cell) for k, cell in zip(columns, cells, strict=True) if cell.lower() not in _NOTHING
    ]
    row = {kind: " ".join(cell for k, cell in pairs if k == kind) for kind, _ in pairs}
    words = row.get("order", "").split()
    if count := row.get("count"):
        verb = bool(words) and words[0].lower() in ("build", "buy", "recruit", "raise")
        words.insert(verb if verb or "target" not in row else len(words), count)
    parts = [" ".join(words), *(row[kind] for kind in ("target", "force") if kind in row)]
    text = " | ".join(filter(None, parts))
    if price := row.get("price"):
        text += f" ({price} {currency})" if price.replace(",", "").isdigit() else f" ({price})"
    if secret := row.get("secret"):
        text = f"SECRET: {text}" if secret.lower() in _YES else f"{text}, secret: {secret}?"
    if remark := row.get("remark"):
        text += f". {remark}"
    return f"{row['nation']}: {text}" if "nation" in row else text
