"""New and demo: the verbs that make a workbook."""

import secrets
from dataclasses import dataclass
from pathlib import Path

from gmtools import resources
from gmtools.actions.books import PathLike
from gmtools.actions.exporting import export
from gmtools.actions.resolving import Resolution, resolve
from gmtools.hosts import files
from gmtools.hosts.xlsx.book import XlsxBook
from gmtools.names import tidy
from gmtools.problems import InputError
from gmtools.workbook import panels
from gmtools.workbook.gamebook import GameBook
from gmtools.workbook.making.book import make_workbook
from gmtools.workbook.making.content import Content, from_preset, from_sample
from gmtools.workbook.sheets.rules import DICE_SECRET, GAME

DEMO_SAMPLE = "south-america"


def create(path: Path, content: Content) -> Path:
    """Write a new workbook, with the columns that gmtools shows already filled in."""
    suffix = path.suffix.casefold()
    if suffix not in files.WORKBOOK_SUFFIXES:
        raise InputError("The name must end in .xlsm, for buttons in Excel, or else in .xlsx.")
    if suffix == ".xlsm" and "=" in path.name:
        raise InputError('The buttons cannot work in a file with "=" in its name. Choose another.')
    if path.exists():
        raise InputError("There is already a file of that name. Choose another, or move it away.")
    host = XlsxBook(make_workbook(content, buttons=suffix == ".xlsm"))
    loaded = GameBook(host)
    ready = "Ready for orders." if loaded.game.nations else "Add the players on Nations to begin."
    host.apply(loaded.edits() + (panels.show_report(host, ready, []) or []))
    files.save(path, host.data)
    return path


def new(
    book: PathLike, *, preset: str = "combined", blank: bool = False, seed: str | None = None
) -> Path:
    """Start a game. `seed` fixes the dice secret, which is otherwise random."""
    if seed is not None and not tidy(seed):
        raise InputError("The seed is empty. Give a phrase, or leave it out for a random one.")
    path, content = Path(book), from_preset(preset, blank=blank)
    content.settings[GAME.name] = path.stem
    content.settings[DICE_SECRET.name] = secrets.token_urlsafe(24) if seed is None else seed
    return create(path, content)


@dataclass(frozen=True)
class Demo:
    book: Path
    resolution: Resolution
    updates: tuple[Path, ...]


def demo(folder: PathLike = "gmtools-demo") -> Demo:
    """Copy an invented game into a folder, resolve its turn and write its update.

    A demo that is already there is left alone, since the GM may have played on in it.
    """
    names = ("demo", *(f"demo-{number}" for number in range(2, 1000)))
    name = next((n for n in names if not any(Path(folder).glob(f"{n}.*"))), "demo")
    book = create(Path(folder, f"{name}.xlsm"), from_sample(resources.SAMPLES / DEMO_SAMPLE))
    resolution = resolve(book)
    updates = {"bbcode": book.with_suffix(".bbcode.txt"), "markdown": book.with_suffix(".md")}
    for format, path in updates.items():
        export(book, format=format, output=path)
    return Demo(book, resolution, tuple(updates.values()))
