"""Runs a template, sandboxed, and turns its mistakes into problems with a file and a line."""

import re
import traceback
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import jinja2
from jinja2.sandbox import SandboxedEnvironment

from gmtools import english
from gmtools.model.events import Event
from gmtools.problems import InputError, Problem
from gmtools.reports.markup import Markup

UPDATE_TEMPLATE = Path(__file__).parent / "templates" / "update.j2"
_MARKUP_FUNCTIONS = ("text", "title", "heading", "bold", "bullets", "table", "details", "code")


def _stories(events: Iterable[Event]) -> list[str]:
    return [event.story for event in events]


def render(source: str, name: str, markup: Markup, variables: Mapping[str, Any]) -> str:
    if not source.strip():
        raise InputError([Problem(name, "the template is empty.")])
    source = re.sub(r"(?m)([%#]\})[ \t]+(?=\r?$)", r"\1", source)  # Or each would leave a line.
    environment = SandboxedEnvironment(
        undefined=jinja2.StrictUndefined,
        finalize=markup.text,
        trim_blocks=True,
        lstrip_blocks=True,
        optimized=False,
    )
    environment.filters.update(stories=_stories, listed=english.join, counted=english.count)
    environment.globals.update({word: getattr(markup, word) for word in _MARKUP_FUNCTIONS})
    try:
        text = environment.from_string(source).render(variables)
    except jinja2.TemplateSyntaxError as error:
        raise InputError([Problem(f"{name}, line {error.lineno}", str(error.message))]) from None
    except Exception as error:  # A template can raise anything, such as ZeroDivisionError.
        frames = [
            f for f in traceback.extract_tb(error.__traceback__) if f.filename == "<template>"
        ]
        where = f"{name}, line {frames[-1].lineno}" if frames else name
        raise InputError([Problem(where, str(error))]) from None
    return re.sub(r"\n{3,}", "\n\n", text).strip() + "\n"
