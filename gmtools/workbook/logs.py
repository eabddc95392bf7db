"""Events as rows of the log sheets, and as the lines of a preview."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from enum import Enum
from functools import cache
from typing import Any, NamedTuple, cast

from gmtools import english
from gmtools.cells import Edit, Host
from gmtools.core.cell_kinds import text_of
from gmtools.core.columns import Column, Sheet, Values
from gmtools.core.events import (
    Battle,
    Bid,
    DiceKey,
    Entry,
    Event,
    FullWorking,
    Handover,
    News,
    Rolls,
)
from gmtools.core.orders import Command, Note, Order, Outcome, Status
from gmtools.core.records import StageRecord
from gmtools.mechanics.own_rules.news import RuleWorking
from gmtools.workbook.game_tables import GameTables
from gmtools.workbook.history import journal
from gmtools.workbook.history.hand_edits import in_words
from gmtools.workbook.order_sheet.read_rows import OrderRows
from gmtools.workbook.sheets.logs import (
    BattleLog,
    DiceLog,
    EconomyLog,
    EventLog,
    ExpansionLog,
    Preview,
)
from gmtools.workbook.sheets.world import Nations, Orders
from gmtools.workbook.table import Tables

CONTINUED, WORKING = "(continued)", "Working"
_LINES_IN_A_ROW = 24
"""Excel cannot make a row tall enough to show many more."""


def audience_in_words(event: Event) -> str:
    if event.audience is None:
        return "everyone"
    return english.join(event.audience) or "the GM alone"


def working_in_cells(working: Sequence[str]) -> list[str]:
    """One cell or more, each for a row of its own."""
    starts = range(0, len(working) or 1, _LINES_IN_A_ROW)
    return ["\n".join(working[start : start + _LINES_IN_A_ROW]) for start in starts]


def append_logs(tables: Tables, record: StageRecord) -> None:
    for event in record.events:
        log, rows = _rows(event)
        if rows:
            told = _cells(log, event, turn=record.turn, seen_by=audience_in_words(event))
            for values in rows:
                tables.open(log, whole=False).append(told | values)


@cache
def _columns(sheet: Any) -> list[tuple[str, Column[Any]]]:
    return [(name, column) for name, column in vars(sheet).items() if isinstance(column, Column)]


def _cells(sheet: type[Sheet], record: object, **others: object) -> Values:
    """The record's fields, each in the column that is declared under its name."""
    return {
        column: cell.value if isinstance(cell, Enum) else cell
        for name, column in _columns(cast(Any, sheet))
        if (cell := others[name] if name in others else getattr(record, name, None)) is not None
    }


def _rows(event: Event) -> tuple[type[Sheet], Sequence[Values]]:
    """An event's log, and for each of its rows the cells that are not simply its fields."""
    match event:
        case Battle():
            return BattleLog, list(_battle_rows(event))
        case FullWorking():
            return BattleLog, [{BattleLog.working: c} for c in working_in_cells(event.working)]
        case Entry():
            return EconomyLog, [{EconomyLog.amount: event.flow.sign * event.amount}]
        case Bid():
            chance = None if event.roll is None else event.chance
            outcome = "won" if event.won else "failed"
            return ExpansionLog, [{ExpansionLog.chance: chance, ExpansionLog.outcome: outcome}]
        case Handover():
            owner, outcome = event.new_owner, "new owner" if event.new_owner else "neutral"
            return ExpansionLog, [{ExpansionLog.nation: owner, ExpansionLog.outcome: outcome}]
        case Rolls():
            return DiceLog, [{}]
        case DiceKey():
            return DiceLog, [{DiceLog.label: "Dice Phrase"}] if event.phrase else []
        case RuleWorking():
            return EventLog, [{EventLog.topic: WORKING, EventLog.nation: event.nation}]
        case News():
            return EventLog, [{}]
    return EventLog, []  # Such as an invasion, whose battle has the row.


def _battle_rows(battle: Battle) -> Iterator[Values]:
    first, *rest = working_in_cells(battle.working)
    yield {
        BattleLog.attacker: english.join(battle.attacker.nations),
        BattleLog.defender: english.join(battle.defender.nations) or "Neutral",
        BattleLog.winner: battle.victor.value,
        BattleLog.working: first,
        BattleLog.attacker_losses: battle.attacker.losses,
        BattleLog.defender_losses: battle.defender.losses,
    }
    blanks = dict.fromkeys((BattleLog.attacker, BattleLog.defender, BattleLog.theatre), "")
    for working in rest:
        yield blanks | {BattleLog.story: CONTINUED, BattleLog.working: working}


ORDER, AUTOPILOT, ACCOUNTS, CHANGE = "Order", "Autopilot", "Accounts", "Cell"


class PreviewLine(NamedTuple):
    topic: str
    nation: str
    story: str
    working: tuple[str, ...] = ()
    rule: str = ""
    seen_by: str = ""


def order_lines(orders: OrderRows, outcomes: Mapping[str, Outcome]) -> Iterator[PreviewLine]:
    """Those that did not go as ordered come first, since they are what a GM looks for."""
    given = (order for order in orders.orders if not isinstance(order.command, Note))
    settled = [(order, outcomes[order.key]) for order in given if order.key in outcomes]
    for order, outcome in sorted(settled, key=_how_routine):
        story = f"{order.wording}: {outcome.status or 'under way'}"
        working = (outcome.result, *filter(None, [order.reason]))
        topic = AUTOPILOT if order.reason else ORDER
        yield PreviewLine(topic, order.forced_by or order.nation, story, working)


def _how_routine(pair: tuple[Order[Command], Outcome]) -> tuple[bool, bool]:
    return bool(pair[0].reason), pair[1].status is Status.DONE


def event_lines(events: Iterable[Event]) -> Iterator[PreviewLine]:
    """A preview's line for each event, with its working."""
    for event in events:
        told = PreviewLine("", "", event.story, (), event.rule, audience_in_words(event))
        match event:
            case Battle():
                nations = english.join(event.attacker.nations)
                yield told._replace(topic="Battle", nation=nations, working=event.working)
            case FullWorking():
                yield told._replace(topic=WORKING, working=event.working)
            case Bid():
                yield told._replace(topic="Expansion", nation=event.nation)
            case Handover():
                yield told._replace(topic="Expansion", nation=event.new_owner)
            case News():
                yield told._replace(topic=event.topic.value, nation=event.nation)
            case RuleWorking():
                yield told._replace(topic=WORKING, nation=event.nation)
            case Entry():
                yield told._replace(topic=ACCOUNTS, nation=event.nation)


def change_lines(entry: journal.JournalEntry) -> Iterator[PreviewLine]:
    """A preview's lines for the cells that a resolve would change."""
    for title, changes in entry.changed.items():
        if title == Orders.title:
            continue
        for change in changes:
            name = "new row" if change.added else ", ".join(change.names.values())
            story = f"{title}, {name}: {', '.join(_changed_cells(change))}."
            yield PreviewLine(CHANGE, change.names.get(Nations.nation.name, ""), story)


def _changed_cells(change: journal.RowChange) -> Iterator[str]:
    for column, values in change.cells.items():
        old, new = (in_words(text_of(value)) for value in values)
        yield f"{column} {new}" if change.added else f"{column} from {old} to {new}"


def show(host: Host, turn: int, lines: Iterable[PreviewLine]) -> list[Edit]:
    """The edits that put these lines on the Preview sheet, in place of the old ones."""
    table = GameTables(host).open(Preview, whole=False)
    table.findings.stop_on_problems()
    table.clear(table.backwards())
    for line in lines:
        for part, working in enumerate(working_in_cells(line.working)):
            story = CONTINUED if part else line.story
            table.append(_cells(Preview, line, turn=turn, story=story, working=working))
    return table.edits()
