"""Everything that is written about one finished turn, from one reading of the workbook."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from gmtools.actions import past_turns
from gmtools.actions.next_turn import NextTurn
from gmtools.actions.open_book import Book, OpenBook, PathLike, as_it_stands
from gmtools.actions.own_files import built_in, source_of, template_at
from gmtools.actions.past_turns import Openings, as_it_opens, defcon_at_start
from gmtools.actions.stored_files import OwnFiles
from gmtools.actions.turn_pictures import TurnCharts, TurnMaps
from gmtools.core.events import Event
from gmtools.core.game import Game, Standing
from gmtools.core.publishing import Format, RuleChanged
from gmtools.core.records import Snapshot, StageRecord
from gmtools.mechanics.nations.secession import NationBorn
from gmtools.mechanics.players.new_nations import PlayerReplaced
from gmtools.names import NameIndex, fold, squeeze
from gmtools.problems import InputError, Problem
from gmtools.reports import ending, long_posts
from gmtools.reports.catch_up import CatchUp, catch_up
from gmtools.reports.dice_appendix import appendix
from gmtools.reports.formats import FORMATS, markup_for
from gmtools.reports.markup import Markup
from gmtools.reports.page import page, players_page
from gmtools.reports.standings import later_names
from gmtools.reports.template_engine import Edition, Template, compiled
from gmtools.reports.view import PastTurn, Reader, TurnView
from gmtools.turn.options import NationOptions
from gmtools.workbook import game_over
from gmtools.workbook.collecting.clock import next_deadline
from gmtools.workbook.game_tables import GameTables
from gmtools.workbook.gamebook import GameBook
from gmtools.workbook.history.rule_changes import Announcements
from gmtools.workbook.messages import Messages, reminder
from gmtools.workbook.news import read_news, read_news_before
from gmtools.workbook.order_sheet.past_orders import by_turn
from gmtools.workbook.order_sheet.quotes import read_quotes, warn_of_undated
from gmtools.workbook.settings import SettingValues
from gmtools.workbook.sheets import rules as declared
from gmtools.workbook.sheets.world import Nations, Orders
from gmtools.workbook.table import Tables

if TYPE_CHECKING:
    from gmtools.actions.page_maps import PageMaps


def nations_of(tables: Tables, world: Snapshot) -> NameIndex:
    """The nations of that turn. One that has been renamed since goes by its new name too."""
    rows = tables.apart(Nations).rows
    now = {squeeze(alias): row[Nations.nation] for row in rows for alias in row[Nations.aliases]}
    named = ((n.name, (*n.aliases, now.get(squeeze(n.name), n.name))) for n in world.nations)
    return NameIndex("nation", named, "Use its full name.")


def post_limit(settings: SettingValues, markup: Markup, asked: int | None) -> int:
    """Post Limit is that of the GM's own forum, so it never raises another platform's."""
    typed = settings[declared.POST_LIMIT]
    if asked is not None or typed is None:
        return markup.limit if asked is None else asked
    if markup is FORMATS[settings[declared.UPDATE_FORMAT]]:
        return typed
    return min(filter(None, (typed, markup.limit)), default=0)


def _on_the_map(record: StageRecord) -> object:
    world = record.snapshot
    assert world
    capitals = {nation.name: nation.capital for nation in world.nations}
    return world.title, capitals, world.owners, world.wasteland, set(world.fleets)


def _not_followed(problems: Sequence[Problem], outcome: str) -> list[Problem]:
    first, *others = problems
    return [Problem(first.where, f"{first.message} {outcome}"), *others]


class TurnReports:
    """With no `turn` it is the last, with the world as it now stands.

    `template` and `limit` override the workbook's settings.
    """

    def __init__(
        self, book: Book | OpenBook, turn: int | None, template: PathLike | None, limit: int | None
    ) -> None:
        self.opened = book if isinstance(book, OpenBook) else OpenBook(as_it_stands(book))
        self.file = self.opened.file
        tables = self._tables = GameTables(self.opened.host)
        self.settings = tables.settings
        self.own_files = OwnFiles(self.opened.host, self.settings, self.opened.folder)
        self._template, self._limit = template, limit
        self._templates: dict[tuple[str, Markup], Template] = {}
        ended, openings = past_turns.finished_turn(tables, turn), Openings(tables, self.settings)
        self.ended = ended
        self._openings, self._turns = openings, openings.turns
        self._told = tables.journal.notes.changes_told
        self.coming_changes: list[str] = []
        """The stories of the next turn's changes to the rules, which this update tells of."""
        record, self._is_edited, notes = openings.settle(ended), False, []
        self._today: Game | None = None
        self._loaded: GameBook | None = None
        if openings.is_next(ended.turn + 1):
            try:
                loaded = GameBook(self.opened.host, False)
                today = as_it_opens(record, loaded, turn is None)
                record, self._is_edited = today, _on_the_map(today) != _on_the_map(record)
                self._loaded = loaded
                if turn is None:  # Players are to know before they write the next turn's orders.
                    coming = Announcements.since_the_resolve(loaded.tables, loaded.old_names)
                    record = replace(record, events=(*record.events, *coming.news))
                    notes, self._today = coming.notes, loaded.game
                    self.coming_changes = [news.story for news in coming.news if news.seen_by(None)]
            except InputError as error:
                left = f"the figures that turn {ended.turn} left"
                if turn is None:  # They would leave out all that the GM has changed since.
                    advice = f"Mend that first, or add --turn {ended.turn} for {left}."
                    raise InputError(_not_followed(error.problems, advice)) from None
                outcome = f"Until that is mended, the briefings too give {left}."
                notes = _not_followed(error.problems[:1], outcome)
        assert record.snapshot and ended.snapshot
        self.turn = record.turn
        self.names = nations_of(tables, record.snapshot)
        is_latest = self.turn == next(iter(self._turns))
        articles = read_news(tables, self.turn, is_latest, self.names)
        self._orders = by_turn(tables[Orders], self.settings[declared.TURN])
        quotes = read_quotes(self._orders.get(self.turn, ()), self.names)
        messages = Messages(tables).read(self.turn, is_latest, self.names)
        if is_latest:
            warn_of_undated(self._orders.get(self.turn + 1, ()), self.turn)
            notes += reminder(tables)
        tables.findings.problems += past_turns.short_limits(self.settings, limit)
        tables.findings.stop_on_problems()
        self.warnings = [*self.opened.warnings(), *tables.findings.warnings, *notes]
        self.next_turn: NextTurn | None = None
        if self._loaded and not self._loaded.game.is_over:
            self.next_turn = NextTurn(self._loaded, record.snapshot, self.warnings)
        before = self._world(self.turn - 1)
        private = past_turns.privacy(tables, ended.snapshot, record.snapshot)
        first_defcon = defcon_at_start(ended, before.defcon if before else None)
        told = self._as_published(record)
        self.past = PastTurn(told, before, private, articles, first_defcon, quotes, messages)
        self._dice, self._as_it_ended = appendix(record), ended.snapshot
        self.reveals_secrets = self.settings[declared.REVEAL_SECRETS]
        last = self.settings[declared.END_AFTER]
        tables.findings.stop_on_problems()
        if slip := game_over.slip(self.settings):
            self.warnings.append(slip)
        elif last == self.turn:
            self._end()
        if openings.is_next(self.turn + 1):
            asked = self.turn, record.events, last, self.reveals_secrets
            self.warnings += game_over.questions(self.settings, *asked)
            self.past.deadline = next_deadline(tables, self.turn, self.warnings)
        orders = (order for dossier in record.dossiers.values() for order in dossier.orders)
        if not private.treasury and any(order.secret for order in orders):
            message = "players can work out this turn's secret spending from the treasuries."
            self.warnings.append(Problem(self.settings.where(declared.SHOW_TREASURY), message))

    def _as_published(self, record: StageRecord) -> StageRecord:
        """A change to the rules that was published ahead is told in that update alone."""

        def is_told_ahead(event: Event, turn: int) -> bool:
            return isinstance(event, RuleChanged) and event.story in self._told.get(str(turn), ())

        turn = record.turn
        later = self._record(turn + 1) if str(turn + 1) in self._told else None
        events = [event for event in record.events if not is_told_ahead(event, turn)]
        events += (e for e in (later.events if later else ()) if is_told_ahead(e, turn + 1))
        return replace(record, events=tuple(events))

    def _end(self) -> None:
        """TN-23: name the winners, and commit to no further dice."""
        past, view, before = self.past, TurnView(self.past), self._record(self.turn - 1)
        played = [past.figures[n.name] for n in view.nations if n.name not in view.minors]
        leaders = [n.name for n in played if past.rank(n)[:-1] == past.rank(played[0])[:-1]]
        names = later_names([past.before, past.world]) if past.before else {}
        past.ending = ending.decide(
            past.record.events,
            before.events if before else (),
            names,
            leaders,
            self.reveals_secrets,
        )
        self._dice = self._dice and replace(self._dice, commitment="")

    def markup(self, format: str | None) -> Markup:
        return markup_for(format) if format else FORMATS[self.settings[declared.UPDATE_FORMAT]]

    def limit(self, markup: Markup) -> int:
        return post_limit(self.settings, markup, self._limit)

    def posts(self, reader: Reader, markup: Markup, catch_up: bool = False) -> list[str]:
        """The update, a nation's briefing or catch-up, or the GM's edition.

        A page is never split.
        """
        view, rolls = TurnView(self.past, reader), self.settings[declared.SHOW_ROLLS]
        is_page = markup.format is Format.HTML
        markup = markup.in_private if reader.nation else markup
        edition = Edition(view, markup.format, rolls or reader.gm, self._dice)
        if catch_up and reader.nation:
            edition = edition._replace(catch_up=self._catch_up(reader.nation))
        elif reader.nation and self.next_turn and reader.nation not in self.minors:
            edition = edition._replace(outlook=self.next_turn.outlook_of(reader.nation))
        kinds = ["catch-up" if catch_up else "briefing"] if reader.nation else ["update"]
        kinds += ["gm"] if reader.gm and not self._template else []
        text = "\n".join(self.template(kind, markup).render(edition) for kind in kinds)
        if not is_page:
            return long_posts.split(text, markup, self.limit(markup))
        title = ", ".join(filter(None, (reader.nation, view.title, f"turn {self.turn}")))
        if reader.nation and (catch_up or reader.nation in self.minors):
            return [page(text, title)]
        maps = self._page_maps
        if reader.nation:
            known = self.options_of(reader.nation)
            data = maps.data(reader, known.game if known else None) if maps else ""
            offered = self.next_turn and self.next_turn.offered_to(reader.nation)
            return [players_page(text, title, data, offered)]
        charts = [*self.charts.public, *(self.charts.hidden if reader.gm else ())]
        data = maps.data(reader, self._today) if maps and maps.is_drawn else ""
        return [page(text, title, None, charts, data)]

    @cached_property
    def _page_maps(self) -> "PageMaps | None":
        from gmtools.actions.page_maps import PageMaps

        try:
            mapped = self.maps.mapped
        except InputError as error:
            self.maps.warn_of_no_map(error)
            return None
        records = (self._record(turn) for turn in sorted(self._turns) if turn < self.turn)
        earlier = [self._openings.settle(record) for record in records if record]
        return PageMaps(mapped, earlier, self.past, self.maps.warn_of_no_map)

    def options_of(self, nation: str) -> NationOptions | None:
        """What a nation can do in the next turn, worked out once however often it is asked for.

        None if it is out of play, the game is over, or that turn has been resolved, even in part:
        the workbook then holds a later game, which an earlier turn's papers must not tell of.
        A nation that the GM has renamed since this turn has its new name there.
        """
        return self.next_turn.options_of(nation) if self.next_turn else None

    def players_page(self, nation: str) -> str | None:
        """One file for the nation's player. The many countries that have none get none."""
        if nation in self.minors:
            return None
        return self.posts(Reader(nation), FORMATS[Format.HTML])[0]

    @cached_property
    def minors(self) -> frozenset[str]:
        """The countries with no player, where they are many."""
        return TurnView(self.past).minors

    def newcomers(self) -> set[str]:
        """The nations that have a new player, or are new in a game that was under way."""
        world, events = self.past.world, self.past.public
        found = {e.nation for e in events if isinstance(e, PlayerReplaced | NationBorn)}
        for earlier in filter(None, (self.past.before, self._as_it_ended)):
            names = past_turns.former_names(earlier, world)
            was = {n.name: n for n in earlier.nations if n.standing is Standing.ACTIVE}
            for nation in world.nations:
                old = was.get(names.get(nation.name, nation.name))
                if old is None or fold(nation.player) not in ("", fold(old.player)):
                    found.add(nation.name)
        playing = {n.name for n in world.nations if n.standing in (Standing.ACTIVE, Standing.NEW)}
        return set() if self.past.ending else found & playing

    @cached_property
    def _history(self) -> list[PastTurn]:
        return self.every_turn(with_news=False)

    def _catch_up(self, name: str) -> CatchUp:
        """It follows the nation through its renamings, since another may once have had its name."""
        turns, own = list(self._history), list[TurnView]()
        while turns and name in turns[-1].figures:
            own.insert(0, TurnView(later := turns.pop(), Reader(name)))
            names = past_turns.former_names(turns[-1].world, later.world) if turns else {}
            name = names.get(name, name)
        names = later_names(turn.world for turn in self._history)
        return catch_up(own, [TurnView(turn) for turn in turns], names)

    def every_turn(self, with_news: bool = True) -> list[PastTurn]:
        """From the first to this one, each as its update tells it."""
        news = read_news_before(self._tables, self.turn, self.names) if with_news else {}
        records = [r for n in sorted(self._turns) if n < self.turn and (r := self._record(n))]
        turns: list[PastTurn] = []
        for record in records:
            before = turns[-1].world if turns else None
            first_defcon = defcon_at_start(record, before.defcon if before else None)
            record = self._as_published(self._openings.settle(record))
            articles = news.get(record.turn, ())
            past = PastTurn(record, before, self.past.private, articles, first_defcon)
            if with_news:
                rows = self._orders.get(record.turn, ())
                past.quotes = read_quotes(rows, nations_of(self._tables, past.world))
            turns.append(past)
        self._tables.findings.stop_on_problems()
        return [*turns, self.past]

    def template(self, kind: str, markup: Markup) -> Template:
        if (kind, markup) not in self._templates:
            setting = None if self._template else declared.TEMPLATES.get(kind)
            own = self.own_files.find(setting) if setting else None
            own = own or template_at(Path(self._template or built_in(kind)))
            self.warnings += [w for w in self.own_files.warnings if w not in self.warnings]
            self._templates[kind, markup] = compiled(source_of(own), own.name, markup)
        return self._templates[kind, markup]

    def _world(self, turn: int) -> Snapshot | None:
        return record.snapshot if (record := self._record(turn)) else None

    def _record(self, turn: int) -> StageRecord | None:
        """An earlier turn that is damaged costs only its place in the charts and the chronicle."""
        try:
            return self._turns[turn].unpack() if turn in self._turns else None
        except InputError as error:
            self.warnings += [p for p in error.problems if p not in self.warnings]
            return None

    @cached_property
    def _worlds(self) -> dict[int, Snapshot]:
        earlier = (turn for turn in sorted(self._turns) if turn < self.turn)
        worlds = {turn: world for turn in earlier if (world := self._world(turn))}
        worlds[self.turn] = self.past.world
        names = later_names(worlds.values())  # So that a renamed nation's line goes on.
        return {turn: past_turns.renamed(world, names) for turn, world in worlds.items()}

    @cached_property
    def charts(self) -> TurnCharts:
        return TurnCharts(self._worlds, self.past)

    @cached_property
    def maps(self) -> TurnMaps:
        return TurnMaps(self.opened, self._loaded, self.past, self._is_edited, self.warnings)
