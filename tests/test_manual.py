"""The manual's links lead somewhere, and its first game and its example work as written."""

import re
import shlex
from pathlib import Path

import pytest
from typer.testing import CliRunner

import gmtools
from gmtools.cli import app
from tests.support.books import table, type_in

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", ROOT / "samples" / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]


def read(page):
    return (ROOT / page).read_text(encoding="utf-8")


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.+)$", read(page))
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    prose = re.sub(r"(?s)```.*?```|`[^`\n]*`", "", read(page))
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


def test_the_readme_leads_to_every_page():
    assert [
        p.name for p in ROOT.glob("docs/*.md") if f"docs/{p.name}" not in read("README.md")
    ] == []


def test_the_first_game(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text, book = read("docs/first-game.md"), tmp_path / "game.xlsm"
    _, new, *later = (shlex.split(line) for line in re.findall(r"(?m)^gmtools (.+)$", text))
    assert CliRunner().invoke(app, new).exit_code == 0
    for title, block in zip(
        ("Nations", "Orders"), re.findall(r"(?m)(?:^\|.*\n)+", text), strict=True
    ):
        header, _, *rows = (line.strip("| ").split(" | ") for line in block.splitlines())
        type_in(book, title, [dict(zip(header, row, strict=True)) for row in rows])
    assert [CliRunner().invoke(app, command).exit_code for command in later] == [0, 0]
    assert {row["Status"] for row in table(book, "Orders")} <= {"done", "failed"}
    assert (tmp_path / "game-published" / "turn-1" / "public" / "map.png").is_file()


def test_the_api_page_names_all_of_it_and_its_example_runs(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    text = read("docs/developers/api.md")
    assert [name for name in gmtools.__all__ if f"`{name}" not in text] == []
    exec(re.search(r"(?s)```python\n(.*?)```", text)[1], {})
    assert "Turn 7 is resolved" in capsys.readouterr().out


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_a_gms_commands_have_nothing_that_windows_powershell_refuses_or_garbles(page):
    """Version 5.1 has no && or <, re-encodes what passes | or >, and expands $ in quotes."""
    blocks = "".join(re.findall(r"(?s)```.*?```", read(page)))
    for line in re.findall(r"(?m)^(?:gmtools|uv|cd) .+$", blocks):
        unquoted = re.sub(r'"[^"$`]*"|#.*', "", line)
        assert not set(unquoted) & set("&|<>$`(){};@\\"), line


def test_the_api_pages_openpyxl_example_runs(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    exec(
        re.search(r"(?s)## An openpyxl.*?```python\n(.*?)```", read("docs/developers/api.md"))[1],
        {},
    )
    assert capsys.readouterr().out.startswith("done\n")
    for name, is_at_war in (("what-if.xlsx", True), ("demo.xlsx", False)):
        rows = table(tmp_path / "trials" / name, "Diplomacy")
        wars = [{row["Nation"], row["Other"]} for row in rows if row["Relation"] == "War"]
        assert ({"Australasia", "Empire of Japan"} in wars) == is_at_war
