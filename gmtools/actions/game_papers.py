"""The papers that are about the game and not about one turn: its rules, and its sign-up form."""

from collections.abc import Iterator
from functools import cached_property

from gmtools.core.columns import Sheet
from gmtools.core.combat import Build
from gmtools.core.publishing import Format, HiddenChanges, Paper
from gmtools.core.systems import System
from gmtools.mechanics.dice_combat import UnitTypes, Upgrades
from gmtools.mechanics.dice_combat.orders import Adopt
from gmtools.mechanics.own_rules.compiled import key_of
from gmtools.mechanics.own_rules.sheets import Actions, Events, Modifiers, Stats
from gmtools.mechanics.ratio_combat import Catalogue
from gmtools.reports import long_posts
from gmtools.reports.markup import Markup
from gmtools.reports.page import page
from gmtools.reports.rules_page import PublicRules, Rows, rules_page
from gmtools.reports.sign_up_form import sign_up_post
from gmtools.turn.systems import kinds_in_play
from gmtools.workbook.gamebook import GameBook
from gmtools.workbook.history.rule_changes import BY_FORMULA, Announcements
from gmtools.workbook.sheets.rules import HIDDEN_CHANGES
from gmtools.workbook.sign_ups.stats import OwnColumns

_NAMES = {Paper.RULES: "rules", Paper.SIGN_UP: "sign-up"}


class GamePapers:
    """They tell of a rule just what an update would tell if it were new."""

    def __init__(self, book: GameBook) -> None:
        self._book, self._game = book, book.game
        self._told = Announcements(book.tables, {})

    @cached_property
    def rules(self) -> PublicRules:
        game, has = self._game, self._game.switches.has
        commands = {kind.command for kind in kinds_in_play(game)}
        builds = any(issubclass(command, Build) for command in commands)
        sheets: dict[str, type[Sheet] | None] = {
            "Units": (Catalogue if has(System.RATIO) else UnitTypes) if builds else None,
            "Upgrades": Upgrades if Adopt in commands else None,
            "This game's own stats": Stats,
            "This game's own orders": Actions,
            "Events": Events,
            "Modifiers": Modifiers,
        }
        rows = {title: self._rows(sheet) for title, sheet in sheets.items() if sheet}
        cells = (cell for each in rows.values() for _, told in each for cell in told.values())
        hidden = HiddenChanges.of(self._book.settings[HIDDEN_CHANGES])
        return PublicRules(game, hidden, rows, has_formulas=BY_FORMULA in cells)

    def _rows(self, sheet: type[Sheet]) -> Rows:
        """An action's Wording is a pattern, in whose place players get its plain form."""
        rows, actions = list(self._told.in_force(sheet)), self._game.own.rulebook.actions
        for name, cells in rows if sheet is Actions else ():
            if action := actions.get(key_of(name)):
                cells[Actions.wording.name] = action.usual_wording
        return [(name, {c: v for c, v in cells.items() if v != name}) for name, cells in rows]

    def sign_up(self, markup: Markup) -> str | None:
        choices = OwnColumns(self._book).open_lists()
        return sign_up_post(self._game, markup, bool(self.rules.sheets.get("Upgrades")), choices)

    def posts(self, markup: Markup, limit: int) -> Iterator[tuple[Paper, list[str]]]:
        """The rules, and the sign-up form if there is room for a player."""
        texts = rules_page(self.rules, markup, limit), self.sign_up(markup)
        for (paper, name), text in zip(_NAMES.items(), texts, strict=True):
            if text and markup.format is Format.HTML:
                yield paper, [page(text, f"{self._game.title} {name}".strip())]
            elif text:
                yield paper, long_posts.split(text, markup, limit)

    def files(self, markup: Markup, limit: int) -> Iterator[tuple[str, str]]:
        """Each with its name in the published folder."""
        for paper, posts in self.posts(markup, limit):
            yield f"public/{_NAMES[paper]}{markup.suffix}", long_posts.joined(posts)
