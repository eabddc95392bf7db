import tomllib
from pathlib import Path

from typer.testing import CliRunner

from gmtools.cli import app
from tests.support.books import table


def test_version_names_the_release_and_the_format_of_a_new_workbook(game_xlsx):
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text("utf-8"))
    settings = {row["Setting"]: row.get("Value") for row in table(game_xlsx, "Settings")}
    release, layout = project["project"]["version"], settings["Format Version"]
    done = CliRunner().invoke(app, ["--version"])
    assert (done.exit_code, done.output) == (0, f"gmtools {release}, workbook format {layout:g}\n")
