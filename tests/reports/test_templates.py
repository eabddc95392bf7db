"""A GM's own templates."""

import re
import shutil
from functools import cache
from pathlib import Path

import pytest
from typer.testing import CliRunner

import gmtools
from gmtools.actions.own_files import copy_template
from gmtools.cli import app
from gmtools.reports import template_engine
from gmtools.reports.template_engine import NAMES
from tests.reports.turns import hostile_turn, published, resolved
from tests.support.books import type_in

MANUAL = (Path(__file__).parents[2] / "docs/reference/templates.md").read_text(encoding="utf-8")
turn = cache(resolved)


@pytest.fixture
def run(tmp_path):
    def export(source, book=None, encoding="utf-8", **options):
        (path := tmp_path / "mine.j2").write_bytes(source.encode(encoding))
        return gmtools.export(book or turn(), template=path, **options)

    return export


def test_the_manual_lists_every_variable_function_and_filter():
    listed = set(re.findall(r"(?m)^\| `(\w+)", MANUAL.partition("### The chronicle")[0]))
    assert {*NAMES, *template_engine.FUNCTIONS, *template_engine.FILTERS} == listed


def test_the_manuals_examples_run(run):
    examples = re.findall(r"(?s)```jinja\n(.*?)```", MANUAL)
    assert examples
    assert all("Andes" in run(example) for example in examples)


@pytest.mark.parametrize("kind", ["update", "briefing"])
def test_a_copy_gives_what_the_built_in_template_does(kind, tmp_path):
    who = {"nation": "Andes"} if kind == "briefing" else {}
    copy = copy_template(kind, tmp_path)
    assert gmtools.export(turn(), template=copy, **who) == gmtools.export(turn(), **who)
    copy.write_text("edited", encoding="utf-8")
    result = CliRunner().invoke(app, ["template", kind, "--output", str(copy)])
    assert (result.exit_code, copy.read_text(encoding="utf-8")) == (1, "edited")


def test_the_workbook_names_its_own_templates(game_xlsx, tmp_path):
    gmtools.resolve(game_xlsx)
    type_in(game_xlsx, "Settings", {"Update Template": '"own\\u.j2"', "Briefing Template": "b.j2"})
    with pytest.raises(gmtools.InputError, match=r"Settings!B\d+: there is no template"):
        gmtools.export(game_xlsx)
    (tmp_path / "own").mkdir()
    (tmp_path / "own/u.j2").write_text("Turn {{ turn }}\nis over", encoding="utf-8")
    (tmp_path / "b.j2").write_text("Dear {{ reader }}", encoding="utf-8")
    files = published(game_xlsx, tmp_path / "out")
    assert files["public/update.bbcode.txt"] == b"Turn 5\nis over\n"
    assert files["private/Cuba.bbcode.txt"] == b"Dear Cuba\n"
    assert b"<p>Turn 5<br>\nis over</p>" in files["public/index.html"]
    with pytest.raises(gmtools.InputError, match="is your template"):
        gmtools.export(game_xlsx, output=tmp_path / "b.j2")
    shutil.copy(game_xlsx, tmp_path / "b.j2")
    with pytest.raises(gmtools.InputError, match="not plain text"):
        gmtools.export(game_xlsx, nation="Cuba")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_template_reads_as_notepad_saved_it(run, encoding):
    source = "Café\r\n{% if turn %} \r\n{{ turn }}\r\n{% endif %}\r\n"
    assert run(source, encoding=encoding) == "Café\n5\n"


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("{{ headlins }}", "Did you mean headlines?"),
        ("{{ nations[0].armies }}", "has no attribute 'armies'"),
        ("{{ bullets(nonesuch) }}", "'nonesuch' is undefined"),
        ("{% endfor %}", "unknown tag 'endfor'"),
        ("{{ turn | shout }}", "No filter named 'shout'"),
        ("{{ 1 / 0 }}", "division by zero"),
        ("{{ table(['a'], [[1, 2]]) }}", "1 headers, and a row has 2"),
        ("{{ bold.__self__ }}", "unsafe"),
        ("{{ game.__class__.__mro__ }}", "unsafe"),
        ("{% include 'other.j2' %}", "cannot read other files"),
        ("{{ 9 ** (9 ** 9) }}", "too large"),
        ("{{ 'x' * 10000000000 }}", "too large"),
    ],
)
def test_a_mistake_is_reported_with_its_file_and_line(run, line, message):
    with pytest.raises(gmtools.InputError) as caught:
        run(f"Fine\n\n{line}\n")
    (problem,) = caught.value.problems
    assert problem.where == "mine.j2, line 3"
    assert message in problem.message


def test_a_loop_that_runs_away_is_stopped(run, monkeypatch):
    monkeypatch.setattr(template_engine, "SECONDS", 0.05)
    with pytest.raises(gmtools.InputError, match="line 1: the template was stopped"):
        run("{% for a in range(99999) %}{% for b in range(99999) %}{% endfor %}{% endfor %}")


def test_a_name_is_escaped_once_however_it_is_printed(run):
    source = (
        "{% macro show(n) %}<{{ n }}>{% endmacro %}{% for n in nations if 'script' in n.name %}"
        "{% set block %}{{ n.name }}{% endset %}"
        "{{ show(n.name) }} {{ block }} {{ n.name | safe }} {{ '' ~ n.name }}{% endfor %}"
    )
    name = "&#60;script&#62;"
    assert run(source, hostile_turn(), format="wiki") == f"<{name}> {name} {name} {name}\n"
