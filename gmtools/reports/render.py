"""Runs a template, sandboxed, and turns its mistakes into problems with a file and a line."""

import re
import time
import traceback
from collections.abc import Iterable, Sized
from functools import lru_cache
from typing import Any

import jinja2
from jinja2 import nodes
from jinja2.exceptions import SecurityError
from jinja2.runtime import Context
from jinja2.sandbox import SandboxedEnvironment

from gmtools import english
from gmtools.core.events import Event
from gmtools.names import closest
from gmtools.problems import InputError, Problem
from gmtools.reports.markup.base import Markup, Safe
from gmtools.reports.variables import NAMES, Edition, variables

FUNCTIONS = (
    *("text", "title", "heading", "subheading", "bold", "italic"),
    *("prose", "bullets", "table", "details", "code"),
)
SECONDS = 60
LONGEST = 50_000_000
_LARGEST_POWER = 64


def _stories(events: Iterable[Event]) -> list[str]:
    return [event.story for event in events]


FILTERS = {"stories": _stories, "listed": english.join, "counted": english.count}


class _Sandbox(SandboxedEnvironment):
    """It also stops a template that runs away."""

    intercepted_binops = frozenset({"*", "**"})
    deadline = 0.0

    def concat(self, parts: Iterable[str]) -> Safe:
        """What a macro or a set block gives is markup already."""
        return Safe("".join(parts))

    def call(self, context: Context, function: Any, /, *args: Any, **kwargs: Any) -> Any:
        self.check_time()
        return super().call(context, function, *args, **kwargs)

    def call_binop(self, context: Context, operator: str, left: Any, right: Any) -> Any:
        sizes = [len(x) if isinstance(x, Sized) else abs(x) for x in (left, right)]
        repeats = isinstance(left, Sized) or isinstance(right, Sized)
        too_high = operator == "**" and (sizes[1] > _LARGEST_POWER or sizes[0] > LONGEST)
        if too_high or (repeats and sizes[0] * sizes[1] > LONGEST):
            raise SecurityError("the result is too large")
        return super().call_binop(context, operator, left, right)

    def check_time(self) -> None:
        if time.monotonic() > self.deadline:
            raise SecurityError(f"the template was stopped after {SECONDS} seconds")


class Template:
    """A compiled template. `name` is the file that a mistake is reported in."""

    def __init__(self, source: str, name: str, markup: Markup) -> None:
        if not source.strip():
            raise InputError([Problem(name, "the template is empty.")])
        self._name = name
        source = re.sub(r"(?m)([%#]\})[ \t]+(?=\r?$)", r"\1", source)  # Or each would leave a line.
        sandbox = self._sandbox = _Sandbox(
            undefined=jinja2.StrictUndefined,
            finalize=markup.text,
            trim_blocks=True,
            lstrip_blocks=True,
            optimized=False,
        )
        sandbox.filters.update(FILTERS)
        sandbox.globals.update({word: getattr(markup, word) for word in FUNCTIONS})
        try:
            tree = sandbox.parse(source)
            self._template = sandbox.from_string(tree)
        except jinja2.TemplateSyntaxError as error:
            raise self._mistake(error.lineno, str(error.message)) from None
        except (RecursionError, SyntaxError):
            raise self._mistake(None, "the template is nested too deeply") from None
        for other in tree.find_all((nodes.Include, nodes.Import, nodes.FromImport, nodes.Extends)):
            raise self._mistake(other.lineno, "a template cannot read other files")
        self._wanted = {node.name for node in tree.find_all(nodes.Name)}

    def render(self, edition: Edition) -> str:
        given, parts, size = variables(edition, self._wanted), [], 0
        self._sandbox.deadline = time.monotonic() + SECONDS
        try:
            for part in self._template.generate(given):
                parts.append(part)
                self._sandbox.check_time()
                if (size := size + len(part)) > LONGEST:
                    raise SecurityError("the text is too long")
        except Exception as error:  # A template can raise anything, such as ZeroDivisionError.
            frames = traceback.extract_tb(error.__traceback__)
            lines = [frame.lineno for frame in frames if frame.filename == "<template>"]
            raise self._mistake(lines[-1] if lines else None, _explained(error)) from None
        return re.sub(r"\n{3,}", "\n\n", "".join(parts)).strip() + "\n"

    def _mistake(self, line: int | None, message: str) -> InputError:
        where = f"{self._name}, line {line}" if line else self._name
        return InputError([Problem(where, english.sentence(message))])


@lru_cache(maxsize=64)
def compiled(source: str, name: str, markup: Markup) -> Template:
    """The template of this source, kept for next time, since compiling is slow."""
    return Template(source, name, markup)


def _explained(error: Exception) -> str:
    message = re.sub(r"gmtools(\.\w+)*\.(\w+) object", r"\2", str(error) or type(error).__name__)
    unknown = re.fullmatch(r"'(\w+)' is undefined", message)
    if unknown and (near := closest(unknown[1], (*NAMES, *FUNCTIONS))):
        return f"{message}. Did you mean {near}?"
    return message
