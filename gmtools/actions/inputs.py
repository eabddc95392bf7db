"""The GM's own files that a game reads, which no output may take the place of."""

from contextlib import suppress
from pathlib import Path

from gmtools.actions.books import PathLike
from gmtools.hosts import files
from gmtools.problems import InputError
from gmtools.workbook.settings import SettingValues
from gmtools.workbook.sheets.publishing import BRIEFING_TEMPLATE, UPDATE_TEMPLATE
from gmtools.workbook.sheets.rules import MAP_IMAGE


def protect_inputs(
    output: Path,
    settings: SettingValues,
    workbook: Path | None,
    *,
    template: PathLike | None = None,
    picture: PathLike | None = None,
) -> None:
    """Those that Settings names, and those that the command was given in their place."""
    folder = workbook.parent if workbook else Path()
    update, briefing, image = (
        folder / typed if (typed := files.typed_path(settings[setting])) else None
        for setting in (UPDATE_TEMPLATE, BRIEFING_TEMPLATE, MAP_IMAGE)
    )
    inputs: dict[str, list[PathLike | None]] = {
        "workbook": [workbook],
        "template": [template, update, briefing],
        "own map": [picture, image],
    }
    for what, paths in inputs.items():
        if any(path and _is_same(output, path) for path in paths):
            raise InputError(f"{output.name} is your {what}. Choose another name for the output.")


def _is_same(one: Path, other: PathLike) -> bool:
    with suppress(OSError, ValueError):
        return one.samefile(other)
    return False
