"""Export: the update for a resolved turn."""

import codecs
from pathlib import Path

from gmtools.actions.books import Book, OpenBook, PathLike
from gmtools.hosts import files
from gmtools.model.records import StageRecord
from gmtools.names import NameIndex
from gmtools.problems import InputError, Problem, Unreadable
from gmtools.reports.markup import markup_for
from gmtools.reports.render import UPDATE_TEMPLATE, render
from gmtools.reports.view import Reader, variables
from gmtools.workbook import archive
from gmtools.workbook.gamebook import open_settings
from gmtools.workbook.sheets.logs import Archive
from gmtools.workbook.state.binding import Tables


def export(
    book: Book,
    *,
    turn: int | None = None,
    format: str = "bbcode",
    nation: str | None = None,
    gm: bool = False,
    template: PathLike | None = None,
    output: PathLike | None = None,
) -> str:
    """The update for a turn, by default the last resolved and as the public may see it.

    With `nation` it adds what that nation alone knows; with `gm`, everything.
    """
    markup, source = markup_for(format), Path(template or UPDATE_TEMPLATE)
    if output and Path(output).suffix.casefold() in files.WORKBOOK_SUFFIXES:
        raise InputError(f"The update is text. Name a file such as update{markup.suffix}.")
    tables, _ = open_settings(OpenBook(book).host)
    record = finished_turn(tables, turn)
    reader = Reader(_nation_in(record, nation) if nation else None, gm)
    text = render(read_text(source), source.name, markup, variables(record, reader))
    if output:
        files.save(Path(output), text.encode("utf-8"))
    return text


def finished_turn(tables: Tables, turn: int | None) -> StageRecord:
    numbers = []
    for number, rows in archive.finished_turns(tables.open(Archive, whole=False)):
        if turn in (None, number):
            return rows.unpack()
        numbers.append(number)
    if not numbers:
        raise InputError("No turn has been resolved to its end yet. Resolve one first.")
    known = f"turns {min(numbers)} to {max(numbers)}" if len(numbers) > 1 else f"turn {numbers[0]}"
    raise InputError(f"Turn {turn} has not been resolved in this workbook, which holds {known}.")


def _nation_in(record: StageRecord, name: str) -> str:
    nations = record.snapshot.nations if record.snapshot else ()
    index = NameIndex("nation", ((n.name, ()) for n in nations), "Use its full name.")
    try:
        return index.find(name)
    except Unreadable as error:
        raise InputError([Problem("--nation", str(error))]) from None


def read_text(path: Path) -> str:
    """A text file as Notepad and its like may have saved it."""
    try:
        data = files.read_bytes(path)
    except InputError as error:
        raise InputError([Problem(path.name, str(error))]) from None
    wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        return data.decode("utf-16" if wide else "utf-8-sig")
    except UnicodeDecodeError:
        return data.decode("cp1252", "replace")
