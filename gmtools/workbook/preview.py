"""The lines of a preview, and the sheet that shows them."""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from gmtools import english
from gmtools.cells import Edit, Host
from gmtools.model.commands import Note
from gmtools.model.events import Battle, Bid, Entry, Event, Handover, News
from gmtools.model.orders import Outcome, Status
from gmtools.workbook.gamebook import open_settings
from gmtools.workbook.history import journal
from gmtools.workbook.history.hand_edits import in_words
from gmtools.workbook.history.prints import text_of
from gmtools.workbook.logs import LINES_IN_A_ROW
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


def _audience(event: Event) -> str:
    return "everyone" if event.audience is None else english.join(event.audience) or "the GM alone"


def event_lines(events: Iterable[Event]) -> Iterator[Line]:
    for event in events:
        told = Line("", "", event.story, (), event.rule, _audience(event))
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
        for change in changes if title != Orders.title else ():
            cells = (
                f"{column} {'' if change.added else f'from {in_words(text_of(old))} to '}"
                + in_words(text_of(new))
                for column, (old, new) in change.cells.items()
            )
            name = "new row" if change.added else ", ".join(change.names.values())
            story = f"{title}, {name}: {', '.join(cells)}."
            yield Line(CHANGE, change.names.get(Nations.nation.name, ""), story)


def show(host: Host, turn: int, lines: Iterable[Line]) -> list[Edit]:
    table = open_settings(host)[0].open(Preview, whole=False)
    table.findings.stop_on_problems()
    table.clear(table.backwards())
    for line in lines:
        for start in range(0, len(line.working) or 1, LINES_IN_A_ROW):
            table.append(
                {
                    Preview.turn: turn,
                    Preview.topic: line.topic,
                    Preview.nation: line.nation,
                    Preview.story: "(continued)" if start else line.story,
                    Preview.working: "\n".join(line.working[start : start + LINES_IN_A_ROW]),
                    Preview.rule: line.rule,
                    Preview.seen_by: line.seen_by,
                }
            )
    return table.edits()
