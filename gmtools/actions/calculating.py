"""Odds: what would happen, without touching any game."""

from collections.abc import Callable
from typing import TypeVar

from gmtools.actions.books import Book, OpenBook
from gmtools.calculators.forces import Forces, read_forces
from gmtools.calculators.land import land_odds
from gmtools.calculators.ratio import RatioOdds, ratio_odds
from gmtools.calculators.ratio_sides import read_side
from gmtools.calculators.result import Odds
from gmtools.calculators.sea import sea_odds
from gmtools.core.game import Game
from gmtools.core.systems import System
from gmtools.posts.orders.vocabulary import Vocabulary
from gmtools.problems import Findings, InputError, Unreadable
from gmtools.workbook.gamebook import GameBook

S = TypeVar("S")
DEFAULT_RUNS = 2_500
"""Enough for two percentage points either way."""


def game_for(preset: str, book: Book | None) -> Game:
    """A workbook's game, with its house rules, or else a preset's with no one in it."""
    if book is not None:
        return GameBook(OpenBook(book).host, with_orders=False).game
    from gmtools.workbook.making.content import from_preset
    from gmtools.workbook.sheets.rules import DICE_SECRET

    content = from_preset(preset, blank=True)
    content.settings[DICE_SECRET.name] = "not used"
    return GameBook(content.in_memory()).game


def _sides(attack: str, defend: str, game: Game) -> tuple[Forces, Forces]:
    if game.switches.has(System.RATIO):
        raise InputError("This game's combat is by ratio. Use odds ratio.")
    return _read_both(attack, defend, lambda text: read_forces(text, game))


def _read_both(attack: str, defend: str, read: Callable[[str], S]) -> tuple[S, S]:
    findings, sides = Findings(), []
    for flag, text in (("--attack", attack), ("--defend", defend)):
        try:
            sides.append(read(text))
        except Unreadable as error:
            findings.problem(flag, str(error))
    findings.stop_on_problems()
    return sides[0], sides[1]


def odds_land(attack: str, defend: str, *, preset: str = "iotcw", book: Book | None = None) -> Odds:
    """The exact odds of a land battle, between sides such as `5 armies with Human Wave, +1`."""
    game = game_for(preset, book)
    return land_odds(*_sides(attack, defend, game), game)


def odds_sea(
    attack: str,
    defend: str,
    *,
    preset: str = "iotcw",
    book: Book | None = None,
    runs: int = DEFAULT_RUNS,
    advance: Callable[[], None] = lambda: None,
) -> Odds:
    """The odds of a sea battle, between sides such as `Cruiser, 2 Frigate`.

    `advance` is called after each of the `runs` battles.
    """
    if runs < 1:
        raise InputError("It takes at least one run.")
    game = game_for(preset, book)
    return sea_odds(*_sides(attack, defend, game), game.rules.sea, runs, advance)


def weigh_ratio(attack: str, defend: str, game: Game) -> RatioOdds:
    """The same as `odds_ratio`, for a game that is already read."""
    if not game.switches.has(System.RATIO):
        raise InputError("This game's combat is by the dice. Use odds land, or odds sea.")
    names = Vocabulary(game)
    return ratio_odds(*_read_both(attack, defend, lambda text: read_side(text, names)), game)


def odds_ratio(
    attack: str, defend: str, *, preset: str = "ratio", book: Book | None = None
) -> RatioOdds:
    """A battle by ratio, between sides such as `6 armor, escort 4 MF, blitzkrieg, quality 1.2`."""
    return weigh_ratio(attack, defend, game_for(preset, book))
