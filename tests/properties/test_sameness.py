"""What must not change a result: row order, stages, undo, secrets, the file and the process."""

from gmtools.workbook.making.memory import MemoryBook
from tests.support.invariants import ALWAYS, COSTLY, play, replay
from tests.support.players import GAMES, new_content, new_game


def test_a_turn_comes_out_the_same_however_it_is_played(seed, kind):
    *_, played = play(new_game(seed, kind), seed, kind, turns=2)
    for check in (*ALWAYS, *COSTLY):
        check(played)


def test_a_file_plays_as_the_cells_in_memory_do(tmp_path):
    content = new_content(1, "ratio")
    book = MemoryBook(content)
    twin = replay.FileTwin(tmp_path / "game.xlsx", content, book)
    for played in play(book, 1, "ratio", turns=2):
        twin.follow(played)
    twin.compare_cells()


def test_replay_does_not_depend_on_how_python_hashes():
    first, second = (replay.digest_in_a_process(n, len(GAMES), turns=1) for n in (1, 2))
    assert first == second != ""
