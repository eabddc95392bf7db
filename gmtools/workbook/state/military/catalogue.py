"""Unit Types, as ratio combat reads it."""

from dataclasses import replace

from gmtools import english
from gmtools.cells import address
from gmtools.core.game import Game
from gmtools.core.military import RatedUnit, Rating, Trait
from gmtools.mechanics.ratio_combat.wordings import catalogue_index
from gmtools.names import closest, squeeze
from gmtools.problems import quote
from gmtools.workbook.row import Row, is_blank
from gmtools.workbook.sheets.military import Catalogue
from gmtools.workbook.state.binding import Tables, named_rows
from gmtools.workbook.table import Table

_RATINGS = {
    Rating.GROUND: Catalogue.ground,
    Rating.AAW: Catalogue.aaw,
    Rating.ASUW: Catalogue.asuw,
    Rating.ASW: Catalogue.asw,
    Rating.BOMBARDMENT: Catalogue.bombardment,
}
_TRAITS = {squeeze(trait): trait for trait in Trait} | {
    "armour": Trait.ARMOR,
    "airdefense": Trait.AIR_DEFENCE,
    "shoredefense": Trait.SHORE_DEFENCE,
}


def read_catalogue(tables: Tables, game: Game) -> None:
    table, catalogue = tables[Catalogue], game.military.catalogue
    rows = named_rows(table, Catalogue.unit)
    catalogue.update({name: _read(row) for name, row in rows.items()})
    index = catalogue_index(catalogue)
    for name, row in rows.items():
        catalogue[name] = replace(catalogue[name], needs=row.names(Catalogue.prerequisites, index))
    if table.columns and table.exists and table.readable:
        _check_ratings(table, list(catalogue.values()))


def _check_ratings(table: Table, units: list[RatedUnit]) -> None:
    """A sheet with Attack and Defence needs no other rating, and the other way round."""
    values = (Catalogue.attack, Catalogue.defence)
    wanted = values if any(u.attack or u.defence for u in units) else tuple(_RATINGS.values())
    missing = [column.name for column in wanted if column not in table.positions]
    where = address(table.title, table.header_row, 1)
    if missing:
        message = (
            f"ratio combat needs ratings, and this sheet has no {english.join(missing, 'or')}"
            " column. Add the columns; or rename this sheet, and gmtools adds the stock one; or"
            " set Combat to Dice."
        )
        table.findings.problem(where, message)
    elif units and not any(u.ratings or u.attack or u.defence for u in units):
        message = "ratio combat needs ratings. Fill in Ground, AAW, ASuW and ASW."
        table.findings.problem(where, message)


def _read(row: Row) -> RatedUnit:
    attack, defence, places = row[Catalogue.attack], row[Catalogue.defence], row[Catalogue.places]
    return RatedUnit(
        name=row[Catalogue.unit],
        domain=row[Catalogue.domain],
        cost=row[Catalogue.cost],
        batch=row[Catalogue.batch],
        ratings=tuple((r, row[c]) for r, c in _RATINGS.items() if not is_blank(row.saved(c))),
        attack=attack,
        defence=defence,
        radius=row[Catalogue.radius],
        range_km=row[Catalogue.range_km],
        multiplier=row[Catalogue.multiplier],
        places=(attack + defence or 1) if places is None else places,
        carries=row[Catalogue.carries],
        missile_tier=row[Catalogue.missile_tier],
        nuclear_tier=row[Catalogue.nuclear_tier],
        traits=_traits(row),
        plural=row[Catalogue.plural],
        aliases=row[Catalogue.aliases],
    )


def _traits(row: Row) -> frozenset[Trait]:
    for text in row[Catalogue.traits]:
        if squeeze(text) not in _TRAITS:
            near = closest(text, Trait)
            advice = f"Did you mean {near}?" if near else f"Use {english.join(Trait, 'or')}."
            row.problem(Catalogue.traits, f"no trait {quote(text)}. {advice}")
    return frozenset(filter(None, (_TRAITS.get(squeeze(text)) for text in row[Catalogue.traits])))
