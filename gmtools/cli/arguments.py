"""What several commands take."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

Book = Annotated[Path, typer.Argument(metavar="BOOK", help="The game's workbook.", readable=False)]


def check_choice(given: str, choices: Sequence[str], option: str) -> None:
    """For choices that are too slow to find for Typer to list them."""
    if given not in choices:
        raise typer.BadParameter(f"use one of {', '.join(choices)}.", param_hint=option)
