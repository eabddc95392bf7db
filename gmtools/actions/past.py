"""The finished turns in a workbook's Archive, and what the GM keeps private of them."""

from gmtools.core.publishing import SHORTEST_POST
from gmtools.core.records import Snapshot, StageRecord
from gmtools.problems import InputError, Problem, Unreadable
from gmtools.reports.privacy import Privacy
from gmtools.workbook import archive, losses, past_orders
from gmtools.workbook.game_tables import GameTables
from gmtools.workbook.settings import SettingValues
from gmtools.workbook.sheets.logs import Archive
from gmtools.workbook.sheets.publishing import POST_LIMIT, PRIVATE_STATS, SHOW_TREASURY
from gmtools.workbook.sheets.rules import TURN
from gmtools.workbook.state.binding import Tables


def finished_turns(tables: Tables) -> dict[int, archive.FinishedTurn]:
    """The one that was resolved last comes first."""
    return dict(archive.finished_turns(tables.open(Archive, whole=False)))


def finished_turn(tables: GameTables, turn: int | None) -> StageRecord:
    """Raises InputError if it might give a secret away: a setting is lost, or a mark came late."""
    losses.check_settings(tables)
    tables.findings.stop_on_problems()
    if late := past_orders.late_secrets(tables, tables.settings[TURN], up_to=turn):
        raise InputError(late)
    numbers = []
    for number, rows in archive.finished_turns(tables.open(Archive, whole=False)):
        if turn in (None, number):
            return rows.unpack()
        numbers.append(number)
    if not numbers:
        raise InputError("No turn has been resolved to its end yet. Resolve one first.")
    known = f"turns {min(numbers)} to {max(numbers)}" if len(numbers) > 1 else f"turn {numbers[0]}"
    raise InputError(f"Turn {turn} has not been resolved in this workbook, which holds {known}.")


def privacy(settings: SettingValues, *worlds: Snapshot) -> Privacy:
    """Today's choice holds for every turn, so that no chart of the past tells what is private."""
    headings = (kind for world in worlds for nation in world.nations for kind in nation.forces)
    try:
        return Privacy.of(settings[PRIVATE_STATS], dict.fromkeys(headings), settings[SHOW_TREASURY])
    except Unreadable as error:
        raise InputError([Problem(settings.where(PRIVATE_STATS), str(error))]) from None


def short_limits(settings: SettingValues, option: int | None = None) -> list[Problem]:
    advice = f"Write {SHORTEST_POST} or more, or 0 for no limit."
    return [
        Problem(where, f"{limit} is too short for a post. {advice}")
        for limit, where in (
            (option, "--limit"),
            (settings[POST_LIMIT], settings.where(POST_LIMIT)),
        )
        if limit and limit < SHORTEST_POST
    ]
