"""The markup of each forum: BBCode, Markdown and its kinds, MediaWiki and HTML."""

import re
from functools import lru_cache
from html import escape

from gmtools import english
from gmtools.core.publishing import FORMAT_ALIASES, Format
from gmtools.names import squeeze
from gmtools.problems import InputError, quote
from gmtools.reports.markup import ZERO_WIDTH_SPACE, Block, Markup, Span, Spans, are_figures, width

_TAG = re.compile(r"\[(/?)([a-z][a-z0-9]*)(?:[= ][^\[\]\n]*)?\]", re.IGNORECASE)
_LITERAL = ("plain", "code")
_SMILEY = r"[:;][-\w()?]"
_MARKDOWN = r"[*`]|~~|(?<![A-Za-z0-9])_|_(?![A-Za-z0-9])|^\s*(>|[-+] )"
"""What XenForo may turn into tags as it saves a post, unless it is inside PLAIN."""


@lru_cache(maxsize=1)
def _paired(text: str) -> frozenset[str]:
    """The tags that are closed somewhere, which [HR] and [Turn 5] are not."""
    return frozenset(tag[2].lower() for tag in _TAG.finditer(text) if tag[1])


def _broken(tag: str, text: str) -> str:
    """Nothing can be escaped inside PLAIN or CODE, so their own tags are broken invisibly."""
    return re.sub(rf"\[(?=\s*/?\s*{tag})", f"[{ZERO_WIDTH_SPACE}", text, flags=re.IGNORECASE)


def _as_an_option(title: str) -> str:
    return re.sub(r"""[\[\]"'@]""", "", title)


class BBCode(Markup):
    heading_line = r"(?i)\[size="
    _header_row = r"\[tr\]\[(th|td\]\[b)\]"
    frame_line = rf"(?i)\[(list|table|code)\]$|{_header_row}|[- ]+$"
    closing_line = r"\[/|[- ]+$"

    def follow(self, spans: Spans, piece: str, whole: str) -> Spans:
        if spans and spans[-1].name == "table" and self._heads(spans[-1], piece):
            headed = spans[-1]._replace(opening=spans[-1].opening + piece)
            spans = (*spans[:-1], headed) if piece.upper().endswith("[/TR]\n") else spans
        for tag in _TAG.finditer(piece):
            name, names = tag[2].lower(), [span.name for span in spans]
            if names and names[-1] in _LITERAL and not (tag[1] and name == names[-1]):
                continue
            if tag[1] and name in names:
                spans = spans[: len(names) - 1 - names[::-1].index(name)]
            elif not tag[1] and name in _paired(whole):
                gap = "\n" if piece[tag.end() :] == "\n" else ""
                spans = (*spans, Span(name, tag[0] + gap, f"{gap}[/{tag[2]}]"))
        return spans

    def _heads(self, table: Span, line: str) -> bool:
        return table.opening.count("\n") == 1 and bool(re.match(f"(?i){self._header_row}", line))


class XenForo(BBCode):
    format, suffix, limit = Format.BBCODE, ".bbcode.txt", 10_000
    _headings = tuple(f"[SIZE={size}][B]{{}}[/B][/SIZE]" for size in (6, 5, 4))
    _bold, _italic, _link = "[B]{}[/B]", "[I]{}[/I]", "[URL]{url}[/URL]"
    _bullets, _code = Block("[LIST]\n{}\n[/LIST]", "[*]{}"), Block("[CODE]\n{}\n[/CODE]")
    _details = Block('[SPOILER="{title}"]{}[/SPOILER]')
    _quotation, _quotation_gap = Block("[QUOTE]{}[/QUOTE]"), "\n\n"

    def _escape(self, text: str) -> str:
        if not re.search(rf"[\[@]|{_SMILEY}|{_MARKDOWN}", text):
            return text
        return f"[PLAIN]{_broken('plain', text)}[/PLAIN]"

    def _literal(self, line: str) -> str:
        return _broken("code", line)

    def _label(self, title: str) -> str:
        return _as_an_option(title)

    def _table(self, headers: list[object], rows: list[list[object]]) -> str:
        def row(tag: str, cells: list[object]) -> str:
            return "[TR]" + "".join(f"[{tag}]{c}[/{tag}]" for c in self._cells(cells)) + "[/TR]"

        return "\n".join(["[TABLE]", row("TH", headers), *(row("TD", r) for r in rows), "[/TABLE]"])


class PhpBB(BBCode):
    """It has no table, no spoiler and no way to turn tags off, and SIZE is a percentage."""

    format, suffix, limit = Format.PHPBB, ".phpbb.txt", 60_000
    _headings = tuple(f"[size={size}][b]{{}}[/b][/size]" for size in (180, 150, 120))
    _bold, _italic, _link = "[b]{}[/b]", "[i]{}[/i]", "[url]{url}[/url]"
    _bullets, _code = Block("[list]\n{}\n[/list]", "[*]{}"), Block("[code]\n{}\n[/code]")
    _details = Block("[quote][size=85]{title}\n{}[/size][/quote]")
    _quotation, _quotation_gap = Block("[quote]{}[/quote]"), "\n\n"

    def _label(self, title: str) -> str:
        return self.bold(title)

    def _escape(self, text: str) -> str:
        return re.sub(rf"[\[@]|(?={_SMILEY}).", rf"\g<0>{ZERO_WIDTH_SPACE}", text)


class NationStates(PhpBB):
    """Its forum and dispatches. It has no TH, and a spoiler cannot hold another."""

    format, suffix = Format.NATIONSTATES, ".nationstates.txt"
    _details = Block("[spoiler={title}]{}[/spoiler]")

    @property
    def in_private(self) -> Markup:
        return _TELEGRAM

    def _label(self, title: str) -> str:
        return _as_an_option(title)

    def _table(self, headers: list[object], rows: list[list[object]]) -> str:
        head = [self._bold.format(cell) for cell in self._cells(headers)]
        lines = ("".join(f"[td]{c}[/td]" for c in row) for row in (head, *map(self._cells, rows)))
        return "\n".join(["[table]", *(f"[tr]{line}[/tr]" for line in lines), "[/table]"])


class Telegram(NationStates):
    """A telegram shows fewer tags than the forum, so this keeps to bold, italics and spoilers."""

    limit, heading_line = 10_000, r"\[b\]\[u\]"
    _headings = "[b][u]{}[/u][/b]", "[b][u]{}[/u][/b]", "[b]{}[/b]"
    _bullets, _code, _link = Block(line="• {}"), Block(), "{url}"
    _quotation = Block(line="[i]{}[/i]")

    def _table(self, headers: list[object], rows: list[list[object]]) -> str:
        return self._as_a_list(headers, rows)


_TELEGRAM = Telegram()
_FENCE = Span("code", "```\n", "\n```")
_WIDEST_CODE = 100
"""Discord wraps longer lines even on a large screen."""


def _toggled(spans: Spans, span: Span) -> Spans:
    return tuple(s for s in spans if s != span) if span in spans else (*spans, span)


class Markdown(Markup):
    """CommonMark, with tables."""

    format, suffix = Format.MARKDOWN, ".md"
    heading_line = r"#{1,6} "
    frame_line = r"\|[-|: ]+$|-[- ]+$"
    closing_line = r"\|[-|: ]+$|-[- ]+$"
    _paired: tuple[str, ...] = ("**",)
    _headings = "# {}\n", "## {}\n", "### {}\n"
    _bold, _italic, _link = "**{}**", "*{}*", "<{url}>"
    _bullets, _code = Block("\n{}\n", "- {}"), Block("\n```\n{}\n```\n")
    _details = Block("\n> {title}\n>\n{}\n", "> - {}", ">   - {}")
    _quotation = Block("\n{}\n", "> {}")

    def follow(self, spans: Spans, piece: str, whole: str) -> Spans:
        if piece.startswith("```"):
            return _toggled(spans, _FENCE)
        if _FENCE in spans:
            return spans
        if piece == "\n":
            return ()
        if piece.startswith("|") and piece.endswith("|\n") and not piece.startswith("||"):
            head = spans[0].opening if spans else ""
            return (Span("table", head + piece, ""),) if head.count("\n") < 2 else spans
        for mark in re.findall(r"\\.|\*\*|\|\|", piece):
            spans = _toggled(spans, Span(mark, mark, mark)) if mark in self._paired else spans
        return spans

    def _escape(self, text: str) -> str:
        text = re.sub(r"[\\`*_\[\]<>|~&#]|^[-+=](?!\d)", r"\\\g<0>", text)
        text = re.sub(r"^(\d+)([.)])(?=\s|$)", r"\1\\\2", text)
        return text.replace("@", f"@{ZERO_WIDTH_SPACE}")

    def _literal(self, line: str) -> str:
        return re.sub("[`@]", rf"\g<0>{ZERO_WIDTH_SPACE}", line)

    def _table(self, headers: list[object], rows: list[list[object]]) -> str:
        rule = ["--:" if are_figures(cells) else "---" for cells in zip(*rows, strict=True)]
        lines = [self._cells(headers), rule, *map(self._cells, rows)]
        return "\n" + "".join(f"| {' | '.join(cells)} |\n" for cells in lines)


class Reddit(Markdown):
    """What both of its renderers read alike. Only a post, and no comment, may have 40,000."""

    format, suffix = Format.REDDIT, ".reddit.md"
    limit = reply_limit = 10_000
    _code, _link = Block("\n{}\n", "    {}"), "[{words}]({url})"

    @property
    def in_private(self) -> Markup:
        return _REDDIT_MESSAGE

    def _as_link(self, url: str, typed: str) -> str:
        return super()._as_link(url.replace("(", "%28").replace(")", "%29"), typed)

    def _literal(self, line: str) -> str:
        return line

    def _escape(self, text: str) -> str:
        text = re.sub(r"(?i)\b[ur]/", rf"\g<0>{ZERO_WIDTH_SPACE}", super()._escape(text))
        entities = {r"\|": "&#124;", r"\<": "&lt;", r"\&": "&amp;", r"\=": "=", "^": r"\^"}
        return re.sub(r"\\.|\^", lambda found: entities.get(found[0], found[0]), text)


_REDDIT_MESSAGE = Reddit()
"""Post Limit is that of the Update Format's own markup alone, so it cannot raise this one's."""


class Discord(Markdown):
    """It has no tables, and every line break shows."""

    format, suffix, limit = Format.DISCORD, ".discord.md", 2_000
    _paired, _gutter = ("**", "||"), " "
    _headings = "# {}", "## {}", "### {}"
    _bullets, _code = Block(line="- {}"), Block("```\n{}\n```")
    _details = Block("-# {title}\n{}", "-# {}")
    _quotation, _quotation_gap = Block("{}\n", "> {}"), "\n"

    def _label(self, title: str) -> str:
        return self.bold(title)

    def _escape(self, text: str) -> str:
        return re.sub(r":(?=\w+:)", r"\\:", super()._escape(text))

    def _table(self, headers: list[object], rows: list[list[object]]) -> str:
        block = Markup._table(self, headers, rows)
        fits = max(map(width, block.splitlines())) <= _WIDEST_CODE
        return block if fits else self._as_a_list(headers, rows)


_MEANINGFUL = re.compile(
    r"[&<>\[\]{}|~]|^[-+*#:;=!']|['=]$|(?<=')'|'(?=')|_(?=_)|!(?=!)|:(?=\S)|(?<=ISBN) |(?<=RFC) "
)


def _entity(found: re.Match[str]) -> str:
    return f"&#{ord(found[0])};"


class MediaWiki(Markup):
    format, suffix, limit = Format.WIKI, ".wiki.txt", 2_000_000
    heading_line = "="
    frame_line = r"\{\||!|\|-|<div|<pre>"
    closing_line = r"\|[} ]|!|</"
    _headings = "= {} =", "== {} ==", "=== {} ==="
    _bold, _italic, _link = "'''{}'''", "''{}''", "[{url} {words}]"
    _bullets, _code = Block(line="* {}"), Block("<pre>\n{}\n</pre>")
    _details = Block(
        '<div class="mw-collapsible mw-collapsed">{title}\n'
        '<div class="mw-collapsible-content">\n{}\n</div></div>',
        "* {}",
        "** {}",
    )
    _quotation, _quotation_gap = Block(line=": {}"), "\n"

    def follow(self, spans: Spans, piece: str, whole: str) -> Spans:
        if piece.startswith("{|"):
            return (*spans, Span("table", piece, "\n|}"))
        if piece.startswith("!") and spans and spans[-1].opening.count("\n") == 1:
            return (*spans[:-1], spans[-1]._replace(opening=spans[-1].opening + piece))
        if piece.startswith("|}"):
            return spans[:-1]
        for tag in re.finditer(r"<(/?)(div|pre)\b[^>]*>", piece):
            opened = Span(tag[2], f"{tag[0]}\n", f"\n</{tag[2]}>")
            spans = spans[:-1] if tag[1] else (*spans, opened)
        return spans

    def _escape(self, text: str) -> str:
        return _MEANINGFUL.sub(_entity, text)

    def _literal(self, line: str) -> str:
        return re.sub("[&<~]", _entity, line)

    def _table(self, headers: list[object], rows: list[list[object]]) -> str:
        body = (f"|-\n| {' || '.join(self._cells(row))}" for row in rows)
        head = f"! {' !! '.join(self._cells(headers))}"
        return "\n".join(['{| class="wikitable sortable"', head, *body, "|}"])


class Html(Markup):
    format, suffix = Format.HTML, ".html"
    _headings = "<h1>{}</h1>", "<h2>{}</h2>", "<h3>{}</h3>"
    _bold, _italic = "<b>{}</b>", "<i>{}</i>"
    _bullets, _code = Block("<ul>\n{}\n</ul>", "<li>{}</li>"), Block("<pre>\n{}\n</pre>")
    _details = Block(
        "<details><summary>{title}</summary><ul>\n{}\n</ul></details>",
        "<li>{}</li>",
        '<li class="sub">{}</li>',
    )
    _quotation, _quotation_gap = Block("<blockquote>\n{}\n</blockquote>", "<p>{}</p>"), "\n"

    def _label(self, title: str) -> str:
        return escape(title)

    def _as_link(self, url: str, typed: str) -> str:
        return f'<a href="{escape(url)}" rel="noreferrer">{escape(typed)}</a>'

    def _escape(self, text: str) -> str:
        return escape(text)

    def _table(self, headers: list[object], rows: list[list[object]]) -> str:
        classes = [' class="figure"' * are_figures(cells) for cells in zip(*rows, strict=True)]

        def row(tag: str, cells: list[object]) -> str:
            pairs = zip(classes, self._cells(cells), strict=True)
            return "<tr>" + "".join(f"<{tag}{kind}>{c}</{tag}>" for kind, c in pairs) + "</tr>"

        head = f'<div class="table"><table><thead>{row("th", headers)}</thead><tbody>'
        return "\n".join([head, *(row("td", cells) for cells in rows), "</tbody></table></div>"])


FORMATS: dict[Format, Markup] = {
    dialect.format: dialect()
    for dialect in (
        XenForo,
        PhpBB,
        NationStates,
        Markdown,
        Discord,
        Reddit,
        MediaWiki,
        Html,
        Markup,
    )
}


def markup_for(name: str) -> Markup:
    """The markup of the format with this name or alias. Raises InputError if there is none."""
    for spelling, format in (*((f.value, f) for f in Format), *FORMAT_ALIASES.items()):
        if squeeze(spelling) == squeeze(name):
            return FORMATS[format]
    raise InputError(f"No format {quote(name)}. Use {english.join(Format, 'or')}.")
