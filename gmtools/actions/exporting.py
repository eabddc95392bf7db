"""Export: the update for a resolved turn, a nation's briefing, or the GM's edition."""

from dataclasses import dataclass
from pathlib import Path

from gmtools.actions.books import Book, PathLike
from gmtools.actions.inputs import protect_inputs
from gmtools.actions.newsroom import Newsroom
from gmtools.hosts import files, outputs
from gmtools.problems import InputError, Problem, Unreadable
from gmtools.reports.markup import markup_for
from gmtools.reports.posts import joined
from gmtools.reports.view import Reader


@dataclass(frozen=True)
class Exported:
    """Each of `posts` is within the limit."""

    posts: tuple[str, ...]
    warnings: tuple[Problem, ...]

    @property
    def text(self) -> str:
        """All the posts, with a line wherever it is to be cut."""
        return joined(self.posts)


def export_posts(
    book: Book,
    *,
    turn: int | None = None,
    format: str | None = None,
    nation: str | None = None,
    gm: bool = False,
    template: PathLike | None = None,
    limit: int | None = None,
    output: PathLike | None = None,
) -> Exported:
    """The update for a turn, by default the last resolved and as the public may see it.

    With `nation` it is that nation's briefing; with `gm`, everything. `format`, `template` and
    `limit` are otherwise those on Settings.
    """
    if nation is not None and gm:
        raise InputError("Choose either a nation's briefing or the GM's edition.")
    if format is not None:
        markup_for(format)
    room = Newsroom(book, turn, template, limit)
    markup = room.markup(format)
    if output:
        _check_output(Path(output), markup.suffix)
        protect_inputs(Path(output), room.settings, room.file, template=template)
    try:
        reader = Reader(None if nation is None else room.names.find(nation), gm)
    except Unreadable as error:
        raise InputError([Problem("--nation", str(error))]) from None
    posts = tuple(room.posts(reader, markup))
    kept = outputs.write(Path(output), joined(posts).encode("utf-8")) if output else []
    return Exported(posts, (*room.warnings, *kept))


def export(
    book: Book,
    *,
    turn: int | None = None,
    format: str | None = None,
    nation: str | None = None,
    gm: bool = False,
    template: PathLike | None = None,
    limit: int | None = None,
    output: PathLike | None = None,
) -> str:
    """The same as one text, for a caller that has no use for the warnings."""
    return export_posts(
        book,
        turn=turn,
        format=format,
        nation=nation,
        gm=gm,
        template=template,
        limit=limit,
        output=output,
    ).text


def _check_output(path: Path, suffix: str) -> None:
    if path.suffix.casefold() in files.WORKBOOK_SUFFIXES:
        raise InputError(f"The update is text. Name a file such as update{suffix}.")
    if path.is_dir():
        raise InputError(f"{path} is a folder. Name a file in it, such as update{suffix}.")
