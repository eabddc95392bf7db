"""A playtest changes nothing, tells nothing of the real dice, and says what it found."""

import pytest
from typer.testing import CliRunner

import gmtools
from gmtools import excel
from gmtools.actions.new_game import create
from gmtools.cli import app
from gmtools.hosts import workers
from tests.support.books import small_game, type_in
from tests.support.campaigns import play, refusal
from tests.support.games import report
from tests.support.live import LiveBook

OWN_RULES = {
    "Settings": {"Money": "Gold"},
    "Stats": [{"Stat": "Gold", "Each Turn": "3 * [Territories]"}, {"Stat": "Fame"}],
    "Actions": [
        {"Action": "Gamble", "Cost": "1", "Chance": "100", "Appeal": "1"},
        {"Action": "Settle", "Wording": "settle {territory}", "Needs": '[Target.Owner] = ""'}
        | {"Success": "set [Target.Owner] to [Nation]", "Appeal": '[Nation] = "Cuba"'},
        {"Action": "Pray"},
    ],
    "Events": [{"Event": "Glory", "If": "[Fame] > 0", "Effects": "add 1 to [Gold]"}],
}


@pytest.fixture
def one_core(monkeypatch):
    monkeypatch.setattr(workers, "cores", lambda: 1)


@pytest.fixture
def page(tmp_path):
    return tmp_path / "playtest.html"


def test_it_finds_the_runaway_leader_and_the_rules_that_never_fire(one_core, page):
    book, told = small_game(OWN_RULES, "custom").in_memory(), []
    done = gmtools.simulate(book, turns=3, runs=2, output=page, progress=lambda *n: told.append(n))
    assert told == [(n, 6) for n in range(7)]
    findings = " ".join(done.findings)
    assert "Cuba ends in the lead most often: in 2 of 2 games" in findings
    assert "runs away in 2 of 2" in findings
    assert "never fire: Pray and Glory" in findings and '"Gamble" always pays' in findings
    html = page.read_text("utf-8")
    assert "it has no Appeal" in html
    assert html.count('src="data:image/png') == html.count("src=") > 3


def test_a_game_in_which_nothing_happens_has_no_leader_and_says_why(one_core, page):
    """Each of the four nations has two territories, and there is nothing to order."""
    book = small_game({}, "custom").in_memory()
    findings = " ".join(gmtools.simulate(book, turns=1, runs=1, output=page).findings)
    assert "give that an Appeal" in findings and "the first two are level" in findings
    assert "most often" not in findings and "is ahead at the end" not in findings


def test_the_real_dice_have_no_part_in_it(one_core, page):
    pages = set()
    for secret in ("one", "another"):
        book = small_game({"Settings": {"Dice Secret": secret}}).in_memory()
        first, second = gmtools.simulate(book, turns=3, runs=2, output=page).runs
        assert first != second
        pages.add(page.read_bytes())
    assert len(pages) == 1


@pytest.mark.slow
def test_other_processes_play_the_same_games_and_pass_on_a_fault(monkeypatch, page):
    book, runs = small_game(OWN_RULES, "custom").in_memory(), []
    for cores in (1, 2):
        monkeypatch.setattr(workers, "cores", lambda cores=cores: cores)
        runs.append(gmtools.simulate(book, turns=2, runs=3, output=page).runs)
    assert runs[0] == runs[1]
    type_in(book, "Stats", [{"Stat": "Luck", "Each Turn": "1 / ([Turn] - 6)"}])
    ((where, message),) = refusal(book, gmtools.simulate, turns=2, runs=2, output=page).items()
    assert where.startswith("Stats!") and "in turn 6 of simulated game" in message


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"turns": 0}, "from 1 to 100 turns"),
        ({"runs": 201}, "from 1 to 200 runs"),
        ({"output": "game.xlsx"}, "end its name in .html"),
    ],
)
def test_what_it_cannot_do_is_said(options, words):
    assert words in str(refusal(small_game().in_memory(), gmtools.simulate, **options))


def test_a_half_resolved_turn_is_finished_first():
    play(book := small_game().in_memory(), until="economy")
    assert "half resolved" in str(refusal(book, gmtools.simulate))


@pytest.mark.slow
def test_the_terminal_and_the_button_write_the_same_page_and_no_cell(one_core, tmp_path):
    settings = {"Simulate Turns": 2, "Simulate Runs": 1}
    path = create(tmp_path / "game.xlsx", small_game({"Settings": settings}))
    saved, page = path.read_bytes(), tmp_path / "game-playtest.html"
    result = CliRunner().invoke(app, ["simulate", str(path)])
    assert "1 game of 2 turns" in result.output and path.read_bytes() == saved
    written = page.read_bytes()
    page.unlink()
    live = LiveBook(path)
    before = live.cells()
    excel.press("simulate")
    assert {name for name, rows in live.cells().items() if rows != before[name]} == {"Start"}
    assert "ends in the lead" in str(report(live.cells()["Start"])) and page.read_bytes() == written
