"""The lines of a preview, and the sheet that shows them."""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from gmtools import english
from gmtools.cells import Edit, Host
from gmtools.core.events import Battle, Bid, Entry, Event, Handover, News
from gmtools.core.orders import Note, Outcome, Status
from gmtools.workbook.game_tables import GameTables
from gmtools.workbook.history import journal
from gmtools.workbook.history.hand_edits import in_words
from gmtools.workbook.history.prints import text_of
from gmtools.workbook.logs import CONTINUED, audience_in_words, working_in_cells
from gmtools.workbook.sheets.logs import Preview
from gmtools.workbook.sheets.world import Nations, Orders
from gmtools.workbook.state.orders import OrderRows

ORDER, ACCOUNTS, CHANGE = "Order", "Accounts", "Cell"


class Line(NamedTuple):
    topic: str
    nation: str
    story: str
    working: tuple[str, ...] = ()
    rule: str = ""
    seen_by: str = ""


def order_lines(orders: OrderRows, outcomes: Mapping[str, Outcome]) -> Iterator[Line]:
    """Those that did not go as ordered come first, since they are what a GM looks for."""
    given = (order for order in orders.orders if not isinstance(order.command, Note))
    settled = [(order, outcomes[order.key]) for order in given if order.key in outcomes]
    for order, outcome in sorted(settled, key=lambda pair: pair[1].status is Status.DONE):
        story = f"{order.wording}: {outcome.status or 'under way'}"
        yield Line(ORDER, order.forced_by or order.nation, story, (outcome.result,))


def event_lines(events: Iterable[Event]) -> Iterator[Line]:
    for event in events:
        told = Line("", "", event.story, (), event.rule, audience_in_words(event))
        match event:
            case Battle():
                nations = english.join(event.attacker.nations)
                yield told._replace(topic="Battle", nation=nations, working=event.working)
            case Bid():
                yield told._replace(topic="Expansion", nation=event.nation)
            case Handover():
                yield told._replace(topic="Expansion", nation=event.new_owner)
            case News():
                yield told._replace(topic=event.topic.value, nation=event.nation)
            case Entry():
                yield told._replace(topic=ACCOUNTS, nation=event.nation)


def change_lines(entry: journal.Entry) -> Iterator[Line]:
    for title, changes in entry.changed.items():
        if title == Orders.title:
            continue
        for change in changes:
            name = "new row" if change.added else ", ".join(change.names.values())
            story = f"{title}, {name}: {', '.join(_changed_cells(change))}."
            yield Line(CHANGE, change.names.get(Nations.nation.name, ""), story)


def _changed_cells(change: journal.RowChange) -> Iterator[str]:
    for column, values in change.cells.items():
        old, new = (in_words(text_of(value)) for value in values)
        yield f"{column} {new}" if change.added else f"{column} from {old} to {new}"


def show(host: Host, turn: int, lines: Iterable[Line]) -> list[Edit]:
    table = GameTables(host).open(Preview, whole=False)
    table.findings.stop_on_problems()
    table.clear(table.backwards())
    for line in lines:
        for part, working in enumerate(working_in_cells(line.working)):
            table.append(
                {
                    Preview.turn: turn,
                    Preview.topic: line.topic,
                    Preview.nation: line.nation,
                    Preview.story: CONTINUED if part else line.story,
                    Preview.working: working,
                    Preview.rule: line.rule,
                    Preview.seen_by: line.seen_by,
                }
            )
    return table.edits()
