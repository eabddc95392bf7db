"""Reads a GM's own rules and their state from the workbook, and writes that state back."""

from collections.abc import Iterator, Mapping
from decimal import Decimal
from typing import Any

from gmtools import english, limits
from gmtools.core.cell_kinds import FLAG
from gmtools.core.columns import Column, Sheet, Values
from gmtools.core.game import Game, Progress
from gmtools.core.own_state import PAIRED, WORLD, Of, OwnScratch, Secret
from gmtools.core.publishing import FORCES, spellings, stats_in
from gmtools.core.systems import System
from gmtools.formulas import values
from gmtools.formulas.values import Fault, Scalar
from gmtools.mechanics.own_rules import projects, sheets
from gmtools.mechanics.own_rules.cells import RowCompiler
from gmtools.mechanics.own_rules.changes import Op
from gmtools.mechanics.own_rules.compiled import Name, key_of
from gmtools.mechanics.own_rules.dictionary import Dictionary
from gmtools.mechanics.own_rules.formulas import Scope
from gmtools.mechanics.own_rules.rulebook import Rulebook
from gmtools.mechanics.own_rules.sheets import (
    EffectsDue,
    Pairs,
    Projects,
    RuleHistory,
    SecretChanges,
    Votes,
)
from gmtools.names import NameIndex, suggestion
from gmtools.posts.orders.vocabulary import Vocabulary
from gmtools.problems import Unreadable, quote
from gmtools.turn import systems
from gmtools.workbook import rule_slips
from gmtools.workbook.game_tables import GameTables
from gmtools.workbook.gm_cells import SHEETS, WorkbookCells
from gmtools.workbook.history.lists import ListSheet
from gmtools.workbook.records import Records
from gmtools.workbook.sheets import rules as declared
from gmtools.workbook.sheets.rules import Settings
from gmtools.workbook.table import Row

_THE_WORLD = "World"
Key = tuple[str, str]


def _differ(old: Scalar, new: Scalar) -> bool:
    return old is not new and (old != new or type(old) is not type(new))


class OwnRules:
    """Each fault is left in the tables' findings. `records` have been linked already."""

    def __init__(
        self,
        tables: GameTables,
        game: Game,
        records: Mapping[Any, Records],
        names: Vocabulary,
        units: NameIndex,
        scratch: OwnScratch,
    ) -> None:
        self._tables, self._game, self._names, own = tables, game, names, game.own
        self._records = {of: records[sheet] for of, sheet in SHEETS.items()}
        named = {of: each.rows for of, each in self._records.items()}
        self._cells = WorkbookCells(tables, named, names, scratch)
        own.money = tables.settings[declared.MONEY] if game.switches.has(System.OWN_MONEY) else ""
        indexes = {Of.NATION: names.nations, Of.TERRITORY: names.territories}
        self.dictionary = Dictionary(game, self._cells, indexes, self._private_facts())
        self.dictionary.private_stats = tables.settings[declared.PRIVATE_STATS]
        rows = {sheet: self._rule_rows(sheet) for sheet in sheets.RULE_SHEETS}
        with_rules = [
            (row, kept[place])
            for sheet, kept in ((Votes, own.motions), (Projects, own.projects))
            for place, row in records[sheet].rows.items()
        ]
        self.has_any = any(rows.values())
        """Whether the game has any rule of its own."""
        own.rulebook = Rulebook(game, self.dictionary, rows, with_rules, units)
        self._read_settings()
        rule_slips.check_stats(tables, self.dictionary, self._cells, named)
        self._pairs = dict(self._read_pairs(rows[Pairs]))
        self._history, self._secrets = dict(self._read_history()), dict(self._read_secrets())
        for place, row in records[EffectsDue].rows.items():
            self._link(row, own.due[place])
        for check in self.dictionary.later_checks:
            check()
        self._as_read = {key: dict(held) for key, held in own.values.items()}

    def _private_facts(self) -> list[str]:
        typed = {
            s
            for word in stats_in(self._tables.settings[declared.PRIVATE_STATS])
            for s in spellings(word)
        }
        forces = ["Armies", "Air Wings", "Nukes", "Ships", *self._game.military.catalogue]
        forces += [english.plural(name) for name in self._game.unit_types]
        return [
            *typed,
            *forces * (not typed.isdisjoint(spellings(FORCES) | {"fleets", "armies", "ships"})),
        ]

    def _rule_rows(self, sheet: type[Sheet]) -> list[Row]:
        table = self._tables[sheet]
        if len(table.rows) > limits.OWN_RULES and sheet is not Pairs:
            message = f"{len(table.rows):,} rows are over the limit of {limits.OWN_RULES:,}."
            table.findings.problem(table.title, message)
            table.findings.stop_on_problems()
        return list(table.complete_rows())

    def _read_settings(self) -> None:
        settings, game, problem = self._tables.settings, self._game, self._tables.findings.problem
        if game.own.money and not self.dictionary.money:
            labels = (name.label for name in game.own.rulebook.published)
            advice = suggestion(game.own.money, labels, "Add it on Stats, as a stat of nations.")
            problem(settings.where(declared.MONEY), f"no stat {quote(game.own.money)}. {advice}")
        try:
            game.own.orders_off = systems.commands_named(
                game.switches, settings[declared.ORDERS_OFF]
            )
        except Unreadable as error:
            problem(settings.where(declared.ORDERS_OFF), str(error))
        # A workbook from before these rules may have a note of the GM's under that name.
        row = settings.row_of(declared.DATE)
        is_ours = row and row.text(Settings.meaning)[:20] == declared.DATE.meaning[:20]
        if row and (is_ours or "[" in str(row.saved(Settings.value))):
            game.own.rulebook.date = RowCompiler(row, self.dictionary).value(
                Settings.value, Scope(Of.WORLD), words=True
            )

    def _subject(self, row: Row, column: Column[str], of: Of) -> str:
        try:
            subject = self.dictionary.subject(of, row[column])
            if of is not Of.WORLD and subject.count(PAIRED) + bool(subject) != 1 + (of is Of.PAIR):
                what = "two nations with → between" if of is Of.PAIR else f"a {of.lower()}"
                raise Fault(f"write {what} here.")
        except Fault as fault:
            row.problem(column, fault.message)
            return ""
        return row.understand(column, subject) if of is not Of.WORLD else subject

    def _name(self, row: Row, column: Column[str]) -> Name | None:
        try:
            name = self.dictionary.by_key(row[column])
        except Fault as fault:
            row.problem(column, english.sentence(fault.message))
            return None
        self.dictionary.written.add(name)
        return name

    def _read_pairs(self, rows: list[Row]) -> Iterator[tuple[Key, Row]]:
        firsts: dict[Key, Row] = {}
        for row in rows:
            name = self.dictionary.relation(row[Pairs.stat])
            ends = [row.name(column, self._names.nations) for column in (Pairs.nation, Pairs.other)]
            if (first := firsts.setdefault(key := (name.key, PAIRED.join(ends)), row)) is not row:
                row.problem(
                    Pairs.stat, f"row {first.number} has this for the same two nations. Keep one."
                )
            elif ends[0] == ends[1] != "":
                row.problem(Pairs.other, f"{ends[0]} is named twice. Name another nation.")
            value = values.from_cell(row[Pairs.value])
            if name.is_relation:
                value = value is None or row.read_as(Pairs.value, FLAG)
            elif name.is_a_number and isinstance(value, str):
                row.problem(
                    Pairs.value, f"{quote(value)} is not a number. Write it in digits, such as 3."
                )
            self._game.own.values[name.key][key[1]] = value
            yield key, row

    def _read_history(self) -> Iterator[tuple[Key, Row]]:
        """A row is passed over if its rule, or its nation, is gone. It follows a renamed rule."""
        rules = self.dictionary.rules | {
            old: self.dictionary.rules[key]
            for sheet in (sheets.Actions, sheets.Events)
            for old, row in rule_slips.renamed(self._tables, sheet).items()
            if (key := key_of(row[sheet.columns[0]])) in self.dictionary.rules
            and old not in self.dictionary.rules
        }
        for row in self._tables[RuleHistory].complete_rows():
            rule, of = rules.get(key_of(row[RuleHistory.rule]), ("", Of.WORLD))
            found = (
                self.dictionary.indexes[of].named(row[RuleHistory.subject])
                if of is not Of.WORLD
                else [WORLD]
            )
            if rule and len(found) == 1:
                yield (rule, found[0]), row
                if (last := row[RuleHistory.last]) is not None:
                    self._game.own.last_turns[rule, found[0]] = last

    def _read_secrets(self) -> Iterator[tuple[Key, Row]]:
        for row in self._tables[SecretChanges].complete_rows():
            key, subject = row[SecretChanges.name], row[SecretChanges.subject]
            hidden, shown = (
                values.from_cell(row[c]) for c in (SecretChanges.hidden, SecretChanges.shown)
            )
            secret: Secret | None = hidden if isinstance(hidden, Decimal) else None
            if shown is not None:
                secret = (None if shown == values.EMPTY_LIST else shown,)
            if isinstance(hidden, str):
                row.problem(SecretChanges.hidden, f"{quote(hidden)} is not a number.")
            if (
                secret is not None
                and key != projects.PAID_IN_SECRET
                and (name := self._name(row, SecretChanges.name))
            ):
                key, subject = name.key, self._subject(row, SecretChanges.subject, name.of)
            self._game.own.keep_secret(key, subject, secret)
            yield (key, subject), row

    def _link(self, row: Row, due: Any) -> None:
        """Check a row of Effects Due, and spell its names as the game now does."""
        if due.op in (Op.ORDER, Op.WIN):
            due.subject = self._subject(row, EffectsDue.subject, Of.NATION)
        elif due.progress is Progress.WAITING and (name := self._name(row, EffectsDue.name)):
            due.name, due.subject = name.key, self._subject(row, EffectsDue.subject, name.of)
            if why := name.why_read_only():
                row.problem(EffectsDue.name, f"{name.label} cannot be changed. {why}.")
            has_two_ends = due.op is Op.MOVE or due.to_name
            if has_two_ends and (name := self._name(row, EffectsDue.to_name)):
                due.to_name, due.to_subject = (
                    name.key,
                    self._subject(row, EffectsDue.to_subject, name.of),
                )

    def lists_as_read(self) -> dict[str, ListSheet]:
        return self._cells.as_read(self.dictionary.sheets_read)

    def write(self) -> None:
        """A stat that has no column, or no row on Settings, is given one."""
        own, published = self._game.own, self._game.own.rulebook.published
        used = self.dictionary.written | self.dictionary.read  # So that Undo reaches them all.
        others = sorted(used.difference(published), key=lambda name: name.key)
        names = {n.key: n for n in (*published, *others) if n.key in own.values and not n.read_only}
        for name in (name for name in names.values() if name.of is not Of.PAIR):
            write = self._write_setting if name.of is Of.WORLD else self._write_column
            held, old = own.values[name.key].items(), self._as_read.get(name.key, {})
            write(name, {s: x for s, x in held if _differ(old.get(s), x)})
        for key in dict.fromkeys([*filter(self._has_changed, self._pairs), *own.stored]):
            if key not in self._pairs or self._has_changed(key):
                self._write_pair(names[key[0]], key[1])
        for (rule, subject), turn in own.last_turns.items():
            self._store(
                RuleHistory,
                self._history.get((rule, subject)),
                {RuleHistory.subject: subject or _THE_WORLD},
                {RuleHistory.rule: rule, RuleHistory.last: turn},
            )
        secrets = {
            (key, subject): x for key, each in own.secrets.items() for subject, x in each.items()
        }
        for key in self._secrets | own.once_secret:
            secret = secrets.get(key)
            state: Values = {
                SecretChanges.hidden: values.to_cell(secret)
                if isinstance(secret, Decimal)
                else None,
                SecretChanges.shown: (values.to_cell(secret[0]) or values.EMPTY_LIST)
                if isinstance(secret, tuple)
                else None,
            }
            self._store(
                SecretChanges,
                self._secrets.get(key),
                {SecretChanges.name: key[0], SecretChanges.subject: key[1] or _THE_WORLD},
                state,
            )

    def _has_changed(self, key: Key) -> bool:
        return _differ(
            *(x.get(key[0], {}).get(key[1]) for x in (self._as_read, self._game.own.values))
        )

    def _store(self, sheet: type[Sheet], row: Row | None, naming: Values, state: Values) -> None:
        self._tables[sheet].store(row, state if row else naming | state)

    def _write_column(self, name: Name, changed: Mapping[str, Scalar]) -> None:
        table = self._tables[SHEETS[name.of]]
        column = table.own_column(name.label)
        for subject, value in changed.items():
            table.set_cell(self._records[name.of].number_of(subject), column, values.to_cell(value))

    def _write_setting(self, name: Name, changed: Mapping[str, Scalar]) -> None:
        table, row = self._tables[Settings], self._cells.world_row(name.label)
        number = row.number if row else table.append({Settings.setting: name.label})
        if changed:
            table.set_cell(number, Settings.value, values.to_cell(changed[WORLD]))
        if name.is_stat and not (row and row.is_filled(Settings.meaning)):
            table.set_cell(number, Settings.meaning, declared.A_STAT)

    def _write_pair(self, name: Name, pair: str) -> None:
        value = self._game.own.values[name.key][pair]
        naming: Values = dict(zip(Pairs.columns, (*pair.split(PAIRED), name.label), strict=False))
        cell = values.shown(bool(value)) if name.is_relation else values.to_cell(value)
        self._store(Pairs, self._pairs.get((name.key, pair)), naming, {Pairs.value: cell})
