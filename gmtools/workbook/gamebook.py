"""A workbook read as a game, within the limits of size, and the edits that write it back."""

from collections.abc import Iterator, Sequence
from functools import cached_property, partial
from itertools import chain, islice
from typing import Any, Self

from gmtools import limits
from gmtools.cells import Edit, Host
from gmtools.core.columns import Lookup, Sheet
from gmtools.core.events import News, Topic
from gmtools.core.game import Game
from gmtools.core.orders import Stage
from gmtools.core.record_sheets import Snapshot
from gmtools.core.records import StageRecord, TurnScratch
from gmtools.core.systems import System
from gmtools.mechanics.conditions import OngoingOrders
from gmtools.mechanics.dice_combat import UnitTypes
from gmtools.mechanics.ratio_combat import Catalogue
from gmtools.mechanics.ratio_combat.order_details import catalogue_index
from gmtools.posts.orders.prices import PriceCheck
from gmtools.posts.orders.vocabulary import Vocabulary
from gmtools.problems import InputError, Problem
from gmtools.workbook import (
    archive,
    doubtful_cells,
    logs,
    losses,
    own_figures,
    panels,
    renames,
    rule_slips,
    system_changes,
)
from gmtools.workbook.collecting.waiting import mind_posts_set_apart
from gmtools.workbook.copied_book import copy_of
from gmtools.workbook.game_tables import GameTables
from gmtools.workbook.history.journal import UndoneResolve
from gmtools.workbook.memory_book import after_edits
from gmtools.workbook.messages import Messages, reminder
from gmtools.workbook.news import date_news
from gmtools.workbook.order_sheet.held_orders import question_secret_moves, read_ongoing
from gmtools.workbook.order_sheet.read_rows import OrderRows
from gmtools.workbook.order_sheet.wordings import read_wordings
from gmtools.workbook.own_rules import OwnRules
from gmtools.workbook.records import Records
from gmtools.workbook.settings import RuleValues
from gmtools.workbook.sheets import RECORD_SHEETS, TABLES
from gmtools.workbook.sheets import rules as declared
from gmtools.workbook.sheets.logs import Archive
from gmtools.workbook.sheets.rules import RuleSheet
from gmtools.workbook.sheets.world import Nations, Orders, Territories
from gmtools.workbook.sign_ups.checks import read_sign_ups
from gmtools.workbook.table import Row, Table, Tables

_LIMITS: dict[type[Sheet], tuple[int, str]] = {
    Nations: (limits.NATIONS, "nations"),
    Territories: (limits.TERRITORIES, "territories"),
    Orders: (limits.ORDERS_IN_A_TURN, "orders in a turn"),
}
_SLACK = 1_000
"""Rows that may be no data, such as totals. Nearer the limit, the exact count decides."""


def refuse_oversized(tables: Tables, turn: int) -> None:
    """Raises InputError for a sheet that is far over its limit, before all of it is read."""
    host, problems = tables.host, []
    for sheet, (limit, what) in _LIMITS.items():
        title = tables.naming.find(sheet)
        if title and host.last_row(title) > limit + _SLACK:
            table = tables.glance(sheet)
            rows = _orders_for(table, turn) if sheet is Orders else table.backwards()
            if table.readable and next(islice(rows, limit + _SLACK, None), None):
                problems.append(
                    Problem(title, f"there are more {what} than the limit of {limit:,}.")
                )
    if problems:
        raise InputError(problems)


def _orders_for(table: Table, turn: int) -> Iterator[Row]:
    """From the last row up, until it is clear that the turns of the past have begun."""
    others = 0
    for row in table.backwards():
        if row[Orders.turn] not in (None, turn):
            others += 1
        elif row.saved(Orders.order):
            yield row
        if others > _SLACK:
            return


def _rulebook_in(host: Host) -> Any:
    return GameBook(host, with_orders=False, lenient=True).game.own.rulebook


class GameBook:
    """Raises InputError with every problem found. `game` is then changed in place by the rules.

    If it is `lenient`, and the game can be read at all, the problems are left in `findings`.
    For `recent`, see `GameTables`.
    """

    def __init__(
        self, host: Host, with_orders: bool = True, lenient: bool = False, recent: bool = False
    ) -> None:
        self.host = host
        tables = self.tables = GameTables(host, recent)
        settings = self.settings = tables.settings
        self.findings = tables.findings
        if not settings[declared.DICE_SECRET] and settings.table.readable:
            self.findings.problem(settings.where(declared.DICE_SECRET), declared.NO_SECRET)
        self._rules = RuleValues(tables[RuleSheet], tables.layout.switches)
        game = self.game = Game(
            title=settings[declared.GAME],
            turn=settings[declared.TURN],
            last_turn=settings[declared.END_AFTER],
            reveals_secrets=settings[declared.REVEAL_SECRETS],
            defcon=settings[declared.DEFCON],
            switches=tables.layout.switches,
            private_stats=settings[declared.PRIVATE_STATS],
            rules=self._rules.rules,
        )
        self._turn_as_read = game.turn
        system_changes.prepare(tables, settings)
        refuse_oversized(tables, game.turn)
        last = archive.unfinished(tables.open(Archive, whole=False), game.turn)
        self.memo = last.memo if last else TurnScratch()
        self.next_stage = list(Stage)[last.stage.number + 1] if last else Stage.ECONOMY
        rule_slips.check_formulas(tables)
        self._follow_hand_renames()
        losses.check_settings(tables)
        losses.check_turn(tables)
        records = self._records = {s: Records(tables[s], s, game) for s in RECORD_SHEETS}
        self.nation_rows, self.territory_rows = records[Nations].rows, records[Territories].rows
        system_changes.check_ratings(tables[Catalogue], game.military.catalogue.values())
        self._stop_if_names_are_missing()
        names = self.names = Vocabulary(game)
        self._renames: dict[str, str] = {}
        self._link()
        read_wordings(tables, game)  # Only now, so that no cell but an order's depends on them.
        names.take_wordings()
        self.orders = OrderRows(tables, game, names, with_orders, self.memo.founded)
        read_ongoing(records[OngoingOrders].rows, names, asks=with_orders)
        losses.explain_unknown_nations(tables, game, self.old_names)
        losses.check_figures(tables, names)
        losses.check(tables, game, self.nation_rows, self.territory_rows)
        if lenient:
            return
        self.findings.stop_on_problems()
        if with_orders and self.next_stage is Stage.ECONOMY:
            self.findings.warnings += own_figures.unused_incomes(tables, game, names.nations)
            self.findings.warnings += doubtful_cells.lone_names(tables, game)
            self.findings.warnings += doubtful_cells.typed_incomes(tables, game)
        self.question_prices()
        self.findings.stop_on_problems()

    def with_autopilot(self) -> Self:
        """AP-01: add its orders to the turn's, before that is played. Raises InputError."""
        if not self.orders.autopilot:
            secret = self.settings[declared.DICE_SECRET]
            self.orders.add_autopilot(secret, self.next_stage is Stage.ECONOMY)
            self.findings.stop_on_problems()
        return self

    def _link(self) -> None:
        game, names = self.game, self.names
        by_ratio = game.switches.has(System.RATIO)
        indexes = {
            Lookup.NATIONS: names.nations,
            Lookup.TERRITORIES: names.territories,
            Lookup.UNITS: catalogue_index(game.military.catalogue) if by_ratio else names.units,
            Lookup.UPGRADES: names.upgrades,
            Lookup.BLOCS: names.blocs,
        }
        for sheet, records in self._records.items():
            records.link(indexes)
            if sheet is Territories:  # A new nation's forces will need to know its capital.
                read_sign_ups(self.nation_rows, self.territory_rows, game, names)
        units, scratch = indexes[Lookup.UNITS], self.memo.own
        self.own_rules = OwnRules(self.tables, game, self._records, names, units, scratch)
        game.own.rulebook.reread = lambda: partial(_rulebook_in, self._as_read)

    @cached_property
    def _as_read(self) -> Host:
        read = (table.sheet_grids.items() for table in self.tables if table.rows)
        return copy_of(self.host, dict(chain.from_iterable(read)))

    @property
    def undone(self) -> UndoneResolve | None:
        """The resolve that the next stage was first played in, if it is to be played again."""
        undone = self.tables.journal.notes.undone
        return undone[-1] if undone and undone[-1].turn == self._turn_as_read else None

    def question_prices(self) -> None:
        """TN-05: a price written beside an order must be what its nation will be charged.

        Prices are worked out from the game, so every other cell must be sound by now.
        """
        if self.next_stage is not Stage.ECONOMY:  # The prices have been paid, and may have moved.
            return
        if not any(order.command.stated_price for order in self.orders.orders):
            return
        prices, given = PriceCheck(self.game), self.orders.given
        rows = {orders[0].key: row for row, orders in given.items()}
        for first in sorted(self.orders.orders, key=lambda order: not order.forced_by):
            if (row := rows.get(first.key)) is not None and not first.ruling.skip:
                commands = [order.command for order in given[row]]
                if complaint := prices.complaint(first.nation, commands):
                    row.problem(Orders.order, complaint)

    def _follow_hand_renames(self) -> None:
        found = renames.find_hand_renames(self.tables, self.tables.last_state)
        self.old_names = renames.old_names_by_new(found)
        if self.undone or self.next_stage is not Stage.ECONOMY:
            found = renames.read_under_old_names(found, self.undone)
        for rename in found:
            renames.take_up(rename)
        self.taken_up = {r.new: r.old for r in found if r.row.table.sheet is Nations}
        """The old name of each nation whose new one is used from this turn on."""

    def _stop_if_names_are_missing(self) -> None:
        """Without these sheets every name elsewhere would be reported as unknown."""
        if not all(self.tables[s].readable for s in (Nations, Territories, UnitTypes, Catalogue)):
            for sheet in TABLES:
                if sheet.essential:
                    self.tables.open(sheet, whole=True)
            self.findings.stop_on_problems()

    def edits(self, records: Sequence[StageRecord] = ()) -> list[Edit]:
        """What brings the workbook up to date with the game, after these stages. Call it once."""
        self.write(records)
        return self.written()

    def write(self, records: Sequence[StageRecord]) -> None:
        self.settings.put(declared.TURN, self.game.turn)
        self.settings.put(declared.DEFCON, self.game.defcon)
        self._write_ending(records)
        self.lay_out()
        turn_is_over = bool(records) and records[-1].stage is Stage.EXPANSION
        now = Snapshot(self.game, self.game.holdings(), self.memo, turn_is_over)
        for sheet in self._records.values():
            sheet.write(now)
        self.own_rules.write()
        if records:
            self.orders.write(self.memo.outcomes)
            private = self.settings[declared.PRIVATE_STATS]
            question_secret_moves(self._records[OngoingOrders].rows, self.game, private)
            self.findings.warnings += reminder(self.tables)
            mind_posts_set_apart(self.tables, records[0].turn)
            self.findings.warnings += doubtful_cells.far_turns(self.tables, self._turn_as_read)
            self.next_stage = list(Stage)[(records[-1].stage.number + 1) % len(Stage)]
        for record in records:
            logs.append_logs(self.tables, record)
        archive.append(self.tables[Archive], records)
        if spellings := {name: name for name in self.taken_up}:
            renames.rename_in_cells(self.tables, self.names.nations, spellings, (Orders,))
        if turn_is_over:
            self._close_turn(records[-1].turn)

    def lay_out(self) -> None:
        """Give a system that was just switched on its sheets, columns and rows on Rules."""
        system_changes.lay_out(self.tables, self.settings, self._rules)

    def _write_ending(self, records: Sequence[StageRecord]) -> None:
        """An older workbook gains these rows when the game ends, or when a victory asks
        for them.
        """
        game, news = self.game, (e for r in records for e in r.events if isinstance(e, News))
        if game.last_turn or any(each.topic is Topic.VICTORY for each in news):
            self.settings.put(declared.END_AFTER, game.last_turn)
            self.settings.put(declared.REVEAL_SECRETS, game.reveals_secrets)

    def _close_turn(self, turn: int) -> None:
        date_news(self.tables, turn)
        Messages(self.tables).close_turn(turn)
        self._renames = renames.renames_in(self.orders.orders, self.memo.outcomes)
        self._renames |= self.memo.new_names
        if self._renames:
            renames.rename_nations(self.tables, self.names.nations, self._renames)

    def written(self) -> list[Edit]:
        self.findings.stop_on_problems()
        edits = self.tables.edits()
        shown = (
            GameBook(after_edits(self.host, edits), with_orders=False) if self._renames else self
        )
        return edits + shown.desk()

    def desk(self) -> list[Edit]:
        """What brings Start up to date."""
        return panels.show_desk(self.tables, self.game, self.next_stage, self._turn_as_read)
