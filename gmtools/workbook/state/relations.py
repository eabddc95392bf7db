"""Diplomacy."""

from gmtools.core.game import Game
from gmtools.core.relations import Bond, Diplomacy, Relation
from gmtools.posts.orders.vocabulary import Vocabulary
from gmtools.workbook.row import Row
from gmtools.workbook.sheets.world import DiplomacySheet as Sheet
from gmtools.workbook.state.binding import Tables, paired


class RelationRows:
    def __init__(self, tables: Tables, game: Game, names: Vocabulary) -> None:
        self._table, self._game = tables[Sheet], game
        self._rows: list[Row] = []
        relations: list[Relation] = []
        seen: dict[tuple[frozenset[str], Bond], Row] = {}
        for row in self._table.complete_rows():
            nation = row.name(Sheet.nation, names.nations)
            other = row.name(Sheet.other, names.nations)
            bond, pair = row[Sheet.relation], frozenset((nation, other))
            declarers = row.names(Sheet.declared_by, names.nations)
            if not nation or not other:
                continue
            if nation == other:
                row.problem(Sheet.other, f"{nation} is named twice. Name another nation.")
            elif not pair.issuperset(declarers):
                row.problem(Sheet.declared_by, f"this must be {nation}, {other} or both.")
            elif clash := _clash(seen, pair, bond):
                message = (
                    f"row {clash.number} has {clash[Sheet.relation]} for the same two nations."
                )
                row.problem(Sheet.relation, f"{message} Set one of the rows to Ended.")
            seen[pair, bond] = row
            self._rows.append(row)
            relations.append(Relation(nation, other, bond, row[Sheet.since], declarers))
        game.diplomacy = Diplomacy(relations)

    def write(self) -> None:
        for row, relation in paired(self._rows, self._game.diplomacy.relations):
            self._table.store(
                row,
                {
                    Sheet.nation: relation.nation,
                    Sheet.other: relation.other,
                    Sheet.relation: relation.bond,
                    Sheet.since: relation.since,
                    Sheet.declared_by: relation.declared_by,
                },
            )


def _clash(
    seen: dict[tuple[frozenset[str], Bond], Row], pair: frozenset[str], bond: Bond
) -> Row | None:
    """An earlier row that repeats this one, or cannot hold together with it."""
    rivals = {
        Bond.WAR: (Bond.WAR, Bond.ALLIANCE, Bond.TRADE),
        Bond.ALLIANCE: (Bond.ALLIANCE, Bond.WAR),
        Bond.TRADE: (Bond.TRADE, Bond.WAR),
        Bond.PEACE: (Bond.PEACE,),
    }
    return next((seen[pair, b] for b in rivals.get(bond, ()) if (pair, b) in seen), None)
