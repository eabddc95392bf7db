"""Borders: drafts that column of Territories from a GM's own map."""

from dataclasses import dataclass
from pathlib import Path

from gmtools import english
from gmtools.actions.mapped_book import MappedBook
from gmtools.actions.open_book import Book, PathLike, folder_at_home
from gmtools.names import alphabetical
from gmtools.problems import Problem
from gmtools.reports.map import own_map
from gmtools.workbook.rows import is_blank
from gmtools.workbook.sheets.world import Territories


@dataclass(frozen=True)
class DraftedBorders:
    """`borders` is what goes into each Borders cell that was blank."""

    borders: dict[str, tuple[str, ...]]
    summary: str
    warnings: tuple[Problem, ...]
    backup: Path | None = None


def draft_borders(
    book: Book,
    *,
    image: PathLike | None = None,
    wrap: bool = False,
    dry_run: bool = False,
    output: PathLike | None = None,
) -> DraftedBorders:
    """Fill the blank Borders cells with each territory's neighbours in the picture.

    With `wrap`, its right edge meets its left. What is amiss in the picture is marked on a copy
    beside the workbook, even in a dry run.
    """
    mapped = MappedBook(book, image)
    if mapped.picture is None:
        raise mapped.complaint(
            "borders are drafted from a map of your own. Name its file as Map Image on Settings."
        )
    if not dry_run:
        mapped.opened.target(output)
    beside = (
        Path(output) if output else mapped.file or mapped.picture.path or folder_at_home() / "map"
    )
    atlas = mapped.atlas(beside.with_name(f"{beside.stem}-spots.png"), listed=100)
    lengths = own_map.borders(atlas, wrap)
    neighbours: dict[str, list[str]] = {name: [] for name in atlas.names()}
    for one, other in lengths:
        neighbours[one].append(other)
        neighbours[other].append(one)
    blank = [name for name, row in mapped.rows.items() if is_blank(row.saved(Territories.borders))]
    drafted = {
        name: tuple(alphabetical(neighbours[name])) for name in blank if neighbours.get(name)
    }
    _warn_of_loners(mapped, blank, neighbours)
    _warn_of_doubts(mapped, lengths, drafted)
    for name, borders in drafted.items():
        mapped.rows[name].put(Territories.borders, borders)
    edits = mapped.loaded.tables[Territories].edits()
    saves = not dry_run and (edits or output)
    backup = mapped.opened.commit(edits, "drafting borders", output) if saves else None
    summary = f"Drafted the Borders of {english.some(len(drafted), 'territory')}."
    if kept := len(mapped.rows) - len(blank):
        summary += f" Left {english.count(kept, 'filled cell')} alone."
    return DraftedBorders(drafted, summary, tuple(mapped.warnings), backup)


def _warn_of_loners(mapped: MappedBook, blank: list[str], neighbours: dict[str, list[str]]) -> None:
    warnings = []
    for name in blank:
        row = mapped.rows[name]
        if name not in neighbours:
            message = f"{name} has no point, so its borders are not drafted."
            warnings.append(Problem(row.where(Territories.points), message))
        elif not neighbours[name] and not mapped.loaded.game.territories[name].borders:
            message = f"{name} touches no other territory in the picture. Type its borders."
            warnings.append(Problem(row.where(Territories.borders), message))
    mapped.warn(warnings, "other territory")


def _warn_of_doubts(
    mapped: MappedBook, lengths: dict[tuple[str, str], int], drafted: dict[str, tuple[str, ...]]
) -> None:
    """Every one is listed: they are what the GM has to review."""
    for (one, other), length in lengths.items():
        if other in mapped.loaded.game.territories[one].borders:
            continue
        if one not in drafted and other not in drafted:
            message = f"{one} touches {other} in the picture, but neither's Borders says so."
        elif length < own_map.SHORT:
            message = (
                f"{one} touches {other} for only {length} pixels. If that is no border, take each"
                " out of the other's Borders."
            )
        else:
            continue
        mapped.warnings.append(Problem(mapped.rows[one].where(Territories.borders), message))
