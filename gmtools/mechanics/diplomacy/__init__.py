"""TN-07, TN-08, TN-18: treaties, wars and gifts."""

from dataclasses import replace

from gmtools.core.cell_kinds import FLAG, OPTIONAL_COUNT, TEXT, Choice
from gmtools.core.columns import Column, Role, nation_column, nations_column, territory_column
from gmtools.core.game import Game
from gmtools.core.record_sheets import Cells, Indexes, RecordSheet, Rows
from gmtools.core.relations import PROMISES, Bond, Relation, Treaty
from gmtools.mechanics.diplomacy import declining, gifts, named_treaties, promises, treaties, wars

ORDERS = (
    gifts.GIVE,
    wars.DECLARE_WAR,
    treaties.MAKE_PEACE,
    treaties.ALLY,
    treaties.LEAVE_ALLIANCE,
    treaties.END_TRADE,
    treaties.CEDE,
    treaties.ACCEPT_CESSION,
    declining.DECLINE,
    *promises.ORDERS,
    *named_treaties.ORDERS,
)


_RIVALS = {
    Bond.WAR: (Bond.WAR, Bond.ALLIANCE, Bond.TRADE, *PROMISES),
    Bond.PACT: (Bond.PACT, Bond.WAR),
    Bond.GUARANTEE: (Bond.WAR,),
    Bond.ALLIANCE: (Bond.ALLIANCE, Bond.WAR),
    Bond.TRADE: (Bond.TRADE, Bond.WAR),
    Bond.PEACE: (Bond.PEACE,),
}
"""What two nations cannot have in another row, beside each relation."""
_OTHER_WORDS = {
    **dict.fromkeys(("Allied", "Ally"), Bond.ALLIANCE),
    **dict.fromkeys(("Pact", "NAP", "Non-aggression pact"), Bond.PACT),
    "At War": Bond.WAR,
}


class DiplomacySheet(RecordSheet[Relation]):
    title = "Diplomacy"
    purpose = "One row a pair of nations and their relation."
    record, kept_in = Relation, "diplomacy"

    nation = nation_column("One of the two. Of a guarantee, the one that gives it.")
    other = replace(
        nation_column("The other, unless land is guaranteed.", "Other"), may_be_blank=True
    )
    bond = Column(
        "Relation",
        Choice(Bond.ENDED, _OTHER_WORDS),
        "One that is over reads Ended, since no row is ever deleted.",
        16,
        Role.KEY,
    )
    since = Column("Since", OPTIONAL_COUNT, "The turn on which it began.", 9)
    declared_by = nations_column(
        "Declared By", "Who declared a war: one or both. If blank, the first named.", 26
    )
    secret = Column("Secret", FLAG, "Whether only its parties know of a pact or a guarantee.", 9)
    territory = territory_column("Territory", "The land that is guaranteed, if no Other is.")

    @classmethod
    def complete(cls, rows: Rows[Relation], game: Game, names: Indexes) -> None:
        seen: dict[tuple[frozenset[str], Bond], Cells] = {}
        given: dict[object, Cells] = {}
        for row, relation in rows:
            nation, other, bond = relation.nation, relation.other, relation.bond
            cls._check_promise(row, relation, given)
            if not nation or not other:
                continue
            pair = frozenset((nation, other))
            clash = next((seen[pair, b] for b in _RIVALS.get(bond, ()) if (pair, b) in seen), None)
            if nation == other:
                row.problem(cls.other, f"{nation} is named twice. Name another nation.")
            elif not pair.issuperset(relation.declared_by):
                row.problem(cls.declared_by, f"this must be {nation}, {other} or both.")
            elif clash:
                message = f"row {clash.number} has {clash[cls.bond]} for the same two nations."
                row.problem(cls.bond, f"{message} Set one of the rows to Ended.")
            seen[pair, bond] = row

    @classmethod
    def _check_promise(cls, row: Cells, relation: Relation, given: dict[object, Cells]) -> None:
        """`given` holds the guarantees of the rows above."""
        bond, key = relation.bond, (relation.nation, relation.other, relation.territory)
        has_other, has_land = row.is_filled(cls.other), row.is_filled(cls.territory)
        if relation.secret and bond not in (*PROMISES, Bond.ENDED):
            row.problem(cls.secret, "only a pact or a guarantee can be secret. Clear this cell.")
        if not has_other and not (has_land and bond in (Bond.GUARANTEE, Bond.ENDED)):
            row.problem(cls.other, "this row has no Other. Fill it in, or clear the row.")
        elif has_other and has_land:
            row.problem(cls.territory, "this is for a guarantee with no Other. Clear one of them.")
        elif bond is Bond.GUARANTEE and (first := given.setdefault(key, row)) is not row:
            row.problem(cls.bond, f"row {first.number} has this guarantee. Set one to Ended.")


class NamedTreaties(RecordSheet[Treaty]):
    title = "Named Treaties"
    purpose = "Treaties of free text. They bind no one, but are reported."
    record, kept_in = Treaty, "diplomacy.treaties"
    essential, on_demand, gives_way, holds_prose = False, True, True, True

    name = Column("Treaty", TEXT, "Its name.", 26, Role.KEY)
    members = nations_column("Members", "Between commas. With none, it is over.", 36)
    invited = nations_column("Invited", "They know of it, and can join even if it is secret.", 26)
    secret = Column("Secret", FLAG, "Whether only they and its members know of it.", 9)
    since = Column("Since", OPTIONAL_COUNT, "The turn on which it was founded.", 9)
    text = Column("Text", TEXT, "What it says. The update prints it, unless it is secret.", 60)
