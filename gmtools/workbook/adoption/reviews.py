"""Tells the GM, while adopting, what a turn would stumble on, and what of theirs is not in play."""

from collections.abc import Iterator
from typing import NamedTuple

from gmtools import english
from gmtools.cells import Host, SetCell, address
from gmtools.core.columns import Layout, Role
from gmtools.core.military import RatedUnit
from gmtools.core.own_state import Of
from gmtools.core.systems import System
from gmtools.core.units import UnitType
from gmtools.mechanics.treasury import TreasuryOnNations
from gmtools.names import fold
from gmtools.posts.orders.vocabulary import index_of
from gmtools.problems import Problem, quote
from gmtools.workbook import own_figures
from gmtools.workbook.adoption.matches import Match, Matches
from gmtools.workbook.gamebook import GameBook
from gmtools.workbook.gm_cells import SHEETS
from gmtools.workbook.sheet_names import bare
from gmtools.workbook.sheets.rules import Settings
from gmtools.workbook.sheets.world import Nations, Orders, Territories

_ONLY_READ = (
    *(Nations.player, Nations.colour, Nations.aliases, Nations.claims, Nations.home_area),
    *(Territories.kind, Territories.borders, Territories.aliases, Territories.points),
    *(Territories.latitude, Territories.longitude),
)
"""A turn leaves these as they are, unless an order of the GM's says otherwise."""
_CHOICES: dict[System | None, str] = {
    **{system: f"Economy to {system}" for system in (System.IP, System.TREASURY)},
    **{system: f"Combat to {system}" for system in (System.DICE, System.RATIO)},
    System.AUTOPILOT: "Autopilot to yes",
    System.REBELS: "Use Satisfaction to yes",
}
_MOST_TOLD = 5


def unwritable(host: Host, found: Match, layout: Layout) -> Iterator[Problem]:
    """The formulas and merged cells in each column that a turn writes to."""
    if found.sheet in (Orders, Settings):
        return
    columns = [
        c for c in layout.columns(found.sheet) if c in found.positions and c.role is not Role.KEY
    ]
    cells = {
        column: {row: found.view.cell(row, found.positions[column]) for row in found.rows}
        for column in columns
    }
    probes = [SetCell(*cell, None) for by_row in cells.values() for cell in by_row.values()]
    blocked = {problem.where for problem in host.obstacles(probes)}
    for column, by_row in cells.items():
        rows = [row for row, cell in by_row.items() if address(*cell) in blocked]
        formulas = [row for row in rows if found.view.is_formula(row, found.positions[column])]
        merged = [row for row in rows if row not in formulas]
        places = {row: address(*by_row[row]) for row in rows}
        name, writes = found.label(column), column not in _ONLY_READ
        if formulas and writes:
            yield _of_cells(
                [places[row] for row in formulas],
                f"gmtools writes {name} when a turn changes it, and never writes over a formula",
                "A turn that changes such a cell will stop. Put plain values there, and keep the"
                " formulas in a column of your own. Or have gmtools keep its own:"
                f' --map "{found.sheet.title}.{column.name}=none".',
            )
        if merged and (writes or found.view.layout.across):
            yield _of_cells(
                [places[row] for row in merged],
                f"gmtools needs a cell of {name} for each entry, and some are merged",
                "Unmerge them, and fill in each.",
            )


def _of_cells(places: list[str], what: str, advice: str) -> Problem:
    cells = english.shortened([place.rpartition("!")[2] for place in places], _MOST_TOLD)
    return Problem(places[0], f"{what}: {english.join(cells)}. {advice}")


def not_in_play(found: Match, layout: Layout) -> Iterator[Problem]:
    """A sheet or a column of a system that the preset has switched off."""
    off = [
        column
        for column, place in found.positions.items()
        if column not in layout.columns(found.sheet)
        and column.role is not Role.KEY
        and found.cells(place)
    ]
    if off and (off != [TreasuryOnNations.income] or not layout.switches.has(System.IP)):
        system = off[0].needs or found.sheet.needs
        change = _CHOICES.get(system, f"Use {system} to yes")
        yield Problem(
            found.address(found.row, found.positions[off[0]]),
            f"these rules make no use of your {english.join(map(found.label, off))}. To play with"
            f" {found.label(off[0])}, set {change} on Settings, or adopt with another --preset.",
        )


class OwnColumn(NamedTuple):
    """A column of the GM's beside their nations or territories, that the rules do not use."""

    of: Of
    header: str
    where: str
    has_figures: bool
    has_units: bool


def own_columns(book: GameBook) -> list[OwnColumn]:
    game, found = book.game, []
    kinds: dict[str, UnitType | RatedUnit] = {**game.unit_types, **game.military.catalogue}
    units = index_of("unit", "Unit Types", ((name, u.spellings()) for name, u in kinds.items()))
    ours = {
        table.address(table.header_row, place)
        for table in book.tables
        for column, place in table.positions.items()
        if column in table.declared
    }
    for of, sheet in SHEETS.items():
        table = book.tables[sheet]
        for header, place in sorted(table.own_headers().items(), key=lambda item: item[1]):
            if table.grid and (where := table.address(table.header_row, place)) not in ours:
                cells = [table.grid.filled[row.number].get(place) for row in table.rows]
                figures = [cell for cell in cells if isinstance(cell, int | float)]
                has_figures = 2 * len(figures) > sum(cell is not None for cell in cells)
                is_a_unit = units.named(header) or fold(header) in ("ships", "navy")
                found.append(
                    OwnColumn(of, header, where, has_figures, bool(is_a_unit and any(figures)))
                )
    return found


def offers(book: GameBook, matches: Matches) -> list[Problem]:
    """A column of ships or of ratio units does not say where they are, so it cannot be taken."""
    columns = [column for column in own_columns(book) if SHEETS[column.of] in matches]
    sheet = "Forces" if book.game.switches.has(System.RATIO) else "Fleets"
    notes = [
        Problem(
            column.where,
            f"the units in your column {quote(column.header)} are not in the game yet. Enter them"
            f" on {sheet}, each with its place.",
        )
        for column in columns
        if column.has_units
    ]
    worked_out = (*own_figures.INCOMES, *own_figures.UPKEEPS, *own_figures.HOLDINGS)
    stats = {name.label for name in book.game.own.rulebook.published}
    free = [
        column
        for column in columns
        if column.has_figures
        and not column.has_units
        and bare(column.header) not in worked_out
        and column.header not in stats
    ]
    if free:
        listed = english.join(english.shortened([column.header for column in free], 10))
        message = (
            f"you keep {listed}, which gmtools leaves alone. As a stat of your own, such a column"
            " shows in the standings and briefings, and your orders and rules can change it. To"
            f' make it one, adopt again with --stat "{free[0].header}", or press Add Rules and type'
            " its header on Stats."
        )
        notes.append(Problem(free[0].where, message))
    return notes
