"""HTML, as the body of the page."""

from html import escape

from gmtools.core.publishing import Format
from gmtools.reports.markup.base import SUB_STEP, Markup, is_figure, one_line


class Html(Markup):
    format, suffix = Format.HTML, ".html"

    def _escape(self, text: str) -> str:
        return escape(text)

    def _heading(self, level: int, text: str) -> str:
        return f"<h{level}>{text}</h{level}>"

    def _bold(self, text: str) -> str:
        return f"<b>{text}</b>"

    def _italic(self, text: str) -> str:
        return f"<i>{text}</i>"

    def _bullets(self, items: list[str]) -> str:
        return "\n".join(["<ul>", *(f"<li>{item}</li>" for item in items), "</ul>"])

    def _table(self, headers: list[object], rows: list[list[object]]) -> str:
        figures = (all(is_figure(one_line(c)) for c in cells) for cells in zip(*rows, strict=True))
        classes = [' class="figure"' if figure else "" for figure in figures]

        def row(tag: str, cells: list[object]) -> str:
            pairs = zip(classes, self._cells(cells), strict=True)
            return "<tr>" + "".join(f"<{tag}{kind}>{c}</{tag}>" for kind, c in pairs) + "</tr>"

        head = f'<div class="table"><table><thead>{row("th", headers)}</thead><tbody>'
        return "\n".join([head, *(row("td", cells) for cells in rows), "</tbody></table></div>"])

    def _details(self, title: str, lines: list[str]) -> str:
        steps = (
            f'<li class="sub">{line[2:]}</li>' if line.startswith(SUB_STEP) else f"<li>{line}</li>"
            for line in lines
        )
        head = f"<details><summary>{escape(title)}</summary><ul>"
        return "\n".join([head, *steps, "</ul></details>"])

    def _code(self, lines: list[str]) -> str:
        return "\n".join(["<pre>", *map(escape, lines), "</pre>"])
