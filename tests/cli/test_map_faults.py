from typer.testing import CliRunner

from gmtools.actions.new_game import create
from gmtools.cli import app
from tests.reports.map.games import own_game, own_picture


def test_a_fault_in_the_picture_exits_1_and_owns_up_to_the_marked_copy(tmp_path):
    own_picture().save(tmp_path / "own.png")
    book = create(tmp_path / "game.xlsx", own_game({"Arn": "100,40"}))
    result = CliRunner().invoke(app, ["map", str(book), "--output", str(tmp_path / "map.png")])
    assert result.exit_code == 1
    assert "1 problem, and only map-spots.png was written." in result.stderr
    shown = {path.name for path in tmp_path.glob("[!.]*")}
    assert shown == {"own.png", "game.xlsx", "map-spots.png"}

    (tmp_path / "map-spots.png").write_bytes(b"my notes on the spots")
    again = CliRunner().invoke(app, ["map", str(book), "--output", str(tmp_path / "map.png")])
    kept = tmp_path / "gmtools-backups/kept/map-spots.png"
    assert kept.read_bytes() == b"my notes on the spots" and str(kept) in again.stderr
