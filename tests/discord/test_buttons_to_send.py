"""Send and Remind, pressed on the model of Excel and through Calc's door."""

import shutil

import pytest

from gmtools import calc, excel
from gmtools.actions import buttons
from gmtools.hosts.calc_book import CalcBook
from tests.support.books import records
from tests.support.discord.game import posts_of
from tests.support.games import report
from tests.support.live import LiveBook


@pytest.mark.slow
def test_in_excel_it_asks_and_repeats_nothing_even_if_the_gm_does_not_save(discord, server, book):
    live = LiveBook(book)
    live.answer = "no"
    excel.press("send")
    assert "Cuba (@che, directly): briefing" in live.questions[0]
    assert "Deliveries" not in live.cells() and discord.texts(server.updates) == []
    live.answer = "yes"
    excel.press("send")
    assert report(live.cells()["Start"])[0][1] == "Sent the update and 4 briefings."
    assert [row["Status"] for row in records(live.cells()["Deliveries"])] == ["sent"] * 5

    live = LiveBook(book)  # As it was last saved.
    excel.press("send")
    assert live.questions == [] and len(records(live.cells()["Deliveries"])) == 5
    assert discord.texts(server.updates) == posts_of(book)


def test_calc_gets_the_question_first_and_nothing_goes_until_the_yes(discord, server, open_book):
    (folder := open_book.with_name("press")).mkdir()
    shutil.copy(open_book, folder / "copy.xlsx")

    def press(consent):
        (folder / "request.txt").write_text(f"remind\n{consent}\n{open_book}", encoding="utf-8")
        calc.press(folder)
        return (folder / "reply.txt").read_text(encoding="utf-8").splitlines()

    (question,) = press("no")
    assert question.startswith("ask\tAndes (@ana, in #andes): receipt")
    assert discord.texts(server.inbox["Andes"]) == []
    *edits, result = press("yes")
    assert result.startswith("done\tSent 4 receipts.")
    assert any(line.startswith("sheet\tDeliveries") for line in edits)
    assert len(discord.texts(server.inbox["Andes"])) == 1


@pytest.mark.slow
def test_on_a_forum_remind_writes_a_page_to_copy_from(game_xlsx):
    host = CalcBook(game_xlsx.read_bytes(), game_xlsx)
    done = buttons.press(host, "remind", lambda question: pytest.fail(question))
    page = game_xlsx.with_name("game-reminders.html").read_text(encoding="utf-8")
    assert not done.failed and page.count("<h2>Receipt for ") == 4
    assert "[*]attack Peru with 3 armies" in page
