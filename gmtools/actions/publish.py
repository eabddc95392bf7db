"""Export writes one text about a turn. Publish writes all there is to post, in one folder.

A list in the folder says which files are ours, and what each held. Only those are ever removed.
"""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from gmtools import english
from gmtools.actions import chronicle, copy_page
from gmtools.actions.game_papers import GamePapers
from gmtools.actions.open_book import Book, OpenBook, PathLike, as_it_stands
from gmtools.actions.opening import Opening, is_unplayed
from gmtools.actions.outgoing import Outgoing, after_the_turn, briefed
from gmtools.actions.own_files import protect_inputs
from gmtools.actions.turn_reports import TurnReports
from gmtools.core.publishing import Format, Paper
from gmtools.hosts import outputs
from gmtools.hosts.file_names import file_key, file_names
from gmtools.hosts.files import (
    DRAFTS,
    WORKBOOK_SUFFIXES,
    check_closed,
    check_writable,
    exclusive,
    reason,
    remove,
)
from gmtools.hosts.outputs import KEPT, Digests, digest, holds, list_bytes, read_list, swap, unused
from gmtools.names import alphabetical
from gmtools.problems import InputError, Problem, Unreadable
from gmtools.reports.formats import FORMATS, markup_for
from gmtools.reports.long_posts import by_file_name, joined
from gmtools.reports.markup import Markup
from gmtools.reports.standings import stats_sheets
from gmtools.reports.view import PUBLIC, THE_GM, Reader, TurnView
from gmtools.workbook.game_tables import GameTables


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
    catch_up: bool = False,
    template: PathLike | None = None,
    limit: int | None = None,
    output: PathLike | None = None,
) -> Exported:
    """The update for a turn, by default the last resolved and as the public may see it.

    With `nation` it is that nation's briefing, or with `catch_up` too its story so far; with `gm`,
    everything. `format`, `template` and `limit` are otherwise those on Settings.
    """
    if nation is not None and gm:
        raise InputError("Choose either a nation's briefing or the GM's edition.")
    if catch_up and nation is None:
        raise InputError("A catch-up is for one nation. Name it.")
    if format is not None:
        markup_for(format)
    reports = TurnReports(book, turn, template, limit)
    markup = reports.markup(format)
    if output:
        _check_output(Path(output), markup.suffix)
        protect_inputs(Path(output), reports.own_files, reports.file, template=template)
    try:
        reader = Reader(None if nation is None else reports.names.find(nation), gm)
    except Unreadable as error:
        raise InputError([Problem("--nation", str(error))]) from None
    posts = tuple(reports.posts(reader, markup, catch_up))
    kept = outputs.write(Path(output), joined(posts).encode("utf-8")) if output else []
    return Exported(posts, (*reports.warnings, *kept))


def export(
    book: Book,
    *,
    turn: int | None = None,
    format: str | None = None,
    nation: str | None = None,
    gm: bool = False,
    catch_up: bool = False,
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
        catch_up=catch_up,
        template=template,
        limit=limit,
        output=output,
    ).text


def _check_output(path: Path, suffix: str) -> None:
    if path.suffix.casefold() in WORKBOOK_SUFFIXES:
        raise InputError(f"The update is text. Name a file such as update{suffix}.")
    if path.is_dir():
        raise InputError(f"{path} is a folder. Name a file in it, such as update{suffix}.")


LIST = ".gmtools-published.json"
_PARTS = ("public", "private", "gm")
_OURS = re.compile(r"(public|private|gm)/[^/\\:.\x00][^/\\:\x00]{0,200}")


def _check(folder: Path, fresh: Digests, old: Digests) -> None:
    for path in (folder, *sorted({(folder / name).parent for name in fresh})):
        if os.path.lexists(path) and not path.is_dir():
            raise InputError(f"{path} is a file. Move it away, or name another folder.")
    ours, advice = set(map(file_key, old)), "Move it away, or publish to another folder."
    problems = [
        Problem(str(path), f"gmtools did not write this, and will not replace it. {advice}")
        for name in fresh
        if os.path.lexists(path := folder / name)
        and file_key(name) not in ours
        and not holds(path, fresh[name])
    ]
    if problems:
        raise InputError(problems)


def _plan(folder: Path, fresh: Digests) -> tuple[dict[Path, Path | None], set[str]]:
    """Where each old file goes, if anywhere, and the files that are right as they are."""
    old = {name: held for name, held in read_list(folder / LIST).items() if _OURS.fullmatch(name)}
    _check(folder, fresh, old)
    dropped = {file_key(name) for name in old.keys() - fresh.keys()}
    right = {n for n in fresh if file_key(n) not in dropped and holds(folder / n, fresh[n])}
    going: dict[Path, Path | None] = {}
    for name in sorted(old.keys() - right):
        if holds(path := folder / name, old[name]):
            check_writable(path)
            going[path] = None
        elif os.path.lexists(path):
            check_closed(path)
            going[path] = unused(folder / KEPT / path.name, set(filter(None, going.values())))
    return going, right


def fill(folder: Path, contents: Mapping[str, bytes]) -> list[Problem]:
    """All or nothing. One of our files that the GM has changed is moved aside, with a warning."""
    fresh, listing = {name: [digest(data)] for name, data in contents.items()}, folder / LIST
    with exclusive(f"publishing in {folder.resolve()}", wait=30) as free:
        if not free:
            raise InputError(f"Another gmtools is publishing in {folder}. Wait for it to end.")
        try:
            going, right = _plan(folder, fresh)
            leftovers = [d for part in ("", *_PARTS) for d in (folder / part).glob(DRAFTS)]
        except OSError as error:
            culprit = error.filename or folder
            raise InputError(f"{culprit} cannot be replaced: {reason(error)}.") from None
        # The old list goes last and the new one comes first, so that even if the power fails,
        # each file of ours that is there is on the list that is there.
        coming = {folder / name: data for name, data in contents.items() if name not in right}
        going |= {listing: None} if os.path.lexists(listing) else {}
        warnings = swap(going, {listing: list_bytes(fresh)} | coming)
        remove(leftovers)
    for path, kept in going.items():
        if kept:
            name = path.relative_to(folder).as_posix()
            message = f"You had changed {name}, so your version is now {KEPT}/{kept.name}."
            warnings.append(Problem("", message))
    return warnings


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

    @property
    def copy_page(self) -> Path | None:
        """The GM's page, with a Copy button for each text. HTML alone needs none."""
        return path if (path := self.folder / copy_page.PAGE) in self.files else None

    @property
    def chronicle(self) -> Path | None:
        """Its page, if the game is over."""
        return path if (path := self.folder / chronicle.PAGE) in self.files else None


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
    written until all of it has been made. Before the first resolve it writes the game's opening:
    the rules, the sign-up form and the first briefings.
    """
    asked = [markup_for(name) for name in ([formats] if isinstance(formats, str) else formats)]
    opened = OpenBook(as_it_stands(book))
    if turn is None and is_unplayed(opened):
        return _publish_opening(opened, output, list(dict.fromkeys(asked)), limit)
    reports = TurnReports(opened, turn, None, limit)
    folder = Path(output) if output else _beside(opened, f"turn-{reports.turn}")
    markups, nations = list(dict.fromkeys(asked)) or [reports.markup(None)], briefed(reports)
    texts = {PAGE: reports.posts(PUBLIC, FORMATS[Format.HTML])[0]}
    texts["gm/gm-edition.html"] = reports.posts(THE_GM, FORMATS[Format.HTML])[0]
    of_the_game = GamePapers(reports.next_turn.book) if reports.next_turn else None
    papers = {markup: after_the_turn(reports, markup) for markup in markups}
    for markup in markups:
        texts.update(_texts(papers[markup], markup, nations))
        texts.update(of_the_game.files(markup, reports.limit(markup)) if of_the_game else ())
    if FORMATS[Format.HTML] not in markups:  # Or else they are the briefings.
        texts.update(_players_pages(reports, nations))
    contents = {name: text.encode("utf-8") for name, text in texts.items()}
    for picture in filter(None, (reports.maps.political, *reports.charts.public)):
        contents[f"public/{picture.name}.png"] = picture.png
    contents |= (
        reports.maps.for_players.files(file_names(nations)) if reports.maps.for_players else {}
    )
    contents |= {f"gm/{chart.name}.png": chart.png for chart in reports.charts.hidden}
    for stat, layer in reports.maps.layers:
        contents[f"{'gm' if stat.private else 'public'}/{layer.name}.png"] = layer.png
    contents["public/stats.xlsx"] = _stats(reports)
    contents |= chronicle.files(reports, markups)
    if usual := copy_page.markup_among(markups, reports.markup(None)):
        page = copy_page.copy_page(reports.opened.host, papers[usual], usual.format, contents)
        contents[copy_page.PAGE] = page.encode("utf-8")
    warnings = (*reports.warnings, *fill(folder, contents), *_save_changes_as_told(book, reports))
    posts = sum(name.startswith("public/update") for name in contents)
    summary = (
        f"Turn {reports.turn} is published in {folder}: {english.some(posts, 'post')},"
        f" {english.some(len(nations), 'briefing')} and the page."
    )
    if chronicle.PAGE in contents:
        secrets = "reveals" if reports.reveals_secrets else "keeps"
        summary += f" The chronicle is there too, and {secrets} the secrets."
    if new := alphabetical(reports.newcomers().intersection(nations)):
        summary += f" Send a catch-up too to {english.join(english.shortened(new, 5))}."
    paths = tuple(folder / name for name in sorted(contents))
    return Published(reports.turn, folder, paths, summary, warnings)


def _publish_opening(
    opened: OpenBook, output: PathLike | None, markups: Sequence[Markup], limit: int | None
) -> Published:
    folder = Path(output) if output else _beside(opened, "opening")
    contents = (opening := Opening(opened, limit)).files(markups)
    warnings = (*opening.warnings, *fill(folder, contents))
    summary = (
        f"No turn has been resolved yet, so the opening is published in {folder}:"
        f" {opening.summary(list(contents))}."
    )
    paths = tuple(folder / name for name in sorted(contents))
    return Published(opening.turn - 1, folder, paths, summary, warnings)


def note_changes_as_told(tables: GameTables, reports: TurnReports) -> bool:
    """So that the next update does not announce them again. Gives whether any is new."""
    told, turn = tables.journal.notes.changes_told, str(reports.turn + 1)
    if new := [story for story in reports.coming_changes if story not in told.get(turn, ())]:
        told[turn] = [*told.get(turn, ()), *new]
    return bool(new)


def _save_changes_as_told(book: Book, reports: TurnReports) -> list[Problem]:
    """Only this writes to the workbook."""
    if not reports.coming_changes:
        return []
    try:
        opened = OpenBook(book, to_change=True)
        if note_changes_as_told(tables := GameTables(opened.host), reports):
            opened.commit(
                tables.edits(for_the_notes=True),
                f"publishing turn {reports.turn}",
                with_files=False,
            )
    except InputError as error:  # The workbook is open elsewhere, say. All is published by now.
        message = "The next update will announce these changes to the rules again:"
        return [Problem("", f"{message} {error.problems[0].message}")]
    return []


def _beside(opened: OpenBook, name: str) -> Path:
    if opened.file is None and not opened.is_live:
        raise InputError("An openpyxl Workbook has no folder to publish beside. Give an output.")
    if opened.file is None:
        raise InputError(
            "The workbook has no folder on this computer to publish in. Save it to one first."
        )
    return opened.file.parent / f"{opened.file.stem}-published" / name


def _stats(reports: TurnReports) -> bytes:
    """Made from nothing, so no hidden sheet, formula or note of the GM's can come with it."""
    from gmtools.hosts.values_book import values_workbook  # An export has no use for it.

    view = TurnView(reports.past)
    title = f"{view.title} turn {view.turn}".strip()
    return values_workbook(
        title, stats_sheets(view, reports.charts.figures, reports.charts.world_rows)
    )


def _texts(
    papers: Sequence[Outgoing], markup: Markup, nations: Sequence[str]
) -> Iterator[tuple[str, str]]:
    names = file_names(nations)
    for each in papers:
        if each.nation:
            kind = ".catch-up" * (each.paper is Paper.CATCH_UP)
            yield f"private/{names[each.nation]}{kind}{markup.suffix}", joined(each.posts)
        elif markup.format is not Format.HTML:
            yield from by_file_name("public/update", each.posts, markup).items()


def _players_pages(reports: TurnReports, nations: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Each lies beside its nation's briefing, as `private/Peru.html`."""
    for nation, name in file_names(nations).items():
        if page := reports.players_page(nation):
            yield f"private/{name}.html", page
