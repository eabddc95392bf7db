"""The displays on Start and Update go around what the GM has put there."""

import openpyxl
import pytest

import gmtools
from gmtools.hosts.xlsx.book import XlsxBook
from gmtools.problems import InputError, Problem
from gmtools.workbook import panels
from tests.support.books import cells, table
from tests.support.games import edited, report

NOTES = [Problem(f"Orders!C{row}", f"note {row}") for row in range(2, 8)]


def show(book, edits_for):
    host = XlsxBook(book.read_bytes())
    host.apply(edits_for(host))
    book.write_bytes(host.data)


def test_a_shorter_report_clears_the_longer_one(game_xlsx):
    show(game_xlsx, lambda host: panels.show_report(host, "Six.", NOTES))
    assert len(report(cells(game_xlsx)["Start"])) == 7
    show(game_xlsx, lambda host: panels.show_report(host, "None.", []))
    assert report(cells(game_xlsx)["Start"]) == [("", "None.")]


def test_a_report_stops_short_of_the_gms_note(game_xlsx):
    with edited(game_xlsx) as book:
        header = next(c for row in book["Start"] for c in row if c.value == "Message")
        header.offset(4).value = "mine"
    show(game_xlsx, lambda host: panels.show_report(host, "Six.", NOTES))
    messages = [message for _, message in report(cells(game_xlsx)["Start"])]
    assert messages == ["Six.", "note 2", "note 3", "mine"]


def test_a_game_with_no_start_sheet_resolves(game_xlsx):
    with edited(game_xlsx) as book:
        del book["Start"]
    gmtools.resolve(game_xlsx)
    assert table(game_xlsx, "Battle Log")


def test_the_update_is_whole_or_not_written(game_xlsx):
    show(game_xlsx, lambda host: panels.show_update(host, "one\n\n=three\nfour"))
    show(game_xlsx, lambda host: panels.show_update(host, "- a\n\n  007"))
    assert [row["Text"] for row in table(game_xlsx, "Update")] == ["- a", "", "  007"]
    with edited(game_xlsx) as book:
        book["Update"]["B6"] = "mine"
    with pytest.raises(InputError, match="something of yours"):
        show(game_xlsx, lambda host: panels.show_update(host, "line\n" * 9))


def test_a_row_grows_for_a_long_message_and_shrinks_again(game_xlsx):
    def height():
        start = openpyxl.load_workbook(game_xlsx)["Start"]
        header = next(c for row in start for c in row if c.value == "Message")
        return start.row_dimensions[header.row + 1].height

    show(game_xlsx, lambda host: panels.show_report(host, "word " * 40, []))
    assert height() > 45
    show(game_xlsx, lambda host: panels.show_report(host, "Short.", []))
    assert height() == 15
