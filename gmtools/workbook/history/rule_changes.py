"""TN-06: the GM's changes to the rules, as the players are told of them.

Only what is listed here is ever told, so a new setting or column is private until it is added.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from gmtools import english
from gmtools.core.cell_kinds import Kind, text_of
from gmtools.core.columns import Column, Sheet
from gmtools.core.events import EVERYONE, GM_ONLY
from gmtools.core.own_state import Of, SeenBy
from gmtools.core.publishing import HiddenChanges, RuleChanged
from gmtools.core.rule_values import values_in_play
from gmtools.mechanics.dice_combat import UnitTypes, Upgrades
from gmtools.mechanics.own_rules.news import RuleNews
from gmtools.mechanics.own_rules.sheets import Actions, Events, Modifiers, Secrecy, Stats
from gmtools.mechanics.ratio_combat import Catalogue
from gmtools.names import squeeze
from gmtools.problems import InputError, Problem, Unreadable
from gmtools.workbook import archive, rule_packs
from gmtools.workbook.game_tables import GameTables
from gmtools.workbook.history import states
from gmtools.workbook.history.hand_edits import where_of
from gmtools.workbook.history.states import UNKNOWN, HandEdit, Line, OldNames
from gmtools.workbook.settings import rule_kind
from gmtools.workbook.sheets import rules as declared
from gmtools.workbook.sheets.logs import Archive
from gmtools.workbook.sheets.rules import HIDDEN_CHANGES, RuleSheet, Settings
from gmtools.workbook.table import Table

_UNITS = (UnitTypes, Catalogue, Upgrades)
_TOLD: dict[type[Sheet], Sequence[Column[Any]]] = {
    **{s: [c for c in s.columns if c.name not in ("Aliases", "Plural")] for s in _UNITS},
    Stats: Stats.columns,
    Actions: (
        *(Actions.action, Actions.wording, Actions.agreed, Actions.stage, Actions.secret),
        *(Actions.requirement, Actions.cost, Actions.paid_in, Actions.limit, Actions.takes),
        *(Actions.chance, Actions.success, Actions.failure),
    ),
    Events: (
        *(Events.event, Events.when, Events.subjects, Events.condition),
        *(Events.chance, Events.weight, Events.once, Events.effects),
    ),
    Modifiers: Modifiers.columns,
}
_OF_A_SECRET_ACTION = (Actions.action, Actions.wording, Actions.secret)
_NO_FORMULAS = (Actions.wording, Actions.paid_in)
_A_NUMBER = re.compile(r"(?:[-+]? ?[0-9.,]+ ?%?)?")
BY_FORMULA = "by a formula"
_ONE_BY_ONE, _MOST_NAMED, _MOST_NOTES, _LONGEST = 3, 12, 10, 300


class _Change(NamedTuple):
    """`words` complete "From turn 8, …". The GM hides it by any name that it is `about`."""

    where: str
    words: str
    about: tuple[str, ...]


class Announcements:
    """The `news` of what the GM has `typed` since the last resolve, and `notes` for the GM."""

    def __init__(self, tables: GameTables, typed: Mapping[Table, Sequence[HandEdit]]) -> None:
        self._tables, settings = tables, tables.settings
        self._typed = {table.sheet: edits for table, edits in typed.items() if edits}
        self._hidden = HiddenChanges.of(settings[HIDDEN_CHANGES])
        self._quotes = settings[declared.SHOW_FORMULAS]
        self.news: list[RuleChanged] = []
        self.notes: list[Problem] = []
        for change in self._changes():
            story = english.sentence(f"From turn {settings[declared.TURN]}, {change.words}")
            is_hidden = self._hidden.covers(change.about)
            audience = GM_ONLY if is_hidden else EVERYONE
            self.news.append(
                news := RuleChanged(story=story, about=change.about, audience=audience)
            )
            if not is_hidden and len(self.notes) < _MOST_NOTES:
                self.notes.append(Problem(change.where, self._note(news)))

    @classmethod
    def since_the_resolve(cls, tables: GameTables, old_names: OldNames) -> "Announcements":
        before = tables.last_state if tables.journal.has_resolves else {}
        titles = {Settings.title, RuleSheet.title, *(sheet.title for sheet in _TOLD)}
        of_rules = {title: rows for title, rows in before.items() if title in titles}
        return cls(tables, states.edits_since(tables, of_rules, old_names))

    def in_force(self, sheet: type[Sheet]) -> Iterator[tuple[str, dict[str, str]]]:
        """For the rules page: each row's name and filled cells, as far as those of a new row
        would be told. A formula that is not quoted is `BY_FORMULA`.
        """
        table = self._tables[sheet]
        for row in table.rows:
            edit = HandEdit(sheet.title, None, line := states.line_of(row), row.number)
            is_known = self._is_known(sheet, line) and self._is_named(sheet, edit)
            if is_known and not self._hidden.covers(self._about(sheet, edit)):
                told = (each for each in self._told(table, edit) if each[0] is not sheet.columns[0])
                cells = {c.name: _bare(now) if ok else BY_FORMULA for c, (_, now), ok in told}
                yield _name(sheet, line), cells

    def _note(self, news: RuleChanged) -> str:
        settings, name = self._tables.settings, HIDDEN_CHANGES.name
        place = f"beside {name} in {settings.where(HIDDEN_CHANGES)}"
        place = place if settings.has(HIDDEN_CHANGES) else f"in a new row {name} on Settings"
        advice = f'To hide that, write "{news.about[0]}" {place}.'
        return f"the update announces: {news.story} {advice}"

    def _changes(self) -> Iterator[_Change]:
        """In an order that does not hang on that of the rows (TN-02)."""
        in_play = values_in_play(self._tables.layout.switches)
        switches = list(self._values(Settings, [(s.name, s.kind, "") for s in declared.OF_RULES]))
        yield from switches
        yield from self._values(RuleSheet, [(v.name, rule_kind(v), v.meaning) for v in in_play])
        packs, in_packs = self._packs()
        yield from packs
        is_recast = any(declared.COMBAT.name in change.about for change in switches)
        for sheet in _TOLD:  # With other combat, Unit Types is another sheet under the old title.
            edits = [e for e in self._typed.get(sheet, ()) if id(e) not in in_packs]
            if edits and not (is_recast and sheet in _UNITS):
                yield from sorted(self._rows(self._tables[sheet], edits), key=lambda c: c.words)

    def _values(
        self, sheet: type[Sheet], wanted: Iterable[tuple[str, Kind[Any], str]]
    ) -> Iterator[_Change]:
        """On Settings or Rules, where a row that is blank or missing has the stock value."""
        table, edits = self._tables[sheet], self._typed.get(sheet, ())
        key, column = states.typed_columns(table)[:2]
        old = {squeeze(e.was[key.name]): e.was[column.name] for e in edits if e.was}
        new = {squeeze(e.now[key.name]): e for e in edits if e.now}
        for name, kind, meaning in wanted if edits else ():
            if edit := new.get(squeeze(name)):
                was, now = old.get(squeeze(name), ""), (edit.now or {})[column.name]
                ends = _ends(kind, was, now, _is_percent(table, edit, column), "none")
                if ends[0] != ends[1]:
                    words = f"{name} {_goes(*ends)}" + f". {meaning}" * bool(meaning)
                    yield _Change(where_of(table, edit), words, (name, sheet.title))

    def _packs(self) -> tuple[list[_Change], set[int]]:
        """One change for each pack of which most rows are new, and the `id` of those edits."""
        added = {
            (sheet, squeeze(_name(sheet, edit.now or {}))): edit
            for sheet in (Stats, Actions, Events, Modifiers)
            for edit in self._typed.get(sheet, ())
            if edit.was is None
        }
        if len(added) < 2:
            return [], set()
        found, taken = [], set[int]()
        for pack in rule_packs.packs():
            rows = rule_packs.from_pack(pack).rows
            keys = [(s, squeeze(str(r[s.columns[0].name]))) for s in _TOLD for r in rows.get(s, ())]
            ours = [(key[0], added[key]) for key in keys if key in added]
            if 2 * len(ours) > len(keys):
                taken |= {id(edit) for _, edit in ours}
                if not all(self._is_secret(sheet, edit.now or {}) for sheet, edit in ours):
                    where = where_of(self._tables[ours[0][0]], ours[0][1])
                    words = f'the game has the rules of the pack "{pack.title}"'
                    found.append(_Change(where, words, (pack.name, pack.title)))
        return found, taken

    def _rows(self, table: Table, edits: Sequence[HandEdit]) -> Iterator[_Change]:
        """A rule that comes out of hiding is new, and one that goes into it is not spoken of."""
        sheet, come, gone = table.sheet, list[HandEdit](), list[HandEdit]()
        for edit in edits:
            was, now = (line and self._is_known(sheet, line) for line in (edit.was, edit.now))
            if was and now:
                yield from self._cells(table, edit)
            elif now or (was and edit.now is None):
                (come if now else gone).append(edit)
        yield from self._listed(table, come, "has {} new {}", self._terms)
        yield from self._listed(table, gone, "no longer has {} {}", lambda *_: "")

    def _listed(
        self,
        table: Table,
        edits: Sequence[HandEdit],
        verb: str,
        terms: Callable[[Table, HandEdit], str],
    ) -> Iterator[_Change]:
        """Rows that came or went: a few one by one, and many in one line."""
        sheet, noun = table.sheet, table.sheet.columns[0].name.lower()
        many = [e for e in edits if not self._hidden.covers(self._about(sheet, e))]
        many = many if len(many) > _ONE_BY_ONE else []
        for edit in (edit for edit in edits if edit not in many):
            what = f"{verb.format('a' if edit.now else 'the', noun)} {self._label(sheet, edit)}"
            words = f"the game {what}{terms(table, edit)}"
            yield _Change(where_of(table, edit), words, self._about(sheet, edit))
        if many:
            labels = sorted({self._label(sheet, edit) for edit in many})
            what = verb.format(f"{len(many):,}", english.plural(noun))
            words = f"the game {what}: {english.join(english.shortened(labels, _MOST_NAMED))}"
            names = sorted({name for edit in many for name in self._about(sheet, edit)})
            yield _Change(where_of(table, many[0]), words, (sheet.title, *names))

    def _terms(self, table: Table, edit: HandEdit) -> str:
        """The cells of a new row that may be quoted."""
        untold = (table.sheet.columns[0], Stats.seen_by)
        told = [
            f"{column.name} {now}"
            for column, (was, now), is_quoted in self._told(table, edit)
            if is_quoted and was != now and column not in untold
        ]
        return f": {'; '.join(told)}" * bool(told and self._is_named(table.sheet, edit))

    def _cells(self, table: Table, edit: HandEdit) -> Iterator[_Change]:
        sheet, told, reworked = table.sheet, [], []
        for column, (was, now), is_quoted in self._told(table, edit):
            if was != now and column is sheet.columns[0]:
                told += [f"its old name was {was}"] * self._is_named(sheet, edit)
            elif was != now and is_quoted:
                told.append(f"{column.name} {_goes(was, now)}")
            elif was != now:
                reworked.append(column.name)
        if reworked:
            told.append(f"{english.join(reworked)} {'are' if reworked[1:] else 'is'} rewritten")
        if told:
            what = f"{sheet.columns[0].name.lower()} {self._label(sheet, edit)}"
            words = f"the {what} changes: {'; '.join(told)}"
            yield _Change(where_of(table, edit), words, self._about(sheet, edit))

    def _told(
        self, table: Table, edit: HandEdit
    ) -> Iterator[tuple[Column[Any], tuple[str, str], bool]]:
        """Each cell that may be spoken of, as it was and is, and whether it may be quoted."""
        lines = [line for line in (edit.was, edit.now) if line]
        is_secret = any(self._is_secret(table.sheet, line) for line in lines)
        for column in _OF_A_SECRET_ACTION if is_secret else _TOLD[table.sheet]:
            was, now = ((line or {}).get(column.name, "") for line in (edit.was, edit.now))
            if not self._names_a_secret(f"{was}\n{now}") and not states.same(was, now):
                is_a_formula = column.kind is Stats.start.kind and column not in _NO_FORMULAS
                is_plain = not is_a_formula or all(map(_is_a_number, (was, now)))
                ends = _ends(column.kind, was, now, _is_percent(table, edit, column), "blank")
                is_short = max(map(len, ends)) <= _LONGEST
                if column is not Actions.cost or not self._pays_in_secret(lines):
                    yield column, ends, is_short and (is_plain or self._quotes)

    def _pays_in_secret(self, lines: Iterable[Line]) -> bool:
        return any(self._names_a_secret(line.get(Actions.paid_in.name, "")) for line in lines)

    def _is_named(self, sheet: type[Sheet], edit: HandEdit) -> bool:
        """A modifier with a formula may touch few nations, or none yet. Its name could tell why."""
        adds = (line.get(Modifiers.add.name, "") for line in (edit.was, edit.now) if line)
        return sheet is not Modifiers or self._quotes or all(map(_is_a_number, adds))

    def _label(self, sheet: type[Sheet], edit: HandEdit) -> str:
        line = edit.now or edit.was or {}
        if self._is_named(sheet, edit):
            return f'"{_name(sheet, line)}"'
        return f"to {text_of(line[Modifiers.applies_to.name])}"

    def _about(self, sheet: type[Sheet], edit: HandEdit) -> tuple[str, ...]:
        """With the stats that its row names, so that it goes if one of them is hidden later."""
        lines = [line for line in (edit.now, edit.was) if line]
        text = "\n".join(cell for line in lines for cell in line.values())
        stats = sorted(stat for stat in self._stats if self._quotes and _has_word(text, stat))
        return tuple(dict.fromkeys((*(_name(sheet, x) for x in lines), sheet.title, *stats)))

    def _is_secret(self, sheet: type[Sheet], line: Line) -> bool:
        """Whether the row itself keeps its workings from the players."""
        if sheet is Stats:
            seen_by, of = _read(Stats.seen_by, line), _read(Stats.of, line)
            return seen_by is not SeenBy.EVERYONE and (
                seen_by is not SeenBy.OWNER or of is Of.WORLD
            )
        if sheet is Events:
            is_silent = text_of(line.get(Events.story.name, "")) == "-"
            return is_silent or _read(Events.seen_by, line) is not SeenBy.EVERYONE
        if sheet is Modifiers:
            return self._names_a_secret(line[Modifiers.add.name])
        return sheet is Actions and _read(Actions.secret, line) not in (Secrecy.NO, Secrecy.NEVER)

    def _is_known(self, sheet: type[Sheet], line: Line) -> bool:
        """Every briefing lists every action. An event is a surprise until an update tells of it."""
        if sheet is Actions:
            return True
        if self._is_secret(sheet, line):
            return False
        return sheet is not Events or self._quotes or _name(sheet, line) in self._events_told

    def _names_a_secret(self, text: str) -> bool:
        return any(is_secret and _has_word(text, stat) for stat, is_secret in self._stats.items())

    @cached_property
    def _stats(self) -> dict[str, bool]:
        """Whether each stat that the game has or had is the GM's secret."""
        lines = states.lines_in(self._tables.last_state, Stats.title)
        lines += map(states.line_of, self._tables[Stats].rows)
        secret = {_name(Stats, line) for line in lines if self._is_secret(Stats, line)}
        return {name: name in secret for line in lines if (name := _name(Stats, line))}

    @cached_property
    def _events_told(self) -> set[str]:
        """Of those that were changed or removed. The Archive is read only as far as need be."""
        wanted = {_name(Events, edit.was) for edit in self._typed.get(Events, ()) if edit.was}
        if not wanted:
            return set()
        told: set[str] = set()
        for _, turn in archive.finished_turns(self._tables.open(Archive, whole=False)):
            try:
                events = turn.unpack().events if wanted - told else None
            except InputError:  # A damaged record must not stop a turn.
                continue
            if events is None:
                break
            told |= {e.rule for e in events if isinstance(e, RuleNews) and e.seen_by(None)}
        renamed = (e for e in self._typed[Events] if e.was and _name(Events, e.was) in told)
        return (told & wanted) | {_name(Events, edit.now) for edit in renamed if edit.now}


def _name(sheet: type[Sheet], line: Line) -> str:
    return text_of(line[sheet.columns[0].name]).strip("[] ")


def _has_word(text: str, name: str) -> bool:
    """In any letter case or spacing, as a formula may have it."""
    letters = r"[\s_-]*".join(map(re.escape, "".join(name.split())))
    return bool(re.search(rf"(?i)(?<!\w){letters}(?!\w)", text))


def _is_a_number(text: str) -> bool:
    return bool(_A_NUMBER.fullmatch(text_of(text)))


def _read(column: Column[Any], line: Line) -> Any:
    """None if it cannot be read."""
    text = text_of(line.get(column.name, ""))
    try:
        return column.kind.read(text) if text else column.kind.blank
    except Unreadable:
        return None


def _is_percent(table: Table, edit: HandEdit, column: Column[Any]) -> bool:
    place = table.positions.get(column)
    return bool(place and table.grid and table.grid.is_percent(edit.number, place))


def _ends(kind: Kind[Any], was: str, now: str, is_percent: bool, blank: str) -> tuple[str, str]:
    """A cell's old and new value, each in the one way that gmtools would write it.

    A cell that shows 30% holds 0.3. It may have held a plain 25 until the GM typed that.
    """

    def in_words(text: str, as_percent: bool) -> str:
        cell = states.as_cell(text.strip())
        if kind.percent and as_percent and isinstance(cell, int | float):
            cell = kind.from_percent(round(cell * 100, 9))
        try:
            cell = kind.write(kind.blank if cell is None else kind.read(cell))
        except Unreadable:
            return in_words(text, True) if not as_percent else text_of(text)
        words = " / ".join(map(text_of, states.kept(cell).splitlines())) or blank
        return f'"{words}"' if " " in words else words

    old = states.as_cell(was)
    was_percent = is_percent and isinstance(old, int | float) and abs(old) <= 1
    return "" if was.startswith(UNKNOWN) else in_words(was, was_percent), in_words(now, is_percent)


def _bare(words: str) -> str:
    """Without the quotes that `_ends` puts around several words."""
    return words[1:-1] if " " in words else words


def _goes(was: str, now: str) -> str:
    """A workbook of format 1 may have no record of the old value."""
    return f"goes from {was} to {now}" if was else f"is {now}"
