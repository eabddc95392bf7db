"""Reads a workbook of an earlier format as one of today's. It is saved so at its next write.

Format 1 kept no notes in its Journal, so what such a workbook once had is worked out from what
that format gave every workbook. The same serves one whose Journal has been deleted.
"""

from collections.abc import Iterable
from itertools import dropwhile

from gmtools.core.columns import Sheet
from gmtools.core.events import GM_ONLY, DiceKey, Event, News, Topic
from gmtools.core.orders import Stage
from gmtools.core.records import StageRecord, TurnScratch
from gmtools.core.rule_values import values_in_play
from gmtools.core.systems import Switches, System
from gmtools.mechanics.blocs import Blocs
from gmtools.mechanics.diplomacy import DiplomacySheet
from gmtools.mechanics.industry import IP
from gmtools.mechanics.satisfaction import Satisfaction
from gmtools.names import fold, squeeze
from gmtools.workbook import archive
from gmtools.workbook.headers import Remembered
from gmtools.workbook.history import states
from gmtools.workbook.history.journal import Journal, UndoneResolve
from gmtools.workbook.history.states import UNKNOWN, Line, State
from gmtools.workbook.settings import SettingValues
from gmtools.workbook.sheet_names import apart
from gmtools.workbook.sheets import TABLES
from gmtools.workbook.sheets import rules as declared
from gmtools.workbook.sheets.rules import RuleSheet, Settings
from gmtools.workbook.sheets.world import Nations, Orders, PendingSheet, Territories
from gmtools.workbook.table import Tables

_MECHANICS_COLUMNS_OF_FORMAT_1 = {
    *("Bloc", "Treasury", "Income", "Quality", "Missile Tier", "Nuclear Tier", "Government"),
    *("Covert Skill", "Armies", "Air Wings", "Nukes", "Upgrades", "Hidden", "Class"),
    *("May Leave Bloc", "Hidden Income", "Bombed Upgrades", "Strikes", "Strikes Applied"),
    *("Suspended Until", "Absent", "Garrison", "Wealth", "Rebels", "Sympathy", "Wasteland"),
}
"""Any other column that a mechanic adds to Nations or Territories is newer."""
_COLUMNS_SINCE_FORMAT_2 = {(Orders.title, c.name) for c in (Orders.priority, Orders.source)}
_COLUMNS_SINCE_FORMAT_2 |= {(Orders.title, c.name) for c in (Orders.quote, Orders.own_words)}
_COLUMNS_SINCE_FORMAT_2 |= {(PendingSheet.title, PendingSheet.details.name)}
_COLUMNS_SINCE_FORMAT_2 |= {(IP.title, IP.hidden_bonus.name)}
_COLUMNS_SINCE_FORMAT_2 |= {
    (DiplomacySheet.title, c.name) for c in (DiplomacySheet.secret, DiplomacySheet.territory)
}
_COLUMNS_SINCE_FORMAT_2 |= {
    (sheet.title, c.name)
    for sheet in (Nations, Territories)
    for group in sheet.groups
    for c in group.columns
    if c.name not in _MECHANICS_COLUMNS_OF_FORMAT_1
}
_NEVER_WRITTEN = (Nations.discord_id, Nations.discord_channel)
"""A GM adds these by hand, and loses nothing if a column of theirs is taken for one."""
_COLUMNS_SINCE_FORMAT_2 |= {(Nations.title, c.name) for c in _NEVER_WRITTEN}
_COLUMNS_SINCE_FORMAT_2 |= {(Blocs.title, Blocs.founded.name)}
_RULES_SINCE_FORMAT_2 = ("TN-22",)
_VALUES_SINCE_FORMAT_2 = {
    *(
        "Strength of a counter-advance",
        "Strike aircraft lost for a point",
        "Further territory nuked",
    ),
    *("Nuclear tier for a nuke", "Nuclear tier for a fusion nuke"),
    *("Satisfaction regained", "Regained up to", "Treasury lost in a fall", "Rebels in chaos"),
    *("Ground units lost in a fall", "Rebels in mass protests", "Most sabotaged quality"),
    *("Members for a leader's powers", "Tension of rival offers", "Turns of standstill"),
}
"""The new rows on Rules, of rules that format 1 had."""
_SETTINGS_SINCE_FORMAT_2 = (declared.NEXT_SECRET, *(s for s in declared.SETTINGS if s.is_late))


def from_format_1(tables: Tables, settings: SettingValues, journal: Journal) -> None:
    """Give the Journal the notes that it lacks."""
    if journal.stored_notes:
        journal.notes.undone = _undone(journal.stored_notes.decode(dict[str, list[str]]))
    if not settings.has(declared.VERSION):
        return  # Neither made nor adopted by gmtools, so it had what it has.
    for sheet in TABLES:
        columns = (c for c in tables.layout.columns(sheet) if not tables.layout.is_new(c.needs))
        names = [c.name for c in columns if (sheet.title, c.name) not in _COLUMNS_SINCE_FORMAT_2]
        if (
            names
            and not (sheet.on_demand or sheet.gives_way or tables.naming.table_layout(sheet))
            and not tables.layout.is_new(sheet.needs)
        ):
            taken = _taken_by_the_gm(tables, sheet) if settings[declared.VERSION] == 1 else {}
            journal.notes.sheets[sheet.title] = Remembered(names, own=None, renamed=taken)


def _taken_by_the_gm(tables: Tables, sheet: type[Sheet]) -> dict[str, str]:
    """Other headers for our new columns, where the GM has long had one of that name."""
    new = [
        column for column in sheet.columns if (sheet.title, column.name) in _COLUMNS_SINCE_FORMAT_2
    ]
    if System.COVERT not in tables.layout.laid_out:  # Format 1 had rebels only with that.
        new += (c for c in tables.layout.columns(sheet) if c.needs is System.REBELS)
    new = [column for column in new if column not in _NEVER_WRITTEN]
    table = tables.glance(sheet) if new else None
    return {c.name: apart(c.name) for c in new if table and table.exists and c in table.positions}


def _undone(stories: dict[str, list[str]]) -> list[UndoneResolve]:
    """Of an undone stage, format 1 kept the public stories, under a key such as `7 battles`."""
    turns: dict[int, list[News]] = {}
    for key, told in stories.items():
        news = (News(topic=Topic.NATIONS, rule="TN-20", story=story) for story in told)
        turns.setdefault(int(key.split()[0]), []).extend(news)
    whole = (turn for turn in turns if all(f"{turn} {stage}" in stories for stage in Stage))
    return [
        UndoneResolve(
            turn,
            tuple(Stage),
            told=archive.encode(
                StageRecord(turn, Stage.EXPANSION, tuple(turns[turn]), TurnScratch())
            ),
        )
        for turn in sorted(whole, reverse=True)
    ]


def start_of_format_1(tables: Tables, settings: SettingValues) -> State:
    """A game with no Journal: as it stands, with the rows that it must once have had."""
    state = states.state_as_written(tables)
    switches = Switches(tables.layout.switches.systems & tables.layout.laid_out)
    former = _former_names(tables)
    shown = (row for row in tables[Nations].rows if row.saved(Nations.territories) is not None)
    nations = [former.get(row[Nations.nation], row[Nations.nation]) for row in shown]
    lines = states.lines_in(state, Nations.title)
    for line in lines:
        line[Nations.nation.name] = former.get(line[Nations.nation.name], line[Nations.nation.name])
    state[Nations.title] = states.as_state(lines, state[Nations.title][0])
    for sheet in (s for s in (IP, Satisfaction) if switches.has(s.needs)):
        _add_unknown_rows(state, sheet, nations)
    if settings[declared.VERSION] > 1:
        return state
    old_settings = (s for s in declared.SETTINGS if s not in _SETTINGS_SINCE_FORMAT_2)
    _add_unknown_rows(state, Settings, [setting.name for setting in old_settings])
    old_values = (v for v in values_in_play(switches) if v.rule not in _RULES_SINCE_FORMAT_2)
    _add_unknown_rows(
        state, RuleSheet, [v.name for v in old_values if v.name not in _VALUES_SINCE_FORMAT_2]
    )
    return state


def _former_names(tables: Tables) -> dict[str, str]:
    """A nation that holds nothing, while its capital is held by no known nation, was renamed."""
    nations = [states.line_of(row) for row in tables[Nations].rows]
    known = {fold(line[Nations.nation.name]) for line in nations}
    known |= {fold(name) for row in tables[Nations].rows for name in row[Nations.aliases]}
    lands = map(states.line_of, tables[Territories].rows)
    owners = {
        fold(land[Territories.territory.name]): land[Territories.owner.name] for land in lands
    }
    holders = set(map(fold, owners.values()))
    return {
        line[Nations.nation.name]: owner
        for line in nations
        if (owner := owners.get(fold(line[Nations.capital.name]), ""))
        and fold(owner) not in known
        and fold(line[Nations.nation.name]) not in holders
    }


def _add_unknown_rows(state: State, sheet: type[Sheet], names: list[str]) -> None:
    header, *rows = state[sheet.title]
    present = {squeeze(row[0]) for row in rows}
    lost: list[Line] = [
        {**dict.fromkeys(header, UNKNOWN), header[0]: name}
        for name in names
        if squeeze(name) not in present
    ]
    state[sheet.title] += states.as_state(lost, header)[1:]


def defcon_may_have_moved(events: Iterable[Event]) -> bool:
    """Whether it may have changed within a turn of format 1, which kept no level for its start.

    A change by hand is noticed as the next stage starts, so those of the first came before it.
    """
    under_way = dropwhile(lambda event: not isinstance(event, DiceKey), events)
    return any(
        news.topic is Topic.DEFCON or (news.topic is Topic.RULING and news.audience == GM_ONLY)
        for news in under_way
        if isinstance(news, News)
    )
