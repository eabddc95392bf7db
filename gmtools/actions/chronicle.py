"""TN-23: the files that tell a whole game, once it is over."""

from collections.abc import Callable, Sequence
from functools import partial

from gmtools.actions.turn_reports import TurnReports
from gmtools.core.publishing import Format
from gmtools.reports import long_posts
from gmtools.reports.chronicle import Chronicle
from gmtools.reports.formats import FORMATS
from gmtools.reports.markup import Markup
from gmtools.reports.page import page
from gmtools.reports.template_engine import Edition
from gmtools.reports.view import TurnView
from gmtools.workbook.sheets.rules import SHOW_ROLLS

PAGE = "public/chronicle.html"


def writer(reports: TurnReports) -> Callable[[Markup], str]:
    """Reads the game once, and gives the function that tells it in any format."""
    view, rolls = TurnView(reports.past), reports.settings[SHOW_ROLLS]
    chronicle = Chronicle(reports.every_turn(), rolls, reports.reveals_secrets)

    def text(markup: Markup) -> str:
        edition = Edition(view, markup.format, rolls, None)
        more = partial(chronicle.variables, markup.format)
        return reports.template("chronicle", markup).render(edition, more)

    return text


def files(reports: TurnReports, markups: Sequence[Markup]) -> dict[str, bytes]:
    """The posts in each format, the page, and the moving map. None unless the turn is the last."""
    if not reports.past.ending:
        return {}
    text = writer(reports)
    title = ", ".join(filter(None, (reports.past.world.title, "the chronicle")))
    film = reports.maps.moving
    texts = {PAGE: page(text(FORMATS[Format.HTML]), title, film, reports.charts.public)}
    for markup in (markup for markup in markups if markup.format is not Format.HTML):
        posts = long_posts.split(text(markup), markup, reports.limit(markup))
        texts |= long_posts.by_file_name("public/chronicle", posts, markup)
    contents = {name: words.encode("utf-8") for name, words in texts.items()}
    return contents | ({"public/chronicle.gif": film.png} if film else {})
