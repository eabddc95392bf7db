"""TN-20: takes the sheets and the logs back to before a resolve, and sets aside later edits.

Something typed stays if no resolve has used it, and it is clear of what this one wrote.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import islice, pairwise

from gmtools import english
from gmtools.core.cell_kinds import text_of
from gmtools.core.columns import Role
from gmtools.core.orders import Stage
from gmtools.mechanics.dice_combat import Fleets
from gmtools.mechanics.diplomacy import DiplomacySheet
from gmtools.mechanics.ratio_combat import Forces
from gmtools.problems import quote
from gmtools.workbook.history import states
from gmtools.workbook.history.hand_edits import setting_in
from gmtools.workbook.history.journal import JournalEntry, RowChange
from gmtools.workbook.history.states import (
    UNKNOWN,
    HandEdit,
    Line,
    OldNames,
    State,
    digest,
    kept,
    naming_columns,
)
from gmtools.workbook.order_sheet import autopilot_rows
from gmtools.workbook.order_sheet.past_orders import UNTOLD
from gmtools.workbook.sheets import rules as declared
from gmtools.workbook.sheets import sheet_titled
from gmtools.workbook.sheets.world import Orders
from gmtools.workbook.table import Row, Table, Tables

_OF_NO_TURN = {
    setting.name
    for setting in (*declared.FOR_PUBLISHING, declared.GAME, declared.MAP_IMAGE, declared.VERSION)
}
"""They hold for past turns too. Set aside, Private Stats would leak."""
_OF_UNITS = (Forces, Fleets)
"""Units may be moved between a nation's rows there, so its edits are set aside together."""


@dataclass
class Rewound:
    before: State = field(default_factory=dict)
    """The game as the resolve found it."""
    set_aside: list[tuple[Table, HandEdit]] = field(default_factory=list)
    staying: list[tuple[Table, HandEdit]] = field(default_factory=list)
    written: set[str] = field(default_factory=set)
    """The addresses of the cells that the resolve wrote."""


def rewind(
    tables: Tables, entry: JournalEntry, used: list[HandEdit] | None, old_names: OldNames
) -> Rewound:
    """`used` are the edits that the next resolve, which is undone already, was played with.

    With None, every edit counts as used.
    """
    rewound = Rewound()
    for table in (table for table in states.watched(tables) if table.sheet.title in entry.state):
        _SheetRewind(table, entry, used, old_names, rewound).run()
    return rewound


class _SheetRewind:
    def __init__(
        self,
        table: Table,
        entry: JournalEntry,
        used: list[HandEdit] | None,
        old_names: OldNames,
        rewound: Rewound,
    ) -> None:
        self._table, self._entry, self._old_names, self._rewound = table, entry, old_names, rewound
        self._title, self._columns = table.sheet.title, {c.name: c for c in table.columns}
        self._changes: dict[tuple[str, ...], list[RowChange]] = {}
        for change in entry.changed.get(self._title, []):
            self._changes.setdefault(self._key(change.names), []).append(change)
        self._used: dict[tuple[str, ...], list[HandEdit]] = {}
        self._all_are_used = used is None
        for edit in (edit for edit in used or () if edit.sheet == self._title):
            self._used.setdefault(self._key(edit.was or edit.now or {}), []).append(edit)
        self._regrouped: set[str] = set()
        self._cleared: list[Row] = []
        self._returning: list[Line] = []
        self._lines: dict[int, Line | None] = {}

    def _key(self, line: Line) -> tuple[str, ...]:
        return states.key_of(self._table, line, self._old_names)

    def run(self) -> None:
        before, has_lost_rows = [], False
        edits = states.since(self._table, self._entry.state, self._old_names)
        self._lines = {row.number: edit.was for edit, row in edits if row}
        changes = [
            self._change_to(edit.was, row.number if row else 0) if edit.was else None
            for edit, row in edits
        ]
        if self._table.sheet in _OF_UNITS:
            pairs = zip(edits, changes, strict=True)
            self._regrouped = {_nation(e) for (e, _), c in pairs if c and states.is_an_edit(e)}
        for (edit, row), change in zip(edits, changes, strict=True):
            if edit.was and not (change and change.added):
                olds = {
                    c: states.kept(old) for c, (old, _) in (change.cells if change else {}).items()
                }
                before.append({c: olds.get(c, text) for c, text in edit.was.items()})
            if row is None:
                has_lost_rows |= self._take_back_removal(edit, change, before[-1:])
            elif edit.was is None:
                # A row that cannot be told from a new one may be the lost one, much changed.
                self._take_back_addition(edit, row, has_lost_rows)
            else:
                self._take_back_row(edit, row, change)
        self._table.clear(self._cleared)
        for line in self._returning:
            put_line(self._table, self._table.append({}), line)
        self._rewound.before[self._title] = states.as_state(
            before, self._entry.state[self._title][0]
        )

    def _change_to(self, line: Line, number: int = 0) -> RowChange | None:
        """Two rows may have the same name, so the cells that were written have to agree too.

        Between rows that are wholly alike, the row's `number` decides.
        """
        changes = self._changes.get(self._key(line), [])
        for change in sorted(changes, key=lambda change: change.number != number):
            if change.number != number and self._lines.get(change.number) == line:
                continue
            written = ((line[c], new) for c, (_, new) in change.cells.items() if c in line)
            if all(states.same(text, states.kept(new)) for text, new in written):
                changes.remove(change)
                return change
        return None

    def _used_like(self, edit: HandEdit) -> list[HandEdit]:
        if self._all_are_used or _nation(edit) in self._regrouped:
            return [edit]
        shape = edit.was is None, edit.now is None
        alike = self._used.get(self._key(edit.was or edit.now or {}), [])
        return [used for used in alike if (used.was is None, used.now is None) == shape]

    def _file(self, edit: HandEdit, is_set_aside: bool) -> bool:
        if states.is_an_edit(edit) and setting_in(edit) not in _OF_NO_TURN:
            rewound = self._rewound
            (rewound.set_aside if is_set_aside else rewound.staying).append((self._table, edit))
        return is_set_aside

    def _take_back_removal(self, edit: HandEdit, change: RowChange | None, old: list[Line]) -> bool:
        if setting_in(edit) and not change:
            return False
        is_set_aside = self._file(edit, bool(change or self._used_like(edit)))
        if is_set_aside and not (change and change.added):
            self._returning += old
        return is_set_aside

    def _take_back_addition(self, edit: HandEdit, row: Row, is_in_doubt: bool) -> None:
        ended = self._entry.stages[-1] is Stage.EXPANSION
        if ended and setting_in(edit) == declared.DICE_PHRASE.name:  # Format 1 kept no such row.
            was = {**(edit.now or {}), declared.Settings.value.name: ""}
            self._take_back_row(replace(edit, was=was), row, self._change_to(was))
        elif not setting_in(edit) and self._file(
            edit, is_in_doubt or bool(self._used_like(edit)) or self._is_later(edit)
        ):
            self._cleared.append(row)

    def _is_later(self, edit: HandEdit) -> bool:
        """Whether the row itself says that it is for a turn to come.

        So does DEFCON: each turn ends by proposing the level of the next, for the GM to type.
        """
        if setting_in(edit) == declared.DEFCON.name:
            return self._entry.stages[-1] is Stage.EXPANSION
        began = (edit.now or {}).get(DiplomacySheet.since.name, "")
        is_dated = began.isdecimal() and began != (edit.was or {}).get(DiplomacySheet.since.name)
        return setting_in(edit) in declared.DICE_NAMES or (
            is_dated and int(began) > self._entry.turn
        )

    def _take_back_row(self, edit: HandEdit, row: Row, change: RowChange | None) -> None:
        written = change.cells if change else {}
        assert edit.was and edit.now
        was = edit.was | {c: states.kept(new) for c, (_, new) in written.items() if c in edit.was}
        aside = self._columns_to_set_aside(edit, change) if edit.was != edit.now else []
        now = edit.now
        if setting_in(edit) != declared.TURN.name or not change:
            self._file(replace(edit, was=was, now=was | {c: now[c] for c in aside}), True)
            self._file(replace(edit, now=now | {c: edit.was[c] for c in aside}), False)
        self._rewound.written.update(row.where(self._columns[c]) for c in written if c in was)
        if change and change.added:
            self._cleared.append(row)
            return
        put_line(self._table, row.number, {c: was[c] for c in aside})
        for name, (old, new) in written.items():
            column = self._columns.get(name)
            # What the GM has typed over a figure that is only shown has nothing to come back to.
            if column and (column.role is not Role.SHOWN or row.text(column) == text_of(new)):
                self._table.set_cell(row.number, column, old)

    def _columns_to_set_aside(self, edit: HandEdit, change: RowChange | None) -> list[str]:
        assert edit.was and edit.now
        if setting_in(edit) in _OF_NO_TURN:
            return []
        if (change and change.added) or self._is_later(edit):
            return edit.columns()
        used = {(c, text_of(u.now[c])) for u in self._used_like(edit) if u.now for c in u.columns()}
        return [
            name
            for name in edit.columns()
            if (change and name in change.cells)
            or ((name, text_of(edit.now[name])) in used and edit.was[name][:1] != UNKNOWN)
        ]


def _nation(edit: HandEdit) -> str:
    return (edit.was or edit.now or {}).get(Forces.nation.name, "")


def put_line(table: Table, number: int, line: Line) -> None:
    """Write a state's row to the sheet, but for the cells that are not on record."""
    for column in states.typed_columns(table):
        text = line.get(column.name, UNKNOWN)
        if not text.startswith(UNKNOWN) and (text or number < table.first_free_row):
            table.set_cell(number, column, states.as_cell(text))


def cells_of(table: Table, edit: HandEdit) -> set[str]:
    """The addresses of the cells that an edit changed."""
    names = edit.columns() if edit.was else list(edit.now or {})
    places = (table.positions.get(column) for column in table.columns if column.name in names)
    return {table.address(edit.number, place) for place in places if place}


def reverse(tables: Tables, entry: JournalEntry, old_names: OldNames) -> list[str]:
    """What the GM has typed there since stays, for it is how an order is mended.

    Gives the orders that the resolve carried out, and whose rows are gone.
    """
    gone: list[RowChange] = []
    for title in (title for title in entry.changed if title not in entry.state):
        found = sorted(
            _find_rows(tables[sheet_titled(title)], entry.changed[title]),
            key=lambda pair: pair[1].number,
        )
        if title == Orders.title:
            still_there = {change.number for change, _ in found}
            gone = [change for change in entry.changed[title] if change.number not in still_there]
            gone = [change for change in gone if not change.added]
            found = _take_back_autopilot(tables[Orders], found)
        # Once the rows are sorted, only Priority can tell what their sequence was (TN-02).
        is_sorted_since = any(a.number > b.number for (a, _), (b, _) in pairwise(found))
        for change, row in found:
            _restore(row, change, but=Orders.priority.name if is_sorted_since else "")
    for title, digests in entry.logged.items():
        _clear_log(tables.open(sheet_titled(title), whole=False), entry.turn, digests, old_names)
    return [
        f"{quote(change.names[Orders.order.name])} of {change.names[Orders.nation.name]}"
        for change in gone
        if change.cells.get(Orders.status.name, ("", ""))[1] not in ("", None, *UNTOLD)
    ]


def _take_back_autopilot(
    table: Table, found: list[tuple[RowChange, Row]]
) -> list[tuple[RowChange, Row]]:
    """AP-03: its rows go, but for those that the GM has typed in. Gives what is left to restore."""
    cleared = set(autopilot_rows.untouched(row for change, row in found if change.added))
    table.clear(cleared)
    staying = {column.name for column in autopilot_rows.COLUMNS}
    return [
        (replace(c, cells={k: v for k, v in c.cells.items() if k not in staying}), row)
        if c.added
        else (c, row)
        for c, row in found
        if row not in cleared
    ]


def numbered_orders(entry: JournalEntry) -> list[int]:
    """A digest of each order that the resolve gave a Priority, in the sequence of those numbers."""
    changes = [c for c in entry.changed.get(Orders.title, []) if Orders.priority.name in c.cells]
    changes = [change for change in changes if not change.added]
    changes.sort(key=lambda change: int(change.cells[Orders.priority.name][1] or 0))
    return [digest([c.names[Orders.nation.name], c.names[Orders.order.name]]) for c in changes]


def _find_rows(table: Table, changes: list[RowChange]) -> Iterator[tuple[RowChange, Row]]:
    """By the cells that name a row, and failing that (a mended order, say) by those we wrote."""
    columns = {column.name: column for column in table.columns}
    naming = naming_columns(table)
    by_name: dict[tuple[str, ...], list[Row]] = {}
    for row in table.rows:
        by_name.setdefault(tuple(row.text(c) for c in naming), []).append(row)

    def intact(change: RowChange, row: Row) -> int:
        written = ((columns.get(name), new) for name, (_, new) in change.cells.items())
        return sum(row.text(c) == text_of(new) for c, new in written if c)

    def fit(change: RowChange, row: Row) -> tuple[int, bool]:
        return intact(change, row), row.number == change.number

    lost = []
    for change in changes:
        if rows := by_name.get(tuple(change.names.get(column.name, "") for column in naming)):
            rows.remove(best := max(rows, key=lambda row: fit(change, row)))
            yield change, best
        else:
            lost.append(change)
    turns = {change.names.get(Orders.turn.name) for change in lost}
    # A row that still has its Status, and is for another turn, may have been moved there.
    spare = [
        row
        for key, rows in by_name.items()
        for row in rows
        if key[0] in turns or (row.saved(Orders.status) and _is_later(key[0], turns))
    ]
    for change in lost:
        best_fit = max(spare, key=lambda row: fit(change, row), default=None)
        # A name that was replaced all over may have changed all but two of the cells.
        if best_fit and sum(fit(change, best_fit)) >= 2:
            spare.remove(best_fit)
            yield change, best_fit


def _is_later(turn: str, turns: set[str | None]) -> bool:
    numbers = [int(text) for text in turns if text and text.isdecimal()]
    return not turn.isdecimal() or int(turn) > max(numbers, default=0)


def _restore(row: Row, change: RowChange, but: str) -> None:
    for column in (c for c in row.table.columns if c.name in change.cells and c.name != but):
        old, new = change.cells[column.name]
        if column.role is Role.SHOWN or row.text(column) == text_of(new):
            row.table.set_cell(row.number, column, old)


def _clear_log(table: Table, turn: int, digests: list[int], old_names: OldNames) -> None:
    """The rows are the last ones, unless the GM has sorted the log."""
    wanted, rows = Counter(digests), table.backwards()
    found: list[Row] = []
    strangers: list[Row] = []
    while len(found) < len(digests) and (row := next(rows, None)):
        text = before = "".join(kept(row.current(column)) for column in table.columns)
        for new, old in old_names.items():
            before = before.replace(new, old)
        if matches := [print_ for print_ in (digest([text]), digest([before])) if wanted[print_]]:
            wanted[matches[0]] -= 1
            found.append(row)
        elif row.text(table.columns[0]) == str(turn):
            strangers.append(row)
    if len(table.positions) < len(table.columns):  # With a column gone, no digest can fit.
        found, strangers = [*found, *strangers][: len(digests)], []
    table.clear(found)
    if changed := list(islice(strangers, len(digests) - len(found))):
        rest = english.count(len(changed), "row")
        message = (
            f"you changed {rest} of this log, the first here, and Undo leaves what you changed."
        )
        min(changed, key=lambda row: row.number).warn(table.columns[0], message)


def hold_orders(rows: Iterable[Row], turn: int) -> None:
    """Orders typed with no Turn were meant for `turn`, and must not fall into the one before."""
    typed = [row for row in rows if not row.text(Orders.turn) and row[Orders.order]]
    for row in typed:
        row.table.set_cell(row.number, Orders.turn, turn)
    if typed:
        typed[0].warn(
            Orders.turn,
            f"{english.count(len(typed), 'order')} with no Turn, from here down, will wait for"
            f" turn {turn}. For one that belongs to turn {turn - 1}, change its Turn.",
        )
