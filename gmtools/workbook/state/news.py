"""News: the GM's own prose, turn by turn."""

from gmtools.model.events import EVERYONE, GM_ONLY, Audience
from gmtools.model.publishing import Article
from gmtools.names import NameIndex, fold
from gmtools.workbook.sheets.publishing import NewsSheet
from gmtools.workbook.state.binding import Tables
from gmtools.workbook.table import Row

_EVERYONE = {"all", "everyone", "everybody", "public", "all nations"}
_THE_GM = {"gm", "the gm", "gm only", "me", "no one", "nobody", "none", "private", "secret"}


def _has_words(row: Row) -> bool:
    return bool(row[NewsSheet.headline] or row[NewsSheet.text])


def date_news(tables: Tables, turn: int) -> None:
    """As a turn ends, what has no Turn gets that one, and so stays with it."""
    table = tables.apart(NewsSheet)
    for row in table.rows:
        if row.saved(NewsSheet.turn) is None and _has_words(row):
            row.put(NewsSheet.turn, turn)


def _rows(tables: Tables) -> list[Row]:
    """A GM's own sheet that only shares the name has none."""
    table = tables.apart(NewsSheet)
    if table.findings.problems:
        for problem in table.findings.problems:
            tables.findings.warn(problem.where, f"no news is read from here: {problem.message}")
        return []
    table.findings = tables.findings
    return list(filter(_has_words, table.rows))


def _article(row: Row, nations: NameIndex) -> Article:
    words = row[NewsSheet.headline], row[NewsSheet.text]
    return Article(row[NewsSheet.section], *words, _audience(row, nations))


def read_news_since(tables: Tables, turn: int, nations: NameIndex) -> list[Article]:
    """The articles of that turn, and of those to come."""
    return [_article(r, nations) for r in _rows(tables) if (r[NewsSheet.turn] or turn) >= turn]


def read_news(tables: Tables, turn: int, is_latest: bool, nations: NameIndex) -> list[Article]:
    """A turn's articles, row by row."""
    articles = []
    for row in _rows(tables):
        if row[NewsSheet.turn] == turn:
            articles.append(_article(row, nations))
        elif row[NewsSheet.turn] is None and is_latest:
            advice = f"To put it in this update, write {turn} here."
            row.warn(NewsSheet.turn, f"this news has no Turn, so it waits for the next. {advice}")
    return articles


def _audience(row: Row, nations: NameIndex) -> Audience:
    typed = row[NewsSheet.seen_by]
    others = tuple(name for name in typed if nations.named(name) or fold(name) not in _THE_GM)
    if not typed or any(fold(name) in _EVERYONE and not nations.named(name) for name in typed):
        return EVERYONE
    row.understand(NewsSheet.seen_by, others)
    return row.names(NewsSheet.seen_by, nations) or GM_ONLY
