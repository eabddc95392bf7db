"""OR-16: slips in a GM's own rules that would restart a stat, or cost a cell, without a word."""

from collections.abc import Mapping
from itertools import product

from gmtools.cells import Faulty
from gmtools.core.columns import Sheet
from gmtools.core.own_state import Of
from gmtools.formulas import values
from gmtools.mechanics.own_rules.compiled import Name, key_of
from gmtools.mechanics.own_rules.dictionary import Dictionary
from gmtools.mechanics.own_rules.sheets import FORMULA, RULE_SHEETS, Stats
from gmtools.problems import InputError, Problem, quote
from gmtools.workbook.game_tables import GameTables
from gmtools.workbook.gm_cells import SHEETS, WorkbookCells
from gmtools.workbook.history import states
from gmtools.workbook.table import Row, Table


def check_formulas(tables: GameTables) -> None:
    """A rule with an = may be stored as an Excel formula, which no spreadsheet can work out."""
    advice = " If it is a rule, with names in brackets, type it without the =."
    for table in (tables[sheet] for sheet in RULE_SHEETS):
        for row, column in product(table.rows, table.columns):
            try:
                if column.kind is FORMULA and isinstance(row.saved(column), Faulty):
                    row.current(column)
            except InputError as error:
                raise InputError(
                    Problem(each.where, each.message + advice) for each in error.problems
                ) from None


def renamed(tables: GameTables, sheet: type[Sheet]) -> dict[str, Row]:
    """Each rule whose name alone is new since the last resolve, by the key of its old name."""
    table, column = tables[sheet], sheet.columns[0]
    old = {key_of(x[column.name]): x for x in states.lines_in(tables.last_state, sheet.title)}
    new = {key_of(row.text(column)): row for row in table.rows}

    def rest(line: states.Line) -> set[tuple[str, str]]:
        """Its other cells, whether or not the name was replaced in those too."""
        own, others = line[column.name], (x for x in line.items() if x[0] != column.name)
        return {(header, text.replace(f"[{own}]", "[]")) for header, text in others if text}

    fresh = [(row, rest(states.line_of(row))) for key, row in new.items() if key not in old]
    found = {}
    for key in sorted(old.keys() - new.keys()) if fresh else ():
        was = rest(old[key])
        if alike := next((each for each in fresh if each[1] == was), None):
            found[key] = alike[0]
            fresh.remove(alike)
    return found


def check_stats(
    tables: GameTables,
    dictionary: Dictionary,
    cells: WorkbookCells,
    rows: Mapping[Of, Mapping[str, Row]],
) -> None:
    """`rows` are those of Nations and Territories."""
    for old, row in renamed(tables, Stats).items():
        of, label = row[Stats.of], row[Stats.stat].strip("[]")
        own = {key_of(header): header for header, is_own in cells.headers(of).items() if is_own}
        name = dictionary.names[of].get(key_of(label))
        if name and name.is_stat and not name.equals and old in own and key_of(label) not in own:
            part = "row on Settings" if of is Of.WORLD else f"column on {tables[SHEETS[of]].title}"
            row.problem(
                Stats.stat,
                f"this stat was {own[old]}, and its {part} still is. Rename that too. To start"
                f" afresh, add an empty one for {label}.",
            )
    for of, sheet in SHEETS.items():
        for name in (name for name in dictionary.names[of].values() if name.equals):
            _check_holds_no_note(tables, tables[sheet], name, rows[of])


def _check_holds_no_note(
    tables: GameTables, table: Table, name: Name, rows: Mapping[str, Row]
) -> None:
    """An Equals writes over its column. Words there are the GM's, unless it has given words too."""

    def is_words(cell: object) -> bool:
        return isinstance(cell, str) and isinstance(values.from_cell(cell), str)

    grid, place = table.grid, table.place_of(name.label)
    if not grid or not place:
        return
    typed = (row.number for subject, row in rows.items() if subject not in name.formula_cells)
    notes = [number for number in typed if is_words(grid.filled[number].get(place))]
    lines = states.lines_in(tables.last_state, table.sheet.title) if notes else []
    headers = [x for x in lines[0] if key_of(x) == key_of(name.label)] if lines else []
    if not any(is_words(line[header]) for line in lines for header in headers):
        for number in notes:
            table.findings.problem(
                table.address(number, place),
                f"the Equals of {name.label} would write over"
                f" {quote(str(grid.value(number, place)))}."
                " Clear this cell, or rename the column.",
            )
