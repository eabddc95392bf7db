"""What is published before the first turn: the rules, the sign-up form and the first briefings."""

from collections.abc import Sequence
from functools import cached_property

from gmtools import english
from gmtools.actions import copy_page, past_turns
from gmtools.actions.game_papers import GamePapers
from gmtools.actions.next_turn import NextTurn
from gmtools.actions.open_book import OpenBook
from gmtools.actions.outgoing import PICTURES, Outgoing
from gmtools.actions.own_files import built_in, source_of, template_at
from gmtools.actions.stored_files import OwnFiles
from gmtools.actions.turn_reports import post_limit
from gmtools.core.publishing import Format, Paper
from gmtools.hosts.file_names import file_names
from gmtools.mechanics.players import conduct
from gmtools.problems import InputError, Problem
from gmtools.reports import long_posts
from gmtools.reports.formats import FORMATS
from gmtools.reports.markup import Markup
from gmtools.reports.page import PageImage, page
from gmtools.reports.rules_page import rules_page
from gmtools.reports.template_engine import Edition, compiled
from gmtools.reports.view import PastTurn, Reader, TurnView
from gmtools.turn.options import Options
from gmtools.workbook import archive
from gmtools.workbook.game_tables import GameTables
from gmtools.workbook.gamebook import GameBook
from gmtools.workbook.sheets import rules as declared
from gmtools.workbook.sheets.logs import Archive


def is_unplayed(opened: OpenBook) -> bool:
    """Whether not even a stage has been resolved."""
    tables = GameTables(opened.host)
    table, turn = tables.open(Archive, whole=False), tables.settings[declared.TURN]
    return not (next(archive.finished_turns(table), None) or archive.unfinished(table, turn))


class Opening:
    """It shows the game as its first turn will begin, with each new nation on its claims."""

    def __init__(self, opened: OpenBook, limit: int | None) -> None:
        book = self._book = GameBook(opened.host, with_orders=False)
        if problems := past_turns.short_limits(book.settings, limit):
            raise InputError(problems)
        self._opened, self._limit, self._papers = opened, limit, GamePapers(book)
        self.warnings = opened.warnings()
        self._begun, self.turn = Options(book.game).game, book.game.turn
        record = past_turns.before_the_first(self._begun)
        assert record.snapshot
        self._past = PastTurn(record, None, past_turns.privacy(book.tables, record.snapshot))
        self._next = NextTurn(book, record.snapshot, self.warnings)
        view = TurnView(self._past)
        self._minors, played = view.minors, conduct.played(self._begun)
        self._briefed = file_names(sorted(played.intersection(view.owners.values())))

    def files(self, markups: Sequence[Markup]) -> dict[str, bytes]:
        """By their names in the published folder."""
        settings, texts = self._book.settings, dict[str, str]()
        usual = FORMATS[settings[declared.UPDATE_FORMAT]]
        papers = {markup: self.texts(markup) for markup in markups or [usual]}
        for markup, written in papers.items():
            texts.update(self._papers.files(markup, post_limit(settings, markup, self._limit)))
            for text in (text for text in written if text.nation):
                name = f"private/{self._briefed[text.nation]}{markup.suffix}"
                texts[name] = long_posts.joined(text.posts)
        pictures, html = self._pictures, FORMATS[Format.HTML]
        if posted := copy_page.markup_among(list(papers), usual):
            host, format = self._opened.host, posted.format
            texts[copy_page.PAGE] = copy_page.copy_page(host, papers[posted], format, pictures)
        sign_up = self._papers.sign_up(html) or ""
        body = rules_page(self._papers.rules, html, 0) + sign_up.replace("h1>", "h2>")
        shown = pictures.get("public/map-free-land.png")
        free = PageImage("map", "The free land", shown) if shown else None
        texts["public/index.html"] = page(body, self._begun.title or "The rules", free)
        if self._papers.rules.has_formulas and not settings[declared.SHOW_FORMULAS]:
            message = (
                "the rules page leaves out your formulas and events. With yes here it has them."
            )
            self.warnings.append(Problem(settings.where(declared.SHOW_FORMULAS), message))
        return {name: text.encode("utf-8") for name, text in texts.items()} | pictures

    def texts(self, markup: Markup) -> list[Outgoing]:
        """The public ones, and then the briefings. They count as of the turn before the first."""
        limit, turn = post_limit(self._book.settings, markup, self._limit), self.turn - 1
        found = [Outgoing(turn, p, tuple(posts)) for p, posts in self._papers.posts(markup, limit)]
        for nation in self._briefed:
            posts, player = (
                self._briefing(nation, markup, limit),
                self._begun.nations[nation].player,
            )
            found.append(Outgoing(turn, Paper.BRIEFING, tuple(posts), nation, player))
        return found

    def attachments(self, text: Outgoing) -> dict[str, bytes]:
        """The picture that goes with it, by name. That of a briefing is its nation's close-up."""
        name = f"private/{self._briefed[text.nation]}.png" if text.nation else PICTURES[text.paper]
        picture = self._pictures.get(name)
        return {name.partition("/")[2]: picture} if picture else {}

    def summary(self, files: Sequence[str]) -> str:
        """What the files are, such as `the rules and the sign-up form`."""
        parts = ["the rules", *["the sign-up form"] * any("public/sign-up" in n for n in files)]
        return english.join(filter(None, (*parts, english.if_any(len(self._briefed), "briefing"))))

    def _briefing(self, nation: str, markup: Markup, limit: int) -> list[str]:
        files = OwnFiles(self._opened.host, self._book.settings, self._opened.folder)
        own = files.find(declared.BRIEFING_TEMPLATE) or template_at(built_in("briefing"))
        self.warnings += (warning for warning in files.warnings if warning not in self.warnings)
        edition = Edition(TurnView(self._past, Reader(nation)), markup.format, False, None)
        edition = edition._replace(outlook=self._next.outlook_of(nation), is_opening=True)
        text = compiled(source_of(own), own.name, markup.in_private).render(edition)
        if markup.format is Format.HTML:
            return [page(text, nation)]
        return long_posts.split(text, markup.in_private, limit)

    @cached_property
    def _pictures(self) -> dict[str, bytes]:
        from gmtools.actions.mapped_book import MappedBook
        from gmtools.actions.maps import scene_before
        from gmtools.actions.players_maps import PlayersMaps

        mapped = MappedBook(self._opened, None, self._book)
        try:
            maps = PlayersMaps(
                mapped, scene_before(mapped, self._past.world, self.turn), self._minors
            )
        except InputError as error:
            first = error.problems[0]
            self.warnings.append(Problem(first.where, f"the map is left out: {first.message}"))
            return {}
        found = maps.files(self._briefed) if self._briefed else {}
        if free := maps.of_free_land(self._book.game):
            found["public/map-free-land.png"] = free
        return found
