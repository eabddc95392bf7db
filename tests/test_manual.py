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


def test_the_contents_lead_to_every_page():
    contents = read("docs/README.md") + read("docs/rules/README.md").replace("](", "](rules/")
    names = [page.relative_to(ROOT / "docs").as_posix() for page in ROOT.glob("docs/**/*.md")]
    assert [name for name in names if f"]({name})" not in contents] == ["README.md"]


def test_the_first_game(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text, book = read("docs/first-game.md"), tmp_path / "game.xlsm"
    (new,) = re.findall(r"(?m)^gmtools (.+)$", text)
    assert CliRunner().invoke(app, shlex.split(new)).exit_code == 0
    for thread in re.findall(r"(?s)```text\n(.*?)```", text):
        type_in(book, "Inbox", [{"Post": line} for line in thread.splitlines()])
        gmtools.read_inbox(book)
    for row in table(book, "Nations"):
        assert "| {Nation} | {Player} | {Colour} | {Claims} |".format_map(row) in text
    (question,) = gmtools.questions(book)
    (pick,) = (choice for choice in question.choices if f"`{choice}`" in text)
    gmtools.answer(book, {question.row: pick})
    gmtools.resolve(book)
    built, attack, talk, offer = (row["Status"] for row in table(book, "Orders"))
    assert (built, talk) == ("done", "note") and {attack, offer} <= {"done", "failed"}
    assert CliRunner().invoke(app, ["publish", book.name]).exit_code == 0
    folder = tmp_path / "game-published" / "turn-1"
    assert (folder / "public" / "map.png").is_file()
    assert all(f"| `{each.name}` |" in text for each in folder.iterdir() if each.is_dir())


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
