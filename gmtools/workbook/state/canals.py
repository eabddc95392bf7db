"""Canals."""

import re

from gmtools.core.game import Game
from gmtools.core.units import Canal
from gmtools.posts.orders.vocabulary import Vocabulary
from gmtools.problems import Unreadable, quote
from gmtools.workbook.row import Row
from gmtools.workbook.sheets.world import Canals
from gmtools.workbook.state.binding import Tables, named_rows


class CanalRows:
    def __init__(self, tables: Tables, game: Game, names: Vocabulary) -> None:
        self._game, self._rows = game, named_rows(tables[Canals], Canals.canal)
        for name, row in self._rows.items():
            written, seas = len(row[Canals.seas]), row.names(Canals.seas, names.territories)
            if written != 2 or not all(game.territories[sea].is_sea for sea in seas):
                message = "a canal joins two sea zones. Name them, with a comma between."
                row.problem(Canals.seas, message)
            canal = game.canals[name] = Canal(
                name=name,
                territory=row.name(Canals.territory, names.territories),
                seas=seas,
                closed_to=row.names(Canals.closed_to, names.nations),
                open_to=row.names(Canals.open_to, names.nations),
                toll=row[Canals.toll],
                special_tolls=_read_tolls(row, names),
            )
            row.understand(Canals.special_tolls, _written_tolls(canal))

    def write(self) -> None:
        for name, row in self._rows.items():
            canal = self._game.canals[name]
            row.put(Canals.closed_to, canal.closed_to)
            row.put(Canals.open_to, canal.open_to)
            row.put(Canals.toll, canal.toll)
            row.put(Canals.special_tolls, _written_tolls(canal))


def _read_tolls(row: Row, names: Vocabulary) -> dict[str, int]:
    tolls, carried = {}, ""
    for entry in row[Canals.special_tolls]:
        match = re.fullmatch(r"(.+?):? (\d{1,6})(?: ?IP)?", carried + entry, re.IGNORECASE)
        carried = "" if match else f"{carried}{entry}, "  # A name may hold a comma.
        if not match:
            continue
        try:
            tolls[names.nations.find(match[1])] = int(match[2])
        except Unreadable as error:
            row.problem(Canals.special_tolls, str(error))
    if carried:
        message = f"{quote(carried[:-2])} has no amount. Write, say, Brazil 2."
        row.problem(Canals.special_tolls, message)
    return tolls


def _written_tolls(canal: Canal) -> tuple[str, ...]:
    return tuple(f"{nation} {toll}" for nation, toll in sorted(canal.special_tolls.items()))
