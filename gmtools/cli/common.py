"""What the commands share: their arguments, and how they speak."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TextIO

import typer

from gmtools import english
from gmtools.long_lists import grouped
from gmtools.problems import InputError, Problem, unexpected


def argument(metavar: str, help: str, default: object = ..., **more: Any) -> Any:
    """Whether a file can be read is left to the verb, which has better words for it."""
    return typer.Argument(default, metavar=metavar, help=help, readable=False, **more)


def option(help: str, default: object = None, *names: str, **more: Any) -> Any:
    """One that takes a value. With `...` for its default, it has to be given."""
    return typer.Option(default, *names, help=help, **more)


def flag(name: str, help: str, **more: Any) -> Any:
    """An option that takes no value, and has no opposite such as --no-add."""
    return option(help, False, name, **more)


BOOK = argument("BOOK", "The game's workbook.")
DONE_IN_PART = 3
"""The exit status when some of the work has failed, and the rest is done and written."""
IN_FULL = flag("--all", "List every problem and warning, however many there are.")


class Lists:
    """How this run prints its problems and warnings."""

    in_full = False


def listed(problems: Iterable[Problem]) -> list[Problem]:
    """A long list is grouped and cut short, unless --all was given."""
    whole = list(problems)
    if Lists.in_full or (short := grouped(whole)) == whole:
        return whole
    advice = f"To see all {len(whole):,}, put --all after gmtools, as in gmtools --all check BOOK."
    return [*short, Problem("", advice)]


def check_choice(given: str, choices: Sequence[str], option: str) -> None:
    """For choices that are too slow to find for Typer to list them."""
    if given not in choices:
        raise typer.BadParameter(f"use one of {', '.join(choices)}.", param_hint=option)


def warn(warnings: Iterable[Problem], book: Path | None = None) -> None:
    """Print the warnings to standard error, each after the name of its workbook."""
    for warning in listed(warnings):
        print(f"{book}: warning: {warning}" if book else f"warning: {warning}", file=sys.stderr)


def show_progress(doing: str) -> None:
    """On a screen, each line takes the place of the last, and the report takes that of them all."""
    line = f"{doing}..."
    print(
        f"{line[:78]:78}\r" if sys.stderr.isatty() else f"{line}\n",
        end="",
        file=sys.stderr,
        flush=True,
    )


def tell(
    book: Path, summary: str, lines: Iterable[object] = (), backup: Path | None = None
) -> None:
    """Print what was done to a workbook, and where its backup is."""
    print(f"{book}: {summary}", *lines, sep="\n")
    if backup:
        print(f"Backup: {backup}", file=sys.stderr)


@contextmanager
def reporting(subject: Path | None = None, stream: TextIO | None = None) -> Iterator[None]:
    """Turn any failure into a message and exit status 1."""
    prefix, stream = f"{subject}: " if subject else "", stream or sys.stderr
    try:
        yield
    except InputError as error:
        if len(error.problems) == 1 and not error.problems[0].where:
            print(f"{prefix}{error}", file=stream)
        else:
            found = english.count(len(error.problems) - bool(error.picture), "problem")
            written = f"only {error.picture}" if error.picture else "nothing"
            print(f"{prefix}{found}, and {written} was written.", file=stream)
            last = len(error.problems) - bool(error.picture)
            lines = [*listed(error.problems[:last]), *error.problems[last:]]
            print("\n".join(f"  {problem}" for problem in lines), file=stream)
        raise typer.Exit(1) from None
    except BrokenPipeError:
        raise  # Typer ends quietly on it.
    except Exception as error:
        if os.environ.get("GMTOOLS_DEBUG"):
            raise
        print(f"{prefix}{unexpected(error)}", file=sys.stderr)
        raise typer.Exit(1) from None


def for_each(
    books: Sequence[Path], work: Callable[[Path], None], stream: TextIO | None = None
) -> None:
    """One bad book does not stop the others."""
    failed = False
    for number, book in enumerate(books, 1):
        if len(books) > 1:
            print(f"[{number}/{len(books)}] {book}", file=sys.stderr)
        try:
            with reporting(book, stream):
                work(book)
        except typer.Exit:
            failed = True
    if failed:
        raise typer.Exit(1)
