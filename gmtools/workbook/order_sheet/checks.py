"""Checks each row's Turn and Priority for slips, and asks about a move that cannot be secret."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import groupby

from gmtools import english
from gmtools.core.columns import Column
from gmtools.core.orders import Command, Order, Outcome, Stage
from gmtools.core.publishing import hides_fleets
from gmtools.names import fold
from gmtools.posts.orders.rulings import LATER, REPLACED, is_replaced, says
from gmtools.problems import quote
from gmtools.workbook.game_tables import GameTables
from gmtools.workbook.history.journal import UndoneResolve
from gmtools.workbook.order_sheet.autopilot_rows import is_the_autopilots
from gmtools.workbook.order_sheet.past_orders import order_digest
from gmtools.workbook.order_sheet.quotes import is_only_quoted
from gmtools.workbook.order_sheet.sources import QUESTION, source_of
from gmtools.workbook.sheets.rules import PRIVATE_STATS
from gmtools.workbook.sheets.world import Orders
from gmtools.workbook.table import Row, Tables

_FAR_AHEAD = 10


def open_rows(tables: Tables, turn: int) -> tuple[list[Row], list[Row]]:
    """The rows with an order for this turn, and those for a later turn, but the autopilot's."""
    now, later = list[Row](), list[Row]()
    for row in tables[Orders].rows:
        its_turn = row[Orders.turn]
        if (
            (its_turn is None or its_turn >= turn)
            and row[Orders.order]
            and not is_the_autopilots(row)
        ):
            (now if its_turn in (None, turn) else later).append(row)
    return now, later


def report_slips(tables: GameTables, turn: int) -> None:
    """Report each order that a dragged, copied or mistyped Turn would set aside."""
    rows = [row for row in tables[Orders].rows if row.is_filled(Orders.order)]
    rows = [row for row in rows if not is_the_autopilots(row)]
    past = [row for row in rows if _turn(row, turn) < turn]
    for first, which in _runs(_never_carried_out(past)):
        first.problem(
            Orders.turn,
            f"{which} for an earlier turn, and was never carried out. To carry it out now, change"
            f" Turn to {turn}. To play its turn again with it, use Correct. To leave it out, write"
            " skip under Ruling.",
        )
    for copy, original in _copies(past):
        copy.problem(
            Orders.turn,
            f"this row looks like a copy of row {original.number}, and is still for turn"
            f" {copy[Orders.turn]}. Change Turn to {turn} to carry it out, or else clear Priority.",
        )
    for first, which in _runs(_dragged(rows, tables, turn)):
        first.problem(
            Orders.turn,
            f"{which} for a later turn, as if Turn had been dragged down or mistyped. To carry it"
            f" out now, change Turn to {turn}. If it is meant to wait, write {LATER} under Ruling.",
        )
    _tell_of_advance_orders(rows, tables, turn)
    for row in rows:
        is_open = _turn(row, turn) >= turn and not row.is_filled(Orders.status)
        if is_open and is_replaced(row[Orders.ruling]) and not _is_a_question(row):
            advice = "Clear this cell to carry it out, or write skip in it."
            row.problem(Orders.ruling, f"no later post has {REPLACED} this order. {advice}")


def _tell_of_advance_orders(rows: Sequence[Row], tables: GameTables, turn: int) -> None:
    """Once a short drag has been sorted, nothing tells it from an order that is meant to wait."""
    later = [row for row in rows if _turn(row, turn) > turn and not is_no_order(row)]
    reached = _turn_before_undoing(tables) if later else 0
    unsaid = (row for row in later if not says(row[Orders.ruling], LATER))
    if waiting := [row for row in unsaid if _turn(row, turn) > reached]:
        count = english.count(len(waiting), "order")
        waiting[0].warn(Orders.turn, f"later turns have {count}, starting here.")


def _turn(row: Row, blank: int) -> int:
    return blank if (turn := row[Orders.turn]) is None else turn


def _is_a_question(row: Row) -> bool:
    return bool((source := source_of(row)) and source.words == QUESTION)


def is_left_out(row: Row) -> bool:
    return is_replaced(row[Orders.ruling]) or says(row[Orders.ruling], "skip")


def _never_carried_out(past: Sequence[Row]) -> list[Row]:
    unplayed = (row for row in past if not row.is_filled(Orders.status))
    return [row for row in unplayed if not is_left_out(row) and not is_only_quoted(row)]


def _copies(past: Sequence[Row]) -> Iterator[tuple[Row, Row]]:
    """A turn is resolved only with no two of a nation's priorities alike, so one came later."""
    seen: dict[tuple[object, ...], Row] = {}
    for row in (row for row in past if row.saved(Orders.priority) is not None):
        key = (row[Orders.turn], row.saved(Orders.nation), row.saved(Orders.priority))
        first = seen.setdefault(key, row)
        if first is not row and not any(map(is_no_order, (first, row))):
            yield row, first


def is_no_order(row: Row) -> bool:
    """Whether the row is skipped, replaced, or only a question for the GM."""
    return is_left_out(row) or _is_a_question(row)


def _dragged(rows: Sequence[Row], tables: GameTables, turn: int) -> list[Row]:
    """A drag gives each row the turn after that of the row above, and each turn a single row.

    Turns that were undone rightly have their orders, and so has the turn after them.
    """
    turns = [row[Orders.turn] for row in rows]
    counts = Counter(its_turn for its_turn in turns if its_turn and its_turn > turn)
    found = []
    for row, above, own, below in zip(
        rows, [None, *turns], turns, [*turns[1:], None], strict=False
    ):
        if own is None or own <= turn or is_no_order(row) or says(row[Orders.ruling], LATER):
            continue
        counts_up = above == own - 1 and below != own
        counts_up |= bool(above and below and 0 < own - above == below - own)
        sorted_since = counts[own] == 1 and 1 in (counts[own - 1], counts[own + 1])
        if counts_up or sorted_since or own > turn + _FAR_AHEAD or _was_moved(row):
            found.append(row)
    reached = _turn_before_undoing(tables) if found else 0
    return [row for row in found if _turn(row, turn) > reached or _was_moved(row)]


def _was_moved(row: Row) -> bool:
    """Whether it was posted for another turn."""
    return bool((source := source_of(row)) and source.turn != row[Orders.turn])


def _turn_before_undoing(tables: GameTables) -> int:
    ended = (u for u in tables.journal.notes.undone if u.stages[-1] is Stage.EXPANSION)
    return max((undone.turn + 1 for undone in ended), default=0)


def _runs(rows: Sequence[Row]) -> Iterator[tuple[Row, str]]:
    """The first of each run of rows, with words that name the run's cells."""
    for _, pairs in groupby(enumerate(rows), lambda pair: pair[1].number - pair[0]):
        first, *rest = (row for _, row in pairs)
        last = rest[-1].where(Orders.turn).rpartition("!")[2] if rest else ""
        count = english.count(len(rest) + 1, "order")
        yield first, f"each of the {count} from here to {last} is" if rest else "this order is"


def numbered(tables: GameTables, now: Sequence[Row], later: Sequence[Row]) -> dict[Row, int]:
    """Each row's priority. Those with none follow the others of their turn, as they stand.

    After an undo they count as they stood when the turn was first played, however they are sorted.
    """
    undone = tables.journal.notes.undone
    turns: dict[int | None, list[Row]] = {None: _as_first_played(now, undone[-1:])}
    for row in later:
        turns.setdefault(row[Orders.turn], []).append(row)
    found: dict[Row, int] = {}
    for rows in turns.values():
        given = {row: number for row in rows if (number := row[Orders.priority]) is not None}
        blank = (row for row in rows if row not in given)
        found |= given | {r: n for n, r in enumerate(blank, max(given.values(), default=0) + 1)}
    return found


def _as_first_played(rows: Sequence[Row], undone: Sequence[UndoneResolve]) -> list[Row]:
    """A row that is new or mended stays just after the one above it."""
    places: dict[int, list[int]] = {}
    for place, order in enumerate(order for resolve in undone for order in resolve.sequence):
        places.setdefault(order, []).append(place)
    ranks, rank = {}, -1
    for row in rows:
        known = places.get(order_digest(row)) if places else None
        ranks[row] = rank = known.pop(0) if known else rank
    return sorted(rows, key=ranks.__getitem__)


def in_sequence(rows: Iterable[Row], priorities: dict[Row, int]) -> list[Row]:
    """The rows in the sequence in which they are paid for."""
    return sorted(rows, key=lambda row: (priorities[row], fold(row[Orders.nation])))


def report_ties(rows: Iterable[Row], nation_of: Callable[[Row], str]) -> None:
    """Only the sheet's order could decide between two of a nation's rows with one number."""
    first: dict[tuple[str, int], Row] = {}
    for row in rows:
        if (priority := row[Orders.priority]) is None:
            continue
        if (other := first.setdefault((nation_of(row), priority), row)) is not row:
            row.problem(
                Orders.priority,
                f"this order and that of row {other.number} both have Priority {priority}. Give one"
                " of them another number, or clear this cell to put this one last.",
            )


def given_away(
    tables: GameTables, orders: Iterable[Order[Command]], outcomes: Mapping[str, Outcome]
) -> list[Order[Command]]:
    """Which ships an order moves is known only once it has been played."""
    played = (order for order in orders if order.key in outcomes)
    found = [order for order in played if outcomes[order.key].moves_known_ships]
    return [] if not found or hides_fleets(tables.settings[PRIVATE_STATS]) else found


def question(order: Order[Command], in_its_words: bool) -> tuple[Column[str] | Column[bool], str]:
    """The column that marks the order as secret, and what the GM is asked there."""
    unmark = "take the mark of secrecy off this row" if in_its_words else "clear this cell"
    return Orders.order if in_its_words else Orders.secret, (
        f"{quote(order.wording)} is marked secret, but the update lists these ships, and would show"
        f" where they went (TN-10). To carry it out openly, {unmark}. To leave it out, write skip"
        " under Ruling. To keep it secret, add Fleets to Private Stats on Settings."
    )
