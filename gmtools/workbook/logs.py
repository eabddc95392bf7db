"""Events as rows of the log sheets."""

from collections.abc import Iterator, Sequence

from gmtools import english
from gmtools.core.events import Battle, Bid, DiceKey, Entry, Event, Handover, News, Rolls
from gmtools.core.records import StageRecord
from gmtools.workbook.schema import Values
from gmtools.workbook.sheets.logs import BattleLog, DiceLog, EconomyLog, EventLog, ExpansionLog, Log
from gmtools.workbook.state.binding import Tables

CONTINUED = "(continued)"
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
        for values in rows:
            tables.open(log, whole=False).append(
                {
                    log.turn: record.turn,
                    log.story: event.story,
                    log.rule: event.rule,
                    log.seen_by: audience_in_words(event),
                    **values,
                }
            )


def _rows(event: Event) -> tuple[type[Log], Sequence[Values]]:
    match event:
        case Battle():
            return BattleLog, list(_battle_rows(event))
        case Entry():
            return EconomyLog, [
                {
                    EconomyLog.nation: event.nation,
                    EconomyLog.flow: event.flow.value,
                    EconomyLog.amount: event.flow.sign * event.amount,
                    EconomyLog.balance: event.balance,
                }
            ]
        case Bid():
            return ExpansionLog, [
                {
                    ExpansionLog.nation: event.nation,
                    ExpansionLog.territory: event.territory,
                    ExpansionLog.means: event.means.value,
                    ExpansionLog.chance: None if event.roll is None else event.chance,
                    ExpansionLog.roll: event.roll,
                    ExpansionLog.outcome: "won" if event.won else "failed",
                }
            ]
        case Handover():
            return ExpansionLog, [
                {
                    ExpansionLog.nation: event.new_owner,
                    ExpansionLog.territory: event.territory,
                    ExpansionLog.means: event.means.value,
                    ExpansionLog.outcome: "new owner" if event.new_owner else "neutral",
                }
            ]
        case Rolls():
            return DiceLog, [{DiceLog.label: event.label}]
        case DiceKey():
            return DiceLog, [{DiceLog.label: "Dice Phrase"}] if event.phrase else []
        case News():
            return EventLog, [{EventLog.topic: event.topic.value, EventLog.nation: event.nation}]
    return EventLog, []  # Such as an invasion, whose battle has the row.


def _battle_rows(battle: Battle) -> Iterator[Values]:
    first, *rest = working_in_cells(battle.working)
    yield {
        BattleLog.place: battle.place,
        BattleLog.attacker: english.join(battle.attacker.nations),
        BattleLog.defender: english.join(battle.defender.nations) or "Neutral",
        BattleLog.winner: battle.victor.value,
        BattleLog.working: first,
        BattleLog.attacker_losses: battle.attacker.losses,
        BattleLog.defender_losses: battle.defender.losses,
        BattleLog.theatre: battle.theatre,
    }
    for working in rest:
        yield {
            BattleLog.place: battle.place,
            BattleLog.story: CONTINUED,
            BattleLog.working: working,
        }
