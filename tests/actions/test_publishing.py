"""gmtools publish, and the folder that it fills."""

import io
import json
import re

import openpyxl
import pytest
from PIL import Image
from typer.testing import CliRunner

import gmtools
from gmtools.actions.publish import LIST, fill, publish
from gmtools.cli import app
from gmtools.hosts.file_names import file_names
from tests.reports.turns import HOSTILE, hostile_turn, published, resolved
from tests.support.books import type_in


def on_disk(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and path.name != LIST)
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


@pytest.mark.slow
def test_the_command_writes_it_all_and_leaves_the_workbook_alone(game_xlsx, tmp_path):
    def run(*more):
        return CliRunner().invoke(app, ["publish", str(game_xlsx), *more])

    early = run("--output", str(tmp_path / "out"))
    assert (early.exit_code, (tmp_path / "out/public/rules.bbcode.txt").exists()) == (0, True)
    assert "No turn has been resolved" in early.stdout
    assert "No turn has been resolved" in run("--turn", "5").stderr
    gmtools.resolve(game_xlsx)
    before = game_xlsx.read_bytes()
    assert run("--format", "pdf").exit_code == 2
    result = run("--format", "discord", "--format", "text")
    folder = tmp_path / "game-published" / "turn-5"
    assert (result.exit_code, str(folder) in result.stdout) == (0, True)
    files = on_disk(folder)
    charts = [f"public/chart-{s}.png" for s in ("territory", "income", "forces", "satisfaction")]
    nations = "Andes", "Brazil", "Cuba", "Plata"
    briefings = [f"private/{nation}.{kind}" for nation in nations for kind in ("txt", "html")]
    rest = ["public/update.txt", "public/index.html", "public/stats.xlsx", "gm/gm-edition.html"]
    assert {*charts, *briefings, *rest, "public/map.png"} <= set(files)
    assert all(len(files[name]) <= 2100 for name in files if "update-" in name)
    assert files["public/update.txt"].decode() == gmtools.export(game_xlsx, format="text")
    assert Image.open(io.BytesIO(files[charts[0]])).width > 600
    assert game_xlsx.read_bytes() == before


def test_hostile_names_stay_text_in_file_names_and_in_the_stats(tmp_path):
    book = hostile_turn()
    files = published(book, tmp_path / "out", formats="text")
    assert set(on_disk(tmp_path)) == {f"out/{name}" for name in files}
    briefings = [data.decode() for name, data in files.items() if re.match("private.*txt", name)]
    assert all(any(b.startswith(f"Briefing for {name}:") for b in briefings) for name in HOSTILE)
    stats = openpyxl.load_workbook(io.BytesIO(files["public/stats.xlsx"]))
    assert {sheet.sheet_state for sheet in stats} == {"visible"}
    assert {c.data_type for sheet in stats for row in sheet for c in row} == {"s", "n"}
    assert set(HOSTILE) <= {cell.value for cell in stats["Standings"]["A"]}


def test_a_name_that_looks_like_a_formula_or_a_number_is_text_in_the_stats(tmp_path):
    given = {
        "Nations": [{"Nation": "Cuba", "Player": "=1+1"}, {"Nation": "Andes", "Player": "007"}]
    }
    data = published(resolved(given), tmp_path)["public/stats.xlsx"]
    players = openpyxl.load_workbook(io.BytesIO(data))["Standings"]["B"]
    assert {(c.value, c.data_type) for c in players[1:] if c.value} == {("=1+1", "s"), ("007", "s")}


def test_file_names_are_safe_anywhere_and_never_collide():
    names = [
        "x",
        "X",
        "../x",
        "{{x}}",
        "x (2)",
        "con",
        "LPT1",
        "...",
        "?",
        "Côte d'Ivoire",
        "中" * 200,
    ]
    assert list(file_names(names).values()) == [
        *("x (2)", "X", "x (3)", "x (4)", "x 2", "con (nation)", "LPT1 (nation)"),
        *("Nation", "Nation (2)", "Côte d'Ivoire", "中" * 26),
    ]


def test_publishing_again_leaves_nothing_stale_and_spares_the_gms_files(tmp_path):
    book = resolved()
    first = published(book, tmp_path, formats="discord")
    (tmp_path / "public/flag.png").write_bytes(b"the GM's")
    (tmp_path / "private/Cuba.discord.md").write_bytes(b"edited")
    type_in(book, "Settings", {"Private Stats": "Satisfaction"})
    again = publish(book, tmp_path)
    ours = {path.relative_to(tmp_path).as_posix() for path in again.files}
    others = {name: data for name, data in on_disk(tmp_path).items() if name not in ours}
    assert "public/chart-satisfaction.png" in set(first) - ours
    assert others == {"public/flag.png": b"the GM's", "kept/Cuba.discord.md": b"edited"}
    assert "kept/Cuba.discord.md" in again.warnings[-1].message


def test_a_file_of_the_gms_in_the_way_stops_it_with_nothing_written(tmp_path):
    (tmp_path / "public").mkdir()
    (tmp_path / "public/index.html").write_bytes(b"my site")
    contents = {"public/index.html": b"ours", "private/A.txt": b"ours"}
    with pytest.raises(gmtools.InputError, match=r"index\.html: gmtools did not write this"):
        fill(tmp_path, contents)
    with pytest.raises(gmtools.InputError, match="is a file"):
        fill(tmp_path / "public/index.html", contents)
    assert on_disk(tmp_path) == {"public/index.html": b"my site"}


@pytest.mark.parametrize(
    "damage", ["{", "[1]", "7", '{"../mine.txt": [], "public/../../mine.txt": []}']
)
def test_a_damaged_list_touches_nothing_else(damage, tmp_path):
    (tmp_path / "mine.txt").write_bytes(b"mine")
    fill(tmp_path / "out", {"public/a.txt": b"a"})
    (tmp_path / "out" / LIST).write_text(damage, encoding="utf-8")
    fill(tmp_path / "out", {"public/a.txt": b"a"})
    assert on_disk(tmp_path) == {"mine.txt": b"mine", "out/public/a.txt": b"a"}
    assert list(json.loads((tmp_path / "out" / LIST).read_bytes())) == ["public/a.txt"]


def test_a_game_with_no_map_is_published_without_one(tmp_path):
    done = publish(resolved({"Settings": {"Map Image": "lost.png"}}), tmp_path)
    assert done.page.is_file()
    assert not (tmp_path / "public/map.png").exists()
    assert "the map is left out" in done.warnings[0].message
