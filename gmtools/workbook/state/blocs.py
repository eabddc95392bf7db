"""Blocs, and each nation's place in one."""

from collections.abc import Mapping

from gmtools.core.game import Bloc, Game
from gmtools.names import squeeze
from gmtools.posts.orders.vocabulary import Vocabulary
from gmtools.workbook.row import Row
from gmtools.workbook.sheets.world import Blocs, Nations
from gmtools.workbook.state.binding import Tables, named_rows

_NO_BLOC = {"", "none", "neutral", "nonaligned", "unaligned"}


class BlocRows:
    def __init__(
        self, tables: Tables, game: Game, names: Vocabulary, nations: Mapping[str, Row]
    ) -> None:
        self._table, self._game = tables[Blocs], game
        self._rows = named_rows(self._table, Blocs.bloc)
        for name, row in self._rows.items():
            leader = row.name(Blocs.leader, names.nations)
            game.blocs[name] = Bloc(
                name, leader, row[Blocs.rotation], row[Blocs.since], row[Blocs.aliases]
            )
        names.expect_blocs(())
        for name, row in nations.items():
            if squeeze(row[Nations.bloc]) in _NO_BLOC and not names.blocs.named(row[Nations.bloc]):
                row.understand(Nations.bloc, "")
            game.nations[name].bloc = row.name(Nations.bloc, names.blocs)
        for name, row in self._rows.items():
            self._check_leader(row, game.blocs[name])

    def _check_leader(self, row: Row, bloc: Bloc) -> None:
        """A leader whose Bloc cell is blank is in the bloc that it leads."""
        if bloc.leader:
            leader = self._game.nations[bloc.leader]
            leader.bloc = leader.bloc or bloc.name
            if leader.bloc != bloc.name:
                row.problem(
                    Blocs.leader,
                    f"{leader.name} is in {leader.bloc}. Name a member of {bloc.name}.",
                )
        elif not row.saved(Blocs.leader) and any(
            n.bloc == bloc.name for n in self._game.nations_in_play()
        ):
            row.problem(Blocs.leader, f"{bloc.name} has members and no leader (MG-23). Name one.")

    def write(self) -> None:
        for name, bloc in self._game.blocs.items():
            self._table.store(
                self._rows.get(name),
                {
                    Blocs.bloc: name,
                    Blocs.leader: bloc.leader,
                    Blocs.rotation: bloc.rotation,
                    Blocs.since: bloc.since,
                },
            )
