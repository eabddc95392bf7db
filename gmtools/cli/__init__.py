"""The terminal's door. Commands import what they need when run, so that --help stays quick."""

import gc
import io
import sys

import typer

from gmtools.cli import answer, autopilot, common, dice, publish, rules, send, sign_ups, start, turn
from gmtools.cli.common import flag

app = typer.Typer(
    help="Resolves the turns of a forum nation game in its GM's own workbook.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for command in (
    *start.COMMANDS,
    *rules.COMMANDS,
    *sign_ups.COMMANDS,
    *turn.COMMANDS,
    *autopilot.COMMANDS,
    *answer.COMMANDS,
    *dice.COMMANDS,
    *publish.COMMANDS,
    *send.COMMANDS,
):
    settings = {"ignore_unknown_options": command is rules.try_}  # A formula may start with -.
    name = command.__name__.removesuffix("_").replace("_", "-")
    app.command(name, context_settings=settings)(command)
app.add_typer(turn.odds_app, name="odds")


def _print_version(is_asked: bool) -> None:
    if is_asked:
        from gmtools.resources import release
        from gmtools.workbook.sheets.rules import FORMAT_VERSION

        print(f"gmtools {release()}, workbook format {FORMAT_VERSION}")
        raise typer.Exit


_VERSION_HELP = "Show the release, and the workbook format that it writes."


@app.callback()
def _options(
    version: bool = flag("--version", _VERSION_HELP, callback=_print_version, is_eager=True),
    in_full: bool = common.IN_FULL,
) -> None:
    common.Lists.in_full = in_full


def main() -> None:
    gc.set_threshold(700_000)  # A run makes many objects and few cycles, so collecting seldom pays.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        app(prog_name="gmtools")
    finally:
        gc.freeze()  # Or Python would collect once more on its way out.
