"""A workbook read as a game, and the edits that write the game back."""

from collections.abc import Sequence

from gmtools.cells import Edit, Host
from gmtools.model.game import Game
from gmtools.model.records import Memo, StageRecord
from gmtools.model.stages import Stage
from gmtools.orders.vocabulary import Vocabulary
from gmtools.problems import Findings, InputError, Problem
from gmtools.workbook import archive, logs, panels, renaming, switching
from gmtools.workbook.overlay import Overlay
from gmtools.workbook.settings import RuleValues, SettingValues
from gmtools.workbook.sheets import TABLES
from gmtools.workbook.sheets import rules as declared
from gmtools.workbook.sheets.logs import Archive
from gmtools.workbook.sheets.rules import RuleSheet, Settings
from gmtools.workbook.sheets.world import Nations, Territories
from gmtools.workbook.sizes import refuse_oversized
from gmtools.workbook.state.binding import Tables
from gmtools.workbook.state.blocs import BlocRows
from gmtools.workbook.state.canals import CanalRows
from gmtools.workbook.state.figures import FigureRows
from gmtools.workbook.state.fleets import FleetRows
from gmtools.workbook.state.military import MilitaryRows
from gmtools.workbook.state.nations import NationRows
from gmtools.workbook.state.news import date_news
from gmtools.workbook.state.orders import OrderRows
from gmtools.workbook.state.pending import PendingRows
from gmtools.workbook.state.relations import RelationRows
from gmtools.workbook.state.sign_ups import read_sign_ups
from gmtools.workbook.state.territories import TerritoryRows
from gmtools.workbook.state.units import read_unit_types


def open_settings(host: Host) -> tuple[Tables, SettingValues]:
    """The first step in reading any workbook: is it a game, and one of a layout known here?"""
    tables = Tables(host, Findings())
    if not any(map(tables.naming.find, (Settings, Nations, Territories))):
        raise InputError(
            "This workbook is not a game: it has no Settings, Nations or Territories sheet."
            " Make it one with gmtools adopt, or start one with gmtools new."
        )
    settings = SettingValues(tables[Settings])
    if (version := settings[declared.VERSION]) > declared.FORMAT_VERSION:
        message = f"format {version} comes from a newer gmtools. Install that, or a later one."
        raise InputError([Problem(settings.where(declared.VERSION), message)])
    tables.layout = settings.layout()
    return tables, settings


class GameBook:
    """Raises InputError with every problem found. `game` is then changed in place by the rules."""

    def __init__(self, host: Host, with_orders: bool = True) -> None:
        self.host = host
        self.tables, self.settings = open_settings(host)
        tables, settings = self.tables, self.settings
        self.findings = tables.findings
        self.dice_secret = settings[declared.DICE_SECRET]
        if not self.dice_secret and settings.table.readable:
            message = "the Dice Secret is missing. Give that setting a long phrase of your own."
            self.findings.problem(settings.where(declared.DICE_SECRET), message)
        self._rules = RuleValues(tables[RuleSheet], tables.layout.switches)
        game = self.game = Game(
            title=settings[declared.GAME],
            turn=settings[declared.TURN],
            defcon=settings[declared.DEFCON],
            switches=tables.layout.switches,
            rules=self._rules.rules,
        )
        self._turn_as_read = game.turn
        switching.prepare(tables, settings)
        refuse_oversized(tables, game.turn)
        read_unit_types(tables, game)
        self._military = MilitaryRows(tables, game)
        self.nations = NationRows(tables, game)
        self.territories = TerritoryRows(tables, game)
        self._stop_if_names_are_missing()
        names = self.names = Vocabulary(game)
        self._renames: dict[str, str] = {}
        self.nations.link(names)
        self.territories.link(names)
        read_sign_ups(self.nations.rows, self.territories, game, names)
        self._figures = FigureRows(tables, game, names)
        self._blocs = BlocRows(tables, game, names, self.nations.rows)
        self._military.link(names)
        self._fleets = FleetRows(tables, game, names)
        self._canals = CanalRows(tables, game, names)
        self._relations = RelationRows(tables, game, names)
        self._pending = PendingRows(tables, game, names)
        self.orders = OrderRows(tables, game, names, with_orders)
        self.findings.stop_on_problems()
        last = archive.unfinished(tables.open(Archive, whole=False), game.turn)
        self.memo = last.memo if last else Memo()
        self.next_stage = list(Stage)[last.stage.number + 1] if last else Stage.ECONOMY

    def _stop_if_names_are_missing(self) -> None:
        """Without these sheets every name elsewhere would be reported as unknown."""
        if not all(self.tables[s].readable for s in (Nations, Territories, declared.UnitTypes)):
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
        switching.lay_out(self.tables, self.settings, self._rules)
        self.nations.write()
        self._figures.write(self.memo, bool(records) and records[-1].stage is Stage.EXPANSION)
        self._blocs.write()
        self._military.write()
        self.territories.write()
        self._fleets.write()
        self._canals.write()
        self._relations.write()
        self._pending.write()
        if records:
            self.orders.write(self.memo.outcomes)
            self.next_stage = list(Stage)[(records[-1].stage.number + 1) % len(Stage)]
        for record in records:
            logs.append_logs(self.tables, record)
            archive.append_record(self.tables[Archive], record)
        if records and records[-1].stage is Stage.EXPANSION:
            self._close_turn(records[-1].turn)

    def _close_turn(self, turn: int) -> None:
        date_news(self.tables, turn)
        self._renames = renaming.renames_in(self.orders.orders, self.memo.outcomes)
        if self._renames:
            renaming.rename(self.tables, self.names.nations, self._renames)

    def written(self) -> list[Edit]:
        self.findings.stop_on_problems()
        edits = self.tables.edits()
        shown = GameBook(Overlay(self.host, edits), with_orders=False) if self._renames else self
        return edits + shown.desk()

    def desk(self) -> list[Edit]:
        """What brings Start up to date."""
        return panels.show_desk(self.tables, self.game, self.next_stage, self._turn_as_read)
