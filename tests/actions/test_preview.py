import pytest

import gmtools
from tests.support.books import cells, table
from tests.support.games import busy_game


def test_a_preview_of_a_file_tells_what_the_resolve_then_does(game_xlsx):
    before = game_xlsx.read_bytes()
    lines = gmtools.preview(game_xlsx).lines
    assert game_xlsx.read_bytes() == before
    gmtools.resolve(game_xlsx)
    for log in ("Battle Log", "Economy Log", "Expansion Log", "Event Log"):
        assert {row["Story"] for row in table(game_xlsx, log)} <= {line.story for line in lines}
    rolls = ["\n".join(line.working) for line in lines if line.topic == "Battle"]
    assert rolls == [row["Rolls"] for row in table(game_xlsx, "Battle Log")]
    assert lines[0].topic == "Order" and not lines[0].story.endswith("done")
    assert "Settings, Turn: Value from 5 to 6." in [line.story for line in lines]


@pytest.mark.parametrize("in_a_file", [False, True])
def test_the_sheet_is_replaced_and_nothing_else_changes(game_xlsx, in_a_file):
    book = game_xlsx if in_a_file else busy_game().in_memory()
    before = cells(book)
    whole = gmtools.preview(book, sheet=in_a_file or None)
    assert [row["Story"] for row in table(book, "Preview")] == [line.story for line in whole.lines]
    part = gmtools.preview(book, until="economy", sheet=True)
    assert len(table(book, "Preview")) == len(part.lines) < len(whole.lines)
    assert {**cells(book), "Preview": before["Preview"]} == before
