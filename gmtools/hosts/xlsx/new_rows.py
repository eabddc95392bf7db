"""Writes the rows below a sheet's last as text, which is far quicker than making their elements."""

from collections.abc import Mapping

from gmtools.cells import Plain, column_letters, lines_of, row_height
from gmtools.hosts.xlsx import xml
from gmtools.hosts.xlsx.read_cells import Shared
from gmtools.hosts.xlsx.write_cells import SheetPatch


def append_rows(patch: SheetPatch, rows: Mapping[int, Mapping[int, Plain]], shared: Shared) -> None:
    """They get their styles as from `set_value`, and their heights as from `fit_rows`."""
    prefix = f"{patch.window.body.prefix}:" if patch.window.body.prefix else ""
    wrapping, lines = shared.wrapping_styles, list[str]()
    columns = {column for cells in rows.values() for column in cells}
    fixed = {column: style for column in columns if (style := patch.column_style(column))}
    above = {column: cell.get("s") for column, cell in patch.cells_in(min(rows) - 1).items()}
    for number in sorted(rows):
        if number - 1 == patch.header_row or (lines and number - 1 not in rows):
            above = {}
        above = {column: fixed.get(column) or above.get(column) for column in rows[number]}
        cells, height = [], 1
        for column, value in sorted(rows[number].items()):
            style = above[column]
            if isinstance(value, str) and (style or "0") in wrapping:
                height = max(height, lines_of(value, patch.width(column)))
            opening = f'<{prefix}c r="{column_letters(column)}{number}"'
            cells.append(f'{opening} s="{xml.in_text(style)}"' if style else opening)
            cells.append(_rest_of_cell(value, prefix))
        tall = f' ht="{row_height(height):g}"' if height > 1 else ""
        lines.append(f'<{prefix}row r="{number}"{tall}>{"".join(cells)}</{prefix}row>')
    patch.extend("".join(lines).encode(), (max(rows), max(columns)), (min(rows), min(columns)))


def _rest_of_cell(value: Plain, p: str) -> str:
    if isinstance(value, str):
        space = ' xml:space="preserve"' if value != value.strip() or "\n" in value else ""
        text = xml.in_text(xml.escape(value))
        return f' t="inlineStr"><{p}is><{p}t{space}>{text}</{p}t></{p}is></{p}c>'
    if isinstance(value, bool):
        return f' t="b"><{p}v>{value:d}</{p}v></{p}c>'
    return "/>" if value is None else f"><{p}v>{value!r}</{p}v></{p}c>"
