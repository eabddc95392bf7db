"""The one page of HTML, which needs no other file, that holds an update and its pictures."""

import base64
import re
from collections.abc import Sequence
from html import escape
from itertools import count, groupby
from typing import NamedTuple

from gmtools.reports.web import asset, data_block

_BLOCK = re.compile(r"\s*<(?!(?:b|i|a|em|strong|span)\b)")
_STANDINGS = re.compile(r"<h2>(?:S|Final s)tandings")
_MAP_STYLES = "leaflet/leaflet.css", "map.css"
_MAP_SCRIPTS = "leaflet/leaflet.js", "world.js", "drawing.js", "names.js", "explorer.js"
_EXPLORER = (
    '<div id="explorer"><p>The map needs scripts. If this is a preview of the file, open it in a'
    " browser.</p></div>"
)


class PageImage(NamedTuple):
    """`png` may also be a GIF."""

    name: str
    caption: str
    png: bytes

    @property
    def moves(self) -> bool:
        return self.png.startswith(b"GIF")


def image(picture: PageImage) -> str:
    data = base64.b64encode(picture.png).decode("ascii")
    kind = "gif" if picture.moves else "png"
    return f'<img alt="{escape(picture.caption)}" src="data:image/{kind};base64,{data}">'


def _map(picture: PageImage) -> str:
    return f'<div class="map" tabindex="0" role="button" title="Zoom">{image(picture)}</div>'


def _paragraphs(body: str) -> str:
    """Lines that are in no block, as a template's own words are."""
    out, in_code = [], False
    for is_loose, run in groupby(body.splitlines(), lambda s: bool(s) and not _BLOCK.match(s)):
        text = "\n".join(run)
        out.append(
            "<p>" + text.replace("\n", "<br>\n") + "</p>" if is_loose and not in_code else text
        )
        in_code = (in_code or "<pre>" in text) and text.rfind("</pre>") <= text.rfind("<pre>")
    return "\n".join(filter(None, out))


def page(
    body: str,
    title: str,
    film: PageImage | None = None,
    charts: Sequence[PageImage] = (),
    map_data: str = "",
) -> str:
    """A whole page of HTML: the map after the first section, the charts after the standings.

    The map is a `film` of the turns, or else is drawn from `map_data`.
    """
    if _is_whole(body):
        return body
    sections = re.split(r"(?=<h2>)", _paragraphs(body))
    if charts:
        after = [n for n, text in enumerate(sections, 1) if _STANDINGS.match(text)]
        grid = "\n".join(
            ["<h2>Charts</h2>", '<div class="charts">', *map(image, charts), "</div>\n"]
        )
        sections.insert(after[0] if after else len(sections), grid)
    if film or map_data:
        place = 2 if "<h2>Headlines" in "".join(sections[1:2]) else 1
        sections.insert(place, f"<h2>Map</h2>\n{_map(film) if film else _EXPLORER}\n")
    return _whole(title, _with_contents(sections), map_data)


def players_page(briefing: str, title: str, map_data: str, offered: object | None) -> str:
    """The briefing, the map and the composer, as tabs. With no scripts it is the briefing."""
    if _is_whole(briefing):
        return briefing
    told = _with_contents(re.split(r"(?=<h2>)", _paragraphs(briefing)))
    heading = f"<h1>{escape(title)}</h1>"
    hint = "For the map and the order form, open this file in a browser that runs scripts."
    body = (
        f'<noscript><p>{hint}</p></noscript>\n<div id="briefing">{told}</div>\n'
        f'<div id="map" hidden>{heading}<h2 class="unseen">Map</h2>{_EXPLORER}</div>\n'
        f'<div id="orders" hidden>{heading}</div>'
    )
    data = map_data + data_block("offered", offered)
    return _whole(title, body, data, ["player.css"], ["draft.js", "editor.js", "player.js"])


def _is_whole(body: str) -> bool:
    """A GM's template may write all of the page itself."""
    return bool(re.match(r"(?i)\s*<(!doctype|html)", body))


def _with_contents(sections: Sequence[str]) -> str:
    top, rest, numbers = sections[0], "".join(sections[1:]), count(1)
    headings = enumerate(re.findall(r"<h2>(.*?)</h2>", rest), 1)
    links = "".join(f'<a href="#part-{n}">{words}</a>' for n, words in headings)
    rest = re.sub(r"<h2>(?=.*</h2>)", lambda _: f'<h2 id="part-{next(numbers)}">', rest)
    return f"{top}<nav>{links}</nav>\n{rest}"


def _whole(
    title: str, body: str, data: str, styles: Sequence[str] = (), scripts: Sequence[str] = ()
) -> str:
    styles = ("page.css", *_MAP_STYLES * bool(data), *styles)
    scripts = ("page.js", *_MAP_SCRIPTS * bool(data), *scripts)
    licence = f"/* Leaflet's licence:\n{asset('leaflet/LICENSE')}*/\n" * bool(data)
    return asset("page.html").format(
        title=escape(title),
        style="".join(map(asset, styles)),
        script=licence + "\n".join(map(asset, scripts)),
        body=body,
        data=data,
    )
