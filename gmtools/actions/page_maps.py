"""The data of the map on a turn's pages, of which all but a reader's own part is made once."""

from collections.abc import Callable, Sequence

from gmtools.actions import past_turns
from gmtools.actions.mapped_book import MappedBook
from gmtools.actions.maps import current_names
from gmtools.core.game import Game
from gmtools.core.publishing import POSITIONS
from gmtools.core.records import StageRecord
from gmtools.problems import InputError
from gmtools.reports.map.scene import palette
from gmtools.reports.standings import later_names
from gmtools.reports.view import PUBLIC, PastTurn, Reader
from gmtools.reports.web import data_block
from gmtools.reports.web.ground import ground
from gmtools.reports.web.turns import History, MapTurns
from gmtools.turn.knowledge import Knowledge
from gmtools.turn.standings import snapshot


class PageMaps:
    """If the map cannot be drawn, `warn` is told why. Its places can still be looked up by name."""

    def __init__(
        self,
        mapped: MappedBook,
        earlier: Sequence[StageRecord],
        past: PastTurn,
        warn: Callable[[InputError], None],
    ) -> None:
        game, atlas, records = mapped.loaded.game, None, [*earlier, past.record]
        try:
            atlas = mapped.atlas(None, listed=2)
        except InputError as error:
            warn(error)
        as_named = {record.turn: record.snapshot for record in records if record.snapshot}
        renamed = later_names(as_named.values())
        history = History(
            game=game,
            worlds={turn: past_turns.renamed(world, renamed) for turn, world in as_named.items()},
            events={record.turn: record.events for record in records},
            renamed=renamed,
            current=current_names(mapped.loaded),
            colours=palette([*as_named.values(), snapshot(game)]),
            private=past.private,
            names=past.names,
        )
        self._hides_positions = past.private.hides(POSITIONS)
        self.is_drawn, self._turns = atlas is not None, MapTurns(history)
        self._shared = data_block("ground", ground(atlas, game.territories))
        self._shared += data_block("turns", self._turns.public())

    def data(self, reader: Reader, today: Game | None) -> str:
        """`today` is the game as it stands, and for a nation only as that nation knows it."""
        stacks = list(today.military.stacks) if today else []
        stacks = Knowledge(today).stacks if today and reader == PUBLIC else stacks
        if self._hides_positions:
            stacks = [stack for stack in stacks if reader.knows_all_of(stack.nation)]
        return self._shared + data_block("known", self._turns.known_to(reader, today, stacks))
