"""Finds, before a turn is resolved, what would stop its update."""

from pathlib import Path

from gmtools.actions import past
from gmtools.actions.templating import SETTINGS, named_in, read_template
from gmtools.core.publishing import Format
from gmtools.names import NameIndex
from gmtools.problems import InputError, Problem
from gmtools.turn.standings import snapshot
from gmtools.workbook.game_tables import GameTables
from gmtools.workbook.gamebook import GameBook
from gmtools.workbook.state.news import read_news_since


def proofread(book: GameBook, folder: Path | None) -> list[Problem]:
    """The settings of the update, the GM's templates, and the News from the last turn on."""
    tables = GameTables(book.host)
    settings = tables.settings
    problems, world = tables.findings.problems, snapshot(book.game)
    names = NameIndex("nation", ((n.name, n.aliases) for n in world.nations), "Use its full name.")
    read_news_since(tables, book.game.turn - 1, names)
    problems += past.short_limits(settings)
    try:
        past.privacy(settings, world)
    except InputError as error:
        problems += error.problems
    for kind in SETTINGS:
        try:
            if path := named_in(settings, kind, folder):
                _compile(path)
        except InputError as error:
            problems += error.problems
    return problems


def _compile(template: Path) -> None:
    """Only a GM's own template makes Check load the report engine."""
    from gmtools.reports.markup import FORMATS
    from gmtools.reports.render import Template

    Template(read_template(template), template.name, FORMATS[Format.TEXT])
