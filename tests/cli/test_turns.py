"""check and resolve in a terminal: what they print, what they write and how they exit."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

import gmtools
from gmtools.cli import app
from tests.support.books import table, type_in


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


def turn_of(book):
    return next(row["Value"] for row in table(book, "Settings") if row["Setting"] == "Turn")


@pytest.fixture
def bad(game_xlsx):
    book = shutil.copy(game_xlsx, game_xlsx.with_name("bad.xlsx"))
    type_in(book, "Nations", [{"Nation": "Cuba", "Armies": -1, "Capital": "Havanna City"}])
    return book


def test_resolve_tells_the_result_on_stdout_and_all_else_on_stderr(game_xlsx):
    result = run("resolve", game_xlsx)
    assert result.exit_code == 0
    assert result.stdout.startswith(f"{game_xlsx}: Turn 5 is resolved.")
    assert "refused: " in result.stderr and "Backup: " in result.stderr
    assert turn_of(game_xlsx) == 6


@pytest.mark.parametrize(
    ("command", "words"),
    [(["check"], "No problems"), (["resolve", "--dry-run"], "Brazil declares war on Plata")],
)
def test_check_and_a_dry_run_write_nothing(game_xlsx, command, words):
    before = game_xlsx.read_bytes()
    result = run(*command, game_xlsx)
    assert result.exit_code == 0 and words in result.stdout
    assert game_xlsx.read_bytes() == before
    assert list(game_xlsx.parent.iterdir()) == [game_xlsx]


def test_until_stops_and_a_stage_is_not_resolved_twice(game_xlsx):
    assert run("resolve", game_xlsx, "--until", "economy").exit_code == 0
    assert table(game_xlsx, "Economy Log") and not table(game_xlsx, "Battle Log")
    again = run("resolve", game_xlsx, "--until", "economy")
    assert again.exit_code == 1 and "already resolved" in again.stderr
    assert run("resolve", game_xlsx).exit_code == 0
    assert turn_of(game_xlsx) == 6


def test_a_turn_with_no_orders_needs_allow_empty(game_xlsx):
    run("resolve", game_xlsx)
    refused = run("resolve", game_xlsx)
    assert refused.exit_code == 1 and "--allow-empty" in refused.stderr
    assert run("resolve", game_xlsx, "--allow-empty").exit_code == 0
    assert turn_of(game_xlsx) == 7


def test_output_leaves_the_book_and_backs_up_what_it_replaces(game_xlsx, tmp_path):
    before, other = game_xlsx.read_bytes(), tmp_path / "new folder" / "Холодная [2].XLSX"
    assert "Backup" not in run("resolve", game_xlsx, "--output", other).stderr
    assert "Backup" in run("resolve", game_xlsx, "--output", other).stderr
    assert game_xlsx.read_bytes() == before and turn_of(other) == 6


@pytest.mark.parametrize("name", ["other.xlsm", "folder.xlsx", "game.xlsx/in.xlsx", "n" * 300])
def test_an_output_that_cannot_be_written_is_explained(game_xlsx, tmp_path, name):
    (tmp_path / "folder.xlsx").mkdir()
    result = run(
        "resolve", game_xlsx, "--output", tmp_path / f"{name}{'.xlsx' * ('.' not in name)}"
    )
    assert result.exit_code == 1 and "fault" not in result.stderr
    assert turn_of(game_xlsx) == 5


@pytest.mark.parametrize(("command", "stream"), [("check", "stdout"), ("resolve", "stderr")])
def test_problems_are_listed_together(bad, command, stream):
    before, result = bad.read_bytes(), run(command, bad)
    headline, *lines = getattr(result, stream).splitlines()
    assert result.exit_code == 1 and "2 problems" in headline
    assert [line.split("!")[0].strip() for line in lines] == ["Nations", "Nations"]
    assert bad.read_bytes() == before


def test_one_bad_book_does_not_stop_the_others(game_xlsx, bad, tmp_path):
    result = run("resolve", bad, tmp_path / "absent.xlsx", tmp_path, game_xlsx)
    assert result.exit_code == 1
    for words in ("2 problems", "no such file", "a folder", "[4/4]"):
        assert words in result.stderr
    assert (turn_of(bad), turn_of(game_xlsx)) == (5, 6)


def test_a_book_named_twice_passes_one_turn(game_xlsx, monkeypatch):
    monkeypatch.chdir(game_xlsx.parent)
    assert run("resolve", game_xlsx, game_xlsx.name, "--allow-empty").exit_code == 0
    assert turn_of(game_xlsx) == 6


@pytest.mark.parametrize(
    "arguments",
    [[], ["a.xlsx", "--until", "lunch"], ["a.xlsx", "b.xlsx", "--output", "c.xlsx"], ["--what"]],
)
def test_wrong_usage_exits_with_2(arguments):
    assert run("resolve", *arguments).exit_code == 2


def test_a_fault_of_ours_is_no_traceback(game_xlsx, monkeypatch):
    monkeypatch.delenv("GMTOOLS_DEBUG", raising=False)
    monkeypatch.setattr(gmtools, "resolve", lambda *_, **__: 1 / 0)
    result = run("resolve", game_xlsx)
    assert result.exit_code == 1 and "GMTOOLS_DEBUG" in result.stderr


def imported_by(*arguments):
    command = [sys.executable, "-X", "importtime", "-m", "gmtools", *arguments]
    done = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, check=True)
    return {line.rpartition("|")[2].strip() for line in done.stderr.decode().splitlines()}


@pytest.mark.slow
def test_commands_import_only_what_they_need(game_xlsx):
    heavy = {"numpy", "PIL", "pandas", "scipy", "xlwings", "openpyxl", "xlsxwriter", "ironcalc"}
    assert not imported_by("--help") & {*heavy, "lxml"}
    assert imported_by("resolve", game_xlsx) & {*heavy, "lxml"} == {"lxml"}
    assert not imported_by("check", game_xlsx) & {
        *heavy,
        "jinja2",
        "gmtools.reports.template_engine",
    }


def test_runs_change_nothing_on_land_and_the_command_says_so():
    battle = "odds", "land", "--attack", "2 armies", "--defend", "1 army"
    plain, with_runs = run(*battle), run(*battle, "--runs", "500")
    assert with_runs.stdout == plain.stdout and "odds are exact" in with_runs.stderr
