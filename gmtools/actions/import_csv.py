"""Import: enters a CSV file of nations or territories in a game, or starts a game from one."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from gmtools import english
from gmtools.actions.adopt import examine
from gmtools.actions.open_book import Book, OpenBook, PathLike, folder_at_home
from gmtools.cells import Edit, Host
from gmtools.hosts import files, text_files
from gmtools.hosts.xlsx.book import XlsxBook
from gmtools.problems import Findings, InputError, Problem
from gmtools.workbook import help_sheet
from gmtools.workbook.adoption.csv_table import MOST_LINES, CsvTable
from gmtools.workbook.adoption.matches import Taken
from gmtools.workbook.gamebook import GameBook
from gmtools.workbook.memory_book import after_edits, merged
from gmtools.workbook.new_book.book import make_workbook
from gmtools.workbook.sheets.imports import ImportSheet
from gmtools.workbook.table import Table, Tables

_MOST_FILES = 100


@dataclass(frozen=True)
class Imported:
    """`to_mend` is what now stands between the workbook and its next turn."""

    summary: str
    taken: tuple[Taken, ...]
    warnings: tuple[Problem, ...]
    to_mend: tuple[Problem, ...] = ()
    backup: Path | None = None


def _read(
    file: PathLike, sheet: str | None, mapping: Mapping[str, str] | None, encoding: str | None
) -> tuple[CsvTable, tuple[Problem, ...]]:
    data = files.read_bytes(Path(file))
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise InputError("This is a workbook. Save its sheet as CSV, or use gmtools adopt.")
    text, warnings = text_files.decode(data, encoding, "save it as CSV UTF-8, or use --encoding")
    rows = text_files.csv_rows(text, MOST_LINES)
    return CsvTable(Path(file).stem, rows, sheet, mapping or {}), warnings


def import_csv(
    book: Book,
    file: PathLike,
    *,
    sheet: str | None = None,
    mapping: Mapping[str, str] | None = None,
    encoding: str | None = None,
    dry_run: bool = False,
) -> Imported:
    """Add the file's rows to Nations or Territories, and update the rows of known names.

    A blank in the file changes nothing. `mapping` corrects the guesses: `{"Colour": "Flag"}`.
    """
    table, warnings = _read(file, sheet, mapping, encoding)
    opened = OpenBook(book)
    entry = table.enter(opened.host)
    backup = None
    if dry_run:
        opened.stop_on_obstacles(entry.edits)
    elif entry.edits:
        backup = opened.commit(entry.edits, "importing")
    to_mend, advice = ((), ()) if dry_run else examine(opened.host)
    return Imported(entry.summary, entry.taken, (*warnings, *entry.notes, *advice), to_mend, backup)


def new_from_csv(
    book: PathLike,
    file: PathLike,
    *,
    preset: str = "combined",
    mapping: Mapping[str, str] | None = None,
    dry_run: bool = False,
) -> Imported:
    """Start a game with a file's nations, on the stock world, or with its territories."""
    path = Path(book)
    table, warnings = _read(file, sheet=None, mapping=mapping, encoding=None)
    if path.exists():
        raise InputError(f"There is already a {path.name}. To add to it, use gmtools import.")
    files.check_name(path)
    buttons = path.suffix.casefold() == ".xlsm"
    host = XlsxBook(make_workbook(table.new_game(preset, path.stem), buttons=buttons))
    entry = table.enter(host)
    host.apply(entry.edits)
    warnings += tuple(table.settle_land(host))
    to_mend, advice = examine(host)
    if not to_mend:
        host.apply(help_sheet.refresh(game := GameBook(host)) + game.edits())
    if not dry_run:
        files.save(path, host.data)
    return Imported(entry.summary, entry.taken, (*warnings, *entry.notes, *advice), to_mend)


def import_chosen(host: Host) -> tuple[str, list[Problem]]:
    """Enter each file that has a yes on Import, or none of them. With no yes, list the files."""
    opened, findings = OpenBook(host), Findings()
    folder, table = opened.folder or folder_at_home(), Tables(host, findings)[ImportSheet]
    edits, told, notes = list[Edit](), [], list[Problem]()
    for row in (row for row in table.complete_rows() if row[ImportSheet.add]):
        name, where = row[ImportSheet.file], row.where(ImportSheet.file)
        sheet, encoding = (row[c] or None for c in (ImportSheet.sheet, ImportSheet.encoding))
        try:
            file, warnings = _read(folder / name, sheet, None, encoding)
            entry = file.enter(after_edits(host, edits))
        except InputError as error:
            findings.problems += (Problem(where, f"{name}: {each}") for each in error.problems)
            continue
        edits = merged(edits + entry.edits)
        table.store(row, {ImportSheet.add: False, ImportSheet.result: entry.summary})
        told.append(entry.summary)
        notes += (Problem(where, f"{name}: {each}") for each in (*warnings, *entry.notes))
    findings.stop_on_problems()
    if not told:
        return _list_files(opened, table, folder)
    opened.commit(edits + table.edits(), "importing")
    to_mend, advice = examine(host)
    told += [f"Mend {english.count(len(to_mend), 'problem')} before the next turn."] * bool(to_mend)
    return " ".join(told), [*to_mend, *notes, *advice]


def _list_files(opened: OpenBook, table: Table, folder: Path) -> tuple[str, list[Problem]]:
    listed = {row[ImportSheet.file] for row in table.rows}
    found = (path for path in folder.glob("*") if path.suffix.casefold() in (".csv", ".tsv"))
    new = sorted({path.name for path in found} - listed)[:_MOST_FILES]
    for name in new:
        table.append({ImportSheet.file: name})
    if not listed and not new:
        raise InputError(f"There is no CSV file in {folder}. Put yours there, and press again.")
    if new:
        opened.commit(table.edits(), f"adding {ImportSheet.title}")
    advice = "Put yes beside a file here, and press Import again."
    return "No file is chosen yet.", [Problem(table.title, advice)]
