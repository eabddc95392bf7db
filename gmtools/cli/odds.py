"""The commands that answer "what are my chances?"."""

import json
import sys
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import gmtools
from gmtools.cli.common import reporting

if TYPE_CHECKING:
    from gmtools.calculators.dice_odds import Odds

app = typer.Typer(help="Work out a battle's odds, without touching any game.", no_args_is_help=True)

_FORCES = "such as '5 armies with Human Wave, +1' or 'Cruiser (5 HP), 2 Frigate'."
_RATED = "such as '6 armor, 10 infantry, escort 4 MF, blitzkrieg, quality 1.2'."
Attack = Annotated[str, typer.Option(metavar="FORCES", help=f"The attacker, {_FORCES}")]
Defend = Annotated[str, typer.Option(metavar="FORCES", help="The defender, written the same way.")]
Preset = Annotated[str | None, typer.Option(help="Use this preset's stock rules.")]
Book = Annotated[Path | None, typer.Option(help="Use this workbook's units and house rules.")]
Runs = Annotated[int, typer.Option(min=1, max=10_000_000, help="Battles to fight, at sea.")]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]
_LONG_RUN = 20_000
"""From so many runs, the progress bar is shown even where stderr is no terminal."""


def _chosen_preset(preset: str | None, book: Path | None, default: str) -> str:
    if preset and book:
        raise typer.BadParameter("choose either --preset or --book.")
    return preset or default


@app.command()
def land(
    attack: Attack,
    defend: Defend,
    preset: Preset = None,
    book: Book = None,
    runs: Annotated[int, typer.Option(min=1, help="Not needed: land odds are exact.")] = 1,
    as_json: Json = False,
) -> None:
    """The exact odds of a land battle."""
    rules = _chosen_preset(preset, book, "iotcw")
    with reporting(book):
        _show(gmtools.odds_land(attack, defend, preset=rules, book=book), as_json)
    if runs > 1:
        print("Land odds are exact, so --runs changes nothing.", file=sys.stderr)


@app.command()
def sea(
    attack: Attack,
    defend: Defend,
    preset: Preset = None,
    book: Book = None,
    runs: Runs = 2_500,
    as_json: Json = False,
) -> None:
    """The odds of a sea battle, once the fleets have met with no Tactical Advantage."""
    from rich.console import Console
    from rich.progress import Progress

    rules, console = _chosen_preset(preset, book, "iotcw"), Console(stderr=True)
    shown = console.is_terminal or runs >= _LONG_RUN
    progress = Progress(console=console, transient=console.is_terminal, disable=not shown)
    with reporting(book):
        with progress:
            task = progress.add_task("Fighting", total=runs)
            odds = gmtools.odds_sea(
                attack,
                defend,
                preset=rules,
                book=book,
                runs=runs,
                advance=lambda: progress.advance(task),
            )
        _show(odds, as_json)


@app.command()
def ratio(
    attack: Annotated[str, typer.Option(metavar="FORCES", help=f"The attacker, {_RATED}")],
    defend: Defend,
    preset: Preset = None,
    book: Book = None,
    runs: Annotated[int, typer.Option(min=1, help="Not needed: nothing is sampled.")] = 1,
    as_json: Json = False,
) -> None:
    """A battle by ratio: its working, its outcome, and what the next band would take."""
    rules = _chosen_preset(preset, book, "ratio")
    with reporting(book):
        odds = gmtools.odds_ratio(attack, defend, preset=rules, book=book)
    if as_json:
        print(json.dumps(asdict(odds)))
        return
    print(*odds.working, "", odds.summary, sep="\n")
    print(f"Losses: the attacker {odds.attacker_losses}; the defender {odds.defender_losses}.")
    print(odds.advice)


def _show(odds: "Odds", as_json: bool) -> None:
    if as_json:
        print(json.dumps(asdict(odds)))
        return
    for outcome, chance in (
        ("Attacker wins", odds.attacker),
        ("Defender wins", odds.defender),
        ("Draw", odds.draw),
    ):
        print(f"{outcome:<14}{chance:7.1%}")
    print(*odds.details, sep="\n")
