"""The terminal's door. Commands import what they need when run, so that --help stays quick."""

import gc
import io
import sys
from collections.abc import Callable
from typing import Annotated

import typer

from gmtools.cli import odds, publish, start, turn

_COMMANDS: tuple[Callable[..., None], ...] = (
    start.demo,
    start.new,
    start.adopt,
    start.import_,
    start.setup,
    start.doctor,
    turn.orders,
    turn.check,
    turn.preview,
    turn.resolve,
    turn.undo,
    turn.correct,
    publish.export,
    publish.publish,
    publish.template,
    publish.map,
    publish.borders,
    publish.verify,
    publish.commitment,
    publish.luck,
)
"""In the order that --help lists them."""

app = typer.Typer(
    help="Resolves the turns of a forum nation game in its GM's own workbook.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for command in _COMMANDS:
    app.command(command.__name__.removesuffix("_"))(command)
app.add_typer(odds.app, name="odds")


def _print_version(is_asked: bool) -> None:
    if is_asked:
        from gmtools.resources import release
        from gmtools.workbook.sheets.rules import FORMAT_VERSION

        print(f"gmtools {release()}, workbook format {FORMAT_VERSION}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool,
        typer.Option(
            "--version",
            callback=_print_version,
            is_eager=True,
            help="Show the release, and the workbook format that it writes.",
        ),
    ] = False,
) -> None:
    pass


def main() -> None:
    gc.set_threshold(200_000)  # A run makes many objects and few cycles, so collecting seldom pays.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        app(prog_name="gmtools")
    finally:
        gc.freeze()  # Or Python would collect once more on its way out.
