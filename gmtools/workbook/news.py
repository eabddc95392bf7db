"""News: the GM's own prose, turn by turn."""

import re

from gmtools import english
from gmtools.core.events import EVERYONE, GM_ONLY, Audience
from gmtools.core.publishing import Article
from gmtools.names import NameIndex, fold, squeeze, tidy
from gmtools.problems import Unreadable, quote
from gmtools.workbook.headers import SEARCHED_ROWS
from gmtools.workbook.rows import is_blank
from gmtools.workbook.sheets.panels import NewsSheet
from gmtools.workbook.sheets.world import Nations
from gmtools.workbook.table import Row, Table, Tables

_EVERYONE = {"all", "everyone", "everybody", "public", "all nations", "all players"}
_THE_GM = {"gm", "the gm", "gm only", "me", "no one", "nobody", "none", "private", "secret"}
_BUT = re.compile(
    rf"(?:(?:{'|'.join(_EVERYONE)})[,;:]? ?\(?(?:but(?: not)?|not|except(?: for)?|other than"
    r"|apart from|excluding|minus)|except(?: for)?|(?P<bare>not)):? (?P<names>.+?)\)?\.?",
    re.IGNORECASE,
)
_JOINT = re.compile(r" ?[,;，、] ?(?:(?:and|or|nor) )?| (?:and|or|nor|&) ", re.IGNORECASE)
_SECRET = (
    r"(?:top )?secret|private|confidential|classified|hidden|do not (?:post|publish)"
    r"|note to (?:my)?self|(?:gm|my|private|secret) notes?|\w+(?: \w+)? eyes only|(?:for )?gm only"
    r"|for [\w ]{1,40} only"
)
_MARK = re.compile(
    rf"^\W*(?:{_SECRET})\s*(?:[:)\]]| [-–—] |\W*$)|[(\[](?:{_SECRET})[)\]]|\|\|.+\|\||>!.+!<"
    r"|\[(?:whisper|hide|private|note ?=|spoiler\W+(?:secret|private|gm))[^\]]*\]",
    re.IGNORECASE | re.MULTILINE,
)
_OF_READERS = re.compile(
    r"\b(?:secret|private|hidden|public|confidential|visib\w+|seen|readers?|recipients?|only)\b",
    re.IGNORECASE,
)
_ADVICE = "Leave it blank for everyone, list nations, or write Everyone except Brazil."


def _has_words(row: Row) -> bool:
    return bool(row[NewsSheet.headline] or row[NewsSheet.text])


def date_news(tables: Tables, turn: int) -> None:
    """As a turn ends, what has no Turn gets that one, and so stays with it."""
    table = tables.apart(NewsSheet)
    for row in table.rows if not table.lost else ():  # Or old news would get a new Turn column.
        if row.saved(NewsSheet.turn) is None and _has_words(row):
            row.put(NewsSheet.turn, turn)


def _rows(tables: Tables) -> list[Row]:
    """A fault in the headers stops the update, since a misspelt Seen By would publish a secret.

    A GM's own sheet that only shares the name has no news.
    """
    table = tables.apart(NewsSheet)
    faults = [*table.findings.problems, *table.findings.warnings]
    if faults and not table.readable and not _is_ours(tables, table):
        for fault in faults:
            tables.findings.warn(fault.where, f"no news is read from here: {fault.message}")
        return []
    if table.findings is not tables.findings:
        for fault in faults:
            tables.findings.problem(fault.where, fault.message)
        table.findings = tables.findings
    return list(filter(_has_words, table.rows))


def _is_ours(tables: Tables, table: Table) -> bool:
    """Whether the game had it, or some row has most of the headers."""
    if tables.remembered(NewsSheet):
        return True
    names = {squeeze(column.name) for column in table.columns}
    rows = tables.host.read(table.title, 1, SEARCHED_ROWS).filled.values()
    return any(
        2 * len(names & {squeeze(str(v)) for v in row.values()}) > len(names) for row in rows
    )


def _article(tables: Tables, row: Row, nations: NameIndex) -> Article:
    try:
        audience = _audience(tables, row, nations)
        if not row[NewsSheet.seen_by] and (doubt := _sign_of_secrecy(row)):
            raise Unreadable(
                f"this is blank, which is everyone, but {doubt}. Name those who may read it, or"
                " write Everyone."
            )
    except Unreadable as error:
        row.problem(NewsSheet.seen_by, str(error))
        audience = GM_ONLY
    words = row[NewsSheet.headline], row[NewsSheet.text]
    return Article(row[NewsSheet.section], *words, audience)


def mark_of_secrecy(text: str) -> str:
    """The first words in it, such as `GM only:`, that ask for it to be kept from the public."""
    return mark[0].strip() if (mark := _MARK.search(text)) else ""


def _sign_of_secrecy(row: Row) -> str:
    """What suggests that the readers were meant to be few, and were given in the wrong place."""
    for column in (NewsSheet.headline, NewsSheet.text):
        if mark := mark_of_secrecy(row[column]):
            return f"its {column.name} has {quote(mark)}"
    for where, header in row.other_cells():
        if not header or _OF_READERS.search(header):
            return f"{where} may say who is to read it"
    return ""


def read_news_since(tables: Tables, turn: int, nations: NameIndex) -> list[Article]:
    """The articles of that turn, and of those to come."""
    rows = (row for row in _rows(tables) if (row[NewsSheet.turn] or turn) >= turn)
    return [_article(tables, row, nations) for row in rows]


def read_news_before(tables: Tables, turn: int, nations: NameIndex) -> dict[int, list[Article]]:
    """The articles of each earlier turn."""
    articles: dict[int, list[Article]] = {}
    for row in _rows(tables):
        if (number := row[NewsSheet.turn]) is not None and number < turn:
            articles.setdefault(number, []).append(_article(tables, row, nations))
    return articles


def read_news(tables: Tables, turn: int, is_latest: bool, nations: NameIndex) -> list[Article]:
    """A turn's articles, row by row."""
    articles, later = [], []
    for row in _rows(tables):
        if (row[NewsSheet.turn] or 0) > turn and is_latest:
            later.append(row)
        elif row[NewsSheet.turn] == turn:
            articles.append(_article(tables, row, nations))
        elif row[NewsSheet.turn] is None and is_latest:
            advice = f"To put it in this update, write {turn} here."
            row.warn(NewsSheet.turn, f"this news has no Turn, so it waits for the next. {advice}")
    if later:
        rows = english.count(len(later), "row")
        later[0].warn(NewsSheet.turn, f"later turns have {rows} of news, starting here.")
    return articles


def _audience(tables: Tables, row: Row, nations: NameIndex) -> Audience:
    """TN-10: only a blank cell, or one word for everyone, is public."""
    text = ", ".join(row[NewsSheet.seen_by])
    if not text:
        if is_blank(typed := row.current(NewsSheet.seen_by)):
            return EVERYONE
        raise Unreadable(f"{quote(tidy(str(typed)))} names no one. {_ADVICE}")
    if nations.named(text):
        return (nations.find(text),)
    if fold(text) in _EVERYONE:
        return EVERYONE
    if but := _BUT.fullmatch(text):
        if but["bare"] and "," in but["names"] and not nations.named(but["names"]):
            raise Unreadable(f"it is not clear how far the not reaches. {_ADVICE}")
        left_out = _named(but["names"], nations, but=True)
        listed = (nations.sole(r[Nations.nation]) for r in tables.apart(Nations).rows)
        return tuple(name for name in listed if name and name not in left_out)
    return _named(text, nations)


def _named(text: str, nations: NameIndex, but: bool = False) -> tuple[str, ...]:
    """The nations in a list, in which one name may itself hold a comma or an `and`."""
    cuts = [(joint.start(), joint.end()) for joint in _JOINT.finditer(text)] + [
        (len(text), len(text))
    ]
    found, start = [], 0
    while cuts:
        runs = (
            n for n in reversed(range(min(4, len(cuts)))) if nations.named(text[start : cuts[n][0]])
        )
        last = next(runs, 0)
        name, start, cuts = text[start : cuts[last][0]], cuts[last][1], cuts[last + 1 :]
        if nations.named(name):
            found.append(nations.find(name))
        elif fold(name) in _EVERYONE:
            raise Unreadable(f"this names both everyone and some in particular. {_ADVICE}")
        elif but or fold(name) not in _THE_GM:
            raise Unreadable(f"{nations.complaint(name)} For a bloc, list its members.")
    return tuple(dict.fromkeys(found))
