"""MG-20 to MG-24: blocs, and what their leaders can allow and demand."""

from gmtools.core.cell_kinds import COUNT, FLAG, OPTIONAL_COUNT, TEXT
from gmtools.core.columns import Column, Lookup, Role, aliases_column, nation_column
from gmtools.core.game import Bloc, Game, Nation
from gmtools.core.record_sheets import ColumnGroup, Indexes, RecordSheet, Rows
from gmtools.core.systems import System
from gmtools.mechanics.blocs import membership, permissions
from gmtools.names import squeeze

ORDERS = (
    permissions.PERMISSION,
    membership.EXPEL,
    membership.PASS_LEADERSHIP,
    membership.LEAVE,
    membership.FOUND,
    membership.ROTATE_LEADERSHIP,
    membership.JOIN,
    membership.ADMIT,
    permissions.DEMAND,
)
"""Leaving comes before founding and joining, so that a nation can change sides in one turn."""


_NO_BLOC = {"", "none", "neutral", "nonaligned", "unaligned"}


class Blocs(RecordSheet[Bloc]):
    title = "Blocs"
    needs = System.BLOCS
    purpose = "Each bloc and its leader. Members name it in the Bloc column of Nations."
    one_row_a_name = True
    record, kept_in = Bloc, "blocs"

    bloc = Column("Bloc", TEXT, "Its name.", 28, Role.KEY)
    leader = nation_column("Blank for a bloc that is no more.", "Leader", Role.NEEDED)
    rotation = Column(
        "Rotation", COUNT, "The lead passes to the next member by name after so many turns.", 11
    )
    since = Column("Since", OPTIONAL_COUNT, "The first turn of the present leader's term.", 9)
    aliases = aliases_column()
    founded = Column(
        "Founded", OPTIONAL_COUNT, "The turn on which it was founded in play. 0 if it was not.", 10
    )

    @classmethod
    def complete(cls, rows: Rows[Bloc], game: Game, names: Indexes) -> None:
        """A leader whose Bloc cell is blank is in the bloc that it leads."""
        for row, bloc in rows:
            if bloc.founded is None:  # Before this column, only Since told of a founding.
                bloc.founded = bloc.since or 0
            if bloc.leader:
                leader = game.nations[bloc.leader]
                leader.bloc = leader.bloc or bloc.name
                if leader.bloc != bloc.name:
                    message = f"{leader.name} is in {leader.bloc}. Name a member of {bloc.name}."
                    row.problem(cls.leader, message)
            elif not row.is_filled(cls.leader) and any(
                n.bloc == bloc.name for n in game.nations_in_play()
            ):
                row.problem(cls.leader, f"{bloc.name} has members and no leader (MG-23). Name one.")


class BlocsOnNations(ColumnGroup[Nation]):
    record, needs = Nation, System.BLOCS

    bloc = Column(
        "Bloc",
        TEXT,
        "A name from Blocs. Blank is non-aligned.",
        22,
        Role.NEEDED,
        after="Aliases",
        refers_to=Lookup.BLOCS,
        means_none=lambda text: squeeze(text) in _NO_BLOC,
    )
    may_leave_bloc = Column(
        "May Leave Bloc", FLAG, "Set when its regime falls.", 16, after="Home Area"
    )


COLUMNS = (BlocsOnNations,)
