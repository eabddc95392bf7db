"""What is wrong with the input, as values that are gathered and shown together."""

import sys
import traceback
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property


@dataclass(frozen=True, slots=True)
class Problem:
    """`where` is a cell such as `Orders!C14`, a sheet, a template's line, or empty."""

    where: str
    message: str

    def __str__(self) -> str:
        return f"{self.where}: {self.message}" if self.where else self.message


class InputError(Exception):
    """The input has problems, and nothing was written.

    The exception is a `picture` that marks them. The last of `problems` then says where it is.
    """

    def __init__(self, problems: Iterable[Problem] | str, picture: str = "") -> None:
        self.picture = picture
        found = [Problem("", problems)] if isinstance(problems, str) else problems
        self.problems = tuple(dict.fromkeys(found))
        super().__init__("\n".join(map(str, self.problems)))


class Unreadable(Exception):
    """One cell or one order cannot be read. Whoever catches this knows where it stands.

    `choices` are the orders that it may mean, in standard words, the likeliest first. They are
    worked out from what is `offered` only if they are wanted.
    """

    def __init__(self, message: str = "", choices: Iterable[str] = ()) -> None:
        super().__init__(message)
        self.offered = choices

    @cached_property
    def choices(self) -> tuple[str, ...]:
        return tuple(self.offered)


class Findings:
    """Problems stop the work; warnings only go with its result."""

    def __init__(self) -> None:
        self.problems: list[Problem] = []
        self.warnings: list[Problem] = []

    def problem(self, where: str, message: str) -> None:
        self.problems.append(Problem(where, message))

    def warn(self, where: str, message: str) -> None:
        self.warnings.append(Problem(where, message))

    @contextmanager
    def gathering(self, where: object = "") -> Iterator[None]:
        """An InputError in this block is noted, at `where` if that is given, and work goes on."""
        try:
            yield
        except InputError as error:
            self.problems += [Problem(str(where), str(error))] if where else error.problems

    def stop_on_problems(self) -> None:
        if self.problems:
            raise InputError(self.problems)


def quote(text: str, longest: int = 60) -> str:
    """A user's text as it appears in a message."""
    return f'"{text}"' if len(text) <= longest else f'"{text[:longest]}…"'


def damaged_cache(error: Exception) -> Problem | None:
    """Advice, if this comes from the files that pywin32 generates and disk cleaners half delete."""
    folder = getattr(sys.modules.get("win32com"), "__gen_path__", None)
    told = "".join(traceback.format_exception(error)) if folder else ""
    if "gen_py" not in told and "gencache.py" not in told:
        return None
    return Problem(
        "",
        f"Python's notes on Excel are damaged. Close Excel, delete the folder {folder} and try"
        " again. It holds nothing of yours, and is made anew.",
    )


def unexpected(error: Exception) -> Problem:
    """What a GM is told of a failure that is not theirs."""
    return damaged_cache(error) or Problem(
        "",
        f"gmtools ran into a fault ({type(error).__name__}: {error}). Please report it; setting"
        " the environment variable GMTOOLS_DEBUG=1 shows where it is.",
    )
