"""Publish: all there is to post about a turn, in one folder."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from gmtools import english
from gmtools.actions import folders
from gmtools.actions.books import Book, PathLike
from gmtools.actions.newsroom import Newsroom
from gmtools.core.game import Standing
from gmtools.core.publishing import Format
from gmtools.hosts.openpyxl.values import values_workbook
from gmtools.problems import InputError, Problem
from gmtools.reports.markup import FORMATS, markup_for
from gmtools.reports.markup.base import Markup
from gmtools.reports.posts import joined
from gmtools.reports.stats import stats_sheets
from gmtools.reports.view import PUBLIC, THE_GM, Reader, View

PAGE = "public/index.html"


@dataclass(frozen=True)
class Published:
    turn: int
    folder: Path
    files: tuple[Path, ...]
    summary: str
    warnings: tuple[Problem, ...]

    @property
    def page(self) -> Path:
        return self.folder / PAGE


def publish(
    book: Book,
    output: PathLike | None = None,
    *,
    turn: int | None = None,
    formats: Sequence[str] | str = (),
    limit: int | None = None,
) -> Published:
    """Write `public/`, `private/` with a briefing for each nation, and the GM's edition in `gm/`.

    The folder is by default beside the workbook, and the format that on Settings. Nothing is
    written until all of it has been made.
    """
    asked = [markup_for(name) for name in ([formats] if isinstance(formats, str) else formats)]
    room = Newsroom(book, turn, None, limit)
    folder = Path(output) if output else _beside(room)
    markups, nations = list(dict.fromkeys(asked)) or [room.markup(None)], _briefed(room)
    texts = {PAGE: room.posts(PUBLIC, FORMATS[Format.HTML])[0]}
    texts["gm/gm-edition.html"] = room.posts(THE_GM, FORMATS[Format.HTML])[0]
    for markup in markups:
        texts.update(_texts(room, markup, nations))
    contents = {name: text.encode("utf-8") for name, text in texts.items()}
    for picture in filter(None, (room.map, *room.charts)):
        contents[f"public/{picture.name}.png"] = picture.png
    contents["public/stats.xlsx"] = _stats(room)
    warnings = (*room.warnings, *folders.fill(folder, contents))
    posts = sum(name.startswith("public/update") for name in contents)
    summary = (
        f"Turn {room.turn} is published in {folder}: {english.some(posts, 'post')},"
        f" {english.some(len(nations), 'briefing')} and the page."
    )
    paths = tuple(folder / name for name in sorted(contents))
    return Published(room.turn, folder, paths, summary, warnings)


def _beside(room: Newsroom) -> Path:
    if room.file is None and not room.opened.is_live:
        raise InputError("An openpyxl Workbook has no folder to publish beside. Give an output.")
    if room.file is None:
        raise InputError(
            "The workbook has no folder on this computer to publish in. Save it to one first."
        )
    return room.file.parent / f"{room.file.stem}-published" / f"turn-{room.turn}"


def _stats(room: Newsroom) -> bytes:
    """Made from nothing, so no hidden sheet, formula or note of the GM's can come with it."""
    view = View(room.past)
    title = f"{view.title} turn {view.turn}".strip()
    return values_workbook(title, stats_sheets(view, room.figures))


def _briefed(room: Newsroom) -> list[str]:
    """The nations in play, and those that went out this turn."""
    past = room.past
    earlier = past.before.nations if past.before else ()
    names = {n.name for n in (*past.world.nations, *earlier) if n.standing is Standing.ACTIVE}
    return sorted((names | set(past.record.dossiers)) & set(past.figures))


def _texts(room: Newsroom, markup: Markup, nations: Sequence[str]) -> Iterator[tuple[str, str]]:
    if markup.format is not Format.HTML:
        posts = room.posts(PUBLIC, markup)
        for number, post in enumerate(posts, 1):
            part = f"-{number:0{len(str(len(posts)))}}-of-{len(posts)}" if len(posts) > 1 else ""
            yield f"public/update{part}{markup.suffix}", post
    for nation, name in folders.file_names(nations).items():
        yield f"private/{name}{markup.suffix}", joined(room.posts(Reader(nation), markup))
